//! How long a bystander waits when a builder's work runs into its budget.

use std::{path::Path, time::Duration};

use serde_json::{Value, json};
use tokio::time::sleep;

use crate::{client::Client, figures::time_row, game::Game};

const LIMIT: Duration = Duration::from_millis(100);

/// The nodes of a tree that a rat runs on every tick.
fn trees() -> [(&'static str, Value); 6] {
    let fork = json!({ "call": { "tree": "fork", "with": { "rat": "$self", "n": 30 } } });
    let split = json!({ "after": { "seconds": 0, "tree": "split" } });
    let hurt_all = json!({ "for_each": { "in": "$all", "item": "$it", "do": [
        { "damage": { "target": "$it", "amount": 0 } },
    ] } });
    let spawn = json!({ "spawn": { "template": "rat", "at": "floor" } });
    [
        ("makes its own template", json!([{ "create": "rat" }])),
        ("spawns its own template in a room", json!([spawn])),
        ("spawns a stocked box", json!([{ "spawn": { "template": "crate", "at": "$self" } }])),
        ("calls itself twice", json!([fork])),
        ("puts off two calls of itself", json!([split])),
        (
            "breeds and hurts all the others",
            json!([spawn, { "bystanders": { "entity": "$self", "result": "$all" } }, hurt_all]),
        ),
    ]
}

async fn build(builder: &mut Client, line: &str) {
    builder.ask_for(&format!("@json {line}"), "\"ok\":true").await;
}

async fn save(builder: &mut Client, key: &str, tree: Value) {
    build(builder, &format!("@tree save {}", json!({ "key": key, "tree": tree }))).await;
}

/// A subtree can name itself only once it exists.
async fn save_recursive(game: &Game, builder: &mut Client, key: &str, tree: Value) {
    save(builder, key, json!({ "params": tree["params"], "do": [] })).await;
    let shown: Value =
        serde_json::from_str(&game.ctl(&format!("@json @tree show {key}"))).expect("JSON");
    let mut tree = tree;
    tree["zone"] = "zone".into();
    let request = json!({ "key": key, "tree": tree, "revision": shown["value"]["revision"] });
    build(builder, &format!("@tree save {request}")).await;
}

async fn with_mill(built: &Path) -> (Game, Client, Client) {
    let mut game = Game::new(built);
    game.start();
    let (mut builder, bystander) =
        (Client::create(game.address, 0).await, Client::create(game.address, 1).await);
    for line in ["@role Playera builder", "@zone new mill", "@grant Playera zone mill"] {
        game.ctl(line);
    }
    builder.ask_for("settings width 1000", "1000").await;
    builder.ask_for("@dig mill:floor The mill", "The mill").await;
    for line in [
        "mill:rat { Npc = {}, Health = {}, Description.name = 'a rat' }",
        "mill:nail { Item = {}, Description.name = 'a nail' }",
        "mill:crate { Item = {}, Container = {}, Description.name = 'a crate' }",
    ] {
        build(&mut builder, &format!("@template {line}")).await;
    }
    build(&mut builder, "@set crate Stocked.with [{ template = 'nail', count = 5000 }]").await;
    let fork = json!({ "call": { "tree": "fork", "with": { "rat": "$rat", "n": "$n - 1" } } });
    let heal = json!({ "heal": { "target": "$rat", "amount": 1 } });
    let nodes = json!([heal, { "if": { "test": "$n > 0", "then": [fork, fork] } }]);
    let tree = json!({ "params": { "rat": "entity", "n": "number" }, "do": nodes });
    save_recursive(&game, &mut builder, "mill:fork", tree).await;
    let split = json!({ "after": { "seconds": 0, "tree": "split" } });
    save_recursive(&game, &mut builder, "mill:split", json!({ "do": [split, split] })).await;
    (game, builder, bystander)
}

/// The bystander's longest wait until the builder is told `news`.
async fn longest_wait(
    mut builder: Client,
    mut bystander: Client,
    line: &'static str,
    news: &'static str,
) -> Duration {
    let told = tokio::spawn(async move { builder.ask_for(line, news).await });
    let mut longest = Duration::ZERO;
    while !told.is_finished() {
        longest = longest.max(bystander.ask_for("look", "Exits:").await);
        sleep(Duration::from_millis(1)).await;
    }
    told.await.expect("the builder is told");
    longest
}

pub async fn measure(built: &Path) {
    for (deed, nodes) in trees() {
        let (_game, mut builder, bystander) = with_mill(built).await;
        save(&mut builder, "mill:slip", json!({ "on": "Tick", "for": "rat", "do": nodes })).await;
        let wait = longest_wait(builder, bystander, "@spawn mill:rat", "is paused").await;
        time_row(&format!("Longest wait while a builder's tree {deed}"), LIMIT, wait);
    }
    let (_game, mut builder, bystander) = with_mill(built).await;
    builder.ask_for("@dig up loft The loft", "The loft").await;
    build(&mut builder, "@set rat Route { exits = ['down', 'up'], pace = 0, patrol = true }").await;
    builder.ask_for("@goto stdlib:inn", "Exits:").await;
    let crowd = "@set loft Stocked.with [{ template = 'rat', count = 1200 }]";
    let wait = longest_wait(builder, bystander, crowd, "held back").await;
    time_row("Longest wait while 1,200 of a builder's creatures patrol", LIMIT, wait);

    for line in ["@spawn mill:crate 1000", "@spawn mill:rat 1000"] {
        let (_game, builder, bystander) = with_mill(built).await;
        let wait = longest_wait(builder, bystander, line, "Nothing was changed").await;
        time_row(&format!("Longest wait while a builder's `{line}` is refused"), LIMIT, wait);
    }
}
