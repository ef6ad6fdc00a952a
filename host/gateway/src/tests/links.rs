//! Links that are quiet, that drop, or that come by a proxy.

use mudhost_config::Networks;

use super::*;

impl Game {
    async fn come_back(&mut self) -> (Client, String) {
        let mut client = self.visit().await;
        client.send("connect Ann sesame12").await;
        let (id, Input::Arrive { session, .. }) = self.input().await else { panic!("no arrival") };
        self.answer(id, session, "Hello.");
        let reply = client.reply().await.replace("\x1b[1m", "").replace("\x1b[0m", "");
        (client, reply.replace("\r\n", "|"))
    }
}

#[test]
fn a_player_who_comes_back_gets_the_newest_of_what_was_missed() {
    check(
        |config| config.limits.missed_bytes = 60,
        async |mut game| {
            let (mut ann, session) = game.enter("create Ann sesame12").await;
            ann.0.shutdown().await.unwrap();
            let (input, Input::LinkLost { account, .. }) = game.input().await else { panic!() };
            let missed = |words: &str| Output::Missed { account, text: words.into() };
            let in_flight = Output::Text { session, text: "One.".into() };
            game.deliver([in_flight, Output::Answer { input, ok: true }, missed("Two.")]);
            let (ann, reply) = game.come_back().await;
            assert_eq!(reply, "While you were away:|One.|Two.|You are up to date.|Hello.|> ");

            drop(ann);
            game.input().await;
            game.deliver(["A.", "B.", "C."].map(missed));
            let (ann, reply) = game.come_back().await;
            assert!(reply.contains("away:|(There was more, before this.)|B.|C.|You"), "{reply}");

            drop(ann);
            game.input().await;
            game.deliver([missed("Stale."), Output::Forget { account }]);
            assert_eq!(game.come_back().await.1, "Hello.|> ");
        },
    );
}

#[test]
fn what_went_into_a_dead_link_is_told_again() {
    check(
        |_| {},
        async |mut game| {
            let (mut silent, session) = game.enter("create Ann sesame12").await;
            let text = |session, words: &str| Output::Text { session, text: words.into() };
            game.deliver([text(session, "Seen.")]);
            silent.send("look").await;
            let id = game.expect_line("look").await;
            game.answer(id, session, "A room.");
            game.deliver([text(session, "Unseen.")]);
            let (reset, reply) = game.come_back().await;
            assert_eq!(reply, "Since your last command:|Unseen.|You are up to date.|Hello.|> ");

            // Closing with output unread resets the connection.
            game.deliver([text(SessionId(session.0 + 1), "Unread.")]);
            reset.0.peek(&mut [0]).await.unwrap();
            drop(reset);
            game.input().await;
            assert!(game.come_back().await.1.starts_with("While you were away:|Unread.|"));
        },
    );
}

#[test]
fn a_connection_that_never_logs_in_is_closed() {
    check(
        |config| config.limits.login_seconds = 0.05,
        async |game| {
            let told = game.visit().await.reply().await;
            assert_eq!(told, "\r\nYou have taken too long to log in. Goodbye.\r\n<closed>");
        },
    );
}

#[test]
fn a_quiet_link_is_kept_alive() {
    check(
        |config| config.net.keepalive_seconds = 0.01,
        async |game| {
            let mut client = game.visit().await;
            client.0.write_all(&[IAC, WONT, NAWS]).await.unwrap();
            assert_eq!(client.0.read_u16().await.unwrap().to_be_bytes(), [IAC, NOP]);
        },
    );
}

#[test]
fn a_crawler_gets_the_name_the_players_and_the_start() {
    check(
        |config| config.game.name = "The Keep".into(),
        async |mut game| {
            let _ann = game.enter("create Ann sesame12").await;
            let mut crawler = game.visit().await;
            crawler.0.write_all(&[IAC, DO, MSSP]).await.unwrap();
            let mut report = Vec::new();
            while !report.ends_with(&[IAC, SE]) {
                report.push(crawler.0.read_u8().await.unwrap());
            }
            let start =
                game.gateway.sessions().started().duration_since(std::time::UNIX_EPOCH).unwrap();
            let facts = format!(
                "\x01NAME\x02The Keep\x01PLAYERS\x021\x01UPTIME\x02{}\x01",
                start.as_secs()
            );
            assert!(report.starts_with(&[&[IAC, SB, MSSP], facts.as_bytes()].concat()));
        },
    );
}

#[test]
fn limits_count_the_clients_behind_a_known_proxy() {
    let configure = |config: &mut Config| {
        config.net.telnet_proxies = Networks(vec!["127.0.0.0/8".into()]);
        config.limits.connections_per_address = 1;
    };
    check(configure, async |game| {
        let v1 = |last: u8| format!("PROXY TCP4 192.0.2.{last} 192.0.2.99 1 2\r\n").into_bytes();
        let v2 = |rest: &[u8]| [b"\r\n\r\n\0\r\nQUIT\n", rest].concat();
        let v2_from = |last| v2(&[0x21, 0x11, 0, 12, 192, 0, 2, last, 192, 0, 2, 99, 0, 1, 0, 2]);
        let mut clients = Vec::new();
        for (header, start) in [
            (v1(1), "Welcome"),
            (v2_from(2), "Welcome"),
            (v2_from(1), "Too many"),
            (v1(2), "Too many"),
            (b"PROXY TCP6 2001:db8::1 2001:db8::2 1 2\r\n".into(), "Welcome"),
            (v2(&[0x20, 0, 0, 0]), "Welcome"),
            (b"PROXY UNKNOWN\r\n".into(), "Too many"),
            (b"create Ann sesame12\r\n".into(), "<closed>"),
            ("PROXY ".repeat(30).into(), "<closed>"),
            (v2(&[0x21, 0x11, 0xff, 0xff]), "<closed>"),
        ] {
            let mut client = game.dial().await;
            client.0.write_all(&header).await.unwrap();
            let reply = client.reply().await;
            assert!(reply.starts_with(start), "{header:?}: {reply}");
            clients.push(client);
        }
        assert_eq!(clients[1].ask("quit").await, "Goodbye.\r\n<closed>");
    });
}

#[test]
fn a_proxy_header_from_anybody_else_is_a_typed_line() {
    check(
        |config| config.net.telnet_proxies = Networks(vec!["192.0.2.0/24".into()]),
        async |game| {
            let reply = game.visit().await.ask("PROXY TCP4 192.0.2.1 192.0.2.99 1 2").await;
            assert!(reply.starts_with("Type your name"), "{reply}");
        },
    );
}
