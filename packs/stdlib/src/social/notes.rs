//! What letters and the notes on boards have in common.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::WrittenNote;

use super::account_name;

/// In one mailbox or on one board. With the editor's limit, they fit in one stored value.
pub const MOST_NOTES: usize = 100;
pub const LONGEST_SUBJECT: usize = 80;

#[derive(Data, Serialize, Deserialize)]
pub struct Note {
    pub author: Entity,
    /// It outlasts the author's character.
    pub signature: String,
    subject: String,
    text: String,
    /// Since 1970.
    pub written: Duration,
}

impl Note {
    pub fn new(world: &World, author: Entity, subject: String, text: String) -> Self {
        Self {
            author,
            signature: account_name(world, author),
            subject,
            text,
            written: world.unix_time(),
        }
    }

    /// With `text` in the place of its own, which may be too long for one.
    pub fn written_elsewhere(world: &World, note: &WrittenNote, text: &str) -> Outcome<Self> {
        let short = |it: &str| String::from_iter(it.chars().take(LONGEST_SUBJECT));
        Ok(Self {
            author: note.author.unwrap_or(world.main_world()),
            signature: short(&note.signature),
            subject: subject(world, &short(&note.subject))?,
            text: text.into(),
            written: note.written,
        })
    }

    pub fn heading(&self, world: &World) -> String {
        let Self { subject, signature, .. } = self;
        msg!(world, "note-heading", subject, signature, ago = ago(world, self.written)).into()
    }

    /// The margin keeps a line of the note from passing for the game's own.
    pub fn page(&self, world: &World) -> Text {
        let body: String = self.text.lines().map(|line| format!("\n  {line}")).collect();
        Text::new().styled(Style::PLAIN.bold(), self.heading(world)).plain(body)
    }
}

pub fn ago(world: &World, then: Duration) -> Text {
    match world.unix_time().saturating_sub(then).as_secs() / 60 {
        0 => msg!(world, "ago-now"),
        minutes @ 1..60 => msg!(world, "ago-minutes", count = minutes),
        minutes @ 60..1440 => msg!(world, "ago-hours", count = minutes / 60),
        minutes => msg!(world, "ago-days", count = minutes / 1440),
    }
}

pub fn subject(world: &World, typed: &str) -> Outcome<String> {
    match typed.chars().count() {
        0 => Ok(msg!(world, "note-no-subject").into()),
        1..=LONGEST_SUBJECT => Ok(typed.into()),
        _ => refuse(msg!(world, "note-long-subject", most = LONGEST_SUBJECT)),
    }
}

/// The place in a list of a number that counts from 1.
pub fn index(world: &World, typed: &str, count: usize) -> Outcome<usize> {
    match typed.parse::<usize>() {
        Ok(number) if (1..=count).contains(&number) => Ok(number - 1),
        _ => refuse(msg!(world, "note-which", count)),
    }
}
