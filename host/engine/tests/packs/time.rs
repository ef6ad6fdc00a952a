//! Systems with a period, timers by the wall clock, and typed ids.

use std::{sync::LazyLock, time::Duration};

use mudhost_pack_api::{Entity, Role};
use mudhost_testkit::{Build, Game};

use crate::{assert_has, game, pack};

/// The second keeps typed ids where the first has plain ones, and its `Ring` has another shape.
static BUILDS: LazyLock<[Build; 2]> = LazyLock::new(|| {
    let first = "
        #[Timer] struct Ring { name: String }
        #[Component] struct Alarm { id: TimerId }
        fn ring(name: &str) -> Ring { Ring { name: name.into() } }
        fn keep(id: TimerId<Ring>) -> Alarm { Alarm { id: id.untyped() } }
        fn hush(world: &mut World, alarm: Alarm) -> bool { world.cancel_timer::<Ring>(alarm.id) }
        fn timer(pack: &mut Pack) { pack.timer(|world, it: Ring| say(world, it.name)); }";
    let second = "
        #[Data] struct Old { name: String }
        #[Timer] #[data(version = 2)] struct Ring { word: String, before: Option<TimerId<Ring>> }
        #[Component] struct Alarm { id: TimerId<Ring> }
        fn ring(name: &str) -> Ring { Ring { word: name.to_uppercase(), before: None } }
        fn keep(id: TimerId<Ring>) -> Alarm { Alarm { id } }
        fn hush(world: &mut World, alarm: Alarm) -> bool { world.cancel_timer(alarm.id) }
        fn timer(pack: &mut Pack) {
            pack.timer(|world, it: Ring| say(world, it.word)).migrate(1, |old: Old, _| Ok(ring(&old.name)));
        }";
    let register = r#"
        timer(pack); pack.component::<Alarm>();
        fn seconds(call: &Call) -> Duration { Duration::from_secs(call.args.parse().unwrap()) }
        pack.system("toll", |world, tick| say(world, format!("toll {:?}", tick.delta))).every(Duration::from_secs(60)).manual();
        pack.command("toll", |world, _| world.add_system("toll"));
        pack.command("rest", |world, call| world.pause_system("toll", seconds(call)));
        pack.command("foresee", |world, call| {
            let told = world.preview(9, |it| { it.run_systems(&["toll"], &[call.actor], seconds(call))?; Ok(it.told(call.actor)) })?;
            say(world, told[0].to_string())
        });
        pack.command("at", |world, call| {
            let id = world.at(world.unix_time() + seconds(call), ring(&format!("at {}", call.args)))?;
            world.insert(call.actor, keep(id))
        });
        pack.command("after", |world, call| world.after(seconds(call), ring(&format!("after {}", call.args))).map(drop));
        pack.command("never", |world, _| {
            world.at(Duration::MAX, ring("at last"))?;
            [1 << 63, 0x57 << 56, u64::MAX].into_iter().try_for_each(|it| world.after(Duration::from_micros(it), ring("after all")).map(drop))
        });
        pack.command("elsewhere", |world, call| {
            let other = world.create_world()?;
            world.within(other, |world| match &*call.args {
                "toll" => world.add_system("toll"),
                _ => world.at(world.unix_time(), ring("there")).map(drop),
            })?;
            say(world, other.to_bits().to_string())
        });
        command(pack, "left", |world, call| Ok(world.time_left(world.get::<Alarm>(call.actor).unwrap().id)));
        command(pack, "hush", |world, call| { let alarm = world.get(call.actor).unwrap(); Ok(hush(world, alarm)) });"#;
    [first, second].map(|items| pack("clock", items, register))
});

fn start() -> (Game, Entity) {
    let mut game = game(&[&BUILDS[0]]);
    let ann = game.join_as("Ann", Role::Admin);
    (game, ann)
}

/// What a player hears in one tick after so many seconds.
fn after(game: &mut Game, player: Entity, seconds: f64) -> String {
    game.read(player);
    game.tick_after(Duration::from_secs_f64(seconds));
    game.read(player)
}

fn elsewhere(game: &mut Game, player: Entity, what: &str) -> Entity {
    Entity::from_bits(game.run(player, &format!("elsewhere {what}")).parse().unwrap())
}

#[test]
fn a_system_keeps_its_period_through_swaps_stalls_and_restarts() {
    let (mut game, ann) = start();
    game.run(ann, "toll");
    let mut heard = vec![];
    for step in 0..13 {
        game.admin("@reload clock").unwrap();
        if step % 2 == 0 {
            game.restart_world();
        }
        heard.push(after(&mut game, ann, 10.0));
    }
    assert_eq!(heard.join(","), ",,,,,toll 60s,,,,,,toll 60s,");
    // One run makes up for a stall, and the next is on time again.
    assert_eq!(after(&mut game, ann, 145.0), "toll 155s");
    assert_eq!(after(&mut game, ann, 24.75), "");
    assert_eq!(after(&mut game, ann, 0.25), "toll 25s");
    game.restart_world();
    assert_eq!(after(&mut game, ann, 0.25), "");
    assert_eq!(game.run(ann, "foresee 7"), "toll 7s");
    assert_eq!(after(&mut game, ann, 59.75), "toll 60s");
    assert_has(game.admin("@systems").unwrap(), &["every 1m"]);
    assert_has(game.admin("@json @systems").unwrap(), &[r#""period":60000.0"#]);
    game.verify().unwrap();
}

#[test]
fn a_run_that_comes_due_after_the_last_tick_is_not_lost() {
    for lines in [&[][..], &["@tick pause", "@tick resume"]] {
        let (mut game, ann) = start();
        game.tick_after(Duration::from_millis(59_990));
        game.pass_time(Duration::from_millis(20));
        game.run(ann, "toll");
        for line in lines {
            game.admin(line).unwrap();
            game.pass_time(Duration::ZERO);
        }
        if lines.is_empty() {
            game.restart_world();
        }
        assert_eq!(after(&mut game, ann, 0.24), "toll 60.25s");
        game.verify().unwrap();
    }
}

#[test]
fn each_world_has_its_runs_and_a_pause_is_not_made_up() {
    let (mut game, ann) = start();
    game.run(ann, "toll");
    let other = elsewhere(&mut game, ann, "toll");
    assert_eq!(after(&mut game, ann, 60.0), "toll 60s\ntoll 60s");
    game.run(ann, "rest 70");
    assert_eq!(after(&mut game, ann, 60.0), "toll 60s");
    game.world(|world| world.pause_world(other, true));
    assert_eq!(after(&mut game, ann, 30.0), "");
    assert_eq!(after(&mut game, ann, 30.0), "toll 60s");
    game.world(|world| world.pause_world(other, false));
    assert_eq!(after(&mut game, ann, 60.0), "toll 60s\ntoll 60s");

    game.admin("@unload clock").unwrap();
    game.tick_after(Duration::from_secs(600));
    game.admin("@load clock").unwrap();
    assert_eq!(after(&mut game, ann, 60.0), "toll 60s\ntoll 60s");
}

#[test]
fn a_system_that_does_nothing_writes_nothing() {
    let mut game = game(&[&BUILDS[0]]);
    game.admin("toll").unwrap();
    let (before, state) = (game.world(|world| Ok(world.tick())), game.folder().join("state"));
    (0..6).for_each(|_| game.tick_after(Duration::from_secs(30)));
    let past = mudhost_journal::Past::read(&state).unwrap();
    let rows: Vec<_> = (0..past.row_count()).map(|index| past.row(index).unwrap()).collect();
    let idle: Vec<_> = rows.iter().filter(|row| row.clock.tick > before).collect();
    assert!(idle.len() >= 6 && idle.iter().all(|row| row.changes.is_empty()));
    assert_has(game.admin("@json @systems").unwrap(), &[r#""runs":3"#]);
}

#[test]
fn a_run_that_did_nothing_still_counts_as_the_last() {
    let mut game = game(&[&BUILDS[0]]);
    game.admin("toll").unwrap();
    game.tick_after(Duration::from_secs(100));
    let ann = game.join("Ann");
    assert_eq!(after(&mut game, ann, 20.0), "toll 20s");
    game.verify().unwrap();
}

#[test]
fn a_wall_clock_timer_fires_once_on_return_and_in_order() {
    let (mut game, ann) = start();
    game.check("Ann> never\nAnn> at 900\nAnn> after 20\nAnn> at 300\nAnn> at 1010\nAnn> at 1030");
    game.restart_after(Duration::from_secs(1000));
    game.join("Ann");
    assert_eq!(game.run(ann, "left"), "30s");
    let listed = game.admin("@timers").unwrap();
    let listed: Vec<_> = listed.lines().filter_map(|it| Some(it.split_once(". ")?.1)).collect();
    assert_has(listed[0], &["at 2030-01-01T00:05:00Z, waiting", "at 300"]);
    assert_has(listed[2], &["in 10s, at 2030-01-01T00:16:50Z", "at 1010"]);
    assert_has(listed[3], &["in 20s:", "after 20"]);
    assert_eq!(after(&mut game, ann, 0.0), "at 300\nat 900");
    game.restart_world();
    assert_eq!(after(&mut game, ann, 30.0), "at 1010\nafter 20\nat 1030");
    assert_eq!(after(&mut game, ann, 1e9), "");
    game.verify().unwrap();
}

#[test]
fn a_wall_clock_timer_goes_by_a_clock_that_jumps() {
    let (mut game, ann) = start();
    let (now, hour) = (game.world(|world| Ok(world.unix_time())), Duration::from_hours(1));
    game.check("Ann> at 20\nAnn> at 10\nAnn> after 30\nAnn> after 90");
    game.set_unix_time(now - hour);
    assert_eq!(after(&mut game, ann, 60.0), "after 30");
    game.set_unix_time(now + hour);
    assert_eq!(after(&mut game, ann, 0.0), "at 10\nat 20");
    game.set_unix_time(now);
    assert_eq!(after(&mut game, ann, 30.0), "after 90");
    game.verify().unwrap();
}

#[test]
fn wall_clock_timers_are_held_dropped_cancelled_and_migrated_as_others_are() {
    let (mut game, ann) = start();
    let [paused, doomed] = [(); 2].map(|()| elsewhere(&mut game, ann, "ring"));
    game.world(|world| world.pause_world(paused, true).and_then(|()| world.destroy(doomed)));
    assert_eq!(after(&mut game, ann, 1.0), "");
    game.world(|world| world.pause_world(paused, false));
    assert_eq!(after(&mut game, ann, 1.0), "there");

    game.check("Ann> at 1\nAnn> hush\ntrue\nAnn> at 2");
    game.admin("@timers cancel all Ring").unwrap();
    game.check("Ann> hush\nfalse\nAnn> at 3\nAnn> at 4");
    // `Alarm` has no migration.
    game.swap(&BUILDS[1]).unwrap();
    game.check("Ann> hush\ntrue\nAnn> hush\nfalse");
    assert_eq!(after(&mut game, ann, 9.0), "AT 3");
}

#[test]
fn a_restored_character_has_its_timer_for_the_same_time_of_day() {
    let (mut game, ann) = start();
    game.run(ann, "at 100");
    game.tick_after(Duration::from_secs(10));
    let tick = game.world(|world| Ok(world.tick()));
    game.tick_after(Duration::from_secs(50));
    game.check("Ann> hush\ntrue\nAnn> at 500");
    game.admin(&format!("@restore Ann from tick={tick}")).unwrap();
    game.admin("@restore Ann apply").unwrap();
    assert_eq!(game.run(ann, "left"), "40s");
    assert_eq!(after(&mut game, ann, 40.0), "at 100");
    assert_eq!(after(&mut game, ann, 500.0), "");
}
