//! Whether a game already has a use for a word that a newer command would take.

use mudhost_link::CallbackId;
use mudhost_pack_api::{CommandUnknown, Entity};

use super::{Ending, Game, Step, Traced};

/// No exit, channel or the like is called this.
const NO_WORD: &str = "\u{fffd}\u{fffd}\u{fffd}";

impl Game {
    /// Words from data are known only to the handlers of `CommandUnknown`, so those are tried. One
    /// that takes every word, as to answer "Huh?", has no claim to this one.
    pub(crate) fn has_own_use_for(&mut self, actor: Entity, word: &str, args: &str) -> bool {
        let taker = self.handler_taking(actor, word, args);
        taker.is_some() && taker != self.handler_taking(actor, NO_WORD, args)
    }

    fn handler_taking(&mut self, actor: Entity, word: &str, args: &str) -> Option<CallbackId> {
        let unknown = CommandUnknown::new(actor, word.into(), args.into());
        let (_, trace) = self.traced(|game| game.dry_run(|game| game.emit(&unknown)));
        trace.entries.into_iter().find_map(|Traced { depth, step }| match step {
            Step::Callback { id, ending: Ending::Cancelled | Ending::Stopped(_), .. } => {
                (depth == 1).then_some(id)
            }
            _ => None,
        })
    }
}
