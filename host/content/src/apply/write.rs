//! Writes an entry to its entity.
//!
//! The world remembers what the files said last time, and only what has changed since is
//! written. An edit to a room's text therefore leaves alone whatever play has done to the room.

use mudhost_link::{LiveType, Registry};
use mudhost_model::data::Sort;
use mudhost_pack_api::{Bases, Entity, abi::description::Kind};
use mudhost_runtime::{Changed, Game, field_bit};
use mudhost_schema::{Field, Invalid, Value};

use super::{Placed, withdrawn::Withdrawal};
use crate::{
    statements::{Digests, LastWritten, Mistake, Part, Statement, bases_in},
    stores::LAST_WRITTEN,
};

pub fn entry(
    game: &mut Game,
    registry: &Registry,
    placed: &Placed,
    statements: Vec<Statement>,
    changed: &mut Vec<Changed>,
) -> Vec<Mistake> {
    let (entity, mut mistakes) = (placed.entity, Vec::new());
    // What play has destroyed stays destroyed.
    if !game.world.is_alive(entity) {
        return mistakes;
    }
    let before: Option<LastWritten> = game.load(LAST_WRITTEN.of(game), placed.key.as_bytes());
    let (is_new, mut before) = (before.is_none(), before.unwrap_or_default());
    let now: LastWritten = statements
        .iter()
        .map(|statement| (statement.part.clone(), statement.digests.clone()))
        .collect();
    let withdrawal = (placed.is_from_files && !is_new && before != now)
        .then(|| Withdrawal::begin(game, registry, entity, &mut before, &now));
    for part in before.keys().filter(|part| !now.contains_key(part)) {
        match unsay(game, registry, entity, part, &now) {
            Ok(more) => changed.extend(more),
            Err(problem) => mistakes.push((placed.line, problem)),
        }
    }
    if bases_in(&now).is_some() && game.world.get(game.stores.bases, entity).is_none() {
        own_what_was_said(game, registry, entity, &before);
    }
    for statement in statements.iter().filter(|it| before.get(&it.part) != Some(&it.digests)) {
        match say(game, registry, entity, statement, &before) {
            Ok(more) => changed.extend(more),
            Err(mistake) => mistakes.push(mistake),
        }
    }
    changed.extend(withdrawal.map(|it| it.finish(game, &now)).unwrap_or_default());
    game.save(LAST_WRITTEN.of(game), placed.key.as_bytes(), &now);
    mistakes
}

/// For an entity that is about to get its first bases, which are to fill the rest.
fn own_what_was_said(game: &mut Game, registry: &Registry, entity: Entity, said: &LastWritten) {
    for (part, digests) in said {
        let owned = match part {
            Part::Component(name) => {
                registry.type_named(name).map(|ty| (ty.store, bits(ty, digests)))
            }
            Part::Tag(tag) => game.world.tag_store(tag).map(|store| (store, 0)),
            _ => None,
        };
        if let Some((store, fields)) = owned.filter(|it| game.row(it.0, entity).is_some()) {
            game.own(store, entity, fields);
        }
    }
}

fn bits(ty: &LiveType, digests: &Digests) -> u64 {
    let fields = digests.fields().filter_map(|name| ty.record.position(name));
    fields.fold(0, |all, index| all | field_bit(index))
}

/// A template may leave fields for its heirs to fill, but an entity must end up whole.
pub fn check_complete(game: &Game, registry: &Registry, placed: &Placed) -> Vec<Mistake> {
    if placed.sort != Sort::Entity || game.world.get(game.stores.bases, placed.entity).is_none() {
        return vec![];
    }
    let held =
        registry.inherited_and_running().filter(|it| game.world.get(it.0, placed.entity).is_some());
    let problems = held.filter_map(|(_, ty)| incompleteness(game, ty, placed.entity));
    problems.map(|problem| (placed.line, problem)).collect()
}

/// What one component of an heir lacks, or which rule it breaks.
pub fn incompleteness(game: &Game, ty: &LiveType, entity: Entity) -> Option<String> {
    let (row, said) = (game.row(ty.store, entity)?, game.said_fields(ty.store, entity));
    // One that play has added is none of the files' business.
    let values = ty.record.decode(row).ok().filter(|_| said != 0)?;
    // A template keeps a value that it has ceased to say, which a new world would not have.
    let inherited = game.inherited_row(ty, entity).and_then(|it| ty.record.decode(&it).ok());
    let is_blank = |(index, field): &(usize, &Field)| {
        field.default.is_none()
            && said & field_bit(*index) == 0
            && (values[*index] == field.default_or_zero()
                || inherited.as_ref().is_some_and(|it| it[*index] == values[*index]))
    };
    match ty.record.fields.iter().enumerate().find(is_blank) {
        Some((_, field)) => Some(missing(ty, field)),
        None => ty.validator.check(row).err().map(|it| format!("`{}`: {it}", ty.short_name())),
    }
}

fn missing(ty: &LiveType, field: &Field) -> String {
    format!("`{}` needs a value for `{}`", ty.short_name(), field.name)
}

/// Replaces the bases that the file gave, and keeps any that play has added.
fn replace_bases(
    game: &mut Game,
    entity: Entity,
    old: &[Vec<Entity>; 3],
    new: &[Vec<Entity>; 3],
) -> Result<Vec<Changed>, String> {
    let Bases { templates, kinds, materials, .. } = game.get_host(entity).unwrap_or_default();
    let live = [templates, kinds, materials];
    let [templates, kinds, materials] = std::array::from_fn(|list| {
        let added =
            live[list].iter().filter(|base| !old[list].contains(base) && !new[list].contains(base));
        new[list].iter().chain(added).copied().filter(|&base| game.world.is_alive(base)).collect()
    });
    game.set_bases(entity, Bases::new(templates, kinds, materials))
}

fn unsay(
    game: &mut Game,
    registry: &Registry,
    entity: Entity,
    part: &Part,
    now: &LastWritten,
) -> Result<Vec<Changed>, String> {
    let inherits = game.get_host::<Bases>(entity).is_some();
    let revert = |game: &mut Game, store| {
        game.reshape(entity, Some(store), |game| game.disown(store, entity, None))
    };
    Ok(match part {
        Part::Bases(old) if bases_in(now).is_none() => {
            replace_bases(game, entity, old, &Default::default())?
        }
        Part::World(_) if !now.keys().any(|part| matches!(part, Part::World(_))) => {
            game.move_to_world(entity, game.main)?
        }
        Part::Tag(tag) if inherits && let Some(store) = game.world.tag_store(tag) => {
            revert(game, store)
        }
        Part::Component(name)
            if let Some(ty) = registry.type_named(name).filter(|ty| ty.kind == Kind::Component) =>
        {
            if inherits {
                revert(game, ty.store)
            } else {
                game.set(ty, entity, None)
            }
        }
        Part::Link(name, target) if let Some(ty) = registry.type_named(name) => match ty.kind {
            // The new link of an exclusive relation replaces this one, as a single move.
            Kind::Relation { exclusive: true, .. }
                if now.keys().any(|it| matches!(it, Part::Link(other, _) if other == name)) =>
            {
                vec![]
            }
            Kind::Relation { .. } => game.unlink(ty, entity, *target).into_iter().collect(),
            _ => vec![],
        },
        other => {
            match other {
                Part::Tag(tag) => _ = game.untag(entity, tag),
                Part::Authority(_) => game.set_authority(entity, None),
                Part::Paused => game.pause_world(entity, false)?,
                Part::System(key) => game.hold_system(entity, key, u64::MAX),
                _ => {}
            }
            vec![]
        }
    })
}

fn say(
    game: &mut Game,
    registry: &Registry,
    entity: Entity,
    statement: &Statement,
    before: &LastWritten,
) -> Result<Vec<Changed>, Mistake> {
    let nothing = |()| vec![];
    let done = match (&statement.part, statement.ty(registry)) {
        (Part::Bases(new), _) => {
            replace_bases(game, entity, bases_in(before).unwrap_or(&Default::default()), new)
        }
        (Part::World(world), _) if game.world.is_alive(*world) => {
            game.move_to_world(entity, *world)
        }
        (Part::Tag(tag), _) => game.tag(entity, tag).map(|()| {
            if let (Some(store), Some(_)) =
                (game.world.tag_store(tag), game.get_host::<Bases>(entity))
            {
                game.own(store, entity, 0);
            }
            vec![]
        }),
        (Part::Paused, _) => game.pause_world(entity, true).map(nothing),
        (Part::Authority(grant), _) => {
            game.set_authority(entity, Some(grant));
            Ok(vec![])
        }
        (Part::System(key), _) => {
            game.hold_system(entity, key, 0);
            Ok(vec![])
        }
        (Part::Link(_, target), Some(ty)) if game.world.is_alive(*target) => {
            let row = new_row(
                ty,
                statement,
                before.get(&statement.part),
                game.world.link_row(ty.store, entity, *target),
                None,
            )?;
            game.link(ty, entity, *target, &row).map(Vec::from_iter)
        }
        (Part::Component(_), Some(ty)) => {
            return say_component(game, entity, ty, statement, before.get(&statement.part));
        }
        _ => Ok(vec![]),
    };
    done.map_err(|problem| (statement.line, problem))
}

fn say_component(
    game: &mut Game,
    entity: Entity,
    ty: &LiveType,
    statement: &Statement,
    said: Option<&Digests>,
) -> Result<Vec<Changed>, Mistake> {
    if game.world.get(game.stores.bases, entity).is_none() {
        let row = new_row(ty, statement, said, game.row(ty.store, entity), None)?;
        return Ok(game.set(ty, entity, Some(&row)));
    }
    let (written, mut result) = (bits(ty, &statement.digests), Ok(()));
    let changed = game.reshape(entity, Some(ty.store), |game| {
        game.disown(ty.store, entity, Some(said.map_or(0, |said| bits(ty, said)) & !written));
        let live = game.row(ty.store, entity).map(<[u8]>::to_vec);
        let heir = Heir {
            inherited: game.inherited_row(ty, entity),
            is_template: game.is_template(entity),
        };
        result = new_row(ty, statement, said, live.as_deref(), Some(heir)).map(|row| {
            game.world.set(ty.store, entity, &row);
            game.own(ty.store, entity, written);
        });
    });
    result.map(|()| changed)
}

struct Heir {
    inherited: Option<Vec<u8>>,
    is_template: bool,
}

/// The live row with the edited fields. Where those cannot both hold, the file wins.
fn new_row(
    ty: &LiveType,
    statement: &Statement,
    said: Option<&Digests>,
    live: Option<&[u8]>,
    heir: Option<Heir>,
) -> Result<Vec<u8>, Mistake> {
    let (fields, line) = (&ty.record.fields, statement.line);
    let unfilled = fields
        .iter()
        .zip(&statement.values)
        .find(|(field, value)| value.is_none() && field.default.is_none());
    if let (Some((field, _)), None) = (unfilled, &heir) {
        return Err((line, missing(ty, field)));
    }
    let as_written = statement.over(ty, heir.as_ref().and_then(|heir| heir.inherited.as_deref()));
    let encode =
        |values: &[Value]| ty.record.encode(values).map_err(|error| (line, error.to_string()));
    let row = encode(&as_written)?;
    let is_left_to_heirs = |invalid: &Invalid| {
        heir.as_ref().is_some_and(|it| it.is_template) && !statement.digests.has(top_field(invalid))
    };
    if let Some(invalid) =
        ty.validator.check(&row).err().filter(|invalid| !is_left_to_heirs(invalid))
    {
        return Err((
            statement.line_of(ty, top_field(&invalid)),
            format!("`{}`: {invalid}", ty.short_name()),
        ));
    }
    let Some(mut merged) = live.and_then(|row| ty.record.decode(row).ok()) else { return Ok(row) };
    for (index, field) in fields.iter().enumerate() {
        if said.and_then(|said| said.get(&field.name)) != statement.digests.get(&field.name) {
            merged[index] = as_written[index].clone();
        }
    }
    Ok(Some(encode(&merged)?).filter(|merged| ty.validator.check(merged).is_ok()).unwrap_or(row))
}

fn top_field(invalid: &Invalid) -> &str {
    invalid.field.split('.').next().unwrap_or_default()
}
