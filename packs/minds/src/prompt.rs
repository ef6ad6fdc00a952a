//! What the model is told of a creature and its room. Each part has a limit, since builders write
//! some of them, and the owner pays by the word.

use mudhost_classic_rpg_types::Dialogue;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Description, ExitsFor, ListNames, NameOf, Position, RoomOf, Unseen};

use crate::{
    Options,
    mind::{Mind, NO_DEED, entry_of},
    plain::{cut, plain},
    talking::Query,
};

pub fn name(world: &mut World, entity: Entity) -> Outcome<String> {
    Ok(plain(&world.call(NameOf { entity })?, 80))
}

pub fn instructions(world: &mut World, query: &Query, mind: &Mind) -> Outcome<String> {
    let (creature, player) = (name(world, query.creature)?, name(world, query.player)?);
    let most = world.settings::<Options>().reply_characters;
    let mut lines = vec![
        format!("You are {creature}, a character in a text game. {}", mind.persona),
        surroundings(world, query.creature)?,
    ];
    if let Some(Dialogue { topics, .. }) = world.get(query.creature) {
        let known = topics.iter().map(|(topic, words)| format!("\n- Of {topic}: {words}"));
        lines.push(cut(&format!("What you know:{}", String::from_iter(known)), 2000));
    }
    lines.push(format!(
        "{player} is talking to you. Stay in character, and answer in a sentence or two of plain \
         speech, under {most} characters."
    ));
    if mind.deeds.is_empty() {
        lines.push("You can only talk. Never claim to give or do anything.".into());
    } else {
        lines.push("You can do only these deeds. Never claim to give or do anything else.".into());
        lines.push(format!("- {NO_DEED}: Only talk. This is the usual choice."));
        lines.extend(mind.deeds.iter().map(|(deed, when)| format!("- {deed}: {}", cut(when, 300))));
        // A small model would repeat an example word for word.
        lines.push(format!(
            "Answer with a JSON object. Its \"deed\" is a name from that list, and its \"say\" is \
             what {creature} replies to {player}."
        ));
    }
    Ok(lines.join("\n"))
}

fn surroundings(world: &mut World, creature: Entity) -> Outcome<String> {
    let room = world.call(RoomOf { entity: creature })?;
    let Description { name, long, .. } = world.get(room).unwrap_or_default();
    let mut text = plain(&format!("Where you are: {name}. {long}"), 1000);
    let exits = world.call(ExitsFor { viewer: creature })?.into_iter().map(|exit| exit.name);
    let exits = exits.collect::<Vec<_>>().join(", ");
    if !exits.is_empty() {
        text += &format!("\nThe ways out: {}.", plain(&exits, 200));
    }
    // Players are left out, and things go by their templates: a corpse may bear a player's name.
    let present = world.sources::<Position>(room).into_iter();
    let things: Vec<_> = present
        .filter(|&it| it != creature && !world.has::<Account>(it) && !world.has::<Unseen>(it))
        .filter_map(|it| entry_of(world, it).filter(|&entry| world.has::<Description>(entry)))
        .take(20)
        .collect();
    if !things.is_empty() {
        text += &format!("\nAlso here: {}.", plain(&world.call(ListNames { things })?, 500));
    }
    Ok(text)
}
