score-alignment = You are { $word ->
        [good] good
        [evil] evil
       *[neutral] neutral
    } (alignment { $value }).

needs-boat = The water is too deep to cross without a boat.
needs-flight = Only somebody who flies can go that way.
needs-gills = Only somebody who can breathe water can go that way.
room-staff-only = That place is for staff alone.
room-full = It is too narrow there for one more.
zone-closed = The land that way is closed.
zone-too-hard = This area is meant for higher levels than yours.
zone-too-easy = This area is meant for lower levels than yours.

creature-attacks = {the-actor} [attack] {the-target}!
creature-remembers = {the-actor} [remember] an old wrong, and [attack] {the-target}!
creature-helps = {the-actor} [join] the fight against {the-target}!
skill-useless = That would not work on {the-target}.
backstab-noticed = {the-actor} [spin] round as {the-target} [creep] up.

special-casts = {the-actor} [chant] and [point] at {the-target}.
special-bites = {the-actor} [sink] {actor.their} fangs into {the-target}.
special-breathes = {the-actor} [breathe] { $kind ->
        [acid] acid
        [frost] frost
        [lightning] lightning
        [poison] gas
       *[fire] fire
    } over {the-target}.
guild-bars = {the-target} [step] into your way. That door is not for your kind.
guard-punishes = {the-actor} [know] an outlaw on sight, and [attack] {the-target}!
guard-protects = {the-actor} [wade] in to keep the peace, and [attack] {the-target}!
fido-eats = {the-actor} [wolf|wolfs] down {the-item}.
thief-caught = {the-actor} [are] caught with a hand in {the-target.s} purse.
# The mark `words` is the sum.
thief-slashes = {the-actor} [snatch] {words} from {the-target.s} purse.
puff-muses = {the-actor} { $which ->
        [1] [count] the stars, and [start] again.
        [2] [hum] a tune with no end.
        [3] [gaze] at something that is not there.
       *[4] [blow] a perfect ring of smoke.
    }
service-inn = {the-actor} [tell] {the-target}, "Rooms are free. `quit` wherever you like, and you keep all that you have."
service-post = {the-actor} [tell] {the-target}, "`mail` lists your letters and sends one, wherever you are."
service-guild = {the-actor} [tell] {the-target}, "`practice` shows what I can teach you."

# The mark `words` is what the keeper says.
keeper-says = {the-actor} [tell] {the-target}, "{words}"
keeper-refuses = {the-target} [tell] you, "{words}"
keeper-asleep = {the-target} [are] asleep.
keeper-elsewhere = I only trade in my shop.
keeper-closed = We are closed. Come back at { $hour }:00.
keeper-unwelcoming = I do no business with your sort.

command-donate = Sends something to a donation room, where it lies for half an hour.
    .words = donate
    .form-1 = donate <item>
command-sacrifice = Destroys a corpse or an item, for a coin. What a corpse held is left lying.
    .words = sacrifice, sac
    .form-1 = sacrifice <thing>
preference-autosac = Sacrifices the corpse of each foe that you slay.
    .words = autosac
    .on = You will sacrifice your foes' corpses.
    .off = You will leave corpses lying.
donate = {actor} [give] {the-item} to charity.
donate-arrives = {item} [drop] out of the air.
donate-nowhere = This world has no donation room.
sacrifice = {actor} [offer] up {the-item}, and {item.they} [vanish].
dump-takes = {the-item} [sink] into the rubbish.
discard-cannot = You can't be rid of {the-item} that way.
discard-worn = You must `remove` {the-item} first.
discard-not-empty = You must empty {the-item} first.
discard-anothers = Somebody else has left {the-item} here.

