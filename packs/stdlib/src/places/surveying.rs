//! Looking beyond one's room: `scan`, `where` and `areas`.

use std::collections::{BTreeSet, VecDeque};

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Description, Exit, Find, Scope, Zone};

use super::{
    directions::{Compass, exit_label},
    exits::{exit_named, exits_known_by, known_exits},
    room_of,
    shown::title,
    sight,
};
use crate::{
    items::examining::is_creature,
    language::{capitalized, find, list_names, name, spellings},
};

/// Rooms that `where` looks through, the nearest first.
const MOST_SEARCHED: usize = 1000;
/// Creatures that `scan` names in one room, and that `where` names in all.
const MOST_NAMED: usize = 30;
const MOST_AREAS: usize = 300;

#[derive(Settings, Serialize, Deserialize)]
#[data(yields)]
struct Scanning {
    /// How many rooms far `scan` sees.
    #[data(default = 3, min = 1, max = 10)]
    scan_rooms: u32,
}

pub fn register(pack: &mut Pack) {
    pack.settings::<Scanning>();
    pack.command("scan", scan).yields();
    pack.command("where", locate).yields();
    pack.command("areas", areas).yields();
}

fn room_in_sight(world: &World, viewer: Entity) -> Outcome<Entity> {
    if !sight::can_see(world, viewer) {
        return refuse(msg!(world, "too-dark"));
    }
    room_of(world, viewer)
}

fn is_clear(world: &World, viewer: Entity, exit: &Exit) -> bool {
    exit.open && Zone::admits(world, exit.to, viewer)
}

fn creatures_in(world: &World, viewer: Entity, room: Entity) -> Vec<Entity> {
    let mut seen = sight::seen_in(world, viewer, room);
    seen.retain(|&it| is_creature(world, it) && !world.has_tag(it, "scenery"));
    seen
}

fn scan(world: &mut World, call: &Call) -> Outcome {
    let (viewer, here) = (call.actor, room_in_sight(world, call.actor)?);
    let exits = match call.args.as_str() {
        "" => known_exits(world, viewer),
        way => vec![exit_named(world, viewer, way).or_refuse(msg!(world, "look-no-exit"))?],
    };
    let lines: Vec<_> = exits.iter().flat_map(|it| scan_along(world, viewer, here, it)).collect();
    if lines.is_empty() {
        world.tell(viewer, msg!(world, "scan-nobody"));
    }
    lines.into_iter().for_each(|line| world.tell(viewer, line));
    Ok(())
}

fn scan_along(world: &World, viewer: Entity, here: Entity, first: &Exit) -> Vec<Text> {
    let (compass, mut passed, mut lines) = (Compass::default(), vec![here], Vec::new());
    let way = capitalized(world, &exit_label(world, &first.name));
    let direction = compass.named(world, &first.name);
    let mut next = Some(first.clone());
    for distance in 1..=world.settings::<Scanning>().scan_rooms {
        let ahead = next.filter(|it| is_clear(world, viewer, it) && !passed.contains(&it.to));
        let Some(Exit { to: room, .. }) = ahead else { break };
        let way = Text::new().styled(Color::Green, &way);
        if !sight::can_see_in(world, viewer, room) {
            lines.push(msg!(world, "scan-line", way, distance, seen = msg!(world, "scan-dark")));
            break;
        }
        let mut creatures = creatures_in(world, viewer, room);
        let more = creatures.drain(MOST_NAMED.min(creatures.len())..).count();
        if !creatures.is_empty() {
            let seen = msg!(world, "scan-names", names = list_names(world, &creatures), more);
            lines.push(msg!(world, "scan-line", way, distance, seen));
        }
        passed.push(room);
        // Only a direction goes on in a straight line.
        let mut onward = exits_known_by(world, &compass, viewer, room).into_iter();
        next = onward.find(|it| direction.is_some() && compass.named(world, &it.name) == direction);
    }
    lines
}

/// The rooms of one zone that somebody could walk to now, without opening or finding anything.
fn rooms_around(world: &World, viewer: Entity, here: Entity) -> Vec<Entity> {
    let (compass, zone) = (Compass::default(), Zone::of_room(world, here));
    let (mut met, mut waiting) = (BTreeSet::from([here]), VecDeque::from([here]));
    let mut rooms = Vec::new();
    while let Some(room) = waiting.pop_front().filter(|_| rooms.len() < MOST_SEARCHED) {
        rooms.push(room);
        for exit in exits_known_by(world, &compass, viewer, room) {
            let is_inside = is_clear(world, viewer, &exit) && Zone::of_room(world, exit.to) == zone;
            if is_inside && met.insert(exit.to) {
                waiting.push_back(exit.to);
            }
        }
    }
    rooms
}

fn locate(world: &mut World, call: &Call) -> Outcome {
    let (viewer, here) = (call.actor, room_in_sight(world, call.actor)?);
    let rooms = rooms_around(world, viewer, here).into_iter();
    let mut found: Vec<_> = rooms.flat_map(|room| creatures_in(world, viewer, room)).collect();
    if call.args.is_empty() {
        found.retain(|&it| world.has::<Account>(it));
        found.insert(0, viewer);
    } else {
        found.push(viewer);
        let query = Find::new(viewer, &call.args).within(Scope::Among(found));
        found = find(world, query.or_say(msg!(world, "where-nobody")))?;
    }
    let more = found.drain(MOST_NAMED.min(found.len())..).count();
    if let Some(Description { name, .. }) = Zone::of_room(world, here).and_then(|it| world.get(it))
    {
        world.tell(viewer, msg!(world, "where-zone", zone = name));
    }
    for creature in found {
        let room = room_of(world, creature)?;
        let place = title(world, viewer, room)?;
        let name = capitalized(world, &name(world, creature));
        world.tell(viewer, msg!(world, "where-line", name, place));
    }
    if more > 0 {
        world.tell(viewer, msg!(world, "survey-more", count = more));
    }
    Ok(())
}

fn areas(world: &mut World, call: &Call) -> Outcome {
    let (viewer, wanted) = (call.actor, fold(&call.args));
    let current = room_of(world, viewer).ok().and_then(|room| Zone::of_room(world, room));
    let mut zones: Vec<_> = world.within(world.main_world(), |main| {
        Ok(main.query::<&Description>().with::<Zone>().collect())
    })?;
    zones.retain(|(zone, it)| {
        world.zone_admits(*zone, viewer)
            && sight::notices(world, viewer, *zone)
            && spellings(&it.name).any(|name| name.contains(&wanted))
    });
    if zones.is_empty() {
        return refuse(msg!(world, "areas-none"));
    }
    // Two packs may each have a zone for one place.
    zones.sort_by_cached_key(|(zone, it)| (fold(&it.name), Some(*zone) != current));
    zones.dedup_by(|a, b| a.1.name == b.1.name);
    let more = zones.drain(MOST_AREAS.min(zones.len())..).count();
    let mut text = msg!(world, "areas");
    for (zone, Description { name, short, .. }) in zones {
        text.push(Color::Cyan, format!("\n  {}", capitalized(world, &name)));
        if Some(zone) == current {
            text.push(Style::PLAIN, format!(" {}", msg!(world, "areas-here")));
        }
        if !short.trim().is_empty() {
            text.push(Style::PLAIN, format!(": {}", short.trim()));
        }
    }
    world.tell(viewer, text);
    if more > 0 {
        world.tell(viewer, msg!(world, "survey-more", count = more));
    }
    Ok(())
}
