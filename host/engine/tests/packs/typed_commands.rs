use serde_json::json;

use crate::{assert_has, game, pack, source};

const ITEMS: &str = r#"
    #[derive(Argument, Debug)] enum Hand { Rock, WetPaper }
    struct Even(u32);
    impl Argument for Even {
        const SYNTAX: Syntax = u32::SYNTAX;
        fn read(world: &mut World, actor: Entity, words: &str) -> Outcome<Self> {
            world.tell(actor, "Counting.");
            words.parse().ok().filter(|it| it % 2 == 0).map(Self).or_refuse("That is odd.")
        }
    }
    fn show(world: &mut World, _: Entity, hand: Hand, times: Option<u8>) -> Outcome { say(world, format!("{hand:?} {times:?}")) }
"#;

const REGISTER: &str = r#"
    pack.typed_command("play", |world: &mut World, _| say(world, "Nobody plays.")).help("Lists players.").alias("p");
    pack.typed_command("halve <number>", |world: &mut World, _, Even(it): Even| say(world, format!("{}", it / 2)));
    pack.typed_command("play <hand> [<times> times]", show).help("Shows a hand.");
    pack.typed_command("play as <name> <motto>", |world: &mut World, _, name: Word, motto: String| say(world, format!("{name}: {motto}")));
"#;

#[test]
fn a_declaration_gives_the_parsing_the_errors_the_help_and_the_completion() {
    let mut game = game(&[&pack("base", ITEMS, REGISTER)]);
    let ann = game.join("Ann");
    game.check(
        "
        Ann> play
        Nobody plays.
        Ann> p WET 3 times
        WetPaper Some(3)
        Ann> play wet_p
        WetPaper None
        Ann> pla rock
        Rock None
        Ann> play as Zed Never  Again
        Zed: Never  Again
        Ann> halve 1,000
        Counting.
        500
        Ann> halve 3
        That is odd.
        Ann> halve ten
        NUMBER must be a whole number, not `ten`.
        Usage: halve NUMBER
        Ann> play as Zed
        MOTTO is missing.
        Usage: play as NAME MOTTO
        ",
    );
    let usage = "Usage: play\n       play rock|wet-paper [TIMES times]\n       play as NAME MOTTO";
    assert_eq!(
        game.run(ann, "help play"),
        format!("{usage}\nAlso: p\nLists players.\nShows a hand.")
    );
    game.watch(ann);
    let messages = game.messages(ann);
    let snapshot = messages.iter().find(|it| it["type"] == "snapshot").unwrap();
    let part =
        json!({"name": "hand", "type": "choice", "choices": ["rock", "wet-paper"], "from": []});
    assert_eq!(snapshot["catalogue"]["forms"][1], json!({"command": "play", "parts": [part]}));

    let register = r#"pack.command("halve", |world, call| world.call_replaced(&call.args.replace("ten", "10")).map(drop));"#;
    game.swap(&source("addon", "", register).dependency(r#"base = "1""#).build()).unwrap();
    game.check("Ann> halve ten\nCounting.\n5\nAnn> halve\nNUMBER is missing.\nUsage: halve NUMBER");

    let wrong = pack("wrong", ITEMS, r#"pack.typed_command("throw <hand>", show);"#);
    let expected =
        ["src/lib.rs:", "`throw <hand>` names 1 of the 2 arguments that its function takes"];
    assert_has(game.swap(&wrong).unwrap_err(), &expected);
}
