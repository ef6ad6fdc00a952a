//! Converts a world of CircleMUD, tbaMUD, DikuMUD, ROM or Merc to a data pack on `diku`.
//!
//! `read` and `rom` turn the files into the plain records of `world`, and `dialect` gives their
//! numbers tbaMUD's meanings. `resets` plays the zones' commands once, to learn what stands where.
//! `write` makes TOML of both, with the numbers of `scale`. `lib_folder` reads the players, help,
//! socials and quests. Nothing here writes to a disk, or knows the engine.

mod colors;
mod dialect;
mod error;
mod lib_folder;
mod options;
mod prose;
mod read;
mod report;
mod resets;
mod rom;
mod scale;
mod server;
mod world;
mod write;

use std::{collections::BTreeMap, path::Path};

pub use dialect::Meaning;
pub use error::Error;
pub use lib_folder::{Arrivals, Character, House, Note, Password, Thing};
pub use options::{KitPart, LoadChance, Options};
pub use read::Encoding;
pub use report::Report;

use crate::{
    colors::Marks, dialect::Dialect, prose::Prose, read::Reader, server::Server, world::World,
};

/// The temple of Midgaard, where both servers start their players.
const USUAL_START: u32 = 3001;

/// A converted world.
pub struct Pack {
    /// The text of `manifests/NAME.toml`.
    pub manifest: String,
    /// Texts, by their path in `packs/NAME/`.
    pub files: BTreeMap<String, String>,
    /// The number of the room that the gateway leads to.
    pub start: u32,
    /// How many of each thing there are, in the order to show them.
    pub counts: Vec<(&'static str, usize)>,
    pub report: Report,
    /// What is private, and so is in none of the files.
    pub arrivals: Arrivals,
}

impl Pack {
    /// The room that the gateway leads back to, unless [`Pack::join_to`] names another.
    pub const USUAL_WAY_IN: &str = "stdlib:square";

    pub const GATEWAY_FILE: &str = write::GATEWAY_FILE;

    /// For after more has been noted.
    pub fn write_report(&mut self) {
        self.files.insert(Report::FILE.into(), self.report.text());
    }

    /// With no room, the pack has no gateway. `exit` is what players type there.
    pub fn join_to(&mut self, room: Option<&str>, exit: &str) {
        let gateway = self.files.remove(write::GATEWAY_FILE);
        let Some((room, mut text)) = room.zip(gateway) else { return };
        if let Some((before, rest)) = text.split_once("exit = \"")
            && let Some((_, after)) = rest.split_once('"')
        {
            text = format!("{before}exit = \"{exit}\"{after}");
        }
        if room != Self::USUAL_WAY_IN {
            text = text.replace("the village south", "your own south");
        }
        self.files.insert(write::GATEWAY_FILE.into(), text.replace(Self::USUAL_WAY_IN, room));
    }
}

/// Converts the CircleMUD, tbaMUD or DikuMUD world at or under `source` to a pack called `name`.
pub fn import(source: &Path, name: &str, options: &Options) -> Result<Pack, Error> {
    let mut reader = Reader::new(options.encoding);
    let layout = read::Layout::find(source)?;
    let mut world = read::world(&layout, &mut reader)?;
    let mut report = reader.finish()?;
    let server = Server::find(&layout.root, options.server_source.as_deref())?;
    let dialect = match layout.is_diku {
        true => Dialect::diku(),
        false => Dialect::of_circle(&world, server.as_ref(), &mut report),
    };
    dialect.translate(&mut world, options, &mut report);
    server::assign(&mut world, server.as_ref(), &mut report);
    convert(&world, source, name, options, report)
}

/// Converts the ROM or Merc areas at or under `source`, which may be one file.
pub fn import_rom(source: &Path, name: &str, options: &Options) -> Result<Pack, Error> {
    let (mut reader, mut dialect) = (Reader::new(options.encoding), Dialect::rom());
    let mut world = rom::world(source, &mut reader, &mut dialect)?;
    let mut report = reader.finish()?;
    dialect.translate(&mut world, options, &mut report);
    convert(&world, source, name, options, report)
}

fn convert(
    world: &World,
    source: &Path,
    name: &str,
    options: &Options,
    mut report: Report,
) -> Result<Pack, Error> {
    let start = match options.start {
        Some(room) if world.rooms.contains_key(&room) => room,
        Some(room) => return Err(Error::about(source, format!("has no room {room} to start in"))),
        None if world.rooms.contains_key(&USUAL_START) => USUAL_START,
        None => {
            // Not the Void, which is room 0, nor Limbo, which nothing leads to.
            let exits = world.rooms.values().flat_map(|room| room.exits.values());
            (exits.filter_map(|exit| world.beyond(exit)).filter(|&room| room != 0).min())
                .or(world.rooms.keys().next().copied())
                .ok_or_else(|| Error::about(source, "has no rooms"))?
        }
    };
    let placed = resets::play(world, &mut report);
    let prose = Prose { marks: Marks::of(world, options.color_marks.as_deref(), &mut report) };
    let (mut files, arrivals) =
        lib_folder::gather(source, world, prose, options.encoding, &mut report);
    files.extend(write::files(world, &placed, name, start, prose, options, &mut report));
    let manifest = include_str!("../pack/manifest.toml").replace("{{name}}", name);
    Ok(Pack { manifest, files, start, counts: world.counts(), report, arrivals })
}
