### Von einem Sprachmodell übersetzt. Translated by a language model.

examine-self = Du siehst aus wie immer.
examine-plain = An {the-item.dat} fällt dir nichts Besonderes auf.
examine-health = {the-item.they} [bist|ist|sind] { $condition ->
        [unhurt] unverletzt
        [scratched] leicht verletzt
        [wounded] verwundet
        [badly-wounded] schwer verwundet
       *[dying] dem Tode nahe
    }.
examine-worn = {the-item.they} [trägst|trägt|tragen]:
examine-open = {the-item.they} [bist|ist|sind] offen.
examine-locked = {the-item.they} [bist|ist|sind] abgeschlossen.
examine-closed = {the-item.they} [bist|ist|sind] geschlossen.
examine-empty = {the-item.they} [bist|ist|sind] leer.
examine-holds = {the-item.they} [enthältst|enthält|enthalten]:
container-holds = {the-item} [enthältst|enthält|enthalten]:
examine-weight = Gewicht: { $pounds } Pfund.
examine-worth = Gewicht: { $pounds } Pfund. Wert: { $coins }.
examine-damage = Schaden: { $min } bis { $max }, { $kind }.
examine-slot = Getragen an: { $slot }.
examine-gives = Gibt: { $bonuses }.
examine-bonus = { $by } { $what ->
        [armor] Rüstung
        [damage] Schaden
        [accuracy] Treffsicherheit
        [strength] Stärke
        [agility] Geschick
        [stamina] Ausdauer
       *[wits] Verstand
    }
examine-resists = { $by } % gegen { $kind }
examine-charges = Noch { $count } { $count ->
        [one] Anwendung
       *[other] Anwendungen
    }.
examine-verbs = Du könntest versuchen: { $verbs }.

damage-physical = Waffengewalt
damage-fire = Feuer
damage-frost = Frost
damage-lightning = Blitz
damage-poison = Gift
damage-holy = Heiliges
