### Von einem Sprachmodell übersetzt. Translated by a language model.

coins = { $count } { $count ->
        [one] Münze
       *[other] Münzen
    }

input-coins = münze, münzen, gold, geld
input-thousands = {"."}
pay-nobody = Es gibt niemanden mehr, der das Geld bekommen könnte.
pay-cannot-afford = {the-item} [kannst|kann|können] { $coins } nicht aufbringen.
pay-short = Du brauchst { $coins } und hast { $held ->
        [0] keine
       *[other] nur { $held }
    }.
purse-full = So viel Geld kann niemand bei sich haben.
coins-none = Du hast keine Münzen.
coins-whole = Münzen gibt es nur ganz.
coins-only = Du hast nur { $coins }.

move-more = Und noch mehr: insgesamt { $count }.
move-cannot = Du kannst {the-item.acc} nicht { $verb ->
        [take] nehmen
        [drop] fallen lassen
        [put] hineinlegen
        [give] weggeben
       *[part] hergeben
    }.
move-worn = Du trägst {the-item.acc} noch. Das änderst du mit `entferne`.

put-in-itself = Du kannst {the-item.acc} nicht in sich selbst legen.
put-in-contents = Du kannst {the-item.acc} nicht in etwas legen, das darin liegt.
container-full = {the-item} [bist|ist|sind] voll.
hands-full = {item} [kannst|kann|können] nicht noch mehr tragen.
container-deep = Es passen höchstens { $most } Behälter ineinander.
container-heavy = {the-item} [hältst|hält|halten] so viel Gewicht nicht aus.
hands-heavy = {item} [kannst|kann|können] so viel Gewicht nicht tragen.

empty-first = Du musst {the-item.acc} erst leeren.

left-behind = Was du zurückgelassen hast, kehrt zu dir zurück: { $names }.

hands-empty = Deine Hände sind leer.
not-a-container = {the-item} [bist|ist|sind] kein Behälter.
get-what = Was willst du nehmen?
input-from = aus, von, vom
get-nothing = Hier gibt es nichts zu nehmen.
get = {actor} [nimmst|nimmt|nehmen] {item.acc}.
is-empty = {the-item} [bist|ist|sind] leer.
get-not-inside = {the-item} [enthältst|enthält|enthalten] nichts dergleichen.
get-from = {actor} [nimmst|nimmt|nehmen] {item.acc} aus {the-target.dat}.
drop-what = Was willst du fallen lassen?
drop = {actor} [lässt|lässt|lassen] {item.acc} fallen.
input-into = in, ins, auf
put-what = Was willst du wohin legen?
put = {actor} [legst|legt|legen] {item.acc} in {the-target.acc}.
give-self = Das hast du schon.
give-refused = {the-item} [willst|will|wollen] das nicht haben.
give = {actor} [gibst|gibt|geben] {the-target.dat} {item.acc}.
give-emptied = Du leerst zuerst {the-item.acc} und behältst den Inhalt.
give-no-use = {the-target} [kannst|kann|können] {the-item.acc} gerade nicht gebrauchen.
inventory-empty = Du hast nichts bei dir.
inventory = Dein Inventar:
inventory-coins = Du hast { $coins }.
inventory-load = Das sind { $count } von { $capacity } Dingen. Gewicht: { $weight } von { $max_weight }.

use-what = Was willst du { $verb ->
        [eat] essen
        [drink] trinken
       *[use] benutzen
    }?
input-use-on = an, am, auf, bei, mit, in, ins
use-inedible = Das kannst du nicht { $verb ->
        [eat] essen
       *[drink] trinken
    }.
use-cannot = Du weißt nicht, wie du {the-item.acc} benutzen sollst.
use-on-what = Worauf?
never-mind = Dann eben nicht.
used-up = Das ist aufgebraucht.
