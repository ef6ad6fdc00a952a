//! Stock: what a pack makes from the data alone, and would make again. The host knows it by a
//! relation that is marked so.

use std::collections::{HashMap, HashSet};

use mudhost_link::LiveType;
use mudhost_pack_api::{Entity, abi::description::Mark};
use mudhost_runtime::Game;
use mudhost_world::RowKey;

use super::{references::entities_in, sieve::Sieve};

fn relations(game: &Game) -> impl Iterator<Item = &LiveType> {
    game.registry.types.iter().filter(|ty| ty.marks.contains(&Mark::Stock))
}

pub(super) fn is_stock(game: &Game, entity: Entity) -> bool {
    relations(game).any(|ty| game.world.targets(ty.store, entity).next().is_some())
        && game.own_key(entity).is_none()
        && !game.is_protected(entity)
}

/// The stock that goes with some entities, each after what it is the stock of, and with that.
/// A link counts for its target, and for any template in its fields.
pub(super) fn of(game: &Game, mut origins: Vec<Entity>) -> Vec<(Entity, Entity)> {
    let mut by_template = HashMap::<Entity, Vec<Entity>>::new();
    if origins.iter().any(|&it| game.is_template(it)) {
        let sieve = Sieve::new(origins.iter().copied());
        for ty in relations(game) {
            let is_fixed = ty.record.fixed_size().is_some();
            game.world.for_each_row(ty.store, |key, row| {
                if let RowKey::Link { source, .. } = key
                    && sieve.may_name_one(row, is_fixed)
                {
                    for template in entities_in(&ty.record, row) {
                        by_template.entry(template).or_default().push(source);
                    }
                }
            });
        }
    }
    let (mut seen, mut stock) = (origins.iter().copied().collect::<HashSet<_>>(), Vec::new());
    while let Some(origin) = origins.pop() {
        let linked = relations(game).flat_map(|ty| game.world.sources(ty.store, origin));
        let instances = by_template.remove(&origin).filter(|_| game.is_template(origin));
        for thing in linked.chain(instances.unwrap_or_default()) {
            if is_stock(game, thing) && seen.insert(thing) {
                stock.push((thing, origin));
                origins.push(thing);
            }
        }
    }
    stock
}
