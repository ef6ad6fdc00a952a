experience-gained = You gain { $amount } experience.
level-reached = {actor} [have] reached level { $level }!

# $resists is a `score-resistance` for each type of damage that is resisted.
score-combat = Damage { $least } to { $most }, armor { $armor }{ $resists }.
score-resistance = , { $percent }% against { damage-kind }
# Data files name the types of damage, and may add their own.
damage-kind =
    { $kind ->
        [physical] physical
        [fire] fire
        [frost] frost
        [lightning] lightning
        [poison] poison
        [holy] holy
       *[other] { $kind }
    }
score-experience = Experience: { $experience } of { $cost } for level { $level }.
score-highest-level = You have reached the highest level.

command-levels = Lists the experience that each level takes.
    .words = levels
levels-heading = Each level takes this much experience after the one before:
levels-line =
    { $is_next ->
        [true] Level { $level }: { $cost } (your next)
       *[false] Level { $level }: { $cost }
    }

command-reputation =
    Shows what the world's factions think of you.
    Their shops' prices follow it.
    .words = reputation

reputation-changed =
    { $falls ->
        [true] Your reputation with { $faction } falls.
       *[false] Your reputation with { $faction } rises.
    }
reputation-with =
    { $rank ->
        [hated] Among { $faction }, you are hated ({ $points }).
        [disliked] Among { $faction }, you are disliked ({ $points }).
       *[unknown] Among { $faction }, you are little known ({ $points }).
        [liked] Among { $faction }, you are liked ({ $points }).
        [honored] Among { $faction }, you are honored ({ $points }).
    }
reputation-none = Nobody has heard of you yet.
