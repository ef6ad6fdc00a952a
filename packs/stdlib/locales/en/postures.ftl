command-stand = Gets you on your feet, so that you can walk.
    .words = stand
command-sit = Sits you down. Health and mana come back a little faster.
    .words = sit
command-rest = Lets you rest. Health and mana come back faster.
    .words = rest
command-sleep = Puts you to sleep. Health and mana come back fastest, but you notice nothing.
    .words = sleep
command-wake = Wakes you, or somebody else.
    .words = wake
    .usage = wake [SOMEBODY]
# As in `wake up`, `stand up` and `fill mug up`.
input-up = up

view-posture = Posture
action-stand = Stand
action-sit = Sit
action-rest = Rest
action-sleep = Sleep

posture-name = { $posture ->
        [sitting] Sitting
        [resting] Resting
        [sleeping] Asleep
       *[standing] Standing
    }
posture-take = { $posture ->
        [sitting] {actor} [sit] down.
        [resting] {actor} [settle] down to rest.
        [sleeping] {actor} [lie|lies] down and [fall] asleep.
       *[standing] {actor} [stand] up.
    }
posture-wake = { $posture ->
        [sitting] {actor} [wake] and [sit] up.
        [resting] {actor} [wake] and [rest].
       *[standing] {actor} [wake] and [stand] up.
    }
posture-already = You are { $posture ->
        [sitting] sitting
        [resting] resting
        [sleeping] asleep
       *[standing] standing
    } already.
posture-score = You are { $posture ->
        [sitting] sitting
        [resting] resting
       *[sleeping] sleeping
    }.
posture-here = {item} [are] { $posture ->
        [sitting] sitting
        [resting] resting
       *[sleeping] sleeping
    } here.
posture-examine = {item.they} [are] { $posture ->
        [sitting] sitting
        [resting] resting
       *[sleeping] asleep
    }.
posture-stand-first = You can't go anywhere until you `{ $command }`.
asleep = You are asleep. Type `{ $command }` to get up.
go-asleep = You can't go anywhere in your sleep. Type `{ $command }` to get up.
asleep-other = {the-item} [are] asleep.
wake-awake = {the-item} [are] awake already.
wake-cannot = You can't wake {the-item}.
wake-other = {actor} [wake] {the-target}.
wake-startled = {actor} [wake] with a start.

help-resting =
    .names = resting, postures, regeneration
    .text =
        Health and mana come back faster if you `sit`, faster still if you `rest`, and fastest if you `sleep`. You must `stand` before you can walk.
        Asleep, you see and hear nothing of the room, but tells, channels and mail still reach you. You sleep until you `wake`, somebody wakes you, or something hurts you.
