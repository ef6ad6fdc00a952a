//! `sip`, and `drink` where it means a liquid.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Drank, Drinking};

use super::{available, contents, fountains, holding_nearby, is_source, take_sips};
use crate::{
    items::using::thing_named,
    language::{act, after_word, describe, name, refuse_with, split_at_word, with_any_alike},
};

#[derive(Settings, Serialize, Deserialize)]
#[data(yields)]
struct Thirst {
    /// How many sips one `drink` takes.
    #[data(default = 3, min = 1)]
    sips_per_drink: u32,
}

pub fn register(pack: &mut Pack) {
    pack.settings::<Thirst>();
    pack.event::<Drinking>();
    pack.event::<Drank>();
    pack.command("sip", sip).yields();
    pack.action("drink-from", "drink {ref}");
}

/// What is meant by `well`, `water`, `water from well` or no word at all. A thing that is tagged
/// `drink` is none, as it is used whole.
pub fn source_named(world: &World, actor: Entity, typed: &str) -> Option<Entity> {
    if typed.is_empty() {
        return fountains(world, actor).first().copied();
    }
    let from = words!(world, "input-from");
    let split = split_at_word(world, actor, typed, &from);
    let typed =
        split.as_ref().map(|it| it.1.as_str()).or(after_word(typed, &from)).unwrap_or(typed);
    match thing_named(world, actor, typed).ok() {
        Some(potion) if world.has_tag(potion, "drink") => None,
        Some(source) if contents(world, source).is_some() => Some(source),
        // `water` is also the start of an empty waterskin's name.
        other => holding_nearby(world, actor, typed).or(other.filter(|&it| is_source(world, it))),
    }
}

pub fn drink(world: &mut World, drinker: Entity, from: Entity) -> Outcome {
    let (most, deed) = (world.settings::<Thirst>().sips_per_drink, msg!(world, "drink"));
    swallow(world, from, most, Act::new(drinker, deed), "")
}

fn sip(world: &mut World, call: &Call) -> Outcome {
    let actor = call.actor;
    if let Some(from) = source_named(world, actor, &call.args) {
        return with_any_alike(world, actor, (&call.args, from), |world, from| {
            let taste = describe(world, available(world, actor, from)?.0).long;
            swallow(world, from, 1, Act::new(actor, msg!(world, "sip")), taste.trim_end())
        });
    }
    let thing = thing_named(world, actor, needed!(world, call, "sip-what")?)?;
    let why = match thing {
        _ if world.has_tag(thing, "drink") => msg!(world, "sip-potion"),
        _ if world.has_tag(thing, "food") => msg!(world, "sip-food"),
        _ => msg!(world, "sip-cannot"),
    };
    refuse_with(world, actor, why, thing)
}

fn swallow(world: &mut World, from: Entity, most: u32, deed: Act, taste: &str) -> Outcome {
    let drinker = deed.actor;
    let (liquid, held) = available(world, drinker, from)?;
    let sips = held.min(most);
    if world.emit(Drinking { drinker, from, liquid, sips })?.is_none() {
        return Ok(());
    }
    let deed = deed.item(from).words(name(world, liquid));
    act(world, deed)?;
    if !taste.is_empty() {
        world.tell(drinker, taste);
    }
    take_sips(world, from, sips)?;
    if contents(world, from).is_none() {
        world.tell(drinker, msg!(world, "drink-last"));
    }
    world.emit(Drank { drinker, from, liquid, sips }).map(drop)
}
