//! The lines of a room that list what is in it: things, then creatures, then characters.

use std::{cell::LazyCell, rc::Rc};

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Description, Item, Position, Posture, Pronouns, Styled};

use super::sight;
use crate::{
    bodies::postures,
    items::examining,
    language::{
        Grammar, Heap, about_heap, gender_of, heaps, link_to, name, push_capitalized, styles,
    },
};

/// Kinds of thing that a room lists. A room may hold any number.
const MOST_LISTED: usize = 100;

#[derive(Data, Serialize, Deserialize)]
struct Listing {
    things: Text,
    /// The lines of the characters who stand.
    people: String,
    /// Each of those, with the end of their line.
    ends: Vec<(Entity, u32)>,
    others: Text,
}

/// Those who stand in a room where nothing hides share one listing, each without their own line.
pub fn list(world: &World, viewer: Entity, text: &mut Text) -> Outcome {
    let room = world.target::<Position>(viewer).filter(|&it| sight::can_see_in(world, viewer, it));
    let Some(room) = room else { return Ok(()) };
    let is_among_people = world.has::<InPlay>(viewer) && postures::is_standing(world, viewer);
    let shared = is_among_people.then(|| world.cached(for_anybody, room)).flatten();
    let Listing { things, mut people, ends, others } =
        shared.map_or_else(|| listing(world, &sight::seen_in(world, viewer, room)), Ok)?;
    if let Some(own) = ends.iter().position(|it| it.0 == viewer) {
        let start = own.checked_sub(1).map_or(0, |before| ends[before].1);
        people.replace_range(start as usize..ends[own].1 as usize, "");
    }
    text.append(&things);
    text.push(Color::Yellow, people);
    text.append(&others);
    Ok(())
}

/// `None` also after a fault, which the viewer's own listing then reports.
fn for_anybody(world: &World, room: Entity) -> Option<Listing> {
    let present = world.sources::<Position>(room);
    sight::may_be_missed(world, &present).is_empty().then(|| listing(world, &present).ok())?
}

fn listing(world: &World, seen: &[Entity]) -> Outcome<Listing> {
    let (mut things, mut standing, mut links, mut down) = (vec![], vec![], vec![], vec![]);
    let all = world.query::<(Option<&Posture>, Option<&InPlay>)>().among(seen);
    all.for_each(|entity, (posture, in_play)| match in_play {
        _ if posture.is_some_and(|it| *it != Posture::Standing) => down.push(entity),
        Some(in_play) => {
            standing.push(entity);
            links.push(in_play.linked);
        }
        None if world.has_tag(entity, "scenery") => {}
        None => things.push(entity),
    });
    let (mut people, mut ends) = (People::new(world, standing.len()), Vec::new());
    let names = world.fields::<Description, (&str, Pronouns)>(["name", "pronouns"], &standing);
    for ((entity, linked), described) in standing.into_iter().zip(links).zip(names.iter()) {
        match described {
            Some((name, pronouns)) => people.add(name, pronouns, linked),
            None => people.add(&name(world, entity), Pronouns::default(), linked),
        }
        ends.push((entity, people.lines.len() as u32));
    }
    let things = lines_of_things(world, &things)?;
    let others = lines_of_postures(world, down)?.in_style(Color::Yellow);
    Ok(Listing { things, people: people.lines, ends, others })
}

fn lines_of_things(world: &World, things: &[Entity]) -> Outcome<Text> {
    let mut heaps = heaps(world, things);
    let is_creature = |heap: &Heap| examining::is_creature(world, heap.first);
    // If the list must be cut, it is litter that goes.
    heaps.sort_by_cached_key(|heap| world.has::<Item>(heap.first));
    let unlisted: usize = heaps.drain(MOST_LISTED.min(heaps.len())..).map(|heap| heap.count).sum();
    let (creatures, objects): (Vec<_>, Vec<_>) = heaps.into_iter().partition(is_creature);
    let here = LazyCell::new(|| {
        let template = msg!(world, "look-here");
        (Grammar::for_sentence(world, &template), template)
    });
    let line = |lines: Text, heap: Heap| {
        let thing = heap.first;
        let words = match heap.description.short.trim_end() {
            short if heap.count == 1 && !short.is_empty() => {
                styles::painted(short, &world.get::<Styled>(thing).unwrap_or_default().short)
                    .with_commands()
            }
            _ => about_heap(&here.0, &here.1, heap)?,
        };
        Outcome::Ok(link_to(lines.plain("\n"), words, thing))
    };
    let mut text = objects.into_iter().try_fold(Text::new(), line)?;
    if unlisted > 0 {
        text.push(Style::PLAIN, format!("\n{}", msg!(world, "look-more", count = unlisted)));
    }
    text.append(&creatures.into_iter().try_fold(Text::new(), line)?.in_style(Color::Yellow));
    Ok(text)
}

/// Of those who do not stand. Their `short` lines would not say so.
fn lines_of_postures(world: &World, mut down: Vec<Entity>) -> Outcome<Text> {
    let mut lines = Text::new();
    down.retain(|&it| !world.has_tag(it, "scenery"));
    while let Some(posture) = down.first().map(|&it| Posture::of(world, it)) {
        let alike: Vec<_> = down.extract_if(.., |it| Posture::of(world, *it) == posture).collect();
        let template = msg!(world, "posture-here", posture = postures::key(posture));
        let grammar = Grammar::for_sentence(world, &template);
        for heap in heaps(world, &alike).into_iter().take(MOST_LISTED) {
            let thing = heap.first;
            lines = link_to(lines.plain("\n"), about_heap(&grammar, &template, heap)?, thing);
        }
    }
    Ok(lines)
}

/// The lines of the characters in a room. For a crowd's sake, each kind is formatted only once.
struct People<'w> {
    grammar: Grammar<'w>,
    kinds: Vec<LineKind>,
    lines: String,
}

struct LineKind {
    of: (Pronouns, bool),
    around_name: Vec<String>,
    capitals: Rc<str>,
}

impl<'w> People<'w> {
    /// Stands for the name. It is of private use, so no message has it.
    const NAME: &'static str = "\u{e000}";

    fn new(world: &'w World, most: usize) -> Self {
        Self { grammar: Grammar::of(world), kinds: vec![], lines: String::with_capacity(24 * most) }
    }

    fn add(&mut self, name: &str, pronouns: Pronouns, linked: bool) {
        let at =
            self.kinds.iter().position(|it| it.of == (pronouns, linked)).unwrap_or_else(|| {
                let (world, gender) = (self.grammar.world, gender_of(pronouns));
                let line = match linked {
                    true => msg!(world, "look-player", name = Self::NAME, gender),
                    false => msg!(world, "look-player-away", name = Self::NAME, gender),
                };
                let around_name = line.to_string().split(Self::NAME).map(Into::into).collect();
                let capitals = self.grammar.table("capitals");
                self.kinds.push(LineKind { of: (pronouns, linked), around_name, capitals });
                self.kinds.len() - 1
            });
        let LineKind { around_name, capitals, .. } = &self.kinds[at];
        self.lines.push('\n');
        for (at, words) in around_name.iter().enumerate() {
            match at {
                0 => {}
                1 if around_name[0].is_empty() => push_capitalized(&mut self.lines, name, capitals),
                _ => self.lines.push_str(name),
            }
            self.lines.push_str(words);
        }
    }
}
