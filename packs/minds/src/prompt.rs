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
        msg!(world, "model-role", creature, persona = mind.persona).into(),
        surroundings(world, query.creature)?,
    ];
    if let Some(Dialogue { topics, .. }) = world.get(query.creature) {
        let known = topics.iter().map(|(topic, words)| msg!(world, "model-topic", topic, words));
        let known = String::from_iter(known.map(|it| format!("\n- {it}")));
        lines.push(cut(&format!("{}{known}", msg!(world, "model-knowledge")), 2000));
    }
    lines.push(msg!(world, "model-task", player, most).into());
    if mind.deeds.is_empty() {
        lines.push(msg!(world, "model-no-deeds").into());
    } else {
        lines.push(msg!(world, "model-deeds").into());
        lines.push(format!("- {NO_DEED}: {}", msg!(world, "model-no-deed")));
        lines.extend(mind.deeds.iter().map(|(deed, when)| format!("- {deed}: {}", cut(when, 300))));
        // A small model would repeat an example word for word.
        lines.push(msg!(world, "model-format", creature, player).into());
    }
    Ok(lines.join("\n"))
}

fn surroundings(world: &mut World, creature: Entity) -> Outcome<String> {
    let room = world.call(RoomOf { entity: creature })?;
    let Description { name, long, .. } = world.get(room).unwrap_or_default();
    let mut text = plain(&msg!(world, "model-place", name, description = long).to_string(), 1000);
    let exits = world.call(ExitsFor { viewer: creature })?.into_iter().map(|exit| exit.name);
    let exits = exits.collect::<Vec<_>>().join(", ");
    if !exits.is_empty() {
        text += &format!("\n{}", msg!(world, "model-exits", exits = plain(&exits, 200)));
    }
    // Players are left out, and things go by their templates: a corpse may bear a player's name.
    let present = world.sources::<Position>(room).into_iter();
    let things: Vec<_> = present
        .filter(|&it| it != creature && !world.has::<Account>(it) && !world.has::<Unseen>(it))
        .filter_map(|it| entry_of(world, it).filter(|&entry| world.has::<Description>(entry)))
        .take(20)
        .collect();
    if !things.is_empty() {
        let things = plain(&world.call(ListNames { things })?, 500);
        text += &format!("\n{}", msg!(world, "model-things", things));
    }
    Ok(text)
}
