command-kill =
    Starts a fight, or turns on another foe.
    It goes on by itself until one of you dies or flees.
    .words = kill, k, attack, hit
    .form-1 = kill <creature>

command-murder = Starts a fight, as `kill` does.
    .words = murder
    .form-1 = murder <creature>

action-kill = Attack

fight-already = You are already fighting {the-target}.
fight-turn = {the-actor} [turn] on {the-target}.
fight-attack = {the-actor} [attack] {the-target}!
fight-cancelled = You can't start that fight.
fight-self = You think better of it.
fight-absent = {the-target} [aren't] here.
fight-impossible = You can't fight {the-target}.
fight-protected = You have no quarrel with {the-target}.
fight-safe-place = Nobody fights here.
fight-no-pvp = Players may fight each other only in places marked for it.
fight-helpless = {the-target} [are] in no state to fight.
fight-join = {the-actor} [join] the fight against {the-target}!

fight-wake = {the-actor} [wake] with a start!
fight-get-up = {the-actor} [scramble] to {actor.their} feet.

blow-dazed = {the-actor} [are] too dazed to strike.
blow-miss = {the-actor} [miss] {the-target}.
blow =
    { $is_critical ->
        [true] {the-actor} [{ blow-verb }] {the-target} with all {actor.their} might!
       *[false] {the-actor} [{ blow-verb }] {the-target}.
    }
# $verb is from the data of a weapon or a creature. It is `hit` where that gives none.
blow-verb =
    { $verb ->
        [hit] hit
       *[other] { $verb }
    }
# These follow a blow's sentence, for the two whom it concerns.
blow-dealt = ({ $amount })
blow-resisted = ({ $amount }, resisted)
blow-weakness = ({ $amount }, a weakness)
blow-no-effect = (no effect)
# After each round. $foe is `fight-foe`.
fight-standing =
    { $is_low ->
        [true] You: { $health }/{ $most }. { $foe }: { $percent }%. You should `flee`!
       *[false] You: { $health }/{ $most }. { $foe }: { $percent }%.
    }
fight-foe = {the-target}

command-flee = Tries to run from a fight, by the exit that you name or by any.
    Unless you name it, you never take an exit that is certain death.
    .words = flee, f
    .usage = flee [EXIT]

fight-holds = You can't go anywhere in a fight! Try to `flee`.
fight-link-lost = {actor} [drop] out of the fight.
fight-waits = You leave a fight unfinished. Your foe may be waiting when you return.
fight-resumed = {actor} [are] back in the fight with {the-target}!
fight-off-balance = You are still off balance. Wait for the next round, or `flee`.
fight-forfeit-won = { $name } has given up the fight, and forfeits { $coins } to you.
fight-forfeit-paid = You give up the fight, and forfeit { $coins } to { $name }.
flee-no-fight = You aren't fighting anybody.
flee-too-soon = You are still looking for an opening.
flee-no-exit = There is nowhere to run!
flee-fail = {the-actor} [try] to flee, but can't get away!
flee = {the-actor} [flee]!
flee-barred = Every way out is barred!

command-consider = Judges how a fight would go, as you are now and without spells or skills.
    .words = consider
    .form-1 = consider <creature>

action-consider = Consider

consider-self = It would be a draw.
consider = {the-target} [are] level { $level }. In { $rounds } rounds you would deal about { $dealt } and take about { $taken }. { $verdict }
consider-stalemate = Neither of you would get anywhere.
consider-easy = You would win easily.
consider-good = You should win.
consider-hard = You would probably win, but it would hurt.
consider-even = It could go either way.
consider-bad = You would probably lose.
consider-hopeless = You would not stand a chance.
