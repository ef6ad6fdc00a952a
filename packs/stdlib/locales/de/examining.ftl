### Von einem Sprachmodell übersetzt. Translated by a language model.

examine-self = Du siehst aus wie immer.
examine-plain = {the-item} [siehst|sieht|sehen] ganz gewöhnlich aus.
examine-health = {the-item.they} [bist|ist|sind] { $condition ->
        [unhurt] unverletzt
        [scratched] leicht verletzt
        [wounded] verwundet
        [badly-wounded] schwer verwundet
       *[dying] dem Tode nahe
    }.
examine-worn = Ausrüstung:
examine-open = {the-item.they} [bist|ist|sind] offen.
examine-locked = {the-item.they} [bist|ist|sind] abgeschlossen.
examine-closed = {the-item.they} [bist|ist|sind] geschlossen.
examine-empty = {the-item.they} [bist|ist|sind] leer.
examine-holds = Inhalt:
container-holds = {the-item} [hast|hat|haben] diesen Inhalt:
examine-weight = Gewicht: { $pounds }.
examine-worth = Gewicht: { $pounds }. Wert: { $coins }.
examine-damage = Schaden: { $min } bis { $max } ({ $kind }).
examine-slot = Platz in der Ausrüstung: { $slot }.
examine-gives = Wirkung: { $bonuses }.
examine-bonus = { $by } { $what ->
        [armor] Rüstung
        [damage] Schaden
        [accuracy] Treffsicherheit
        [strength] Stärke
        [agility] Geschick
        [stamina] Ausdauer
       *[wits] Verstand
    }
examine-resists = { $by } % Schutz ({ $kind })
examine-charges = Noch { $count } { $count ->
        [one] Anwendung
       *[other] Anwendungen
    }.
examine-verbs = Du könntest versuchen: { $verbs }.

damage-physical = physisch
damage-fire = Feuer
damage-frost = Frost
damage-lightning = Blitz
damage-poison = Gift
damage-holy = heilig
