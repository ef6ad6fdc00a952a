//! `@restore` of a character who was busy at the time.

use std::time::Duration;

use mudhost_pack_api::Entity;
use mudhost_stdlib_types::{Purse, Spawn, TimedEffect, Worn};
use mudhost_testkit::Game;

use crate::{ROUND, until, yard};

const DATA: &str = r#"
    [entity.dummy]
    templates = ["straw"]
    Position = "yard"
    [template.cap]
    Item = {}
    Wearable.slot = "stdlib:head"
    Description.name = "a cap"
    [template.satchel]
    Item = {}
    Container = {}
    Stocked.with = [{ template = "cap" }]
    Description.name = "a satchel"
"#;

fn give(game: &mut Game, ann: Entity, key: &str) -> Entity {
    let template = game.find(key);
    game.world(|world| world.call(Spawn { template, at: ann }))
}

#[test]
fn a_restored_character_has_its_effects_and_gear_once_and_is_out_of_the_old_fight() {
    let (mut game, ann) = yard(DATA);
    let (cap, template) = (give(&mut game, ann, "p:cap"), game.find("classic-rpg:warded"));
    let seconds = Duration::from_secs(60);
    game.run(ann, "wear cap");
    let satchel = give(&mut game, ann, "p:satchel");
    game.world(|world| {
        world.insert(ann, Purse { coins: 40 })?;
        world.call(TimedEffect { target: ann, template, seconds, source: None })
    });
    game.run(ann, "kill straw");
    game.tick_after(ROUND);
    game.admin("@teleport Ann to lane").unwrap();
    until(&mut game, ann, "fades");
    game.admin("@select where sort=entity is=cap").unwrap();
    for line in ["@destroy it", &format!("@destroy {satchel}"), "@set Ann Purse.coins 0"] {
        game.admin(line).unwrap();
    }
    assert_eq!(game.get::<Worn>(cap), None);
    give(&mut game, ann, "p:cap");
    game.run(ann, "wear cap");

    game.admin("@restore Ann from tick=1").unwrap();
    game.admin("@restore Ann apply").unwrap();
    assert_eq!(game.get(ann), Some(Purse { coins: 40 }));
    assert!(!game.world(|world| Ok(world.has_tag(ann, "fighting"))));
    for (terms, count) in [("is=cap", 3), ("is=cap Worn", 1), ("is=warded", 1)] {
        let found = game.admin(&format!("@json @find !sort=template {terms}")).unwrap();
        assert!(found.contains(&format!("\"count\":{count},")), "{terms}: {found}");
    }
    game.tick_after(ROUND);
    game.admin("@undo").unwrap();
    assert_eq!(game.get(ann), Some(Purse { coins: 0 }));
    game.admin("@restore Ann from tick=1").unwrap();
    game.admin("@restore Ann apply self").unwrap();
    until(&mut game, ann, "fades");
}
