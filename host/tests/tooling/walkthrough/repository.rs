//! A git repository of the checkout as it stands, uncommitted work included.

use std::{env, fs, path::PathBuf};

use super::page::CHECKOUT;
use crate::shell::Shell;

pub struct Repository(tempfile::TempDir);

impl Repository {
    pub fn new() -> Self {
        let dir = tempfile::Builder::new().prefix("mudhost-walkthrough").tempdir().unwrap();
        let (_home, mut shell) = Shell::in_empty_folder();
        shell.env.extend([("FROM", CHECKOUT.into()), ("TO", dir.path().display().to_string())]);
        shell.ok(r#"
            cd "$FROM"
            git ls-files -z --cached --others --exclude-standard |
                tar c --null --ignore-failed-read -T - | tar x -C "$TO"
        "#);
        Shell { dir: dir.path().into(), ..shell }.commit();
        Self(dir)
    }

    pub fn url(&self) -> String {
        format!("file://{}", self.0.path().display())
    }
}

/// Cargo's own copies go too, so that nothing can lean on them.
impl Drop for Repository {
    fn drop(&mut self) {
        let default = || env::home_dir().unwrap_or_default().join(".cargo");
        let cache = env::var_os("CARGO_HOME").map_or_else(default, PathBuf::from).join("git");
        let own = format!("{}-", self.0.path().file_name().unwrap_or_default().display());
        let copies = ["db", "checkouts"].into_iter().flat_map(|it| fs::read_dir(cache.join(it)));
        for copy in copies.flatten().flatten() {
            if copy.file_name().to_string_lossy().starts_with(&own) {
                let _ = fs::remove_dir_all(copy.path());
            }
        }
    }
}
