### Von einem Sprachmodell übersetzt. Translated by a language model.

command-gold = Zählt deine Münzen.
    .words = geld, gold
command-whoami = Zeigt deinen Namen.
    .words = werbinich
command-save = Tut nichts, denn alles wird schon beim Spielen gespeichert.
    .words = speichern, speichere
command-credits = Zeigt, womit dieses Spiel läuft.
    .words = version, info
command-clear = Sagt, wie du deinen Bildschirm leerst.
    .words = bildschirm, cls
command-display = Sagt, wie du Eingabezeile und Anzeige änderst.
    .words = anzeige, prompt, farbe
command-commands = Zeigt alle Befehle.
    .words = befehle
command-users = Zeigt, wer spielt und wer zum Team gehört.
    .words = spieler
command-receive = Zeigt deine Briefe.
    .words = briefe
command-grab = Hebt etwas auf, oder nimmt etwas in die Hand, das du bei dir hast.
    .words = greife, greif
    .usage = greife DING
command-leave = Nimmt den Weg hinaus, wenn er eindeutig ist.
    .words = verlasse

habit-save = Alles wird schon beim Spielen gespeichert. Du kannst überall `ende` eingeben und behältst alles, was du bei dir hast.
habit-credits = Dieses Spiel läuft mit mudhost und Version { $version } seiner Standardbibliothek.
habit-clear = Nur dein Client kann seinen Bildschirm leeren. In vielen Terminals geht das mit Strg+L.
habit-display = `einstellungen` ändert Eingabezeile, Farbe, Breite und Seitenlänge. `hilfe eingabezeile` hat Beispiele.
habit-leave = Es gibt keinen eindeutigen Weg hinaus. `ausgänge` zeigt die Wege, und `ende` verlässt das Spiel.
