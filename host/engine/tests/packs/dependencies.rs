use std::fs;

use mudhost_testkit::{Build, Game};

use crate::{assert_has, error_of, game, pack, source, states};

/// Manifests are read the same with or without a library, and these need no compiler.
fn data_pack(name: &str, dependencies: &str) -> Build {
    let manifest =
        format!("name = \"{name}\"\nversion = \"1.2.0\"\n[dependencies]\n{dependencies}");
    Build::from_manifest(name, &manifest).data("main.toml", "[entity.thing]")
}

fn with(builds: &[Build]) -> Game {
    let mut game = Game::new(&[]);
    builds.iter().for_each(|build| build.install(game.folder()));
    game.rescan();
    game
}

#[test]
fn packs_load_after_their_dependencies_and_otherwise_by_name() {
    let optional = "z = { version = '1', optional = true }\nabsent = { optional = true }";
    let mut game = with(&[data_pack("a", optional), data_pack("m", ""), data_pack("z", "")]);
    assert_eq!(states(&mut game), "m:active z:active a:active");
    game.swap(&data_pack("a", "")).unwrap();
    assert_eq!(states(&mut game), "a:active m:active z:active");
}

#[test]
fn each_mistake_names_its_file_and_line_and_stops_no_other_pack() {
    let mut game = with(&[
        data_pack("good", ""),
        data_pack("lonely", "nobody = '1'"),
        data_pack("picky", "\ngood = '^2'"),
        data_pack("child", "lonely = '*'"),
        data_pack("egg", "hen = '*'"),
        data_pack("hen", "egg = '*'"),
        data_pack("range", "good = 'newest'"),
        data_pack("option", "good = { optionl = true }"),
        Build::from_manifest("twin", "\nname = 'good'\nversion = '1.0.0'"),
        Build::from_manifest("typo", "name = 'typo'\nversion = 1.0.0"),
        Build::from_manifest("short", "name = 'short'\nversion = '1.0'"),
    ]);
    for (name, expected) in [
        ("lonely", "manifests/lonely.toml:4: lonely needs nobody ^1, which is missing"),
        ("picky", "manifests/picky.toml:5: picky needs good ^2, but its version is 1.2.0"),
        ("child", "waits for lonely"),
        (
            "egg",
            "egg -> hen -> egg\nmanifests/egg.toml:4: depends on hen\nmanifests/hen.toml:4: depends on egg",
        ),
        ("hen", "form a cycle"),
        ("range", "manifests/range.toml:4: the range of `good` must look like"),
        ("option", "manifests/option.toml:4: unknown field `optionl`"),
        (
            "twin",
            "manifests/twin.toml:2: duplicate name: `good` is the pack in manifests/good.toml",
        ),
        ("typo", "manifests/typo.toml:2:"),
        ("short", "manifests/short.toml:2: the version must look like \"1.0.0\""),
    ] {
        assert_has(error_of(&mut game, name), &[expected]);
    }
    assert_eq!(states(&mut game).matches(":active").count(), 1);
    game.swap(&data_pack("nobody", "")).unwrap();
    assert!(
        states(&mut game)
            .starts_with("good:active nobody:active lonely:active child:active egg:refused")
    );
}

#[test]
fn a_cycle_through_an_optional_dependency_is_shown() {
    let mut game = with(&[
        data_pack("a", "b = { optional = true }"),
        data_pack("b", "c = '*'"),
        data_pack("c", "a = '*'"),
    ]);
    assert_has(error_of(&mut game, "b"), &["a -> b (optional) -> c -> a", "manifests/b.toml:4"]);
    assert_eq!(states(&mut game), "a:active c:active b:refused");
}

#[test]
fn a_pack_stays_while_others_depend_on_it() {
    let mut game = game(&[&pack("lib", "", ""), &data_pack("user", "lib = '1'")]);
    assert_has(game.admin("@unload lib").unwrap_err(), &["depend on it: user"]);
    fs::remove_file(game.folder().join("packs/liblib.so")).unwrap();
    game.rescan();
    assert_has(error_of(&mut game, "lib"), &["cannot be unloaded while user depends on it"]);
    game.restart();
    assert_eq!(states(&mut game), "lib:active user:active");
    game.admin("@unload user").unwrap();
    assert_eq!(states(&mut game), "lib:absent user:unloaded");
}

#[test]
fn a_raised_version_waits_for_its_library() {
    let version = |number: &str| {
        source("v", "", &format!("command(pack, \"v\", |_, _| Ok({number:?}));"))
            .version(number)
            .build()
    };
    let mut game = game(&[&version("1.0.0")]);
    fs::create_dir_all(game.folder().join("manifests")).unwrap();
    fs::write(game.folder().join("manifests/v.toml"), "name = 'v'\nversion = '1.1.0'").unwrap();
    game.rescan();
    assert_has(
        error_of(&mut game, "v"),
        &["manifests/v.toml:2: the version is 1.1.0", "was built as 1.0.0"],
    );
    assert_eq!(game.admin("v").unwrap(), "1.0.0");
    fs::write(game.folder().join("packs/libv.so"), version("1.1.0").library()).unwrap();
    game.rescan();
    assert_eq!((game.admin("v").unwrap(), game.packs()[0].error.clone()), ("1.1.0".into(), None));

    fs::write(game.folder().join("packs/libv_copy.so"), version("1.0.0").library()).unwrap();
    game.rescan();
    assert_has(
        error_of(&mut game, "v-copy"),
        &["packs/libv_copy.so:1: duplicate name: `v` is the pack in packs/libv.so"],
    );
}

#[test]
fn common_mistakes_with_types_name_their_fix() {
    let foreign = r#"#[Component] #[data(pack = "owner")] struct Gold(u32);"#;
    let mut game = game(&[&pack("owner", foreign, "pack.component::<Gold>();")]);
    for (items, register, fix) in [
        (
            "#[Component] struct Bait;",
            "",
            "`Bait` is not registered; add `pack.component::<Bait>();`",
        ),
        (foreign, "", "add `owner = \"^1.0.0\"` under [dependencies]"),
        (
            foreign,
            "pack.component::<Gold>();",
            "registers a type of the pack `owner`; remove that line",
        ),
    ] {
        assert_has(game.swap(&pack("user", items, register)).unwrap_err(), &[fix]);
    }
}

#[test]
fn the_types_of_an_absent_optional_dependency_read_as_empty() {
    let gold = r#"#[Component] #[data(pack = "owner")] struct Gold(u32);"#;
    let register = r#"
        command(pack, "gold", |world, call| Ok((world.has_pack("owner"), world.get::<Gold>(call.actor))));
        command(pack, "earn", |world, call| world.insert(call.actor, Gold(5)));
    "#;
    let mut game = crate::faulty_game(&[&source("user", gold, register)
        .dependency("owner = { optional = true }")
        .build()]);
    assert_has(game.admin("earn").unwrap_err(), &["the pack that owns owner:Gold is not running"]);
    game.swap(&pack("owner", gold, "pack.component::<Gold>();")).unwrap();
    game.admin("earn").unwrap();
    assert_eq!(game.admin("gold").unwrap(), "(true, Some(Gold(5)))");
    game.admin("@unload owner").unwrap();
    assert_eq!(game.admin("gold").unwrap(), "(false, None)");
}

#[test]
fn a_manifest_turns_its_pack_off_and_on() {
    let village = |switch: &str| {
        let manifest = format!("{switch}name = 'village'\nversion = '1.0.0'");
        mudhost_testkit::Build::from_manifest("village", &manifest).data("a.toml", "[entity.well]")
    };
    let mut game = game(&[&village("disabled = true\n")]);
    assert_eq!(states(&mut game), "village:disabled");
    assert_has(game.admin("@load village").unwrap_err(), &["from manifests/village.toml"]);
    for (switch, state) in [("", "village:active"), ("disabled = true\n", "village:disabled")] {
        village(switch).install(game.folder());
        game.rescan();
        assert_eq!(states(&mut game), state);
        game.restart();
        assert_eq!(states(&mut game), state);
    }
}
