//! The gateway in another language, and in an older encoding.

use std::io::{BufRead, BufReader, Write};

use crate::rig::{Player, Server, assert_has, wait_until};

#[test]
fn a_german_game_logs_in_in_german_and_in_its_owners_words() {
    let server = Server::new().set("game.language", "de").set("game.motd", "{help-hint}");
    let mut server = server.with_stock("stdlib").started();
    let mut jurgen = Player::connect(&server.address);
    assert_has(&jurgen.ask("HILFE"), "`erstelle NAME PASSWORT` oder `verbinde NAME PASSWORT`");
    jurgen.check("Alle", "Dieser Name ist reserviert. Wähle einen anderen.");
    jurgen.check("Ju\u{308}rgen", "So heißt hier niemand.");
    assert_eq!(jurgen.prompt, "Diese Figur erstellen? (ja/nein) ");
    jurgen.ask("ja");
    jurgen.check("kurz", "Ein Passwort braucht mindestens 8 Zeichen.");
    jurgen.ask("swordfish");
    assert!(jurgen.ask("swordfish").starts_with("Tippe `hilfe`, um zu sehen"));
    jurgen.check("settings breite 900", "breite: 900");
    // As a client that sends its login twice does.
    jurgen.ask("verbinde JÜRGEN swordfish");
    let journal =
        ["state/journal.db", "state/journal.db-wal"].map(|it| std::fs::read(server.path(it)));
    assert!(journal.iter().flatten().all(|it| !String::from_utf8_lossy(it).contains("swordfish")));

    let _ace = server.create("Ace");
    let mut visitor = Player::connect(&server.address);
    visitor.check("erstelle Jurgen swordfish", "Der Name Jurgen ist vergeben.");
    assert_has(&visitor.ask("\u{410}ce"), "keine Buchstaben verschiedener Schriften");
    assert_has(&visitor.ask("\u{410}\u{441}\u{435}"), "Dieser Name sieht Ace zu ähnlich.");
    server.ctl("@kick JÜRGEN Ruhe!");
    assert_has(&jurgen.until_closed(), "Du wurdest hinausgeworfen: Ruhe!");

    server.write("locales/de/host.ftl", "login-ask-name = Rufzeichen?\n");
    wait_until("the owner's wording", || {
        visitor.ask("");
        visitor.prompt == "Rufzeichen?"
    });
    let prompt = |server: &Server| Player::connect(&server.address).prompt;
    server.world_host().signal(rustix::process::Signal::KILL);
    assert_eq!(prompt(&server), "Rufzeichen?");
    server.ctl("@restart");
    assert_eq!(prompt(&server), "Rufzeichen?");
    visitor.ask("verbinde jürgen swordfish");
    assert_has(&server.ctl("@users"), "Jürgen");
    server.stop();
    assert_has(&visitor.until_closed(), "Das Spiel wird beendet.");
    server.start();
    assert_eq!(prompt(&server), "Rufzeichen?");
}

#[test]
fn an_older_client_and_one_with_utf8_talk_to_each_other() {
    let server = Server::new().set("net.encoding", "windows-1251").set("game.banner", "Земля");
    let server = server.with_stock("stdlib").started();
    let dial = |opening: &[u8]| {
        let mut client = BufReader::new(server.dial("telnet"));
        client.get_mut().write_all(opening).unwrap();
        client
    };
    let expect = |client: &mut dyn BufRead, part: &[u8]| {
        let mut bytes = Vec::new();
        while !bytes.ends_with(part) {
            let read = client.read_until(part[part.len() - 1], &mut bytes);
            assert!(read.is_ok_and(|count| count > 0), "only got {}", bytes.escape_ascii());
        }
    };
    // It says nothing of itself. Its `я` is telnet's IAC, and so is doubled.
    let mut old = dial(b"");
    expect(&mut old, b"\xc7\xe5\xec\xeb\xff\xff\r\n");
    old.get_mut().write_all(b"create \xce\xeb\xff\xff swordfish\r\n").unwrap();
    expect(&mut old, b"> \xff\xf9");

    // It agrees to CHARSET, and answers only when it is asked.
    let mut modern = dial(b"\xff\xfd\x2a");
    expect(&mut modern, b";UTF-8;windows-1251;US-ASCII");
    modern.get_mut().write_all(b"\xff\xfa\x2a\x02UTF-8\xff\xf0").unwrap();
    expect(&mut modern, "Земля\r\n".as_bytes());
    modern.get_mut().write_all("create Иван swordfish\r\nsay моя café\r\n".as_bytes()).unwrap();
    expect(&mut old, b"\xec\xee\xff\xff cafe");
    old.get_mut().write_all(b"say \xe4\xe0\r\n").unwrap();
    expect(&mut modern, "Оля".as_bytes());
    expect(&mut modern, "да".as_bytes());
}
