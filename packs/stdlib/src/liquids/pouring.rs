//! `fill`, and `pour` where it means a liquid.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, Find, Fountain, ItemUsed, LiquidContainer, Position, Pouring, Scope,
};

use super::{
    available, check_open, contents, fountains, holding, holding_nearby, is_source, take_sips,
};
use crate::language::{
    act, find_one, name, pairs, refuse_with, split_at_word, with_any_alike, without_particle,
};

pub fn register(pack: &mut Pack) {
    pack.event::<Pouring>();
    pack.command("fill", fill).yields();
    pack.action("fill", "stdlib:fill {ref}");
    pack.action("pour-out", "pour {ref} out");
}

/// The ways to read `skin`, `skin into mug` and `skin mug`, the likeliest first.
fn readings(
    world: &World,
    actor: Entity,
    typed: &str,
    between: &Words,
) -> Vec<(String, Option<String>)> {
    let pairs = pairs(world, actor, typed, between)
        .into_iter()
        .map(|(first, second)| (first, Some(second)));
    let whole =
        split_at_word(world, actor, typed, between).is_none().then(|| (typed.to_string(), None));
    whole.into_iter().chain(pairs).collect()
}

fn carried(world: &World, actor: Entity, typed: &str) -> Outcome<Entity> {
    find_one(world, Find::new(actor, typed).within(Scope::Carried))
}

/// `skin`, from `skin out` or `out skin`.
fn without<'t>(typed: &'t str, particles: &Words) -> &'t str {
    particles.understood().find_map(|it| without_particle(typed, it)).unwrap_or(typed)
}

/// The container that a line pours from, and the name of what it pours into. There is none if the
/// line is about anything else, or about a thing whose own trees say what pouring it does.
pub fn meant(world: &World, actor: Entity, typed: &str) -> Option<(Entity, Option<String>)> {
    let typed = without(typed, &words!(world, "input-pour-out"));
    readings(world, actor, typed, &words!(world, "input-use-on")).into_iter().find_map(
        |(first, second)| {
            let by_liquid = || holding(world, actor, &first, world.sources::<Position>(actor));
            let from = carried(world, actor, &first).ok().or_else(by_liquid)?;
            let is_plain = world.has::<LiquidContainer>(from) && !world.handles::<ItemUsed>(from);
            is_plain.then_some((from, second))
        },
    )
}

pub fn pour(world: &mut World, actor: Entity, from: Entity, into: Option<&str>) -> Outcome {
    let into = into.filter(|it| !words!(world, "input-ground").contains(it));
    let into = into.map(|it| find_one(world, Find::new(actor, it))).transpose()?;
    let deed = if into.is_some() { msg!(world, "pour-into") } else { msg!(world, "pour-out") };
    transfer(world, from, into, Act::new(actor, deed))
}

fn fill(world: &mut World, call: &Call) -> Outcome {
    let (actor, typed) = (call.actor, needed!(world, call, "fill-what")?);
    let typed = without(typed, &words!(world, "input-up"));
    let mut readings = readings(world, actor, typed, &words!(world, "input-fill-from")).into_iter();
    let found =
        readings.find_map(|(first, second)| Some((carried(world, actor, &first).ok()?, second)));
    let (into, source) = found.or_refuse(msg!(world, "find-not-carried"))?;
    if !world.has::<LiquidContainer>(into) {
        return refuse_with(world, actor, msg!(world, "liquid-not-held"), into);
    }
    with_any_alike(world, actor, (typed, into), |world, into| {
        let from = match &source {
            Some(typed) => match find_one(world, Find::new(actor, typed)) {
                Ok(thing) if thing != into && is_source(world, thing) => thing,
                other => holding_nearby(world, actor, typed).map_or(other, Ok)?,
            },
            None => {
                let liquid = |thing| contents(world, thing).map(|it| it.0);
                let fountains = fountains(world, actor).into_iter();
                let best = fountains.min_by_key(|&it| liquid(it) != liquid(into));
                best.or_refuse(msg!(world, "fill-no-source"))?
            }
        };
        if !is_source(world, from) {
            return refuse_with(world, actor, msg!(world, "liquid-not-held"), from);
        }
        let deed = Act::new(actor, msg!(world, "fill"));
        transfer(world, from, Some(into), deed)
    })
}

/// How many sips of a liquid something can take.
fn room_for(world: &World, actor: Entity, into: Entity, liquid: Entity) -> Outcome<u32> {
    check_open(world, actor, into)?;
    let no = |why| refuse_with(world, actor, why, into);
    match (world.get::<LiquidContainer>(into), contents(world, into)) {
        _ if world.has::<Fountain>(into) => Ok(u32::MAX),
        (None, _) => no(msg!(world, "liquid-not-held")),
        (_, Some((other, _))) if other != liquid => no(msg!(world, "liquid-other")),
        (Some(it), Some((_, sips))) if sips >= it.capacity => no(msg!(world, "liquid-full")),
        (Some(it), held) => Ok(it.capacity - held.map_or(0, |held| held.1)),
    }
}

/// The deed's `{item}` is the source, its `{target}` what is filled, and its `{words}` the liquid.
fn transfer(world: &mut World, from: Entity, into: Option<Entity>, deed: Act) -> Outcome {
    let actor = deed.actor;
    if into == Some(from) {
        return refuse_with(world, actor, msg!(world, "pour-itself"), from);
    }
    let (liquid, held) = available(world, actor, from)?;
    let sips = into.map_or(Ok(held), |it| room_for(world, actor, it, liquid))?.min(held);
    if world.emit(Pouring { actor, from, into, liquid, sips })?.is_none() {
        return Ok(());
    }
    let deed = deed.item(from).target(into).words(name(world, liquid));
    act(world, deed)?;
    take_sips(world, from, sips)?;
    let Some(into) = into.filter(|&it| !world.has::<Fountain>(it)) else { return Ok(()) };
    let Some(container) = world.get::<LiquidContainer>(into) else { return Ok(()) };
    let sips = contents(world, into).map_or(0, |it| it.1).saturating_add(sips);
    let sips = sips.min(container.capacity);
    world.insert(into, LiquidContainer { sips, liquid: Some(liquid), ..container })
}
