//! Runs cargo from inside a test. `cargo test` builds no `cdylib` by itself.

use std::{
    env,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
};

/// The folder of the crate whose tests are running.
pub fn crate_under_test() -> PathBuf {
    env::var_os("CARGO_MANIFEST_DIR")
        .map_or_else(|| env::current_dir().expect("a current folder"), PathBuf::from)
}

/// A folder of the kit's own, beside cargo's output so that it lasts from run to run.
pub fn scratch() -> PathBuf {
    let in_target = env::current_exe().ok().and_then(|test| {
        test.ancestors().find(|folder| folder.join("CACHEDIR.TAG").exists()).map(Path::to_path_buf)
    });
    // A doctest's program lies elsewhere.
    let target = in_target
        .or_else(|| env::var_os("CARGO_TARGET_DIR").map(PathBuf::from))
        .unwrap_or_else(|| {
            let lock = lock_file().unwrap_or_else(|| crate_under_test().join("Cargo.lock"));
            lock.with_file_name("target")
        });
    let scratch = target.join("testkit");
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
pub fn exclusive() -> File {
    let lock = File::create(scratch().join("lock")).expect("the scratch folder is writable");
    lock.lock().expect("files can be locked");
    lock
}

/// Builds a crate and returns its library, or else the compiler's complaints.
pub fn build(crate_folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, String> {
    let output = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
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
    let mut messages = (output.stdout.rsplit(|&byte| byte == b'\n'))
        .filter_map(|line| serde_json::from_slice::<serde_json::Value>(line).ok());
    let library = messages.find_map(|message| {
        message["target"]["crate_types"].as_array()?.iter().find(|kind| *kind == "cdylib")?;
        message["filenames"]
            .as_array()?
            .iter()
            .filter_map(|it| it.as_str())
            .find(|it| it.ends_with(".so"))
            .map(PathBuf::from)
    });
    let library = library.ok_or(
        "it made no library; put `crate-type = [\"cdylib\"]` under [lib] in its Cargo.toml",
    )?;
    fs::read(&library).map_err(|error| format!("cannot read {}: {error}", library.display()))
}
