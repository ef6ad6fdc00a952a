use mudhost_pack_api::Role;
use mudhost_stdlib_types::Pay;

use crate::{assert_has, pack, start, until, wait, yard};

#[test]
fn walking_sets_off_triggers_in_tbamuds_order() {
    let (mut game, ann) = yard(&[
        ("mob leave", "%send% %actor% mob leave %direction%"),
        ("room leave", "%send% %actor% room leave"),
        ("object leave", "%send% %actor% object leave"),
        ("room enter", "%send% %actor% enter %direction% %actor.room.vnum%"),
        ("mob greet", "%send% %actor% greet %direction% ; mremember %actor%"),
        ("mob greet_all", "%send% %actor% greet all"),
        ("mob memory", "%send% %actor% memory"),
        ("mob act 0 has arrived", "%send% %actor% %arg%"),
        ("mob entry", "%echo% entry %self.room.vnum% %self.next_in_room.name%"),
        ("room command 100 shoo", "%force% guard %arg%"),
    ]);
    assert!(
        game.run(ann, "north").starts_with("mob leave north\nroom leave\nobject leave\nThe lane")
    );
    let told = game.run(ann, "south");
    assert!(told.starts_with("enter north 1\nThe yard"), "{told}");
    assert!(told.ends_with("\nAnn has arrived.\ngreet north\ngreet all\nmemory"), "{told}");
    let bob = game.join("Bob");
    assert_has(game.read(bob), "greet none");
    game.run(bob, "north");
    game.run(ann, "shoo north");
    assert_has(game.read(bob), "entry 2 Bob");
}

#[test]
fn returning_0_stops_the_deed_and_keeps_what_the_script_did() {
    // Each starts where the one before it has left off.
    let cases = [
        ("mob leave", &["north"][..], "look", "The yard"),
        ("room enter", &["north", "south"], "look", "The lane"),
        ("mob greet", &["south"], "look", "The lane"),
        ("room door", &["south", "open gate"], "east", "closed"),
        ("mob door", &["open gate"], "east", "closed"),
        ("object get", &["get stone"], "look", "stone"),
        ("object drop", &["get stone", "drop stone"], "inventory", "stone"),
        ("room drop", &["drop stone"], "inventory", "stone"),
        ("object give", &["give stone guard"], "inventory", "stone"),
        ("mob receive", &["give stone guard"], "inventory", "stone"),
        ("object wear", &["hold stone"], "inventory", "stone"),
        ("object remove", &["hold stone", "remove stone"], "equipment", "stone"),
    ];
    let scripts = cases.map(|(head, ..)| {
        format!("if %global.armed% == {head} ; %send% %actor% No. ; return 0 ; end")
    });
    let triggers = Vec::from_iter(cases.iter().zip(&scripts).map(|(case, it)| (case.0, &**it)));
    let (mut game, ann) = yard(&triggers);
    for (head, lines, after, seen) in cases {
        let armed = format!("[{{ name = 'armed', value = '{head}' }}]");
        game.admin(&format!("@poke p:room-0 DgVariables.all {armed}")).unwrap();
        let told = lines.iter().map(|line| game.run(ann, line)).last().unwrap();
        assert!(
            told == "No." || head == "mob greet" && told.contains("No.\nThe lane"),
            "{head}: {told}"
        );
        assert_has(game.run(ann, after), seen);
    }
}

#[test]
fn commands_speech_deeds_and_gifts() {
    let (mut game, ann) = yard(&[
        (
            "room command 100 l",
            "if %cmd.mudcommand% == look && %arg% == stone ; %echo% Shiny. ; else ; return 0 ; end",
        ),
        ("object command 1 rub", "%echo% Worn."),
        ("object command 2 rub", "%echo% Carried."),
        ("mob speech 1 hail \"good day\"", "%echo% Heard %speech%"),
        ("room speech 0 open sesame", "%echo% Rumble."),
        ("mob act 1 bows", "%echo% %actor.name% %victim.vnum%"),
        ("mob receive", "%echo% Got %object.shortdesc%"),
        ("mob bribe 5", "%echo% Paid %amount% %self.gold%"),
        ("room login", "%send% %actor% Welcome."),
    ]);
    let click = game
        .view(ann, "room.things")
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["name"] == "a grey stone")
        .unwrap()["ref"]
        .clone();
    for line in ["lo stone".into(), format!("look {}", click.as_str().unwrap())] {
        assert_eq!(game.run(ann, &line), "Shiny.");
    }
    assert_has(game.run(ann, "look"), "The yard");
    assert!(!game.run(ann, "rub").contains("Carried"));
    game.run(ann, "get stone");
    assert_eq!(game.run(ann, "rub"), "Carried.");
    game.run(ann, "hold stone");
    assert_eq!(game.run(ann, "rubber"), "Worn.");
    assert_has(game.run(ann, "say A good day to you!"), "Heard A good day to you!");
    assert!(!game.run(ann, "say hailstones, open it").contains('\n'));
    assert_has(game.run(ann, "say Open sesame."), "Rumble.");
    assert_has(game.run(ann, "bow guard"), "\nAnn 1");
    game.run(ann, "remove stone");
    assert_eq!(
        game.run(ann, "give stone guard"),
        "Got a grey stone\nYou give a grey stone to the guard."
    );
    game.world(|world| world.call(Pay::to(ann, 9)));
    assert!(!game.run(ann, "give 4 coins guard").contains("Paid"));
    assert_has(game.run(ann, "give 5 coins guard"), "Paid 5 16");
    let bob = game.join("Bob");
    assert_has(game.read(bob), "Welcome.");
}

#[test]
fn fights_spells_and_drinks() {
    let more = "[entity.well]\nPosition = 'room-1'\nDescription.name = 'a well'\nFountain.liquid = 'stdlib:water'\n\
        DgAttached.triggers = ['trigger-7']";
    let (mut game, ann) = start(&pack(
        &[
            ("mob fight", "%echo% Fight %actor.name%"),
            ("mob damage", "return 400"),
            ("mob hit_percent 30", "%echo% Low %self.hitp%"),
            ("mob death", "%echo% Slain by %actor.name%"),
            ("mob cast", "%echo% Cast %spellname% %spell% ; return 0"),
            (
                "room command 100 zap",
                "dg_cast 'armor' guard ; set g guard ; %echo% %g.affect(armor)%",
            ),
            ("-object consume", "%echo% No %command%. ; return 0"),
            ("room cast", "if %object% ; %echo% Room %object.vnum% ; end"),
            ("object cast", "%echo% Object %spellname% ; return 0"),
            ("room command 100 hallow", "dg_cast 'bless' stone"),
        ],
        more,
    ));
    assert_eq!(game.run(ann, "zap"), "Cast armor 1\n0");
    assert_eq!(game.run(ann, "hallow"), "Room 1\nObject bless");
    assert_eq!(game.run(ann, "drink well"), "No drink.");
    let told = game.run(ann, "kill guard") + &wait(&mut game, ann, 60);
    ["Fight Ann", "Low 200", "Slain by Ann"].iter().for_each(|it| assert_has(&told, it));
    assert!(!told.contains("Low 600"));
}

#[test]
fn the_clock_sets_off_triggers_only_near_players() {
    let (mut game, ann) = yard(&[
        ("mob random", "eval n %n% + 1 ; global n"),
        ("room random+global", "eval n %n% + 1 ; global n"),
        ("room reset", "eval resets %resets% + 1 ; global resets"),
        ("mob load", "set born %self.room.vnum% ; global born"),
        ("object load", "otimer 2"),
        ("object timer", "%echo% Crack. ; %transform% 2"),
        ("room time 9", "%echo% Hour %time%"),
        ("mob time 9", "%echo% The guard's %time%"),
        ("room command 100 count", "set g guard ; %echo% %g.n% %n% %resets% %g.born%"),
        ("room command 100 away", "%teleport% %actor% 100 ; wait 26 s ; %teleport% %actor% 1"),
    ]);
    wait(&mut game, ann, 26);
    assert_eq!(game.run(ann, "count"), "2 2 1 1");
    game.run(ann, "away");
    wait(&mut game, ann, 26);
    assert_eq!(game.run(ann, "count"), "2 4 1 1");
    assert_has(until(&mut game, ann, "Crack."), "Crack.");
    assert_has(game.run(ann, "get cap"), "You take a cap");
    let admin = game.join_as("Root", Role::Admin);
    game.run(admin, "@zone reset p:zone-0");
    assert!(game.run(ann, "count").ends_with(" 2 1"));
    assert_has(until(&mut game, ann, "Hour 9"), "The guard's 9");
}

#[test]
fn an_objects_clock_and_a_global_creatures_run_in_an_empty_zone() {
    let (mut game, ann) = yard(&[
        ("object random", "%recho% 100 100 Hum."),
        ("object time 9", "%recho% 100 100 Chime."),
        ("mob random+global", "%recho% 100 100 Cough."),
        ("room command 100 away", "%teleport% %actor% 100"),
    ]);
    game.run(ann, "away");
    let told = wait(&mut game, ann, 13);
    assert!(told.contains("Hum.") && told.contains("Cough."), "{told}");
    until(&mut game, ann, "Chime.");
}

#[test]
fn act_triggers_know_tbamuds_words() {
    let (mut game, ann) = yard(&[
        ("mob act 0 kisses you.", "%echo% Blush."),
        ("mob act 0 bell rings", "%echo% Heard: %arg%"),
        ("mob act 0 has left the game.", "%echo% Farewell, %actor.name%."),
        ("room command 100 ring", "%echo% a bell rings for $n, at $$1."),
    ]);
    assert_has(game.run(ann, "kiss guard"), "Blush.");
    assert_has(game.run(ann, "ring"), "Heard: A bell rings for Ann, at $1.");
    let bob = game.join("Bob");
    game.run(bob, "quit");
    assert_has(game.read(ann), "Farewell, Bob.");
}

#[test]
fn a_spell_that_has_no_effect_does_not_undo_its_cast_trigger() {
    let (mut game, ann) = crate::yard(&[
        ("room cast", "%echo% The air shivers."),
        ("room command 100 zap", "dg_cast 'animate dead' %actor%"),
    ]);
    assert_eq!(game.run(ann, "zap"), "The air shivers.");
}
