//! Doors and lids. Circle has a door for each side of a doorway, and `stdlib` one for both.

use super::{
    Section, Writer,
    entry::{Entry, quoted},
};
use crate::{
    resets::{Closure, Model},
    world::{DIRECTIONS, Door, OPPOSITE, Vnum},
};

const NOUNS: [&str; 9] =
    ["trapdoor", "door", "doors", "gate", "gates", "hatch", "grate", "bars", "portcullis"];

#[derive(Clone, Copy)]
pub struct Lock {
    state: Closure,
    key: Option<Vnum>,
}

/// One side of a doorway.
struct Side {
    place: (Vnum, usize),
    to: Vnum,
    lock: Lock,
    /// It was locked, and only a thief could have opened it.
    is_picked: bool,
    hidden: bool,
    keywords: Vec<String>,
}

impl Lock {
    pub fn write(self, entry: &mut Entry, resets: Option<i32>) {
        let state = match self.state {
            Closure::Open => "open",
            Closure::Closed => "closed",
            Closure::Locked => "locked",
        };
        let mut fields = vec![("state", quoted(state))];
        fields.extend(self.key.map(|key| ("key", quoted(&format!("obj-{key}")))));
        fields.extend(resets.map(|seconds| ("resets", seconds.to_string())));
        entry.table("Openable", &fields);
    }
}

impl Writer<'_> {
    fn can_be_had(&self, key: Option<Vnum>) -> bool {
        key.is_some_and(|it| {
            self.sold.contains(&it) || self.placed.instances.contains_key(&Model::Object(it))
        })
    }

    /// No imported lock is `Pickable`, so one that could only be picked is undone. Says if it was.
    pub fn lock(&self, door: Door, state: Closure) -> (Lock, bool) {
        let key = door.key.filter(|it| self.world.objects.contains_key(it));
        let is_picked = state == Closure::Locked && !door.pickproof && !self.can_be_had(key);
        (Lock { state: if is_picked { Closure::Closed } else { state }, key }, is_picked)
    }

    pub fn note_lock(&mut self, (lock, is_picked): (Lock, bool), owner: &str) {
        if is_picked {
            self.report.note("locks with no key to be had, which could be picked; unlocked", owner);
        } else if lock.state == Closure::Locked && !self.can_be_had(lock.key) {
            self.report.note("locks with no key to be had, which were pickproof; locked", owner);
        }
    }

    fn side(&self, place: (Vnum, usize)) -> Option<Side> {
        let exit = self.world.rooms.get(&place.0)?.exits.get(&place.1)?;
        let (door, to) = (exit.door?, self.world.beyond(exit)?);
        let state = self.placed.doors.get(&place).copied().unwrap_or_default();
        let (lock, is_picked) = self.lock(door, state);
        let mut keywords = self.prose.keywords(&exit.keywords.replace(',', " "));
        keywords.retain(|it| it.len() > 1 && !DIRECTIONS.contains(&it.as_str()));
        let is_secret = keywords.iter().any(|it| it == "secret" || it == "hidden");
        let hidden = door.hidden || is_secret && state != Closure::Open;
        Some(Side { place, to, lock, is_picked, hidden, keywords })
    }

    /// The key of the door in an exit, and whether it is hidden from this side.
    pub fn door(&mut self, room: Vnum, way: usize) -> Option<(String, bool)> {
        let near = self.side((room, way))?;
        // Sides that are locked differently stay two doors, or one of them would shut players in.
        let locking = |it: &Side| (it.lock.state == Closure::Locked).then_some(it.lock.key);
        let far = (self.side((near.to, OPPOSITE[way])))
            .filter(|far| far.to == room && locking(far) == locking(&near));
        let first = far.as_ref().map_or(near.place, |far| far.place.min(near.place));
        let key = format!("door-{}-{}", first.0, DIRECTIONS[first.1]);
        if first == near.place {
            let far = far.as_ref().unwrap_or(&near);
            let state = near.lock.state.max(far.lock.state);
            let lock = Lock { state, key: near.lock.key.or(far.lock.key) };
            let mut entry = self.entry("entity", &key, room);
            let named = if near.keywords.is_empty() { far } else { &near };
            describe(&mut entry, &named.keywords, &far.keywords);
            lock.write(&mut entry, Some(self.respawn(self.zone_of(room))));
            self.note_lock((lock, near.is_picked || far.is_picked), &key);
            self.add(Section::Doors, room, entry.0);
        }
        Some((key, near.hidden))
    }
}

/// A door has only keywords, such as `door wooden`, to make a name from.
fn describe(entry: &mut Entry, keywords: &[String], more: &[String]) {
    let known = NOUNS.into_iter().find(|noun| keywords.iter().any(|it| it == noun));
    let first = keywords.iter().find(|it| *it != "secret" && *it != "hidden");
    let noun = known.or(first.map(String::as_str)).unwrap_or("door");
    let is_adjective =
        |it: &&String| !noun.contains(it.as_str()) && !NOUNS.iter().any(|noun| it.contains(noun));
    let name = match keywords.iter().find(is_adjective) {
        Some(adjective) if known.is_some() && keywords.len() == 2 => {
            format!("the {adjective} {noun}")
        }
        _ => format!("the {noun}"),
    };
    let mut others: Vec<_> = keywords.iter().chain(more).map(String::as_str).collect();
    others.push("door");
    let in_name: Vec<_> = name.split(' ').collect();
    others.retain(|word| !in_name.contains(word));
    others.sort_unstable();
    others.dedup();
    entry.text("Description.name", &name);
    entry.words("Description.keywords", &others);
    if noun.ends_with('s') && !["ss", "is", "us"].iter().any(|it| noun.ends_with(it)) {
        entry.text("Description.pronouns", "plural");
    }
}
