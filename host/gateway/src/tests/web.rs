use futures_util::{SinkExt, StreamExt};
use mudhost_wire::{Catalogue, Update, Wanted, Watch};
use serde_json::{Value, json};
use tokio_tungstenite::{WebSocketStream, client_async, tungstenite::Message};

use super::*;

struct Browser {
    socket: WebSocketStream<TcpStream>,
    welcome: Value,
    unread: Vec<Value>,
}

impl Browser {
    async fn dial(game: &Game) -> Self {
        let stream = TcpStream::connect(game.web).await.unwrap();
        let (socket, _) = client_async(format!("ws://{}/ws", game.web), stream).await.unwrap();
        Self { socket, welcome: Value::Null, unread: Vec::new() }
    }

    async fn open(game: &Game, token: &Value, seen: u64) -> Self {
        let mut browser = Self::dial(game).await;
        browser.send(json!({ "type": "hello", "version": 1, "token": token, "seen": seen })).await;
        browser.welcome = browser.until("welcome").await.remove(0);
        browser
    }

    /// At the game's prompt, after one line and three texts.
    async fn enter(game: &mut Game, login: &str) -> (Self, SessionId) {
        let mut browser = Self::open(game, &Value::Null, 0).await;
        browser.until("prompt").await;
        browser.line(1, login).await;
        let (id, Input::Arrive { session, account, .. }) = game.input().await else { panic!() };
        let wanted = Wanted::everything();
        assert_eq!(game.message().await, ToWorld::Watch(Watch { session, account, wanted }));
        let views = vec![("vitals".into(), r#"{"hp":9,"maxhp":9}"#.into())];
        let update = Update::Snapshot { catalogue: Catalogue::default(), views };
        game.deliver([Output::Update { session, update }]);
        game.answer(id, session, "Hello.");
        browser.until("prompt").await;
        (browser, session)
    }

    async fn send(&mut self, message: Value) {
        self.socket.send(Message::text(message.to_string())).await.unwrap();
    }

    async fn line(&mut self, id: u64, text: &str) {
        self.send(json!({ "type": "line", "id": id, "text": text })).await;
    }

    /// The messages up to and with the next of this type.
    async fn until(&mut self, kind: &str) -> Vec<Value> {
        loop {
            if let Some(at) = self.unread.iter().position(|message| message["type"] == kind) {
                return self.unread.drain(..=at).collect();
            }
            if let Message::Text(frame) = self.socket.next().await.unwrap().unwrap() {
                self.unread.extend(serde_json::from_str::<Vec<Value>>(&frame).unwrap());
            }
        }
    }

    async fn last(&mut self, kind: &str) -> Value {
        self.until(kind).await.pop().unwrap()
    }
}

fn text(seq: u64, words: &str) -> Value {
    json!({ "type": "text", "seq": seq, "spans": [{ "text": words }] })
}

fn prompt(words: &str, hidden: bool, answered: u64) -> Value {
    let spans = json!([{ "text": words }]);
    let mut prompt =
        json!({ "type": "prompt", "spans": spans, "hidden": hidden, "answered": answered });
    if words != "> " {
        prompt["choices"] = json!([]);
    }
    prompt
}

async fn get(game: &Game, path: &str, headers: &str) -> String {
    let mut stream = TcpStream::connect(game.web).await.unwrap();
    let request = format!("GET {path} HTTP/1.1\r\nHost: {}\r\n{headers}\r\n", game.web);
    stream.write_all(request.as_bytes()).await.unwrap();
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        head.push(stream.read_u8().await.unwrap());
    }
    let head = String::from_utf8(head).unwrap();
    let mut body = vec![0; header(&head, "content-length").map_or(0, |it| it.parse().unwrap())];
    if !head.starts_with("HTTP/1.1 304") {
        stream.read_exact(&mut body).await.unwrap();
    }
    head + &String::from_utf8(body).unwrap()
}

fn header<'a>(response: &'a str, name: &str) -> Option<&'a str> {
    response.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
}

#[test]
fn lines_and_actions_go_in_and_text_and_deltas_come_out() {
    check(
        |_| {},
        async |mut game| {
            let (mut ann, session) = Browser::enter(&mut game, "create Ann sesame12").await;
            ann.line(2, "say <b>\r\n\u{1b}hi").await;
            ann.line(3, &"x".repeat(5000)).await;
            ann.send(json!({ "type": "action", "id": 4, "name": "go", "args": { "to": "n" } }))
                .await;
            assert_eq!(ann.last("ack").await["received"], 2);
            let id = game.expect_line("say <b>hi").await;
            let hurt = vec![("vitals".into(), Some(r#"{"hp":4,"maxhp":9}"#.into()))];
            game.deliver([Output::Update { session, update: Update::Views(hurt) }]);
            game.answer(id, session, "Said.");
            assert_eq!(ann.last("delta").await["views"], json!({ "vitals": { "hp": 4 } }));
            assert_eq!(ann.until("prompt").await, [text(4, "Said."), prompt("> ", false, 2)]);
            assert!(ann.last("text").await.to_string().contains("That line is too long"));
            let Input::Action { name, args, .. } = game.input().await.1 else { panic!() };
            assert_eq!((&*name, &*args), ("go", r#"{"to":"n"}"#));
            game.deliver([
                Output::Text { session, text: "Bye.".into() },
                Output::Close { session },
            ]);
            assert!(ann.until("close").await.contains(&text(6, "Bye.")));
            let again = Browser::open(&game, &ann.welcome["token"], 0).await;
            assert_eq!(again.welcome["resumed"], false);
        },
    );
}

#[test]
fn a_resumed_session_repeats_no_line_and_loses_no_text() {
    check(
        |_| {},
        async |mut game| {
            let (mut first, session) = Browser::enter(&mut game, "create Ann sesame12").await;
            let token = first.welcome["token"].clone();
            first.line(2, "once").await;
            let id = game.expect_line("once").await;
            drop(first);
            game.answer(id, session, "Done.");

            let mut second = Browser::open(&game, &token, 3).await;
            assert_eq!(
                (&second.welcome["resumed"], &second.welcome["received"]),
                (&json!(true), &json!(2))
            );
            let again = second.until("prompt").await;
            assert_eq!(
                (&again[0], &again[1]["views"]["vitals"]["hp"]),
                (&text(4, "Done."), &json!(9))
            );
            second.line(2, "once").await;
            second.line(3, "next").await;
            game.expect_line("next").await;

            let _third = Browser::open(&game, &token, 4).await;
            assert_eq!(second.last("close").await["code"], "moved");
        },
    );
}

#[test]
fn the_world_hears_of_a_long_absence_and_of_the_return() {
    check(
        |_| {},
        async |mut game| {
            let (ann, session) = Browser::enter(&mut game, "create Ann sesame12").await;
            let token = ann.welcome["token"].clone();
            drop(ann);
            let (input, Input::LinkLost { account, .. }) = game.input().await else { panic!() };
            let missed = Output::Missed { account, text: "Bob waves.".into() };
            game.deliver([Output::Answer { input, ok: true }, missed]);
            assert_eq!(game.gateway.sessions().players(), 0);

            let mut ann = Browser::open(&game, &token, 3).await;
            assert_eq!(ann.last("text").await, text(4, "Bob waves."));
            ann.line(2, "wave").await;
            let (id, Input::Arrive { account: same, .. }) = game.input().await else { panic!() };
            assert!(same == account && matches!(game.message().await, ToWorld::Watch(_)));
            game.answer(id, session, "You are back.");
            game.expect_line("wave").await;
        },
    );
}

#[test]
fn a_token_ends_with_the_wait_or_with_another_login() {
    check(
        |config| config.game.linkless_seconds = 0.0,
        async |mut game| {
            let (mut ann, _) = Browser::enter(&mut game, "create Ann sesame12").await;
            let _telnet = game.enter("connect Ann sesame12").await;
            ann.until("close").await;
            let (bob, _) = Browser::enter(&mut game, "create Bob sesame12").await;
            let tokens = [ann, bob].map(|browser| browser.welcome["token"].clone());
            assert!(matches!(game.input().await.1, Input::LinkLost { .. }));
            for token in tokens {
                let mut browser = Browser::open(&game, &token, 0).await;
                assert!(browser.welcome["resumed"] == false && browser.welcome["token"] != token);
                assert_eq!(browser.last("prompt").await, prompt("Name: ", false, 0));
            }
        },
    );
}

#[test]
fn the_login_and_its_limits_are_those_of_telnet() {
    let configure = |config: &mut Config| {
        (config.limits.connections_per_address, config.limits.logins_per_minute) = (2, 1);
    };
    check(configure, async |mut game| {
        let _ann = game.enter("create Ann sesame12").await;
        let mut browser = Browser::open(&game, &Value::Null, 0).await;
        browser.until("prompt").await;
        browser.line(1, "Ann").await;
        assert_eq!(browser.last("prompt").await, prompt("Password: ", true, 1));
        browser.send(json!({ "type": "action", "id": 2, "name": "go" })).await;
        assert_eq!(browser.last("text").await, text(3, "Answer the question first."));
        browser.line(3, "sesame12").await;
        assert!(browser.last("text").await.to_string().contains("Too many logins"));
        let refusal = Browser::dial(&game).await.last("close").await;
        assert!(refusal.to_string().contains("Too many connections"));
    });
}

#[test]
fn a_frame_outside_the_protocol_ends_the_connection_with_a_reason() {
    check(
        |_| {},
        async |game| {
            for (frame, reason) in [
                (Message::text(r#"{"type":"hello","version":2}"#), "version 1 of the protocol"),
                (Message::text(r#"{"type":"ping"}"#), "must be `hello`"),
                (Message::text("[".repeat(10_000)), "not a message"),
                (Message::binary(vec![1]), "must be text"),
                (Message::text("x".repeat(65_537)), "at most 65536 bytes"),
            ] {
                let mut browser = Browser::dial(&game).await;
                browser.socket.send(frame).await.unwrap();
                let close = browser.last("close").await.to_string();
                assert!(close.contains(reason), "{close}");
            }
        },
    );
}

#[test]
fn an_unknown_message_is_answered_and_a_skipped_id_is_refused() {
    check(
        |_| {},
        async |mut game| {
            let (mut ann, _) = Browser::enter(&mut game, "create Ann sesame12").await;
            ann.socket.send(Message::text(r#"{"type":"future","x":1}"#)).await.unwrap();
            ann.until("unknown").await;
            ann.line(3, "too soon").await;
            let close = ann.last("close").await;
            assert_eq!(close["code"], "protocol");
            assert_eq!(close["reason"], "The next id is 2, not 3.");
        },
    );
}

#[test]
fn a_browser_that_stops_reading_is_dropped_and_can_resume() {
    check(
        |config| config.limits.output_bytes = 65_536,
        async |mut game| {
            let (deaf, session) = Browser::enter(&mut game, "create Ann sesame12").await;
            while game.gateway.sessions().players() == 1 {
                game.deliver([Output::Text { session, text: "noise ".repeat(5_000).into() }]);
                tokio::time::sleep(Duration::from_millis(1)).await;
            }
            game.deliver([Output::Text { session, text: "The last.".into() }]);
            let mut ann = Browser::open(&game, &deaf.welcome["token"], 3).await;
            let kept = ann.last("text").await;
            assert!(kept["seq"].as_u64() > Some(4) && kept["spans"][0]["text"] == "The last.");
        },
    );
}

#[test]
fn another_sites_page_gets_no_socket() {
    check(
        |_| {},
        async |game| {
            let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
                           Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
            for (site, status) in [(game.web.to_string(), "101"), ("other.example".into(), "403")] {
                let response =
                    get(&game, "/ws", &format!("{upgrade}\r\nOrigin: http://{site}\r\n")).await;
                assert_eq!(&response[9..12], status);
            }
        },
    );
}

#[test]
fn assets_are_served_as_they_are_now_and_nothing_else_is() {
    check(
        |_| {},
        async |game| {
            let (home, url) = (game.folder.packs().join("inn"), "/assets/inn/menu.txt");
            std::fs::create_dir_all(home.join("assets")).unwrap();
            std::fs::write(home.join("assets/menu.txt"), "soup").unwrap();
            std::fs::write(home.join("private.txt"), "recipe").unwrap();
            let first = get(&game, url, "").await;
            assert!(first.ends_with("\r\n\r\nsoup"), "{first}");
            assert!(
                header(&first, "content-security-policy").unwrap().contains("default-src 'none'")
            );
            let known = format!("If-None-Match: {}\r\n", header(&first, "etag").unwrap());
            assert!(get(&game, url, &known).await.starts_with("HTTP/1.1 304"));
            let part = get(&game, url, "Range: bytes=1-2\r\n").await;
            assert!(
                header(&part, "content-range") == Some("bytes 1-2/4") && part.ends_with("\nou")
            );
            std::fs::write(home.join("assets/menu.txt"), "stew").unwrap();
            assert!(get(&game, url, &known).await.ends_with("stew"));
            for path in [
                "/assets/inn/../private.txt",
                "/assets/inn/%2e%2e%2fprivate.txt",
                "/assets/inn%2fassets%2f../private.txt",
                "/packs/inn/private.txt",
            ] {
                assert!(get(&game, path, "").await.starts_with("HTTP/1.1 404"), "{path}");
            }
        },
    );
}

#[test]
fn one_range_of_an_unchanged_file_is_served_and_any_other_gets_the_whole() {
    check(
        |_| {},
        async |game| {
            let assets = game.folder.packs().join("inn/assets");
            std::fs::create_dir_all(&assets).unwrap();
            for (content, range, status, body) in [
                ("soup", "2-", "206", "up"),
                ("soup", "3-99", "206", "p"),
                ("soup", "-3", "206", "oup"),
                ("soup", "4-", "200", "soup"),
                ("soup", "2-1", "200", "soup"),
                ("soup", "0-0,2-2", "200", "soup"),
                ("soup", "0-1\r\nIf-Range: \"old\"", "200", "soup"),
                ("", "0-", "200", ""),
            ] {
                std::fs::write(assets.join("menu.txt"), content).unwrap();
                let asked = format!("Range: bytes={range}\r\n");
                let response = get(&game, "/assets/inn/menu.txt", &asked).await;
                let (head, found) = response.split_once("\r\n\r\n").unwrap();
                assert_eq!((&head[9..12], found), (status, body), "{range}");
            }
        },
    );
}

#[test]
fn the_clients_files_have_their_media_types() {
    check(
        |_| {},
        async |game| {
            for (path, media_type) in [
                ("/", "text/html; charset=utf-8"),
                ("/tools/", "text/html; charset=utf-8"),
                ("/main.js", "text/javascript; charset=utf-8"),
                ("/styles/theme.css", "text/css; charset=utf-8"),
                ("/icon.svg", "image/svg+xml"),
            ] {
                assert_eq!(header(&get(&game, path, "").await, "content-type"), Some(media_type));
            }
        },
    );
}

#[test]
fn a_session_that_staff_have_ended_cannot_be_resumed() {
    check(
        |_| {},
        async |mut game| {
            let (ann, session) = Browser::enter(&mut game, "create Ann sesame12").await;
            let token = ann.welcome["token"].clone();
            drop(ann);
            let (_, Input::LinkLost { account, .. }) = game.input().await else { panic!() };
            assert_eq!(game.gateway.sessions().session_of(account), Some(session));
            game.gateway.handle(Event::Disconnect { account, words: "Out." });
            assert_eq!(Browser::open(&game, &token, 0).await.welcome["resumed"], false);
        },
    );
}
