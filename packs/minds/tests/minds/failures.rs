use std::time::Duration;

use crate::{endpoint::completion, *};

#[test]
fn a_bad_answer_falls_back_to_the_dialogue_and_admins_learn_why() {
    let mut cave = Cave::new("");
    let (ann, eve, elsewhere) = (cave.ann, cave.admin(), Endpoint::new());
    cave.game.read(eve);
    let redirect = format!("307 Temporary Redirect\r\nLocation: {}", elsewhere.url("http"));
    let refusal =
        format!(r#"{{"error": {{"message": "Bad key {KEY}", "code": "invalid_api_key"}}}}"#);
    let said = |content: &str| completion(content, "stop");
    let ok = "200 OK";
    for (status, body, why) in [
        ("401 Unauthorized", refusal, "answered 401 Unauthorized, invalid_api_key."),
        ("500 Oops", "<html>".into(), "answered 500 Internal Server Error."),
        (&redirect, String::new(), "answered 307"),
        ("gibberish", String::new(), "cannot be reached"),
        (ok, "<html>".into(), "the answer is not JSON"),
        (ok, "[".repeat(50_000), "the answer is not JSON"),
        (ok, "[]".into(), "has no `choices[0].message.content`"),
        (ok, said(&"x".repeat(70_000)), "over 65536 bytes"),
        (ok, said(" ** \n"), "said nothing"),
        (ok, said("<think>I wonder"), "said nothing"),
        (ok, said(r#"{"say": 5}"#), "not the JSON that it was asked for"),
        (ok, completion(r#"{"deed": "alms", "say": "Her"#, "length"), "ran out of tokens"),
        (ok, said(&format!("My key is {KEY}.")), "held the API key"),
    ] {
        cave.call(ann, "ask oracle about fate").respond(status, &body);
        assert_eq!(cave.outcome(ann), WRITTEN, "{why}");
        assert_has(cave.status(), why);
    }
    assert!(elsewhere.is_uncalled());
    let warned = cave.game.read(eve);
    assert_has(&warned, "[minds] a call failed: the endpoint answered 401");
    assert_eq!((warned.lines().count(), cave.game.notices().len()), (1, 0));

    cave.game.tick_after(Duration::from_secs(600));
    drop(cave.call(ann, "ask echo about fate"));
    assert_eq!(cave.outcome(ann), "The echo doesn't answer.");
    assert_has(cave.game.read(eve), "[minds] a call failed: the endpoint cannot be reached");
}

#[test]
fn a_slow_answer_falls_back_too() {
    for (settings, why) in [
        ("timeout_seconds = 0.2", "no answer came in 0.2 s"),
        ("[limits]\njob_seconds = 0.2", "limits.job_seconds"),
    ] {
        let mut cave = Cave::new(settings);
        cave.game.run(cave.ann, "ask oracle about fate");
        cave.game.run(cave.ann, "yes");
        assert_eq!(cave.outcome(cave.ann), WRITTEN);
        assert_has(cave.status(), why);
    }
}

#[test]
fn trees_answer_first_and_run_once() {
    let trees = "[tree.count]\non = 'TalkedTo.listener'\nfor = 'oracle'\n\
        do = [{ tell = { to = '$speaker', text = 'A bell rings.' } }]\n\
        [tree.quest]\non = 'TalkedTo.listener'\nfor = 'oracle'\npriority = 'low'\n\
        do = [\"$topic == 'work'\", { tell = { to = '$speaker', text = 'Go.' } }, { cancel = true }]\n\
        [tree.broken]\nparams = { self = 'entity' }\ndo = ['1 / ($self.Health.max - 10) > 0']";
    let mut cave = Cave::with("", &cave_pack(trees), &["classic-rpg"]);
    assert_eq!(cave.answered("{"), WRITTEN);
    assert_eq!(cave.game.run(cave.ann, "ask oracle about work"), "A bell rings.\nGo.");
    cave.assert_no_call();

    cave.game.admin("@set p:oracle Mind.deeds { broken = 'Break.' }").unwrap();
    assert_eq!(cave.answered(r#"{"deed": "broken", "say": "Done."}"#), WRITTEN);
    assert_has(cave.game.notices().concat(), "fault in p:tree broken");
}

#[test]
fn it_works_without_classic_rpg() {
    let manifest = "name = 'p'\nversion = '1.0.0'\n[dependencies]\nminds = '1'\nstdlib = '1'";
    let data = include_str!("cave.toml").replace("{ give_money", "# { give_money");
    let pack = Build::from_manifest("p", manifest).data("cave.toml", &data);
    let mut cave = Cave::with("", &pack, &[]);
    assert_eq!(cave.answered("Yes."), "The oracle says, \"Yes.\"");
    assert_eq!(cave.answered("{"), "The oracle doesn't answer.");
}

#[test]
fn settings_that_cannot_work_cost_no_call() {
    let mut cave = Cave::new("");
    let ann = cave.ann;
    cave.answered("Hello.");
    let config =
        format!("[packs.minds]\nendpoint = '{}'\nextra = '{{bad'", cave.endpoint.url("http"));
    cave.game.configure(&format!("packs.stdlib.starting_room = 'p:cave'\n{config}")).unwrap();
    assert_eq!(cave.game.run(ann, "ask oracle about fate"), WRITTEN);
    assert_has(cave.status(), "Calls today: 1 of");
    assert_has(cave.game.admin("@reload minds").unwrap_err(), "`extra` is no JSON object");
}
