## Typing

line-too-long = That line is too long, and was ignored. The limit is { $most } bytes.
line-nothing-to-repeat = There is no command to repeat.
# For a click in a client while the login or `password` waits for an answer.
line-question-first = Answer the question first.
# $seconds - 2 or more
line-flood-wait = That sent others a lot of text, so your next command waits { $seconds } seconds.

# $rows - how many lines are left
# $stop - the first word of input-pager-stop
pager-prompt = {"["}{ $rows } more: Enter goes on, { $stop } stops]{" "}
input-pager-stop = q

## The names of the settings. The first is shown, and any can be abbreviated.

input-setting-color = color, colour
input-setting-width = width
input-setting-paging = paging
input-setting-prompt = prompt
input-setting-screen-reader = screenreader
input-setting-charset = charset

## Their values

input-setting-auto = auto, default
input-setting-on = on
input-setting-off = off
# Any of 16 million colours.
input-setting-true-color = true
input-setting-utf8 = utf-8, utf8
input-setting-ascii = ascii

setting-window-width = the window's
setting-lines = { $count } lines

## What each takes: the $choices below

setting-color-choices = auto, on, off, 16, 256 or true
setting-width-choices = auto, or { $least } to { $most } columns
setting-paging-choices = auto, off, or { $least } to { $most } lines
setting-prompt-choices = auto, or up to { $most } letters, where {"{"}view.field{"}"} shows a value (see `help prompt`)
setting-screen-reader-choices = auto, on or off
setting-charset-choices = auto, utf-8 or ascii
# $encoding - the one that `net.encoding` names
setting-charset-choices-with-encoding = auto, utf-8, { $encoding } or ascii

## The command `settings`

setting-chosen = { $name }: { $value }
setting-automatic = { $name }: { $value } (auto)
# For a choice that has no effect in a browser.
setting-chosen-for-telnet = { $name }: { $value } (on telnet)
settings-hint = `settings NAME` shows the choices. `settings NAME VALUE` sets one.
settings-takes = It takes { $choices }.
settings-unknown = Name one of the settings: { $names }.
settings-refused = Nothing was changed: { $name } takes { $choices }.

## Clients that lack a letter

# A table such as `ä > ae, Ä > Ae`, of the letters that the language spells in its own way. It is
# never borrowed from English.
ascii-spellings = {""}
