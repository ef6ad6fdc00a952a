//! A role with its grants.

use mudhost_pack_api::Role;
use serde::{Deserialize, Serialize};

/// What an admin has allowed a character beyond its role.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Grants {
    pub commands: Vec<String>,
    /// The starts of keys, as in `village:` or `village:mill-`.
    pub zones: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Rank {
    pub role: Role,
    pub grants: Grants,
}

impl From<Role> for Rank {
    fn from(role: Role) -> Self {
        Self { role, grants: Grants::default() }
    }
}

impl Rank {
    /// `least` is the role that the command asks for.
    pub fn may_use(&self, command: &str, least: Role) -> bool {
        least <= self.role || self.grants.commands.iter().any(|granted| granted == command)
    }

    pub fn may_edit(&self, key: &str) -> bool {
        self.is_admin() || self.grants.zones.iter().any(|zone| key.starts_with(zone))
    }

    pub fn includes(&self, other: &Self) -> bool {
        let has_grants = other.grants.zones.iter().all(|zone| self.may_edit(zone))
            && other.grants.commands.iter().all(|name| self.grants.commands.contains(name));
        self.is_admin() || self.role >= other.role && has_grants
    }

    pub fn is_admin(&self) -> bool {
        self.role == Role::Admin
    }

    pub fn has_any_right(&self) -> bool {
        self.is_staff() || !self.grants.zones.is_empty()
    }

    pub fn is_staff(&self) -> bool {
        self.role > Role::Player || !self.grants.commands.is_empty()
    }
}
