# Of a letter, or a note on a board.
note-heading = { $subject } ({ $signature }, { $ago })
ago-now = just now
ago-minutes = { $count } { $count ->
        [one] minute
       *[other] minutes
    } ago
ago-hours = { $count } { $count ->
        [one] hour
       *[other] hours
    } ago
ago-days = { $count } { $count ->
        [one] day
       *[other] days
    } ago
note-no-subject = No subject
note-long-subject = A subject can be { $most } letters long. The text comes after it, on lines of its own.
note-which = { $count ->
        [0] There are no messages.
        [1] There is only number 1.
       *[other] Give a number from 1 to { $count }.
    }
# What follows `mail` or `board`.
input-list = list
input-read = read

input-mail-delete = delete
input-mail-send = send, to
mail-unread = You have { $count } unread { $count ->
        [one] letter
       *[other] letters
    }. Type `mail`.
mail-none = You have no letters. `mail send PLAYER` writes one.
mail-line = { $read ->
        [true] { $number }. { $heading }
       *[false] { $number }. { $heading }, unread
    }
mail-how = `mail read NUMBER` shows one.
mail-held = `mail delete NUMBER` makes room for { $count } more { $count ->
        [one] letter
       *[other] letters
    }.
mail-deleted = You burn the letter.
mail-whom = Send a letter to whom?
mail-gone = There is no such character any more.
mail-full = { $name }'s mailbox is full.
mail-too-many = { $name } has { $most } letters from you already.
mail-sent = Your letter is on its way to { $name }.
# The signature of a letter that no player wrote.
mail-from-game = the game
mail-arrived = A letter has come from { $name }. Type `mail`.

input-board-post = post, write
input-board-remove = remove, delete
board-empty = No notes are pinned to it. `board post SUBJECT` adds one.
board-how = `board read NUMBER` shows one, and `board post SUBJECT` adds one.
board-none = You can see no board here.
board-not-yours = You can take down only your own notes.
board-remove = {actor} [take] a note down from {the-item}.
board-usage = Type `board`, `board read NUMBER`, `board post SUBJECT` or `board remove NUMBER`.
board-gone = The board has gone.
board-staff-only = Only the staff may post here.
board-staff-reads = Only the staff may read this board.
board-full = The board is full.
board-too-many = You have { $most } notes here already. Remove one first.
board-post = {actor} [pin] a note to {the-item}.

input-editor-show = .show
input-editor-undo = .undo
input-editor-cancel = .cancel
editor-keys = End with `.` alone. `.show` shows it, `.undo` takes back a line, and `.cancel` gives up.
editor-begin = Write your text. { editor-keys }
editor-resume = You were writing something, and it is still open. { editor-keys }
editor-empty = You have written nothing yet. { editor-keys }
editor-stopped = Something has stopped it. Your text is kept. { editor-keys }
editor-too-long = That line would take it past { $most } letters. { editor-keys }
editor-cancelled = You throw it away.
editor-no-line = There is no line to take back.

report-what = Say what it is: { $command } TEXT
report-too-many = You have { $most } reports waiting already. The staff will catch up.
report-thanks = Thank you. It is report { $number } in the staff's queue.
report-quoted = You wrote: { $text }
report-subject = Your { $kind ->
        [bug] bug
        [typo] typo
       *[idea] idea
    } report
