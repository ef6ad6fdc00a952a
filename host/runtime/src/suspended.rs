//! Going on with scripts that wait, and keeping their sources.

use std::collections::HashSet;

use mudhost_language::text;
use mudhost_link::CallbackId;
use mudhost_model::{
    Fault, Permit, Suspect,
    delayed::{DelayedCall, Resumption, permit_in, stored, suspended_in},
};
use mudhost_pack_api::{Entity, Stop, Text, abi::Found};

use crate::{Game, delayed::bind};

/// The timer that every pack of scripts has, as which a script goes on when its callback is gone.
pub const WAIT_CALLBACK: &str = "wait";
/// In the place of a question's type.
pub(crate) const ASKING: &str = "host:asking";

impl Game {
    /// Keeps a source for the scripts that will go on with it, and forgets those that none needs.
    pub fn keep_source(&mut self, hash: &str, source: impl FnOnce() -> Vec<u8>) {
        let scripts = self.stores.scripts;
        if self.world.record(scripts, hash.as_bytes()).is_some() {
            return;
        }
        // A look at every waiting script is paid for by many new sources, or by few such scripts.
        let swept: usize = self.load(self.stores.meta, b"sources").unwrap_or(0);
        if self.world.len(scripts) >= 2 * swept + 8 {
            let later = self.world.records(self.stores.later, &[]).map(|it| it.1);
            let asked = self.world.entities_with(self.stores.asking);
            let rows = later.chain(asked.filter_map(|it| self.world.get(self.stores.asking, it)));
            let used: HashSet<_> =
                rows.filter_map(suspended_in).filter_map(|it| it.source).collect();
            for unused in self.keys(scripts, "").iter().filter(|&it| !used.contains(it)) {
                self.forget_source(unused);
            }
            self.save(self.stores.meta, b"sources", &self.world.len(scripts));
        }
        self.world.put_record(scripts, hash.as_bytes(), &source());
    }

    /// The scripts that began with it will end, when they are due.
    pub fn forget_source(&mut self, hash: &str) {
        self.world.remove_record(self.stores.scripts, hash.as_bytes());
    }

    pub fn ask_for_script(
        &mut self,
        player: Entity,
        prompt: &Text,
        call: &DelayedCall,
        permit: Option<&Permit>,
    ) {
        self.open_question_of(
            player,
            (ASKING, self.stores.asking),
            prompt.as_encoded(),
            &stored(call, permit),
        );
    }

    /// For a copy of the world that must hold nothing private.
    pub fn drop_private_scripts(&mut self) {
        let is_private = |row: &[u8]| suspended_in(row).is_some_and(|it| it.is_private);
        let later = self.world.records(self.stores.later, &[]).filter(|it| is_private(it.1));
        for key in later.map(|it| it.0.to_vec()).collect::<Vec<_>>() {
            self.world.remove_record(self.stores.later, &key);
        }
        for player in self.world.entities_with(self.stores.asking).collect::<Vec<_>>() {
            if self.world.get(self.stores.asking, player).is_some_and(is_private) {
                self.close_question(player);
            }
        }
    }

    /// The callback as which a script goes on.
    pub(crate) fn resumer(&self, call: &DelayedCall) -> Option<CallbackId> {
        let (registry, (pack, name)) = (&self.registry, call.callee.split_once(':')?);
        // An entry's key has no space in it, and a callback's has.
        if !name.contains(' ') {
            return bind(registry, call).map(|(id, _)| id);
        }
        let find = |key: &str| {
            registry.pack(pack)?.callbacks().find(|&id| registry.callbacks[id].key == key)
        };
        find(&call.callee).or_else(|| find(&format!("{pack}:timer {WAIT_CALLBACK}")))
    }

    pub(crate) fn is_script_paused(&self, id: CallbackId, permit: Option<&Permit>) -> bool {
        let callback = &self.registry.callbacks[id];
        self.is_paused(&callback.key)
            || self.is_halted(id, permit.map_or(&[], |it| &it.zones))
            || self.is_halted(id, callback.authority.as_slice())
    }

    /// Goes on with a script from its stored row. Whatever becomes of it, it is not tried again.
    pub(crate) fn resume_script(&mut self, row: &[u8], answer: Option<&str>) -> Found {
        let (call, permit) = (postcard::from_bytes::<DelayedCall>(row)?, permit_in(row));
        let Some(suspended) = call.suspended() else { return Ok(false) };
        let (registry, id) = (self.registry.clone(), self.resumer(&call));
        let is_lost =
            |hash: &String| self.world.record(self.stores.scripts, hash.as_bytes()).is_none();
        let why = match id {
            None => "its code is gone",
            Some(id) if self.is_script_paused(id, permit.as_ref()) => "it is paused",
            _ if suspended.source.as_ref().is_some_and(is_lost) => "its build was rolled back",
            Some(id) => {
                let (faults, source) = (self.faults.len(), suspended.source.clone());
                self.turn.privacy.is_private |= suspended.is_private && answer.is_some();
                let (is_private, answer) = (suspended.is_private, answer.map(String::from));
                let input = postcard::to_stdvec(&Resumption {
                    callee: call.callee,
                    suspended,
                    permit,
                    answer,
                })?;
                let outcome = self.run_resumed(id, &input);
                for fault in &mut self.faults[faults..] {
                    // What an earlier source does says nothing against the running build.
                    if fault.suspect.doing == registry.callbacks[id].key
                        && source.as_ref().is_some_and(|it| *it != fault.suspect.build)
                    {
                        fault.suspect.build.clear();
                    }
                    if is_private {
                        fault.hide_message();
                    }
                }
                return outcome;
            }
        };
        let message =
            format!("a script that was waiting has ended, as {why} ({})", suspended.place);
        let pack = call.callee.split(':').next().unwrap_or_default().into();
        let suspect = Suspect { pack, doing: call.callee, ..Suspect::default() };
        self.faults.push(Fault { suspect, message: message.clone(), passed_on: false });
        let closed = answer.map(|_| text!(registry.catalogue, "question-closed"));
        Err(closed.map_or(Stop::Fault(message), Stop::Refusal))
    }

    /// No line is running, so the player who set it off is told here how it went.
    pub(crate) fn wake_script(&mut self, row: &[u8], callee: &str, actor: Option<Entity>) {
        match (self.resume_script(row, None), actor) {
            (Err(Stop::Refusal(words)), Some(actor)) if !words.is_empty() => {
                self.tell(actor, words)
            }
            (Err(Stop::Fault(cause)), Some(actor)) if callee.contains(":command ") => {
                self.apologize(actor, &cause)
            }
            _ => {}
        }
    }
}
