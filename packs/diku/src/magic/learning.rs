//! Who knows which spell and skill.

use std::collections::BTreeMap;

use mudhost_classic_rpg_types::{LevelGained, Proficiency, SetProficiency};
use mudhost_diku_types::{SetSkillPercent, SkillPercent};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Description, Player};

use super::{Spell, all, name_of, named, shortens};
use crate::attributes::level_of;

/// An old server's name for an ability or a knack of `classic-rpg`.
#[derive(Component, Serialize, Deserialize)]
#[data(reserved, yields)]
struct Skill {
    /// Such as `pick lock`.
    name: String,
    /// The ability or knack.
    lesson: Entity,
}

/// What a character knows from an old game or a script, whatever its class.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(reserved, yields)]
struct SkillsKnown {
    /// By the whole name.
    percent: BTreeMap<String, u32>,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Skill>();
    pack.component::<SkillsKnown>();
    pack.function(percent);
    pack.function(set_percent);
    pack.command("spells", list);
    pack.on(teach_spells).reads_only();
    pack.on(explain_spell).priority(Priority::Low).after("stdlib:explain_preference");
}

/// The level at which somebody's class learns a spell.
pub fn level_for(world: &World, entity: Entity, spell: &Spell) -> Option<u32> {
    spell.learned.iter().filter(|it| world.is_a(entity, it.class)).map(|it| it.level).min()
}

fn given(world: &World, entity: Entity, name: &str) -> Option<u32> {
    world.get::<SkillsKnown>(entity)?.percent.get(name).copied()
}

/// Creatures know them all.
pub fn knows(world: &World, entity: Entity, spell: &Spell) -> bool {
    !world.has::<Player>(entity)
        || level_for(world, entity, spell).is_some_and(|level| level <= level_of(world, entity))
        || given(world, entity, &spell.name).is_some_and(|percent| percent > 0)
}

fn skill_named(world: &World, typed: &str) -> Option<Skill> {
    let found = world.query::<&Skill>().in_every_world().find(|_, it| shortens(typed, &it.name));
    found.map(|it| it.1)
}

fn percent(world: &mut World, SkillPercent { entity, skill }: SkillPercent) -> Outcome<u32> {
    match (named(world, &skill), skill_named(world, &skill)) {
        (Some((_, spell)), _) => {
            let by_class = if knows(world, entity, &spell) { 100 } else { 0 };
            Ok(given(world, entity, &spell.name).unwrap_or(by_class))
        }
        (_, Some(Skill { name, lesson })) => given(world, entity, &name)
            .map_or_else(|| world.call(Proficiency { entity, lesson }), Ok),
        _ => fail(),
    }
}

fn set_percent(
    world: &mut World,
    SetSkillPercent { player, skill, percent }: SetSkillPercent,
) -> Outcome {
    let name = match (named(world, &skill), skill_named(world, &skill)) {
        (Some((_, spell)), _) => spell.name,
        (_, Some(Skill { name, lesson })) => {
            world.call(SetProficiency { player, lesson, percent })?;
            name
        }
        _ => return fail(),
    };
    let mut known = world.get::<SkillsKnown>(player).unwrap_or_default();
    known.percent.insert(name, percent);
    world.insert(player, known)
}

fn list(world: &mut World, call: &Call) -> Outcome {
    world.call_replaced(&call.args)?;
    let (known, later): (Vec<_>, Vec<_>) =
        all(world).into_iter().partition(|it| knows(world, call.actor, &it.1));
    let mut lines = Vec::new();
    for (entity, Spell { mana, .. }) in known {
        let Description { name, long, .. } = world.get(entity).unwrap_or_default();
        lines.push(format!(
            "\n  {}",
            msg!(world, "spells-old-line", spell = name, mana, about = long)
        ));
    }
    lines.sort();
    if !lines.is_empty() {
        world.tell(call.actor, msg!(world, "spells-old").plain(lines.concat()));
    }
    let mut later: Vec<_> = later
        .iter()
        .filter_map(|it| Some((level_for(world, call.actor, &it.1)?, name_of(world, it.0))))
        .collect();
    later.sort();
    let later: Vec<_> = (later.into_iter())
        .map(|(level, spell)| msg!(world, "spells-old-at-level", spell, level).to_string())
        .collect();
    if !later.is_empty() {
        world.tell(call.actor, msg!(world, "spells-old-to-come", spells = world.list_of(&later)));
    }
    Ok(())
}

fn teach_spells(world: &mut World, gained: &mut Event<LevelGained>) -> Outcome {
    for (entity, spell) in all(world) {
        if level_for(world, gained.player, &spell) == Some(gained.level) {
            let Description { name, long, .. } = world.get(entity).unwrap_or_default();
            let news = msg!(world, "spell-learned", spell = name, about = long);
            world.tell(gained.player, news.in_style(Color::Green));
        }
    }
    Ok(())
}

/// A page that the game has comes first.
fn explain_spell(world: &mut World, asked: &mut Event<HelpAsked>) -> Outcome {
    let topic = fold(&asked.topic);
    let found = all(world).into_iter().find(|it| fold(&name_of(world, it.0)) == topic);
    if let Some(Description { name, long, .. }) = found.and_then(|it| world.get(it.0))
        && asked.pages.is_empty()
    {
        asked.pages.push(Text::new().styled(Style::PLAIN.bold(), name).plain(format!("\n{long}")));
    }
    Ok(())
}
