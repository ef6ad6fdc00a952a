//! Getting past a lock without its key.

use mudhost_pack_api::prelude::*;

use crate::{Closure, Openable};

/// Opens, closes or locks a door or a lid, with no key and without a word. It goes back by its
/// `resets`. Fails if it stands so already.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields, safe)]
pub struct SetDoor {
    /// The door or container.
    #[data(has = Openable, builders(own))]
    pub door: Entity,
    /// `open`, `closed` or `locked`.
    pub state: Closure,
}

/// Somebody has typed `pick` at a door or a lid, and it was neither a thing to take nor a verb.
/// A pack that has rules for picking locks applies them, and cancels it.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable, yields)]
pub struct PickingLock {
    /// Who tries.
    pub actor: Entity,
    /// The door or container, which may not be locked.
    #[data(has = Openable)]
    pub thing: Entity,
}
