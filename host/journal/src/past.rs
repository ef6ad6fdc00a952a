//! All that the journal still holds, read at one moment while a game may be writing to it.

use std::path::Path;

use mudhost_model::Clock;
use mudhost_world::{Changes, World};

use super::{
    Entry, Row, Saved, backup, checkpoint,
    database::{self, Database, damaged},
    history,
};

#[derive(Default)]
pub struct Past {
    /// The world before the first of the rows.
    base: Changes,
    base_clock: Clock,
    /// Still encoded, which takes a fraction of the memory.
    rows: Vec<Vec<u8>>,
}

impl Past {
    /// A try is spoilt only by a game that trims its journal in the middle of it.
    pub fn read(state: &Path) -> Result<Self, String> {
        Self::try_read(state).or_else(|_| Self::try_read(state))
    }

    fn try_read(state: &Path) -> Result<Self, String> {
        let database = Database::inspect(state, false)?;
        let database = database.ok_or("no game has run in this folder")?;
        let Saved { world, clock, row, .. } = beginning(state, &database)?;
        let mut rows = Vec::new();
        database.read_bodies_after(row, |_, body| {
            rows.push(body.to_vec());
            Ok(true)
        })?;
        Ok(Self { base: world.snapshot(), base_clock: clock, rows })
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn row(&self, index: usize) -> Result<Row, String> {
        postcard::from_bytes(&self.rows[index]).map_err(|error| damaged(database::FILE, error))
    }

    /// The start of a row, which is quicker to read than the whole.
    pub fn inputs(&self, index: usize) -> Result<(Clock, Vec<Entry>), String> {
        postcard::from_bytes(&self.rows[index]).map_err(|error| damaged(database::FILE, error))
    }

    pub fn world_before(&self, index: usize) -> Result<(World, Clock), String> {
        let (mut world, mut clock) = (World::new(), self.base_clock);
        apply(&mut world, self.base.clone())?;
        for index in 0..index {
            let row = self.row(index)?;
            apply(&mut world, row.changes)?;
            clock = row.clock;
        }
        Ok((world, clock))
    }
}

impl Saved {
    /// The world after the last row that is not `is_late`. If even its beginning is, that is given.
    pub fn before(state: &Path, is_late: impl Fn(Clock) -> bool) -> Result<Self, String> {
        let read = || {
            let database = Database::inspect(state, false)?;
            let database = database.ok_or("no game has run in this folder")?;
            let mut saved = beginning(state, &database)?;
            database.read_bodies_after(saved.row, |number, body| {
                let row: Row =
                    postcard::from_bytes(body).map_err(|error| damaged(database::FILE, error))?;
                // A new world has no beginning but its first row.
                if is_late(row.clock) && number > 1 {
                    return Ok(false);
                }
                (saved.row, saved.clock) = (number, row.clock);
                apply(&mut saved.world, row.changes).map(|()| true)
            })?;
            Ok(saved)
        };
        // As for `Past::read`.
        read().or_else(|_: String| read())
    }

    /// The world in a backup. `stage` is an empty folder to unpack it in.
    pub fn in_backup(file: &Path, stage: &Path) -> Result<Self, String> {
        backup::read(file, stage, |name| matches!(name, "state/journal.db" | "state/checkpoint"))?;
        Self::read(&stage.join("state"), false)
    }
}

pub fn apply(world: &mut World, changes: Changes) -> Result<(), String> {
    world.apply(changes).map_err(|error| damaged(database::FILE, error))
}

/// The oldest world from which the journal leads to the present.
pub(crate) fn beginning(state: &Path, database: &Database) -> Result<Saved, String> {
    let (first, last) = database.span()?;
    match Saved::from_file(state, history::BASE) {
        Ok(base) if (first.saturating_sub(1)..=last).contains(&base.row) => Ok(base),
        _ => Saved::from_file(state, checkpoint::FILE),
    }
}
