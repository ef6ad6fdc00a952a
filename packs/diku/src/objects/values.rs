//! An object's type and its four values. Where a component here holds a value, that is what counts.

use mudhost_diku_types::Affect;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Charges, Closure, Container, Fountain, Fuel, LiquidContainer, Openable, Purse, Room, Weapon,
    Wearable,
};

use super::using::MagicItem;
use crate::{affects::HOUR, magic};

/// By their numbers in CircleMUD.
const TYPES: [&str; 24] = [
    "UNDEFINED",
    "LIGHT",
    "SCROLL",
    "WAND",
    "STAFF",
    "WEAPON",
    "FURNITURE",
    "FREE",
    "TREASURE",
    "ARMOR",
    "POTION",
    "WORN",
    "OTHER",
    "TRASH",
    "FREE2",
    "CONTAINER",
    "NOTE",
    "LIQ CONTAINER",
    "KEY",
    "FOOD",
    "MONEY",
    "PEN",
    "BOAT",
    "FOUNTAIN",
];
const LIQUIDS: i64 = 16;
/// The bits of a container's second value.
const CLOSED: i64 = 4;
const LOCKED: i64 = 8;

/// What an old server's file says of an object, for scripts to read.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(default, safe, yields)]
struct DikuObject {
    /// The number of its type.
    kind: u32,
    /// Its four values.
    #[data(max_len = 4)]
    values: Vec<i32>,
    /// For a day.
    rent: i32,
    /// The hours until its timer trigger fires.
    timer: i32,
}

pub fn register(pack: &mut Pack) {
    pack.component::<DikuObject>();
}

/// What was not imported is known by its components.
pub fn type_of(world: &World, object: Entity) -> &'static str {
    match world.get::<DikuObject>(object) {
        Some(it) => TYPES.get(it.kind as usize).unwrap_or(&TYPES[0]),
        None if world.has::<Weapon>(object) => "WEAPON",
        None if world.has::<Container>(object) => "CONTAINER",
        None if world.has::<Fountain>(object) => "FOUNTAIN",
        None if world.has::<LiquidContainer>(object) => "LIQ CONTAINER",
        None if world.has::<Purse>(object) => "MONEY",
        None if world.has::<Fuel>(object) => "LIGHT",
        None if world.has::<Wearable>(object) => "WORN",
        None if world.has_tag(object, "food") => "FOOD",
        None if world.has_tag(object, "drink") => "POTION",
        None if world.has_tag(object, "scroll") => "SCROLL",
        None => "OTHER",
    }
}

fn place(name: &str) -> Option<usize> {
    name.strip_prefix("val")?.parse().ok().filter(|&at| at < 4)
}

fn liquid(world: &World, number: i64) -> Option<Entity> {
    world.find(&format!("liquid-{number}"))
}

pub fn get(world: &World, object: Entity, name: &str) -> Outcome<i64> {
    let own = world.get::<DikuObject>(object).unwrap_or_default();
    match (name, place(name)) {
        _ if world.has::<Room>(object) => fail(),
        ("cost_per_day", _) => Ok(own.rent.into()),
        ("timer", _) => Ok(own.timer.into()),
        (_, Some(at)) => {
            let written = own.values.get(at).copied().unwrap_or(0).into();
            Ok(present(world, object, at, written).unwrap_or(written))
        }
        _ => fail(),
    }
}

/// A value that play changes.
fn present(world: &World, object: Entity, at: usize, written: i64) -> Option<i64> {
    let vessel = || world.get::<LiquidContainer>(object);
    Some(match (type_of(world, object), at) {
        ("WAND" | "STAFF", 2) => world.get::<Charges>(object)?.left.into(),
        ("LIGHT", 2) => {
            world.get::<Fuel>(object)?.seconds.as_secs().div_ceil(HOUR.as_secs()) as i64
        }
        ("MONEY", 0) => world.get::<Purse>(object)?.coins.try_into().ok()?,
        ("LIQ CONTAINER" | "FOUNTAIN", 0) => vessel()?.capacity.into(),
        ("LIQ CONTAINER" | "FOUNTAIN", 1) => vessel()?.sips.into(),
        ("LIQ CONTAINER" | "FOUNTAIN", 2) => {
            let held = vessel()?.liquid;
            (0..LIQUIDS).find(|&it| liquid(world, it) == held).unwrap_or(0)
        }
        ("LIQ CONTAINER" | "FOUNTAIN" | "FOOD", 3) => world.has_tag(object, "poisoned").into(),
        ("CONTAINER", 1) => {
            written & !(CLOSED | LOCKED)
                | match world.get::<Openable>(object)?.state {
                    Closure::Open => 0,
                    Closure::Closed => CLOSED,
                    Closure::Locked => CLOSED | LOCKED,
                }
        }
        _ => return None,
    })
}

pub fn set(world: &mut World, object: Entity, name: &str, value: i64) -> Outcome {
    let (old, value) = (get(world, object, name)?, value.clamp(i32::MIN.into(), i32::MAX.into()));
    if old == value {
        return Ok(());
    }
    let kind = type_of(world, object);
    let mut own = world.get::<DikuObject>(object).unwrap_or_default();
    own.kind = TYPES.iter().position(|&it| it == kind).unwrap_or(0) as u32;
    own.values.resize(4, 0);
    *match place(name) {
        Some(at) => &mut own.values[at],
        None if name == "timer" => &mut own.timer,
        None => &mut own.rent,
    } = value as i32;
    let values = own.values.clone();
    world.insert(object, own)?;
    place(name).map_or(Ok(()), |at| bring_into_play(world, object, at, old, &values))
}

fn change<C: Component>(world: &mut World, object: Entity, how: impl FnOnce(&mut C)) -> Outcome {
    if world.has::<C>(object) { world.update(object, how) } else { Ok(()) }
}

fn bring_into_play(
    world: &mut World,
    object: Entity,
    at: usize,
    old: i64,
    values: &[i32],
) -> Outcome {
    let (value, count) = (i64::from(values[at]), values[at].max(0).unsigned_abs());
    let numbered = |world: &World, numbers: &[i32]| {
        let all = magic::all(world);
        let spell =
            |&number: &i32| all.iter().find(|it| i64::from(it.1.number) == i64::from(number));
        numbers.iter().filter_map(spell).map(|it| it.0).collect()
    };
    match (type_of(world, object), at) {
        ("WAND" | "STAFF" | "POTION" | "SCROLL", 0) => {
            change(world, object, |it: &mut MagicItem| it.level = count.clamp(1, 100))
        }
        (kind @ ("POTION" | "SCROLL"), _) | (kind @ ("WAND" | "STAFF"), 3) => {
            let spells =
                numbered(world, &values[if ["WAND", "STAFF"].contains(&kind) { 3 } else { 1 }..]);
            change(world, object, |it: &mut MagicItem| it.spells = spells)
        }
        ("WAND" | "STAFF", 2) => world.insert(object, Charges { left: count }),
        ("LIGHT", 2) if value < 0 => {
            world.remove::<Fuel>(object);
            world.tag(object, "luminous")
        }
        ("LIGHT", 2) => change(world, object, |it: &mut Fuel| it.seconds = HOUR * count),
        ("MONEY", 0) => world.insert(object, Purse { coins: count.into() }),
        ("ARMOR", 0) => {
            let is_in = |slot| world.get::<Wearable>(object).map(|it| it.slot) == world.find(slot);
            let times = 1
                + 2 * i64::from(is_in("stdlib:body"))
                + i64::from(is_in("stdlib:head") || is_in("stdlib:legs"));
            let (property, value) =
                ("armor".into(), ((old - value) * times).clamp(-1000, 1000) as i32);
            world.call(Affect { entity: object, property, value, hours: 0 })
        }
        ("WEAPON", 1 | 2) => change(world, object, |it: &mut Weapon| {
            let [dice, sides] = [values[1], values[2]].map(|it| it.clamp(0, 1000).unsigned_abs());
            (it.min, it.max) = (dice, dice * sides.max(1));
        }),
        ("LIQ CONTAINER" | "FOUNTAIN", 0..=2) => {
            let held = liquid(world, values[2].into());
            change(world, object, |it: &mut LiquidContainer| {
                match at {
                    0 => it.capacity = count.max(1),
                    1 => (it.sips, it.liquid) = (count, it.liquid.or(held)),
                    _ => it.liquid = held,
                }
                it.sips = it.sips.min(it.capacity);
            })
        }
        ("LIQ CONTAINER" | "FOUNTAIN" | "FOOD", 3) if value != 0 => world.tag(object, "poisoned"),
        ("LIQ CONTAINER" | "FOUNTAIN" | "FOOD", 3) => {
            world.untag(object, "poisoned");
            Ok(())
        }
        ("CONTAINER", 1) => change(world, object, |it: &mut Openable| {
            it.state = match (value & CLOSED, value & LOCKED) {
                (0, _) => Closure::Open,
                (_, 0) => Closure::Closed,
                _ => Closure::Locked,
            }
        }),
        _ => Ok(()),
    }
}
