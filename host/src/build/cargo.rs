//! Finds a folder's pack crates and has cargo compile them.

use std::{
    collections::BTreeMap,
    env,
    ffi::OsStr,
    fs,
    path::{self, Path, PathBuf},
    process::{Command, Stdio},
};

use mudhost_config::Folder;
use serde::Deserialize;

use super::same_name;
use crate::Result;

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

#[derive(Deserialize)]
struct Package {
    id: String,
    manifest_path: PathBuf,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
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
    let mut workspaces: Vec<Workspace> = Vec::new();
    let mut plan: BTreeMap<PathBuf, Vec<(String, String)>> = BTreeMap::new();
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
        plan.entry(root.into()).or_default().push((pack, package.id.clone()));
    }
    let mut libraries = Vec::new();
    for (root, packs) in plan {
        libraries.extend(compile_workspace(&root, packs)?);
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
    let json = cargo(dir, &["metadata", "--no-deps", "--format-version=1"])?
        .ok_or_else(|| format!("cargo cannot read {}; its reason is above", manifest.display()))?;
    serde_json::from_str(&json)
        .map_err(|error| format!("cannot read cargo's answer: {error}").into())
}

fn compile_workspace(root: &Path, packs: Vec<(String, String)>) -> Result<Vec<Library>> {
    let mut arguments =
        vec!["build", "--release", "--lib", "--message-format=json-render-diagnostics"];
    arguments.extend(packs.iter().flat_map(|(_, id)| ["--package", id]));
    let messages = cargo(root, &arguments)?
        .ok_or("the build failed, so nothing was installed; cargo's errors are above")?;
    let artifacts: Vec<Artifact> =
        messages.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    let library = |(pack, id): (String, String)| {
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

/// Cargo's standard output, or `None` if it failed. It runs in `dir` so that it finds the
/// toolchain file and cargo config that belong to the crate.
fn cargo(dir: &Path, arguments: &[&str]) -> Result<Option<String>> {
    let mut command = Command::new("cargo");
    command.args(arguments).current_dir(dir).stderr(Stdio::inherit());
    // A relative one was meant from where the user stands.
    if let Some(Ok(target)) = env::var_os("CARGO_TARGET_DIR").map(path::absolute) {
        command.env("CARGO_TARGET_DIR", target);
    }
    let output = command.output().map_err(|error| {
        format!("cannot run cargo: {error}; building packs needs Rust, from https://rustup.rs")
    })?;
    Ok(output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned()))
}
