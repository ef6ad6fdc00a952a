use mudhost_pack_api::Entity;
use mudhost_stdlib_types::Purse;
use mudhost_testkit::{Game, json};

use crate::{here, yard};

const THINGS: &str = r#"
    Stocked.with = [
      { template = "grocer" }, { template = "box", count = 2 }, { template = "full-box" },
      { template = "locked-chest" }, { template = "chest" },
    ]
    [template.grocer]
    Npc = {}
    Shop.sells = ["bun"]
    Description.name = "the grocer"
    [template.bun]
    Item.value = 5
    Description.name = "a bun"
    [template.box]
    Item.value = 10
    Container.capacity = 1
    Description.name = "a box"
    [template.full-box]
    templates = ["box"]
    Stocked.with = [{ template = "bun" }]
    [template.chest]
    Container = {}
    Openable.state = "closed"
    Description.name = "a chest"
    [template.locked-chest]
    templates = ["chest"]
    Openable = { state = "locked", key = "grocer" }
"#;

/// The count and the `ref` of each row of that name which offers the action.
fn rows(game: &mut Game, ann: Entity, list: &str, name: &str, action: &str) -> Vec<(u64, String)> {
    let listed = game.view(ann, list);
    let rows = listed.as_array().unwrap().iter().filter(|it| {
        it["name"] == name && it["actions"].as_array().unwrap().contains(&json!(action))
    });
    rows.map(|it| (it["count"].as_u64().unwrap(), it["ref"].as_str().unwrap().into())).collect()
}

#[test]
fn things_of_one_name_share_a_row_only_if_a_click_does_the_same_to_each() {
    let (mut game, ann) = yard(THINGS);
    game.watch(ann);
    let boxes = rows(&mut game, ann, "room.things", "a box", "get");
    assert_eq!(boxes.iter().map(|it| it.0).collect::<Vec<_>>(), [2, 1]);
    assert_eq!(rows(&mut game, ann, "room.things", "a box", "empty"), boxes[1..]);
    assert_eq!(rows(&mut game, ann, "room.things", "a chest", "open").len(), 2);
    let (empty, full) = (&boxes[0].1, &boxes[1].1);
    assert_eq!(game.act(ann, "empty", json!({ "ref": full })), "You take a bun from the box.");
    assert_eq!(rows(&mut game, ann, "room.things", "a box", "get")[0].0, 3);

    let carried_box = |game: &mut Game| {
        let items = game.view(ann, "inventory.items");
        items.as_array().unwrap().iter().find(|it| it["name"] == "a box").unwrap().clone()
    };
    let bun = here(&mut game, ann, "bun").to_string();
    game.act(ann, "get", json!({ "ref": empty }));
    assert_eq!(carried_box(&mut game)["target_of"], json!(["put"]));
    game.act(ann, "put", json!({ "ref": bun, "target_ref": empty }));
    let carried = carried_box(&mut game);
    assert_eq!(carried["target_of"], json!(null));
    let button =
        json!({ "action": "take-out", "title": "Take out a bun", "args": { "item": bun } });
    assert_eq!(carried["buttons"], json!([button]));
    let taken = game.act(ann, "take-out", json!({ "ref": empty, "item": bun }));
    assert_eq!(taken, "You take a bun from the box.");
}

#[test]
fn a_typed_name_means_whichever_thing_of_that_name_will_do() {
    let (mut game, ann) = yard(THINGS);
    game.world(|world| world.insert(ann, Purse { coins: 200 }));
    for (line, wanted) in [
        ("get all from 1.box", "empty"),
        ("get all from box", "You take a bun"),
        ("get all from box", "empty"),
        ("open chest", "You open"),
        ("open chest", "locked"),
        ("close chest", "You close"),
        ("buy bun", "You buy"),
        ("put bun in box", "You put"),
        ("put bun in box", "You put"),
        ("get all.box", "You take"),
        ("sell box", "You sell a box"),
    ] {
        let told = game.run(ann, line);
        assert!(told.contains(wanted), "{line}: {told}");
    }
}

#[test]
fn creation_offers_its_choices_and_help_and_shows_nothing_of_the_game() {
    let (mut game, ann) = yard("");
    game.watch(ann);
    game.run(ann, "remake");
    assert_eq!(game.choices(ann)[1], ("dwarf".into(), "dwarf".into()));
    for view in
        ["vitals", "room", "inventory", "everyday", "moves", "abilities", "quests", "posture"]
    {
        assert_eq!(game.view(ann, view), json!(null), "{view}");
    }
    let told = game.run(ann, "help flee");
    assert!(told.contains("flee") && told.ends_with("very hard to hit"), "{told}");
    for line in ["h", "warrior", "he"] {
        game.run(ann, line);
    }
    assert_eq!(game.view(ann, "room.name"), "A yard");
    assert_eq!(game.view(ann, "abilities.things")[0]["name"], "bash");
}
