//! Tries a folder's files on a copy of its saved world, whether or not the game is running.

use std::{os::unix::fs::symlink, path::Path, rc::Rc};

use mudhost_config::{Config, Folder};
use mudhost_deploy::{FolderScan, Hooks, Packs};
use mudhost_journal::Saved;
use mudhost_native::kept_path;
use mudhost_platform::activity::Activity;

use crate::new_game;

/// Returns the packs as they are after the swap. `builds` has the scan's libraries.
pub fn try_files(
    folder: &Folder,
    config: &Config,
    activity: Activity,
    builds: &Path,
    scan: FolderScan,
) -> Result<Packs, String> {
    let mut config = config.clone();
    // A build that waits for `@reload` is tried as if it had come.
    config.packs.auto_reload = true;
    let mut packs = Packs::new(Rc::new(config), builds.into(), Hooks::Skip);
    // A running game may finish a checkpoint between the reading of that and of the journal.
    let read = || Saved::read(&folder.state(), false);
    let saved = read().or_else(|_| read())?;
    if saved.world.entity_count() == 0 {
        return Ok(packs);
    }
    let mut game = new_game(saved.world, saved.clock, activity, [0; 32]);
    let kept = std::path::absolute(folder.builds()).map_err(|it| it.to_string())?;
    std::fs::create_dir_all(builds).map_err(|it| it.to_string())?;
    for hash in packs.builds_in_use(&game) {
        // It fails for a build that the scan has too, which is then there already.
        let _ = symlink(kept_path(&kept, &hash), kept_path(builds, &hash));
    }
    packs.restore(&mut game);
    packs.set_scan(scan);
    packs.reconcile(&mut game, &[]);
    Ok(packs)
}
