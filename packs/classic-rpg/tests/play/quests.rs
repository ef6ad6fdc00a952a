use mudhost_classic_rpg_types::*;

use crate::{pack, yard};

const ERRAND: &str = r#"
    Stocked.with = [{ template = "aunt" }, { template = "egg", count = 2 }]
    [template.egg]
    Item = {}
    Description.name = "an egg"
    [template.aunt]
    Npc = {}
    Description.name = "Aunt Sal"
    [entity.errand]
    Description.name = "Eggs"
    Quest.lead = "Aunt Sal wants eggs."
    Quest.stages = [{ name = "find", task = "Find eggs.", count = 2 }, { name = "back", task = "Go back." }]
    [tree.find]
    on = "ItemPickedUp.item"
    for = "egg"
    do = [{ advance_quest = { player = "$actor", quest = "errand", stage = "find" } }]
    [tree.talk]
    on = "TalkedTo.listener"
    for = "aunt"
    do = [{ fallback = [
      { start_quest = { player = "$speaker", quest = "errand" } },
      { sequence = [{ take_item = { from = "$speaker", item = "egg", count = 2 } }, { advance_quest = { player = "$speaker", quest = "errand", stage = "back" } }] },
      { sequence = [{ quest_stage = { player = "$speaker", quest = "errand", result = "$at" } }, { say = { speaker = "$self", words = "You are at {$at}." } }] },
    ] }]
    [tree.reward]
    on = "QuestCompleted.quest"
    for = "errand"
    do = [
      { give_money = { to = "$player", coins = 3 } },
      { not = { take_money = { from = "$player", coins = 4 } } },
      { take_money = { from = "$player", coins = 1 } },
      { give_item = { to = "$player", template = "egg" } },
      { change_reputation = { player = "$player", faction = "aunt", by = 500 } },
      { reputation_of = { player = "$player", faction = "aunt", result = "$points" } },
      { not = { in_pvp_zone = "$player" } },
      { proclaim = { name = "eggs", text = "Eggs! ({$points})" } },
    ]
"#;

#[test]
fn a_quest_goes_by_stages_to_its_rewards_once() {
    let (mut game, ann) = yard(ERRAND);
    game.watch(ann);
    game.check(
        r#"
        Ann> quests
        You have no quest in hand.
        You have heard: Aunt Sal wants eggs.
        Ann> talk sal
        New quest: Eggs. Find eggs. (0 of 2)
        Ann> get egg
        Eggs: Find eggs. (1 of 2)
        You take an egg.
        Ann> talk sal
        Aunt Sal says, "You are at find."
        Ann> get egg
        Eggs: Go back.
        You take an egg.
        Ann> talk sal
        You hand over two eggs.
        Quest complete: Eggs!
        You receive 3 coins.
        You pay 1 coin.
        You receive an egg.
        Your reputation with Aunt Sal rises.
        Eggs! (100)
        Ann> talk sal
        Aunt Sal says, "You are at done."
        "#,
    );
    let quest = game.find("p:errand");
    assert_eq!(game.events::<QuestCompleted>(), [QuestCompleted { player: ann, quest }]);
    assert_eq!(game.events::<Proclaimed>(), [Proclaimed { name: "eggs".into() }]);
    assert_eq!(game.view(ann, "quests.quests")[0]["done"], true);
    assert_eq!(game.signals(ann, "sound")[0]["asset"], "classic-rpg:quest.wav");
}

#[test]
fn a_player_keeps_their_place_when_an_edit_takes_their_stage_away() {
    let (mut game, ann) = yard(ERRAND);
    for line in ["talk sal", "get all"] {
        game.run(ann, line);
    }
    game.swap(&pack(&ERRAND.replace("\"back\"", "\"return\""))).unwrap();
    assert_eq!(game.run(ann, "quests"), "Eggs: Go back.");
    let shorter = ERRAND.replace(r#", { name = "back", task = "Go back." }"#, "");
    game.swap(&pack(&shorter)).unwrap();
    assert_eq!(game.run(ann, "quests"), "Eggs: Find eggs. (0 of 2)");
    game.swap(&pack(ERRAND)).unwrap();
    assert!(game.run(ann, "talk sal").contains("Quest complete"));
}
