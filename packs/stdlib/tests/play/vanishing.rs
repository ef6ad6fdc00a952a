//! What outlives a destroyed room or world.

use std::time::Duration;

use mudhost_pack_api::{Entity, World};
use mudhost_stdlib_types::*;
use mudhost_testkit::{Build, Game, Source};

use crate::yard;

const DATA: &str = r#"
    Room.exits.north = "shed"
    [entity.shed]
    Room.exits.south = "yard"
    Description.name = "A shed"
    [entity.bag]
    Position = "yard"
    Item = {}
    Container = {}
    Description.name = "a bag"
    [entity.gem]
    Position = "yard"
    Item = {}
    Description.name = "a gem"
    [template.dog]
    Npc = {}
    Description.name = "a dog"
    [template.might]
    Effect.name = "mighty"
    tags = ["mighty"]
    [world.crypt]
    paused = true
    [entity.vault]
    world = "crypt"
    Room = {}
    Description.name = "A vault"
    [entity.urn]
    Position = "vault"
    Container = {}
    Description.name = "an urn"
    [entity.ghoul]
    Position = "vault"
    Npc = {}
    Inventory = {}
    Description.name = "a ghoul"
    [tree.greed]
    on = "ItemGiven.receiver"
    for = "ghoul"
    do = ["true"]
    [tree.hex]
    on = "ItemUsed.item"
    for = "gem"
    do = [
      { add_tag = { entity = "$user", tag = "hexed" } },
      { after = { seconds = 5, tree = "lift", with = { who = "$user" } } },
    ]
    [tree.lift]
    params = { who = "entity" }
    do = [{ remove_tag = { entity = "$who", tag = "hexed" } }]
"#;

fn put(game: &mut Game, thing: Entity, place: Entity) {
    game.world(|world| world.link(thing, Position::default(), place));
}

fn place_of(game: &mut Game, thing: Entity) -> Option<Entity> {
    game.world(|world| Ok(world.target::<Position>(thing)))
}

fn find_in(game: &mut Game, copy: Entity, key: &str) -> Entity {
    game.world(|world| world.within(copy, |world| Ok(world.find(key).unwrap())))
}

/// Clones the crypt, and puts some visitors in the copy's vault.
fn enter_copy(game: &mut Game, visitors: &[Entity]) -> Entity {
    let model = game.find("p:crypt");
    let copy = game.world(|world| world.clone_world(model));
    let vault = find_in(game, copy, "p:vault");
    visitors.iter().for_each(|&it| put(game, it, vault));
    copy
}

fn make_mighty(game: &mut Game, target: Entity) {
    let (template, seconds) = (game.find("p:might"), Duration::from_secs(5));
    let effect = TimedEffect { target, template, seconds, source: None };
    game.world(|world| world.within(world.world_of(target), |world| world.call(effect)));
}

fn has_tag(game: &mut Game, entity: Entity, tag: &str) -> bool {
    game.world(|world| Ok(world.has_tag(entity, tag)))
}

#[test]
fn each_player_gets_back_what_they_left_in_a_destroyed_world() {
    let (mut game, ann, bob) = yard(DATA);
    let (bag, gem) = (game.find("p:bag"), game.find("p:gem"));
    game.world(|world| world.insert(ann, Purse { coins: 9 }));
    game.run(ann, "get bag");
    game.run(bob, "get gem");
    let count = |game: &mut Game| {
        game.world(|world| Ok(world.query::<()>().in_every_world().entities().len()))
    };
    let before = count(&mut game);
    let copy = enter_copy(&mut game, &[ann, bob]);
    game.run(ann, "put 4 coins in urn");
    game.run(ann, "drop bag");
    game.run(bob, "put gem in bag");
    game.run(bob, "quit");
    assert_eq!((place_of(&mut game, gem), game.get(ann)), (Some(bag), Some(Purse { coins: 5 })));
    game.restart_world();
    game.world(|world| world.destroy(copy));

    let told = game.read(ann);
    assert!(told.contains("What you left behind comes back to you: a bag and 4 coins."), "{told}");
    assert_eq!([bag, gem].map(|it| place_of(&mut game, it)), [Some(ann), Some(bob)]);
    assert_eq!((game.get(ann), count(&mut game)), (Some(Purse { coins: 9 }), before));
}

#[test]
fn a_gift_a_follower_and_a_keyed_stray_outlive_the_world() {
    let (mut game, ann, _) = yard(DATA);
    let [bag, gem, dog, yard] = ["p:bag", "p:gem", "p:dog", "p:yard"].map(|it| game.find(it));
    let dog = game.world(|world| world.call(Spawn { template: dog, at: yard }));
    game.world(|world| world.link(dog, Following, ann));
    game.run(ann, "get gem");
    let copy = enter_copy(&mut game, &[ann, dog, bag]);
    game.run(ann, "give gem to ghoul");
    assert_eq!(place_of(&mut game, gem), Some(find_in(&mut game, copy, "p:ghoul")));
    game.admin(&format!("@destroy {copy}")).unwrap();
    assert_eq!([gem, dog, bag].map(|it| place_of(&mut game, it)), [ann, yard, yard].map(Some));
}

#[test]
fn a_destroyed_room_returns_a_bag_whole_to_whoever_had_it_last() {
    let (mut game, ann, bob) = yard(DATA);
    let [bag, gem, shed] = ["p:bag", "p:gem", "p:shed"].map(|it| game.find(it));
    for line in ["get all", "drop bag", "put gem in bag"] {
        game.run(ann, line);
    }
    for line in ["get bag", "north", "drop bag", "south"] {
        game.run(bob, line);
    }
    game.world(|world| world.destroy(shed));
    assert_eq!(game.read(bob), "What you left behind comes back to you: a bag.");
    assert_eq!([bag, gem].map(|it| place_of(&mut game, it)), [Some(bob), Some(bag)]);
}

#[test]
fn the_copy_of_a_dropped_thing_is_nobodys() {
    let (mut game, ann, _) = yard(DATA);
    game.run(ann, "get gem");
    game.run(ann, "drop gem");
    let copy = game.world(|world| world.clone_world(world.main_world()));
    game.world(|world| world.destroy(copy));
    assert!(!game.run(ann, "inventory").contains("gem"));
}

#[test]
fn a_starting_room_with_no_way_out_leaves_nobody_nowhere() {
    let (mut game, ann, _) = yard("");
    let yard = game.find("p:yard");
    game.world(|world| world.destroy(yard));
    assert!(place_of(&mut game, ann).is_some());
}

#[test]
fn what_was_timed_on_a_player_ends_whatever_became_of_the_world() {
    let (mut game, ann, bob) = yard(DATA);
    let [vault, yard] = ["p:vault", "p:yard"].map(|it| game.find(it));
    game.run(ann, "get gem");
    let copy = enter_copy(&mut game, &[ann]);
    game.run(ann, "use gem");
    put(&mut game, bob, vault);
    for player in [ann, bob] {
        make_mighty(&mut game, player);
        put(&mut game, player, yard);
    }
    game.world(|world| world.destroy(copy));
    for (seconds, is_on) in [(4, true), (1, false)] {
        game.tick_after(Duration::from_secs(seconds));
        let tags = [(ann, "hexed"), (ann, "mighty"), (bob, "mighty")];
        assert_eq!(tags.map(|(who, tag)| has_tag(&mut game, who, tag)), [is_on; 3]);
    }
}

#[test]
fn an_effect_that_was_copied_with_its_world_ends_on_time() {
    let (mut game, ..) = yard(DATA);
    let model = game.find("p:ghoul");
    make_mighty(&mut game, model);
    game.tick_after(Duration::from_secs(2));
    let copy = enter_copy(&mut game, &[]);
    let ghoul = find_in(&mut game, copy, "p:ghoul");
    for (seconds, is_on) in [(2, true), (1, false)] {
        game.tick_after(Duration::from_secs(seconds));
        assert_eq!(has_tag(&mut game, ghoul, "mighty"), is_on);
    }
}

/// Like 1.0, it does not note who left a thing.
const OLD_STDLIB: &str = r#"
    use mudhost_pack_api::prelude::*;

    #[derive(Relation, Serialize, Deserialize)]
    #[data(containment)]
    struct Position { x: Option<i32>, y: Option<i32> }

    #[derive(Component, Serialize, Deserialize)]
    struct Item { weight: f32, value: u32 }

    fn register(pack: &mut Pack) {
        pack.relation::<Position>();
        pack.component::<Item>();
    }
    export_pack!(register);
"#;

#[test]
fn what_lay_in_a_world_before_the_upgrade_outlives_it() {
    let mut game = Game::new(&[]);
    game.swap(&Source::new("stdlib", OLD_STDLIB).build()).unwrap();
    let item_in = |world: &mut World, place| {
        let item = world.spawn((Item::default(),))?;
        world.link(item, Position::default(), place).map(|()| item)
    };
    let (crypt, vault, bag, gem) = game.world(|world| {
        let crypt = world.create_world()?;
        world.within(crypt, |world| {
            let vault = world.spawn(())?;
            let bag = item_in(world, vault)?;
            Ok((crypt, vault, bag, item_in(world, bag)?))
        })
    });
    game.swap(&Build::of("stdlib")).unwrap();
    let loot = game.world(|world| world.within(crypt, |world| item_in(world, vault)));
    game.admin("@reload stdlib").unwrap();
    let ann = game.join("Ann");
    game.world(|world| world.destroy(crypt));

    let start = place_of(&mut game, ann).unwrap();
    assert_eq!([bag, gem].map(|it| place_of(&mut game, it)), [Some(start), Some(bag)]);
    assert!(!game.world(|world| Ok(world.exists(loot))));
}

#[test]
fn what_a_deleted_character_left_goes_to_the_starting_room() {
    let (mut game, ann, _) = yard(DATA);
    let yard = game.find("p:yard");
    let ring = game.world(|world| world.spawn((Item::default(),)));
    put(&mut game, ring, ann);
    let copy = enter_copy(&mut game, &[ann]);
    let urn = find_in(&mut game, copy, "p:urn");
    put(&mut game, ring, urn);
    game.delete(ann);
    game.world(|world| world.destroy(copy));
    assert_eq!(place_of(&mut game, ring), Some(yard));
}
