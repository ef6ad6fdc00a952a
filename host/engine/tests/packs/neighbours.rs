//! One timer, world or entity that fails does not hold up the others.

use std::time::Duration;

use mudhost_pack_api::Entity;
use mudhost_testkit::{Build, Game};

use crate::{assert_has, faulty_game, pack};

fn build(name: &str) -> Build {
    let items = r#"
        #[Timer] struct Ring(u32);
        #[Document] struct Alarm(TimerId);
        #[Component] struct A(u32);
        #[Component] struct B(u32);
        #[Function] struct Pass;
        fn is_mended(world: &World) -> bool { world.has_tag(world.main_world(), "mended") }"#;
    let register = r#"
        pack.document::<Alarm>(); pack.component::<A>(); pack.component::<B>();
        pack.timer(|world, Ring(n)| if n > 9 && !is_mended(world) { fault("cracked") } else { say(world, format!("ring {n}")) });
        pack.command("ring", |world, call| {
            let timer = world.after(Duration::ZERO, Ring(call.args.parse()?))?;
            world.set_document(&call.args, Alarm(timer))
        });
        command(pack, "hush", |world, call| Ok(world.cancel_timer::<Ring>(world.document::<Alarm>(&call.args).unwrap().0)));
        pack.system("hum", |world, _| if world.has_tag(world.current_world(), "cursed") { fault("cursed") } else { say(world, "hum") }).manual();
        pack.command("arena", |_, _| fault("the arena is paused"));
        pack.function(|_, Pass| fault("too far"));
        pack.command("relay", |world, _| world.call(Pass).or_else(|error| fault(format!("no relay: {error}"))));

        pack.on_change(|world, change: Change<A>| match change.new {
            Some(A(11)) => world.destroy(change.entity),
            Some(A(21)) => world.insert(change.entity, B(777)),
            Some(A(31)) => fault("unlucky"),
            Some(A(n @ 40..)) if n % 10 == 1 => say(world, format!("saw {n}")),
            _ => Ok(()),
        });
        pack.on_change(|world, change: Change<B>| change.new.map_or(Ok(()), |_| world.tag(change.entity, "seen")));
        pack.command("make", |world, call| call.args.split(' ').try_for_each(|n| world.spawn((A(n.parse()?), B(n.parse()?))).map(drop)));
        fn bump(world: &mut World) -> Outcome {
            world.query_mut::<(&mut A, &mut B)>().for_each(|_, (a, b), _| (a.0, b.0) = (a.0 + 1, b.0 + 2))
        }
        fn pairs(world: &World) -> Outcome<Vec<(u32, u32)>> {
            let mut all = Vec::new();
            world.query::<(&A, &B)>().for_each(|_, (a, b)| all.push((a.0, b.0)));
            Ok(all)
        }
        pack.command("bump", |world, _| bump(world));
        command(pack, "pairs", |world, _| pairs(world));
        command(pack, "both", |world, _| { bump(world)?; pairs(world) });"#;
    pack("p", items, &format!(r#"{register} command(pack, "sign", |_, _| Ok("{name}"));"#))
}

fn start() -> (Game, Entity) {
    let mut game = faulty_game(&[&build("a")]);
    let ann = game.join("Ann");
    (game, ann)
}

#[test]
fn a_timer_that_keeps_faulting_is_set_aside_alone() {
    let (mut game, ann) = start();
    game.check("Ann> ring 10\nAnn> ring 11\nAnn> ring 1");
    game.ticks(1);
    assert_eq!(game.read(ann), "ring 1");
    game.ticks(2);
    assert_has(game.notices().join("\n"), &["p:timer Ring", "set aside"]);
    game.restart_world();
    game.run(ann, "ring 2");
    game.world(|world| world.tag(world.main_world(), "mended"));
    game.ticks(2);
    assert_eq!(game.read(ann), "ring 2");
    assert_has(game.admin("@packs").unwrap(), &["p:timer Ring is paused for 2 of its timers"]);

    game.check("Ann> hush 11\ntrue");
    assert_eq!(game.admin("@resume p").unwrap(), "Resumed: p:timer Ring.");
    game.ticks(2);
    assert_eq!(game.read(ann), "ring 10");
}

#[test]
fn a_new_build_retries_a_timer_that_was_set_aside_and_is_not_blamed_for_it() {
    let (mut game, ann) = start();
    game.run(ann, "ring 10");
    game.ticks(3);
    game.tick_after(Duration::from_secs(10));
    game.notices();
    game.swap(&build("b")).unwrap();
    game.ticks(4);
    assert_has(game.notices().join("\n"), &["fault in p:timer Ring: cracked"]);
    game.check("Ann> sign\nb");
    game.verify().unwrap();
}

#[test]
fn a_system_that_faults_in_one_world_goes_on_in_the_others() {
    let (mut game, ann) = start();
    let cursed = game.world(|world| {
        let cursed = world.create_world()?;
        world.tag(cursed, "cursed")?;
        world.within(cursed, |world| world.add_system("p:hum"))?;
        world.add_system("p:hum").map(|()| cursed)
    });
    game.ticks(5);
    assert_eq!(game.read(ann), ["hum"; 5].join("\n"));
    assert_has(game.admin("@packs").unwrap(), &[&format!("p:system hum in {cursed} is paused")]);
    game.world(|world| world.destroy(cursed));
    assert_eq!(game.admin("@resume").unwrap(), "Nothing is paused.");
}

#[test]
fn an_observer_that_faults_for_one_entity_still_hears_of_the_others() {
    let (mut game, _) = start();
    game.check("Ann> make 40 30 50\nAnn> bump\nsaw 41\nsaw 51");
    assert_eq!(game.notices().len(), 1);
}

#[test]
fn a_query_writes_back_every_component_before_any_observer_runs() {
    for lines in ["Ann> bump\nAnn> pairs", "Ann> both"] {
        let (mut game, _) = start();
        game.check(&format!("Ann> make 10 20 3 4\n{lines}\n[(21, 777), (4, 5), (5, 6)]"));
        assert_eq!(game.notices(), [""; 0]);
    }
}

#[test]
fn a_fault_is_reported_and_counted_whatever_its_words() {
    let (mut game, ann) = start();
    game.run(ann, "relay");
    let notices = game.notices();
    assert!(notices.len() == 1 && notices[0].contains("p:function Pass: too far"), "{notices:?}");
    game.swap(&build("b")).unwrap();
    (0..3).for_each(|_| _ = game.run(ann, "arena"));
    assert_has(game.notices().join("\n"), &["fault in p:command arena: the arena is paused"]);
    game.check("Ann> sign\na");
}

#[test]
fn a_world_that_is_swapped_out_of_its_game_cannot_reach_it() {
    let (mut outer, mut inner) = (Game::new(&[]), Game::new(&[]));
    let mut reached = None;
    let panics = |work: &mut dyn FnMut()| {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).is_err()
    };
    assert!(panics(&mut || {
        outer.world(|a| {
            assert!(panics(&mut || inner.world(|b| {
                std::mem::swap(a, b);
                Ok(())
            })));
            reached = Some(a.spawn(()).map_err(|stop| stop.to_string()));
            Ok(())
        })
    }));
    assert_has(reached.unwrap().unwrap_err(), &["swapped"]);
}
