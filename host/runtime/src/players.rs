//! Players coming and going.

use mudhost_language::text;
use mudhost_pack_api::{
    Account, Arrival, Departure, Entity, EntityCreated, InPlay, PlayerConnected,
    PlayerDisconnected, Role,
};
use mudhost_wire::{self as wire, AccountId, Output, SessionId};

use super::{Game, stores::key_part};

impl Game {
    pub fn session(&self, player: Entity) -> Option<SessionId> {
        let row = self.world.get(self.stores.session, player)?;
        Some(SessionId(key_part(row, 0)))
    }

    /// An account's character, if this session is still the one that plays it.
    pub fn player(&self, account: AccountId, session: SessionId) -> Option<Entity> {
        self.character(account).filter(|&player| self.session(player) == Some(session))
    }

    pub fn character(&self, account: AccountId) -> Option<Entity> {
        self.load(self.stores.characters, &account.0.to_be_bytes())
    }

    pub(crate) fn linkless_account(&self, player: Entity) -> Option<AccountId> {
        self.world.get(self.stores.linkless, player)?;
        self.load_on(self.stores.account_id, player)
    }

    pub fn role(&self, actor: Entity) -> Role {
        let without_account = if actor == self.operator { Role::Admin } else { Role::Player };
        self.get_host::<Account>(actor).map_or(without_account, |account| account.role)
    }

    pub fn arrive(
        &mut self,
        session: SessionId,
        account: AccountId,
        name: &str,
        role: wire::Role,
        guided: bool,
    ) -> Entity {
        let known = self.character(account);
        let player = known.unwrap_or_else(|| self.spawn("character"));
        let arrival = match (known, self.get_host::<InPlay>(player)) {
            (None, _) => Arrival::New,
            (_, None) => Arrival::Returning,
            (_, Some(_)) => Arrival::Reconnected,
        };
        self.save(self.stores.characters, &account.0.to_be_bytes(), &player);
        self.save_on(self.stores.account_id, player, &account);
        self.end_snoop_by(player, "the admin logged in again");
        self.update_account(player, name, role);
        self.set_host(player, &InPlay::new(true));
        self.world.set(self.stores.session, player, &session.0.to_be_bytes());
        self.world.remove(self.stores.linkless, player);
        self.show_prompt(player);
        self.turn.actor = Some(player);
        if known.is_none() {
            self.announce(&EntityCreated::new(player));
        }
        self.announce_for(player, &PlayerConnected::new(player, arrival, guided));
        player
    }

    pub fn lose_link(&mut self, player: Entity) {
        self.world.remove(self.stores.session, player);
        self.end_snoops_with(player);
        self.set_host(player, &InPlay::new(false));
        self.world.set(self.stores.linkless, player, &self.clock.now.to_be_bytes());
        self.announce_for(player, &PlayerDisconnected::new(player, Departure::LinkLost));
    }

    /// A new gateway has none of the old one's connections, and will use their ids again.
    pub fn forget_sessions(&mut self) {
        let players: Vec<_> = self.world.entities_with(self.stores.session).collect();
        players.into_iter().for_each(|player| _ = self.world.remove(self.stores.session, player));
    }

    /// Tells the packs, once they run, of the links that [`Game::forget_sessions`] dropped.
    pub fn lose_forgotten_links(&mut self) {
        let is_linked =
            |&player: &Entity| self.get_host::<InPlay>(player).is_some_and(|state| state.linked);
        let linked = self.world.entities_with(self.stores.in_play).filter(is_linked);
        let forgotten: Vec<_> = linked.filter(|&player| self.session(player).is_none()).collect();
        forgotten.into_iter().for_each(|player| self.lose_link(player));
    }

    pub(crate) fn quit(&mut self, player: Entity, session: SessionId) {
        self.leave_play(player, Departure::Quit);
        self.tell(player, text!(self.registry.catalogue, "quit-farewell"));
        self.world.remove(self.stores.session, player);
        self.outputs.push(Output::Close { session });
    }

    /// Takes out of play whoever has been without a link for `patience` microseconds.
    pub(crate) fn time_out_linkless(&mut self, patience: u64) {
        let is_overdue = |&player: &Entity| {
            let since =
                self.world.get(self.stores.linkless, player).map_or(0, |row| key_part(row, 0));
            self.clock.now >= since.saturating_add(patience)
        };
        let overdue: Vec<_> =
            self.world.entities_with(self.stores.linkless).filter(is_overdue).collect();
        for player in overdue {
            self.outputs
                .extend(self.linkless_account(player).map(|account| Output::Forget { account }));
            self.world.remove(self.stores.linkless, player);
            self.leave_play(player, Departure::TimedOut);
        }
    }

    pub fn announce_for(&mut self, player: Entity, event: &impl mudhost_pack_api::EventType) {
        self.within(self.world_of(player), |game| game.announce(event));
    }

    pub(crate) fn leave_play(&mut self, player: Entity, departure: Departure) {
        self.world.remove(self.stores.in_play, player);
        self.end_snoops_with(player);
        self.close_question(player);
        self.announce_for(player, &PlayerDisconnected::new(player, departure));
    }
}
