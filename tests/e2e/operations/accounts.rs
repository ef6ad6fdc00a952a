use std::fs;

use rustix::process::Signal;

use super::{game, refusal, try_login};
use crate::rig::{Player, Server, assert_has, wait_until};

#[test]
fn a_role_takes_effect_at_once_and_is_stored() {
    let server = game();
    let (mut eve, mut ann) = (server.admin("Eve"), server.create("Ann"));
    assert_has(&ann.ask("@role Ann admin"), "There is no command");
    eve.check("@role ann admin", "Ann has the role admin.");
    ann.hears("Your role is now admin.");
    ann.check("@ban", "There are no bans.");
    assert_has(&server.run(&["account", "list"]).succeeds(), "Ann                       admin");
    server.run(&["account", "role", "Ann", "player"]).succeeds();
    ann.hears("Your role is now player.");
    assert_has(&ann.ask("@ban"), "There is no command");
    eve.check("@role", "Eve                      admin");
}

#[test]
fn the_last_admin_cannot_be_locked_out() {
    let server = game();
    let mut eve = server.admin("Eve");
    assert_has(&eve.ask("@role Eve builder"), "Eve is the last admin");
    assert_has(&server.run(&["account", "role", "Eve", "player"]).fails(), "the last admin");
    for line in ["@ban account Eve", "@delete Eve forever", "@freeze Eve"] {
        assert_has(&eve.ask(line), "An admin cannot be");
    }
    eve.check("@ban name eve", "The name eve is banned.");
    server.connect("Eve").check("@role", "Eve                      admin");
}

#[test]
fn a_granted_command_is_no_way_to_the_rights_of_staff() {
    let server = game();
    let (_eve, mut ann) = (server.admin("Eve"), server.create("Ann"));
    let _others = [server.create("Bob"), server.create("Cat"), server.create("Dan")];
    server.ctl("@grant Cat zone census");
    server.ctl("@role Dan builder");
    assert_has(&refusal(&server, "@grant Ann @role"), "Make them an admin");
    server.ctl("@grant Ann @password");
    for name in ["Eve", "Cat", "Dan"] {
        ann.check(&format!("@password {name}"), "Only an admin can do that to staff.");
    }
    assert_has(&ann.ask("@password Bob"), "The password of Bob is now");
    assert_has(&ann.ask("@kick Bob"), "There is no command");
}

#[test]
fn a_reset_password_works_and_is_written_nowhere() {
    let mut server = crate::rig::Server::new().set("log.level", "trace").started();
    let (mut eve, mut ann) = (server.admin("Eve"), server.create("Ann"));
    assert_has(&eve.ask("@password Ann opensesame"), "Give only the name");
    assert_has(&eve.ask("@JSON @Password Ann opensesame"), "Give only the name");
    assert_has(&refusal(&server, "@password Ann opensesame"), "Give only the name");
    assert_has(&ann.ask("@password Ann opensesame"), "There is no command");
    let said = eve.ask("@password Ann");
    let password =
        said.lines().next().unwrap().strip_prefix("The password of Ann is now: ").unwrap();
    assert_has(&ann.until_closed(), "Your password has been reset");
    assert_eq!(try_login(&server, "connect Ann swordfish"), "Wrong name or password.");
    let mut ann = Player::connect(&server.address);
    ann.ask(&format!("connect Ann {password}"));
    assert_eq!(ann.prompt, "> ");
    assert_has(&server.ctl("@audit"), "Eve done: @password Ann");
    server.stop();
    let files = fs::read_dir(server.path("state")).unwrap().flatten();
    let bytes: Vec<_> = files.flat_map(|it| fs::read(it.path()).unwrap_or_default()).collect();
    let written = server.log() + &String::from_utf8_lossy(&bytes);
    assert!(written.contains("@password Ann (hidden)"));
    assert!(!written.contains("opensesame") && !written.contains(password));
}

#[test]
fn a_character_is_renamed_in_play_or_out_of_it() {
    let server = game();
    let (mut ann, mut bob) = (server.create("Ann"), server.create("Bob"));
    assert_eq!(refusal(&server, "@rename Ann BOB"), "The name BOB is taken.");
    assert_has(&refusal(&server, "@rename Ann me"), "reserved");
    assert_has(&refusal(&server, "@rename Nobody Zed"), "No account is called Nobody");
    assert_eq!(server.ctl("@rename ann Anna"), "Ann is now called Anna.");
    assert_has(&ann.next(), "Your name is now Anna.");
    assert_has(&ann.ask("settings width 70"), "70");
    bob.send("quit");
    bob.until_closed();
    server.ctl("@rename Bob Rob");
    ann.check("heard", "Anna was Ann, Bob Quit, Rob was Bob");
    assert_eq!(try_login(&server, "connect Bob swordfish"), "Wrong name or password.");
    server.connect("Rob");
}

#[test]
fn a_character_is_deleted_only_when_that_is_confirmed() {
    let server = game();
    let (mut ann, mut bob) = (server.create("Ann"), server.create("Bob"));
    server.ctl("@grant Bob @ban");
    assert_has(&refusal(&server, "@delete Bob"), "@delete Bob forever");
    bob.check("@ban", "There are no bans.");
    assert_eq!(server.ctl("@delete bob forever"), "Deleted Bob.");
    assert_eq!(bob.until_closed(), "Your character has been deleted.");
    ann.check("heard", "Bob Kicked, Bob deleted");
    refusal(&server, "@examine *Bob");
    assert_has(&server.create("Bob").ask("@ban"), "There is no command");
}

#[test]
fn a_deletion_that_a_crash_cut_short_is_finished() {
    let mut server = game();
    let _bob = server.create("Bob");
    server.stop_with(Signal::KILL);
    let accounts = rusqlite::Connection::open(server.path("state/accounts.db")).unwrap();
    accounts.execute("DELETE FROM accounts WHERE name = 'Bob'", []).unwrap();
    server.start();
    wait_until("the character to go", || !server.run(&["ctl", "@examine *Bob"]).ok);
    assert_has(&server.ctl("heard"), "Bob deleted");
}

#[test]
fn a_full_disk_delays_a_change_but_gives_no_rights_back() {
    let server = game();
    let (_eve, mut zed, mut ann) = (server.admin("Eve"), server.admin("Zed"), server.create("Ann"));
    let world_host = server.world_host();
    world_host.limit_file_size(Some(0));
    assert_has(&refusal(&server, "@kick Ann"), "cannot save");
    zed.until("the journal cannot be written");
    server.ctl("@kick Ann");
    assert_eq!(ann.until_closed(), "You have been kicked out.");
    assert_has(&server.ctl("@role Zed player"), "The character will follow");
    zed.check("@role Zed admin", "You are not an admin any more.");
    world_host.limit_file_size(None);
    zed.until("Your role is now player.");
    wait_until("the world to miss Ann", || server.ctl("heard") == "Ann LinkLost");
}

#[test]
fn a_password_that_is_being_changed_stays_with_its_account() {
    let server = game();
    let mut ann = server.create("Ann");
    for line in ["password", "swordfish", "marlinspike"] {
        ann.ask(line);
    }
    server.ctl("@rename Ann Anna");
    drop(server.create("Ann"));
    ann.send("marlinspike");
    ann.until("Your password is changed.");
    server.connect("Ann");
    assert_eq!(try_login(&server, "connect Anna swordfish"), "Wrong name or password.");
}

#[test]
fn a_deleted_accounts_hash_is_gone_from_the_file() {
    let mut server = game();
    let _players = ["Ann", "Bob", "Cat"].map(|name| server.create(name));
    let file = server.path("state/accounts.db");
    let database = rusqlite::Connection::open(&file).unwrap();
    let [ann, bob, cat]: [String; 3] = ["Ann", "Bob", "Cat"].map(|name| {
        let query = "SELECT password_hash FROM accounts WHERE name = ?";
        database.query_row(query, [name], |row| row.get(0)).unwrap()
    });
    let holds = |hash| String::from_utf8_lossy(&std::fs::read(&file).unwrap()).contains(hash);
    server.ctl("@delete Ann forever");
    assert_eq!([&ann, &bob].map(holds), [false, true]);

    // As 1.0 deleted them.
    server.stop();
    database.execute("DELETE FROM accounts WHERE name = 'Bob'", []).unwrap();
    assert!(holds(&bob));
    server.start();
    assert_eq!([&bob, &cat].map(holds), [false, true]);
}

#[test]
fn a_password_from_the_command_line_ends_the_sessions_of_the_old_one() {
    let mut server = game();
    let mut ann = server.create("Ann");
    let change = |server: &Server| {
        server.write("password", "a new secret\n");
        let mut command = server.command(&["account", "password", "ann", "--password-stdin"]);
        let output = command.stdin(fs::File::open(server.path("password")).unwrap()).output();
        let output = output.unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    assert_has(&change(&server), "disconnected");
    assert_has(&ann.until_closed(), "your password has been changed");
    assert_eq!(try_login(&server, "connect Ann swordfish"), "Wrong name or password.");
    assert_eq!(change(&server), "Changed the password of ann.\n");
    server.stop();
    assert_eq!(change(&server), "Changed the password of ann.\n");
}
