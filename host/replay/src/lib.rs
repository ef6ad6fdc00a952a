//! Runs the journal's inputs again, on a copy of the world: to verify them, to look at them, or
//! to try other builds on them.

mod differences;
mod fault;
mod moment;
mod pack_sets;
mod privacy;
mod process;
mod rehearsal;
mod release;
mod rerun;
mod transcript;
mod verify;

use std::{
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use mudhost_config::{Config, Folder};
use mudhost_deploy::HistoryReader;
use mudhost_engine::ReplayEngine;
use mudhost_journal::{Cause, Past, Turn};
use mudhost_model::Clock;
use mudhost_wire::Input;
use serde::{Deserialize, Serialize};

pub use fault::replay_fault;
pub use process::{rehearse_in_child, replay_for_parent, replay_in_child};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ReplayRequest {
    /// Says what the journal holds, and lists its faults.
    Outline,
    Verify,
    /// One player's play, as it was or as it would be with the folder's packs.
    Transcript {
        player: String,
        with_folder_packs: bool,
    },
    /// Runs it all with the folder's packs.
    FolderPacks,
    /// Writes the game as it was just after a tick.
    Moment {
        tick: u64,
        into: PathBuf,
    },
    /// By its number in the outline; the latest if `None`.
    SaveFault {
        number: Option<usize>,
        file: PathBuf,
    },
    Rehearse {
        libraries: Vec<PathBuf>,
    },
    /// The plan of a deploy, for the files in this folder.
    Release {
        staged: PathBuf,
        accepts_losses: bool,
        rehearses: bool,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    pub text: String,
    /// Why the request counts as failed, in a line or so.
    pub failure: Option<String>,
}

impl From<String> for Report {
    fn from(text: String) -> Self {
        Self { text, failure: None }
    }
}

/// What every request works with.
struct ReplayContext<'a> {
    folder: &'a Folder,
    today: &'a Config,
    past: Past,
    scratch: &'a Path,
    shows_private: bool,
    /// Given the part that is done, from 0 to 1.
    progress: &'a (dyn Fn(f64) + Sync),
}

impl ReplayContext<'_> {
    fn history(&self, name: &str) -> Result<HistoryReader, String> {
        HistoryReader::new(&self.folder.state(), &self.scratch.join(name))
    }
}

/// For tests: it loads packs into this process, and shows what is private. See [`replay_in_child`].
pub fn replay(folder: &Folder, config: &Config, request: ReplayRequest) -> Result<Report, String> {
    run(folder, config, request, true, process::scratch(folder)?.path(), &|_| {})
}

fn run(
    folder: &Folder,
    today: &Config,
    request: ReplayRequest,
    shows_private: bool,
    scratch: &Path,
    progress: &(dyn Fn(f64) + Sync),
) -> Result<Report, String> {
    // A game's first release comes before its first start.
    let is_new = !folder.founded().exists() && !folder.state().join("journal.db").exists();
    let past = match request {
        ReplayRequest::Release { .. } if is_new => Past::default(),
        _ => Past::read(&folder.state())?,
    };
    let context = ReplayContext { folder, today, past, scratch, shows_private, progress };
    match request {
        ReplayRequest::Outline => fault::outline(&context).map(Into::into),
        ReplayRequest::Verify => verify::verify(&context),
        ReplayRequest::Transcript { player, with_folder_packs: false } => {
            transcript::as_it_was(&context, &player).map(Into::into)
        }
        ReplayRequest::Transcript { player, .. } => {
            transcript::with_folder_packs(&context, Some(&player))
        }
        ReplayRequest::FolderPacks => transcript::with_folder_packs(&context, None),
        ReplayRequest::Moment { tick, into } => {
            moment::write(&context, tick, &into).map(Into::into)
        }
        ReplayRequest::SaveFault { number, file } => {
            fault::save(&context, number, &file).map(Into::into)
        }
        ReplayRequest::Rehearse { libraries } => rehearsal::rehearse(&context, &libraries),
        ReplayRequest::Release { staged, accepts_losses, rehearses } => {
            release::try_release(&context, &staged, accepts_losses, rehearses)
        }
    }
}

fn when(clock: Clock) -> String {
    let time = SystemTime::UNIX_EPOCH + Duration::from_micros(clock.unix);
    format!("tick {} ({})", clock.tick, humantime::format_rfc3339_seconds(time))
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Names a transaction. Without a replay engine, it cannot name the player.
fn describe(turn: &Turn, replay_engine: Option<&ReplayEngine>) -> String {
    let name = |session| replay_engine.map_or("a player", |it| it.name(session));
    let what = match &turn.cause {
        Cause::Gateway { input, .. } => match input {
            Input::Line { session, line, .. } => format!("{}'s line `{line}`", name(*session)),
            Input::Action { session, name: action, .. } => {
                format!("{}'s action `{action}`", name(*session))
            }
            Input::Tool { line, .. } | Input::ToolLine { line, .. } => {
                format!("a web tool's line `{line}`")
            }
            Input::Console { line } => format!("the console's line `{line}`"),
            Input::Arrive { name, .. } => format!("{name}'s arrival"),
            Input::LinkLost { session, .. } => format!("the loss of {}'s link", name(*session)),
            _ => "a change to an account".into(),
        },
        Cause::Tick { .. } => return when(Clock { tick: turn.clock.tick + 1, ..turn.clock }),
        Cause::Start { .. } | Cause::Restore | Cause::ApplyBlame => "a start".into(),
        Cause::Files | Cause::Recovery => "a change of packs".into(),
        Cause::Configure { .. } => "a change of the config".into(),
        Cause::Job(result) => format!("the result of {}", result.job),
        Cause::UnclaimedLine(_) => "a line that reached no command".into(),
        Cause::Test => "a test's own code".into(),
        Cause::ViewFaults(_) => "a view".into(),
        Cause::LinkLost(session, _) => format!("the loss of {}'s link", name(*session)),
    };
    format!("{}, after {}", mudhost_pack_api::Text::from(what), when(turn.clock))
}
