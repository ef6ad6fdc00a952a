command-cast =
    Casts a spell or uses a skill. Its name alone does the same: `bash rat`.
    In a fight, you need not name your opponent.
    .words = cast, c
    .usage = cast SPELL [at TARGET]
    .form-1 = cast <spell>
command-spells = Lists your spells and skills, and those still to come.
    .words = spells, skills

# What may stand between a spell and its target.
input-at = at, on

ability-unknown = You know no such spell or skill. `spells` lists yours.
ability-gone = You no longer know that.
ability-too-high = You will learn { $ability } at level { $level }.
ability-dazed = You are too dazed.
ability-cooling = You can use { $ability } again in { $seconds } s.
ability-too-soon = You are still catching your breath.
ability-no-mana = That takes { $cost } mana, and you have { $mana }.
ability-no-target = There is nobody here to use { $ability } on.
ability-on-whom = Use { $ability } on whom?{" "}
ability-not-used = You do not use { $ability }.
ability-refused = You do not use { $ability }. { $reason }
# The last line of the help on a spell or a skill.
ability-help-more = `spells` lists those that you have.
ability-learned = You have learned `{ $ability }`.

spells-none = You know no spells or skills.
spells-heading = Type a name to use it:
spells-mana = { $mana } mana
spells-cooldown = every { $seconds } s
spells-wait = ready in { $seconds } s
spells-at-level = { $ability } at level { $level }
spells-to-come = To come: { $abilities }.
