//! `mudhost import`.

use std::fs;

use mudhost_circle::{Pack, Report};
use mudhost_config::{Folder, durable};

use crate::{
    Result,
    cli::ImportCommand,
    files::{self, cannot},
    new,
    output::say,
};

pub fn import(folder: &Folder, command: ImportCommand) -> Result<()> {
    let ImportCommand::Circle { source, name, start } = command;
    new::name::check(folder, &name, true)?;
    let pack = mudhost_circle::import(&source, &name, start)?;
    install(folder, &name, &pack)?;

    say(format_args!("Made the pack {name}, in packs/{name}/:"));
    pack.counts.iter().for_each(|(what, count)| say(format_args!("{count:>7} {what}")));
    if pack.report.entries().next().is_some() {
        say(format_args!("\nLeft out or changed; packs/{name}/{} names each:", Report::FILE));
    }
    for (what, things) in pack.report.entries() {
        say(format_args!("{:>7} {what}", things.len()));
    }
    say(format_args!(
        "\nIt needs stdlib and classic-rpg, and no build. `mudhost check` checks it.\n\
         To walk there, type `{name}` in the village square, and go north.\n\
         To start new characters there, put this in mudhost.toml:\n\n  \
         [packs.stdlib]\n  starting_room = \"{name}:room-{}\"",
        pack.start
    ));
    Ok(())
}

/// The folder appears whole, and before the manifest, by which a running game notices it.
fn install(folder: &Folder, name: &str, pack: &Pack) -> Result<()> {
    let packs = folder.root().join("packs");
    durable::create_folders(&packs).map_err(cannot("make", &packs))?;
    let staging = tempfile::Builder::new().prefix(".import").tempdir_in(&packs);
    let staging = staging.map_err(cannot("write in", &packs))?;
    let (staged, home) = (staging.path().join(name), packs.join(name));
    pack.files
        .iter()
        .try_for_each(|(path, text)| files::write(&staged.join(path), text.as_bytes()))?;
    durable::rename(&staged, &home).map_err(cannot("make", &home))?;
    let manifest = folder.root().join(format!("manifests/{name}.toml"));
    files::write(&manifest, pack.manifest.as_bytes()).inspect_err(|_| _ = fs::remove_dir_all(&home))
}
