//! Boards in rooms, with notes for anybody to read.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Board, LookedAt, PinNote, SharedBoard};

use super::{
    cleared,
    compose::{self, Purpose},
    notes::{self, MOST_NOTES, Note},
    role,
};
use crate::{
    language::{act, first_word},
    places::sight,
};

/// So that nobody can fill a board alone.
const MOST_FROM_ONE: usize = 10;

#[derive(Component, Default, Serialize, Deserialize)]
struct Pinned {
    notes: Vec<Note>,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Board>();
    pack.component::<Pinned>();
    pack.component::<SharedBoard>();
    pack.function(pin);
    pack.on(list_when_looked_at);
    pack.command("board", board);
}

/// Whatever keeps a board's notes. Refuses somebody who may not read them.
fn keeper(world: &World, reader: Entity, board: Entity) -> Outcome<Entity> {
    let shared = world.query::<&SharedBoard>().in_every_world();
    match shared.find(|_, it| world.is_a(board, it.template)) {
        Some((_, it)) if role(world, reader) < it.readers => {
            refuse(msg!(world, "board-staff-reads"))
        }
        found => Ok(found.map_or(board, |it| it.0)),
    }
}

fn pin(world: &mut World, PinNote { board, note }: PinNote) -> Outcome {
    let mut pinned = world.get::<Pinned>(board).unwrap_or_default();
    crate::holds(pinned.notes.len() < MOST_NOTES && note.text.len() <= compose::LONGEST)?;
    pinned.notes.push(Note::written_elsewhere(world, &note, &note.text)?);
    world.insert(board, pinned)
}

fn listing(world: &World, keeper: Entity) -> Text {
    let notes = world.get::<Pinned>(keeper).unwrap_or_default().notes;
    let lines: String = (1..)
        .zip(&notes)
        .map(|(number, note)| format!("{number}. {}\n", note.heading(world)))
        .collect();
    match &*lines {
        "" => msg!(world, "board-empty"),
        _ => format!("{lines}{}", msg!(world, "board-how")).into(),
    }
}

fn list_when_looked_at(world: &mut World, looked: &mut Event<LookedAt>) -> Outcome {
    if world.has::<Board>(looked.thing) {
        let listing = match keeper(world, looked.viewer, looked.thing) {
            Err(Stop::Refusal(why)) => why,
            keeper => listing(world, keeper?),
        };
        looked.extra.push(listing);
    }
    Ok(())
}

pub fn in_sight(world: &World, viewer: Entity) -> Option<Entity> {
    sight::seen_by(world, viewer).into_iter().find(|&it| world.has::<Board>(it))
}

pub fn begin_note(world: &mut World, author: Entity, board: Entity, subject: &str) -> Outcome {
    with_room_for(world, author, board)?;
    let subject = notes::subject(world, subject)?;
    compose::begin(world, author, Purpose::Post { board, subject })
}

fn board(world: &mut World, call: &Call) -> Outcome {
    let (actor, (verb, rest)) = (call.actor, first_word(&call.args));
    let board = in_sight(world, actor).or_refuse(msg!(world, "board-none"))?;
    let keeper = keeper(world, actor, board)?;
    let mut pinned = world.get::<Pinned>(keeper).unwrap_or_default();
    let count = pinned.notes.len();
    match &*verb {
        verb if verb.is_empty() || words!(world, "input-list").contains(verb) => {
            world.tell(actor, listing(world, keeper))
        }
        verb if words!(world, "input-read").contains(verb) => {
            world.tell(actor, pinned.notes[notes::index(world, rest, count)?].page(world))
        }
        verb if words!(world, "input-board-post").contains(verb) => {
            begin_note(world, actor, board, rest)?
        }
        verb if words!(world, "input-board-remove").contains(verb) => {
            if pinned.notes.remove(notes::index(world, rest, count)?).author != actor
                && !sight::is_staff(world, actor)
            {
                return refuse(msg!(world, "board-not-yours"));
            }
            world.insert(keeper, pinned)?;
            act(world, Act::new(actor, msg!(world, "board-remove")).item(board))?;
        }
        number if number.starts_with(|it: char| it.is_ascii_digit()) => {
            world.tell(actor, pinned.notes[notes::index(world, number, count)?].page(world));
        }
        _ => {
            return refuse(msg!(world, "board-usage"));
        }
    }
    Ok(())
}

fn with_room_for(world: &World, author: Entity, board: Entity) -> Outcome<Pinned> {
    let least = world.get::<Board>(board).or_refuse(msg!(world, "board-gone"))?.role;
    let pinned = world.get::<Pinned>(keeper(world, author, board)?).unwrap_or_default();
    let own = pinned.notes.iter().filter(|note| note.author == author).count();
    match pinned.notes.len() {
        _ if role(world, author) < least => refuse(msg!(world, "board-staff-only")),
        MOST_NOTES.. => refuse(msg!(world, "board-full")),
        _ if own >= MOST_FROM_ONE && !sight::is_staff(world, author) => {
            refuse(msg!(world, "board-too-many", most = MOST_FROM_ONE))
        }
        _ => Ok(pinned),
    }
}

/// False if a handler has stopped it.
pub fn post(
    world: &mut World,
    author: Entity,
    board: Entity,
    subject: String,
    text: &str,
) -> Outcome<bool> {
    let mut pinned = with_room_for(world, author, board)?;
    let Some(text) = cleared(world, author, "board", text)? else { return Ok(false) };
    pinned.notes.push(Note::new(world, author, subject, text));
    world.insert(keeper(world, author, board)?, pinned)?;
    act(world, Act::new(author, msg!(world, "board-post")).item(board))?;
    Ok(true)
}
