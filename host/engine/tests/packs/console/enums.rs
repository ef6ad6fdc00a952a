//! Enums as components, and `Uuid` and `VecDeque` as fields, wherever values go.

use mudhost_pack_api::Role;
use mudhost_testkit::{Build, Game};
use serde_json::json;

use super::{admin, file, json, town, value};
use crate::{assert_has, game, pack};

const ID: &str = "67e55044-10b1-426f-9247-bb680e5fe0c8";

const DATA: &str = r#"[template.beast]
Mood = "Calm"
Badge.id = "67E55044-10B1-426F-9247-BB680E5FE0C8"

[entity.cat]
templates = ["beast"]
Gait = {}

[entity.dog]
templates = ["beast"]
Mood = { Angry = { at = "cat" } }
Badge.seen = [1, 2]

[entity.stone]
"#;

fn rules(more_moods: &str) -> Build {
    let items = format!(
        r#"use std::collections::VecDeque;
        #[Component] enum Mood {{
            Calm, Angry {{ at: Entity, #[data(default = 1, max = 9)] level: u8 }}, ScaredOf(Entity), {more_moods}
        }}
        #[Component] #[derive(Default)] enum Gait {{ Run, #[default] Walk }}
        #[Component] struct Badge {{ id: Uuid, #[data(max_len = 2)] seen: VecDeque<u8> }}
        #[Resource] #[derive(Default)] enum Tide {{ High, #[default] Low }}
        #[Event] struct Poke {{ who: Entity, what: Entity }}
        #[View] struct Pet {{ mood: Mood, badge: Badge }}"#
    );
    let register = r#"
        pack.component::<Mood>(); pack.component::<Gait>(); pack.component::<Badge>();
        pack.resource::<Tide>(); pack.event::<Poke>();
        pack.view(|world, _| {
            let cat = world.find("town:cat").unwrap();
            Ok(world.get(cat).zip(world.get(cat)).map(|(mood, badge)| Pet { mood, badge }))
        });
        command(pack, "show", |world, call| {
            let it = world.named_one(call.actor, &call.args)?;
            Ok((world.get::<Mood>(it), world.get::<Gait>(it), world.get::<Badge>(it), world.resource::<Tide>()))
        });
        pack.command("poke", |world, call| {
            let what = world.named_one(call.actor, &call.args)?;
            world.emit(Poke { who: call.actor, what }).map(drop)
        });"#;
    pack("rules", &items, register)
}

fn start() -> Game {
    game(&[&rules(""), &town().data("town.toml", DATA)])
}

#[test]
fn data_gives_them_and_staff_change_them() {
    let mut game = start();
    assert_eq!(
        game.admin("show town:cat").unwrap(),
        format!("(Some(Calm), Some(Walk), Some(Badge {{ id: {ID}, seen: [] }}), Low)")
    );
    assert_eq!(
        value(&mut game, "town:dog", "Mood"),
        json!({ "angry": { "at": "town:cat", "level": 1 } })
    );
    assert_eq!(value(&mut game, "town:dog", "Badge.id"), ID);
    assert_has(game.admin("@examine town:cat").unwrap(), &[r#"Mood = "calm"  (from town:beast)"#]);
    let ann = game.join("Ann");
    assert_eq!(game.view(ann, "pet"), json!({ "mood": "calm", "badge": { "id": ID, "seen": [] } }));
    let found = game.admin(&format!("@find Mood=angry Badge.id={ID}")).unwrap();
    assert!(found.contains("town:dog") && !found.contains("town:cat"), "{found}");

    admin(
        &mut game,
        "@set town:beast Mood.scared_of town:stone\n@set town:dog Mood.angry.level 5\n@set world Tide high",
    );
    assert_eq!(value(&mut game, "town:cat", "Mood"), json!({ "scared_of": "town:stone" }));
    assert_eq!(
        value(&mut game, "town:dog", "Mood")["angry"],
        json!({ "at": "town:cat", "level": 5 })
    );
    for (line, mistake) in [
        ("Mood glum", "must be one of calm, angry, scared_of"),
        ("Mood angry", "as in `{ angry = { at = ... } }`"),
        ("Mood.angry.level 10", "field `level` must be at most 9"),
        ("Badge.seen 1 2 3", "a length of at most 2"),
        ("Badge.id 1234", "must be a UUID"),
    ] {
        assert_has(game.admin(&format!("@set town:dog {line}")).unwrap_err(), &[mistake]);
    }
    admin(&mut game, r#"@set town:dog Mood { scared_of = "cat" }"#);
    game.export().unwrap();
    let exported = file(&game, "town.toml");
    assert_has(
        &exported,
        &[r#"Mood = { scared_of = "stone" }"#, r#"Mood = { scared_of = "cat" }"#],
    );
    game.restart();
    assert_has(game.admin("show town:dog").unwrap(), &["ScaredOf(", "seen: [1, 2] }), High)"]);

    let types = json(&mut game, "@entry types town")["types"].take();
    assert_eq!(types[0]["shape"]["choices"][1]["shape"]["fields"][0]["name"], "at");
}

#[test]
fn trees_compare_show_and_write_them() {
    let tree = |nodes: &str| {
        town().data(
            "town.toml",
            &format!("{DATA}[tree.t]\non = 'Poke.what'\nfor = 'beast'\ndo = [{nodes}]"),
        )
    };
    let nodes = r#"
        { if = { test = "$self.Mood == 'Calm'", then = [
            { write = { entity = "$self", component = "Mood", value = { angry = { at = "$who", level = "1 + 2" } } } },
            { add_component = { entity = "stone", component = "Mood", value = { scared_of = "dog" } } },
            { write = { entity = "dog", component = "Badge", field = "id", value = "$self.Badge.id" } },
            { tell = { to = "$who", text = "{$self.Mood} {$self.Mood.angry.level} {$self.Mood.angry.at.Account.name}" } },
        ], else = [
            "not has($self.Mood.scared_of) and $self.Badge.id == '67E5504410B1426F9247BB680E5FE0C8'",
            { write = { entity = "$self", component = "Mood", value = "calm" } },
            { read_resource = { resource = "Tide", result = "$tide" } },
            { tell = { to = "$who", text = "{$self.Mood} {$tide} {$self.Badge.id}" } },
        ] } }"#;
    let mut game = game(&[&rules(""), &tree(nodes)]);
    let ann = game.join_as("Ann", Role::Admin);
    assert_eq!(game.run(ann, "poke town:cat"), "angry 3 Ann");
    assert_eq!(value(&mut game, "town:stone", "Mood"), json!({ "scared_of": "town:dog" }));
    assert_eq!(game.run(ann, "poke town:cat"), format!("calm low {ID}"));
    for (node, mistake) in [
        (r#""$self.Mood == 'glum'""#, "must be one of calm"),
        (r#""$self.Badge.id == 'x'""#, "`x` is no UUID"),
        (r#"{ add_component = { entity = "$who", component = "Mood" } }"#, "give it a `value`"),
    ] {
        assert_has(game.swap(&tree(node)).unwrap_err(), &[mistake]);
    }
}

#[test]
fn a_new_last_variant_needs_no_migration_and_goes_only_when_unused() {
    let mut game = start();
    game.swap(&rules("Sleepy")).unwrap();
    assert_has(game.admin("show town:dog").unwrap(), &["Angry { at: "]);
    admin(&mut game, "@poke town:cat Mood sleepy");
    assert_has(
        game.admin("@rollback rules").unwrap_err(),
        &["town:cat", "a variant that this build lacks"],
    );
    admin(
        &mut game,
        "@poke town:cat -Mood\n@rollback rules\n@set town:beast Mood.scared_of town:dog",
    );
    assert_has(game.admin("show town:cat").unwrap(), &["ScaredOf("]);
}
