//! Finds what would be left referring to the things that are going.

use std::collections::{BTreeMap, HashMap};

use mudhost_link::LiveType;
use mudhost_pack_api::{Entity, abi::description::Kind};
use mudhost_runtime::Game;
use mudhost_schema::Record;
use mudhost_world::RowKey;

use super::{Name, Reason, Touches, sieve::Sieve, stock::is_stock};

/// `going` has each entity with the entry that takes it, and `trees` each tree's key likewise.
pub(super) fn find(
    game: &Game,
    going: &HashMap<Entity, &Name>,
    trees: &BTreeMap<String, Name>,
    touches: &mut Touches,
) {
    if going.is_empty() && trees.is_empty() {
        return;
    }
    // Events and messages wait for one tick at most.
    let counts = |ty: &&LiveType| {
        !ty.is_incidental() && !matches!(ty.kind, Kind::Event { .. } | Kind::Message)
    };
    let has_templates = going.keys().any(|&it| game.is_template(it));
    let may_refer =
        |ty: &&LiveType| !going.is_empty() && (has_templates || ty.store != game.stores.bases);
    let sieve = Sieve::new(going.keys().copied());
    for ty in game.registry.stored_types().filter(counts).filter(may_refer) {
        in_rows(game, ty, (going, &sieve), touches);
    }
    // A script that waits ends by itself once its entry or a thing that it uses has gone. One that
    // starts again for ever would otherwise hold a change for ever.
    for (_, call) in game.delayed_calls().filter(|(_, call)| call.suspended().is_none()) {
        let mut arguments = Vec::new();
        for mut value in call.split().unwrap_or_default().0 {
            value.for_each_entity(&mut |entity| arguments.push(*entity));
        }
        let named =
            arguments.into_iter().filter(|&it| !is_stock(game, it)).filter_map(|it| going.get(&it));
        for name in named.copied().chain(trees.get(&call.callee)) {
            touches.add(name, Reason::Awaited(call.callee.clone()), None);
        }
    }
    let mut worlds: Vec<_> = going.iter().filter(|(it, _)| game.is_world(**it)).collect();
    worlds.sort();
    for (&world, name) in worlds {
        let members = game.members(world).into_iter();
        for member in members.filter(|it| !going.contains_key(it) && !is_stock(game, *it)) {
            touches.add(name, Reason::Inside, Some(member));
        }
        for ty in game.registry.stored_types().filter(counts).filter(|it| it.kind == Kind::Resource)
        {
            if game.world.record(ty.store, &game.resource_key(world)).is_some() {
                touches.add(name, Reason::Changed(ty.short_name().into()), None);
            }
        }
    }
}

fn in_rows(
    game: &Game,
    ty: &LiveType,
    (going, sieve): (&HashMap<Entity, &Name>, &Sieve),
    touches: &mut Touches,
) {
    let has_entities = can_hold_entities(&ty.record);
    let contains = matches!(ty.kind, Kind::Relation { containment: true, .. });
    let mut visit = |key: RowKey, in_fields: Vec<Entity>| {
        let (holder, target) = match key {
            RowKey::Entity(entity) => (Some(entity), None),
            RowKey::Link { source, target } => (Some(source), Some(target)),
            RowKey::Key(_) => (None, None),
        };
        if holder.is_some_and(|it| going.contains_key(&it)) {
            return;
        }
        for entity in target.into_iter().chain(in_fields) {
            let Some(name) = going.get(&entity) else { continue };
            let reason = match holder {
                // It has only wandered in, and will be put outside.
                Some(holder) if contains && is_stock(game, holder) => continue,
                // Stock can be destroyed at any moment, so its timers are ready for that.
                None if ty.kind == Kind::Timer && is_stock(game, entity) => continue,
                _ if contains && target == Some(entity) => Reason::Inside,
                _ if ty.store == game.stores.bases => Reason::Instance,
                _ => Reason::Referred(ty.short_name().into()),
            };
            touches.add(name, reason, holder);
        }
    };
    if matches!(ty.kind, Kind::Relation { .. }) {
        for &target in going.keys() {
            let sources = game.world.sources(ty.store, target);
            sources.for_each(|source| visit(RowKey::Link { source, target }, vec![]));
        }
    }
    if has_entities {
        let is_fixed = ty.record.fixed_size().is_some();
        game.world.for_each_row(ty.store, |key, row| {
            if sieve.may_name_one(row, is_fixed) {
                visit(key, entities_in(&ty.record, row));
            }
        });
    }
}

pub(super) fn entities_in(record: &Record, row: &[u8]) -> Vec<Entity> {
    let mut found = Vec::new();
    for mut value in record.decode(row).unwrap_or_default() {
        value.for_each_entity(&mut |entity| found.push(*entity));
    }
    found
}

fn can_hold_entities(record: &Record) -> bool {
    record.fields.iter().any(|field| field.schema.has_entities())
}
