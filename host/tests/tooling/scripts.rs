//! Packs in Luau, on a machine that has no Rust.

use std::collections::BTreeSet;

use mudhost_script::api;
use mudhost_testkit::Build;
use tempfile::TempDir;

use crate::{
    server::Server,
    shell::{Shell, assert_says},
};

fn empty_game() -> (TempDir, Shell) {
    let (dir, mut game) = Shell::in_empty_folder();
    game.hide_rust();
    (dir, game)
}

#[test]
fn a_new_pack_answers_at_once_and_needs_no_cargo() {
    let (_dir, game) = empty_game();
    assert_says(&game.fails("mudhost test"), "there is no NAME/tests/*.luau");
    assert_says(&game.fails("mudhost new help --script"), "a command of the host");
    let server = Server::start(&game, "mudhost dev");
    let output = game.ok("mudhost new two-words --script; mudhost ctl two-words");
    assert_says(&output, "Hello from two-words. Uses: 1.");
    let files = game.files();
    assert_says(&game.ok("mudhost test"), "two-words: the command counts its uses ... ok");
    assert_says(&game.ok("mudhost build two-words"), "needs no build");
    assert_says(&game.ok("mudhost build"), "Nothing to build");
    assert_says(&game.ok("mudhost check"), "two-words 0.1.0");
    assert_eq!(game.files(), files);
    assert_says(&game.ok("mudhost ctl two-words"), "Uses: 2.");
    let log = server.log();
    assert!(["WARN", "ERROR", "error", "cargo"].iter().all(|it| !log.contains(it)), "{log}");

    assert_says(&game.fails("mudhost test two-wrds"), "`two-words`");
    game.write("packs/native/Cargo.toml", "");
    assert_says(&game.fails("mudhost test native"), "cargo test -p native");
    game.edit("manifests/two-words.toml", "\n[dependencies]", "\n[dependencies]\nnative = '1'");
    assert_says(&game.fails("mudhost test"), "run `mudhost build native`");
}

const SCRIPTS: &str = r#"
local Pot = pack.component("Pot", { coins = 0, owners = "list of text" })
pack.settings({ stake = 1 })
pack.command("brew", function(world, call)
    local flavour = ask(call.actor, "Which?")
    wait(60)
    world:tell(call.actor, `{flavour} for {world:settings().stake}`)
end)
pack.command("roll", function(world, call) world:tell(call.actor, math.random(1e9)) end)
pack.command("toil", function() for _ = 1, 300000 do end end)
pack.command("spin", function() while true do end end)
pack.command("break", function() error("cracked") end)
"#;

const PASSING: &str = r#"
local sums = require("../../scripts/sums")
test("waits", function(game)
    local ann = game:join("Ann")
    game:run(ann, "brew")
    expect(game:prompt(ann), "Which?")
    game:run(ann, "mint")
    game:pass(59.9)
    game:restart()
    game:configure("packs.inn.stake = 2")
    expect(game:read(ann), "")
    game:pass(0.5)
    expect(game:read(ann), "mint for 2")
    game:check([[
        Ann> base
        Hello from base. Uses: 1.
    ]])
    expect_in(game:admin("@packs"), "inn")
    expect_in(game:run(game:join("Root", "admin"), "@packs"), "inn")
    expect(sums.double(2), 4)
end)
test("world", function(game)
    local pot = game:world(function(world)
        local pot = world:spawn()
        world:set(pot, "Pot", { owners = { "Ann" } })
        assert(not pcall(function() world:set(pot, "Pot", { coins = 1 }) refuse() end))
        return pot
    end)
    assert(not pcall(game.world, game, function(world) world:destroy(pot) error("no") end))
    game:restart()
    game:world(function(world)
        expect(world:get(pot, "Pot"), { coins = 0, owners = { "Ann" } })
        expect(#world:players(), 0)
    end)
end)
test("the game's work is its own", function(game)
    local ann = game:join("Ann")
    for _ = 1, 4 do game:run(ann, "toil") end
end)
for at = 1, 2 do
    test(`dice {at}`, function(game) print("rolled", game:run(game:join("Ann"), "roll")) end)
end
"#;

/// Each is one line of a file, with what its failure says.
const FAILING: [(&str, &str); 11] = [
    ("expect({ a = { 1 } }, { a = { 2 } })", "expected: { a = { 2 } }"),
    ("expect(1 == 2)", "`assert` takes one"),
    ("expect_in('a.c', 'abc')", "lacks \"abc\""),
    ("assert(false, 'own words')", "own words"),
    (
        "pcall(game.run, game, game:join('Ann'), 'break')",
        "cracked (packs/inn/scripts/main.luau:12)",
    ),
    ("game:run(game:join('Ann'), 'spin')", "more than 1000000 steps (packs/inn/scripts/main.luau"),
    ("game:join('Ann') game:check('Ann> base\\nNo.')", "the transcripts differ"),
    ("game:run('Ann', 'base')", "argument 1 of `game:run` must be a player"),
    ("game:world(function() game:pass(1) end)", "one transaction"),
    ("game:admin('@load nothing')", "`@load nothing` failed"),
    ("wait(1)", "`game:pass`"),
];

#[test]
fn tests_pass_and_fail_with_their_lines() {
    let (_dir, game) = empty_game();
    game.ok("mudhost new base --script");
    let manifest = "name = 'inn'\nversion = '1.0.0'\ndisabled = true\ndependencies.base = '*'\n";
    game.write("manifests/inn.toml", manifest);
    game.write("packs/inn/scripts/main.luau", SCRIPTS);
    game.write("packs/inn/scripts/sums.luau", "return { double = function(n) return n * 2 end }");
    game.write(
        "packs/inn/tests/deep/good.luau",
        format!("\u{feff}{}", PASSING.replace('\n', "\r\n")),
    );
    let output = game.ok("mudhost test inn");
    assert_says(&output, "5 passed, 0 failed.");
    let rolls: Vec<_> = output.lines().filter(|line| line.starts_with("rolled ")).collect();
    assert!(rolls.len() == 2 && rolls[0] == rolls[1], "{output}");
    assert!(!game.has("state"));

    let lines = FAILING.map(|(code, _)| format!("test('bad', function(game) {code} end)\n"));
    game.write("packs/inn/tests/deep/good.luau", "");
    game.write("packs/inn/tests/bad.luau", lines.concat());
    let output = game.ok("mudhost test || echo status $?");
    assert_says(&output, "1 passed, 11 failed.\nstatus 1");
    assert!(!output.contains("panicked"), "{output}");
    for ((failure, (_, words)), line) in output.split("FAILED").skip(1).zip(FAILING).zip(1..) {
        assert_says(failure, &format!("packs/inn/tests/bad.luau:{line}: "));
        assert_says(failure, words);
    }

    for (file, text, words) in [
        ("scripts/main.luau", "\nexpect(1, 1)", "main.luau:2: `expect` is not defined"),
        ("tests/bad.luau", "", "no file in packs/inn/tests calls `test`"),
        ("tests/bad.luau", "\ntest(", "packs/inn/tests/bad.luau:2: "),
        ("tests/old.lua", "", "old.lua would not be run"),
    ] {
        game.write(&format!("packs/inn/{file}"), text);
        assert_says(&game.fails("mudhost test inn"), words);
    }
}

/// The members of a table type in the definitions.
fn members<'d>(definitions: &'d str, name: &str) -> BTreeSet<&'d str> {
    let (_, rest) = definitions.split_once(&format!("export type {name} = {{\n")).unwrap();
    let lines = rest.lines().take_while(|line| *line != "}");
    let lines = lines.filter(|line| !line.starts_with("\t\t") && !line.starts_with("\t--"));
    lines.map(|line| line.trim().split_once(':').unwrap().0).collect()
}

#[test]
fn the_definitions_have_the_whole_api_and_every_packs_types() {
    let (_dir, game) = empty_game();
    Build::of("stdlib").install(&game.dir);
    game.ok("mudhost new one --script");
    assert_says(&game.read(".vscode/settings.json"), "\"mudhost.d.luau\"");
    game.write(".vscode/settings.json", "// Mine.\n{}");
    assert_says(&game.ok("mudhost new two-words --script"), "add to .vscode/settings.json");
    assert_eq!(game.read(".vscode/settings.json"), "// Mine.\n{}");
    assert_eq!(game.ok("mudhost types"), game.read("mudhost.d.luau"));

    let odd = r#"pack.event("Game", { ["end"] = { type = "entity", doc = "Two\nlines." }, ["größe"] = 1 })"#;
    game.write("packs/one/scripts/odd.luau", odd);
    let definitions = game.ok("mudhost types");
    assert_eq!(members(&definitions, "World"), api::WORLD.iter().copied().collect());
    assert_eq!(members(&definitions, "Pack"), api::PACK.iter().copied().collect());
    let methods = api::TEST_REQUESTS.iter().filter_map(|it| it.strip_prefix("game:"));
    assert_eq!(members(&definitions, "Game"), methods.chain(["world"]).collect());
    for (global, _) in api::GLOBALS {
        assert_says(&definitions, &format!("\ndeclare {global}: "));
    }
    for piece in [
        "component: \"two-words:Counter\") -> two_words_Counter?",
        "component: \"Counter\" | Unlisted) -> any",
        "component: \"stdlib:Description\" | \"Description\") -> Description?",
        "export type one_Game = {\n\t--- Two\n\t--- lines.\n\t[\"end\"]: Entity,\n",
        "export type one_Game_Fields = {\n\t--- Two\n\t--- lines.\n\t[\"end\"]: Key,\n\t[\"größe\"]: number?,",
    ] {
        assert_says(&definitions, piece);
    }

    // Luau parses it all, and has each global that it declares.
    let declared = |line: &str| match line.strip_prefix("declare ") {
        Some(rest) => {
            let (name, ty) = rest.split_once(": ").unwrap();
            format!("local _: {ty} = {name}\n")
        }
        None => format!("{line}\n"),
    };
    game.write("packs/one/tests/types.luau", definitions.lines().map(declared).collect::<String>());
    game.ok("mudhost test one");
}
