use mudhost_testkit::{Build, Game};

use crate::{assert_has, faulty_game, game, pack};

const DATA: &str = "
    [template.base]
    Stats = { power = 1, speed = 1 }
    Label = { name = 'thing', note = 'plain' }
    tags = ['alive']
    [template.strong]
    templates = ['base']
    Stats.power = 9
    [template.quick]
    templates = ['base']
    Stats.speed = 9
    Label.note = 'blurred'
    [template.weak]
    Stats.power = 0
    [template.nameless]
    Label.note = 'who?'
    [template.metal]
    [template.iron]
    is_a = ['metal']
    tags = ['heavy']
    [entity.both]
    templates = ['strong', 'quick']
    [entity.own]
    templates = ['base']
    made_of = ['iron']
    Stats.speed = 1
    [entity.plain]
    templates = ['base']
";

fn build(stats: &str, steps: &str, data: &str) -> Build {
    let items = format!(
        r#"{stats}
        #[Component] struct Label {{ #[data(not_empty)] name: String, #[data(default)] note: String }}
        fn key(world: &World, call: &Call, n: usize) -> Entity {{ world.find(call.args.split(' ').nth(n).unwrap()).unwrap() }}
        fn keys(world: &World, all: Vec<Entity>) -> String {{
            all.iter().filter_map(|&it| world.get::<Key>(it)).map(|it| it.key).collect::<Vec<_>>().join(" ")
        }}"#
    );
    let register = format!(
        r#"
        pack.component::<Stats>(){steps}; pack.component::<Label>();
        pack.on_change(|world, c: Change<Label>| say(world, format!("{{:?}} to {{:?}}", c.old.map(|it| it.name), c.new.map(|it| it.name))));
        command(pack, "show", |world, call| {{
            let it = key(world, call, 0);
            let label = world.get::<Label>(it).map_or("-".into(), |it| format!("{{}}/{{}}", it.name, it.note));
            let stats = world.get::<Stats>(it).map_or("-".into(), |it| format!("{{}}/{{}}", it.power, it.speed));
            Ok(format!("{{stats}} {{label}} {{}}", world.has_tag(it, "alive")))
        }});
        command(pack, "train", |world, call| world.update(key(world, call, 0), |it: &mut Stats| it.power += 10));
        command(pack, "rename", |world, call| world.update(key(world, call, 0), |it: &mut Label| it.name.push('!')));
        command(pack, "strip", |world, call| Ok(world.remove::<Label>(key(world, call, 0))));
        command(pack, "revert", |world, call| world.revert::<Stats>(key(world, call, 0)));
        command(pack, "gain", |world, call| world.inherit(key(world, call, 0), Inheritance::Template, key(world, call, 1)));
        command(pack, "lose", |world, call| world.disinherit(key(world, call, 0), Inheritance::Template, key(world, call, 1)));
        command(pack, "make", |world, call| world.spawn_from(key(world, call, 0)).map(drop));
        command(pack, "kin", |world, call| Ok(keys(world, world.query::<()>().is_a(key(world, call, 0)).entities())));
        command(pack, "powers", |world, call| Ok(Vec::from_iter(world.query::<&Stats>().is_a(key(world, call, 0)).iter().map(|it| it.1.power))));
        command(pack, "made", |world, call| Ok(keys(world, world.query::<()>().made_of(key(world, call, 0)).with_tag("heavy").entities())));
        command(pack, "names", |world, _| {{
            let mut names = Vec::new();
            world.query_mut::<&mut Label>().for_each(|_, label, _| names.push(label.name.clone()))?;
            Ok(names.join(" "))
        }});"#
    );
    pack("p", &items, &register).data("a.toml", data)
}

fn with(data: &str) -> Build {
    build(
        "#[Component] struct Stats { #[data(default)] power: u32, #[data(default = 5)] speed: u32 }",
        "",
        data,
    )
}

fn show(game: &mut Game, keys: &str) -> String {
    keys.split(' ')
        .map(|key| game.admin(&format!("show {key}")).unwrap())
        .collect::<Vec<_>>()
        .join(", ")
}

#[test]
fn each_field_comes_from_the_strongest_base_that_says_it() {
    let mut game = game(&[&with(DATA)]);
    assert_eq!(show(&mut game, "both"), "9/9 thing/blurred true");
    game.admin("gain both weak").unwrap();
    assert_eq!(show(&mut game, "both"), "0/9 thing/blurred true");
    game.admin("lose both weak").unwrap();
    game.admin("lose both quick").unwrap();
    assert_eq!(show(&mut game, "both"), "9/1 thing/plain true");
    game.admin("train both").unwrap();
    game.admin("lose both strong").unwrap();
    assert_eq!(show(&mut game, "both"), "- - false");
}

#[test]
fn an_edited_template_changes_every_instance_but_for_its_own_values() {
    let mut game = game(&[&with(DATA)]);
    for line in ["train plain", "rename both", "strip own", "names"] {
        game.admin(line).unwrap();
    }
    game.restart();
    let edited = DATA
        .replace("power = 1, speed = 1", "power = 11, speed = 2")
        .replace("'thing', note = 'plain'", "'it', note = 'new'");
    game.swap(&with(&edited.replace("tags = ['alive']", ""))).unwrap();
    assert_eq!(
        show(&mut game, "plain both own"),
        "11/2 it/new false, 9/9 thing!/blurred false, 11/1 - false"
    );
    // Its own 11 was the template's for a while, and is still its own.
    game.swap(&with(&DATA.replace("Stats.speed = 1\n", "").replace("speed = 1", "speed = 3")))
        .unwrap();
    assert_eq!(show(&mut game, "plain own"), "11/3 thing/plain true, 1/3 - true");
    game.admin("revert plain").unwrap();
    assert_eq!(show(&mut game, "plain"), "1/3 thing/plain true");
}

#[test]
fn observers_see_inherited_values_come_change_and_go() {
    let mut game = game(&[&with(DATA)]);
    game.join("Ann");
    game.check(
        r#"
        Ann> make quick
        None to Some("thing")
        ()
        Ann> rename quick
        Some("thing") to Some("thing!")
        Some("thing") to Some("thing!")
        ()
        Ann> lose plain base
        Some("thing") to None
        ()
        Ann> names
        thing! thing thing!
        "#,
    );
}

#[test]
fn kinds_and_materials_are_transitive_and_can_be_queried() {
    let mut game = faulty_game(&[&with(DATA)]);
    assert_eq!(game.admin("kin base").unwrap(), "p:both p:own p:plain");
    assert_eq!(game.admin("kin metal").unwrap(), "");
    assert_eq!(game.admin("made metal").unwrap(), "p:own");
    assert_has(game.admin("gain base quick").unwrap_err(), &["`p:base` would inherit from itself"]);
    assert_has(game.admin("gain own plain").unwrap_err(), &["`p:plain` is not a template"]);
    assert_has(
        game.admin("make nameless").unwrap_err(),
        &["not complete enough", "`name` must not be empty"],
    );
}

#[test]
fn inheritance_outlives_a_migration_and_a_deleted_template() {
    let mut game = game(&[&with(DATA)]);
    game.admin("train plain").unwrap();
    let stats = "#[Component] #[data(version = 2)] struct Stats { note: Option<String>, #[data(default)] speed: u64, #[data(default)] power: u64 }
        #[Data] struct V1 { power: u32, speed: u32 }";
    let steps = ".migrate(1, |old: V1, _| Ok(Stats { note: None, speed: old.speed.into(), power: old.power.into() }))";
    game.swap(&build(stats, steps, &DATA.replace("power = 1, speed = 1", "power = 2, speed = 2")))
        .unwrap();
    assert_eq!(
        show(&mut game, "plain own both"),
        "11/2 thing/plain true, 2/1 thing/plain true, 9/9 thing/blurred true"
    );

    game.admin("make quick").unwrap();
    game.swap(&build(stats, steps, "removed = ['plain', 'quick']\n[entity.last]")).unwrap();
    assert_eq!(game.admin("names").unwrap(), "thing");
}

#[test]
fn a_thing_whose_template_is_deleted_is_still_of_its_kind() {
    let kind = "[template.potion]\nStats.power = 1\n";
    let red = format!("{kind}[template.red]\nis_a = ['potion']\nStats.power = 3");
    let mut game = game(&[&with(&red)]);
    game.admin("make red").unwrap();
    game.swap(&with(&format!("removed = ['red']\n{kind}"))).unwrap();
    assert_eq!(game.admin("powers potion").unwrap(), "[3]");
}

#[test]
fn a_changed_template_is_checked_against_heirs_in_other_files() {
    let heirs = |data: &str| with(data).data("b.toml", "[entity.far]\ntemplates = ['quick']");
    let mut game = game(&[&heirs(DATA)]);
    let refusal = game.swap(&heirs(&DATA.replace("name = 'thing', ", ""))).unwrap_err();
    assert_has(refusal, &["b.toml:1: `Label` needs a value for `name`"]);
    assert_has(game.admin("@unset base Label.name").unwrap_err(), &["That would spoil"]);
}

#[test]
fn mistakes_in_inheritance_are_named() {
    let mut game = game(&[&with(DATA)]);
    let data = "[template.a]\ntemplates = ['b']\n[template.b]\nis_a = 'a'\n[template.part]\nLabel.note = 'x'\n\
        [entity.c]\ntemplates = ['part']\n[entity.d]\ntemplates = ['c']\n[entity.base]\n[entity.e]\ntemplate = ['part']";
    assert_has(
        game.swap(&with(data)).unwrap_err(),
        &[
            "a.toml:3: the inheritance is a cycle: a -> b -> a",
            "a.toml:7: `Label` needs a value for `name`",
            "a.toml:10: `p:c` is not a template",
            "a.toml:11: `p:base` cannot change between entity, template and world",
            "did you mean `templates`?",
        ],
    );
    assert_eq!(show(&mut game, "both"), "9/9 thing/blurred true");
}
