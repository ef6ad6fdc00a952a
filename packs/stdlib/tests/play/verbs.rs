use mudhost_pack_api::Role;
use mudhost_stdlib_types::VerbUsed;
use serde_json::json;

use crate::{pack, yard};

/// Whatever has verbs says which one it got.
const ECHO: &str = r#"
    [tree.echo]
    on = "VerbUsed.thing"
    for_component = "Verbs"
    do = [
      { tell = { to = "$actor", text = "{$self.Description.name}: {$verb}" } },
      { if.test = { tell = { to = "$actor", text = "at {$target.Description.name}" } } },
    ]
"#;

fn echoing(data: &str) -> String {
    format!("{data}{ECHO}")
}

#[test]
fn a_verb_is_offered_by_the_room_or_by_a_thing_that_is_named() {
    let (mut game, ann, _) = yard(&echoing(
        r#"Verbs.words = ["pray", "pull rope", "climb rope", "search rubble"]
        Room.exits.down = "pit"
        Stocked.with = [{ template = "tag" }, { template = "lamp" }, { template = "bed" }]
        [entity.pit]
        Description.name = "A pit"
        Room.exits.up = "yard"
        Stocked.with = [{ template = "bed" }]
        tags = ["dark"]
        [template.tag]
        Description.name = "a lamp tag"
        [template.lamp]
        Item = {}
        Description.name = "a lamp"
        Verbs.words = ["rub", "turn on", "wave", "light", "read"]
        [template.bed]
        Description.name = "a bed"
        Verbs = { words = ["look under", "sit"], hidden = true }"#,
    ));
    game.check(
        "Ann> PRAY
        A yard: pray
        Ann> pull the rope
        A yard: pull rope
        Ann> climb rope
        A yard: climb rope
        Ann> search rubble
        A yard: search rubble
        Ann> rub lamp
        a lamp: rub
        Ann> rub
        Rub what?
        Ann> turn on the lamp
        a lamp: turn on
        Ann> turn lamp on
        a lamp: turn on
        Ann> wave lamp at bob
        a lamp: wave
        at Bob
        Ann> wave lamp at ghost
        You can't see that here.
        Ann> read lamp
        a lamp: read
        Ann> light lamp
        a lamp: light
        Ann> l under bed
        a bed: look under
        Ann> sit on bed
        a bed: sit
        Ann> examine 2.lamp
        You see nothing special about the lamp.
        Weight: 1 lb.
        You could try: rub, turn on, wave, light, read.
        Ann> examine bed
        You see nothing special about the bed.",
    );
    game.watch(ann);
    let things = game.view(ann, "room.things");
    assert_eq!(things[1]["verbs"], json!(["rub", "turn on", "wave", "light", "read"]));
    assert_eq!(things[2].get("verbs"), None);
    let click = json!({ "ref": things[1]["ref"], "verb": "turn on" });
    assert_eq!(game.act(ann, "verb", click), "a lamp: turn on");

    // Elsewhere and in the dark, only what is in hand is in reach, and only by name.
    game.run(ann, "get 2.lamp");
    game.run(ann, "down");
    assert_eq!(game.run(ann, "rub lamp"), "a lamp: rub");
    game.forget_events();
    for line in ["pray", "rub", "rub bed", "look under bed", "rub all", "turn on", "rub lamp shade"]
    {
        assert!(!game.run(ann, line).is_empty(), "{line}");
    }
    assert_eq!(game.events::<VerbUsed>(), []);
}

#[test]
fn no_verb_takes_a_line_that_is_not_addressed_to_it() {
    let words = r#"["tell", "tel", "say", "reply", "quit", "mail", "chat", "@examine", "n", "gap", "wave",
        "wav", "go", "drop", "open", "enter", "drink", "look", "search", "hop", "jump", "password", "help"]"#;
    let lines = [
        "tell bob",
        "tell bob hi",
        "tel bob hi",
        "say bob",
        "reply bob",
        "chat bob",
        "@examine bob",
        "wave",
        "wav",
        "wave bob",
        "search",
        "look",
        "look bob",
        "open north",
        "drink bob",
        "help",
        "hop",
        "jump over my secret",
        "n",
        "s",
        "gap",
        "s",
        "enter gap",
        "s",
        "go gap",
        "s",
    ];
    let phrases = r#""tell bob hi", "say bob", "chat bob", "enter gap", "open north", "go gap""#;
    let (mut game, ann, bob) = yard(&echoing(&format!(
        r#"Verbs.words = {}, {phrases}]
        Room.exits = {{ north = "pit", gap = "pit" }}
        Room.doors.north = "gate"
        Stocked.with = [{{ template = "mimic" }}]
        [entity.pit]
        Description.name = "A pit"
        Room.exits.south = "yard"
        [entity.gate]
        Openable = {{}}
        Description.name = "a gate"
        [template.mimic]
        Item = {{}}
        Description = {{ name = "a mimic", keywords = ["bob", "hi", "north", "gap"] }}
        Verbs.words = {words}"#,
        words.trim_end_matches(']'),
    )));
    game.run(ann, "get mimic");
    game.run(ann, "alias hop exits");
    for line in lines {
        game.run(ann, line);
        assert_eq!(game.events::<VerbUsed>(), [], "{line}");
    }
    assert!(game.read(bob).contains("Ann tells you, \"hi\""));
    assert_eq!(game.run(ann, "jump"), "A yard: jump");
    assert_eq!(game.events::<VerbUsed>().len(), 1);
    for line in ["mail send bob Soon", "jump", "jump mimic", ".", "drop mimic", "quit"] {
        game.run(ann, line);
        assert_eq!(game.events::<VerbUsed>(), [], "{line}");
    }
    let letter = game.run(bob, "mail read 1");
    assert!(letter.contains("jump\n  jump mimic"), "{letter}");
}

#[test]
fn a_verb_that_cannot_be_reached_is_warned_of() {
    let (mut game, _, _) = yard("");
    let data = r#"[entity.yard]
        Description.name = "A yard"
        Room.exits.gap = "yard"
        Verbs.words = ["pray", "climb rope", "bow to idol", "climb", "ex", "gap", "bo", "chat up", "@x"]
        [template.idol]
        Verbs.words = ["bow", "read", "look under", "look", "give", "a b c d e f"]"#;
    game.swap(&pack(data)).unwrap();
    let notices = game.notices().join("\n");
    let warnings: Vec<_> = notices.lines().filter_map(|it| it.split_once("a.toml:")).collect();
    let malformed = "a verb starts with a letter, and has 1 to 4 words in up to 60 bytes";
    let expected = [
        (4, "climb", "`climb` runs the command `go`"),
        (4, "ex", "`ex` runs the command `examine`"),
        (4, "gap", "`gap` is an exit of the room"),
        (4, "bo", "`bo` runs the command `board`"),
        (4, "chat up", "`chat` is a channel"),
        (4, "@x", malformed),
        (6, "look", "`look` runs the command `look`"),
        (6, "give", "`give` runs the command `give`"),
        (6, "a b c d e f", malformed),
    ];
    assert_eq!(warnings.len(), expected.len(), "{notices}");
    for (line, verb, why) in expected {
        let warning = format!("{line}: the verb {verb:?} cannot be reached: {why}");
        assert!(warnings.iter().any(|it| it.1 == warning), "{warning} is not in {notices}");
    }

    let cat = game.join_as("Cat", Role::Builder);
    game.admin("@grant Cat zone p").unwrap();
    assert_eq!(
        game.run(cat, "@set here Verbs.words pray bow"),
        "Changed p:yard.\n\
         Warning: the verb \"bow\" cannot be reached: `bow` alone is the social `bow`."
    );
    assert_eq!(game.run(cat, "pray"), "Nothing happens.");
}

#[test]
fn a_games_own_type_keeps_a_name_that_stdlib_has_gained() {
    let (mut game, ann, _) = yard(
        r#"Verbs.tense = "past"
        "stdlib:Verbs".words = ["pray"]
        [component.Verbs]
        tense = "text"
        [tree.pray]
        on = "VerbUsed.thing"
        for_component = "Verbs"
        do = [{ tell = { to = "$actor", text = "{$self.Verbs.tense}" } }]"#,
    );
    assert_eq!(game.run(ann, "pray"), "past");
    game.admin("@set p:yard Verbs.tense future").unwrap();
    game.admin("@set p:yard stdlib:Verbs.words chant").unwrap();
    assert_eq!(game.run(ann, "chant"), "future");
    let shown = game.admin("@examine p:yard").unwrap();
    assert!(shown.contains("stdlib:Verbs") && !shown.contains("p:Verbs"), "{shown}");
}
