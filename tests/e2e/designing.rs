//! A designer's loop: save a file, and see it in the running game.

use std::{fs, io::Write};

use serde_json::Value;

use crate::rig::{Server, assert_has, crates, fixtures, wait_until};

fn with_marvels() -> Server {
    Server::new().with_stock("stdlib").with_stock("marvels")
}

#[test]
fn a_saved_edit_reaches_a_carried_item_and_a_broken_one_does_not() {
    let server = with_marvels().started();
    let mut ann = server.create("Ann");
    for line in ["n", "u", "get potion"] {
        ann.ask(line);
    }
    ann.check("use potion", "It works only in a dungeon.");
    let file = "packs/marvels/data/potion.toml";
    let edited =
        fs::read_to_string(server.path(file)).unwrap().replace("a red potion", "a blue potion");
    let edited = edited.replace("It works only in a dungeon.", "Not here.");
    server.write(file, &edited);
    wait_until("the edit to be live", || ann.ask("use potion").contains("Not here."));
    assert_has(&ann.ask("i"), "a blue potion");

    server.write(file, edited.replace("in_place", "in_palce"));
    let error =
        server.wait_for_error("marvels", "there is no node `in_palce`; did you mean `in_place`?");
    assert_has(&error, "packs/marvels/data/potion.toml:15");
    ann.check("use potion", "Not here.");

    // A save in place passes through a file that is cut short, which must not destroy the potion.
    let mut saving = fs::File::create(server.path(file)).unwrap();
    let (start, rest) = edited.split_at(edited.find("[entity.").unwrap());
    saving.write_all(start.as_bytes()).unwrap();
    ann.ask("look");
    saving.write_all(rest.replace("Not here.", "Nor here.").as_bytes()).unwrap();
    wait_until("the mended file to be live", || ann.ask("use potion").contains("Nor here."));
    assert_has(&ann.ask("i"), "a blue potion");

    server.write(file, start);
    server.wait_for_log("destroyed loft-shelf");
}

#[test]
fn the_catalogue_and_the_schema_cover_the_host_and_the_packs() {
    let server = with_marvels();
    let nodes: Vec<Value> =
        serde_json::from_str(&server.run(&["nodes", "--json"]).succeeds()).unwrap();
    assert!(nodes.len() >= 30);
    for node in &nodes {
        let inputs = node["inputs"].as_array().unwrap();
        assert!(inputs.iter().chain([node]).all(|it| it["doc"] != ""), "{node}");
    }
    assert_has(&server.run(&["nodes"]).succeeds(), "heal (stdlib): Gives back health");
    let schema: Value = serde_json::from_str(&server.run(&["schema"]).succeeds()).unwrap();
    let flaming = &schema["definitions"]["entry"]["properties"]["Flaming"];
    assert_eq!(flaming["anyOf"][0]["properties"]["heat"]["minimum"], 0.0);
}

#[test]
fn check_points_out_alterations_with_no_stated_order() {
    let server = with_marvels();
    assert!(!server.run(&["check"]).succeeds().contains("Note"));
    server.write(
        "manifests/curse.toml",
        "name = 'curse'\nversion = '1.0.0'\ndependencies.stdlib = '1'",
    );
    let tree =
        "[tree.weaken]\non = 'DamageDealt'\ndo = { alter = { field = 'amount', value = 0 } }\n";
    server.write("packs/curse/data/curse.toml", tree);
    let report = server.run(&["check"]).succeeds();
    assert_has(
        &report,
        "curse's tree weaken (packs/curse/data/curse.toml:1) and marvels's tree fire",
    );
    assert_has(&report, "may both alter stdlib:DamageDealt");
    server.write("packs/curse/data/curse.toml", format!("{tree}before = 'marvels:fire'"));
    assert!(!server.run(&["check"]).succeeds().contains("Note"));
}

#[test]
fn check_fails_for_data_whose_loading_faults() {
    let server = with_marvels();
    let stock = "[template.fox]\nDescription.long = 'No name.'\n[entity.den]\nStocked.with = [{ template = 'fox' }]";
    server.write("packs/marvels/data/den.toml", stock);
    let ran = server.run(&["check"]);
    assert!(!ran.ok);
    assert_has(&ran.text, "is not complete enough to spawn");
}

#[test]
fn check_points_out_a_setting_that_names_no_entity() {
    let check = |setting: &str, value: &str| {
        with_marvels().set(&format!("packs.stdlib.{setting}"), value).run(&["check"])
    };
    check("starting_room", "'stdlib:inn'").succeeds();
    assert_has(
        &check("starting_room", "'stdlb:inn'").fails(),
        "names `stdlb:inn`, and no data file has that key; did you mean `stdlib:inn`?",
    );
    assert_has(
        &check("starting_items", "['stdlib:lantern', 'marvels:kettle']").fails(),
        "marvels:kettle",
    );
}

#[test]
fn the_stock_pages_have_examples_that_load() {
    for (page, last) in [
        ("stdlib", "template.shed-key"),
        ("classic-rpg", "tree.reward"),
        ("triggers", "tree.password"),
    ] {
        let text = crates::read(&format!("docs/{page}.md"));
        let blocks = text.split("```").filter_map(|block| block.strip_prefix("toml\n"));
        let data: String = blocks.filter(|block| block.starts_with('[')).collect();
        assert_has(&data, last);
        let server = Server::new().with_stock("stdlib").with_stock("classic-rpg");
        let needs = "dependencies = { stdlib = '1', classic-rpg = '1' }";
        server.write("manifests/farm.toml", format!("name = 'farm'\nversion = '1.0.0'\n{needs}"));
        server.write("packs/farm/data/farm.toml", data);
        assert_has(&server.run(&["check"]).succeeds(), "farm 1.0.0");
    }
}

#[test]
fn check_tries_the_files_on_the_saved_game_running_or_not() {
    let mut server = with_marvels().with(&fixtures::mischief("old")).started();
    let mut ann = server.create("Ann");
    for line in ["n", "u", "get potion", "raise"] {
        ann.ask(line);
    }
    server.write("packs/marvels/data/potion.toml", "# Gone.");
    let loss = "(a red potion) with *Ann";
    let held = server.wait_for_error("marvels", loss);
    let checked = server.run(&["check"]).fails();
    assert_has(&checked, "marvels: the saved game would not take it");
    assert_has(&checked, loss);
    server.stop();
    server.start();
    assert_eq!(server.wait_for_error("marvels", loss), held);
    server.stop();

    server.write("packs/marvels/data/potion.toml", held.lines().last().unwrap());
    let checked = server.run(&["check"]).succeeds();
    assert_has(&checked, "marvels, in the saved game: destroyed healing-potion, loft-shelf");
    assert_has(&checked, loss);

    server.deliver(&fixtures::mischief_v2("panic migration"));
    let refusal = server.run(&["check"]).fails();
    assert_has(&refusal, "mischief: the saved game would not take it");
    assert_has(&refusal, "the migration of `mischief:Tally` failed");
    server.deliver(&fixtures::mischief_v2("hang migration"));
    let refusal = server.set("limits.hang_seconds", "1").run(&["check"]).fails();
    assert_has(&refusal, "mischief: ");
    assert_has(&refusal, "ran for longer than limits.hang_seconds");
}

#[test]
fn a_misspelt_stage_of_a_quest_fails_check() {
    let server = Server::new().with_stock("stdlib").with_stock("classic-rpg");
    server.write(
        "manifests/slips.toml",
        "name = 'slips'\nversion = '1.0.0'\ndependencies = { stdlib = '1', classic-rpg = '1' }",
    );
    let check = |node: &str, stage: &str| {
        let data = format!(
            "[entity.errand]\nQuest.stages = [{{ name = 'fetch', task = 'Fetch it.' }}]
            [tree.a]\non = 'PlayerConnected'
            do = {{ {node} = {{ player = '$player', quest = 'errand', stage = '{stage}' }} }}"
        );
        server.write("packs/slips/data/a.toml", data);
        server.run(&["check"])
    };
    for node in ["at_stage", "advance_quest"] {
        let refusal = check(node, "fecth").fails();
        assert_has(&refusal, "a.toml:5: ");
        assert_has(&refusal, "is `fecth`, and `slips:errand` has only `fetch`");
    }
    check("advance_quest", "fetch").succeeds();
    check("at_stage", "done").succeeds();
}

#[test]
fn what_cannot_work_fails_check_and_loads_with_a_warning() {
    let server =
        Server::new().with_stock("stdlib").set("packs.stdlib.starting_room", "stdlib:lantern");
    server.write(
        "manifests/slips.toml",
        "name = 'slips'\nversion = '1.0.0'\ndependencies.stdlib = '1'",
    );
    let data = "[template.rat]\nNpc = {}\n[entity.mouse]\nNpc = {}\nEntrance = { target = 'stdlib:well', exit = 'in' }\n\
        [entity.hole]\nRoom.exits.up = 'mouse'\n\
        [tree.a]\non = 'RoomEnter.room'\nfor = 'rat'\ndo = [{ chance = 150 },\n{ random = [] },\n\
        { roll = { from = 6, to = 1, result = '$n' } },\n{ sound = { at = '$self', name = 'bell.wav' } }]\n\
        [template.haunted]\ntags = ['haunted']\n[tree.b]\non = 'RoomEnter.room'\nfor = 'haunted'\ndo = { chance = 100 }";
    server.write("packs/slips/data/a.toml", data);
    let checked = server.run(&["check"]).fails();
    let server = server.started();
    for warning in [
        "a.toml:5: `Entrance.target` names `stdlib:well`, which is no `Room`",
        "a.toml:7: `Room.exits` names `slips:mouse`, which is no `Room`",
        "a.toml:9: this tree can never run: `RoomEnter.room` is always a `Room`, and `slips:rat` is not one",
        "a.toml:11: `chance` takes a percentage from 0 to 100, not 150",
        "a.toml:12: `random` has no nodes to choose from",
        "a.toml:13: `roll` always fails",
        "a.toml:14: there is no asset `slips:bell.wav`",
        "`packs.stdlib.starting_room` names `stdlib:lantern`, which is no `Room`",
    ] {
        assert_has(&checked, warning);
        server.wait_for_log(warning);
    }
    assert!(!checked.contains("haunted"), "play may add that template to a room: {checked}");
    assert_eq!(server.pack("slips")["state"], "active");
}
