//! `World::cached` and `World::fields`.

use mudhost_testkit::{Build, Game};

use crate::{assert_has, faulty_game, game, pack};

/// `RUNS` counts how often a function has really run, which no real pack may do.
fn build(bonus: u32) -> Build {
    let items = r#"
        #[Component] struct Weight(u32);
        #[Component] struct Spot { x: i16, y: f32 }
        #[Component] struct Book { title: String, tags: Vec<String>, text: String, pages: u32 }
        #[Relation] #[data(exclusive)] struct In;
        #[View] struct Load { total: u32 }
        static RUNS: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
        fn count() { RUNS.fetch_add(1, std::sync::atomic::Ordering::Relaxed); }
        fn runs() -> u32 { RUNS.swap(0, std::sync::atomic::Ordering::Relaxed) }
        fn weight(world: &World, it: Entity) -> u32 {
            world.get::<Weight>(it).map_or(0, |it| it.0) * if world.has_tag(it, "wet") { 2 } else { 1 }
        }
        fn load(world: &World, holder: Entity) -> u32 {
            count();
            world.sources::<In>(holder).into_iter().map(|it| world.cached(weight, it)).sum::<u32>() + BONUS
        }
        fn first(world: &World, call: &Call) -> Entity { world.sources::<In>(call.actor)[0] }
    "#;
    pack(
        "c",
        &items.replace("BONUS", &bonus.to_string()),
        r#"
        pack.component::<Weight>(); pack.component::<Spot>(); pack.component::<Book>(); pack.relation::<In>();
        pack.view(|world, player| Ok(Some(Load { total: world.cached(load, player) })));
        command(pack, "load", |world, call| Ok((world.cached(load, call.actor), runs())));
        command(pack, "take", |world, call| {
            let it = world.spawn(Weight(call.args.parse()?))?;
            world.link(it, In, call.actor)
        });
        command(pack, "litter", |world, _| world.spawn(Weight(9)).map(drop));
        command(pack, "soak", |world, call| world.tag(first(world, call), "wet"));
        command(pack, "burn", |world, call| world.destroy(first(world, call)));
        command(pack, "swell", |world, _| world.query_mut::<&mut Weight>().for_each(|_, it, _| it.0 += 1));
        command(pack, "pretend", |world, call| {
            let mut inside = 0;
            let _ = world.attempt(|world| {
                world.insert(first(world, call), Weight(100))?;
                inside = world.cached(load, call.actor);
                fail::<()>()
            });
            Ok((inside, world.cached(load, call.actor)))
        });
        command(pack, "impure", |world, call| {
            world.cached(|world, player| world.tell(player, "Told."), call.actor);
            Ok(world.cached(|world, ()| world.tick(), ()))
        });
        command(pack, "elsewhere", |world, _| {
            let count = |world: &World| world.cached(|world, ()| world.query::<&Weight>().count() as u32, ());
            let other = world.create_world()?;
            Ok((count(world), world.within(other, |world| Ok(count(world)))?))
        });
        command(pack, "panic", |world, _| Ok(world.cached(|_, n: u32| 1 / n, 0)));
        command(pack, "fields", |world, call| {
            let book = |title: &str| Book { title: title.into(), tags: vec!["old".into()], text: "é".repeat(200), pages: 300 };
            let all = [world.spawn((book("One"), Spot { x: -300, y: 0.5 }))?, call.actor, world.spawn(book("Two"))?];
            let books = world.fields::<Book, (u32, &str)>(["pages", "title"], &all);
            let spots = world.fields::<Spot, (f32, i16)>(["y", "x"], &all[..2]);
            Ok(format!("{:?} {:?}", Vec::from_iter(books.iter()), Vec::from_iter(spots.iter())))
        });
        command(pack, "wrong", |world, call| Ok(world.fields::<Book, (&str,)>([&call.args], &[]).iter().count()));
        "#,
    )
}

fn check(game: &mut Game, steps: &[(&str, &str)]) {
    let ann = game.join("Ann");
    for &(line, load) in steps {
        game.run(ann, line);
        assert_eq!(game.run(ann, "load"), load, "after `{line}`");
    }
}

#[test]
fn a_function_runs_again_only_after_a_change_in_what_it_read() {
    let mut game = game(&[&build(0)]);
    check(
        &mut game,
        &[
            ("take 3", "(3, 1)"),
            ("load", "(3, 0)"),
            ("litter", "(3, 0)"),
            ("take 4", "(7, 1)"),
            ("soak", "(10, 1)"),
            ("swell", "(13, 1)"),
            ("burn", "(5, 1)"),
        ],
    );
    let ann = game.join("Ann");
    assert_eq!(game.run(ann, "pretend"), "(100, 5)");
    assert_eq!(game.run(ann, "elsewhere"), "(2, 0)");
    game.swap(&build(1000)).unwrap();
    game.read(ann);
    assert_has(game.run(ann, "load"), &["(1005, "]);
}

#[test]
fn a_replay_keeps_no_result_and_agrees() {
    let mut game = game(&[&build(0)]);
    let ann = game.join("Ann");
    for line in
        ["take 3", "pretend", "take 4", "soak", "pretend", "swell", "burn", "pretend", "elsewhere"]
    {
        game.run(ann, line);
    }
    assert_eq!(game.verify(), Ok(()));
    // Only this command tells a kept result from a fresh one.
    (0..2).for_each(|_| _ = game.run(ann, "load"));
    game.run(ann, "take 1");
    assert!(game.verify().is_err());
}

#[test]
fn a_function_that_tells_or_reads_the_clock_runs_each_time() {
    let mut game = game(&[&build(0)]);
    let ann = game.join("Ann");
    let before = game.run(ann, "impure");
    game.ticks(1);
    let after = game.run(ann, "impure");
    assert!(
        before.starts_with("Told.") && after.starts_with("Told.") && before != after,
        "{after}"
    );
}

#[test]
fn a_view_depends_on_what_a_kept_result_read() {
    let mut game = game(&[&build(0)]);
    let ann = game.join("Ann");
    game.run(ann, "take 3");
    game.run(ann, "load");
    game.watch(ann);
    assert_eq!(game.view(ann, "load.total"), 3);
    game.run(ann, "soak");
    assert_eq!(game.view(ann, "load.total"), 6);
}

#[test]
fn fields_come_in_any_order_and_a_wrong_one_is_named() {
    let mut game = faulty_game(&[&build(0)]);
    let ann = game.join("Ann");
    assert_has(
        game.run(ann, "fields"),
        &["[Some((300, \\\"One\\\")), None, Some((300, \\\"Two\\\"))] [Some((0.5, -300)), None]"],
    );
    for (name, fault) in [
        ("pages", "c:Book has `pages` as `u32`, not as `String`"),
        ("titel", "c:Book has no field `titel`; it has title, tags, text, pages"),
    ] {
        let mut game = faulty_game(&[&build(0)]);
        let ann = game.join("Ann");
        game.run(ann, &format!("wrong {name}"));
        assert_has(game.notices().concat(), &[fault]);
    }
    game.run(ann, "panic");
    assert_has(game.notices().concat(), &["divide by zero"]);
    check(&mut game, &[("take 3", "(3, 1)"), ("load", "(3, 0)")]);
}
