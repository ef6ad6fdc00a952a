//! `tests/areas` has a small world in each dialect.

mod dialects;
mod lib_folder;
mod mistakes;
mod objects;
mod playing;
mod rom;
mod rules;
mod writing;

use std::{
    fs,
    path::{Path, PathBuf},
};

use mudhost_circle::{Error, Options, Pack, import, import_rom};
use mudhost_testkit::{Build, Game};
use tempfile::TempDir;

fn area(dialect: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/areas").join(dialect)
}

fn imported(dialect: &str) -> Pack {
    import_as(dialect, &area(dialect)).unwrap()
}

fn import_as(dialect: &str, source: &Path) -> Result<Pack, Error> {
    (if dialect == "rom" { import_rom } else { import })(source, "old", &Options::default())
}

fn folder_of(files: &[(&str, impl AsRef<[u8]>)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, bytes) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

/// The text of all its zones.
fn zones(pack: &Pack) -> String {
    pack.files.iter().filter(|it| it.0.starts_with("data/zones/")).map(|it| it.1.as_str()).collect()
}

/// Each line is a dotted path and the TOML value that the pack has there, or `absent`.
#[track_caller]
fn check(pack: &Pack, expected: &str) {
    let file = toml::Value::Table(zones(pack).parse().unwrap());
    for (path, value) in expected.lines().filter_map(|line| line.trim().split_once(" = ")) {
        let table =
            (value != "absent").then(|| format!("it = {value}").parse::<toml::Table>().unwrap());
        let found = path.split('.').try_fold(&file, |it, key| it.get(key));
        assert_eq!(found, table.as_ref().map(|it| &it["it"]), "{path}");
    }
}

/// Each line is a part of a heading of `not-imported.txt`, `->`, and the start of a line under it.
#[track_caller]
fn check_listed(pack: &Pack, expected: &str) {
    let text = &pack.files["not-imported.txt"];
    for (what, thing) in expected.lines().filter_map(|line| line.trim().split_once(" -> ")) {
        let mut parts = text.split("\n\n").filter_map(|it| it.split_once('\n'));
        let is_listed = parts
            .any(|it| it.0.contains(what) && it.1.lines().any(|it| it.trim().starts_with(thing)));
        assert!(is_listed, "{what} -> {thing} is not in:\n{text}");
    }
}

/// A copy of an area, and its files in order.
fn copy_of(dialect: &str) -> (TempDir, Vec<PathBuf>) {
    let (copy, mut files) = (tempfile::tempdir().unwrap(), Vec::new());
    for folder in fs::read_dir(area(dialect)).unwrap().map(Result::unwrap) {
        let into = copy.path().join(folder.file_name());
        fs::create_dir(&into).unwrap();
        for file in fs::read_dir(folder.path()).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), into.join(file.file_name())).unwrap();
            files.push(into.join(file.file_name()));
        }
    }
    files.sort();
    (copy, files)
}

fn build(pack: &Pack) -> Build {
    let data =
        pack.files.iter().filter_map(|(path, text)| Some((path.strip_prefix("data/")?, text)));
    data.fold(Build::from_manifest("old", &pack.manifest), |it, (path, text)| it.data(path, text))
}

/// New characters start in `room`, with no lantern.
fn game(pack: &Pack, room: &str) -> Game {
    let config = format!("packs.stdlib = {{ starting_room = '{room}', starting_items = [] }}");
    Game::setup().pack("dg-scripts").build(&build(pack)).config(&config).start()
}
