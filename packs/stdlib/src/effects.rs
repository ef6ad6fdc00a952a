//! Templates that something has for a time.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;

use crate::{nodes::room_around, speech::tell_room};

/// Gives something a template for a time. Giving it again starts the time afresh.
#[derive(Node, Serialize, Deserialize)]
struct TimedEffect {
    /// What is affected. If it has the template for good, nothing happens.
    target: Entity,
    /// The effect: a template with its tags, components and trees.
    template: Entity,
    /// For how long.
    seconds: Duration,
    /// What the room is told when it ends.
    ending: Option<Text>,
}

/// The timer that will end each of something's effects.
#[derive(Component, Default, Serialize, Deserialize)]
struct Effects {
    timers: BTreeMap<Entity, TimerId>,
}

#[derive(Timer, Serialize, Deserialize)]
struct EffectEnds {
    target: Entity,
    template: Entity,
    ending: Option<Text>,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Effects>();
    pack.function(start);
    pack.timer(end);
}

fn has_template(world: &World, entity: Entity, template: Entity) -> bool {
    world.get::<Bases>(entity).is_some_and(|bases| bases.templates.contains(&template))
}

fn start(world: &mut World, effect: TimedEffect) -> Outcome {
    let TimedEffect { target, template, seconds, ending } = effect;
    let mut effects = world.get::<Effects>(target).unwrap_or_default();
    match effects.timers.get(&template) {
        _ if !world.exists(target) => return fail(),
        Some(&running) => _ = world.cancel::<EffectEnds>(running),
        None if has_template(world, target, template) => return Ok(()),
        None => {}
    }
    effects.timers.insert(template, world.after(seconds, EffectEnds { target, template, ending })?);
    world.insert(target, effects)?;
    world.inherit(target, Inheritance::Template, template)
}

fn end(world: &mut World, EffectEnds { target, template, ending }: EffectEnds) -> Outcome {
    if world.has::<Effects>(target) {
        world.update(target, |effects: &mut Effects| effects.timers.remove(&template))?;
    }
    // Something else may have ended it early.
    if has_template(world, target, template) {
        world.disinherit(target, Inheritance::Template, template)?;
        if let (Some(text), Ok(room)) = (ending, room_around(world, target)) {
            tell_room(world, room, room, text);
        }
    }
    Ok(())
}
