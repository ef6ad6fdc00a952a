//! The socials of an imported game.

use mudhost_pack_api::prelude::*;

/// An imported social. Its name is a command.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reserved, yields)]
pub struct OldSocial {
    /// One word in lower case.
    #[data(not_empty)]
    pub name: String,
    /// Of those that an abbreviation fits, it means the first by this.
    #[data(default)]
    pub sort_as: String,
    /// The least that may use it. From 31 on, only the staff may.
    #[data(default)]
    pub level: u32,
    /// The least of its user: 4 is asleep, 5 resting, 6 sitting and 8 standing.
    #[data(default)]
    pub position: u32,
    /// The least of its target.
    #[data(default)]
    pub target_position: u32,
}
