//! `help building`, typed as it is shown.

use mudhost_pack_api::{Entity, Role};
use mudhost_testkit::Game;

use crate::until;

/// Types a line, and then the indented lines of any help that it shows. Returns each with its reply.
fn follow(game: &mut Game, builder: Entity, line: &str) -> Vec<(String, String)> {
    let reply = game.run(builder, line);
    let mut typed = vec![(line.to_string(), reply.clone())];
    if line.starts_with("help ") {
        let shown: Vec<_> = reply.lines().filter_map(|it| it.strip_prefix("  ")).collect();
        assert!(!shown.is_empty(), "{line}: {reply}");
        for line in shown {
            assert!(line.len() < 78, "a terminal would wrap {line:?}");
            typed.extend(follow(game, builder, line));
        }
    }
    typed
}

#[track_caller]
fn says(game: &mut Game, player: Entity, line: &str, part: &str) {
    let reply = game.run(player, line);
    assert!(reply.contains(part), "{line}: {part:?} is not in:\n{reply}");
}

#[test]
fn a_builder_with_one_zone_makes_the_mill_and_a_player_plays_it() {
    // The starter has keys of the same names.
    let mut game = Game::new(&["starter", "gods"]);
    let (ann, bob) = (game.join("Ann"), game.join_as("Bob", Role::Builder));
    game.admin("@zone new mill").unwrap();
    game.admin("@grant Bob zone mill:zone").unwrap();

    let typed = follow(&mut game, bob, "help building");
    let transcript: String =
        typed.iter().map(|(line, reply)| format!("> {line}\n{reply}\n")).collect();
    let audit = game.admin("@audit 1000 Bob").unwrap();
    assert!(
        audit.contains("@undo") && !audit.contains("failed") && !audit.contains("denied"),
        "{audit}\n{transcript}"
    );
    assert!(!transcript.contains("Warning"), "{transcript}");
    let pages: Vec<_> = typed.iter().filter(|it| it.0.starts_with("help building ")).collect();
    for pair in pages.windows(2) {
        assert!(pair[0].1.ends_with(&format!("Next: `{}`.", pair[1].0)), "{}", pair[0].1);
    }
    for (line, part) in [
        ("look millstone", "It has not turned for years."),
        ("open hatch", "You open the hatch."),
        ("look", "A miller is here."),
        ("list", "a loaf, 6 coins"),
        ("@tree try", "The trial succeeded."),
        ("@preview move sack", "steps lead down"),
        ("@trace move sack", "move-sack"),
        ("@undo", "Undone: @set miller"),
        ("@edits", "mill:move-sack"),
    ] {
        assert!(typed.iter().any(|it| it.0 == line && it.1.contains(part)), "{line}: {part}");
    }

    says(&mut game, bob, "@tree open greet", "The tree mill:greet");
    says(&mut game, bob, "@zone reset mill:zone", "mill:zone");
    let cat = game.join_as("Cat", Role::Admin);
    for line in ["@goto Ann", "@link mill mill:floor", "@zone open mill", "quit"] {
        game.run(cat, line);
    }
    game.run(bob, "quit");
    for (line, part) in [
        ("help building", "There is no help"),
        ("mill", "The miller says, \"Mind the rats.\""),
        ("talk to miller", "New quest: Rats in the loft. Kill them. (0 of 2)"),
        ("talk to miller", "Fresh bread!"),
        ("open hatch", "The hatch is locked."),
        ("down", "You can't go that way."),
        ("push sack", "Behind it, steps lead down."),
        ("down", "The cellar"),
        ("get key", "You take an iron key."),
        ("up", "The mill floor"),
        ("open hatch", "You open the hatch."),
        ("up", "Two mill rats are here."),
    ] {
        says(&mut game, ann, line, part);
    }
    for news in ["(1 of 2)", "You receive 10 coins."] {
        if !game.run(ann, "kill rat").contains(news) {
            until(&mut game, ann, news);
        }
    }
    game.run(ann, "down");
    says(&mut game, ann, "buy loaf", "6 coins");
    says(&mut game, ann, "inventory", "a loaf");
}
