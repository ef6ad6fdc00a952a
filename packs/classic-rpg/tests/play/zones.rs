use mudhost_pack_api::Role;
use mudhost_stdlib_types::Position;

use crate::{until, yard};

#[test]
fn nobody_flees_into_a_closed_zone_or_wakes_in_one() {
    let (mut game, ann) = yard("[entity.den]\nRoom = {}\ntags = ['shrine']\nzone = 'den'");
    for line in
        ["@set lane zone den", "@zone close den", "@set yard Stocked.with [{template='straw'}]"]
    {
        game.admin(line).unwrap();
    }
    game.run(ann, "kill straw");
    let is_barred = (0..100).any(|_| {
        game.tick_after(crate::ROUND);
        game.run(ann, "flee").contains("Every way out is barred")
    });
    assert!(is_barred);
    game.admin("@create p:brute { templates = ['ogre'], Position = 'yard' }").unwrap();
    game.admin("@force brute kill Ann").unwrap();
    let told = until(&mut game, ann, "You wake elsewhere");
    assert!(!told.contains("not open"), "{told}");
    let yard = game.find("p:yard");
    assert_eq!(game.world(|world| Ok(world.target::<Position>(ann))), Some(yard));
}

#[test]
fn a_pack_made_in_the_game_can_have_a_shop_and_a_quest() {
    let (mut game, ann) = yard("");
    let bob = game.join_as("Bob", Role::Builder);
    assert!(game.admin("@zone new mill").unwrap().contains("It depends on classic-rpg, stdlib."));
    game.admin("@grant Bob zone mill").unwrap();
    for (line, part) in [
        ("@dig mill:floor The mill", "in the zone mill:zone"),
        ("@template mill:loaf { Item.value = 0, Description.name = 'a loaf' }", "Made"),
        (
            "@create mill:miller { Npc = {}, Shop.sells = ['loaf'], Description.name = 'a miller' }",
            "Made",
        ),
        ("@set miller Position here", "Changed"),
        (
            "@create mill:errand { Quest.stages = [{ name = 'go', task = 'Go.' }], Description.name = 'Errand' }",
            "Made",
        ),
        ("@link out p:yard oneway", "`@zone need mill p`"),
        ("@zone need mill p", "Only an admin"),
    ] {
        let reply = game.run(bob, line);
        assert!(reply.contains(part), "{line}: {reply}");
    }
    for line in ["@zone need mill p", "@set floor Entrance { target = 'p:yard', exit = 'mill' }"] {
        game.admin(line).unwrap();
    }
    assert!(game.admin("@zone need p mill").unwrap_err().contains("cannot depend"));
    assert!(game.admin("@zone need mill -p").unwrap_err().contains("would spoil `mill:floor`"));
    assert!(game.run(ann, "go mill").contains("not open yet"));
    game.admin("@zone open mill").unwrap();
    game.run(ann, "go mill");
    assert!(game.run(ann, "list").contains("loaf"));
}
