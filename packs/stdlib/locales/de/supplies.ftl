### Von einem Sprachmodell übersetzt. Translated by a language model.

command-fill = Füllt ein Gefäß, an einem Brunnen oder aus einem anderen Gefäß.
    .words = fülle, füll
    .usage = fülle GEFÄSS [aus QUELLE]
command-sip = Nimmt einen Schluck und sagt dir, wie er schmeckt.
    .words = nippe, koste, probiere
    .usage = nippe DING
command-extinguish = Löscht ein Licht, das du bei dir hast, um es zu schonen. `entzünde` macht es wieder an.
    .words = lösche, lösch
    .usage = lösche LICHT
command-junk = Vernichtet etwas, das du bei dir hast, für immer.
    .words = entsorge
    .usage = entsorge DING
command-write =
    Schreibt auf Papier, das du bei dir hast, oder hängt einen Zettel an ein Brett im Raum.
    `lies` zeigt, was dort steht.
    .words = schreibe, schreib
    .usage =
        schreibe PAPIER
        schreibe TEXT auf PAPIER
        schreibe BETREFF

action-drink-from = Trinken
action-fill = Füllen
action-pour-out = Ausgießen
action-light = Anzünden
action-extinguish = Löschen

input-pour = gieße
input-light = entzünde
input-pour-out = aus, weg
input-ground = boden, den boden
input-fill-from = aus, mit, an, am, im
liquid-level = Inhalt: { $count } Schluck { $liquid }.
liquid-none = Es ist nichts darin.
liquid-not-held = {the-item} [kannst|kann|können] keine Flüssigkeit aufnehmen.
liquid-other = In {the-item.dat} ist schon etwas anderes. `gieße` es erst aus.
liquid-full = {the-item} [bist|ist|sind] voll.
drink = {actor} [trinkst|trinkt|trinken] {words} aus {the-item.dat}.
drink-last = Das war der letzte Rest.
sip = {actor} [trinkst|trinkt|trinken] einen Schluck {words} aus {the-item.dat}.
sip-what = Was willst du kosten?
sip-potion = Ein Schluck von {the-item.dat} würde nichts bewirken. `trinke` alles.
sip-food = Ein Bissen von {the-item.dat} würde nichts bewirken. `iss` alles.
sip-cannot = In {the-item.dat} gibt es nichts zu trinken.
fill = {actor} [füllst|füllt|füllen] {the-target.acc} mit {words} aus {the-item.dat}.
fill-what = Was willst du füllen?
fill-no-source = Du siehst hier nichts, woraus du schöpfen könntest.
pour-into = {actor} [gießt|gießt|gießen] {words} aus {the-item.dat} in {the-target.acc}.
pour-out = {actor} [gießt|gießt|gießen] {words} aus {the-item.dat} weg.
pour-itself = Du kannst {the-item.acc} nicht in sich selbst gießen.

light = {actor} [zündest|zündet|zünden] {the-item.acc} an.
light-already = {the-item} [brennst|brennt|brennen] schon.
light-spent = {the-item} [bist|ist|sind] abgebrannt.
light-low = {the-item} [bist|ist|sind] fast abgebrannt.
light-burned-out = {the-item} [erlischst|erlischt|erlöschen].
light-fuel = { $minutes ->
        [0] Das Licht ist abgebrannt.
       *[other] Das Licht ist { $is_lit ->
            [true] an
           *[false] aus
        } und reicht noch etwa { $minutes } { $minutes ->
            [one] Minute
           *[other] Minuten
        }.
    }
extinguish = {actor} [löschst|löscht|löschen] {the-item.acc}.
extinguish-what = Was willst du löschen?
extinguish-cannot = {the-item} [gehst|geht|gehen] nicht aus.
extinguish-unlit = {the-item} [brennst|brennt|brennen] nicht.

junk = {actor} [entsorgst|entsorgt|entsorgen] {item.acc}.
junk-what = Was willst du entsorgen?
junk-all = Nenne, was weg soll, etwa `entsorge alle pfeile`.
junk-unique = {the-item} [bist|ist|sind] einmalig. So etwas wirst du mit `wirf` los.

input-write-on = auf, aufs, in, ins, ans
write = {actor} [schreibst|schreibt|schreiben] auf {the-item.acc}.
write-how = Gib `schreibe PAPIER` oder `schreibe TEXT auf PAPIER` ein.
write-no-paper = Du hast nichts, worauf du schreiben kannst, und siehst hier kein Brett.
write-gone = Du hast nicht mehr, worauf du geschrieben hast.
write-full = { $left ->
        [0] Auf {the-item.dat} ist kein Platz mehr.
       *[other] Auf {the-item.dat} ist nur noch Platz für { $left } Zeichen.
    }
write-blank = Auf {the-item.dat} steht nichts.
write-reads = Jemand hat geschrieben:
