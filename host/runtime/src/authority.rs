//! Who may do what. Every command and every edit is let through here, or not at all.
//!
//! Only a line that is run as it was typed carries its actor's role and grants. Builders write
//! behaviour, which can perform and rewrite anybody's lines, so those lines are a player's.

use mudhost_model::{Grants, Rank};
use mudhost_pack_api::{Bases, Entity, Key, Role};

use super::Game;

impl Game {
    /// What an actor may do in the line that is running.
    pub fn rank(&self, actor: Entity) -> Rank {
        if self.turn.is_secondhand { Role::Player.into() } else { self.own_rank(actor) }
    }

    pub fn own_rank(&self, actor: Entity) -> Rank {
        Rank { role: self.role(actor), grants: self.grants(actor) }
    }

    pub fn grants(&self, character: Entity) -> Grants {
        self.load_on(self.stores.grants, character).unwrap_or_default()
    }

    pub fn is_admin(&self, actor: Entity) -> bool {
        self.role(actor) == Role::Admin
    }

    pub fn check_may_edit(&self, actor: Entity, key: &str) -> Result<(), String> {
        if self.rank(actor).may_edit(key) {
            return Ok(());
        }
        Err(format!("`{key}` is outside your zones. {}", self.zones_in_words(actor)))
    }

    /// A zone has the entities with its keys, and the keyless instances of its templates.
    pub fn check_may_change(&self, actor: Entity, entity: Entity) -> Result<(), String> {
        let rank = self.rank(actor);
        let in_zones = |it| self.get_host::<Key>(it).is_some_and(|it| rank.may_edit(&it.key));
        let allowed = match self.get_host::<Key>(entity) {
            _ if rank.is_admin() => true,
            _ if self.is_protected(entity) => false,
            Some(Key { key, .. }) => rank.may_edit(&key),
            // One that is gained later, as an effect is, does not make a thing the builder's.
            None => (self.get_host::<Bases>(entity))
                .is_some_and(|bases| bases.templates.first().is_some_and(|&it| in_zones(it))),
        };
        if allowed {
            return Ok(());
        }
        Err(format!(
            "`{}` is outside your zones. {}",
            self.handle_of(entity),
            self.zones_in_words(actor)
        ))
    }

    pub fn check_may_force(&self, actor: Entity, target: Entity) -> Result<(), String> {
        if self.role(target) > self.role(actor) {
            return Err(format!("`{}` outranks you.", self.handle_of(target)));
        }
        Ok(())
    }

    fn zones_in_words(&self, actor: Entity) -> String {
        match &self.rank(actor).grants.zones[..] {
            [] => "An admin can give you one with `@grant`.".into(),
            zones => format!("You have keys that start with {}.", zones.join(" or ")),
        }
    }
}
