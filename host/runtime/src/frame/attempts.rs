//! Savepoints inside a callback.

use mudhost_pack_api::{Entity, abi::Found};

use super::{Frame, fault};
use crate::Mark;

pub(super) struct Attempt {
    mark: Mark,
    /// What the frame's `created` held at its start.
    created: Vec<Entity>,
    /// The callback had passed a limit before it began.
    was_aborted: bool,
}

impl Frame<'_> {
    pub(super) fn open_attempt(&mut self) -> Found {
        let (mark, created) = (self.game.mark(), std::mem::take(&mut self.created));
        self.attempts.push(Attempt {
            mark,
            created,
            was_aborted: self.game.turn.abort_reason.is_some(),
        });
        Ok(true)
    }

    pub(super) fn close_attempt(&mut self, keep: bool) -> Found {
        let Some(Attempt { mark, mut created, .. }) = self.attempts.pop() else {
            return fault("no attempt is open");
        };
        if keep {
            created.append(&mut self.created);
        } else {
            self.game.roll_back(mark);
        }
        self.created = created;
        Ok(true)
    }

    /// False if it was undone.
    pub(super) fn close_isolated(&mut self, keep: bool, fault: Option<&str>) -> Found {
        let keep = keep && self.game.turn.abort_reason.is_none();
        let was_aborted = self.attempts.last().is_some_and(|attempt| attempt.was_aborted);
        self.close_attempt(keep)?;
        if let Some(id) = self.caller.callback.filter(|_| !keep && !was_aborted) {
            self.game.report_part(id, fault);
        }
        Ok(keep)
    }
}
