//! Runs cargo from inside a test. `cargo test` builds no `cdylib` by itself.

use std::{
    env,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
};

use cargo_metadata::{Artifact, Message};

/// The folder of the crate whose tests are running.
pub fn crate_under_test() -> PathBuf {
    env::var_os("CARGO_MANIFEST_DIR")
        .map_or_else(|| env::current_dir().expect("a current folder"), PathBuf::from)
}

/// Where cargo has put the test.
pub fn target() -> PathBuf {
    let in_target = env::current_exe().ok().and_then(|test| {
        test.ancestors().find(|folder| folder.join("CACHEDIR.TAG").exists()).map(Path::to_path_buf)
    });
    // A doctest's program lies elsewhere.
    in_target.or_else(|| std::path::absolute(env::var_os("CARGO_TARGET_DIR")?).ok()).unwrap_or_else(
        || {
            let lock = lock_file().unwrap_or_else(|| crate_under_test().join("Cargo.lock"));
            lock.with_file_name("target")
        },
    )
}

/// A folder of the kit's own, beside cargo's output so that it lasts from run to run.
pub fn scratch() -> PathBuf {
    let scratch = target().join("testkit");
    fs::create_dir_all(&scratch)
        .unwrap_or_else(|error| panic!("cannot make {}: {error}", scratch.display()));
    scratch
}

pub fn lock_file() -> Option<PathBuf> {
    crate_under_test()
        .ancestors()
        .map(|folder| folder.join("Cargo.lock"))
        .find(|path| path.exists())
}

/// Keeps other tests, in any process, from replacing a library between its build and its reading.
fn exclusive() -> File {
    let lock = File::create(scratch().join("lock")).expect("the scratch folder is writable");
    lock.lock().expect("files can be locked");
    lock
}

/// Cargo, without the variables that describe the crate under test. Some build scripts watch them,
/// as ring's does, and would run again for each crate's tests.
fn command() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    for (name, _) in env::vars_os() {
        let starts = |start: &str| name.as_encoded_bytes().starts_with(start.as_bytes());
        if starts("CARGO_PKG_") || starts("CARGO_MANIFEST_") || name == "OUT_DIR" {
            cargo.env_remove(name);
        }
    }
    cargo
}

/// Builds a crate and returns what cargo has made, or else the compiler's complaints.
pub fn build(crate_folder: &Path, arguments: &[&str]) -> Result<Vec<Artifact>, String> {
    let output = command()
        .args(["build", "--lib", "--quiet", "--message-format=json-render-diagnostics"])
        // An optimised test or benchmark gets optimised packs.
        .args((!cfg!(debug_assertions)).then_some("--release"))
        .args(arguments)
        .current_dir(crate_folder)
        .output()
        .map_err(|error| format!("cannot run cargo: {error}"))?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into_owned());
    }
    let made = Message::parse_stream(&output.stdout[..]).filter_map(|message| match message {
        Ok(Message::CompilerArtifact(artifact)) => Some(artifact),
        _ => None,
    });
    Ok(made.collect())
}

pub fn file(artifact: &Artifact, extension: &str) -> Option<PathBuf> {
    artifact.filenames.iter().find(|file| file.extension() == Some(extension)).map(Into::into)
}

/// Builds a pack's crate and returns its library, or else the compiler's complaints.
pub fn build_library(crate_folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, String> {
    let _lock = exclusive();
    let made = build(crate_folder, arguments)?;
    let library =
        made.iter().filter(|it| it.target.is_cdylib()).rev().find_map(|it| file(it, "so"));
    let library = library.ok_or(
        "it made no library; put `crate-type = [\"cdylib\"]` under [lib] in its Cargo.toml",
    )?;
    fs::read(&library).map_err(|error| format!("cannot read {}: {error}", library.display()))
}
