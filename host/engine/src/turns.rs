//! What each cause does to the world. A replay goes through the same code as the game did.

use std::{rc::Rc, time::Duration};

use mudhost_console::TickControl;
use mudhost_journal::{Cause, Flags, Turn};
use mudhost_link::cut_after;
use mudhost_wire::{Batch, Input, InputId, Output};

use super::{BATCH_OUTPUT_BYTES, Engine};

/// Of one transaction. A handler that faults for every entity would otherwise fill the journal.
const FAULTS_RECORDED: usize = 8;

impl Engine {
    pub(crate) fn take(&mut self, cause: Cause) {
        self.turn(cause, Self::act);
    }

    /// Does the work of one input, and records it as `work` leaves it.
    pub(crate) fn turn<T>(
        &mut self,
        cause: Cause,
        work: impl FnOnce(&mut Self, &mut Cause) -> T,
    ) -> T {
        self.anchor_if_due();
        let before = self.game.registry.clone();
        let (since, said) = (self.game.world.savepoint(), self.game.outputs.len());
        let (result, turn) = self.play(cause, work);
        self.copy_for_snoops(&turn.cause, said);
        let has_no_effect = self.game.world.savepoint() == since && turn.faults.is_empty();
        if has_no_effect && self.game.privacy().is_unclaimed {
            self.answer_unrecorded(turn, said);
            return result;
        }
        self.record_turn(turn, (!Rc::ptr_eq(&before, &self.game.registry)).then_some(&before));
        self.open_output_bytes += self.game.output_bytes();
        if self.open_output_bytes > BATCH_OUTPUT_BYTES {
            let _ = self.store_batch();
        }
        result
    }

    /// Sends a line's answer in a batch of its own, which no row holds and no checksum covers. If
    /// a crash loses it, the gateway sends the line again, which is harmless.
    fn answer_unrecorded(&mut self, turn: Turn, said: usize) {
        let outputs = self.game.outputs.split_off(said);
        let session = match self.open.pop() {
            Some((_, Input::Line { session, .. } | Input::Action { session, .. })) => Some(session),
            _ => None,
        };
        let (cause, (measured, pack_checksums, flags)) =
            (Cause::UnclaimedLine(session), Default::default());
        self.record_turn(Turn { cause, measured, pack_checksums, flags, ..turn }, None);
        let _ = self.store_batch();
        self.ready.push(Batch { row: None, outputs });
    }

    /// Runs one transaction, and deals with the faults that it caused.
    pub(crate) fn play<T>(
        &mut self,
        mut cause: Cause,
        work: impl FnOnce(&mut Self, &mut Cause) -> T,
    ) -> (T, Turn) {
        self.game.begin_turn();
        let (clock, said) = (self.game.clock, self.game.outputs.len());
        self.game.watch_packs(true);
        let result = work(self, &mut cause);
        self.game.announce_zone_access();
        self.game.settle_budgets();
        self.game.activity.set_input(None);
        let own = self.game.faults.iter().filter(|fault| !fault.passed_on);
        let faults = own.take(FAULTS_RECORDED).cloned().collect();
        if !self.game.faults.is_empty() {
            self.game.readings.faults += self.game.faults.len() as u64;
            self.packs.handle_faults(&mut self.game);
        }
        self.game.watch_packs(false);
        let (determinism, outputs) = (&mut self.game.determinism, &self.game.outputs[said..]);
        let (measured, pack_checksums) = (
            std::mem::take(&mut determinism.measured),
            std::mem::take(&mut determinism.pack_checksums),
        );
        let failed = outputs.iter().any(|it| matches!(it, Output::Answer { ok: false, .. }));
        let privacy = self.game.privacy();
        let flags = Flags { failed, private: privacy.is_private || privacy.is_unclaimed };
        (result, Turn { clock, cause, config: None, measured, pack_checksums, faults, flags })
    }

    pub(crate) fn act(&mut self, cause: &mut Cause) {
        let (game, packs) = (&mut self.game, &mut self.packs);
        match cause {
            Cause::Gateway { id, input, rescanned, poisoned } => {
                self.answer(*id, input, *rescanned, poisoned.as_deref())
            }
            Cause::Tick { delta } => {
                let linkless_limit = Duration::from_secs_f64(self.config.game.linkless_seconds);
                game.tick(Duration::from_micros(*delta), linkless_limit)
            }
            Cause::Start { resumed, death, crash_context } => {
                if !*resumed {
                    game.forget_sessions();
                    TickControl::forget(game);
                    mudhost_console::forget_tool_selections(game);
                }
                self.poisoned =
                    packs.blame_last_death(game, *resumed, *death, *crash_context.clone());
            }
            Cause::Restore => {
                mudhost_content::entries::authority::stamp_old_edits(game);
                packs.restore(game)
            }
            Cause::ApplyBlame => {
                packs.apply_blame(game);
                game.lose_forgotten_links();
                game.keep_due_systems(TickControl::of(game).period(&self.config));
            }
            Cause::Files => packs.reconcile(game, &[]),
            Cause::Job(result) => _ = self.jobs.finish(game, *result.clone()),
            Cause::ViewFaults(faults) => game.faults.clone_from(faults),
            Cause::Recovery => {
                self.outage = None;
                game.notify_admins("the journal can be written again");
                packs.reconcile(game, &[]);
            }
            Cause::LinkLost(session, account) => {
                game.player(*account, *session).into_iter().for_each(|it| game.lose_link(it))
            }
            Cause::UnclaimedLine(_) => {}
            // Their callers bring the work.
            Cause::Configure { .. } | Cause::Test => {}
        }
    }

    fn answer(&mut self, id: InputId, input: &mut Input, rescanned: bool, poisoned: Option<&str>) {
        self.cut_password(input);
        // Nothing tells what kind of line ended the world host.
        self.game.privacy().is_private = poisoned.is_some();
        let Some(answer) = self.apply(id, input, rescanned, poisoned) else {
            return match self.past.wanted.take() {
                Some(request) => self.past.waiting.push_back((id, input.clone(), request)),
                None => self.want_rescan.push((id, input.clone())),
            };
        };
        if self.game.privacy().has_password
            && let Input::Line { line, .. }
            | Input::Tool { line, .. }
            | Input::ToolLine { line, .. }
            | Input::Console { line } = input
        {
            *line = cut_after(1, line);
            // Their checksums cover the words that handlers were given.
            self.game.determinism.pack_checksums.clear();
        }
        let failed = matches!(answer, Output::Answer { ok: false, .. });
        self.game.audit(!failed, self.outage.is_none());
        if self.game.has_edited() && !failed {
            self.packs.retry_after_edit(&mut self.game);
        }
        self.game.outputs.push(answer);
        self.open.push((id, input.clone()));
    }

    fn cut_password(&mut self, input: &mut Input) {
        let game = &mut self.game;
        let (actor, line) = match input {
            Input::Line { session, account, line } => (game.player(*account, *session), line),
            Input::Tool { account, line } | Input::ToolLine { account, line, .. } => {
                (game.character(*account), line)
            }
            Input::Console { line } => (Some(game.operator), line),
            _ => return,
        };
        match actor.map(|actor| game.words_before_password(actor, line)) {
            Some(Some(words)) => *line = cut_after(words, line),
            Some(None) => {}
            // Nobody is there to run it.
            None => game.privacy().is_unclaimed = true,
        }
    }
}
