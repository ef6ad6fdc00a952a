command-get =
    Picks something up.
    THING can be `lantern`, `2.arrow`, `3 arrows`, `all.arrow` or `all`.
    .words = get, take, pick
    .usage = get THING [from CONTAINER]
command-drop =
    Puts something down.
    THING can be `lantern`, `2.arrow`, `3 arrows`, `all.arrow` or `all`, or `5 coins`.
    .words = drop
    .usage = drop THING
command-inventory = Lists what you carry.
    .words = inventory, i
command-put =
    Puts something in a container.
    THING can be `lantern`, `2.arrow`, `3 arrows`, `all.arrow` or `all`.
    .words = put
    .usage = put THING in CONTAINER
command-give =
    Hands something over.
    THING can be `lantern`, `2.arrow`, `3 arrows`, `all.arrow` or `all`, or `5 coins`.
    .words = give
    .form-1 = give <thing> [to] <somebody>
command-wear =
    Puts something on, in place of what you wore there.
    `wear all` fills every bare place.
    .words = wear, equip, hold
    .usage = wear THING
command-wield = Takes a weapon in hand, in place of any other.
    .words = wield
    .usage = wield WEAPON
command-remove = Stops wearing or wielding something.
    .words = remove
    .usage = remove THING
command-equipment = Lists what you wear and wield.
    .words = equipment, eq
command-use =
    Uses something: a potion, a wand, a lever.
    `light torch` lights a torch. `pour skin out` empties a waterskin, and `pour skin into mug` fills a mug from it.
    .words = use, pour, light
    .usage = use THING [on TARGET]
command-eat = Eats something.
    .words = eat
    .usage = eat FOOD
command-drink = Drinks a potion, or from a container or a fountain.
    .words = drink, quaff
    .usage = drink THING
