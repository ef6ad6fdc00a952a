//! Stores a batch before anybody hears of it.

use mudhost_pack_api::Text;
use mudhost_wire::{Batch, Input, Output};
use mudhost_world::{Changes, Savepoint};

use super::Engine;
use crate::journal::{Cause, Entry, Row};

/// Inputs that changed nothing are stored with the next change, or after this many microseconds
/// or inputs. It bounds how far the game's clock steps back at a crash.
const RIDE_TIME: u64 = 1_000_000;
const RIDE_COUNT: usize = 4096;

const NOT_SAVED: &str = "The game cannot save just now, so that did not happen. Try again soon.";

impl Engine {
    /// Moves the open batch's output to `ready`, or rolls the batch back and says why.
    pub(super) fn store_batch(&mut self) -> Result<(), String> {
        let (changes, outputs) =
            (self.game.world.changes(), std::mem::take(&mut self.game.outputs));
        let (open, news) = (std::mem::take(&mut self.open), std::mem::take(&mut self.packs.news));
        self.open_output_bytes = 0;
        let batch = if changes.is_empty() {
            if !outputs.is_empty() {
                let output = crc32fast::hash(&postcard::to_stdvec(&outputs).unwrap_or_default());
                self.entries.push(Entry::Unchanged { output });
            }
            Batch { row: None, outputs }
        } else {
            self.append(changes, outputs).inspect_err(|error| self.undo_batch(open, error))?
        };
        self.game.world.commit();
        self.stored_registry = self.game.registry.clone();
        news.iter().for_each(|line| tracing::info!("{line}"));
        let was_stored = batch.row.is_some();
        self.ready.extend((was_stored || !batch.outputs.is_empty()).then_some(batch));
        let overdue = self.game.clock.now >= self.last_append_at + RIDE_TIME
            || self.entries.len() >= RIDE_COUNT;
        if was_stored || (overdue && self.store_entries()) {
            self.end_outage();
        }
        Ok(())
    }

    /// Stores the inputs that have been waiting for a change to ride on.
    pub(super) fn store_entries(&mut self) -> bool {
        if self.entries.is_empty() {
            return false;
        }
        self.append(Changes::default(), Vec::new()).map(|batch| self.ready.push(batch)).is_ok()
    }

    fn append(&mut self, changes: Changes, outputs: Vec<Output>) -> Result<Batch, String> {
        let row = Row {
            clock: self.game.clock,
            inputs: std::mem::take(&mut self.entries),
            changes,
            outputs,
        };
        self.last_append_at = self.game.clock.now;
        Ok(Batch { row: Some(self.journal.append(&row)?), outputs: row.outputs })
    }

    fn undo_batch(&mut self, open: Vec<(mudhost_wire::InputId, Input)>, error: &str) {
        self.game.world.roll_back(Savepoint::START);
        self.game.registry = self.stored_registry.clone();
        // A new world that cannot be stored has nobody to tell, and no stores to look in.
        if self.outage.is_none() && self.journal.last_row() > 0 {
            self.game.notify_admins(&format!(
                "the journal cannot be written ({error}); nothing can change until it can. Is the disk full?"
            ));
        }
        let (lost_links, outputs) = (self.outage.get_or_insert_default(), &mut self.game.outputs);
        for (id, input) in open {
            let text = Text::from(NOT_SAVED);
            match input {
                Input::Line { session, .. } => outputs.push(Output::Text { session, text }),
                Input::Console { .. } => outputs.push(Output::ConsoleText { input: id, text }),
                Input::Arrive { session, .. } => {
                    outputs.extend([Output::Text { session, text }, Output::Close { session }])
                }
                Input::LinkLost { .. } => lost_links.push(input),
            }
            outputs.push(Output::Answer { input: id, ok: false });
        }
        self.ready.extend(
            (!outputs.is_empty()).then(|| Batch { row: None, outputs: std::mem::take(outputs) }),
        );
    }

    /// Catches up, in a new open batch, with what an outage kept from happening.
    fn end_outage(&mut self) {
        let Some(lost_links) = self.outage.take() else { return };
        self.turn(Cause::Files, |engine| {
            engine.game.notify_admins("the journal can be written again");
            engine.packs.reconcile(&mut engine.game, &[]);
        });
        for input in lost_links {
            if let Input::LinkLost { session, account } = input
                && let Some(player) = self.game.player(account, session)
            {
                self.turn(Cause::Gateway(input), |engine| engine.game.lose_link(player));
            }
        }
    }
}
