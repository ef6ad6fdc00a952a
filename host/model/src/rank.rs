//! A role with its grants, and the authority of a builder's code.

use mudhost_pack_api::{Entity, Role};
use serde::{Deserialize, Serialize};

/// What an admin has allowed a character beyond its role.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Grants {
    pub commands: Vec<String>,
    /// Packs, zones and the starts of keys, as in `village:`, `village:farm` or `village:mill-`.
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

/// The grant of a zone as people write it, where a whole pack has no colon.
pub fn grant_of(zone: &str) -> String {
    if zone.contains(':') { zone.into() } else { format!("{zone}:") }
}

/// The reverse of [`grant_of`].
pub fn zone_name(grant: &str) -> &str {
    grant.trim_end_matches(':')
}

/// The authority of one run of a builder's code.
#[derive(Clone, Serialize, Deserialize)]
pub struct Permit {
    /// The grants of all who had a hand in the run. Each must allow what it does, so authority never
    /// rises. The first pays.
    pub zones: Vec<String>,
    /// What its event named.
    pub guests: Vec<Entity>,
    /// The game time at which the guests cease to count.
    pub until: u64,
}
