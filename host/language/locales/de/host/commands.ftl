### Von einem Sprachmodell übersetzt. Translated by a language model.

number-too-large = Diese Zahl ist zu groß.

list-comma = ,{" "}
list-and = { $most } und { $last }

command-help =
    Erklärt einen Befehl oder ein Thema.
    `hilfe befehle` listet alle Befehle auf, und `hilfe suche WÖRTER` durchsucht die ganze Hilfe.
    .words = hilfe, ?
    .usage = hilfe [THEMA]
command-quit = Verlässt das Spiel. Alles wird schon beim Spielen gespeichert.
    .words = ende, beenden
command-settings = Zeigt oder ändert Farbe, Breite, Seitenlänge, Eingabezeile und Vorlesemodus.
    .words = einstellungen
    .usage = einstellungen [NAME [WERT]]
command-password = Ändert dein Passwort.
    .words = passwort

quit-farewell = Auf Wiedersehen.

input-help-commands = befehle
input-help-search = suche
help-overview =
    Befehle, von denen sich die meisten abkürzen lassen:
    { $names }
    `{ $help } BEFEHL` erklärt einen, `{ $help } befehle` fasst jeden kurz zusammen, und `{ $help } suche WÖRTER` durchsucht die ganze Hilfe.
help-table = `{ $help } BEFEHL` sagt mehr zu jedem.
help-usage = Eingabe: { $usage }
help-aliases = Auch: { $aliases }
help-mentions = Hilfe, in der `{ $topic }` vorkommt: { $names }.
no-help = Zu `{ $topic }` gibt es keine Hilfe. Tippe `{ $help }` für eine Liste.

no-command = Den Befehl `{ $word }` gibt es nicht. Tippe `{ $help }` für eine Liste.
no-command-but-near = Den Befehl `{ $word }` gibt es nicht. Meinst du `{ $near }`?
type-in-full = `{ $command }` musst du ganz ausschreiben.
only-typed = `{ $command }` geht nur, wenn du es für sich allein eintippst.
cannot-do-that = Das geht nicht.
only-players-have = Das haben nur Spieler.
only-players-quit = Nur Spieler können das Spiel verlassen.
only-players-answer = Nur Spielern kann eine Frage gestellt werden.
question-closed = Diese Frage ist nicht mehr offen.
question-first = Beantworte zuerst die Frage.

missing-argument = Es fehlt noch: { $name }.
missing-choice = Es fehlt noch eines davon: { $choices }.
argument-not-whole = { $name } muss eine ganze Zahl sein, nicht `{ $typed }`.
argument-not-number = { $name } muss eine Zahl sein, nicht `{ $typed }`.
argument-too-small = { $name } muss mindestens { $least } sein, nicht `{ $typed }`.
argument-too-large = { $name } darf höchstens { $most } sein, nicht `{ $typed }`.
argument-not-choice = Tippe statt `{ $typed }` eines davon: { $choices }.

no-action = Die Aktion `{ $name }` gibt es nicht.
bad-action-json = Die Argumente von `{ $name }` müssen ein JSON-Objekt sein.
bad-action-extra = Die Aktion `{ $name }` kennt kein `{ $argument }`.
bad-action-choice = Die Aktion `{ $name }` braucht `{ $argument }`: eines von { $choices }.
bad-action-text = Die Aktion `{ $name }` braucht `{ $argument }`: eine Zeile Text.
bad-action-integer = Die Aktion `{ $name }` braucht `{ $argument }`: eine ganze Zahl.
bad-action-number = Die Aktion `{ $name }` braucht `{ $argument }`: eine Zahl.
bad-action-flag = Die Aktion `{ $name }` braucht `{ $argument }`: `true` oder `false`.
bad-action-length = Das ist länger als die erlaubten { $bytes } Bytes.

tool-only-staff = Hier gehen nur die Befehle der Spielleitung und `{ $help }`.
tool-only-in-game = `{ $command }` geht nur im Spiel.
tool-cannot-ask = Das fragt nach weiterem Text. Tippe es deshalb im Spiel ein.
tool-no-character = Du hast noch keine Figur. Melde dich einmal im Spiel an.
