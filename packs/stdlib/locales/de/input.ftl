### Von einem Sprachmodell übersetzt. Translated by a language model.

input-filler = ein, eine, einen, einem, einer, der, die, das, den, dem, mein, meine, meinen, meinem, meiner, etwas, zu, zum, zur, nach, dir
input-all = alle, alles, allen
input-everything = alles
input-and = und
input-me = mich, mir, ich, selbst
input-ordinals =
    erste erster erstes ersten erstem
    zweite zweiter zweites zweiten zweitem
    dritte dritter drittes dritten drittem
    vierte vierter viertes vierten viertem
    fünfte fünfter fünftes fünften fünftem
    sechste sechster sechstes sechsten sechstem
    siebte siebter siebtes siebten siebtem
    achte achter achtes achten achtem
    neunte neunter neuntes neunten neuntem
    zehnte zehnter zehntes zehnten zehntem
input-numbers = eins ein eine einen, zwei, drei, vier, fünf, sechs, sieben, acht, neun, zehn, elf, zwölf
input-endings =
    -er > -en, -er > -em, -er > -es, -es > -en, -es > -em, -es > -er
    -e > -er, -e > -em, - > -n, - > -en, - > -e, - > -s
input-compounds = 3
input-particles =
    get auf > get, get mit > get, get ab > remove, get heraus > get, get raus > get
    put an > wear, put um > wear, put ab > drop, put hin > drop, put weg > drop, drop weg > drop, drop hin > drop
    drop fallen > drop, drop liegen > drop, put hinein > put, put rein > put, put ein > get
    wear an > wear, wear auf > wear, wear über > wear, wear aus > remove, wear ab > remove
    open auf > open, open zu > close, close auf > unlock, close ab > lock, close zu > close
    look an > look, look auf > look, talk an > talk, run nach > run

find-above-zero = Die Zahl muss größer als null sein.
find-only-one = Das geht nur mit einem auf einmal.
find-not-someone = {the-item} [bist|ist|sind] kein Lebewesen.
too-dark = Es ist zu dunkel, um etwas zu sehen.
find-not-carried = Das hast du nicht bei dir.
find-not-here = Das siehst du hier nicht.

nothing-happens = Nichts geschieht.

input-verbs-first = lies, suche, such, durchsuche
input-verbs-after =
    betritt, entriegle, entzünde, gieße, heb, hebe, iss, klettere, mach, mache, öffne, schau, schaue
    schließe, schließ, setz, setze, sieh, trink, trinke, verriegle, zieh, ziehe
input-look-short = l
input-prepositions = an, am, auf, gegen, in, im, ins, mit, um, zu
verb-what = { $verb } was?
