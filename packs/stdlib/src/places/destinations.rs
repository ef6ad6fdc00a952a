//! Walking to a room, through doors and round whatever bars the way.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Destination, Exit, Position, Route, RouteEnded, WalkTo};

use super::{
    doors,
    exits::exits_known_in,
    movement::lead,
    paths::{Trip, no_way},
    routes::report_block,
};

/// How many steps are kept of a way that has been found, so that a step's write is small.
const MOST_PLANNED: usize = 100;
/// How many exits may turn a walker back before it gives up.
const MOST_BARRED: usize = 20;

/// Beside a `Destination`, so that the map is not searched at every step.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(incidental, yields, reserved)]
struct Itinerary {
    /// The room from which to take each exit, the exit, and the room beyond. The next is the last.
    steps: Vec<(Entity, String, Entity)>,
    /// The exits that looked open and did not get it through, each after its room.
    barred: Vec<(Entity, String)>,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Destination>();
    pack.component::<Itinerary>();
    pack.function(walk_to);
    pack.on_change(forget_old_way);
}

fn walk_to(world: &mut World, WalkTo { entity, to, pace }: WalkTo) -> Outcome {
    let (trip, mut itinerary) = (trip(world, entity, to)?, Itinerary::default());
    itinerary.plan(world, &trip)?;
    // A patrol goes on afterwards.
    if world.get::<Route>(entity).is_some_and(|it| !it.patrol) {
        world.remove::<Route>(entity);
    }
    world.insert(entity, (Destination { room: trip.to, pace }, itinerary))
}

fn forget_old_way(world: &mut World, change: Change<Destination>) -> Outcome {
    world.remove::<Itinerary>(change.entity);
    Ok(())
}

/// What is carried cannot walk.
fn trip(world: &World, walker: Entity, to: Entity) -> Outcome<Trip> {
    let trip = Trip::of(world, walker, to)?;
    if world.target::<Position>(walker) == Some(trip.from) { Ok(trip) } else { no_way(world) }
}

impl Itinerary {
    fn plan(&mut self, world: &World, trip: &Trip) -> Outcome {
        let mut room = trip.from;
        let step = |exit: Exit| (std::mem::replace(&mut room, exit.to), exit.name, exit.to);
        let path = trip.path(world, &self.barred)?;
        self.steps = path.into_iter().take(MOST_PLANNED).map(step).collect();
        self.steps.reverse();
        Ok(())
    }

    /// `None` if the walker has been moved, or the map has changed.
    fn pop(&mut self, world: &World, trip: &Trip) -> Option<Exit> {
        let (_, name, to) = self.steps.pop().filter(|step| step.0 == trip.from)?;
        let mut exits = exits_known_in(world, trip.walker, trip.from).into_iter();
        exits.find(|it| it.name == name && it.to == to && trip.can_take(world, it))
    }

    fn next_exit(&mut self, world: &World, trip: &Trip) -> Outcome<Exit> {
        if let Some(exit) = self.pop(world, trip) {
            return Ok(exit);
        }
        self.plan(world, trip)?;
        self.pop(world, trip).map_or_else(|| no_way(world), Ok)
    }
}

/// Takes one step, and ends the walk if that is the last or there is none.
pub fn advance(world: &mut World, walker: Entity, destination: &Destination) -> Outcome {
    let has_arrived = |world: &World| world.target::<Position>(walker) == Some(destination.room);
    if !has_arrived(world) {
        let mut itinerary: Itinerary = world.get(walker).unwrap_or_default();
        let next = trip(world, walker, destination.room)
            .and_then(|trip| Ok((itinerary.next_exit(world, &trip)?, trip)));
        let (exit, trip) = match next {
            Err(Stop::Refusal(reason)) => return give_up(world, walker, None, reason),
            next => next?,
        };
        let passed = world.attempt(|world| {
            doors::pass(world, walker, exit.door, |world| lead(world, walker, trip.from, &exit))
        });
        let reason = match passed {
            Err(Stop::Refusal(reason)) => reason,
            passed => passed.map(|_| Text::new())?,
        };
        // A handler may have destroyed it, or sent it somewhere else.
        if world.get(walker).as_ref() != Some(destination) {
            return Ok(());
        }
        if world.target::<Position>(walker) != Some(exit.to) && !has_arrived(world) {
            itinerary.barred.push((trip.from, exit.name.clone()));
            let planned =
                self::trip(world, walker, trip.to).and_then(|it| itinerary.plan(world, &it));
            if planned.is_err() || itinerary.barred.len() >= MOST_BARRED {
                return give_up(world, walker, Some(exit.name), reason);
            }
        }
        world.insert(walker, itinerary)?;
    }
    if has_arrived(world) {
        world.remove::<Destination>(walker);
        world.emit(RouteEnded { entity: walker, room: destination.room })?;
    }
    Ok(())
}

fn give_up(world: &mut World, walker: Entity, exit: Option<String>, reason: Text) -> Outcome {
    world.remove::<Destination>(walker);
    report_block(world, walker, exit, reason)
}
