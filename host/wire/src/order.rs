//! Staff commands that the world has allowed and audited, and that only the gateway can carry out.

use serde::{Deserialize, Serialize};

use crate::Role;

/// Who gives the orders of `mudhost ctl`. No account can have this name.
pub const CONSOLE_NAME: &str = "(ctl)";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    /// Finds its line in the audit log. See [`Input::Settled`](crate::Input::Settled).
    pub ticket: u64,
    /// Who gave it, as the audit log names them.
    pub by: String,
    /// Otherwise it rests on a grant, and must leave staff alone.
    pub by_admin: bool,
    /// It came through `@json`.
    pub wants_json: bool,
    pub task: Task,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Task {
    ListUsers,
    Kick { name: String, reason: String },
    Ban { sort: BanSort, target: String, seconds: Option<u64>, reason: String },
    Unban { sort: BanSort, target: String },
    ListBans,
    SetRole { name: String, role: Role },
    ListStaff,
    ResetPassword { name: String },
    Rename { name: String, new_name: String },
    Delete { name: String },
    ReloadConfig,
    BackUp,
    ReadLog { count: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BanSort {
    Account,
    Name,
    Address,
}

impl BanSort {
    pub fn name(self) -> &'static str {
        match self {
            Self::Account => "account",
            Self::Name => "name",
            Self::Address => "address",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        let all = [Self::Account, Self::Name, Self::Address];
        all.into_iter().find(|sort| sort.name().eq_ignore_ascii_case(name))
    }
}
