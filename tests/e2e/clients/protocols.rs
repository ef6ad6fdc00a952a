//! What MUD clients and crawlers speak besides text, byte for byte as their sources send it.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use rustix::net::{SendFlags, send};
use serde_json::{Value, json};

use super::{frame, museum, window::Window};
use crate::rig::{PATIENCE, Server, assert_has};

const MUDLET_SUPPORTS: &str = r#"Core.Supports.Set [ "Char 1", "Char.Skills 1", "Char.Items 1",
    "Room 1", "IRE.Rift 1", "IRE.Composer 1", "External.Discord 1", "Client.Media 1", "Char.Login 1"]"#;

struct Wire(TcpStream, Vec<u8>);

impl Wire {
    fn to(address: &str) -> Self {
        let socket = TcpStream::connect(address).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        Self(socket, Vec::new())
    }

    fn mudlet(server: &Server) -> Self {
        let mut mudlet = Self::to(&server.address);
        mudlet.send(b"\xff\xfd\xc9");
        mudlet.gmcp(r#"Core.Hello { "client": "Mudlet", "version": "4.19.1"}"#);
        mudlet.gmcp(MUDLET_SUPPORTS);
        mudlet
    }

    fn send(&mut self, bytes: &[u8]) {
        self.0.write_all(bytes).unwrap();
    }

    fn gmcp(&mut self, message: &str) {
        self.send(&[b"\xff\xfa\xc9", message.as_bytes(), b"\xff\xf0"].concat());
    }

    /// Takes out the next stretch from `start` to `end`, and returns what is between them.
    #[track_caller]
    fn between(&mut self, start: &[u8], end: &[u8]) -> String {
        let find = |bytes: &[u8], part: &[u8]| bytes.windows(part.len()).position(|it| it == part);
        loop {
            if let Some(from) = find(&self.1, start).map(|at| at + start.len())
                && let Some(to) = find(&self.1[from..], end).map(|at| at + from)
            {
                let found = String::from_utf8_lossy(&self.1[from..to]).into();
                self.1.drain(from - start.len()..to + end.len());
                return found;
            }
            let mut more = [0; 4096];
            let count = self.0.read(&mut more).unwrap_or(0);
            assert!(count > 0, "no {} in {}", start.escape_ascii(), self.1.escape_ascii());
            self.1.extend(&more[..count]);
        }
    }

    #[track_caller]
    fn package(&mut self, name: &str) -> Value {
        let start = [b"\xff\xfa\xc9", name.as_bytes(), b" "].concat();
        serde_json::from_str(&self.between(&start, b"\xff\xf0")).unwrap()
    }

    /// The first that has all these fields.
    #[track_caller]
    fn package_with(&mut self, name: &str, fields: Value) -> Value {
        loop {
            let package = self.package(name);
            if fields.as_object().unwrap().iter().all(|(field, it)| package[field] == *it) {
                return package;
            }
        }
    }
}

#[test]
fn mudlet_with_its_defaults_logs_in_and_has_gauges_a_map_and_its_things() {
    let server = (Server::new().with_stock("stdlib").with_stock("classic-rpg"))
        .set("clients.gui_url", "https://mud.example.org/ui.mpackage")
        .set("clients.map_url", "https://mud.example.org/map.xml")
        .set("limits.logins_per_minute", "3")
        .set("log.level", "debug")
        .started();
    drop(server.create("Ann"));
    let log_in = |mudlet: &mut Wire, password: &str| {
        let credentials = json!({ "account": "Ann", "password": password });
        mudlet.gmcp(&format!("Char.Login.Credentials {credentials}"));
    };
    let mut ann = Wire::mudlet(&server);
    let gui = json!({ "version": "1", "url": "https://mud.example.org/ui.mpackage" });
    assert_eq!(ann.package("Client.GUI"), gui);
    assert_eq!(ann.package("Client.Map"), json!({ "url": "https://mud.example.org/map.xml" }));
    assert_eq!(ann.package("Char.Login.Default"), json!({ "type": ["password-credentials"] }));
    ann.gmcp("Char.Login.Credentials {}");
    log_in(&mut ann, "marlinspike");
    let wrong = json!({ "success": false, "message": "Wrong name or password." });
    assert_eq!(ann.package("Char.Login.Result"), wrong);
    log_in(&mut ann, "swordfish");
    assert_eq!(ann.package("Char.Login.Result"), json!({ "success": true }));

    let vitals = ann.package_with("Char.Vitals", json!({ "xp": 0 }));
    assert!(["hp", "maxhp", "maxxp"].iter().all(|it| vitals[it].as_u64() > Some(0)), "{vitals}");
    ann.package_with("Char.Status", json!({ "name": "Ann", "level": 1, "enemy": "" }));
    assert!(ann.package("Room.Info")["num"].as_u64() > Some(0));
    ann.package_with("Char.Items.List", json!({ "location": "inv" }));
    let room = ann.package_with("Char.Items.List", json!({ "location": "room" }));
    ann.gmcp("Char.Items.Room");
    assert_eq!(ann.package("Char.Items.List"), room);

    let mut other = Wire::mudlet(&server);
    log_in(&mut other, "swordfish");
    assert_has(other.package("Char.Login.Result")["message"].as_str().unwrap(), "Too many logins");
    log_in(&mut ann, "belayingpin");
    ann.send(b"quit\r\n");
    assert_eq!(ann.package("Core.Goodbye"), "Goodbye.");
    let state = std::fs::read_dir(server.path("state")).unwrap();
    let files = state.filter_map(|file| std::fs::read(file.unwrap().path()).ok());
    for seen in files.map(|it| String::from_utf8_lossy(&it).into_owned()).chain([server.log()]) {
        assert!(!["swordfish", "marlinspike", "belayingpin"].iter().any(|it| seen.contains(it)));
    }
}

#[test]
fn a_tintin_script_gets_msdp_through_a_restart() {
    let server = museum().started();
    let (host, port) = server.address.split_once(':').unwrap();
    let script = r#"
        #event {IAC WILL MSDP} {#send {\xFF\xFD\x45\xFF\xFA\x45\x01REPORT\x02HEALTH\x02ROOM\x01LIST\x02COMMANDS\xFF\xF0\}}
        #event {IAC SB MSDP HEALTH} {#showme HEALTH IS %1.}
        #event {IAC SB MSDP ROOM} {#var r {%1};#showme IN $r[NAME] $r[VNUM] TO $r[EXITS][e].}
        #event {IAC SB MSDP COMMANDS} {#var c {%1};#showme CAN $c[2].}
    "#;
    server.write("msdp.tin", format!("{}\n#session game {host} {port}\n", script.trim()));
    let file = server.path("msdp.tin");
    let Some(window) = Window::open("tt++", &["-G", file.to_str().unwrap()]) else { return };
    window.sees("CAN REPORT.");
    window.types("create Ann swordfish", "HEALTH IS 20.");
    window.sees("IN The gallery 7 TO 8.");
    window.types("stroll", "HEALTH IS 19.");
    server.ctl("@restart");
    window.types("stroll", "HEALTH IS 18.");
    assert_eq!(window.screen().matches("IN The gallery").count(), 1);
}

#[test]
fn mssp_has_the_ports_and_the_owners_fields_in_both_forms() {
    let server = (museum().with_tls().set("mssp.hostname", "mud.example.org"))
        .set("mssp.minimum_age", "13")
        .set("mssp.genre", r#"["Fantasy", "Horror"]"#)
        .started();
    let status = server.status();
    let port = |name: &str| status[name].as_str().unwrap().split_once(':').unwrap().1;
    let mut crawler = Wire::to(&server.address);
    crawler.send(b"\xff\xfd\x46MSSP-REQUEST\r\n");
    let coded = crawler.between(b"\xff\xfa\x46", b"\xff\xf0") + "\x01";
    let plain = crawler.between(b"\r\nMSSP-REPLY-START", b"MSSP-REPLY-END\r\n");
    for (name, value) in [
        ("PLAYERS", "0"),
        ("PORT", port("telnet")),
        ("SSL", port("tls_telnet")),
        ("TLS", port("tls_telnet")),
        ("HOSTNAME", "mud.example.org"),
        ("MINIMUM AGE", "13"),
        ("GENRE", "Fantasy\tHorror"),
    ] {
        assert_has(&plain, &format!("\r\n{name}\t{value}\r\n"));
        assert_has(&coded, &format!("\x01{name}\x02{}\x01", value.replace('\t', "\x02")));
    }
}

#[test]
fn telnet_can_synch_ask_who_is_there_and_go_into_character_mode() {
    let server = museum().started();
    let mut bob = Wire::to(&server.address);
    bob.send(b"create Bob swordfish\r\nrecite be");
    // All of it is there before the gateway reads, and nothing comes afterwards to wake it.
    server.gateway().signal(rustix::process::Signal::STOP);
    bob.send(b"fo");
    send(&bob.0, b"\xff", SendFlags::OOB).unwrap();
    bob.0.set_nodelay(true).unwrap();
    bob.send(b"\xf2re\r\n");
    server.gateway().signal(rustix::process::Signal::CONT);
    assert_eq!(bob.between(b"<", b">"), "before");

    let (host, port) = server.address.split_once(':').unwrap();
    let Some(window) = Window::open("telnet", &[host, port]) else { return };
    let command = |line: &str, answer: &str| {
        let prompts = window.screen().matches("telnet>").count();
        window.tmux(&["send-keys", "C-]"]);
        crate::rig::wait_until("telnet's prompt", || {
            window.screen().matches("telnet>").count() > prompts
        });
        window.types(line, answer);
    };
    window.sees("Name:");
    command("send synch ayt", "[Yes, the game is here.]");
    window.types("create Ann swordfish", "\n>");
    command("mode character", "mode character");
    window.types("recite one", "<one>");
    window.tmux(&["send-keys", "recite twx", "BSpace"]);
    window.types("o", "> recite two\n<two>");
    window.types("password", "Current password:");
    window.types("swordfish", "Current password:\nNew password:");
}

#[test]
fn a_websocket_closes_with_a_status() {
    let mut server = museum().started();
    let open = |server: &Server, frames: &[Vec<u8>]| {
        let address = server.status()["web"].as_str().unwrap().to_string();
        let socket = Wire::to(&address).0;
        let (mut socket, _) = tungstenite::client(format!("ws://{address}/ws"), socket).unwrap();
        socket.get_mut().write_all(&frames.concat()).unwrap();
        socket
    };
    let status = |mut socket: tungstenite::WebSocket<TcpStream>| loop {
        if let tungstenite::Message::Close(close) = socket.read().unwrap() {
            break u16::from(close.unwrap().code);
        }
    };
    let hello = frame(0x81, br#"{"type":"hello","version":1}"#);
    for (last, expected) in [
        (frame(0x81, br#"{"type":"line","id":1,"text":"quit"}"#), 1000),
        (frame(0x88, b""), 1000),
        (frame(0x81, b"{"), 1002),
        (frame(0xc1, b"{}"), 1002),
        (frame(0x82, b"{}"), 1003),
        (frame(0x81, b"\xff"), 1007),
        ([&[0x81, 0xff, 0, 0, 0, 1][..], &[0; 8]].concat(), 1009),
    ] {
        assert_eq!(status(open(&server, &[hello.clone(), last])), expected);
    }
    let mut socket = open(&server, &[hello]);
    socket.read().unwrap();
    server.stop();
    assert_eq!(status(socket), 1001);
}
