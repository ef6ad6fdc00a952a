//! The only way in which interpreted code reaches the game. It knows whose the code is, checks every
//! argument against that authority, and counts the work.

mod actions;
mod limits;
mod permit;
mod reach;
mod scripts;

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    ops::Deref,
};

use mudhost_link::CallbackId;
use mudhost_model::{Permit, zone_name};
use mudhost_pack_api::{Entity, Text};
use mudhost_runtime::{Game, Mark, Metered, cost};
use mudhost_schema::Value;

pub use limits::Before;
pub use permit::{admit, check_alterable, check_event, permit};
pub use reach::{Reach, check_node};

/// Why something that interpreted code asked for was not done.
pub enum Halt {
    /// It did not apply, as when something is not there.
    Fail,
    /// A pack has refused, with words for the player.
    Refused(Text),
    /// It is beyond the authority of the code.
    Denied(String),
    Fault(String),
    /// The code has passed a budget, and all that it did has been undone.
    PastBudget(String),
}

impl Halt {
    pub fn fault(error: impl ToString) -> Self {
        Self::Fault(error.to_string())
    }
}

/// It reads as a [`Game`], but only its own methods write.
pub struct CheckedGame<'g> {
    game: &'g mut Game,
    /// `None` for the owner's code, which is only counted.
    permit: Option<Permit>,
    /// The steps of reads, which wait for the next node to be counted.
    owed: Cell<u64>,
    /// The private types that it has read, as only the owner's code can.
    pub private_reads: RefCell<BTreeSet<String>>,
}

impl Deref for CheckedGame<'_> {
    type Target = Game;

    fn deref(&self) -> &Game {
        self.game
    }
}

/// A tree that is running.
pub struct Entered {
    /// Unless it is on its caller's meter.
    metered: Option<Metered>,
    /// The caller's, if the tree has narrowed it.
    outer: Option<Option<Permit>>,
}

impl<'g> CheckedGame<'g> {
    pub fn new(game: &'g mut Game, permit: Option<Permit>) -> Self {
        Self { game, permit, owed: Cell::new(0), private_reads: RefCell::default() }
    }

    pub fn is_confined(&self) -> bool {
        self.permit.is_some()
    }

    /// Starts a tree with the authority that both it and its caller have. It fails if it is paused.
    pub fn enter(&mut self, id: CallbackId, given: &[Value]) -> Result<Entered, Halt> {
        let registry = self.game.registry.clone();
        let (callback, mut outer) = (&registry.callbacks[id], None);
        if let Some(zone) = &callback.authority
            && !self.permit.as_ref().is_some_and(|it| it.zones.contains(zone))
        {
            outer = Some(self.permit.clone());
            match &mut self.permit {
                Some(permit) => permit.zones.push(zone.clone()),
                None => self.permit = Some(permit(self.game, zone, given)),
            }
        }
        let zones = self.permit.as_ref().map_or(&[][..], |it| &it.zones);
        if !self.game.may_run(id, zones) {
            self.permit = outer.unwrap_or_else(|| self.permit.take());
            return Err(Halt::Fail);
        }
        Ok(Entered { metered: self.game.begin_tree(Some(id), callback.pack, zones.first()), outer })
    }

    /// As [`CheckedGame::enter`], for a draft of a pack, which is in no registry.
    pub fn enter_draft(&mut self, pack: usize) -> Entered {
        let zone = self.permit.as_ref().map(|it| &it.zones[0]);
        Entered { metered: self.game.begin_tree(None, pack, zone), outer: None }
    }

    pub fn leave(&mut self, entered: Entered, outcome: Result<(), Halt>) -> Result<(), Halt> {
        self.game.spend(cost::CALLBACK + self.owed.take());
        entered.outer.into_iter().for_each(|outer| self.permit = outer);
        let Some(metered) = entered.metered else { return outcome };
        self.game.end_tree(metered, outcome.is_ok()).map_err(Halt::PastBudget)?;
        outcome
    }

    /// Counts one node.
    pub fn step(&mut self) -> Result<(), Halt> {
        self.game.spend(1 + self.owed.take());
        self.game.check_not_aborted().map_err(Halt::fault)
    }

    /// Counts part of an expression, which has handled about this many bytes.
    pub fn count_data(&self, bytes: usize) {
        self.owed.set(self.owed.get() + cost::of_data(bytes));
    }

    pub fn roll_back(&mut self, mark: Mark) {
        self.game.roll_back(mark);
    }

    /// A random number from 0 up to, but not including, 1.
    pub fn fraction(&mut self, stream: &str) -> f64 {
        (self.game.draw(stream) as u64 >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn tell_actor(&mut self, text: Text) {
        self.game.tell_actor(text);
    }

    pub fn note_result(&mut self, has_succeeded: bool) {
        self.game.note_handler_result(has_succeeded);
    }

    /// `sort` is `tree` or `script`, and `actor` is who set it off.
    pub fn explain_denial(&mut self, actor: Option<Entity>, (sort, key): (&str, &str), why: &str) {
        let Some(zone) = self.zone() else { return };
        let news =
            format!("the {sort} {key} has only the authority of {}: {why}", zone_name(&zone));
        self.game.tell_author(actor, &zone, news);
    }

    /// Admins hear of every fault, and a passed budget has its own news.
    pub fn explain_fault(&mut self, actor: Option<Entity>, key: &str, message: &str) {
        let is_shown = !self.is_private_turn() && self.check_not_aborted().is_ok();
        let actor = actor.filter(|&it| is_shown && !self.own_rank(it).is_admin());
        let Some(zone) = self.zone() else { return };
        self.game.tell_author(actor, &zone, format!("fault in the script {key}: {message}"));
    }

    fn reach(&self) -> Option<Reach<'_>> {
        self.permit.as_ref().map(|permit| Reach { game: self.game, permit, owed: &self.owed })
    }

    fn check(&self, check: impl FnOnce(&Reach) -> Result<(), String>) -> Result<(), Halt> {
        self.reach().map_or(Ok(()), |reach| check(&reach).map_err(Halt::Denied))
    }

    fn zone(&self) -> Option<String> {
        self.permit.as_ref().map(|it| it.zones[0].clone())
    }
}
