//! GMCP, MSDP, links and character mode, on a terminal by itself.

use mudhost_wire::{Catalogue, PLAY_SOUND, Update, ViewEntry};
use serde_json::{Value, json};

use super::{
    codes::*,
    terminal::Terminal,
    tests::{feed, open, show, sub},
};
use crate::messages::ClientOutput;

fn with_gmcp(messages: &[&str]) -> Terminal {
    let mut terminal = open();
    feed(&mut terminal, &[IAC, DO, GMCP]);
    messages.iter().for_each(|message| drop(feed(&mut terminal, &sub(GMCP, message))));
    terminal
}

fn snapshot() -> Update {
    let views = [
        ("vitals", "Char.Vitals", json!({ "hp": 5, "xp": 1 })),
        ("more", "Char.Vitals", json!({ "xp": 2, "foe": 30 })),
        ("room", "Room.Info", json!({ "num": 7, "name": "A\u{1} pit", "exits": { "up": 8 } })),
        ("inventory", "Mudhost.View.Inventory", json!({ "items": [] })),
    ];
    let entries = views.iter().map(|&(name, gmcp, _)| ViewEntry {
        name: name.into(),
        title: name.into(),
        gmcp: gmcp.into(),
        fields: vec![],
    });
    let catalogue = Catalogue { views: entries.collect(), ..Catalogue::default() };
    let views = views.iter().map(|(name, _, value)| (name.to_string(), value.to_string()));
    Update::Snapshot { catalogue, views: views.collect() }
}

fn change(view: &str, value: Value) -> Update {
    Update::Views(vec![(view.into(), (!value.is_null()).then(|| value.to_string()))])
}

fn signal(name: &str, gmcp: &str, data: Value) -> Update {
    Update::Signal { name: name.into(), gmcp: gmcp.into(), data: data.to_string() }
}

/// Each package, and its value.
fn sent(terminal: &mut Terminal, update: Update) -> Vec<(String, Value)> {
    let bytes = show(terminal, ClientOutput::Update(update));
    let messages = bytes.split(|&byte| byte == IAC).filter_map(|it| it.strip_prefix(&[SB, GMCP]));
    let messages = messages.map(|it| str::from_utf8(it).unwrap().split_once(' ').unwrap());
    messages.map(|(name, json)| (name.into(), serde_json::from_str(json).unwrap())).collect()
}

fn names(terminal: &mut Terminal, update: Update) -> String {
    sent(terminal, update).into_iter().map(|it| it.0).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_module_can_be_removed_before_any_set_and_from_within_another() {
    let remove = r#"Core.Supports.Remove ["Char", "Mudhost"]"#;
    assert_eq!(names(&mut with_gmcp(&[remove]), snapshot()), "Room.Info");
    let add = r#"Core.Supports.Add ["Char.Vitals 1"]"#;
    assert_eq!(names(&mut with_gmcp(&[remove, add]), snapshot()), "Char.Vitals Room.Info");
    let within = [r#"Core.Supports.Set ["Char 1"]"#, r#"Core.Supports.Remove ["Char.Items"]"#];
    assert_eq!(names(&mut with_gmcp(&within), snapshot()), "Char.Vitals");
}

#[test]
fn mudlet_gets_chat_without_naming_it() {
    let (hello, set) = (r#"Core.Hello { "client": "Mudlet" }"#, r#"Core.Supports.Set ["Char 1"]"#);
    let chat = |said: &[&str]| {
        names(&mut with_gmcp(said), signal("chat", "Comm.Channel.Text", json!({ "text": "Hi" })))
    };
    assert_eq!(chat(&[hello, set]), "Comm.Channel.Text");
    assert_eq!(chat(&[set]), "");
    assert_eq!(chat(&[hello, set, r#"Core.Supports.Remove ["Comm"]"#]), "");
}

#[test]
fn views_share_a_package_and_items_come_when_they_change() {
    let mut terminal = with_gmcp(&[r#"Core.Supports.Set ["Char 1"]"#]);
    let vitals = |value| ("Char.Vitals".to_string(), value);
    assert_eq!(sent(&mut terminal, snapshot())[0], vitals(json!({ "hp": 5, "xp": 1, "foe": 30 })));
    assert_eq!(
        sent(&mut terminal, change("more", Value::Null)),
        [vitals(json!({ "hp": 5, "xp": 1 }))]
    );
    let worn = json!([{ "name": "a hat", "ref": "#1.1", "actions": ["remove"] }]);
    let items = json!([{ "id": "#1.1", "name": "a hat", "attrib": "w", "count": 1 }]);
    assert_eq!(
        sent(&mut terminal, change("inventory", json!({ "worn": worn }))),
        [("Char.Items.List".into(), json!({ "location": "inv", "items": items }))]
    );
    assert_eq!(names(&mut terminal, change("inventory", json!({ "worn": worn, "coins": 1 }))), "");
}

#[test]
fn music_repeats_takes_the_place_of_other_music_and_stops() {
    let mut terminal = with_gmcp(&[]);
    let music = signal("music", PLAY_SOUND, json!({ "asset": "inn:a.ogg", "volume": 40 }));
    let play = json!({
        "name": "inn/a.ogg", "url": "http://game/assets/", "volume": 40,
        "type": "music", "loops": -1, "key": "music",
    });
    assert_eq!(sent(&mut terminal, music), [(PLAY_SOUND.into(), play)]);
    let end = signal("music_end", "Client.Media.Stop", json!({}));
    assert_eq!(
        sent(&mut terminal, end),
        [("Client.Media.Stop".into(), json!({ "type": "music" }))]
    );
}

#[test]
fn msdp_reports_changes_until_it_is_told_not_to() {
    let mut terminal = open();
    let ask = |terminal: &mut Terminal, request: &str| {
        feed(terminal, &sub(MSDP, request));
        show(terminal, ClientOutput::LinesAnswered(0))
    };
    let update = |terminal: &mut Terminal, it| show(terminal, ClientOutput::Update(it));
    feed(&mut terminal, &[IAC, DO, MSDP]);
    assert_eq!(
        ask(&mut terminal, "\x01REPORT\x02\x05\x02HEALTH\x02NOSUCH\x06\x01SEND\x02ROOM_EXITS"),
        b""
    );
    let first = [sub(MSDP, "\x01HEALTH\x025"), sub(MSDP, "\x01ROOM_EXITS\x02\x03\x01u\x028\x04")];
    assert_eq!(update(&mut terminal, snapshot()), first.concat());
    assert_eq!(update(&mut terminal, change("vitals", json!({ "hp": 5 }))), b"");
    assert_eq!(
        update(&mut terminal, change("vitals", json!({ "hp": 4 }))),
        sub(MSDP, "\x01HEALTH\x024")
    );
    assert_eq!(
        ask(&mut terminal, &"\x01SEND\x02ROOM_NAME".repeat(99)),
        sub(MSDP, "\x01ROOM_NAME\x02A pit")
    );
    let reported = sub(MSDP, "\x01REPORTED_VARIABLES\x02\x05\x02HEALTH\x06");
    assert_eq!(ask(&mut terminal, "\x01LIST\x02REPORTED_VARIABLES"), reported);
    ask(&mut terminal, "\x01UNREPORT\x02HEALTH");
    assert_eq!(update(&mut terminal, change("vitals", json!({ "hp": 3 }))), b"");
}

#[test]
fn a_client_has_links_once_it_says_that_it_can_send_them() {
    let mut terminal = open();
    let asked = feed(&mut terminal, &[IAC, WILL, NEW_ENVIRON]).1;
    assert_eq!(asked, sub(NEW_ENVIRON, "\x01\x03OSC_HYPERLINKS_SEND"));
    for (answer, has_links) in [
        ("\0\x03OSC_HYPERLINKS\x011", false),
        ("\0\0USER\x01ann\x03OSC_HYPERLINKS_SEND\x011\x03TLS\x010", true),
        ("\x02\x03OSC_HYPERLINKS_SEND\x010", false),
    ] {
        feed(&mut terminal, &sub(NEW_ENVIRON, answer));
        assert_eq!(terminal.capabilities().has_links, has_links, "{answer:?}");
    }
}

#[test]
fn a_client_that_asks_for_character_mode_is_echoed_but_for_its_passwords() {
    let mut terminal = open();
    // In PuTTY's order.
    let replies = feed(&mut terminal, &[IAC, DO, ECHO, IAC, DO, SUPPRESS_GA]).1;
    assert_eq!(replies, [IAC, WONT, ECHO, IAC, WILL, SUPPRESS_GA, IAC, WILL, ECHO]);
    assert_eq!(feed(&mut terminal, &[IAC, DO, ECHO]).1, b"");
    assert_eq!(feed(&mut terminal, "a 日\x7f".as_bytes()).1, "a 日\x08 \x08\x08 \x08".as_bytes());
    assert_eq!(show(&mut terminal, ClientOutput::Prompt(None)), b"> a ");
    assert_eq!(feed(&mut terminal, b"\r\0").1, b"\r\n");
    assert_eq!(show(&mut terminal, ClientOutput::Hide(true)), b"");
    assert_eq!(feed(&mut terminal, b"secret\r\0").1, b"");
    assert_eq!(show(&mut terminal, ClientOutput::Hide(false)), b"");
}
