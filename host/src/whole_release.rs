//! For the commands that read the world and the folder's files together.

use std::fs::File;

use mudhost_config::{Folder, state};

use crate::Result;

/// Until the result is dropped, the world and the files are of the same release.
pub fn hold(folder: &Folder) -> Result<Option<File>> {
    loop {
        let lock = state::share_files(folder);
        if !mudhost_engine::is_deploy_cut_short(folder)? {
            return Ok(lock);
        }
        drop(lock);
        if state::has_other_owner(folder) {
            return Err("a deploy was cut short here; start the game, which finishes it".into());
        }
        mudhost_engine::complete_deploy(folder, false)?;
    }
}
