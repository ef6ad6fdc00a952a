//! Opening, closing, locking and unlocking, of doors and lids alike.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, Closure, Container, Find, Openable, Operating, Position, Scope, SetDoor,
};

use super::{
    directions::Compass,
    exits::{exit_named, known_exits},
    sight, tell_room,
};
use crate::{
    items::belongings,
    language::{
        act, find_one, find_such, is_whole_name, phrase, refuse_with, split_at_word,
        with_any_alike, with_particles,
    },
    needed,
    triggers::verbs,
};

/// On an `Openable` that is going to go back to how it was.
#[derive(Component, Serialize, Deserialize)]
#[data(incidental, reserved)]
struct Disturbed {
    was: Closure,
    timer: TimerId<Settle>,
}

/// On an `Openable` that players have changed, and that only a reset of its zone puts back.
#[derive(Component, Serialize, Deserialize)]
#[data(incidental, yields)]
struct AwaitsReset {
    was: Closure,
    /// Any other state is the doing of an edit or a tree, and stays.
    left: Closure,
}

#[derive(Timer, Serialize, Deserialize)]
#[data(incidental)]
struct Settle {
    thing: Entity,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Openable>();
    pack.component::<Disturbed>();
    pack.component::<AwaitsReset>();
    pack.event::<Operating>();
    pack.function(|world, SetDoor { door, state }| {
        let openable = world.get::<Openable>(door).filter(|it| it.state != state);
        openable.map_or_else(fail, |openable| set_state(world, door, openable, state))
    });
    pack.timer(settle);
    pack.on_change(keep_edited_state);
    pack.on(time_copied_doors);
    for verb in ["open", "close", "unlock", "lock"] {
        pack.command(verb, move |world, call| {
            verbs::beside(world, call, |world, call| {
                with_particles(world, call, verb, |world, call| command(world, call, verb))
            })
        });
    }
}

pub fn is_shut(world: &World, thing: Entity) -> bool {
    world.get::<Openable>(thing).is_some_and(|it| it.state != Closure::Open)
}

/// Whether a direction is only part of a container's name: `south sea chest`.
fn names_a_lid(world: &World, actor: Entity, typed: &str) -> bool {
    is_whole_name(world, actor, typed)
        && find_one(world, Find::new(actor, typed)).is_ok_and(|it| world.has::<Container>(it))
}

/// By its name, by its direction, or by both: `north door`.
pub fn chosen(world: &World, actor: Entity, typed: &str) -> Outcome<Entity> {
    let compass = Compass::default();
    if let Some(direction) =
        typed.split_whitespace().find(|word| compass.named(world, word).is_some())
        && !names_a_lid(world, actor, typed)
    {
        let door = exit_named(world, actor, direction).and_then(|exit| exit.door);
        if door.is_some() || direction == typed {
            return door.or_refuse(msg!(world, "door-none"));
        }
    }
    let first =
        find_such(world, Find::new(actor, typed).one(), &|it| world.has::<Openable>(it))?[0];
    // `open door` means a door, even with a door key in hand.
    let doors = known_exits(world, actor).into_iter().filter_map(|exit| exit.door).collect();
    let door = || find_one(world, Find::new(actor, typed).within(Scope::Among(doors))).ok();
    Ok(if world.has::<Openable>(first) { first } else { door().unwrap_or(first) })
}

fn command(world: &mut World, call: &Call, verb: &str) -> Outcome {
    let typed = needed(call, msg!(world, "door-what", verb))?;
    // Whichever key fits is found anyway.
    let without_key = split_at_word(world, call.actor, typed, &words!(world, "input-with"))
        .map(|(thing, _)| thing);
    let (actor, typed) = (call.actor, without_key.as_deref().unwrap_or(typed));
    let thing = chosen(world, actor, typed)?;
    // A direction picks one door out.
    if typed.split_whitespace().any(|word| Compass::default().named(world, word).is_some()) {
        return operate(world, actor, thing, verb);
    }
    with_any_alike(world, actor, (typed, thing), |world, it| operate(world, actor, it, verb))
}

/// Outside its zone, a builder's lock cannot keep from its carrier what players have put inside.
fn keeps_belongings(world: &World, actor: Entity, thing: Entity) -> bool {
    world.target::<Position>(thing) == Some(actor)
        && !world.may_act_at(thing, actor)
        && world.sources::<Position>(thing).into_iter().any(|it| !super::stock::is_stock(world, it))
}

pub fn operate(world: &mut World, actor: Entity, thing: Entity, verb: &str) -> Outcome {
    let no = |world: &World, why: Text| refuse_with(world, actor, why, thing);
    let Some(openable) = world.get::<Openable>(thing) else {
        return no(world, msg!(world, "door-cannot", verb));
    };
    let key = openable.key.and_then(|key| belongings(world, actor, key).first().copied());
    let state = match (verb, openable.state) {
        ("open", Closure::Open) => return no(world, msg!(world, "door-already-open")),
        ("open", Closure::Locked) if key.is_none() && keeps_belongings(world, actor, thing) => {
            Closure::Open
        }
        ("open", Closure::Locked) if key.is_none() => return no(world, msg!(world, "door-locked")),
        ("open", Closure::Locked) => {
            operate(world, actor, thing, "unlock")?;
            if world.get::<Openable>(thing).is_none_or(|it| it.state == Closure::Locked) {
                return Ok(());
            }
            Closure::Open
        }
        ("open", _) => Closure::Open,
        ("close", Closure::Open) => Closure::Closed,
        ("close", _) => return no(world, msg!(world, "door-already-closed")),
        _ if openable.key.is_none() => return no(world, msg!(world, "door-no-keyhole")),
        ("lock", Closure::Locked) => return no(world, msg!(world, "door-already-locked")),
        ("lock", Closure::Open) => return no(world, msg!(world, "door-close-first")),
        ("unlock", Closure::Open | Closure::Closed) => {
            return no(world, msg!(world, "door-not-locked"));
        }
        _ if key.is_none() => return no(world, msg!(world, "door-no-key")),
        ("lock", _) => Closure::Locked,
        _ => Closure::Closed,
    };
    if world.emit(Operating { actor, thing, verb: verb.into() })?.is_none() {
        return Ok(());
    }
    let deed = match verb {
        "open" => msg!(world, "door-open"),
        "close" => msg!(world, "door-close"),
        "lock" => msg!(world, "door-lock"),
        _ => msg!(world, "door-unlock"),
    };
    act(world, Act::new(actor, deed).item(thing).target(key.filter(|_| verb.ends_with("lock"))))?;
    tell_far_side(world, actor, thing, verb)?;
    set_state(world, thing, openable, state)
}

/// Opens and unlocks a door for `walk`, and leaves it as it was found.
pub fn pass(
    world: &mut World,
    walker: Entity,
    door: Option<Entity>,
    walk: impl FnOnce(&mut World) -> Outcome<bool>,
) -> Outcome<bool> {
    let shut = door.filter(|&it| is_shut(world, it));
    let Some((door, found)) = shut.and_then(|it| Some((it, world.get::<Openable>(it)?.state)))
    else {
        return walk(world);
    };
    operate(world, walker, door, "open")?;
    let has_gone = walk(world)?;
    if known_exits(world, walker).iter().any(|exit| exit.door == Some(door)) {
        let verbs = ["close"].into_iter().chain((found == Closure::Locked).then_some("lock"));
        for verb in verbs {
            // A door that will not shut does not keep the walker back.
            if let Err(fault @ Stop::Fault(_)) = world.attempt(|it| operate(it, walker, door, verb))
            {
                return Err(fault);
            }
        }
    } else if let Some(openable) = world.get(door) {
        // It is out of reach from the far side, or a trap has taken the walker away.
        set_state(world, door, openable, found)?;
    }
    Ok(has_gone)
}

fn set_state(world: &mut World, thing: Entity, openable: Openable, state: Closure) -> Outcome {
    disturb(world, thing, &openable, state)?;
    world.insert(thing, Openable { state, ..openable })
}

fn tell_far_side(world: &mut World, actor: Entity, door: Entity, verb: &str) -> Outcome {
    let exit = known_exits(world, actor).into_iter().find(|exit| exit.door == Some(door));
    if let Some(exit) = exit.filter(|exit| sight::is_lit(world, exit.to)) {
        let deed = match verb {
            "open" => msg!(world, "door-opens"),
            "close" => msg!(world, "door-closes"),
            _ => msg!(world, "door-clicks"),
        };
        let text = phrase(world, &Act::new(actor, deed).item(door))?;
        tell_room(world, exit.to, None, text);
    }
    Ok(())
}

fn disturb(world: &mut World, thing: Entity, found: &Openable, left: Closure) -> Outcome {
    let Some(delay) = found.resets else {
        let earlier = world.get::<AwaitsReset>(thing).filter(|it| it.left == found.state);
        let was = earlier.map_or(found.state, |it| it.was);
        return world.insert(thing, AwaitsReset { was, left });
    };
    let earlier = world.get::<Disturbed>(thing);
    earlier.iter().for_each(|it| _ = world.cancel_timer(it.timer));
    let timer = world.start_timer(delay, Settle { thing })?;
    world.insert(thing, Disturbed { was: earlier.map_or(found.state, |it| it.was), timer })
}

/// Or a door that a builder has tried, and then locked, would unlock itself.
fn keep_edited_state(world: &mut World, change: Change<Openable>) -> Outcome {
    if let (Some(old), Some(new)) = (change.old, change.new)
        && old.state != new.state
        && !world.is_nested()
        && let Some(Disturbed { timer, .. }) = world.get(change.entity)
    {
        world.cancel_timer(timer);
        world.remove::<Disturbed>(change.entity);
    }
    Ok(())
}

/// A copy's `Disturbed` names the timer of its model.
fn time_copied_doors(world: &mut World, _: &mut Event<WorldCloned>) -> Outcome {
    for (thing, Disturbed { was, timer }) in world.query::<&Disturbed>() {
        let timer = world.start_timer(timer.due().saturating_sub(world.now()), Settle { thing })?;
        world.insert(thing, Disturbed { was, timer })?;
    }
    Ok(())
}

fn settle(world: &mut World, Settle { thing }: Settle) -> Outcome {
    if let (Some(Disturbed { was, .. }), Some(openable)) = (world.get(thing), world.get(thing)) {
        world.remove::<Disturbed>(thing);
        world.insert(thing, Openable { state: was, ..openable })?;
    }
    Ok(())
}

/// Puts a door or a lid back at once to how players found it.
pub fn put_back(world: &mut World, thing: Entity) -> Outcome {
    if let (Some(AwaitsReset { was, left }), Some(openable)) =
        (world.get(thing), world.get::<Openable>(thing))
    {
        world.remove::<AwaitsReset>(thing);
        if openable.state == left {
            world.insert(thing, Openable { state: was, ..openable })?;
        }
    }
    world.get::<Disturbed>(thing).iter().for_each(|it| _ = world.cancel_timer(it.timer));
    settle(world, Settle { thing })
}
