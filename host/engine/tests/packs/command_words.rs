//! Commands in the words of a catalogue.

use mudhost_testkit::{Build, Game, Role, json};

use crate::{assert_has, source};

const ITEMS: &str = r#"
    #[derive(Argument, Debug)] enum Side { Heads, Tails }
    #[Question] struct Note;
    #[View] struct Purse { coins: u32 }
    fn bet(world: &mut World, _: Entity, coins: u8, side: Side, times: Option<u8>) -> Outcome {
        say(world, format!("{coins} {side:?} {times:?}"))
    }
"#;

const REGISTER: &str = r#"
    pack.command("up", |world, _| say(world, "up")).fixed_alias("u");
    pack.command("down", |world, _| say(world, "down")).fixed_alias("d");
    command(pack, "get", |_, call| Ok(format!("get as {}: {}", call.word, call.args)));
    pack.command("count", |world, _| say(world, "count"));
    pack.command("pay", |world, _| say(world, "pay")).alias("spend").help("Pays.");
    pack.command("dig", |world, _| say(world, "dig")).role(Role::Builder);
    pack.typed_command("bet <coins> on <side> [<times> times]", bet);
    pack.command("do", |world, call| world.perform(call.actor, &call.args));
    pack.command("note", |world, call| world.ask(call.actor, "? ", Note));
    pack.question(|world, answer: Answer<Note>| world.perform(answer.player, &answer.line));
    pack.view(|_, _| Ok(Some(Purse { coins: 1 })));
    pack.action("climb", "u");
    pack.on(|world, typed: &mut Event<LineTyped>| {
        if typed.line == "twice" { typed.cancel(); (0..2).try_for_each(|_| world.perform(typed.player, "u"))?; }
        Ok(())
    });
    pack.on(|world, unknown: &mut Event<CommandUnknown>| {
        if unknown.word == "上楼" { unknown.cancel(); say(world, "stairs")?; }
        Ok(())
    });
"#;

const ENGLISH: &str = "
command-up = Climbs.
    .words = up, u
command-down = Descends.
    .words = down, d
command-get = Picks something up.
    .words = get, take
    .usage = get THING
command-bet = Bets.
    .form-1 = bet <coins> on <side> [<times> times]
";

const GERMAN: &str = "
command-up = Steigt.
    .words = oben, ob
command-down = Sinkt.
    .words = unten, u
command-get = Hebt etwas auf.
    .words = nimm, hol
    .usage = nimm DING
command-count = Zählt.
    .words = zähle
command-dig = Gräbt.
    .words = grabe
command-bet = Wettet.
    .words = wette
    .form-1 =
        wette [<times:Anzahl> mal] <coins:Münzen> für <side>
        wette <side> <coins:Münzen>
    .choice-heads = kopf
    .choice-tails = zahl, rückseite
view-purse = Börse
action-climb = Klettern
";

fn base() -> Build {
    let build = source("base", ITEMS, REGISTER).english(ENGLISH).build();
    let chinese = "command-get = 捡起。\n .words = 拿, 拿起\ncommand-up =\n .words = 上";
    build.messages("de/base.ftl", GERMAN).messages("zh/base.ftl", chinese)
}

fn game_in(language: &str) -> Game {
    let mut game =
        Game::setup().build(&base()).config(&format!("game.language = '{language}'")).start();
    game.join("Ann");
    game
}

#[test]
fn players_type_the_language_and_programs_write_english() {
    let mut game = game_in("de");
    game.reword("de", "base", "command-pay = Zahlt.\n .words = zahle");
    game.check(
        "
        Ann> HOL Hut
        get as hol: Hut
        Ann> ni Hut
        get as ni: Hut
        Ann> get Hut
        get as get: Hut
        Ann> take Hut
        Den Befehl `take` gibt es nicht. Tippe `hilfe` für eine Liste.
        Ann> nimn
        Den Befehl `nimn` gibt es nicht. Meinst du `nimm`?
        Ann> zähle
        count
        Ann> zahle
        pay
        Ann> zah
        pay
        Ann> u
        down
        Ann> do u
        up
        Ann> do take Hut
        get as take: Hut
        Ann> do ob
        up
        Ann> twice
        down
        down
        Ann> note
        Ann> u
        down
        Ann> wette 2 mal 5 fur ruck
        5 Tails Some(2)
        Ann> wette kopf 5
        5 Heads None
        Ann> bet 5 on heads 2 times
        5 Heads Some(2)
        Ann> do bet 5 on tails
        5 Tails None
        Ann> hilfe HOL
        Eingabe: nimm DING
        Auch: hol
        Hebt etwas auf.
        Ann> hilfe suche grabt
        Zu `grabt` gibt es keine Hilfe. Tippe `hilfe` für eine Liste.
        Ann> hilfe suche zahlt
        Hilfe, in der `zahlt` vorkommt: zahle, zähle.
        ",
    );
    let bob = game.join("Bob");
    assert_eq!(
        game.run(bob, "wette 300 für kopf"),
        "MÜNZEN darf höchstens 255 sein, nicht `300`.\n\
         Eingabe: wette [ANZAHL mal] MÜNZEN für kopf|zahl\n         wette kopf|zahl MÜNZEN"
    );
    assert_eq!(game.act(bob, "climb", json!({})), "up");
    game.admin("@grant Bob dig").unwrap();
    assert_eq!(game.run(bob, "grabe"), "dig");

    game.watch(bob);
    let catalogue = game.messages(bob)[0]["catalogue"].take();
    assert_eq!(catalogue["views"][0]["title"], "Börse");
    assert_eq!(catalogue["actions"][0]["title"], "Klettern");
    assert_eq!(catalogue["forms"][2]["parts"][0]["choices"], json!(["kopf", "zahl"]));
    let words = "do einstellungen ende hilfe nimm note oben passwort unten wette zahle zähle";
    assert_eq!(catalogue["commands"], json!(Vec::from_iter(words.split(' '))));
}

#[test]
fn the_hosts_words_are_as_unstoppable_as_the_english() {
    let mut game = game_in("de");
    let bob = game.join("Bob");
    game.run(bob, "note");
    assert_eq!(game.run(bob, "ENDE"), "Auf Wiedersehen.");

    let bob = game.join("Bob");
    game.admin("@freeze Bob").unwrap();
    assert_eq!(game.run(bob, "oben"), "Du bist eingefroren.\nNur `hilfe` und `ende` gehen noch.");
    assert_has(game.run(bob, "hilfe befehle"), &["  ende  ", "Verlässt das Spiel."]);
    assert_eq!(game.run(bob, "quit"), "Auf Wiedersehen.");
}

#[test]
fn a_password_after_the_languages_word_is_cut() {
    let mut game = game_in("de");
    let root = game.join_as("Root", Role::Admin);
    game.run(root, "@force Ann passwort geheim");
    let log = game.admin("@audit").unwrap();
    assert_has(&log, &["@force Ann passwort (hidden)"]);
    assert!(!log.contains("geheim"), "{log}");
}

#[test]
fn a_word_in_a_script_without_spaces_needs_none() {
    let mut game = game_in("zh");
    game.reword("zh", "host", "command-quit =\n .words = 退出");
    game.check(
        "
        Ann> 拿长剑
        get as 拿: 长剑
        Ann> 拿起长剑
        get as 拿起: 长剑
        Ann> 拿\u{3000}长剑
        get as 拿: 长剑
        Ann> 上楼
        stairs
        Ann> 退出队伍
        There is no command `退出队伍`. Type `help` for a list.
        ",
    );
    let bob = game.join("Bob");
    assert_has(game.run(bob, "help commands"), &["\n  拿        捡起。", "\n  pay       Pays."]);
}

#[test]
fn english_can_be_reworded_or_wide() {
    let mut game = game_in("en");
    let reworded = "command-get =\n .words = nab\ncommand-pay =\n .words = pay, get, take";
    game.reword("en", "base", reworded);
    game.check("Ann> nab x\nget as nab: x\nAnn> get\npay\nAnn> do take x\nget as take: x");

    let mut game = game_in("en-XA");
    game.check("Ann> u\nup\nAnn> take x\nget as take: x\nAnn> bet 1 on t\n1 Tails None");
    assert_eq!(game.notices(), [""; 0]);
}

#[test]
fn a_bad_message_is_named_and_passed_over() {
    let mut game = game_in("de");
    game.reword(
        "de",
        "base",
        "
command-get =
    .words = greif heb, ende, quit, @packs, unten, raff
    .wrods = x
command-bet =
    .form-1 = wette <geld> auf <side>
    .choice-edge = kante
command-gte = Nichts.
command-shared = Gemeinsam.
command-pay = { command-shared }
view-bag = Tasche
",
    );
    assert_has(
        game.notices().join("\n"),
        &[
            "base.ftl:3: `command-get.words` lists `ende`, which host keeps",
            "lists `quit`, which host keeps",
            "lists `@packs`, which has an `@`",
            "lists `unten`, which the command `down` has too",
            "`command-get.wrods` is not used, as this command has only .usage .words",
            "`command-bet.form-1` has a `<geld>` that `bet <coins> on <side> [<times> times]` lacks",
            "`command-bet.choice-edge` is not used",
            "registers no command `gte`; did you mean `command-get`?",
            "`view-bag` is not used, as base registers no view `bag`",
        ],
    );
    game.check(
        "
        Ann> raff x
        get as raff: x
        Ann> hilfe heb
        Eingabe: greif DING
        Auch: heb raff
        Hebt etwas auf.
        Ann> unten
        down
        Ann> wette 1 on kopf
        1 Heads None
        Ann> hilfe spend
        Eingabe: pay
        Auch: spend
        Gemeinsam.
        Ann> ende
        Auf Wiedersehen.
        ",
    );
    game.admin("@packs").unwrap();
}

#[test]
fn a_replacement_without_words_keeps_those_of_the_command_that_it_replaces() {
    let mut game = game_in("de");
    let register = r#"pack.command("bet", |world, call| world.call_replaced(&call.args.replace("ten", "10")).map(drop)).alias("wager");"#;
    game.swap(&source("addon", "", register).dependency(r#"base = "1""#).build()).unwrap();
    game.check(
        "
        Ann> wet kopf ten
        10 Heads None
        Ann> do bet ten on tails
        10 Tails None
        Ann> hilfe bet
        Eingabe: wette
        Auch: wager
        ",
    );
}
