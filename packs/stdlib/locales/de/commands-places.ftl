### Von einem Sprachmodell übersetzt. Translated by a language model.

command-north = Geht nach Norden.
    .words = norden, n
command-east = Geht nach Osten.
    .words = osten, o
command-south = Geht nach Süden.
    .words = süden, s
command-west = Geht nach Westen.
    .words = westen, w
command-up = Geht nach oben.
    .words = oben, ob, hoch, rauf
command-down = Geht nach unten.
    .words = unten, u, runter
command-northeast = Geht nach Nordosten.
    .words = nordosten, no
command-northwest = Geht nach Nordwesten.
    .words = nordwesten, nw
command-southeast = Geht nach Südosten.
    .words = südosten, so
command-southwest = Geht nach Südwesten.
    .words = südwesten, sw
command-go = Nimmt einen Ausgang, den du nennst.
    .words = gehe, geh, betritt, betrete, klettere
    .usage = gehe AUSGANG
command-exits = Zeigt, wohin jeder Ausgang führt.
    .words = ausgänge
command-search = Sucht nach verborgenen Ausgängen.
    .words = suche, such, durchsuche
command-run =
    Nimmt mehrere Ausgänge nacheinander: `laufe 3n 2o oben`.
    `laufe` allein hält dich an.
    .words = laufe, lauf, renne
    .usage = laufe RICHTUNGEN
command-follow =
    Geht dorthin, wohin jemand geht.
    `folge` allein beendet das.
    .words = folge
    .usage = folge [JEMANDEM]
command-lose = Schüttelt jemanden ab, der dir folgt.
    .words = entwische
    .usage = entwische JEMANDEM
command-map = Zeichnet die Orte in deiner Nähe, die du gesehen hast.
    .words = karte
command-look = Zeigt, wo du bist, oder etwas, das hier ist oder das du bei dir hast.
    .words = schau, l, schaue, sieh, betrachte, umschauen, umsehen
    .usage = schau [DING|RICHTUNG]
command-examine = Zeigt etwas genau, mit Gewicht, Wert und Wirkung.
    .words = untersuche, x, lies
    .usage = untersuche DING
command-open = Öffnet eine Tür oder einen Behälter, und schließt auf, wenn du den Schlüssel hast.
    .words = öffne, mach, mache
    .usage = öffne DING|RICHTUNG
command-close =
    Schließt eine Tür oder einen Behälter.
    `schließe tür auf` und `schließe tür ab` benutzen einen Schlüssel.
    .words = schließe, schließ
    .usage = schließe DING|RICHTUNG
command-unlock = Schließt eine Tür oder einen Behälter auf, wenn du den Schlüssel hast.
    .words = entriegle
    .usage = entriegle DING|RICHTUNG
command-lock = Schließt eine Tür oder einen Behälter ab, wenn du den Schlüssel hast.
    .words = verriegle
    .usage = verriegle DING|RICHTUNG
