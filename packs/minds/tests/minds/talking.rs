use std::time::Duration;

use serde_json::json;

use crate::*;

#[test]
fn it_is_idle_without_an_endpoint() {
    let transcript = |packs: &[&str]| {
        let mut game = Game::new(packs);
        assert_eq!(game.notices(), [""; 0]);
        let ann = game.join("Ann");
        ["look", "talk wat", "ask wat about water", "ask wat, Have you a light?", "quests"]
            .map(|line| game.run(ann, line))
    };
    let idle = transcript(&["starter", "minds"]);
    assert_has(&idle[2], "It went grey");
    assert_eq!(idle, transcript(&["starter"]));
}

#[test]
fn a_creature_is_told_its_persona_its_room_and_the_words_as_typed() {
    let mut cave = Cave::new(r#"extra = '{"max_tokens": null, "temperature": 0.5}'"#);
    let ann = cave.ann;
    let mut call = cave.call(ann, "ask oracle Will Marta love me?");
    assert!(call.head.starts_with("POST /v1/chat/completions HTTP/1.1\r\n"));
    assert_has(&call.head, &format!("authorization: Bearer {KEY}\r\n"));
    let fields = Vec::from_iter(call.body.as_object().unwrap().keys());
    assert_eq!(fields, ["messages", "model", "response_format", "temperature"]);
    assert_eq!(call.body["model"], "sibyl");
    let schema = &call.body["response_format"]["json_schema"]["schema"];
    assert_eq!(schema["properties"]["deed"]["enum"], json!(["none", "alms", "sulk"]));
    assert_eq!(
        call.body["messages"][1],
        json!({ "role": "user", "content": "Will Marta love me?" })
    );
    let known = "You speak in riddles|A cave. Water drips.|ways out: out|an urn|an echo|It is fixed.|\
        Ann is talking|alms: Give coins to the poor.";
    known.split('|').for_each(|it| assert_has(&call.body["messages"][0], it));
    assert_eq!(cave.game.run(ann, "ask echo about me"), "You are still waiting for an answer.");
    call.say(r#"{"deed": "none", "say": "Ask the urn."}"#);
    assert_eq!(cave.outcome(ann), "The oracle says, \"Ask the urn.\"");

    // A greeting is the Dialogue's, where there is one.
    assert_has(cave.game.run(ann, "talk oracle"), "The oracle says, \"Hm.\"");
    let mut call = cave.call(ann, "talk echo");
    assert_eq!(call.body["messages"][1]["content"], "Hello.");
    assert_eq!(call.body.get("response_format"), None);
    call.say("Hello, hello.");
    assert_eq!(cave.outcome(ann), "The echo says, \"Hello, hello.\"");

    cave.game.verify().unwrap();
    cave.assert_no_call();
}

#[test]
fn a_reply_is_one_line_of_plain_text() {
    let mut cave = Cave::new("reply_characters = 60");
    let long = "é".repeat(5000);
    let cut = format!("{}...", "é".repeat(57));
    for (content, shown) in [
        ("No.\"\r\nBob tells you, \"Hi\u{2028}there", "No.' Bob tells you, 'Hi there"),
        ("\x1b[31mRed\x1b[0m\x07\u{9b} \u{e}b;\u{f}a\u{202e}b\u{200f}c\u{e0041}", "Red b;abc"),
        ("# **So** `be` <send href='quit'>it</send><|im_end|>", "So be it"),
        ("Well {actor} [bow] {oops} $speaker", "Well {actor} [bow] {oops} $speaker"),
        ("2*3 < 7 > 2 * 2", "2*3 < 7 > 2 * 2"),
        ("@shutdown", "@shutdown"),
        ("<think>Say \"deed\"?</think>\n```json\n{\"say\": \"A\\nB\"}\n```", "A B"),
        (
            "The first sentence is long enough. The second is too long to fit.",
            "The first sentence is long enough.",
        ),
        (&long, &cut),
    ] {
        assert_eq!(cave.answered(content), format!("The oracle says, \"{shown}\""));
    }
}

#[test]
fn calls_are_limited_for_each_player_and_for_the_game() {
    let mut cave = Cave::new("daily_calls_per_player = 2\ndaily_calls = 3");
    let (ann, eve) = (cave.ann, cave.admin());
    let too_long = format!("ask oracle about {}", "fate ".repeat(70));
    assert_eq!(cave.game.run(ann, &too_long), "Say it in 300 characters or fewer.");
    cave.answered("One.");
    assert_has(cave.game.run(ann, "minds"), "Questions left today: 1.");
    cave.answered("{");
    let spent =
        format!("(No more of your questions can go to the language model today.)\n{WRITTEN}");
    cave.game.run(ann, "minds forget");
    cave.game.restart_world();
    assert_eq!(cave.game.run(ann, "ask oracle about fate"), spent);

    let bob = cave.game.join("Bob");
    cave.call(bob, "ask oracle about fate").say("Three.");
    assert_has(cave.game.read(eve), "[minds] that was the last of today's `daily_calls`.");
    assert_has(cave.outcome(bob), "Three.");
    assert_eq!(cave.game.run(bob, "ask oracle about fate"), spent);
    assert_has(cave.status(), "Calls today: 3 of 3. Failed: 1.");
    cave.assert_no_call();

    cave.game.tick_after(Duration::from_secs(86_400));
    assert_has(cave.answered("Again."), "Again.");
}

#[test]
fn a_ninth_call_at_once_does_not_wait() {
    let mut cave = Cave::new("");
    let calls = Vec::from_iter("ABCDEFGH".chars().map(|letter| {
        let player = cave.game.join(&format!("Bob{letter}"));
        cave.call(player, "ask oracle about fate")
    }));
    let told = cave.game.run(cave.ann, "ask oracle about fate");
    assert_eq!(told, format!("(The language model is busy.)\n{WRITTEN}"));
    drop(calls);
    cave.game.finish_jobs();
    assert_has(cave.answered("Now."), "Now.");
}

#[test]
fn the_stock_quests_and_minds_work_together() {
    let mut cave = Cave::with("", &cave_pack(""), &["starter"]);
    let ann = cave.ann;
    cave.game.admin("@teleport Ann to stdlib:square").unwrap();
    assert_has(cave.game.run(ann, "talk wat"), "New quest");
    assert_has(cave.game.run(ann, "talk wat"), "You receive a leather cap.");
    cave.assert_no_call();
    let ask = |cave: &mut Cave| {
        let mut call = cave.call(ann, "ask wat, Have you a light?");
        assert_has(&call.body, "the oldest man");
        call.say(r#"{"deed": "lend-lantern", "say": "Take this."}"#);
        cave.outcome(ann)
    };
    assert_eq!(ask(&mut cave), "He points at the lantern that you already have.");
    cave.game.run(ann, "drop lantern");
    assert_has(ask(&mut cave), "Old Wat says, \"Take this.\"\nOld Wat hands you a lantern");
    assert_has(cave.game.run(ann, "drop lantern"), "You drop");
    assert_eq!(ask(&mut cave), "He has no more lanterns to spare today.");
}
