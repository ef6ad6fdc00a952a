command-fish = Casts a line, with a worm or with the bait that you name.
    .words = fish
    .form-1 = fish
    .form-2 = fish [with] <bait>
command-reel = Strikes at a bite, or takes your line out of the water.
    .words = reel
    .usage = reel
command-records = Lists the heaviest catch of each kind.
    .words = records
view-fishing = Fishing
action-reel = Reel

cast = {actor} [cast] a line, baited with {item}.
cast-already = Your line is in the water. `reel` takes it out.
cast-no-water = There is nowhere to fish here.
cast-no-rod = You need a fishing rod in your hands.
cast-no-bait = You need bait in your hands, such as a worm.
cast-wrong-bait = Nothing here would bite on {item}.
nibble =
    { $which ->
        [1] The float trembles, and is still.
        [2] A ring spreads on the water, a yard away.
       *[3] Something nudges the bait. Not yet.
    }
bite = The float goes under! Now `reel`!
fished-out = Nothing is biting, so you reel in. This water needs a rest.
too-soon = You reel in. The bait is untouched.
too-late = The float bobs up again. Your bait is gone.
reel-no-line = You have no line in the water.
line-left = You reel in your line as you go.
line-dropped = Without your rod and bait in hand, you give up the cast.
line-slack = The line goes slack, and you reel in.
float =
    { $stage ->
        [waiting] It sits on the water.
        [biting] It has gone under!
       *[hooked] A fish is on.
    }

hooked = {actor.s} rod bends double!
runs =
    { $which ->
        [1] It runs, and the line sings.
        [2] It dives for the bottom.
       *[3] It leaps, and tears away.
    }
rests =
    { $which ->
        [1] It tires, and rolls on its side.
        [2] It turns, and swims towards you.
       *[3] It lies still, sulking.
    }
fight-prompt = Reel, or slack?{" "}
input-reel = reel, r, pull
input-slack = slack, sl, wait
fight-paused = The fish is still on. `reel` goes back to it.
fight-snapped = The line snaps! Give slack to a fish that is pulling.
fight-thrown = It spits out the hook! Reel in a fish that is not pulling.

weight =
    { $pounds ->
        [0] { $ounces } oz
       *[other] { $pounds } lb { $ounces } oz
    }
weighs = It weighs { $weight }.
landed = {actor} [land] {item} of { $weight }.
landed-hands-full = You can't carry it, so it lies at your feet.
record-set = {actor} [have] set a record!
records =
    { $count ->
        [0] Nobody has caught anything yet.
       *[other] The heaviest catches:
    }
records-row = { $fish } of { $weight }, by { $angler }
records-nobody = somebody long gone
sold = {the-actor} [pay] {target} { $price } for {the-item}.
eaten = {actor} [eat] {item}, raw.

help-fishing =
    .names = fishing, angling, bait
    .text =
        Stand by water with a rod and a worm in your hands.
          fish              casts your line
          fish with minnow  uses other bait, since big fish eat small ones
          reel              strikes, once the float goes under and not before
          records           lists the heaviest catches
        A heavy fish fights. Answer `slack` while it pulls, and `reel` when it does not.
        Some fish bite best at night, or in the rain. You can `eat` a catch, or `give` it to a fishmonger.
