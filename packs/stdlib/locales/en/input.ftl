# Lists of what players type have commas between their entries. The English ones are understood too.
# These mean nothing in a name.
input-filler = a, an, at, to, the, some, my
# As in `all.arrow` and `all arrows`.
input-all = all, everything
# Those of them that stand for every kind of thing: `get all chest`.
input-everything = all
# Between names, as a comma is: `get helm and apple`.
input-and = and
input-me = me, self, myself
# These two count from one. Spaces separate the spellings of one number.
input-ordinals = first, second, third, fourth, fifth
input-numbers = one, two, three, four, five, six, seven, eight, nine, ten
# What else each word of a name answers to. Every rule that fits counts. They are never shown.
input-endings = - > -s
# With 3, `tür` finds a `Stahltür` if nothing else fits: the fewest letters of a compound's last part.
# 0 is for a language that does not join its nouns.
input-compounds = 0
# `COMMAND PARTICLE > COMMAND`, for a word that comes first or last: `put cap on`. Commands have their
# English names here. The first may be get, drop, put, wear, open, close, lock, unlock, look, run or talk.
input-particles = get off > remove, get up > get, put on > wear, put down > drop

find-above-zero = You need to give a number above zero.
find-only-one = You can do that to only one at a time.
find-not-someone = {the-item} [are] not a person or a creature.
too-dark = It is too dark to see.
find-not-carried = You aren't carrying that.
find-not-here = You can't see that here.

nothing-happens = Nothing happens.

# Words of commands that let a builder's verb go first: `read scroll`.
input-verbs-first = read, search
# Those that pass a line which they refuse on to the verbs: `pick flower`.
input-verbs-after = climb, close, drink, eat, enter, light, lock, look, open, pick, pour, unlock
# Stands for the first word of `command-look`, before a verb such as `look under`.
input-look-short = l
# Between a verb and a thing, or two things: `tie rope to tree`.
input-prepositions = at, in, into, on, onto, to, upon, with
verb-what = { $verb } what?
