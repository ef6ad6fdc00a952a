//! Keeps a builder's script to the builder's zone.
//!
//! A script is a builder's if its trigger is, or if the thing that holds it is.

use mudhost_pack_api::{Bases, Key, prelude::*};

use crate::{
    running::{Done, Run, problem},
    things::{is_character, outwards, room_of},
};

/// Those of the two that a builder has made, and so limit the script.
pub fn builders_work(world: &World, trigger: Entity, holder: Entity) -> Vec<Entity> {
    // The world itself is in nobody's zone.
    let outside = world.main_world();
    [trigger, holder].into_iter().filter(|&it| !world.may_act_at(it, outside)).collect()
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

    pub fn check_owners(&self, what: &str) -> Done {
        self.allow(false, &format!("not {what}"))
    }
}
