use std::fs;

use mudhost_config::{Config, Flag, Folder};

type Pairs<'a> = &'a [(&'a str, &'a str)];

fn load(file: &str, dotenv: &str, variables: Pairs, flags: Pairs) -> Result<Config, String> {
    let dir = tempfile::tempdir().unwrap();
    for (name, text) in [("mudhost.toml", file), (".env", dotenv)] {
        if !text.is_empty() {
            fs::write(dir.path().join(name), text).unwrap();
        }
    }
    let variables = variables.iter().map(|&(name, value)| (name.into(), value.into()));
    let flag =
        |&(key, value): &(&str, &str)| Flag { name: "--set", key: key.into(), value: value.into() };
    let flags: Vec<_> = flags.iter().map(flag).collect();
    Config::load_with(&Folder::new(dir.path()), variables, &flags)
}

#[test]
fn an_empty_folder_gives_the_defaults() {
    let others = [("MUDHOST_BIN", "x"), ("OTHER__THING", "y")];
    assert_eq!(load("", "", &others, &[]), Ok(Config::default()));
}

#[test]
fn each_source_overrides_the_weaker_ones() {
    let (file, dotenv) = ("[game]\ntick_rate = 1", "not ours\nMUDHOST_GAME__TICK_RATE=2");
    let (variables, flags) = ([("MUDHOST_GAME__TICK_RATE", "3")], [("game.tick_rate", "5.5")]);
    let rate = |config: Result<Config, _>| config.unwrap().game.tick_rate;
    assert_eq!(rate(load(file, "", &[], &[])), 1.0);
    assert_eq!(rate(load(file, dotenv, &[], &[])), 2.0);
    assert_eq!(rate(load(file, dotenv, &variables, &[])), 3.0);
    assert_eq!(rate(load(file, dotenv, &variables, &flags)), 5.5);
    assert_eq!(std::env::var_os("MUDHOST_GAME__TICK_RATE"), None);
}

#[test]
fn every_key_has_a_variable_and_a_row_in_the_manual() {
    let manual = include_str!("../../../docs/config.md");
    for (section, keys) in toml::Table::try_from(Config::default()).unwrap() {
        for (key, value) in keys.as_table().unwrap() {
            let name = format!("MUDHOST_{section}__{key}").to_uppercase();
            let text = value.as_str().map_or_else(|| value.to_string(), String::from);
            assert_eq!(load("", "", &[(&name, &text)], &[]), Ok(Config::default()));
            assert!(manual.contains(&format!("| `{section}.{key}` |")), "{section}.{key}");
        }
    }
}

#[test]
fn variables_take_the_type_of_their_key() {
    for list in ["a, b-c", "[\"a\", \"b-c\"]"] {
        let variables = [("MUDHOST_GAME__NAME", "123"), ("MUDHOST_PACKS__DISABLED", list)];
        let config = load("", "", &variables, &[]).unwrap();
        assert_eq!(config.game.name, "123");
        assert_eq!(config.packs.disabled, ["a", "b-c"]);
    }
}

#[test]
fn pack_settings_merge_and_survive_the_trip_to_the_world_host() {
    let variables = [
        ("MUDHOST_PACKS__CLASSIC_RPG__TITLE", "7"),
        ("MUDHOST_PACKS__PVP_ARENA__PRIZES__GOLD", "7"),
    ];
    let config = load("[packs.classic-rpg]\ntitle = 'x'\nkept = true", "", &variables, &[]);
    let config = config.unwrap();
    assert_eq!(config.packs.settings["classic-rpg"], toml::toml! { title = "7" kept = true });
    assert_eq!(config.packs.settings["pvp-arena"], toml::toml! { prizes = { gold = 7 } });
    assert_eq!(toml::from_str(&toml::to_string(&config).unwrap()), Ok(config));
}

#[test]
fn a_mistake_in_the_file_names_its_line_and_the_fix() {
    let cases = [
        (
            "[game]\n\ntickrate = 2",
            "3: unknown key `game.tickrate`; did you mean `game.tick_rate`?",
        ),
        ("tick_rate = 2", "1: unknown key `tick_rate`; did you mean `game.tick_rate`?"),
        ("\n[limit]", "2: unknown key `limit`; did you mean `limits`?"),
        ("packs.disabeld = []", "1: unknown key `packs.disabeld`; did you mean `packs.disabled`?"),
        ("log.zzz = 1", "1: unknown key `log.zzz`; the keys of `log` are "),
        ("game = 1", "1: `game` is a section"),
        ("game.tick_rate = nan", "1: `game.tick_rate` cannot be nan; use a number from 0.01 to"),
        ("game.linkless_seconds = inf", "1: `game.linkless_seconds` cannot be inf"),
        ("limits.logins_per_minute = -1", "1: `limits.logins_per_minute` cannot be -1"),
        ("net.web = 80", "1: `net.web` cannot be 80; use an IP address and a port"),
        ("tls.web = '443'", "1: `tls.web` cannot be \"443\"; use an IP address and a port"),
        ("net.web_proxies = ['nginx']", "1: `net.web_proxies` cannot be "),
        ("net.web_origins = ['mud.example.org']", "1: `net.web_origins` cannot be "),
        ("log.level = \"a\\nb\"", "1: `log.level` cannot be \"a\\nb\"; use one of \"error\""),
        ("[game]\nname = ", "2: "),
    ];
    for (file, expected) in cases {
        let error = load(file, "", &[], &[]).unwrap_err();
        assert!(error.starts_with(&format!("mudhost.toml:{expected}")), "{error}");
        assert!(!error.contains('\n'), "{error}");
    }
}

#[test]
fn a_mistake_elsewhere_names_its_source() {
    let fix = "`game.tick_rate` cannot be \"fast\"; use a number from 0.01 to 1000";
    let name = "MUDHOST_GAME__TICK_RATE";
    let dotenv = format!("\n{name}=fast");
    assert_eq!(load("", &dotenv, &[], &[]), Err(format!(".env:2: {name}: {fix}")));
    assert_eq!(load("", "", &[(name, "fast")], &[]), Err(format!("{name}: {fix}")));
    assert_eq!(load("", "", &[], &[("game.tick_rate", "fast")]), Err(format!("--set: {fix}")));
}

#[test]
fn a_switch_is_read_in_any_letter_case() {
    for value in ["False", "FALSE"] {
        let config = load("", &format!("MUDHOST_GAME__REGISTRATION={value}"), &[], &[]);
        assert!(!config.unwrap().game.registration);
    }
}

#[test]
fn the_owner_names_the_fields_of_mssp() {
    let file = "[mssp]\nminimum_age = 13\nHOSTNAME = 'old'\ngenre = ['Fantasy', 'Horror']";
    let mssp = load(file, "", &[("MUDHOST_MSSP__HOSTNAME", "mud.example.org")], &[]).unwrap().mssp;
    let fields: Vec<_> =
        mssp.iter().map(|(name, all)| format!("{name}={}", all.join("+"))).collect();
    assert_eq!(fields, ["GENRE=Fantasy+Horror", "HOSTNAME=mud.example.org", "MINIMUM AGE=13"]);
    for (file, error) in [
        ("mssp.players = 900", "mudhost.toml:1: `mssp.players` cannot be set"),
        ("mssp.contact = \"a\\u0001b\"", "must be one line of text"),
        ("clients.gui_url = 'ui.mpackage'", "use a file's address"),
    ] {
        let said = load(file, "", &[], &[]).unwrap_err();
        assert!(said.contains(error), "{said}");
    }
}
