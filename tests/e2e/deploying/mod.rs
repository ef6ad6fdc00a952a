//! `mudhost deploy`.

mod edits;
mod git;
mod new_packs;
mod refusals;
mod undo;
mod whole;

use std::{collections::BTreeMap, fs};

use crate::rig::{Ran, Server};

pub const SIGNS: &str = "packs/town/data/signs.toml";

pub fn signs(entries: &[(&str, &str)]) -> String {
    let entry = |(key, words): &(_, _)| format!("\n[entity.{key}]\nSign.words = \"{words}\"\n");
    "[component.Sign]\nwords = ''\n".to_string() + &entries.iter().map(entry).collect::<String>()
}

/// A game folder with a pack of data.
pub fn town(entries: &[(&str, &str)]) -> Server {
    let server = Server::new();
    server.write("manifests/town.toml", "name = 'town'\nversion = '1.0.0'\n");
    server.write(SIGNS, signs(entries));
    server
}

pub fn deploy(live: &Server, source: &Server, flags: &[&str]) -> Ran {
    live.run(&[&["deploy", source.path("").to_str().unwrap()], flags].concat())
}

/// What a sign says in the running game.
#[track_caller]
pub fn words(server: &Server, key: &str) -> String {
    let shown = server.ctl(&format!("@examine {key}"));
    let words = shown.split_once("Sign.words = \"").and_then(|(_, rest)| rest.split_once('"'));
    words.unwrap_or_else(|| panic!("{shown}")).0.into()
}

/// The hash of each file in `packs/` and `manifests/`.
pub fn files(server: &Server) -> BTreeMap<String, String> {
    let walks = ["packs", "manifests"].map(|folder| walkdir::WalkDir::new(server.path(folder)));
    let files = walks.into_iter().flatten().flatten().filter(|it| it.file_type().is_file());
    let hashed = |file: walkdir::DirEntry| {
        let name = file.path().strip_prefix(server.path("")).unwrap().display().to_string();
        Some((name, blake3::hash(&fs::read(file.path()).ok()?).to_hex()[..8].into()))
    };
    files.filter_map(hashed).collect()
}

/// Returns what it said. The folder and the running packs must be as they were.
#[track_caller]
fn refusal(live: &Server, deploy: impl FnOnce() -> Ran) -> String {
    let before = (files(live), live.status()["packs"].clone());
    let said = deploy().fails();
    assert!(said.contains("error: nothing was deployed: "), "{said}");
    assert_eq!((files(live), live.status()["packs"].clone()), before, "{said}");
    said
}
