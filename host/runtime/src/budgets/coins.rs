//! Counts the coins that a zone makes or takes, by the fields that packs mark as coins.

use mudhost_link::LiveType;
use mudhost_pack_api::{Entity, abi::description::Kind};
use mudhost_world::{Differences, RowKey};

use crate::Game;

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

    /// Of one instance of a template.
    pub(super) fn worth(&self, template: Entity) -> u64 {
        let types = self.registry.types.iter().filter(|ty| ty.kind == Kind::Component);
        let valuable = types.filter(|ty| ty.coin_fields().next().is_some());
        valuable.map(|ty| coins_in(ty, self.row(ty.store, template))).sum::<f64>().ceil() as u64
    }
}
