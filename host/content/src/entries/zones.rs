//! What entries say of zones: `zone`, and on a zone's own entry `closed`.
//!
//! A tree may have the same key as an entity, and the two are then in one zone.

use mudhost_model::{
    Node, Toml,
    data::{CLOSED, ZONE},
};
use mudhost_pack_api::Entity;
use mudhost_runtime::Game;

use super::{Definition, EntryId, definition};
use crate::stores::ABSENT;

/// Those of the entry of an entity, a template or a world, and then that of a tree.
fn namesakes(id: &EntryId) -> [EntryId; 4] {
    ["entity", "template", "world", "tree"].map(|section| EntryId::new(&id.pack, section, &id.name))
}

/// The whole key of the zone that an entry of `pack` states.
pub fn stated_in(pack: &str, entry: &Node) -> Option<String> {
    let zone = entry.get(ZONE)?.as_str()?;
    Some(if zone.contains(':') { zone.into() } else { [pack, ":", zone].concat() })
}

pub fn says_closed(entry: &Node) -> bool {
    entry.get(CLOSED).is_some_and(|it| it.value == Toml::Bool(true))
}

/// Whether a key has an entry or a tree, or had one that may yet come back.
pub fn is_key_known(game: &Game, id: &EntryId) -> bool {
    let key = id.key();
    game.stated_zone(&key).is_some()
        || game.world.record(ABSENT.of(game), key.as_bytes()).is_some()
        || namesakes(id).iter().any(|it| Definition::of(game, it).is_some())
}

fn is_defined(game: &Game, id: &EntryId) -> bool {
    namesakes(id).iter().any(|it| definition(game, it).is_some())
}

/// Only an admin moves an entry between zones, or makes, deletes, closes or opens a zone. Anybody
/// else puts a new entry in a zone of their own.
pub(super) fn check_allowed(
    game: &Game,
    actor: Entity,
    id: &EntryId,
    new: Option<&Node>,
) -> Result<(), String> {
    let (rank, key) = (game.rank(actor), id.key());
    if rank.is_admin() {
        return Ok(());
    }
    let old = definition(game, id);
    let Some(new) = new else {
        return match game.is_zone(&key) && !id.is_tree() {
            true => Err(format!("`{key}` is a zone, which only an admin can delete.")),
            false => Ok(()),
        };
    };
    let zone = stated_in(&id.pack, new);
    let is_moved = match &old {
        Some(old) => stated_in(&id.pack, old) != zone,
        None => is_key_known(game, id) && game.stated_zone(&key) != zone.as_deref(),
    };
    match zone {
        _ if says_closed(new) != old.as_ref().is_some_and(says_closed) => {
            Err("Only an admin can close or open a zone.".into())
        }
        // One that states no zone is in that of its namesake.
        None if old.is_none() && is_moved && is_defined(game, id) => Ok(()),
        _ if is_moved => Err(format!("Only an admin can change the zone of `{key}`.")),
        Some(zone) if old.is_none() && !game.is_zone(&zone) => {
            Err(format!("There is no zone `{zone}`. `@zone` lists yours."))
        }
        Some(zone) if old.is_none() => game.check_may_edit(actor, &zone),
        _ => Ok(()),
    }
}

/// Tells the runtime what is now said under an entry's key.
pub(super) fn refresh(game: &mut Game, id: &EntryId) {
    let entries: Vec<_> = namesakes(id).iter().filter_map(|it| definition(game, it)).collect();
    let key = id.key();
    let zone = match entries.is_empty() {
        true => game.stated_zone(&key).map(String::from),
        false => entries.iter().find_map(|entry| stated_in(&id.pack, entry)),
    };
    game.record_zone(&key, zone.as_deref(), entries.iter().any(says_closed));
}

/// Finds what is wrong with an entry's zone, once all entries have been written. A zone that does
/// not exist is reported like any other missing key.
pub fn check(game: &Game, id: &EntryId) -> Result<(), String> {
    let key = id.key();
    let zone = game.stated_zone(&key);
    if game.is_closed(&key) && zone != Some(&key) {
        return Err(format!(
            "`{CLOSED}` is for a zone's own entry; to make this one a zone, add {ZONE} = \"{}\"",
            id.name
        ));
    }
    let Some((zone, entity)) = zone.and_then(|zone| Some((zone, game.keyed_entity(zone)?))) else {
        return Ok(());
    };
    let is_left = |key: &String| {
        key.split_once(':')
            .is_some_and(|(pack, name)| is_defined(game, &EntryId::new(pack, "", name)))
    };
    let tree = definition(game, &EntryId::new(&id.pack, "tree", &id.name));
    if zone.split_once(':').is_none_or(|(pack, _)| pack != id.pack) {
        Err(format!("`{ZONE}` takes an entity of this pack, and not `{zone}`"))
    } else if game.is_template(entity) || game.is_world(entity) {
        Err(format!("`{ZONE}` takes an entity, and `{zone}` is a template or a world"))
    } else if let Some(outer) = game.stated_zone(zone).filter(|outer| *outer != zone) {
        Err(format!("`{zone}` is in the zone `{outer}`, so it cannot be a zone itself"))
    } else if zone != key
        && let Some(member) = game.zone_members(&key).find(is_left)
    {
        Err(format!("`{key}` is the zone of `{member}`, so it cannot be in another"))
    } else if let Some(other) = tree.and_then(|it| stated_in(&id.pack, &it)).filter(|it| it != zone)
    {
        Err(format!(
            "`{key}` is in the zone `{zone}`, and its tree of the same key is in `{other}`; give them one zone, or two keys"
        ))
    } else {
        Ok(())
    }
}
