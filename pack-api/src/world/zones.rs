//! The zones that entries state.

use super::{World, decode, ignore, sure};
use crate::Entity;

impl World {
    /// The zone that an entity's entry states with `zone = "KEY"`. A thing without a key is in the
    /// zone of its first template, wherever it is now. A character is in none.
    pub fn zone_of(&self, entity: Entity) -> Option<Entity> {
        sure(self.host.zone_of(entity.to_bits(), decode))
    }

    /// False if a place is a closed zone or is in one, and the character is neither an admin nor
    /// one of its builders. Packs do the keeping out. See
    /// [`ZoneAccessChanged`](crate::ZoneAccessChanged).
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// fn check_open(world: &World, player: Entity, room: Entity) -> Outcome {
    ///     if world.zone_admits(room, player) { Ok(()) } else { refuse("It is not open yet.") }
    /// }
    /// ```
    pub fn zone_admits(&self, place: Entity, character: Entity) -> bool {
        sure(self.host.zone_admits(place.to_bits(), character.to_bits(), ignore)).is_some()
    }
}
