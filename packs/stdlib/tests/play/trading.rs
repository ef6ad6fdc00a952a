//! What packs call to pay, to keep and deliver items, and to send news.

use mudhost_pack_api::{Entity, Function, Stop};
use mudhost_stdlib_types::{
    Deliver, Escrow, Inventory, ItemGiven, NameOf, Pay, Position, Purse, Spawn, SpawnCoins,
    TellOrMail,
};
use mudhost_testkit::Game;

use crate::yard;

fn call<F: Function>(game: &mut Game, function: F) -> F::Returns {
    game.world(|world| world.call(function))
}

fn refusal<F: Function>(game: &mut Game, function: F) -> String {
    match game.try_world(|world| world.call(function).map(drop)) {
        Err(Stop::Refusal(reason)) => reason.to_string(),
        other => panic!("it was not refused: {other:?}"),
    }
}

fn place_of(game: &mut Game, thing: Entity) -> Option<Entity> {
    game.world(|world| Ok(world.target::<Position>(thing)))
}

#[test]
fn coins_are_paid_whole_or_not_at_all() {
    let (mut game, ann, bob) = yard("[entity.smith]\nNpc = {}\nDescription.name = 'a smith'");
    let smith = game.find("p:smith");
    let purses = |game: &mut Game| [ann, bob].map(|it| game.get::<Purse>(it).map(|it| it.coins));
    assert_eq!(refusal(&mut game, Pay::by(ann, 1)), "You need 1 coin, and have none.");
    game.run(bob, "quit");
    call(&mut game, Pay::to(ann, 10));
    call(&mut game, Pay::between(ann, bob, 7));
    call(&mut game, Pay::between(ann, ann, 3));
    assert_eq!(purses(&mut game), [Some(3), Some(7)]);
    assert_eq!(refusal(&mut game, Pay::between(ann, bob, 5)), "You need 5 coins, and have only 3.");
    assert_eq!(refusal(&mut game, Pay::between(smith, ann, 5)), "The smith can't afford 5 coins.");
    call(&mut game, Pay::to(bob, u64::MAX - 7));
    assert_eq!(refusal(&mut game, Pay::between(ann, bob, 1)), "No purse holds that much.");
    assert_eq!(call(&mut game, NameOf { entity: bob }), "Bob");

    game.delete(bob);
    assert_eq!(refusal(&mut game, Pay::between(ann, bob, 1)), "There is nobody to pay any more.");
    call(&mut game, Pay::to(bob, 1));
    assert_eq!(purses(&mut game), [Some(3), None]);
    assert_eq!(call(&mut game, NameOf { entity: bob }), "something");
}

#[test]
fn an_item_is_kept_only_if_it_could_be_given_and_is_always_delivered() {
    let (mut game, ann, bob) = yard(
        r#"
        [template.bag]
        Item = {}
        Container = {}
        Description.name = "a bag"
        [entity.hat]
        Position = "yard"
        Item = {}
        Wearable.slot = "stdlib:head"
        Description.name = "a hat"
        [entity.ring]
        Position = "yard"
        Item = {}
        Description.name = "a ring"
        [tree.curse]
        on = "ItemGiven.item"
        for = "ring"
        do = [{ fail = true, refusal = "It clings to you." }]
        [entity.moth]
        Position = "yard"
        Item = {}
        Description.name = "a moth"
        [tree.flit]
        on = "ItemGiven.item"
        for = "moth"
        do = [{ teleport = { entity = "$self", to = "yard" } }]
        "#,
    );
    let [yard, hat, ring, moth, template] =
        ["yard", "hat", "ring", "moth", "bag"].map(|key| game.find(&format!("p:{key}")));
    let bag = call(&mut game, Spawn { template, at: ann });
    game.run(ann, "get all");
    game.run(ann, "wear hat");
    for (item, from, reason) in [
        (bag, bob, "You aren't carrying that."),
        (hat, ann, "You must `remove` the hat first."),
        (ring, ann, "It clings to you."),
        (moth, ann, "You can't part with the moth."),
    ] {
        assert_eq!(refusal(&mut game, Escrow { item, from }), reason);
        assert_eq!(place_of(&mut game, item), Some(ann));
    }
    game.run(ann, "remove hat");
    game.run(ann, "put hat in bag");
    assert_eq!(
        refusal(&mut game, Escrow { item: bag, from: ann }),
        "You must empty the bag first."
    );
    game.run(ann, "get hat from bag");

    // It outlasts the world in which it was taken.
    let dream = game.world(|world| world.create_world());
    game.world(|world| world.move_to_world(ann, dream));
    call(&mut game, Escrow { item: bag, from: ann });
    assert_eq!(game.events::<ItemGiven>().pop().map(|it| (it.actor, it.item)), Some((ann, bag)));
    game.world(|world| world.destroy(dream));
    assert_eq!([bag, hat].map(|it| place_of(&mut game, it)), [None, Some(ann)]);

    game.world(|world| world.insert(bob, Inventory { capacity: 0, max_weight: 0.0 }));
    game.run(bob, "quit");
    let heap = call(&mut game, SpawnCoins { at: yard, coins: 4 });
    [bag, heap, heap].into_iter().for_each(|item| call(&mut game, Deliver { item, to: bob }));
    assert_eq!((place_of(&mut game, bag), game.get(bob)), (Some(bob), Some(Purse { coins: 4 })));

    call(&mut game, Escrow { item: bag, from: bob });
    game.delete(bob);
    [bag, hat].into_iter().for_each(|item| call(&mut game, Deliver { item, to: bob }));
    assert!(!game.world(|world| Ok(world.exists(bag))));
    assert_eq!(place_of(&mut game, hat), Some(yard));
}

#[test]
fn news_reaches_a_player_however_absent() {
    let (mut game, ann, bob) = yard("");
    call(&mut game, TellOrMail::new(ann, "Sold", "Your hat is sold."));
    assert_eq!(game.read(ann), "Your hat is sold.");
    assert!(game.run(ann, "mail").starts_with("You have no letters."));

    game.drop_link(ann);
    call(&mut game, TellOrMail::new(ann, "é".repeat(99), format!("x{}", "é".repeat(4000))));
    for lot in 3..=102 {
        call(&mut game, TellOrMail::new(ann, format!("Lot {lot}"), "It is yours."));
    }
    game.restart();
    game.join("Ann");
    assert!(game.read(ann).contains("You have 102 unread letters."));
    assert!(game.run(ann, "mail").ends_with("makes room for 2 more letters."));
    assert_eq!(game.run(ann, "mail 2"), format!("{} (the game, just now)\n  é", "é".repeat(80)));
    game.run(ann, "mail delete 1");
    assert_eq!(game.run(ann, "mail 100"), "Lot 101 (the game, just now)\n  It is yours.");
    game.run(ann, "mail delete 1");
    assert!(
        game.run(ann, "mail")
            .ends_with("Lot 102 (the game, just now), unread\n`mail read NUMBER` shows one.")
    );

    game.delete(bob);
    call(&mut game, TellOrMail::new(bob, "", "Too late."));
}
