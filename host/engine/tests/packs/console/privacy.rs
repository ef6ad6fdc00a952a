//! Private values and commands.

use mudhost_pack_api::{Entity, Role};
use mudhost_testkit::{Build, Game};

use super::admin;
use crate::{assert_has, faulty_game, pack};

const VAULT: &str = r#"
[component.Combination]
_private = true
digits = ""

[entity.safe]
Combination.digits = "filed-4711"
"#;

fn diaries() -> Build {
    let items = r#"
        #[Component] #[data(private)] struct Diary { name: String }
        #[Component] struct Mood { level: u32 }
        #[Relation] #[data(private)] struct Adores;
        #[Event] #[data(private)] struct Peeked { who: Entity, words: String }
        #[Question] #[data(private)] struct More;
        #[Question] struct Really;
        #[Node] #[data(safe)] struct Perform { #[data(builders(any))] who: Entity, line: String }
        fn cheer(world: &mut World, who: Entity) -> Outcome {
            let level = world.get::<Mood>(who).map_or(1, |it| it.level + 1);
            world.insert(who, Mood { level })
        }"#;
    let register = r#"
        pack.component::<Diary>(); pack.component::<Mood>(); pack.relation::<Adores>();
        pack.event::<Peeked>();
        pack.function(|world, it: Perform| world.perform(it.who, &it.line));
        pack.command("confide", |world, call| {
            assert!(!call.args.starts_with("boom"), "cannot bear {}", call.args);
            cheer(world, call.actor)?;
            world.insert(call.actor, Diary { name: call.args.to_string() })
        }).private();
        pack.command("reread", |world, call| {
            let diary = world.get::<Diary>(call.actor).or_refuse("Blank.")?;
            Ok(world.tell(call.actor, diary.name))
        }).private();
        pack.command("@whisper", |_, _| Ok(())).role(Role::Builder).private();
        pack.command("more", |world, call| world.ask(call.actor, "Yes? ", More));
        pack.question(|world, answer: Answer<More>| cheer(world, answer.player));
        pack.command("waver", |world, call| world.ask(call.actor, "Really? ", Really));
        pack.question(|world, answer: Answer<Really>| {
            let _ = world.perform(answer.player, &answer.line);
            cheer(world, answer.player)
        });
        pack.command("adore", |world, call| {
            let other = world.named_one(call.actor, &call.args)?;
            world.link(call.actor, Adores, other)
        });
        pack.command("smudge", |world, call| {
            let who = world.named_one(call.actor, &call.args)?;
            let words = world.get::<Diary>(who).or_refuse("Blank.")?.name;
            world.insert(who, Diary { name: format!("{words}!") })?;
            world.emit(Peeked { who, words }).map(drop)
        });"#;
    pack("diaries", items, register)
}

fn vault(data: &str) -> Build {
    let manifest = "name = 'vault'\nversion = '1.0.0'\ndependencies.diaries = '1'";
    Build::from_manifest("vault", manifest).data("vault.toml", data)
}

/// Ann has confided in her diary, and Bob may build in the vault.
fn start() -> (Game, Entity, Entity) {
    let mut game = faulty_game(&[&diaries(), &vault(VAULT)]);
    let (ann, bob) = (game.join("Ann"), game.join_as("Bob", Role::Builder));
    admin(&mut game, "@grant Bob zone vault");
    for line in ["confide moonlight", "adore Bob"] {
        game.run(ann, line);
    }
    (game, ann, bob)
}

#[track_caller]
fn assert_blind(game: &mut Game, builder: Entity, line: &str, expected: &str) {
    let said = game.run(builder, line);
    assert_has(&said, &[expected]);
    for secret in ["moonlight", "Adores", "4711", "hush"] {
        assert!(line.contains(secret) || !said.contains(secret), "{line}:\n{said}");
    }
}

#[test]
fn no_command_shows_a_builder_what_is_private() {
    let (mut game, ann, bob) = start();
    for line in ["more", "hush now", "waver", "hush-hush"] {
        game.run(ann, line);
    }
    admin(&mut game, "@set safe Combination.digits edited-4711\n@grant Bob @audit");
    game.swap(&vault(&VAULT.replace("filed-", "refiled-"))).unwrap();
    for (line, expected) in [
        ("@audit 100", "@grant Bob"),
        ("@examine Ann", "Mood.level = 3"),
        ("@json @examine Ann", "Mood.level"),
        ("@examine Bob", "character"),
        ("@examine safe", "vault:safe"),
        ("@find sort=character", "*Ann"),
        ("@find moonl", "Found 0"),
        ("@find Diary.name~moon", "is private"),
        ("@select where Adores=Bob", "is private"),
        ("@why Ann Diary", "is private"),
        ("@why Ann Mood", "*Ann typed a private line, in diaries's command confide"),
        ("@preview smudge Ann", "Peeked (private)"),
        ("@trace smudge Ann", "Peeked (private)"),
        ("@preview reread", "only admins"),
        ("@set safe Combination.digits 0", "is private"),
        ("@edits", "has (private), and the game has (private)"),
        ("@json @edits", "Combination = "),
        ("@edits safe", "vault:safe"),
    ] {
        assert_blind(&mut game, bob, line, expected);
    }
    assert_eq!(game.verify(), Ok(()));
}

#[test]
fn a_builders_tree_reads_nothing_private() {
    let (mut game, _, bob) = start();
    let tell = |text| format!(r#"[{{"tell": {{"to": "$who", "text": "{text}"}}}}]"#);
    let overhear = |text| format!(r#"[{{"tell": {{"to": "$self", "text": "{text}"}}}}]"#);
    let read =
        r#"[{"read": {"entity": "$who", "component": "Diary", "field": "name", "result": "$x"}}]"#;
    for (action, on, body, expected) in [
        ("try", "Peeked", tell("{$who.Diary.name}"), "`Diary` is private"),
        ("try", "Peeked", read.into(), "`Diary` is private"),
        ("save", "Peeked", tell("{$words}"), "`Peeked.words` is private"),
        ("save", "LineTyped", overhear("{$line}"), "`LineTyped.line` is private"),
        ("save", "CommandUnknown", overhear("{$word}"), "`CommandUnknown.word` is private"),
        ("save", "Peeked", tell("Somebody peeks."), "`Peeked` is private"),
    ] {
        let tree = format!(r#"{{"on": "{on}", "for": "safe", "do": {body}}}"#);
        let request =
            format!(r#"{{"key": "vault:spy", "tree": {tree}, "with": {{"who": "Ann"}}}}"#);
        assert_blind(&mut game, bob, &format!("@json @tree {action} {request}"), expected);
    }
    let tree =
        r#"{"params": {"who": "entity"}, "do": [{"perform": {"who": "$who", "line": "reread"}}]}"#;
    let request = format!(r#"{{"key": "vault:spy", "tree": {tree}, "with": {{"who": "Ann"}}}}"#);
    assert_blind(&mut game, bob, &format!("@json @tree try {request}"), "only admins");
}

#[test]
fn an_admin_sees_it_and_the_look_is_audited() {
    let (mut game, _, bob) = start();
    for (line, shown, noted) in [
        ("@examine Ann", "moonlight", "Diary of *Ann, Adores of *Ann"),
        ("@find Diary.name~moon", "*Ann", "Diary"),
        ("@why Ann Mood", "typed `confide moonlight`", "a line"),
        ("@preview as Ann reread", "*Ann: moonlight", "a line"),
        ("@examine safe", "filed-4711", "Combination of vault:safe"),
    ] {
        assert_has(game.admin(line).unwrap(), &[shown]);
        assert_has(game.admin("@audit 1").unwrap(), &[&format!("{line} [private: {noted}]")]);
    }
    game.run(bob, "@whisper hush");
    assert!(game.admin("@audit 1").unwrap().ends_with("Bob done: @whisper (private)"));
    assert_eq!(game.verify(), Ok(()));
}

#[test]
fn the_mark_holds_while_its_pack_is_absent() {
    let (mut game, ..) = start();
    admin(&mut game, "@unload vault diaries");
    game.restart();
    let bob = game.join_as("Bob", Role::Builder);
    assert_blind(&mut game, bob, "@examine Ann", "Mood.level = 1");
    assert_blind(&mut game, bob, "@examine vault:safe", "vault:safe");
    assert_has(game.admin("@examine Ann").unwrap(), &["moonlight"]);

    admin(&mut game, "@load vault diaries");
    game.swap(&vault(&VAULT.replace("true", "false"))).unwrap();
    assert_has(game.run(bob, "@examine safe"), &["4711"]);
    let mistaken = game.swap(&vault(&VAULT.replace("true", "'yes'"))).unwrap_err();
    assert_has(mistaken, &["vault.toml:3: `_private` is true or false"]);
}

#[test]
fn the_report_of_a_fault_does_not_quote_a_private_line() {
    let (mut game, ann, _) = start();
    let eve = game.join_as("Eve", Role::Admin);
    game.run(ann, "confide boom moonlight");
    let heard = game.read(eve);
    assert_has(&heard, &["fault in diaries:command confide: (private) (", ".rs:"]);
    assert!(!heard.contains("moonlight"), "{heard}");
    assert_has(game.notices().concat(), &["cannot bear boom moonlight"]);
}
