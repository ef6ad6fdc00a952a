//! Runs the journal's inputs again, on a copy of the world: to verify them, to look at them, or
//! to try other builds on them.

mod cast;
mod differences;
mod fault;
mod moment;
mod privacy;
mod process;
mod rehearsal;
mod rerun;
mod transcript;
mod verify;

use std::{
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use mudhost_config::{Config, Folder};
use mudhost_deploy::Shelf;
use mudhost_engine::Understudy;
use mudhost_journal::{Cause, Past, Turn};
use mudhost_model::Clock;
use mudhost_wire::Input;
use serde::{Deserialize, Serialize};

pub use fault::replay_fault;
pub use process::{rehearse_apart, replay_apart, replay_for_parent};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Errand {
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
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    pub text: String,
    /// Why the errand counts as failed, in a line or so.
    pub failure: Option<String>,
}

impl From<String> for Report {
    fn from(text: String) -> Self {
        Self { text, failure: None }
    }
}

/// What every errand works with.
struct Studio<'a> {
    folder: &'a Folder,
    today: &'a Config,
    past: Past,
    scratch: &'a Path,
    shows_private: bool,
    /// Given the part that is done, from 0 to 1.
    progress: &'a (dyn Fn(f64) + Sync),
}

impl Studio<'_> {
    fn shelf(&self, name: &str) -> Result<Shelf, String> {
        Shelf::new(&self.folder.state(), &self.scratch.join(name))
    }
}

/// For tests: it loads packs into this process, and shows what is private. See [`replay_apart`].
pub fn replay(folder: &Folder, config: &Config, errand: Errand) -> Result<Report, String> {
    run(folder, config, errand, true, process::scratch(folder)?.path(), &|_| {})
}

fn run(
    folder: &Folder,
    today: &Config,
    errand: Errand,
    shows_private: bool,
    scratch: &Path,
    progress: &(dyn Fn(f64) + Sync),
) -> Result<Report, String> {
    let studio = Studio {
        folder,
        today,
        past: Past::read(&folder.state())?,
        scratch,
        shows_private,
        progress,
    };
    match errand {
        Errand::Outline => fault::outline(&studio).map(Into::into),
        Errand::Verify => verify::verify(&studio),
        Errand::Transcript { player, with_folder_packs: false } => {
            transcript::as_it_was(&studio, &player).map(Into::into)
        }
        Errand::Transcript { player, .. } => transcript::with_folder_packs(&studio, Some(&player)),
        Errand::FolderPacks => transcript::with_folder_packs(&studio, None),
        Errand::Moment { tick, into } => moment::write(&studio, tick, &into).map(Into::into),
        Errand::SaveFault { number, file } => fault::save(&studio, number, &file).map(Into::into),
        Errand::Rehearse { libraries } => rehearsal::rehearse(&studio, &libraries),
    }
}

fn when(clock: Clock) -> String {
    let time = SystemTime::UNIX_EPOCH + Duration::from_micros(clock.unix);
    format!("tick {} ({})", clock.tick, humantime::format_rfc3339_seconds(time))
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Names a transaction. Without an understudy, it cannot name the player.
fn describe(turn: &Turn, understudy: Option<&Understudy>) -> String {
    let name = |session| understudy.map_or("a player", |it| it.name(session));
    let what = match &turn.cause {
        Cause::Gateway { input, .. } => match input {
            Input::Line { session, line, .. } => format!("{}'s line `{line}`", name(*session)),
            Input::Action { session, name: action, .. } => {
                format!("{}'s action `{action}`", name(*session))
            }
            Input::Tool { line, .. } => format!("a web tool's line `{line}`"),
            Input::Console { line } => format!("the console's line `{line}`"),
            Input::Arrive { name, .. } => format!("{name}'s arrival"),
            Input::LinkLost { session, .. } => format!("the loss of {}'s link", name(*session)),
            _ => "a change to an account".into(),
        },
        Cause::Tick { .. } => return when(Clock { tick: turn.clock.tick + 1, ..turn.clock }),
        Cause::Start { .. } | Cause::Restore | Cause::Sentences => "a start".into(),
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
