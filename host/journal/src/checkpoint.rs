//! The checkpoint: the whole world at one row of the journal.
//!
//! The file is `MAGIC`, the format and a CRC-32 as little-endian `u32`, then the row's number,
//! its clock and the world as postcard.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use mudhost_config::durable;
use mudhost_model::Clock;
use mudhost_world::{Changes, World};

use super::{
    FORMAT, ROW_COST,
    database::{self, Database, damaged, too_new},
    log_file::LogFile,
    mark,
};

pub const FILE: &str = "checkpoint";
const MAGIC: &[u8; 8] = b"mudworld";

/// The world as storage has it.
#[derive(Default)]
pub struct Saved {
    pub world: World,
    pub clock: Clock,
    pub(crate) row: u64,
    pub(crate) checkpoint_row: u64,
    pub(crate) tail_cost: u64,
}

impl Saved {
    pub fn read(state: &Path, thorough: bool) -> Result<Self, String> {
        let (mark, mut saved) = (mark::read(state)?, Self::from_file(state, FILE)?);
        let Some(database) = Database::inspect(state, thorough)? else {
            return match saved.row.max(mark) {
                0 => Ok(saved),
                _ => Err(database::missing()),
            };
        };
        if database.span()?.1 < saved.row {
            let detail = format!("it ends before row {}, which state/{FILE} holds", saved.row);
            return Err(damaged(database::FILE, detail));
        }
        database.read_after(saved.row, |number, row, size| {
            saved.world.apply(row.changes).map_err(|error| damaged(database::FILE, error))?;
            (saved.row, saved.clock) = (number, row.clock);
            saved.tail_cost += size + ROW_COST;
            Ok(())
        })?;
        if saved.row < mark { Err(mark::lost_rows(saved.row, mark)) } else { Ok(saved) }
    }

    /// A new world, if there is no such file.
    pub(crate) fn from_file(state: &Path, file: &str) -> Result<Self, String> {
        match fs::read(state.join(file)) {
            Ok(bytes) => Self::from_checkpoint(&bytes),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(format!("cannot read state/{file}: {error}")),
        }
    }

    pub(crate) fn write(self, state: &Path, files: &[&str]) -> Result<(), String> {
        let Self { world, clock, row, .. } = self;
        let snapshot = world.snapshot();
        drop(world);
        let body = postcard::to_stdvec(&(row, clock, snapshot)).map_err(|it| it.to_string())?;
        files.iter().try_for_each(|file| write_file(state, file, &body))
    }

    fn from_checkpoint(bytes: &[u8]) -> Result<Self, String> {
        let header = bytes.strip_prefix(MAGIC).and_then(|rest| rest.split_first_chunk::<8>());
        let (header, body) = header.ok_or_else(|| damaged(FILE, "it is not a checkpoint"))?;
        let [format, crc] = [0, 1].map(|word| u32::from_le_bytes(header.as_chunks().0[word]));
        if format > FORMAT {
            return Err(too_new(FILE, format));
        }
        if crc != crc32fast::hash(body) {
            return Err(damaged(FILE, "it fails its checksum"));
        }
        let (row, clock, changes): (u64, Clock, Changes) =
            postcard::from_bytes(body).map_err(|error| damaged(FILE, error))?;
        let mut world = World::new();
        world.apply(changes).map_err(|error| damaged(FILE, error))?;
        Ok(Self { world, clock, row, checkpoint_row: row, tail_cost: 0 })
    }
}

/// Makes a new checkpoint from the old one and the journal, and returns its row. It never looks
/// at the live world, so play does not pause, and memory that a pack has damaged stays out of it.
pub(crate) fn write(state: &Path) -> Result<u64, String> {
    let saved = Saved::read(state, false)?;
    let row = saved.row;
    saved.write(state, &[FILE]).map(|()| row)
}

fn write_file(state: &Path, name: &str, body: &[u8]) -> Result<(), String> {
    let unfinished = state.join("checkpoint.new");
    let write = || {
        // So that a journal which ends before its checkpoint is always a damaged one.
        LogFile::open(state)?.sync_or_exit();
        let mut file = File::create(&unfinished)?;
        file.write_all(
            &[&MAGIC[..], &FORMAT.to_le_bytes(), &crc32fast::hash(body).to_le_bytes()].concat(),
        )?;
        file.write_all(body)?;
        // Rows are deleted on the strength of this file, so it must outlast a power cut.
        file.sync_all()?;
        durable::rename(&unfinished, &state.join(name))
    };
    write().map_err(|error| {
        let _ = fs::remove_file(&unfinished);
        error.to_string()
    })
}
