//! `mudhost pack`: sharing packs as single files, and seeing how a game's packs relate.

mod add;
mod bundle;
mod contents;
mod graph;
mod remove;

use mudhost_config::{Config, Folder};
use mudhost_model::{is_pack_name, library_path};

use crate::{Result, cli::PackCommand, files};

pub use contents::receipt_path;

pub fn run(folder: &Folder, command: PackCommand) -> Result<()> {
    let config = Config::load(folder, &[])?;
    match command {
        PackCommand::Bundle { name, output } => {
            bundle::bundle(folder, config, &plain_name(&name)?, output)
        }
        PackCommand::Add { file } => add::add(folder, &config, &file),
        PackCommand::Remove { name } => remove::remove(folder, &config, &plain_name(&name)?),
        PackCommand::Graph => graph::graph(folder, &config),
    }
}

/// Those of a pack's places that exist, under either spelling of its name.
pub fn places_taken(folder: &Folder, name: &str) -> Vec<String> {
    let mut spellings = vec![name.into(), name.replace('-', "_")];
    spellings.dedup();
    let places = spellings.iter().flat_map(|name| {
        [format!("packs/{name}"), format!("manifests/{name}.toml"), format!("packs/lib{name}.so")]
    });
    places.filter(|place| files::exists(&folder.root().join(place))).collect()
}

/// The files of a pack that lie outside its folder, the library first.
fn outer_files(name: &str) -> [String; 2] {
    [library_path(name), format!("manifests/{name}.toml")]
}

fn plain_name(typed: &str) -> Result<String> {
    let name = typed.replace('_', "-");
    if !is_pack_name(&name) {
        return Err(format!("{typed:?} is no pack's name; `mudhost pack graph` lists them").into());
    }
    Ok(name)
}
