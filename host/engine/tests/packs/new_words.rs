//! Commands that yield to what a game already has.

use mudhost_testkit::Role;

use crate::{assert_has, game, pack};

/// The commands that yield come first, where they would otherwise win every prefix.
const WORDS: &str = r#"
    for name in ["pour", "pick", "dive", "fill", "sip", "wash"] {
        pack.command(name, move |world, _| say(world, format!("new {name}"))).yields();
    }
    for name in ["pounce", "pickpocket", "@remake"] {
        pack.command(name, move |world, _| say(world, format!("old {name}")));
    }
    pack.command("drink", |world, _| say(world, "old drink")).alias("sip");
    pack.on(|world, typed: &mut Event<LineTyped>| {
        if typed.line == "fill" || typed.line == "@accept alias" { typed.line = "drink".into(); }
        Ok(())
    });
    pack.on(|world, unknown: &mut Event<CommandUnknown>| {
        if unknown.word == "dive" || unknown.word == "@accept" && unknown.args == "exit" {
            unknown.cancel();
            say(world, "old exit")?;
        }
        Ok(())
    });
    pack.on(|world, unknown: &mut Event<CommandUnknown>| { unknown.cancel(); say(world, "Huh?") });
"#;

#[test]
fn a_new_command_runs_only_where_the_game_has_no_use_for_the_word() {
    let mut game = game(&[&pack("words", "", WORDS)]);
    let ann = game.join_as("Ann", Role::Admin);
    for (line, answer) in [
        ("pour", "new pour"),
        ("wa", "new wash"),
        ("pou", "old pounce"),
        ("pick", "old pickpocket"),
        ("sip", "old drink"),
        ("fill", "old drink"),
        ("dive", "old exit"),
        ("words:dive", "new dive"),
        ("words:pick", "new pick"),
        ("xyzzy", "Huh?"),
        ("@remake", "old @remake"),
        ("host:@remake well", "Nothing is called `well`."),
        ("@json @remake well", r#"{"error":"Nothing is called `well`.","ok":false}"#),
        ("@accept alias", "old drink"),
        ("@accept exit", "old exit"),
        ("@accept", "Usage: @accept PACK CODE"),
    ] {
        assert_eq!(game.run(ann, line), answer, "{line}");
    }
    game.run(ann, "@alias @accept pounce");
    assert_eq!(game.run(ann, "@accept"), "old pounce");

    let bob = game.join("Bob");
    game.admin("@grant Bob @remake").unwrap();
    assert_eq!(game.run(bob, "@remake"), "old @remake");
    assert_eq!(game.run(bob, "host:@remake well"), "Huh?");
    assert_eq!(game.run(bob, "@accept exit"), "old exit");
    let denied = game.admin("@audit denied").unwrap();
    assert_has(&denied, &["Bob denied: host:@remake well"]);
    assert!(!denied.contains("@accept"), "{denied}");
}
