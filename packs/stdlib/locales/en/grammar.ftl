### The grammar. docs/grammar.md explains each message. A table is never borrowed from English, so
### a language that has no use for one leaves it out, or writes {""}.

## Pronouns

# $gender
# $number
# $name
grammar-you = { $form ->
        [s] your
        [their] your
        [themself] yourself
       *[other] you
    }
# $name
grammar-pronoun = { $form ->
        [they] { $number ->
            [singular] { $gender ->
                [masculine] he
                [feminine] she
                [common] they
               *[other] it
            }
           *[other] they
        }
        [them] { $number ->
            [singular] { $gender ->
                [masculine] him
                [feminine] her
                [common] them
               *[other] it
            }
           *[other] them
        }
        [their] { $number ->
            [singular] { $gender ->
                [masculine] his
                [feminine] her
                [common] their
               *[other] its
            }
           *[other] their
        }
        [themself] { $number ->
            [singular] { $gender ->
                [masculine] himself
                [feminine] herself
                [common] themself
               *[other] itself
            }
           *[other] themselves
        }
       *[other] {""}
    }
grammar-reflexives = name > themself, them > themself, s > their
# $form
grammar-someone = someone
# $form
grammar-something = something
grammar-nothing = nothing

## Names

grammar-cases = {""}
# The other forms that a mark may ask for. `mudhost check` reports any that is in neither list.
grammar-pronoun-forms = s, they, them, their, themself
grammar-genders = {""}
grammar-articles = a any the > the, an any the > the, some any the > the
# $gender
# $form
grammar-unsure-nouns = {""}
# $length
grammar-possessive = { $number ->
        [singular] - > -'s
       *[other] -s > -s', - > -'s
    }
grammar-capitals = {""}

## Numbers

# $count
grammar-count-form = plural
# $gender
# $form
grammar-counted = { $count ->
        [0] no
        [2] two
        [3] three
        [4] four
        [5] five
        [6] six
        [7] seven
        [8] eight
        [9] nine
        [10] ten
       *[other] { $count }
    } { $name }
grammar-tally = { $name } ({ $count })
grammar-decimal-point = {"."}
grammar-countable-articles = a, an, the
grammar-noun-links =
    of, with, without, in, inside, on, from, to, for, at, by, about, under, over, near, that, which, who
    called, named, marked, labelled, made, full, filled, covered, tied, wrapped
    bearing, carrying, containing, holding, wearing, saying, lying, sitting, standing
# `?` is for a word that may be plural already, or no noun. Several are then shown as `name (2)`.
grammar-plural-endings =
    -human > -humans, caiman > caimans, ottoman > ottomans, mongoose > mongooses
    -shaman > -shamans, -talisman > -talismans, -man > -men
    -child > -children, -mouse > -mice, -goose > -geese, -tooth > -teeth, -foot > -feet
    -knife > -knives, -thief > -thieves, -staff > -staves
    -wife > -wives, life > lives, louse > lice, ox > oxen, die > dice, person > people
    -sheep > -sheep, -deer > -deer, -fish > -fish, moose > moose, swine > swine, -folk > -folk
    gulf > gulfs, -lf > -lves, -af > -aves, -arf > -arves, hoof > hooves
    potato > potatoes, tomato > tomatoes, hero > heroes, echo > echoes, torpedo > torpedoes
    volcano > volcanoes, mosquito > mosquitoes, domino > dominoes, buffalo > buffaloes
    monarch > monarchs, stomach > stomachs, -iarch > -iarchs, quiz > quizzes
    cactus > cacti, fungus > fungi, lens > lenses, canvas > canvases, atlas > atlases
    -ss > -sses, -us > -uses, -s > ?
    bed > beds, sled > sleds, shed > sheds, -eed > -eeds, -ed > ?
    { -s-endings }

## Verbs

# $count
# $forms
grammar-verb-form = { $subject ->
        [you] 1
       *[other] { $number ->
            [singular] { $gender ->
                [common] { $subject ->
                    [pronoun] 1
                   *[other] 2
                }
               *[other] 2
            }
           *[other] 1
        }
    }
grammar-verb-endings =
    are > is, aren't > isn't, were > was, have > has, don't > doesn't
    do > does, go > goes, echo > echoes
    { -s-endings }
-s-endings =
    -ay > -ays, -ey > -eys, -iy > -iys, -oy > -oys, -uy > -uys, -y > -ies
    -s > -ses, -x > -xes, -z > -zes, -ch > -ches, -sh > -shes
    - > -s
