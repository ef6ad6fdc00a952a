//! The console, on a pack of rules and a pack of data that builders edit.

mod authority;
mod building;
mod entry;
mod enums;
mod privacy;
mod restoring;
mod staff_work;
mod things;
mod trace_and_undo;
mod trees;
mod zones;

use std::fs;

use mudhost_pack_api::{Entity, Role};
use mudhost_testkit::{Build, Game};
use serde_json::Value as Json;

use crate::{game, pack};

const TOWN: &str = r#"# The town.

# Everything that fights.
[template.creature]
Life = { now = 20, max = 20 }   # tough enough
tags = ["alive"]

[template.goblin]
templates = ["creature"]
Look.name = "a goblin"
Life.now = 15

[template.potion]
Look.name = "a potion"

[entity.square]
# Where it all starts.
Look.name = 'The square'
Place.exits = { east = "mill-yard" }

[entity.mill-yard]
Look.name = "The yard"
Place = {}

[entity.grak]
templates = ["goblin"]
Look.name = "Grak"
At = "square"

[tree.taunt]
on = "Used.thing"
for = "goblin"
do = [
  # Manners first.
  { tell = { to = "$user", text = "Hello." } },
  # Then the truth.
  { tell = { to = "$user", text = 'Go away.' } },
]
"#;

fn rules() -> Build {
    let items = r#"
        #[Data] enum Mood { Calm, VeryCross { why: String } }
        #[Component] struct Look { name: String, #[data(default)] long: String, mood: Option<Mood> }
        #[Component] struct Life { #[data(min = 0, at_most = "max")] now: i32, max: i32 }
        #[Component] struct Place { #[data(default)] exits: BTreeMap<String, Entity> }
        #[Component] struct Gold(u16);
        #[Relation] #[data(containment)] struct At;
        #[Event] #[data(cancellable)] struct Used { thing: Entity, user: Entity }
        #[Node] #[data(safe)] struct Perform { who: Entity, line: String }
        #[Node] #[data(safe)] struct Revive { who: Entity, now: i32 }
        #[Timer] struct Bell;"#;
    let register = r#"
        pack.component::<Look>(); pack.component::<Life>(); pack.component::<Place>();
        pack.component::<Gold>(); pack.relation::<At>(); pack.event::<Used>();
        pack.function(|world, it: Perform| world.perform(it.who, &it.line));
        pack.function(|world, it: Revive| world.update(it.who, |life: &mut Life| life.now = it.now));
        pack.timer(|world, _: Bell| say(world, "Dong."));
        pack.system("idle", |_, _| Ok(()));
        pack.command("ring", |world, _| world.after(Duration::from_secs(1), Bell).map(drop));
        pack.command("use", |world, call| {
            let thing = world.named_one(call.actor, &call.args)?;
            world.emit(Used { thing, user: call.actor }).map(drop)
        });
        pack.command("wave", |world, _| say(world, "A wave."));
        pack.command("@smite", |world, _| say(world, "Smitten."));
        pack.command("@enrich", |world, call| {
            let all = world.named(call.actor, &call.args)?;
            all.into_iter().try_for_each(|it| world.edit(call.actor, it, "Gold", "99"))
        }).role(Role::Builder);
        pack.command("@plant", |world, call| {
            let tree = world.define(call.actor, &call.args)?;
            world.edit_text(call.actor, tree, "Look.name", "\"an oak\"\nin leaf")?;
            world.select(call.actor, &[tree])
        }).role(Role::Builder);
        pack.on(|world, asked: &mut Event<NameAsked>| {
            if asked.name == "home" { asked.found = world.find("town:square").into_iter().collect(); }
            Ok(())
        });"#;
    pack("rules", items, register)
}

fn town() -> Build {
    Build::from_manifest("town", "name = 'town'\nversion = '1.0.0'\ndependencies.rules = '1'")
}

/// With Bob, who may build in the town.
fn start() -> (Game, Entity) {
    let mut game = game(&[&rules(), &town().data("town.toml", TOWN)]);
    let bob = game.join_as("Bob", Role::Builder);
    game.admin("@grant Bob zone town").unwrap();
    (game, bob)
}

#[track_caller]
fn admin(game: &mut Game, lines: &str) {
    for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
        game.admin(line).unwrap_or_else(|error| panic!("{line}: {error}"));
    }
}

#[track_caller]
fn json(game: &mut Game, line: &str) -> Json {
    let reply = game.admin(&format!("@json {line}")).unwrap();
    serde_json::from_str::<Json>(&reply).unwrap()["value"].take()
}

/// What `@examine` shows at a path.
#[track_caller]
fn value(game: &mut Game, what: &str, path: &str) -> Json {
    let values = json(game, &format!("@examine {what}"))[0]["values"].take();
    let found = values.as_array().unwrap().iter().find(|it| it["path"] == path);
    found.map_or(Json::Null, |it| it["value"].clone())
}

fn file(game: &Game, name: &str) -> String {
    fs::read_to_string(game.folder().join("packs/town/data").join(name)).unwrap()
}

fn rewrite(game: &mut Game, old: &str, new: &str) {
    let text = file(game, "town.toml");
    assert!(text.contains(old), "{text}");
    fs::write(game.folder().join("packs/town/data/town.toml"), text.replace(old, new)).unwrap();
    game.rescan();
}
