//! How an old world's rooms, creatures and shops behave.

mod alignment;
mod creatures;
mod discarding;
mod fights;
mod keywords;
pub mod moving;
mod shops;
mod specials;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Phrase, Position};

use crate::attributes::level_of;

#[derive(Settings, Serialize, Deserialize)]
struct Options {
    /// Characters go on to this level, if `classic-rpg` stops below it.
    #[data(default = 30, max = 1000)]
    highest_level: u32,
    /// How many characters fit in a room tagged `tunnel`.
    #[data(default = 2, min = 1)]
    tunnel_size: u32,
}

pub fn register(pack: &mut Pack) {
    pack.settings::<Options>();
    alignment::register(pack);
    creatures::register(pack);
    discarding::register(pack);
    fights::register(pack);
    moving::register(pack);
    shops::register(pack);
    specials::register(pack);
}

pub fn is_staff(world: &World, entity: Entity) -> bool {
    world.get::<Account>(entity).is_some_and(|it| it.role >= Role::Builder)
}

/// A character who is not staff.
pub fn is_mortal(world: &World, entity: Entity) -> bool {
    world.get::<Account>(entity).is_some_and(|it| it.role == Role::Player)
}

/// All that is in the same room, the entity included.
fn present(world: &World, entity: Entity) -> Vec<Entity> {
    world.target::<Position>(entity).map_or_else(Vec::new, |room| world.sources::<Position>(room))
}

/// Whether it was done. If not, it has left no trace.
pub fn tried(world: &mut World, work: impl FnOnce(&mut World) -> Outcome) -> Outcome<bool> {
    match world.attempt(work) {
        Err(Stop::Refusal(_)) => Ok(false),
        done => done.map(|()| true),
    }
}

fn one_in(world: &mut World, count: u32) -> bool {
    world.chance(1.0 / f64::from(count.max(1)))
}

fn pick<T: Copy>(world: &mut World, among: &[T]) -> Option<T> {
    among.get(world.roll(0..=among.len().max(1) as i64 - 1) as usize).copied()
}

fn refuse_with(world: &mut World, act: Act) -> Outcome {
    refuse(world.call(Phrase { act })?)
}
