use std::time::Duration;

use mudhost_testkit::Build;

use super::{named, outcome, playing};
use crate::assert_has;

/// `pull` emits an event about the lever, whose zone the actor has entered.
pub fn base() -> Build {
    let luau = r#"
        pack.component("Gold", { coins = 0 })
        pack.component("Secret", {}, { private = true })
        pack.event("Pulled", { actor = "entity", thing = "entity", force = 1 }, { cancellable = true })
        pack.node("bless", { who = "entity" }, { safe = true }, function(world, it) world:tell(it.who, "Blessed.") end)
        pack.node("smite", { who = "entity" }, function() end)
        pack.command("pull", function(world, call)
            local pulled = world:emit("Pulled", { actor = call.actor, thing = "mill:lever" })
            world:tell(call.actor, if pulled then `force {pulled.force}` else "stuck")
        end)"#;
    named("q", &[], luau)
}

pub fn bare_mill() -> Build {
    Build::from_manifest("mill", "name = 'mill'\nversion = '1.0.0'\n[dependencies]\nq = '*'")
        .data("mill.toml", "[entity.lever]\nGold = {}")
}

fn mill(authority: &str, script: &str) -> Build {
    let header = format!("-- on = 'Pulled.thing'\n-- for = 'lever'\n-- authority = '{authority}'");
    bare_mill().data("trap.luau", &format!("{header}\n\n{script}"))
}

#[test]
fn a_builders_script_alters_its_event_waits_and_asks() {
    let script = "event.force += 1 world:set(self, 'Gold', { coins = 5 })
        wait(1) world:call('bless', { who = event.actor })
        world:tell(event.actor, world:get(self, 'Gold').coins)";
    let (mut game, ann) = playing(&[&base(), &mill("mill", script)]);
    assert_eq!(game.run(ann, "pull"), "force 2");
    game.swap(&mill("mill", "cancel()")).unwrap();
    game.tick_after(Duration::from_secs(1));
    assert_eq!(game.read(ann), "Blessed.\n5");
    assert_eq!(game.notices(), [""; 0]);
    assert_eq!(game.run(ann, "pull"), "stuck");
    assert_has(
        game.swap(&mill("mill", "\nos.exit()")).unwrap_err(),
        &["trap.luau:6: there is no global `os`"],
    );
    game.swap(&mill("mill", "world:tell(event.actor, ask(event.actor, 'Why?') .. '!')")).unwrap();
    game.run(ann, "pull");
    assert_eq!(game.run(ann, "so"), "so!");
    game.verify().unwrap();
}

#[test]
fn a_builders_script_has_only_their_authority_before_and_after_a_wait() {
    let (mut game, ann) = playing(&[&base(), &mill("mill", "")]);
    for (deed, denial) in [
        ("world:set(event.actor, 'Gold')", "is not one of the zone's things"),
        ("world:get(event.actor, 'Secret')", "`Secret` is private"),
        ("world:query('Secret')", "`Secret` is private"),
        ("world:call('smite', { who = event.actor })", "only an admin's tree can use `smite`"),
        ("world:perform(event.actor, 'help')", "only an admin's script can use `world:perform`"),
        ("world:emit('Pulled', event)", "only an admin's script can use `world:emit`"),
        ("world:spawn()", "only an admin's script can use `world:spawn()`"),
    ] {
        let report =
            format!("world:tell(event.actor, tostring(select(2, pcall(function() {deed} end))))");
        game.swap(&mill("mill", &format!("{report} wait(1) {report}"))).unwrap();
        assert_has(game.run(ann, "pull"), &[denial]);
        game.tick_after(Duration::from_secs(1));
        assert_has(game.read(ann), &[denial]);
    }
    game.swap(&mill("*", "world:set(event.actor, 'Gold') event.force = 7")).unwrap();
    assert_eq!(game.run(ann, "pull"), "force 7");
}

#[test]
fn a_builders_runaway_script_is_paused_and_the_event_goes_on() {
    for (script, why) in
        [("while true do end", "steps"), ("local s = string.rep('x', 5e6)", "4 MiB of memory")]
    {
        let (mut game, ann) =
            playing(&[&base(), &mill("mill", &format!("event.force = 9 {script}"))]);
        assert_eq!(game.run(ann, "pull"), "force 1");
        assert_has(
            game.notices().concat(),
            &["mill:script trap was undone and is paused", why, "trap.luau:5"],
        );
        assert_eq!(outcome(&mut game, ann, "pull"), "force 1");
        game.verify().unwrap();
    }
}

#[test]
fn a_builders_questions_cannot_take_every_line_and_end_with_a_pause() {
    let (mut game, ann) =
        playing(&[&base(), &mill("mill", "while true do ask(event.actor, '?') end")]);
    game.run(ann, "pull");
    let taken = (1..100).find(|_| (game.run(ann, "north"), game.prompt(ann)).1.is_none());
    assert_eq!(taken, Some(30));

    game.swap(&mill("mill", "wait(1) world:tell(event.actor, 'Still here.')")).unwrap();
    game.run(ann, "pull");
    game.admin("@zone pause mill").unwrap();
    game.tick_after(Duration::from_secs(1));
    assert_eq!(game.read(ann), "");
    assert_has(game.notices().concat(), &["has ended, as it is paused"]);

    game.admin("@zone resume mill").unwrap();
    game.swap(&mill("mill", "world:tell(event.actor, 'Tock.') again(1)")).unwrap();
    game.run(ann, "pull");
    for (order, told) in [("pause", ""), ("resume", "Tock.")] {
        game.admin(&format!("@zone {order} mill")).unwrap();
        game.tick_after(Duration::from_secs(1));
        assert_eq!(game.read(ann), told);
    }
}
