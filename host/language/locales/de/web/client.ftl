### Von einem Sprachmodell übersetzt. Translated by a language model.

## Die Seite

no-script = Diese Seite braucht JavaScript. Mit Telnet geht es auch ohne.
skip-link = Zur Befehlszeile springen
tools = Werkzeuge
latest = Unten steht Neues
drawer-place = Ort
drawer-character = Ich

area-vitals = Zustand
area-log = Spieltext
area-exits = Ausgänge
area-choices = Antworten
area-buttons = Aktionen
area-place = Ort
area-character = Spielfigur

## Die Verbindung

status-connecting = Verbinde …
status-connected = Verbunden
status-waiting = Warte auf das Spiel …
status-reconnecting = Verbinde neu …
status-closed = Getrennt
notice-closed = { $reason } Drück die Eingabetaste, um dich neu zu verbinden.
notice-lines-lost =
    { $count ->
        [one] Die Sitzung ist beendet, und deine letzte Zeile wurde vielleicht nicht ausgeführt.
       *[other] Die Sitzung ist beendet, und deine letzten { $count } Zeilen wurden vielleicht nicht ausgeführt.
    }
notice-session-gone = Das Spiel kennt deine Sitzung nicht mehr: Es wurde beendet, oder du warst zu lange weg. Melde dich neu an.
echo-waiting = wartet
echo-lost = vielleicht nicht ausgeführt
notice-text-lost = Ein Teil des Textes war zu alt und ist verloren.
notice-too-long = Das ist zu lang zum Senden.
notice-outdated = Von dieser Seite gibt es eine neuere Fassung. Lade sie neu, wann du möchtest.
notice-ended-at-password = Die Sitzung endete bei der Frage nach dem Passwort. Esc macht die Zeile wieder sichtbar.
notice-password-not-sent = Dieses Passwort wurde nicht gesendet. Melde dich neu an.

## Die Befehlszeile

line-command = Befehl
line-password = Passwort
line-send = Senden
line-connect = Verbinden
input-password-slips = paswort, passwrot, passowrt, pasword, kennwort, pw

## Optionen

options = Optionen
options-close = Schließen
theme = Farben
theme-system = Wie im System
theme-light = Hell
theme-dark = Dunkel
text-size = Schriftgröße
volume = Lautstärke

keys = In der Befehlszeile
keys-up = ↑
keys-down = ↓
keys-history = Frühere Zeilen, die wie diese anfangen
keys-complete = Ein Wort vervollständigen
keys-page-up = Bild ↑
keys-page-down = Bild ↓
keys-scroll = Im Text blättern
keys-clear = Die Zeile leeren

## Tastenkürzel

hotkeys = Tastenkürzel
hotkey-key = Taste
hotkey-key-hint = Drück sie
hotkey-line = Sendet
hotkey-bind = Belegen
hotkey-help = Eine Funktionstaste, eine Taste des Ziffernblocks oder jede Taste mit Strg oder Alt.
hotkey-needed = Diese Taste brauchst du zum Schreiben. Halte dazu Strg oder Alt.
hotkey-pressed = Die Taste ist { $key }.
hotkey-bound = { $key } sendet { $line }.
hotkey-freed = { $key } ist frei.
hotkey-remove = Entfernen
hotkey-remove-named = { $key } entfernen
numpad-bind = Mit dem Ziffernblock gehen
numpad-bound = Du kannst mit dem Ziffernblock gehen.
look = schau

key-numpad = Num { $digit }
key =
    .Ctrl = Strg
    .Alt = Alt
    .Shift = Umschalt
    .Tab = Tab
    .Escape = Esc
    .Enter = Eingabe
    .Space = Leertaste
    .Backspace = Rücktaste
    .Insert = Einfg
    .Delete = Entf
    .Home = Pos1
    .End = Ende
    .PageUp = Bild ↑
    .PageDown = Bild ↓
    .ArrowUp = ↑
    .ArrowDown = ↓
    .ArrowLeft = ←
    .ArrowRight = →
    .Comma = Komma
    .Period = Punkt
    .Minus = Minus
    .NumpadAdd = Num +
    .NumpadSubtract = Num −
    .NumpadMultiply = Num ×
    .NumpadDivide = Num ÷
    .NumpadDecimal = Num ,
    .NumpadEnter = Num Eingabe

## Ausgänge und die Karte

direction =
    .north = Norden
    .northeast = Nordosten
    .east = Osten
    .southeast = Südosten
    .south = Süden
    .southwest = Südwesten
    .west = Westen
    .northwest = Nordwesten
    .up = oben
    .down = unten
exits-none = Kein Ausgang zu sehen.
exit-closed = geschlossen

map = Karte
map-forget = Karte vergessen
map-forgotten = Die Karte ist vergessen.
map-unexplored = Unerforscht
map-rooms =
    { $count ->
        [one] { $count } erforschter Raum in der Nähe.
       *[other] { $count } erforschte Räume in der Nähe.
    }
map-exit = { $exit }: { $room }.
map-exit-unexplored = { $exit }: unerforscht.

tint-green = wald, feld, gras, garten, wiese, hügel, sumpf, moor
tint-blue = wasser, fluss, see, meer, ufer, luft
tint-yellow = stadt, dorf, straße, weg, wüste, draußen
tint-magenta = höhle, verlies, unter, berg, gruft

## Tafeln

gauge-health = Gesundheit
gauge-low = niedrig
gauge-value = { $now } von { $max }
room-unnamed = Irgendwo
thing-button = { $action }: { $thing }
thing-echo = { $action }: { $thing }
thing-target = { $action }: { $thing } → { $target }
inventory-coins =
    { $count ->
        [one] { $count } Münze
       *[other] { $count } Münzen
    }
inventory-empty = Du hast nichts bei dir.
inventory-worn = Angelegt
effect-harmful = schädlich
effects-none = Keine.
quest-done = Erledigt.
quests-none = Noch keine.
value-yes = ja
value-no = nein
value-none = nichts

view-field =
    .mana = Mana
    .xp = Erfahrung
    .foe = Gegner
    .status = Status
    .things = Dinge
    .for_sale = Zu kaufen
    .you_can_sell = Du kannst verkaufen
view-environment =
    .indoors = drinnen
    .outdoors = draußen
    .underground = unter der Erde
    .city = Stadt
    .village = Dorf
    .road = Straße
    .field = Feld
    .forest = Wald
    .hills = Hügel
    .swamp = Sumpf
    .water = Wasser
