//! Showing a room, and whatever a player names in it.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Board, Container, Description, Details, Find, Item, Position, Pronouns, RoomLook, RoomShown,
};

use super::{
    exits::{beyond, direction_named, exit_named, exits_known_in, note_visit},
    room_of,
    shown::shown,
    sight,
};
use crate::{
    items::examining,
    language::{
        Heap, capitalized, describe, find_one, first_word, has_words, heaps, push_capitalized,
    },
    needed,
    triggers::verbs,
};

const TITLE: Style = Style::PLAIN.color(Color::Cyan).bold();
/// Kinds of thing that a room lists. A room may hold any number.
const MOST_LISTED: usize = 100;

pub fn register(pack: &mut Pack) {
    pack.event::<RoomLook>();
    pack.command("look", |world, call| verbs::beside(world, call, look))
        .alias("l")
        .usage("look [THING|DIRECTION]")
        .help("Shows where you are, or something that is here or that you carry.");
    pack.command("examine", |world, call| verbs::beside(world, call, examine))
        .alias("x")
        .alias("read")
        .usage("examine THING")
        .help("Shows something closely, with its weight, its worth and what it does.");
}

fn look(world: &mut World, call: &Call) -> Outcome {
    let room = room_of(world, call.actor)?;
    match first_word(&call.args) {
        (word, "") if ["", "around", "here"].contains(&&*word) => {
            show_room(world, call.actor, room)
        }
        (word, rest) if ["in", "into", "inside"].contains(&&*word) && !rest.is_empty() => {
            let container = find_one(world, Find::new(call.actor, rest))?;
            match world.has::<Container>(container) {
                true => examining::show_inside(world, call.actor, container),
                false => examining::show(world, call.actor, container, false),
            }
        }
        _ => look_at(world, call.actor, &call.args, false),
    }
}

fn examine(world: &mut World, call: &Call) -> Outcome {
    let (actor, typed) = (call.actor, needed(call, "Examine what?")?);
    let lower = typed.to_lowercase();
    let (sort, number) = lower.split_once(' ').unwrap_or(("", &lower));
    let is_at_board = || sight::seen_by(world, actor).into_iter().any(|it| world.has::<Board>(it));
    let command = match sort {
        _ if number.parse::<u32>().is_err() => return look_at(world, actor, typed, true),
        "letter" | "mail" => "mail",
        "" | "note" if is_at_board() => "board",
        "" => "mail",
        _ => return look_at(world, actor, typed, true),
    };
    world.perform(actor, &format!("{command} read {number}"))
}

fn look_at(world: &mut World, viewer: Entity, typed: &str, closely: bool) -> Outcome {
    let is_direction = direction_named(&typed.to_lowercase()).is_some();
    let found = if is_direction {
        refuse("There is no way to go there.")
    } else {
        find_one(world, Find::new(viewer, typed))
    };
    let detail = detail(world, viewer, typed).filter(|(_, exact)| *exact || !is_direction);
    // A thing comes first, unless the words are a detail's in full and only the start of its own.
    let is_named = |&thing: &Entity| {
        let Description { name, keywords, .. } = describe(world, thing);
        has_words(typed, &format!("{name} {}", keywords.join(" "))) != Some(false)
    };
    match (found, detail) {
        (Ok(thing), detail) if is_named(&thing) || !matches!(detail, Some((_, true))) => {
            return examining::show(world, viewer, thing, closely);
        }
        (_, Some((text, _))) => world.tell(viewer, text.trim_end()),
        (found, None) => match exit_named(world, viewer, typed) {
            Some(exit) => beyond(world, viewer, &exit).map(|seen| world.tell(viewer, seen))?,
            None => _ = found?,
        },
    }
    Ok(())
}

/// The text, and whether the words were its own in full.
fn detail(world: &World, viewer: Entity, typed: &str) -> Option<(String, bool)> {
    let room = world.target::<Position>(viewer).filter(|_| sight::can_see(world, viewer))?;
    let typed = direction_named(&typed.to_lowercase()).map_or(typed, |it| it.name);
    let owners = [room]
        .into_iter()
        .chain(world.sources::<Position>(viewer))
        .chain(sight::seen_by(world, viewer));
    let details = owners.filter_map(|owner| world.get::<Details>(owner)).flat_map(|it| it.of);
    details
        .filter_map(|(words, text)| Some((text, has_words(typed, &words)?)))
        .min_by_key(|it| !it.1)
}

pub fn show_room(world: &mut World, viewer: Entity, room: Entity) -> Outcome {
    let Some(look) = world.emit(RoomLook { viewer, room, extra: vec![] })? else { return Ok(()) };
    let mut text = Text::new();
    if sight::can_see(world, viewer) {
        note_visit(world, viewer, room)?;
        let RoomShown { title, description, .. } = shown(world, viewer, room)?;
        text.push(TITLE, title);
        for line in [Text::from(description.trim_end())]
            .iter()
            .chain(&look.extra)
            .filter(|it| !it.is_empty())
        {
            text.push(Style::PLAIN, "\n");
            text.append(line);
        }
    } else {
        text = text
            .styled(TITLE, "Darkness")
            .plain("\nYou need a light to see here, but can feel your way.");
    }
    let exits: Vec<_> = (exits_known_in(world, viewer, room).into_iter())
        .map(|exit| if exit.open { exit.name } else { exit.name + " (closed)" })
        .collect();
    match &exits[..] {
        [] => text.push(Color::Green, "\nThere is no way out."),
        exits => text.push(Color::Green, format!("\nExits: {}.", exits.join(", "))),
    }
    list_present(world, viewer, &mut text);
    world.tell(viewer, text);
    Ok(())
}

/// Things, then creatures, then characters.
fn list_present(world: &World, viewer: Entity, text: &mut Text) {
    let seen = sight::seen_by(world, viewer);
    let (mut things, mut people) = (Vec::new(), String::with_capacity(24 * seen.len()));
    for entity in seen {
        match world.get::<InPlay>(entity) {
            Some(InPlay { linked, .. }) => {
                let state = if linked { " is here." } else { " is here, with a faraway look." };
                people.push('\n');
                push_capitalized(&mut people, &describe(world, entity).name);
                people.push_str(state);
            }
            None if world.has_tag(entity, "scenery") => {}
            None => things.push(entity),
        }
    }
    let mut heaps = heaps(world, &things);
    let is_creature = |heap: &Heap| examining::is_creature(world, heap.first);
    // If the list must be cut, it is litter that goes.
    heaps.sort_by_cached_key(|heap| world.has::<Item>(heap.first));
    let unlisted: usize = heaps.drain(MOST_LISTED.min(heaps.len())..).map(|heap| heap.count).sum();
    let (creatures, objects): (Vec<_>, Vec<_>) = heaps.into_iter().partition(is_creature);
    objects.iter().for_each(|heap| text.push(Style::PLAIN, line(heap)));
    if unlisted > 0 {
        text.push(Style::PLAIN, format!("\nOther things lie about too: {unlisted} in all."));
    }
    text.push(Color::Yellow, creatures.iter().map(line).collect::<String>());
    text.push(Color::Yellow, people);
}

fn line(heap: &Heap) -> String {
    let is_plural = heap.count > 1 || heap.description.pronouns == Pronouns::Plural;
    match heap.description.short.trim_end() {
        short if heap.count == 1 && !short.is_empty() => format!("\n{short}"),
        _ => format!(
            "\n{} {} here.",
            capitalized(&heap.name()),
            if is_plural { "are" } else { "is" }
        ),
    }
}
