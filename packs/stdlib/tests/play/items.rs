use mudhost_stdlib_types::*;

use crate::yard;

const GEAR: &str = r#"
    Stocked.with = [{ template = "bag" }, { template = "sack" }, { template = "gem" }, { template = "anvil" }, { template = "cap" }, { template = "helm" }, { template = "axe" }]
    [template.bag]
    Item = {}
    Container = { capacity = 2, max_weight = 10 }
    Description.name = "a bag"
    [template.sack]
    Item = {}
    Container.max_weight = 200
    Description.name = "a sack"
    [template.gem]
    Item = { weight = 0.5, value = 9 }
    Description.name = "a gem"
    [template.anvil]
    Item.weight = 100
    Description.name = "an anvil"
    [template.cap]
    Item = {}
    Wearable.slot = "stdlib:head"
    Bonus.armor = 1
    Description.name = "a cap"
    [template.helm]
    templates = ["cap"]
    Bonus = { armor = 3, resist.fire = 10 }
    Description.name = "a helm"
    [template.axe]
    Item = {}
    Wearable.slot = "stdlib:weapon"
    Weapon = { min = 4, max = 9, verb = "chop" }
    Bonus.damage = 1
    Description.name = "an axe"
"#;

#[test]
fn containers_take_what_fits_and_never_themselves() {
    let (mut game, ann, bob) = yard(GEAR);
    game.run(bob, "quit");
    game.run(ann, "get all");
    game.check(
        "
        Ann> put bag in bag
        You can't put the bag inside itself.
        Ann> put bag in sack
        You put a bag in the sack.
        Ann> put sack in bag
        You can't put the sack inside something that is inside it.
        Ann> put gem in bag
        You put a gem in the bag.
        Ann> get gem from bag
        You take a gem from the bag.
        Ann> get bag sack
        You take a bag from the sack.
        Ann> put the sack into my bag
        You put a sack in the bag.
        Ann> put anvil bag
        The bag can't take that much weight.
        Ann> put gem in cap
        The cap isn't a container.
        Ann> put all in bag
        You put a gem in the bag.
        The bag has no room for more.
        Ann> look in bag
        The bag holds:
        a sack
        a gem
        Ann> get cap from bag
        There is nothing like that in the bag.
        Ann> get all out of bag
        You take a sack from the bag.
        You take a gem from the bag.
        Ann> get all bag
        The bag is empty.
        Ann> examine gem
        You see nothing special about the gem.
        Weight: 0.5 lb. Worth: 9 coins.
        ",
    );
    game.run(ann, "put bag in sack");
    let bag = game.world(|world| {
        Ok(world.call(Belongings { entity: ann, item: world.find("p:bag").unwrap() })?[0])
    });
    assert_eq!(
        game.run(ann, &format!("put sack in {bag}")),
        "You can't put the sack inside something that is inside it."
    );
}

#[test]
fn weight_and_number_limit_what_is_carried_or_given() {
    let (mut game, ann, bob) = yard(GEAR);
    game.world(|world| world.insert(bob, Inventory { capacity: 2, max_weight: 50.0 }));
    game.check(
        "
        Bob> get anvil
        You can't carry that much weight.
        Ann> get anvil
        You take an anvil.
        Bob| Ann takes an anvil.
        Bob> get anvil
        You can't see that here.
        Ann> give anvil to bob
        Bob can't carry that much weight.
        Bob> get all
        You take a bag.
        You take a sack.
        You can't carry any more.
        Ann| Bob takes a bag.
        Ann| Bob takes a sack.
        Bob> give ann the bag
        You give a bag to Ann.
        Ann| Bob gives a bag to you.
        Ann> i
        You are carrying:
        a bag
        an anvil
        That is 2 of 20 things, and 101 of 120 pounds.
        ",
    );
    let anvil = game.events::<ItemPickedUp>()[0].clone();
    assert_eq!((anvil.actor, game.events::<ItemGiven>().len()), (ann, 1));
}

#[test]
fn what_is_worn_counts_and_comes_off_when_it_moves() {
    let (mut game, ann, bob) = yard(GEAR);
    game.run(bob, "quit");
    game.run(ann, "get all");
    game.check(
        "
        Ann> wear all
        You put on a cap.
        You wield an axe.
        Ann> wield cap
        You are already using the cap.
        Ann> wear gem
        You can't wear the gem.
        Ann> hold gem
        It is enough to carry the gem.
        Ann> wear helm
        You take off a cap.
        You put on a helm.
        Ann> drop helm
        You must `remove` the helm first.
        Ann> eq
        You are using:
        Weapon: an axe
        Head: a helm
        Ann> take the helm off
        You take off a helm.
        Ann> put helm down
        You drop a helm.
        Ann> pick up helm
        You take a helm.
        Ann> put on helm
        You put on a helm.
        Ann> remove cap
        You aren't wearing or wielding that.
        ",
    );
    let Rating { combat, weapon, .. } = game.world(|world| world.call(Rate { entity: ann }));
    assert_eq!(
        (combat.min, combat.max, &*combat.verb, combat.armor, combat.resist["fire"]),
        (5, 10, "chop", 3, 10)
    );
    game.run(ann, "drop all");
    let room = game.find("p:yard");
    game.world(|world| world.link(weapon.unwrap(), Position::default(), room));
    assert_eq!(game.run(ann, "remove all"), "You take off a helm.");
    assert_eq!(game.get::<Worn>(weapon.unwrap()), None);
}

#[test]
fn coins_are_neither_made_nor_lost() {
    let (mut game, ann, bob) = yard(GEAR);
    game.world(|world| world.insert(ann, Purse { coins: 10 }));
    game.check(
        "
        Ann> give 0 coins to bob
        You need to give a number above zero.
        Ann> give -5 coins to bob
        You need to give a number above zero.
        Ann> give 1.5 coins to bob
        Coins come only whole.
        Ann> give 99999999999999999999999 coins to bob
        You have only 10 coins.
        Ann> give 1 coin to gem
        The gem won't take it.
        Ann> give 3 coins to bob
        You give 3 coins to Bob.
        Bob| Ann gives 3 coins to you.
        Ann> put 2 gold in bag
        You put 2 coins in the bag.
        Bob| Ann puts 2 coins in the bag.
        Bob> get coins from bag
        You take 2 coins from the bag.
        Ann| Bob takes 2 coins from the bag.
        Bob> drop all coins
        You drop 5 coins.
        Ann| Bob drops 5 coins.
        Bob> drop 1 coin
        You have no coins.
        ",
    );
    game.world(|world| world.insert(bob, Purse { coins: u64::MAX }));
    assert_eq!(game.run(bob, "get coins"), "No purse holds that much.");
    game.run(ann, "get money");
    assert_eq!(game.run(ann, "i"), "You are carrying nothing.\nYou have 10 coins.");
}

#[test]
fn ten_thousand_things_are_told_in_a_few_lines() {
    let data = "Stocked.with = [{ template = 'pebble', count = 10000 }]\n[template.pebble]\nItem.weight = 0\nDescription.name = 'a pebble'";
    let (mut game, ann, bob) = yard(data);
    assert!(game.run(ann, "look").contains("\n10000 pebbles are here.\n"));
    assert_eq!(game.run(ann, "get all"), "You take 20 pebbles.\nYou can't carry any more.");
    game.world(|world| world.insert(bob, Inventory { capacity: u32::MAX, max_weight: 1.0 }));
    game.read(bob);
    assert_eq!(game.run(bob, "get all"), "You take 9980 pebbles.");
    assert_eq!(game.read(ann), "Bob takes 9980 pebbles.");
    assert_eq!(game.world(|world| Ok(world.sources::<Position>(bob).len())), 9980);
}

#[test]
fn a_gift_is_typed_in_either_order_with_or_without_to() {
    let (mut game, ann, bob) = yard(
        "Stocked.with = [{ template = 'key', count = 5 }]
        [template.key]
        Item = {}
        Description.name = 'an iron key to the cellar'",
    );
    game.run(ann, "get all");
    for line in [
        "iron key to bob",
        "key Bob",
        "bob key",
        "bob the key to the cellar",
        "key to cellar TO bob",
    ] {
        let told = game.run(ann, &format!("give {line}"));
        assert_eq!(told, "You give an iron key to the cellar to Bob.", "{line}");
    }
    game.world(|world| world.insert(bob, Purse { coins: 2 }));
    assert_eq!(game.run(bob, "give ann 2 coins").lines().last(), Some("You give 2 coins to Ann."));
    assert_eq!(game.run(bob, "give key to cat"), "You can't see that here.");
    assert_eq!(game.run(bob, "give key"), "SOMEBODY is missing.\nUsage: give THING [to] SOMEBODY");
}
