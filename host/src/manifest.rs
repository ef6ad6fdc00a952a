//! Reads a pack's manifest without loading the game.

use std::path::Path;

use mudhost_model::{Manifest, SourceFile};

use crate::files;

pub fn manifest_path(pack: &str) -> String {
    format!("manifests/{pack}.toml")
}

pub fn parse(bytes: &[u8]) -> Option<Manifest> {
    let text = str::from_utf8(bytes).ok()?.into();
    Manifest::parse(SourceFile { path: String::new(), text }).ok()
}

pub fn own_manifest(root: &Path, pack: &str) -> Option<Vec<u8>> {
    files::read(&root.join(manifest_path(pack))).ok().flatten()
}

pub fn is_disabled(root: &Path, pack: &str) -> bool {
    own_manifest(root, pack).and_then(|it| parse(&it)).is_some_and(|it| it.disabled)
}
