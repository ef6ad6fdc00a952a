### Von einem Sprachmodell übersetzt. Translated by a language model.

## Eingabe

line-too-long = Diese Zeile ist zu lang und wurde ignoriert. Erlaubt sind { $most } Bytes.
line-nothing-to-repeat = Es gibt keinen Befehl zum Wiederholen.
line-question-first = Beantworte zuerst die Frage.
line-flood-wait = Das hat anderen viel Text geschickt, daher wartet dein nächster Befehl { $seconds } Sekunden.

pager-prompt = {"["}noch { $rows }: Eingabetaste blättert weiter, { $stop } bricht ab]{" "}
input-pager-stop = q

## Die Namen der Einstellungen

input-setting-color = farbe, farben
input-setting-width = breite
input-setting-paging = seitenlänge
input-setting-prompt = eingabezeile
input-setting-screen-reader = vorlesen
input-setting-charset = zeichensatz

## Ihre Werte

input-setting-auto = automatisch, auto
input-setting-on = an, ein
input-setting-off = aus
input-setting-true-color = alle
input-setting-utf8 = utf-8, utf8
input-setting-ascii = ascii

setting-window-width = die des Fensters
setting-lines = { $count } Zeilen

## Was jede annimmt

setting-color-choices = automatisch, an, aus, 16, 256 oder alle
setting-width-choices = automatisch oder { $least } bis { $most } Spalten
setting-paging-choices = automatisch, aus oder { $least } bis { $most } Zeilen
setting-prompt-choices = automatisch oder bis zu { $most } Zeichen, wobei {"{"}ansicht.feld{"}"} einen Wert zeigt (siehe `hilfe eingabezeile`)
setting-screen-reader-choices = automatisch, an oder aus
setting-charset-choices = automatisch, utf-8 oder ascii
setting-charset-choices-with-encoding = automatisch, utf-8, { $encoding } oder ascii

## Der Befehl `einstellungen`

setting-chosen = { $name }: { $value }
setting-automatic = { $name }: { $value } (automatisch)
setting-chosen-for-telnet = { $name }: { $value } (über Telnet)
settings-hint = `einstellungen NAME` zeigt die Auswahl. `einstellungen NAME WERT` ändert eine.
settings-takes = Möglich ist: { $choices }.
settings-unknown = Nenne eine der Einstellungen: { $names }.
settings-refused = Nichts wurde geändert. Für { $name } ist möglich: { $choices }.

## Clients, denen ein Buchstabe fehlt

ascii-spellings = ä > ae, ö > oe, ü > ue, Ä > Ae, Ö > Oe, Ü > Ue, „ > ", ‚ > '
