//! Reads the save of a game that is not running.

use mudhost_config::Folder;
use mudhost_content::Unexported;
use mudhost_journal::Saved;
use mudhost_platform::activity::Activity;

use crate::new_game;

pub fn unexported_edits(folder: &Folder) -> Result<Vec<Unexported>, String> {
    let saved = Saved::read(&folder.state(), false)?;
    let cannot = |error| format!("cannot make a scratch folder: {error}");
    let scratch = tempfile::tempdir().map_err(cannot)?;
    let (activity, _) = Activity::take_over(&scratch.path().join("activity")).map_err(cannot)?;
    let game = new_game(saved.world, saved.clock, activity, [0; 32]);
    Ok(Unexported::all(&game, game.operator))
}
