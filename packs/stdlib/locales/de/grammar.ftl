### Von einem Sprachmodell übersetzt. Translated by a language model.

## Pronomen. Wo das Geschlecht offen ist, steht der Name.

grammar-you = { $form ->
        [acc] dich
        [them] dich
        [themself] dich
        [dat] dir
        [them-dat] dir
        [themself-dat] dir
        [gen] deiner
        [s] dein
        [their] dein
       *[other] du
    }
grammar-pronoun = { $form ->
        [they] { $number ->
            [plural] sie
           *[other] { $gender ->
                [masculine] er
                [feminine] sie
                [neuter] es
               *[other] { $name }
            }
        }
        [them] { $number ->
            [plural] sie
           *[other] { $gender ->
                [masculine] ihn
                [feminine] sie
                [neuter] es
               *[other] { $name }
            }
        }
        [them-dat] { $number ->
            [plural] ihnen
           *[other] { $gender ->
                [masculine] ihm
                [feminine] ihr
                [neuter] ihm
               *[other] { $name }
            }
        }
        [their] { $number ->
            [plural] ihr
           *[other] { $gender ->
                [masculine] sein
                [feminine] ihr
                [neuter] sein
               *[other] sein
            }
        }
        [themself] sich
        [themself-dat] sich
       *[other] {""}
    }
grammar-reflexives = acc > themself, them > themself, dat > themself-dat, them-dat > themself-dat, s > their
grammar-someone = { $form ->
        [acc] jemanden
        [them] jemanden
        [dat] jemandem
        [them-dat] jemandem
        [gen] jemandes
       *[other] jemand
    }
grammar-something = etwas
grammar-nothing = nichts

## Namen

grammar-cases = acc, dat, gen
grammar-pronoun-forms = s, they, them, them-dat, their, themself, themself-dat
grammar-genders = der > masculine, die > feminine, das > neuter, eine > feminine, ein -er > masculine, ein -es > neuter
grammar-articles =
    ein masculine acc > einen -er -en
    ein masculine the > der -er -e
    ein masculine the-acc > den -er -en
    ein neuter the the-acc > das -es -e
    ein neuter dat > einem -es -en
    ein neuter the-dat > dem -es -en
    ein any dat > einem -er -en
    ein any the-dat > dem -er -en
    eine feminine the the-acc > die
    eine feminine dat gen > einer -e -en
    eine feminine the-dat the-gen > der -e -en
    der masculine acc > den -e -en
    der masculine dat > dem -e -en
    die feminine dat gen > der -e -en
    das neuter dat > dem -e -en
    einen any the > den
    einem any the > dem
    einer any the > der
    eines any the > des
# Schwache Substantive und solche, die wie Adjektive gebeugt werden: „den Bären“, „der Fremde“.
grammar-unsure-nouns = { $gender ->
        [feminine] { -wie-adjektive-weiblich }
        [neuter] -herz, -junges, -junge
       *[other] { $form ->
            [the] { -wie-adjektive }
           *[other] { -wie-adjektive }, { -schwache }
        }
    }
-wie-adjektive-weiblich = -fremde, alte, tote, -kranke, -gefangene, -verwandte, -bekannte, -angestellte, -reisende, -heilige
-wie-adjektive =
    -fremder, alter, -toter, -kranker, -blinder, weiser, -wilder, -deutscher, -beamter, -ender, -ener
    -iger, -licher, -andter, -annter, -ellter, -ehrter, -etzter, -ierter, -loser
-schwache =
    -e, -ent, -ant, -orand, -ist, -at, -ot, -et, -it, -ekt, -aut, -nom, -soph, -graf, -graph, -arch, -irurg, -rekrut
    -bär, -mensch, -held, -herr, -prinz, -fürst, -narr, -bauer, -nachbar, -zar, -ochs, -spatz, -fink, -pfau
    -hirt, -depp, ahn, -bub, -bursch, -elf, -gnom, -greif, -kamerad, -leopard, -gepard, -barbar, -husar
    -tyrann, -dämon, -titan, -veteran, -vasall, -rebell, -zyklop, -zentaur, -satyr, -oberst, -herz
grammar-possessive = { $length ->
        [1] -s > -s', -ß > -ß', -x > -x', -z > -z', jemand > jemandes, - > -s
       *[other] {""}
    }
grammar-capitals = {""}

## Zahlen. Den Plural nennt jedes Ding selbst, denn keine Regel kennt ihn.

grammar-count-form = plural
grammar-counted = { $count ->
        [0] keine
        [2] zwei
        [3] drei
        [4] vier
        [5] fünf
        [6] sechs
        [7] sieben
        [8] acht
        [9] neun
        [10] zehn
        [11] elf
        [12] zwölf
       *[other] { $count }
    } { $name }
grammar-tally = { $name } ({ $count })
grammar-decimal-point = ,
grammar-countable-articles = {""}
grammar-noun-links = {""}
grammar-plural-endings = {""}

## Verben: [nimmst|nimmt|nehmen]

grammar-verb-form = { $subject ->
        [you] 1
       *[other] { $number ->
            [plural] 3
           *[other] 2
        }
    }
grammar-verb-endings = {""}
