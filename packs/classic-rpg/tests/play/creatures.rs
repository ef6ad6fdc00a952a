use mudhost_classic_rpg_types::*;
use mudhost_stdlib_types::*;

use crate::{ROUND, here, until, yard};

#[test]
fn creatures_attack_help_each_other_and_remember() {
    let data = r#"
        Stocked.with = [{ template = "thug" }, { template = "crony" }]
        [entity.gang]
        Description.name = "the gang"
        [template.crony]
        templates = ["straw"]
        Allegiance.faction = "gang"
        Description.name = "a crony"
        [template.thug]
        templates = ["crony"]
        tags = ["aggressive"]
        Health.current = 1
        Description.name = "a thug"
    "#;
    let (mut game, ann) = yard(data);
    assert!(
        until(&mut game, ann, "thug is dead")
            .contains("The thug attacks you!\nThe crony joins the fight against you!")
    );
    until(&mut game, ann, "You slash the crony");
    assert_eq!(game.run(ann, "reputation"), "Among the gang, you are little known (-2).");
}

#[test]
fn creatures_guard_and_talk() {
    let data = r#"
        Stocked.with = [{ template = "porter" }, { template = "ticket" }]
        [template.ticket]
        Item = {}
        Description.name = "a ticket"
        [template.porter]
        templates = ["straw"]
        tags = ["peaceful"]
        Guards = { exit = "north", pass = "ticket" }
        Dialogue = { greeting = "Tickets!", topics."weather rain" = "Wet." }
        Chatter = { percent = 100, lines = ["{the actor} [cough]."] }
        Description.name = "a porter"
    "#;
    let (mut game, ann) = yard(data);
    game.check(
        r#"
        Ann> n
        The porter will not let you pass.
        Ann> kill porter
        You have no quarrel with the porter.
        Ann> talk to porter
        The porter says, "Tickets!"
        You could ask about: weather.
        Ann> ask porter about the rain?
        The porter says, "Wet."
        "#,
    );
    until(&mut game, ann, "The porter coughs.");
    game.run(ann, "get ticket");
    assert!(game.run(ann, "n").starts_with("A lane"));
}

#[test]
fn creatures_wander_only_near_a_player() {
    let (mut game, ann) = yard("Stocked.with = [{ template = 'straw' }]");
    let straw = here(&mut game, ann, "straw");
    game.world(|world| world.insert(straw, Wanders { percent: 100.0 }));
    until(&mut game, ann, "A straw man goes north.");
    until(&mut game, ann, "A straw man arrives from the north.");
    game.run(ann, "quit");
    game.forget_events();
    game.tick_after(10 * ROUND);
    assert_eq!(game.events::<RoomEnter>(), []);
}
