use std::time::Duration;

use mudhost_pack_api::Entity;
use mudhost_stdlib_types::{Container, Find, Pay, Position, Purse};
use mudhost_testkit::Game;

const TERM: Duration = Duration::from_secs(900);

/// Ann has offered her lantern for 10 coins, and everybody has 100.
fn offered() -> (Game, [Entity; 3], Entity) {
    let mut game =
        Game::setup().pack("auction").config("[packs.auction]\nlots_per_seller = 2").start();
    let players = ["Ann", "Bob", "Cat"].map(|name| game.join(name));
    game.world(|world| players.iter().try_for_each(|&it| world.insert(it, Purse { coins: 100 })));
    let lantern = game.world(|world| Ok(world.sources::<Position>(players[0])[0]));
    game.check(
        "
        Ann> auction sell lantern for 10 coins
        You offer a brass lantern as lot 1, for 10 coins or more.
        Bob| Ann offers a brass lantern. `bid 1 10` bids for it.
        Cat| Ann offers a brass lantern. `bid 1 10` bids for it.
        ",
    );
    (game, players, lantern)
}

fn purses<const N: usize>(game: &mut Game, players: [Entity; N]) -> [u64; N] {
    players.map(|it| game.get::<Purse>(it).unwrap().coins)
}

fn holder(game: &mut Game, item: Entity) -> Option<Entity> {
    game.world(|world| Ok(world.target::<Position>(item)))
}

#[test]
fn the_highest_bid_wins_and_the_others_are_refunded() {
    let (mut game, players @ [ann, bob, _], lantern) = offered();
    game.check(
        "
        Bob> auction
        Lot 1 (a brass lantern) from Ann: bids start at 10 coins. 15 min left.
        Bob> bid 1 9
        Bids start at 10 coins.
        Bob> bid 1 lots
        AMOUNT must be a whole number, not `lots`.
        Usage: bid [on] [lot] NUMBER AMOUNT [coins]
        bid AMOUNT [coins] on|for [lot] NUMBER
        Bob> bid 2 10
        Lot 2 is not open. `auction` lists those that are.
        Ann> bid 1 10
        You can't bid for your own lot.
        Cat> bid on 1 10 coins
        Lot 1 (a brass lantern): you bid 10 coins.
        Ann| Lot 1 (a brass lantern) has a bid of 10 coins.
        Bob> bid 1 10
        You must bid more than 10 coins.
        Bob> bid 1 101
        You need 101 coins, and have only 100.
        Bob> bid 1 60
        Lot 1 (a brass lantern): you bid 60 coins.
        Ann| Lot 1 (a brass lantern) has a bid of 60 coins.
        Cat| Lot 1 (a brass lantern) has a higher bid. You get 10 coins back.
        Bob> bid 70 on lot 1
        Lot 1 (a brass lantern): you bid 70 coins.
        Ann| Lot 1 (a brass lantern) has a bid of 70 coins.
        Ann> auction cancel 1
        It has a bid, so it is too late to take it back.
        ",
    );
    let shown = game.run(bob, "auction show 1");
    assert!(shown.starts_with(&game.run(bob, "examine lantern")), "{shown}");
    assert_eq!(purses(&mut game, players), [100, 30, 100]);
    game.tick_after(TERM);
    assert_eq!(game.read(ann), "Lot 1 (a brass lantern) is sold to Bob for 70 coins.");
    assert_eq!(
        (purses(&mut game, players), holder(&mut game, lantern)),
        ([170, 30, 100], Some(bob))
    );
    assert!(game.run(bob, "auction").starts_with("Nothing is for sale."));
    game.verify().unwrap();
}

#[test]
fn a_lot_closes_on_time_though_the_game_was_down_and_everybody_is_away() {
    let (mut game, players @ [_, bob, _], lantern) = offered();
    game.run(bob, "bid 1 20");
    players.iter().for_each(|&it| _ = game.run(it, "quit"));
    game.restart_after(TERM);
    game.ticks(1);
    assert_eq!(
        (purses(&mut game, players), holder(&mut game, lantern)),
        ([120, 80, 100], Some(bob))
    );
    game.join("Bob");
    assert!(game.run(bob, "mail read 1").contains("is yours for 20 coins"));
}

#[test]
fn a_deleted_bidder_loses_the_bid_and_a_deleted_seller_still_sells() {
    let (mut game, [ann, bob, cat], lantern) = offered();
    game.run(bob, "bid 1 50");
    game.delete(bob);
    game.delete(ann);
    game.check(
        "
        Cat> auction
        Lot 1 (a brass lantern): bids start at 10 coins. 15 min left.
        Cat> bid 1 10
        Lot 1 (a brass lantern): you bid 10 coins.
        ",
    );
    game.tick_after(TERM);
    assert_eq!((purses(&mut game, [cat]), holder(&mut game, lantern)), ([90], Some(cat)));

    let (mut game, [ann, ..], lantern) = offered();
    game.delete(ann);
    game.tick_after(TERM);
    assert!(!game.world(|world| Ok(world.exists(lantern))));
}

#[test]
fn what_does_not_sell_goes_back() {
    let (mut game, players @ [ann, bob, _], lantern) = offered();
    game.tick_after(TERM);
    assert_eq!(game.read(ann), "Lot 1 (a brass lantern) did not sell. It is back in your hands.");
    game.run(ann, "auction sell lantern 5");
    game.check(
        "
        Bob> auction cancel 2
        That lot is not yours.
        Ann> auction cancel 2
        Lot 2 (a brass lantern) is withdrawn. It is back in your hands.
        ",
    );
    game.run(ann, "auction sell lantern 5");
    game.run(bob, "bid 3 5");
    game.admin("@unload auction").unwrap();
    assert_eq!((purses(&mut game, players), holder(&mut game, lantern)), ([100; 3], Some(ann)));

    game.admin("@load auction").unwrap();
    game.run(ann, "auction sell lantern 5");
    game.run(bob, "bid 4 5");
    game.world(|world| world.destroy(lantern));
    game.tick_after(TERM);
    assert_eq!(game.read(bob), "Lot 4 is called off, as it is gone. You get 5 coins back.");
    assert_eq!(purses(&mut game, players), [100; 3]);
}

#[test]
fn a_full_purse_holds_up_no_sale() {
    let (mut game, [ann, bob, _], lantern) = offered();
    game.run(bob, "bid 1 20");
    game.world(|world| world.call(Pay::to(ann, u64::MAX - 100)));
    game.tick_after(TERM);
    assert_eq!(holder(&mut game, lantern), Some(bob));
    assert!(game.run(ann, "inventory").contains("\n  20 coins"));
}

#[test]
fn a_seller_has_only_so_many_lots_and_no_bag_hides_its_contents() {
    let (mut game, [ann, bob, _], _) = offered();
    game.run(bob, "get bucket");
    game.world(|world| {
        let bucket = world.call(Find::new(bob, "bucket"))?[0];
        world.insert(bucket, Container { capacity: 5, max_weight: 50.0 })
    });
    game.run(bob, "put lantern in bucket");
    assert_eq!(game.run(bob, "auction sell bucket 5"), "You must empty the wooden bucket first.");
    for line in ["get lantern from bucket", "give all to ann"] {
        game.run(bob, line);
    }
    game.check(
        "
        Ann> auction sell bucket 5
        You offer a wooden bucket as lot 2, for 5 coins or more.
        ",
    );
    assert_eq!(game.run(ann, "auction sell lantern 5"), "You have as many lots open as you may.");
}

#[test]
fn a_restore_neither_loses_nor_doubles_a_bid() {
    // The moments are before Bob's bid, and while it was the highest.
    for (tick, is_outbid, purse, lots) in [
        (1, false, 100, "bids start at"),
        (3, false, 50, "Bob bids 50"),
        (3, true, 100, "Cat bids 60"),
    ] {
        let (mut game, [_, bob, cat], _) = offered();
        game.ticks(2);
        game.run(bob, "bid 1 50");
        game.ticks(2);
        game.run(cat, if is_outbid { "bid 1 60" } else { "drop lantern" });
        game.admin(&format!("@restore Bob from tick={tick}")).unwrap();
        game.admin("@restore Bob apply").unwrap();
        assert_eq!(purses(&mut game, [bob]), [purse]);
        assert!(game.run(bob, "auction").contains(lots));
    }
}

#[test]
fn an_admin_who_destroys_a_lot_or_cancels_its_timer_costs_nobody_anything() {
    let (mut game, players @ [ann, bob, _], lantern) = offered();
    game.run(bob, "bid 1 20");
    let lot = holder(&mut game, lantern).unwrap();
    game.admin(&format!("@destroy {lot}")).unwrap();
    assert_eq!((purses(&mut game, players), holder(&mut game, lantern)), ([100; 3], Some(ann)));

    game.run(ann, "auction sell lantern 5");
    game.run(bob, "bid 2 20");
    game.admin("@timers cancel all Close").unwrap();
    game.tick_after(TERM);
    assert_eq!(
        (purses(&mut game, players), holder(&mut game, lantern)),
        ([120, 80, 100], Some(bob))
    );
}

#[test]
fn a_purge_loses_no_item_and_no_bid() {
    let (mut game, players @ [ann, bob, _], lantern) = offered();
    game.run(bob, "bid 1 20");
    // This hides the lot from the unload hook, which a start without the pack does not run.
    let lot = holder(&mut game, lantern).unwrap();
    for line in [&format!("@unset {lot} Lot"), "@unload auction", "@purge auction"] {
        game.admin(line).unwrap();
    }
    assert_eq!(
        (purses(&mut game, players), holder(&mut game, lantern)),
        ([100, 80, 100], Some(lot))
    );
    game.admin("@load auction").unwrap();
    assert_eq!((purses(&mut game, players), holder(&mut game, lantern)), ([100; 3], Some(ann)));
}

#[test]
fn restoring_only_the_purse_doubles_no_bid() {
    let (mut game, [_, bob, _], _) = offered();
    game.ticks(2);
    game.run(bob, "bid 1 50");
    game.admin("@restore Bob from tick=1").unwrap();
    game.admin("@restore Bob apply Purse").unwrap();
    assert_eq!(purses(&mut game, [bob]), [100]);
    assert!(game.run(bob, "auction").contains("bids start at"));
}
