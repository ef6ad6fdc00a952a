use std::time::Duration;

use super::{commands, named, outcome, playing, scripts};
use crate::{assert_has, source};

#[test]
fn commands_have_forms_and_typed_arguments() {
    let (mut game, _) = playing(&[&scripts(
        r#"
        pack.func("shouted", { actor = "entity", words = "text" }, { returns = "text" }, function(_, given)
            return if given.words == "no" then refuse("Not that.") else given.words:upper()
        end)
        pack.command("bet", { help = "Bets.", aliases = "wager" }, function(world, call)
            world:tell(call.actor, "On what?")
        end)
        pack.command("bet <coins> on <side> [for <friend>]", {
            args = { coins = { min = 1, max = 9 }, side = { "heads", "tails" }, friend = "shouted" },
        }, function(world, call)
            world:tell(call.actor, `{call.coins + 1} {call.side} {call.friend}`)
        end)
        pack.command("echo", function(world, call) world:tell(call.actor, call.args) end)
        "#,
    )]);
    game.check(
        "Ann> wager
        On what?
        Ann> bet 3 on ta
        4 tails nil
        Ann> bet 3 on heads for old bob
        4 heads OLD BOB
        Ann> bet 3 on heads for no
        Not that.
        Ann> echo Any {words}
        Any {words}",
    );
    let ann = game.join("Bob");
    assert_has(game.run(ann, "bet 10 on heads"), &["at most 9"]);
}

#[test]
fn handlers_observers_systems_timers_questions_and_hooks_run() {
    let (mut game, ann) = playing(&[&scripts(
        r#"
        local function say(world, text) for _, it in world:players() do world:tell(it, text) end end
        local Hit = pack.event("Hit", { amount = 0 }, { cancellable = true })
        local Hurt, Knows = pack.component("Hurt", { amount = 0 }), pack.relation("Knows")
        pack.on(Hit, { priority = "low" }, function(_, hit) if hit.amount > 10 then cancel() end end)
        pack.on(Hit, function(_, hit) hit.amount *= 2 end)
        pack.on(Hit, { name = "armour", manual = true }, function(world, _, holder) say(world, `held {holder ~= nil}`) end)
        pack.on_change(Hurt, function(world, change) say(world, `{change.old and change.old.amount} to {change.new.amount}`) end)
        pack.on_link(Knows, function(world, change) say(world, `linked {change.new == change.source}`) end)
        pack.system("drip", { every = 100 }, function(world, tick) say(world, "drip") end)
        pack.timer("Ring", { times = 1 }, function(world, ring) say(world, `ring {ring.times}`) end)
        pack.question("Sure", { about = "text" }, function(world, it) say(world, `{it.question.about}: {it.line}`) end)
        pack.on_load(function(world, why) say(world, `load {why}`) end)
        pack.on_unload(function(world, why) say(world, `unload {why}`) end)
        pack.command("hit <amount>", { args = { amount = "number" } }, function(world, call)
            local hit = world:emit(Hit, { amount = call.amount }) or refuse("Cancelled.")
            world:set(call.actor, Hurt, hit)
        end)
        pack.command("more", function(world, call)
            world:link(call.actor, Knows, call.actor)
            world:attach(call.actor, "armour")
            world:after(1, "Ring", { times = 2 })
            world:ask(call.actor, "Sure?", "Sure", { about = "it" })
        end)
        "#,
    )]);
    game.check(
        "Ann> hit 2
        nil to 4
        Ann> hit 6
        Cancelled.
        Ann> more
        linked true
        Ann> yes
        it: yes
        Ann> hit 3
        held true
        4 to 6",
    );
    game.tick_after(Duration::from_secs(2));
    assert_eq!(game.read(ann), "ring 2");
    game.tick_after(Duration::from_secs(100));
    assert_eq!(game.read(ann), "drip");
    game.admin("@reload p").unwrap();
    assert_eq!(game.read(ann), "unload reload\nload reload");
    assert_eq!(game.notices(), [""; 0]);
    game.verify().unwrap();
}

#[test]
fn libraries_trees_and_other_scripts_use_what_a_script_defines() {
    let base = named(
        "q",
        &[],
        r#"
        pack.component("Bait", { left = { type = "whole number", default = 3 }, sort = "worm" })
        pack.node("use_bait", { who = "entity" }, { returns = { left = "whole number" } }, function(world, given)
            local bait = world:get(given.who, "Bait") or { left = 3 }
            world:set(given.who, "Bait", { left = bait.left - 1 })
            return { left = bait.left - 1 }
        end)
        pack.command("cast", function(world, call) world:tell(call.actor, `cast {call.args}`) end)
        "#,
    );
    let later = named(
        "r",
        &["q"],
        r#"
        pack.replace("q:use_bait", function(world, given) return { left = 10 * world:call_replaced(given).left } end)
        pack.command("cast", function(world, call) world:call_replaced("far") end)
        "#,
    )
    .data(
        "trees.toml",
        "[tree.dig]\non = 'CommandUnknown'\ndo = [{ use_bait = { who = '$player', left = '$left' } }, \
         { tell = { to = '$player', text = '{$left} left' } }, { cancel = {} }]",
    );
    let bait = "#[Component] #[data(pack = \"q\")] struct Bait { sort: String, left: i64 }";
    let peek = "command(pack, \"peek\", |world, call| Ok(world.get::<Bait>(call.actor)));";
    let library = source("lib", bait, peek).dependency("q = '*'").build();
    let (mut game, _) = playing(&[&base, &later, &library]);
    game.check(
        "Ann> dig
        20 left
        Ann> peek
        Some(Bait { sort: \"worm\", left: 2 })
        Ann> cast
        cast far",
    );
}

#[test]
fn a_component_migrates_and_a_faulting_build_goes_back() {
    let first = commands(
        "pack.component('Purse', { gold = 0 })",
        &["world:set(me, 'Purse', { gold = 2 })", "return world:get(me, 'Purse').gold"],
    );
    let (mut game, ann) = playing(&[&scripts(&first)]);
    game.run(ann, "c0");
    let purse = "pack.component('Purse', { copper = 0 }, { version = 2 })";
    let bodies = ["error(`broken {call.args}`)", "return world:get(me, 'Purse').copper"];
    assert_has(game.swap(&scripts(&commands(purse, &bodies))).unwrap_err(), &["Purse", "migrat"]);
    let forgetful = format!("{purse} pack.migrate('Purse', 1, {{ gold = 0 }}, function() end)");
    assert_has(
        game.swap(&scripts(&commands(&forgetful, &bodies))).unwrap_err(),
        &["must return the new value"],
    );
    let steps = format!(
        "{purse} pack.migrate('Purse', 1, {{ gold = 0 }}, function(_, old) return {{ copper = old.gold * 100 }} end)
        pack.migrate_back('Purse', 2, function(_, new) return {{ gold = new.copper / 100 }} end)"
    );
    game.swap(&scripts(&commands(&steps, &bodies))).unwrap();
    assert_eq!(game.run(ann, "c1"), "200");
    assert_eq!(
        outcome(&mut game, ann, "c0 once"),
        "fault in p:command c0: broken once (packs/p/scripts/main.luau:2)"
    );
    game.run(ann, "c0");
    game.run(ann, "c0");
    assert_eq!(game.run(ann, "c1"), "2");
    game.restart();
    let ann = game.join("Ann");
    assert_eq!(game.run(ann, "c1"), "2");
    let retired = "pack.retire('Purse') pack.migrate('Purse', 1, { gold = 0 }, function(world, old, row) world:tag(row.entity, `had-{old.gold}`) end)";
    game.swap(&scripts(&commands(retired, &["return world:has_tag(me, 'had-2')"]))).unwrap();
    assert_eq!(game.run(ann, "c0"), "true");
}

#[test]
fn a_slip_in_registration_is_refused_with_its_line() {
    let (mut game, _) = playing(&[&scripts("")]);
    let f = "function() end";
    for (line, expected) in [
        (
            format!("pack.on('Tcik', {f})"),
            "no running pack has an event `Tcik`; did you mean `Tick`?",
        ),
        (
            format!("pack.command('x', {{ hlep = '' }}, {f})"),
            "`pack.command` has no option `hlep`; did you mean `help`?",
        ),
        ("pack.command('x')".into(), "`pack.command` needs a function at its end, not nil"),
        (format!("pack.command('x <a>', {{ args = {{ b = 'word' }} }}, {f})"), "`args` has \"b\""),
        (
            format!("pack.command('x <a>', {{ args = {{ a = 'wrod' }} }}, {f})"),
            "no running pack has a function `wrod`",
        ),
        ("pack.component('bait')".into(), "a type's name is written like `HitPoints`"),
        (
            "pack.component('A', { n = { default = 1, min = 2 } })".into(),
            "the default of `A`: field `n` must be at least 2",
        ),
        ("pack.component('A', { n = {} })".into(), "the field `n`: a list needs its type"),
        ("pack.component('A', { n = 'Integer' })".into(), "the field `n`: `Integer` is no type"),
        ("pack.component('A') pack.event('A')".into(), "the pack has a type `A` already"),
        (
            format!("pack.component('A') pack.migrate('A', 1, {{}}, {f})"),
            "`A` is at version 1; give it `{ version = 2 }`",
        ),
        ("pack.comand('x')".into(), "`pack` has no `comand`"),
    ] {
        assert_has(
            game.swap(&scripts(&format!("\n{line}"))).unwrap_err(),
            &[&format!("main.luau:2: {expected}")],
        );
    }
}
