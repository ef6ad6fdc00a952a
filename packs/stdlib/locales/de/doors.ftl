### Von einem Sprachmodell übersetzt. Translated by a language model.

door-none = In dieser Richtung ist keine Tür.
door-what = Was willst du { $verb ->
        [open] öffnen
        [close] schließen
        [lock] abschließen
       *[unlock] aufschließen
    }?
input-with = mit
door-cannot = Du kannst {the-item.acc} nicht { $verb ->
        [open] öffnen
        [close] schließen
        [lock] abschließen
       *[unlock] aufschließen
    }.
door-already-open = {the-item} [bist|ist|sind] schon offen.
door-locked = {the-item} [bist|ist|sind] abgeschlossen.
door-already-closed = {the-item} [bist|ist|sind] schon geschlossen.
door-no-keyhole = {the-item} [hast|hat|haben] kein Schlüsselloch.
door-already-locked = {the-item} [bist|ist|sind] schon abgeschlossen.
door-close-first = Du musst {the-item.acc} erst schließen.
door-not-locked = {the-item} [bist|ist|sind] nicht abgeschlossen.
door-no-key = Du hast keinen Schlüssel für {the-item.acc}.
door-open = {actor} [öffnest|öffnet|öffnen] {the-item.acc}.
door-close = {actor} [schließt|schließt|schließen] {the-item.acc}.
door-lock = {actor} [schließt|schließt|schließen] {the-item.acc} mit {target.dat} ab.
door-unlock = {actor} [schließt|schließt|schließen] {the-item.acc} mit {target.dat} auf.
door-opens = {the-item} [gehst|geht|gehen] auf.
door-closes = {the-item} [gehst|geht|gehen] zu.
door-clicks = {the-item} [klickst|klickt|klicken].
input-pick = pick
input-lock = schloss, das, von, an
