use mudhost_pack_api::Role;
use mudhost_stdlib_types::Health;

use crate::{assert_has, check_scripts, wait, yard};

#[test]
fn telling() {
    let script = "%send% %actor% ~%actor% see |guard cap, &guard says. *click* \\~ @Rred@n ; \
        %echoaround% %actor% ~%actor% nods. ; %asound% A cry. ; %zoneecho% 1 A bell. ; %recho% 2 100 A horn.";
    let (mut game, ann) = yard(&[("mob command 100 cry", script)]);
    let [bob, cat, dan] = ["Bob", "Cat", "Dan"].map(|name| game.join(name));
    game.run(cat, "north");
    let field = game.find("p:room-100");
    game.world(|world| world.call(mudhost_stdlib_types::Teleport { entity: dan, to: field }));
    [ann, bob, cat, dan].into_iter().for_each(|it| drop(game.read(it)));
    assert_eq!(game.run(ann, "cry"), "you see the guard's cap, he says. *click* ~ red\nA bell.");
    let told = [bob, cat, dan].map(|it| game.read(it));
    assert_eq!(told, ["Ann nods.\nA bell.", "A cry.\nA bell.\nA horn.", "A horn."]);
}

#[test]
fn a_creature_loads_moves_and_uses_the_games_commands() {
    check_scripts(
        "mob",
        &[
            (
                "say Halt, %actor.name%! ; em taps %self.hisher% foot. ; xyzzy",
                "The guard says, \"Halt, Ann!\" ; The guard taps his foot.",
            ),
            (
                "%load% obj 2 ; give cap %actor.name% ; %echo% %lastloaded.carried_by.name%",
                "The guard gives a cap to you. ; Ann",
            ),
            (
                "%load% mob 2 ; %load% mob 2 2 ; %load% obj 1 chest ; %echo% %people.1% %people.2% %findobj.1(1)%",
                "3 1 2",
            ),
            (
                "%purge% toad ; %purge% chest ; %purge% %actor% ; %echo% %people.1% %findobj.1(2)%",
                "2 0",
            ),
            (
                "%load% obj 2 ; %load% obj 2 ; %load% obj 1 ; mjunk all.cap ; %echo% %self.inventory.vnum% ; mjunk stone ; %echo% [%self.inventory%]",
                "1 ; []",
            ),
            (
                "%at% 2 %load% obj 2 ; %at% 2 get cap ; %echo% %self.inventory.vnum% %self.room.vnum%",
                "2 1",
            ),
            (
                "mgoto 2 ; %send% %actor% %self.room.vnum% ; %teleport% toad 1 ; mgoto %actor% ; %echo% %people.1%",
                "2 ; 3",
            ),
            (
                "%force% toad mecho Croak. ; %force% %actor% drop cap ; %force% %actor% @role ann admin",
                "Croak. ; You drop a cap.",
            ),
            (
                "%transform% 2 ; %echo% %self.name% %self.hitp% ; %transform% -1 ; %echo% %self.name%",
                "a toad 1000 ; the guard",
            ),
            (
                "%purge% ; %echo% %people.1% [%self.room.contents%] ; %purge% %self% ; %echo% Gone",
                "2 []",
            ),
        ],
    );
}

#[test]
fn a_room_moves_things_and_changes_exits() {
    let (mut game, ann) = check_scripts(
        "room",
        &[
            (
                "%move% stone 2 ; %at% 2 %load% obj 2 ; %echo% %findobj.2(1)% %findobj.2(2)% ; mecho No",
                "1 1",
            ),
            ("%teleport% all 2 ; %send% %actor% %people.2% ; %at% 2 %teleport% all 1", "2"),
            (
                "%door% 1 n purge ; %door% 1 east flags a ; %echo% [%self.north%] %self.east%",
                "[] DOOR",
            ),
            (
                "%door% 1 down flags abc ; %door% 1 down room 100 ; %door% 1 down name hatch iron ; %door% 1 down key 2 ; %door% 1 down desc A shaft. ; %load% obj 2 %actor%",
                "",
            ),
        ],
    );
    assert_has(game.run(ann, "look down"), "A shaft.");
    assert_has(game.run(ann, "down"), "hatch is closed");
    game.run(ann, "unlock iron");
    game.run(ann, "open hatch");
    assert_has(game.run(ann, "down"), "A far field");
}

#[test]
fn harm_and_magic() {
    let (mut game, ann) = yard(&[
        ("room command 100 ouch", "%damage% %actor% %arg%"),
        (
            "room command 100 ward",
            "dg_cast 'armor' %actor% ; dg_affect %actor% maxhit 10 1 ; %echo% Warded %actor.affect(armor)%",
        ),
        ("mob command 100 insult", "mkill %actor% ; %echo% %self.fighting.name%"),
    ]);
    let health = |game: &mut mudhost_testkit::Game| game.get::<Health>(ann).unwrap();
    let whole = health(&mut game).max;
    game.run(ann, "ouch 9");
    game.run(ann, "ouch -4");
    assert_eq!(health(&mut game).current, whole - 5.0);
    // A trap that takes all of somebody's health only stuns them.
    game.run(ann, &format!("ouch {}", whole + 5.0));
    assert_eq!(health(&mut game).current, 1.0);
    assert_has(game.run(ann, "ouch 12") + &wait(&mut game, ann, 1), "dead");
    assert_has(game.run(ann, "ward"), "Warded 1");
    assert!(health(&mut game).max > whole);
    wait(&mut game, ann, 80);
    assert_eq!(health(&mut game).max, whole);
    assert!(game.run(ann, "insult").lines().any(|it| it == "Ann"));
}

#[test]
fn a_creatures_lines_are_read_as_tbamud_reads_them() {
    check_scripts(
        "mob",
        &[
            ("'Halt. ; :lifts $s cap.", "The guard says, \"Halt.\" ; The guard lifts his cap."),
            ("kis %actor%", "The guard kisses you on the cheek."),
            (
                "tell %actor.name% Psst. ; whisper %actor% Hush.",
                "The guard tells you, \"Psst.\" ; The guard whispers to you, \"Hush.\"",
            ),
            (
                "%load% obj 2 ; %load% obj 1 ; mjunk cap ; %load% obj 2 ; %echo% %self.inventory.vnum% ; mjunk all",
                "2",
            ),
            ("%load% mob 2 ; %echo% %self.room.people.name% ; %purge% toad", "a toad"),
            ("dg_affect %self% hide on 1 ; say Boo.", "The guard says, \"Boo.\""),
            (
                "%load% mob 2 ; dg_affect toad invis on 1 ; dg_affect toad hide on 1 ; %force% toad say Boo.",
                "Someone says, \"Boo.\"",
            ),
        ],
    );
}

#[test]
fn a_creature_forgets_logs_and_hunts() {
    let (mut game, ann) = yard(&[
        (
            "mob command 100 pardon",
            "mremember %actor% say You! ; mforget %actor% ; %log% Pardoned.",
        ),
        ("mob command 100 taunt", "mremember %actor% say Again! ; wait 2 s ; mhunt %actor%"),
    ]);
    let (root, trigger) = (game.join_as("Root", Role::Admin), game.find("p:trigger-1"));
    game.admin(&format!("@poke {root} DgTracing {trigger}")).unwrap();
    game.run(ann, "pardon");
    assert_has(game.read(root), "on the guard: Pardoned.");
    game.run(ann, "north");
    assert!(!game.run(ann, "south").contains("You!"));
    game.run(ann, "open gate");
    game.run(ann, "taunt");
    game.run(ann, "north");
    assert_has(wait(&mut game, ann, 25), "Again!");
}
