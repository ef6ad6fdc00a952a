//! Counts the coins that a zone makes or takes, by the fields that packs mark as coins.

use std::collections::{BTreeMap, BTreeSet};

use mudhost_link::LiveType;
use mudhost_model::zone_name;
use mudhost_pack_api::{Entity, Outcome, abi::description::Kind, refuse};
use mudhost_world::{Differences, RowKey};

use crate::Game;

/// The builders' things that packs have made in this input, as stock or goods.
#[derive(Default)]
pub(super) struct Unpaid {
    worth_by_zone: BTreeMap<String, u64>,
    refused_zones: BTreeSet<String>,
}

fn coins_in(ty: &LiveType, row: Option<&[u8]>) -> f64 {
    let Some(values) = row.and_then(|row| ty.record.decode(row).ok()) else { return 0.0 };
    ty.coin_fields().filter_map(|field| values[field].number()).sum()
}

impl Game {
    /// How many coins were made, and how many were taken from characters. Those that only change
    /// hands are not made.
    pub(super) fn coins_made_and_taken(&self, changes: &Differences) -> [u64; 2] {
        let (mut made, mut taken) = (0.0, 0.0);
        for change in &changes.rows {
            let ty = self.registry.type_stored_in(change.store);
            let (Some(ty), &RowKey::Entity(entity)) = (ty, &change.key) else { continue };
            if ty.coin_fields().next().is_none() || self.is_template(entity) {
                continue;
            }
            let inherited = self.inherited_row(ty, entity);
            let [old, new] = [&change.old, &change.new].map(|row| match row.as_deref() {
                Some([]) => coins_in(ty, inherited.as_deref()),
                row => coins_in(ty, row),
            });
            made += new - old;
            if self.is_protected(entity) {
                taken += (old - new).max(0.0);
            }
        }
        [made, taken].map(|coins: f64| coins.ceil() as u64)
    }

    pub(super) fn charge_coins(&mut self, zone: &str, coins: u64) -> Result<(), String> {
        if coins == 0 {
            return Ok(());
        }
        self.change_spending(zone, |it| it.coins = it.coins.saturating_add(coins));
        match self.budget(zone).coins {
            most if self.spending(zone).coins > most => {
                Err(format!("more than {most} coins given or taken in an hour"))
            }
            _ => Ok(()),
        }
    }

    /// For a running tree. After an error it cannot go on, and is undone and paused.
    pub fn spend_coins(&mut self, zone: &str, coins: u64) -> Result<(), String> {
        let charged = self.charge_coins(zone, coins);
        charged.inspect_err(|excess| self.turn.abort_reason = Some(excess.clone()))
    }

    /// For a pack that is about to make an instance. A builder's template is worth coins without any
    /// tree, as the stock of a room or the goods of a shop.
    pub(crate) fn check_worth(&mut self, template: Entity) -> Outcome {
        let authority = self.authority_of(template).filter(|_| !self.turn.meters.is_for_builder());
        let Some(zone) = authority.map(String::from) else { return Ok(()) };
        let types = self.registry.types.iter().filter(|ty| ty.kind == Kind::Component);
        let valuable = types.filter(|ty| ty.coin_fields().next().is_some());
        let worth = valuable.map(|ty| coins_in(ty, self.row(ty.store, template))).sum::<f64>();
        if worth <= 0.0 {
            return Ok(());
        }
        let left = self.budget(&zone).coins.saturating_sub(self.spending(&zone).coins);
        let unpaid = self.turn.meters.unpaid.worth_by_zone.entry(zone.clone()).or_default();
        let with_this = unpaid.saturating_add(worth.ceil() as u64);
        if with_this <= left {
            *unpaid = with_this;
            return Ok(());
        }
        self.turn.meters.unpaid.refused_zones.insert(zone);
        refuse("There is no more of that for now.")
    }

    pub(super) fn settle_coins(&mut self) {
        let Unpaid { worth_by_zone, refused_zones } = std::mem::take(&mut self.turn.meters.unpaid);
        // What a player has paid for, or was only shown, was not given.
        let is_line = !worth_by_zone.is_empty() && self.turn.actor.is_some();
        let changes = is_line.then(|| self.world.differences(self.turn.start)).flatten();
        let most = changes.map_or(u64::MAX, |it| self.coins_made_and_taken(&it)[0]);
        for (zone, coins) in worth_by_zone {
            let _ = self.charge_coins(&zone, coins.min(most));
        }
        for zone in refused_zones {
            if !self.spending(&zone).has_warned {
                self.change_spending(&zone, |it| it.has_warned = true);
                let (name, most) = (zone_name(&zone), self.budget(&zone).coins);
                let news = format!(
                    "a thing of {name} was not made, as it would pass the zone's budget of {most} \
                     coins in an hour. `@zone budget {name}` shows it."
                );
                self.notify_zone(&zone, &news);
            }
        }
    }
}
