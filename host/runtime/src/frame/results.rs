//! `World::cached`: the results of a pack's pure functions.

use std::rc::Rc;

use mudhost_platform::drop_elsewhere;
use mudhost_world::OpenResult;

use super::Frame;

const MOST_BYTES: usize = 8 << 20;

/// A function whose result was not to be had, and that is running.
pub(super) struct Running {
    key: Vec<u8>,
    result: OpenResult,
    /// All that it has done so far follows from the world and the registry.
    is_pure: bool,
}

impl Frame<'_> {
    pub(super) fn recall(&mut self, key: &[u8], out: &mut Vec<u8>) -> bool {
        let (key, game) = (self.whole_key(key), &mut *self.game);
        // Steps must come to the same with a result as without, and a replay is the proof.
        if game.turn.meters.running.is_some() || game.is_dry_run() || game.determinism.is_replay {
            return false;
        }
        if game.results_registry.as_ptr() != Rc::as_ptr(&game.registry)
            || game.world.result_bytes() > MOST_BYTES
        {
            game.results_registry = Rc::downgrade(&game.registry);
            drop_elsewhere(game.world.take_results());
        }
        let found = game.world.recall(&key).map(|value| out.extend_from_slice(value)).is_some();
        if !found {
            self.running.push(Running { key, result: game.world.begin_result(), is_pure: true });
        }
        found
    }

    pub(super) fn keep(&mut self, key: &[u8], value: &[u8]) {
        let key = self.whole_key(key);
        let Some(at) = self.running.iter().rposition(|it| it.key == key) else { return };
        self.abandon_results(at + 1);
        if let Some(Running { result, is_pure, .. }) = self.running.pop() {
            self.game.world.end_result(result, is_pure.then_some((&key, value)));
        }
    }

    /// Those from `first` on have panicked.
    pub(super) fn abandon_results(&mut self, first: usize) {
        self.running
            .drain(first..)
            .rev()
            .for_each(|it| self.game.world.end_result(it.result, None));
    }

    /// For a host function that has an effect, or whose answer depends on the input that is running.
    pub(super) fn note_impure(&mut self) {
        self.running.iter_mut().for_each(|it| it.is_pure = false);
    }

    fn whole_key(&self, key: &[u8]) -> Vec<u8> {
        let world = self.game.current_world().to_bits().to_le_bytes();
        [&world, self.caller.pack.as_bytes(), b":", key].concat()
    }
}
