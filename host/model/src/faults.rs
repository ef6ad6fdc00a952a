//! Faults and crashes, and whose code was running.

use mudhost_wire::InputId;
use serde::{Deserialize, Serialize};

/// Stands for a private value or text.
pub const PRIVATE: &str = "(private)";

/// What stands in [`Suspect::doing`] for a thread that a pack started itself.
pub const OWN_THREAD: &str = "running a thread of its own";

pub const REGISTERING: &str = "registering";

/// The room for one [`Note`].
pub const NOTE_WORDS: usize = 48;

/// A piece of one build's code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Suspect {
    pub pack: String,
    pub build: String,
    /// A callback's key, or what the host was doing with the build.
    pub doing: String,
    /// The id of the job, if it is one.
    pub job: Option<u64>,
}

/// A suspect, encoded once so that noting it costs a few stores.
#[derive(Clone, Debug)]
pub struct Note(pub Box<[u64]>);

impl Suspect {
    pub fn registering(pack: &str, build: &str) -> Self {
        Self { pack: pack.into(), build: build.into(), doing: REGISTERING.into(), job: None }
    }

    pub fn note(&self) -> Note {
        Note::new(&self.pack, &self.build, &self.doing, self.job)
    }
}

impl Note {
    /// From the fields of a [`Suspect`].
    pub fn new(pack: &str, build: &str, doing: &str, job: Option<u64>) -> Self {
        let room = Vec::with_capacity(NOTE_WORDS * 8);
        let mut bytes = postcard::to_extend(&(pack, build, doing, job), room).unwrap_or_default();
        bytes.resize(bytes.len().next_multiple_of(8).min(NOTE_WORDS * 8), 0);
        Self(bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes).collect())
    }
}

/// What a world host was doing when it ended, less whatever is known not to have ended it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CrashContext {
    pub input: Option<InputId>,
    pub callback: Option<Suspect>,
    pub attempt: Option<Suspect>,
    /// Code on other threads than the world's.
    pub strays: Vec<Suspect>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub suspect: Suspect,
    pub message: String,
    /// It only handed on the fault of a callback that it called.
    pub passed_on: bool,
}

/// Where a step is in a tree that was edited in the game, and so has no lines.
pub fn node_place(tree: &str, path: &str) -> String {
    format!("node {path} of {tree}")
}

/// Stands for the file of a script that was edited in the game. Its lines count from its own first.
pub fn script_place(key: &str) -> String {
    format!("script {key}")
}

/// Whether it is a node or a line of what was edited in the game.
fn is_edited_place(text: &str) -> bool {
    if let Some((key, line)) = text.strip_prefix("script ").and_then(|it| it.rsplit_once(':')) {
        return line.parse::<u32>().is_ok() && !key.contains(' ');
    }
    let is_part = |it: &str| it.parse::<u32>().is_ok() || ["test", "then", "else"].contains(&it);
    let parts = text.strip_prefix("node ").and_then(|it| it.split_once(" of "));
    parts.is_some_and(|(path, tree)| path.split('.').all(is_part) && !tree.contains(' '))
}

/// Whether a fault's message already says which step of a tree it came from.
pub fn names_a_step(message: &str) -> bool {
    let mut bracketed = message.split(" (").skip(1).filter_map(|it| it.split_once(')'));
    message.contains(".toml:")
        || message.contains(".luau:")
        || bracketed.any(|(place, _)| is_edited_place(place))
}

impl Fault {
    /// Takes out what may quote a private line or value, and keeps the source line at the end.
    pub fn hide_message(&mut self) {
        let is_place = |text: &&str| {
            let (file, line) = text.strip_suffix(')').and_then(|it| it.rsplit_once(':')).unzip();
            let is_line = file
                .is_some_and(|it| [".rs", ".toml", ".luau"].iter().any(|end| it.ends_with(end)))
                && line.is_some_and(|it| it.parse::<u32>().is_ok());
            is_line || text.strip_suffix(')').is_some_and(is_edited_place)
        };
        let place = self.message.rsplit_once(" (").map(|it| it.1).filter(is_place);
        self.message = place.map_or(PRIVATE.into(), |place| format!("{PRIVATE} ({place}"));
    }

    pub fn report(&self) -> String {
        format!("fault in {}: {}", self.suspect.doing, self.message)
    }
}
