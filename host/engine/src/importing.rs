//! The world's side of `mudhost import`, which brings characters whose players have never logged in.
//!
//! An order is a console line, as a deploy's is. It makes the characters, and then runs a pack's
//! command that gives them what they had.

use std::{fmt, sync::Arc, time::SystemTime};

use mudhost_config::{Config, Folder};
use mudhost_deploy::Scanner;
use mudhost_pack_api::EntityCreated;
use mudhost_runtime::{Line, Typed};
use mudhost_wire::{AccountId, Input, InputId, Output, Role};

use crate::{Engine, Setup};

/// It is no `@` command, so it takes no word from a game.
const PREFIX: &str = "mudhost import ";

pub struct ImportOrder<'a> {
    /// Each gets a character, unless it has one.
    pub accounts: Vec<(AccountId, &'a str)>,
    /// It is private, and is not for `@undo`.
    pub command: &'a str,
}

impl fmt::Display for ImportOrder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(PREFIX)?;
        self.accounts.iter().try_for_each(|(id, name)| write!(f, "{:x}={name} ", id.0))?;
        write!(f, ": {}", self.command)
    }
}

impl<'a> ImportOrder<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (accounts, command) = line.strip_prefix(PREFIX)?.split_once(": ")?;
        let account = |word: &'a str| {
            let (id, name) = word.split_once('=')?;
            Some((AccountId(u128::from_str_radix(id, 16).ok()?), name))
        };
        Some(Self {
            accounts: accounts.split_whitespace().map(account).collect::<Option<_>>()?,
            command,
        })
    }
}

impl Engine {
    /// `None` for a line that is no order.
    pub(crate) fn run_import_order(&mut self, line: Line) -> Option<Output> {
        let game = &mut self.game;
        let order = ImportOrder::parse(line.text).filter(|_| line.actor == game.operator)?;
        game.attend(line);
        game.activity.set_input(Some(line.input));
        game.privacy().is_private = true;
        for (account, name) in order.accounts {
            if game.character(account).is_none() {
                let player = game.spawn("character");
                game.save(game.stores.characters, &account.0.to_be_bytes(), &player);
                game.save_on(game.stores.account_id, player, &account);
                game.update_account(player, name, Role::Player);
                game.announce(&EntityCreated::new(player));
            }
        }
        let ok = matches!(game.type_line(Line { text: order.command, ..line }), Typed::Done(true));
        Some(Output::Answer { input: line.input, ok })
    }
}

/// A game that is not running, opened for console lines. The caller holds `state/lock`.
pub struct StoppedGame {
    engine: Engine,
    last_input: u64,
}

impl StoppedGame {
    /// Loads the packs that the folder has now, as a start would.
    pub fn open(folder: &Folder, config: &Config) -> Result<Self, String> {
        let mut engine = open_stopped(folder, config)?;
        let limit = Some(mudhost_native::probe_limit(config));
        let mut scanner = Scanner::new(folder.clone(), folder.builds(), limit).syncing();
        engine.take_scan(scanner.scan(&config.game.language));
        engine.swap(true);
        Ok(Self { engine, last_input: 0 })
    }

    /// Gives the answer, once all that the line did is on the disk.
    pub fn run_line(&mut self, line: &str) -> Result<String, String> {
        self.last_input += 1;
        self.engine.input(InputId(self.last_input), Input::Console { line: line.into() });
        let unsaved = |error: &dyn fmt::Display| format!("cannot write state/journal.db: {error}");
        self.engine.store_batch().map_err(|error| unsaved(&error))?;
        self.engine.journal.iter().try_for_each(|it| it.sync()).map_err(|error| unsaved(&error))?;
        let (mut said, mut is_ok) = (Vec::new(), false);
        for output in self.engine.ready.drain(..).flat_map(|batch| batch.outputs) {
            match output {
                Output::ConsoleText { text, .. } => said.push(text.to_string()),
                Output::Answer { ok, .. } => is_ok = ok,
                _ => {}
            }
        }
        if is_ok { Ok(said.join("\n")) } else { Err(said.join("\n")) }
    }

    pub fn close(self) {
        self.engine.close();
    }
}

pub(crate) fn open_stopped(folder: &Folder, config: &Config) -> Result<Engine, String> {
    Engine::open(Setup {
        folder: folder.clone(),
        config: config.clone(),
        seed: None,
        last_row: None,
        death: None,
        unix_time: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
        deliver_job: Arc::new(drop),
    })
}
