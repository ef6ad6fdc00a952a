//! Making, changing and destroying things.

use mudhost_diku_types::SetAttribute;
use mudhost_pack_api::{Bases, Key, prelude::*};
use mudhost_stdlib_types::{Container, Equip, Health, Item, Position, Purse, Spawn, UNANNOUNCED};

use super::found;
use crate::{
    attaching::attached,
    authority::is_players,
    data::{DgAttached, Sort},
    firing::{clock, loading::after_loading},
    language::words::{abbreviates, first_word, is_number, number, words},
    running::{Done, Problem, Run, problem},
    things::{
        fits_place, is_character, is_creature, objects, objects_within, outwards, put_first,
        room_of, worn,
    },
};

/// `mob NUMBER [ROOM]`, or `obj NUMBER [HOLDER [PLACE ON THE BODY]]`.
pub fn load(run: &mut Run, rest: &str) -> Done {
    let ([sort, word, target, place], _) = words(rest);
    let sort = ["mob", "obj"].into_iter().find(|it| abbreviates(sort, it));
    let Some(sort) = sort.filter(|_| is_number(word)) else {
        return problem("it takes `mob` or `obj`, and a number");
    };
    let (template, room) = (found(run.numbered(sort, number(word)), word)?, run.own_room()?);
    let is_carried = run.sort == Sort::Mob && run.world.has::<Item>(template);
    let at = match (sort, target) {
        ("mob", "") => room,
        ("mob", _) => found(run.room(target), target)?,
        (_, "") if is_carried => run.holder,
        _ => {
            let container = || run.object_near(target).filter(|&it| run.world.has::<Container>(it));
            run.creature_here(target).or_else(container).unwrap_or(room)
        }
    };
    run.check_visitor(at)?;
    run.count_load()?;
    let is_worn = is_creature(run.world, at) && fits_place(run.world, template, place);
    let room = room_of(run.world, at).unwrap_or(room);
    let made = run.attempt(|world| {
        // The script says how it comes, if at all.
        world.tag(room, UNANNOUNCED)?;
        let made = after_loading(world, |world| {
            let made = world.call(Spawn { template, at })?;
            put_first(world, made).map(|()| made)
        });
        world.untag(room, UNANNOUNCED);
        made
    })?;
    if is_worn {
        // With the place taken, it is only carried.
        let _ = run.call(Equip { item: made });
    }
    run.keep_on(run.holder, "lastloaded", run.reference(made), 0)
}

impl Run<'_> {
    /// With all that is in it, as in tbaMUD, and not spilled.
    fn destroy(&mut self, thing: Entity) -> Done {
        let world = &*self.world;
        if is_character(world, thing) || world.has::<Key>(thing) {
            return problem("a character, or a thing with a key, cannot be purged");
        }
        let on =
            worn(world, thing).into_iter().flat_map(|it| [vec![it], objects_within(world, it)]);
        let mut all: Vec<_> = on.flatten().chain(objects_within(world, thing)).collect();
        all.retain(|&it| !world.has::<Key>(it));
        all.insert(0, thing);
        all.iter().try_for_each(|&it| self.check_may_destroy(it))?;
        self.attempt(|world| all.into_iter().rev().try_for_each(|it| world.destroy(it)))
    }

    /// A builder's script takes from a character only what is the zone's own.
    fn check_may_destroy(&self, thing: Entity) -> Done {
        let world = &*self.world;
        let is_somebodys = outwards(world, thing).any(|it| is_players(world, it));
        if is_somebodys { self.check_own(thing) } else { self.check_visitor(thing) }
    }

    /// One that must stay does not hold up the rest.
    fn destroy_all(&mut self, things: Vec<Entity>) -> Done {
        let done: Vec<_> = things.into_iter().map(|it| self.destroy(it)).collect();
        done.into_iter().collect()
    }
}

/// One thing, or else every other creature and object in the room.
pub fn purge(run: &mut Run, rest: &str) -> Done {
    let (word, _) = first_word(rest);
    if !word.is_empty() {
        let thing = match run.sort {
            Sort::Room => run.creature_here(word).or_else(|| run.object_at_hand(word)),
            _ => (run.creature_here(word))
                .or_else(|| run.object_near(word))
                .or_else(|| run.creature_near(word).filter(|_| run.sort == Sort::Object)),
        };
        return run.destroy(found(thing, word)?);
    }
    let mut all = run.world.sources::<Position>(run.own_room()?);
    all.retain(|&it| it != run.holder && !is_character(run.world, it));
    run.destroy_all(all)
}

/// `NAME`, `all.NAME` or `all`, of the creature's own things.
pub fn junk(run: &mut Run, rest: &str) -> Done {
    let (word, _) = first_word(rest);
    let mut own = [worn(run.world, run.holder), objects(run.world, run.holder)].concat();
    match word.strip_prefix("all.") {
        None if word == "all" => {}
        Some(word) => own.retain(|&it| run.is_called(it, word)),
        None => own = vec![found(own.into_iter().find(|&it| run.is_called(it, word)), word)?],
    }
    run.destroy_all(own)
}

/// It keeps its triggers and its things. A creature keeps its coins, and unless the number has a
/// minus sign, its health.
pub fn transform(run: &mut Run, rest: &str) -> Done {
    let (holder, sort) = (run.holder, if run.sort == Sort::Mob { "mob" } else { "obj" });
    run.check_own(holder)?;
    let template = found(run.numbered(sort, number(rest).abs()), rest)?;
    run.check_own(template)?;
    let bases = run.world.get::<Bases>(holder).unwrap_or_default().templates;
    let old = bases.first().copied().ok_or_else(|| Problem("it has no template".into()))?;
    let (triggers, keeps_health) = (attached(run.world, holder), !rest.starts_with('-'));
    run.change_worth(holder, |world| {
        let (health, purse) = (world.get::<Health>(holder), world.get::<Purse>(holder));
        if old != template {
            world.inherit(holder, Inheritance::Template, template)?;
            world.disinherit(holder, Inheritance::Template, old)?;
        }
        world.revert::<Health>(holder)?;
        health.filter(|_| keeps_health).map_or(Ok(()), |it| world.insert(holder, it))?;
        purse.filter(|_| sort == "mob").map_or(Ok(()), |it| world.insert(holder, it))?;
        world.insert(holder, DgAttached { triggers })
    })
}

pub fn set_value(run: &mut Run, rest: &str) -> Done {
    let ([which, value], _) = words(rest);
    run.check_own(run.holder)?;
    let (entity, name, value) = (run.holder, format!("val{}", number(which)), number(value));
    run.change_worth(entity, |world| world.call(SetAttribute { entity, name, value }))
}

pub fn set_timer(run: &mut Run, rest: &str) -> Done {
    run.check_own(run.holder)?;
    Ok(clock::set_timer(run.world, run.holder, number(rest))?)
}
