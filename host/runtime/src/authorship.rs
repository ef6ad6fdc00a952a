//! Which input and callback made each of a batch's writes. The journal keeps it, for `@why`.

use std::rc::Rc;

use mudhost_link::CallbackId;
use mudhost_model::Author;
use mudhost_pack_api::abi::description::Purpose;
use mudhost_world::Savepoint;

use super::{Game, LoadedRegistry};

/// The writes since the span before.
pub(crate) struct Span {
    end: Savepoint,
    input: u64,
    callback: Option<(Rc<LoadedRegistry>, CallbackId)>,
}

impl Game {
    /// Credits the writes so far to whatever is running. A function's go to its caller, which is
    /// what chose to make them.
    pub(crate) fn close_span(&mut self) {
        let end = self.world.savepoint();
        if end > self.spans.last().map_or(Savepoint::START, |span| span.end) && !self.is_dry_run() {
            let registry = &self.registry;
            let is_chooser = |&&id: &&CallbackId| {
                registry.callbacks.get(id).is_some_and(|it| {
                    it.interpreter.is_some()
                        || !matches!(registry.declaration(id).purpose, Purpose::Function { .. })
                })
            };
            let callback =
                self.turn.stack.iter().rfind(is_chooser).map(|&id| (registry.clone(), id));
            self.spans.push(Span { end, input: self.clock.input, callback });
        }
    }

    pub(crate) fn forget_spans_after(&mut self, end: Savepoint) {
        let kept = self.spans.partition_point(|span| span.end < end);
        self.spans.truncate(kept + 1);
        self.spans.iter_mut().skip(kept).for_each(|span| span.end = end);
    }

    /// Those of the open batch, in order. It must be committed or rolled back next.
    pub fn take_authors(&mut self) -> Vec<Author> {
        self.close_span();
        let mut start = Savepoint::START;
        let author = |Span { end, input, callback }| Author {
            input,
            callback: callback.map(|(registry, id)| registry.callbacks[id].key.clone()),
            footprint: self.world.footprint(std::mem::replace(&mut start, end)..end),
        };
        std::mem::take(&mut self.spans)
            .into_iter()
            .map(author)
            .filter(|it| !it.footprint.is_empty())
            .collect()
    }
}
