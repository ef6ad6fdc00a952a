help-fighting =
    .names = fighting, combat, death, dying
    .text =
        `consider` a creature before you `kill` it. A fight goes on by itself, a round every two seconds. Between blows you can use `spells`, `eat`, or `flee`. Afterwards, `loot` the corpse.
        Health comes back in under a minute, but not during a fight. Some creatures resist fire or frost, and some are weak to them.
        If you die, you wake at the shrine with all your things. A quarter of your coins stay on your body, for you alone to take back.
        When a foe winds up a heavy blow, `dodge`. Kill its healer first, and `identify` its weakness. `wimpy` flees for you.
        If you quit or your link drops, you take no more blows, and the fight goes on when you return.
help-levels =
    .names = levels, experience, stats, classes, races
    .text =
        Quests give the most experience, and creatures of your own level or above give the rest. Each level adds health and mana, and some bring new `spells`. `score` shows where you stand. Levels also let you `practice` and `train`.
        Strength adds to blows, agility to hitting and dodging, stamina to health, and wits to mana and spells. `remake` lets you choose your race and class again, until level 2.
help-shops =
    .names = shops, money, coins, crafting
    .text =
        In a shop, `list` shows the goods, and `list THING` one closely. `buy`, `sell` and `value` do the rest. Shops charge less as your `reputation` with their people grows.
        `craft` lists what you can make from what you find.
