//! Showing a room, and whatever a player names in it.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Container, Description, Details, Find, Position, Preference, RoomLook, RoomShown, Styled,
};

use super::{
    directions::{direction_named, exit_label},
    exits::{all_exits, beyond, exit_named, found_in, has_visited, link_through, note_visit},
    map, present, room_of,
    shown::shown,
    sight,
};
use crate::{
    bodies::postures,
    items::{carrying::containers, examining},
    language::{
        after_word, describe, find_one, find_one_without_compounds, is_whole_name,
        shortest_last_part, styles, vocabulary, with_particles,
    },
    preferences,
    social::boards,
    triggers::verbs,
};

const TITLE: Style = Style::PLAIN.color(Color::Cyan).bold();

pub fn register(pack: &mut Pack) {
    pack.event::<RoomLook>();
    pack.command("look", |world, call| {
        verbs::beside(world, call, |world, call| with_particles(world, call, "look", look))
    });
    pack.command("examine", |world, call| verbs::beside(world, call, examine));
}

fn look(world: &mut World, call: &Call) -> Outcome {
    let room = room_of(world, call.actor)?;
    if call.args.is_empty() || words!(world, "input-around").contains(&call.args) {
        return show_room(world, call.actor, room);
    }
    let inside = after_word(&call.args, &words!(world, "input-inside"));
    let Some(rest) = inside.filter(|_| !is_whole_name(world, call.actor, &call.args)) else {
        let way = after_word(&call.args, &words!(world, "input-towards"));
        let way = way.filter(|it| direction_named(world, it).is_some());
        return look_at(world, call.actor, way.unwrap_or(&call.args), false);
    };
    let container = containers(world, Find::new(call.actor, rest).one())?[0];
    match world.has::<Container>(container) {
        true => examining::show_inside(world, call.actor, container),
        false => examining::show(world, call.actor, container, false),
    }
}

fn examine(world: &mut World, call: &Call) -> Outcome {
    let (actor, typed) = (call.actor, needed!(world, call, "examine-what")?);
    let (sort, number) = typed.split_once(' ').unwrap_or(("", typed));
    let is_at_board = || boards::in_sight(world, actor).is_some();
    let command = match sort {
        _ if number.parse::<u32>().is_err() || is_whole_name(world, actor, typed) => {
            return look_at(world, actor, typed, true);
        }
        _ if words!(world, "input-letter").contains(sort) => "mail",
        _ if (sort.is_empty() || words!(world, "input-note").contains(sort)) && is_at_board() => {
            "board"
        }
        "" => "mail",
        _ => return look_at(world, actor, typed, true),
    };
    world.perform(actor, &format!("{command} {number}"))
}

fn look_at(world: &mut World, viewer: Entity, typed: &str, closely: bool) -> Outcome {
    let is_direction = direction_named(world, typed).is_some();
    let detail = detail(world, viewer, typed).filter(|(_, exact)| *exact || !is_direction);
    let found = if is_direction {
        refuse(msg!(world, "look-no-exit"))
    } else if detail.is_some() {
        find_one_without_compounds(world, Find::new(viewer, typed))
    } else {
        find_one(world, Find::new(viewer, typed))
    };
    // A thing comes first, unless the words are a detail's in full and only the start of its own.
    let is_named = |&thing: &Entity| {
        let Description { name, keywords, .. } = describe(world, thing);
        vocabulary(world).has_words(typed, &format!("{name} {}", keywords.join(" "))) != Some(false)
    };
    match (found, detail) {
        (Ok(thing), detail) if is_named(&thing) || !matches!(detail, Some((_, true))) => {
            return examining::show(world, viewer, thing, closely);
        }
        (_, Some((text, _))) => world.tell(viewer, text.with_commands()),
        (found, None) => match exit_named(world, viewer, typed) {
            Some(exit) => beyond(world, viewer, &exit).map(|seen| world.tell(viewer, seen))?,
            None => match compound_detail(world, viewer, typed).filter(|_| !is_direction) {
                Some(text) => world.tell(viewer, text.with_commands()),
                None => _ = found?,
            },
        },
    }
    Ok(())
}

/// The text, and whether the words were its own in full.
fn detail(world: &World, viewer: Entity, typed: &str) -> Option<(Text, bool)> {
    let spellings = match direction_named(world, typed) {
        Some(direction) => vec![direction.name.into(), exit_label(world, direction.name)],
        None => vec![typed.to_string()],
    };
    let vocabulary = vocabulary(world);
    let fit = |words: &str| spellings.iter().filter_map(|it| vocabulary.has_words(it, words)).max();
    let details = details(world, viewer).into_iter();
    let (found, exact) =
        details.filter_map(|it| fit(&it.words).map(|exact| (it, exact))).min_by_key(|it| !it.1)?;
    Some((found.shown(world), exact))
}

fn compound_detail(world: &World, viewer: Entity, typed: &str) -> Option<Text> {
    let (shortest, vocabulary) = (shortest_last_part(world)?, vocabulary(world));
    let mut details = details(world, viewer).into_iter();
    details
        .find(|it| vocabulary.has_compounds(typed, &it.words, shortest))
        .map(|it| it.shown(world))
}

struct Detail {
    owner: Entity,
    words: String,
    text: String,
}

impl Detail {
    fn shown(&self, world: &World) -> Text {
        styles::one_of(
            self.text.trim_end(),
            &world.get::<Styled>(self.owner).unwrap_or_default().details,
        )
    }
}

/// Those that somebody can see.
fn details(world: &World, viewer: Entity) -> Vec<Detail> {
    let room = world.target::<Position>(viewer).filter(|_| sight::can_see(world, viewer));
    let Some(room) = room else { return vec![] };
    let owners = [room]
        .into_iter()
        .chain(world.sources::<Position>(viewer))
        .chain(sight::seen_by(world, viewer));
    let of = |owner| {
        let all = world.get::<Details>(owner).unwrap_or_default().of;
        all.into_iter().map(move |(words, text)| Detail { owner, words, text })
    };
    owners.flat_map(of).collect()
}

pub fn show_room(world: &mut World, viewer: Entity, room: Entity) -> Outcome {
    show(world, viewer, room, false)
}

pub fn show_on_arrival(world: &mut World, viewer: Entity, room: Entity) -> Outcome {
    let is_brief = Preference::is_on(world, viewer, "brief") && has_visited(world, viewer, room);
    show(world, viewer, room, is_brief)?;
    if Preference::is_on(world, viewer, "automap") && sight::can_see(world, viewer) {
        // A handler of `RoomLook` may have taken them out of every room.
        world.isolate(|world| map::show(world, viewer));
    }
    Ok(())
}

fn show(world: &mut World, viewer: Entity, room: Entity, is_brief: bool) -> Outcome {
    if postures::is_asleep(world, viewer) {
        world.tell(viewer, msg!(world, "asleep", command = postures::word_for(world, "wake")));
        return Ok(());
    }
    let Some(look) = world.emit(RoomLook { viewer, room, extra: vec![] })? else { return Ok(()) };
    let mut text = Text::new();
    let can_see = sight::can_see(world, viewer);
    if can_see {
        note_visit(world, viewer, room)?;
        let RoomShown { title, description, .. } = shown(world, viewer, room)?;
        let styled = world.get::<Styled>(room).unwrap_or_default();
        styles::push(&mut text, TITLE, &title, &styled.name);
        for line in
            [styles::painted(if is_brief { "" } else { description.trim_end() }, &styled.long)
                .with_commands()]
            .iter()
            .chain(&look.extra)
            .filter(|it| !it.is_empty())
        {
            text.push(Style::PLAIN, "\n");
            text.append(line);
        }
    } else {
        text.push(TITLE, msg!(world, "darkness").to_string());
        text.push(Style::PLAIN, format!("\n{}", msg!(world, "darkness-description")));
    }
    if !preferences::is_off(world, viewer, "autoexits") {
        text.push(Style::PLAIN, "\n");
        text.append(&world.cached(exit_line, (room, found_in(world, viewer, room), can_see)));
    }
    present::list(world, viewer, &mut text)?;
    world.tell(viewer, text);
    Ok(())
}

/// `found` are the hidden ones that the viewer knows.
fn exit_line(world: &World, (room, found, can_see): (Entity, Vec<String>, bool)) -> Text {
    let all = all_exits(world, room);
    let known = all.iter().filter(|(it, is_hidden)| !is_hidden || found.contains(&it.name));
    let exits = known.fold(Text::new(), |list, (it, _)| {
        let label = match exit_label(world, &it.name) {
            exit if it.open => exit,
            exit => msg!(world, "look-exit-closed", exit).into(),
        };
        let comma = if list.is_empty() { "" } else { ", " };
        link_through(list.plain(comma), label, it)
    });
    let line = match exits.is_empty() {
        // In the dark, mappers have counted the move already, and would count their usual line again.
        true if !can_see => msg!(world, "darkness-no-exits"),
        false if !can_see => msg!(world, "darkness-exits", exits),
        true => msg!(world, "no-exits"),
        false => msg!(world, "look-exits", exits),
    };
    line.in_style(Color::Green)
}
