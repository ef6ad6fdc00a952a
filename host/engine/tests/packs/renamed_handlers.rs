//! Attachments and subscriptions are saved under a handler's name.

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
