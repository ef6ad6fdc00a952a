//! Says whose line caused the text of a tick, so that the gateway can charge them for a flood.
//!
//! None of this is saved or recorded, and no pack can observe it. A restart forgives what is owed.

use std::{collections::BTreeMap, ops::Range};

use mudhost_pack_api::Entity;
use mudhost_wire::{AccountId, Output};

use super::{Game, stores::key_part, tick::part};

/// The oldest are forgotten first.
const MAX_PAYERS: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct Charges {
    /// By the serial of a timer, queued event, delayed call or job.
    payers: BTreeMap<u64, AccountId>,
    /// Each with a part of the open batch's output.
    made: Vec<(AccountId, Range<usize>)>,
}

impl Charges {
    pub(crate) fn forget_after(&mut self, outputs: usize) {
        self.made.truncate(self.made.partition_point(|(_, said)| said.end <= outputs));
    }
}

impl Game {
    fn account_of(&self, actor: Entity) -> Option<AccountId> {
        self.load_on(self.stores.account_id, actor)
    }

    /// Notes who pays for what is being put off under this serial.
    pub(crate) fn note_payer(&mut self, serial: u64) {
        // A serial that was rolled back is used again.
        match self.turn.payer.or_else(|| self.account_of(self.turn.actor?)) {
            Some(account) => self.charges.payers.insert(serial, account),
            None => self.charges.payers.remove(&serial),
        };
        if self.charges.payers.len() > MAX_PAYERS {
            self.charges.payers.pop_first();
        }
    }

    /// Runs what has waited under this key, at the cost of whoever put it off.
    pub(crate) fn charged_as<T>(&mut self, key: &[u8], work: impl FnOnce(&mut Self) -> T) -> T {
        let payer = self.charges.payers.remove(&key_part(key, part::SERIAL));
        self.charged_to(payer, work)
    }

    /// Runs a line for an actor. It is at their cost, unless it is part of somebody else's.
    pub(crate) fn charged_to_actor<T>(
        &mut self,
        actor: Entity,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let payer = if self.turn.actor.is_none() { self.account_of(actor) } else { None };
        self.charged_to(payer, work)
    }

    fn charged_to<T>(&mut self, payer: Option<AccountId>, work: impl FnOnce(&mut Self) -> T) -> T {
        let Some(account) = payer.filter(|_| self.turn.payer.is_none()) else { return work(self) };
        let start = self.outputs.len();
        self.turn.payer = payer;
        let result = work(self);
        self.turn.payer = None;
        if self.outputs.len() > start {
            self.charges.made.push((account, start..self.outputs.len()));
        }
        result
    }

    /// What to send after the open batch's output, once that is stored.
    pub fn take_charges(&mut self) -> Vec<Output> {
        let made = self.charges.made.drain(..);
        made.map(|(account, outputs)| Output::Charge { account, outputs }).collect()
    }
}
