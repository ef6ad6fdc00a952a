//! Inherited components and tags.
//!
//! An heir has a row for each thing that it inherits, so queries and reads need not know of
//! inheritance. A row of variable size that is the same as its base's is left empty, and read from
//! there.
//!
//! What an entity has changed itself is not tracked as it writes, which would slow every write.
//! It is found by comparison just before a base changes, and noted then in a mask.

use std::collections::BTreeMap;

use foldhash::HashMap;
use mudhost_link::{LiveType, Registry};
use mudhost_pack_api::{Bases, Entity, abi::rows};
use mudhost_schema::{Record, Value};
use mudhost_world::{Layout, StoreId};

use super::{Changed, Classes, Game, Heirs, lineage::BaseList};

/// The entity has the component whether or not a base does.
const ADDED: u64 = 1 << 63;
/// The entity lacks the component even though a base has it.
const REMOVED: u64 = 1 << 62;
const FIELDS: u64 = REMOVED - 1;

/// The last bit stands for all later fields.
pub fn field_bit(index: usize) -> u64 {
    1 << index.min(61)
}

/// A component, or without a type a tag.
#[derive(Clone, Copy)]
struct Inheritable<'r> {
    store: StoreId,
    ty: Option<&'r LiveType>,
}

/// What one list of bases gives, for each trait.
type Inherited = Vec<Option<Vec<u8>>>;

/// What a family has from its bases, of one trait.
#[derive(PartialEq)]
struct Given {
    inherited: Option<Vec<u8>>,
    /// What an empty row is read as.
    shared: Option<Vec<u8>>,
}

/// What a change in its bases does to a class of heirs. Each part is `None` if it stays the same.
struct Outcome {
    stored: Option<Row>,
    mask: Option<u64>,
    /// As they are read, before and after.
    rows: Option<(Row, Row)>,
}

type Row = Option<Vec<u8>>;

fn differences(record: &Record, row: &[u8], other: impl FnOnce() -> Vec<Option<Value>>) -> u64 {
    let values = record.decode(row).unwrap_or_default().into_iter().zip(other()).enumerate();
    values
        .filter(|(_, (value, other))| Some(value) != other.as_ref())
        .fold(0, |mask, (index, _)| mask | field_bit(index))
}

impl Game {
    /// An entity's component, its own or shared.
    #[inline(always)]
    pub fn row(&self, store: StoreId, entity: Entity) -> Option<&[u8]> {
        let row = self.world.get(store, entity)?;
        Some(if row.is_empty() { self.base_row(store, entity).unwrap_or(row) } else { row })
    }

    fn base_row(&self, store: StoreId, entity: Entity) -> Option<&[u8]> {
        self.bases(entity).into_iter().find_map(|base| self.world.get(store, base))
    }

    /// Makes a change to `root`, and carries it to all its heirs. With a `store`, the change is a
    /// write to that; without, it is to the root's bases.
    pub fn reshape(
        &mut self,
        root: Entity,
        store: Option<StoreId>,
        change: impl FnOnce(&mut Self),
    ) -> Vec<Changed> {
        let registry = self.registry.clone();
        self.reshape_traits(root, store, self.traits(&registry, store), change)
    }

    /// As [`Game::reshape`], for a change to these bases.
    pub(crate) fn rebase(
        &mut self,
        root: Entity,
        bases: &[Entity],
        change: impl FnOnce(&mut Self),
    ) -> Vec<Changed> {
        let registry = self.registry.clone();
        let mut traits = self.traits(&registry, None);
        // Most of a game's components are nothing to a thing that is getting its first bases.
        if [self.stores.bases, self.stores.has_heirs]
            .iter()
            .all(|&it| self.world.get(it, root).is_none())
        {
            let holders = || bases.iter().chain([&root]);
            traits.retain(|it| holders().any(|&holder| self.world.get(it.store, holder).is_some()));
        }
        self.reshape_traits(root, None, traits, change)
    }

    fn reshape_traits(
        &mut self,
        root: Entity,
        store: Option<StoreId>,
        traits: Vec<Inheritable>,
        change: impl FnOnce(&mut Self),
    ) -> Vec<Changed> {
        let Heirs { templates, families } = self.heirs_by_family(root);
        let ancestors: Vec<_> = [root].into_iter().chain(templates).collect();
        self.for_each_trait(&ancestors, &traits, Self::pin);
        let is_observed = |it: &Inheritable| it.ty.is_some_and(|ty| !ty.handlers.is_empty());
        let watched = traits.iter().filter(|it| is_observed(it) && !self.is_template(root));
        let mut own: Vec<_> =
            watched.map(|it| (it.store, self.row(it.store, root).map(<[u8]>::to_vec))).collect();
        let before: Vec<_> = families.iter().map(|family| self.given(family[0], &traits)).collect();
        change(self);
        self.for_each_trait(&ancestors, &traits, |game, entity, it, inherited| match store {
            Some(_) if entity == root => game.pin(entity, it, inherited),
            _ => game.refresh(entity, it, inherited),
        });
        let mut observed = BTreeMap::<StoreId, Vec<u8>>::new();
        own.retain(|(store, old)| old.as_deref() != self.row(*store, root));
        for (store, old) in own {
            let change = (root, old.as_deref(), self.row(store, root));
            rows::put_change(observed.entry(store).or_default(), change);
        }
        for (family, before) in families.iter().zip(before) {
            let now = self.given(family[0], &traits);
            for ((&it, before), now) in traits.iter().zip(before).zip(now) {
                if before != now {
                    let encoded = is_observed(&it).then(|| observed.entry(it.store).or_default());
                    self.pass_on(family, it, (before, now), encoded);
                }
            }
        }
        observed.retain(|_, encoded| !encoded.is_empty());
        observed.into_iter().map(|(store, encoded)| Changed::Rows(store, encoded)).collect()
    }

    fn given(&self, entity: Entity, traits: &[Inheritable]) -> Vec<Given> {
        let bases = self.bases(entity);
        let given = |&it: &Inheritable| Given {
            inherited: self.inherited(entity, &bases, it),
            shared: bases.iter().find_map(|&base| self.world.get(it.store, base)).map(Into::into),
        };
        traits.iter().map(given).collect()
    }

    /// Carries a change in what its bases give to a family, and adds it to `observed`.
    fn pass_on(
        &mut self,
        family: &[Entity],
        it: Inheritable,
        (before, now): (Given, Given),
        observed: Option<&mut Vec<u8>>,
    ) {
        let Classes { firsts, of_members } = self.classes(family, it.store);
        let owned = |row: Option<&[u8]>| row.map(<[u8]>::to_vec);
        let outcome = |&first: &Entity| {
            let (old_stored, old_mask) =
                (owned(self.world.get(it.store, first)), self.mask(it.store, first));
            let is_shared = old_stored.as_ref().is_some_and(Vec::is_empty);
            let old = before.shared.clone().filter(|_| is_shared).or(old_stored.clone());
            let pinned = self.pinned(first, it, old.as_deref(), before.inherited.as_deref());
            pinned.inspect(|&mask| self.set_mask(it.store, first, mask));
            self.refresh(first, it, now.inherited.as_deref());
            let (stored, mask) =
                (owned(self.world.get(it.store, first)), self.mask(it.store, first));
            let new = owned(self.row(it.store, first));
            Outcome {
                stored: (stored != old_stored).then_some(stored),
                mask: (mask != old_mask).then_some(mask),
                rows: (old != new).then_some((old, new)),
            }
        };
        let outcomes: Vec<_> = firsts.iter().map(outcome).collect();
        let members =
            || family.iter().zip(&of_members).map(|(&it, &class)| (it, &outcomes[class as usize]));
        let written =
            members().filter_map(|(member, it)| Some((member, it.stored.as_ref()?.as_deref()?)));
        self.world.set_many(it.store, written);
        let has_more = outcomes.iter().any(|it| it.stored == Some(None) || it.mask.is_some());
        for (member, outcome) in members().take_while(|_| has_more) {
            if let Some(None) = outcome.stored {
                self.world.remove(it.store, member);
            }
            outcome.mask.inspect(|&mask| self.set_mask(it.store, member, mask));
        }
        let Some(encoded) = observed else { return };
        for (member, outcome) in members() {
            if let Some((old, new)) = &outcome.rows {
                rows::put_change(encoded, (member, old.as_deref(), new.as_deref()));
            }
        }
    }

    /// Makes a template's instance out of a new entity.
    pub fn instantiate(
        &mut self,
        entity: Entity,
        template: Entity,
    ) -> Result<Vec<Changed>, String> {
        let changed = self.set_bases(entity, Bases::new(vec![template], vec![], vec![]))?;
        // A template may leave fields for its heirs to fill.
        for (store, ty) in self.registry.inherited_and_running() {
            if let Some(Err(invalid)) = self.row(store, entity).map(|row| ty.validator.check(row)) {
                return Err(format!(
                    "{} is not complete enough to spawn: {}: {invalid}",
                    self.describe(template),
                    ty.name
                ));
            }
        }
        Ok(changed)
    }

    /// Gives up an entity's own values: of some fields, or with `None` of the whole component.
    pub fn disown(&mut self, store: StoreId, entity: Entity, fields: Option<u64>) {
        let registry = self.registry.clone();
        self.for_each_trait(
            &[entity],
            &self.traits(&registry, Some(store)),
            |game, entity, it, inherited| {
                let kept = fields.map_or(0, |fields| game.mask(store, entity) & !fields);
                game.set_mask(store, entity, kept);
                game.refresh(entity, it, inherited);
            },
        );
    }

    /// Notes that an entity's entry says a component with these fields, or a tag. It keeps them
    /// whatever its bases say, or cease to.
    pub fn own(&mut self, store: StoreId, entity: Entity, fields: u64) {
        self.set_mask(store, entity, self.mask(store, entity) & !REMOVED | ADDED | fields);
    }

    /// The row that an entity would have if it owned nothing of a component.
    pub fn inherited_row(&self, ty: &LiveType, entity: Entity) -> Option<Vec<u8>> {
        self.inherited(entity, &self.bases(entity), Inheritable { store: ty.store, ty: Some(ty) })
    }

    /// The fields of a component that the entity or any of its bases has said.
    pub fn said_fields(&self, store: StoreId, entity: Entity) -> u64 {
        self.lineage(entity)
            .into_iter()
            .chain([entity])
            .fold(0, |all, member| all | self.mask(store, member))
    }

    /// Leaves the heirs of a template that is about to be destroyed as they are.
    pub(crate) fn orphan_heirs(&mut self, template: Entity) {
        let registry = self.registry.clone();
        let traits = self.traits(&registry, None);
        let mut heirs = self.heirs(template);
        heirs.retain(|&heir| self.bases(heir).contains(&template));
        for &heir in &heirs {
            for it in &traits {
                if let Some(row) = self.row(it.store, heir).map(<[u8]>::to_vec) {
                    self.world.set(it.store, heir, &row);
                }
            }
            let mut bases: Bases = self.get_host(heir).unwrap_or_default();
            // An instance is still a potion, with a potion's rules, when its own template has gone.
            let is_instance = bases.templates.first() == Some(&template);
            let above: Bases = self.get_host(template).filter(|_| is_instance).unwrap_or_default();
            let lists = [&mut bases.templates, &mut bases.kinds, &mut bases.materials];
            for (list, mut above) in
                lists.into_iter().zip([above.templates, above.kinds, above.materials])
            {
                above.retain(|it| !list.contains(it));
                list.retain(|&it| it != template);
                list.splice(..0, above);
            }
            self.set_host(heir, &bases);
        }
        self.for_each_trait(&heirs, &traits, Self::pin);
    }

    /// After a migration: moves each mask's bits with their fields, and shares again what can be.
    pub fn renumber_fields(&mut self, ty: &LiveType, old_fields: &[String]) {
        let moves: Vec<_> = (old_fields.iter().enumerate())
            .filter_map(|(old, name)| Some((old, ty.record.position(name)?)))
            .collect();
        let heirs: Vec<_> = self.world.entities_with(self.stores.bases).collect();
        for entity in heirs {
            let mask = self.mask(ty.store, entity);
            let moved = moves
                .iter()
                .filter(|(old, _)| mask & field_bit(*old) != 0)
                .fold(0, |all, (_, new)| all | field_bit(*new));
            self.set_mask(ty.store, entity, mask & !FIELDS | moved);
            if let Some(row) = self.world.get(ty.store, entity).map(<[u8]>::to_vec) {
                self.store_shared(ty.store, entity, &row);
            }
        }
    }

    /// The components and tags that can be inherited, those of absent packs included.
    fn traits<'r>(&self, registry: &'r Registry, only: Option<StoreId>) -> Vec<Inheritable<'r>> {
        let tag = |store| Inheritable { store, ty: None };
        match only {
            Some(store) => vec![Inheritable { store, ty: registry.inherited_in(store) }],
            None => {
                let components =
                    registry.inherited().map(|(store, ty)| Inheritable { store, ty: Some(ty) });
                components.chain(self.world.tag_stores().map(tag)).collect()
            }
        }
    }

    /// `family` must list bases before their heirs.
    fn for_each_trait<'r>(
        &mut self,
        family: &[Entity],
        traits: &[Inheritable<'r>],
        mut visit: impl FnMut(&mut Self, Entity, Inheritable<'r>, Option<&[u8]>),
    ) {
        if let ([entity], [it]) = (family, traits) {
            let inherited = self.inherited(*entity, &self.bases(*entity), *it);
            return visit(self, *entity, *it, inherited.as_deref());
        }
        let mut known = HashMap::<BaseList, Inherited>::default();
        for &entity in family {
            let inherited = known.entry(self.bases(entity)).or_insert_with_key(|bases| {
                traits.iter().map(|&it| self.inherited(entity, bases, it)).collect()
            });
            traits
                .iter()
                .zip(inherited)
                .for_each(|(&it, inherited)| visit(self, entity, it, inherited.as_deref()));
        }
    }

    /// Each field comes from the strongest base that has said it.
    fn inherited(&self, entity: Entity, bases: &[Entity], it: Inheritable) -> Option<Vec<u8>> {
        let mut rows = bases.iter().filter_map(|&base| self.world.get(it.store, base));
        let first = rows.next()?;
        let (Some(ty), Some(_)) = (it.ty, rows.next()) else {
            return Some(first.into());
        };
        let mut values = ty.record.decode(first).ok()?;
        for base in self.lineage(entity).into_iter().rev() {
            if let Some(row) = self.world.get(it.store, base) {
                overlay(&mut values, ty.record.decode(row).ok()?, self.mask(it.store, base));
            }
        }
        let merged = ty.record.encode(&values).ok()?;
        let spoils_a_valid_one =
            ty.validator.check(&merged).is_err() && ty.validator.check(first).is_ok();
        Some(if spoils_a_valid_one { first.to_vec() } else { merged })
    }

    /// Notes in the mask whatever the entity has that it did not inherit.
    fn pin(&mut self, entity: Entity, it: Inheritable, inherited: Option<&[u8]>) {
        if let Some(mask) = self.pinned(entity, it, self.row(it.store, entity), inherited) {
            self.set_mask(it.store, entity, mask);
        }
    }

    /// The mask for an entity with this row, unless it needs no other than it has.
    fn pinned(
        &self,
        entity: Entity,
        it: Inheritable,
        row: Option<&[u8]>,
        inherited: Option<&[u8]>,
    ) -> Option<u64> {
        if row.is_none() && inherited.is_none()
            || row == inherited && self.mask(it.store, entity) & REMOVED == 0
        {
            return None;
        }
        let old = self.mask(it.store, entity) & !REMOVED;
        Some(match (row, inherited, it.ty.map(|ty| &ty.record)) {
            (None, ..) => REMOVED,
            (Some(_), inherited, None) => old | if inherited.is_none() { ADDED } else { 0 },
            (Some(_), None, _) if old & ADDED == 0 && !self.is_template(entity) => ADDED | FIELDS,
            (Some(row), None, Some(record)) => {
                old | ADDED
                    | differences(record, row, || {
                        record.fields.iter().map(|field| Some(field.default_or_zero())).collect()
                    })
            }
            (Some(row), Some(base), Some(record)) => {
                old | differences(record, row, || {
                    record.decode(base).unwrap_or_default().into_iter().map(Some).collect()
                })
            }
        })
    }

    /// Writes what the entity inherits now, under what its mask says is its own.
    fn refresh(&mut self, entity: Entity, it: Inheritable, inherited: Option<&[u8]>) {
        let current = self.world.get(it.store, entity);
        if current.is_none() && inherited.is_none() && self.world.mask_store(it.store).is_none() {
            return;
        }
        let mask = self.mask(it.store, entity);
        let row = match (inherited, current, it.ty) {
            (Some(_), ..) if mask & REMOVED != 0 => None,
            (None, ..) if mask & ADDED == 0 => {
                self.set_mask(it.store, entity, 0);
                None
            }
            (base, Some(own), Some(ty)) if base.is_none() || mask & FIELDS != 0 => {
                merge(ty, own, base, mask, self.is_template(entity))
            }
            (base, own, _) => base.or(own).map(<[u8]>::to_vec),
        };
        match row {
            Some(row) => self.store_shared(it.store, entity, &row),
            None => _ = self.world.remove(it.store, entity),
        }
    }

    fn store_shared(&mut self, store: StoreId, entity: Entity, row: &[u8]) {
        let shared = self.world.layout(store) == Layout::Column { width: None }
            && !self.is_template(entity)
            && self.base_row(store, entity) == Some(row)
            && self.mask(store, entity) == 0;
        self.world.set(store, entity, if shared { &[] } else { row });
    }

    /// The fields that an entity is known to own, as [`field_bit`] gives them.
    pub fn mask(&self, store: StoreId, entity: Entity) -> u64 {
        self.world
            .mask_store(store)
            .and_then(|masks| self.world.get(masks, entity))
            .map_or(0, |row| super::stores::key_part(row, 0))
    }

    fn set_mask(&mut self, store: StoreId, entity: Entity, mask: u64) {
        if mask != 0 {
            let masks = self.world.define_masks(store);
            self.world.set(masks, entity, &mask.to_be_bytes());
        } else if let Some(masks) = self.world.mask_store(store) {
            self.world.remove(masks, entity);
        }
    }
}

fn overlay(values: &mut [Value], own: Vec<Value>, mask: u64) {
    for (index, value) in
        own.into_iter().enumerate().filter(|(index, _)| mask & field_bit(*index) != 0)
    {
        values[index] = value;
    }
}

/// An entity's own fields over its bases' row, or over the defaults. Where together they break a
/// rule, the offending own field gives way, and failing that all of them.
fn merge(
    ty: &LiveType,
    own: &[u8],
    base: Option<&[u8]>,
    mask: u64,
    may_be_incomplete: bool,
) -> Option<Vec<u8>> {
    let mine = ty.record.decode(own).ok()?;
    let under: Vec<_> = match base {
        Some(base) => ty.record.decode(base).ok()?,
        None => ty
            .record
            .fields
            .iter()
            .zip(&mine)
            .map(|(field, mine)| field.default_value().unwrap_or_else(|| mine.clone()))
            .collect(),
    };
    let with = |mask| {
        let mut values = under.clone();
        overlay(&mut values, mine.clone(), mask);
        ty.record.encode(&values).ok()
    };
    let merged = with(mask)?;
    let Err(invalid) = ty.validator.check(&merged) else { return Some(merged) };
    let offender = invalid.field.split('.').next().and_then(|name| ty.record.position(name));
    let mended =
        with(mask & !offender.map_or(0, field_bit)).filter(|row| ty.validator.check(row).is_ok());
    mended.or(may_be_incomplete.then_some(merged)).or(Some(base.unwrap_or(own).to_vec()))
}
