//! Takes private values out of the entries, for a copy of the world that others may be given.

use mudhost_model::{Node, data::Sort, nodes};
use mudhost_runtime::Game;
use toml_edit::{DocumentMut, Item};

use crate::{
    entries::{EntryId, respell},
    statements::{LastWritten, Part},
    stores::{EDITS, FILED, LAST_WRITTEN},
};

/// The private types, by each name that an entry may use.
fn private_names(game: &Game) -> Vec<String> {
    let types = game.registry.stored_types().filter(|ty| ty.is_private());
    types.flat_map(|ty| [ty.name.clone(), ty.short_name().into()]).collect()
}

pub fn remove_from_entries(game: &mut Game) {
    let names = private_names(game);
    let remove = |node: &mut Node| names.iter().for_each(|name| nodes::put(node, &[name], None));
    for record in [FILED, EDITS].map(|table| game.keys(table.of(game), "")).concat() {
        if let Some(id) = EntryId::from_record(record.as_bytes()).filter(|id| !id.is_tree()) {
            respell(game, &id, remove);
        }
    }
    // A short value could be found from its digest.
    for key in game.keys(LAST_WRITTEN.of(game), "") {
        let mut said: LastWritten =
            game.load(LAST_WRITTEN.of(game), key.as_bytes()).unwrap_or_default();
        said.retain(|part, _| {
            !matches!(part, Part::Component(name) | Part::Link(name, _) if names.contains(name))
        });
        game.save(LAST_WRITTEN.of(game), key.as_bytes(), &said);
    }
}

/// The text of a data file that has loaded, without the private values of its entries.
pub fn remove_from_file(game: &Game, text: &str) -> Result<String, toml_edit::TomlError> {
    let (names, mut file) = (private_names(game), text.parse::<DocumentMut>()?);
    let mut has_any = false;
    for sort in [Sort::Entity, Sort::Template, Sort::World] {
        let section = file.get_mut(sort.section()).and_then(Item::as_table_like_mut);
        for (_, entry) in section.into_iter().flat_map(|it| it.iter_mut()) {
            let Some(table) = entry.as_table_like_mut() else { continue };
            let count = names.iter().filter_map(|name| table.remove(name)).count();
            has_any |= count > 0;
            // An entry that said nothing else is still to be there.
            if count > 0 && table.is_empty() {
                *entry = toml_edit::value(toml_edit::InlineTable::new());
            }
        }
    }
    Ok(if has_any { file.to_string() } else { text.into() })
}
