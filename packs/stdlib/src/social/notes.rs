//! What letters and the notes on boards have in common.

use mudhost_pack_api::prelude::*;

use super::account_name;
use crate::language::counted;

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

    pub fn heading(&self, world: &World) -> String {
        format!("{} ({}, {})", self.subject, self.signature, ago(world, self.written))
    }

    /// The margin keeps a line of the note from passing for the game's own.
    pub fn page(&self, world: &World) -> Text {
        let body: String = self.text.lines().map(|line| format!("\n  {line}")).collect();
        Text::new().styled(Style::PLAIN.bold(), self.heading(world)).plain(body)
    }
}

pub fn ago(world: &World, then: Duration) -> String {
    match world.unix_time().saturating_sub(then).as_secs() / 60 {
        0 => "just now".into(),
        minutes @ 1..60 => counted(minutes, "minute") + " ago",
        minutes @ 60..1440 => counted(minutes / 60, "hour") + " ago",
        minutes => counted(minutes / 1440, "day") + " ago",
    }
}

pub fn subject(typed: &str) -> Outcome<String> {
    match typed.chars().count() {
        0 => Ok("No subject".into()),
        1..=LONGEST_SUBJECT => Ok(typed.into()),
        _ => refuse(format!(
            "A subject can be {LONGEST_SUBJECT} letters long. The text comes after it, on lines of its own."
        )),
    }
}

/// The place in a list of a number that counts from 1.
pub fn index(typed: &str, count: usize) -> Outcome<usize> {
    match typed.parse::<usize>() {
        Ok(number) if (1..=count).contains(&number) => Ok(number - 1),
        _ if count == 0 => refuse("There are no messages."),
        _ if count == 1 => refuse("There is only number 1."),
        _ => refuse(format!("Give a number from 1 to {count}.")),
    }
}
