//! Clients that are in the middle of something.

use std::{fs, io::Write, iter, thread};

use super::{game, install, install_wrapped, restart, start_installed};
use crate::rig::{Browser, Client, ClientKind, Player, assert_has, binary, wait_until};

#[test]
fn every_kind_of_client_goes_on_in_the_same_process_under_the_new_binary() {
    let server = start_installed(game().with_tls());
    let mut clients =
        ClientKind::ALL.map(|kind| Client::create(&server, kind, &format!("A{kind:?}")));
    let (gateway, old_world) = (server.gateway(), server.world_host());
    let command_line = fs::read(gateway.file("cmdline")).unwrap();
    let mut drinks = 1..;
    for _ in 0..2 {
        install(&server, binary());
        restart(&server);
        for (client, count) in clients.iter_mut().zip(&mut drinks) {
            assert_eq!(client.ask("drink"), count.to_string());
        }
    }
    for process in [gateway, server.world_host()] {
        let running = fs::read_link(process.file("exe")).unwrap();
        assert_eq!(running, server.path("mudhost").canonicalize().unwrap());
    }
    assert_eq!(fs::read(gateway.file("cmdline")).unwrap(), command_line);
    wait_until("the old world host to be collected", || !old_world.file("").exists());
    assert_has(&server.refusal_to_start(), "already running");
    assert_eq!(server.ctl("loads"), "1");
    // What was handed over is not passed on to children.
    let files = fs::read_dir(server.world_host().file("fd")).unwrap().flatten();
    let files: Vec<_> = files.flat_map(|it| fs::read_link(it.path())).collect();
    let is_leaked = |it: &str| it.contains("memfd:mudhost") || it.ends_with("state/lock");
    assert!(!files.iter().any(|it| is_leaked(&it.to_string_lossy())), "{files:?}");
}

#[test]
fn half_a_line_a_password_a_question_and_half_a_frame_are_finished_afterwards() {
    let server = game().with_tls().started();
    let mut typists = [
        Player::over(server.dial("telnet")),
        Player::over(server.dial("telnet")).compressed(),
        Player::over(server.dial("tls_telnet")).compressed(),
    ];
    for (number, typist) in typists.iter_mut().enumerate() {
        typist.ask(&format!("create Typist{number} swordfish"));
        // One write, so the answer shows that the half has been read too.
        typist.send_bytes(b"order pint\r\nal");
        typist.next();
    }
    let mut newcomer = Player::connect(&server.address);
    for line in ["Ann", "yes"] {
        newcomer.ask(line);
    }
    newcomer.send_bytes(b"swordfish\r\nsword");
    newcomer.next();
    let mut browsers = ["web", "tls_web"].map(|port| {
        let mut browser = Browser::over(server.dial(port), false);
        let [login, line] = [&format!("create A{port} swordfish"), "loads"].map(|text| {
            let json = browser.line(text).to_string();
            [&[0x81, 0x80 | json.len() as u8, 0, 0, 0, 0], json.as_bytes()].concat()
        });
        browser.socket.get_mut().write_all(&[&login, &line[..20]].concat()).unwrap();
        while browser.message()["answered"] != 1 {}
        (browser, line[20..].to_vec())
    });
    let [silent_tls, silent_web, silent_secure_web] =
        ["tls_telnet", "web", "tls_web"].map(|port| server.dial(port));

    restart(&server);

    for typist in &mut typists {
        typist.check("e", "A pint of ale.");
    }
    newcomer.ask("fish");
    newcomer.check("loads", "1");
    server.connect("Ann");
    for (browser, rest) in &mut browsers {
        browser.socket.get_mut().write_all(rest).unwrap();
        assert_eq!(browser.answer(), "1");
    }
    assert_eq!(Player::over(silent_tls).prompt, "Name: ");
    for transport in [silent_web, silent_secure_web] {
        assert_has(&Browser::over(transport, false).ask("connect Ann guess"), "Wrong name");
    }
}

#[test]
fn the_editor_keeps_its_text() {
    let server = game().with_stock("stdlib").started();
    let mut admin = server.admin("Zed");
    for line in ["@describe here", "The first line."] {
        admin.ask(line);
    }
    restart(&server);
    for line in ["The second line.", "."] {
        admin.ask(line);
    }
    let room = admin.ask("look");
    assert_has(&room, "The first line.");
    assert_has(&room, "The second line.");
}

#[test]
fn a_page_is_told_of_a_newer_web_client_and_only_of_that() {
    let server = start_installed(game());
    let mut page = Browser::over(server.dial("web"), false);
    page.ask("create Ann swordfish");
    let mut is_told = || {
        restart(&server);
        page.send("loads");
        let messages = iter::repeat_with(|| page.message()["type"].clone());
        messages.take_while(|it| it != "text").filter(|it| it == "outdated").count()
    };
    assert_eq!(is_told(), 0);
    // As if the old binary had had other files.
    let edit = r#"file=/proc/self/fd/$(echo "$MUDHOST_HANDOVER" | sed 's/.*"snapshot"://; s/,.*//')
        state=$(sed 's/"web_client":"/&old/' $file); printf %s "$state" > $file"#;
    install_wrapped(&server, "true", edit);
    assert_eq!(is_told(), 1);
}

#[test]
fn admins_who_ask_at_once_are_each_answered_once() {
    let server = game().started();
    let mut admin = server.admin("Zed");
    let Client::Tool(mut tool, _) = Client::create(&server, ClientKind::Tool, "Yan") else {
        unreachable!()
    };
    admin.send("@restart\r\ndrink");
    tool.send("@restart");
    restart(&server);
    assert_has(&admin.next(), "restarted from");
    admin.hears("1");
    assert_has(&tool.answer(), "restarted from");
    admin.check("drink", "2");
}

#[test]
fn output_that_a_client_has_yet_to_read_is_kept() {
    const SONGS: usize = 50;
    let server = game().with_tls().set("limits.output_bytes", "100000000").started();
    let mut singer = server.create("Zed");
    let mut readers = [ClientKind::Telnet, ClientKind::Tls, ClientKind::WebSocket]
        .map(|kind| Client::create(&server, kind, &format!("A{kind:?}")));
    // More than the sockets' buffers hold.
    (0..SONGS).for_each(|_| singer.check("sing", "You sing."));
    restart(&server);
    thread::scope(|scope| {
        for reader in &mut readers {
            scope.spawn(move || {
                let heard = match reader {
                    Client::Telnet(player) => {
                        player.send("order pint\r\nale");
                        player.until("A pint of ale.")
                    }
                    browser => browser.ask("loads"),
                };
                assert_eq!(heard.matches("la").count(), SONGS * 30_000);
            });
        }
    });
}
