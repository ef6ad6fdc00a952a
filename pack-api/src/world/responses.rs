//! Learning what a thing's trees made of an event.

use serde::{Deserialize, Serialize};

use super::World;
use crate::{Entity, EventType, Outcome, abi::description::Request, data::encoded, pack::index};

/// What the trees of one thing did about an event. See [`World::emit_to`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Response {
    /// A tree or a handler cancelled the event.
    pub cancelled: bool,
    /// At least one of its trees ran, or would have but for a pause.
    pub ran: bool,
    /// At least one succeeded.
    pub succeeded: bool,
    /// One that succeeded told something to somebody whom the event names.
    pub told: bool,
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
        let request = Request::EmitTo { ty: index::<E>(), bearer, row: &encoded(&event) };
        let response = self.request(request, |reply| postcard::from_bytes(reply).ok())?;
        Ok(response.flatten().unwrap_or_default())
    }
}
