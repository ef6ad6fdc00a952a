//! What a player from a Diku game types.

use mudhost_classic_rpg_types::*;
use mudhost_stdlib_types::*;
use mudhost_testkit::{Game, json};

use crate::{ROUND, foe_of, health, here, retry, until, yard};

#[test]
fn a_group_assists_rescues_reports_and_splits() {
    let (mut game, ann) = yard(
        r#"
        Stocked.with = [{ template = "straw" }]
        [entity.loot]
        Position = "yard"
        Npc = {}
        Health.max = 1
        Purse.coins = 9
        Stocked.with = [{ template = "stdlib:lantern" }]
        Description.name = "a rat"
        "#,
    );
    let (bob, straw) = (game.join("Bob"), here(&mut game, ann, "straw"));
    for (who, line) in [(ann, "group bob"), (bob, "group ann"), (bob, "autoassist")] {
        game.run(who, line);
    }
    game.run(ann, "murder straw");
    assert_eq!(foe_of(&mut game, bob), None);
    assert!(game.view(bob, "room.things").to_string().contains(r#""assist","rescue""#));
    assert!(game.run(bob, "assist").contains("You attack the straw man!"));
    retry(&mut game, bob, "rescue ann", "You leap in front of Ann!");
    assert_eq!(foe_of(&mut game, straw), Some(bob));
    assert!(game.run(ann, "diagnose").contains("The straw man is at 9"));
    game.world(|world| world.destroy(straw));

    for line in ["autogold", "autosplit", "kill rat"] {
        game.run(ann, line);
    }
    assert!(until(&mut game, bob, "splits").contains("Ann splits 9 coins, and you get 4 coins."));
    assert!(!game.run(ann, "i").contains("lantern"));
    game.read(bob);
    game.check(
        "
        Ann> split 6
        You need 6 coins, and have only 5.
        Ann> split 5 coins
        You split 5 coins, which is 2 coins each.
        Bob| Ann splits 5 coins, and you get 2 coins.
        Ann> report
        You report: 40/40 health, 18/18 mana.
        Bob| Ann reports: 40/40 health, 18/18 mana.
        Ann> ungroup
        You leave the group.
        Bob| Ann leaves the group.
        Ann> split 2
        Nobody of your group is here.
        ",
    );
    assert_eq!([ann, bob].map(|it| game.get::<Purse>(it).unwrap().coins), [3, 6]);
    assert!(game.run(ann, "levels").contains("Level 2: 100 (your next)\n  Level 3: 145\n"));
}

#[test]
fn a_sleeper_cannot_attack_and_is_woken_by_an_attack() {
    let (mut game, ann) = yard("Stocked.with = [{ template = 'straw' }]");
    let straw = here(&mut game, ann, "straw");
    game.run(ann, "sleep");
    assert!(game.run(ann, "bash").starts_with("You are asleep."));
    assert!(game.try_world(|it| it.call(StartFight { attacker: ann, defender: straw })).is_err());
    game.world(|world| world.call(StartFight { attacker: straw, defender: ann }));
    assert_eq!(game.read(ann), "You wake with a start!");
    game.tick_after(ROUND);
    assert!(game.read(ann).starts_with("You scramble to your feet.\nYou: "));
    assert_eq!(game.run(ann, "rest"), "Not in the middle of a fight.");
    // A warrior hits 75% of the time, and always one who is down.
    for _ in 0..20 {
        game.world(|world| world.call(StopFighting { entity: ann }));
        game.tick_after(ROUND);
        game.world(|world| world.insert(straw, Posture::Sleeping));
        assert!(game.run(ann, "kill straw").contains("You slash"));
    }
}

#[test]
fn a_heavy_blow_lands_unless_it_is_dodged_or_its_dealer_is_stunned() {
    let (mut game, ann) = yard(
        r#"
        Stocked.with = [{ template = "ram" }]
        [template.ram]
        templates = ["straw"]
        HeavyBlow = { warning = "It paws.", text = "It butts.", amount = 2, percent = 10, every = 5 }
        "#,
    );
    game.run(ann, "kill straw");
    assert_eq!(game.run(ann, "dodge"), "There is nothing to dodge just now.");
    let straw = json!({ "ref": here(&mut game, ann, "straw").to_string() });
    until(&mut game, ann, "It paws.\nA heavy blow is coming");
    assert_eq!(game.view(ann, "room.things")[0]["actions"][0], "dodge");
    game.act(ann, "dodge", straw);
    until(&mut game, ann, "You leap clear");
    until(&mut game, ann, "It paws.");
    assert!(game.run(ann, "bash").ends_with("the heavy blow never comes."));
    assert!(!until(&mut game, ann, "It paws.").contains("It butts."));
    until(&mut game, ann, "It butts. (6)");
    assert_eq!(health(&mut game, ann), 34.0);
}

#[test]
fn one_who_hides_is_in_no_list_no_sentence_and_no_view() {
    let (mut game, ann) = yard(
        r#"
        [template.wolf]
        templates = ["straw"]
        tags = ["aggressive"]
        "#,
    );
    let (bob, cat) = (game.join("Bob"), game.join("Cat"));
    game.run(cat, "n");
    game.watch(bob);
    retry(&mut game, ann, "hide", "You slip out of sight.");
    game.read(bob);
    for (who, line) in [(bob, "look"), (bob, "where"), (cat, "scan"), (cat, "look south")] {
        assert!(!game.run(who, line).contains("Ann"), "{line}");
    }
    assert_eq!(game.run(bob, "look ann"), game.run(bob, "look zed"));
    assert_eq!(game.view(bob, "room.things"), json!([]));
    retry(&mut game, cat, "track ann", "You find no such trail.");
    retry(&mut game, cat, "track bob", "The trail of Bob leads south.");
    assert!(game.run(bob, "who").contains("Ann") && game.run(bob, "tell ann hi").contains("Ann"));
    game.run(ann, "remove sword");
    assert!(game.read(bob).starts_with("Someone "));

    let (template, at) = (game.find("p:wolf"), game.find("p:yard"));
    game.run(bob, "n");
    let wolf = game.world(|world| world.call(Spawn { template, at }));
    (0..3).for_each(|_| game.tick_after(ROUND));
    assert_eq!(foe_of(&mut game, ann), None);
    game.world(|world| world.destroy(wolf).and(world.tag(cat, "sense-life")));
    assert!(game.run(cat, "scan").contains("Ann"));
    game.run(bob, "s");
    game.run(ann, "say Boo");
    assert_eq!(game.read(bob), "Ann steps out of hiding.\nAnn says, \"Boo\"");

    retry(&mut game, ann, "sneak", "You begin to move silently.");
    game.read(cat);
    game.run(ann, "n");
    assert_eq!([bob, cat].map(|it| game.read(it)), ["", "Ann arrives from the south."]);
}

#[test]
fn a_thief_gets_coins_and_loose_things_or_else_a_fight() {
    let (mut game, ann) = yard(
        r#"
        tags = ["pvp"]
        Stocked.with = [{ template = "mark" }]
        [template.mark]
        templates = ["straw"]
        Purse.coins = 40
        Stocked.with = [{ template = "stdlib:lantern" }, { template = "ring" }]
        [template.ring]
        Item = {}
        tags = ["stealable"]
        Description.name = "a ring"
        "#,
    );
    game.join("Bob");
    assert!(game.run(ann, "steal coins bob").ends_with("from players or their pets."));
    assert!(game.run(ann, "steal lantern from man").ends_with("that you could get at."));
    let mut fights = 0;
    for (line, news) in [("steal gold man", "10 coins"), ("steal ring from straw man", "a ring")] {
        assert!((0..100).any(|_| {
            game.tick_after(2 * ROUND);
            let told = game.run(ann, line);
            assert_eq!(told.contains("catches you stealing"), foe_of(&mut game, ann).is_some());
            fights += usize::from(told.contains("catches"));
            game.world(|world| world.call(StopFighting { entity: ann }));
            told.contains(&format!("You steal {news} from the straw man."))
        }));
    }
    let mark = here(&mut game, ann, "straw");
    assert_eq!([ann, mark].map(|it| game.get::<Purse>(it).unwrap().coins), [10, 30]);
    assert!(fights > 0 && game.run(ann, "i").contains("a ring"));
}

fn in_heronsford(room: &str) -> (Game, mudhost_pack_api::Entity) {
    let config = format!("packs.stdlib.starting_room = 'starter:{room}'");
    let mut game = Game::setup().pack("starter").config(&config).start();
    let ann = game.join("Ann");
    game.world(|world| world.insert(ann, Purse { coins: 500 }));
    game.read(ann);
    (game, ann)
}

#[test]
fn a_lock_is_picked_and_the_scroll_behind_it_recited() {
    let (mut game, ann) = in_heronsford("sack-loft");
    assert_eq!(game.run(ann, "pick up sack"), "You take a flour sack.");
    assert_eq!(game.run(ann, "pick up box"), game.run(ann, "get box"));
    assert!(game.run(ann, "identify box").ends_with("Its lock can be picked."));
    retry(&mut game, ann, "pick the lock", "You pick the lock of the miller's toll box.");
    assert_eq!(game.run(ann, "pick box"), "The miller's toll box isn't locked.");
    for line in ["open box", "get all from box", "autoloot"] {
        game.run(ann, line);
    }
    assert_eq!(game.run(ann, "recite sack"), "There is nothing to recite on the flour sack.");
    assert!(
        game.run(ann, "recite fire rat").contains("the power of a scroll of fire on the fat rat")
    );
    assert!(until(&mut game, ann, "experience").contains("The fat rat is dead!"));
    assert!(!game.run(ann, "i").contains("scroll"));
    assert!(game.run(ann, "loot").ends_with("The dead have nothing to take."));
    game.admin("@teleport Ann to starter:barrow-mouth").unwrap();
    assert!(game.run(ann, "pick down").ends_with("The lock of the bronze hatch can't be picked."));

    game.admin("@teleport Ann to starter:market").unwrap();
    for line in ["buy homecoming", "buy rowan"] {
        game.run(ann, line);
    }
    assert_eq!(
        game.run(ann, "compare staff"),
        "The rowan staff looks better than the notched sword."
    );
    let scroll = here(&mut game, ann, "homecoming").to_string();
    assert!(game.act(ann, "recite", json!({ "ref": scroll })).contains("The shrine of three"));
}

#[test]
fn practice_makes_abilities_stronger_and_knacks_likelier() {
    let (mut game, ann) = in_heronsford("west-lane");
    assert_eq!(game.run(ann, "practice bash"), "There is no trainer here.");
    game.run(ann, "s");
    assert!(game.run(ann, "practice").contains("`practice hide`: rank 0 of 3, works 40% of"));
    assert!(game.run(ann, "practice hide").ends_with("rank 1 of 3. You have 1 practice left."));
    assert!(game.run(ann, "practice").contains("rank 1 of 3, works 52% of"));
    assert!(game.run(ann, "train wits").starts_with("That takes 3, and you have 1 practice."));
    game.world(|world| world.insert(ann, Level { level: 4, experience: 0 }));
    for _ in 0..3 {
        game.run(ann, "practice bash");
    }
    assert_eq!(game.run(ann, "practice bash"), "No trainer can take you further in that.");
    assert!(game.run(ann, "skills").contains("bash (3 mana, every 7 s)"));
    let before = game.get::<Health>(ann).unwrap().max;
    assert!(game.run(ann, "train sta").ends_with("Your stamina rises. You have 1 practice left."));
    assert_eq!(game.get::<Health>(ann).unwrap().max, before + 2.0);
    game.run(ann, "bash scarecrow");
    assert!((game.events::<AbilityUsed>()[0].power - 6.0 * 1.6).abs() < 0.01);
}

#[test]
fn a_pet_fights_obeys_within_limits_and_is_never_lost() {
    let (mut game, ann) = in_heronsford("towpath");
    let bob = game.join("Bob");
    assert!(game.run(ann, "buy terrier").contains("The wiry terrier is yours now."));
    assert!(game.run(ann, "buy mastiff").starts_with("You can keep no more than 1."));
    assert_eq!(game.get(ann), Some(Purse { coins: 460 }));
    assert!(!game.run(ann, "i").contains("terrier"));
    let pet = here(&mut game, ann, "terrier");
    for order in
        ["say hi", "chat hi", "@dig north", "quit", "get all", "order dog sit", "follow bob"]
    {
        let told = game.run(ann, &format!("order terrier {order}"));
        assert!(told.starts_with("That is no order for a pet."), "{order}: {told}");
    }
    assert_eq!(game.run(ann, "order terrier kill bob"), "The wiry terrier can't do that now.");
    for (order, seen) in
        [("sit", "sits"), ("rest", "rest"), ("sleep", "sleep"), ("stand", "stands")]
    {
        let told = game.run(ann, &format!("order terrier {order}"));
        assert!(told.contains(seen), "{order}: {told}");
    }
    for order in ["dodge", "assist me", "rescue me"] {
        let told = game.run(ann, &format!("order terrier {order}"));
        assert_eq!(told, "The wiry terrier can't do that now.", "{order}");
    }
    assert!(game.run(bob, "order terrier sit").ends_with("You have no pet here."));
    assert!(game.run(bob, "kill terrier").ends_with("only in places marked for it."));

    let is_near = |game: &mut Game| game.run(ann, "look").contains("terrier");
    game.run(ann, "order all stay");
    game.run(ann, "n");
    assert!(!is_near(&mut game));
    for line in ["s", "order wiry terrier to follow me", "recall"] {
        game.run(ann, line);
    }
    until(&mut game, ann, "terrier");
    game.run(ann, "quit");
    assert_eq!(game.world(|world| Ok(world.target::<Position>(pet))), None);
    game.restart();
    game.join("Ann");
    for line in ["s", "w", "s"] {
        game.run(ann, line);
    }
    assert!(game.run(ann, "order pet kill scarecrow").contains("You join the fight"));
    assert!(until(&mut game, ann, "experience").contains("terrier"));
    assert!(health(&mut game, pet) > 0.0);
    game.run(ann, "dismiss terrier");
    assert!(!game.world(|world| Ok(world.exists(pet))));
}
