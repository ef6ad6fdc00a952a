//! Entries that leave the files, come back, or change their keys.

use std::time::Duration;

use mudhost_testkit::{Build, Game};

use crate::{assert_has, game, pack};

fn p(data: &str) -> Build {
    let items = r#"
        #[Component] struct Wand { #[data(default = 5)] charges: u32, #[data(default)] name: String }
        #[Component] #[data(incidental)] struct Dust { #[data(default)] depth: u32 }
        #[Component] struct Favourite { thing: Entity }
        #[Relation] #[data(containment)] struct In;
        #[Relation] #[data(incidental)] struct Seen;
        #[Document] struct Deed { of: Entity }
        #[Event] struct Rung {}
        fn the(world: &World, key: &str) -> Entity { world.find(key).unwrap() }"#;
    let register = r#"
        pack.component::<Wand>(); pack.component::<Dust>(); pack.component::<Favourite>();
        pack.relation::<In>(); pack.relation::<Seen>(); pack.document::<Deed>(); pack.event::<Rung>();
        command(pack, "zap", |world, call| world.update(the(world, &call.args), |it: &mut Wand| it.charges -= 1));
        command(pack, "take", |world, call| world.link(the(world, &call.args), In, call.actor));
        command(pack, "enter", |world, call| world.link(call.actor, In, the(world, &call.args)));
        command(pack, "see", |world, call| world.link(call.actor, Seen, the(world, &call.args)));
        command(pack, "dust", |world, call| world.insert(the(world, &call.args), Dust { depth: 9 }));
        command(pack, "like", |world, call| world.insert(call.actor, Favourite { thing: the(world, &call.args) }));
        command(pack, "buy", |world, call| world.set_document("deed", Deed { of: the(world, &call.args) }));
        command(pack, "mark", |world, call| world.tag(the(world, &call.args), "marked"));
        command(pack, "smash", |world, call| world.destroy(the(world, &call.args)));
        command(pack, "ring", |world, _| world.emit(Rung {}).map(drop));
        command(pack, "make", |world, call| {
            let made = world.spawn_from(the(world, &call.args))?;
            world.link(made, In, call.actor)?;
            world.update(made, |it: &mut Wand| it.charges = 2)?;
            Ok(made)
        });
        command(pack, "copy", |world, call| {
            let thing = world.clone_world(the(world, "crypt"))?;
            world.insert(call.actor, Favourite { thing })
        });
        command(pack, "within", |world, call| {
            let copy = world.get::<Favourite>(call.actor).unwrap().thing;
            world.within(copy, |world| Ok(world.find(&call.args).filter(|&it| world.world_of(it) == copy)))
        });
        // What is made as something is destroyed must not take its place.
        pack.on_link(|world, moved: LinkChange<Seen>| if moved.new.is_none() { world.spawn(()).map(drop) } else { Ok(()) });"#;
    pack("p", items, register)
        .data("floor.toml", "[entity.floor]")
        .data("a.toml", &format!("{data}\n"))
}

const WAND: &str =
    "[entity.wand]\nWand.charges = 3\nWand.name = 'ash'\nIn = 'floor'\ntags = ['old']";

fn examine(game: &mut Game, what: &str) -> String {
    game.admin(&format!("@json @examine {what}")).unwrap()
}

fn accept(game: &mut Game, held: &str) -> Result<String, String> {
    game.admin(held.split('`').find(|it| it.starts_with("@accept")).unwrap())
}

#[test]
fn absence_removes_nothing_that_play_has_touched() {
    for (line, loss) in [
        ("zap wand", "`wand`: play has changed its Wand"),
        ("take wand", "`wand`: play has changed its In, and *Ann has it"),
        ("mark wand", "`wand`: play has changed its tag marked"),
        ("enter wand", "`wand`: it holds *Ann"),
        ("like wand", "`wand`: the Favourite of *Ann refers to it"),
        ("buy wand", "`wand`: a stored Deed refers to it"),
    ] {
        let mut game = game(&[&p(WAND)]);
        let ann = game.join("Ann");
        assert_eq!(game.run(ann, line), "()");
        let before = examine(&mut game, "wand");
        assert_has(
            game.swap(&p("[entity.new]")).unwrap_err(),
            &[loss, "renamed_from", "removed = [\"wand\"]"],
        );
        assert_has(game.notices().concat(), &["p is held", loss]);
        assert!(game.admin("@examine new").is_err(), "a change is held whole");
        game.restart_world();
        assert_eq!((examine(&mut game, "wand"), game.notices()), (before.clone(), vec![]));
        game.swap(&p(WAND)).unwrap();
        assert_eq!(examine(&mut game, "wand"), before);
        game.verify().unwrap();
    }
}

#[test]
fn a_start_and_an_admin_who_arrives_are_told_of_a_hold() {
    let mut game = game(&[&p(WAND)]);
    game.admin("zap wand").unwrap();
    game.swap(&p("")).unwrap_err();
    game.notices();
    game.restart();
    assert_has(game.notices().concat(), &["p is held"]);
    let (eve, ann) = (game.join_as("Eve", mudhost_pack_api::Role::Admin), game.join("Ann"));
    assert_has(game.read(eve), &["A change to the data of p is held."]);
    assert_eq!(game.read(ann), "");
}

#[test]
fn a_field_that_is_renamed_and_back_keeps_its_value() {
    let data = |field: &str| {
        p(&format!("[component.Score]\n{field} = 3\n[entity.gem]\nScore.{field} = 1"))
    };
    let mut game = game(&[&data("points")]);
    game.admin("@poke gem Score.points 9").unwrap();
    game.swap(&data("pts")).unwrap();
    game.swap(&data("points")).unwrap();
    assert_has(game.admin("@find Score.points=9").unwrap(), &["p:gem"]);
}

#[test]
fn an_untouched_entry_goes_at_once_and_returns_as_itself() {
    let mut game = game(&[&p(WAND)]);
    let ann = game.join("Ann");
    game.run(ann, "see wand");
    let before = [examine(&mut game, "wand"), examine(&mut game, "Ann")];
    game.run(ann, "dust wand");
    game.swap(&p("[entity.other]")).unwrap();
    assert!(game.admin("@examine wand").is_err());
    game.restart_world();
    game.swap(&p(WAND)).unwrap();
    assert_eq!([examine(&mut game, "wand"), examine(&mut game, "Ann")], before);

    game.swap(&p("")).unwrap();
    game.tick_after(Duration::from_hours(31 * 24));
    game.swap(&p("[template.other]")).unwrap();
    game.swap(&p(WAND)).unwrap();
    assert_ne!(examine(&mut game, "wand"), before[0], "it is remembered for 30 days");
    game.verify().unwrap();
}

#[test]
fn what_a_migration_changes_is_no_touch() {
    let v1 = pack("p", "#[Component] struct Wand { charges: u32 }", "pack.component::<Wand>();");
    let v2 = pack(
        "p",
        "#[Component] #[data(version = 2)] struct Wand { left: u32 } #[Data] struct V1 { charges: u32 }",
        "pack.component::<Wand>().migrate(1, |old: V1, _| Ok(Wand { left: old.charges }));",
    );
    let mut game = game(&[
        &v1.data("a.toml", "[entity.new]\nWand.charges = 3\n[entity.used]\nWand.charges = 3")
    ]);
    game.admin("@poke used Wand.charges 2").unwrap();
    assert_has(game.swap(&v2.data("a.toml", "# Gone.")).unwrap_err(), &["removed = [\"used\"]"]);
}

#[test]
fn a_touched_entry_goes_when_the_files_or_an_admin_say_so() {
    let both = format!("{WAND}\n[template.rod]\nWand.name = 'elm'");
    let mut game = game(&[&p(&both)]);
    let ann = game.join("Ann");
    game.run(ann, "zap wand");
    let rod = game.run(ann, "make rod");
    let held = game.swap(&p("removed = ['wand']")).unwrap_err();
    assert_has(&held, &["`rod`: it is a template of", "(elm) with *Ann", "removed = [\"rod\"]"]);
    game.swap(&p("")).unwrap_err();
    assert_has(accept(&mut game, &held).unwrap_err(), &["not the code", "`wand`", "`rod`"]);
    assert_has(game.admin("@accept p").unwrap_err(), &["Give the change's code"]);
    game.swap(&p("removed = ['wand']")).unwrap_err();
    assert_has(
        accept(&mut game, &held).unwrap(),
        &["destroyed rod, wand", "removed what play had touched"],
    );
    assert_has(examine(&mut game, &rod), &["elm"]);
    assert_eq!(accept(&mut game, &held).unwrap_err(), "p has no held change.");

    game.swap(&p(WAND)).unwrap();
    game.run(ann, "zap wand");
    game.swap(&p("removed = ['wand']\n[entity.other]")).unwrap();
    game.swap(&p(WAND)).unwrap();
    game.run(ann, "zap wand");
    game.swap(&p("removed = ['other']")).unwrap_err();
    game.verify().unwrap();
}

#[test]
fn intent_that_makes_no_sense_is_a_mistake() {
    let mut game = game(&[&p(WAND)]);
    for (data, mistake) in [
        ("removed = ['floor']", "a.toml:1: `removed` names `floor`, which is still defined at"),
        (
            "[entity.a]\nrenamed_from = 'floor'",
            "a.toml:2: `renamed_from` names `floor`, which is still",
        ),
        (
            "[entity.a]\nrenamed_from = 'x'\n[entity.b]\nrenamed_from = 'x'",
            "a.toml:4: `x` is already named",
        ),
        ("[entity.a]\nrenamed_from = 'q:x'", "takes keys of this pack"),
        ("[entity.a]\nrenamed_from = 5", "takes keys in quotes"),
        ("[entity.a]\nremoved = ['wand']", "a.toml:2: `removed` belongs at the top of the file"),
        ("remove = ['wand']", "did you mean `removed`?"),
        ("[template.a]\nrenamed_from = 'wand'", "cannot change between entity, template and world"),
    ] {
        assert_has(game.swap(&p(data)).unwrap_err(), &[mistake]);
        game.find("p:wand");
    }
}

#[test]
fn a_rename_keeps_identity_instances_links_and_edits_and_can_be_taken_back() {
    let data = |[wand, rod, crypt, urn]: [&str; 4]| {
        let from = |new: &str, old: &str| {
            if new == old { String::new() } else { format!("renamed_from = '{old}'") }
        };
        p(&format!(
            "[entity.{wand}]\nWand.charges = 3\nIn = 'floor'\n{}\n[template.{rod}]\nWand.name = 'elm'\n{}\n\
             [world.{crypt}]\n{}\n[entity.{urn}]\nworld = '{crypt}'\n{}",
            from(wand, "wand"),
            from(rod, "rod"),
            from(crypt, "crypt"),
            from(urn, "urn"),
        ))
    };
    let (old, new) = (["wand", "rod", "crypt", "urn"], ["staff", "pole", "tomb", "jar"]);
    let mut game = game(&[&data(old)]);
    let ann = game.join("Ann");
    let rod = game.run(ann, "make rod");
    for line in ["zap wand", "take wand", "copy"] {
        game.run(ann, line);
    }
    game.admin("@set wand Wand.name edited").unwrap();
    let state = |game: &mut Game, keys: [&str; 4]| {
        let all =
            keys.into_iter().chain([rod.as_str()]).map(|it| examine(game, it)).collect::<String>();
        let all =
            all + &game.run(ann, &format!("within {}", keys[3])) + &game.admin("@edits").unwrap();
        keys.iter()
            .zip(old)
            .fold(all, |all, (key, old)| all.replace(&format!(":{key}"), &format!(":{old}")))
    };
    let before = state(&mut game, old);
    assert_has(&before, &["Some(#", "edited", "entity p:wand: changed by"]);
    for keys in [new, old, new] {
        game.swap(&data(keys)).unwrap();
        assert_eq!(state(&mut game, keys), before);
    }
    assert!(game.admin("@examine wand").is_err());
    game.export().unwrap();
    let exported = std::fs::read_to_string(game.folder().join("packs/p/data/a.toml")).unwrap();
    assert_has(exported, &["renamed_from = 'wand'", "edited"]);
    game.verify().unwrap();
}

#[test]
fn a_tree_with_a_delayed_call_is_held_or_renamed() {
    let data = |name: &str, more: &str| {
        p(&format!(
            "[tree.bell]\non = 'Rung'\ndo = {{ after = {{ seconds = 9, tree = '{name}' }} }}\n\
             [tree.{name}]\n{more}\ndo = {{ add_tag = {{ entity = 'floor', tag = 'rang' }} }}"
        ))
    };
    let mut game = game(&[&data("toll", "")]);
    game.admin("ring").unwrap();
    let held = game.swap(&data("peal", "")).unwrap_err();
    assert_has(held, &["a delayed call of `p:toll` needs it", "removed = [\"tree.toll\"]"]);
    game.swap(&data("peal", "renamed_from = 'toll'")).unwrap();
    game.tick_after(Duration::from_secs(10));
    assert_has(examine(&mut game, "floor"), &["rang"]);
    game.swap(&p("")).unwrap();
}

#[test]
fn a_component_with_values_from_play_is_held_or_renamed() {
    let data = |name: &str, more: &str| {
        p(&format!(
            "[component.{name}]\nlevel = 1\nword = ''\n{more}\n[template.rod]\nWand = {{}}\n{name}.level = 2\n[entity.wand]\n{name}.level = 3"
        ))
    };
    let mut game = game(&[&data("Mood", "")]);
    let ann = game.join("Ann");
    let rod = game.run(ann, "make rod");
    game.swap(&data("Temper", "")).unwrap();
    game.swap(&data("Mood", "")).unwrap();
    game.admin("@poke wand Mood.level 7").unwrap();
    game.admin("@set wand Mood.word calm").unwrap();
    game.admin(&format!("@poke {rod} Mood.level 8")).unwrap();
    let state = |game: &mut Game| examine(game, "wand") + &examine(game, &rod);
    let before = state(&mut game);
    game.swap(&data("Humour", "")).unwrap_err();
    game.swap(&data("Humour", "renamed_from = 'Mood'")).unwrap();
    assert_eq!(state(&mut game).replace("Humour", "Mood"), before);
    game.export().unwrap();
    let held = game.swap(&p("[template.rod]\nWand = {}\n[entity.wand]")).unwrap_err();
    assert_has(
        held,
        &["`component.Humour`: play has given values of it to", "with *Ann", "p:wand"],
    );
    game.verify().unwrap();
}

#[test]
fn a_file_cut_short_at_any_line_and_then_completed_changes_nothing() {
    let whole = format!(
        "[template.rod]\ntags = ['wood']\nWand.name = 'elm'\n{WAND}\n[entity.twig]\ntemplates = ['rod']\nIn = 'floor'"
    );
    let mut game = game(&[&p(&whole)]);
    let ann = game.join("Ann");
    let rod = game.run(ann, "make rod");
    for line in ["zap wand", "take wand", "zap twig"] {
        game.run(ann, line);
    }
    game.admin("@poke wand -Wand.name").unwrap();
    let state = |game: &mut Game| ["wand", "twig", &rod].map(|it| examine(game, it));
    let (before, lines) = (state(&mut game), whole.lines().collect::<Vec<_>>());
    for index in 0..lines.len() {
        let without = [&lines[..index], &lines[index + 1..]].concat();
        for stalled in [&lines[..index], &without] {
            let _ = game.swap(&p(&stalled.join("\n")));
            game.swap(&p(&whole)).unwrap();
            assert_eq!(state(&mut game), before, "after {stalled:?}");
        }
    }
    game.verify().unwrap();
}

#[test]
fn what_play_has_destroyed_stays_so_until_staff_make_it_again() {
    let data = format!(
        "{WAND}\n[entity.gem]\nIn = 'wand'\n[entity.pearl]\nIn = 'wand'\n[entity.fan]\nFavourite.thing = 'wand'"
    );
    let mut game = game(&[&p(&data)]);
    let ann = game.join("Ann");
    for line in ["take gem", "smash wand"] {
        game.run(ann, line);
    }
    assert_has(game.admin("@examine wand").unwrap_err(), &["`@remake p:wand`"]);
    assert_has(game.admin("@remake gem").unwrap_err(), &["has not been destroyed"]);
    assert_has(game.admin("@destroy wand").unwrap_err(), &["is needed by"]);
    game.admin("@remake wand").unwrap();
    assert_has(examine(&mut game, "wand"), &["ash"]);
    for (thing, place) in [("gem", "*Ann"), ("pearl", "p:wand"), ("fan", "p:wand")] {
        assert_has(game.admin(&format!("@examine {thing}")).unwrap(), &[place]);
    }

    game.run(ann, "smash fan");
    let held = game.swap(&p("")).unwrap_err();
    accept(&mut game, &held).unwrap();
    game.swap(&p(&data)).unwrap();
    assert_has(game.admin("@examine fan").unwrap_err(), &["Play has destroyed"]);
    game.admin("@destroy p:fan").unwrap();
    assert_has(game.export().unwrap().concat(), &["deleted entity p:fan"]);
    game.verify().unwrap();
}
