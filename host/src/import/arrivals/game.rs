//! Gives an import's orders to the world, whether or not the game is running.

use std::{
    collections::BTreeSet,
    fs::File,
    thread::sleep,
    time::{Duration, Instant},
};

use mudhost_config::{Config, Folder, state};
use mudhost_engine::{ImportOrder, StoppedGame};
use mudhost_gateway::control::{self, ControlError};
use mudhost_text::is_printable;
use mudhost_wire::AccountId;
use serde::Serialize;

use crate::Result;

/// For a game that is starting or stopping: it has its lock, and no control socket.
const PATIENCE: Duration = Duration::from_secs(30);

/// A console line has only printable letters.
pub fn json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value)?.replace(|it| !is_printable(it), ""))
}

pub struct Game<'a> {
    folder: &'a Folder,
    pack: &'a str,
    /// With its lock.
    stopped: Option<(StoppedGame, File)>,
}

impl<'a> Game<'a> {
    /// The world then has the pack as its files are now, unless it has refused them.
    pub fn reach(folder: &'a Folder, pack: &'a str) -> Result<Self> {
        let started = Instant::now();
        loop {
            match control::run_line(folder, &format!("@reload {pack}")) {
                Ok(_) => return Ok(Self { folder, pack, stopped: None }),
                Err(ControlError::NotRunning(_)) => {}
                Err(error) => return Err(error.into()),
            }
            match state::lock(folder) {
                Ok(lock) => {
                    mudhost_engine::complete_deploy(folder, false)?;
                    let game = StoppedGame::open(folder, &Config::load(folder, &[])?)?;
                    return Ok(Self { folder, pack, stopped: Some((game, lock)) });
                }
                Err(error) if started.elapsed() > PATIENCE => return Err(error.into()),
                Err(_) => sleep(Duration::from_millis(50)),
            }
        }
    }

    /// The old names of the characters that have played here, or have been deleted.
    pub fn settled(&mut self) -> Result<BTreeSet<String>> {
        let answer = self.import(Vec::new(), "\"settled\"").map_err(|_| {
            let state =
                self.run(&format!("@packs {}", self.pack)).unwrap_or_else(|it| it.to_string());
            format!("the game is not running that pack and `diku`\n{}", state.trim_end())
        })?;
        Ok(answer.lines().filter_map(|it| Some(it.split_once(':')?.1.into())).collect())
    }

    pub fn order(
        &mut self,
        accounts: Vec<(AccountId, &str)>,
        sort: &str,
        records: &impl Serialize,
    ) -> Result<String> {
        self.import(accounts, &format!("{{\"{sort}\":{}}}", json(records)?))
    }

    fn import(&mut self, accounts: Vec<(AccountId, &str)>, json: &str) -> Result<String> {
        let command = &format!("diku:@import {} {json}", self.pack);
        self.run(&ImportOrder { accounts, command }.to_string())
    }

    pub fn run(&mut self, line: &str) -> Result<String> {
        if let Some((game, _)) = &mut self.stopped {
            return Ok(game.run_line(line)?);
        }
        let answer = control::run_line(self.folder, line)?;
        if answer.ok { Ok(answer.text) } else { Err(answer.text.trim().into()) }
    }
}

impl Drop for Game<'_> {
    fn drop(&mut self) {
        if let Some((game, _lock)) = self.stopped.take() {
            game.close();
        }
    }
}
