use serde_json::json;

use super::{admin, json, rewrite, start, value};
use crate::assert_has;

#[test]
fn a_tree_is_drafted_tried_and_saved() {
    let (mut game, bob) = start();
    admin(&mut game, "@set Bob Life { now = 1, max = 9 }");
    game.check(
        r#"
        Bob> @tree new town:drink Used.thing potion
        The tree town:drink, not saved.
        on = "Used.thing"
        for = "potion"
        Variables: $thing (entity), $user (entity), $self (entity)
        It has no nodes. `@tree add NODE` adds one.
        Bob> @tree nodes picks number
        roll (from, to, result): Picks a whole number.
        Bob> @tree add roll from=4 to=4 result=$sip
        Added. It has 1 node.
        Bob> @tree add if test="$user.Life.now < 5"
        Added. It has 3 nodes.
        Bob> @tree insert 2.then.1 revive who=$user now="$user.Life.now + $sap"
        Inserted. It has 4 nodes.
        Mistake at 2.then.1: `now`: `$sap` is not set; did you mean `$sip`?
        Bob> @tree save
        It has 1 mistake.
        Mistake at 2.then.1: `now`: `$sap` is not set; did you mean `$sip`?
        Bob> @tree set 2.then.1 now $user.Life.now + $sip
        Changed. It has 4 nodes.
        Bob> @tree insert 2.else.end fail refusal="You are well."
        Inserted. It has 5 nodes.
        Bob> @tree add tell to=$user text="You gain {$sip}."
        Added. It has 6 nodes.
        Bob> @tree try
        1 roll: succeeded, $sip = 4
        2 if: succeeded
          2.test.1 check: succeeded
          2.then.1 revive: succeeded
        3 tell: succeeded
        *Bob would be told: You gain 4.
        The trial succeeded. Nothing was changed.
        Bob> @tree try user=grak
        1 roll: succeeded, $sip = 4
        2 if: failed
          2.test.1 check: failed
          2.else.1 fail: failed
        It would refuse: You are well.
        The trial failed. Nothing was changed.
        Bob> @tree open taunt
        Your draft of town:drink is not saved. `@tree save`, or `@tree close anyway`.
        "#,
    );
    assert_eq!(json(&mut game, "@find is=potion")["count"], 0);
    assert_eq!(value(&mut game, "Bob", "Life.now"), 1);
    game.run(bob, "@spawn potion");
    assert_eq!(game.run(bob, "use it"), "");
    game.restart_world();
    assert_has(game.run(bob, "@tree save"), &["The tree town:drink is live."]);
    assert_eq!(
        [game.run(bob, "use it"), game.run(bob, "use it")],
        ["You gain 4.", "You are well."]
    );
}

#[test]
fn nodes_are_moved_copied_and_deleted_and_each_change_can_be_undone() {
    let (mut game, _) = start();
    admin(
        &mut game,
        "@tree new town:t\n@tree add fail\n@tree add fallback\n@tree add chance percent=5",
    );
    let shape = |game: &mut mudhost_testkit::Game| {
        let nodes = json(game, "@tree show")["nodes"].take();
        let nodes =
            nodes.as_array().unwrap().iter().map(|it| format!("{}:{}", it["path"], it["name"]));
        nodes.collect::<Vec<_>>().join(" ").replace('"', "")
    };
    let mut earlier = vec![shape(&mut game)];
    for (change, expected) in [
        ("move 1 2.1", "1:fallback 1.1:fail 2:chance"),
        ("copy 1 1.end", "1:fallback 1.1:fail 1.2:fallback 1.2.1:fail 2:chance"),
        ("move 1.2.1 1", "1:fail 2:fallback 2.1:fail 2.2:fallback 3:chance"),
        ("move 1 3", "1:fallback 1.1:fail 1.2:fallback 2:chance 3:fail"),
        ("delete 1", "1:chance 2:fail"),
    ] {
        admin(&mut game, &format!("@tree {change}"));
        assert_eq!(earlier.push_mut(shape(&mut game)), expected);
    }
    while let Some(expected) = earlier.pop().and(earlier.last()) {
        admin(&mut game, "@tree undo");
        assert_eq!(&shape(&mut game), expected);
    }
    for (change, problem) in [
        ("move 2 2.1", "inside itself"),
        ("delete 9", "no such node"),
        ("delete 0", "not a path"),
        ("insert 1.1 fail", "holds no nodes"),
        ("insert 2.then.1 fail", "holds its nodes in do"),
        ("insert 7 fail", "That list has 3"),
        ("add chanse", "did you mean `chance`?"),
        ("set 3 odds 1", "has no port `odds`"),
        ("set fro x", "did you mean `for`?"),
    ] {
        assert_has(game.admin(&format!("@tree {change}")).unwrap_err(), &[problem]);
    }
    assert_eq!(shape(&mut game), "1:fail 2:fallback 3:chance");
    let too_deep = (0..200)
        .map(|depth| game.admin(&format!("@tree insert 2{}.1 not", ".1".repeat(depth))))
        .find_map(Result::err);
    assert_eq!(too_deep.unwrap(), "That is nested too deeply.");
}

#[test]
fn a_trials_fault_is_shown_and_counts_against_nothing() {
    let (mut game, _) = start();
    admin(
        &mut game,
        "@tree new town:t\n@tree set params.n number\n@tree add check that=\"1 / $n > 0\"",
    );
    assert_has(game.admin("@tree try n=2").unwrap(), &["1 check: succeeded"]);
    assert_has(
        game.admin("@tree try").unwrap(),
        &["1 check: faulted\nThe fault: it divides by zero\n"],
    );
    assert_eq!(game.notices(), [""; 0]);
}

#[test]
fn a_save_neither_overwrites_anothers_nor_breaks_a_caller() {
    let (mut game, bob) = start();
    game.run(bob, "@tree open taunt");
    game.run(bob, "@tree delete 1");
    rewrite(&mut game, "Hello.", "Hi.");
    assert_has(game.run(bob, "@tree save"), &["has changed since you opened it"]);
    game.run(bob, "@tree save anyway");
    assert_eq!(game.run(bob, "use grak"), "Go away.");
    rewrite(&mut game, "Hi.", "Hey.");
    assert_has(game.read(bob), &["collide", "tree town:taunt, do"]);
    assert_eq!(game.run(bob, "use grak"), "Go away.");
    game.run(bob, "@edits drop taunt");
    assert_eq!(game.run(bob, "use grak"), "Hey.\nGo away.");

    admin(
        &mut game,
        "@tree new town:inner\n@tree save\n@tree open taunt\n@tree add call tree=inner\n@tree save",
    );
    assert_has(game.admin("@tree destroy inner").unwrap_err(), &["there is no tree `inner`"]);
    assert_eq!(json(&mut game, "@tree list").as_array().unwrap().len(), 2);
}

#[test]
fn a_program_needs_no_draft() {
    let (mut game, _) = start();
    let events = json(&mut game, "@tree events used");
    assert_eq!(events[0]["bearers"], json!(["thing", "user"]));
    let mut got = json(&mut game, "@tree show taunt");
    got["tree"]["do"] = json!([{ "roll": { "from": 2, "to": 2, "result": "$n" } }, { "tell": { "to": "$usr", "text": "{$n}" } }]);
    let mut request =
        json!({ "key": got["key"], "tree": got["tree"], "revision": got["revision"] });
    let checked = json(&mut game, &format!("@tree check {request}"));
    assert_eq!(checked["mistakes"][0]["path"], "2");
    assert_eq!(checked["nodes"][1]["variables"][3], json!({ "name": "n", "type": "whole number" }));
    request["tree"]["do"][1]["tell"]["to"] = "$user".into();
    request["with"] = json!({ "user": "Bob" });
    let trial = json(&mut game, &format!("@tree try {request}"));
    assert_eq!(
        trial["nodes"][0],
        json!({ "path": "1", "result": "succeeded", "filled": { "n": 2 }, "denial": null })
    );
    assert_eq!(trial["told"], json!([{ "to": "*Bob", "text": "2" }]));
    assert_ne!(json(&mut game, &format!("@tree save {request}"))["revision"], got["revision"]);
    assert_eq!(game.admin("use grak").unwrap(), "2");
    assert_has(game.admin(&format!("@tree save {request}")).unwrap_err(), &["has changed since"]);
    assert_has(game.admin("@tree check {\"key\": 1}").unwrap_err(), &["The request is wrong"]);
}
