//! What an old server would say of a character, a creature or a room.

use std::collections::BTreeMap;

use mudhost_classic_rpg_types::{
    Choice, Level, MakeChoice, PracticesLeft, Refit, SetPracticesLeft,
};
use mudhost_climate_types::{IsOutdoors, SkyOver};
use mudhost_diku_types::{Attribute, AttributeWord, FlagSet, Flags, SetAttribute, SetClass};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Bonus, Combat, Health, Npc, Player, Preference, Rate, Rating, Room, Stats,
};

use crate::{
    affects,
    applies::{Totals, is_kept_as_apply},
    experience,
    flags::{self, Alignment, DikuCreature},
    objects::{self, values},
};

/// Each class as CircleMUD names it, and its template.
pub const CLASSES: [(&str, &str); 4] = [
    ("Magic User", "classic-rpg:mage"),
    ("Cleric", "classic-rpg:cleric"),
    ("Thief", "classic-rpg:rogue"),
    ("Warrior", "classic-rpg:warrior"),
];

/// Each attribute that has no place of its own here: its usual value, its least and its most.
const KEPT: [(&str, i64, i64, i64); 21] = [
    ("stradd", 0, 0, 100),
    ("wis", 11, 3, 25),
    ("cha", 11, 3, 25),
    ("armor", 100, -200, 200),
    ("hitroll", 0, -100, 100),
    ("damroll", 0, -100, 100),
    ("move", 100, 0, 30_000),
    ("maxmove", 100, 1, 30_000),
    ("hunger", 24, -1, 24),
    ("thirst", 24, -1, 24),
    ("drunk", 0, -1, 24),
    ("questpoints", 0, -2_000_000_000, 2_000_000_000),
    ("quest", 0, 0, 2_000_000_000),
    ("weight", 150, 0, 30_000),
    ("is_killer", 0, 0, 1),
    ("is_thief", 0, 0, 1),
    ("saving_para", 0, -100, 100),
    ("saving_rod", 0, -100, 100),
    ("saving_petri", 0, -100, 100),
    ("saving_breath", 0, -100, 100),
    ("saving_spell", 0, -100, 100),
];

/// Each preference as tbaMUD names it, and as it is named here.
const PREFERENCES: [(&str, &str); 10] = [
    ("BRIEF", "brief"),
    ("NO_SHOUT", "noshout"),
    ("NO_TELL", "notell"),
    ("AUTOEX", "autoexits"),
    ("AUTOLOOT", "autoloot"),
    ("AUTOGOLD", "autogold"),
    ("AUTOSPLIT", "autosplit"),
    ("AUTOASSIST", "autoassist"),
    ("AUTOMAP", "automap"),
    ("AUTODOOR", "autodoor"),
];

/// The attributes that have been set, of those that have no place of their own here.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(reserved, yields)]
pub struct KeptAttributes {
    /// How far each is above what it was at first.
    pub above_usual: BTreeMap<String, i64>,
}

pub fn register(pack: &mut Pack) {
    pack.component::<KeptAttributes>();
    pack.function(|world, Attribute { entity, name }| match is_somebody(world, entity) {
        true => get(world, entity, &name),
        false => values::get(world, entity, &name),
    });
    pack.function(|world, SetAttribute { entity, name, value }| match is_somebody(world, entity) {
        true => set(world, entity, &name, value),
        false => values::set(world, entity, &name, value),
    });
    pack.function(word);
    pack.function(set_class);
    pack.function(|world, Flags { entity, set }| {
        Ok(match set {
            FlagSet::Room => flags::of_room(world, entity),
            FlagSet::Creature => flags::of_creature(world, entity),
            FlagSet::Object => objects::flags(world, entity),
            FlagSet::Affects => affects::names(world, entity),
            FlagSet::Preferences => preferences(world, entity),
        })
    });
}

pub fn is_somebody(world: &World, entity: Entity) -> bool {
    world.has::<Health>(entity) || world.has::<Npc>(entity) || world.has::<Player>(entity)
}

pub fn level_of(world: &World, entity: Entity) -> u32 {
    world.get::<Level>(entity).map_or(1, |it| it.level)
}

fn stat<'a>(stats: &'a mut Stats, name: &str) -> Option<&'a mut i32> {
    Some(match name {
        "str" => &mut stats.strength,
        "dex" => &mut stats.agility,
        "con" => &mut stats.stamina,
        "int" => &mut stats.wits,
        _ => return None,
    })
}

pub fn get(world: &mut World, entity: Entity, name: &str) -> Outcome<i64> {
    let value = unbounded(world, entity, name)?;
    Ok(match KEPT.iter().find(|it| it.0 == name) {
        Some(&(.., least, most)) => value.clamp(least, most),
        None if stat(&mut Stats::default(), name).is_some() => value.clamp(3, 25),
        None => value,
    })
}

fn unbounded(world: &mut World, entity: Entity, name: &str) -> Outcome<i64> {
    Ok(match name {
        "str" | "dex" | "con" | "int" => {
            // A stat here also holds what applies to its pool, which is taken out again.
            let (totals, mut rated) = (Totals::of(world, entity), world.call(Rate { entity })?);
            let mut added = Rating { stats: Stats::default(), ..rated.clone() };
            totals.add_to(&mut added);
            let [rated, added, usual] = [&mut rated.stats, &mut added.stats, &mut Stats::default()]
                .map(|it| stat(it, name).map_or(0, |it| i64::from(*it)));
            rated - (added - usual) + i64::from(totals.get(name))
        }
        "align" => Alignment::of(world, entity).value.into(),
        "level" => level_of(world, entity).into(),
        "prac" => world.call(PracticesLeft { player: entity })?.into(),
        "exp" => experience::total(world, entity)?,
        _ => {
            let Some(&(_, usual, ..)) = KEPT.iter().find(|it| it.0 == name) else { return fail() };
            let kept = world.get::<KeptAttributes>(entity).unwrap_or_default().above_usual;
            let kept = kept.get(name).filter(|_| !is_kept_as_apply(name)).unwrap_or(&0);
            let applied =
                Totals::of(world, entity).get(name.replace("weight", "char_weight").as_str());
            at_first(world, entity, name).unwrap_or(usual) + kept + i64::from(applied)
        }
    })
}

/// What a creature's record says.
fn at_first(world: &World, entity: Entity, name: &str) -> Option<i64> {
    let creature = world.get::<DikuCreature>(entity);
    let value = match name {
        "hitroll" => world.get::<Combat>(entity)?.accuracy,
        "damroll" => creature.and(world.get::<Bonus>(entity))?.damage,
        "armor" => creature?.armor_class,
        _ => *creature?.abilities.get(name)?,
    };
    Some(value.into())
}

pub fn set(world: &mut World, entity: Entity, name: &str, value: i64) -> Outcome {
    let old = unbounded(world, entity, name)?;
    match name {
        "str" | "dex" | "con" | "int" => {
            let mut stats = world.get::<Stats>(entity).unwrap_or_default();
            if let Some(stat) = stat(&mut stats, name) {
                *stat = stat.saturating_add((value.clamp(3, 25) - old) as i32);
            }
            world.insert(entity, stats)?;
            world.call(Refit { player: entity })
        }
        "align" => world.insert(entity, Alignment { value: value.clamp(-1000, 1000) as i32 }),
        "level" if value == old => Ok(()),
        "level" => world.insert(entity, Level { level: value.clamp(1, 34) as u32, experience: 0 }),
        "prac" => {
            world.call(SetPracticesLeft { player: entity, count: value.clamp(0, 30_000) as u32 })
        }
        "exp" => experience::set_total(world, entity, value),
        _ => {
            let Some(&(.., least, most)) = KEPT.iter().find(|it| it.0 == name) else {
                return fail();
            };
            let mut kept = world.get::<KeptAttributes>(entity).unwrap_or_default();
            *kept.above_usual.entry(name.into()).or_default() += value.clamp(least, most) - old;
            world.insert(entity, kept)
        }
    }
}

/// Its place in [`CLASSES`].
pub fn class_of(world: &World, entity: Entity) -> Option<usize> {
    CLASSES.iter().position(|it| world.find(it.1).is_some_and(|class| world.is_a(entity, class)))
}

fn set_class(world: &mut World, SetClass { player, class }: SetClass) -> Outcome {
    let typed = class.trim().to_lowercase().replace('_', " ");
    let named =
        CLASSES.iter().find(|it| !typed.is_empty() && it.0.to_lowercase().starts_with(&typed));
    let Some(class) = named.and_then(|it| world.find(it.1)) else { return fail() };
    let offered = world.query::<&Choice>().in_every_world().find(|_, it| it.grants == Some(class));
    offered.map_or_else(fail, |(choice, _)| world.call(MakeChoice { player, choice }))
}

fn word(world: &mut World, AttributeWord { entity, name }: AttributeWord) -> Outcome<String> {
    let word = match name.as_str() {
        "class" => class_of(world, entity).map_or("", |at| CLASSES[at].0),
        "type" => values::type_of(world, entity),
        "sector" if world.has::<Room>(entity) => flags::sector(world, entity),
        "weather" => weather(world, entity)?,
        _ => "",
    };
    Ok(word.into())
}

fn weather(world: &mut World, place: Entity) -> Outcome<&'static str> {
    if !world.has_pack("climate") {
        return Ok(if world.has_tag(place, "indoors") { "" } else { "sunny" });
    }
    if world.call(IsOutdoors { place }).is_err() {
        return Ok("");
    }
    let weather = world.call(SkyOver { place })?.weather;
    Ok(match (world.has_tag(weather, "wet"), world.has_tag(weather, "windy")) {
        (true, true) => "lightning",
        (true, false) => "rainy",
        _ if world.find("climate:clear") == Some(weather) => "sunny",
        _ => "cloudy",
    })
}

fn preferences(world: &World, player: Entity) -> Vec<String> {
    let all = if world.has::<Player>(player) { &PREFERENCES[..] } else { &[] };
    all.iter().filter(|it| Preference::is_on(world, player, it.1)).map(|it| it.0.into()).collect()
}
