//! Which zone each key is in, and what a grant covers.
//!
//! A zone is known by the key of its own entry. A key keeps its zone after its entry is deleted, so
//! that nobody from another zone can take its place.

use mudhost_pack_api::{Bases, Entity, Key, ZoneAccessChanged};

use super::Game;

/// The grant of the whole pack that a key is in, as in `village:`.
pub fn pack_grant(key: &str) -> &str {
    key.find(':').map_or("", |colon| &key[..=colon])
}

fn membership(zone: &str, key: &str) -> Vec<u8> {
    [zone, " ", key].concat().into()
}

impl Game {
    /// Whether any entry states this key as its zone.
    pub fn is_zone(&self, key: &str) -> bool {
        self.world.records(self.stores.zone_members, &membership(key, "")).next().is_some()
    }

    /// The zone that an entry or a tree states. A zone's own entry need not say so.
    pub fn stated_zone<'a>(&'a self, key: &'a str) -> Option<&'a str> {
        self.recorded_zone(key).or_else(|| self.is_zone(key).then_some(key))
    }

    fn recorded_zone(&self, key: &str) -> Option<&str> {
        str::from_utf8(self.world.record(self.stores.zones, key.as_bytes())?).ok()
    }

    /// The key of the stated zone, or else the whole pack, as in `village:`.
    pub fn zone_of_key(&self, key: &str) -> String {
        self.stated_zone(key).unwrap_or(pack_grant(key)).into()
    }

    /// The key that says where an entity belongs: its own, or else that of its first template. One
    /// that is gained later, as an effect is, does not count. A character belongs nowhere.
    pub fn zone_key(&self, entity: Entity) -> Option<String> {
        let template = || self.get_host(*self.get_host::<Bases>(entity)?.templates.first()?);
        let key = (!self.is_protected(entity)).then(|| self.get_host(entity).or_else(template))?;
        key.map(|it: Key| it.key)
    }

    /// The entity of the stated zone: in a cloned world, its copy there.
    pub fn zone_of(&self, entity: Entity) -> Option<Entity> {
        self.find(self.world_of(entity), self.stated_zone(&self.zone_key(entity)?)?)
    }

    /// A grant is a whole pack, the key of a zone, or else the start of keys that state no zone.
    pub fn zone_covers_key(&self, grant: &str, key: &str) -> bool {
        if grant.ends_with(':') {
            return key.starts_with(grant);
        }
        match self.stated_zone(key) {
            Some(zone) => zone == grant,
            None => key.starts_with(grant) && !self.is_zone(grant),
        }
    }

    pub fn zone_covers(&self, grant: &str, entity: Entity) -> bool {
        self.zone_key(entity).is_some_and(|key| self.zone_covers_key(grant, &key))
    }

    /// The keys that state a zone, those of deleted entries too.
    pub fn zone_members(&self, zone: &str) -> impl Iterator<Item = String> {
        let records = self.keys(self.stores.zone_members, &format!("{zone} ")).into_iter();
        records.map(|record| record[zone.len() + 1..].into())
    }

    /// The keys of the zones that start with `prefix`, in order.
    pub fn zones(&self, prefix: &str) -> Vec<String> {
        let (mut zones, mut from) = (Vec::new(), prefix.to_string());
        while let Some(record) = self.world.key_from(self.stores.zone_members, from.as_bytes())
            && let Some((zone, _)) = String::from_utf8_lossy(record).split_once(' ')
            && zone.starts_with(prefix)
        {
            // `!` is the character after the space, so this passes over the zone's other members.
            from = format!("{zone}!");
            zones.extend(self.keyed_entity(zone).map(|_| zone.to_string()));
        }
        zones
    }

    pub fn is_closed(&self, zone: &str) -> bool {
        self.world.record(self.stores.closed_zones, zone.as_bytes()).is_some()
    }

    /// Records what a key's entry says.
    pub fn record_zone(&mut self, key: &str, zone: Option<&str>, is_closed: bool) {
        let stores = self.stores;
        match (self.is_closed(key), is_closed) {
            (false, true) => self.world.put_record(stores.closed_zones, key.as_bytes(), &[]),
            (true, false) => {
                self.note_zone_access_change();
                self.world.remove_record(stores.closed_zones, key.as_bytes());
            }
            _ => {}
        }
        if self.recorded_zone(key) == zone {
            return;
        }
        if let Some(old) = self.recorded_zone(key).map(|old| membership(old, key)) {
            self.world.remove_record(stores.zone_members, &old);
            self.world.remove_record(stores.zones, key.as_bytes());
        }
        if let Some(zone) = zone {
            self.world.put_record(stores.zones, key.as_bytes(), zone.as_bytes());
            self.world.put_record(stores.zone_members, &membership(zone, key), &[]);
        }
    }

    /// Entries, grants or roles have changed, so a closed zone may hold somebody whom it bars.
    pub fn note_zone_access_change(&mut self) {
        self.turn.has_zone_access_changed |= self.world.len(self.stores.closed_zones) > 0;
    }

    /// At the end of an input, so that `@undo` does not take the moves of players for part of it.
    pub fn announce_zone_access(&mut self) {
        if self.turn.has_edited {
            self.note_zone_access_change();
        }
        if std::mem::take(&mut self.turn.has_zone_access_changed) {
            self.announce(&ZoneAccessChanged::new());
        }
    }
}
