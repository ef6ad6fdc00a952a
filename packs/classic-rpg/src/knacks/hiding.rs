//! `hide` and `sneak`. Each gives a timed effect, and `stdlib` sees to what that conceals.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Concealed, ItemPickedUp, RoomLeave, Speaking, TimedEffect};

use super::{attempt, check_at_peace, roll};
use crate::rules::numbers;

/// The values of `Speaking.how` that the room hears or sees.
const ALOUD: [&str; 5] = ["say", "emote", "social", "shout", "whisper"];

/// `data/knacks.toml` says what each is.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(default, reserved, yields)]
struct HidingRules {
    hiding_lasts: Duration,
    sneaking_lasts: Duration,
}

pub fn register(pack: &mut Pack) {
    pack.component::<HidingRules>();
    // Before the room is told who has gone.
    pack.on(show_on_leaving).priority(Priority::Highest).reads_only();
    pack.on(show_on_speaking).priority(Priority::Lowest).reads_only();
    pack.on(show_on_taking).priority(Priority::Lowest).reads_only();
    pack.command("hide", hide).yields();
    pack.command("sneak", sneak).yields();
    pack.command("visible", visible).yields();
}

pub fn is_hidden(world: &World, entity: Entity) -> bool {
    world.has::<Concealed>(entity) && effect_on(world, entity, "hidden").is_some()
}

fn effect_on(world: &World, entity: Entity, key: &str) -> Option<Entity> {
    let templates = world.get::<Bases>(entity)?.templates;
    world.find(key).filter(|it| templates.contains(it))
}

fn begin(world: &mut World, target: Entity, key: &str, seconds: Duration) -> Outcome {
    let template = world.find(key).or_refuse(msg!(world, "knack-unknown"))?;
    world.call(TimedEffect { target, template, seconds, source: None })
}

/// Brings somebody out of hiding, if they are in it.
pub fn reveal(world: &mut World, entity: Entity) -> Outcome {
    let hidden = world.has::<Concealed>(entity).then(|| effect_on(world, entity, "hidden"));
    let Some(hidden) = hidden.flatten() else { return Ok(()) };
    world.disinherit(entity, Inheritance::Template, hidden)?;
    world.call(Act::new(entity, msg!(world, "effect-hidden.ending")))
}

fn hide(world: &mut World, call: &Call) -> Outcome {
    let actor = call.actor;
    check_at_peace(world, actor)?;
    if is_hidden(world, actor) {
        return refuse(msg!(world, "hide-already"));
    }
    if !attempt(world, actor, "knack-hide", 0.0)? {
        return world.call(Act::new(actor, msg!(world, "hide-fail")));
    }
    world.tell(actor, msg!(world, "hide"));
    begin(world, actor, "hidden", numbers::<HidingRules>(world, "knack-rules").hiding_lasts)
}

fn sneak(world: &mut World, call: &Call) -> Outcome {
    let actor = call.actor;
    check_at_peace(world, actor)?;
    if !attempt(world, actor, "knack-sneak", 0.0)? {
        world.tell(actor, msg!(world, "sneak-fail"));
        return Ok(());
    }
    world.tell(actor, msg!(world, "sneak"));
    begin(world, actor, "sneaking", numbers::<HidingRules>(world, "knack-rules").sneaking_lasts)
}

fn visible(world: &mut World, call: &Call) -> Outcome {
    let actor = call.actor;
    match effect_on(world, actor, "sneaking") {
        Some(sneaking) => {
            world.disinherit(actor, Inheritance::Template, sneaking)?;
            world.tell(actor, msg!(world, "sneak-stop"));
        }
        None if !is_hidden(world, actor) => return refuse(msg!(world, "visible-already")),
        None => {}
    }
    reveal(world, actor)
}

fn show_on_leaving(world: &mut World, left: &mut Event<RoomLeave>) -> Outcome {
    let entity = left.entity;
    if !is_hidden(world, entity) {
        return Ok(());
    }
    let sneak = world.find("knack-sneak").filter(|_| world.has_tag(entity, "sneaking"));
    let stays_hidden = sneak.is_some_and(|knack| roll(world, entity, knack, 0.0));
    if stays_hidden { Ok(()) } else { reveal(world, entity) }
}

fn show_on_speaking(world: &mut World, speaking: &mut Event<Speaking>) -> Outcome {
    if ALOUD.contains(&speaking.how.as_str()) { reveal(world, speaking.speaker) } else { Ok(()) }
}

fn show_on_taking(world: &mut World, taking: &mut Event<ItemPickedUp>) -> Outcome {
    reveal(world, taking.actor)
}
