//! Catalogues: what a pack's build checks, and what translations and an owner's files change.

use std::fs;

use mudhost_config::Folder;
use mudhost_pack_api::Role;
use mudhost_testkit::{Build, Game, Source};

use crate::source;

const ENGLISH: &str = "
hail = Hail, { $name }.
    .short = Hi.
eggs = { $count ->
        [one] one egg
       *[other] { $count } eggs
    }
input-all = all, everything
";
const GERMAN: &str = "hail = Grüß dich, { $name }.\ninput-all = alle, sämtliche\n";

fn farm() -> Source {
    let register = r#"
        command(pack, "hail", |world, call| Ok(msg!(world, "hail", name = call.args).to_string()));
        command(pack, "hi", |world, _| Ok(msg!(world, "hail.short").to_string()));
        command(pack, "eggs", |world, call| {
            let count: f64 = call.args.parse()?;
            Ok(msg!(world, "eggs", count).to_string())
        });
        command(pack, "is", |world, call| Ok(words!(world, "input-all").contains(&call.args)));
    "#;
    source("farm", "", register).english(ENGLISH)
}

fn game_in(language: &str, build: &Build) -> Game {
    Game::setup().build(build).config(&format!("game.language = '{language}'")).start()
}

#[track_caller]
fn check(game: &mut Game, answers: &[(&str, &str)]) {
    for (line, answer) in answers {
        assert_eq!(game.admin(line).as_deref(), Ok(*answer), "{line}");
    }
}

#[test]
fn a_build_fails_on_a_wrong_id_or_argument() {
    let register = r#"pack.command("a", |world, _| {
        msg!(world, "hial"); msg!(world, "hail"); msg!(world, "hail.short", name = 1); Ok(())
    });"#;
    let english = format!("{ENGLISH}broken = {{ $x\n");
    let errors = source("farm", "", register).english(&english).compile().unwrap_err();
    for error in
        ["has a message `hial`", "`hail` needs `$name`", "has no `$name`", "farm.ftl:9: its braces"]
    {
        assert!(errors.contains(error), "{error}: {errors}");
    }
}

#[test]
fn each_part_of_a_message_comes_from_the_nearest_file_that_has_it() {
    let build = farm()
        .build()
        .messages("de/farm.ftl", GERMAN)
        .messages("de-AT/farm.ftl", "hail =\n .short = Servus.");
    let mut game = game_in("de", &build);
    check(&mut game, &[("hail Udo", "Grüß dich, Udo."), ("hi", "Hi."), ("eggs 1", "one egg")]);
    check(&mut game, &[("is SAMTLICHE", "true"), ("is all", "true"), ("is al", "false")]);
    game.configure("game.language = 'de_at'").unwrap();
    check(&mut game, &[("hail Udo", "Grüß dich, Udo."), ("hi", "Servus.")]);

    game.reword("en", "farm", "hail = Ho, { $name }!");
    check(&mut game, &[("hail Udo", "Grüß dich, Udo.")]);
    game.configure("").unwrap();
    check(
        &mut game,
        &[("hail Udo", "Ho, Udo!"), ("hi", "Hi."), ("hail { $name } {hi}", "Ho, { $name } {hi}!")],
    );
    game.restart();
    check(&mut game, &[("hail Udo", "Ho, Udo!")]);
    fs::remove_dir_all(game.folder().join("locales")).unwrap();
    game.rescan();
    check(&mut game, &[("hail Udo", "Hail, Udo.")]);
    game.verify().unwrap();
}

#[test]
fn plurals_follow_the_language_of_the_message() {
    let russian = "eggs = { $count } { $count ->\n [one] яйцо\n [few] яйца\n *[many] яиц\n }";
    let mut game = game_in("ru", &farm().build());
    // Russian would take 21 for `one`.
    check(&mut game, &[("eggs 21", "21 eggs")]);
    game.reword("ru", "farm", russian);
    check(
        &mut game,
        &[
            ("eggs 1", "1 яйцо"),
            ("eggs 3", "3 яйца"),
            ("eggs 11", "11 яиц"),
            ("eggs 21", "21 яйцо"),
        ],
    );
    for odd in ["NaN", "inf", "1e300", "1e-300", "-0", "123456789.123456789"] {
        assert!(game.admin(&format!("eggs {odd}")).unwrap().ends_with("яиц"), "{odd}");
    }
}

#[test]
fn a_message_with_a_mistake_is_reported_and_the_rest_of_its_file_is_used() {
    let mut game = game_in("de", &farm().build().messages("de/farm.ftl", GERMAN));
    let admin = game.join_as("Ada", Role::Admin);
    game.read(admin);
    for (wrong, cause) in [
        ("hail = { $nmae }", "farm.ftl:2: `hail` uses `$nmae`, but is given only $name"),
        ("hail = { name }", "a variable is written `$name`"),
        ("hail = { hail }", "leads back to itself"),
        ("hail = {\"\\u001b\"}[2J", "U+001B"),
        ("hail = {the-item}", "uses `{item}`"),
        ("hail = { $name", "farm.ftl:2: its braces"),
        ("hial = Tag.", "`hial` is no message of farm; did you mean `hail`?"),
    ] {
        game.reword("de", "farm", &format!("eggs = Eier\n{wrong}\n"));
        check(&mut game, &[("hail Udo", "Grüß dich, Udo."), ("eggs 2", "Eier")]);
        let told = game.read(admin);
        assert!(told.contains(cause) && told.lines().count() == 1, "{told}");
    }
}

#[test]
fn check_lists_what_is_missing_and_the_mistakes_of_every_language() {
    let files = [("en/a.ftl", ENGLISH), ("de/a.ftl", GERMAN), ("fr.ftl", ""), ("it/a.ftl", "ciao")];
    let build = Build::from_manifest("farm", "name = 'farm'\nversion = '1.0.0'")
        .data("a.toml", "[entity.a]");
    let mut game =
        game_in("de", &files.iter().fold(build, |build, (file, ftl)| build.messages(file, ftl)));
    game.reword("de", "fram", "");
    game.reword("de_CH", "farm", "");
    fs::write(game.folder().join("locales/de/farm.ftl.txt"), "").unwrap();
    let config = toml::from_str("game.language = 'de'").unwrap();
    let report = mudhost_engine::check(&Folder::new(game.folder()), &config);
    let missing = "farm has no `de` for 2 of its messages, which stay in English: eggs hail.short";
    // The host and the web client lack nothing.
    let unused = "the messages for `de-ch` are not used, as game.language is `de`";
    assert_eq!(report.notes, [missing, unused]);
    let causes =
        ["does not end in .ftl", "there is no pack `fram`", "fr.ftl is not read", "it/a.ftl:1"];
    assert_eq!(report.errors.len(), causes.len(), "{:?}", report.errors);
    assert!(
        report.errors.iter().zip(causes).all(|(it, cause)| it.contains(cause)),
        "{:?}",
        report.errors
    );
}

#[test]
fn data_takes_text_from_the_catalogue_and_an_export_keeps_the_reference() {
    let data = "[component.Sign]\nwords = ''\nnames = { type = 'list of text' }\nsize = 1\n\n[entity.gate]\n\
                Sign.words = { _message = 'gate' }\nSign.names = { _words = 'gate.names' }\n";
    let build = Build::from_manifest("town", "name = 'town'\nversion = '1.0.0'")
        .data("signs.toml", data)
        .messages("en/signs.ftl", "gate = \"Halt\" \\\n  here\n  .names = gate, door")
        .messages("de/signs.ftl", "gate = Tor");
    let mut game = game_in("en", &build);
    let shows = |game: &mut Game, part: &str| {
        let shown = game.admin("@examine town:gate").unwrap();
        assert!(shown.contains(part), "{shown}");
    };
    shows(&mut game, r#"["gate", "door"]"#);
    shows(&mut game, "here");
    game.configure("game.language = 'de'").unwrap();
    shows(&mut game, "\"Tor\"");
    game.reword("de", "town", "gate = Pforte");
    shows(&mut game, "\"Pforte\"");

    game.admin("@set town:gate Sign.words Tür").unwrap();
    game.export().unwrap();
    let file = fs::read_to_string(game.folder().join("packs/town/data/signs.toml")).unwrap();
    assert!(
        file.contains("Sign.words = \"Tür\"") && file.contains("{ _words = 'gate.names' }"),
        "{file}"
    );
    assert!(!game.admin("@edits").unwrap().contains("gate"));

    let error = game.swap(&build.data("signs.toml", &data.replace("'gate'", "'gat'"))).unwrap_err();
    assert!(
        error.contains("signs.toml:7: no file in packs/town/locales/en/ has a message `gat`"),
        "{error}"
    );
    shows(&mut game, "\"Tür\"");
    game.verify().unwrap();
}
