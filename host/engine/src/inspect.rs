//! A look inside, for tests.

use mudhost_journal::Cause;
use mudhost_link::Binding;
use mudhost_pack_api::{__private::decode, Entity, EventType, Outcome, World, abi};
use mudhost_runtime::Game;
use mudhost_wire::AccountId;

use super::Engine;

impl Engine {
    /// Runs `work` as one transaction, with the types that are linked into this program.
    pub fn with_world<T>(&mut self, work: impl FnOnce(&mut World) -> Outcome<T>) -> Outcome<T> {
        self.turn(Cause::Test, |engine, _| engine.game.run_as_guest(&abi::linked_types(), work))
    }

    /// Runs `work` as one input. It must undo what it cannot finish.
    pub fn with_game(&mut self, work: impl FnOnce(&mut Game)) {
        self.turn(Cause::Test, |engine, _| work(&mut engine.game));
    }

    /// Those that changed nothing are otherwise stored with the next that does.
    pub fn store_waiting_inputs(&mut self) {
        self.store_entries();
    }

    pub fn character(&self, account: AccountId) -> Option<Entity> {
        self.game.character(account)
    }

    /// Starts keeping what admins are warned of, and every event that is emitted and not undone.
    pub fn record(&mut self) {
        self.game.recorded_notices.get_or_insert_default();
        self.game.recorded_events.get_or_insert_default();
    }

    pub fn forget_events(&mut self) {
        self.game.recorded_events.iter_mut().for_each(Vec::clear);
    }

    pub fn take_notices(&mut self) -> Vec<String> {
        self.game.recorded_notices.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Removes the recorded events of one type, each as it was emitted.
    pub fn take_events<E: EventType>(&mut self) -> Result<Vec<E>, String> {
        let view = E::info().declaration();
        let name = view.full_name();
        let ty = self
            .game
            .registry
            .type_named(&name)
            .ok_or_else(|| format!("no running pack has the event {name}"))?;
        let binding = Binding::new(0, ty, &view)?;
        let read = |(_, row): (String, Vec<u8>)| {
            let mut viewed = Vec::new();
            binding
                .to_pack(&row, &mut viewed)
                .map(|()| decode(&viewed))
                .map_err(|error| error.to_string())
        };
        self.game
            .recorded_events
            .get_or_insert_default()
            .extract_if(.., |(ty, _)| *ty == name)
            .map(read)
            .collect()
    }
}
