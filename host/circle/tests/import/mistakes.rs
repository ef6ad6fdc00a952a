use std::{collections::BTreeSet, fs, time::Instant};

use mudhost_circle::import;

use crate::{build, copy_of, game, import_as, imported};

#[test]
fn a_malformed_file_gets_its_name_and_line() {
    for (file, old, new, expected) in [
        (
            "wld/400.wld",
            "400 9 0 0 0 0",
            "400 9",
            "400.wld:57: in #40002, expected the room's zone",
        ),
        ("wld/400.wld", "#40002", "#-2", "400.wld:53: expected `#` and a number"),
        ("mob/400.mob", "6d6+300", "lots", "400.mob:9: in #40000, expected level"),
        (
            "obj/400.obj",
            "0 1 4 6",
            "0 1",
            "400.obj:7: in #40000, expected the object's four values",
        ),
        ("zon/400.zon", "40099", "\x1b", "400.zon:4: in #400, expected the zone's first"),
        ("shp/400.shp", "1.50", "NaN", "400.shp:5: in #40000, expected a rate"),
        ("trg/400.trg", "~\n$~", "", "400.trg:11: in #40001, the script has no `~` to end it"),
        ("wld/index", "400.wld", "../mob/400.mob", "index:1: expected the name of a file"),
    ] {
        let (copy, _) = copy_of("tba");
        let path = copy.path().join(file);
        fs::write(&path, fs::read_to_string(&path).unwrap().replacen(old, new, 1)).unwrap();
        let error = import(copy.path(), "old", &<_>::default()).err().expect(expected).to_string();
        assert!(error.contains(expected) && !error.contains('\x1b'), "{error}");
    }
}

#[test]
fn all_mistakes_are_told_at_once() {
    let room = |number, header| format!("#{number}\nA~\n~\n{header}\nS\n");
    let rooms = [room(1, "0"), room(2, "0 0 0"), room(3, "0 a")].concat();
    let unended =
        "#1\nkey~\na key~\n~\n18 0 a\n#2\ncup~\na cup~\n~\n~\n12 0 a\n0 0 0 0\n1 1 0\n$\n";
    let world = crate::folder_of(&[("wld/1.wld", &*rooms), ("obj/1.obj", unended)]);
    let error = import_as("circle", world.path()).err().unwrap().to_string();
    let places: Vec<_> =
        error.lines().filter_map(|it| it.rsplit_once('/')?.1.split(": ").next()).collect();
    assert_eq!(places, ["1.wld:4", "1.wld:14", "1.obj:6"], "{error}");
}

const SPLINTERS: [&[u8]; 20] = [
    b"~",
    b"\n",
    b"#",
    b"$",
    b"-",
    b"0",
    b"-1",
    b"2147483647",
    b"-99999999999",
    b"\xe9",
    b"\0",
    b"@",
    b"@[",
    b"\\c",
    b"\x1b[",
    b"\"\"\"",
    b"'''",
    b"\\",
    b" ",
    "é".as_bytes(),
];

fn damaged(bytes: &[u8], dice: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..dice.usize(1..4) {
        let at = dice.usize(..=bytes.len());
        let word = bytes[at..].iter().take_while(|it| !it.is_ascii_whitespace()).count();
        let length = [0, 0, word, word, dice.usize(..40)][dice.usize(..5)];
        let splinter = dice.choice(SPLINTERS).unwrap();
        bytes.splice(at..bytes.len().min(at + length), splinter.iter().copied());
    }
    bytes
}

/// It never panics, and what it accepts is TOML. The game is asked about a share of that.
#[test]
fn damaged_files_are_refused_or_make_a_pack_that_loads() {
    let mut dice = fastrand::Rng::with_seed(8);
    for dialect in ["tba", "circle", "rom"] {
        let mut game = game(&imported(dialect), "stdlib:square");
        let ((copy, files), mut accepted, mut refused) = (copy_of(dialect), 0, 0);
        for _ in 0..700 {
            let file = dice.choice(&files).unwrap();
            let whole = fs::read(file).unwrap();
            fs::write(file, damaged(&whole, &mut dice)).unwrap();
            match import_as(dialect, copy.path()) {
                Ok(pack) => {
                    for (_, text) in pack.files.iter().filter(|it| it.0.contains("zones/")) {
                        text.parse::<toml::Table>().unwrap();
                    }
                    accepted += 1;
                    if accepted % 50 == 0 {
                        game.swap(&build(&pack)).unwrap();
                    }
                }
                Err(error) => {
                    assert!(
                        error.line.is_some() || error.problem.starts_with("has no "),
                        "{error}"
                    );
                    refused += 1;
                }
            }
            fs::write(file, whole).unwrap();
        }
        assert!(accepted > 100 && refused > 50, "{accepted} accepted, {refused} refused");
    }
}

/// Each takes minutes or gigabytes if its cost is the product of two of its lengths.
#[test]
fn long_lists_cost_no_more_than_their_length() {
    let many = |piece: &str| piece.repeat(20_000);
    let words: String = (0..20_000).map(|number| format!("k{number} ")).collect();
    let room = |text: &str, end: &str| format!("#1\n~\n{text}~\n0 0 0\nS\n{end}$\n");
    let object = |name: &str, end: &str| {
        format!("#1\n{words}~\n{name}~\n~\n~\n3 0 a\n0 0 0 0\n1 1 0\n{end}$\n")
    };
    let script = format!("#1\n{}~\n0 0\n~\n~\n$\n", many("name "));
    for (rooms, file, text) in [
        (room(&many("\x1b[0;0;0;0"), ""), "wld/index", "1.wld".into()),
        (room(&words, ""), "wld/index", many("1.wld\n")),
        (room("", ""), "obj/1.obj", object(&many("a b c "), "")),
        (room("", ""), "obj/1.obj", object("", &many("E\nrune~\nRed.~\n"))),
        (room("", &many("T 1\n")), "trg/1.trg", script),
    ] {
        let (world, start) = (tempfile::tempdir().unwrap(), Instant::now());
        for (file, text) in [("wld/1.wld", rooms), (file, text)] {
            fs::create_dir_all(world.path().join(&file[..3])).unwrap();
            fs::write(world.path().join(file), text).unwrap();
        }
        let pack = import(world.path(), "old", &<_>::default()).unwrap();
        assert!(pack.files.values().map(String::len).sum::<usize>() < 8 << 20, "{file}");
        assert!(start.elapsed().as_secs() < 15, "{file}");
    }
}

#[test]
fn names_in_capitals_read_the_same() {
    for dialect in ["tba", "circle"] {
        let (copy, files) = copy_of(dialect);
        let folders: BTreeSet<_> = files.iter().filter_map(|file| file.parent()).collect();
        for path in files.iter().map(|file| file.as_path()).chain(folders) {
            let capitals = path.file_name().unwrap().to_ascii_uppercase();
            fs::rename(path, path.with_file_name(capitals)).unwrap();
        }
        let pack = import(copy.path(), "old", &<_>::default()).unwrap();
        assert_eq!(pack.counts, imported(dialect).counts, "{dialect}");
    }
}

#[test]
fn what_is_not_read_is_listed() {
    let (copy, _) = copy_of("circle");
    let path = |file| copy.path().join(file);
    fs::rename(path("mob/1.mob"), path("mob/1.mob.txt")).unwrap();
    let rooms = fs::read_to_string(path("wld/1.wld")).unwrap();
    fs::write(path("wld/1.wld"), rooms.repeat(2)).unwrap();
    let listed = &import(copy.path(), "old", &<_>::default()).unwrap().files["not-imported.txt"];
    for file in ["1.mob.txt", "1.wld:32"] {
        assert!(listed.contains(file), "{file} is not in {listed}");
    }
}

#[test]
fn other_line_ends_read_the_same() {
    for end in ["\r", "  \n"] {
        let (copy, files) = copy_of("tba");
        for file in files {
            fs::write(&file, fs::read_to_string(&file).unwrap().replace('\n', end)).unwrap();
        }
        // A trigger keeps its spaces.
        let zones = |pack| crate::zones(&pack).replace("  \n", "\n");
        assert_eq!(
            zones(import_as("tba", copy.path()).unwrap()),
            zones(imported("tba")),
            "{end:?}"
        );
    }
}
