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

/// Keywords that cannot be a door's whole name.
const ADJECTIVES: &str = "secret hidden wooden wood oak oaken iron steel metal stone marble glass brass \
    bronze copper gold golden silver rusty heavy large big huge great small little tiny old black white \
    red green blue double front back cell trap barred northern southern eastern western";

#[derive(Clone, Copy, PartialEq)]
pub struct Lock {
    state: Closure,
    pickproof: bool,
    key: Option<Vnum>,
}

/// One side of a doorway.
struct Side {
    place: (Vnum, usize),
    to: Vnum,
    lock: Lock,
    /// Its exit had no door, and was shut all the same. Only a script could open it.
    is_sealed: bool,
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
        if self.pickproof {
            entry.words("tags", &["pickproof"]);
        }
    }
}

impl Writer<'_> {
    fn can_be_had(&self, key: Option<Vnum>) -> bool {
        key.is_some_and(|it| {
            self.sold.contains(&it) || self.placed.instances.contains_key(&Model::Object(it))
        })
    }

    pub fn lock(&self, door: Door, state: Closure) -> Lock {
        let key = door.key.filter(|it| self.world.objects.contains_key(it));
        Lock { state, key, pickproof: door.pickproof }
    }

    pub fn note_lock(&mut self, lock: Lock, owner: &str) {
        if lock.state == Closure::Locked && lock.pickproof && !self.can_be_had(lock.key) {
            self.report.note("pickproof locks whose key no zone loads and no shop sells", owner);
        }
    }

    fn side(&self, place: (Vnum, usize)) -> Option<Side> {
        let exit = self.world.rooms.get(&place.0)?.exits.get(&place.1)?;
        let state = self.placed.doors.get(&place).copied().unwrap_or_default();
        let lock = match exit.door {
            Some(door) => self.lock(door, state),
            None if state == Closure::Open => return None,
            None => Lock { state: Closure::Locked, key: None, pickproof: true },
        };
        let mut keywords = self.prose.keywords(&exit.keywords.replace(',', " "));
        keywords.retain(|it| it.len() > 1 && !DIRECTIONS.contains(&it.as_str()));
        let is_secret = keywords.iter().any(|it| it == "secret" || it == "hidden");
        let hidden = exit.door.is_some_and(|it| it.hidden) || is_secret && state != Closure::Open;
        let (to, is_sealed) = (self.world.beyond(exit)?, exit.door.is_none());
        Some(Side { place, to, lock, is_sealed, hidden, keywords })
    }

    /// The key of the door in an exit, and whether it is hidden from this side.
    pub fn door(&mut self, room: Vnum, way: usize) -> Option<(String, bool)> {
        let near = self.side((room, way))?;
        // Sides that are locked differently stay two doors, or one of them would shut players in.
        let locking = |it: &Side| (it.lock.state == Closure::Locked).then_some(it.lock);
        let far = (self.side((near.to, OPPOSITE[way])))
            .filter(|far| far.to == room && locking(far) == locking(&near));
        let first = far.as_ref().map_or(near.place, |far| far.place.min(near.place));
        let key = format!("door-{}-{}", first.0, DIRECTIONS[first.1]);
        if first == near.place {
            let far = far.as_ref().unwrap_or(&near);
            let state = near.lock.state.max(far.lock.state);
            let pickproof = near.lock.pickproof || far.lock.pickproof;
            let lock = Lock { state, key: near.lock.key.or(far.lock.key), pickproof };
            if near.lock.state != far.lock.state {
                self.report.note("doors that were open from one side only; shut", &key);
            }
            let mut entry = self.entry("entity", &key, room);
            let named = if near.keywords.is_empty() { far } else { &near };
            describe(&mut entry, &named.keywords, &far.keywords);
            lock.write(&mut entry, Some(self.respawn(self.zone_of(room))));
            match near.is_sealed {
                true => {
                    self.report.note("exits that a zone shuts, with no door to open; locked", &key)
                }
                false => self.note_lock(lock, &key),
            }
            self.add(Section::Doors, room, entry.0);
        }
        if near.hidden {
            let what = "hidden and `secret` doors; players must `search` for them";
            self.report.note(what, format!("room-{room} {}", DIRECTIONS[way]));
        }
        Some((key, near.hidden))
    }
}

/// A door has only keywords, such as `door wooden`, to make a name from.
fn describe(entry: &mut Entry, keywords: &[String], more: &[String]) {
    let known = NOUNS.into_iter().find(|noun| keywords.iter().any(|it| it == noun));
    let first = keywords.iter().find(|it| !ADJECTIVES.split(' ').any(|word| word == *it));
    let noun = known.or(first.map(String::as_str)).unwrap_or("door");
    let is_adjective =
        |it: &&String| !noun.contains(it.as_str()) && !NOUNS.iter().any(|noun| it.contains(noun));
    let name = match keywords.iter().find(is_adjective) {
        Some(adjective)
            if known.is_some() && keywords.len() == 2
                || known.or(first.map(String::as_str)).is_none() =>
        {
            format!("the {adjective} {noun}")
        }
        _ => format!("the {noun}"),
    };
    let mut others: Vec<_> = keywords.iter().chain(more).map(String::as_str).collect();
    others.push("door");
    let mut seen = std::collections::BTreeSet::new();
    others.retain(|&word| seen.insert(word));
    entry.text("Description.name", &name);
    entry.words("Description.keywords", &others);
    if noun.ends_with('s') && !["ss", "is", "us"].iter().any(|it| noun.ends_with(it)) {
        entry.text("Description.pronouns", "plural");
    }
}
