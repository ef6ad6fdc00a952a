//! What staff and the gateway do to a character: restrain, expel, rename, delete.

use mudhost_language::text;
use mudhost_pack_api::{
    Account, CharacterDeleted, CharacterRenamed, Departure, Entity, Frozen, Muted, Role,
};
use mudhost_wire::{self as wire, AccountId, Order, Output, Task};

use super::Game;

impl Game {
    /// Leaves the rest of the actor's command to the gateway.
    pub fn hand_over(&mut self, actor: Entity, task: Task) {
        let (ticket, by, by_admin) =
            (self.clock.input, self.audited_name(actor), self.is_admin(actor));
        self.turn.order = Some(Order { ticket, by, by_admin, wants_json: false, task });
    }

    pub fn order(&mut self) -> &mut Option<Order> {
        &mut self.turn.order
    }

    /// Makes a character's name and role those of its account.
    pub fn update_account(&mut self, player: Entity, name: &str, role: wire::Role) {
        let role = match role {
            wire::Role::Player => Role::Player,
            wire::Role::Builder => Role::Builder,
            wire::Role::Admin => Role::Admin,
        };
        let old = self.get_host::<Account>(player);
        self.set_host(player, &Account::new(name.into(), role));
        // An admin is never frozen, so that there is always somebody to thaw the others.
        if role == Role::Admin {
            self.world.remove(self.stores.frozen, player);
        } else {
            self.end_snoop_by(player, "the role of admin was taken away");
        }
        let Some(old) = old else { return };
        if old.role != role {
            self.note_zone_access_change();
            let role = format!("{role:?}").to_lowercase();
            self.tell(player, text!(self.registry.catalogue, "your-role-changed", role));
        }
        if old.name != name {
            self.tell(player, text!(self.registry.catalogue, "your-name-changed", name));
            self.announce_for(player, &CharacterRenamed::new(player, old.name, name.into()));
        }
    }

    /// Takes a character out of play, with or without a link.
    pub fn expel(&mut self, account: AccountId) {
        let Some(player) = self.character(account) else { return };
        self.outputs.extend(self.session(player).map(|session| Output::Close { session }));
        self.world.remove(self.stores.session, player);
        self.world.remove(self.stores.linkless, player);
        if self.world.get(self.stores.in_play, player).is_some() {
            self.leave_play(player, Departure::Kicked);
        }
        self.outputs.push(Output::Forget { account });
    }

    pub fn delete_character(&mut self, account: AccountId) -> Result<(), String> {
        let Some(player) = self.character(account) else { return Ok(()) };
        self.expel(account);
        self.announce_for(player, &CharacterDeleted::new(player));
        self.world.remove_record(self.stores.characters, &account.0.to_be_bytes());
        self.world.remove(self.stores.account, player);
        self.within(self.world_of(player), |game| game.destroy(player))
    }

    /// Lifts the mutes and freezes whose term is over.
    pub(crate) fn end_restraints(&mut self) {
        let (now, stores) = (self.clock.unix / 1_000_000, self.stores);
        let is_over = |until: Option<u64>| until.is_some_and(|until| now >= until);
        let muted = self.world.entities_with(stores.muted);
        let muted =
            muted.filter(|&it| self.get_host(it).is_some_and(|it: Muted| is_over(it.until)));
        for player in muted.collect::<Vec<_>>() {
            self.world.remove(stores.muted, player);
            self.tell(player, text!(self.registry.catalogue, "you-are-unmuted"));
        }
        let frozen = self.world.entities_with(stores.frozen);
        let frozen =
            frozen.filter(|&it| self.get_host(it).is_some_and(|it: Frozen| is_over(it.until)));
        for player in frozen.collect::<Vec<_>>() {
            self.world.remove(stores.frozen, player);
            self.tell(player, text!(self.registry.catalogue, "you-are-unfrozen"));
        }
    }
}
