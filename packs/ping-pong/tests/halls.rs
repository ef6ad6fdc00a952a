use std::time::Duration;

use mudhost_pack_api::Entity;
use mudhost_testkit::Game;

fn everything(game: &mut Game) -> Vec<Entity> {
    game.world(|world| Ok(world.query::<()>().in_every_world().entities()))
}

#[test]
fn two_clones_play_their_own_rallies_through_swaps_and_restarts() {
    let mut game = Game::new(&["ping-pong"]);
    let (ann, bob) = (game.join("Ann"), game.join("Bob"));
    assert!(game.run(ann, "pingpong").starts_with("A ping-pong hall"));
    game.ticks(1);
    assert!(!game.run(bob, "pingpong").contains("Ann"));
    assert!(game.admin("who").unwrap().starts_with("2 players"));
    game.admin("@reload ping-pong").unwrap();
    game.restart_world();
    game.tick_after(Duration::from_secs(3));
    game.tick_after(Duration::from_secs(3));
    assert_eq!(game.read(ann), "1: ping!\n2: pong!\n3: ping!");
    assert_eq!(game.read(bob), "1: ping!\n2: pong!");

    assert_eq!(game.run(ann, "serve"), "You toss the ball up.");
    game.tick_after(Duration::from_secs(3));
    assert_eq!(game.read(ann), "Your bat swings, and the rally starts again.\n1: pong!");
    assert_eq!(game.read(bob), "3: ping!");

    let model = game.find("ping-pong:red-bat");
    assert!(game.world(|world| Ok(world.has_tag(model, "ball"))));
}

#[test]
fn a_hall_goes_with_its_visitor() {
    let mut game = Game::new(&["ping-pong"]);
    let (ann, bob) = (game.join("Ann"), game.join("Bob"));
    let before = everything(&mut game);
    game.run(ann, "pingpong");
    game.run(bob, "pingpong");
    assert_eq!(everything(&mut game).len(), before.len() + 8);
    assert!(game.run(ann, "pingpong").starts_with("The village square"));
    game.drop_link(bob);
    assert_eq!(everything(&mut game), before);
    assert_eq!(game.run(ann, "i"), "You are carrying:\n  a brass lantern");
}

#[test]
fn what_a_visitor_drops_in_the_hall_leaves_with_them() {
    let mut game = Game::new(&["ping-pong"]);
    let ann = game.join("Ann");
    for line in ["get bucket", "pingpong", "drop bucket", "pingpong"] {
        game.run(ann, line);
    }
    assert!(game.run(ann, "i").contains("a wooden bucket"));
}
