//! The graph of rooms, and finding a way through it.

use mudhost_pack_api::prelude::*;

use crate::{Exit, Room};

const PACE: Duration = Duration::from_millis(500);

/// A way out of a room, whether or not anybody knows of it.
#[derive(Data, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct RoomExit {
    /// Such as `north`.
    pub name: String,
    /// The room beyond.
    pub to: Entity,
    /// The door in it.
    pub door: Option<Entity>,
    /// No door is shut across it.
    pub open: bool,
    /// Each walker must find it first.
    pub hidden: bool,
}

/// Lists every way out of a room, with hidden ones and those that an `Entrance` gives it.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Vec<RoomExit>, yields, reads_only)]
pub struct ExitsOf {
    /// The room.
    #[data(has = Room)]
    pub room: Entity,
}

/// Gives the fewest exits that take somebody to a room. It goes through the doors that they can
/// open and the hidden exits that they have found, and keeps out of closed zones. Refuses if it
/// finds no way among the nearest 20,000 rooms.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Vec<Exit>, yields, reads_only)]
pub struct PathTo {
    /// Who would walk. A room stands for somebody in it who has no keys and knows no secrets.
    pub entity: Entity,
    /// The room, or anything in it.
    pub to: Entity,
}

/// Sets somebody walking to a room, by giving them a `Destination`. Refuses if there is no way.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields, safe)]
pub struct WalkTo {
    /// Who walks.
    #[data(builders(own))]
    pub entity: Entity,
    /// The room, or anything that is in it now.
    #[data(builders(place = Room))]
    pub to: Entity,
    /// The time between steps.
    #[data(default = PACE)]
    pub pace: Duration,
}

impl WalkTo {
    /// At two steps a second.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # use mudhost_stdlib_types::*;
    /// fn send_for(world: &mut World, porter: Entity, customer: Entity) -> Outcome {
    ///     world.call(WalkTo::new(porter, customer))
    /// }
    ///
    /// fn announce(world: &mut World, end: &mut Event<RouteEnded>) -> Outcome {
    ///     if world.has_tag(end.entity, "porter") {
    ///         world.perform(end.entity, "say Somebody rang?")?;
    ///     }
    ///     Ok(())
    /// }
    /// ```
    pub fn new(entity: Entity, to: Entity) -> Self {
        Self { entity, to, pace: PACE }
    }
}

/// On somebody who is walking to a room, until [`RouteEnded`] or [`RouteBlocked`]. Remove it to stop
/// them. They open and unlock doors, leave those as they found them, and go round what bars the way.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct Destination {
    /// Where to.
    #[data(has = Room, builders(own))]
    pub room: Entity,
    /// The time between steps.
    #[data(default = PACE)]
    pub pace: Duration,
}

/// Somebody has reached their `Destination`, or the end of their `Route`, which is then removed.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct RouteEnded {
    /// Who walked.
    pub entity: Entity,
    /// Where they are.
    #[data(has = Room)]
    pub room: Entity,
}

/// Somebody can get no further, and has given up their `Destination` or `Route`. A patrol keeps its
/// route, and this is emitted when it starts to wait.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct RouteBlocked {
    /// Who walked.
    pub entity: Entity,
    /// The exit that they could not take. There is none if no way is left to try.
    pub exit: Option<String>,
    /// What they are told, such as `The gate is closed.` It may be empty.
    pub reason: Text,
}
