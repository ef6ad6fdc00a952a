//! The host functions that leave something for a later tick.

use mudhost_pack_api::{
    Entity, Outcome, Stop,
    abi::{Found, due::Due},
};

use super::{Frame, checked_row, fault};

/// Timers, queued events or jobs of one type.
const MAX_WAITING: usize = 1_000_000;

impl Frame<'_> {
    /// Stores a timer, queued event, message or job, and returns its serial.
    pub(super) fn put_waiting(
        &mut self,
        ty: u32,
        row: &[u8],
        due: u64,
        ends: &[Entity],
    ) -> Outcome<u64> {
        let (ty, binding) = self.writable(ty)?;
        let row = checked_row(ty, binding, row, || None)?;
        if self.game.world.len(ty.store) >= MAX_WAITING {
            return Err(Stop::Fault(format!("{MAX_WAITING} of {} are waiting already", ty.name)));
        }
        let (key, serial) = self.game.waiting_key(due, ends);
        self.game.world.put_record(ty.store, &key, &row);
        Ok(serial)
    }

    pub(super) fn start_timer(
        &mut self,
        ty: u32,
        due: Due,
        row: &[u8],
        out: &mut Vec<u8>,
    ) -> Found {
        let due = due.to_bits();
        let serial = self.put_waiting(ty, row, due, &[])?;
        out.extend([due, serial].into_iter().flat_map(u64::to_le_bytes));
        Ok(true)
    }

    pub(super) fn stop_timer(&mut self, ty: u32, due: u64, serial: u64) -> Found {
        let Some((ty, _)) = self.removable(ty)? else { return Ok(false) };
        Ok(self.game.cancel_timer(ty.store, due, serial))
    }

    pub(super) fn send_message(
        &mut self,
        ty: u32,
        sender: u64,
        recipient: u64,
        row: &[u8],
    ) -> Found {
        let ends @ [sender, recipient] = [sender, recipient].map(Entity::from_bits);
        if !self.game.surroundings(recipient).contains(&sender) {
            return fault(format!(
                "a message goes only down, and {recipient} is not inside {sender} or part of it; emit an event instead"
            ));
        }
        self.put_waiting(ty, row, 0, &ends).map(|_| true)
    }
}
