//! `write`: on paper, or at a board.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Find, Inscribe, LookedAt, Position, Scope, Writable};

use super::{
    boards, cleared,
    compose::{self, Purpose},
    ignoring::ignores,
};
use crate::{
    language::{act, after_word, find_one, phrase, refuse_with, split_at_word},
    places::sight,
};

/// What players have written on a `Writable`, the oldest first.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(private, reserved, yields)]
struct Writing {
    passages: Vec<(Entity, String)>,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Writable>();
    pack.component::<Writing>();
    pack.function(inscribe);
    pack.on(show_writing).priority(Priority::High);
    pack.command("write", write).private().yields();
}

fn write(world: &mut World, call: &Call) -> Outcome {
    let (writer, typed) = (call.actor, call.args.as_str());
    if !sight::can_see(world, writer) {
        return refuse(msg!(world, "too-dark"));
    }
    let mut papers = world.sources::<Position>(writer);
    papers.retain(|&it| world.has::<Writable>(it));
    let among = |these: &[Entity], name: &str| {
        find_one(world, Find::new(writer, name).within(Scope::Among(these.to_vec()))).ok()
    };
    let on = words!(world, "input-write-on");
    let name = after_word(typed, &on).unwrap_or(typed);
    // No pen is needed, but players name one.
    let without_pen =
        split_at_word(world, writer, name, &words!(world, "input-with")).map(|it| it.0);
    if let Some(paper) = among(&papers, without_pen.as_deref().unwrap_or(name)) {
        return begin(world, writer, paper);
    }
    if let Some((text, name)) = split_at_word(world, writer, typed, &on)
        && let Some(paper) = among(&papers, &name)
    {
        return add(world, writer, paper, &text).map(drop);
    }
    match (boards::in_sight(world, writer), &papers[..]) {
        (Some(board), _) => {
            let subject = if among(&[board], name).is_some() { "" } else { typed };
            boards::begin_note(world, writer, board, subject)
        }
        (None, &[paper, ..]) if typed.is_empty() => begin(world, writer, paper),
        (None, []) => refuse(msg!(world, "write-no-paper")),
        (None, _) => refuse(msg!(world, "write-how")),
    }
}

fn begin(world: &mut World, writer: Entity, paper: Entity) -> Outcome {
    check_room(world, writer, paper, 1)?;
    compose::begin(world, writer, Purpose::Write { paper })
}

fn check_room(world: &World, writer: Entity, paper: Entity, letters: usize) -> Outcome {
    let is_held = world.target::<Position>(paper) == Some(writer);
    let writable = world.get::<Writable>(paper).filter(|_| is_held);
    let most = writable.or_refuse(msg!(world, "write-gone"))?.letters as usize;
    let passages = world.get::<Writing>(paper).unwrap_or_default().passages;
    let left = most.saturating_sub(passages.iter().map(|it| it.1.chars().count()).sum());
    if letters > left {
        return refuse_with(world, writer, msg!(world, "write-full", left), paper);
    }
    Ok(())
}

/// False if a handler has stopped it.
pub fn add(world: &mut World, writer: Entity, paper: Entity, text: &str) -> Outcome<bool> {
    let Some(text) = cleared(world, writer, "write", text)? else { return Ok(false) };
    check_room(world, writer, paper, text.chars().count())?;
    let mut writing = world.get::<Writing>(paper).unwrap_or_default();
    writing.passages.push((writer, text));
    world.insert(paper, writing)?;
    act(world, Act::new(writer, msg!(world, "write")).item(paper))?;
    Ok(true)
}

fn inscribe(world: &mut World, Inscribe { paper, text }: Inscribe) -> Outcome {
    let mut writing = world.get::<Writing>(paper).unwrap_or_default();
    writing.passages.push((world.main_world(), text));
    world.insert(paper, writing)
}

fn show_writing(world: &mut World, looked: &mut Event<LookedAt>) -> Outcome {
    let (viewer, paper) = (looked.viewer, looked.thing);
    if !world.has::<Writable>(paper) {
        return Ok(());
    }
    let mut passages = world.get::<Writing>(paper).unwrap_or_default().passages;
    passages.retain(|&(author, _)| !ignores(world, viewer, author));
    let line = if !sight::can_see(world, viewer) {
        msg!(world, "too-dark")
    } else if passages.is_empty() {
        phrase(world, &Act::new(viewer, msg!(world, "write-blank")).item(paper))?
    } else {
        // The margin keeps a line from passing for the game's own.
        let lines = passages.iter().flat_map(|it| it.1.lines());
        msg!(world, "write-reads").plain(lines.map(|it| format!("\n  {it}")).collect::<String>())
    };
    looked.extra.push(line);
    Ok(())
}
