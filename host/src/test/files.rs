//! Finds the packs to test, and reads their tests.

use std::{collections::BTreeSet, fs, path::Path};

use mudhost_config::{Folder, text_file};
use mudhost_content::folder::{pack_home, walk};
use mudhost_deploy::files::is_script;
use mudhost_model::{SourceFile, spelling};
use mudhost_script::Tests;

/// With no names, all that have tests in Luau.
pub fn select(folder: &Folder, names: &[String]) -> Result<BTreeSet<String>, String> {
    let homes = fs::read_dir(folder.packs()).into_iter().flatten().flatten();
    let homes = homes.filter(|home| home.path().is_dir());
    let mut all: BTreeSet<_> =
        homes.map(|home| home.file_name().to_string_lossy().replace('_', "-")).collect();
    all.retain(|name| !name.starts_with('.'));
    let has_tests = |name: &String| {
        let files = pack_home(folder, name)
            .into_iter()
            .flat_map(|home| walk(&home.join("tests")).collect::<Vec<_>>());
        files.flatten().any(|file| is_script(file.path()) || is_misnamed(file.path()))
    };
    if names.is_empty() {
        all.retain(has_tests);
        if all.is_empty() {
            return Err(format!(
                "there is no NAME/tests/*.luau in {}; `mudhost new NAME --script` makes a pack \
                 with a test, and `cargo test` runs those in Rust",
                folder.packs().display()
            ));
        }
        return Ok(all);
    }
    let named = names.iter().map(|name| match name.replace('_', "-") {
        name if !all.contains(&name) => {
            let hint = spelling::hint(&name, all.iter().map(String::as_str));
            Err(format!("there is no pack `{name}` in {}{hint}", folder.packs().display()))
        }
        name if has_tests(&name) => Ok(name),
        name if is_crate(folder, &name) => {
            Err(format!("{name} is written in Rust; test it with `cargo test -p {name}`"))
        }
        name => Err(format!("{name} has no tests; they go in packs/{name}/tests/*.luau")),
    });
    named.collect()
}

pub fn is_crate(folder: &Folder, pack: &str) -> bool {
    pack_home(folder, pack).is_some_and(|home| home.join("Cargo.toml").exists())
}

pub fn tests(folder: &Folder, pack: &str) -> Result<Tests, String> {
    let home = pack_home(folder, pack).ok_or_else(|| format!("packs/{pack} is gone"))?;
    let (files, scripts) = (home.join("tests"), home.join("scripts"));
    if let Some(file) = walk(&files).flatten().find(|file| is_misnamed(file.path())) {
        let shown = folder.show(file.path());
        return Err(format!("{shown} would not be run; end its name with .luau"));
    }
    let tests = Tests::find(pack, read(folder, &files)?, read(folder, &scripts)?)?;
    if tests.all.is_empty() {
        return Err(format!("no file in {} calls `test`", folder.show(&files)));
    }
    Ok(tests)
}

/// A test that is passed over in silence would seem to pass.
fn is_misnamed(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    [".lua", ".lua.txt", ".luau.txt"].iter().any(|ending| name.ends_with(ending))
}

fn read(folder: &Folder, root: &Path) -> Result<Vec<SourceFile>, String> {
    let mut files = Vec::new();
    for entry in walk(root).filter(|_| root.exists()) {
        let entry = entry.map_err(|error| format!("cannot read {}: {error}", folder.show(root)))?;
        if !entry.file_type().is_dir() && is_script(entry.path()) {
            let path = folder.show(entry.path());
            let text = text_file::read(entry.path()).map_err(|why| format!("{path} {why}"))?;
            files.push(SourceFile { path, text });
        }
    }
    Ok(files)
}
