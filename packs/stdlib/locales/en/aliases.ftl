alias-none = You have no aliases.
alias-unknown = You have no such alias.
# Words that no alias may take.
input-not-aliases = alias, unalias, quit, n, s, e, w, u, d
alias-reserved = `{ $name }` must keep its meaning.
alias-bad-name = An alias's name is up to { $most } letters and digits.
alias-too-long = That is too long for an alias.
alias-too-many = You can have { $most } aliases. `unalias` one first.
alias-forgotten = It is forgotten.
alias-most-commands = An alias can run { $most } commands at most.
alias-most-uses = A line can use aliases { $most } times at most.
alias-long-line = That alias makes too long a line.
alias-circle = Your aliases call each other: { $names }.
