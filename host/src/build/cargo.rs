//! Finds a folder's pack crates and has cargo compile them.

use std::{
    collections::BTreeMap,
    env,
    ffi::OsStr,
    fs, io,
    path::{self, Path, PathBuf},
    process::{Command, Stdio},
};

use mudhost_config::Folder;
use serde::Deserialize;

use super::same_name;
use crate::Result;

pub const NEEDS_RUST: &str = "building packs needs Rust, from https://rustup.rs";

/// A compiled library, where cargo left it.
pub struct Library {
    /// The name of its crate's folder in `packs/`.
    pub pack: String,
    pub path: PathBuf,
}

#[derive(Deserialize)]
struct Workspace {
    workspace_root: PathBuf,
    packages: Vec<Package>,
}

#[derive(Clone, Deserialize)]
struct Package {
    id: String,
    name: String,
    manifest_path: PathBuf,
    targets: Vec<Target>,
}

#[derive(Clone, Deserialize)]
struct Target {
    crate_types: Vec<String>,
}

/// Cargo's `compiler-artifact` message.
#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    target: Target,
    filenames: Vec<PathBuf>,
}

impl Target {
    fn is_cdylib(&self) -> bool {
        self.crate_types.iter().any(|kind| kind == "cdylib")
    }
}

/// Builds the named packs, or all of them, in release. Cargo's own output goes to standard error.
pub fn compile(folder: &Folder, names: &[String]) -> Result<Vec<Library>> {
    compile_with(folder, names, |mut cargo, _| {
        output(cargo.arg("--message-format=json-render-diagnostics"))?.ok_or_else(|| {
            "the build failed, so nothing was installed; cargo's errors are above".into()
        })
    })
}

/// `run` gets a `cargo build` for each workspace, with the names of its packages, and returns
/// cargo's JSON messages.
pub fn compile_with(
    folder: &Folder,
    names: &[String],
    run: impl Fn(Command, &[&str]) -> Result<String>,
) -> Result<Vec<Library>> {
    let mut workspaces: Vec<Workspace> = Vec::new();
    let mut plan: BTreeMap<PathBuf, Vec<(String, Package)>> = BTreeMap::new();
    for (pack, manifest) in select(folder, names)? {
        if locate(&workspaces, &manifest).is_none() {
            workspaces.push(describe(&manifest)?);
        }
        let shown = format!("packs/{pack}/Cargo.toml");
        let (root, package) = locate(&workspaces, &manifest)
            .ok_or_else(|| format!("{shown} has no [package]; it must be the pack's own crate"))?;
        if !package.targets.iter().any(Target::is_cdylib) {
            return Err(format!(
                "{shown} builds no library to load; add `crate-type = [\"cdylib\"]` under [lib]"
            )
            .into());
        }
        plan.entry(root.into()).or_default().push((pack, package.clone()));
    }
    let mut libraries = Vec::new();
    for (root, packs) in plan {
        let mut build = cargo(&root);
        build.args(["build", "--release", "--lib"]);
        build.args(packs.iter().flat_map(|(_, package)| ["--package", &package.id]));
        let names: Vec<_> = packs.iter().map(|(_, package)| package.name.as_str()).collect();
        libraries.extend(find_libraries(&run(build, &names)?, packs)?);
    }
    Ok(libraries)
}

/// The `Cargo.toml` of each wanted pack, by the name of its folder.
fn select(folder: &Folder, names: &[String]) -> Result<BTreeMap<String, PathBuf>> {
    let mut crates = BTreeMap::new();
    for entry in fs::read_dir(folder.packs()).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if let Ok(manifest) = entry.path().join("Cargo.toml").canonicalize()
            && !name.starts_with('.')
        {
            crates.insert(name, manifest);
        }
    }
    if let Some(name) = names.iter().find(|name| !crates.keys().any(|it| same_name(it, name))) {
        let known: Vec<_> = crates.keys().map(String::as_str).collect();
        let known = if known.is_empty() { "none".into() } else { known.join(", ") };
        return Err(format!("there is no packs/{name}/Cargo.toml; the crates are: {known}").into());
    }
    crates.retain(|it, _| names.is_empty() || names.iter().any(|name| same_name(it, name)));
    Ok(crates)
}

fn locate<'a>(workspaces: &'a [Workspace], manifest: &Path) -> Option<(&'a Path, &'a Package)> {
    workspaces.iter().find_map(|workspace| {
        let package = workspace.packages.iter().find(|package| {
            package.manifest_path.canonicalize().is_ok_and(|path| path == manifest)
        })?;
        Some((workspace.workspace_root.as_path(), package))
    })
}

fn describe(manifest: &Path) -> Result<Workspace> {
    let dir = manifest.parent().unwrap_or(manifest);
    let json = output(cargo(dir).args(["metadata", "--no-deps", "--format-version=1"]))?
        .ok_or_else(|| format!("cargo cannot read {}; its reason is above", manifest.display()))?;
    serde_json::from_str(&json)
        .map_err(|error| format!("cannot read cargo's answer: {error}").into())
}

fn find_libraries(messages: &str, packs: Vec<(String, Package)>) -> Result<Vec<Library>> {
    let artifacts: Vec<Artifact> =
        messages.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    let library = |(pack, Package { id, .. })| {
        let path = artifacts
            .iter()
            .filter(|artifact| artifact.package_id == id && artifact.target.is_cdylib())
            .flat_map(|artifact| &artifact.filenames)
            .find(|file| file.extension() == Some(OsStr::new(env::consts::DLL_EXTENSION)))
            .ok_or_else(|| {
                format!(
                    "cargo made no shared library for {pack}; build it for this machine's target"
                )
            })?;
        Ok(Library { pack, path: path.clone() })
    };
    packs.into_iter().map(library).collect()
}

pub fn is_installed() -> bool {
    Command::new("cargo").arg("--version").output().is_ok_and(|it| it.status.success())
}

/// Enters new crates in the lock file, for `--locked`. If this fails, the next build does it.
pub fn lock_new_members(root: &Path) {
    let _ = cargo(root).args(["update", "--workspace", "--offline"]).stderr(Stdio::null()).output();
}

/// It runs in `dir` so that it finds the toolchain file and cargo config that belong to the crate.
fn cargo(dir: &Path) -> Command {
    let mut command = Command::new("cargo");
    command.current_dir(dir).stderr(Stdio::inherit());
    // A relative one was meant from where the user stands.
    if let Some(Ok(target)) = env::var_os("CARGO_TARGET_DIR").map(path::absolute) {
        command.env("CARGO_TARGET_DIR", target);
    }
    command
}

/// Cargo's standard output, or `None` if it failed.
fn output(cargo: &mut Command) -> Result<Option<String>> {
    let output = cargo.output().map_err(cannot_run)?;
    Ok(output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned()))
}

pub fn cannot_run(error: io::Error) -> String {
    format!("cannot run cargo: {error}; {NEEDS_RUST}")
}
