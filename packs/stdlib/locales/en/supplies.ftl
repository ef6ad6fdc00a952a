command-fill = Fills a container with a liquid, at a fountain or from another container.
    .words = fill, refill
    .usage = fill CONTAINER [from SOURCE]
command-sip = Takes one sip of a liquid, and tells you how it tastes.
    .words = sip, taste
    .usage = sip THING
command-extinguish = Puts out a light that you carry, to save it. `light` lights it again.
    .words = extinguish, douse, snuff
    .usage = extinguish LIGHT
command-junk = Destroys something that you carry, for good.
    .words = junk
    .usage = junk THING
command-write =
    Writes on paper that you carry, or pins a note to a board in the room.
    `read` shows what is written.
    .words = write
    .usage =
        write PAPER
        write TEXT on PAPER
        write SUBJECT

action-drink-from = Drink
action-fill = Fill
action-pour-out = Pour out
action-light = Light
action-extinguish = Put out

# Those of the words of `command-use` that pour a liquid, and that light a torch.
input-pour = pour
input-light = light
input-pour-out = out, away
input-ground = ground, floor, the ground, the floor
input-fill-from = from, with, at, in
liquid-level = There { $count ->
        [one] is { $count } sip
       *[other] are { $count } sips
    } of { $liquid } in it.
liquid-none = It is empty.
liquid-not-held = {the-item} can't hold a liquid.
liquid-other = There is another liquid in {the-item}. `pour` it out first.
liquid-full = {the-item} [are] full.
drink = {actor} [drink] {words} from {the-item}.
drink-last = That was the last of it.
sip = {actor} [sip] {words} from {the-item}.
sip-what = Sip what?
sip-potion = A sip of {the-item} would do nothing. You can `drink` all of it.
sip-food = A taste of {the-item} would do nothing. You can `eat` all of it.
sip-cannot = There is nothing to drink in {the-item}.
fill = {actor} [fill] {the-target} with {words} from {the-item}.
fill-what = Fill what?
fill-no-source = You see nothing here to fill it from.
pour-into = {actor} [pour] {words} from {the-item} into {the-target}.
pour-out = {actor} [pour] the {words} out of {the-item}.
pour-itself = You can't pour {the-item} into itself.

light = {actor} [light] {the-item}.
light-already = {the-item} [are] alight already.
light-spent = {the-item} [have] burned out.
light-low = {the-item} [are] burning low.
light-burned-out = {the-item} [burn] out.
light-fuel = { $minutes ->
        [0] It has burned out.
       *[other] It is { $is_lit ->
            [true] alight
           *[false] not lit
        }, and has about { $minutes } { $minutes ->
            [one] minute
           *[other] minutes
        } of light left.
    }
extinguish = {actor} [put] out {the-item}.
extinguish-what = Put out what?
extinguish-cannot = {the-item} won't go out.
extinguish-unlit = {the-item} [aren't] alight.

junk = {actor} [junk] {item}.
junk-what = Junk what?
junk-all = Name what to junk, as in `junk all.arrow`.
junk-unique = {the-item} [are] one of a kind. You can `drop` such things.

input-write-on = on, in
write = {actor} [write] on {the-item}.
write-how = Type `write PAPER`, or `write TEXT on PAPER`.
write-no-paper = You have nothing to write on, and see no board here.
write-gone = You no longer have what you were writing on.
write-full = { $left ->
        [0] There is no more room on {the-item}.
        [one] There is room for only one more letter on {the-item}.
       *[other] There is room for only { $left } more letters on {the-item}.
    }
write-blank = Nothing is written on {the-item}.
write-reads = Somebody has written:
