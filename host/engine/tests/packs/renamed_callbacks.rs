//! Attachments, subscriptions and a world's choice of systems are saved under a callback's name.

use mudhost_testkit::Build;

use crate::{assert_has, game, pack};

/// `Tick` is the name of the first closure, and `Tick-2` that of the second.
fn build(handlers: &str) -> Build {
    let items = r#"
        fn shiver(world: &mut World, _: &mut Event<Tick>) -> Outcome { say(world, "brr") }
        fn tremble(world: &mut World, _: &mut Event<Tick>) -> Outcome { say(world, "BRR") }"#;
    let commands = r#"
        let (drip, drop) = (|world: &mut World, _: &mut Event<Tick>| say(world, "drip"), |world: &mut World, _: &mut Event<Tick>| say(world, "drop"));
        pack.command("attach", |world, call| world.attach(&call.args, Attach::to(call.actor)));
        pack.command("detach", |world, call| world.detach(&call.args, call.actor));
        pack.command("subscribe", |world, call| world.subscribe(&call.args));"#;
    pack("p", items, &format!("{commands} {handlers}"))
}

fn first() -> Build {
    build("pack.on(shiver).manual(); pack.on(drip).manual(); pack.on(drop).manual();")
}

/// The function has a new name, and the closures have changed places.
fn careless() -> Build {
    build("pack.on(tremble).manual(); pack.on(drop).manual(); pack.on(drip).manual();")
}

#[test]
fn a_build_that_would_orphan_them_is_refused_until_it_keeps_the_names() {
    let careful = build(
        r#"pack.on(tremble).named("shiver").manual();
        pack.on(drop).named("Tick-2").manual(); pack.on(drip).named("Tick").manual();"#,
    );
    for (line, advice, told) in [
        ("attach shiver", r#".named("shiver")"#, "BRR"),
        ("subscribe shiver", r#"pack.retire("shiver")"#, "BRR"),
        ("attach Tick-2", r#".named("Tick-2")"#, "drop"),
    ] {
        let mut game = game(&[&first()]);
        let ann = game.join("Ann");
        game.run(ann, line);
        assert_has(game.swap(&careless()).unwrap_err(), &[advice]);
        game.swap(&careful).unwrap();
        game.ticks(1);
        assert_eq!(game.read(ann), told);
    }
}

#[test]
fn a_handler_may_go_when_nothing_holds_it_or_it_is_retired() {
    let mut game = game(&[&first()]);
    let ann = game.join("Ann");
    game.check("Ann> attach shiver\nAnn> detach shiver");
    game.swap(&careless()).unwrap();
    game.run(ann, "attach tremble");
    // Going back keeps what the older build does not know.
    game.admin("@rollback p").unwrap();
    game.admin("@reload p").unwrap();
    game.ticks(1);
    assert_eq!(game.read(ann), "BRR");

    game.swap(&build(r#"pack.retire("tremble");"#)).unwrap();
    game.swap(&careless()).unwrap();
    game.ticks(1);
    assert_eq!(game.read(ann), "");
}

fn with_systems(manual: &str, automatic: &str, more: &str) -> Build {
    let register = format!(
        r#"pack.system("{manual}", |world, _| say(world, "hum")).manual();
        pack.system("{automatic}", |world, _| say(world, "tock"));
        pack.command("add", |world, call| world.add_system(&call.args));
        pack.command("remove", |world, call| world.remove_system(&call.args)); {more}"#
    );
    pack("p", "", &register)
}

#[test]
fn a_build_that_would_orphan_a_worlds_choice_of_system_is_refused() {
    let (first, renamed) = (with_systems("hum", "tock", ""), with_systems("drone", "tick", ""));
    for (line, undo, loss) in [
        ("add hum", "remove hum", "the system `hum` is gone, but a world has added it"),
        ("remove tock", "add tock", "the system `tock` is gone, but a world has stopped it"),
    ] {
        let mut game = game(&[&first]);
        let ann = game.join("Ann");
        game.run(ann, line);
        assert_has(game.swap(&renamed).unwrap_err(), &[loss, "pack.retire("]);
        game.run(ann, undo);
        game.admin("@reload p").unwrap();
        assert_eq!(game.packs()[0].build, Some(renamed.hash()));
    }

    let mut game = game(&[&first]);
    let ann = game.join("Ann");
    game.run(ann, "add hum");
    game.swap(&with_systems("drone", "tock", r#"pack.retire("hum");"#)).unwrap();
    game.swap(&first).unwrap();
    game.ticks(1);
    assert_eq!(game.read(ann), "tock");
}

#[test]
fn a_system_may_be_renamed_together_with_the_data_that_adds_it() {
    let build = |manual, automatic| {
        with_systems(manual, automatic, "")
            .data("a.toml", &format!("[world.cave]\nsystems = ['{manual}']"))
    };
    game(&[&build("hum", "tock")]).swap(&build("drone", "tick")).unwrap();
}
