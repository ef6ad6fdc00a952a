//! Which entries have a new name.

use std::{cell::LazyCell, collections::BTreeSet};

use mudhost_model::{Content, data::intent::listed};
use mudhost_runtime::Game;

use super::declared;
use crate::stores::FORMER_NAMES;

/// The renames that some files ask of the world, each from and to, as [`listed`] gives names.
///
/// The world remembers the other names that a thing has had. So files from before a rename, as in
/// an older branch, rename it back.
pub fn due(game: &Game, pack: &str, content: &Content) -> Vec<(String, String)> {
    let prefix = format!("{pack}:");
    let stated = content.renames().map(|it| (it.from.clone(), it.to.clone()));
    let remembered = game.keys(FORMER_NAMES.of(game), &prefix).into_iter().flat_map(|key| {
        let now = key[prefix.len()..].to_string();
        former_names(game, &key).into_iter().map(move |former| (now.clone(), former))
    });
    let mut renames: Vec<_> = stated.chain(remembered).collect();
    let declared = LazyCell::new(|| {
        let declared = declared(game, pack);
        let trees = declared.trees.iter().map(|it| listed("tree", &it.name));
        let components = declared.components.iter().map(|it| listed("component", &it.name));
        trees.chain(components).collect::<BTreeSet<_>>()
    });
    let exists = |name: &String| match name.contains('.') {
        true => declared.contains(name),
        false => game.keyed_entity(&format!("{prefix}{name}")).is_some(),
    };
    let mut taken = BTreeSet::new();
    renames.retain(|(from, to)| {
        let is_due = exists(from) && content.place_of(from).is_none();
        let is_wanted = is_due && !exists(to) && content.place_of(to).is_some();
        let is_first = !taken.contains(from) && !taken.contains(to);
        (is_wanted && is_first).then(|| taken.extend([from.clone(), to.clone()])).is_some()
    });
    renames
}

pub fn former_names(game: &Game, key: &str) -> BTreeSet<String> {
    game.load(FORMER_NAMES.of(game), key.as_bytes()).unwrap_or_default()
}
