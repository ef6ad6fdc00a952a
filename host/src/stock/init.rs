//! `mudhost init`.

use std::{fs, path::Path};

use mudhost_config::Folder;

use super::{layout::stock_files, supplied};
use crate::{
    Result, build,
    files::{self, cannot},
    output::say,
};

pub fn init(dir: &Path, wants_build: bool) -> Result<()> {
    let shown = dir.display();
    let existed = files::exists(dir);
    if existed {
        let mut entries = fs::read_dir(dir).map_err(cannot("make a game in", dir))?.flatten();
        if entries.any(|entry| entry.file_name() != ".git") {
            return Err(format!(
                "{shown} is not empty; name a new folder, or run `mudhost upgrade` in a game"
            )
            .into());
        }
    }
    if wants_build && !build::cargo::is_installed() {
        return Err("cargo is missing, and `init` needs it to build the stock packs; \
                    install Rust from https://rustup.rs, or use mudhost's archive, which is built"
            .into());
    }
    let stock = stock_files()?;
    let written = files::write_all(dir, &stock).and_then(|()| supplied::save_stock(dir, &stock));
    written.inspect_err(|_| {
        for top in stock.keys().filter_map(|path| path.split('/').next()).map(|it| dir.join(it)) {
            let _ = fs::remove_file(&top).or_else(|_| fs::remove_dir_all(&top));
        }
        if !existed {
            let _ = fs::remove_dir(dir);
        }
    })?;

    let mut next = Vec::from_iter((dir != Path::new(".")).then(|| format!("cd {shown}")));
    if wants_build {
        say(format_args!("Building the stock packs in {}", dir.canonicalize()?.display()));
        build::build(&Folder::new(dir.canonicalize()?), &[]).map_err(|error| {
            format!("{error}\nThe game is written; run `mudhost build` in {shown} to try again")
        })?;
    } else {
        next.push("mudhost build".into());
    }
    next.push("mudhost run".into());
    say(format_args!("The game is made. Next:\n  {}", next.join("\n  ")));
    say("Its docs/tutorial.md shows how to write a pack.");
    Ok(())
}
