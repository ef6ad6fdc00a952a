//! Moves what the world has under an old key to the entry that has taken its place.

use std::collections::BTreeSet;

use mudhost_pack_api::{Entity, Key};

use super::{
    Content, Declared, Toml,
    intent::listed,
    statements::{Part, Said},
};
use crate::{
    editing::{self, EntryId},
    game::Game,
    registry, trees,
};

/// The renames that some files ask of the world, each from and to, as [`listed`] gives names.
///
/// The world remembers the other names that a thing has had. So files from before a rename, as in
/// an older branch, rename it back.
pub fn due(game: &Game, pack: &str, content: &Content) -> Vec<(String, String)> {
    let prefix = format!("{pack}:");
    let stated = content.renames().map(|it| (it.from.clone(), it.to.clone()));
    let remembered = game.keys(game.stores.former_names, &prefix).into_iter().flat_map(|key| {
        let now = key[prefix.len()..].to_string();
        former_names(game, &key).into_iter().map(move |former| (now.clone(), former))
    });
    let mut renames: Vec<_> = stated.chain(remembered).collect();
    if renames.is_empty() {
        return renames;
    }
    let (places, declared) = (content.places(), Declared::stored(game, pack).names());
    let exists = |name: &String| {
        declared.contains(name) || game.keyed_entity(&format!("{prefix}{name}")).is_some()
    };
    let mut taken = BTreeSet::new();
    renames.retain(|(from, to)| {
        let is_due = exists(from) && !places.contains_key(from);
        let is_wanted = !exists(to) && places.contains_key(to);
        let is_first = !taken.contains(from) && !taken.contains(to);
        (is_due && is_wanted && is_first)
            .then(|| taken.extend([from.clone(), to.clone()]))
            .is_some()
    });
    renames
}

fn former_names(game: &Game, key: &str) -> BTreeSet<String> {
    game.load(game.stores.former_names, key.as_bytes()).unwrap_or_default()
}

/// Carries out those that are [`due`], and returns them. It comes before the new registry is
/// built, which would take a renamed component for a new one.
pub fn apply(game: &mut Game, pack: &str, content: &Content) -> Vec<(String, String)> {
    let (renames, mut declared) = (due(game, pack, content), Declared::stored(game, pack));
    let full = |name: &str| format!("{pack}:{name}");
    for (from, to) in &renames {
        match from.split_once('.').zip(to.split_once('.')) {
            Some((("tree", from), (_, to))) => {
                declared.trees.retain(|it| it.name != from);
                editing::move_entry(game, &EntryId::new(pack, "tree", from), to);
                trees::redirect_later(game, &full(from), &full(to));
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
        game.world.remove_record(game.stores.former_names, full(from).as_bytes());
        game.save(game.stores.former_names, full(to).as_bytes(), &former);
    }
    if !renames.is_empty() {
        game.save(game.stores.declared, pack.as_bytes(), &declared);
    }
    renames
}

fn rename_entity(game: &mut Game, pack: &str, from: &str, to: &str) {
    let (stores, old, new) = (game.stores, format!("{pack}:{from}"), format!("{pack}:{to}"));
    for section in ["entity", "template", "world"] {
        editing::move_entry(game, &EntryId::new(pack, section, from), to);
    }
    game.move_record(stores.keys, old.as_bytes(), new.as_bytes());
    game.move_record(stores.content, old.as_bytes(), new.as_bytes());
    let mut bearers = Vec::from_iter(game.keyed_entity(&new));
    for world in game.world.entities_with(stores.realm).collect::<Vec<_>>() {
        let [old, new] = [&old, &new].map(|key| Game::copy_key(world, key));
        bearers.extend(game.load::<Entity>(stores.copies, &old));
        game.move_record(stores.copies, &old, &new);
    }
    bearers.into_iter().for_each(|entity| game.set_host(entity, &Key::new(new.clone())));
}

fn rename_component(game: &mut Game, pack: &str, from: &str, to: &str) {
    let (old, new) = (format!("{pack}:{from}"), format!("{pack}:{to}"));
    if !registry::rename_data_component(game, &old, &new) {
        return;
    }
    // Otherwise each entry would seem to say it for the first time, over what play has changed.
    for key in game.keys(game.stores.content, "") {
        let mut said: Said = game.load(game.stores.content, key.as_bytes()).unwrap_or_default();
        let Some(digests) = said.remove(&Part::Component(old.clone())) else { continue };
        said.insert(Part::Component(new.clone()), digests);
        game.save(game.stores.content, key.as_bytes(), &said);
        let Some(id) = game.keyed_entity(&key).and_then(|it| EntryId::of(game, it)) else {
            continue;
        };
        editing::respell(game, &id, |entry| {
            let Toml::Table(members) = &mut entry.value else { return };
            for (name, _) in members.iter_mut().filter(|(name, _)| *name == from || *name == old) {
                *name = if *name == old { new.clone() } else { to.into() };
            }
        });
    }
}

impl Declared {
    /// As the world last took it from a pack's files.
    pub fn stored(game: &Game, pack: &str) -> Self {
        game.load(game.stores.declared, pack.as_bytes()).unwrap_or_default()
    }

    fn names(&self) -> BTreeSet<String> {
        let trees = self.trees.iter().map(|it| listed("tree", &it.name));
        trees.chain(self.components.iter().map(|it| listed("component", &it.name))).collect()
    }
}
