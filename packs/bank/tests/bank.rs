use mudhost_pack_api::{Entity, Role};
use mudhost_stdlib_types::{Position, Purse};
use mudhost_testkit::{Build, Game};

const DATA: &str = r#"
    [entity.hall]
    Room = {}
    Bank = {}
    Description.name = "A hall"
    [entity.crown]
    Item = {}
    Description.name = "a crown"
    [template.bag]
    Item = {}
    Container = {}
    Stocked.with = [{ template = "hat", count = 2 }]
    Description.name = "a bag"
    [template.hat]
    Item = {}
    Wearable.slot = "stdlib:head"
    Description.name = "a hat"
    [template.ring]
    Item = {}
    Description.name = "a ring"
    [tree.curse]
    on = "ItemDropped.item"
    for = "ring"
    do = [{ fail = true, refusal = "It sticks to your hand." }]
"#;

/// Ann, who has a lantern, 100 coins, and a bag with two hats.
fn start(settings: &str) -> (Game, Entity) {
    let manifest = "name = 'p'\nversion = '1.0.0'\ndependencies.bank = '1'";
    let pack = Build::from_manifest("p", manifest).data("a.toml", DATA);
    let config = format!("[packs.bank]\n{settings}");
    let mut game = Game::setup().pack("bank").build(&pack).config(&config).start();
    let ann = game.join("Ann");
    game.world(|world| world.insert(ann, Purse { coins: 100 }));
    give(&mut game, ann, "p:bag");
    (game, ann)
}

fn give(game: &mut Game, to: Entity, template: &str) -> Entity {
    let template = game.find(template);
    game.world(|world| {
        let item = world.spawn_from(template)?;
        world.link(item, Position::default(), to).map(|()| item)
    })
}

#[track_caller]
fn check(game: &mut Game, player: Entity, script: &[(&str, &str)]) {
    for (line, expected) in script {
        let answer = game.run(player, line);
        assert!(answer.contains(expected), "{line}: {answer}");
    }
}

#[test]
fn coins_go_in_and_out_and_none_is_lost() {
    let (mut game, ann) = start("");
    let bob = game.join("Bob");
    game.read(bob);
    check(
        &mut game,
        ann,
        &[
            ("deposit 50", "You deposit 50 coins, and have 50 coins in the bank."),
            ("deposit 51 coins", "have only 50"),
            ("deposit -5", "AMOUNT must be at least 1"),
            ("deposit fifty", "For coins, type `deposit 50`"),
            ("withdraw 51", "You have 50 coins in the bank."),
            ("withdraw 1 coin", "and have 49 coins"),
            ("deposit all coins", "You deposit 51 coins, and have 100"),
        ],
    );
    game.world(|world| world.insert(ann, Purse { coins: u64::MAX }));
    check(
        &mut game,
        ann,
        &[
            ("deposit all coins", "The bank can't hold so much."),
            ("withdraw 40", "and have 60 coins"),
            ("inventory", "  40 coins"),
        ],
    );
    assert_eq!(game.get(ann), Some(Purse { coins: u64::MAX }));
    assert_eq!([game.read(bob), game.run(bob, "balance")], ["", "You have no coins in the bank."]);
}

#[test]
fn items_are_stored_within_limits() {
    let (mut game, ann) = start("capacity = 4");
    give(&mut game, ann, "p:ring");
    give(&mut game, ann, "p:hat");
    game.admin("@poke p:crown Position *Ann").unwrap();
    check(
        &mut game,
        ann,
        &[
            ("wear hat", "hat"),
            ("deposit hat", "You must `remove` the hat first."),
            ("deposit ring", "It sticks to your hand."),
            ("put crown in bag", "crown"),
            ("deposit bag", "The bank won't take the crown."),
            ("get crown from bag", "crown"),
            ("deposit all", "You deposit a brass lantern and a bag."),
            ("remove hat", "hat"),
            ("deposit hat", "Your vault has room for only 4 things."),
            ("balance", "That is 4 of 4 things."),
            ("withdraw hat", "You have nothing like that in the bank."),
        ],
    );
    game.admin("@set *Ann Inventory.capacity 4").unwrap();
    check(
        &mut game,
        ann,
        &[
            ("withdraw bag", "You withdraw a bag."),
            ("withdraw lantern", "You can't carry any more."),
            ("look in bag", "two hats"),
        ],
    );
}

#[test]
fn what_falls_from_a_destroyed_bag_stays_in_the_vault() {
    let (mut game, ann) = start("");
    let bag = give(&mut game, ann, "p:bag");
    check(&mut game, ann, &[("put 30 coins in 2.bag", "30 coins"), ("deposit 2.bag", "a bag")]);
    game.world(|world| world.destroy(bag));
    check(&mut game, ann, &[("withdraw all", "some loose coins.\nYou withdraw two hats.")]);
    assert_eq!(game.get(ann), Some(Purse { coins: 100 }));
}

#[test]
fn it_is_shut_in_fights_and_copied_worlds_and_can_be_confined() {
    let (mut game, ann) = start("only_in_banks = true");
    check(&mut game, ann, &[("deposit 1", "You must be in a bank"), ("balance", "no coins")]);
    game.admin("@poke *Ann Position p:hall").unwrap();
    check(&mut game, ann, &[("deposit bag", "You deposit a bag.")]);
    game.world(|world| world.tag(ann, "fighting"));
    check(&mut game, ann, &[("withdraw bag", "in a fight")]);
    let arena = game.world(|world| {
        let arena = world.create_world()?;
        world.untag(ann, "fighting");
        world.move_to_world(ann, arena).map(|()| arena)
    });
    check(&mut game, ann, &[("withdraw bag", "from here"), ("balance", "holds a bag")]);
    game.world(|world| world.destroy(arena));
    check(&mut game, ann, &[("balance", "holds a bag. That is 3 of")]);
}

#[test]
fn deposits_outlast_a_rename_and_a_purge_but_not_their_owner() {
    let (mut game, ann) = start("");
    let lantern = give(&mut game, ann, "stdlib:lantern");
    check(&mut game, ann, &[("deposit 60", "60"), ("deposit 2 lanterns", "two brass lanterns")]);
    game.rename(ann, "Anna");
    for line in ["@unload p bank", "@purge bank", "@load bank"] {
        game.admin(line).unwrap();
    }
    check(&mut game, ann, &[("balance", "60 coins in the bank.\nYour vault holds two brass")]);
    game.delete(ann);
    assert!(!game.world(|world| Ok(world.exists(lantern))));
}

#[test]
fn a_builder_cannot_fill_an_account() {
    let (mut game, _) = start("");
    let bob = game.join_as("Bob", Role::Builder);
    game.admin("@grant Bob zone p").unwrap();
    check(&mut game, bob, &[("@set p:crown Savings.coins 5", "only an admin")]);
}

#[test]
fn a_restore_doubles_nothing() {
    let mut game = Game::new(&["stdlib"]);
    let ann = game.join("Ann");
    game.world(|world| world.insert(ann, Purse { coins: 100 }));
    game.ticks(2);
    game.swap(&Build::of("bank")).unwrap();
    check(&mut game, ann, &[("deposit 10", "10"), ("deposit lantern", "lantern")]);
    game.ticks(2);
    check(&mut game, ann, &[("deposit 20", "30")]);
    // The second moment is before the game had a bank.
    for (tick, purse, saved) in [(3, 90, "10 coins"), (1, 100, "no coins")] {
        game.admin(&format!("@restore Ann from tick={tick}")).unwrap();
        game.admin("@restore Ann apply").unwrap();
        assert_eq!(game.get(ann), Some(Purse { coins: purse }));
        check(&mut game, ann, &[("balance", saved), ("balance", "1 of 100"), ("i", "nothing")]);
    }
}

#[test]
fn a_deleted_character_is_restored_with_what_it_had_banked() {
    let (mut game, ann) = start("");
    check(
        &mut game,
        ann,
        &[("deposit 70 coins in bank", "70"), ("deposit lantern in bank", "lantern")],
    );
    game.ticks(2);
    game.delete(ann);
    let ann = game.join("Ann");
    game.admin("@restore Ann from tick=1").unwrap();
    game.admin("@restore Ann apply").unwrap();
    let expected = [
        ("bank", "70 coins"),
        ("bank", "1 of 100"),
        ("withdraw lantern from bank", "You withdraw a brass lantern."),
    ];
    check(&mut game, ann, &expected);
}

#[test]
fn the_purse_and_the_savings_are_restored_together_whichever_is_named() {
    for part in ["Purse", "Savings"] {
        let (mut game, ann) = start("");
        check(&mut game, ann, &[("deposit 10", "10")]);
        game.ticks(2);
        check(&mut game, ann, &[("deposit 40", "50")]);
        game.admin("@restore Ann from tick=1").unwrap();
        game.admin(&format!("@restore Ann apply {part}")).unwrap();
        assert_eq!(game.get(ann), Some(Purse { coins: 90 }));
        check(&mut game, ann, &[("balance", "You have 10 coins")]);
    }
}
