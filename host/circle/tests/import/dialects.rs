//! Games that have added to the formats, or given their numbers other meanings.

use mudhost_circle::{KitPart, Options, Pack, import};

use crate::{check, check_listed, folder_of, zones};

const ROOM: (&str, &str) = ("wld/1.wld", "#100\nYard~\n~\n1 0 0\nS\n$\n");
const CUP: &str = "#100\ncup~\na cup~\n~\n~\n15 0 a\n9 0 -1 0\n1 1 0\n";
const ZONE: &str = "#1\nFarm~\n100 199 5 2\n";

fn with(options: Options, files: &[(&str, impl AsRef<[u8]>)]) -> Pack {
    import(folder_of(files).path(), "old", &options).unwrap_or_else(|error| panic!("{error}"))
}

fn pack(files: &[(&str, &str)]) -> Pack {
    with(Options::default(), files)
}

fn meaning(text: &str) -> Options {
    Options { meanings: text.split(' ').map(|it| it.parse().unwrap()).collect(), ..<_>::default() }
}

fn mob(number: u32, header: &str) -> String {
    format!("#{number}\nox~\nan ox~\n~\n~\n{header}\n1 20 9 1d1+9 1d2+0\n0 0\n8 8 0\n")
}

fn room(number: u32, exits: &[(u8, u32)]) -> String {
    let exits: String =
        exits.iter().map(|(way, to)| format!("D{way}\n~\n~\n0 -1 {to}\n")).collect();
    format!("#{number}\nYard~\n~\n1 0 0\n{exits}S\n")
}

#[test]
fn what_a_game_has_added_is_stepped_over_and_listed() {
    let rooms = "#100\nYard~\n~\nA night's text.~\n1 0 0 7\nR bell.lua 0\nD0\n~\n~\n0 -1 100 5\nD14\n~\n~\n0 -1 100\nS\nQ 1\n";
    let mobs = "#100\nox~\nan ox~\n~\n~\nbovine~\nb 0 0 E\n3 3\n1 20 9 1d1+9 1d2+0\n0 0 4\n8 8\n2\nHorns: 2\nE\n>greet_prog 9~\nmoo\n~\n|\n$\n";
    let zone =
        "#1\nFarm~\n@Version: 2\n100 199 5 2\nC 0 1 100 -1\nM 1 100 1 100\nS\n#9999\nnotes\n";
    let pack = pack(&[
        ("wld/1.wld", rooms),
        ("mob/1.mob", mobs),
        ("obj/1.obj", &format!("{CUP}F\n1 2\nE\ncup~\nTin.~\n$\n")),
        ("zon/1.zon", zone),
        ("zon/2.zon", "#2\nFen~\n299 5 2\nS\n"),
        ("zon/index", "1.zon\n2.zon\n3.zon\n$\n"),
        ("qst/index", "1.qst\n$\n"),
    ]);
    check(
        &pack,
        r#"
        entity.room-100.Room.exits = { north = "room-100" }
        entity.room-100.Stocked.with = [{ template = "mob-100" }]
        entity.zone-2.Description.name = "Fen"
        template.mob-100.Description.pronouns = "she"
        template.obj-100.Description.long = "Tin."
        "#,
    );
    check_listed(
        &pack,
        "
        unknown lines -> 1.wld:4: A night's text.
        further fields -> 1.wld:5: 1 0 0 7
        unknown lines -> 1.wld:6: R bell.lua 0
        further fields -> 1.wld:10
        exit:14 -> room-100
        unknown lines -> 1.wld:16: Q 1
        unknown lines -> 1.mob:6: bovine
        unknown lines -> 1.mob:8: 3 3
        further fields -> 1.mob:10
        unknown lines -> 1.mob:13: Horns: 2
        mobprogs -> 1.mob:15
        unknown lines -> 1.obj:9-10: F
        unknown lines -> 1.zon:3
        unknown zone commands -> 1.zon:5
        after a zone's end -> 1.zon:8
        no closing `$` -> 2.zon:4
        missing -> zon/index:3: 3.zon
        missing -> qst/index:1
        ",
    );
}

#[test]
fn diagonals_follow_the_return_exits_and_the_map() {
    let pair = room(100, &[(6, 101)]) + &room(101, &[(9, 100)]);
    let exits = |one, other| {
        format!(
            "entity.room-100.Room.exits.{one} = 'room-101'\nentity.room-101.Room.exits.{other} = 'room-100'"
        )
    };
    let guessed = pack(&[("wld/1.wld", &pair)]);
    check(&guessed, &exits("northeast", "southwest"));
    check_listed(&guessed, "Assumed -> D6 is northeast");
    check(&with(meaning("exit:6=in exit:9=out"), &[("wld/1.wld", &pair)]), &exits("in", "out"));
    check(
        &with(meaning("exit:6=northwest"), &[("wld/1.wld", &pair)]),
        &exits("northwest", "southeast"),
    );
    let corner =
        room(100, &[(2, 102), (6, 101)]) + &room(101, &[(9, 100)]) + &room(102, &[(1, 101)]);
    check(&pack(&[("wld/1.wld", &corner)]), &exits("southeast", "northwest"));
}

#[test]
fn a_flag_means_what_the_source_the_form_or_the_owner_says() {
    let written = |options, header: &str, source: &str| {
        let files = [
            ("lib/world/wld/1.wld", ROOM.1),
            ("lib/world/mob/1.mob", &mob(100, header)),
            ("src/structs.h", source),
        ];
        with(options, &files[..if source.is_empty() { 2 } else { 3 }])
    };
    let ox = |options, header, source| zones(&written(options, header, source));
    let none = Options::default;
    let (plain, unkillable) = (ox(none(), "b 0 0 S", ""), ox(none(), "bs 0 0 0 0 0 0 0 0 S", ""));
    assert_ne!(plain, unkillable);
    assert_eq!(ox(none(), "bs 0 0 S", ""), plain);
    check_listed(
        &written(none(), "bs 0 0 S", ""),
        "unknown meaning, left out: creature:s -> mob-100",
    );
    assert_eq!(ox(meaning("creature:s=nokill"), "bs 0 0 S", ""), unkillable);
    let source = "#define MOB_SPEC (1 << 0)\n#define MOB_SENTINEL (1 << 1)\n/* #define MOB_NOKILL 2 */\n\
                  #define MOB_MOUNT (1 << 18)\n#define MOB_NO_KILL (1 << 19)\n";
    assert_eq!(ox(none(), "bt 0 0 S", source), unkillable);
    check_listed(&written(none(), "bs 0 0 S", source), "left out: MOUNT -> mob-100");
    assert!(
        "creature:s=FLUFFY".parse::<mudhost_circle::Meaning>().err().unwrap().contains("NOKILL")
    );

    let objects =
        CUP.replace("15 0 a", "28 0 1") + &CUP.replace("15 0 a", "11 0 as").replace("100", "101");
    check_listed(&pack(&[ROOM, ("obj/1.obj", &objects)]), "type:28 -> obj-100\nwear:s -> obj-101");
}

#[test]
fn special_procedures_come_from_the_source_or_are_assumed() {
    let guard = mob(3060, "ab 0 0 S").replace("ox~\nan", "guard~\nan");
    let source = "void assign_mobiles(void) {\n  ASSIGNMOB(3060, cityguard);\n  ASSIGNMOB(7, thief);\n  // ASSIGNMOB(3060, fido);\n}\n";
    let files = [
        ("lib/world/wld/1.wld", ROOM.1),
        ("lib/world/mob/1.mob", &guard),
        ("src/spec_assign.c", source),
    ];
    let (told, assumed) = (pack(&files), pack(&files[..2]));
    check_listed(&told, "things that do not exist -> spec_assign.c:3");
    check_listed(&assumed, "were assumed -> mob-3060: cityguard");
    for pack in [told, assumed] {
        check(&pack, "template.mob-3060.SpecialProcedure.name = 'cityguard'");
    }

    let tables = pack(&[
        ("lib/world/wld/1.wld", &room(100, &[(4, 100)])),
        ("lib/world/obj/1.obj", CUP),
        ("src/spec_assign.c", "obj_index[real_object(100)].func = board;"),
        ("src/class.c", "struct guild_info_type guild_info[] = {{CLASS_THIEF, 100, SCMD_UP}};"),
        ("src/boards.c", "struct board_info_type board_info[1] = {{100, 0, LVL_GOD, 0, \"b\"}};"),
    ]);
    check(
        &tables,
        "
        entity.room-100.GuildDoors.all = [{ exit = 'up', class = 'classic-rpg:rogue' }]
        template.obj-100.Board.role = 'builder'
        ",
    );
}

#[test]
fn a_further_number_in_a_command_is_a_chance() {
    let stocked = |chance: Option<&str>, commands: &str| {
        let options =
            Options { load_chance: chance.map(|it| it.parse().unwrap()), ..<_>::default() };
        with(
            options,
            &[ROOM, ("obj/1.obj", CUP), ("zon/1.zon", &format!("{ZONE}{commands}\nS\n$\n"))],
        )
    };
    for (chance, commands, expected) in [
        (None, "O 0 100 1 100 99", "{ template = 'obj-100', percent = 99 }"),
        (Some("fails"), "O 0 100 1 100 99", "{ template = 'obj-100', percent = 1 }"),
        (
            None,
            "O 0 100 9 100 0\nO 0 100 9 100 30",
            "{ template = 'obj-100', percent = 70 }, { template = 'obj-100' }",
        ),
        (None, "O 0 100 -25 100", "{ template = 'obj-100', percent = 25 }"),
    ] {
        check(&stocked(chance, commands), &format!("entity.room-100.Stocked.with = [{expected}]"));
    }
    check_listed(&stocked(Some("none"), "O 0 100 1 100 99"), "a further number -> 1.zon:4");
}

#[test]
fn colours_are_kept_and_their_lookalikes_left() {
    let named = |name: &str| [("wld/1.wld", ROOM.1.replace("Yard", name))];
    check(
        &with(Options::default(), &named("The &rRed Yard")),
        "entity.room-100.Description.name = 'The Red Yard'\nentity.room-100.Styled.name = 'The {red}Red Yard'",
    );
    for (marks, name) in [(None, "R&D, at bob@red.org"), (Some(String::new()), "The &rRed Yard")] {
        let pack = with(Options { color_marks: marks, ..<_>::default() }, &named(name));
        check(
            &pack,
            &format!(
                "entity.room-100.Description.name = '{name}'\nentity.room-100.Styled = absent"
            ),
        );
    }
}

#[test]
fn the_encoding_is_told_and_can_be_chosen() {
    let files = [("wld/1.wld", b"#100\n\xe4\xd7\xcf\xd2~\n~\n1 0 0\nS\n$\n")];
    let guessed = with(Options::default(), &files);
    check_listed(&guessed, "read as Windows-1252 -> 1.wld:2");
    assert!(guessed.report.assumptions()[0].contains("LOOKS WRONG"));
    let told = with(Options { encoding: "koi8-r".parse().ok(), ..<_>::default() }, &files);
    check(&told, "entity.room-100.Description.name = 'Двор'");
}

#[test]
fn doors_are_named_and_shut_as_they_were() {
    let rooms = "#100\nYard~\n~\n1 0 0\nD0\n~\nwooden north n~\n2 -1 101\nD1\n~\n~\n0 -1 101\nS\n"
        .to_string()
        + &room(101, &[]);
    let pack = pack(&[
        ("wld/1.wld", &rooms),
        ("zon/1.zon", &format!("{ZONE}D 0 100 0 2\nD 0 100 1 1\nS\n$\n")),
    ]);
    check(
        &pack,
        "
        entity.door-100-north.Description.name = 'the wooden door'
        entity.door-100-north.tags = ['pickproof']
        entity.door-100-east.Openable.state = 'locked'
        ",
    );
    check_listed(&pack, "no door to open -> door-100-east");
}

#[test]
fn commands_attach_triggers_and_variables_to_one_thing() {
    let commands = "M 0 100 2 100\nT 1 0 101 0\nV 1 0 0 7 mood very cross\nM 0 100 2 100\nT 0 2 100 100\nV 0 2 3 100 lit 1\nS\n$\n";
    let triggers = "#100\nA~\n1 fs 3\n~\n\techo '''\\\n~\n#101\nB~\n0 hsu 50\nbow *~\n* no\n~\n$\n";
    let pack = pack(&[
        ROOM,
        ("mob/1.mob", &(mob(100, "b 0 0 S") + "T 100\nT 5\n")),
        ("zon/1.zon", &format!("{ZONE}{commands}")),
        ("trg/1.trg", triggers),
    ]);
    check(
        &pack,
        r#"
        entity.trigger-100.DgTrigger.on = ["timer", "consume"]
        entity.trigger-100.DgSource.text = "\techo '''\\\n"
        entity.trigger-101.DgTrigger.on = ["greet_all", "damage"]
        entity.trigger-101.DgTrigger.argument = "bow *"
        entity.room-100.Stocked.with = [{ template = "mob-100" }, { template = "mob-100-kit-1" }]
        entity.room-100.DgAttached.triggers = ["trigger-100"]
        entity.room-100.DgVariables.all = [{ name = "lit", value = "1", context = 3 }]
        template.mob-100.DgAttached.triggers = ["trigger-100"]
        template.mob-100-kit-1.DgAttached.triggers = ["trigger-100", "trigger-101"]
        template.mob-100-kit-1.DgVariables.all = [{ name = "mood", value = "very cross", context = 7 }]
        "#,
    );
    check_listed(&pack, "do not exist -> 5, of mob-100\ntbaMUD does not have -> trigger-101");
}

#[test]
fn a_kit_keeps_its_key() {
    let holding = |count| vec![KitPart { template: "obj-100".into(), worn: false, count }];
    let kits = [("mob-100-kit-1".into(), holding(3)), ("mob-100-kit-2".into(), holding(1))].into();
    let ox = "M 0 100 9 100\nG 1 100 9\n";
    let zone = format!("{ZONE}{ox}G 1 100 9\n{ox}S\n$\n");
    let files =
        [ROOM, ("mob/1.mob", &mob(100, "b 0 0 S")), ("obj/1.obj", CUP), ("zon/1.zon", &zone)];
    check(
        &with(Options { kits, ..<_>::default() }, &files),
        "
        template.mob-100-kit-1 = { zone = 'zone-1', templates = ['mob-100'] }
        template.mob-100-kit-2.Stocked.with = [{ template = 'obj-100' }]
        template.mob-100-kit-3.Stocked.with = [{ template = 'obj-100', count = 2 }]
        ",
    );
}

#[test]
fn the_first_diku_is_read() {
    let detailed = "#101\nelf~\nan elf~\n~\n~\n2 0 0 D\n9 9 9 9 9\n20 30 5 0 0 7 0\n8 8 1 0 4 0 0 0\n0 0 0\n0 0 0 0 0\n";
    let shop = "#0~\n-1\n-1\n-1\n-1\n-1\n100\n1.1\n0.5\n0\n0\n0\n0\n0\n~\n~\n~\n~\n~\n~\n~\n0\n0\n100\n0\n100\n0\n28\n0\n0\n$~\n";
    let pack = pack(&[
        ("lib/tinyworld.wld", "#100\nYard~\n~\n1 16 0\nS\n#9000\n$~\n"),
        ("lib/tinyworld.mob", &(mob(100, "2 0 0 S") + detailed + "#9000\n$~\n")),
        ("lib/tinyworld.obj", CUP),
        ("lib/tinyworld.shp", shop),
        (
            "lib/tinyworld.zon",
            "#0\nVoid~\n9 1 0\nS\n#1\nFarm~\n199 5 2\nM 0 101 1 100\nS\n#90\n$~\n",
        ),
    ]);
    check(
        &pack,
        "
        entity.room-100.zone = 'zone-1'
        entity.room-100.tags = absent
        template.mob-101.Description.pronouns = 'he'
        template.shop-0.Shop.sells = ['obj-100']
        ",
    );
    check_listed(&pack, "LAWFULL -> room-100");
}
