//! Converts a CircleMUD 3.1 or tbaMUD world to a data pack on `classic-rpg`.
//!
//! `read` turns the files into the plain records of `world`. `resets` plays the zones' commands
//! once, to learn what stands where. `write` makes TOML of both, with the numbers of `scale`.
//! Nothing here writes to a disk, or knows the engine.

mod prose;
mod read;
mod report;
mod resets;
mod scale;
mod world;
mod write;

use std::{
    collections::BTreeMap,
    fmt,
    path::{Path, PathBuf},
};

pub use report::Report;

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
}

impl Pack {
    /// The room that the gateway leads back to, unless [`Pack::join_to`] names another.
    pub const USUAL_WAY_IN: &str = "stdlib:square";

    /// With no room, the pack has no gateway.
    pub fn join_to(&mut self, room: Option<&str>) {
        let gateway = self.files.remove(write::GATEWAY_FILE);
        let Some((room, mut text)) = room.zip(gateway) else { return };
        if room != Self::USUAL_WAY_IN {
            text = text.replace("the village south", "your own south");
        }
        self.files.insert(write::GATEWAY_FILE.into(), text.replace(Self::USUAL_WAY_IN, room));
    }
}

/// Why a world cannot be converted.
#[derive(Debug)]
pub struct Error {
    pub path: PathBuf,
    pub line: Option<usize>,
    pub problem: String,
}

impl Error {
    fn about(path: &Path, problem: impl ToString) -> Self {
        Self { path: path.into(), line: None, problem: problem.to_string() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", prose::printable(&self.path.to_string_lossy()), self.problem)
    }
}

impl std::error::Error for Error {}

/// Converts the `world` folder at or under `source` to a pack called `name`.
pub fn import(source: &Path, name: &str, start: Option<u32>) -> Result<Pack, Error> {
    let mut report = Report::default();
    let world = read::world(source, &mut report)?;
    let start = match start {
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
    let placed = resets::play(&world, &mut report);
    let files = write::files(&world, &placed, name, start, &mut report);
    let manifest = include_str!("../pack/manifest.toml").replace("{{name}}", name);
    Ok(Pack { manifest, files, start, counts: world.counts(), report })
}
