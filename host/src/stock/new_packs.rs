//! The packs that an upgrade adds to a game. Those that the owner has not asked for come disabled.
//!
//! The switch is a line of the pack's manifest, and not of the config. So it is written together with
//! the pack, goes with it through git and a deploy, and no variable can override it.

use std::{collections::BTreeSet, path::Path};

use mudhost_config::Folder;
use mudhost_model::{Dependency, Manifest, library_path};

use super::selection::pack_of;
use crate::{
    Result,
    files::{self, Files},
    manifest::{is_disabled, manifest_path, own_manifest, parse},
    output::say,
    pack::places_taken,
};

const SWITCH: &str = "disabled = true # Delete this line to turn the pack on.\n";

pub fn packs_in(files: &Files) -> BTreeSet<String> {
    files.keys().filter_map(|path| pack_of(path)).map(String::from).collect()
}

pub fn with_switch(manifest: &[u8]) -> Vec<u8> {
    [SWITCH.as_bytes(), &without_switch(manifest)].concat()
}

/// For comparing, since the owner may turn any pack on or off.
pub fn without_switch(file: &[u8]) -> Vec<u8> {
    let lines = file.split_inclusive(|&byte| byte == b'\n');
    lines.filter(|line| !line.starts_with(b"disabled = ")).flatten().copied().collect()
}

/// Takes out of `stock` those of its `new` packs that the game cannot have, and returns them.
/// `deleted` are the stock packs that the owner has deleted.
pub fn leave_out(
    root: &Path,
    stock: &mut Files,
    new: &BTreeSet<String>,
    deleted: &BTreeSet<String>,
) -> BTreeSet<String> {
    let mut left = BTreeSet::new();
    loop {
        let obstacle = |pack: &String| match is_taken(root, stock, pack) {
            true => Some("yours has its name".into()),
            false => needs(stock, pack)
                .find(|it| deleted.contains(it) || left.contains(it))
                .map(|it| format!("it needs the stock's {it}, which this game lacks")),
        };
        let found = new.difference(&left).find_map(|pack| Some((pack.clone(), obstacle(pack)?)));
        let Some((pack, why)) = found else { break };
        say(format_args!("{pack}: a new stock pack, left out because {why}"));
        left.insert(pack);
    }
    stock.retain(|path, _| pack_of(path).is_none_or(|pack| !left.contains(pack)));
    left
}

/// An upgrade that was cut short has written the manifest first.
fn is_taken(root: &Path, stock: &Files, pack: &str) -> bool {
    match own_manifest(root, pack) {
        Some(own) => {
            stock.get(&manifest_path(pack)).map(|it| without_switch(it))
                != Some(without_switch(&own))
        }
        None => [format!("packs/{pack}"), library_path(pack)]
            .iter()
            .any(|it| files::exists(&root.join(it))),
    }
}

fn dependencies(stock: &Files, pack: &str) -> Vec<Dependency> {
    let manifest = stock.get(&manifest_path(pack)).and_then(|it| parse(it));
    manifest.map(|it| it.dependencies).unwrap_or_default()
}

/// Even an optional dependency must be there if it has a types crate, or cargo builds no pack at all.
fn needs(stock: &Files, pack: &str) -> impl Iterator<Item = String> {
    let has_types = |name: &str| stock.contains_key(&format!("packs/{name}/types/Cargo.toml"));
    let all = dependencies(stock, pack).into_iter();
    all.filter(move |it| !it.optional || has_types(&it.name)).map(|it| it.name)
}

fn with_all(mut packs: Vec<String>, more: impl Fn(&str) -> Vec<String>) -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    while let Some(pack) = packs.pop() {
        if all.insert(pack.clone()) {
            packs.extend(more(&pack));
        }
    }
    all
}

/// These packs, and all that must be there for them to build.
pub fn needed_to_build(stock: &Files, packs: BTreeSet<String>) -> BTreeSet<String> {
    with_all(packs.into_iter().collect(), |pack| needs(stock, pack).collect())
}

/// The packs that the owner has named with `--add`, and all that must run for them to.
pub fn asked_for(stock: &Files, names: &[String]) -> Result<BTreeSet<String>> {
    let known = packs_in(stock);
    let names: Vec<_> = names.iter().map(|name| name.replace('_', "-")).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(*name)) {
        let known = Vec::from_iter(known).join(", ");
        return Err(format!("the stock has no pack {name:?}; it has {known}").into());
    }
    Ok(with_all(names, |pack| {
        let all = dependencies(stock, pack).into_iter();
        all.filter(|it| !it.optional).map(|it| it.name).collect()
    }))
}

/// Has each of these packs that the game lacks count as new, even if the owner once deleted it.
pub fn make_way(
    root: &Path,
    base: &mut Files,
    stock: &Files,
    packs: &BTreeSet<String>,
) -> Result<()> {
    let had = packs_in(base);
    for pack in packs {
        let has_it = had.contains(pack) && files::exists(&root.join("packs").join(pack));
        if !has_it && is_taken(root, stock, pack) {
            let places = places_taken(&Folder::new(root), pack).join(", ");
            return Err(format!(
                "the stock's {pack} cannot be added while these have its name: {places}"
            )
            .into());
        }
        base.retain(|path, _| has_it || pack_of(path) != Some(pack.as_str()));
    }
    Ok(())
}

/// Names the stock packs that are still off, but for those that are off in a new game too.
pub fn announce(root: &Path, stock: &Files) {
    for pack in packs_in(stock).iter().filter(|pack| is_disabled(root, pack)) {
        let manifest = stock.get(&manifest_path(pack)).and_then(|it| parse(it));
        let Some(manifest) = manifest.filter(|it| !it.disabled) else { continue };
        say(format_args!("{pack}: disabled; {}", Manifest::how_to_enable(pack)));
        manifest.description.iter().for_each(|about| say(format_args!("  {about}")));
    }
}
