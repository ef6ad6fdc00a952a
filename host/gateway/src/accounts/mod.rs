//! Accounts: who may log in, and with which role.

mod bans;
mod changes;
mod clerk;
mod hasher;
mod rules;
mod store;

use std::fmt;

pub use bans::Ban;
pub use changes::copy_with_world;
pub(crate) use clerk::Clerk;
use mudhost_wire::{AccountId, Role};
use rules::normalise_password;
pub use rules::{check_name, check_password};
pub use store::Accounts;

use crate::settings::Settings;

#[derive(Clone, Debug, PartialEq)]
pub struct Account {
    pub id: AccountId,
    /// In the letter case that it was created with.
    pub name: String,
    pub role: Role,
    pub(crate) settings: Settings,
}

#[derive(Debug, PartialEq)]
pub enum AccountError {
    /// The request was wrong, in words for whoever made it.
    Refused(String),
    /// The database failed, in words for the game's owner.
    Storage(String),
}

impl fmt::Display for AccountError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Refused(why) | Self::Storage(why)) = self;
        f.write_str(why)
    }
}

impl std::error::Error for AccountError {}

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
