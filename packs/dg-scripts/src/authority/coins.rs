//! Limits the coins that builders' scripts make and take. The host's budget counts only what they load.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Item, Purse};

use crate::running::{Done, Run};

/// For one zone. It is the default of a zone's budget.
const MOST_COINS_AN_HOUR: u64 = 100_000;

/// By zone, in the last hour in which any was spent.
#[derive(Resource, Serialize, Deserialize, Default)]
pub struct DgSpending {
    hour: u64,
    coins: BTreeMap<String, u64>,
}

fn worth(world: &World, entity: Entity) -> u64 {
    let value = world.get::<Item>(entity).map_or(0, |it| it.value.into());
    world.get::<Purse>(entity).unwrap_or_default().coins.saturating_add(value)
}

fn charge(world: &mut World, zone: String, amount: u64) -> Outcome {
    world.within(world.main_world(), |world| {
        let (hour, so_far) = (world.now().as_secs() / 3600, world.resource::<DgSpending>());
        let mut coins = if so_far.hour == hour { so_far.coins } else { BTreeMap::new() };
        let spent = coins.entry(zone).or_default();
        *spent = spent.saturating_add(amount);
        if *spent > MOST_COINS_AN_HOUR {
            return refuse(format!(
                "a zone's scripts may give or take {MOST_COINS_AN_HOUR} coins in an hour"
            ));
        }
        world.set_resource(DgSpending { hour, coins })
    })
}

impl Run<'_> {
    pub fn spend(&mut self, coins: u64) -> Done {
        let zone = (self.is_builders() && coins > 0).then(|| self.zone_name());
        Ok(zone.map_or(Ok(()), |zone| charge(self.world, zone, coins))?)
    }

    /// For a change that may make a thing worth more.
    pub fn change_worth(
        &mut self,
        entity: Entity,
        change: impl FnOnce(&mut World) -> Outcome,
    ) -> Done {
        let zone = self.is_builders().then(|| self.zone_name());
        self.attempt(|world| {
            let before = worth(world, entity);
            change(world)?;
            match (zone, worth(world, entity).saturating_sub(before)) {
                (Some(zone), gain @ 1..) => charge(world, zone, gain),
                _ => Ok(()),
            }
        })
    }
}
