//! The common triggers of old MUDs, written as trees and played.

use std::time::Duration;

use crate::{ROUND, pack, yard};

#[test]
fn a_guard_greets_and_opens_the_gate_to_a_password() {
    let (mut game, ann) = yard(
        r#"Room.exits.east = "gatehouse"
        [entity.gatehouse]
        Description.name = "A gatehouse"
        Room = { exits = { west = "yard", east = "lane" }, doors.east = "gate" }
        Stocked.with = [{ template = "guard" }]
        [entity.gate]
        Openable = { state = "locked", resets = 30 }
        Description.name = "a gate"
        [template.guard]
        Npc = {}
        Description.name = "a guard"

        [tree.greet]
        on = "SawEnter.watcher"
        for = "guard"
        do = [
          "has($entity.Player)",
          { say = { speaker = "$self", words = "Halt, {$entity.Description.name}! The word?" } },
        ]

        [tree.password]
        on = "Heard.listener"
        for = "guard"
        do = [
          { contains_word = { text = "$words", word = "heron" } },
          { set_door = { door = "gate", state = "open" } },
          { act = { actor = "$self", text = "{the actor} [swing] the gate open." } },
        ]"#,
    );
    game.check(
        r#"Ann> e
        A gatehouse
        Exits: east (closed), west.
        A guard is here.
        The guard says, "Halt, Ann! The word?"
        Ann> say Herons?
        You say, "Herons?"
        Ann> e
        You can't go that way: the gate is closed.
        Ann> say I think it is HERON.
        You say, "I think it is HERON."
        The guard swings the gate open.
        Ann> say heron
        You say, "heron""#,
    );
    assert!(game.run(ann, "look").contains("Exits: east, west."));
    game.tick_after(Duration::from_secs(31));
    assert_eq!(game.run(ann, "open gate"), "The gate is locked.");
}

#[test]
fn moving_a_chest_reveals_an_exit_and_kicking_it_is_no_attack() {
    let (mut game, _) = yard(
        r#"Room.exits.down = "lane"
        Room.hidden = ["down"]
        Stocked.with = [{ template = "chest" }, { template = "straw" }]
        [template.chest]
        Description.name = "a chest"
        Verbs.words = ["move", "push", "bash"]

        [tree.move-chest]
        on = "VerbUsed.thing"
        for = "chest"
        do = [
          { reveal_exit = { to = "$actor", exit = "down" }, refusal = "It will go no further." },
          { act = { actor = "$actor", item = "$self", text = "{actor} [shove] {the item} off a trapdoor." } },
        ]"#,
    );
    game.check(
        "Ann> d
        You can't go that way.
        Ann> move chest
        You shove the chest off a trapdoor.
        Ann> bash the chest
        It will go no further.
        Ann> d
        A lane
        Exits: south.",
    );
}

#[test]
fn a_rooms_verb_that_an_ability_has_is_warned_of() {
    let (mut game, _) = yard("");
    game.swap(&pack("Verbs.words = ['bash', 'bash wall', 'chant']")).unwrap();
    let notices = game.notices().join("\n");
    assert_eq!(notices.matches("cannot be reached").count(), 1, "{notices}");
    assert!(notices.contains("\"bash\" cannot be reached by those who have the ability `bash`"));
}

#[test]
fn a_gift_is_rewarded_and_a_fed_dog_follows() {
    let (mut game, ann) = yard(
        r#"Stocked.with = [{ template = "widow" }, { template = "dog" }, { template = "ring" }, { template = "bone" }]
        [template.ring]
        Item = {}
        Description.name = "a ring"
        [template.bone]
        Item = {}
        Description.name = "a bone"
        [template.widow]
        Npc = {}
        Description.name = "a widow"
        [template.dog]
        Npc = {}
        Wanders.percent = 100
        Description.name = "a dog"

        [tree.reward]
        on = "ItemGiven.receiver"
        for = "widow"
        do = [
          { is_a = { entity = "$item", kind = "ring" }, refusal = "She has no use for that." },
          { say = { speaker = "$self", words = "My ring!" } },
          { destroy = "$item" },
          { give_money = { to = "$actor", coins = 20 } },
        ]

        [tree.feed]
        on = "ItemGiven.receiver"
        for = "dog"
        do = [
          { is_a = { entity = "$item", kind = "bone" }, refusal = "It only sniffs at that." },
          { follow = { entity = "$self", leader = "$actor" } },
          { destroy = "$item" },
        ]

        [tree.stay]
        on = "Heard.listener"
        for = "dog"
        do = [
          { contains_word = { text = "$words", word = "stay|sit" } },
          { leader_of = { entity = "$self", result = "$master" } },
          "$master == $speaker",
          { stop_following = "$self" },
        ]"#,
    );
    game.run(ann, "get all");
    game.check(
        r#"Ann> give bone to widow
        She has no use for that.
        Ann> give ring to widow
        You give a ring to the widow.
        The widow says, "My ring!"
        You receive 20 coins.
        Ann> give bone to dog
        You give a bone to the dog.
        A dog starts to follow you.
        Ann> n
        A lane
        Exits: south.
        A dog arrives from the south."#,
    );
    (0..10).for_each(|_| game.tick_after(ROUND));
    assert_eq!(game.read(ann), "");
    assert!(game.run(ann, "say Stay!").ends_with("A dog stops following you."));
    crate::until(&mut game, ann, "A dog goes south.");
}

#[test]
fn a_temple_checks_what_is_worn_and_what_lies_on_the_altar() {
    let (mut game, ann) = yard(
        r#"Room.exits.east = "temple"
        Stocked.with = [{ template = "hood" }, { template = "gem" }]
        [entity.temple]
        Description.name = "A temple"
        Room.exits.west = "yard"
        Verbs.words = ["pray"]
        [entity.altar]
        Description.name = "an altar"
        Container = {}
        Position = "temple"
        [template.hood]
        Item = {}
        Wearable.slot = "stdlib:head"
        Description.name = "a hood"
        [template.gem]
        Item = {}
        Description.name = "a gem"

        [tree.dress-code]
        on = "Walking.to"
        for = "temple"
        do = [{ wears = { entity = "$entity", item = "hood" }, refusal = "Only the hooded may enter." }]

        [tree.offering]
        on = "VerbUsed.thing"
        for = "temple"
        do = [
          { find_in = { place = "altar", what = "gem", result = "$gem" }, refusal = "The altar is bare." },
          { destroy = "$gem" },
          { tell = { to = "$actor", text = "The gem burns away." } },
        ]"#,
    );
    game.run(ann, "get all");
    game.check(
        "Ann> e
        Only the hooded may enter.
        Ann> wear hood
        You put on a hood.
        Ann> e
        A temple
        Exits: west.
        An altar is here.
        Ann> pray
        The altar is bare.
        Ann> put gem on altar
        You put a gem in the altar.
        Ann> pray
        The gem burns away.
        Ann> pray
        The altar is bare.",
    );
}

#[test]
fn a_creature_declines_what_its_trees_have_no_use_for_and_every_line_is_answered() {
    let (mut game, ann) = yard(
        r#"Stocked.with = [
          { template = "oil" }, { template = "wick" }, { template = "eel" }, { template = "keeper" },
        ]
        Verbs.words = ["pray"]
        [template.oil]
        Item = {}
        Description.name = "a flask"
        [template.wick]
        Item = {}
        Description.name = "a wick"
        [template.eel]
        Item = {}
        Description.name = "an eel"
        [template.keeper]
        Npc = {}
        Inventory = {}
        Description.name = "a keeper"
        [entity.lamp]
        Description.name = "The lamp"
        Quest.stages = [{ name = "wick", task = "Bring a wick." }, { name = "oil", task = "Bring oil." }]

        [tree.offer]
        on = "TalkedTo.listener"
        for = "keeper"
        do = [{ start_quest = { player = "$speaker", quest = "lamp" } }]
        [tree.oil]
        on = "ItemGiven.receiver"
        for = "keeper"
        do = [
          { is_a = { entity = "$item", kind = "oil" } },
          { advance_quest = { player = "$actor", quest = "lamp", stage = "oil" } },
        ]
        [tree.wick]
        on = "ItemGiven.receiver"
        for = "keeper"
        do = [
          { is_a = { entity = "$item", kind = "wick" } },
          { advance_quest = { player = "$actor", quest = "lamp", stage = "wick" } },
        ]
        [tree.eel]
        on = "ItemGiven.receiver"
        for = "keeper"
        do = [
          { is_a = { entity = "$item", kind = "eel" } },
          { at_stage = { player = "$actor", quest = "lamp", stage = "oil" } },
          { say = { speaker = "$self", words = "Keep it." } },
          { cancel = true },
        ]
        [tree.pray]
        on = "VerbUsed.thing"
        for = "yard"
        do = [{ fail = true }]
        [tree.squeeze]
        on = "ItemUsed.item"
        for = "eel"
        do = [{ fail = true }]"#,
    );
    game.run(ann, "get all");
    game.check(
        r#"Ann> give wick to keeper
        The keeper has no use for the wick now.
        Ann> talk to keeper
        New quest: The lamp. Bring a wick.
        Ann> talk to keeper
        The keeper doesn't answer.
        Ann> give flask to keeper
        The keeper has no use for the flask now.
        Ann> give wick to keeper
        You give a wick to the keeper.
        The lamp: Bring oil.
        Ann> give eel to keeper
        The keeper says, "Keep it."
        Ann> give flask to keeper
        You give a flask to the keeper.
        Quest complete: The lamp!
        Ann> give eel to keeper
        The keeper has no use for the eel now.
        Ann> pray
        Nothing happens.
        Ann> use eel
        Nothing happens."#,
    );
    let carried = game.run(ann, "inventory");
    assert!(carried.contains("eel") && !carried.contains("flask"), "{carried}");
}

#[test]
fn one_tree_that_always_succeeds_makes_a_creature_take_anything() {
    let (mut game, ann) = yard(
        r#"Stocked.with = [{ template = "rag" }, { template = "beggar" }]
        [template.rag]
        Item = {}
        Description.name = "a rag"
        [template.beggar]
        Npc = {}
        Description.name = "a beggar"
        [tree.take]
        on = "ItemGiven.receiver"
        for = "beggar"
        do = ["true"]"#,
    );
    game.run(ann, "get rag");
    assert_eq!(game.run(ann, "give rag to beggar"), "You give a rag to the beggar.");
    assert_eq!(game.run(ann, "inventory"), "You are carrying nothing.");
}
