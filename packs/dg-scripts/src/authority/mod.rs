//! Keeps a builder's script to the builder's zone.
//!
//! A script is a builder's if its trigger is, or if the thing that holds it is.

mod coins;
mod performing;
mod variables;

use mudhost_classic_rpg_types::PetOf;
use mudhost_pack_api::{Bases, Key, prelude::*};
use mudhost_stdlib_types::{LeftBy, Position};

use crate::{
    running::{Done, Run, problem},
    things::{is_character, outwards, room_of},
};

pub fn register(pack: &mut Pack) {
    pack.resource::<coins::DgSpending>();
}

/// Those of the two that a builder has made, and so limit the script. The trigger's templates count
/// too, since its source may come from one.
pub fn builders_work(world: &World, trigger: Entity, holder: Entity) -> Vec<Entity> {
    let (mut all, mut at) = (vec![trigger], 0);
    while let Some(&heir) = all.get(at) {
        let mut templates = world.get::<Bases>(heir).unwrap_or_default().templates;
        templates.retain(|it| !all.contains(it));
        all.extend(templates);
        at += 1;
    }
    all.into_iter().chain([holder]).filter(|&it| is_builders(world, it)).collect()
}

fn is_builders(world: &World, entity: Entity) -> bool {
    // The world itself is in nobody's zone.
    !world.may_act_at(entity, world.main_world())
}

/// A character, a pet, or what a character has left behind, such as a corpse.
pub fn is_players(world: &World, entity: Entity) -> bool {
    is_character(world, entity)
        || world.has::<LeftBy>(entity)
        || world.target::<PetOf>(entity).is_some()
}

/// All that is in a thing, however deep.
fn contents(world: &World, place: Entity) -> Vec<Entity> {
    let (mut all, mut at) = (world.sources::<Position>(place), 0);
    while let Some(&next) = all.get(at) {
        all.extend(world.sources::<Position>(next));
        at += 1;
    }
    all
}

pub fn is_within(world: &World, limits: &[Entity], place: Entity) -> bool {
    limits.iter().all(|&it| world.may_act_at(it, place))
}

impl Run<'_> {
    pub fn is_builders(&self) -> bool {
        !self.limits.is_empty()
    }

    fn is_own(&self, entity: Entity) -> bool {
        // The host judges a thing by where it is, so it is asked about the thing's zone or template.
        let world = &*self.world;
        let origin = world.zone_of(entity).or_else(|| match world.has::<Key>(entity) {
            true => Some(entity).filter(|&it| outwards(world, it).count() == 1),
            false => world.get::<Bases>(entity)?.templates.first().copied(),
        });
        !is_character(world, entity) && origin.is_some_and(|it| is_within(world, &self.limits, it))
    }

    /// Whether it is in one of the zone's rooms, or is one.
    pub fn is_in_reach(&self, entity: Entity) -> bool {
        !self.is_builders() || room_of(self.world, entity).is_some_and(|it| self.is_own(it))
    }

    fn allow(&self, is_allowed: bool, what: &str) -> Done {
        match is_allowed || !self.is_builders() {
            true => Ok(()),
            false => problem(format!("a builder's script may {what}")),
        }
    }

    /// For telling, hurting, paying and moving. What a character carries is theirs.
    pub fn check_visitor(&self, entity: Entity) -> Done {
        let world = &*self.world;
        let is_carried = || outwards(world, entity).skip(1).any(|it| is_character(world, it));
        let is_visitor = || self.is_in_reach(entity) && !world.has::<Key>(entity) && !is_carried();
        let is_allowed = !self.is_builders() || self.is_own(entity) || is_visitor();
        self.allow(is_allowed, "act only on its zone's things, and on those who are in its rooms")
    }

    /// For changing or destroying.
    pub fn check_own(&self, entity: Entity) -> Done {
        self.allow(!self.is_builders() || self.is_own(entity), "change only its zone's own things")
    }

    /// Whether it is neither the zone's nor free to be taken.
    fn is_anothers(&self, entity: Entity) -> bool {
        let world = &*self.world;
        (world.has::<Key>(entity) || outwards(world, entity).any(|it| is_players(world, it)))
            && !self.is_own(entity)
    }

    /// For moving a thing, with all that is in it.
    pub fn check_contents(&self, thing: Entity) -> Done {
        let is_free = !self.is_builders()
            || !contents(self.world, thing).into_iter().any(|it| self.is_anothers(it));
        self.allow(is_free, "not move a player's belongings, or another zone's keyed thing")
    }

    /// The zone that the script belongs to, or else its pack.
    fn zone_name(&self) -> String {
        let work = self.limits.first().copied().unwrap_or(self.progress.trigger);
        let key = self.world.zone_of(work).and_then(|it| self.world.get::<Key>(it));
        key.map_or_else(|| self.pack.clone(), |it| it.key)
    }

    pub fn check_owners(&self, what: &str) -> Done {
        self.allow(false, &format!("not {what}"))
    }
}
