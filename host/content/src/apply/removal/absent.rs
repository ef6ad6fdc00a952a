//! Remembers the untouched entries that have been removed, so that one whose key returns is the
//! same entity, with the same incidental links.

use mudhost_model::data::Sort;
use mudhost_pack_api::{Entity, abi::description::Mark};
use mudhost_runtime::{Changed, Game};
use mudhost_world::RowKey;
use serde::{Deserialize, Serialize};

use super::Leaving;
use crate::{
    apply::is_forgotten,
    entries::sort_of,
    statements::Part,
    stores::{ABSENT, FORMER_NAMES},
};

#[derive(Serialize, Deserialize)]
struct Absent {
    since_unix: u64,
    entity: Entity,
    /// With its UUID. `None` if play had destroyed it, which it then still has when it returns.
    living: Option<(Sort, u128)>,
    links: Vec<Link>,
    cooldowns: Option<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
struct Link {
    relation: String,
    form: u32,
    source: Entity,
    target: Entity,
    row: Vec<u8>,
}

/// The caller then destroys the entity and holds its index.
pub(super) fn remember(game: &mut Game, leaving: &Leaving) {
    let (entity, (pack, name)) = (leaving.entity, &leaving.name);
    let links = game.world.rows_of(entity).into_iter().filter_map(|(store, key)| {
        let (ty, RowKey::Link { source, target }) = (game.registry.type_stored_in(store)?, key)
        else {
            return None;
        };
        let is_said = || {
            source == entity
                && leaving.old.said().contains_key(&Part::Link(ty.name.clone(), target))
        };
        let row = game.world.link_row(store, source, target)?.to_vec();
        (ty.is_incidental() && !ty.marks.contains(&Mark::Stock) && !is_said()).then(|| Link {
            relation: ty.name.clone(),
            form: ty.form(),
            source,
            target,
            row,
        })
    });
    let absent = Absent {
        since_unix: game.clock.unix,
        entity,
        living: game.world.uuid(entity).map(|uuid| (sort_of(game, entity), uuid)),
        links: links.collect(),
        cooldowns: game.world.get(game.stores.cooldowns, entity).map(Into::into),
    };
    let key = [pack, ":", name].concat();
    take(game, &key);
    game.save(ABSENT.of(game), key.as_bytes(), &absent);
}

fn take(game: &mut Game, key: &str) -> Option<Absent> {
    let absent: Absent = game.load(ABSENT.of(game), key.as_bytes())?;
    game.world.remove_record(ABSENT.of(game), key.as_bytes());
    absent.living.inspect(|_| game.world.release(absent.entity));
    Some(absent)
}

pub fn forget_pack(game: &mut Game, pack: &str) {
    let prefix = format!("{pack}:");
    game.keys(ABSENT.of(game), &prefix).iter().for_each(|key| _ = take(game, key));
    game.remove_keys(FORMER_NAMES.of(game), &prefix);
}

pub fn forget_old(game: &mut Game) {
    let is_old =
        |row| postcard::take_from_bytes(row).is_ok_and(|(since, _)| is_forgotten(game, since));
    let old = game.world.records(ABSENT.of(game), &[]).filter(|(_, row)| is_old(row));
    let keys: Vec<_> = old.map(|(key, _)| String::from_utf8_lossy(key).into_owned()).collect();
    keys.iter().for_each(|key| _ = take(game, key));
}

/// The links of the entries that one reading of the files has brought back.
#[derive(Default)]
pub struct Returning(Vec<Link>);

impl Returning {
    /// The entity that one of these keys had, with no rows. It may be one that play had destroyed.
    pub(in crate::apply) fn bring_back<'k>(
        &mut self,
        game: &mut Game,
        mut keys: impl Iterator<Item = &'k String>,
        sort: Sort,
    ) -> Option<Entity> {
        let absent = keys.find_map(|key| take(game, key))?;
        if let Some((was, uuid)) = absent.living {
            (was == sort && game.world.revive(absent.entity, uuid)).then_some(())?;
            absent.cooldowns.map(|row| game.world.set(game.stores.cooldowns, absent.entity, &row));
            self.0.extend(absent.links);
        }
        Some(absent.entity)
    }

    /// Leaves out any link whose other end has since gone, or has taken another.
    pub fn relink(self, game: &mut Game) -> Vec<Changed> {
        let registry = game.registry.clone();
        let relink = |Link { relation, form, source, target, row }| {
            let ty = registry.type_named(&relation).filter(|ty| ty.form() == form)?;
            let mut targets = game.world.targets(ty.store, source);
            let is_taken = targets.any(|other| other == target || ty.is_exclusive());
            drop(targets);
            game.link(ty, source, target, (!is_taken).then_some(&row)?).ok()?
        };
        self.0.into_iter().filter_map(relink).collect()
    }
}
