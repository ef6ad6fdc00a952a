### Von einem Sprachmodell übersetzt. Translated by a language model.

command-toggle =
    Zeigt deine Vorlieben, oder schaltet eine an oder aus.
    Ihr Name allein genügt auch: `knapp`. Die für deinen Bildschirm stehen unter `einstellungen`.
    .words = vorlieben, umschalten
    .usage = vorlieben [NAME [an|aus]]
input-toggle-on = an, ein, ja
input-toggle-off = aus, nein
toggle-state = { $name } ist { $is_on ->
        [true] an
       *[false] aus
    }.
toggle-how = `vorlieben NAME` schaltet eine Vorliebe an oder aus.
toggle-unknown = Diese Vorliebe gibt es nicht. `vorlieben` zeigt alle.
toggle-on-or-off = Gib `vorlieben { $name } an` oder `vorlieben { $name } aus` ein.

preference-brief = Lässt die Beschreibung weg, wenn du einen Raum betrittst, den du kennst.
    .words = knapp
preference-autoexits = Nennt zu jedem Raum die Ausgänge.
    .words = autoausgänge
preference-automap = Zeichnet nach jedem Schritt die Karte.
    .words = autokarte
preference-autodoor = Öffnet eine Tür, gegen die du läufst, wenn nötig mit deinem Schlüssel.
    .words = autotür
