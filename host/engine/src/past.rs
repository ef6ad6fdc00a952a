//! Lines that wait while a backup or the journal is read on another thread.

use std::collections::VecDeque;

use mudhost_console::{PastReading, PastRequest};
use mudhost_wire::{Input, InputId};

use crate::Engine;

#[derive(Default)]
pub(crate) struct PastReads {
    /// What the running line has asked for.
    pub wanted: Option<PastRequest>,
    pub waiting: VecDeque<(InputId, Input, PastRequest)>,
    /// The line whose request is being read. Each takes a copy of the world, so there is only one.
    reading: Option<(InputId, Input)>,
    /// While that line is run again: what was read.
    pub read: Option<Result<PastReading, String>>,
}

impl Engine {
    /// Its result is for [`Engine::finish_past_request`].
    pub fn take_past_request(&mut self) -> Option<PastRequest> {
        let past = &mut self.past;
        let (id, input, request) = past.waiting.pop_front_if(|_| past.reading.is_none())?;
        past.reading = Some((id, input));
        Some(request)
    }

    pub fn finish_past_request(&mut self, reading: Result<PastReading, String>) {
        let Some((id, input)) = self.past.reading.take() else { return };
        self.past.read = Some(reading);
        self.run_input(id, input, true);
        self.past.read = None;
    }
}
