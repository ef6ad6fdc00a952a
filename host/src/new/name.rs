//! Whether a name will work as a pack, a crate and a command.

use mudhost_config::{Config, Folder};
use mudhost_model::check_pack_name;

use super::Sort;
use crate::{Result, files, pack, stock::Lock};

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield";
const BUILT_IN_CRATES: [&str; 5] = ["alloc", "core", "proc-macro", "std", "test"];

pub fn check(folder: &Folder, name: &str, sort: Sort) -> Result<()> {
    let refuse = |why: &str| Err(format!("{name:?} cannot name a new pack: {why}").into());
    if let Err(why) = check_pack_name(name) {
        return refuse(&why);
    }
    if let Some(place) = pack::places_taken(folder, name).first() {
        return refuse(&format!("{place} already exists; choose another name"));
    }
    let clash = match sort {
        Sort::Data => None,
        Sort::Script => command_clash(folder, name),
        Sort::Crate => crate_clash(folder, name)?.or_else(|| command_clash(folder, name)),
    };
    match clash {
        Some(why) => refuse(&format!("{why}; choose another name")),
        None => Ok(()),
    }
}

fn crate_clash(folder: &Folder, name: &str) -> Result<Option<String>> {
    if KEYWORDS.split(' ').chain(BUILT_IN_CRATES).any(|word| word == name) {
        return Ok(Some("Rust keeps that word, so no crate can have it".into()));
    }
    if name.ends_with("-types") {
        return Ok(Some("a crate named NAME-types holds the types of the pack NAME".into()));
    }
    if let Some(lock) = files::read(&folder.root().join("Cargo.lock"))?
        && Lock::parse(&lock)?.names().any(|it| it.replace('_', "-") == name)
    {
        return Ok(Some("the game depends on a crate of that name (see Cargo.lock)".into()));
    }
    Ok(None)
}

/// The new command would be refused, or be hidden by a pack that loads later.
fn command_clash(folder: &Folder, name: &str) -> Option<String> {
    let holder = holder_of(folder, |word| word == name)?;
    Some(format!("its command would be `{name}`, which is a command of {holder}"))
}

/// The host or the pack that has a command whose word `fits`.
pub fn holder_of(folder: &Folder, fits: impl Fn(&str) -> bool) -> Option<String> {
    let game = mudhost_engine::check(folder, &Config::load(folder, &[]).unwrap_or_default());
    let has_it = |words: &[String]| words.iter().any(|word| fits(word));
    let pack = game.packs.iter().find(|pack| has_it(&pack.words)).map(|it| it.manifest.name());
    has_it(&game.host_commands).then_some("the host").or(pack).map(String::from)
}
