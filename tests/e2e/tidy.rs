//! The invariants in `docs/architecture.md` that the compiler does not keep by itself.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use syn::{UseTree, visit::Visit};

use crate::rig::{Ran, checkout};

/// Each may use those before it.
const WORLD_HOST_LAYERS: [&str; 16] = [
    "host/world",
    "host/model",
    "host/platform",
    "host/journal",
    "host/link",
    "host/runtime",
    "host/native",
    "host/confined",
    "host/script",
    "host/trees",
    "host/content",
    "host/deploy",
    "host/restore",
    "host/console",
    "host/engine",
    "host/replay",
];
const UNDER_THE_WORLD_HOST: [&str; 6] =
    ["host/assets", "host/config", "host/language", "host/wire", "pack-api", "pack-api/schema"];
const MAX_CRATE_LINES: usize = 8000;
/// Likewise.
const GATEWAY_LAYERS: [&str; 4] =
    ["host/terminal", "host/accounts", "host/session", "host/gateway"];
const UNDER_THE_GATEWAY: [&str; 5] =
    ["host/assets", "host/config", "host/language", "host/wire", "pack-api/text"];

fn layer_in(layers: &[&str], manifest: &str) -> Option<usize> {
    layers.iter().position(|layer| manifest == format!("{layer}/Cargo.toml"))
}

fn in_checkout(path: &Value) -> Option<&str> {
    Path::new(path.as_str()?).strip_prefix(checkout().canonicalize().ok()?).ok()?.to_str()
}

#[test]
fn crates_depend_only_downwards() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["metadata", "--no-deps", "--offline", "--format-version=1"])
        .current_dir(checkout());
    let metadata: Value = serde_json::from_str(&Ran::of(&mut cargo).succeeds()).unwrap();
    let mut checked = 0;
    for package in metadata["packages"].as_array().unwrap() {
        let user = in_checkout(&package["manifest_path"]).unwrap();
        let built_on =
            package["dependencies"].as_array().unwrap().iter().filter(|it| it["kind"] != "dev");
        for used in built_on.filter_map(|dependency| in_checkout(&dependency["path"])) {
            let allowed = match user {
                _ if user.starts_with("packs/") || user.starts_with("tests/v1/") => {
                    used == "pack-api" || used.ends_with("/types")
                }
                "host/world/Cargo.toml" => used == "pack-api/schema",
                "host/runtime/Cargo.toml" if used == "host/journal" => false,
                _ if let Some(layer) = layer_in(&WORLD_HOST_LAYERS, user) => {
                    WORLD_HOST_LAYERS[..layer].contains(&used)
                        || UNDER_THE_WORLD_HOST.contains(&used)
                }
                _ if let Some(layer) = layer_in(&GATEWAY_LAYERS, user) => {
                    GATEWAY_LAYERS[..layer].contains(&used) || UNDER_THE_GATEWAY.contains(&used)
                }
                _ => !used.starts_with("packs/"),
            };
            assert!(allowed, "{user} depends on {used}");
            checked += 1;
        }
    }
    assert!(checked > 20);
}

#[test]
fn unsafe_code_is_allowed_only_at_the_boundary() {
    let files = ["host", "pack-api", "packs"]
        .into_iter()
        .flat_map(|folder| walkdir::WalkDir::new(checkout().join(folder)).sort_by_file_name());
    let allowing: Vec<_> = (files.flatten())
        .filter(|file| file.path().extension().is_some_and(|it| it == "rs"))
        .filter(|file| fs::read_to_string(file.path()).unwrap().contains("unsafe_code"))
        .map(|file| file.path().strip_prefix(checkout()).unwrap().display().to_string())
        .collect();
    assert_eq!(
        allowing,
        [
            "host/gateway/src/platform.rs",
            "host/native/src/library.rs",
            "host/platform/src/linux.rs",
            "pack-api/src/abi/mod.rs"
        ]
    );
}

/// The `src` of every crate under `host/`.
fn host_sources() -> Vec<PathBuf> {
    let crates = fs::read_dir(checkout().join("host")).unwrap().map(|it| it.unwrap().path());
    let sources = crates.chain([checkout().join("host")]).map(|it| it.join("src"));
    sources.filter(|it| it.is_dir()).collect()
}

fn rust_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let files = walkdir::WalkDir::new(folder).into_iter().map(|it| it.unwrap().into_path());
    let is_test =
        |file: &Path| file.iter().rev().take(2).any(|it| it == "tests" || it == "tests.rs");
    files.filter(move |file| file.extension().is_some_and(|it| it == "rs") && !is_test(file))
}

#[test]
fn no_crate_of_the_host_is_too_long() {
    assert!(host_sources().len() > WORLD_HOST_LAYERS.len());
    for source in host_sources() {
        let lines: usize =
            rust_files(&source).map(|it| fs::read_to_string(it).unwrap().lines().count()).sum();
        assert!(lines <= MAX_CRATE_LINES, "{} has {lines} lines", source.display());
    }
}

/// Every path that a file names, in imports and in code.
#[derive(Default)]
struct Paths(Vec<Vec<String>>);

impl Paths {
    fn of(file: &Path) -> Vec<Vec<String>> {
        let mut paths = Self::default();
        paths.visit_file(&syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap());
        paths.0
    }

    fn add(&mut self, start: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| [start, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add(&with(&path.ident), &path.tree),
            UseTree::Name(name) => self.0.push(with(&name.ident)),
            UseTree::Rename(name) => self.0.push(with(&name.ident)),
            UseTree::Glob(_) => self.0.push(start.into()),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.add(start, tree)),
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.0.push(path.segments.iter().map(|it| it.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }

    // These are tests, in which `super` means something else.
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}
}

/// Which modules each module of one folder imports. A name that the folder's own file takes from a
/// module counts as that module's.
fn imports_within(source: &Path, folder: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let module_path = |file: &Path| {
        let path = file.strip_prefix(source).unwrap().with_extension("");
        let parts = path.iter().map(|it| it.to_str().unwrap().to_string());
        parts.filter(|it| !["mod", "lib", "main"].contains(&it.as_str())).collect::<Vec<_>>()
    };
    let (home, mut imports, mut homes) = (module_path(folder), BTreeMap::new(), BTreeMap::new());
    let files: Vec<_> = rust_files(folder).map(|it| (module_path(&it), Paths::of(&it))).collect();
    for path in files.iter().filter(|(module, _)| *module == home).flat_map(|it| &it.1) {
        if let [module, .., name] = path.strip_prefix(&["self".to_string()]).unwrap_or(path) {
            homes.insert(name, module);
        }
    }
    // A function may have the name of a module.
    homes.retain(|name, _| !files.iter().any(|it| it.0.get(home.len()) == Some(name)));
    for (module, paths) in files.iter().filter(|(module, _)| *module != home) {
        let used: &mut BTreeSet<_> = imports.entry(module[home.len()].clone()).or_default();
        for path in paths {
            let absolute = match path.iter().take_while(|it| *it == "super").count() {
                0 if path[0] == "crate" => path[1..].to_vec(),
                0 => continue,
                up => [&module[..module.len() - up], &path[up..]].concat(),
            };
            let name = absolute.strip_prefix(&home[..]).and_then(<[String]>::first);
            used.extend(name.map(|name| homes.get(name).copied().unwrap_or(name).clone()));
        }
    }
    imports
}

#[test]
fn no_two_folders_of_a_crate_import_each_other() {
    let mut pairs = 0;
    for source in host_sources() {
        let folders = walkdir::WalkDir::new(&source).into_iter().map(|it| it.unwrap().into_path());
        for parent in folders.filter(|it| it.is_dir()) {
            let imports = imports_within(&source, &parent);
            let reach = |from: &String| {
                let (mut seen, mut waiting) = (BTreeSet::new(), vec![from.clone()]);
                while let Some(next) = waiting.pop() {
                    waiting.extend(
                        imports
                            .get(&next)
                            .into_iter()
                            .flatten()
                            .filter(|&it| seen.insert(it.clone()))
                            .cloned(),
                    );
                }
                seen
            };
            let folders: Vec<_> = imports.keys().filter(|it| parent.join(it).is_dir()).collect();
            for (a, b) in folders.iter().flat_map(|a| folders.iter().map(move |b| (*a, *b))) {
                let uses = a != b && reach(a).contains(b);
                assert!(
                    !(uses && reach(b).contains(a)),
                    "in {}, {a} and {b} import each other",
                    parent.display()
                );
                pairs += usize::from(uses);
            }
        }
    }
    assert!(pairs > 5, "the imports were not found");
}
