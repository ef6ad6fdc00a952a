//! What the world remembers of each pack. It is saved, and rolls back, with everything else.

use mudhost_model::{SourceFile, Suspect};
use mudhost_runtime::Game;
use serde::{Deserialize, Serialize};

use crate::stores::PACKS;

const HISTORY_KEPT: usize = 40;
const BARS_KEPT: usize = 100;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PackRecord {
    /// The build that runs, or that ran last.
    pub current: Option<KeptBuild>,
    /// The builds before it, oldest first.
    pub previous: Vec<KeptBuild>,
    /// Of the data files that the world was last brought up to.
    pub content_hash: String,
    pub loaded: bool,
    /// Its load hook has been told `Install`.
    pub installed: bool,
    /// By `@unload`.
    pub held: bool,
    /// For crashing the world host again and again.
    pub set_aside: bool,
    /// Builds that only `@reload` tries again, each with the reason.
    pub barred: Vec<(String, String)>,
    pub probation: Option<Probation>,
    /// The game times at which the current build ended the world host.
    pub deaths: Vec<u64>,
    /// Deaths have condemned the build, and the next world host to get far enough acts on it.
    pub pending_blame: Option<Suspect>,
    /// The trouble that admins were last told of.
    pub announced: Option<String>,
    pub history: Vec<HistoryLine>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct KeptBuild {
    /// `None` for a pack of data alone.
    pub hash: Option<String>,
    pub manifest: SourceFile,
}

/// The time just after a swap.
#[derive(Clone, Serialize, Deserialize)]
pub struct Probation {
    pub since: u64,
    /// The key of the callback at each fault or death.
    pub strikes: Vec<String>,
    /// The callbacks that were paused before the swap. Going back would not mend those.
    pub excused: Vec<String>,
    /// The packs that got new builds in the same swap.
    pub companions: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct HistoryLine {
    pub unix: u64,
    pub what: String,
}

impl PackRecord {
    pub fn hash(&self) -> Option<&str> {
        self.current.as_ref()?.hash.as_deref()
    }

    pub fn why_barred(&self, hash: &str) -> Option<&str> {
        self.barred.iter().find(|(barred, _)| barred == hash).map(|(_, reason)| reason.as_str())
    }

    pub fn is_barred(&self, build: &KeptBuild) -> bool {
        build.hash.as_deref().is_some_and(|hash| self.why_barred(hash).is_some())
    }

    pub fn bar(&mut self, hash: &str, reason: &str) {
        self.barred.retain(|(barred, _)| barred != hash);
        push_bounded(&mut self.barred, (hash.into(), reason.into()), BARS_KEPT);
    }

    /// The build that a rollback would return to.
    pub fn last_good(&self) -> Option<&KeptBuild> {
        self.previous.iter().rfind(|build| !self.is_barred(build))
    }

    pub fn note(&mut self, unix: u64, what: &str) {
        // A first line that ends in a colon only introduces the reason.
        let count =
            if what.lines().next().is_some_and(|first| first.ends_with(':')) { 2 } else { 1 };
        let what = what.lines().take(count).map(str::trim).collect::<Vec<_>>().join(" ");
        push_bounded(&mut self.history, HistoryLine { unix, what }, HISTORY_KEPT);
    }
}

pub fn push_bounded<T>(list: &mut Vec<T>, item: T, limit: usize) {
    list.push(item);
    list.drain(..list.len().saturating_sub(limit));
}

pub fn names(game: &Game) -> Vec<String> {
    game.keys(PACKS.of(game), "")
}

pub fn load(game: &Game, name: &str) -> PackRecord {
    game.load(PACKS.of(game), name.as_bytes()).unwrap_or_default()
}

pub fn edit<T>(game: &mut Game, name: &str, change: impl FnOnce(&mut PackRecord) -> T) -> T {
    let mut record = load(game, name);
    let result = change(&mut record);
    game.save(PACKS.of(game), name.as_bytes(), &record);
    result
}

/// Adds a line to a pack's history.
pub fn note(game: &mut Game, name: &str, what: &str) {
    let unix = game.clock.unix;
    edit(game, name, |record| record.note(unix, what));
}
