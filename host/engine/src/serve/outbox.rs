//! Messages to the gateway, which wait in order until the rows before them are on the disk.
//!
//! The syncer's thread sends those that have waited, so a slow callback does not hold them up.

use std::{
    collections::VecDeque,
    io::{self, Write},
    os::unix::net::UnixStream,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
};

use mudhost_wire::{self as wire, ToGateway};

/// With more than this waiting, the world stops until the disk has caught up.
const MOST_HELD_BYTES: usize = 16 << 20;

pub struct Outbox {
    queue: Mutex<Queue>,
    released: Condvar,
}

struct Queue {
    socket: UnixStream,
    synced_row: u64,
    /// Encoded messages, oldest first.
    held: Vec<u8>,
    /// For each stretch of them, the row that it waits for and its length.
    stretches: VecDeque<(u64, usize)>,
}

impl Outbox {
    pub fn new(socket: UnixStream) -> Self {
        let queue = Queue { socket, synced_row: 0, held: Vec::new(), stretches: VecDeque::new() };
        Self { queue: Mutex::new(queue), released: Condvar::new() }
    }

    /// Sends the messages once `awaited_row` is synced, and never before earlier ones.
    pub fn send(
        &self,
        awaited_row: Option<u64>,
        messages: impl IntoIterator<Item = ToGateway>,
    ) -> io::Result<()> {
        let mut queue = self.lock();
        let before = queue.held.len();
        for mut message in messages {
            // The gateway holds the next world host to the rows that it has heard of, so it must
            // not hear of an unsynced one. Those after the awaited row have no output to resend.
            if let (ToGateway::Batch(batch), Some(awaited)) = (&mut message, awaited_row) {
                batch.row = batch.row.map(|row| row.min(awaited));
            }
            wire::encode(&message, &mut queue.held);
        }
        let length = queue.held.len() - before;
        queue.stretches.extend((length > 0).then_some((awaited_row.unwrap_or(0), length)));
        queue.write_ready()?;
        drop(self.released.wait_while(queue, |it| it.held.len() > MOST_HELD_BYTES));
        Ok(())
    }

    /// Sends what was waiting for this row or an earlier one.
    pub fn release(&self, synced_row: u64) {
        let mut queue = self.lock();
        queue.synced_row = synced_row;
        // The world's thread learns of a lost gateway when it next reads.
        let _ = queue.write_ready();
        self.released.notify_one();
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Queue {
    /// Blocks until all is in the socket, from where it reaches the gateway even after a crash.
    fn write_ready(&mut self) -> io::Result<()> {
        let count = self.stretches.iter().take_while(|(row, _)| *row <= self.synced_row).count();
        let length = self.stretches.drain(..count).map(|(_, length)| length).sum();
        let written = self.socket.write_all(&self.held[..length]);
        self.held.drain(..length);
        if self.held.is_empty() {
            self.held.shrink_to(1 << 20);
        }
        written
    }
}
