//! The world's side of `mudhost deploy`.
//!
//! The command sends an order as a console line, so it is answered exactly once, audited and
//! replayed like any other. The line waits until the release's files have been read.

use std::{
    collections::{BTreeSet, VecDeque},
    fmt,
};

use mudhost_config::{Config, Folder, state};
use mudhost_deploy::Unopened;
use mudhost_deploy::{FolderScan, Leniency, Packs, files, releases::Releases};
use mudhost_runtime::{Game, Line};
use mudhost_wire::{Input, InputId, Output};

use crate::{Engine, importing::open_stopped, saved::read_game};

/// It is no `@` command, so it takes no word from a game.
const PREFIX: &str = "mudhost deploy ";
const ACCEPT_LOSSES: &str = "--accept-losses ";
const UNDO: &str = "--undo ";
/// Among the world's own records: the id of the release that it has last taken.
const RELEASE: &[u8] = b"release";

pub struct DeployOrder {
    /// Of the pending release.
    pub id: String,
    pub accepts_losses: bool,
    pub is_undo: bool,
    /// For the audit log.
    pub source: String,
}

impl fmt::Display for DeployOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flag = if self.accepts_losses { ACCEPT_LOSSES } else { "" };
        let undo = if self.is_undo { UNDO } else { "" };
        write!(f, "{PREFIX}{flag}{undo}{}, as release {}", self.source, self.id)
    }
}

impl DeployOrder {
    pub(crate) fn parse(line: &str) -> Option<Self> {
        let (rest, id) = line.strip_prefix(PREFIX)?.rsplit_once(", as release ")?;
        let mut source = rest;
        let mut take = |flag| source.strip_prefix(flag).map(|after| source = after).is_some();
        let (accepts_losses, is_undo) = (take(ACCEPT_LOSSES), take(UNDO));
        Some(Self { id: id.into(), accepts_losses, is_undo, source: source.into() })
    }
}

#[derive(Default)]
pub(crate) struct Deploys {
    /// Each with the id of its release.
    waiting: VecDeque<(InputId, Input, String)>,
    /// Whether the first one's files are being read.
    is_reading: bool,
    /// While an order runs: whether the latest scan is of its release, or why not.
    reading: Option<Result<(), String>>,
}

impl Deploys {
    /// Gives back an input that is no order.
    pub fn set_aside(&mut self, id: InputId, input: Input) -> Option<Input> {
        let Input::Console { line } = &input else { return Some(input) };
        let Some(order) = DeployOrder::parse(line) else { return Some(input) };
        self.waiting.push_back((id, input, order.id));
        None
    }
}

fn release_of(game: &Game) -> Option<String> {
    game.load(game.stores.meta, RELEASE)
}

fn builds_of_scripts(game: &Game) -> BTreeSet<String> {
    let revisions = game.registry.packs.iter().map(|pack| &pack.revision);
    revisions.filter(|it| it.has_scripts()).filter_map(|it| it.hash().map(Into::into)).collect()
}

/// The text of the manifest with which the saved world runs a pack.
pub fn running_manifest(folder: &Folder, pack: &str) -> Result<Option<String>, String> {
    let found = read_game(folder, Packs::last_run)?.into_iter().find(|(name, ..)| name == pack);
    Ok(found.and_then(|(_, files, _)| files.manifest?.ok()).map(|manifest| manifest.text))
}

impl Engine {
    pub(crate) fn release(&self) -> Option<String> {
        release_of(&self.game)
    }

    /// The id of a release whose scan [`Engine::deploy`] is waiting for.
    pub(crate) fn take_release_request(&mut self) -> Option<String> {
        let Deploys { waiting, is_reading, .. } = &mut self.deploys;
        let (_, _, release) = waiting.front().filter(|_| !*is_reading)?;
        *is_reading = true;
        Some(release.clone())
    }

    pub(crate) fn unopened_in_release(&self, scan: &FolderScan) -> Vec<Unopened> {
        self.packs.unopened_in_release(&self.game, scan)
    }

    /// Runs the first waiting order, and says whether its release has been swapped in and stored.
    pub(crate) fn deploy(&mut self, scan: Result<FolderScan, String>) -> bool {
        let Some((id, input, release)) = self.deploys.waiting.pop_front() else { return false };
        let _ = self.store_batch();
        // The packs have the release's scan for this one turn only, or else any look at the
        // folder could swap in a part of it.
        let before = self.packs.scan.clone().filter(|_| scan.is_ok());
        self.deploys.reading = Some(scan.map(|scan| self.take_scan(scan)));
        self.run_input(id, input, true);
        (self.deploys.reading, self.deploys.is_reading) = (None, false);
        let _ = self.store_batch();
        let is_taken = self.release() == Some(release);
        if let Some(scan) = before.filter(|_| !is_taken) {
            self.take_scan(scan);
        }
        is_taken
    }

    /// `None` for a line that is no order.
    pub(crate) fn run_deploy_order(&mut self, line: Line) -> Option<Output> {
        let game = &mut self.game;
        let order = DeployOrder::parse(line.text).filter(|_| line.actor == game.operator)?;
        game.attend(line);
        game.activity.set_input(Some(line.input));
        game.note_staff_change(line.actor, line.text);
        let reading = game.measure(self.deploys.reading.clone().unwrap_or(Ok(())));
        let leniency = if order.accepts_losses { Leniency::Losses } else { Leniency::None };
        let before = builds_of_scripts(game);
        let result = reading.and_then(|()| {
            self.packs.deploy(game, leniency).map(drop).map_err(|error| error.to_string())
        });
        match &result {
            Ok(()) => {
                game.save(game.stores.meta, RELEASE, &order.id);
                if order.is_undo {
                    let undone = &before - &builds_of_scripts(game);
                    undone.iter().for_each(|hash| game.forget_source(hash));
                }
                let news = format!("release {} is live: {}", order.id, order.source);
                game.tell_admins(&news);
                self.packs.news.push(news);
            }
            Err(why) => game.tell(line.actor, why.as_str()),
        }
        Some(Output::Answer { input: line.input, ok: result.is_ok() })
    }
}

/// Opens a game that is not running, for one order. The caller holds `state/lock`, and afterwards
/// calls [`complete_deploy`].
pub fn deploy_stopped(folder: &Folder, config: &Config, order: &DeployOrder) -> Result<(), String> {
    let (scan, _lock) = files::read_release(folder, config, &order.id)?;
    let mut engine = open_stopped(folder, config)?;
    engine.input(InputId(1), Input::Console { line: order.to_string() });
    if engine.deploy(Ok(scan)) {
        engine.close();
        return Ok(());
    }
    let said =
        engine.close().into_iter().flat_map(|batch| batch.outputs).filter_map(|it| match it {
            Output::ConsoleText { text, .. } => Some(text.to_string()),
            _ => None,
        });
    Err(said.collect::<Vec<_>>().join("\n"))
}

/// Finishes writing a release that the saved world has taken, if a kill has cut that short. With
/// `discards`, any other pending release is withdrawn, and no world can take it afterwards.
pub fn complete_deploy(folder: &Folder, discards: bool) -> Result<(), String> {
    let releases = Releases::of(folder);
    if releases.pending()?.is_none() {
        return Ok(());
    }
    // A running game holds this from before its swap until it has written the files.
    let _lock = state::lock_files(folder)?;
    if releases.pending()?.is_some() {
        releases.complete(read_game(folder, release_of)?.as_deref())?;
    }
    if discards { releases.discard() } else { Ok(()) }
}

/// Whether the saved world has taken a release that is not wholly in the folder.
pub fn is_deploy_cut_short(folder: &Folder) -> Result<bool, String> {
    let Some(pending) = Releases::of(folder).pending()? else { return Ok(false) };
    Ok(read_game(folder, release_of)? == Some(pending.id))
}
