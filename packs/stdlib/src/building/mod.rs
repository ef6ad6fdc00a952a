//! The builders' commands that know of rooms. The rest of the console is the host's.

mod digging;
mod travel;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Description, Find, Position, Room, Unseen};

use crate::{
    language::{find_one, name},
    places::put,
    social::compose::{self, Purpose},
};

pub fn register(pack: &mut Pack) {
    pack.on(name_what_is_near);
    pack.on(place_summoned).reads_only();
    travel::register(pack);
    digging::register(pack);
    pack.command("@describe", describe).role(Role::Builder).usage("@describe [WHAT] [= TEXT]").help(
        "Writes what `look` shows of a thing, or of this room.\nWithout the text, it opens the editor.",
    );
    pack.command("@invisible", toggle_unseen)
        .role(Role::Builder)
        .help("Hides you from all but the staff, or shows you again.");
}

/// A key or a character comes before something in sight that answers to the same word.
fn name_what_is_near(world: &mut World, asked: &mut Event<NameAsked>) -> Outcome {
    if asked.name.eq_ignore_ascii_case("here") {
        asked.found = world.target::<Position>(asked.actor).into_iter().collect();
    } else if asked.found.is_empty() {
        asked.found = find_one(world, Find::new(asked.actor, &asked.name)).into_iter().collect();
    }
    Ok(())
}

/// In a room that is not theirs, a builder is left holding it.
fn place_summoned(world: &mut World, summoned: &mut Event<Summoned>) -> Outcome {
    let Summoned { actor, entity, .. } = **summoned;
    match world.target::<Position>(actor).filter(|_| !world.has::<Room>(entity)) {
        Some(room) if world.check_may_change(actor, room).is_ok() => put(world, entity, room),
        Some(_) => put(world, entity, actor),
        None => Ok(()),
    }
}

fn describe(world: &mut World, call: &Call) -> Outcome {
    let (what, text) = call.args.split_once('=').unwrap_or((&call.args, ""));
    let thing = world.named_one(call.actor, if what.trim().is_empty() { "here" } else { what })?;
    world.check_may_change(call.actor, thing)?;
    let old = world.get::<Description>(thing).or_refuse("Give it a `Description.name` first.")?;
    if !text.trim().is_empty() {
        return rewrite(world, call.actor, thing, text.trim());
    }
    if !old.long.is_empty() {
        world.tell(call.actor, format!("It reads:\n{}", old.long));
    }
    // The host refuses to ask a question of a tool or of `mudhost ctl`.
    match compose::begin(world, call.actor, Purpose::Describe { thing }) {
        Err(Stop::Refusal(_)) => {
            refuse("The editor opens only in the game. Here, use `@describe WHAT = TEXT`.")
        }
        begun => begun,
    }
}

pub fn rewrite(world: &mut World, builder: Entity, thing: Entity, text: &str) -> Outcome {
    world.edit_text(builder, thing, "Description.long", text)?;
    world.tell(builder, format!("Described: {}.", name(world, thing)));
    Ok(())
}

fn toggle_unseen(world: &mut World, call: &Call) -> Outcome {
    if world.remove::<Unseen>(call.actor) {
        world.tell(call.actor, "Everybody can see you.");
        return Ok(());
    }
    world.tell(call.actor, "Only the staff can see you.");
    world.insert(call.actor, Unseen)
}
