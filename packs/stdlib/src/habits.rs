//! Answers to what players of other games type by habit. Each is a command of its own, since a
//! further word for an older command would not yield to a game that has a use for it.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Coins, Exit, Find, Purse, Room, Scope};

use crate::{
    language::find,
    places::{exits::known_exits, room_of},
    social::presence::titled,
};

type Answer = fn(&World, Entity) -> Text;

const ANSWERS: [(&str, Answer); 6] = [
    ("gold", gold),
    ("whoami", |world, actor| titled(world, actor, actor).into()),
    ("save", |world, _| msg!(world, "habit-save")),
    ("credits", |world, _| msg!(world, "habit-credits", version = env!("CARGO_PKG_VERSION"))),
    ("clear", |world, _| msg!(world, "habit-clear")),
    ("display", |world, _| msg!(world, "habit-display")),
];

/// Each with the line that it stands for.
const SYNONYMS: [(&str, &str); 3] =
    [("commands", "help commands"), ("users", "who"), ("receive", "mail")];

pub fn register(pack: &mut Pack) {
    for (name, answer) in ANSWERS {
        pack.command(name, move |world, call| {
            world.tell(call.actor, answer(world, call.actor));
            Ok(())
        })
        .yields();
    }
    for (name, line) in SYNONYMS {
        pack.command(name, move |world, call| world.perform(call.actor, line)).yields();
    }
    pack.command("grab", grab).yields();
    pack.command("leave", leave).yields();
}

fn gold(world: &World, actor: Entity) -> Text {
    match world.get::<Purse>(actor).unwrap_or_default().coins {
        0 => msg!(world, "coins-none"),
        count => msg!(world, "inventory-coins", coins = Coins(count).text(world), count),
    }
}

/// In a Diku game it holds what one carries, and in others it picks up.
fn grab(world: &mut World, call: &Call) -> Outcome {
    let is_in = |scope| find(world, Find::new(call.actor, &call.args).within(scope)).is_ok();
    let command = if is_in(Scope::Carried) && !is_in(Scope::Room) { "hold" } else { "get" };
    world.perform(call.actor, &format!("{command} {}", call.args))
}

/// By the exit `out`, or else the only one, or else the only one into the open.
fn leave(world: &mut World, call: &Call) -> Outcome {
    let (here, exits) = (room_of(world, call.actor)?, known_exits(world, call.actor));
    let is_indoors = |room| {
        world.has_tag(room, "indoors")
            || world.get(room).is_some_and(|it: Room| it.environment == "indoors")
    };
    let only = |fits: &dyn Fn(&Exit) -> bool| {
        let mut fitting = exits.iter().filter(|it| fits(it));
        fitting.next().filter(|_| fitting.next().is_none())
    };
    let exit = only(&|it| it.name == "out")
        .or_else(|| only(&|_| true))
        .or_else(|| only(&|it| is_indoors(here) && !is_indoors(it.to)))
        .or_refuse(msg!(world, "habit-leave"))?;
    world.perform(call.actor, &format!("go {}", exit.name))
}
