//! The calls that `after` nodes have put off.

use mudhost_schema::{Encoding, Record, Value};
use serde::{Deserialize, Serialize};

use super::types;
use crate::{game::Game, registry::Registry};

#[derive(Serialize, Deserialize)]
pub struct Call {
    /// The tree's key.
    pub tree: String,
    /// The tree's parameters as they were.
    pub shape: Record,
    pub row: Vec<u8>,
}

/// Each with its key.
pub fn waiting_calls(game: &Game) -> impl Iterator<Item = (Vec<u8>, Call)> {
    let records = game.world.records(game.stores.later, &[]);
    records.filter_map(|(key, row)| Some((key.to_vec(), postcard::from_bytes(row).ok()?)))
}

/// The values in a stored [`Call`].
pub fn later_arguments(row: &[u8]) -> Option<Vec<Value>> {
    let Call { shape, row, .. } = postcard::from_bytes(row).ok()?;
    shape.decode(&row).ok()
}

/// Makes the calls of one tree calls of another.
pub fn redirect_later(game: &mut Game, from: &str, to: &str) {
    for (key, call) in waiting_calls(game).filter(|(_, it)| it.tree == from).collect::<Vec<_>>() {
        game.save(game.stores.later, &key, &Call { tree: to.into(), ..call });
    }
}

/// Runs the call under `key`. It waits while its pack is absent.
pub fn run_later(game: &mut Game, registry: &Registry, key: &[u8]) {
    let Some(Call { tree: name, shape, row }) = game.load(game.stores.later, key) else { return };
    if name.split(':').next().and_then(|pack| registry.pack(pack)).is_none() {
        return;
    }
    game.world.remove_record(game.stores.later, key);
    // The tree may have been edited since, so its parameters are matched by name.
    let call = registry.trees.named(&name).filter(|(_, tree)| tree.trigger.is_none()).and_then(
        |(index, tree)| {
            let (values, mut input) = (shape.decode(&row).ok()?, Vec::new());
            for (parameter, schema) in &tree.parameters {
                let given = shape
                    .position(parameter)
                    .filter(|&at| types::fits(&shape.fields[at].schema, schema))?;
                Encoding::Postcard
                    .write(schema, &types::convert(values[given].clone(), schema).ok()?, &mut input)
                    .ok()?;
            }
            Some((registry.tree_callback(index), input))
        },
    );
    match call {
        Some((id, input)) => _ = game.run(id, &input, &mut Vec::new()),
        None => game.notify_admins(&format!(
            "a delayed call of the tree `{name}` was dropped: the tree is gone, or has new params"
        )),
    }
}
