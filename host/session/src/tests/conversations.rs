//! Scripts that between them pass through each kind of state that a session has.

use std::time::Duration;

use mudhost_terminal::telnet::codes::*;
use serde_json::json;

use super::client::{
    ScriptedClient,
    Step::{self, *},
};

fn typed(lines: &str) -> Step {
    Bytes(format!("{lines}\r\n").into())
}

fn sub(option: u8, parameters: &str) -> Step {
    Bytes([&[IAC, SB, option], parameters.as_bytes(), &[IAC, SE]].concat())
}

fn sleep(seconds: u64) -> Step {
    Sleep(Duration::from_secs(seconds))
}

#[rustfmt::skip]
pub fn telnet() -> Vec<ScriptedClient> {
    let full_client = [
        OpenTelnet,
        Bytes(vec![IAC, DO, COMPRESS, IAC, DO, GMCP, IAC, WILL, NAWS, IAC, WILL, TERMINAL_TYPE]),
        Expect("<compressed>"),
        sub(NAWS, "\0\x50\0\x05"), sub(TERMINAL_TYPE, "\0MUD"), sub(TERMINAL_TYPE, "\0MTTS 9"),
        Bytes(vec![IAC, DO, MSSP]), Expect("PLAYERS"),
        typed("Anx\x08\x1b[An"), Expect("Create this character?"),
        typed("yes\nsesame12\nsesame13"), Expect("The passwords differ."),
        typed("sesame12\nsesame12"), Expect("Hello, Ann."),
        typed("café"), Expect("Did cafe."), typed("!"), Expect("Did cafe."),
        typed("help"), Expect("[6 more"), typed(""), Expect("Row 8."), typed("q"),
        typed("settings prompt {vitals.hp}hp>"), Expect("9hp> "),
        typed("hurt"), Expect(r#"Char.Vitals {"hp":4}"#),
        sub(GMCP, r#"Mudhost.Action {"name":"jump"}"#), Expect("Did jump."),
        typed("ask"), Expect("Sure? "), typed("!"), Expect("Did !."),
        typed(&"x".repeat(101)), Expect("too long"),
        typed("password\nsesame12\nimproved\nimproved"), Expect("Your password is changed."),
        typed("@restart"), Expect("Restarted."),
        typed("quit"), Expect("Bye."), ExpectClose,
        OpenTelnet, typed("Ann\nsesame12"), Expect("Wrong name or password."),
        typed("connect Ann improved"), Expect("9hp> "),
    ];
    let paste: Vec<_> = (1..=40).map(|number| number.to_string()).collect();
    let paster = [
        OpenTelnet, typed(&format!("create Bob sesame12\n{}", paste.join("\n"))), HalfClose,
        Expect("Did 1."), Expect("Did 40."), ExpectClose,
        sleep(45), OpenTelnet, typed("connect Bob sesame12"), Expect("You missed a shout."),
    ];
    let shouter = [
        sleep(45), OpenTelnet, typed("create Cyd sesame12\nshout\nlook"), Expect("Did look."),
        typed("wave"), Vanish,
    ];
    let idler = [OpenTelnet, Bytes(b"half a li".into()), Expect("taken too long"), ExpectClose];
    vec![
        ScriptedClient::new(full_client), ScriptedClient::new(paster),
        ScriptedClient::new(shouter), ScriptedClient::new(idler),
    ]
}

fn hello(token: Option<&str>, seen: u64, tool: bool) -> Step {
    Frame(
        json!({ "type": "hello", "version": 1, "token": token, "seen": seen, "tool": tool })
            .to_string(),
    )
}

fn line(id: u64, text: &str) -> Step {
    Frame(json!({ "type": "line", "id": id, "text": text }).to_string())
}

#[rustfmt::skip]
pub fn web() -> Vec<ScriptedClient> {
    let player = [
        OpenWeb("dee"), hello(None, 0, false), Expect(r#""token":"dee","resumed":false"#),
        line(1, "create Dee sesame12"), Expect("Hello, Dee."),
        line(2, "hurt"), Expect(r#""delta","views":{"vitals":{"hp":4}}"#),
        line(3, "once"), Vanish,
        OpenWeb("unused"), hello(Some("dee"), 3, false), Expect(r#""resumed":true,"received":3"#),
        Expect("Did once."), line(3, "once"), line(4, "next"), Expect("Did next."), Vanish,
        // Long enough for the world to be told.
        sleep(10), OpenWeb("unused"), hello(Some("dee"), 5, false), Expect("Hello, Dee."),
        line(5, "password"), Expect(r#""hidden":true"#), line(6, "sesame12"), line(7, "improved"),
        Vanish, OpenWeb("unused"), hello(Some("dee"), 6, false), Expect("Repeat the password"),
        line(8, "improved"), Expect("Your password is changed."),
        Expect("<ping>"), Expect("moved to another window"), ExpectClose,
    ];
    let other_window = [
        sleep(50), OpenWeb("unused"), hello(Some("dee"), 99, false), line(9, "look"),
        Expect("Did look."), line(11, "too soon"), Expect("The next id is 10"), ExpectClose,
    ];
    let tool = [
        sleep(3), OpenWeb("tool"), hello(None, 0, true), line(1, "connect Dee sesame12"),
        Expect(r#""text":"Dee""#), line(2, "@packs"), line(3, "@log"), Vanish,
        OpenWeb("unused"), hello(Some("tool"), 0, true), Expect(r#""resumed":true"#),
        line(4, "@who"), Expect("Ran @who"), Expect("Your password has been changed."), ExpectClose,
    ];
    let silent = [OpenWeb("unused"), Expect("must be `hello`"), ExpectClose];
    vec![
        ScriptedClient::new(player), ScriptedClient::new(other_window),
        ScriptedClient::new(tool), ScriptedClient::new(silent),
    ]
}
