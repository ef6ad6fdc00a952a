//! The room to which a new pack's data is joined, since not every game has Heronsford.

use mudhost_config::{Config, Folder, text_file};
use mudhost_content::{
    folder::{data_files, pack_home},
    manifests::{self, Needs},
};
use mudhost_model::{Manifest, SourceFile};

const SQUARE: &str = mudhost_circle::Pack::USUAL_WAY_IN;

pub struct WayIn {
    pub room: String,
    /// The pack that has the room.
    pub needs: Needs,
}

pub fn has_pack(folder: &Folder, pack: &str) -> bool {
    [manifests::path(pack), mudhost_model::library_path(pack)]
        .iter()
        .any(|file| folder.root().join(file).exists())
}

/// The village square, or else the starting room, if a data file has it.
pub fn find(folder: &Folder) -> Option<WayIn> {
    let configured = || {
        let config = Config::load(folder, &[]).ok()?;
        at(folder, config.packs.settings.get("stdlib")?.get("starting_room")?.as_str()?)
    };
    at(folder, SQUARE).or_else(configured)
}

fn at(folder: &Folder, room: &str) -> Option<WayIn> {
    let (pack, name) = room.split_once(':')?;
    let data = pack_home(folder, pack)?.join("data");
    let mut tables = data_files(&data)
        .filter_map(|path| text_file::read(&path).ok()?.parse::<toml::Table>().ok());
    tables.find(|table| table.get("entity").is_some_and(|it| it.get(name).is_some()))?;
    let path = manifests::path(pack);
    let text = text_file::read(&folder.root().join(&path)).ok();
    let manifest = text.and_then(|text| Manifest::parse(SourceFile { path, text }).ok());
    let range = manifest.map_or("*".into(), |it| format!("^{}", it.version().major));
    Some(WayIn { room: room.into(), needs: Needs::from([(pack.into(), range)]) })
}
