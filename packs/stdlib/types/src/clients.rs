//! What players' clients map and play.

use mudhost_pack_api::prelude::*;

/// The number by which clients' maps know a room. No other room gets it, even after this one is gone.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = u32, reads_only, yields)]
pub struct MapNumber {
    /// Which room.
    pub room: Entity,
}

/// Plays music over and over, until other music or `stop_music` comes.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(safe, yields)]
pub struct PlayMusic {
    /// A player, or a room for all who are in it now.
    #[data(builders(near))]
    pub to: Entity,
    /// A file in the `assets/` of the tree's pack, such as `tavern.ogg`.
    #[data(asset)]
    pub name: String,
    /// From 1 to 100.
    #[data(default = 100, min = 1, max = 100)]
    pub volume: u8,
}

/// Stops the music.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(safe, yields)]
pub struct StopMusic {
    /// A player, or a room for all who are in it now.
    #[data(builders(near))]
    pub to: Entity,
}
