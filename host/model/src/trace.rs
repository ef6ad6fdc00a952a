//! A record of what runs, for `@trace` and `@preview`. Unlike the world, it keeps what is undone.

use mudhost_pack_api::{Stop, abi::Found};

const MOST_ENTRIES: usize = 500;

pub struct Traced {
    pub depth: usize,
    pub step: Step,
}

pub enum Step {
    /// With the event's type and row.
    Event(String, Vec<u8>),
    Callback {
        /// Its place in the registry.
        id: usize,
        ending: Ending,
        /// The event's type, and its row before and after.
        altered: Option<(String, Vec<u8>, Vec<u8>)>,
    },
}

pub enum Ending {
    Done,
    Cancelled,
    Stopped(Stop),
}

#[derive(Default)]
pub struct Trace {
    pub entries: Vec<Traced>,
    /// How many more there were.
    pub left_out: usize,
    depth: usize,
    /// The entry of the callback that ended last.
    last_ended: Option<usize>,
}

impl Trace {
    /// Whatever comes before [`Trace::close`] is inside it.
    fn open(&mut self, step: Step) -> Option<usize> {
        self.depth += 1;
        if self.entries.len() == MOST_ENTRIES {
            self.left_out += 1;
            return None;
        }
        self.entries.push(Traced { depth: self.depth - 1, step });
        Some(self.entries.len() - 1)
    }

    pub fn open_event(&mut self, ty: &str, row: &[u8]) {
        self.open(Step::Event(ty.into(), row.into()));
    }

    pub fn close(&mut self) {
        self.depth -= 1;
    }

    pub fn open_callback(&mut self, id: usize) -> Option<usize> {
        self.open(Step::Callback { id, ending: Ending::Done, altered: None })
    }

    pub fn close_callback(
        &mut self,
        entry: Option<usize>,
        outcome: &Found,
        is_original_function: bool,
    ) {
        self.close();
        self.last_ended = entry;
        let Some(index) = entry else { return };
        // One that only worked something out would drown the rest. A replacement is worth a line.
        if is_original_function
            && index + 1 == self.entries.len()
            && !matches!(outcome, Err(Stop::Fault(_)))
        {
            self.entries.pop();
        } else if let Step::Callback { ending, .. } = &mut self.entries[index].step {
            *ending = match outcome {
                Ok(true) => Ending::Done,
                Ok(false) => Ending::Cancelled,
                Err(stop) => Ending::Stopped(stop.clone()),
            };
        }
    }

    /// For the handler that has just ended.
    pub fn note_alteration(&mut self, ty: &str, before: &[u8], after: &[u8]) {
        let entry = self.last_ended.and_then(|index| self.entries.get_mut(index));
        if let Some(Traced { step: Step::Callback { altered, .. }, .. }) = entry {
            *altered = Some((ty.into(), before.into(), after.into()));
        }
    }
}
