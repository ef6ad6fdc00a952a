//! Learning what a thing's trees made of an event.

use super::World;
use crate::{Entity, EventType, Outcome};

/// What the trees of one thing did about an event. See [`World::emit_to`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Response {
    /// A tree or a handler cancelled the event.
    pub cancelled: bool,
    /// At least one of its trees ran.
    pub ran: bool,
    /// At least one succeeded.
    pub succeeded: bool,
    /// One that succeeded told something to somebody whom the event names.
    pub told: bool,
}

impl Response {
    /// The host notes its trees' results as tags on a thing that has the first of these, so that
    /// they are undone with whatever they tell of. None outlasts [`World::emit_to`].
    #[doc(hidden)]
    pub const TAGS: [&str; 4] = ["host:asked", "host:ran", "host:succeeded", "host:told"];
}

impl World {
    /// As [`World::emit`], and says what the trees of `bearer` did. A tree that fails lets its event
    /// go on, so only this shows that none applied.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Event, Serialize, Deserialize)] struct Knock { door: Entity }
    /// # fn f(world: &mut World, door: Entity) -> Outcome {
    /// if !world.emit_to(door, Knock { door })?.succeeded {
    ///     return refuse("Nobody comes.");
    /// }
    /// # Ok(()) }
    /// ```
    pub fn emit_to<E: EventType>(&mut self, bearer: Entity, event: E) -> Outcome<Response> {
        if !self.handles::<E>(bearer) {
            return Ok(Response { cancelled: self.emit(event)?.is_none(), ..Response::default() });
        }
        self.attempt(|world| {
            // One of those trees may cause another such event.
            let outer = Response::TAGS.map(|tag| world.untag(bearer, tag));
            world.tag(bearer, Response::TAGS[0])?;
            let cancelled = world.emit(event)?.is_none();
            if !world.exists(bearer) {
                return Ok(Response { cancelled, ran: true, succeeded: true, told: true });
            }
            let [_, ran, succeeded, told] = Response::TAGS.map(|tag| world.untag(bearer, tag));
            for (tag, _) in Response::TAGS.into_iter().zip(outer).filter(|(_, had)| *had) {
                world.tag(bearer, tag)?;
            }
            Ok(Response { cancelled, ran, succeeded, told })
        })
    }
}
