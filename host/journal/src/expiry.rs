//! Moves the beginning of the history forward, on the checkpoint's thread.

use std::{collections::HashSet, path::Path};

use mudhost_config::durable;
use mudhost_model::Clock;

use super::{
    Entry, Row, checkpoint,
    database::{self, Database, damaged},
    history, past,
};

/// A row goes if either says so.
pub struct Expiry {
    /// The oldest rows go until this many bytes have.
    pub bytes: u64,
    /// Unix time, in microseconds.
    pub before: u64,
}

pub struct Expired {
    pub base_row: u64,
    pub checkpoint_row: u64,
    pub last_row: u64,
    /// The Unix time of the oldest row that stays.
    pub oldest: Option<u64>,
    /// The files of the history that none of the rows which stay needs.
    pub unwanted: Vec<String>,
}

impl Expiry {
    /// Deletes nothing, but makes it safe to.
    pub fn run(self, state: &Path, checkpoint_row: u64, records: bool) -> Result<Expired, String> {
        let database = Database::inspect(state, false)?.ok_or("there is no journal")?;
        let mut base = past::beginning(state, &database)?;
        let (mut freed, mut oldest, mut named, mut last_row) = (0, None, HashSet::new(), base.row);
        database.read_bodies_after(base.row, |number, body| {
            let unreadable = |error| damaged(database::FILE, error);
            let (clock, inputs): (Clock, Vec<Entry>) =
                postcard::from_bytes(body).map_err(unreadable)?;
            last_row = number;
            if oldest.is_none() && (freed < self.bytes || clock.unix < self.before) {
                let row: Row = postcard::from_bytes(body).map_err(unreadable)?;
                past::apply(&mut base.world, row.changes)?;
                (base.row, base.clock, freed) = (number, clock, freed + body.len() as u64);
                return Ok(true);
            }
            oldest.get_or_insert(clock.unix);
            named.extend(inputs.into_iter().filter_map(|entry| match entry {
                Entry::FolderScan(name) | Entry::Anchor(_, name) => Some(name),
                _ => None,
            }));
            Ok(true)
        })?;
        let (base_row, mut files) = (base.row, Vec::new());
        if base_row > checkpoint_row {
            files.push(checkpoint::FILE);
        }
        if records {
            durable::create_folders(&state.join(history::FOLDER))
                .map_err(|error| error.to_string())?;
            files.push(history::BASE);
        } else {
            history::delete(&state.join(history::BASE))?;
        }
        base.write(state, &files)?;
        let needs = |name: &String| history::read::<()>(state, name).unwrap_or_default().0;
        let wanted: HashSet<_> =
            named.iter().flat_map(needs).chain(named.iter().cloned()).collect();
        let unwanted = history::names(state).filter(|name| !wanted.contains(name)).collect();
        let checkpoint_row = checkpoint_row.max(base_row);
        Ok(Expired { base_row, checkpoint_row, last_row, oldest, unwanted })
    }
}
