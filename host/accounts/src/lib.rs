//! Accounts: who may log in, and with which role.

mod bans;
mod changes;
mod crypt;
mod hasher;
mod imported;
mod likeness;
mod name_index;
mod refusal;
mod requests;
mod rules;
mod store;

pub use bans::Ban;
pub use changes::{OutboxEntry, copy_with_world};
pub use hasher::{Hashed, Hasher, Hashing};
pub use imported::{OldPassword, Standing};
use mudhost_terminal::Settings;
use mudhost_wire::{AccountId, Role};
pub use refusal::Refusal;
pub use requests::{AccountReply, AccountRequest};
pub use rules::{check_name, check_password};
use rules::{normalise_name, normalise_password};
use serde::{Deserialize, Serialize};
pub use store::Accounts;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Account {
    pub id: AccountId,
    /// In the letter case that it was created with.
    pub name: String,
    pub role: Role,
    pub settings: Settings,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum AccountError {
    /// What a player may have asked for is not allowed.
    #[error(transparent)]
    Invalid(#[from] Refusal),
    /// What only the staff can ask for was wrong, in words for them.
    #[error("{0}")]
    Refused(String),
    /// The database failed, in words for the game's owner.
    #[error("{0}")]
    Storage(String),
}

/// A role as the database and the command line spell it.
pub fn role_name(role: Role) -> &'static str {
    match role {
        Role::Player => "player",
        Role::Builder => "builder",
        Role::Admin => "admin",
    }
}

/// The reverse of [`role_name`].
pub fn role_named(name: &str) -> Option<Role> {
    [Role::Player, Role::Builder, Role::Admin].into_iter().find(|&role| role_name(role) == name)
}
