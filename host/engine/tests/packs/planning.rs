//! Linking and the reading of data need no world.

use std::{sync::Arc, thread};

use mudhost_config::Config;
use mudhost_content::plan::{Edited, plan};
use mudhost_link::{Registry, Revision, Stored};
use mudhost_model::{Content, DataFile, Manifest, SourceFile};
use mudhost_world::{Layout, World};

#[test]
fn a_pack_is_linked_and_planned_on_another_thread_and_only_applying_touches_the_world() {
    let source = |path: &str, text: &str| SourceFile { path: path.into(), text: text.into() };
    let data = "[component.Mood]\nlevel = 1\n[entity.a]\ntemplates = ['b']\n[template.b]\nMood = {}\n\
        [template.c]\nis_a = 'c'\n[tree.t]\ndo = 'true'";
    let content = Arc::new(Content::new(vec![DataFile::parse(&source("a.toml", data)).into()]));
    let manifest = Manifest::parse(source("p.toml", "name = 'p'\nversion = '1.0.0'")).unwrap();
    let declared = (content.hash.clone(), content.declared("p"));
    let revision = Revision::new(manifest, None, Some(content.clone()), declared, false);
    let mut world = World::new();
    let [types, meta] = ["host:types", "host:meta"].map(|name| world.define(name, Layout::Table));
    let stored = Stored::read(&world, types, meta);

    let elsewhere = thread::spawn(move || {
        let running = (&Registry::default(), Arc::default());
        let (linked, trees) =
            mudhost_deploy::link(running, stored, &Config::default(), &[], vec![revision.into()])
                .unwrap();
        assert!(trees.named("p:t").is_some());
        let (registry, edited) = (&linked.registry, Edited::new());
        let planned = plan(registry, &registry.packs[0], &content, &edited);
        let order: Vec<_> =
            planned.writes.iter().map(|(at, _)| &planned.entries[*at].entry.name).collect();
        assert_eq!(order, ["b", "a"]);
        assert_eq!(planned.errors, ["a.toml:7: the inheritance is a cycle: c -> c"]);
        linked
    });
    let linked = elsewhere.join().unwrap();

    assert_eq!(world.store("p:Mood"), None);
    linked.writes.apply(&mut world);
    assert_eq!(world.store("p:Mood"), Some(linked.registry.type_named("p:Mood").unwrap().store));
    assert!(world.record(types, b"p:Mood").is_some());
}
