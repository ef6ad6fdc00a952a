input-yes = yes, y
input-no = no, n

## Before the login

# Shown if `game.banner` is empty.
welcome = Welcome to { $game }.
login-hint = Type your name, or `create NAME PASSWORD`, or `connect NAME PASSWORD`.

# These four are typed at the first prompt, so nobody can have one as a name.
input-login-create = create
input-login-connect = connect
input-login-help = help
input-login-quit = quit

login-ask-name = Name:{" "}
login-ask-password = Password:{" "}
login-unknown-name = Nobody here is called that.
login-ask-create = Create this character? (yes/no){" "}
login-wrong = Wrong name or password.
login-goodbye = Goodbye.
login-registration-closed = This game is not taking new characters.
login-too-slow = You have taken too long to log in. Goodbye.
login-too-many = Too many logins from your address. Try again in a minute.
login-too-many-connections = Too many connections from your address. Try again later.

## After the login

# What `{help-hint}` stands for in `game.motd`.
help-hint = Type `help` to see what you can do.
missed-since-command = Since your last command:
missed-while-away = While you were away:
missed-more = (There was more, before this.)
missed-end = You are up to date.

## Names

name-malformed = A name has 2 to 24 characters: a letter, then letters, digits, _ or -.
name-mixed-scripts = A name cannot mix the letters of different scripts, such as Latin and Cyrillic.
name-reserved = That name is reserved. Choose another.
name-reserved-for-staff = That name is reserved for the staff. Choose another.
name-taken = The name { $name } is taken.
name-look-alike = That name looks too much like { $other }. Choose another.

# Nobody can have these names, as they mean something as a command's target or as a speaker.
input-reserved-names = all, connect, console, create, here, me, myself, self, somebody, someone, you
# Only builders and admins can have these.
input-staff-titles =
    builder, gamemaster, gm, god, immortal, implementor, mod, mudhost, operator, owner, root,
    server, staff, superuser, support, system, wizard
# Likewise for a name that starts or ends with one of these, as in `AdminBob`.
input-staff-affixes = admin, administrator, moderator, sysop

## Passwords

password-ask-first = Choose a password:{" "}
password-ask-again = Repeat the password:{" "}
password-ask-current = Current password:{" "}
password-ask-new = New password:{" "}
password-differs = The passwords differ.
password-too-short = A password needs at least { $least } characters.
password-too-long = A password has at most { $most } characters.
password-has-controls = A password cannot hold tabs or other control characters.
password-on-the-line = The rest of that line was ignored. It was not hidden as you typed it, so do not use it as a password.
password-how-to-cancel = An empty line cancels.
password-wrong = That is not your password. { password-unchanged }
password-unchanged = Your password is unchanged.
password-changed = Your password is changed.

## Accounts

account-storage-failed = The game cannot read or save accounts just now, so nothing was changed. Try again later.
account-gone = The account has been deleted.

## Last words before a connection is closed

# Answers telnet's "are you there?".
telnet-here = [Yes, the game is here.]
closed-logged-in-elsewhere = You have logged in from somewhere else. Goodbye.
closed-other-window = This session has moved to another window.
closed-protocol-version = This game speaks version { $own } of the protocol, not { $asked }.
closed-frame-too-large = A frame holds at most { $most } bytes.
closed-shutdown = The game is shutting down.
closed-character-deleted = Your character has been deleted.
closed-password-reset = Your password has been reset. Ask the staff for it.

kicked = You have been kicked out.
kicked-for = You have been kicked out: { $reason }
# The $reason above, after `mudhost account password`.
kicked-reason-password = your password has been changed.

# $sort - account, name or address
banned =
    { $sort ->
        [name] That name is banned.
        [address] Your address is banned.
       *[account] Your account is banned.
    }
banned-for =
    { $sort ->
        [name] That name is banned: { $reason }
        [address] Your address is banned: { $reason }
       *[account] Your account is banned: { $reason }
    }
# $until - a time in UTC, as in 2030-01-01T00:00:00Z
banned-until =
    { $sort ->
        [name] That name is banned until { $until }.
        [address] Your address is banned until { $until }.
       *[account] Your account is banned until { $until }.
    }
banned-until-for =
    { $sort ->
        [name] That name is banned until { $until }: { $reason }
        [address] Your address is banned until { $until }: { $reason }
       *[account] Your account is banned until { $until }: { $reason }
    }
