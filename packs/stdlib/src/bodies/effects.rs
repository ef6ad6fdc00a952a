//! Templates that something has for a time.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Cure, Effect, EffectPulsed, TimedEffect};

use crate::{language::act, places::outwards};

/// The effects that something has, by template.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(reserved)]
struct Effects {
    running: BTreeMap<Entity, Running>,
}

#[derive(Data, Serialize, Deserialize)]
struct Running {
    end: TimerId<EffectEnds>,
    pulse: Option<TimerId<EffectPulses>>,
    source: Option<Entity>,
}

#[derive(Timer, Serialize, Deserialize)]
struct EffectEnds {
    target: Entity,
    template: Entity,
}

#[derive(Timer, Serialize, Deserialize)]
struct EffectPulses {
    target: Entity,
    template: Entity,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Effect>();
    pack.component::<Effects>();
    pack.event::<EffectPulsed>();
    pack.function(start);
    pack.function(cure);
    pack.timer(|world, EffectEnds { target, template }| end(world, target, template));
    pack.timer(pulse);
    pack.on(time_copied_effects);
}

/// A character's timers run in the main world, since it may leave any other one paused.
fn after<T: Timer>(
    world: &mut World,
    target: Entity,
    delay: Duration,
    timer: T,
) -> Outcome<TimerId<T>> {
    let travels = outwards(world, target).any(|it| world.has::<Account>(it));
    let home = if travels { world.main_world() } else { world.world_of(target) };
    world.within(home, |world| world.start_timer(delay, timer))
}

/// A copy's `Effects` name the timers of its model.
fn time_copied_effects(world: &mut World, _: &mut Event<WorldCloned>) -> Outcome {
    for (target, mut effects) in world.query::<&Effects>() {
        for (&template, running) in &mut effects.running {
            let left = running.end.due().saturating_sub(world.now());
            running.end = after(world, target, left, EffectEnds { target, template })?;
            running.pulse = next_pulse(world, target, template)?;
        }
        world.insert(target, effects)?;
    }
    Ok(())
}

fn has_template(world: &World, entity: Entity, template: Entity) -> bool {
    world.get::<Bases>(entity).is_some_and(|bases| bases.templates.contains(&template))
}

/// The effects that show on something, each with the time at which it ends.
pub fn on(world: &World, bearer: Entity) -> Vec<(Effect, Duration)> {
    let running = world.get::<Effects>(bearer).unwrap_or_default().running.into_iter();
    let present = running.filter(|&(template, _)| has_template(world, bearer, template));
    present.filter_map(|(template, it)| Some((world.get(template)?, it.end.due()))).collect()
}

fn next_pulse(
    world: &mut World,
    target: Entity,
    template: Entity,
) -> Outcome<Option<TimerId<EffectPulses>>> {
    let interval = world.get::<Effect>(template).and_then(|effect| effect.pulse);
    interval
        .map(|interval| after(world, target, interval, EffectPulses { target, template }))
        .transpose()
}

fn start(world: &mut World, effect: TimedEffect) -> Outcome {
    let TimedEffect { target, template, seconds, source } = effect;
    let mut effects = world.get::<Effects>(target).unwrap_or_default();
    let pulse = match effects.running.get(&template) {
        _ if !world.exists(target) => return fail(),
        Some(running) => {
            world.cancel_timer(running.end);
            running.pulse
        }
        None if has_template(world, target, template) => return Ok(()),
        None => None,
    };
    let pulse = pulse.map_or_else(|| next_pulse(world, target, template), |it| Ok(Some(it)))?;
    let end = after(world, target, seconds, EffectEnds { target, template })?;
    effects.running.insert(template, Running { end, pulse, source });
    world.insert(target, effects)?;
    world.inherit(target, Inheritance::Template, template)
}

fn pulse(world: &mut World, EffectPulses { target, template }: EffectPulses) -> Outcome {
    let Some(mut effects) = world.get::<Effects>(target) else { return Ok(()) };
    let Some(running) = effects.running.get_mut(&template) else { return Ok(()) };
    let source = running.source.filter(|&it| world.exists(it)).unwrap_or(target);
    running.pulse = next_pulse(world, target, template)?;
    world.insert(target, effects)?;
    // Nobody dies of poison while out of play.
    let is_away = world.has::<Account>(target) && !world.has::<InPlay>(target);
    if has_template(world, target, template) && !is_away {
        world.emit(EffectPulsed { template, bearer: target, source })?;
    }
    Ok(())
}

fn end(world: &mut World, target: Entity, template: Entity) -> Outcome {
    if world.has::<Effects>(target)
        && let Some(running) =
            world.update(target, |it: &mut Effects| it.running.remove(&template))?
    {
        world.cancel_timer(running.end);
        running.pulse.into_iter().for_each(|pulse| _ = world.cancel_timer(pulse));
    }
    // Something else may have ended it early.
    if has_template(world, target, template) {
        world.disinherit(target, Inheritance::Template, template)?;
        let ending = world.get::<Effect>(template).map(|effect| effect.ending).unwrap_or_default();
        world.isolate(|world| act(world, Act::new(target, ending)));
    }
    Ok(())
}

fn cure(world: &mut World, Cure { target }: Cure) -> Outcome<u32> {
    let mut harmful: Vec<_> =
        world.get::<Effects>(target).unwrap_or_default().running.into_keys().collect();
    harmful.retain(|&template| world.get::<Effect>(template).is_some_and(|effect| effect.harmful));
    harmful.iter().try_for_each(|&template| end(world, target, template))?;
    Ok(harmful.len() as u32)
}
