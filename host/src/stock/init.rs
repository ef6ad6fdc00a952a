//! `mudhost init`.

use std::{fs, path::Path};

use mudhost_config::Folder;

use super::{
    layout::{home_pack, stock_files},
    release::Release,
    selection::Selection,
    supplied,
};
use crate::{
    Result, build,
    files::{self, Files, cannot},
    output::say,
};

pub fn init(dir: &Path, is_bare: bool, wants_build: bool) -> Result<()> {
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
    let selection = if is_bare { Selection::bare() } else { Selection::Whole };
    let stock = stock_files(&selection)?;
    let builds = wants_build && build::cargo::is_installed();
    let release = Release::around_this_binary(dir, &stock).filter(|it| it.is_built(&stock));
    if wants_build && !builds && release.is_none() {
        return Err("cargo is missing, and `init` needs it to build the stock packs; \
                    install Rust from https://rustup.rs, or use mudhost's archive, which is built"
            .into());
    }
    let own = if is_bare { home_pack() } else { Files::new() };
    let written = (files::write_all(dir, &stock).and_then(|()| files::write_all(dir, &own)))
        .and_then(|()| supplied::save_stock(dir, &stock, &selection));
    written.inspect_err(|_| {
        for top in stock.keys().filter_map(|path| path.split('/').next()).map(|it| dir.join(it)) {
            let _ = fs::remove_file(&top).or_else(|_| fs::remove_dir_all(&top));
        }
        if !existed {
            let _ = fs::remove_dir(dir);
        }
    })?;

    let mut next = Vec::from_iter((dir != Path::new(".")).then(|| format!("cd {shown}")));
    let (folder, program) =
        (Folder::new(dir.canonicalize()?), if release.is_some() { "./mudhost" } else { "mudhost" });
    release.iter().try_for_each(|release| release.copy_binary(folder.root()))?;
    if builds {
        say(format_args!("Building the stock packs in {}", folder.root().display()));
        build::build(&folder, &[]).map_err(|error| {
            format!("{error}\nThe game is written; run `mudhost build` in {shown} to try again")
        })?;
    } else if let Some(release) = release {
        release.bring_libraries(&folder, &stock, |_| true)?;
    } else {
        next.push("mudhost build".into());
    }
    next.push(format!("{program} run"));
    say(format_args!("The game is made. Next:\n  {}", next.join("\n  ")));
    say("Its docs/tutorial.md shows how to write a pack, and docs/script-tutorial.md one in Luau.");
    Ok(())
}
