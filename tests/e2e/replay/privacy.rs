use std::fs;

use super::{settle, shop, verify};
use crate::rig::{APOLOGY, Server, assert_has, fixtures::curios, wait_until};

fn state_holds(server: &Server, words: &str) -> bool {
    let files = walkdir::WalkDir::new(server.path("state")).into_iter().flatten();
    let files = files.filter(|file| file.path().extension().is_none_or(|it| it != "so"));
    let holds = |bytes: Vec<u8>| bytes.windows(words.len()).any(|it| it == words.as_bytes());
    let holders = files.filter(|file| fs::read(file.path()).is_ok_and(holds));
    holders.inspect(|file| println!("{words} is in {}", file.path().display())).count() > 0
}

#[test]
fn no_password_or_secret_is_recorded_and_other_settings_are() {
    let server = Server::new().set("packs.curios.vault_code", "open-sesame");
    let (server, mut ann, _bob) = shop(server.set("packs.absent.key", "not-yet-known"));
    ann.check("vault", "11 digits.");
    let mut eve = server.admin("Eve");
    eve.ask("@alias pw password");
    for line in ["password hunter-two", "pw hunter-two"] {
        eve.ask(line);
        assert_has(&eve.prompt, "Current password");
        eve.send("");
        eve.until("unchanged");
    }
    ann.ask("passwd hunter-two");
    ann.ask("connect ann swordfish");
    let config = fs::read_to_string(server.path("mudhost.toml")).unwrap();
    server.write("mudhost.toml", config.clone() + "curios.price = 3\n");
    wait_until("the new price", || ann.ask("appraise") == "Your idol is worth 12.");
    server.write("mudhost.toml", config);
    wait_until("the old price", || ann.ask("appraise") == "Your idol is worth 4.");
    settle(&server);
    verify(&server);
    assert!(state_holds(&server, "pocket idol"));
    for secret in ["open-sesame", "not-yet-known", "hunter-two", "swordfish"] {
        assert!(!state_holds(&server, secret), "{secret}");
    }
}

#[test]
fn a_slipped_password_is_written_nowhere() {
    let server = Server::new().with_stock("stdlib").set("log.level", "trace");
    let mut server = server.with(&curios("")).started();
    let (mut ann, mut bob) = (server.create("Ann"), server.create("Bob"));
    ann.ask("pocket idol");
    let mut eve = server.admin("Eve");
    eve.ask("@alias reset @password");
    ann.ask("alias rp @password");
    let slips = ["pass X", "pasword X", "@passwd Ann X", "connect Other X", "X", "@password X"];
    let wrapped = ["@json @passwd Ann X", "@force Bob password X", "reset Ann X"];
    let slip = |line: &str| line.replace('X', "hunter-two");
    for line in slips.into_iter().chain(["rp Ann X"]) {
        // With luck, it shares a batch with a change.
        bob.send("pocket dust");
        ann.send(&slip(line));
        ann.send("appraise");
        ann.until("Your idol is worth 4.");
    }
    for line in slips.into_iter().chain(wrapped) {
        eve.send(&slip(line));
        eve.send("appraise-nothing");
        eve.until("`appraise-nothing`");
        server.run(&["ctl", &slip(line)]).fails();
    }
    ann.send("hunter-two");
    ann.until("There is no command `hunter-two`.");
    server.ctl("@freeze Ann");
    ann.send("hunter-two");
    ann.send("help quit");
    ann.until("Leaves the game.");
    server.stop();

    assert!(state_holds(&server, "pocket idol") && !state_holds(&server, "hunter-two"));
    assert!(!server.log().contains("hunter-two"));
    let seen = server.run(&["replay", "--player", "Ann", "--private"]).succeeds();
    assert_has(&seen, "\n[a line that reached no command]\n> appraise\n");
    verify(&server);
}

#[test]
fn a_replay_shows_mail_and_tells_only_when_asked() {
    let server = Server::new().with_stock("stdlib").started();
    let (mut ann, _bob) = (server.create("Ann"), server.create("Bob"));
    for line in ["say hello", "tell bob moonlight", "mail send bob moonlight", "moonlight", "."] {
        ann.send(line);
    }
    ann.until("on its way");
    let tick = (server.status()["tick"].as_u64().unwrap() + 1).to_string();
    server.ctl("@tick step");
    for arguments in ["--player Ann", "--player Bob", "--player Ann --new-packs"] {
        let arguments: Vec<_> = ["replay"].into_iter().chain(arguments.split(' ')).collect();
        let seen = server.run(&arguments).succeeds();
        assert!(seen.contains("hello") && seen.contains("(private)"), "{seen}");
        assert!(!seen.contains("moonlight"), "{seen}");
        assert_has(&server.run(&[&arguments[..], &["--private"]].concat()).succeeds(), "moonlight");
    }
    let (bare, whole) = (Server::new(), Server::new());
    for (copy, flags) in [(&bare, &[][..]), (&whole, &["--private"])] {
        let into = copy.path("then");
        let arguments = ["replay", "--tick", &tick, "--into", into.to_str().unwrap()];
        let said = server.run(&[&arguments[..], flags].concat()).succeeds();
        assert_eq!(said.contains("stdlib:Mailbox"), flags.is_empty(), "{said}");
        for part in ["state", "packs", "manifests", "mudhost.toml"] {
            fs::rename(into.join(part), copy.path(part)).unwrap();
        }
        assert_eq!(state_holds(copy, "moonlight"), !flags.is_empty());
    }
    assert_has(&bare.set("net.color", "false").started().ctl("@examine Bob"), "Account.name");
    verify(&server);
}

#[test]
fn a_copy_of_the_world_has_no_private_value_from_files_or_edits() {
    let server = Server::new().with_stock("stdlib");
    server.write("manifests/bank.toml", "name = 'bank'\nversion = '1.0.0'");
    server.write(
        "packs/bank/data/a.toml",
        "[component.Combination]\n_private = true\nword = ''\n[component.Plate]\nword = ''\n\
        [entity.safe]\nPlate.word = 'brass'\nCombination.word = 'moonlight'\n\
        [entity.vault]\nPlate.word = 'iron'\n",
    );
    let server = server.started();
    server.ctl("@set bank:vault Combination.word starlight");
    server.ctl("@set bank:vault Plate.word steel");
    let tick = (server.status()["tick"].as_u64().unwrap() + 1).to_string();
    server.ctl("@tick step");
    let copy = Server::new();
    let into = copy.path("then");
    server.run(&["replay", "--tick", &tick, "--into", into.to_str().unwrap()]).succeeds();
    for part in ["state", "packs", "manifests", "mudhost.toml"] {
        fs::rename(into.join(part), copy.path(part)).unwrap();
    }
    assert!(!state_holds(&copy, "moonlight") && !state_holds(&copy, "starlight"));
    let file = fs::read_to_string(copy.path("packs/bank/data/a.toml")).unwrap();
    assert!(file.contains("brass") && !file.contains("moonlight"), "{file}");
    let copy = copy.set("net.color", "false").started();
    assert_eq!(copy.pack("bank")["state"], "active");
    assert_has(&copy.ctl("@examine bank:vault"), "steel");
}

#[test]
fn a_private_lines_fault_and_differences_are_shown_only_when_asked() {
    let (server, mut ann, _bob) = shop(Server::new());
    ann.check("confess moonlight", "You confess moonlight.");
    settle(&server);
    server.write("new.so", curios("panic").bytes);
    let rehearse = |flags: &[&str]| server.run(&[&["rehearse", "new.so"], flags].concat()).fails();
    let said = rehearse(&[]);
    assert_has(&said, "curios:command confess: (private)");
    assert!(said.contains("(private, and different)") && !said.contains("moonlight"), "{said}");
    assert_has(&rehearse(&["--private"]), "first in Ann's line `confess moonlight`");

    server.swap(&curios("panic"));
    ann.check("confess moonlight", APOLOGY);
    settle(&server);
    let said = server.run(&["replay"]).succeeds() + &server.log();
    assert!(said.contains("confess: (private)") && !said.contains("moonlight"), "{said}");
    assert_has(&server.run(&["replay", "--save-fault", "a.fault"]).fails(), "add --private");
    server.run(&["replay", "--save-fault", "a.fault", "--private"]).succeeds();
}

#[test]
fn play_is_forgotten_after_its_time() {
    let (mut server, mut ann, _bob) = shop(Server::new());
    ann.ask("appraise whisper-of-treason");
    server.stop();
    assert!(state_holds(&server, "whisper-of-treason"));
    server = server.set("journal.keep_hours", "0.0002").started();
    wait_until("the line to expire", || !server.run(&["replay", "--player", "Ann"]).ok);
    wait_until("its row to be deleted", || {
        let journal = rusqlite::Connection::open(server.path("state/journal.db")).unwrap();
        let query = "SELECT 1 FROM journal WHERE instr(body, CAST('of-treason' AS BLOB))";
        !journal.prepare(query).unwrap().exists([]).unwrap()
    });
    server.stop();
    // SQLite's log has old pages until it is next emptied, which the last to close it does.
    let journal = rusqlite::Connection::open(server.path("state/journal.db")).unwrap();
    journal.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    drop(journal);
    assert!(!state_holds(&server, "whisper-of-treason"));
    server.start();
    server.connect("Ann").check("appraise", "Your idol is worth 4.");
}

#[test]
fn recording_can_be_stopped() {
    let (server, ..) = shop(Server::new().set("journal.keep_hours", "0"));
    assert!(!state_holds(&server, "pocket idol") && !server.path("state/history").exists());
    assert_has(&server.run(&["replay", "--verify"]).fails(), "journal.keep_hours");
    server.write("new.so", curios("panic").bytes);
    assert_has(&server.run(&["rehearse", "new.so"]).succeeds(), "holds no play");
}

#[test]
fn commands_that_have_waited_are_as_private_as_any() {
    let mut server = Server::new().with_stock("stdlib").started();
    let (mut ann, mut bob) = (server.create("Ann"), server.create("Bob"));
    ann.ask("chain");
    ann.send("nod;password hunter-two");
    ann.send("hunter-two;nod");
    ann.send("nod;tell bob moonlight;whisper bob moonlight;say Done;moonlight");
    bob.until("Ann says, \"Done\"");
    ann.until("There is no command `moonlight`.");
    server.stop();
    assert!(!state_holds(&server, "hunter-two"));
    for player in ["Ann", "Bob"] {
        let seen = server.run(&["replay", "--player", player]).succeeds();
        assert!(seen.contains("Done") && !seen.contains("moonlight"), "{seen}");
        assert_has(
            &server.run(&["replay", "--player", player, "--private"]).succeeds(),
            "moonlight",
        );
    }
    verify(&server);
}
