use std::time::Duration;

use mudhost_testkit::{Build, Game};

use crate::{assert_has, error_of, game, pack, source};

/// A pack with a type of every stored kind, all of one shape.
fn every_kind(version: u32, fields: &str, value: &str, items: &str, steps: &str) -> Build {
    let kinds = ["Component", "Relation", "Resource", "Document", "Event", "Timer", "Question"];
    let declare = |kind| {
        format!(
            "#[{kind}] #[derive(Default)] #[data(version = {version})] struct My{kind} {{ {fields} }}\n"
        )
    };
    let register = format!(
        r#"
        macro_rules! steps {{ ($it:expr, $ty:ident) => {{{{ type New = $ty; $it{steps}; }}}} }}
        steps!(pack.component::<MyComponent>(), MyComponent);
        steps!(pack.relation::<MyRelation>(), MyRelation);
        steps!(pack.resource::<MyResource>(), MyResource);
        steps!(pack.document::<MyDocument>(), MyDocument);
        steps!(pack.event::<MyEvent>(), MyEvent);
        steps!(pack.timer(|world, it: MyTimer| say(world, format!("{{it:?}}"))), MyTimer);
        steps!(pack.question(|world, it: Answer<MyQuestion>| say(world, format!("{{:?}}", it.question))), MyQuestion);
        pack.on(|world, it: &mut Event<MyEvent>| say(world, format!("{{:?}}", **it)));
        pack.command("store", |world, call| {{
            world.insert(call.actor, MyComponent {{ {value} }})?;
            world.link(call.actor, MyRelation {{ {value} }}, call.actor)?;
            world.set_resource(MyResource {{ {value} }})?;
            world.set_document("k", MyDocument {{ {value} }})?;
            world.queue(MyEvent {{ {value} }})?;
            world.after(Duration::ZERO, MyTimer {{ {value} }})?;
            world.ask(call.actor, "?", MyQuestion {{ {value} }})
        }});
        pack.command("show", |world, call| say(world, format!(
            "{{:?}}\n{{:?}}\n{{:?}}\n{{:?}}",
            world.get::<MyComponent>(call.actor).unwrap(),
            world.get_link::<MyRelation>(call.actor, call.actor).unwrap(),
            world.resource::<MyResource>(),
            world.document::<MyDocument>("k").unwrap(),
        )));
        "#
    );
    pack("p", &(kinds.map(declare).concat() + items), &register)
}

fn first() -> Build {
    every_kind(1, "gold: u32", "gold: 3", "", "")
}

fn third() -> Build {
    let items = "#[Data] struct V1 { gold: u32 } #[Data] struct V2 { coppers: u64 }";
    let steps = r#"
        .migrate(1, |old: V1, _| Ok(V2 { coppers: u64::from(old.gold) * 100 }))
        .migrate(2, |old: V2, _| Ok(New { words: format!("{} coppers", old.coppers) }))
        .migrate_back(3, |new: New, _| Ok(V2 { coppers: new.words[..3].parse()? }))
        .migrate_back(2, |new: V2, _| Ok(V1 { gold: new.coppers as u32 / 50 }))"#;
    every_kind(3, "words: String", "words: String::new()", items, steps)
}

/// Stores one value of each kind, does something, and checks what each then holds.
#[track_caller]
fn check_every_kind(change: impl FnOnce(&mut Game), expected: &str) {
    let mut game = game(&[&first()]);
    let ann = game.join("Ann");
    game.run(ann, "store");
    change(&mut game);
    game.restart_world();
    game.tick_after(Duration::from_secs(1));
    let seen = [game.read(ann), game.run(ann, "answer"), game.run(ann, "show")].join("\n");
    let kinds = ["Event", "Timer", "Question", "Component", "Relation", "Resource", "Document"];
    assert_eq!(seen, kinds.map(|kind| format!("My{kind} {{ {expected} }}")).join("\n"));
}

#[test]
fn a_new_field_with_a_default_needs_nothing() {
    let wider = every_kind(
        1,
        r#"#[data(default = "nobody")] owner: String, gold: u32"#,
        "..Default::default()",
        "",
        "",
    );
    check_every_kind(|game| game.swap(&wider).unwrap(), r#"owner: "nobody", gold: 3"#);
}

#[test]
fn migrations_chain_across_skipped_versions() {
    check_every_kind(|game| game.swap(&third()).unwrap(), r#"words: "300 coppers""#);
}

#[test]
fn migrations_reach_the_data_of_a_pack_that_was_absent() {
    let change = |game: &mut Game| {
        game.admin("@unload p").unwrap();
        game.ticks(4);
        third().install(game.folder());
        game.admin("@load p").unwrap();
    };
    check_every_kind(change, r#"words: "300 coppers""#);
}

#[test]
fn a_rollback_takes_the_declared_way_back() {
    let change = |game: &mut Game| {
        game.swap(&third()).unwrap();
        game.admin("@rollback p").unwrap();
    };
    check_every_kind(change, "gold: 6");
}

fn purses(items: &str, register: &str) -> Build {
    let commands = r#"command(pack, "purses", |world, _| {
        let mut all = Vec::new();
        world.query::<&Purse>().for_each(|_, purse| all.push(format!("{purse:?}")));
        Ok(format!("{} {}", all.len(), all.pop().unwrap_or_default()))
    });"#;
    pack("p", items, &format!("{register} {commands}"))
}

fn full_purses() -> Game {
    let fill = "pack.on_load(|world, load| (0..3000).filter(|_| load == Load::Install).try_for_each(|gold| world.spawn(Purse { gold }).map(drop)));";
    game(&[&purses(
        "#[Component] struct Purse { gold: u32 }",
        &format!("pack.component::<Purse>(); {fill}"),
    )])
}

#[test]
fn a_change_without_its_migration_shows_the_difference_and_what_to_write() {
    let mut game = full_purses();
    let to_write = [
        "struct PurseV1 { gold: u32 }",
        "pack.component::<Purse>().migrate(1, |old: PurseV1, _| Ok(Purse { ... }));",
    ];
    for (declaration, expected) in [
        (
            "struct Purse { #[data(default)] coins: u32 }",
            "- gold: u32\n  + coins: u32\nMark it #[data(version = 2)]",
        ),
        ("struct Purse { gold: f32 }", "~ gold: u32 is now f32"),
        (
            "struct Purse { gold: u32, debt: u32 }",
            "+ debt: u32 (has no default; with #[data(default)] it needs no migration)",
        ),
        (
            "#[data(version = 2)] struct Purse { gold: i64 }",
            "has no migration from version 1:\n  ~ gold: u32 is now i64",
        ),
    ] {
        let refusal = game
            .swap(&purses(&format!("#[Component] {declaration}"), "pack.component::<Purse>();"))
            .unwrap_err();
        assert_has(&refusal, &[expected]);
        assert_has(&refusal, &to_write);
    }
    assert_eq!(game.admin("purses").unwrap(), "3000 Purse { gold: 2999 }");
}

#[test]
fn a_migration_that_fails_on_the_last_row_changes_nothing() {
    let mut game = full_purses();
    let items = "#[Component] #[data(version = 2)] struct Purse { #[data(max = 2999)] coins: u64 }
        #[Data] struct V1 { gold: u32 } #[Data] struct Wrong { gold: u8 }";
    for (step, expected) in [
        (
            r#"|old: V1, _| if old.gold == 2999 { fault("too rich") } else { Ok(Purse { coins: 0 }) }"#,
            "failed: at entity #3001.1: too rich",
        ),
        (
            "|old: V1, _| Ok(Purse { coins: u64::from(old.gold) + 1 })",
            "at entity #3001.1: field `coins` must be at most 2999",
        ),
        (
            "|old: Wrong, _| Ok(Purse { coins: 0 })",
            "does not match `Wrong`, which the migration from it takes:\n  ~ gold: u32 is now u8",
        ),
    ] {
        let refusal = game
            .swap(&purses(items, &format!("pack.component::<Purse>().migrate(1, {step});")))
            .unwrap_err();
        assert_has(refusal, &[expected]);
        game.restart();
        assert_eq!(game.admin("purses").unwrap(), "3000 Purse { gold: 2999 }");
    }
    let stricter = purses(
        "#[Component] struct Purse { #[data(max = 10)] gold: u32 }",
        "pack.component::<Purse>();",
    );
    assert_has(game.swap(&stricter).unwrap_err(), &["must be at most 10, not 11"]);
}

#[test]
fn a_component_splits_and_is_retired() {
    let mut game = full_purses();
    let items = "#[Component] #[data(version = 2)] struct Purse { hundreds: u32 } #[Component] struct Pocket(u32); #[Data] struct V1 { gold: u32 }";
    let split = "pack.component::<Pocket>(); pack.component::<Purse>().migrate(1, |old: V1, row| {
        let entity = row.entity()?;
        row.world().insert(entity, Pocket(old.gold % 100))?;
        Ok(Purse { hundreds: old.gold / 100 })
    });";
    game.swap(&purses(items, split)).unwrap();
    assert_eq!(game.admin("purses").unwrap(), "3000 Purse { hundreds: 29 }");
    assert_has(
        game.admin("@rollback p").unwrap_err(),
        &["declares no way back, `.migrate_back(2, ...)`"],
    );

    let items = "#[Component] #[data(version = 2)] struct Purse { hundreds: u32, #[data(default)] change: u32 } #[Data] struct Pocket(u32);";
    let refusal = game.swap(&purses(items, "pack.component::<Purse>();")).unwrap_err();
    assert_has(
        refusal,
        &["`p:Pocket` is gone, but the world holds 3000", "pack.retire(\"Pocket\");"],
    );
    let merge = r#"pack.component::<Purse>(); pack.retire("Pocket").migrate(1, |old: Pocket, row| {
        let entity = row.entity()?;
        row.world().update(entity, |purse: &mut Purse| purse.change = old.0)
    });"#;
    game.swap(&purses(items, merge)).unwrap();
    assert_eq!(game.admin("purses").unwrap(), "3000 Purse { hundreds: 29, change: 99 }");
    assert_has(game.admin("@rollback p").unwrap_err(), &["retired `p:Pocket`"]);
}

/// The owner of a component and an event, and a pack that uses them.
fn pair(version: u32, fields: &str, steps: &str) -> [Build; 2] {
    let items = format!(
        r#"#[Component] #[derive(Default)] #[data(pack = "owner", version = {version})] struct Purse {{ {fields} }}
        #[Event] #[derive(Default)] #[data(pack = "owner")] struct Paid {{ {} }}
        #[Data] struct V1 {{ gold: u32 }}"#,
        if version == 1 { fields } else { "gold: u32" }
    );
    let mark = if fields.contains("mark") { r#"mark: "kept".into(),"# } else { "" };
    let owner = format!(
        r#"pack.component::<Purse>(){steps}; pack.event::<Paid>();
        command(pack, "give", |world, call| world.insert(call.actor, Purse {{ {mark} ..Default::default() }}));
        command(pack, "purse", |world, call| Ok(world.get::<Purse>(call.actor).unwrap()));
        command(pack, "pay", |world, _| world.emit(Paid {{ {mark} ..Default::default() }}));"#
    );
    let user = r#"pack.on(|_, paid: &mut Event<Paid>| Ok(paid.gold += 1));
        command(pack, "earn", |world, call| {
            world.update(call.actor, |purse: &mut Purse| purse.gold += 1)?;
            world.query_mut::<&mut Purse>().for_each(|_, purse, _| purse.gold += 10)
        });"#;
    [pack("owner", &items, &owner), source("user", &items, user).dependency("owner = '1'").build()]
}

#[test]
fn an_older_pack_never_erases_a_new_field() {
    let [owner, user] = pair(1, "gold: u32", "");
    let [new_owner, new_user] = pair(1, "#[data(default)] mark: String, gold: u32", "");
    let mut game = game(&[&owner, &user]);
    assert_has(game.swap(&new_user).unwrap_err(), &["waits for owner", "- mark: String"]);
    game.swap(&user).unwrap();
    game.swap(&new_owner).unwrap();
    game.admin("give").unwrap();
    game.admin("earn").unwrap();
    assert_eq!(game.admin("pay").unwrap(), r#"Some(Paid { mark: "kept", gold: 1 })"#);

    game.admin("@rollback owner").unwrap();
    game.admin("earn").unwrap();
    game.admin("give").unwrap();
    game.admin("earn").unwrap();
    game.admin("@reload owner").unwrap();
    assert_eq!(game.admin("purse").unwrap(), r#"Purse { mark: "kept", gold: 11 }"#);
}

#[test]
fn packs_that_must_change_together_swap_as_one_in_either_order() {
    let steps = ".migrate(1, |old: V1, _| Ok(Purse { gold: u64::from(old.gold) * 100 }))
        .migrate_back(2, |new: Purse, _| Ok(V1 { gold: new.gold as u32 }))";
    let (old, new) = (pair(1, "gold: u32", ""), pair(2, "gold: u64", steps));
    for (first, second, names) in [(0, 1, ["owner", "user"]), (1, 0, ["user", "owner"])] {
        let mut game = game(&[&old[0], &old[1]]);
        game.admin("give").unwrap();
        assert!(game.swap(&new[first]).is_err());
        game.restart();
        assert_has(
            error_of(&mut game, names[0]),
            &[&format!("waits for {}", names[1]), "owner:Purse"],
        );
        assert_has(game.admin("@packs").unwrap(), &[&format!("waits for {}", names[1])]);
        game.admin("earn").unwrap();
        game.swap(&new[second]).unwrap();
        game.admin("earn").unwrap();
        assert_eq!(game.admin("purse").unwrap(), "Purse { gold: 1111 }");
        assert!(game.packs().iter().all(|pack| pack.error.is_none()));

        assert_has(game.admin("@rollback owner").unwrap_err(), &["different forms of owner:Purse"]);
        game.admin("@rollback owner user").unwrap();
        game.admin("earn").unwrap();
        assert_eq!(game.admin("purse").unwrap(), "Purse { gold: 1122 }");
    }
}

#[test]
fn a_way_back_that_is_added_later_reaches_a_named_build() {
    let mut game = full_purses();
    let first = game.packs()[0].build.clone().unwrap();
    let items =
        "#[Component] #[data(version = 2)] struct Purse(u32); #[Data] struct V1 { gold: u32 }";
    let forward = "pack.component::<Purse>().migrate(1, |old: V1, _| Ok(Purse(old.gold)))";
    game.swap(&purses(items, &format!("{forward};"))).unwrap();
    game.swap(&purses(
        items,
        &format!("{forward}.migrate_back(2, |new: Purse, _| Ok(V1 {{ gold: new.0 }}));"),
    ))
    .unwrap();
    assert_has(game.admin("@history p").unwrap(), &[&format!("one of {}", &first[..8])]);
    assert_has(game.admin("@rollback p@zz").unwrap_err(), &["p has no earlier build zz"]);
    game.admin(&format!("@rollback p@{}", &first[..8])).unwrap();
    assert_eq!(
        (game.admin("purses").unwrap(), game.notices()),
        ("3000 Purse { gold: 2999 }".into(), vec![])
    );
}
