use std::time::Duration;

use mudhost_pack_api::Role;
use mudhost_stdlib_types::Purse;
use serde_json::json;

use super::{Mill, assert_has};

#[test]
fn a_tree_that_doubles_is_paused_until_it_is_changed_and_its_author_is_told() {
    let mut mill = Mill::new();
    mill.admin("@zone budget mill spawns=100");
    mill.save("breed", json!({ "on": "Tick", "for": "rat", "do": [{ "create": "rat" }] }));
    mill.build("@spawn p:rat");
    mill.game.ticks(12);
    // 128 rats each made one, and the 101st was undone.
    assert_eq!(mill.count("is=p:rat"), 228);
    for staff in [mill.bob, mill.eve] {
        assert_has(
            mill.game.read(staff),
            "p:tree breed was undone and is paused for passing its budget",
        );
    }
    assert_eq!(mill.game.verify(), Ok(()));
    mill.game.restart();
    mill.game.ticks(2);
    assert_eq!(mill.count("is=p:rat"), 228);
    mill.bob = mill.game.join_as("Bob", Role::Builder);
    assert_has(mill.game.read(mill.bob), "p:tree breed was undone");
    mill.save("breed", json!({ "on": "Tick", "for": "rat", "do": [{ "destroy": "$self" }] }));
    mill.game.ticks(1);
    assert_eq!(mill.count("is=p:rat"), 0);
}

#[test]
fn each_budget_undoes_and_pauses_the_tree_that_passes_it() {
    let again =
        json!({ "after": { "seconds": 100, "tree": "wreck", "with": { "what": "$self" } } });
    let price = json!({ "write": { "entity": "$self", "component": "Item", "field": "value", "value": "$self.Item.value + 40" } });
    let egg = json!({ "give_item": { "to": "$user", "template": "egg" } });
    let mut mill = Mill::new();
    mill.give_ann("wand");
    mill.admin("@set Ann Purse.coins 1000");
    for (budget, node, excess) in [
        ("coins=100", json!({ "give_money": { "to": "$user", "coins": 40 } }), "100 coins"),
        ("coins=100", json!({ "take_money": { "from": "$user", "coins": 40 } }), "100 coins"),
        ("coins=100", price, "100 coins"),
        ("coins=10", egg, "10 coins"),
        ("coins=default entities=4", json!({ "create": "rat" }), "4 entities made and still there"),
        ("entities=default calls=2", again, "2 delayed calls"),
    ] {
        mill.admin(&format!("@zone budget mill {budget}"));
        mill.enchant(json!([node, { "tell": { "to": "$user", "text": "Zap." } }]));
        let worked = [(); 4].map(|()| mill.game.run(mill.ann, "use wand").contains("Zap."));
        assert_eq!(worked, [true, true, false, false], "{budget}");
        assert_has(mill.game.read(mill.bob), &format!("with more than {excess}"));
        mill.game.tick_after(Duration::from_secs(3600));
    }
    assert_eq!(mill.game.get::<Purse>(mill.ann).unwrap().coins, 1000);
    assert_has(mill.game.run(mill.bob, "@zone budget mill calls=9"), "Only an admin");
    assert_has(mill.game.run(mill.bob, "@zone resume mill"), "with p:tree zap");
    assert_eq!(mill.game.verify(), Ok(()));
}

#[test]
fn runaway_work_pauses_the_builders_tree_and_fails_nothing_else() {
    let mut mill = Mill::new();
    mill.save("spin", json!({ "params": { "n": "number" }, "do": [] }));
    let call = json!({ "call": { "tree": "spin", "with": { "n": "$n - 1" } } });
    let fork = json!({ "if": { "test": "$n > 0", "then": [call, call] } });
    mill.save("spin", json!({ "params": { "n": "number" }, "do": [fork] }));
    let spin = json!([{ "call": { "tree": "spin", "with": { "n": 30 } } }]);
    let echo = json!([{ "damage": { "target": "$self", "amount": 0 } }]);
    mill.build("@spawn p:rat");
    mill.game.run(mill.ann, "kill rat");
    for (nodes, excess) in [(spin, "more than 50000 steps"), (echo, "nested more than 32 deep")] {
        mill.save("trap", json!({ "on": "DamageDealt.target", "for": "rat", "do": nodes }));
        mill.game.read(mill.ann);
        crate::until(&mut mill.game, mill.ann, "You slash");
        let notices = mill.game.notices();
        assert_eq!(notices.len(), 1, "{notices:?}");
        assert_has(&notices[0], "p:tree trap was undone and is paused");
        assert_has(&notices[0], excess);
    }
}

#[test]
fn the_owners_slip_is_paused_too() {
    let mut mill = Mill::new();
    let litter = json!([{ "create": "egg" }, { "create": "egg" }, { "create": "egg" }]);
    let tree = json!({ "on": "Tick", "for": "egg", "do": litter });
    assert_has(mill.offer(mill.eve, "lay", tree), r#""ok":true"#);
    mill.admin("@spawn p:egg 500");
    mill.game.ticks(5);
    assert_eq!(mill.count("is=p:egg"), 8000 + 19_998);
    assert_has(mill.game.read(mill.eve), "p:tree lay was undone and is paused");
}

#[test]
fn a_command_that_would_pass_a_budget_is_refused() {
    let mut mill = Mill::new();
    mill.build("@template p:box { Item = {}, Container = {}, Description.name = 'a box' }");
    mill.build("@set p:box Stocked.with [{ template = 'wand', count = 50 }]");
    for staff in [mill.bob, mill.eve] {
        assert_has(
            mill.game.run(staff, "@spawn p:box 1000"),
            "Nothing was changed. That would pass",
        );
    }
    mill.build("@template p:hoard { Item = {}, Purse.coins = 900000, Description.name = 'gold' }");
    for line in ["@spawn p:hoard", "@set p:loft Stocked.with [{ template = 'hoard' }]"] {
        assert_has(mill.game.run(mill.bob, line), "more than 100000 coins");
    }
    assert_eq!(mill.count("is=p:wand") + mill.count("is=p:hoard"), 0);
    mill.build("@spawn p:wand 1000\n@undo\n@spawn p:rat 100");
    assert_eq!(mill.game.notices(), [""; 0]);
}

#[test]
fn a_shop_gives_nothing_away_past_the_budget_and_fair_trade_is_free() {
    let mut mill = Mill::new();
    mill.admin("@zone budget mill coins=100\n@set Ann Purse.coins 1000");
    // The goods are not the zone's own.
    mill.admin("@set p:egg Item.value 40");
    mill.build("@set p:rat Shop.sells egg\n@spawn p:rat");
    for _ in 0..5 {
        mill.game.run(mill.ann, "list egg");
        assert_has(mill.game.run(mill.ann, "buy egg"), "You buy");
    }
    mill.build("@set p:rat Shop { charges = 0, pays = 0 }");
    let bought = [(); 3].map(|()| mill.game.run(mill.ann, "buy egg").contains("You buy"));
    assert_eq!(bought, [true, true, false]);
    assert_has(mill.game.read(mill.bob), "would pass its budget, with more than 100 coins");
}

#[test]
fn a_crowd_of_creatures_is_held_back_and_faults_nothing() {
    let mut mill = Mill::new();
    mill.build("@set p:rat Route { exits = ['down', 'up'], pace = 0, patrol = true }");
    mill.game.run(mill.bob, "@dig up attic");
    mill.build("@set p:attic Stocked.with [{ template = 'rat', count = 300 }]");
    mill.game.ticks(1);
    let moved = mill.count("is=p:rat Position=p:loft");
    assert!((10..200).contains(&moved), "{moved}");
    let notices = mill.game.notices();
    assert_eq!(notices.len(), 1, "{notices:?}");
    assert_has(&notices[0], "of p:mill are held back");
    assert_eq!(mill.game.verify(), Ok(()));
}

#[test]
fn a_crowd_of_followers_is_left_behind() {
    let mut mill = Mill::new();
    mill.build("@set p:loft Stocked.with [{ template = 'rat', count = 300 }]");
    mill.admin("@select where is=p:rat\n@set it Following Ann");
    assert_has(mill.game.run(mill.ann, "down"), "A yard");
    let followed = mill.count("is=p:rat Position=p:yard");
    assert!((10..200).contains(&followed), "{followed}");
}
