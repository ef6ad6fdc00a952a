//! `mudhost new`: a pack to start from.

mod editor;
pub mod name;
pub mod way_in;

use std::path::Path;

use mudhost_config::Folder;
use mudhost_content::manifests::{self, Needs};
use mudhost_model::Manifest;

use crate::{
    Result,
    build::{cargo, live},
    files,
    output::say,
    workspace,
};

macro_rules! template {
    ($file:literal) => {
        include_str!(concat!("../../templates/", $file))
    };
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Data,
    Script,
    Crate,
}

pub fn new(folder: &Folder, name: &str, sort: Sort) -> Result<()> {
    name::check(folder, name, sort)?;
    match sort {
        Sort::Data => data_pack(folder, name),
        Sort::Script => script_pack(folder, name),
        Sort::Crate => crate_pack(folder, name),
    }
}

fn script_pack(folder: &Folder, name: &str) -> Result<()> {
    let manifest = manifests::first(name);
    let sources = [
        (format!("packs/{name}/scripts/main.luau"), template!("script/main.luau")),
        (format!("packs/{name}/tests/{name}.luau"), template!("script/test.luau")),
        (manifest.path, &manifest.text),
    ];
    write(folder.root(), name, &sources, || Ok(()))?;
    if let Err(error) = editor::set_up(folder) {
        say(format_args!("Note: the types for an editor were not written: {error}"));
    }
    match live::wait_for_new_pack(folder, name) {
        Ok(()) => say(format_args!("It is live: type `{name}` in the game.")),
        Err(why) => say(why),
    }
    say(format_args!("Each save swaps it in. `mudhost test {name}` tests it."));
    Ok(())
}

fn data_pack(folder: &Folder, name: &str) -> Result<()> {
    let has_stdlib = way_in::has_pack(folder, "stdlib");
    let (data, mut needs) = match way_in::find(folder).filter(|_| has_stdlib) {
        Some(way_in) => (template!("sign.toml").replace("{{room}}", &way_in.room), way_in.needs),
        None => (manifests::blank_data(name), Needs::new()),
    };
    needs.extend(has_stdlib.then(|| ("stdlib".into(), "^1".into())));
    let manifest = manifests::with_needs(Manifest::parse(manifests::first(name))?, &needs).source;
    let sources =
        [(format!("packs/{name}/data/{name}.toml"), &*data), (manifest.path, &*manifest.text)];
    write(folder.root(), name, &sources, || Ok(()))?;
    say("It needs no build: a running game loads it now, and again on every save.");
    Ok(())
}

fn crate_pack(folder: &Folder, name: &str) -> Result<()> {
    let cargo_toml = folder.root().join("Cargo.toml");
    let members = files::read(&cargo_toml)?.ok_or_else(|| {
        format!(
            "there is no Cargo.toml in {}; make a game with `mudhost init DIR` and run this there, \
             or add --script or --data for a pack that needs no Rust",
            folder.root().display()
        )
    })?;
    let home = format!("packs/{name}");
    let members = workspace::edit_members(&members, |it| workspace::add_member(it, &home))?;
    let manifest = manifests::first(name);
    let sources = [
        (format!("{home}/Cargo.toml"), template!("Cargo.toml.in")),
        (format!("{home}/src/lib.rs"), template!("lib.rs.in")),
        (format!("{home}/tests/{name}.rs"), template!("test.rs.in")),
        (format!("{home}/data/{name}.toml"), template!("counter.toml")),
        (manifest.path, &manifest.text),
    ];
    write(folder.root(), name, &sources, || files::write(&cargo_toml, &members))?;
    cargo::lock_new_members(folder.root());
    say(format_args!(
        "Next: `mudhost build`, and type `{name}` in the game. `cargo test -p {name}` tests it."
    ));
    Ok(())
}

/// Writes the files in order and then runs `finish`, or leaves nothing. The manifest should be
/// last, since a running game takes notice of a pack by it.
fn write(
    root: &Path,
    name: &str,
    sources: &[(String, &str)],
    finish: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let write = |(path, text): &(String, &str)| {
        files::write(&root.join(path), text.replace("{{name}}", name).as_bytes())
    };
    sources.iter().try_for_each(write).and_then(|()| finish()).inspect_err(|_| {
        sources.iter().for_each(|(path, _)| _ = files::remove(root, path));
    })?;
    say(format_args!("Made the pack {name}:"));
    sources.iter().for_each(|(path, _)| say(format_args!("  {path}")));
    Ok(())
}
