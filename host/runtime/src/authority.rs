//! Who may do what. Every command and every edit is let through here, or not at all.
//!
//! Only a line that is run as it was typed carries its actor's role and grants. Builders write
//! behaviour, which can perform and rewrite anybody's lines, so those lines are a player's.

use mudhost_model::{Grants, Rank};
use mudhost_pack_api::{Entity, Role};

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

    pub fn may_edit(&self, rank: &Rank, key: &str) -> bool {
        rank.is_admin() || rank.grants.zones.iter().any(|zone| self.zone_covers_key(zone, key))
    }

    pub fn check_may_edit(&self, actor: Entity, key: &str) -> Result<(), String> {
        if self.may_edit(&self.rank(actor), key) {
            return Ok(());
        }
        Err(format!("`{key}` is outside your zones. {}", self.zones_in_words(actor)))
    }

    /// A closed zone admits admins and its own builders. `place` is the zone or anything in it, and
    /// stays closed even if play destroys the zone's own entity.
    pub fn zone_admits(&self, place: Entity, character: Entity) -> bool {
        let zone = self.zone_key(place).map(|key| self.zone_of_key(&key));
        zone.filter(|zone| self.is_closed(zone)).is_none_or(|zone| {
            let rank = self.own_rank(character);
            rank.is_staff() && self.may_edit(&rank, &zone)
        })
    }

    /// A zone has the entities with its keys, and the keyless instances of its templates.
    pub fn check_may_change(&self, actor: Entity, entity: Entity) -> Result<(), String> {
        let rank = self.rank(actor);
        let allowed =
            rank.is_admin() || self.zone_key(entity).is_some_and(|key| self.may_edit(&rank, &key));
        if allowed {
            return self.check_holds_no_belongings(actor, &rank, entity);
        }
        Err(format!(
            "`{}` is outside your zones. {}",
            self.handle_of(entity),
            self.zones_in_words(actor)
        ))
    }

    /// Whoever could move a player's bag could take what is in it.
    fn check_holds_no_belongings(
        &self,
        actor: Entity,
        rank: &Rank,
        bag: Entity,
    ) -> Result<(), String> {
        let Some(carrier) = self.carrier(bag).filter(|&it| it != actor && !rank.is_admin()) else {
            return Ok(());
        };
        let is_own = |it| self.zone_key(it).is_some_and(|key| self.may_edit(rank, &key));
        if self.with_contents(bag).into_iter().all(is_own) {
            return Ok(());
        }
        let [bag, carrier] = [bag, carrier].map(|it| self.handle_of(it));
        Err(format!("`{bag}` holds belongings of `{carrier}`, so only an admin can change it."))
    }

    /// For the parts of a builder's command that are not. `deed` follows "can".
    pub fn check_is_admin(&self, actor: Entity, deed: &str) -> Result<(), String> {
        if self.rank(actor).is_admin() { Ok(()) } else { Err(format!("Only an admin can {deed}.")) }
    }

    /// The grant of the builder who made an entity what it is.
    pub fn authority_of(&self, entity: Entity) -> Option<&str> {
        str::from_utf8(self.world.get(self.stores.authority, entity)?).ok()
    }

    pub fn set_authority(&mut self, entity: Entity, grant: Option<&str>) {
        match grant {
            Some(grant) => self.world.set(self.stores.authority, entity, grant.as_bytes()),
            None => self.world.remove(self.stores.authority, entity),
        };
    }

    /// Notes that a builder has changed what an entity is, without an edit.
    pub fn note_builder(&mut self, actor: Entity, entity: Entity) {
        let key = self.zone_key(entity).filter(|_| !self.rank(actor).is_admin());
        if let Some(grant) = key.and_then(|key| self.grant_over(actor, &key)) {
            self.set_authority(entity, Some(&grant));
        }
    }

    /// The grant of the builder who made a thing or its template. A zone's effect does not make its
    /// bearer that zone's thing.
    pub(crate) fn builders_zone(&self, thing: Entity) -> Option<&str> {
        if self.world.len(self.stores.authority) == 0 {
            return None;
        }
        let family = [thing].into_iter().chain(self.lineage(thing));
        family.filter_map(|it| self.authority_of(it)).find(|zone| self.zone_covers(zone, thing))
    }

    pub(crate) fn may_act_at(&self, thing: Entity, place: Entity) -> bool {
        self.builders_zone(thing).is_none_or(|zone| {
            self.zone_covers(zone, self.outermost(place))
                && !self.paused_zones().any(|paused| self.zone_covers(paused, thing))
        })
    }

    /// Who hears refusals: whoever typed the running line, or has it performed.
    pub fn actor(&self) -> Option<Entity> {
        self.turn.actor
    }

    /// The widest of a character's grants that covers a key.
    pub fn grant_over(&self, character: Entity, key: &str) -> Option<String> {
        let zones = self.grants(character).zones.into_iter();
        zones.filter(|zone| self.zone_covers_key(zone, key)).min_by_key(String::len)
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
            zones => format!("You have {}.", zones.join(" and ")),
        }
    }
}
