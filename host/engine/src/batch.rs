//! Stores a batch before anybody hears of it.

use std::rc::Rc;

use mudhost_journal::{Cause, Entry, Row};
use mudhost_language::text;
use mudhost_model::{Author, checksum};
use mudhost_wire::{Batch, Input, Output};
use mudhost_world::{Changes, Savepoint};

use super::Engine;

/// Inputs that changed nothing are stored with the next change, or after this many microseconds
/// or inputs. That bounds how far the game's clock steps back at a crash, and the wait for the row.
const RIDE_TIME: u64 = 1_000_000;
const RIDE_COUNT: usize = 256;

impl Engine {
    /// Moves the open batch's output to `ready`, or rolls the batch back and says why.
    pub(crate) fn store_batch(&mut self) -> Result<(), String> {
        let (changes, outputs) =
            (self.game.world.changes(), std::mem::take(&mut self.game.outputs));
        let (open, news) = (std::mem::take(&mut self.open), std::mem::take(&mut self.packs.news));
        self.open_output_bytes = 0;
        let authors = self.game.take_authors();
        let (charges, snooped) = (self.game.take_charges(), std::mem::take(&mut self.snooped));
        let mut batch = if changes.is_empty() {
            if !outputs.is_empty() {
                self.entries.push(Entry::Unchanged { output: checksum(&outputs) });
            }
            Batch { row: None, outputs }
        } else {
            self.append(changes, outputs, authors)
                .inspect_err(|error| self.undo_batch(open, error))?
        };
        batch.outputs.extend(snooped.into_iter().chain(charges));
        self.watchers.note_writes(&self.game.world);
        self.game.world.commit();
        if !Rc::ptr_eq(&self.stored_registry, &self.game.registry) {
            let running = self.game.registry.clone();
            self.retired_registry = Some(std::mem::replace(&mut self.stored_registry, running));
        }
        news.iter().for_each(|line| tracing::info!("{line}"));
        let was_stored = batch.row.is_some();
        self.ready.extend((was_stored || !batch.outputs.is_empty()).then_some(batch));
        let overdue = self.game.clock.unix.abs_diff(self.last_append_at) >= RIDE_TIME
            || self.recorder.has_fault
            || self.entries.len() >= RIDE_COUNT;
        if was_stored || (overdue && self.store_entries()) {
            self.end_outage();
        }
        Ok(())
    }

    /// Adds the changed views to the last batch. They run after it is stored, so that they show
    /// only what will last, and so that one which crashes is not taken for a player's line.
    pub(crate) fn refresh_views(&mut self) {
        // The end of an outage opens a batch.
        if self.game.world.savepoint() != Savepoint::START {
            return;
        }
        let updates = self.watchers.refresh(&mut self.game);
        match self.ready.last_mut() {
            Some(batch) => batch.outputs.extend(updates),
            None if updates.is_empty() => {}
            None => self.ready.push(Batch { row: None, outputs: updates }),
        }
        if !self.game.faults.is_empty() {
            let before = self.game.registry.clone();
            self.take(Cause::ViewFaults(self.game.faults.clone()));
            // A build that has gone back is barred, so this ends.
            if self.store_batch().is_ok() && !Rc::ptr_eq(&before, &self.game.registry) {
                self.refresh_views();
            }
        }
    }

    /// Stores the inputs that have been waiting for a change to ride on.
    pub(crate) fn store_entries(&mut self) -> bool {
        if self.entries.is_empty() {
            return false;
        }
        self.append(Changes::default(), Vec::new(), Vec::new())
            .map(|batch| self.ready.push(batch))
            .is_ok()
    }

    fn append(
        &mut self,
        changes: Changes,
        outputs: Vec<Output>,
        authors: Vec<Author>,
    ) -> Result<Batch, String> {
        let journal = self.journal.as_mut().ok_or("a replay stores nothing")?;
        let mut inputs = std::mem::take(&mut self.entries);
        if journal.history().is_none() {
            inputs = vec![Entry::Gap];
        }
        let row = Row { clock: self.game.clock, inputs, changes, outputs, authors };
        (self.last_append_at, self.recorder.has_fault) = (self.game.clock.unix, false);
        // The inputs are lost with the row, though the engine has learnt from them.
        let number = journal.append(&row).inspect_err(|_| self.note_gap())?;
        Ok(Batch { row: Some(number), outputs: row.outputs })
    }

    fn undo_batch(&mut self, open: Vec<(mudhost_wire::InputId, Input)>, error: &str) {
        self.game.world.roll_back(Savepoint::START);
        self.game.registry = self.stored_registry.clone();
        // A new world that cannot be stored has nobody to tell, and no stores to look in.
        if self.outage.is_none() && self.last_row() > 0 {
            self.game.notify_admins(&format!(
                "the journal cannot be written ({error}); nothing can change until it can"
            ));
        }
        let (lost_links, outputs) = (self.outage.get_or_insert_default(), &mut self.game.outputs);
        for (id, input) in open {
            let text = text!(self.game.registry.catalogue, "cannot-save");
            match input {
                Input::Line { session, .. } | Input::Action { session, .. } => {
                    outputs.push(Output::Text { session, text })
                }
                Input::Console { .. } | Input::Tool { .. } | Input::ToolLine { .. } => {
                    outputs.push(Output::ConsoleText { input: id, text })
                }
                Input::Arrive { session, .. } => {
                    outputs.extend([Output::Text { session, text }, Output::Close { session }])
                }
                Input::LinkLost { .. } => lost_links.push(input),
                Input::Expel { account, session } => {
                    lost_links.extend(session.map(|session| Input::LinkLost { session, account }))
                }
                Input::Account { .. } | Input::Settled { .. } => {}
            }
            outputs.push(Output::Answer { input: id, ok: false });
        }
        self.ready.extend(
            (!outputs.is_empty()).then(|| Batch { row: None, outputs: std::mem::take(outputs) }),
        );
    }

    /// Catches up, in a new open batch, with what an outage kept from happening.
    fn end_outage(&mut self) {
        let Some(lost_links) = self.outage.clone() else { return };
        // An anchor is unlikely to have been written during the outage.
        self.recorder.anchored_in = None;
        self.take(Cause::Recovery);
        for input in lost_links {
            if let Input::LinkLost { session, account } = input {
                self.take(Cause::LinkLost(session, account));
            }
        }
    }
}
