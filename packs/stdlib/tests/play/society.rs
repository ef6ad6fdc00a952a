use mudhost_pack_api::Role;

use crate::yard;

#[test]
fn speech_reaches_whom_it_should_and_stays_text() {
    let (mut game, ..) = yard("");
    game.join("Bobby");
    game.check(
        "
        Ann> tell bo Hi
        Several names start like that. Type more of it.
        Ann> tell bob {actor} [be] \x1b[31m&R
        You tell Bob, \"{actor} [be] [31m&R\"
        Bob| Ann tells you, \"{actor} [be] [31m&R\"
        Bob> reply Eh?
        You tell Ann, \"Eh?\"
        Ann| Bob tells you, \"Eh?\"
        Bobby> ignore ann
        You are ignoring Ann. Type the same again to stop.
        Ann> :'s {actor} has left the game.
        * Ann's {actor} has left the game.
        Bob| * Ann's {actor} has left the game.
        Ann> bow bob
        You bow to Bob.
        Bob| Ann bows to you.
        Ann> hug
        Hug whom?
        Ann> tell bobby Please?
        Bobby is ignoring you.
        Bob> chat off
        The chat channel is off.
        Ann> chat Anybody?
        [chat] Ann: Anybody?
        Bob> chat
        [chat] Ann: Anybody?
        Bob> quit
        Goodbye.
        Ann| Bob has left the game.
        Bobby| Bob has left the game.
        Ann> tell bob A secret
        Bob is not playing. You can send `mail`.
        ",
    );
}

#[test]
fn a_staff_channel_does_not_exist_for_players() {
    let (mut game, ann, _) = yard("");
    let cat = game.join_as("Cat", Role::Builder);
    game.read(ann);
    assert!(game.run(cat, "staff Hush").ends_with("[staff] Cat: Hush"));
    assert!(!game.run(ann, "staff").contains("Hush"));
    assert!(!game.run(ann, "channels").contains("staff"));
}

#[test]
fn aliases_expand_and_cannot_run_away() {
    let (mut game, ann, bob) = yard("");
    game.run(bob, "quit");
    let tens = ["a"; 10].join(";");
    for line in [
        "hi say Hello, $1!;wave",
        "say say Well,",
        "ping pong",
        "pong ping",
        "a nod",
        &format!("b {tens}"),
        "c b;b;b",
        "x1 x2 $* $* $* $*",
        "x2 x3 $* $* $* $*",
        "x3 say $* $* $* $*",
        "trip n;wave",
    ] {
        game.run(ann, &format!("alias {line}"));
    }
    game.restart_world();
    game.check(&format!(
        "
        Ann> hi Bob;quit
        You say, \"Well, Hello, Bob;quit!\"
        You wave.
        Ann> ping
        Your aliases call each other: ping, pong, ping.
        Ann> c
        An alias can run 20 commands at most.
        Ann> x1 {}
        That alias makes too long a line.
        Ann> trip
        You can't go that way.
        Ann> alias alias nod
        `alias` must keep its meaning.
        Ann> unalias say
        It is forgotten.
        Ann> say So
        You say, \"So\"
        ",
        "z".repeat(200)
    ));
}

#[test]
fn a_letter_outlasts_a_restart_while_it_is_written_and_waits_for_its_reader() {
    let (mut game, ann, bob) = yard("");
    game.run(bob, "quit");
    assert!(game.run(ann, "mail send nobody").ends_with("There is no character of that name."));
    for line in ["mail send bob Lunch", "n", "oops", ".undo"] {
        game.run(ann, line);
    }
    game.restart_world();
    assert!(game.run(ann, &"x".repeat(8000)).starts_with("That line would take it past 8000"));
    game.check("Ann> Noon?\nAnn> .\nYour letter is on its way to Bob.");
    game.join("Bob");
    assert!(game.read(bob).ends_with("You have 1 unread letter. Type `mail`."));
    game.check(
        "
        Bob> mail read 0
        There is only number 1.
        Bob> mail 1
        Lunch (Ann, just now)
        n
        Noon?
        Bob> mail delete 1
        You burn the letter.
        Bob> mail
        You have no letters. `mail send PLAYER` writes one.
        ",
    );
}

#[test]
fn notes_on_a_board_are_taken_down_only_by_their_author_or_staff() {
    let (mut game, ann, _) =
        yard("[entity.b]\nPosition = 'yard'\nBoard = {}\nDescription.name = 'a board'");
    for line in ["board post Lost", "One hen.", "."] {
        game.run(ann, line);
    }
    game.check(
        "
        Bob> board
        1. Lost (Ann, just now)
        `board read NUMBER` shows one, and `board post SUBJECT` adds one.
        Bob> board read 1
        Lost (Ann, just now)
        One hen.
        Bob> board remove 1
        You can take down only your own notes.
        Ann> board remove 1
        You take a note down from the board.
        Bob| Ann takes a note down from the board.
        ",
    );
}

#[test]
fn a_letter_outlasts_leaving_and_a_handler_that_stops_it() {
    let gag = "[tree.gag]\non = 'Speaking.speaker'\nfor_tag = 'gagged'\ndo = [{ cancel = true }]";
    let (mut game, ann, bob) = yard(gag);
    for line in ["mail send bob Advice", "Quit smoking.", "quit"] {
        game.run(ann, line);
    }
    game.join("Ann");
    assert_eq!(game.prompt(ann).as_deref(), Some("2] "));
    game.world(|world| world.tag(ann, "gagged"));
    assert!(game.run(ann, ".").starts_with("Something has stopped it. Your text is kept."));
    game.world(|world| Ok(world.untag(ann, "gagged")));
    assert_eq!(game.run(ann, "."), "Your letter is on its way to Bob.");
    assert_eq!(game.run(bob, "mail 1"), "Advice (Ann, just now)\n  Quit smoking.");
    game.run(ann, "quit");
    game.join("Ann");
    assert_eq!(game.prompt(ann), None);
}

#[test]
fn a_builder_reads_no_mail_draft_alias_or_tell() {
    let (mut game, ann, _) = yard("");
    let (eve, cat) = (game.join_as("Eve", Role::Admin), game.join_as("Cat", Role::Builder));
    game.run(eve, "staff moonlight");
    let lines = "alias m say moonlight;tell bob moonlight;mail send bob;moonlight;.;ignore bob;\
                 mail send eve;moonlight";
    lines.split(';').for_each(|line| _ = game.run(ann, line));
    for line in ["@examine Ann", "@examine Bob", "@examine channel-staff"] {
        let said = game.run(cat, line);
        assert!(["moonlight", "ReplyTo", "Ignoring"].iter().all(|it| !said.contains(it)), "{said}");
        assert!(game.run(eve, line).contains("moonlight"), "{line}");
    }
    assert_eq!(game.run(cat, "@find moonlight"), "Found 0 things.");
    assert!(game.run(cat, "@why Bob Mailbox").contains("is private"));
}

#[test]
fn reports_queue_for_staff_who_answer_by_mail() {
    let (mut game, ann, _) = yard("");
    game.check("Ann> typo Yrad\nThank you. It is report 1 in the staff's queue.");
    assert!(!game.run(ann, "@reports").contains("Yrad"));
    let cat = game.join_as("Cat", Role::Builder);
    assert!(game.read(cat).ends_with("1 report from players: type `@reports`."));
    game.check(
        "
        Cat> @reports
        1. typo from Ann at p:yard, just now: Yrad
        Cat> @reports close 1 Mended.
        Report 1 is closed.
        Your letter is on its way to Ann.
        Ann| A letter has come from Cat. Type `mail`.
        Cat> @reports
        No reports are waiting.
        ",
    );
}

#[test]
fn help_has_topics_and_searches_them() {
    let (mut game, ann, _) = yard("");
    assert!(
        game.run(ann, "help")
            .contains("Topics, for `help TOPIC`: items, moving, naming, prompt, resting, talking.")
    );
    assert!(game.run(ann, "help door").starts_with("Moving\n"));
    assert_eq!(game.run(ann, "help search hidden"), "Help that mentions `hidden`: moving, search.");
}

#[test]
fn no_command_hides_a_social_or_a_channel() {
    let (mut game, ann, bob) = yard("");
    let socials = game.run(ann, "socials");
    for social in socials.lines().skip(1).flat_map(str::split_whitespace) {
        assert!(game.run(ann, &format!("{social} bob")).contains("Bob"), "{social}");
        assert!(game.read(bob).starts_with("Ann "), "{social}");
    }
}

#[test]
fn one_line_cannot_buy_much_work_with_aliases() {
    let (mut game, ann, _) = yard("");
    // Twenty commands, each at the end of a chain of nine aliases that look for a ninth word.
    for step in 0..9 {
        game.run(ann, &format!("alias x{step} x{} $* {}", step + 1, "$9".repeat(1000)));
    }
    game.run(ann, &format!("alias wide {}", ["x0 $*"; 20].join(";")));
    game.run(ann, &format!("alias long {}", "$*".repeat(2000)));
    let word = "z".repeat(4000);
    let mut answer = |alias: &str| game.run(ann, &format!("{alias} {word}"));
    assert_eq!(answer("wide"), "A line can use aliases 100 times at most.");
    assert_eq!(answer("long"), "That alias makes too long a line.");
}

#[test]
fn the_game_can_write_and_read_finds_a_numbered_letter_or_note() {
    let (mut game, ann, _) =
        yard("[entity.slate]\nBoard = {}\nDescription.name = 'a slate'\nPosition = 'yard'");
    assert_eq!(game.run(ann, "read letter 1"), "There are no messages.");
    let (from, subject, text) = ("the landlord".into(), "Rent".into(), "Pay up.".into());
    game.world(|world| world.call(mudhost_stdlib_types::SendMail { to: ann, from, subject, text }));
    assert_eq!(game.read(ann), "A letter has come from the landlord. Type `mail`.");
    assert_eq!(game.run(ann, "read letter 1"), "Rent (the landlord, just now)\n  Pay up.");
    ["board post Wanted", "A cat.", "."].iter().for_each(|line| _ = game.run(ann, line));
    assert_eq!(game.run(ann, "read 1"), "Wanted (Ann, just now)\n  A cat.");
}
