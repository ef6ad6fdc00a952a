//! What scripts can do that trees cannot, each with its check.

use mudhost_link::{CallbackId, LiveType};
use mudhost_pack_api::{Entity, Text, abi::Host};
use mudhost_runtime::{CutOff, DelayedCall, cost};

use crate::{CheckedGame, Halt};

/// Each question of a builder's script adds this to a cooldown on the player, which must not pass
/// the limit. So no script can take every line that somebody types.
const QUESTION_MICROS: u64 = 10_000_000;
const MAX_QUESTION_MICROS: u64 = 30 * QUESTION_MICROS;
const QUESTIONS: &str = "host:questions";

impl CheckedGame<'_> {
    pub fn spend(&mut self, steps: u64) {
        self.game.spend(steps);
    }

    fn check_owner(&self, request: &str) -> Result<(), Halt> {
        self.check(|_| Err(format!("only an admin's script can use `world:{request}`")))
    }

    /// Lends the owner's code the host functions of a library, whose one type is that at `ty`.
    /// `caller` is its pack, its key and its callback.
    pub fn as_library<T>(
        &mut self,
        request: &str,
        caller: (&str, &str, Option<CallbackId>),
        ty: usize,
        work: impl FnOnce(&mut dyn Host) -> T,
    ) -> Result<T, Halt> {
        self.check_owner(request)?;
        self.registry.types.get(ty).map_or(Ok(()), |ty| self.check_readable(ty))?;
        Ok(self.game.lend_host(caller, ty, work))
    }

    /// It has no template, and the caller is to announce it.
    pub fn spawn(&mut self, maker: &str) -> Result<Entity, Halt> {
        self.check_owner("spawn()").map(|()| self.game.spawn_here(maker))
    }

    pub fn announce_created(&mut self, created: Vec<Entity>) {
        self.game.announce_created(created);
    }

    /// The entities in the current world that have all these components.
    pub fn having(&self, types: &[&LiveType]) -> Result<Vec<Entity>, Halt> {
        types.iter().try_for_each(|ty| self.check_readable(ty))?;
        let found = self.game.having(types.iter().map(|ty| ty.store).collect());
        self.count_data(size_of::<Entity>() * found.len());
        Ok(found)
    }

    pub fn check_may_ask(&mut self, player: Entity) -> Result<(), Halt> {
        self.game.check_can_answer(player).map_err(Halt::Refused)?;
        let waited = self.cooldown(player, QUESTIONS) + QUESTION_MICROS;
        self.check(|reach| {
            reach.check_affected(player).and(reach.check_present(player))?;
            if self.world.get(self.stores.asked, player).is_some() {
                Err("the player has yet to answer another question".into())
            } else if waited > MAX_QUESTION_MICROS {
                Err("the player has been asked too many questions, too quickly".into())
            } else {
                Ok(())
            }
        })?;
        if self.is_confined() {
            self.game.start_cooldown(player, QUESTIONS, waited).map_err(Halt::Fault)?;
        }
        Ok(())
    }

    /// The script will go on with no more authority than it has now.
    pub fn ask_for_script(
        &mut self,
        player: Entity,
        prompt: &Text,
        call: &DelayedCall,
    ) -> Result<(), Halt> {
        self.game
            .spend(cost::DELAYED_CALL + cost::of_text(call.row.len() + prompt.as_encoded().len()));
        self.game.ask_for_script(player, prompt, call, self.permit.as_ref());
        Ok(())
    }

    pub fn keep_source(&mut self, hash: &str, source: impl FnOnce() -> Vec<u8>) {
        self.game.keep_source(hash, source);
    }

    pub fn begin_script_run(&mut self) -> (u32, Option<CutOff>) {
        self.game.determinism.begin_script_run()
    }

    pub fn note_cut_off(&mut self, cut_off: &CutOff) {
        self.game.determinism.note_cut_off(cut_off);
    }

    /// A builder's script is then paused, as for any budget that it passes.
    pub fn note_runaway(&mut self, callback: Option<CallbackId>, message: &str) {
        match self.is_confined() {
            true => self.game.exhaust_budget(message),
            false => callback.into_iter().for_each(|id| self.game.note_runaway(id)),
        }
    }
}
