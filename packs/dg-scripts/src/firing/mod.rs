//! Turns the game's events into runs of triggers.

pub mod clock;
mod fights;
mod items;
pub mod loading;
pub mod movement;
pub mod talk;

use mudhost_classic_rpg_types::PetOf;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Position, Posture};

use crate::{
    attaching::attached,
    data::{DgAttached, DgTrigger, When},
    running::{self, Given, waiting::is_running},
    things::{is_creature, is_present},
};

type Variables<'v> = [(&'v str, Given)];

pub fn register(pack: &mut Pack) {
    clock::register(pack);
    fights::register(pack);
    items::register(pack);
    loading::register(pack);
    movement::register(pack);
    talk::register(pack);
}

fn text(value: impl ToString) -> Given {
    Given::Text(value.to_string())
}

fn actor(entity: Entity) -> (&'static str, Given) {
    ("actor", Given::Thing(entity))
}

/// What is in a place and has triggers: its creatures, or else its objects.
fn holders_in(world: &World, place: Entity, are_creatures: bool) -> Vec<Entity> {
    let mut holders =
        world.query::<()>().with::<DgAttached>().sources::<Position>(place).entities();
    holders.retain(|&it| is_creature(world, it) == are_creatures);
    holders.reverse();
    holders
}

fn is_awake(world: &World, entity: Entity) -> bool {
    Posture::of(world, entity) != Posture::Sleeping
}

/// The creatures with triggers that are free to notice what somebody does in a room.
fn watchers(world: &World, room: Entity, actor: Entity) -> Vec<Entity> {
    let mut all = holders_in(world, room, true);
    all.retain(|&it| it != actor && is_awake(world, it) && !world.has_tag(it, "fighting"));
    all.retain(|_| is_present(world, actor));
    all
}

/// A holder's triggers of a type that are not running already. A pet obeys its master, and not those.
fn ready(world: &World, holder: Entity, when: When) -> Vec<(Entity, DgTrigger)> {
    let all = attached(world, holder).into_iter();
    let all = all.filter_map(|it| Some((it, world.get::<DgTrigger>(it)?)));
    all.filter(|(entity, trigger)| {
        trigger.on.contains(&when) && !is_running(world, holder, *entity)
    })
    .filter(|_| when == When::Load || world.target::<PetOf>(holder).is_none())
    .collect()
}

fn is_armed(world: &World, holder: Entity, when: When) -> bool {
    !ready(world, holder, when).is_empty()
}

fn by_chance(world: &mut World, trigger: &DgTrigger) -> bool {
    world.roll(1..=100) <= trigger.number
}

fn always(_: &mut World, _: &DgTrigger) -> bool {
    true
}

/// What became of an occasion.
#[derive(Clone, Copy, PartialEq)]
enum Fired {
    Nothing,
    /// With what the script returned, if it said.
    Ran(Option<i64>),
}

impl Fired {
    fn forbids(self) -> bool {
        self == Self::Ran(Some(0))
    }
}

/// Runs the first of a holder's triggers that fits.
fn fire(
    world: &mut World,
    holder: Entity,
    when: When,
    fits: impl Fn(&mut World, &DgTrigger) -> bool,
    given: &Variables,
) -> Outcome<Fired> {
    match ready(world, holder, when).into_iter().find(|it| fits(world, &it.1)) {
        Some((trigger, _)) => running::start(world, holder, trigger, given),
        None => Ok(None),
    }
    .map(|ran| ran.map_or(Fired::Nothing, Fired::Ran))
}

/// Runs each that wins its chance, and says whether any forbids.
fn fire_each(world: &mut World, holder: Entity, when: When, given: &Variables) -> Outcome<bool> {
    let mut forbids = false;
    for (entity, trigger) in ready(world, holder, when) {
        if world.exists(holder) && by_chance(world, &trigger) {
            forbids |= running::start(world, holder, entity, given)? == Some(Some(0));
        }
    }
    Ok(forbids)
}

/// Tries holders in turn, until a trigger of one has run.
fn fire_first(
    world: &mut World,
    holders: Vec<Entity>,
    when: When,
    given: &Variables,
) -> Outcome<Fired> {
    for holder in holders {
        match fire(world, holder, when, by_chance, given)? {
            Fired::Nothing => {}
            ran => return Ok(ran),
        }
    }
    Ok(Fired::Nothing)
}
