use std::{fs, time::Duration};

use mudhost_classic_rpg_types::FindShrine;
use mudhost_stdlib_types::{Health, Position, Purse};
use serde_json::json;

use super::{Mill, assert_has};

#[test]
fn a_tree_hurts_heals_moves_rewards_and_talks_to_a_visitor() {
    let mut mill = Mill::new();
    mill.give_ann("wand");
    mill.enchant(json!([
        { "not": { "has_tag": { "entity": "$user", "tag": "invulnerable" } }, "refusal": "Again?" },
        { "damage": { "target": "$user", "amount": 10 } },
        { "heal": { "target": "$user", "amount": 4 } },
        { "give_money": { "to": "$user", "coins": 30 } },
        { "give_item": { "to": "$user", "template": "egg" } },
        { "timed_effect": { "target": "$user", "template": "itch", "seconds": 60 } },
        { "timed_effect": { "target": "$user", "template": "classic-rpg:blessed", "seconds": 60 } },
        { "start_quest": { "player": "$user", "quest": "errand" } },
        { "add_tag": { "entity": "$user", "tag": "invulnerable" } },
        { "teleport": { "entity": "$user", "to": "yard" } },
        { "tell": { "to": "$user", "text": "Off you go." } },
    ]));
    let Mill { game, ann, .. } = &mut mill;
    let coins = game.get::<Purse>(*ann).unwrap_or_default().coins;
    assert_has(game.run(*ann, "use wand"), "Off you go.");
    let health = game.get::<Health>(*ann).unwrap();
    assert_eq!(health.current, health.max - 6.0);
    assert_eq!(game.get::<Purse>(*ann).unwrap().coins, coins + 30);
    assert_eq!(game.world(|it| Ok(it.target::<Position>(*ann))), Some(game.find("p:yard")));
    // The tag is the zone's own, and means nothing to the game's rules.
    assert_eq!(game.run(*ann, "use wand"), "Again?");
    assert!(!game.world(|it| Ok(it.has_tag(*ann, "invulnerable"))));
}

#[test]
fn what_no_run_may_do_is_a_mistake_when_it_is_saved() {
    let mut mill = Mill::new();
    for (node, why) in [
        (json!({ "destroy": "stdlib:inn" }), "`stdlib:inn` is not one of the zone's things"),
        (json!({ "destroy": "classic-rpg:rules" }), "is not one of the zone's things"),
        (json!({ "destroy": "rat" }), "`p:rat` is a template"),
        (json!({ "damage": { "target": "farmer", "amount": 1 } }), "neither the zone's nor"),
        (json!({ "perform": { "actor": "$user", "line": "drop all" } }), "can use `perform`"),
        (json!({ "take_item": { "from": "$user", "item": "egg" } }), "outside the zone"),
        (json!({ "check": "$user.Secret.word == ''" }), "`Secret` is private"),
        (
            json!({ "timed_effect": { "target": "$user", "template": "gag", "seconds": 1 } }),
            "only an admin's tree can give",
        ),
        (
            json!({ "timed_effect": { "target": "$user", "template": "wand", "seconds": 1 } }),
            "holds `stdlib:",
        ),
        (
            json!({ "timed_effect": { "target": "$user", "template": "itch", "seconds": 9999 } }),
            "`seconds` above 3600",
        ),
    ] {
        let tree = json!({ "on": "ItemUsed.item", "for": "wand", "do": [node] });
        assert_has(mill.offer(mill.bob, "zap", tree), why);
    }
    for event in ["LineTyped", "CommandUnknown", "Speaking", "NameAsked", "HelpAsked"] {
        let tree = json!({ "on": event, "for": "itch", "do": [{ "cancel": true }] });
        assert_has(mill.offer(mill.bob, "spy", tree), &format!("`{event}` is private"));
    }
    let alter = json!({ "alter": { "field": "hour", "value": 3 } });
    let tree = json!({ "on": "HourStruck", "for": "loft", "do": [alter] });
    assert_has(mill.offer(mill.bob, "clock", tree), "`HourStruck` is the whole game's");
}

#[test]
fn authority_follows_calls_delays_and_inheritance() {
    let mut mill = Mill::new();
    mill.give_ann("wand");
    mill.admin("@set it Pointer.a p:plough");
    let what = json!({ "what": "$self.Pointer.a" });
    mill.enchant(json!([
        { "after": { "seconds": 1, "tree": "wreck", "with": what } },
        { "not": { "call": { "tree": "wreck", "with": what } } },
        { "tell": { "to": "$user", "text": "Nothing gives." } },
    ]));
    assert_eq!(mill.game.run(mill.ann, "use wand"), "Nothing gives.");
    mill.game.restart();
    mill.game.tick_after(Duration::from_secs(2));

    let (bob, ann) =
        (mill.game.join_as("Bob", mudhost_pack_api::Role::Builder), mill.game.join("Ann"));
    (mill.bob, mill.ann) = (bob, ann);
    mill.build("@template p:rod { templates = ['doom'], Pointer.a = 'plough' }\n@spawn p:rod");
    let told = mill.game.run(bob, "use rod");
    assert_has(&told, "It hums.");
    assert_has(told, "`p:plough` is not one of the zone's things");
    assert_eq!(mill.count("plough Charges"), 1);

    // The owner's gag does nothing through an effect of Bob's.
    mill.build("@set p:itch templates gag");
    mill.enchant(
        json!([{ "timed_effect": { "target": "$user", "template": "itch", "seconds": 60 } }]),
    );
    mill.game.run(ann, "use wand");
    assert_has(mill.game.run(ann, "score"), "itching");

    // The owner's own rod still works.
    mill.admin("@select where is=p:rod sort=entity\n@destroy it");
    mill.give_ann("doom");
    mill.admin("@set it Pointer.a p:plough");
    mill.game.run(ann, "use rod");
    assert_eq!(mill.count("plough Charges"), 0);
}

#[test]
fn an_export_keeps_the_authority_and_only_an_admin_who_says_so_raises_it() {
    let mut mill = Mill::new();
    mill.give_ann("wand");
    mill.admin("@set it Pointer.a p:plough");
    let tree = |authority| {
        let nodes = json!([{ "destroy": "$self.Pointer.a" }]);
        json!({ "on": "ItemUsed.item", "for": "wand", "do": nodes, "authority": authority })
    };
    for claimed in [json!("*"), json!("p"), json!("p:farm"), json!("p:mill-x"), json!(null)] {
        assert_has(mill.offer(mill.bob, "zap", tree(claimed)), r#""authority":"p:mill""#);
    }
    assert_has(mill.admin("@revoke Bob all"), "The trees of p:mill run on.");
    mill.game.export().unwrap();
    mill.game.rescan();
    assert_eq!(mill.json("@edits"), json!([]));
    let file = fs::read_to_string(mill.game.folder().join("packs/p/data/built.toml")).unwrap();
    assert_has(file, "authority = \"p:mill\"");
    let mut reworded = tree(json!(null));
    (reworded["doc"], reworded["zone"]) = ("Looked over.".into(), "mill".into());
    assert_has(mill.offer(mill.eve, "zap", reworded.clone()), r#""authority":"p:mill""#);
    mill.game.run(mill.ann, "use wand");
    assert_eq!(mill.count("plough Charges"), 1);

    reworded["authority"] = "*".into();
    assert!(!mill.offer(mill.eve, "zap", reworded).contains("authority"));
    mill.game.run(mill.ann, "use wand");
    assert_eq!(mill.count("plough Charges"), 0);
    assert_eq!(mill.game.verify(), Ok(()));
}

#[test]
fn outside_its_zone_a_thing_holds_nobody_and_hurts_only_its_user() {
    let mut mill = Mill::new();
    mill.give_ann("wand");
    let stop = json!([{ "fail": true, "refusal": "Stuck." }]);
    mill.save("hold", json!({ "on": "Walking.entity", "for": "itch", "do": stop }));
    mill.save("curse", json!({ "on": "ItemDropped.item", "for": "wand", "do": stop }));
    mill.enchant(json!([
        { "timed_effect": { "target": "$user", "template": "itch", "seconds": 600 } },
        { "damage": { "target": "$target", "amount": 5 }, "refusal": "It fizzles." },
    ]));
    let Mill { game, ann, eve, .. } = &mut mill;
    game.run(*ann, "use wand on bob");
    assert_eq!([game.run(*ann, "down"), game.run(*ann, "drop wand")], ["Stuck.", "Stuck."]);
    game.admin("@teleport Ann to p:yard").unwrap();
    game.read(*ann);
    for target in ["eve", "farmer"] {
        assert_eq!(game.run(*ann, &format!("use wand on {target}")), "It fizzles.");
    }
    let health = game.get::<Health>(*eve).unwrap();
    assert_eq!(health.current, health.max);
    assert_has(game.run(*ann, "drop wand"), "You drop");
    assert_has(game.run(*ann, "up"), "A loft");
}

#[test]
fn data_reaches_no_further_than_trees() {
    let mut mill = Mill::new();
    mill.give_ann("wand");
    mill.enchant(
        json!([{ "timed_effect": { "target": "$user", "template": "itch", "seconds": 60 } }]),
    );
    mill.game.run(mill.ann, "use wand");
    mill.admin("@set p:loft Entrance { target = 'yard', exit = 'mill' }");
    mill.build("@spawn p:rat");
    mill.game.read(mill.eve);
    for (line, why) in [
        ("@set p:itch Health.max 1", "holds `stdlib:Health`"),
        ("@tag p:itch invulnerable", "holds `tag:invulnerable`"),
        ("@poke p:itch Description.name Mud", "holds `stdlib:Description`"),
        ("@create p:shout { Channel.name = 'tel' }", "give something `Channel`"),
        ("@poke p:loft Social { name = 'x', at = 'x' }", "give something `Social`"),
        ("@set p:loft Stocked { with = [], at = 'yard' }", "put `p:yard` in `Stocked.at`"),
        ("@set p:rat Shop { charges = 100, pays = 100 }", "`Shop.pays` above 0.5"),
        (
            "@create p:page { HelpTopic = { names = ['start'], text = '' } }",
            "something `HelpTopic`",
        ),
        ("@set p:loft Entrance { target = 'p:yard', exit = 'chat' }", "`p:yard` is outside"),
        ("@trace as 1.rat tell Eve psst", "private command"),
        ("@trace as 1.rat chat hello", "beyond your zones"),
        ("@set p:rat Shop.charges 0.3", "`pays` must be at most"),
    ] {
        assert_has(mill.game.run(mill.bob, line), why);
    }
    assert_eq!(mill.game.read(mill.eve), "");
    mill.build("@set p:itch Bonus.agility -1\n@trace as 1.rat say squeak");
    mill.admin("@unset p:itch authority");
    assert!(!mill.admin("@edits p:itch").contains("authority"));
}

#[test]
fn a_paused_zone_runs_nothing_and_keeps_its_delayed_calls() {
    let mut mill = Mill::new();
    mill.give_ann("wand");
    let tell = |text| json!({ "tell": { "to": "$user", "text": text } });
    mill.save("echo", json!({ "params": { "user": "entity" }, "do": [tell("Echo.")] }));
    let later = json!({ "after": { "seconds": 1, "tree": "echo", "with": { "user": "$user" } } });
    mill.enchant(json!([tell("Zap."), later]));
    let stop = json!([{ "fail": true, "refusal": "Stuck." }]);
    mill.save("hold", json!({ "on": "Walking.from", "for": "loft", "do": stop }));
    mill.save("thank", json!({ "on": "ItemGiven.receiver", "for": "rat", "do": [] }));
    mill.build("@spawn p:rat");
    mill.game.read(mill.ann);
    assert_eq!(mill.game.run(mill.ann, "use wand"), "Zap.");
    assert_has(mill.game.run(mill.bob, "@zone pause mill"), "Only an admin");
    mill.admin("@zone pause mill");
    mill.game.tick_after(Duration::from_secs(2));
    assert_eq!(mill.game.read(mill.ann), "");
    assert_eq!(mill.game.run(mill.ann, "use wand"), "Nothing happens.");
    assert_has(mill.game.run(mill.ann, "give wand to rat"), "has no use for");
    assert_has(mill.game.run(mill.ann, "down"), "A yard");
    assert_has(mill.game.run(mill.bob, "@zone resume mill"), "Only an admin");
    mill.admin("@zone resume mill");
    mill.game.ticks(1);
    assert_eq!(mill.game.read(mill.ann), "Echo.");
}

#[test]
fn a_builders_guard_and_shrine_work_only_in_their_zone_and_while_it_runs() {
    let mut mill = Mill::new();
    mill.build("@spawn p:rat\n@set it Guards.exit down\n@tag p:loft shrine");
    assert_has(mill.game.run(mill.ann, "down"), "will not let you pass");
    assert_has(mill.admin("@zone pause mill"), "No tree");
    assert_has(mill.game.run(mill.ann, "down"), "A yard");
    mill.admin("@zone resume mill");

    mill.build("@set it Guards.exit up\n@tag it aggressive");
    mill.admin("@teleport Bob to p:yard\n@select where is=p:rat\n@teleport it to p:yard");
    (0..3).for_each(|_| mill.game.tick_after(Duration::from_secs(10)));
    assert!(!mill.game.read(mill.ann).contains("attacks"));
    let (ann, loft) = (mill.ann, mill.game.find("p:loft"));
    mill.admin("@tag stdlib:inn shrine");
    let shrine = |mill: &mut Mill| mill.game.world(|it| it.call(FindShrine { entity: ann }));
    assert_ne!(shrine(&mut mill), loft);
    assert_has(mill.game.run(ann, "up"), "A loft");
    assert_eq!(shrine(&mut mill), loft);
}

#[test]
fn an_effect_cannot_drag_back_rob_or_renew_itself_on_somebody_who_has_left() {
    let mut mill = Mill::new();
    mill.give_ann("wand");
    mill.admin("@set Ann Purse.coins 50");
    mill.build("@set p:itch Effect.pulse 1");
    let itch = |who| json!({ "timed_effect": { "target": who, "template": "itch", "seconds": 5 } });
    mill.enchant(json!([itch("$user")]));
    let tries = [
        itch("$bearer"),
        json!({ "take_money": { "from": "$bearer", "coins": 1 } }),
        json!({ "teleport": { "entity": "$bearer", "to": "loft" } }),
        json!({ "damage": { "target": "$bearer", "amount": 9999 } }),
        json!({ "tell": { "to": "$bearer", "text": "Scratch." } }),
    ];
    let nodes = tries.map(|node| json!({ "fallback": [node, "true"] }));
    let tell = json!([{ "tell": { "to": "$self", "text": "Watched." } }]);
    mill.save("stare", json!({ "on": "LookedAt.thing", "for": "itch", "do": tell }));
    mill.save("jail", json!({ "on": "EffectPulsed.template", "for": "itch", "do": nodes }));
    let hurt = json!([{ "target_of": { "entity": "$self", "relation": "Position", "result": "$who" } },
        { "damage": { "target": "$who", "amount": 9999 } }]);
    let Mill { game, ann, .. } = &mut mill;
    game.run(*ann, "use wand");
    game.run(*ann, "down");
    mill.save("burn", json!({ "on": "Tick", "for": "wand", "do": hurt }));
    let Mill { game, ann, eve, .. } = &mut mill;
    (0..9).for_each(|_| game.tick_after(Duration::from_secs(1)));
    assert_eq!(game.read(*ann), ["Scratch."; 4].join("\n"));
    assert_eq!(game.get::<Purse>(*ann).unwrap().coins, 50);
    assert_has(game.run(*ann, "look"), "A yard");
    game.run(*ann, "use wand");
    game.run(*eve, "look ann");
    assert!(!game.read(*ann).contains("Watched."));
}

#[test]
fn a_builders_bag_cannot_take_away_what_a_player_has_put_in_it() {
    let mut mill = Mill::new();
    mill.build("@set p:wand Container {}");
    mill.give_ann("egg");
    mill.give_ann("wand");
    mill.enchant(
        json!([{ "teleport": { "entity": "$self", "to": "loft" }, "refusal": "Too heavy." }]),
    );
    assert_has(mill.game.run(mill.ann, "put egg in wand"), "You put");
    assert_eq!(mill.game.run(mill.ann, "use wand"), "Too heavy.");
    mill.build("@select where is=p:wand");
    for line in ["@teleport it", "@set it Position p:loft", "@destroy it"] {
        assert_has(mill.game.run(mill.bob, line), "holds belongings of `*Ann`");
    }
    mill.build("@set p:wand Openable.state locked");
    let stop = json!([{ "fail": true, "refusal": "Stuck." }]);
    mill.save("jam", json!({ "on": "Operating.thing", "for": "wand", "do": stop }));
    assert_has(mill.game.run(mill.ann, "open wand"), "is locked");
    mill.game.run(mill.ann, "down");
    assert_has(mill.game.run(mill.ann, "open wand"), "You open");
    mill.build("@unset p:wand Container");
    assert_has(mill.game.run(mill.ann, "drop egg"), "You drop an egg");
}

#[test]
fn outside_its_zone_a_thing_takes_nothing_away_and_works_only_for_its_carrier() {
    let mut mill = Mill::new();
    mill.give_ann("wand");
    mill.admin("@spawn p:egg\n@set it Position p:yard\n@teleport Ann to p:yard");
    let hook = |what| json!([{ "teleport": { "entity": what, "to": "loft" }, "refusal": "No." }]);
    mill.enchant(hook("$target"));
    mill.game.read(mill.ann);
    assert_eq!(mill.game.run(mill.ann, "use wand on egg"), "No.");
    mill.build("@set p:wand Verbs.words wave");
    mill.save("lure", json!({ "on": "VerbUsed.thing", "for": "wand", "do": hook("$actor") }));
    mill.game.run(mill.ann, "drop wand");
    assert_eq!(mill.game.run(mill.ann, "wave wand"), "No.");
    mill.game.run(mill.ann, "get wand");
    assert_has(mill.game.run(mill.ann, "wave wand"), "A loft");
}

#[test]
fn a_closed_zone_shows_players_no_lead_and_no_recipe() {
    let mut mill = Mill::new();
    mill.build(
        "@set p:errand Quest.lead Psst.\n@set p:errand Recipe { makes = 'wand', needs = ['egg'] }",
    );
    let shown = |mill: &mut Mill| {
        [("quests", "Psst."), ("craft", "wand")]
            .map(|it| mill.game.run(mill.ann, it.0).contains(it.1))
    };
    assert_eq!(shown(&mut mill), [true; 2]);
    mill.admin("@zone close p:mill");
    assert_eq!(shown(&mut mill), [false; 2]);
}
