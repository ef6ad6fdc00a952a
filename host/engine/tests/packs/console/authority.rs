use mudhost_pack_api::Role;
use mudhost_testkit::Game;

use super::{admin, json, start, value};
use crate::assert_has;

fn staff_commands(game: &mut Game) -> Vec<String> {
    let help = game.admin("help").unwrap();
    help.split_whitespace().filter(|word| word.starts_with('@')).map(Into::into).collect()
}

#[test]
fn a_player_is_refused_every_staff_command_and_each_try_is_audited() {
    let (mut game, _) = start();
    let (ann, commands) = (game.join("Ann"), staff_commands(&mut game));
    for expected in ["@purge", "@set", "@tree", "@json", "@smite", "@enrich"] {
        assert!(commands.iter().any(|it| it == expected), "{commands:?}");
    }
    for command in &commands {
        for line in [command.clone(), format!("{} me", &command[..3]), format!("@json {command}")] {
            assert_has(game.run(ann, &line), &["There is no command"]);
        }
        assert_has(game.run(ann, &format!("help {command}")), &["There is no help"]);
    }
    let log = game.admin("@audit 1000 ann").unwrap();
    commands.iter().for_each(|it| assert_has(&log, &[&format!("Ann denied: {it}\n")]));
    assert!(!log.contains("Ann done") && !log.contains("Ann failed"), "{log}");
}

#[test]
fn the_audit_log_has_what_was_done_and_what_failed_across_a_restart() {
    let (mut game, bob) = start();
    for line in ["@set grak Gold 1", "wave", "@set grak Gold x", "@enrich grak", "@purge town"] {
        game.run(bob, line);
    }
    admin(&mut game, "@reload");
    game.restart();
    let log = game.admin("@audit").unwrap().replace("2030-01-01T00:00:00Z ", "");
    assert_eq!(
        log,
        "(ctl) done: @grant Bob zone town\nBob done: @set grak Gold 1\nBob failed: @set grak Gold x\n\
         Bob done: @enrich grak\nBob denied: @purge town\n(ctl) done: @reload"
    );
}

#[test]
fn a_builder_changes_only_what_is_in_their_zones() {
    let (mut game, _) = start();
    let cat = game.join_as("Cat", Role::Builder);
    assert_has(game.run(cat, "@set mill-yard Gold 1"), &["outside your zones"]);
    admin(
        &mut game,
        "@grant Cat zone town:mill-\n@spawn goblin\n@set it Gold 3\n@set square Gold 2",
    );
    game.run(cat, "@select where Gold=3");
    for line in [
        "@set square Gold 1",
        "@set it Gold 1",
        "@poke me Gold 1",
        "@unset grak At",
        "@tag goblin tame",
        "@destroy grak",
        "@spawn goblin",
        "@create town:inn",
        "@create town:mill-rat { At = 'square' }",
        "@set mill-yard At square",
        "@template rules:mill-x",
        "@enrich square",
        "@plant town:oak",
        "@edits drop square",
        "@tree new town:trap",
        "@tree open taunt",
        "@tree destroy taunt",
        r#"@tree save {"key": "town:mill-t", "tree": {"on": "Used.thing", "for": "goblin", "do": []}}"#,
    ] {
        assert_has(game.run(cat, line), &["outside your zones"]);
    }
    let for_all = r#"@tree save {"key": "town:mill-t", "tree": {"on": "Used", "do": []}}"#;
    assert_has(game.run(cat, for_all), &["needs a `for`"]);
    assert_eq!(json(&mut game, "@edits").as_array().unwrap().len(), 1);
    for line in
        ["@template town:mill-rat goblin", "@spawn mill-rat", "@set it At mill-yard", "@enrich it"]
    {
        game.run(cat, line);
    }
    assert_eq!(json(&mut game, "@find At=mill-yard Gold=99 is=mill-rat")["count"], 1);
    admin(&mut game, "@revoke Cat zone town:mill-");
    assert_has(game.run(cat, "@destroy it"), &["outside your zones"]);
}

#[test]
fn a_grant_gives_one_command_and_no_more() {
    let (mut game, _) = start();
    game.join("Ann");
    game.join_as("Eve", Role::Admin);
    admin(&mut game, "@grant Ann @smite\n@grant Bob @force");
    game.admin("@grant Bob @grant").unwrap_err();
    game.check(
        "
        Ann> @smite
        Smitten.
        Bob| Smitten.
        Eve| Smitten.
        Ann> @examine me
        There is no command `@examine`. Type `help` for a list.
        Bob> @force Ann wave
        A wave.
        Done.
        Ann| Bob makes you: wave
        Ann| A wave.
        Eve| A wave.
        Bob> @force Ann @smite
        *Ann could not: `@smite` works only when it is typed by itself.
        Bob> @force Eve wave
        `*Eve` outranks you.
        Eve> @revoke Ann @smite
        Ann (player). Commands: none. Zones: none
        Ann> @smite
        There is no command `@smite`. Type `help` for a list.
        ",
    );
}

#[test]
fn a_builder_cannot_borrow_an_admins_role() {
    let (mut game, bob) = start();
    let eve = game.join_as("Eve", Role::Admin);
    assert_has(game.run(bob, "@set me Account.role admin"), &["outside your zones"]);
    assert_has(game.run(eve, "@set Bob Account.role admin"), &["Only the host writes"]);
    assert_has(game.run(bob, "@json @grant Bob @purge"), &["There is no command"]);
    game.run(bob, "@alias up @grant Bob @purge");
    assert_has(game.run(bob, "up"), &["There is no command"]);
    game.run(bob, "@tree new town:trap Used.thing square");
    game.run(bob, "@tree add write entity=$user component=Account field=role value=admin");
    assert_has(game.run(bob, "@tree save"), &["only the host writes `Account`"]);
    for stolen in ["@smite", "@grant Bob @purge", "@alias wave @smite"] {
        game.run(bob, "@tree delete 1");
        game.run(bob, &format!("@tree add perform who=$user line=\"{stolen}\""));
        assert_has(game.run(bob, "@tree try user=Eve"), &["works only when it is typed"]);
        assert_has(game.run(bob, "@tree save"), &["is live"]);
        assert_has(game.run(eve, "use square"), &["works only when it is typed"]);
    }
    admin(
        &mut game,
        "@template town:curse\n@set Eve templates curse\n@tree new town:curse LineTyped curse
        @tree add alter field=line value=@smite\n@tree save",
    );
    assert_has(game.run(eve, "wave"), &["`@smite` works only when it is typed"]);
    assert_eq!(game.run(eve, "@tree destroy curse"), "Destroyed the tree town:curse.");
    assert_eq!(value(&mut game, "Bob", "Account.role"), "builder");
    assert_eq!(json(&mut game, "@grant Bob")[0]["commands"], serde_json::json!([]));
}

#[test]
fn an_alias_carries_its_owners_role() {
    let (mut game, _) = start();
    game.check(
        "
        Bob> @alias pay @set $* Gold 5
        pay: @set $* Gold 5
        Bob> pay grak
        Changed town:grak.
        Bob> @alias quit wave
        `quit` is one of the host's commands.
        ",
    );
    assert_has(game.admin("@audit").unwrap(), &["Bob done: @set grak Gold 5"]);
}

#[test]
fn a_fault_for_a_builders_thing_does_not_send_a_new_build_back() {
    let build = |version: u32| {
        let register = format!(
            r#"pack.component::<Dud>();
            command(pack, "version", |_, _| Ok({version}));
            pack.system("fuses", |world, _| {{
                for dud in world.query::<()>().with::<Dud>().entities() {{
                    world.work_for(dud);
                    world.isolate(|_| fault("a dud"));
                }}
                Ok(())
            }});"#
        );
        crate::pack("p", "#[Component] struct Dud {}", &register)
    };
    let mut game = crate::faulty_game(&[&build(1)]);
    let bob = game.join_as("Bob", Role::Builder);
    admin(&mut game, "@grant Bob zone p");
    game.swap(&build(2)).unwrap();
    game.run(bob, "@create p:bobs { Dud = {} }");
    game.ticks(5);
    assert_has(game.notices().concat(), &["a dud"]);
    assert_eq!(game.admin("version").unwrap(), "2");
    admin(&mut game, "@create p:owners { Dud = {} }");
    game.ticks(5);
    assert_eq!(game.admin("version").unwrap(), "1");
}
