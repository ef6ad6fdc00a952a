//! Linking and the reading of data need no world, and only what has changed is read.

use std::{collections::BTreeMap, sync::Arc, thread};

use mudhost_config::Config;
use mudhost_content::plan::{Basis, Plan, plan};
use mudhost_link::{Registry, Revision, Stored};
use mudhost_model::{Content, DataFile, Manifest, SourceFile};
use mudhost_testkit::{Build, Game};
use mudhost_world::{Layout, World};

use crate::{assert_has, game};

const MANIFEST: &str = "name = 'p'\nversion = '1.0.0'";

fn content(files: &[(&str, &str)]) -> Arc<Content> {
    let source =
        |(path, text): &(&str, &str)| SourceFile { path: (*path).into(), text: (*text).into() };
    Arc::new(Content::new(files.iter().map(|it| DataFile::new(Ok(source(it))).into()).collect()))
}

/// Links and plans on another thread, which has no world.
fn swap(world: &mut World, running: &Registry, now: Arc<Content>) -> (Registry, Plan) {
    let [types, meta] = ["host:types", "host:meta"].map(|name| world.define(name, Layout::Table));
    let stored = Stored::read(world, types, meta);
    let work = || {
        let manifest = Manifest::parse(SourceFile { path: "p.toml".into(), text: MANIFEST.into() });
        let declared = (now.hash.clone(), now.declared("p").into());
        let revision = Revision::new(manifest.unwrap(), None, Some(now.clone()), declared, false);
        let (config, revisions) = (Config::default(), vec![revision.into()]);
        let (linked, _) =
            mudhost_deploy::link((running, Arc::default()), stored, &config, &[], revisions)
                .unwrap();
        let applied =
            running.packs.first().and_then(|it| it.revision.content.clone()).unwrap_or_default();
        let basis =
            Basis { applied, content: now.clone(), edits: vec![], keys: Default::default() };
        (plan(running, &linked.registry, &linked.registry.packs[0], basis), linked)
    };
    let (plan, linked) = thread::scope(|scope| scope.spawn(work).join().unwrap());
    linked.writes.apply(world);
    (linked.registry, plan)
}

fn written(plan: &Plan) -> String {
    let names: Vec<_> = plan.writes.iter().map(|(at, _)| &*plan.entries[*at].name).collect();
    names.join(" ")
}

#[test]
fn a_plan_has_what_has_changed_and_what_names_that_and_nothing_else() {
    let first = "[component.Mood]\nlevel = 1\nof = { type = 'entity' }\n[entity.a]\ntemplates = ['b']\n[template.b]\nMood = {}";
    let second = "[entity.c]\nMood.of = 'p:d'\n[entity.d]\n[entity.e]\ntags = ['d']";
    let mut world = World::new();
    let (running, whole) =
        swap(&mut world, &Registry::default(), content(&[("1", first), ("2", second)]));
    assert_eq!(written(&whole), "b a c d e");
    assert_eq!(world.store("p:Mood"), Some(running.type_named("p:Mood").unwrap().store));
    for (files, expected) in [
        ([("1", first), ("moved", &format!("# Only a comment.\n{second}"))], ""),
        ([("1", first), ("2", &format!("{second}\nMood.level = 2"))], "e"),
        ([("1", &format!("{first}\ntags = ['new']")), ("2", second)], "b"),
        ([("1", first), ("2", &second.replace("[entity.d]", ""))], "c"),
        ([("1", &first.replace("level = 1", "level = 2")), ("2", second)], "b c"),
    ] {
        assert_eq!(written(&swap(&mut world, &running, content(&files)).1), expected, "{files:?}");
    }
    let circular = format!("{second}\n[template.f]\nis_a = 'f'");
    let (_, plan) = swap(&mut world, &running, content(&[("1", first), ("2", &circular)]));
    assert_eq!(plan.errors, ["2:6: the inheritance is a cycle: f -> f"]);
}

const COMPONENTS: &str =
    "[component.Size]\nwide = 1\nhigh = 1\n[component.Near]\nof = { type = 'entity' }\n";

/// Each entry's file and text, by its header.
type Entries = BTreeMap<String, (usize, String)>;

fn build(entries: &Entries) -> Build {
    let pack = Build::from_manifest("p", MANIFEST).data("components.toml", COMPONENTS);
    (0..3).fold(pack, |pack, file| {
        let own = entries.iter().filter(|(_, entry)| entry.0 == file);
        let text: String =
            own.map(|(header, entry)| format!("[{header}]\n{}\n", entry.1)).collect();
        pack.data(&format!("{file}.toml"), &format!("# Entries.\n{text}"))
    })
}

fn survey(game: &mut Game, entries: &Entries) -> Vec<String> {
    let names = entries.keys().map(|header| header.split_once('.').unwrap().1);
    let values = |name| {
        let shown = game.admin(&format!("@json @examine {name}")).unwrap();
        let shown: serde_json::Value = serde_json::from_str(&shown).unwrap();
        let mut values: Vec<_> = shown["value"][0]["values"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it.to_string())
            .collect();
        values.sort();
        format!("{name} in {}: {values:?}", shown["value"][0]["file"])
    };
    names.map(values).collect()
}

#[test]
fn any_series_of_changes_ends_as_its_last_files_would_in_a_new_game() {
    let (mut dice, mut entries) = (fastrand::Rng::with_seed(17), Entries::new());
    let (mut game, mut refusals) = (game(&[&build(&entries)]), 0);
    for step in 0..100 {
        let mut changed = entries.clone();
        for _ in 0..dice.usize(1..4) {
            let is_template = dice.bool();
            let header = format!(
                "{}{}",
                if is_template { "template.t" } else { "entity.e" },
                dice.usize(..4)
            );
            let lines = [
                format!("templates = ['t{}']", dice.usize(..4)),
                format!("Size.wide = {}", dice.usize(2..5)),
                format!("Size.high = {}", dice.usize(2..5)),
                format!("Near.of = 'e{}'", dice.usize(..4)),
                format!("tags = ['tag{}']", dice.usize(..2)),
            ];
            let text: Vec<_> = lines.into_iter().filter(|_| dice.usize(..5) < 2).collect();
            match dice.usize(..8) {
                0 => _ = changed.remove(&header),
                1 => _ = changed.entry(header).and_modify(|entry| entry.0 = dice.usize(..3)),
                _ => _ = changed.insert(header, (dice.usize(..3), text.join("\n"))),
            }
        }
        // After a restart over refused files, the world has only its own copy to compare with.
        if step % 7 == 0 {
            game.restart_world();
        }
        let mut fresh = Game::setup().start();
        let (verdict, expected) = (game.swap(&build(&changed)), fresh.swap(&build(&changed)));
        assert_eq!(
            verdict.is_ok(),
            expected.is_ok(),
            "{verdict:?}, {expected:?}: {entries:#?} {changed:#?}"
        );
        if verdict.is_err() {
            refusals += 1;
            continue;
        }
        assert_eq!(
            survey(&mut game, &changed),
            survey(&mut fresh, &changed),
            "{entries:#?} {changed:#?}"
        );
        entries = changed;
    }
    assert!((10..90).contains(&refusals), "{refusals} were refused");
    game.verify().unwrap();
}

#[test]
fn of_many_mistakes_the_first_are_shown_and_the_rest_counted() {
    let rooms = |base: &str| -> String {
        (0..80).map(|it| format!("[entity.room-{it}]\nis_a = '{base}'\n")).collect()
    };
    let with = |template: &str, base| {
        let pack = Build::from_manifest("p", MANIFEST).data("rooms.toml", &rooms(base));
        pack.data("things.toml", &format!("[template.{template}]"))
    };
    let mut game = game(&[&with("stone", "stone")]);
    for (build, problem) in [
        (with("stnoe", "stone"), "there is no entity `stone`; did you mean `stnoe`?"),
        (with("stone", "ston"), "there is no entity `ston`; did you mean `stone`?"),
        (
            with("stone", "q:stone"),
            "`q:stone` is in another pack; add `q` to the [dependencies] of this one, as an admin's `@zone need p q` does",
        ),
    ] {
        let [first, last] = [2, 100].map(|line| format!("rooms.toml:{line}: `is_a`: {problem}\n"));
        assert_has(game.swap(&build).unwrap_err(), &[&first, &(last + "and 30 more")]);
    }
    game.verify().unwrap();
}
