//! Pack crates for `mudhost build` to compile.

use std::{fs, path::Path};

use super::{Ran, Server, checkout};

/// `mudhost build` in a folder. What its crates depend on is compiled once for all tests,
/// and for the quick walkthrough.
pub fn build(server: &Server, folder: &Path) -> Ran {
    run(server, folder, &["build"])
}

/// As [`build`], for any command that compiles.
pub fn run(server: &Server, folder: &Path, arguments: &[&str]) -> Ran {
    let mut command = server.command(arguments);
    command
        .current_dir(folder)
        .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("crates"))
        .env("CARGO_NET_OFFLINE", "true")
        .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0");
    Ran::of(&mut command)
}

/// Copies the stock `hello` crate into a game folder, to be built against the API at `api`.
/// Libraries share a target folder, so each copy needs a `library` name of its own.
pub fn copy_hello(folder: &Path, library: &str, api: &Path) {
    let cargo_toml = format!(
        "[package]\nname = 'hello'\nedition = '2024'\n\n[workspace]\n\n\
         [lib]\nname = '{library}'\ncrate-type = ['cdylib']\n\n\
         [dependencies]\nmudhost-pack-api.path = {api:?}\n"
    );
    write(&folder.join("packs/hello/Cargo.toml"), &cargo_toml);
    // It keeps cargo to crates that are already downloaded.
    write(&folder.join("packs/hello/Cargo.lock"), &read("Cargo.lock"));
    for file in ["packs/hello/src/lib.rs", "manifests/hello.toml"] {
        write(&folder.join(file), &read(file));
    }
}

/// A file of the checkout.
pub fn read(file: &str) -> String {
    fs::read_to_string(checkout().join(file)).unwrap()
}

/// Leaves alone a file that has this text, which cargo would otherwise compile again.
pub fn write(path: &Path, text: &str) {
    if fs::read_to_string(path).ok().as_deref() != Some(text) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

#[track_caller]
pub fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "the source no longer has {old:?}; update this test's edit");
    text.replacen(old, new, 1)
}
