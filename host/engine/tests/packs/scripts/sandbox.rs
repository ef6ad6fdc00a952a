use super::{check_bodies, commands, outcome, playing, scripts};
use crate::assert_has;

#[test]
fn nothing_lasts_from_one_callback_to_the_next() {
    let top = "local count, seen = 0, {} local shared = require('./lib/shared')";
    let body = "count += 1 table.insert(seen, 1) shared.count += 1 return `{count} {#seen} {shared.count}`";
    let build = scripts(&commands(top, &[body])).script("lib/shared.luau", "return { count = 0 }");
    let (mut game, ann) = playing(&[&build]);
    assert_eq!([game.run(ann, "c0"), game.run(ann, "c0")], ["1 1 1", "1 1 1"]);

    let frozen = "!attempt to modify a readonly table";
    check_bodies(
        &[],
        "",
        &[
            (
                "count = 1",
                "!`count` would be a global, and a script has none; write `local` before it, or keep \
                 what must last in a component",
            ),
            ("string.kept = 1", frozen),
            ("math.pi = 3", frozen),
            ("rawset(world, 'kept', 1)", frozen),
            ("rawset(pack, 'kept', 1)", frozen),
            ("getmetatable('').kept = 1", frozen),
            ("getmetatable(me).kept = 1", frozen),
            ("getmetatable(world).kept = 1", frozen),
            ("getmetatable(pack).kept = 1", frozen),
            ("setmetatable(table, {})", frozen),
            ("require('./main')", "!`require` belongs at the top of a file, outside its callbacks"),
        ],
    );
}

#[test]
fn a_script_that_names_what_lies_outside_the_game_is_refused_when_it_is_saved() {
    let (mut game, ann) = playing(&[&scripts(&commands("", &["return 'old'"]))]);
    let names = "os io debug loadstring load dofile getfenv setfenv _G coroutine gcinfo \
                 collectgarbage newproxy buffer vector integer";
    for name in names.split(' ') {
        let error =
            game.swap(&scripts(&commands("", &["", &format!("return {name}.x")]))).unwrap_err();
        assert_has(error, &["packs/p/scripts/main.luau:3: ", &format!("`{name}`")]);
    }
    for (source, expected) in [
        ("\n\nlocal x = = 1", "main.luau:3: Expected identifier"),
        ("\nfor _ in {} end", "main.luau:2: Expected 'do'"),
        ("\nprnit('x')", "main.luau:2: `prnit` is not defined; did you mean `print`?"),
        ("\nfunction helper() end", "main.luau:2: `helper` would be a global"),
        ("\nwait(1)", "main.luau:2: `wait` can be used only inside a callback"),
        ("\nlocal n = math.random(6)", "main.luau:2: `random` can be used only inside a callback"),
        ("\nwhile true do end", "main.luau:2: it took more than 1000000 steps"),
        ("\nrequire('./nothing')", "main.luau:2: there is no script packs/p/scripts/nothing.luau"),
        ("\nrequire('../../../mudhost')", "main.luau:2: there is no script mudhost.luau"),
        ("\nrequire('./main')", "require each other"),
        ("\nlocal __iterate = 1", "main.luau:2: the name `__iterate` is the host's"),
        ("\u{6}\u{3}\u{1}\u{1}x", "main.luau:1: "),
        (
            &format!("return {}1{}", "(".repeat(5000), ")".repeat(5000)),
            "main.luau:1: Exceeded allowed",
        ),
    ] {
        assert_has(game.swap(&scripts(source)).unwrap_err(), &[expected]);
    }
    assert_eq!(game.run(ann, "c0"), "old");
}

#[test]
fn limits_stop_a_script_undo_it_and_cannot_be_caught() {
    let (steps, memory) =
        ("!it took more than 1000000 steps", "!it used more than 32 MiB of memory");
    let nested = "!its calls are nested too deeply";
    check_bodies(
        &[],
        "pack.component('Mark')",
        &[
            ("world:set(me, 'Mark') while true do end", steps),
            ("while true do pcall(function() while true do end end) end", steps),
            ("local function f() return 1 + f() end return pcall(f)", nested),
            ("local function f() pcall(f) end f()", nested),
            (
                "local t = setmetatable({}, { __index = function(t, k) return t[k] end }) return t.x",
                nested,
            ),
            ("return pcall(string.rep, 'x', 1e9)", memory),
            ("local s = 'x' while true do pcall(function() s ..= s end) end", memory),
            ("return #table.create(1e7, 0)", memory),
            ("return pcall(string.find, string.rep('a', 40), string.rep('a*', 40) .. 'b')", steps),
            ("return string.rep('a', 1e6):find(string.rep('a', 5e5) .. 'b', 1, true)", steps),
            ("return table.move({}, 1, 2e9, 2)", steps),
            ("table.sort(table.create(1e6, 1))", steps),
            (
                "local t = {} t.t = t world:tell(me, t)",
                "!tables are nested more than 64 deep, or one holds itself",
            ),
            (
                "local t = {} for _ = 1, 40 do t = { t, t } end world:tell(me, t)",
                "!a value for the host can have 100000 items",
            ),
            ("return world:has(me, 'Mark')", "false"),
        ],
    );
}

#[test]
fn slow_steps_are_stopped_by_time_and_a_replay_stops_at_the_same_one() {
    let body = "local t = table.create(1e6, 0) while true do table.find(t, 1) math.random() end";
    let (mut game, ann) = playing(&[&scripts(&commands("", &[body, "return math.random(1e9)"]))]);
    assert_has(outcome(&mut game, ann, "c0"), &["it ran for more than", "main.luau:2)"]);
    game.run(ann, "c1");
    game.verify().unwrap();
}

#[test]
fn no_address_shows_in_an_order_or_a_string() {
    let keys = "local out = {} for k in T do table.insert(out, tostring(k)) end return table.concat(out, ' ')";
    let mixed = "{ z = 1, [true] = 1, a = 1, [10] = 1, [2] = 1, m = 1 }";
    let over = |source: &str| keys.replace('T', &source.replace('T', mixed));
    let ordered = "2 10 a m z true";
    check_bodies(
        &[],
        "",
        &[
            (&over("T"), ordered),
            (&over("pairs(T)"), ordered),
            (&over("next, T"), ordered),
            (&over("(function() for _ in {} do end do end return T end)() --[[ do ]]"), ordered),
            (&over("{ [`in {'do'} {`{1}`} \\u{41} do`] = [==[ ]] do ]==] }"), "in do 1 A do"),
            (&over("setmetatable({}, { __iter = function() return next, T end })"), ordered),
            (&over("('b a'):gmatch('%a')"), "b a"),
            (&over("{ [{}] = 1 }"), "!a table cannot be a key here, as it has no fixed order"),
            ("return `{{}} {print}`".replace("{{}}", "{ {} }").as_str(), "table function"),
            ("return ('%s %*'):format({}, print)", "table function"),
            ("return setmetatable({}, { __tostring = function() return 'own' end })", "own"),
            ("return tostring(me):match('^#%d+%.%d+$') ~= nil", "true"),
            ("return setmetatable({}, { __metatable = { __tostring = type } })", "table"),
            ("error({})", "!it called `error` with a table"),
        ],
    );
}

#[test]
fn pcall_undoes_what_failed_and_keeps_the_rest() {
    check_bodies(
        &[],
        "pack.component('Count', { n = 0 })",
        &[
            (
                "world:set(me, 'Count', { n = 1 }) \
                 local ok, why = pcall(function() world:set(me, 'Count', { n = 2 }) world:tell(me, 'x') error('no') end) \
                 return `{ok} {why} {world:get(me, 'Count').n}`",
                "false no 1",
            ),
            ("return select(2, pcall(refuse, 'Not now.'))", "Not now."),
            ("return select(2, pcall(error, { code = 7 })).code", "7"),
            ("return select(3, pcall(function(a) return a, 5 end, 4))", "5"),
            ("world:set(me, 'Count', { n = 9 }) refuse('No.')", "No."),
            (
                "world:set(me, 'Count', { n = 9 }) local x = nil return x.y",
                "!attempt to index nil with 'y'",
            ),
            ("return world:get(me, 'Count').n", "1"),
            ("world.tell(me, 'x')", "!write `world:tell(...)`, with a colon"),
            ("world:tel(me, 'x')", "!`world` has no `tel`; did you mean `tell`?"),
            (
                "world:tell(nil, 'x')",
                "!argument 1 of `world:tell` must be an entity or a key, not nil",
            ),
            ("return 'a\\27[2Jb' .. style('bold red', 'c')", "a[2Jbc"),
            ("return style('rde', 'c')", "!there is no style `rde`; did you mean `red`?"),
        ],
    );
}

#[test]
fn a_script_cannot_hide_a_line_behind_a_link() {
    let body = "world:tell(me, '1 = \\14=quit\\15north\\14\\15')";
    let (mut game, ann) = playing(&[&scripts(&commands("", &[body]))]);
    let told = game.world(|world| {
        world.preview(100, |world| world.perform(ann, "c0").map(|()| world.told(ann)))
    });
    assert_eq!(told[0].to_string(), "1 = north");
    assert!(told[0].runs().iter().all(|it| it.link.is_none()));
}
