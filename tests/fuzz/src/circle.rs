//! The input is a world's files in the order of `FILES`, with a form feed between each two.

use std::{collections::BTreeSet, fs, path::Path};

use mudhost_circle::{Error, Options, Pack, import};
use tempfile::TempDir;
use toml::{Table, Value};

use crate::{input::stretched, limits::within};

const FILES: [&str; 13] = [
    "wld/1.wld",
    "obj/1.obj",
    "mob/1.mob",
    "zon/1.zon",
    "shp/1.shp",
    "trg/1.trg",
    "qst/1.qst",
    "wld/index",
    "src/structs.h",
    "src/spec_assign.c",
    "src/class.c",
    "src/boards.c",
    "src/spells.h",
];
/// The fields whose values are keys.
const REFERENCES: [&str; 7] = ["triggers", "template", "key", "sells", "zone", "exits", "doors"];

thread_local!(static FOLDER: TempDir = tempfile::tempdir().unwrap());

pub fn check(input: &[u8]) {
    let input = stretched(input, 20_000);
    FOLDER.with(|folder| {
        let mut contents = input.splitn(FILES.len(), |&byte| byte == b'\x0c');
        for path in FILES.map(|file| folder.path().join(file)) {
            let _ = fs::create_dir(path.parent().unwrap());
            match contents.next() {
                Some(bytes @ [_, ..]) => fs::write(path, bytes).unwrap(),
                _ => _ = fs::remove_file(path),
            }
        }
        let source = folder.path().join("src");
        let has_source = fs::read_dir(&source).unwrap().next().is_some();
        let options = Options { server_source: has_source.then_some(source), ..<_>::default() };
        match within((2 << 20) + 1024 * input.len(), || import(folder.path(), "old", &options)) {
            Ok(pack) => check_pack(&pack),
            Err(error) => check_error(&error, folder.path()),
        }
    });
}

pub(crate) fn check_error(error: &Error, folder: &Path) {
    assert!(!error.problem.contains(char::is_control), "{error:?}");
    error.others.iter().for_each(|other| check_error(other, folder));
    if error.problem.starts_with("has no ") || error.problem.contains("unsupported") {
        return;
    }
    assert!(error.path.starts_with(folder), "{error}");
    let lines = fs::read(&error.path).unwrap().split(|byte| b"\r\n".contains(byte)).count();
    assert!(error.line.is_some_and(|line| (1..=lines).contains(&line)), "{error}");
}

pub(crate) fn check_pack(pack: &Pack) {
    let (mut defined, mut named) = (BTreeSet::new(), vec![format!("room-{}", pack.start)]);
    for (path, text) in &pack.files {
        assert!(!text.contains(|it: char| it.is_control() && it != '\n'), "{path}: {text:?}");
        // The other files are the same for every world.
        let Some(name) = path.strip_prefix("data/zones/") else { continue };
        let is_plain = |it: char| it.is_ascii_alphanumeric() || matches!(it, '-' | '.');
        assert!(name.len() < 200 && name.chars().all(is_plain), "{name}");
        let file: Table = text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"));
        for (sort, entries) in &file {
            assert!(sort == "entity" || sort == "template", "text has become TOML:\n{text}");
            for (key, entry) in entries.as_table().unwrap() {
                assert!(defined.insert(key.clone()), "{key} is defined twice");
                collect_references(entry, false, &mut named);
            }
        }
    }
    for key in named {
        assert!(defined.contains(&key), "{key} is named, and not defined");
    }
}

fn collect_references(value: &Value, is_key: bool, named: &mut Vec<String>) {
    match value {
        Value::String(key) if is_key => named.push(key.clone()),
        Value::Array(items) => items.iter().for_each(|it| collect_references(it, is_key, named)),
        // The keys of `Details` are a builder's words.
        Value::Table(table) => {
            table.iter().filter(|it| it.0 != "Details").for_each(|(field, it)| {
                collect_references(it, is_key || REFERENCES.contains(&field.as_str()), named)
            })
        }
        _ => {}
    }
}
