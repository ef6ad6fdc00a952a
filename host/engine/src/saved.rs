//! Reads the saved game, without its packs.

use mudhost_config::Folder;
use mudhost_content::Unexported;
use mudhost_journal::Saved;
use mudhost_platform::activity::Activity;
use mudhost_runtime::Game;

use crate::new_game;

pub fn unexported_edits(folder: &Folder) -> Result<Vec<Unexported>, String> {
    read_game(folder, |game| Unexported::all(game, game.operator))
}

pub(crate) fn read_game<T>(folder: &Folder, look: impl FnOnce(&Game) -> T) -> Result<T, String> {
    // A running game may finish a checkpoint between the reading of that and of the journal.
    let read = || Saved::read(&folder.state(), false);
    let saved = read().or_else(|_| read())?;
    let cannot = |error| format!("cannot make a scratch folder: {error}");
    let scratch = tempfile::tempdir().map_err(cannot)?;
    let (activity, _) = Activity::take_over(&scratch.path().join("activity")).map_err(cannot)?;
    Ok(look(&new_game(saved.world, saved.clock, activity, [0; 32])))
}
