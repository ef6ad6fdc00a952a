//! All that the journal still holds, read at one moment while a game may be writing to it.

use std::path::Path;

use mudhost_model::Clock;
use mudhost_world::{Changes, World};

use super::{
    Entry, Row, Saved, checkpoint,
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
