//! Keeps private lines and values out of a replay's results, unless `--private` asks for them.

use std::io;

use mudhost_engine::Replayed;
use mudhost_journal::{Cause, Turn};
use mudhost_model::{Fault, PRIVATE};
use mudhost_runtime::{Game, Use};
use mudhost_wire::{Input, Output};

use super::ReplayContext;

impl ReplayContext<'_> {
    pub(crate) fn hides(&self, turn: &Turn) -> bool {
        turn.flags.private && !self.shows_private
    }

    /// Hides a transaction that was private as it was recorded, or as it came out. Says if it did.
    pub(crate) fn hide_if_private(&self, recorded: &mut Turn, played: &mut Replayed) -> bool {
        let is_hidden = self.hides(recorded) || self.hides(&played.turn);
        if is_hidden {
            hide_turn(recorded);
            hide_turn(&mut played.turn);
            hide_outputs(&mut played.outputs, PRIVATE);
        }
        is_hidden
    }

    /// A data file as it is to be written beside such a world.
    pub(crate) fn strip_file(&self, game: &Game, text: &str) -> io::Result<String> {
        match self.shows_private {
            true => Ok(text.into()),
            false => {
                mudhost_content::privacy::remove_from_file(game, text).map_err(io::Error::other)
            }
        }
    }

    /// For a world that is to be written out. Returns a line on what it left out, if anything.
    pub(crate) fn strip(&self, game: &mut Game) -> String {
        let removed = if self.shows_private {
            vec![]
        } else {
            mudhost_content::privacy::remove_from_entries(game);
            remove_private_values(game)
        };
        if removed.is_empty() {
            return String::new();
        }
        format!("\nPrivate values are left out, unless you add --private: {}.", removed.join(", "))
    }
}

/// Returns the names of the types that had values.
fn remove_private_values(game: &mut Game) -> Vec<String> {
    let registry = game.registry.clone();
    let held = registry.stored_types().filter(|ty| ty.is_private() && game.world.len(ty.store) > 0);
    let types: Vec<_> = held.collect();
    // These may keep earlier values.
    let copies = [
        mudhost_console::stores::UNDO,
        mudhost_console::stores::UNDO_NOTES,
        mudhost_console::stores::RESTORING,
        mudhost_content::stores::WITHDRAWN,
    ];
    for store in types.iter().map(|ty| ty.store).chain(copies.map(|store| store.of(game))) {
        game.world.reset(store, game.world.layout(store));
    }
    game.drop_private_scripts();
    // Such a line may hold the value that it set.
    let looks = game.world.records(game.stores.audit, &[Use::Private as u8]);
    for key in looks.map(|(key, _)| key.to_vec()).collect::<Vec<_>>() {
        game.world.remove_record(game.stores.audit, &key);
    }
    types.iter().map(|ty| ty.name.clone()).collect()
}

pub fn hide_turn(turn: &mut Turn) {
    if let Cause::Gateway {
        input:
            Input::Line { line, .. }
            | Input::Tool { line, .. }
            | Input::ToolLine { line, .. }
            | Input::Console { line }
            | Input::Action { args: line, .. },
        ..
    } = &mut turn.cause
    {
        *line = PRIVATE.into();
    }
    turn.faults.iter_mut().for_each(Fault::hide_message);
}

/// Leaves `words` once for each player who was told anything.
pub fn hide_outputs(outputs: &mut Vec<Output>, words: &str) {
    let told = outputs.iter().filter_map(|output| match output {
        Output::Text { session, .. } | Output::Prompt { session, prompt: Some(_) } => {
            Some(*session)
        }
        _ => None,
    });
    let told: std::collections::BTreeSet<_> = told.collect();
    *outputs =
        told.into_iter().map(|session| Output::Text { session, text: words.into() }).collect();
}
