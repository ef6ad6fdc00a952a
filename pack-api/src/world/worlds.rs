//! Several worlds side by side.

use super::{World, ignore, sure};
use crate::{Entity, Outcome, data::decode};

const REPLIES: &str = "the host replies with a world";

/// A game has a main world, and may have others, each known by an entity. A command runs in its
/// actor's world, a system in each world in turn, and a timer or queued event in the world that set
/// it. Queries, resources, new entities and [`World::find`] go by that *current* world.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// fn private_crypt(world: &mut World) -> Outcome<Entity> {
///     let model = world.find("crypt").or_refuse("There is no crypt.")?;
///     let copy = world.clone_world(model)?;
///     world.within(copy, |crypt| crypt.find("crypt-stairs").or_refuse("It has no stairs."))
/// }
/// ```
impl World {
    /// The world that this code is running in.
    pub fn current_world(&self) -> Entity {
        sure(self.host.scope(0, decode)).expect(REPLIES)
    }

    /// The world in which a game starts.
    pub fn main_world(&self) -> Entity {
        sure(self.host.world_of(0, decode)).expect(REPLIES)
    }

    /// The world that an entity is in.
    pub fn world_of(&self, entity: Entity) -> Entity {
        sure(self.host.world_of(entity.to_bits(), decode)).expect(REPLIES)
    }

    /// Runs `work` with another world as the current one.
    #[track_caller]
    pub fn within<T>(
        &mut self,
        world: Entity,
        work: impl FnOnce(&mut World) -> Outcome<T>,
    ) -> Outcome<T> {
        let outer: Entity = self.host.scope(world.to_bits(), decode)?.expect(REPLIES);
        let outcome = work(self);
        // `work` may have destroyed the outer world, and then the main one is current.
        let outer = if self.exists(outer) { outer } else { self.main_world() };
        self.host.scope(outer.to_bits(), ignore)?;
        outcome
    }

    /// Makes an empty world. [`World::destroy`] ends it with everything in it, but moves players'
    /// characters and what they hold to the main world, and first emits
    /// [`WorldDestroyed`](crate::WorldDestroyed). Its timers and queued events end with it, except
    /// those that name an entity which lives on: they run in that entity's world.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # fn f(world: &mut World, sleeper: Entity) -> Outcome {
    /// let dream = world.create_world()?;
    /// world.move_to_world(sleeper, dream)?;
    /// world.pause_world(dream, true)?;
    /// world.destroy(dream)?;
    /// assert_eq!(world.world_of(sleeper), world.main_world());
    /// # Ok(()) }
    /// ```
    #[track_caller]
    pub fn create_world(&mut self) -> Outcome<Entity> {
        Ok(self.host.make_world(0, decode)?.expect(REPLIES))
    }

    /// Makes a running copy of a world: its entities, resources and choice of systems. References
    /// among the entities point at the copies. Characters, what they hold, templates, timers and
    /// queued events are not copied. It emits [`WorldCloned`](crate::WorldCloned).
    #[track_caller]
    pub fn clone_world(&mut self, world: Entity) -> Outcome<Entity> {
        Ok(self.host.make_world(world.to_bits(), decode)?.expect(REPLIES))
    }

    /// Stops or restarts a world's systems, timers, messages and queued events.
    #[track_caller]
    pub fn pause_world(&mut self, world: Entity, paused: bool) -> Outcome {
        self.host.pause_world(world.to_bits(), paused, ignore).map(drop)
    }

    /// Takes an entity out of whatever contains it, and to another world with all that it
    /// contains. Putting it inside something of that world moves it there too.
    #[track_caller]
    pub fn move_to_world(&mut self, entity: Entity, world: Entity) -> Outcome {
        self.host.move_to_world(entity.to_bits(), world.to_bits(), ignore).map(drop)
    }
}
