//! Finds a folder's pack crates and has cargo compile them.

use std::{
    collections::BTreeMap,
    env, fs, io,
    path::{self, Path, PathBuf},
    process::{Command, Stdio},
};

use cargo_metadata::{CrateType, Message, Metadata, MetadataCommand, Package, Target};
use mudhost_config::Folder;
use mudhost_model::library_path;

use super::same_name;
use crate::{Result, manifest};

pub const NEEDS_RUST: &str = "building packs needs Rust, from https://rustup.rs";

/// A compiled library, where cargo left it.
pub struct Library {
    /// The name of its crate's folder in `packs/`.
    pub pack: String,
    pub path: PathBuf,
}

/// Builds the named packs, or all of them, in release. Cargo's own output goes to standard error.
pub fn compile(folder: &Folder, names: &[String]) -> Result<Vec<Library>> {
    compile_with(folder, names, |mut cargo, _| {
        let json = output(cargo.arg("--message-format=json-render-diagnostics"))?
            .ok_or("the build failed, so nothing was installed; cargo's errors are above")?;
        Ok(Message::parse_stream(json.as_bytes()).collect::<io::Result<_>>()?)
    })
}

/// `run` gets a `cargo build` for each workspace, with the names of its packages, and returns
/// cargo's messages.
pub fn compile_with(
    folder: &Folder,
    names: &[String],
    run: impl Fn(Command, &[&str]) -> Result<Vec<Message>>,
) -> Result<Vec<Library>> {
    let mut workspaces: Vec<Metadata> = Vec::new();
    let mut plan: BTreeMap<PathBuf, Vec<(String, Package)>> = BTreeMap::new();
    for (pack, manifest) in select(folder, names)? {
        if locate(&workspaces, &manifest).is_none() {
            workspaces.push(describe(&manifest)?);
        }
        let shown = format!("packs/{pack}/Cargo.toml");
        let (root, package) = locate(&workspaces, &manifest)
            .ok_or_else(|| format!("{shown} has no [package]; it must be the pack's own crate"))?;
        if !package.targets.iter().any(is_cdylib) {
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
        build.args(packs.iter().flat_map(|(_, package)| ["--package", &package.id.repr]));
        let names: Vec<_> = packs.iter().map(|(_, package)| package.name.as_str()).collect();
        libraries.extend(find_libraries(&run(build, &names)?, packs)?);
    }
    Ok(libraries)
}

/// Whether it is a pack for imported worlds that the game has never used.
pub fn is_dormant(root: &Path, pack: &str) -> bool {
    ["diku", "dg-scripts"].contains(&pack)
        && manifest::is_disabled(root, pack)
        && !root.join(library_path(pack)).exists()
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
    crates.retain(|it, _| match names {
        [] => !is_dormant(folder.root(), it),
        _ => names.iter().any(|name| same_name(it, name)),
    });
    Ok(crates)
}

fn locate<'a>(workspaces: &'a [Metadata], manifest: &Path) -> Option<(&'a Path, &'a Package)> {
    workspaces.iter().find_map(|workspace| {
        let package = workspace.packages.iter().find(|package| {
            package.manifest_path.canonicalize().is_ok_and(|path| path == manifest)
        })?;
        Some((workspace.workspace_root.as_std_path(), package))
    })
}

fn describe(manifest: &Path) -> Result<Metadata> {
    let dir = manifest.parent().unwrap_or(manifest);
    let json = output(cargo(dir).args(["metadata", "--no-deps", "--format-version=1"]))?
        .ok_or_else(|| format!("cargo cannot read {}; its reason is above", manifest.display()))?;
    MetadataCommand::parse(json)
        .map_err(|error| format!("cannot read cargo's answer: {error}").into())
}

fn is_cdylib(target: &Target) -> bool {
    target.crate_types.contains(&CrateType::CDyLib)
}

fn find_libraries(messages: &[Message], packs: Vec<(String, Package)>) -> Result<Vec<Library>> {
    let library = |(pack, Package { id, .. })| {
        let path = messages
            .iter()
            .filter_map(|message| match message {
                Message::CompilerArtifact(artifact) => Some(artifact),
                _ => None,
            })
            .filter(|artifact| artifact.package_id == id && is_cdylib(&artifact.target))
            .flat_map(|artifact| &artifact.filenames)
            .find(|file| file.extension() == Some(env::consts::DLL_EXTENSION))
            .ok_or_else(|| {
                format!(
                    "cargo made no shared library for {pack}; build it for this machine's target"
                )
            })?;
        Ok(Library { pack, path: path.into() })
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
    format!("cannot run cargo: {error}; {NEEDS_RUST}; scripts and data need no build")
}
