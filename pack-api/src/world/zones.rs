//! The zones that entries state.

use super::{World, decode, ignore, sure};
use crate::{Entity, abi::description::Request};

impl World {
    /// The zone that an entity's entry states with `zone = "KEY"`. A thing without a key is in the
    /// zone of its first template, wherever it is now. A character is in none.
    pub fn zone_of(&self, entity: Entity) -> Option<Entity> {
        sure(self.request(Request::ZoneOf(entity), decode))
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
        sure(self.request(Request::ZoneAdmits { place, character }, ignore)).is_some()
    }

    /// Puts what this callback does next on the budget of the zone whose builder made a thing, if any
    /// did. False if that is spent, and the thing should wait for the next tick. Call it for each
    /// entity of a system, so that no builder's crowd can hold up the game. Timers need no such call.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # fn bark(world: &mut World, dog: Entity) -> Outcome { Ok(()) }
    /// fn barking(world: &mut World, _: Tick) -> Outcome {
    ///     for dog in world.query::<()>().with_tag("dog").entities() {
    ///         if world.work_for(dog) {
    ///             bark(world, dog)?;
    ///         }
    ///     }
    ///     Ok(())
    /// }
    /// ```
    pub fn work_for(&mut self, thing: Entity) -> bool {
        sure(self.request(Request::WorkFor(thing), ignore)).is_some()
    }

    /// False for what a builder has made, if the place is outside that builder's zone or the zone is
    /// paused. Ask before a thing's data does something to players that they have not chosen.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// fn can_bite(world: &World, dog: Entity, room: Entity) -> bool {
    ///     world.has_tag(dog, "fierce") && world.may_act_at(dog, room)
    /// }
    /// ```
    pub fn may_act_at(&self, thing: Entity, place: Entity) -> bool {
        sure(self.request(Request::MayActAt { thing, place }, ignore)).is_some()
    }
}
