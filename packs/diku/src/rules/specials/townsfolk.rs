//! Those who make a living in a town, honest or not.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, Coins, Item, LiquidContainer, Pay, Position, Posture, Purse, TalkedTo,
};

use crate::{
    flags::SpecialProcedure,
    rules::{
        creatures::seen_by,
        discarding::{dispose_of, is_carrion},
        is_mortal, level_of, one_in, tried,
    },
};

/// A janitor takes what is worth less.
const WORTH_KEEPING: u32 = 15;

pub fn register(pack: &mut Pack) {
    pack.on(explain_service).priority(Priority::Low).reads_only();
}

/// The commands that needed them work anywhere here, so all that is left for them is to say so.
fn explain_service(world: &mut World, talk: &mut Event<TalkedTo>) -> Outcome {
    let speech = match world.get::<SpecialProcedure>(talk.listener).as_ref().map(|it| &*it.name) {
        Some("receptionist" | "cryogenicist") => msg!(world, "service-inn"),
        Some("postmaster") => msg!(world, "service-post"),
        Some("guild") => msg!(world, "service-guild"),
        _ => return Ok(()),
    };
    talk.cancel();
    world.call(Act::new(talk.listener, speech).target(talk.speaker).to_others(""))
}

pub fn tidy(world: &mut World, janitor: Entity, room: Entity) -> Outcome<bool> {
    let lying: Vec<_> = world.query::<&Item>().sources::<Position>(room).collect();
    for (item, Item { value, .. }) in lying {
        if (value < WORTH_KEEPING || world.has::<LiquidContainer>(item))
            && tried(world, |world| world.perform(janitor, &format!("get {item}")))?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn eat_a_corpse(world: &mut World, dog: Entity, room: Entity) -> Outcome<bool> {
    let corpse = world.sources::<Position>(room).into_iter().find(|&it| is_carrion(world, it));
    let Some(corpse) = corpse else { return Ok(false) };
    world.call(Act::new(dog, msg!(world, "fido-eats")).item(corpse))?;
    dispose_of(world, corpse, room).map(|()| true)
}

pub fn muse(world: &mut World, dreamer: Entity, _: Entity) -> Outcome<bool> {
    let which = world.roll(1..=60);
    if which <= 4 {
        world.call(Act::new(dreamer, msg!(world, "puff-muses", which)))?;
    }
    Ok(which <= 4)
}

/// Up to a tenth of a purse. Gives how many coins.
fn rob(world: &mut World, thief: Entity, victim: Entity) -> Outcome<u64> {
    let purse = world.get::<Purse>(victim).unwrap_or_default().coins;
    let coins = (u128::from(purse) * world.roll(1..=10) as u128 / 100) as u64;
    world.call(Pay::between(victim, thief, coins)).map(|()| coins)
}

pub fn pick_a_pocket(world: &mut World, thief: Entity, _: Entity) -> Outcome<bool> {
    if Posture::of(world, thief) != Posture::Standing || !one_in(world, 5) {
        return Ok(false);
    }
    let is_mark = |world: &World, it| {
        is_mortal(world, it) && world.get::<InPlay>(it).is_some_and(|it| it.linked)
    };
    let Some(victim) = seen_by(world, thief).into_iter().find(|&it| is_mark(world, it)) else {
        return Ok(false);
    };
    if Posture::of(world, victim) != Posture::Sleeping
        && one_in(world, level_of(world, thief).saturating_add(1))
    {
        world.call(Act::new(thief, msg!(world, "thief-caught")).target(victim))?;
        return Ok(true);
    }
    tried(world, |world| rob(world, thief, victim).map(drop))
}

pub fn slash_a_purse(world: &mut World, thief: Entity, foe: Entity) -> Outcome {
    if one_in(world, 8)
        && let coins @ 1.. = rob(world, thief, foe)?
    {
        let deed = Act::new(thief, msg!(world, "thief-slashes")).target(foe);
        world.call(deed.words(Coins(coins).text(world)))?;
    }
    Ok(())
}
