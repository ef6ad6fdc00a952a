//! Lights that burn out.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, BurnedOut, Find, Fuel, LookedAt, OfferingActions, Position, Scope,
};

use crate::{
    language::{act, find_one, refuse_with},
    places::sight::LUMINOUS,
};

/// How often fuel is counted down. A light is written to the journal no more often.
const PERIOD: Duration = Duration::from_secs(10);

pub fn register(pack: &mut Pack) {
    pack.component::<Fuel>();
    pack.event::<BurnedOut>();
    pack.system("lights", burn_all).every(PERIOD);
    pack.on(show_fuel).priority(Priority::High);
    pack.on(offer_flame).priority(Priority::High);
    pack.command("extinguish", extinguish).yields();
    pack.action("light", "use {ref}");
    pack.action("extinguish", "stdlib:extinguish {ref}");
}

fn burn_all(world: &mut World, tick: Tick) -> Outcome {
    for (item, fuel) in world.query::<&Fuel>().with_tag(LUMINOUS) {
        let is_playing = |&it: &Entity| world.get::<InPlay>(it).is_some_and(|it| it.linked);
        if let Some(carrier) = world.target::<Position>(item).filter(is_playing) {
            world.isolate(|world| burn(world, carrier, item, fuel, tick.delta));
        }
    }
    Ok(())
}

fn burn(world: &mut World, carrier: Entity, item: Entity, fuel: Fuel, time: Duration) -> Outcome {
    let seconds = fuel.seconds.saturating_sub(time);
    world.insert(item, Fuel { seconds, ..fuel })?;
    if seconds.is_zero() {
        // While there is still light to see it by.
        act(world, Act::new(carrier, msg!(world, "light-burned-out")).item(item))?;
        world.untag(item, LUMINOUS);
        world.emit(BurnedOut { item, carrier })?;
    } else if seconds <= fuel.low && fuel.seconds > fuel.low {
        act(world, Act::new(carrier, msg!(world, "light-low")).item(item).to_others(""))?;
    }
    Ok(())
}

fn has_fuel(world: &World, item: Entity) -> bool {
    world.get::<Fuel>(item).is_some_and(|it| !it.seconds.is_zero())
}

pub fn kindle(world: &mut World, actor: Entity, item: Entity) -> Outcome {
    if world.has_tag(item, LUMINOUS) {
        return refuse_with(world, actor, msg!(world, "light-already"), item);
    }
    if !has_fuel(world, item) {
        return refuse_with(world, actor, msg!(world, "light-spent"), item);
    }
    world.tag(item, LUMINOUS)?;
    act(world, Act::new(actor, msg!(world, "light")).item(item))
}

/// Of several torches, `light torch` means one that can be lit.
pub fn unlit_named(world: &World, actor: Entity, typed: &str) -> Option<Entity> {
    carried_named(world, actor, typed, |it| has_fuel(world, it) && !world.has_tag(it, LUMINOUS))
}

fn carried_named(
    world: &World,
    actor: Entity,
    typed: &str,
    fits: impl Fn(Entity) -> bool,
) -> Option<Entity> {
    let fitting = world.sources::<Position>(actor).into_iter().filter(|&it| fits(it)).collect();
    find_one(world, Find::new(actor, typed).within(Scope::Among(fitting))).ok()
}

fn extinguish(world: &mut World, call: &Call) -> Outcome {
    let (actor, typed) = (call.actor, needed!(world, call, "extinguish-what")?);
    let is_burning = |it| world.has::<Fuel>(it) && world.has_tag(it, LUMINOUS);
    let Some(item) = carried_named(world, actor, typed, is_burning) else {
        let other = find_one(world, Find::new(actor, typed).within(Scope::Carried))?;
        let why = match world.has_tag(other, LUMINOUS) {
            true => msg!(world, "extinguish-cannot"),
            false => msg!(world, "extinguish-unlit"),
        };
        return refuse_with(world, actor, why, other);
    };
    act(world, Act::new(actor, msg!(world, "extinguish")).item(item))?;
    world.untag(item, LUMINOUS);
    Ok(())
}

fn show_fuel(world: &mut World, looked: &mut Event<LookedAt>) -> Outcome {
    if let Some(Fuel { seconds, .. }) = world.get(looked.thing) {
        let minutes = (seconds.as_secs_f64() / 60.0).ceil() as u64;
        let line =
            msg!(world, "light-fuel", minutes, is_lit = world.has_tag(looked.thing, LUMINOUS));
        looked.extra.push(line);
    }
    Ok(())
}

fn offer_flame(world: &mut World, offer: &mut Event<OfferingActions>) -> Outcome {
    let item = offer.thing;
    if has_fuel(world, item) && world.target::<Position>(item) == Some(offer.viewer) {
        let action = if world.has_tag(item, LUMINOUS) { "extinguish" } else { "light" };
        offer.actions.push(action.into());
    }
    Ok(())
}
