//! Walking by oneself, a step at a time: along a `Route`, or to a `Destination`.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Destination, MOVEMENT, Position, Route, RouteBlocked, RouteEnded};

use super::{destinations, directions::Compass, exits::exit_named, movement::walk};
use crate::{bodies::postures::is_standing, holds, language::with_particles, social::queue};

const LONGEST_RUN: usize = 100;
const STEP: &str = "stdlib:step";

/// On a patrol that stands at a barred exit, and has said so.
#[derive(Component, Serialize, Deserialize)]
#[data(incidental, yields)]
struct HeldUp;

pub fn register(pack: &mut Pack) {
    pack.component::<Route>();
    pack.component::<HeldUp>();
    pack.event::<RouteEnded>();
    pack.event::<RouteBlocked>();
    pack.system(MOVEMENT, take_steps).priority(30);
    pack.command("run", |world, call| with_particles(world, call, "run", run));
}

/// Says whether they were on their way.
pub fn stop(world: &mut World, walker: Entity) -> bool {
    if world.has::<Route>(walker) {
        queue::forget(world, walker);
    }
    world.remove::<Route>(walker) | world.remove::<Destination>(walker)
}

/// Reads `3n 2e up`, `3n2e` and `nne`.
fn parse_route(world: &World, typed: &str) -> Outcome<Vec<String>> {
    let (typed, mut exits, compass) = (fold(typed), Vec::new(), Compass::default());
    let named = |word: &str| Some(compass.named(world, word)?.name);
    let mut rest = typed.as_str();
    while !rest.is_empty() {
        let (digits, after) =
            rest.split_at(rest.find(|it: char| !it.is_ascii_digit()).unwrap_or(rest.len()));
        let after = after.trim_start();
        let (word, after) = after.split_at(
            after.find(|it: char| it.is_ascii() && !it.is_alphabetic()).unwrap_or(after.len()),
        );
        let letters = || word.chars().map(|it| named(&it.to_string())).collect();
        let steps: Option<Vec<_>> = named(word).map(|it| vec![it]).or_else(letters);
        let steps = steps.filter(|it| !it.is_empty()).or_refuse(msg!(world, "run-how"))?;
        let count = if digits.is_empty() { 1 } else { digits.parse().unwrap_or(usize::MAX) };
        if count == 0 || count.saturating_add(exits.len() + steps.len() - 1) > LONGEST_RUN {
            return refuse(msg!(world, "run-too-long", most = LONGEST_RUN));
        }
        exits.extend(
            std::iter::repeat_n(&steps[0], count).chain(&steps[1..]).map(|it| it.to_string()),
        );
        rest = after.trim_start_matches([' ', ',', ';']);
    }
    Ok(exits)
}

fn run(world: &mut World, call: &Call) -> Outcome {
    if stop(world, call.actor) && call.args.is_empty() {
        world.tell(call.actor, msg!(world, "run-stop"));
        return Ok(());
    }
    let mut exits = parse_route(world, needed!(world, call, "run-where")?)?;
    let (first, pace) = (exits.remove(0), Duration::from_millis(500));
    world.insert(call.actor, Route { exits, pace, patrol: false })?;
    world.start_cooldown(call.actor, STEP, pace)?;
    queue::begin(world, call.actor)?;
    if !walk(world, call.actor, &first)? {
        stop(world, call.actor);
    }
    Ok(())
}

fn take_steps(world: &mut World, _: Tick) -> Outcome {
    let is_due = |world: &mut World, walker| {
        world.cooldown(walker, STEP).is_zero()
            && world.work_for(walker)
            && world.may_act_at(walker, walker)
    };
    // Each is read only when its turn comes, since another's step may have changed it.
    for walker in world.query::<()>().with::<Route>().without::<Destination>().entities() {
        let Some(route) = is_due(world, walker).then(|| world.get::<Route>(walker)).flatten()
        else {
            continue;
        };
        world.start_cooldown(walker, STEP, route.pace)?;
        if !world.isolate(|world| follow(world, walker, &route)) {
            // Outside the next attempt, which a broken handler may fail too.
            if !route.patrol {
                world.remove::<Route>(walker);
            }
            world.isolate(|world| block(world, walker, &route, Text::new()));
        }
    }
    for walker in world.query::<()>().with::<Destination>().entities() {
        let is_free = !world.has_tag(walker, "fighting")
            && is_standing(world, walker)
            && is_due(world, walker);
        let Some(destination) = world.get::<Destination>(walker).filter(|_| is_free) else {
            continue;
        };
        world.start_cooldown(walker, STEP, destination.pace)?;
        if !world.isolate(|world| destinations::advance(world, walker, &destination)) {
            world.remove::<Destination>(walker);
            world.isolate(|world| report_block(world, walker, None, Text::new()));
        }
    }
    Ok(())
}

fn follow(world: &mut World, walker: Entity, route: &Route) -> Outcome {
    let Some(exit) = route.exits.first() else {
        world.remove::<Route>(walker);
        let end = world.target::<Position>(walker).map(|room| RouteEnded { entity: walker, room });
        return end.map_or(Ok(()), |end| world.emit(end).map(drop));
    };
    let mut rest = route.clone();
    rest.exits.rotate_left(1);
    rest.exits.truncate(route.exits.len() - usize::from(!route.patrol));
    let stepped = world.attempt(|world| {
        world.insert(walker, rest.clone())?;
        // A builder's creature would be stranded outside its zone.
        holds(exit_named(world, walker, exit).is_none_or(|it| world.may_act_at(walker, it.to)))?;
        walk(world, walker, exit)
    });
    match stepped {
        Ok(true) => Ok(_ = world.remove::<HeldUp>(walker)),
        // The handler that stopped it has given it something else to do.
        Ok(false) if world.get(walker) != Some(rest) => Ok(()),
        Ok(false) => {
            world.insert(walker, route.clone())?;
            block(world, walker, route, Text::new())
        }
        Err(Stop::Refusal(reason)) => block(world, walker, route, reason),
        Err(fault) => Err(fault),
    }
}

fn block(world: &mut World, walker: Entity, route: &Route, reason: Text) -> Outcome {
    if route.patrol && world.has::<HeldUp>(walker) {
        return Ok(());
    }
    if route.patrol {
        world.insert(walker, HeldUp)?;
    } else {
        world.remove::<Route>(walker);
    }
    report_block(world, walker, route.exits.first().cloned(), reason)
}

pub fn report_block(
    world: &mut World,
    entity: Entity,
    exit: Option<String>,
    reason: Text,
) -> Outcome {
    if !reason.is_empty() {
        world.tell(entity, &reason);
    }
    world.emit(RouteBlocked { entity, exit, reason }).map(drop)
}
