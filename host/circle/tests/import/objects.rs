//! Objects, as a player meets them.

use mudhost_circle::{Options, Pack, import};

use crate::{check, check_listed, folder_of, game, playing::play};

/// Each is a keyword, then the type, flags, wear flags and affects, the values, and what follows.
const OBJECTS: [(&str, &str, &str, &str); 19] = [
    ("mural", "12 0 0 0", "0 0 0 0", "1 1 0"),
    ("sack", "15 0 a 0", "0 0 -1 0", "1 1 0"),
    ("anvil", "12 0 a 0", "0 0 0 0", "70 100 0"),
    ("medal", "12 aq a 0", "0 0 0 0", "1 100 0"),
    ("oddity", "28 0 1 0", "0 0 0 0", "1 1 0"),
    ("collar", "11 h ac 0", "0 0 0 0", "1 1 0"),
    ("robe", "9 p ad 0", "2 0 0 0", "1 1 0"),
    ("crown", "9 0 ae 0", "2 0 0 0", "1 1 0 20"),
    ("ring", "11 0 ab e", "0 0 0 0", "1 1 0\nA\n1 2"),
    ("pebble", "12 f a 0", "0 0 0 0", "1 1 0"),
    ("torch", "1 0 a 0", "0 0 1 0", "1 1 0"),
    ("jug", "17 0 a 0", "8 3 2 1", "1 1 0"),
    ("spring", "23 0 0 0", "9 9 10 0", "1 1 0"),
    ("paper", "16 0 a 0", "0 0 0 0", "1 1 0"),
    ("scroll", "2 0 a 0", "9 35 -1 -1", "1 1 0"),
    ("staff", "4 0 ao 0", "30 1 1 16", "1 1 0"),
    ("wand", "3 0 ao 0", "30 2 2 32", "1 1 0"),
    ("dud", "10 0 a 0", "9 -1 -1 -1", "1 1 0"),
    ("elixir", "10 0 a 0", "9 36 51 41", "1 1 0"),
];

/// A yard that has them all, a pedlar and an ox in sanctuary, with a dark cellar below.
fn yard() -> Pack {
    let (mut objects, mut resets) = (String::new(), String::new());
    for (number, (word, header, values, rest)) in (100..).zip(OBJECTS) {
        let [kind, flags, wear, affects] = header.split(' ').collect::<Vec<_>>()[..] else {
            panic!()
        };
        let dot = if word == "mural" { "." } else { "" };
        objects += &format!(
            "#{number}\n{word}~\nthe {word}~\n{dot}The {word} is about.~\n~\n\
             {kind} {flags} 0 0 0 {wear} 0 0 0 {affects} 0 0 0\n{values}\n{rest}\n"
        );
        resets += &format!("O 0 {number} 1 100\n");
    }
    let mob = |number, word, affects| {
        format!(
            "#{number}\n{word}~\nthe {word}~\n~\n~\nb 0 0 0 {affects} 0 0 0 0 S\n\
             1 20 9 1d1+900 1d1+0\n900 0\n8 8 0\n"
        )
    };
    let files = [
        ("wld/1.wld", "#100\nYard~\n~\n1 0 0 0 0 0\nD5\n~\n~\n0 -1 101\nS\n#101\nCellar~\n~\n1 a 0 0 0 0\nD4\n~\n~\n0 -1 100\nS\n$\n".into()),
        ("obj/1.obj", objects + "$\n"),
        ("mob/1.mob", mob(100, "pedlar", "0") + &mob(101, "ox", "i") + "$\n"),
        ("shp/1.shp", "CircleMUD v3.0 Shop File~\n#100~\n-1\n1.0\n0.5\nOTHER\n-1\n~\n~\n~\n~\n~\n~\n~\n0\n0\n100\n0\n100\n-1\n0\n28\n0\n0\n$~\n".into()),
        ("zon/1.zon", format!("#1\nFarm~\n100 199 90 2\nM 0 100 1 100\nM 0 101 1 100\n{resets}S\n$\n")),
    ];
    import(folder_of(&files).path(), "old", &Options::default()).unwrap_or_else(|it| panic!("{it}"))
}

#[test]
fn objects_keep_their_numbers_and_their_rules() {
    let pack = yard();
    check(
        &pack,
        "template.obj-102.Item = { weight = 70, value = 100 }
        template.obj-106.Applies.to = { armor = -6 }
        template.obj-116.DikuObject = { kind = 3, values = [30, 2, 2, 32] }",
    );
    check_listed(&pack, "type:28 -> obj-104\nno spell -> obj-117\nspell -> obj-118");
    let mut game = game(&pack, "old:room-100");
    let bob = game.join("Bob");
    let seen = game.run(bob, "look");
    assert!(
        seen.contains("anvil") && !seen.contains("mural") && !seen.contains("pebble"),
        "{seen}"
    );
    play(
        &mut game,
        "
        look mural -> mural
        get all -> oddity
        put anvil in sack -> You put
        look medal -> It glows
        sell medal -> nothing for the medal
        wear robe -> will not serve
        wear crown -> level 20
        wear ring -> You put on
        get pebble -> You take
        wear collar -> You put on
        remove collar -> A curse is on it.
        recite scroll collar -> A shadow seeps out
        remove collar -> collar
        drop collar -> You drop
        drink spring -> milk
        drink jug -> You gag
        fill jug -> milk
        write Hello on paper -> paper
        read paper -> Hello
        down -> Darkness
        hold torch -> torch
        look -> Cellar
        90
        look -> Darkness
        up -> Yard
        quaff dud -> no magic
        inventory -> dud
        quaff elixir -> Your feet grow light
        score -> sanctuary
        look ox -> radiance
        use staff -> The ox's scratches close.
        use staff -> Its power is spent.
        use wand -> Say whom
        use wand on pedlar -> pedlar
        use wand on ox -> thuds into the ox
        use wand -> thuds into the ox
        use wand -> Its power is spent.
        ",
    );
}
