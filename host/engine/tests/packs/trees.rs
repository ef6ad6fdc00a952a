use std::time::Duration;

use mudhost_testkit::{Build, Game};

use crate::{assert_has, faulty_game, pack, source};

fn library(extra: &str) -> Build {
    let items = format!(
        r#"#[Event] #[data(cancellable)] struct Poke {{ who: Entity, what: Option<Entity>, n: i32, list: Vec<u8> }}
        #[Data] struct Halves {{ low: i32, high: i32 }}
        #[Node] #[data(returns = Halves)] struct SplitUp {{ #[data(min = 0)] n: i32, #[data(default = 2)] by: i32 }}
        {extra}"#
    );
    let register = r#"
        pack.event::<Poke>();
        pack.function(|_, SplitUp { n, by }| if n == 0 { refuse("Nothing to split.") } else { Ok(Halves { low: n / by, high: n - n / by }) });
        command(pack, "poke", |world, call| {
            let poke = Poke { who: call.actor, what: world.find(&call.args), n: 7, list: vec![1, 2, 3] };
            Ok(world.emit(poke)?.map(|it| it.n))
        });"#;
    pack("p", &items, register)
}

const PRELUDE: &str = "[component.Tally]\ncount = { type = 'whole number', max = 9 }\nword = 'hi'\n[entity.box]\nTally = {}\n";

fn with_tree(nodes: &str) -> Build {
    library("").data("a.toml", &format!("{PRELUDE}[tree.main]\non = 'Poke'\ndo = [\n{nodes}\n]"))
}

fn started(build: &Build) -> Game {
    let mut game = faulty_game(&[build]);
    game.join("Ann");
    game
}

/// What a player sees when a tree runs. `SAY(x)` is short for a `tell`.
#[track_caller]
fn check(nodes: &str, expected: &str) {
    let nodes = nodes.replace("SAY(", "{ tell = { to = '$who', text = \"").replace(")!", "\" } }");
    let mut game = started(&with_tree(&nodes));
    let ann = game.join("Ann");
    let seen = [game.run(ann, "poke box")].into_iter().chain(game.notices()).collect::<Vec<_>>();
    assert_eq!(seen.join("\n"), expected);
}

#[test]
fn expressions() {
    for (expression, value) in [
        ("$n + 2 * -3", "1"),
        ("($n + 1) / 3", "2.67"),
        ("$n % 4 == 3.0 and not $n < 7 or false", "yes"),
        ("max(min($n, 2), round(0.4)) + floor(1.9) + count($list)", "6"),
        ("$what.Tally.word != 'hi'", "no"),
        ("has($who.Tally) or $what == $who", "no"),
    ] {
        check(
            &format!("{{ set = {{ value = \"{expression}\", result = '$x' }} }}, SAY($x)!"),
            &format!("{value}\nSome(7)"),
        );
    }
}

#[test]
fn large_numbers_are_exact_or_a_fault() {
    check("'9007199254740993 != 9007199254740992', SAY(apart)!", "apart\nSome(7)");
    check("'9007199254740993 > 9007199254740992', SAY(above)!", "above\nSome(7)");
    check("SAY({round(9007199254740986 + $n)})!", "9007199254740993\nSome(7)");
    check("SAY({$n * 0 + 1e307})!", &format!("{}\nSome(7)", 1e307));
    for number in ["9223372036854775807 + $n", "round(1e300)", "floor(-1e19)"] {
        let mut game = started(&with_tree(&format!("'{number} != 0'")));
        let ann = game.join("Ann");
        game.run(ann, "poke box");
        assert_has(game.notices().join("\n"), &["a number has grown too large"]);
    }
}

#[test]
fn a_type_nested_without_end_is_refused() {
    let mut game = started(&library(""));
    let deep = "list of ".repeat(200_000) + "flag";
    for (file, expected) in [
        (format!("[tree.a]\nparams.x = '{deep}'\ndo = []"), "a parameter's type is"),
        (format!("[component.A]\nx = {{ type = '{deep}' }}"), "or a `type` that is"),
    ] {
        assert_has(game.swap(&library("").data("a.toml", &file)).unwrap_err(), &[expected]);
    }
}

#[test]
fn flow() {
    check("SAY(a)!, '$n > 9', SAY(b)!", "Some(7)");
    check("{ fallback = ['$n > 9', SAY(b)!, SAY(c)!] }", "b\nSome(7)");
    check(
        "{ not = [SAY(undone)!, { fail = true, refusal = 'unheard' }] }, SAY(on)!",
        "on\nSome(7)",
    );
    check("{ if = { test = '$n > 9', then = SAY(a)!, else = SAY(b)! } }", "b\nSome(7)");
    check(
        "{ for_each = { in = '$list', item = '$i', do = [SAY({$i}.)!, '$i != 2'] } }",
        "1.\n3.\nSome(7)",
    );
    check("{ alter = { field = 'n', value = '$n * 1.5' } }, SAY($n)!", "11\nSome(11)");
    check("SAY({round($n / 2)} {braces})!", "4 {braces}\nSome(7)");
    check("SAY(kept)!, { cancel = true }", "kept\nNone");
    check("{ split_up = { n = '$n', low = '$a', high = '$b' } }, SAY({$a}+{$b})!", "3+4\nSome(7)");
    check("SAY(undone)!, { split_up = 0 }", "Nothing to split.");
    check(
        "{ roll = { from = 3, to = 3, result = '$r' } }, { chance = 100 }, { not = { chance = 0 } }, SAY($r)!",
        "3\nSome(7)",
    );
}

#[test]
fn a_failed_branch_leaves_nothing_but_its_refusal() {
    let write = "{ write = { entity = '$what', component = 'Tally', field = 'count', value = 5 } }";
    let set = |n| format!("{{ set = {{ value = {n}, result = '$x' }} }}");
    let failing = format!(
        "{{ sequence = [{write}, {}, {{ cancel = true }}, {{ fail = true, refusal = 'No {{$n}}.' }}] }}",
        set(2)
    );
    let read =
        "{ read = { entity = '$what', component = 'Tally', field = 'count', result = '$c' } }";
    check(
        &format!("{}, {{ fallback = [{failing}, {read}] }}, {read}, SAY({{$x}} {{$c}})!", set(1)),
        "No 7.\n1 0\nSome(7)",
    );
}

#[test]
fn entities_are_made_changed_and_destroyed() {
    let nodes = "{ add_component = { entity = '$who', component = 'Tally' } }, SAY({$who.Tally.word})!,
        { remove_component = { entity = '$who', component = 'Tally' } }, { not = { has_component = { entity = '$who', component = 'Tally' } } },
        { create = { template = 'nail', result = '$new' } }, { made_of = { entity = '$new', material = 'iron' } },
        { has_tag = { entity = '$new', tag = 'sharp' } }, { remove_tag = { entity = '$new', tag = 'sharp' } },
        { not = { has_tag = { entity = '$new', tag = 'sharp' } } }, { add_template = { entity = '$who', template = 'nail' } },
        { is_a = { entity = '$who', kind = 'nail' } }, { destroy = 'box' }, { not = { destroy = 'box' } }, SAY(done)!
        ]\n[template.iron]\n[template.nail]\nmade_of = 'iron'\ntags = ['sharp'";
    check(nodes, "hi\ndone\nSome(7)");
}

#[test]
fn faults_name_their_line_and_runaways_are_bounded() {
    let faulty = |message: &str| {
        format!(
            "None\nSorry, something went wrong with that. The admins have been told.\nfault in p:tree main: {message}"
        )
    };
    check("'1 / ($n - 7) > 0'", &faulty("it divides by zero (packs/p/data/a.toml:9)"));
    check(
        "{ split_up = '$n - 8' }",
        &faulty("invalid p:SplitUp: field `n` must be at least 0, not -1 (packs/p/data/a.toml:9)"),
    );
    let endless = "{ call = 'again' }]\n[tree.again]\ndo = [{ call = 'again' }";
    check(
        endless,
        &faulty("nodes and calls are nested more than 100 deep (packs/p/data/a.toml:11)"),
    );
    let call = "{ call = { tree = 'wide', with = { d = '$d + 1' } } }";
    let wide = format!(
        "{{ call = {{ tree = 'wide', with.d = 0 }} }}]\n[tree.wide]\nparams.d = 'number'\ndo = [{{ if = {{ test = '$d < 30', then = [{call}, {call}] }} }}"
    );
    check(&wide, &faulty("the tree has run more than 100000 nodes (packs/p/data/a.toml:12)"));
}

#[test]
fn mistakes_are_found_at_load_all_at_once() {
    let mut game = started(&with_tree("{ alter = { field = 'n', value = 1 } }"));
    let nodes = "{ tel = {} },
        { tell = { to = '$n', text = 'x' } },
        { tell = { to = '$woh', text = 'x' } },
        { fallback = [{ set = { value = 1, result = '$x' } }, { fail = true }] }, '$x > 0',
        { split_up = { n = 1, lo = '$y' } }, '$y > 0',
        { destroy = 'bxo' },
        '$n = 7', '$what.Tally.cuont > 0', '$n + true > 0',
        { tell = { to = '$who' } },
        { call = 'nowhere' }, { create = 'box' }, { destroy = 'what' }, 'abs($n) > 1', '$n > 1 && true',
        ]\n[entity.bad]\nTally.count = 10\n[tree.vague]\non = 'Poke'\nfor = 'box'\ndo = [";
    let refusal = game.swap(&with_tree(nodes)).unwrap_err();
    let expected = [
        "a.toml:9: there is no node `tel`; did you mean `tell`?",
        "a.toml:10: `to`: it takes entity, not whole number",
        "a.toml:11: `to`: `$woh` is not set; did you mean `$who`?",
        "a.toml:12: `check`: `$x` may not be set here",
        "a.toml:13: `split_up` has no port `lo`; did you mean `low`?",
        "a.toml:14: there is no entity `bxo`; did you mean `box`?",
        "a.toml:15: `check`: use `==` to compare",
        "a.toml:15: `check`: `Tally` has no field `cuont`; did you mean `count`?",
        "a.toml:15: `check`: `+` cannot take whole number and flag",
        "a.toml:16: `tell` needs a value for `text`",
        "a.toml:17: there is no tree `nowhere`",
        "a.toml:17: `p:box` is not a template",
        "a.toml:17: `entity`: there is no entity `what`; did you mean `$what`?",
        "a.toml:17: `check`: there is no function `abs`; there are min, max",
        "a.toml:17: `check`: write `and` and `or` as words",
        "a.toml:20: `Tally`: field `count` must be at most 9",
        "a.toml:22: say which entity of the event has the tree: \"Poke.who\" or \"Poke.what\"",
    ];
    assert_has(&refusal, &expected);
    assert_eq!(refusal.lines().count(), expected.len() + 1, "{refusal}");
    game.restart();
    assert_eq!(game.admin("poke").unwrap(), "Some(1)");
}

#[test]
fn a_tree_runs_for_whatever_has_its_component_tag_or_template() {
    let data = "[template.kind]\ntags = ['hot']\n[entity.pot]\nis_a = 'kind'\n[entity.rock]
        [tree.a]\non = 'Poke.what'\nfor_component = 'Tally'\ndo = { alter = { field = 'n', value = 1 } }
        [tree.b]\non = 'Poke.what'\nfor_tag = 'hot'\ndo = { alter = { field = 'n', value = '$n * 2' } }
        [tree.c]\non = 'Poke.what'\nfor = 'kind'\nbefore = 'b'\ndo = { alter = { field = 'n', value = '$n + 1' } }
        [tree.count]\non = 'Tick'\nfor_component = 'Tally'
        do = { write = { entity = '$self', component = 'Tally', field = 'count', value = 'min($self.Tally.count + 1, 9)' } }
        [tree.show]\non = 'Poke.what'\nfor = 'box'\npriority = 'lowest'\ndo = { tell = { to = '$who', text = '$self.Tally.count' } }";
    let mut game = started(&library("").data("a.toml", &format!("{PRELUDE}{data}")));
    game.ticks(3);
    game.check("Ann> poke box\n3\nSome(1)\nAnn> poke pot\nSome(16)\nAnn> poke rock\nSome(7)\nAnn> poke\nSome(7)");

    // A declared component takes new fields, and keeps its values while it is left out.
    game.swap(&library("").data("a.toml", "removed = ['component.Tally']\n[entity.box]")).unwrap();
    game.swap(
        &library("")
            .data("a.toml", &format!("{}{data}", PRELUDE.replace("word = 'hi'", "more = true"))),
    )
    .unwrap();
    game.check("Ann> poke box\n3\nSome(1)");
    let retyped = library("")
        .data("a.toml", &PRELUDE.replace("{ type = 'whole number', max = 9 }", "'many'"));
    assert_has(game.swap(&retyped).unwrap_err(), &["a field of `Tally` cannot change its type"]);
}

#[test]
fn a_delayed_call_reaches_the_tree_as_it_is_then() {
    let build = |text: &str| {
        with_tree(&format!(
            "{{ after = {{ seconds = 2, tree = 'later', with = {{ to = '$who', n = '$n' }} }} }}]
            [tree.later]\nparams = {{ n = 'number', to = 'entity' }}\ndo = [{{ tell = {{ to = '$to', text = '{text} {{$n}}' }} }}"
        ))
    };
    let mut game = started(&build("old"));
    let ann = game.join("Ann");
    game.run(ann, "poke");
    game.swap(&build("new")).unwrap();
    game.restart_world();
    game.tick_after(Duration::from_secs(1));
    assert_eq!(game.read(ann), "");
    game.ticks(20);
    assert_eq!(game.read(ann), "new 7");
}

#[test]
fn a_delayed_call_that_cannot_run_waits_until_its_tree_is_mended() {
    let build = |parameter: &str, by: u32| {
        with_tree(&format!(
            "{{ after = {{ seconds = 2, tree = 'later', with = {{ {parameter} = '$who' }} }} }}]
            [tree.later]\nparams = {{ {parameter} = 'entity' }}
            do = [{{ split_up = {{ n = 4, by = {by} }} }}, {{ tell = {{ to = '${parameter}', text = 'at last' }} }}"
        ))
    };
    for broken in [build("to", 0), build("whom", 2)] {
        let mut game = started(&build("to", 2));
        let ann = game.join("Ann");
        game.run(ann, "poke");
        game.swap(&broken).unwrap();
        game.tick_after(Duration::from_secs(3));
        game.ticks(5);
        game.restart_world();
        assert_has(game.admin("@packs").unwrap(), &["p:tree later is paused for 1 of its delayed"]);
        assert_eq!(game.read(ann), "");
        game.swap(&build("to", 2)).unwrap();
        game.ticks(3);
        assert_eq!(game.read(ann), "at last");
    }
}

#[test]
fn a_build_waits_for_the_trees_that_need_its_old_nodes() {
    let user = |nodes: &str| {
        Build::from_manifest("q", "name = 'q'\nversion = '1.0.0'\ndependencies.p = '1'")
            .data("a.toml", &format!("[tree.t]\non = 'Tick'\ndo = [{nodes}]"))
    };
    let mut game = faulty_game(&[&library(""), &user("{ split_up = 1 }")]);
    let without = source("p", "", "").build();
    assert_has(game.swap(&without).unwrap_err(), &["waits for q", "there is no node `split_up`"]);
    game.swap(&user("")).unwrap();
    assert_eq!(game.packs()[0].build, Some(without.hash()));
}

#[test]
fn trees_outlast_swaps_that_move_callbacks_and_types() {
    let early = |items, register| pack("a", items, register);
    let mut game = faulty_game(&[
        &early("", ""),
        &with_tree(
            "{ split_up = { n = '$n', high = '$h' } }, { alter = { field = 'n', value = '$h' } }",
        ),
    ]);
    let command = r#"command(pack, "new", |_, _| Ok(1));"#;
    for build in [
        early("", command),
        early("#[Component] struct Extra;", "pack.component::<Extra>();"),
        early("", ""),
    ] {
        game.swap(&build).unwrap();
        assert_eq!(game.admin("poke box").unwrap(), "Some(4)");
    }
}

#[test]
fn a_flag_that_nothing_reads_is_a_mistake() {
    let items = "#[Node] #[data(returns = bool)] struct IsRich {}";
    let build = crate::pack("p", items, "pack.function(|_, IsRich {}| Ok(false));");
    let with = |node: &str| build.clone().data("a.toml", &format!("[tree.t]\ndo = [{node}]"));
    let mut game = crate::game(&[&with("{ is_rich = { result = '$it' } }, '$it'")]);
    let refusal = game.swap(&with("{ is_rich = {} }")).unwrap_err();
    assert_has(refusal, &["a.toml:2: `is_rich` succeeds whether it gives true or false"]);
}

#[test]
fn a_pack_runs_a_subtree_by_its_key() {
    let register = r#"
        command(pack, "run", |world, call| {
            let with = [("who", call.actor), ("what", world.find("p:box").unwrap())];
            Ok(world.run_tree(&call.args, call.actor, &with))
        });
        command(pack, "why", |world, call| Ok(world.tree_problem(&call.args, &["who", "what"])));"#;
    let trees = r#"
        [tree.count]
        params = { what = "entity" }
        do = [
          { write = { entity = "$what", component = "Tally", field = "count", value = "$what.Tally.count + 1" } },
          { check = "$what.Tally.count < 3", refusal = "Enough." },
        ]
        [tree.show]
        params = { what = "entity", who = "entity" }
        do = [{ fallback = [
          { check = "false", refusal = "Not that." },
          { tell = { to = "$who", text = "{$what.Tally.count}" } },
        ] }]
        [tree.silent]
        params = { who = "entity" }
        do = [{ tell = { to = "$who", text = "Undone." } }, "false"]
        [tree.needy]
        params = { n = "number" }
        do = ["true"]
        [tree.handler]
        on = "PlayerDisconnected"
        do = ["true"]"#;
    let mut game = started(&pack("p", "", register).data("a.toml", &format!("{PRELUDE}{trees}")));
    let ann = game.join("Ann");
    assert_eq!([game.run(ann, "run p:count"), game.run(ann, "run p:count")], ["Ok(())"; 2]);
    assert_eq!(game.run(ann, "run p:count"), r#"Err(Refusal(Text("Enough.")))"#);
    assert_eq!(game.run(ann, "run p:show"), "Not that.\n2\nOk(())");
    assert_eq!(game.run(ann, "run p:silent"), r#"Err(Refusal(Text("")))"#);
    assert_eq!(game.run(ann, "why p:show"), "None");
    assert_has(game.run(ann, "run p:shwo"), &["Err(Fault(\"there is no tree `p:shwo`"]);
    assert_has(game.run(ann, "why p:shwo"), &["`p:show`"]);
    for unfit in ["p:needy", "p:handler"] {
        let expected = "must have no `on`, and no `params` but the entities `who`, `what`";
        assert_has(game.run(ann, &format!("why {unfit}")), &[expected]);
    }
}
