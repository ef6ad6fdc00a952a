//! A map of the rooms near a player that they have seen.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use mudhost_pack_api::prelude::*;

use super::{
    directions::{Compass, exit_label},
    exits::{exits_known_by, has_visited},
    room_of,
    shown::title,
    sight,
};

/// How many rooms it shows to either side, and above and below.
const REACH: (i32, i32) = (6, 3);
/// The columns and lines from one room to the next.
const SPACING: (i32, i32) = (4, 2);
/// How many rooms are listed for a screen reader.
const MOST_SPOKEN: usize = 15;

type Spot = (i32, i32);

pub fn register(pack: &mut Pack) {
    pack.command("map", |world, call| show(world, call.actor));
}

pub fn show(world: &mut World, viewer: Entity) -> Outcome {
    let here = room_of(world, viewer)?;
    if !sight::can_see(world, viewer) {
        return refuse(msg!(world, "too-dark"));
    }
    let (mut canvas, mut spoken) = (BTreeMap::<Spot, char>::new(), Vec::new());
    let (mut placed, mut taken) = (BTreeSet::from([here]), BTreeSet::from([(0, 0)]));
    let compass = Compass::default();
    let mut waiting = VecDeque::from([(here, (0, 0), Vec::<String>::new())]);
    while let Some((room, (x, y), way)) = waiting.pop_front() {
        let is_known = room == here || has_visited(world, viewer, room);
        let exits = if is_known { exits_known_by(world, &compass, viewer, room) } else { vec![] };
        let has = |name: &str| {
            exits
                .iter()
                .any(|exit| compass.named(world, &exit.name).is_some_and(|it| it.name == name))
        };
        let (column, line) = (x * SPACING.0, y * SPACING.1);
        let mark = match (has("up"), has("down")) {
            _ if room == here => '@',
            _ if !is_known => '?',
            (true, true) => '=',
            (true, false) => '^',
            (false, true) => 'v',
            (false, false) => ' ',
        };
        canvas.extend([(-1, '['), (0, mark), (1, ']')].map(|(at, it)| ((line, column + at), it)));
        if room != here {
            spoken.push((way.join(", "), room));
        }
        for exit in &exits {
            let Some((east, south)) =
                compass.named(world, &exit.name).map(|it| it.step).filter(|it| *it != (0, 0))
            else {
                spoken.extend((room == here).then(|| (exit_label(world, &exit.name), exit.to)));
                continue;
            };
            let stroke = match (east, south) {
                _ if !exit.open => '+',
                (0, _) => '|',
                (_, 0) => '-',
                _ if east == south => '\\',
                _ => '/',
            };
            canvas.insert((line + south, column + east * 2), stroke);
            let spot = (x + east, y + south);
            let fits = spot.0.abs() <= REACH.0 && spot.1.abs() <= REACH.1 && !taken.contains(&spot);
            if fits && placed.insert(exit.to) {
                taken.insert(spot);
                waiting.push_back((
                    exit.to,
                    spot,
                    [&way[..], &[exit_label(world, &exit.name)]].concat(),
                ));
            }
        }
    }
    let mut words =
        if spoken.is_empty() { format!("\n{}", msg!(world, "no-exits")) } else { String::new() };
    for (way, room) in spoken.into_iter().take(MOST_SPOKEN) {
        let is_known = has_visited(world, viewer, room);
        let place = if is_known {
            title(world, viewer, room)?
        } else {
            msg!(world, "map-unexplored").into()
        };
        words += &format!("\n{}", msg!(world, "map-spoken", way, place));
    }
    let title = Text::new().styled(Color::Cyan, title(world, viewer, here)?);
    world.tell(
        viewer,
        title.drawing(draw(&canvas).plain(format!("\n{}", msg!(world, "map-legend"))), words),
    );
    Ok(())
}

fn draw(canvas: &BTreeMap<Spot, char>) -> Text {
    let left = canvas.keys().map(|&(_, column)| column).min().unwrap_or(0);
    let (mut art, mut pen) = (Text::new(), None::<Spot>);
    for (&(line, column), &mark) in canvas {
        let from = pen.filter(|pen| pen.0 == line).map_or_else(
            || {
                art.push(Style::PLAIN, "\n");
                left - 2
            },
            |pen| pen.1,
        );
        art.push(Style::PLAIN, " ".repeat((column - from) as usize));
        art.push(if mark == '@' { Color::Yellow.into() } else { Style::PLAIN }, mark.to_string());
        pen = Some((line, column + 1));
    }
    art
}
