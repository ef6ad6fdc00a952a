command-hide =
    Tries to hide you from players and creatures.
    You come out when you fight, speak aloud, take something, use a skill, or walk without `sneak`.
    .words = hide
command-sneak =
    Tries to make you come and go unannounced for a while.
    If you `hide` as well, each step has a chance to leave you hidden.
    .words = sneak
command-visible = Stops hiding and sneaking.
    .words = visible
command-steal =
    Tries to take coins, or something loose, from a creature. If you are caught, there is a fight.
    It is easier from hiding, or from a sleeper: `steal coins from bandit`.
    .words = steal
    .form-1 = steal <thing> [from] <someone>
command-track = Tries to find the way to the nearest creature or player of some name.
    .words = track
    .form-1 = track <name>

action-pick = Pick the lock of

# After `steal`.
input-coins = coins, coin, gold, money

knack-hide =
    .name = hide
knack-sneak =
    .name = sneak
knack-steal =
    .name = steal
knack-pick =
    .name = pick
knack-track =
    .name = track
knack-rescue =
    .name = rescue
knack-cooling = You can try that again in { $seconds } s.
knack-unknown = You don't know how.

effect-hidden =
    .name = hidden
    .ending = {the-actor} [step] out of hiding.
effect-sneaking =
    .name = sneaking

hide = You slip out of sight.
hide-fail = {the-actor} [look] for somewhere to hide, and [find] nowhere.
hide-already = You are hidden already.
sneak = You begin to move silently.
sneak-fail = You try to tread softly, and everything creaks.
sneak-stop = You stop sneaking.
visible-already = You are neither hiding nor sneaking.

steal-no-players = You can't steal from players or their pets.
steal-not-found = There is no such thing that you could get at.
steal-no-coins = {the-target} [have] no coins.
steal-caught = {the-actor} [catch] {the-target} stealing!
steal-item = You steal {item} from {the-target}.
# The mark `words` is the sum.
steal-coins = You steal {words} from {the-target}.

pick = {actor} [pick] the lock of {the-item}.
pick-fail = {actor} [work] at the lock of {the-item}, but it holds.
pick-not-locked = {the-target} [aren't] locked.
pick-impossible = The lock of {the-target} can't be picked.

track-fail = You cast about, but can make nothing of the ground.
track-none = You find no such trail.
track-here = {the-target} [are] right here.
# The mark `words` is an exit.
track-way = The trail of {the-target} leads {words}.

help-picking =
    .names = pick, picking, lockpicking
    .text = `pick lock`, `pick chest` or `pick north` tries to undo a lock without its key. Only some locks can be picked, and `identify` says which. Rogues have a gift for it, and anybody can `practice` it.
