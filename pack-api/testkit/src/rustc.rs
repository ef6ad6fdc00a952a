//! Compiles a small pack with rustc itself. Cargo locks its target folder for a whole build, so
//! tests that each ran it would take turns.

use std::{
    collections::BTreeMap,
    env,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
};

/// The compiled crates that a pack can use, by the names that its code gives them.
pub type Externs = BTreeMap<String, PathBuf>;

/// Returns the library of `src/lib.rs` in `folder`, or else the compiler's complaints.
pub fn build(folder: &Path, package: &str, externs: &Externs) -> Result<Vec<u8>, String> {
    // Two tests may want the same pack at once.
    let _lock = File::create(folder.join("lock"))
        .and_then(|lock| lock.lock().map(|()| lock))
        .map_err(|error| format!("cannot lock {}: {error}", folder.display()))?;
    // Their file names change with the compiler, the profile and the features.
    let id = blake3::hash(format!("{externs:?}").as_bytes()).to_hex();
    let library = folder.join(format!("lib{id:.16}.so"));
    if !is_fresh(folder, &library, externs) {
        let unfinished = folder.join("unfinished.so");
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc
            .args(["src/lib.rs", "--crate-name=pack", "--crate-type=cdylib", "--edition=2024"])
            .args(["--emit=link=unfinished.so,dep-info=inputs.d", "-Cstrip=debuginfo"])
            .args(["-Cembed-bitcode=no", "-Ccodegen-units=1"])
            .args((!cfg!(debug_assertions)).then_some("-Copt-level=3"))
            .envs([("CARGO_PKG_NAME", package), ("CARGO_PKG_VERSION", "0.0.0")])
            .env("CARGO_MANIFEST_DIR", folder)
            .current_dir(folder);
        for (name, path) in externs {
            rustc.arg(format!("--extern={name}={}", path.display()));
            rustc.arg(format!("-Ldependency={}", path.with_file_name("").display()));
        }
        let output = rustc.output().map_err(|error| format!("cannot run rustc: {error}"))?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into_owned());
        }
        fs::rename(unfinished, &library)
            .map_err(|error| format!("cannot write {}: {error}", library.display()))?;
    }
    fs::read(&library).map_err(|error| format!("cannot read {}: {error}", library.display()))
}

/// Whether the library is as new as all that went into it.
fn is_fresh(folder: &Path, library: &Path, externs: &Externs) -> bool {
    let changed = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
    let (Some(built), Ok(rules)) = (changed(library), fs::read_to_string(folder.join("inputs.d")))
    else {
        return false;
    };
    let sources = rules.lines().filter_map(|line| line.strip_suffix(':'));
    let sources = sources.map(|path| folder.join(path.replace("\\ ", " ")));
    sources.chain(externs.values().cloned()).all(|it| changed(&it).is_some_and(|at| at <= built))
}
