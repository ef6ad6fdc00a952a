use mudhost_testkit::{Build, Game};

use crate::{assert_has, game, pack};

fn things(data: &str) -> Build {
    let items = r#"
        #[Data] enum Element { Fire, DeepWater { depth: u8 } }
        #[Component] struct Lamp { name: String, #[data(default = 5.0, min = 0)] fuel: f32, element: Option<Element>,
                                   #[data(default)] burn: Duration, pair: Option<Entity>, odds: BTreeMap<u8, bool> }
        #[Component] struct Weight(u16);
        #[Relation] #[data(exclusive, acyclic)] struct On { #[data(default)] x: i8 }"#;
    let register = r#"
        pack.component::<Lamp>(); pack.component::<Weight>(); pack.relation::<On>();
        command(pack, "lamp", |world, _| {
            let Some(lamp) = world.find("lamp") else { return refuse("gone") };
            let on = world.target::<On>(lamp).map(|it| (world.get::<Key>(it).unwrap().key, world.get_link::<On>(lamp, it).unwrap().x));
            Ok((world.get::<Lamp>(lamp).map(|it| (it.name, it.fuel)), world.get::<Weight>(lamp), world.has_tag(lamp, "lit"), on))
        });
        command(pack, "full", |world, _| Ok(world.get::<Lamp>(world.find("lamp").unwrap()).unwrap()));
        command(pack, "use", |world, _| {
            let lamp = world.find("lamp").unwrap();
            world.link(lamp, On { x: 0 }, world.find("floor").unwrap())?;
            world.update(lamp, |lamp: &mut Lamp| lamp.fuel -= 1.0)
        });
        command(pack, "smash", |world, _| world.destroy(world.find("lamp").unwrap()));
        command(pack, "count", |world, _| Ok(world.query::<()>().with::<Key>().entities().len()));"#;
    pack("p", items, register)
        .data("places.toml", "[entity.table]\n[entity.floor]\n[entity.shelf]")
        .data("lamp.toml", data)
}

fn lamp(game: &mut Game) -> String {
    game.admin("lamp").unwrap()
}

#[test]
fn every_kind_of_value_can_be_written() {
    let mut game = game(&[&things(
        "[entity.lamp.Lamp]\nname = 'é'\nfuel = 2\nelement.deep_water.depth = 3.0\nburn = 1.5\npair = 'p:lamp'\nodds = { 7 = true }",
    )]);
    let lamp = game.find("p:lamp");
    let expected = format!(
        r#"Lamp {{ name: "é", fuel: 2.0, element: Some(DeepWater {{ depth: 3 }}), burn: 1.5s, pair: Some({lamp}), odds: {{7: true}} }}"#
    );
    assert_eq!(game.admin("full").unwrap(), expected);
}

#[test]
fn an_edit_changes_only_what_was_edited() {
    let mut game = game(&[&things(
        "[entity.lamp]\nLamp.name = 'old'\nWeight = 2\ntags = ['lit']\nOn = { target = 'table', x = 4 }",
    )]);
    assert_eq!(
        lamp(&mut game),
        r#"(Some(("old", 5.0)), Some(Weight(2)), true, Some(("p:table", 4)))"#
    );
    game.admin("use").unwrap();
    game.swap(&things(
        "# Moved about.\n[entity.lamp]\nOn = { target = 'table', x = 4 }\nLamp.name = 'new'",
    ))
    .unwrap();
    game.restart();
    assert_eq!(lamp(&mut game), r#"(Some(("new", 4.0)), None, false, Some(("p:floor", 0)))"#);
    game.swap(&things("[entity.lamp]\nOn = 'shelf'\nLamp = { name = 'new', fuel = 9 }")).unwrap();
    assert_eq!(lamp(&mut game), r#"(Some(("new", 9.0)), None, false, Some(("p:shelf", 0)))"#);
    assert_eq!(game.admin("count").unwrap(), "4");
    game.admin("smash").unwrap();
    game.swap(&things("[entity.lamp]\nLamp.name = 'again'")).unwrap();
    assert_eq!(game.admin("lamp").unwrap_err(), "gone");
}

#[test]
fn all_mistakes_are_reported_at_once_and_the_old_data_stays() {
    let mut game = game(&[&things("[entity.lamp]\nLamp.name = 'old'")]);
    let data = "[entity.lamp]\nLamp.name = 'new'\n[entity.a]\nLamp.nmae = 'x'\nWieght = 1\nOn = 'tabel'\n\
        [entity.b]\nWeight = 70000\n[entity.b.Lamp]\nname = 'x'\nfuel = -1\n[entity.c]\nLamp = { element = 'ice', name = 5 }\n\
        [entity.floor]\n[entity.d]\nOn = 'd'\n[entity.e]\nOn = 'other:x'\nLamp = {}";
    assert_has(
        game.swap(&things(data)).unwrap_err(),
        &[
            "packs/p/data/lamp.toml:4: `Lamp` has no field `nmae`; did you mean `name`?",
            "lamp.toml:5: no running pack has a component or relation `Wieght`; did you mean `Weight`?",
            "lamp.toml:6: `On`: there is no entity `tabel`; did you mean `table`?",
            "lamp.toml:8: `Weight` must be a whole number from 0 to 65535",
            "lamp.toml:11: `Lamp`: field `fuel` must be at least 0, not -1",
            "lamp.toml:13: `Lamp.name` must be text in quotes, not a whole number",
            "lamp.toml:13: `Lamp.element` must be one of fire, deep_water, not `ice`",
            "places.toml:2: the key `floor` is already defined at packs/p/data/lamp.toml:14",
            "lamp.toml:16: p:On: the link would make a cycle",
            "lamp.toml:18: `On`: `other:x` is in another pack; add `other` to the [dependencies]",
            "lamp.toml:19: `Lamp` needs a value for `name`",
        ],
    );
    assert_has(game.swap(&things("[entity.lamp\n")).unwrap_err(), &["lamp.toml:1: "]);
    assert_has(
        game.swap(&things(&format!("a = {}", "[".repeat(100_000)))).unwrap_err(),
        &["lamp.toml:1: "],
    );
    assert_eq!(
        (lamp(&mut game), game.admin("count").unwrap()),
        (r#"(Some(("old", 5.0)), None, false, None)"#.into(), "4".into())
    );
}

#[test]
fn files_as_editors_leave_them_read_the_same() {
    let saved = things("\u{feff}[entity.lamp]\r\nLamp.name = \"\"\"\r\na\r\nb\"\"\"");
    let littered = [
        "lamp.toml~",
        ".#lamp.toml",
        "#lamp.toml#",
        ".lamp.toml.swp",
        "lamp.toml.bak",
        "._lamp.toml",
    ];
    let mut game =
        game(&[&littered.iter().fold(saved, |build, name| build.data(name, "[entity.lamp"))]);
    assert_has(lamp(&mut game), &[r#"("a\nb", 5.0)"#]);
}

#[test]
fn an_entity_stays_while_another_packs_data_refers_to_it() {
    let user = |place: &str| {
        let manifest = "name = 'q'\nversion = '1.0.0'\ndependencies.p = '1'";
        Build::from_manifest("q", manifest).data("a.toml", &format!("[entity.cup]\nOn = '{place}'"))
    };
    let mut game = game(&[&things("[entity.tray]"), &user("p:tray")]);
    let refusal = game.swap(&things("# Nothing.")).unwrap_err();
    assert_has(
        refusal,
        &["waits for q", "packs/q/data/a.toml:2: `On`: there is no entity `p:tray`"],
    );
    assert_eq!(game.admin("count").unwrap(), "5");
    game.swap(&user("p:table")).unwrap();
    assert_eq!(game.admin("count").unwrap(), "4");
}

#[test]
fn a_file_that_a_failed_save_has_emptied_destroys_nothing() {
    let with_lamp = things("[entity.lamp]\nLamp.name = 'old'");
    let mut game = game(&[&with_lamp]);
    game.swap(&with_lamp.data("new.toml", "")).unwrap();
    assert_has(
        game.swap(&things("")).unwrap_err(),
        &["lamp.toml:1: the file is empty, and `p:lamp` would be destroyed"],
    );
    assert_has(lamp(&mut game), &["old"]);
}

#[test]
fn an_edit_of_one_file_is_still_checked_against_the_others() {
    let lamp_and = |more: &str| things(&format!("[entity.lamp]\nLamp.name = 'old'\n{more}"));
    let mut game = game(&[&lamp_and("")]);
    for (build, mistake) in [
        (lamp_and("[entity.floor]"), "the key `floor` is already defined at"),
        (lamp_and("[entity.lid]").data("new.toml", "[entity.lid]"), "`lid` is already defined at"),
        (lamp_and("On = 'flor'"), "lamp.toml:3: `On`: there is no entity `flor`"),
        (lamp_and("").data("new.toml", "[entity."), "new.toml:1"),
    ] {
        assert_has(game.swap(&build).unwrap_err(), &[mistake]);
        assert_eq!(game.admin("count").unwrap(), "4");
    }
    let cart = |data| lamp_and("On = 'cart'").data("new.toml", data);
    game.swap(&cart("[entity.cart]\nOn = 'floor'")).unwrap();
    assert_has(lamp(&mut game), &["p:cart"]);
    let refusal = game.swap(&cart("# Gone.")).unwrap_err();
    assert_has(refusal, &["lamp.toml:3: `On`: there is no entity `cart`"]);
}

#[test]
fn a_dropped_field_is_kept_out_of_the_consoles_reach_until_it_returns() {
    let build = |fields: &str| {
        Build::from_manifest("d", "name = 'd'\nversion = '1.0.0'").data(
            "a.toml",
            &format!("[component.Lamp]\n{fields}\nlit = false\n[template.lamp]\nLamp = {{}}"),
        )
    };
    let mut game = game(&[&build("oil = 1")]);
    game.admin("@spawn d:lamp").unwrap();
    game.admin("@set it Lamp.oil 42").unwrap();
    game.swap(&build("")).unwrap();
    assert!(!game.admin("@examine it").unwrap().contains("oil"));
    assert_has(game.admin("@set it Lamp.oil 7").unwrap_err(), &["no field `oil`"]);
    game.swap(&build("oil = 1")).unwrap();
    assert_has(game.admin("@examine it").unwrap(), &["Lamp.oil", "42"]);
}
