//! Finds files that are meant for the game but that it would not read, such as `Mudhost.toml`,
//! `packs/inn/Data/` and the `rooms.toml.txt` that Notepad saves.

use std::{
    fmt, fs,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use crate::{CONFIG_FILES, Folder};

/// What editors and downloads put after a file's own extension.
const ADDED_EXTENSIONS: [&str; 4] = [".txt", ".text", ".rtf", ".docx"];
const TOML_EXTENSIONS: [&str; 4] = ["toml", "tml", "tmol", "tom"];
const LIBRARY_EXTENSIONS: [&str; 3] = ["so", "dylib", "dll"];
const SCRIPT_EXTENSIONS: [&str; 2] = ["luau", "lua"];
/// What file managers leave in folders.
const SYSTEM_FILES: [&str; 6] =
    ["thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "icon\r", "@eadir"];
/// The last is what a download leaves when it is copied from Windows into WSL.
const LITTER_ENDINGS: [&str; 6] = ["~", ".bak", ".orig", ".swp", ".tmp", ":zone.identifier"];

/// Whether an editor or the operating system made this file or folder, so that it is skipped.
pub fn is_litter(path: &Path) -> bool {
    let name = name_of(path).to_lowercase();
    name.starts_with(['.', '#', '~'])
        || SYSTEM_FILES.contains(&&*name)
        || LITTER_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// What a file is meant to be. A pack's part comes with the pack's name.
#[derive(Debug, PartialEq)]
pub enum Part {
    Game,
    Manifest(String),
    Library(String),
    Data(String),
    Scripts(String),
}

#[derive(Debug)]
pub struct Misnamed {
    pub part: Part,
    pub path: PathBuf,
    /// Whether it may be only a copy, or not be meant for the game. Then it is no error.
    pub is_spare: bool,
    /// Whether something has the right name too.
    has_twin: bool,
    shown: String,
    proper: String,
}

impl Misnamed {
    fn new(folder: &Folder, part: Part, path: &Path, proper: &Path) -> Self {
        let [shown, proper_shown] = [path, proper].map(|it| folder.show(it));
        let shown = if shown.ends_with(' ') { format!("{shown:?}") } else { shown };
        Self {
            part,
            path: path.into(),
            is_spare: proper.exists(),
            has_twin: proper.exists(),
            shown,
            proper: proper_shown,
        }
    }
}

impl fmt::Display for Misnamed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { shown, proper, .. } = self;
        match self.has_twin {
            true => write!(f, "{shown} is not read, and {proper} is; keep one, as {proper}"),
            false => write!(f, "{shown} is not read under that name; rename it to {proper}"),
        }
    }
}

/// The config files, and the folders beside them.
pub fn in_root(folder: &Folder) -> Vec<Misnamed> {
    let check = |path: PathBuf| {
        let name = name_of(&path);
        let proper = match path.is_dir() {
            true => meant_folder(&name, ["manifests", "packs", "locales"])?,
            false => {
                let meant = meant_toml(&name).unwrap_or_else(|| tidy(&name).into());
                CONFIG_FILES.into_iter().find(|it| it.eq_ignore_ascii_case(&meant))?
            }
        };
        let target = folder.root().join(proper);
        (name != proper).then(|| Misnamed::new(folder, Part::Game, &path, &target))
    };
    entries(folder.root()).filter_map(check).collect()
}

/// Manifests, libraries, and what is in the packs' own folders.
pub fn in_packs(folder: &Folder) -> Vec<Misnamed> {
    let mut found = Vec::new();
    let mut note = |part, path: &Path, proper: PathBuf| {
        // Hyphens and underscores in a pack's name are the same.
        let spelled = |from, to| proper.with_file_name(name_of(&proper).replace(from, to));
        let spellings = [spelled('-', "_"), spelled('_', "-")];
        let other = spellings.iter().find(|it| !proper.exists() && it.exists());
        if path != proper && other.is_none_or(|it| it != path) {
            found.push(Misnamed::new(folder, part, path, other.unwrap_or(&proper)));
        }
    };
    for path in entries(&folder.manifests()).filter(|it| !is_litter(it)) {
        let Some(meant) = meant_toml(&name_of(&path)).map(|it| it.to_lowercase()) else { continue };
        let pack = pack_name(meant.trim_end_matches(".toml"));
        note(Part::Manifest(pack), &path, path.with_file_name(meant));
    }
    for path in entries(&folder.packs()).filter(|it| !is_litter(it)) {
        let name = name_of(&path);
        if path.is_dir() {
            let pack = pack_name(&name);
            note(Part::Data(pack.clone()), &path, path.with_file_name(name.to_lowercase()));
            for (inner, proper) in in_home(&path) {
                note(Part::Data(pack.clone()), &inner, proper);
            }
            // Beside a library they are somebody's tools, or triggers for a client.
            let library = format!("lib{}.so", pack.replace('-', "_"));
            if !path.join("Cargo.toml").exists() && !path.with_file_name(library).exists() {
                for (inner, proper) in scripts_in_home(&path) {
                    note(Part::Scripts(pack.clone()), &inner, proper);
                }
            }
        } else if let Some(meant) = meant_script(&name) {
            let pack = pack_name(meant.trim_end_matches(".luau"));
            let proper = path.with_file_name(&pack).join("scripts/main.luau");
            note(Part::Scripts(pack), &path, proper);
        } else if let Some(stem) = meant_library(&name) {
            note(
                Part::Library(pack_name(&stem)),
                &path,
                path.with_file_name(format!("lib{stem}.so")),
            );
        }
    }
    // A pack of data runs without scripts, and may keep Lua for its players' clients.
    for file in &mut found {
        let Part::Scripts(pack) = &file.part else { continue };
        let homes = [pack.clone(), pack.replace('-', "_")].map(|it| folder.packs().join(it));
        file.is_spare |= !has_luau(&file.path) && homes.iter().any(|it| is_without_scripts(it));
    }
    found
}

fn has_luau(path: &Path) -> bool {
    let mut files = WalkDir::new(path).into_iter().flatten();
    files.any(|it| name_of(it.path()).to_lowercase().contains(".luau"))
}

/// Whether a pack's folder makes a pack, and has no script.
fn is_without_scripts(home: &Path) -> bool {
    ["data", "assets"].iter().any(|it| home.join(it).is_dir()) && !has_luau(&home.join("scripts"))
}

/// For the owner's log: what is not read, though no pack is refused for it.
pub fn warnings(folder: &Folder) -> Vec<String> {
    let all = in_root(folder).into_iter().chain(in_packs(folder));
    let mut warnings: Vec<_> = all.filter(|it| it.is_spare).map(|it| it.to_string()).collect();
    let named = |path: PathBuf| {
        let name = name_of(&path);
        let stem = meant_toml(&name).map(|it| it.trim_end_matches(".toml").into());
        Some(pack_name(&stem.or_else(|| meant_library(&name))?))
    };
    let files = entries(&folder.manifests()).chain(entries(&folder.packs()));
    let packs: Vec<_> = files.filter_map(named).collect();
    for home in entries(&folder.packs()).filter(|it| !is_litter(it) && it.join("data").is_dir()) {
        let (shown, pack) = (folder.show(&home), pack_name(&name_of(&home)));
        if !packs.contains(&pack) {
            warnings.push(format!("{shown} is not read, as there is no manifests/{pack}.toml"));
        }
    }
    warnings
}

/// What may be misnamed in a pack's own folder, each with its proper path.
fn in_home(home: &Path) -> Vec<(PathBuf, PathBuf)> {
    let data = home.join("data");
    let lacks_data = !data.exists() && !home.join("Cargo.toml").exists();
    let mut found = Vec::new();
    for path in entries(home).filter(|it| !is_litter(it)) {
        let name = name_of(&path);
        let proper = match path.is_dir() {
            true => meant_folder(&name, ["data", "assets", "locales"]).map(|it| home.join(it)),
            false => meant_toml(&name).filter(|_| lacks_data).map(|it| data.join(it)),
        };
        found.extend(proper.map(|proper| (path, proper)));
    }
    let walk = WalkDir::new(data).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|it| !is_litter(it.path())).flatten() {
        let path = entry.path();
        let is_read = path
            .extension()
            .is_some_and(|it| ["toml", "luau"].iter().any(|end| it.eq_ignore_ascii_case(end)));
        if !is_read && entry.file_type().is_file() {
            let meant = meant_toml(&name_of(path)).or_else(|| meant_script(&name_of(path)));
            found.extend(meant.map(|it| (path.into(), path.with_file_name(it))));
        }
    }
    found
}

/// The same for its scripts.
fn scripts_in_home(home: &Path) -> Vec<(PathBuf, PathBuf)> {
    let meant_in = |root: &Path| {
        let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        let entries = walk.filter_entry(|it| !is_litter(it.path())).flatten();
        let files = entries.filter(|it| it.file_type().is_file()).map(|it| it.into_path());
        files.filter_map(|path| meant_script(&name_of(&path)).map(|meant| (path, meant)))
    };
    let (scripts, mut found) = (home.join("scripts"), Vec::new());
    for path in entries(home).filter(|it| !is_litter(it)) {
        let name = name_of(&path);
        if !path.is_dir() {
            found.extend(meant_script(&name).map(|meant| (path, scripts.join(meant))));
        } else if meant_folder(&name, ["scripts"]).is_some() && meant_in(&path).next().is_some() {
            found.push((path, scripts.clone()));
        }
    }
    for (path, meant) in meant_in(&scripts) {
        if !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("luau")) {
            found.push((path.clone(), path.with_file_name(meant)));
        }
    }
    found
}

/// `a.luau` for `a.lua`, `a.luau.txt` or `a.luau.lua`. A `.d.luau` file is an editor's, wherever it is.
fn meant_script(name: &str) -> Option<String> {
    let stem = stem_before(tidy(name), &SCRIPT_EXTENSIONS)?;
    let stem = stem_before(stem, &SCRIPT_EXTENSIONS).unwrap_or(stem);
    (!stem.ends_with(".d")).then(|| format!("{stem}.luau"))
}

/// `a.toml` for `a.TOML`, `a.toml.txt`, `a.toml.toml`, `a.tml` or `a (1).toml`.
fn meant_toml(name: &str) -> Option<String> {
    let stem = stem_before(tidy(name), &TOML_EXTENSIONS)?;
    Some(format!("{}.toml", stem_before(stem, &TOML_EXTENSIONS).unwrap_or(stem)))
}

/// `inn` for `libinn.so`, `libinn.SO`, `inn.so`, `inn.dll` or `libinn (1).so`.
fn meant_library(name: &str) -> Option<String> {
    let stem = stem_before(tidy(name), &LIBRARY_EXTENSIONS)?.to_lowercase();
    Some(stem.strip_prefix("lib").unwrap_or(&stem).into())
}

fn meant_folder<const N: usize>(name: &str, known: [&'static str; N]) -> Option<&'static str> {
    let singular = |name: &str| name.trim().to_lowercase().trim_end_matches('s').to_owned();
    known.into_iter().find(|it| singular(it) == singular(name))
}

/// The name before one of these extensions, without the number that a second download gets.
fn stem_before<'a>(name: &'a str, extensions: &[&str]) -> Option<&'a str> {
    let (stem, extension) = name.rsplit_once('.')?;
    extensions.iter().find(|it| it.eq_ignore_ascii_case(extension))?;
    let numbered = stem.strip_suffix(')').and_then(|it| it.rsplit_once('('));
    let original = numbered.filter(|(_, number)| number.parse::<u8>().is_ok());
    Some(original.map_or(stem, |it| it.0).trim_end())
}

/// Without stray spaces and dots, or an added extension.
fn tidy(name: &str) -> &str {
    let name = name.trim().trim_end_matches('.');
    let added =
        |at: &usize| ADDED_EXTENSIONS.iter().any(|it| it.eq_ignore_ascii_case(&name[*at..]));
    &name[..name.rfind('.').filter(added).unwrap_or(name.len())]
}

fn pack_name(stem: &str) -> String {
    stem.trim().to_lowercase().replace('_', "-")
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let listed = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = listed.map(|entry| entry.path()).collect();
    paths.sort();
    paths.into_iter()
}
