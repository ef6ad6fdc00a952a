command-loot = Takes everything from the corpses in the room, or from one thing.
    .words = loot
    .usage = loot [CONTAINER]

# After `loot`, these mean every corpse in the room.
input-corpses = corpse, corpses

character-dead = {actor} [are] dead!
creature-dead = {the-actor} [are] dead!
death-wake = You wake elsewhere, aching, with your things about you.
death-coins = You can go back for { $coins } by your body ({ $place }).
loot-hint = There is something to `loot`.
loot-not-yours = That is for { $name } to come back for.
loot-no-corpse = There is no corpse here.
loot-nothing = The dead have nothing to take.
# A creature whose name starts with one of these leaves a `corpse-of-kind`. $kind is the rest of its name.
corpse-articles = a, an
corpse-of-kind = a dead { $kind }
corpse-of = the body of { $name }

corpse =
    .name = a corpse
    .keywords = corpse, body
    .description = It has no more use for anything.
