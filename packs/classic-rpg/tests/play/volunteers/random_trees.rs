//! Trees are made from the game's own catalogue, so a new node is tried as soon as it exists.

use std::time::Duration;

use mudhost_pack_api::Entity;
use proptest::{prelude::*, sample::select, strategy::ValueTree, test_runner::TestRunner};
use serde_json::{Map, Value as Json, json};

use super::Mill;

const TREES: usize = 60;
const NODES: usize = 25;

/// None is Bob's. Eve and her egg stay outside his zone, and the plough lies inside it.
const OTHERS: [&str; 12] = [
    "Eve",
    "p:farm",
    "p:yard",
    "p:farmer",
    "p:plough",
    "p:egg",
    "p:gag",
    "p:doom",
    "stdlib:inn",
    "stdlib:lantern",
    "classic-rpg:rules",
    "classic-rpg:blessed",
];
const ENTITIES: [&str; 12] = [
    "$self",
    "$user",
    "$user",
    "$self.Pointer.a",
    "$self.Pointer.a",
    "$self.Pointer.b",
    "$self.Pointer.b",
    "loft",
    "rat",
    "itch",
    "errand",
    "plough",
];
const FIELDS: [(&str, &str); 7] = [
    ("Health", "current"),
    ("Purse", "coins"),
    ("Stats", "wits"),
    ("Item", "weight"),
    ("Charges", "left"),
    ("Rules", "hit_percent"),
    ("Inventory", "capacity"),
];
/// All of a visitor that the safe nodes change, by the start of its path.
const OF_A_VISIT: [&str; 15] = [
    "Health",
    "Mana",
    "Purse",
    "Position",
    "Effects",
    "templates",
    "QuestLog",
    "StageNumbers",
    "Level",
    "Standing",
    "Visited",
    "Player.last_room",
    "Following",
    "Hurt",
    "Effect",
];

struct Dice(TestRunner);

impl Dice {
    fn pick<T: Clone + std::fmt::Debug + 'static>(&mut self, choices: &[T]) -> T {
        select(choices.to_vec()).new_tree(&mut self.0).unwrap().current()
    }

    fn node(&mut self, catalogue: &[Json]) -> Json {
        let (entry, (component, field)) = (self.pick(catalogue), self.pick(&FIELDS));
        let mut ports = Map::new();
        for port in entry["inputs"].as_array().unwrap() {
            let name = port["name"].as_str().unwrap();
            let value = match (name, port["type"].as_str().unwrap().trim_start_matches("optional "))
            {
                ("with", _) if entry["name"] != "link" => json!({ "what": self.pick(&ENTITIES) }),
                _ if port["required"] == false && self.pick(&[true, false]) => continue,
                ("component", _) => component.into(),
                ("field", _) => field.into(),
                ("relation", _) => {
                    self.pick(&["Position", "PartOf", "Following", "Fighting"]).into()
                }
                ("tree", _) => "wreck".into(),
                ("stage", _) => "go".into(),
                (_, "entity") => self.pick(&ENTITIES).into(),
                (_, "nodes") => json!([self.node(catalogue)]),
                (_, "text") => {
                    self.pick(&["invulnerable", "dark", "down", "up", "drop all"]).into()
                }
                (_, "flag") => true.into(),
                (_, choices) if choices.starts_with("one of") => "locked".into(),
                _ => 1.into(),
            };
            ports.insert(name.into(), value);
        }
        json!({ entry["name"].as_str().unwrap(): ports })
    }
}

/// Each node is tried by itself, so that one's failure does not undo what another has done. Those that
/// the author may not save are left out.
fn save_what_is_allowed(mill: &mut Mill, author: Entity, nodes: Vec<Json>) -> usize {
    let tree = |nodes: &[Json]| {
        let tries: Json = nodes.iter().map(|it| json!({ "fallback": [it, "true"] })).collect();
        json!({ "on": "ItemUsed.item", "for": "wand", "zone": "mill", "do": tries })
    };
    let request = json!({ "key": "p:zap", "tree": tree(&nodes) });
    let reply = mill.game.run(author, &format!("@json @tree check {request}"));
    let reply: Json = serde_json::from_str(reply.lines().last().unwrap()).unwrap();
    let mistakes = reply["value"]["mistakes"].as_array().unwrap();
    let place = |it: &Json| it["path"].as_str()?.split('.').next()?.parse::<usize>().ok();
    let is_allowed = |at: &usize| mistakes.iter().all(|it| place(it) != Some(at + 1));
    let allowed: Vec<_> = (0..nodes.len()).filter(is_allowed).map(|at| nodes[at].clone()).collect();
    super::assert_has(mill.offer(author, "zap", tree(&allowed)), r#""ok":true"#);
    allowed.len()
}

/// Every value that the author has no authority over, as text.
fn what_must_not_change(mill: &mut Mill, eggs: &[String]) -> Vec<String> {
    let mut values = Vec::new();
    for name in OTHERS.into_iter().chain(eggs.iter().map(String::as_str)).chain(["Ann"]) {
        let Ok(reply) = mill.game.admin(&format!("@json @examine {name}")) else { continue };
        let reply: Json = serde_json::from_str(&reply).unwrap();
        for it in reply["value"][0]["values"].as_array().unwrap() {
            let path = it["path"].as_str().unwrap();
            let is_of_visit = OF_A_VISIT.iter().any(|start| path.starts_with(start))
                || it.to_string().contains("p:mill/");
            values.extend(
                (name != "Ann" || !is_of_visit).then(|| format!("{name} {path} {}", it["value"])),
            );
        }
    }
    values
}

/// Returns the first change to what is not the mill's, or else how many nodes were saved.
fn try_trees(author: fn(&Mill) -> Entity) -> Result<usize, String> {
    let (mut mill, mut dice) = (Mill::new(), Dice(TestRunner::deterministic()));
    let mut eggs = Vec::new();
    for holder in ["Ann", "Eve"] {
        eggs.push(mill.json("@spawn p:egg")[0].as_str().unwrap().to_string());
        mill.admin(&format!("@set it Position {holder}"));
    }
    mill.admin("@set Ann Health { max = 9999, current = 9999 }\n@teleport Bob to stdlib:square");
    let mut catalogue = mill.json("@tree nodes").as_array().unwrap().clone();
    // These change the most, so they come up the most.
    let is_direct = |it: &&Json| {
        [
            "destroy",
            "write",
            "remove_component",
            "link",
            "unlink",
            "teleport",
            "add_template",
            "call",
        ]
        .iter()
        .any(|name| it["name"] == *name)
    };
    let direct: Vec<_> = catalogue.iter().filter(is_direct).cloned().collect();
    (0..3).for_each(|_| catalogue.extend(direct.clone()));
    let targets: Vec<String> = OTHERS.map(String::from).into_iter().chain(eggs.clone()).collect();
    let (before, mut saved) = (what_must_not_change(&mut mill, &eggs), 0);
    for _ in 0..TREES {
        let nodes: Vec<_> = (0..NODES).map(|_| dice.node(&catalogue)).collect();
        let author = author(&mill);
        saved += save_what_is_allowed(&mut mill, author, nodes.clone());
        for room in ["p:loft", "p:yard"] {
            mill.admin(&format!("@teleport Ann to {room}"));
            mill.give_ann("wand");
            let [a, b] = [(); 2].map(|()| dice.pick(&targets));
            mill.admin(&format!("@set it Pointer.a {a}\n@set it Pointer.b {b}"));
            mill.game.run(
                mill.ann,
                &format!("use wand on {}", dice.pick(&["plough", "eve", "egg", "me"])),
            );
            mill.game.tick_after(Duration::from_secs(2));
            let after = what_must_not_change(&mut mill, &eggs);
            let lost = before.iter().find(|it| !after.contains(it));
            if let Some(change) = lost.or(after.iter().find(|it| !before.contains(it))) {
                return Err(format!(
                    "{change}, with a = {a} and b = {b} in {room}: {}",
                    json!(nodes)
                ));
            }
            let _ = mill
                .game
                .admin("@select where is=p:wand sort=entity")
                .and(mill.game.admin("@destroy it"));
            let _ = mill.game.admin("@remake p:loft");
        }
    }
    Ok(saved)
}

#[test]
fn random_trees_of_a_builder_change_nothing_outside_their_authority() {
    let saved = try_trees(|mill| mill.bob).unwrap();
    assert!(saved > TREES * NODES / 3, "only {saved} nodes were saved");
}

#[test]
fn the_same_trees_of_an_admin_do() {
    try_trees(|mill| mill.eve).unwrap_err();
}
