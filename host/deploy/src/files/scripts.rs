//! Reads `packs/NAME/scripts/` as one build.

use std::{
    fs,
    io::{ErrorKind, Read},
    path::{Path, PathBuf},
};

use mudhost_config::Folder;
use mudhost_content::folder::walk;
use mudhost_model::{SourceFile, is_pack_name};
use mudhost_script::{MAX_PACK_BYTES, Sources};
use walkdir::DirEntry;

const MAX_DEPTH: usize = 16;

/// A `.d.luau` file only gives types to an editor.
pub fn is_script(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.ends_with(".luau") && !name.ends_with(".d.luau")
}

/// The names of the folders in `packs/` that have a script.
pub fn packs_in(folder: &Folder) -> impl Iterator<Item = String> {
    let homes = folder.packs().read_dir().into_iter().flatten().flatten();
    let has_script = |root: &Path| walk(root).flatten().any(|entry| is_script(entry.path()));
    let homes = homes.filter(move |home| has_script(&home.path().join("scripts")));
    let names = homes.map(|home| home.file_name().to_string_lossy().replace('_', "-"));
    names.filter(|name| is_pack_name(name))
}

/// What goes wherever a pack goes, from its own folder: its scripts, their types and their tests.
pub fn luau_files(home: &Path) -> Vec<walkdir::Result<PathBuf>> {
    let tests = (!home.join("Cargo.toml").exists()).then(|| home.join("tests"));
    let roots = [home.join("scripts")].into_iter().chain(tests).filter(|root| root.is_dir());
    let entries = roots.flat_map(|root| entries(&root).collect::<Vec<_>>());
    let paths = entries.map(|entry| entry.map(DirEntry::into_path));
    paths.filter(|path| path.as_ref().map_or(true, |it| is_luau(it) && it.is_file())).collect()
}

fn is_luau(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("luau"))
}

/// Without what is missing and is no script, such as the folder itself or a tool's dangling link.
fn entries(root: &Path) -> impl Iterator<Item = walkdir::Result<DirEntry>> {
    let is_harmless = |error: &walkdir::Error| {
        error.io_error().is_some_and(|it| it.kind() == ErrorKind::NotFound)
            && !error.path().is_some_and(is_luau)
    };
    walk(root).filter(move |entry| !entry.as_ref().is_err_and(is_harmless))
}

/// What a kept build holds, unless it is a library.
pub fn scripts_in(path: &Path) -> Option<Sources> {
    let mut start = [0; Sources::HEADER_BYTES];
    fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).ok()?;
    Sources::are_in(&start).then(|| Sources::from_bytes(&fs::read(path).ok()?))?
}

/// `None` if the folder has no script. The folders that were read are added to `folders`.
pub fn read(
    (folder, root): (&Folder, &Path),
    pack: &str,
    folders: &mut Vec<PathBuf>,
    mut read_file: impl FnMut(&Path) -> Result<String, String>,
) -> Result<Option<Sources>, String> {
    let (mut files, mut bytes) = (Vec::new(), 0);
    for entry in entries(root) {
        let entry = match entry {
            Err(error) => {
                let cause =
                    error.io_error().map_or("it is a loop of links".into(), ToString::to_string);
                return Err(format!(
                    "{} cannot be read: {cause}",
                    folder.show(error.path().unwrap_or(root))
                ));
            }
            Ok(entry) => entry,
        };
        let shown = || folder.show(entry.path());
        if entry.depth() > MAX_DEPTH {
            return Err(format!("{} is more than {MAX_DEPTH} folders deep", shown()));
        } else if entry.file_type().is_dir() {
            folders.push(entry.into_path());
        } else if is_script(entry.path()) {
            let text = read_file(entry.path()).map_err(|reason| format!("{} {reason}", shown()))?;
            bytes += text.len();
            if bytes > MAX_PACK_BYTES {
                return Err(format!(
                    "{} is larger than the limit of {} MiB",
                    folder.show(root),
                    MAX_PACK_BYTES >> 20
                ));
            }
            // The same wherever the folder lies, since the paths are part of the build.
            let inside = entry.path().strip_prefix(root).unwrap_or(entry.path()).display();
            files.push(SourceFile { path: format!("packs/{pack}/scripts/{inside}"), text });
        }
    }
    Ok((!files.is_empty()).then(|| Sources { pack: pack.into(), files }))
}
