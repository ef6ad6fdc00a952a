# What each god does to a follower. The target is the god.

harrow-approves = {target} [grunt] in approval.
harrow-forbids = { god-harrow.name } nails your feet to the ground. You are not nearly hurt enough to run.
ysolde-approves = Somewhere, {target} [smile].
ysolde-saves = Cold water closes over you, and {target} [lift] you out again, alive.
ysolde-forbids = { god-ysolde.name } stays your hand. That creature has done no harm.
tuppence-approves = {target} [wink].
tuppence-forbids = { god-tuppence.name } undoes each buckle as you fasten it. It is too heavy to run in.

god-harrow =
    .name = Harrow
    .description = god of lost causes. Below half health your blows are harder, but you may not flee until you are nearly dead. He favors those who kill their equals, and his boon is fury.
effect-harrowed =
    .name = full of { god-harrow.name }'s fury
    .ending = { god-harrow.name }'s fury leaves {actor}.
boon-harrow =
    .act = {actor.s} eyes go the color of a forge.
god-ysolde =
    .name = Ysolde
    .description = goddess of the well. All healing does more, and she will take 20 favor in place of your life, but you may not attack harmless creatures. She favors those who finish quests, and her boon is health.
boon-ysolde =
    .act = A little cold rain falls on {actor}, and nowhere else.
    .refusal = { god-ysolde.name } sees nothing wrong with you.
god-tuppence =
    .name = Tuppence
    .description = god of small change. Shops treat you better and you always get away, but you may wear nothing heavy. They favor crafting and the robbing of robbers, and their boon is coins.
boon-tuppence =
    .act = {actor} [find] something behind {actor.their} ear.
help-gods =
    .names = gods, religion, favor
    .text = You need follow no god. Each one gives something and forbids something: `pray list` says what. Favor is won by pleasing your god, and `pray` spends it on a boon. Turning to another loses it all.
