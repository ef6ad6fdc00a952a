number-too-large = That number is too large.

list-comma = ,{" "}
list-and = { $most } and { $last }

## The host's own commands. The first of `.words` is the one that is shown.

command-help =
    Explains a command or a topic.
    `help commands` lists every command, and `help search WORDS` looks through all the help.
    .words = help
    .usage = help [TOPIC]
command-quit = Leaves the game. Everything is saved as you play.
    .words = quit
command-settings = Shows or changes your colour, width, paging, prompt and screen-reader mode.
    .words = settings
    .usage = settings [NAME [VALUE]]
command-password = Changes your password.
    .words = password

quit-farewell = Goodbye.

## Help. `$help` is the word for that command.

input-help-commands = commands
input-help-search = search
help-overview =
    Commands, most of which can be shortened:
    { $names }
    `{ $help } COMMAND` explains one, `{ $help } commands` sums up each, and `{ $help } search WORDS` looks through all the help.
help-table = `{ $help } COMMAND` says more of each.
# Further lines of a usage are put under the first.
help-usage = Usage: { $usage }
help-aliases = Also: { $aliases }
help-mentions = Help that mentions `{ $topic }`: { $names }.
no-help = There is no help on `{ $topic }`. Type `{ $help }` for a list.

## A line that does not run

no-command = There is no command `{ $word }`. Type `{ $help }` for a list.
no-command-but-near = There is no command `{ $word }`. Did you mean `{ $near }`?
type-in-full = To use `{ $command }`, type it in full.
# An alias or a script has tried a command such as `quit`.
only-typed = `{ $command }` works only when it is typed by itself.
cannot-do-that = You can't do that.
# Something that is no player has tried `settings` or `password`.
only-players-have = Only a player has those.
only-players-quit = Only a player can quit.
only-players-answer = Only a player can be asked a question.
question-closed = That question is not open any more.
question-first = Answer the question first.

## The arguments of a typed command. `$name` is an argument as the usage shows it, such as COINS.

missing-argument = { $name } is missing.
missing-choice = One of { $choices } is missing.
argument-not-whole = { $name } must be a whole number, not `{ $typed }`.
argument-not-number = { $name } must be a number, not `{ $typed }`.
argument-too-small = { $name } must be at least { $least }, not `{ $typed }`.
argument-too-large = { $name } must be at most { $most }, not `{ $typed }`.
argument-not-choice = In place of `{ $typed }`, type one of { $choices }.

## An action that a client has sent, as for a button

no-action = There is no action `{ $name }`.
bad-action-json = The arguments of `{ $name }` must be a JSON object.
bad-action-extra = The action `{ $name }` takes no `{ $argument }`.
bad-action-choice = The action `{ $name }` needs `{ $argument }`: one of { $choices }.
bad-action-text = The action `{ $name }` needs `{ $argument }`: one line of text.
bad-action-integer = The action `{ $name }` needs `{ $argument }`: a whole number.
bad-action-number = The action `{ $name }` needs `{ $argument }`: a number.
bad-action-flag = The action `{ $name }` needs `{ $argument }`: true or false.
bad-action-length = That is longer than the limit of { $bytes } bytes.

## A line from a tool, such as a page for staff

tool-only-staff = Only the staff's commands and `{ $help }` work here.
tool-only-in-game = `{ $command }` works only in the game.
tool-cannot-ask = That asks for more text, so type it in the game.
tool-no-character = You have no character yet. Log in to the game once.
