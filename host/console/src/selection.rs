//! What `it` means.
//!
//! A character has one selection. A tool session also keeps what it last selected or was shown, so
//! that a selection made in another window does not change what its lines act on.

use mudhost_pack_api::Entity;
use mudhost_runtime::Game;

use crate::stores::{SELECTION, TOOL_SELECTIONS};

const MAX_SELECTED: usize = 10_000;
/// For each character. The world does not hear when a session ends, so the oldest make way.
const TOOLS_KEPT: usize = 64;

pub fn selection(game: &Game, actor: Entity) -> Vec<Entity> {
    let own = tool_key(game, actor).and_then(|key| game.load(TOOL_SELECTIONS.of(game), &key));
    own.map_or_else(|| shared(game, actor), |own| living(game, own))
}

pub fn select(game: &mut Game, actor: Entity, entities: &[Entity]) -> Result<(), String> {
    if entities.len() > MAX_SELECTED {
        return Err(format!(
            "That is {} things, and {MAX_SELECTED} can be selected.",
            entities.len()
        ));
    }
    game.save_on(SELECTION.of(game), actor, &entities);
    if let Some(key) = tool_key(game, actor) {
        let table = TOOL_SELECTIONS.of(game);
        let mut others = game.keys(table, &format!("{actor} "));
        others.retain(|it| it.as_bytes() != key);
        for old in others.iter().rev().skip(TOOLS_KEPT - 1) {
            game.world.remove_record(table, old.as_bytes());
        }
        game.save(table, &key, &entities);
    }
    Ok(())
}

/// The character's selection, in whichever window it was made.
pub fn shared(game: &Game, actor: Entity) -> Vec<Entity> {
    living(game, game.load_on(SELECTION.of(game), actor).unwrap_or_default())
}

/// A new gateway numbers its sessions afresh.
pub fn forget_tool_selections(game: &mut Game) {
    game.remove_keys(TOOL_SELECTIONS.of(game), "");
}

fn tool_key(game: &Game, actor: Entity) -> Option<Vec<u8>> {
    game.tool_session(actor).map(|session| format!("{actor} {:020}", session.0).into())
}

fn living(game: &Game, mut entities: Vec<Entity>) -> Vec<Entity> {
    entities.retain(|&entity| game.world.is_alive(entity));
    entities
}
