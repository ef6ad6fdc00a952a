//! The invariants in `docs/architecture.md` that the compiler does not keep by itself.

use std::{fs, path::Path, process::Command};

use serde_json::Value;

use crate::rig::{Ran, checkout};

/// Each may use those before it.
const GATEWAY_LAYERS: [&str; 4] =
    ["host/terminal", "host/accounts", "host/session", "host/gateway"];
const UNDER_THE_GATEWAY: [&str; 4] = ["host/assets", "host/config", "host/wire", "pack-api/text"];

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
            "host/engine/src/files/library.rs",
            "host/engine/src/platform.rs",
            "pack-api/src/abi/mod.rs"
        ]
    );
}
