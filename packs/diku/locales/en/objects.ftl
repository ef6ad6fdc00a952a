eat = {actor} [eat] {item}.
effect-drunk = tipsy
slot-light = light
swallow-poison = {the-actor} [gag] on something foul.

item-quaff = {actor} [drink] {item}.
item-recite = {actor} [recite] {item}, and the letters burn away.
item-point = {actor} [point] {item} at {the-target}.
item-tap = {actor} [strike] the ground with {item}.
item-spent = Its power is spent.
item-no-magic = There is no magic in it.
item-at-whom = Say whom to use it on.
item-nobody = There is nobody here for it to work on.
item-not-held = You must pick it up first.

object-cursed = {the-item} [cling] to you. A curse is on {item.them}.
object-barred = {the-item} [sting] your hand, and will not serve such as you.
object-level = You must be of level { $level } to use that.

# Lines under a description.
look-glowing = It glows softly.
look-humming = It hums.
look-invisible = It is invisible to most eyes.
look-magic = You see magic in it.
look-blessed = You see a blessing on it.
look-sanctuary = A white radiance wraps {the-target}.
look-good = You see good in {the-target}.
look-evil = You see evil in {the-target}.
look-applies = It changes: { $changes }.

identify-flags = Its flags: { $flags }.
identify-affects = It gives: { $affects }.
identify-spells = It casts { $spells }, at level { $level }.
identify-level = It needs level { $level }.

liquid-0 = water
liquid-1 = beer
liquid-2 = wine
liquid-3 = ale
liquid-4 = dark ale
liquid-5 = whisky
liquid-6 = lemonade
liquid-7 = firebreather
liquid-8 = local speciality
liquid-9 = slime mold juice
liquid-10 = milk
liquid-11 = tea
liquid-12 = coffee
liquid-13 = blood
liquid-14 = salt water
liquid-15 = clear water
