//! `%teleport%`, `%at%`, `%move%` and `mgoto`. Nobody is told of these moves but by the script.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Position, Teleport, UNANNOUNCED};

use super::found;
use crate::{
    data::Sort,
    firing::movement,
    language::words::{first_word, words},
    running::{Done, Run, problem},
    things::{is_character, objects},
};

pub fn move_quietly(world: &mut World, entity: Entity, to: Entity) -> Outcome {
    world.tag(entity, UNANNOUNCED)?;
    let moved = world.call(Teleport { entity, to });
    world.untag(entity, UNANNOUNCED);
    moved
}

impl Run<'_> {
    /// A builder's script may send a character anywhere, and all else only within the zone.
    fn shift(&mut self, entity: Entity, to: Entity) -> Done {
        self.check_visitor(entity)?;
        if !is_character(self.world, entity) {
            self.check_own(to)?;
            self.check_contents(entity)?;
        }
        self.attempt(|world| move_quietly(world, entity, to))
    }

    fn send_to(&mut self, creature: Entity, room: Entity) -> Done {
        self.shift(creature, room)?;
        self.attempt(|world| movement::enter(world, creature, room, "none").map(drop))
    }
}

pub fn teleport(run: &mut Run, rest: &str) -> Done {
    let ([who, word], _) = words(rest);
    let room = found(run.place(word), word)?;
    if !who.eq_ignore_ascii_case("all") {
        return run.send_to(found(run.creature_anywhere(who), who)?, room);
    }
    if run.here() == Some(room) {
        return problem("they are there already");
    }
    // One who cannot go does not hold up the rest.
    let sent: Vec<_> = run.people_here().into_iter().map(|it| run.send_to(it, room)).collect();
    sent.into_iter().collect()
}

pub fn go_to(run: &mut Run, rest: &str) -> Done {
    let (word, _) = first_word(rest);
    run.send_to(run.holder, found(run.place(word), word)?)
}

pub fn at(run: &mut Run, rest: &str) -> Done {
    let (word, line) = first_word(rest);
    let room = found(run.place(word), word)?;
    run.check_own(room)?;
    let before = run.elsewhere.replace(room);
    // The script's own commands need only the room. The game's need the creature in it.
    let done = match super::find(run.sort, first_word(line).0) {
        None if run.sort == Sort::Mob => visit(run, room, line),
        _ => run.command(line),
    };
    run.elsewhere = before;
    done
}

fn visit(run: &mut Run, room: Entity, line: &str) -> Done {
    let home = found(run.world.target::<Position>(run.holder), "self")?;
    run.shift(run.holder, room)?;
    let done = run.command(line);
    if run.world.target::<Position>(run.holder) == Some(room) {
        run.shift(run.holder, home)?;
    }
    done
}

/// An object moves itself, and a room what it names.
pub fn move_object(run: &mut Run, rest: &str) -> Done {
    let ([first, second], _) = words(rest);
    let (things, word) = match run.sort {
        Sort::Object => (vec![run.holder], first),
        _ if first.eq_ignore_ascii_case("all") => (objects(run.world, run.own_room()?), second),
        _ => (vec![found(run.object_near(first), first)?], second),
    };
    let room = found(run.place(word), word)?;
    things.into_iter().try_for_each(|it| run.shift(it, room))
}
