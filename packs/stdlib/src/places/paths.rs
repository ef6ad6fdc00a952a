//! The shortest way from one room to another.

use std::collections::{BTreeMap, VecDeque};

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Closure, Exit, ExitsOf, Openable, PathTo, RoomExit, Zone};

use super::{
    directions::Compass,
    exits::{all_exits, exits_known_by},
    room_around,
};
use crate::items::belongings;

/// How many rooms one search may reach.
const MOST_ROOMS: usize = 20_000;

pub fn no_way<T>(world: &World) -> Outcome<T> {
    refuse(msg!(world, "path-none"))
}

pub fn register(pack: &mut Pack) {
    pack.function(|world, ExitsOf { room }| {
        let exits = all_exits(world, room).into_iter();
        Ok(Vec::from_iter(exits.map(|(Exit { name, to, door, open }, hidden)| RoomExit {
            name,
            to,
            door,
            open,
            hidden,
        })))
    });
    pack.function(|world, PathTo { entity, to }| Trip::of(world, entity, to)?.path(world, &[]));
}

pub struct Trip {
    pub walker: Entity,
    pub from: Entity,
    pub to: Entity,
}

impl Trip {
    /// `to` is a room, or anything in one.
    pub fn of(world: &World, walker: Entity, to: Entity) -> Outcome<Self> {
        let room = |it| room_around(world, it).or_else(|_| no_way(world));
        Ok(Self { walker, from: room(walker)?, to: room(to)? })
    }

    /// Breadth first, with each room's exits in their usual order, so a tie always goes the same way.
    /// `barred` has the exits to leave out, each after its room.
    pub fn path(&self, world: &World, barred: &[(Entity, String)]) -> Outcome<Vec<Exit>> {
        let mut reached = BTreeMap::<Entity, (Entity, Exit)>::new();
        let (mut waiting, compass) = (VecDeque::from([self.from]), Compass::default());
        while self.from != self.to && !reached.contains_key(&self.to) {
            let room = waiting.pop_front().map_or_else(|| no_way(world), Ok)?;
            if reached.len() >= MOST_ROOMS {
                return refuse(msg!(world, "path-too-far"));
            }
            for exit in exits_known_by(world, &compass, self.walker, room) {
                if exit.to != self.from
                    && !reached.contains_key(&exit.to)
                    && !barred.iter().any(|it| it.0 == room && it.1 == exit.name)
                    && self.can_take(world, &exit)
                {
                    waiting.push_back(exit.to);
                    reached.insert(exit.to, (room, exit));
                }
            }
        }
        let (mut path, mut room) = (Vec::new(), self.to);
        while let Some((before, exit)) = reached.remove(&room) {
            path.push(exit);
            room = before;
        }
        path.reverse();
        Ok(path)
    }

    pub fn can_take(&self, world: &World, exit: &Exit) -> bool {
        let is_anybody = self.walker == self.from;
        let door = exit.door.filter(|_| !exit.open).and_then(|it| world.get::<Openable>(it));
        let has_key = |key| !is_anybody && !belongings(world, self.walker, key).is_empty();
        door.is_none_or(|it| it.state != Closure::Locked || it.key.is_some_and(has_key))
            && self.may_enter(world, exit.to)
            && (is_anybody || world.may_act_at(self.walker, exit.to))
    }

    /// A creature walks in a closed zone only where it starts or is sent, and takes no short cut
    /// through what is half built.
    fn may_enter(&self, world: &World, room: Entity) -> bool {
        let is_at_an_end = || {
            let zone = Zone::of_room(world, room);
            [self.from, self.to].iter().any(|&end| Zone::of_room(world, end) == zone)
        };
        Zone::admits(world, room, self.walker)
            || !world.has::<Account>(self.walker) && is_at_an_end()
    }
}
