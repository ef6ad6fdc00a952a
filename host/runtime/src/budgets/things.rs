//! Counts the entities that a zone makes: by its trees and commands, or as packs stock its rooms and
//! serve in its shops.

use std::collections::BTreeMap;

use mudhost_language::text;
use mudhost_model::zone_name;
use mudhost_pack_api::{Entity, Outcome, refuse};
use mudhost_world::{Differences, Layout};

use super::made_by;
use crate::Game;

/// What packs have done for builders' things in this input, by zone.
#[derive(Default)]
pub(super) struct Unpaid {
    worth: BTreeMap<String, u64>,
    /// Each with the budget that it would have passed.
    held_back: BTreeMap<String, String>,
}

impl Game {
    /// For a tree or a command, which is undone after an error.
    pub(super) fn charge(&mut self, zone: &str, changes: &Differences) -> Result<(), String> {
        let [made, taken] = self.coins_made_and_taken(changes);
        self.charge_coins(zone, made.max(taken))?;
        let is_keyless = |it: &&Entity| self.world.get(self.stores.key, **it).is_none();
        let made: Vec<_> = changes.created.iter().filter(is_keyless).copied().collect();
        made.iter().for_each(|&entity| self.mark_as_made(zone, entity));
        if made.is_empty() { Ok(()) } else { self.check_room(zone, 0) }
    }

    fn mark_as_made(&mut self, zone: &str, entity: Entity) {
        let column = self.world.define(&made_by(zone), Layout::Column { width: Some(0) });
        self.world.set(column, entity, &[]);
        self.world.set(self.stores.maker, entity, zone.as_bytes());
    }

    pub(crate) fn has_builders_things(&self) -> bool {
        self.world.len(self.stores.authority) + self.world.len(self.stores.maker) > 0
    }

    /// The zone that pays for what packs do for a thing. A builder can stock anybody's template.
    pub(super) fn paying_zone(&self, thing: Entity) -> Option<&str> {
        let maker = self.world.get(self.stores.maker, thing).and_then(|it| str::from_utf8(it).ok());
        maker.or_else(|| self.builders_zone(thing))
    }

    fn check_room(&self, zone: &str, more: u64) -> Result<(), String> {
        match self.budget(zone).entities {
            most if self.entities_made_by(zone) + more > most => {
                Err(format!("more than {most} entities made and still there"))
            }
            _ => Ok(()),
        }
    }

    /// For a pack that is about to make an instance, of a builder's template or for a builder's thing.
    pub(crate) fn check_instance(&mut self, template: Entity) -> Outcome {
        let meters = &self.turn.meters;
        let zone = meters.things_zone().map(String::as_str).or(self.authority_of(template));
        let Some(zone) = zone.filter(|_| !meters.is_for_builder()).map(String::from) else {
            return Ok(());
        };
        let most = self.budget(&zone).coins;
        let unpaid = meters.unpaid.worth.get(&zone).copied().unwrap_or_default();
        let (worth, left) = (self.worth(template), most.saturating_sub(self.spending(&zone).coins));
        let allowed = match unpaid.saturating_add(worth) {
            all if worth > 0 && all > left => Err(format!("more than {most} coins in an hour")),
            all => self.check_room(&zone, 1).map(|()| all),
        };
        match allowed {
            Ok(0) => Ok(()),
            Ok(all) => Ok(_ = self.turn.meters.unpaid.worth.insert(zone, all)),
            Err(excess) => {
                self.hold_back(zone, excess);
                refuse(text!(self.registry.catalogue, "zone-has-no-more"))
            }
        }
    }

    pub(crate) fn count_instance(&mut self, entity: Entity) {
        if let Some(zone) = self.turn.meters.things_zone().cloned() {
            self.mark_as_made(&zone, entity);
        }
    }

    pub(super) fn hold_back(&mut self, zone: String, excess: String) {
        self.turn.meters.unpaid.held_back.entry(zone).or_insert(excess);
    }

    pub(super) fn settle_things(&mut self) {
        let Unpaid { worth, held_back } = std::mem::take(&mut self.turn.meters.unpaid);
        // What a player has paid for, or was only shown, was not given.
        let is_line = !worth.is_empty() && self.turn.actor.is_some();
        let changes = is_line.then(|| self.world.differences(self.turn.start)).flatten();
        let most = changes.map_or(u64::MAX, |it| self.coins_made_and_taken(&it)[0]);
        for (zone, coins) in worth {
            let _ = self.charge_coins(&zone, coins.min(most));
        }
        for (zone, excess) in held_back {
            if !self.spending(&zone).has_warned {
                self.change_spending(&zone, |it| it.has_warned = true);
                let name = zone_name(&zone);
                let news = format!(
                    "creatures, stock or goods of {name} are held back, as they would pass its \
                     budget, with {excess}. `@zone budget {name}` shows it."
                );
                self.notify_zone(&zone, &news);
            }
        }
    }
}
