//! Builds each recipe of `docs/cookbook.md`, and plays its transcript.

use std::time::Duration;

use mudhost_testkit::{Game, Source};

const PAGE: &str = include_str!("../../../../docs/cookbook.md");
const PLAYERS: [&str; 3] = ["Ann", "Bob", "Cat"];

/// The first block in a language, or with `""` the transcript.
fn block<'r>(recipe: &'r str, language: &str) -> Option<&'r str> {
    let mut blocks = recipe.split("```").skip(1).step_by(2);
    blocks.find_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
}

fn play(recipe: &str) -> Game {
    let source = Source::new("recipe", block(recipe, "rust").expect("a recipe has code"));
    let build = source.dependency("stdlib = '1'").uses("../../packs/stdlib/types").build();
    let build = build.data("recipe.toml", block(recipe, "toml").unwrap_or_default());
    let mut game = Game::setup().pack("stdlib").build(&build).start();
    let players = PLAYERS.map(|name| game.join(name));
    for name in PLAYERS {
        game.admin(&format!("@set *{name} Purse.coins 100")).unwrap();
    }
    let transcript = block(recipe, "").expect("a recipe has a transcript");
    let (typed, later) = transcript.split_once("\n(").unwrap_or((transcript, ""));
    game.check(typed);
    if let Some((seconds, expected)) = later.split_once(" seconds later)\n") {
        let seconds = Duration::from_secs(seconds.parse().unwrap());
        // Enough ticks for a short walk.
        (0..8).for_each(|_| game.tick_after(seconds / 8));
        let mut told = String::new();
        for (name, player) in PLAYERS.into_iter().zip(players) {
            told.extend(game.read(player).lines().map(|line| format!("{name}| {line}\n")));
        }
        assert_eq!(told, expected);
    }
    game
}

fn recipes() -> impl Iterator<Item = &'static str> {
    PAGE.split("\n## ").skip(1)
}

#[test]
fn the_auction_moves_the_coins_and_the_item() {
    let mut game = play(recipes().next().unwrap());
    for (name, coins, lanterns) in
        [("Ann", 112, ""), ("Bob", 88, "two brass lanterns"), ("Cat", 100, "a brass lantern")]
    {
        let player = game.join(name);
        let held = game.run(player, "inventory");
        assert!(held.contains(&format!("{coins} coins")), "{held}");
        assert!(
            held.contains(lanterns) && held.contains("lantern") != lanterns.is_empty(),
            "{held}"
        );
    }
}

#[test]
fn every_other_recipe_plays_as_shown() {
    assert_eq!(recipes().skip(1).map(play).count() + 1, PAGE.matches("\n| [").count());
}
