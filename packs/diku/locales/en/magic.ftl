command-cast =
    Casts a spell or uses a skill. In a fight, you need not name your opponent.
    A name of several words may stand in quotes: `cast 'cure light' bob`.
    .usage = cast SPELL [at TARGET]
command-spells = Lists your spells and skills, and those still to come.
command-kick = Kicks a foe. Warriors learn it.
    .words = kick
    .usage = kick [TARGET]
command-whirlwind = Strikes all your enemies in the room. Warriors learn it.
    .words = whirlwind
command-bandage = Binds your wounds or somebody else's. Warriors learn it.
    .words = bandage
    .usage = bandage [TARGET]

cast = {actor} [chant] the spell of {words}.
cast-unknown = There is no spell `{ $name }`.
cast-not-learned = You have not learned { $spell }.
cast-too-high = You will learn { $spell } at level { $level }.
cast-unable = You are in no state to do that.
cast-fighting = You can't manage that in a fight.
cast-too-soon = You are still catching your breath.
cast-no-mana = That takes { $cost } mana, and you have { $mana }.
cast-on-what = Say whom or what to use { $spell } on.
cast-not-yourself = You think better of it.
cast-no-magic = Magic dies away in this place.
cast-peaceful = The peace of this place forbids it.
cast-no-effect = Nothing would come of that.
cast-resisted = {the-actor} [shrug] off the spell.
cast-unwilling = They will not be moved by you.
cast-no-way-out = No spell carries anybody into or out of this place.

charm-too-strong = That mind is too strong for you.
conjured-gone = {the-actor} [crumble] away.
summon-nobody = Nobody of that name answers.
summon-taken = The air folds shut over {the-actor}.
locate-none = You sense nothing of that name.
locate-in-room = { $thing }: in { $place }
locate-held = { $thing }: with { $place }

spells-old = With `cast`, or for a skill by its name:
spells-old-line = { $spell }{ $mana ->
        [0] {""}
       *[other] {" "}({ $mana } mana)
    }: { $about }
spells-old-at-level = { $spell } at level { $level }
spells-old-to-come = To come: { $spells }.
spell-learned = You have learned `{ $spell }`. { $about }

affect-unknown = There is no affect or apply `{ $name }`.
affect-blind = You are blind, and see nothing.
affect-asleep = The sleep is too deep to break.
affect-poison = {the-actor} [shudder] with poison.
