//! Standing, sitting, resting and sleeping.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, ChangingPosture, Died, Find, Posture, Scope, SetPosture};

use crate::{
    language::{act, find_one, refuse_with, without_particle, words_for},
    places::routes,
    social::ignoring::ignores,
    views::once_in_game,
};

/// Runs `stand` even in a game that has another use for the word.
pub const STAND: &str = "stdlib:stand";

const COMMANDS: [(&str, Posture); 4] = [
    ("stand", Posture::Standing),
    ("sit", Posture::Sitting),
    ("rest", Posture::Resting),
    ("sleep", Posture::Sleeping),
];

#[derive(View, Serialize, Deserialize)]
struct PostureView {
    status: Clickable,
}

#[derive(Data, Serialize, Deserialize)]
struct Clickable {
    name: String,
    r#ref: Entity,
    actions: Vec<String>,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Posture>();
    pack.event::<ChangingPosture>();
    pack.function(|world, SetPosture { entity, posture }| change(world, entity, posture).map(drop));
    pack.on(straighten_the_dead).priority(Priority::Highest).reads_only();
    for (name, posture) in COMMANDS {
        // What follows is passed over, as in `sit down` and `sleep on the straw`.
        pack.command(name, move |world, call| take(world, call.actor, posture)).yields();
        pack.action(name, &format!("stdlib:{name} {{ref}}"));
    }
    pack.command("wake", wake).yields();
    pack.view(once_in_game(view));
}

pub fn is_asleep(world: &World, entity: Entity) -> bool {
    Posture::of(world, entity) == Posture::Sleeping
}

pub fn is_standing(world: &World, entity: Entity) -> bool {
    Posture::of(world, entity) == Posture::Standing
}

/// What messages select by.
pub fn key(posture: Posture) -> &'static str {
    match posture {
        Posture::Standing => "standing",
        Posture::Sitting => "sitting",
        Posture::Resting => "resting",
        Posture::Sleeping => "sleeping",
    }
}

/// What a player types for one of the commands here, given that the game may have taken its word.
pub fn word_for(world: &World, command: &str) -> String {
    let words = words_for(world, "command", command);
    match world.command_for(words.first()) {
        Some(_) => format!("stdlib:{command}"),
        None => words.first().into(),
    }
}

pub fn check_standing(world: &World, entity: Entity) -> Outcome {
    if is_standing(world, entity) {
        return Ok(());
    }
    refuse(msg!(world, "posture-stand-first", command = word_for(world, "stand")))
}

/// Without asking any handler.
pub fn set(world: &mut World, entity: Entity, posture: Posture) -> Outcome {
    world.remove::<Posture>(entity);
    if Posture::of(world, entity) == posture { Ok(()) } else { world.insert(entity, posture) }
}

/// False if a handler has kept them as they were.
fn change(world: &mut World, entity: Entity, to: Posture) -> Outcome<bool> {
    crate::holds(world.exists(entity))?;
    let from = Posture::of(world, entity);
    if from == to {
        return Ok(true);
    }
    if world.emit(ChangingPosture { entity, from, to })?.is_none() || !world.exists(entity) {
        return Ok(false);
    }
    // Or sitting down would not stop a run until its next step was refused.
    if from == Posture::Standing && world.has::<Account>(entity) {
        routes::stop(world, entity);
    }
    set(world, entity, to).map(|()| true)
}

/// For harm, and for being moved. A handler may keep them down, but cannot undo the cause.
pub fn startle(world: &mut World, entity: Entity) -> Outcome {
    let was_asleep = is_asleep(world, entity);
    match world.attempt(|world| change(world, entity, Posture::Standing)) {
        Ok(true) if was_asleep => act(world, Act::new(entity, msg!(world, "wake-startled"))),
        Ok(_) | Err(Stop::Refusal(_)) => Ok(()),
        Err(fault) => Err(fault),
    }
}

fn straighten_the_dead(world: &mut World, died: &mut Event<Died>) -> Outcome {
    if world.has::<Account>(died.victim) {
        set(world, died.victim, Posture::Standing)?;
    }
    Ok(())
}

fn take(world: &mut World, actor: Entity, to: Posture) -> Outcome {
    let from = Posture::of(world, actor);
    if from == to {
        return refuse(msg!(world, "posture-already", posture = key(to)));
    }
    if !change(world, actor, to)? {
        return Ok(());
    }
    let deed = match from {
        Posture::Sleeping => msg!(world, "posture-wake", posture = key(to)),
        _ => msg!(world, "posture-take", posture = key(to)),
    };
    act(world, Act::new(actor, deed))
}

fn wake(world: &mut World, call: &Call) -> Outcome {
    let (actor, up) = (call.actor, words!(world, "input-up"));
    let typed = up.understood().find_map(|it| without_particle(&call.args, it));
    let sleeper = match typed.unwrap_or(&call.args) {
        name if name.is_empty() || up.contains(name) || is_asleep(world, actor) => actor,
        name => find_one(world, Find::new(actor, name).within(Scope::Room).creatures())?,
    };
    match sleeper {
        _ if sleeper == actor && !is_standing(world, actor) => {
            take(world, actor, Posture::Standing)
        }
        _ if !is_asleep(world, sleeper) => {
            refuse_with(world, actor, msg!(world, "wake-awake"), sleeper)
        }
        _ if ignores(world, sleeper, actor) => {
            refuse_with(world, actor, msg!(world, "wake-cannot"), sleeper)
        }
        _ if change(world, sleeper, Posture::Sitting)? => {
            act(world, Act::new(actor, msg!(world, "wake-other")).target(sleeper))
        }
        _ => {
            let deed = Act::new(actor, msg!(world, "wake-cannot")).item(sleeper);
            act(world, deed.to_others(""))
        }
    }
}

fn view(world: &mut World, player: Entity) -> Outcome<Option<PostureView>> {
    let posture = Posture::of(world, player);
    let others = COMMANDS.into_iter().filter(|it| it.1 != posture);
    let status = Clickable {
        name: msg!(world, "posture-name", posture = key(posture)).into(),
        r#ref: player,
        actions: others.map(|it| it.0.into()).collect(),
    };
    Ok(Some(PostureView { status }))
}
