//! Potions, scrolls, wands and staves, and what is eaten and drunk.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, Charges, Drank, Health, Item, LiquidContainer, Position, Pouring, TimedEffect,
};

use super::{check_may_use, values};
use crate::{
    affects::HOUR,
    attributes,
    magic::{self, Spell, SpellAim, SpellWorking},
};

const POISONED: &str = "poisoned";

/// On an object that casts spells when it is used. Where none of them can work, it is not spent.
#[derive(Component, Serialize, Deserialize)]
#[data(yields)]
pub struct MagicItem {
    /// How it is used.
    pub sort: MagicItemSort,
    /// How strong its spells are.
    #[data(default = 12, min = 1, max = 100)]
    pub level: u32,
    /// In the order that they are cast.
    #[data(has = Spell, max_len = 8)]
    pub spells: Vec<Entity>,
}

/// How a `MagicItem` is used.
#[derive(Data, Serialize, Deserialize, Clone, Copy, PartialEq, Eq)]
pub enum MagicItemSort {
    /// Once, on its drinker.
    Potion,
    /// Once, on a target.
    Scroll,
    /// For one of its `Charges`, on a target.
    Wand,
    /// For one of its `Charges`, on everybody else in the room.
    Staff,
}

/// Has somebody feel what they have eaten or drunk: it stills hunger or thirst, and poisons them if
/// it is tagged `poisoned`.
#[derive(Node, Serialize, Deserialize)]
#[data(yields)]
struct Swallow {
    /// Who.
    entity: Entity,
    /// The food, or what held the drink.
    from: Entity,
}

pub fn register(pack: &mut Pack) {
    pack.component::<MagicItem>();
    pack.function(swallow);
    pack.function(use_magic_item);
    pack.on(|world, it: &mut Event<Drank>| {
        swallow(world, Swallow { entity: it.drinker, from: it.from })?;
        rinse(world, it.from);
        Ok(())
    })
    .named("swallow_drink");
    pack.on(pour_poison).priority(Priority::Lowest);
}

/// Casts the spells of a `MagicItem`, and spends it. Refuses if none of them can work.
#[derive(Node, Serialize, Deserialize)]
#[data(yields)]
struct UseMagicItem {
    /// The object.
    item: Entity,
    /// Who uses it.
    user: Entity,
    /// On whom or what.
    target: Option<Entity>,
}

fn use_magic_item(world: &mut World, UseMagicItem { item, user, target }: UseMagicItem) -> Outcome {
    let Some(MagicItem { sort, level, spells }) = world.get(item) else { return fail() };
    let is_charged = matches!(sort, MagicItemSort::Wand | MagicItemSort::Staff);
    if world.has::<Item>(item) && world.target::<Position>(item) != Some(user) {
        return refuse(msg!(world, "item-not-held"));
    }
    // A script may be all that it is for.
    if spells.is_empty() && !world.has_tag(item, "scripted") {
        return refuse(msg!(world, "item-no-magic"));
    }
    if is_charged {
        check_may_use(world, user, item)?;
        let left = world.get::<Charges>(item).and_then(|it| it.left.checked_sub(1));
        world.insert(item, Charges { left: left.or_refuse(msg!(world, "item-spent"))? })?;
    }
    let spells: Vec<(_, Spell)> =
        spells.into_iter().filter_map(|it| Some((it, world.get(it)?))).collect();
    let mut casts = Vec::new();
    for (spell, about) in &spells {
        casts.extend(
            targets(world, sort, user, target, about).into_iter().map(|it| (*spell, about, it)),
        );
    }
    if casts.is_empty() && !spells.is_empty() {
        let is_staff = sort == MagicItemSort::Staff;
        return refuse(if is_staff {
            msg!(world, "item-nobody")
        } else {
            msg!(world, "item-at-whom")
        });
    }
    let deed = match sort {
        MagicItemSort::Potion => msg!(world, "item-quaff"),
        MagicItemSort::Scroll => msg!(world, "item-recite"),
        MagicItemSort::Wand => msg!(world, "item-point"),
        MagicItemSort::Staff => msg!(world, "item-tap"),
    };
    world.call(Act::new(user, deed).item(item).target(casts.first().map_or(user, |it| it.2)))?;
    let mut result = if spells.is_empty() { Ok(()) } else { fail() };
    for (spell, about, target) in casts {
        // With nothing else to go by, it seeks its own like.
        let words = magic::name_of(world, if target == user { item } else { target });
        let working = SpellWorking { spell, caster: user, target, level, words };
        match world.attempt(|world| magic::work(world, working)) {
            Ok(()) => {
                magic::provoke(world, user, target, about);
                result = Ok(());
            }
            Err(Stop::Refusal(why)) => result = result.or(refuse(why)),
            fault => return fault,
        }
    }
    result?;
    if is_charged || !world.exists(item) { Ok(()) } else { world.destroy(item) }
}

fn targets(
    world: &World,
    sort: MagicItemSort,
    user: Entity,
    named: Option<Entity>,
    spell: &Spell,
) -> Vec<Entity> {
    let is_for_somebody = matches!(spell.aim, SpellAim::Foe | SpellAim::Friend | SpellAim::Own);
    match (sort, world.target::<Position>(user)) {
        (MagicItemSort::Potion, _) => vec![user],
        (MagicItemSort::Staff, Some(room)) if is_for_somebody => {
            let mut others = world.query::<&Health>().sources::<Position>(room).entities();
            others.retain(|&it| it != user);
            others
        }
        _ => named.or_else(|| magic::usual_target(world, user, spell)).into_iter().collect(),
    }
}

fn swallow(world: &mut World, Swallow { entity, from }: Swallow) -> Outcome {
    let (need, more) = match world.has_tag(from, "food") {
        true => ("hunger", values::get(world, from, "val0").unwrap_or(0)),
        false => ("thirst", 8),
    };
    // At -1 somebody never wants for it.
    if let old @ 0..24 = attributes::get(world, entity, need)? {
        attributes::set(world, entity, need, old + more.max(0))?;
    }
    let Some(template) = world.find("effect-poison").filter(|_| world.has_tag(from, POISONED))
    else {
        return Ok(());
    };
    world.call(Act::new(entity, msg!(world, "swallow-poison")))?;
    world.call(TimedEffect { target: entity, template, seconds: HOUR * 4, source: None })
}

/// Poison goes with the last of a drink.
fn rinse(world: &mut World, vessel: Entity) {
    if world.has_tag(vessel, POISONED)
        && world.get::<LiquidContainer>(vessel).is_some_and(|it| it.sips == 0)
    {
        world.untag(vessel, POISONED);
    }
}

fn pour_poison(world: &mut World, pouring: &mut Event<Pouring>) -> Outcome {
    let Some(into) = pouring.into else { return Ok(()) };
    rinse(world, into);
    if world.has_tag(pouring.from, POISONED) { world.tag(into, POISONED) } else { Ok(()) }
}
