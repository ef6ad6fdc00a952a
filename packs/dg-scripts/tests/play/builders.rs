use mudhost_pack_api::{Entity, Role};
use mudhost_stdlib_types::Spawn;
use mudhost_testkit::Game;

use crate::{assert_has, pack, start, wait, yard};

/// Bob builds zone 0, whose room has the owner's trigger 1.
fn with_builder() -> (Game, Entity, Entity) {
    let (mut game, ann) = yard(&[("room command 100 *", "return 0")]);
    let bob = game.join_as("Bob", Role::Builder);
    game.admin("@grant Bob zone p:zone-0").unwrap();
    (game, ann, bob)
}

fn rewrite(game: &mut Game, bob: Entity, argument: &str, script: &str) {
    let trigger = game.find("p:trigger-1");
    game.world(|world| {
        world.edit_text(bob, trigger, "DgTrigger.argument", argument)?;
        world.edit_text(bob, trigger, "DgSource.text", &script.replace(" ; ", "\n"))
    });
}

#[test]
fn a_builders_edit_gives_the_script_only_the_builders_authority() {
    let (mut game, ann, bob) = with_builder();
    let lantern = game.find("stdlib:lantern");
    game.world(|world| world.call(Spawn { template: lantern, at: ann }));
    for (script, told) in [
        ("nop %actor.level(30)% %actor.str(5)% ; %echo% %actor.level% %actor.gold(3)%", "1 "),
        ("%purge% %actor.inventory% ; %echo% %actor.has_item(lantern)%", "1"),
        ("%force% %actor% drop lantern ; %echo% %actor.has_item(lantern)%", "1"),
        (
            "%door% 100 up room 1 ; %at% 100 %load% mob 2 ; %teleport% guard 100 ; set r 100 ; %echo% [%r.up%] %people.100%",
            "[] 0",
        ),
        (
            "%load% obj 2 %actor% ; %purge% %lastloaded% ; %door% 2 up room 1 ; set r 2 ; %echo% %r.up(vnum)% %actor.has_item(2)%",
            "1 0",
        ),
    ] {
        rewrite(&mut game, bob, "try", script);
        game.read(ann);
        let answer = game.run(ann, "try");
        assert!(answer.starts_with(told), "{script}: {answer}");
    }

    rewrite(&mut game, bob, "@", "%echo% Overheard %arg%");
    assert!(!game.run(bob, "@find guard").contains("Overheard"));
    rewrite(&mut game, bob, "*", "%echo% Overheard %cmd%");
    for line in ["tell bob secret", "chat secret", "whisper bob secret", "xyzzy", "north"] {
        assert!(!game.run(ann, line).contains("Overheard"), "{line}");
    }
    game.run(ann, "south");
    assert_has(game.run(ann, "look"), "Overheard look");
    game.admin("@zone pause p:zone-0").unwrap();
    assert_has(game.run(ann, "look"), "The yard");
}

/// Each line, with a part of its answer.
#[track_caller]
fn converse(game: &mut Game, player: Entity, lines: &[(&str, &str)]) {
    for (line, part) in lines {
        assert_has(game.run(player, line), part);
    }
}

#[test]
fn a_builder_writes_attaches_and_exports_a_trigger() {
    let (mut game, _, bob) = with_builder();
    converse(
        &mut game,
        bob,
        &[
            ("@trigger new 7 mob sneeze", "sneeze"),
            ("@trigger new 7 mob speech", "Made p:trigger-7."),
            ("@trigger set 7 argument hello", "argument \"hello\""),
            ("@trigger set 7 name The answer", "p:trigger-7 The answer (mob speech, number 100"),
            ("@trigger paste all", "a lone ."),
            ("if %actor.is_pc%", ""),
            ("say Well met.", ""),
        ],
    );
    game.drop_link(bob);
    game.restart();
    let (ann, bob) = (game.join("Ann"), game.join_as("Bob", Role::Builder));
    game.run(bob, ".");
    converse(
        &mut game,
        bob,
        &[
            ("@trigger add frobnicate", "Line 3: there is no command `frobnicate`."),
            ("@trigger add end", "line 4"),
            ("@trigger show", "  2   say Well met.\n  3   frobnicate\n    Note: there is no"),
            ("@trigger replace 9 wait 1", "The draft has 4."),
            ("@trigger replace 3 wait 5 s", "not saved"),
            ("@trigger insert 2 set met %actor.name%", "line 5"),
            ("@trigger insert 3 global met", "line 6"),
            ("@trigger edit 1", "is not saved"),
            ("@set trigger-7 DgSource.text halt", "Changed"),
            ("@trigger save", "Somebody has changed"),
            ("@trigger save anyway", "Saved p:trigger-7."),
            ("@undo", ""),
            ("@trigger show 7", "1 halt"),
            ("@trigger save anyway", "Saved p:trigger-7."),
            ("@trigger attach 7 here", "needs `room`"),
            ("@trigger attach 7 Ann", "Only a room"),
            ("@trigger detach 1 room-100", "does not have"),
            ("@trigger attach 7 mob-1", "Attached p:trigger-7 to p:mob-1."),
            ("@trigger list", "argument \"*\")\np:trigger-7 The answer"),
            ("@trigger list guard", "p:trigger-7"),
        ],
    );
    assert_has(game.run(ann, "say hello"), "Well met.");
    converse(
        &mut game,
        bob,
        &[
            ("@trigger show guard", "met = Ann\np:trigger-7 waits at line 5.\n  actor = "),
            ("@trigger forget met guard", "Deleted `met`"),
            ("@trigger forget met guard", "has no variable"),
            ("@trigger forget met Ann", "outside your zones"),
            ("@trigger detach 7 guard", "this one alone"),
        ],
    );
    assert!(!game.run(bob, "@trigger show guard").contains("trigger-7"));

    game.export().unwrap();
    game.restart();
    let entry = game.admin("@json @entry show p:trigger-7").unwrap();
    assert_has(&entry, r#""authority":"p:zone-0""#);
    assert_has(game.admin("@trigger list p:mob-1").unwrap(), "a builder's");
    game.admin("@revoke Bob all").unwrap();
    let bob = game.join_as("Bob", Role::Builder);
    for line in
        ["edit 7", "set 7 number 1", "detach 7 p:mob-1", "trace 7", "resume 7", "new 8 mob act"]
    {
        assert_has(game.run(bob, &format!("@trigger {line}")), "outside your zones");
    }
}

#[test]
fn a_trace_shows_no_private_words() {
    let script = "if %cmd% == spin ; %load% mob 2 ; elseif %cmd% == tell ; set a %arg% ; \
        %force% guard say hm ; return 0 ; wait 1 s ; nop %a% ; end ; return 0 %cmd%";
    let (mut game, ann) =
        yard(&[("room command 100 *", script), ("room speech 0 hm", "nop overheard")]);
    let (bob, _) = (game.join_as("Bob", Role::Builder), game.join("Cy"));
    game.admin("@grant Bob zone p:zone-0").unwrap();
    converse(
        &mut game,
        bob,
        &[("@trigger trace 1", "You trace"), ("@trigger trace 2 on", "You trace")],
    );
    game.run(ann, "look");
    assert_has(game.read(bob), "p:trigger-1, line 1, on The yard: %cmd% == spin is false");
    assert_has(game.run(bob, "@trigger trace"), "line 10, on The yard: return 0");

    assert_has(game.run(ann, "tell cy secret"), "secret");
    let mut seen = game.run(bob, "@trigger show here") + &game.run(bob, "@examine here");
    assert_has(&seen, "waits, after a private line");
    seen += &wait(&mut game, bob, 2);
    assert!(!seen.contains("secret") && !seen.contains("overheard"), "{seen}");
    assert_has(game.run(bob, "@trigger trace"), "Nothing new");
    assert_has(game.run(bob, "tell cy mine"), "set a cy mine");
    game.run(bob, "@trigger trace off");
    game.run(ann, "look");
    assert_eq!(game.read(bob), "");
}

#[test]
fn a_builder_resumes_a_trigger_that_ran_away() {
    let (mut game, ann, bob) = with_builder();
    rewrite(&mut game, bob, "try", &format!("%echo% Off. ; {}", "nop\n".repeat(10_001)));
    assert_has(game.run(ann, "try"), "Off.");
    assert!(!game.run(ann, "try").contains("Off."));
    converse(
        &mut game,
        bob,
        &[("@trigger list", "paused as it ran"), ("@trigger resume 1", "runs again")],
    );
    assert_has(game.run(ann, "try"), "Off.");
}

#[test]
fn a_builders_script_does_no_more_than_a_tree_could() {
    let more = "[entity.relic]\nItem = {}\nDescription.name = 'a relic'\nPosition = 'room-1'\n\
        [template.mob-100]\nNpc = {}\nDescription = { name = 'a hare', keywords = ['hare'] }\n";
    let read = "%echo% [%actor.won%] [%actor.seen%]";
    let triggers = [("room command 100 *", "return 0"), ("room command 100 read", read)];
    let (mut game, ann) = start(&pack(&triggers, more));
    let bob = game.join_as("Bob", Role::Builder);
    let lantern = game.find("stdlib:lantern");
    game.world(|world| world.call(Spawn { template: lantern, at: ann }));
    for line in [
        "@grant Bob zone p:zone-0",
        "@set p:room-1 Room.exits.west p:room-100",
        "@set Ann DgVariables.all [{ name = 'won', value = 'no' }]",
    ] {
        game.admin(line).unwrap();
    }
    game.run(bob, "@trigger trace 1");
    for (script, told, traced) in [
        ("%force% guard say Halt. ; %force% guard nod", "Halt.", ""),
        ("%force% guard get stone", "takes a grey stone", ""),
        ("%force% guard tell ann psst", "", "may not use the command `tell`"),
        ("%force% guard chat psst", "", "may not use the command `chat`"),
        ("%force% guard get relic", "", "only its zone's own things"),
        ("%force% guard west", "", "leave its zone"),
        ("%force% guard mremember %actor% shout psst", "", "remember a command"),
        ("%force% guard mtransform 100", "", "only its zone's own things"),
        ("%load% mob 100 ; %force% hare say psst", "", "only its zone's own things"),
        ("%force% hare west", "", "leave its zone"),
        ("dg_cast 'summon' hare", "", "may not cast `summon`"),
        ("dg_cast 'teleport' hare", "", "may not cast `teleport`"),
        ("dg_cast 'enchant weapon' %actor%", "", "only its zone's own things"),
        ("dg_cast 'armor' %actor% ; %echo% =%actor.affect(armor)%", "=1", ""),
        ("nop %actor.exp(-5)%", "", "only its zone's own things"),
        ("nop %actor.gold(60000)% ; %echo% =%actor.gold(60000)%=", "==", "coins in an hour"),
        ("%load% obj 2 ; nop %lastloaded.cost(60000)%", "", "coins in an hour"),
        ("set won yes ; remote won %actor.id% ; %echo% =%actor.won%", "=yes", ""),
        ("rdelete won %actor.id% ; rdelete won %actor.id% ; %echo% =%actor.won%", "=no", ""),
        ("set seen 1 ; remote seen %actor.id% ; %force% %actor% look", "The yard", ""),
    ] {
        rewrite(&mut game, bob, "try", script);
        let (answer, trace) = (game.run(ann, "try"), game.run(bob, "@trigger trace"));
        assert!(answer.contains(told) && trace.contains(traced), "{script}: {answer}\n{trace}");
        assert!(!told.is_empty() || !answer.contains("psst"), "{script}: {answer}");
    }
    let room = game.run(ann, "look");
    assert!(["guard", "hare", "relic"].iter().all(|it| room.contains(it)), "{room}");
    assert_has(game.run(ann, "read"), "[no] [1]");
    assert_has(game.run(bob, "@trigger show Ann"), "won = no\n  p:zone-0/seen = 1");

    game.admin("@zone budget p:zone-0 entities=10").unwrap();
    rewrite(
        &mut game,
        bob,
        "try",
        &format!("{}%echo% =%findmob.1(2)%", "%load% mob 2 ; ".repeat(20)),
    );
    let answer = game.run(ann, "try");
    assert!(answer.rsplit('=').next().unwrap().parse::<u32>().unwrap() <= 10, "{answer}");

    game.admin("@zone budget p:zone-0 entities=1000").unwrap();
    rewrite(&mut game, bob, "try", &"%load% obj 1 ; ".repeat(500));
    game.run(ann, "try");
    assert_has(game.read(bob), "its zone's budget is spent");
}

#[test]
fn the_owners_script_runs_nothing_that_a_builder_wrote() {
    let script = "set r 2 ; eval a %r.name% ; eval b %r.rank% ; %echo% =%actor.level%";
    let (mut game, ann) = yard(&[("room command 100 try", script)]);
    let bob = game.join_as("Bob", Role::Builder);
    game.admin("@grant Bob zone p:zone-0").unwrap();
    converse(&mut game, bob, &[("@set room-2 Description.name %actor.level(9)%", "Changed")]);
    assert_has(game.run(ann, "try"), "=1");
    let line = "@set room-2 DgVariables.all [{ name = 'rank', value = '%actor.level(9)%' }]";
    converse(&mut game, bob, &[(line, "Changed")]);
    assert_has(game.run(ann, "try"), "=1");
    assert!(!game.run(bob, "@trigger show 1").contains("a builder's"));
    converse(&mut game, bob, &[("@trigger set 1 number 50", "a builder's")]);
}
