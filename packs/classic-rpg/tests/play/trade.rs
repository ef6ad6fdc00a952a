use mudhost_pack_api::Entity;
use mudhost_stdlib_types::*;
use mudhost_testkit::Game;

use crate::{here, pack, yard};

const SHOP: &str = r#"
    Stocked.with = [{ template = "grocer" }]
    [template.grocer]
    Npc = {}
    Shop.sells = ["bun", "pearl", "basket", "stone"]
    Description.name = "the grocer"
    [template.bun]
    Item.value = 5
    Description.name = "a bun"
    [template.pearl]
    Item.value = 4000000000
    Description.name = "a pearl"
    [template.basket]
    Item.value = 10
    Container = {}
    Description.name = "a basket"
    [template.stone]
    Item.value = 0
    Description.name = "a stone"
    [template.sandwich]
    Item = {}
    Description.name = "a sandwich"
    [entity.recipe]
    Recipe = { makes = "sandwich", needs = ["bun", "bun", "stone"], at = "grocer" }
"#;

fn shop() -> (Game, Entity) {
    let (mut game, ann) = yard(SHOP);
    game.world(|world| world.insert(ann, Purse { coins: 200 }));
    (game, ann)
}

#[test]
fn odd_counts_and_prices_get_sensible_answers() {
    let (mut game, ann) = shop();
    game.check(
        "
        Ann> buy 0 buns
        COUNT must be at least 1, not `0`.
        Usage: buy [COUNT] THING
        Ann> buy -3 buns
        COUNT must be at least 1, not `-3`.
        Usage: buy [COUNT] THING
        Ann> buy 99999999999999999999999 buns
        COUNT must be at most 100, not `99999999999999999999999`.
        Usage: buy [COUNT] THING
        Ann> buy 100 pearls
        You need 400000000000 coins, and have only 200.
        Ann> buy 21 buns
        You can't carry any more.
        Ann> buy 0
        That is not for sale here. `list` shows what is.
        Ann> list bun
        You see nothing special about the bun.
        Weight: 1 lb. Worth: 5 coins.
        Ann> buy 3 buns
        You buy three buns for 15 coins.
        Ann> buy 4
        You buy a stone for 1 coin.
        Ann> sell stone
        This shop would give nothing for the stone.
        Ann> sell sword
        You must `remove` the notched sword first.
        Ann> buy basket
        You buy a basket for 10 coins.
        Ann> put bun in basket
        You put a bun in the basket.
        Ann> sell basket
        You must empty the basket first.
        Ann> sell bun
        You sell a bun for 2 coins.
        ",
    );
    assert_eq!(game.get(ann), Some(Purse { coins: 176 }));
    let negative = game.swap(&pack(&SHOP.replace("Item.value = 5", "Item.value = -5")));
    assert!(negative.unwrap_err().contains("value"));
}

#[test]
fn a_deal_left_half_done_changes_nothing_and_one_that_is_resumed_is_checked_again() {
    let (mut game, ann) = shop();
    game.run(ann, "buy 3 buns");
    assert_eq!(game.run(ann, "sell all"), "You would get 6 coins for three buns.");
    game.run(ann, "quit");
    game.join("Ann");
    assert!(game.run(ann, "yes").contains("no command"));

    game.run(ann, "sell all");
    let bun = here(&mut game, ann, "bun");
    game.drop_link(ann);
    game.world(|world| world.destroy(bun));
    game.join("Ann");
    assert!(game.run(ann, "yes").contains("You no longer have"));
    assert_eq!(game.run(ann, "i"), "You are carrying:\n  two buns\nYou have 185 coins.");

    game.run(ann, "sell all.bun");
    assert!(game.run(ann, "i").starts_with("You keep your things.\nYou are carrying:"));

    game.run(ann, "sell all.bun");
    game.restart_world();
    assert_eq!(game.run(ann, "y"), "You sell two buns for 4 coins.");
}

#[test]
fn crafting_uses_up_all_of_its_makings_or_none() {
    let (mut game, ann) = shop();
    game.run(ann, "buy bun");
    game.check(
        "
        Ann> recipes
        You can `craft`:
        a sandwich, from two buns and a stone, at the grocer
        Ann> craft sandwich
        You still need a bun and a stone.
        ",
    );
    for line in ["buy 2 buns", "buy stone", "n"] {
        game.run(ann, line);
    }
    assert_eq!(game.run(ann, "craft sand"), "You need to be at the grocer for that.");
    game.run(ann, "s");
    assert_eq!(game.run(ann, "craft sand"), "You make a sandwich from two buns and a stone.");
    let carried = game.run(ann, "i");
    assert!(carried.contains("a bun\n") && !carried.contains("stone"), "{carried}");
}

#[test]
fn a_number_in_a_name_is_no_count() {
    let (mut game, ann) = yard(&SHOP.replace("a stone", "a 10 foot pole"));
    game.world(|world| world.insert(ann, Purse { coins: 200 }));
    assert!(game.run(ann, "buy 10 foot pole").starts_with("You buy a 10 foot pole "));
    assert!(game.run(ann, "buy 2 10 foot poles").starts_with("You buy two 10 foot poles "));
}
