//! Finds a game folder's message files: `packs/PACK/locales/LANGUAGE/*.ftl`, and the owner's
//! `locales/LANGUAGE/PACK.ftl`.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use mudhost_config::{Folder, is_language_tag, misnamed::is_litter};
use mudhost_wire::{LocaleFile, Locales};

use crate::{HOST, WEB, languages_for};

/// Of all the files for one language and English. They are kept in the world.
const MOST_BYTES: usize = 8 << 20;

pub struct Found {
    pub locales: Locales,
    /// Every language that has a folder.
    pub languages: BTreeSet<String>,
    /// Those to watch.
    pub folders: Vec<PathBuf>,
}

/// `packs` has each pack's name, with its own folder if it has one. An error of `read` reads on
/// from the file's path.
pub fn find(
    folder: &Folder,
    language: &str,
    packs: &[(&str, Option<PathBuf>)],
    mut read: impl FnMut(&Path) -> Result<String, String>,
) -> Found {
    let mut found =
        Found { locales: Locales::of(language), languages: BTreeSet::new(), folders: vec![] };
    let Found { locales: Locales { language, files, problems }, languages, folders } = &mut found;
    let homes =
        packs.iter().filter_map(|(name, home)| Some((Some(*name), home.as_ref()?.join("locales"))));
    let mut bytes = 0;
    for (owner, root) in homes.chain([(None, folder.locales())]).filter(|(_, root)| root.is_dir()) {
        for place in entries(&root) {
            let (shown, name) = (folder.show(&place), lower_name(&place));
            if !place.is_dir() || !is_language_tag(&name) {
                let example = folder
                    .show(&root.join("de/stdlib.ftl").with_file_name(owner.unwrap_or("stdlib")));
                problems.push(format!("{shown} is not read; a file of messages goes in a folder named by its language's code, as in {example}.ftl"));
                continue;
            }
            languages.insert(name.clone());
            if !languages_for(language).contains(&name.as_str()) {
                continue;
            }
            for path in entries(&place) {
                let file = pack_of(&path, owner, packs).and_then(|pack| {
                    let text = read(&path)?;
                    bytes += text.len();
                    if bytes > MOST_BYTES {
                        return Err(format!(
                            "is not read, as a language may have {} MiB of messages",
                            MOST_BYTES >> 20
                        ));
                    }
                    let (language, path) = (name.clone(), folder.show(&path));
                    Ok(LocaleFile { pack, language, is_owners: owner.is_none(), path, text })
                });
                match file {
                    Ok(file) => files.push(file),
                    Err(why) => problems.push(format!("{} {why}", folder.show(&path))),
                }
            }
            folders.push(place);
        }
        folders.push(root);
    }
    found
}

fn pack_of(
    path: &Path,
    owner: Option<&str>,
    packs: &[(&str, Option<PathBuf>)],
) -> Result<String, String> {
    let name = lower_name(path);
    let stem = name.strip_suffix(".ftl").ok_or("is not read, as its name does not end in .ftl")?;
    let mut known = packs.iter().map(|(name, _)| *name).chain([HOST, WEB]);
    let pack = owner.or_else(|| known.find(|pack| *pack == stem));
    pack.map(Into::into).ok_or_else(|| {
        format!("is not read, as there is no pack `{stem}`; name it after the pack that it rewords, or host.ftl or web.ftl")
    })
}

fn lower_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase().replace('_', "-")
}

/// Notes for translators may lie among them.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> =
        paths.filter(|it| !is_litter(it) && !lower_name(it).ends_with(".md")).collect();
    paths.sort();
    paths
}
