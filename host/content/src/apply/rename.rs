//! Moves what the world has under an old key to the entry that has taken its place.

use mudhost_link::is_data_component;
use mudhost_model::Toml;
use mudhost_pack_api::{Entity, Key};
use mudhost_runtime::Game;

use crate::{
    entries::{self, EntryId, renames::former_names},
    statements::{LastWritten, Part},
    stores::{DECLARED, FORMER_NAMES, LAST_WRITTEN},
};

/// Carries out those that are [due](entries::renames::due). It comes before the new registry is
/// built, which would take a renamed component for a new one.
pub fn apply(game: &mut Game, pack: &str, renames: &[(String, String)]) {
    let has_declared = renames.iter().any(|(from, _)| from.contains('.'));
    let mut declared =
        if has_declared { entries::declared(game, pack) } else { Default::default() };
    let full = |name: &str| format!("{pack}:{name}");
    for (from, to) in renames {
        match from.split_once('.').zip(to.split_once('.')) {
            Some((("tree", from), (_, to))) => {
                declared.trees.retain(|it| it.name != from);
                entries::move_entry(game, &EntryId::new(pack, "tree", from), to);
                game.redirect_delayed_calls(&full(from), &full(to));
            }
            Some(((_, from), (_, to))) => {
                declared.components.retain(|it| it.name != from);
                rename_component(game, pack, from, to);
            }
            None => rename_entity(game, pack, from, to),
        }
        let mut former = former_names(game, &full(from));
        former.insert(from.clone());
        former.remove(to);
        game.world.remove_record(FORMER_NAMES.of(game), full(from).as_bytes());
        game.save(FORMER_NAMES.of(game), full(to).as_bytes(), &former);
    }
    if has_declared {
        game.save(DECLARED.of(game), pack.as_bytes(), &declared);
    }
}

fn rename_entity(game: &mut Game, pack: &str, from: &str, to: &str) {
    let (stores, old, new) = (game.stores, format!("{pack}:{from}"), format!("{pack}:{to}"));
    for section in ["entity", "template", "world"] {
        entries::move_entry(game, &EntryId::new(pack, section, from), to);
    }
    rename_zone(game, &old, &new);
    game.world.move_record(stores.keys, old.as_bytes(), new.as_bytes());
    game.world.move_record(LAST_WRITTEN.of(game), old.as_bytes(), new.as_bytes());
    let mut bearers = Vec::from_iter(game.keyed_entity(&new));
    for world in game.world.entities_with(stores.world_state).collect::<Vec<_>>() {
        let [old, new] = [&old, &new].map(|key| Game::copy_key(world, key));
        bearers.extend(game.load::<Entity>(stores.copies, &old));
        game.world.move_record(stores.copies, &old, &new);
    }
    bearers.into_iter().for_each(|entity| game.set_host(entity, &Key::new(new.clone())));
}

fn rename_component(game: &mut Game, pack: &str, from: &str, to: &str) {
    let (old, new) = (format!("{pack}:{from}"), format!("{pack}:{to}"));
    if !move_rows(game, &old, &new) {
        return;
    }
    // Otherwise each entry would seem to say it for the first time, over what play has changed.
    for key in game.keys(LAST_WRITTEN.of(game), "") {
        let mut said: LastWritten =
            game.load(LAST_WRITTEN.of(game), key.as_bytes()).unwrap_or_default();
        let Some(digests) = said.remove(&Part::Component(old.clone())) else { continue };
        said.insert(Part::Component(new.clone()), digests);
        game.save(LAST_WRITTEN.of(game), key.as_bytes(), &said);
        let Some(id) = game.keyed_entity(&key).and_then(|it| EntryId::of(game, it)) else {
            continue;
        };
        entries::respell(game, &id, |entry| {
            let Toml::Table(members) = &mut entry.value else { return };
            for (name, _) in members.iter_mut().filter(|(name, _)| *name == from || *name == old) {
                *name = if *name == old { new.clone() } else { to.into() };
            }
        });
    }
}

/// Moves the rows of a component that data files declare. False, with nothing done, if the new
/// name is that of a library's type.
fn move_rows(game: &mut Game, old: &str, new: &str) -> bool {
    let taken = game.world.record(game.stores.types, new.as_bytes());
    if taken.is_some_and(|record| !is_data_component(record)) {
        return false;
    }
    game.world.move_record(game.stores.types, old.as_bytes(), new.as_bytes());
    for suffix in ["", " own"] {
        let Some(from) = game.world.store(&[old, suffix].concat()) else { continue };
        let (layout, mut rows) = (game.world.layout(from), Vec::new());
        rows.extend(
            game.world
                .entities_with(from)
                .filter_map(|it| Some((it, game.world.get(from, it)?.to_vec()))),
        );
        let to = game.world.define(&[new, suffix].concat(), layout);
        game.world.reset(to, layout);
        game.world.reset(from, layout);
        game.world.set_many(to, rows.iter().map(|(entity, row)| (*entity, &row[..])));
    }
    true
}

/// Grants follow a zone to its new key, and so do the keys that were deleted in it.
fn rename_zone(game: &mut Game, old: &str, new: &str) {
    if !game.is_zone(old) {
        return;
    }
    for key in game.zone_members(old).collect::<Vec<_>>() {
        game.record_zone(&key, Some(new), false);
    }
    for holder in game.world.entities_with(game.stores.grants).collect::<Vec<_>>() {
        let mut grants = game.grants(holder);
        if let Some(grant) = grants.zones.iter_mut().find(|it| *it == old) {
            *grant = new.into();
            game.save_on(game.stores.grants, holder, &grants);
        }
    }
}
