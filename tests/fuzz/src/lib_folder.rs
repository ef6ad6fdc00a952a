//! The input is a `lib` folder's files in the order of `FILES`, with three form feeds between each
//! two, as some of them are binary. The world beside them is fixed.

use std::{fs, path::Path};

use mudhost_circle::{Thing, import};
use tempfile::TempDir;

use crate::{input::stretched, limits::within};

const FILES: [&str; 12] = [
    "plrfiles/U-Z/wren.plr",
    "plrobjs/U-Z/wren.objs",
    "plrfiles/index",
    "etc/plrmail",
    "etc/board.mortal",
    "etc/hcontrol",
    "house/3003.house",
    "text/help/harbour.hlp",
    "misc/socials.new",
    "world/qst/30.qst",
    "plrvars/U-Z/wren.mem",
    "plralias/U-Z/wren.alias",
];
const WORLD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../host/circle/tests/areas/lib/world");
/// It is added to the mail, and is a password too.
const SECRET: &str = "s3cr3t.w0rds";

thread_local!(static FOLDER: TempDir = with_world());

fn with_world() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in ["wld", "obj", "mob", "zon"].map(|sort| format!("{sort}/30.{sort}")) {
        write(
            &folder.path().join("world").join(&file),
            &fs::read(Path::new(WORLD).join(&file)).unwrap(),
        );
    }
    write(
        &folder.path().join("plrfiles/K-O/osk.plr"),
        format!("Name: Osk\nId  : 3\nPass: {SECRET}\n").as_bytes(),
    );
    folder
}

fn write(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

pub fn check(input: &[u8]) {
    let input = stretched(input, 20_000);
    FOLDER.with(|folder| {
        let mut rest = &input[..];
        for file in FILES {
            let end = rest.windows(3).position(|it| it == b"\x0c\x0c\x0c").unwrap_or(rest.len());
            let letter =
                if file == "etc/plrmail" { format!("\n{SECRET}\n~\n") } else { String::new() };
            write(&folder.path().join(file), &[&rest[..end], letter.as_bytes()].concat());
            rest = rest.get(end + 3..).unwrap_or_default();
        }
        let pack = within((2 << 20) + 1024 * input.len(), || {
            import(folder.path(), "old", &<_>::default())
        })
        .unwrap();
        let is_in_input = input.windows(SECRET.len()).any(|it| it == SECRET.as_bytes());
        for (path, text) in &pack.files {
            assert!(!text.contains(|it: char| it.is_control() && it != '\n'), "{path}: {text:?}");
            assert!(is_in_input || !text.contains(SECRET), "{path}: {text}");
            if ["help", "socials", "quests", "boards"]
                .iter()
                .any(|it| path.starts_with(&format!("data/{it}")))
            {
                text.parse::<toml::Table>().expect(text);
            }
        }
        pack.arrivals.characters.iter().for_each(|it| check_things(&it.things));
        pack.arrivals.houses.iter().for_each(|it| check_things(&it.things));
        assert!(pack.arrivals.notes.iter().all(|it| it.text.len() <= 8000));
    });
}

fn check_things(things: &[Thing]) {
    let mut depths = Vec::new();
    for thing in things {
        depths.push(thing.inside.map_or(0, |container| depths[container] + 1));
    }
    assert!(depths.into_iter().all(|it: usize| it <= 8));
}
