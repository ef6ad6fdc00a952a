//! Gives characters and things what players wrote elsewhere, as in a game that is imported. None of
//! these tells anybody, or emits `Speaking`.

use mudhost_pack_api::prelude::*;

/// A letter, or a note for a board.
#[derive(Data, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct WrittenNote {
    /// The character, who can take it down from a board.
    pub author: Option<Entity>,
    /// The name that is shown.
    pub signature: String,
    /// Its heading, of which 80 letters are kept.
    pub subject: String,
    /// Its words.
    pub text: String,
    /// When, since 1970.
    pub written: Duration,
}

/// Puts an unread letter in a mailbox, or has it wait for room. A long one goes in several.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(private, yields)]
pub struct PutLetter {
    /// The character.
    pub to: Entity,
    /// The letter.
    pub note: WrittenNote,
}

/// Adds a note to a board. Fails if the board is full, or the note is over 8,000 bytes.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct PinNote {
    /// A `Board` or a [`SharedBoard`].
    pub board: Entity,
    /// The note.
    pub note: WrittenNote,
}

/// Keeps the notes of every `Board` that is made from a template, so that all show the same.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reserved, yields)]
pub struct SharedBoard {
    /// The boards' template.
    pub template: Entity,
    /// The least role that may read them.
    #[data(default = Role::Player)]
    pub readers: Role,
}

/// Gives a character an alias. Refuses what `alias` would.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(private, yields)]
pub struct SetAlias {
    /// The character.
    pub player: Entity,
    /// What is typed, in lower case.
    pub name: String,
    /// What it stands for.
    pub line: String,
}

/// Sets what `title` does, without brackets and cut to the length that it allows.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct SetOwnTitle {
    /// The character.
    pub player: Entity,
    /// With none, the title is removed.
    pub text: String,
}

/// Adds words to a `Writable`, even past its `letters`.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(private, yields)]
pub struct Inscribe {
    /// What is written on.
    pub paper: Entity,
    /// The words.
    pub text: String,
}

/// A character has brought savings from elsewhere. A bank that takes them cancels it, and otherwise
/// they go into the purse.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable, yields)]
pub struct SavingsBrought {
    /// The character.
    pub player: Entity,
    /// How much.
    pub coins: u64,
}
