//! An old server's objects: their flags, and the rules that follow from those.

mod showing;
mod using;
pub mod values;

use mudhost_classic_rpg_types::Pricing;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, Fuel, ItemDropped, ItemEquipped, ItemGiven, ItemRemoved, Phrase, Wearable, Worn,
};

use crate::{
    attributes::{class_of, level_of},
    flags::Alignment,
    rules::is_mortal,
};

/// Each flag as tbaMUD names it, in its order, and its tag.
pub const FLAGS: [(&str, &str); 18] = [
    ("GLOW", "glowing"),
    ("HUM", "humming"),
    ("NO_RENT", "no-rent"),
    ("NO_DONATE", "no-donate"),
    ("NO_INVIS", "no-invisibility"),
    ("INVISIBLE", "invisible"),
    ("MAGIC", "magic"),
    ("NO_DROP", "no-drop"),
    ("BLESS", "blessed"),
    ("ANTI_GOOD", "anti-good"),
    ("ANTI_EVIL", "anti-evil"),
    ("ANTI_NEUTRAL", "anti-neutral"),
    ("ANTI_MAGE", "anti-mage"),
    ("ANTI_CLERIC", "anti-cleric"),
    ("ANTI_THIEF", "anti-thief"),
    ("ANTI_WARRIOR", "anti-warrior"),
    ("NO_SELL", "no-sell"),
    ("QUEST_ITEM", "quest-item"),
];
/// Where the flags of the classes begin.
const ANTI_CLASS: usize = 12;

/// On an object that a character must have reached some level to wear, wield or wave.
#[derive(Component, Serialize, Deserialize)]
#[data(safe, yields)]
struct LeastLevel {
    /// That level.
    level: u32,
}

pub fn register(pack: &mut Pack) {
    pack.component::<LeastLevel>();
    pack.on(|world, it: &mut Event<ItemEquipped>| check_may_use(world, it.actor, it.item))
        .named("bar_wearing")
        .reads_only();
    pack.on(|world, it: &mut Event<ItemRemoved>| check_loose(world, it.actor, it.item))
        .named("keep_cursed_on")
        .reads_only();
    pack.on(|world, it: &mut Event<ItemDropped>| check_loose(world, it.actor, it.item))
        .named("keep_cursed_in_hand")
        .reads_only();
    pack.on(|world, it: &mut Event<ItemGiven>| check_loose(world, it.actor, it.item))
        .named("keep_cursed_from_others")
        .priority(Priority::Highest)
        .reads_only();
    pack.on(pay_nothing_for_unsellable).priority(Priority::Lowest);
    pack.on_change(light_while_held);
    showing::register(pack);
    using::register(pack);
    values::register(pack);
}

pub fn tag_for(flag: &str) -> Option<&'static str> {
    FLAGS.iter().find(|it| it.0 == flag).map(|it| it.1)
}

pub fn flags(world: &World, object: Entity) -> Vec<String> {
    FLAGS.iter().filter(|it| world.has_tag(object, it.1)).map(|it| it.0.into()).collect()
}

fn refuse_over(world: &mut World, actor: Entity, why: Text, item: Entity) -> Outcome {
    refuse(world.call(Phrase { act: Act::new(actor, why).item(item) })?)
}

fn check_may_use(world: &mut World, actor: Entity, item: Entity) -> Outcome {
    if !is_mortal(world, actor) {
        return Ok(());
    }
    if let Some(LeastLevel { level }) = world.get(item)
        && level > level_of(world, actor)
    {
        return refuse(msg!(world, "object-level", level));
    }
    let by_class =
        class_of(world, actor).is_some_and(|at| world.has_tag(item, FLAGS[ANTI_CLASS + at].1));
    if by_class || world.has_tag(item, &format!("anti-{}", Alignment::of(world, actor).word())) {
        return refuse_over(world, actor, msg!(world, "object-barred"), item);
    }
    Ok(())
}

fn check_loose(world: &mut World, actor: Entity, item: Entity) -> Outcome {
    if world.has_tag(item, "no-drop") && is_mortal(world, actor) {
        return refuse_over(world, actor, msg!(world, "object-cursed"), item);
    }
    Ok(())
}

/// A shop refuses what is worth nothing to it.
fn pay_nothing_for_unsellable(world: &mut World, deal: &mut Event<Pricing>) -> Outcome {
    if !deal.buying && ["no-sell", "no-drop"].iter().any(|tag| world.has_tag(deal.item, tag)) {
        deal.price = 0.0;
    }
    Ok(())
}

/// A spare torch does not burn in the pack.
fn light_while_held(world: &mut World, change: Change<Worn>) -> Outcome {
    let light = change.entity;
    let Some(Fuel { seconds, .. }) = world.get(light) else { return Ok(()) };
    if world.get::<Wearable>(light).map(|it| it.slot) != world.find("light-slot") {
        return Ok(());
    }
    if change.new.is_some() && !seconds.is_zero() {
        return world.tag(light, "luminous");
    }
    world.untag(light, "luminous");
    Ok(())
}
