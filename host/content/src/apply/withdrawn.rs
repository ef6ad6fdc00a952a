//! Keeps what play had made of a component, link or tag that the files have ceased to say.
//!
//! An upload can stall in the middle of an entry, and an older branch can lack a line. When the
//! files say the same again, a wand has the charges that it had, and stays in its finder's bag.

use std::collections::BTreeMap;

use mudhost_link::{LiveType, Registry};
use mudhost_pack_api::{Entity, abi::description::Kind};
use mudhost_runtime::{Changed, Classes, Game, field_bit};
use mudhost_schema::{Encoding, Field, Value};
use serde::{Deserialize, Serialize};

use crate::{
    apply::is_forgotten,
    statements::{Digests, LastWritten, Part, bases_in},
    stores::WITHDRAWN,
};

/// What is kept for one entity.
#[derive(Default, Serialize, Deserialize)]
struct Withdrawn {
    since_unix: u64,
    /// What the entry said, and play had taken away.
    undone: LastWritten,
    /// By the names of the component and of the field.
    values: BTreeMap<(String, String), Kept>,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    form: u32,
    value: Vec<u8>,
    /// What the entity's own entry said of the component, by field. `None` if it said nothing, and
    /// the component came from a template.
    said: Option<Digests>,
}

/// Values that the writing of one entry may be about to take away.
struct AtRisk<'r> {
    entity: Entity,
    ty: &'r LiveType,
    values: Vec<(&'r Field, Value)>,
    said: Option<Digests>,
}

/// Spans the writing of one changed entry.
pub(super) struct Withdrawal<'r> {
    registry: &'r Registry,
    entity: Entity,
    at_risk: Vec<AtRisk<'r>>,
}

/// Equal for fields whose values mean the same, whatever other fields have come or gone.
fn form(ty: &LiveType, field: &Field) -> u32 {
    crc32fast::hash(&postcard::to_stdvec(&(ty.version, &field.schema)).unwrap_or_default())
}

fn key(entity: Entity) -> [u8; 8] {
    entity.to_bits().to_be_bytes()
}

fn edit<T>(game: &mut Game, entity: Entity, change: impl FnOnce(&mut Withdrawn) -> T) -> T {
    let mut record: Withdrawn = game.load(WITHDRAWN.of(game), &key(entity)).unwrap_or_default();
    let count = |it: &Withdrawn| it.undone.len() + it.values.len();
    let (before, result) = (count(&record), change(&mut record));
    if count(&record) > before {
        record.since_unix = game.clock.unix;
    }
    match count(&record) {
        0 => _ = game.world.remove_record(WITHDRAWN.of(game), &key(entity)),
        _ => game.save(WITHDRAWN.of(game), &key(entity), &record),
    }
    result
}

pub(super) fn forget_old(game: &mut Game) {
    let records = game.world.records(WITHDRAWN.of(game), &[]);
    let is_old =
        |row| postcard::take_from_bytes(row).is_ok_and(|(since, _)| is_forgotten(game, since));
    let old: Vec<_> = records.filter(|(_, row)| is_old(row)).map(|(key, _)| key.to_vec()).collect();
    old.iter().for_each(|key| _ = game.world.remove_record(WITHDRAWN.of(game), key));
}

impl<'r> Withdrawal<'r> {
    /// Adds to `before` whatever is said again that play had undone, so that it stays undone.
    pub fn begin(
        game: &mut Game,
        registry: &'r Registry,
        entity: Entity,
        before: &mut LastWritten,
        now: &LastWritten,
    ) -> Self {
        let at_risk = [
            of_entry(game, registry, entity, before, now),
            of_heirs(game, registry, entity, before, now),
        ];
        let has_successor = |part: &Part| match part {
            Part::Link(relation, _)
                if registry.type_named(relation).is_some_and(|it| it.is_exclusive()) =>
            {
                now.keys().any(|it| matches!(it, Part::Link(other, _) if other == relation))
            }
            _ => now.contains_key(part),
        };
        let undone: LastWritten = (before.iter())
            .filter(|(part, _)| !has_successor(part) && is_undone(game, registry, entity, part))
            .map(|(part, digests)| (part.clone(), digests.clone()))
            .collect();
        let earlier = edit(game, entity, |record| {
            let earlier: LastWritten =
                record.undone.extract_if(.., |part, _| has_successor(part)).collect();
            record.undone.extend(undone);
            earlier
        });
        before.extend(earlier.into_iter().filter(|(part, digests)| now.get(part) == Some(digests)));
        Self { registry, entity, at_risk: at_risk.into_iter().flatten().collect() }
    }

    /// Keeps the values that have been taken away, and gives back those that have a place again.
    pub fn finish(self, game: &mut Game, now: &LastWritten) -> Vec<Changed> {
        let mut changed = Vec::new();
        if game.world.len(WITHDRAWN.of(game)) > 0 {
            changed = give_back(game, self.registry, self.entity, Some(now));
            for heir in heirs_with_records(game, self.entity) {
                changed.extend(give_back(game, self.registry, heir, None));
            }
        }
        for AtRisk { entity, ty, values, said } in self.at_risk {
            if said.is_none() && game.row(ty.store, entity).is_some() {
                continue;
            }
            let kept = values.into_iter().filter_map(|(field, value)| {
                let mut bytes = Vec::new();
                Encoding::Postcard.write(&field.schema, &value, &mut bytes).ok()?;
                let kept = Kept { form: form(ty, field), value: bytes, said: said.clone() };
                Some(((ty.name.clone(), field.name.clone()), kept))
            });
            edit(game, entity, |record| record.values.extend(kept));
        }
        changed
    }
}

/// By a look at the heirs or at the records, whichever are fewer.
fn heirs_with_records(game: &Game, template: Entity) -> Vec<Entity> {
    let (mut heirs, table) = (game.heirs(template), WITHDRAWN.of(game));
    if heirs.len() > game.world.len(table) {
        let keys = game.world.records(table, &[]).filter_map(|(key, _)| key.try_into().ok());
        heirs = keys.map(|key| Entity::from_bits(u64::from_be_bytes(key))).collect();
        heirs.retain(|&it| game.lineage(it).contains(&template));
    }
    heirs
}

fn is_undone(game: &Game, registry: &Registry, entity: Entity, part: &Part) -> bool {
    match part {
        Part::Tag(tag) => !game.has_tag(entity, tag),
        Part::Component(name) => (registry.type_named(name))
            .is_some_and(|ty| ty.kind == Kind::Component && game.row(ty.store, entity).is_none()),
        Part::Link(name, target) => registry.type_named(name).is_some_and(|ty| {
            matches!(ty.kind, Kind::Relation { .. })
                && game.world.link_row(ty.store, entity, *target).is_none()
        }),
        _ => false,
    }
}

/// An entity's values of a component, each with whether it is its own and not inherited or default.
fn fields<'r>(game: &Game, ty: &'r LiveType, entity: Entity) -> Vec<(&'r Field, Value, bool)> {
    let decode = |row: Option<&[u8]>| ty.record.decode(row?).ok();
    let values = decode(game.row(ty.store, entity)).unwrap_or_default();
    let (inherited, mask) =
        (decode(game.inherited_row(ty, entity).as_deref()), game.mask(ty.store, entity));
    let with_ownership = |(index, (field, value)): (usize, (&'r Field, Value))| {
        let given =
            inherited.as_ref().map_or_else(|| field.default_or_zero(), |it| it[index].clone());
        let is_own = value != given || mask & field_bit(index) != 0;
        (field, value, is_own)
    };
    ty.record.fields.iter().zip(values).enumerate().map(with_ownership).collect()
}

fn component<'r>(registry: &'r Registry, part: &Part) -> Option<&'r LiveType> {
    let Part::Component(name) = part else { return None };
    registry.type_named(name).filter(|ty| ty.kind == Kind::Component)
}

/// The values in the fields and components that an entity's own entry has ceased to say.
fn of_entry<'r>(
    game: &Game,
    registry: &'r Registry,
    entity: Entity,
    before: &LastWritten,
    now: &LastWritten,
) -> Vec<AtRisk<'r>> {
    let at_risk = |(part, said): (&Part, &Digests)| {
        let (ty, still_said) = (component(registry, part)?, now.get(part));
        let is_dropped = |(field, _, is_own): &(&Field, Value, bool)| match still_said {
            Some(now) => said.has(&field.name) && !now.has(&field.name),
            None => said.has(&field.name) || *is_own,
        };
        let values = (still_said != Some(said)).then(|| fields(game, ty, entity))?;
        let values = values.into_iter().filter(is_dropped).map(|(field, value, _)| (field, value));
        Some(AtRisk { entity, ty, values: values.collect(), said: Some(said.clone()) })
    };
    before.iter().filter(|_| !game.is_template(entity)).filter_map(at_risk).collect()
}

/// The own values in components that things may be about to cease to inherit.
fn of_heirs<'r>(
    game: &Game,
    registry: &'r Registry,
    entity: Entity,
    before: &LastWritten,
    now: &LastWritten,
) -> Vec<AtRisk<'r>> {
    let may_go = |ty: &&LiveType| {
        let part = Part::Component(ty.name.clone());
        ty.kind == Kind::Component
            && ty.owner() != "host"
            && game.world.get(ty.store, entity).is_some()
            && !now.contains_key(&part)
            && (before.contains_key(&part) || bases_in(before) != bases_in(now))
    };
    let types: Vec<_> = registry.types.iter().filter(may_go).collect();
    let families = match game.is_template(entity) {
        _ if types.is_empty() => vec![],
        true => game.heirs_by_family(entity).families,
        false => vec![vec![entity]],
    };
    let mut all = Vec::new();
    for family in families {
        let is_inherited = |ty: &&&LiveType| {
            family != [entity] || !before.contains_key(&Part::Component(ty.name.clone()))
        };
        for &ty in types.iter().filter(is_inherited) {
            let Classes { firsts, of_members } = game.classes(&family, ty.store);
            let own_values = |&first: &Entity| -> Vec<_> {
                let own = fields(game, ty, first).into_iter().filter(|it| it.2);
                own.map(|(field, value, _)| (field, value)).collect()
            };
            let of_classes: Vec<_> = firsts.iter().map(own_values).collect();
            for (&entity, class) in family.iter().zip(of_members) {
                let values = of_classes[class as usize].clone();
                all.extend((!values.is_empty()).then_some(AtRisk {
                    entity,
                    ty,
                    values,
                    said: None,
                }));
            }
        }
    }
    all
}

/// `said` is the entity's own entry, if that is what has just been written.
fn give_back(
    game: &mut Game,
    registry: &Registry,
    entity: Entity,
    said: Option<&LastWritten>,
) -> Vec<Changed> {
    let Some(Withdrawn { values, .. }) = game.load(WITHDRAWN.of(game), &key(entity)) else {
        return vec![];
    };
    let (mut rows, mut settled) = (BTreeMap::new(), Vec::new());
    for (names @ (component, field), kept) in &values {
        let Some(ty) = registry.type_named(component) else { continue };
        let index =
            ty.record.position(field).filter(|&at| form(ty, &ty.record.fields[at]) == kept.form);
        let (Some(row), Some(index)) = (game.row(ty.store, entity), index) else {
            continue;
        };
        let now = said.and_then(|said| said.get(&Part::Component(component.clone())));
        let (was, is) =
            (kept.said.as_ref().and_then(|it| it.get(field)), now.and_then(|it| it.get(field)));
        if kept.said.is_some() && now.is_none() || was.is_some() && is.is_none() {
            continue;
        }
        settled.push(names);
        // Where the entry now says something else, that wins, as in any edit.
        let value = Encoding::Postcard.read(&ty.record.fields[index].schema, &mut &kept.value[..]);
        if let (Ok(value), Ok(live), true) = (value, ty.record.decode(row), was == is) {
            rows.entry(ty.store).or_insert((ty, live)).1[index] = value;
        }
    }
    edit(game, entity, |record| record.values.retain(|names, _| !settled.contains(&names)));
    let valid = rows.into_values().filter_map(|(ty, values)| {
        Some((ty, ty.record.encode(&values).ok().filter(|row| ty.validator.check(row).is_ok())?))
    });
    valid.flat_map(|(ty, row)| game.set(ty, entity, Some(&row))).collect()
}
