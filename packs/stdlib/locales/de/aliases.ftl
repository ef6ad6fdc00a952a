### Von einem Sprachmodell übersetzt. Translated by a language model.

alias-none = Du hast keine Kürzel.
alias-unknown = Dieses Kürzel hast du nicht.
input-not-aliases = kürzel, vergiss, ende, beenden, n, s, o, w, ob, u
alias-reserved = `{ $name }` muss seine Bedeutung behalten.
alias-bad-name = Ein Kürzel besteht aus bis zu { $most } Buchstaben und Ziffern.
alias-too-long = Das ist zu lang für ein Kürzel.
alias-too-many = Du kannst { $most } Kürzel haben. Lösche erst eines mit `vergiss`.
alias-forgotten = Es ist vergessen.
alias-most-commands = Ein Kürzel kann höchstens { $most } Befehle ausführen.
alias-most-uses = Eine Zeile kann höchstens { $most }-mal ein Kürzel benutzen.
alias-long-line = Dieses Kürzel ergibt eine zu lange Zeile.
alias-circle = Deine Kürzel rufen einander auf: { $names }.
