### The web client. Only `$count` can choose among variants: other variables are filled in by the browser.

## The page

no-script = This page needs JavaScript. A telnet client needs none.
skip-link = Skip to the command line
# The link to the staff's tools.
tools = Tools
latest = New text below
# On a phone, these two open the panels. Keep them short.
drawer-place = Place
drawer-character = Self

## What a screen reader calls the parts of the page

area-vitals = Vitals
area-log = Game text
area-exits = Exits
area-choices = Answers
area-buttons = Actions
area-place = Place
area-character = Character

## The connection

status-connecting = Connecting…
status-connected = Connected
status-waiting = Waiting for the game…
status-reconnecting = Reconnecting…
status-closed = Disconnected
# The reason is a whole sentence, or empty.
notice-closed = { $reason } Press Enter to connect again.
notice-lines-lost =
    { $count ->
        [one] The session has ended, and your last line may not have run.
       *[other] The session has ended, and your last { $count } lines may not have run.
    }
notice-session-gone = The game no longer has your session: it was stopped, or you were away too long. Log in again.
# After a line that the game has not confirmed yet, and after one that it never will.
echo-waiting = waiting
echo-lost = may not have run
notice-text-lost = Some text was too old to keep.
notice-too-long = That is too long to send.
notice-outdated = This page has a newer version. Reload it when you like.
notice-ended-at-password = The session ended at a password prompt. Escape unhides the line.
notice-password-not-sent = That password was not sent. Log in again.

## The command line

line-command = Command
line-password = Password
line-send = Send
line-connect = Connect
# What people type by mistake for the command `password`. The rest of such a line is hidden.
input-password-slips = passwd, pw, pwd

## Options

options = Options
options-close = Close
theme = Theme
theme-system = Same as the system
theme-light = Light
theme-dark = Dark
text-size = Text size
volume = Sound volume

keys = On the command line
keys-up = Up
keys-down = Down
keys-history = Earlier lines that start like this one
keys-complete = Complete a word
keys-page-up = Page Up
keys-page-down = Page Down
keys-scroll = Scroll the text
keys-clear = Clear the line

## Hot-keys

hotkeys = Hot-keys
hotkey-key = Key
hotkey-key-hint = Press it
# Above the box for the line that the key sends.
hotkey-line = Sends
hotkey-bind = Bind
hotkey-help = A function key, a key of the number pad, or any key with Ctrl or Alt.
hotkey-needed = That key is needed for typing. Hold Ctrl or Alt with it.
hotkey-pressed = The key is { $key }.
hotkey-bound = { $key } sends { $line }.
hotkey-freed = { $key } is free.
hotkey-remove = Remove
hotkey-remove-named = Remove { $key }
numpad-bind = Walk with the number pad
numpad-bound = The number pad walks.
# The command, as a player types it.
look = look

key-numpad = Numpad{ $digit }
# By the browser's code for the key. Any other is shown as its code.
key =
    .Ctrl = Ctrl
    .Alt = Alt
    .Shift = Shift
    .Tab = Tab
    .Escape = Escape
    .Enter = Enter
    .Space = Space
    .Backspace = Backspace
    .Insert = Insert
    .Delete = Delete
    .Home = Home
    .End = End
    .PageUp = PageUp
    .PageDown = PageDown
    .ArrowUp = ArrowUp
    .ArrowDown = ArrowDown
    .ArrowLeft = ArrowLeft
    .ArrowRight = ArrowRight
    .Comma = Comma
    .Period = Period
    .Minus = Minus
    .NumpadAdd = NumpadAdd
    .NumpadSubtract = NumpadSubtract
    .NumpadMultiply = NumpadMultiply
    .NumpadDivide = NumpadDivide
    .NumpadDecimal = NumpadDecimal
    .NumpadEnter = NumpadEnter

## Exits and the map

# For the number pad, and for an exit that the game gives no label.
direction =
    .north = north
    .northeast = northeast
    .east = east
    .southeast = southeast
    .south = south
    .southwest = southwest
    .west = west
    .northwest = northwest
    .up = up
    .down = down
exits-none = No exits in sight.
# After the name of an exit whose door is shut.
exit-closed = closed

map = Map
map-forget = Forget the map
map-forgotten = The map is forgotten.
map-unexplored = Unexplored
# A screen reader reads the map as this, and then a sentence for each exit.
map-rooms =
    { $count ->
        [one] { $count } explored room nearby.
       *[other] { $count } explored rooms nearby.
    }
map-exit = { $exit }: { $room }.
map-exit-unexplored = { $exit }: unexplored.

## A room has this colour on the map if its environment contains one of the words

tint-green = forest, wood, field, grass, garden, meadow, hill, swamp, marsh
tint-blue = water, river, lake, sea, shore, air
tint-yellow = city, town, village, road, street, desert, outdoor
tint-magenta = cave, dungeon, under, mountain, crypt

## Panels

gauge-health = Health
# After the name of the bar.
gauge-low = low
gauge-value = { $now } of { $max }
room-unnamed = Somewhere
# What a screen reader calls a button that acts on a thing.
thing-button = { $action } { $thing }
# What a click on it adds to the game's text.
thing-echo = { $action }: { $thing }
# The same for an action that takes a second thing, as `give` does.
thing-target = { $action }: { $thing } → { $target }
inventory-coins =
    { $count ->
        [one] { $count } coin
       *[other] { $count } coins
    }
inventory-empty = You carry nothing.
inventory-worn = Worn
effect-harmful = harmful
effects-none = None.
quest-done = Done.
quests-none = None yet.
value-yes = yes
value-no = no
value-none = none

# Labels for the fields of any view. Add your own. Any other is made from the field's name.
view-field =
    .mana = Mana
    .xp = Experience
    .foe = Foe
    .status = Status
    .things = Things
    .for_sale = For sale
    .you_can_sell = You can sell
# Likewise for the values of `Room.environment`. Any other is shown as it is written.
view-environment =
    .indoors = indoors
    .outdoors = outdoors
    .underground = underground
    .city = city
    .village = village
    .road = road
    .field = field
    .forest = forest
    .hills = hills
    .swamp = swamp
    .water = water
