//! Makes stock packs run, for a command whose result needs them.

use mudhost_config::{Config, Folder};
use mudhost_content::manifests;
use mudhost_model::library_path;

use super::{base::BASE, layout::stock_files, new_packs, selection::Selection, upgrade};
use crate::{Result, build, files, manifest, output::say};

/// Adds, enables and builds them, and those that they need. Gives a sentence for each thing that is
/// left to the owner.
pub fn turn_on(folder: &Folder, names: &[&str], wants_build: bool) -> Result<Vec<String>> {
    let (root, stock) = (folder.root(), stock_files(&Selection::Whole)?);
    let names: Vec<_> = names.iter().map(|it| it.to_string()).collect();
    let packs = new_packs::asked_for(&stock, &names)?;
    let is_crate = |pack: &String| root.join("packs").join(pack).join("Cargo.toml").exists();
    let is_built = |pack: &String| root.join(library_path(pack)).exists();
    for pack in packs.iter().filter(|it| manifest::is_disabled(root, it)) {
        let path = root.join(manifests::path(pack));
        files::write(&path, &new_packs::without_switch(&files::read(&path)?.unwrap_or_default()))?;
        say(format_args!("{pack}: turned on"));
    }
    let unbuilt = || Vec::from_iter(packs.iter().filter(|it| !is_built(it)).cloned());
    let can_build = wants_build && build::cargo::is_installed();
    if can_build && !unbuilt().is_empty() && unbuilt().iter().all(is_crate) {
        super::supply(root)?;
        build::build(folder, &unbuilt())?;
    } else if !unbuilt().is_empty() && root.join(BASE).exists() {
        upgrade(folder, &names, wants_build)?;
    }

    let mut left = Vec::new();
    if !unbuilt().is_empty() {
        let how = match unbuilt().iter().all(is_crate) {
            true => {
                "`mudhost build` builds them. Without Rust, run `upgrade` with the binary of an unpacked archive"
            }
            false => "A game that `mudhost init` made has them",
        };
        left.push(format!("It cannot run without {}. {how}.", unbuilt().join(", ")));
    }
    let disabled = Config::load(folder, &[]).map(|it| it.packs.disabled).unwrap_or_default();
    for pack in packs.iter().filter(|&pack| disabled.iter().any(|it| it == pack)) {
        left.push(format!("It cannot run while `packs.disabled` in mudhost.toml has {pack}."));
    }
    Ok(left)
}
