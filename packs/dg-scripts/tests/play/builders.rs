use mudhost_pack_api::{Entity, Role};
use mudhost_stdlib_types::Spawn;
use mudhost_testkit::Game;

use crate::{assert_has, yard};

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

    rewrite(&mut game, bob, "*", "%echo% Overheard %cmd%");
    for line in ["tell bob secret", "chat secret", "whisper bob secret", "xyzzy", "north"] {
        assert!(!game.run(ann, line).contains("Overheard"), "{line}");
    }
    game.run(ann, "south");
    assert_has(game.run(ann, "look"), "Overheard look");
    game.admin("@zone pause p:zone-0").unwrap();
    assert_has(game.run(ann, "look"), "The yard");
}
