use std::time::Duration;

use mudhost_pack_api::Entity;
use mudhost_testkit::Game;

use super::{commands, outcome, playing, scripts};
use crate::assert_has;

fn after(game: &mut Game, seconds: u64, player: Entity) -> String {
    game.tick_after(Duration::from_secs(seconds));
    game.read(player)
}

const COUNT: &str = "pack.component('Count', { n = 0 })";

#[test]
fn a_script_goes_on_with_its_own_source_through_swaps_and_restarts_and_repeats_nothing() {
    let version = |mark: &str| {
        let body = format!(
            "local roll = math.random(1e9) world:set(me, 'Count', {{ n = roll }}) world:tell(me, 'cast') \
             for turn = 1, 3 do wait(5) world:tell(me, `{mark} {{turn}} {{world:get(me, 'Count').n == roll}}`) end \
             return 'got ' .. ask(me, 'Name?')"
        );
        commands(COUNT, &[&body])
    };
    let (mut game, ann) = playing(&[&scripts(&version("old"))]);
    assert_eq!(game.run(ann, "c0"), "cast");
    assert_eq!(after(&mut game, 4, ann), "");
    assert_eq!(after(&mut game, 1, ann), "old 1 true");
    assert_has(game.admin("@timers").unwrap(), &["p:command c0"]);
    // Its command is gone, and its type has gained a field.
    let new = version("new").replace("c0", "c1").replace("n = 0", "n = 0, more = 1");
    game.swap(&scripts(&new)).unwrap();
    assert_eq!(after(&mut game, 5, ann), "old 2 true");
    game.restart_world();
    assert_eq!(after(&mut game, 5, ann), "old 3 true");
    game.restart_world();
    assert_eq!(game.prompt(ann).as_deref(), Some("Name?"));
    assert_eq!(game.run(ann, "Moby"), "got Moby");
    assert_eq!(game.prompt(ann), None);
    game.run(ann, "c1");
    game.admin("@unload p").unwrap();
    assert_eq!(after(&mut game, 5, ann), "");
    game.admin("@load p").unwrap();
    game.notices();
    game.restart();
    let ann = game.join("Ann");
    assert_eq!(after(&mut game, 5, ann), "new 1 true");
    assert_eq!(game.notices(), [""; 0]);
    game.verify().unwrap();
}

#[test]
fn a_wait_settles_its_event_and_is_undone_with_what_caused_it() {
    let top = "pack.event('Hit', { who = 'entity', n = 0 }, { cancellable = true })
        pack.on('Hit', function(world, hit) hit.n += 1 wait(1) world:tell(hit.who, `later {hit.n}`) end)";
    let emit = "world:emit('Hit', { who = me })";
    let (mut game, ann) = playing(&[&scripts(&commands(
        top,
        &[&format!("return {emit}.n"), &format!("{emit} refuse('No.')")],
    ))]);
    assert_eq!([game.run(ann, "c0"), game.run(ann, "c1")], ["1", "No."]);
    assert_eq!(after(&mut game, 1, ann), "later 1");
}

#[test]
fn a_failure_after_a_wait_undoes_only_what_followed_it() {
    let set = |n| format!("world:set(me, 'Count', {{ n = {n} }})");
    let bodies = [
        &format!("{} wait(1) {} refuse('It got away.')", set(1), set(2)),
        &format!("wait(1) {} error('late')", set(3)),
        &format!("ask(me, '?') {} refuse('Wrong.')", set(4)),
        "local it = world:spawn() world:link(me, 'Has', it) wait(1) world:tell(me, 'x') world:set(it, 'Count')",
        "world:destroy(world:target(me, 'Has'))",
        "return world:get(me, 'Count').n",
        "local ok = pcall(error, 'x') local _, why = pcall(function() wait(1) refuse('Caught.') end) return `{ok} {why}`",
    ];
    let (mut game, ann) =
        playing(&[&scripts(&commands(&format!("{COUNT} pack.relation('Has')"), &bodies))]);
    game.run(ann, "c0");
    assert_eq!(after(&mut game, 1, ann), "It got away.");
    game.run(ann, "c1");
    assert_has(after(&mut game, 1, ann), &["Sorry"]);
    assert_eq!(game.notices(), ["fault in p:command c1: late (packs/p/scripts/main.luau:3)"]);
    game.run(ann, "c2");
    assert_eq!((game.run(ann, "so").as_str(), game.prompt(ann)), ("Wrong.", None));
    game.run(ann, "c3");
    game.run(ann, "c4");
    assert_eq!(after(&mut game, 1, ann), "");
    game.run(ann, "c6");
    assert_eq!(after(&mut game, 1, ann), "false Caught.");
    assert_eq!(outcome(&mut game, ann, "c5"), "1");
}

#[test]
fn a_waiting_script_ends_and_is_reported_after_a_rollback_or_a_new_version_of_its_type() {
    let bodies = [
        "world:get(me, 'Count') wait(1) return 'on'",
        "wait(1) world:set(me, 'Count')",
        "ask(me, '?')",
    ];
    let (mut game, ann) = playing(&[&scripts(&commands(COUNT, &bodies))]);
    game.swap(&scripts(&(commands(COUNT, &bodies) + " -- second"))).unwrap();
    game.run(ann, "c0");
    game.run(ann, "c2");
    game.admin("@rollback p").unwrap();
    assert_has(game.run(ann, "c0"), &["question"]);
    game.notices();
    assert_has(after(&mut game, 1, ann), &["Sorry"]);
    assert_has(
        game.notices().concat(),
        &["has ended, as its build was rolled back (packs/p/scripts/main.luau:2)"],
    );

    for line in ["c0", "c1", "c1", "c1"] {
        game.run(ann, line);
    }
    let renewed = scripts(&commands(
        "pack.component('Count', { n = 0 }, { version = 2 })",
        &["return 'third'"],
    ));
    game.swap(&renewed).unwrap();
    game.notices();
    after(&mut game, 1, ann);
    let notices = game.notices();
    assert_eq!(notices.len(), 2, "{notices:?}");
    notices.iter().for_each(|it| assert_has(it, &["as `p:Count` has changed its version"]));
    // Four faults of an earlier source are no reason to roll this one back.
    assert_eq!(game.run(ann, "c0"), "third");
}

#[test]
fn a_record_is_bounded_and_again_loops_for_ever_on_the_newest_source() {
    let version = |mark: &str| {
        let bodies = [
            &format!("world:tell(me, '{mark}') again(1)"),
            "for _ = 1, 5000 do world:get(me, 'Account') end wait(1)",
        ];
        scripts(&commands("", &bodies))
    };
    let (mut game, ann) = playing(&[&version("old")]);
    assert_has(
        outcome(&mut game, ann, "c1"),
        &["can have read 64 KiB", "again(seconds)", "main.luau:3"],
    );
    assert_eq!([game.run(ann, "c0"), after(&mut game, 1, ann)], ["old", "old"]);
    game.swap(&version("new")).unwrap();
    assert_eq!([after(&mut game, 1, ann), after(&mut game, 1, ann)], ["new", "new"]);
    game.admin("@rollback p").unwrap();
    assert_eq!(after(&mut game, 1, ann), "old");
    game.notices();
    game.swap(&scripts("")).unwrap();
    assert_eq!(after(&mut game, 1, ann), "");
    assert_eq!(game.notices(), [""; 0]);
}
