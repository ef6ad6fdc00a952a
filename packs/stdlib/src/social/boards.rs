//! Boards in rooms, with notes for anybody to read.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Board, LookedAt};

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
    pack.on(list_when_looked_at);
    pack.command("board", board)
        .usage("board [read NUMBER|post SUBJECT|remove NUMBER]")
        .help("Lists, reads, posts or removes the notes on a board in the room.");
}

fn listing(world: &World, board: Entity) -> Text {
    let notes = world.get::<Pinned>(board).unwrap_or_default().notes;
    let lines: String = (1..)
        .zip(&notes)
        .map(|(number, note)| format!("{number}. {}\n", note.heading(world)))
        .collect();
    match &*lines {
        "" => "No notes are pinned to it. `board post SUBJECT` adds one.".into(),
        _ => (lines + "`board read NUMBER` shows one, and `board post SUBJECT` adds one.").into(),
    }
}

fn list_when_looked_at(world: &mut World, looked: &mut Event<LookedAt>) -> Outcome {
    if world.has::<Board>(looked.thing) {
        let listing = listing(world, looked.thing);
        looked.extra.push(listing);
    }
    Ok(())
}

fn board(world: &mut World, call: &Call) -> Outcome {
    let (actor, (verb, rest)) = (call.actor, first_word(&call.args));
    let board = sight::seen_by(world, actor).into_iter().find(|&it| world.has::<Board>(it));
    let board = board.or_refuse("You can see no board here.")?;
    let mut pinned = world.get::<Pinned>(board).unwrap_or_default();
    let count = pinned.notes.len();
    match &*verb {
        "" | "list" => world.tell(actor, listing(world, board)),
        "read" => world.tell(actor, pinned.notes[notes::index(rest, count)?].page(world)),
        "post" | "write" => {
            with_room_for(world, actor, board)?;
            compose::begin(world, actor, Purpose::Post { board, subject: notes::subject(rest)? })?;
        }
        "remove" | "delete" => {
            if pinned.notes.remove(notes::index(rest, count)?).author != actor
                && !sight::is_staff(world, actor)
            {
                return refuse("You can take down only your own notes.");
            }
            world.insert(board, pinned)?;
            act(world, Act::new(actor, "{actor} [take] a note down from {the item}.").item(board))?;
        }
        number if number.starts_with(|it: char| it.is_ascii_digit()) => {
            world.tell(actor, pinned.notes[notes::index(number, count)?].page(world));
        }
        _ => {
            return refuse(
                "Type `board`, `board read NUMBER`, `board post SUBJECT` or `board remove NUMBER`.",
            );
        }
    }
    Ok(())
}

fn with_room_for(world: &World, author: Entity, board: Entity) -> Outcome<Pinned> {
    let least = world.get::<Board>(board).or_refuse("The board has gone.")?.role;
    let pinned = world.get::<Pinned>(board).unwrap_or_default();
    let own = pinned.notes.iter().filter(|note| note.author == author).count();
    match pinned.notes.len() {
        _ if role(world, author) < least => refuse("Only the staff may post here."),
        MOST_NOTES.. => refuse("The board is full."),
        _ if own >= MOST_FROM_ONE && !sight::is_staff(world, author) => {
            refuse(format!("You have {MOST_FROM_ONE} notes here already. Remove one first."))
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
    world.insert(board, pinned)?;
    act(world, Act::new(author, "{actor} [pin] a note to {the item}.").item(board))?;
    Ok(true)
}
