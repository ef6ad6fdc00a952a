//! `mudhost import`.

use std::fs;

use mudhost_circle::{Pack, Report};
use mudhost_config::{Folder, durable};
use mudhost_content::manifests;
use mudhost_model::{Manifest, SourceFile};

use crate::{
    Result,
    cli::ImportCommand,
    files::{self, cannot},
    new::{self, way_in},
    output::say,
};

pub fn import(folder: &Folder, command: ImportCommand) -> Result<()> {
    let ImportCommand::Circle { source, name, start } = command;
    new::name::check(folder, &name, new::Sort::Data)?;
    let mut pack = mudhost_circle::import(&source, &name, start)?;
    // A folder that is no game yet may become the stock one.
    let mut room = Some(Pack::USUAL_WAY_IN.to_string());
    if way_in::has_pack(folder, "stdlib") {
        let (key, needs) = way_in::find(folder).map(|it| (it.room, it.needs)).unzip();
        let source = SourceFile { path: manifests::path(&name), text: pack.manifest };
        let manifest = manifests::with_needs(Manifest::parse(source)?, &needs.unwrap_or_default());
        (pack.manifest, room) = (manifest.source.text, key);
        pack.join_to(room.as_deref());
    }
    install(folder, &name, &pack)?;

    say(format_args!("Made the pack {name}, in packs/{name}/:"));
    pack.counts.iter().for_each(|(what, count)| say(format_args!("{count:>7} {what}")));
    if pack.report.entries().next().is_some() {
        say(format_args!("\nLeft out or changed; packs/{name}/{} names each:", Report::FILE));
    }
    for (what, things) in pack.report.entries() {
        say(format_args!("{:>7} {what}", things.len()));
    }
    say("\nIt needs stdlib and classic-rpg, and no build. `mudhost check` checks it.");
    if !way_in::has_pack(folder, "classic-rpg") {
        say("This game lacks classic-rpg. `mudhost upgrade --add classic-rpg` brings it.");
    }
    match room.as_deref() {
        Some(Pack::USUAL_WAY_IN) => {
            say(format_args!("To walk there, type `{name}` in the village square, and go north."))
        }
        Some(room) => say(format_args!("To walk there, type `{name}` in {room}, and go north.")),
        None => say("Nothing leads there, as no data file has this game's starting room."),
    }
    say(format_args!(
        "To start new characters there, put this in mudhost.toml:\n\n  \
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
