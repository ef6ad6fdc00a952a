//! The zones that entries state.

use super::{World, decode, ignore, sure};
use crate::Entity;

impl World {
    /// The zone that an entity's entry states with `zone = "KEY"`. A thing without a key is in the
    /// zone of its first template, wherever it is now. A character is in none.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// fn may_enter(world: &World, player: Entity, place: Entity) -> bool {
    ///     world.zone_of(place).is_none_or(|zone| world.zone_admits(zone, player))
    /// }
    /// ```
    pub fn zone_of(&self, entity: Entity) -> Option<Entity> {
        sure(self.host.zone_of(entity.to_bits(), decode))
    }

    /// False if the zone is closed, and the character is neither an admin nor one of its builders.
    /// The host knows no places, so packs do the keeping out. See
    /// [`ZoneAccessChanged`](crate::ZoneAccessChanged).
    pub fn zone_admits(&self, zone: Entity, character: Entity) -> bool {
        sure(self.host.zone_admits(zone.to_bits(), character.to_bits(), ignore)).is_some()
    }
}
