//! Gives one entity the templates, components, tags and links that it had.

use std::collections::{BTreeMap, BTreeSet};

use mudhost_link::LiveType;
use mudhost_pack_api::{
    Bases, Entity,
    abi::description::{Kind, Mark},
};
use mudhost_runtime::{Changed, Game};
use mudhost_world::{Layout, RowKey};

use super::{
    Choice,
    extract::{Link, Thing},
    rows::{Rows, TimerId, for_each_timer_id, is_containment, stored_type},
};

pub fn write_link(
    game: &mut Game,
    rows: &mut Rows,
    source: Entity,
    link: &Link,
    target: Entity,
) -> Result<Option<Changed>, String> {
    let registry = game.registry.clone();
    let Some(ty) = rows.ty(&registry, &link.relation) else { return Ok(None) };
    let linked = match rows.row(game, ty, RowKey::Link { source, target }, &link.row) {
        Some(row) => game.link(ty, source, target, &row),
        None => Err(format!("`{}` no longer fits", ty.name)),
    };
    match linked {
        Err(why) if is_containment(ty) => {
            Err(format!("{} cannot be put back: {why}.", game.label(source)))
        }
        Err(why) => {
            rows.notes.insert(format!("A link of {} is left out: {why}.", game.handle_of(source)));
            Ok(None)
        }
        linked => linked,
    }
}

/// Gives an entity the bases that it had, as far as they remain.
fn write_bases(game: &mut Game, rows: &mut Rows, thing: &Thing) -> Result<Vec<Changed>, String> {
    let [templates, kinds, materials] = thing.bases.each_ref().map(|list| {
        let remaining = list.iter().filter_map(|old| {
            let now = rows.now.get(old).copied().filter(|&it| game.is_template(it));
            if now.is_none() {
                let key = rows.extract.identities.get(old).and_then(|it| it.key.clone());
                let key = key.unwrap_or_else(|| old.to_string());
                rows.notes.insert(format!(
                    "The template `{key}` is gone. What had it keeps the values that it gave."
                ));
            }
            now
        });
        remaining.collect()
    });
    let (entity, bases) = (rows.now[&thing.entity], Bases::new(templates, kinds, materials));
    // What a builder made it inherit must not come back with the owner's authority.
    thing.authority.iter().for_each(|grant| game.set_authority(entity, Some(grant)));
    let is_same = game.get_host::<Bases>(entity).unwrap_or_default() == bases;
    if is_same { Ok(vec![]) } else { game.set_bases(entity, bases) }
}

/// Writes one component or tag that a thing had, or had put off.
fn write_value(
    game: &mut Game,
    rows: &mut Rows,
    thing: &Thing,
    name: &str,
) -> Result<Vec<Changed>, String> {
    let (entity, held, registry) =
        (rows.now[&thing.entity], &thing.values[name], game.registry.clone());
    let bases = game.bases(entity);
    let has_its_bases = thing
        .bases
        .iter()
        .flatten()
        .all(|old| rows.now.get(old).is_some_and(|it| bases.contains(it)));
    if let Some(tag) = name.strip_prefix("tag:") {
        match (&held.row, &held.own_fields) {
            (None, _) => _ = game.untag(entity, tag),
            (_, Some(_)) if has_its_bases && !bases.iter().any(|&it| game.has_tag(it, tag)) => {}
            _ => game.tag(entity, tag)?,
        }
        return Ok(vec![]);
    }
    let Some(ty) = rows.ty(&registry, name).filter(|ty| ty.kind == Kind::Component) else {
        return Ok(vec![]);
    };
    Ok(match rows.component(game, ty, entity, held, has_its_bases) {
        None if held.row.is_some() => vec![],
        row => game.set(ty, entity, row.as_deref()),
    })
}

pub fn write_thing(
    game: &mut Game,
    rows: &mut Rows,
    thing: &Thing,
) -> Result<Vec<Changed>, String> {
    let (entity, registry) = (rows.now[&thing.entity], game.registry.clone());
    let has_entry = game.own_key(entity).is_some();
    let mut changed = if has_entry { vec![] } else { write_bases(game, rows, thing)? };
    for name in thing.values.keys() {
        changed.extend(write_value(game, rows, thing, name)?);
    }
    for link in &thing.links {
        // Its place has long since been stocked again.
        let is_stock =
            rows.ty(&registry, &link.relation).is_none_or(|ty| ty.marks.contains(&Mark::Stock));
        if let Some(&target) = rows.now.get(&link.target).filter(|_| !is_stock) {
            changed.extend(write_link(game, rows, entity, link, target)?);
        }
    }
    for (handler, row) in &thing.attachments {
        if registry.callbacks.iter().any(|it| it.key == *handler) {
            let store = game.world.define(handler, Layout::Column { width: None });
            game.world.set(store, entity, row);
        }
    }
    Ok(changed)
}

fn timers_held(game: &Game, player: Entity) -> BTreeSet<TimerId> {
    let components = game.registry.stored_types().filter(|ty| ty.kind == Kind::Component);
    let values = components.filter_map(|ty| ty.record.decode(game.row(ty.store, player)?).ok());
    let mut ids = BTreeSet::new();
    values.flatten().for_each(|mut it| for_each_timer_id(&mut it, &mut |id| _ = ids.insert(*id)));
    ids
}

/// The host's own components and stores are never written: the role, grants, a mute and the like.
pub fn write_character(
    game: &mut Game,
    rows: &mut Rows,
    player: Entity,
    choice: &Choice,
) -> Result<Vec<Changed>, String> {
    let (extract, registry, mut changed) = (rows.extract, game.registry.clone(), Vec::new());
    let (old, timers) = (&extract.things[0], timers_held(game, player));
    if choice.is_whole {
        changed = write_bases(game, rows, old)?;
        let tags: Vec<_> =
            game.world.tag_stores().map(|it| game.world.name(it).to_string()).collect();
        for tag in
            tags.iter().filter(|it| !old.values.contains_key(*it)).map(|it| &it["tag:".len()..])
        {
            if !game.bases(player).into_iter().any(|base| game.has_tag(base, tag)) {
                game.untag(player, tag);
            }
        }
        for name in old.values.keys().filter(|it| stored_type(&registry, it).is_none()) {
            changed.extend(write_value(game, rows, old, name)?);
        }
    }
    for ty in registry.stored_types().filter(|ty| ty.owner() != "host" && !is_containment(ty)) {
        let is_named = choice.types.contains(&ty.name);
        let has_now = match ty.kind {
            Kind::Component => game.row(ty.store, player).is_some(),
            Kind::Relation { .. } => game.world.targets(ty.store, player).next().is_some(),
            _ => continue,
        };
        // The past says nothing of a type that has come since.
        if !(is_named || choice.is_whole && extract.types.contains_key(&ty.name)) {
            continue;
        }
        // Nobody can be shown what would be lost, such as the letters that have come since.
        if !is_named && ty.is_private() && has_now {
            let name = ty.short_name();
            rows.notes
                .insert(format!("`{name}` is private, and stays as it is unless it is named."));
            continue;
        }
        changed.extend(match ty.kind {
            Kind::Relation { .. } => write_links(game, rows, ty, player, is_named)?,
            _ if old.values.contains_key(&ty.name) => write_value(game, rows, old, &ty.name)?,
            _ => game.set(ty, player, game.inherited_row(ty, player).as_deref()),
        });
    }
    // Those that only the replaced values knew would run on beside the restored ones.
    for (due, serial) in timers.difference(&timers_held(game, player)) {
        for ty in registry.stored_types().filter(|ty| ty.kind == Kind::Timer) {
            game.cancel_timer(ty.store, *due, *serial);
        }
    }
    Ok(changed)
}

/// A link to another character or to a passing thing, such as a group or a foe, is of the moment.
/// It stays as it is now, unless its relation `is_named`.
fn write_links(
    game: &mut Game,
    rows: &mut Rows,
    ty: &LiveType,
    player: Entity,
    is_named: bool,
) -> Result<Vec<Changed>, String> {
    let is_lasting = |it| {
        is_named || game.own_key(it).is_some() || it != player && game.carrier(it) == Some(player)
    };
    let old = rows.extract.things[0].links.iter().filter(|it| it.relation == ty.name);
    let old = old.filter_map(|link| Some((*rows.now.get(&link.target)?, link)));
    let wanted: BTreeMap<_, _> = old.filter(|it| is_lasting(it.0)).collect();
    let present = game.world.targets(ty.store, player);
    let going: Vec<_> = present.filter(|it| is_lasting(*it) && !wanted.contains_key(it)).collect();
    let mut changed: Vec<_> =
        going.into_iter().filter_map(|it| game.unlink(ty, player, it)).collect();
    for (target, link) in wanted {
        changed.extend(write_link(game, rows, player, link, target)?);
    }
    Ok(changed)
}
