//! The fields of characters and creatures.

use mudhost_classic_rpg_types::{ExtraPools, Fighting, QuestStage};
use mudhost_diku_types::{FlagSet, Flags, IsAffected, SetClass, SetSkillPercent, SkillPercent};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Description, Following, Health, Mana, Pay, Posture, Pronouns, Purse, Sees, SetPosture, Title,
};

use super::Field;
use crate::{
    data::Sort,
    firing::talk,
    language::words::{abbreviates, contains, flag, inert, number},
    running::{Done, Run},
    things::{
        FIRST_ROOM_ID, ID_MARK, is_character, keywords, name, objects, people, room_of, worn,
        worn_in,
    },
};

/// The attributes to which an argument is added.
const ADDED_TO: [&str; 19] = [
    "str",
    "stradd",
    "int",
    "wis",
    "dex",
    "con",
    "cha",
    "hitroll",
    "damroll",
    "exp",
    "move",
    "maxmove",
    "prac",
    "questpoints",
    "saving_para",
    "saving_rod",
    "saving_petri",
    "saving_breath",
    "saving_spell",
];
/// Those that an argument replaces.
const REPLACED: [&str; 7] =
    ["align", "level", "hunger", "thirst", "drunk", "is_killer", "is_thief"];
const READ_ONLY: [&str; 3] = ["armor", "quest", "weight"];
/// What a builder's script may change of a visitor. The rest would last for good.
const PASSING: [&str; 6] = ["exp", "move", "align", "hunger", "thirst", "drunk"];
/// tbaMUD gives no more at once.
const MOST_EXPERIENCE: i64 = 1000;

pub const FIELDS: &[Field] = &[
    ("name", |run, it, _| Ok(name(run.world, it))),
    ("alias", |run, it, _| Ok(keywords(run.world, it))),
    ("is_pc", |run, it, _| Ok(flag(is_character(run.world, it)))),
    ("sex", |run, it, _| Ok(by_sex(run.world, it, ["male", "female", "neutral", "neutral"]))),
    ("heshe", |run, it, _| Ok(by_sex(run.world, it, ["he", "she", "they", "it"]))),
    ("himher", |run, it, _| Ok(by_sex(run.world, it, ["him", "her", "them", "it"]))),
    ("hisher", |run, it, _| Ok(by_sex(run.world, it, ["his", "her", "their", "its"]))),
    ("canbeseen", |run, it, _| Ok(flag(is_seen(run, it)))),
    ("room", |run, it, _| match room_of(run.world, it) {
        None => Ok(format!("{ID_MARK}{FIRST_ROOM_ID}")),
        room => Ok(run.reference(room)),
    }),
    ("next_in_room", |run, it, _| {
        Ok(run.next_in(room_of(run.world, it).map_or(vec![], |room| people(run.world, room)), it))
    }),
    ("fighting", |run, it, _| Ok(run.reference(run.world.target::<Fighting>(it)))),
    ("master", |run, it, _| Ok(run.reference(run.world.target::<Following>(it)))),
    ("follower", |run, it, _| Ok(run.reference(run.world.sources::<Following>(it).pop()))),
    ("inventory", |run, it, wanted| Ok(run.first_in(objects(run.world, it), wanted))),
    ("eq", |run, it, place| match place {
        "*" => Ok(if worn(run.world, it).is_empty() { "" } else { "1" }.into()),
        _ => Ok(run.reference(worn_in(run.world, it, place))),
    }),
    ("has_item", |run, it, word| {
        let wears = worn(run.world, it).into_iter().any(|item| run.is_called(item, word));
        Ok(flag(wears || run.count_within(it, word) > 0))
    }),
    ("varexists", |run, it, name| Ok(flag(run.variable_of(it, name).is_some()))),
    ("global", |run, it, name| Ok(run.variable_of(it, name).unwrap_or_default())),
    ("gold", gold),
    ("hitp", |run, it, change| health(run, it, change, false)),
    ("maxhitp", |run, it, change| health(run, it, change, true)),
    ("mana", |run, it, change| mana(run, it, change, false)),
    ("maxmana", |run, it, change| mana(run, it, change, true)),
    ("pos", posture),
    ("title", title),
    ("class", |run, player, class| {
        if class.is_empty() {
            return run.word(player, "class");
        }
        run.check_own(player)?;
        Ok(flag(run.call(SetClass { player, class: class.into() }).is_ok()))
    }),
    ("affect", |run, entity, spell| {
        Ok(flag(run.world.call(IsAffected { entity, spell: spell.into() })?))
    }),
    ("skill", |run, entity, skill| {
        let percent = run.world.call(SkillPercent { entity, skill: skill.into() });
        Ok(percent.map_or("unknown skill".into(), |it| it.to_string()))
    }),
    ("skillset", |run, player, argument| {
        run.check_own(player)?;
        let (skill, percent) = argument.trim().rsplit_once(' ').unwrap_or_default();
        let (skill, percent) =
            (skill.trim_matches(['"', '\'', ' ']).into(), number(percent).clamp(0, 100));
        run.call(SetSkillPercent { player, skill, percent: percent as u32 }).map(|()| String::new())
    }),
    ("npcflag", |run, entity, name| {
        let all = run.world.call(Flags { entity, set: FlagSet::Creature })?;
        Ok(flag(contains(&all.join(" "), name)))
    }),
    ("pref", |run, it, name| run.has_flag(it, FlagSet::Preferences, name)),
    ("questdone", |run, player, quest| {
        let quest =
            run.numbered("quest", number(quest)).filter(|_| is_character(run.world, player));
        let stage = quest.map(|quest| run.world.call(QuestStage { player, quest })).transpose()?;
        Ok(flag(stage.is_some_and(|it| it == "done")))
    }),
    ("wait", |run, it, seconds| {
        if !seconds.is_empty() {
            run.check_own(it)?;
            talk::hold_up(run.world, it, Duration::from_secs(number(seconds).clamp(0, 60) as u64))?;
        }
        Ok((talk::held_up(run.world, it).as_millis() / 100).to_string())
    }),
];

/// For he, she, they and it.
pub fn by_sex(world: &World, entity: Entity, words: [&str; 4]) -> String {
    let pronouns = world.get::<Description>(entity).unwrap_or_default().pronouns;
    let at = match pronouns {
        Pronouns::He => 0,
        Pronouns::She => 1,
        Pronouns::They | Pronouns::Plural => 2,
        Pronouns::It => 3,
    };
    words[at].into()
}

/// Objects and rooms see everybody.
pub fn is_seen(run: &mut Run, thing: Entity) -> bool {
    run.sort != Sort::Mob || run.world.call(Sees { viewer: run.holder, thing }).is_ok()
}

fn gold(run: &mut Run, entity: Entity, change: &str) -> Done<String> {
    let coins = |run: &Run| run.world.get::<Purse>(entity).unwrap_or_default().coins;
    let (change, has) = (number(change).clamp(i32::MIN.into(), i32::MAX.into()), coins(run));
    if change != 0 {
        run.check_visitor(entity)?;
        let amount =
            if change > 0 { change.unsigned_abs() } else { change.unsigned_abs().min(has) };
        run.spend(amount)?;
        run.call(if change > 0 { Pay::to(entity, amount) } else { Pay::by(entity, amount) })?;
    }
    Ok(coins(run).to_string())
}

/// Adds to the current value or the maximum of a pool, if the script may. It stays at `least` or more.
/// Gives what the maximum has grown by.
fn add(
    run: &Run,
    entity: Entity,
    pool: [&mut f32; 2],
    change: &str,
    is_max: bool,
    least: f32,
) -> Done<f32> {
    let [current, max] = pool;
    let before = *max;
    if is_max {
        run.check_own(entity)?;
        *max = (*max + number(change) as f32).max(1.0);
    } else {
        run.check_visitor(entity)?;
        *current = (*current + number(change) as f32).max(least);
    }
    *current = current.min(*max);
    Ok(*max - before)
}

/// A character's maximums are worked out afresh at each change of level or gear.
fn keep_growth(run: &mut Run, entity: Entity, health: f32, mana: f32) -> Done {
    if !is_character(run.world, entity) || health == 0.0 && mana == 0.0 {
        return Ok(());
    }
    let old: ExtraPools = run.world.get(entity).unwrap_or_default();
    Ok(run
        .world
        .insert(entity, ExtraPools { health: old.health + health, mana: old.mana + mana })?)
}

fn health(run: &mut Run, entity: Entity, change: &str, is_max: bool) -> Done<String> {
    let Some(mut it) = run.world.get::<Health>(entity) else { return Ok("0".into()) };
    if !change.is_empty() {
        // Only damage kills.
        let grown = add(run, entity, [&mut it.current, &mut it.max], change, is_max, 1.0)?;
        keep_growth(run, entity, grown, 0.0)?;
        run.attempt(|world| world.insert(entity, it))?;
    }
    Ok((if is_max { it.max } else { it.current }.ceil() as i64).to_string())
}

fn mana(run: &mut Run, entity: Entity, change: &str, is_max: bool) -> Done<String> {
    let Some(mut it) = run.world.get::<Mana>(entity) else { return Ok("0".into()) };
    if !change.is_empty() {
        let grown = add(run, entity, [&mut it.current, &mut it.max], change, is_max, 0.0)?;
        keep_growth(run, entity, 0.0, grown)?;
        run.attempt(|world| world.insert(entity, it))?;
    }
    Ok((if is_max { it.max } else { it.current } as i64).to_string())
}

fn posture(run: &mut Run, entity: Entity, wanted: &str) -> Done<String> {
    const NAMES: [(&str, Posture); 4] = [
        ("Sleeping", Posture::Sleeping),
        ("Resting", Posture::Resting),
        ("Sitting", Posture::Sitting),
        ("Standing", Posture::Standing),
    ];
    if let Some(&(_, posture)) = NAMES.iter().find(|it| abbreviates(wanted, it.0)) {
        run.check_visitor(entity)?;
        run.call(SetPosture { entity, posture })?;
    }
    let own = NAMES.iter().find(|it| it.1 == Posture::of(run.world, entity));
    let is_fighting = run.world.target::<Fighting>(entity).is_some();
    Ok(own.filter(|_| !is_fighting).map_or("Fighting", |it| it.0).into())
}

fn title(run: &mut Run, entity: Entity, text: &str) -> Done<String> {
    if !text.is_empty() && is_character(run.world, entity) {
        run.check_own(entity)?;
        run.world.insert(entity, Title { text: run.plain(text) })?;
    }
    // A player may have chosen it.
    Ok(run.world.get::<Title>(entity).map(|it| inert(&it.text)).unwrap_or_default())
}

fn full_name(field: &str) -> &str {
    if ["qp", "qpnts"].contains(&field) { "questpoints" } else { field }
}

pub fn is_attribute(field: &str) -> bool {
    [&ADDED_TO[..], &REPLACED, &READ_ONLY].iter().any(|names| names.contains(&full_name(field)))
}

pub fn attribute(run: &mut Run, entity: Entity, field: &str, argument: &str) -> Done<String> {
    let name = full_name(field);
    if !argument.is_empty() && !READ_ONLY.contains(&name) {
        if PASSING.contains(&name) && (name != "exp" || number(argument) >= 0) {
            run.check_visitor(entity)?
        } else {
            run.check_own(entity)?
        }
        let given = if argument.eq_ignore_ascii_case("on") { 1 } else { number(argument) };
        let value = match name {
            _ if REPLACED.contains(&name) => given,
            "exp" => run.attribute(entity, name)?.saturating_add(given.min(MOST_EXPERIENCE)),
            _ => run.attribute(entity, name)?.saturating_add(given),
        };
        run.set_attribute(entity, name, value)?;
    }
    Ok(run.attribute(entity, name)?.to_string())
}
