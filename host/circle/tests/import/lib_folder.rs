//! tbaMUD wrote the players' files of `areas/lib`, in play. Maren is its implementor. Wren, a cleric,
//! has a house, in which Osk is a guest. Finch is frozen, and Dunlin is deleted.

use std::{fs, time::Duration};

use mudhost_circle::{Pack, Password, import};
use mudhost_diku_types::{Attribute, SkillPercent};
use mudhost_pack_api::{Entity, Role, Stop};
use mudhost_stdlib_types::Find;
use mudhost_testkit::Game;

use crate::{build, game, imported};

/// What `mudhost import` does. The test kit numbers accounts in the order in which they join.
fn bring(game: &mut Game, pack: &Pack) {
    let arrivals = &pack.arrivals;
    for json in [
        serde_json::json!({ "characters": arrivals.characters }),
        serde_json::json!({ "houses": arrivals.houses }),
        serde_json::json!({ "notes": arrivals.notes }),
    ] {
        game.admin(&format!("mudhost import 0=Wren 1=Osk 2=Maren : diku:@import old {json}"))
            .unwrap();
    }
}

/// Each step is a line, and parts of its answer between `&&`. A part after `!` must be missing.
#[track_caller]
fn play(game: &mut Game, player: Entity, steps: &str) {
    for step in steps.lines().map(str::trim).filter(|it| !it.is_empty()) {
        let (line, parts) = step.split_once(" -> ").unwrap();
        game.read(player);
        let answer = game.run(player, line);
        for part in parts.split(" && ") {
            let (is_wanted, part) = part.strip_prefix('!').map_or((true, part), |it| (false, it));
            assert_eq!(answer.contains(part), is_wanted, "{line}: {part}\n{answer}");
        }
    }
}

#[test]
fn characters_arrive_once_with_all_that_they_had() {
    let pack = imported("lib");
    for secret in ["WrjP8", "your oar", "Sorry about", "Ahoy", "Raise them"] {
        assert!(pack.files.values().all(|text| !text.contains(secret)), "{secret}");
    }
    let config = "packs.stdlib.starting_room = 'old:room-3001'";
    let mut game =
        Game::setup().pack("dg-scripts").pack("bank").build(&build(&pack)).config(config).start();
    bring(&mut game, &pack);
    bring(&mut game, &pack);
    let wren = game.join_guided("Wren");
    let greeting = game.read(wren);
    assert!(greeting.contains("Net Lane") && greeting.contains("unread"), "{greeting}");
    assert_eq!(game.prompt(wren), None);
    play(
        &mut game,
        wren,
        "
        score -> Wren the Netmender && level 12 && cleric && 700 coins
        look me -> Salt has bleached her hair.
        equipment -> a gaff && an oilskin && a coral wand && a lamp
        inventory -> a creel && a slate && pieces of mail && !herring && !lantern
        look in creel -> closed
        open creel -> You open
        look in creel -> a pouch && a herring && !pearl
        get pouch from creel -> You take
        look in pouch -> a black pearl
        look flask -> empty
        read letter -> From: osk
        hail Osk -> Ahoy, Osk!
        mail -> 1. && Osk && !2.
        mail read 1 -> Sorry about the oar.
        board -> Lost oar && Wren && !3.
        board remove 1 -> You take a note down
        east -> The Loft && A pearl && A herring && !two
        board -> Only the staff may read && !Dues
        house -> Osk
        get pearl -> You take
    ",
    );
    bring(&mut game, &pack);
    play(
        &mut game,
        wren,
        "
        look -> !pearl
        west -> Net Lane
        south -> The Quay
        board -> 1. Lost oar && !2.
        balance -> 300
    ",
    );
    let shown = game.admin("@examine Wren").unwrap();
    assert!(shown.contains("number nine") && !shown.contains("Waiting"), "{shown}");
    game.world(|world| {
        let mut held = |words| Ok::<_, Stop>(world.call(Find::new(wren, words).one())?[0]);
        let (wand, gaff) = (held("wand")?, held("gaff")?);
        assert!(world.has_tag(gaff, "magic"));
        for (entity, name, value) in [
            (wren, "exp", 900_000),
            (wren, "str", 17),
            (wren, "wis", 18),
            (wren, "align", 420),
            (wren, "prac", 60),
            (wren, "quest", 3001),
            (wren, "damroll", 2),
            (wand, "val2", 2),
        ] {
            assert_eq!(world.call(Attribute { entity, name: name.into() })?, value, "{name}");
        }
        assert_eq!(world.call(SkillPercent { entity: wren, skill: "cure light".into() })?, 85);
        Ok(())
    });
    assert_eq!(game.admin("diku:@import old \"settled\""), Ok("old:wren".into()));

    let (osk, maren) = (game.join("Osk"), game.join("Maren"));
    play(&mut game, osk, "north -> Net Lane\n east -> The Loft\n house Maren -> only in your own");
    play(
        &mut game,
        maren,
        "score -> level 30\n north -> Net Lane\n east -> not a guest\n help smugglers -> !The clerk",
    );
    let builder = game.join_as("Bea", Role::Builder);
    play(
        &mut game,
        builder,
        "north -> Net\n east -> Loft\n board read 1 -> in spring\n help smugglers -> The clerk",
    );
}

#[test]
fn help_socials_and_quests_work() {
    let pack = imported("lib");
    let mut game = game(&pack, "old:room-3001");
    bring(&mut game, &pack);
    let (wren, osk) = (game.join("Wren"), game.join("Osk"));
    play(&mut game, wren, "quest progress -> Crabs && Kill the crabs. && 5 quest points");
    for _ in 0..2 {
        game.run(wren, "kill crab");
        game.tick_after(Duration::from_secs(20));
    }
    play(
        &mut game,
        wren,
        "
        quest progress -> The Pearl && 12 quest points
        south -> The Quay
        quest list -> 2. Crabs: Be rid of two crabs (done)
        give pearl to clerk -> You give
    ",
    );
    play(
        &mut game,
        wren,
        "
        quest progress -> 13 quest points && !Give a pearl
        quest join 1 -> You have done that quest.
        quest join 3 -> Give a pearl to the clerk. && 3 minutes
        quest leave -> The skipper sighs. && You lose 2 quest points.
        quest join 3 -> Give a pearl
    ",
    );
    game.tick_after(Duration::from_secs(151));
    assert!(game.read(wren).contains("The time for your quest is up."));
    play(
        &mut game,
        osk,
        "
        quest join 2 -> You must first do the quest The Lane.
        help ebb -> The tide turns twice a day.
        help tid -> TIDES EBB
        help reefs -> !Keep well
        help look -> Peer about. && From the old game's help
        bow -> You bob like a cork.
        bow me -> You bob at yourself.
        bow nobody -> Nobody is there to bob at.
        bow wren ear -> You bob at her ear.
        bow board -> You bob at a board.
        yoh -> You sing out.
        sit -> You sit && !sitar
        socials -> yoho
    ",
    );
    game.read(wren);
    game.run(osk, "bow wren");
    game.run(osk, "yoho");
    assert_eq!(game.read(wren), "Osk bobs at you [twice].\nOsk sings his heart out.");
}

#[test]
fn what_is_unknown_or_left_out_is_listed_by_its_place() {
    let copy = tempfile::tempdir().unwrap();
    let source = crate::area("lib");
    for file in
        walkdir::WalkDir::new(&source).into_iter().flatten().filter(|it| it.file_type().is_file())
    {
        let path = copy.path().join(file.path().strip_prefix(&source).unwrap());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::copy(file.path(), path).unwrap();
    }
    let edit = |file: &str, old: &str, new: &str| {
        let path = copy.path().join(file);
        fs::write(&path, fs::read_to_string(&path).unwrap().replacen(old, new, 1)).unwrap();
    };
    edit("plrfiles/U-Z/wren.plr", "Sex : 2", "Clan:\nhush words\n~\nSex : 2");
    edit("plrobjs/U-Z/wren.objs", "#3003", "#3055");
    edit("plrobjs/U-Z/wren.objs", "Loc : 6", "Loc : 6\nSize: 3");
    edit("plrobjs/K-O/osk.objs", "$~", "");
    edit("plrfiles/K-O/osk.plr", "Exp : 1\n", "");
    fs::write(copy.path().join("misc/socials.new"), "nod 0 0\nYou nod.\n$n nods.\n#\n\nbad\n$\n")
        .unwrap();
    let pack = import(copy.path(), "old", &<_>::default()).unwrap();
    let report = &pack.files["not-imported.txt"];
    for line in [
        "plrfiles/U-Z/wren.plr:7 Clan",
        "no longer has (1)\n  plrobjs/U-Z/wren.objs:47",
        "plrobjs/U-Z/wren.objs:10 Size",
        "deleted characters (1)\n  plrfiles/A-E/dunlin.plr",
        "frozen characters (1)\n  plrfiles/F-J/finch.plr",
        "misc/socials.new:6",
        "was read (2)\n  plrfiles/K-O/osk.plr\n  plrobjs/K-O/osk.objs",
    ] {
        assert!(report.contains(line) && !report.contains("hush"), "{line}\n{report}");
    }
    assert!(pack.files["data/socials.toml"].contains("alone_others = \"$n nods.\""));
    let wren = &pack.arrivals.characters[2];
    assert_eq!((wren.sex, &wren.password), (2, &Some(Password::Crypt("WrjP8zO1xV8Yo".into()))));
    assert_eq!(wren.variables, [("berth".into(), 0, "number nine".into())]);
    let pearl = wren.things.iter().find(|it| it.template == "obj-3010").unwrap();
    assert_eq!(pearl.inside, None);
}
