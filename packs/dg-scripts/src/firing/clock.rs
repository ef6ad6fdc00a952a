//! Random, time, reset and timer triggers. Of these, only a timer runs while nobody plays.

use std::collections::BTreeSet;

use mudhost_pack_api::{ZoneReset, prelude::*};
use mudhost_stdlib_types::{HourStruck, Zone};

use super::{always, by_chance, fire, text};
use crate::{
    HOUR,
    data::{DgTrigger, Sort, When},
    things::{room_of, sort_of},
};

/// The seconds between two chances of a random trigger. A share of the holders has its turn in each.
const RANDOM_EVERY: u32 = 13;
const UNTIL_RESET: &str = "dg-scripts:reset";
/// In tbaMUD's hours. It is about a year.
const LONGEST_TIMER: i64 = 400_000;

/// On what has a random, time or reset trigger.
#[derive(Component, Serialize, Deserialize, Clone, Copy, PartialEq)]
#[data(incidental, reserved, yields)]
struct DgPeriodic {
    random: bool,
    time: bool,
    reset: bool,
    /// It runs while its zone is empty too.
    anywhere: bool,
}

/// On an object whose timer is running.
#[derive(Component, Serialize, Deserialize)]
#[data(incidental, reserved, yields)]
struct DgTimer {
    timer: TimerId<RunOut>,
}

#[derive(Timer, Serialize, Deserialize)]
struct RunOut {
    object: Entity,
}

pub fn register(pack: &mut Pack) {
    pack.component::<DgPeriodic>();
    pack.component::<DgTimer>();
    pack.system("periodic", take_turns).every(Duration::from_secs(1));
    pack.on(strike_hour);
    pack.on(reset_zone);
    pack.timer(|world, RunOut { object }| {
        world.remove::<DgTimer>(object);
        fire(world, object, When::Timer, always, &[]).map(drop)
    });
}

pub(super) fn enrol(world: &mut World, holder: Entity, types: &[When]) -> Outcome {
    let [random, time, reset, global] =
        [When::Random, When::Time, When::Reset, When::Global].map(|it| types.contains(&it));
    let anywhere = global || sort_of(world, holder) == Sort::Object;
    let wanted = (random || time || reset).then_some(DgPeriodic { random, time, reset, anywhere });
    match wanted {
        _ if wanted == world.get(holder) => {}
        Some(periodic) => world.insert(holder, periodic)?,
        None => _ = world.remove::<DgPeriodic>(holder),
    }
    Ok(())
}

/// Those of the holders that are in a zone with a player, or need none.
fn stirring(
    world: &World,
    is_wanted: impl Fn(Entity, &DgPeriodic) -> bool,
) -> Vec<(Entity, DgPeriodic)> {
    let players = world.players();
    if players.is_empty() {
        return Vec::new();
    }
    let mut all: Vec<_> =
        world.query::<&DgPeriodic>().iter().filter(|it| is_wanted(it.0, &it.1)).collect();
    let zone_of = |entity| room_of(world, entity).map(|room| world.zone_of(room));
    let zones: BTreeSet<_> =
        players.into_iter().filter(|_| !all.is_empty()).filter_map(zone_of).collect();
    all.retain(|&(holder, it)| {
        zone_of(holder).is_some_and(|zone| it.anywhere || zones.contains(&zone))
    });
    all
}

fn take_turns(world: &mut World, _: Tick) -> Outcome {
    let share = (world.now().as_secs() % u64::from(RANDOM_EVERY)) as u32;
    let is_due = |holder: Entity, it: &DgPeriodic| {
        (it.random || it.reset) && holder.number() % RANDOM_EVERY == share
    };
    for (holder, periodic) in stirring(world, is_due) {
        world.isolate(|world| {
            if periodic.reset && world.cooldown(holder, UNTIL_RESET).is_zero() {
                reset(world, holder)?;
            }
            fire(world, holder, When::Random, by_chance, &[]).map(drop)
        });
    }
    Ok(())
}

fn strike_hour(world: &mut World, struck: &mut Event<HourStruck>) -> Outcome {
    let is_now = |_: &mut World, it: &DgTrigger| it.number == struck.hour.into();
    for (holder, _) in stirring(world, |_, it| it.time) {
        let given = [("time", text(struck.hour))];
        world.isolate(|world| fire(world, holder, When::Time, is_now, &given).map(drop));
    }
    Ok(())
}

/// Zones have no resets here, so a room has its own, as often as its zone restocks.
pub(super) fn reset(world: &mut World, room: Entity) -> Outcome {
    let zone = Zone::of_room(world, room).and_then(|it| world.get::<Zone>(it));
    let period = zone.map_or(Duration::from_secs(300), |it| it.respawn);
    world.start_cooldown(room, UNTIL_RESET, period)?;
    fire(world, room, When::Reset, by_chance, &[]).map(drop)
}

fn reset_zone(world: &mut World, order: &mut Event<ZoneReset>) -> Outcome {
    let rooms = world.query::<&DgPeriodic>().among(&order.members).iter();
    rooms.filter(|it| it.1.reset).try_for_each(|it| reset(world, it.0))
}

/// With 0 it stops.
pub fn set_timer(world: &mut World, object: Entity, hours: i64) -> Outcome {
    if let Some(DgTimer { timer }) = world.get(object) {
        world.cancel_timer(timer);
        world.remove::<DgTimer>(object);
    }
    if hours <= 0 {
        return Ok(());
    }
    let timer = world.start_timer(HOUR * hours.min(LONGEST_TIMER) as u32, RunOut { object })?;
    world.insert(object, DgTimer { timer })
}

pub fn hours_left(world: &World, object: Entity) -> u64 {
    let left = world.get::<DgTimer>(object).map(|it| world.time_left(it.timer));
    left.unwrap_or_default().as_secs().div_ceil(HOUR.as_secs())
}
