//! `cast`, and the commands of skills. A name that the game has means the game's own ability.

use mudhost_classic_rpg_types::Fighting;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Find, Mana, Player, Posture};

use super::{
    Spell, SpellAim, SpellWorking, all,
    learning::{knows, level_for},
    name_of, provoke, shortens, usual_target, work,
};
use crate::attributes::level_of;

/// It is `classic-rpg`'s, so that one ability a round holds for both.
const ANY_ABILITY: &str = "classic-rpg:ability";
const LAG: Duration = Duration::from_millis(1500);
const QUOTES: [char; 2] = ['\'', '"'];

pub fn register(pack: &mut Pack) {
    pack.command("cast", cast);
    for name in ["kick", "whirlwind", "bandage"] {
        pack.command(name, move |world, call| {
            let skill =
                world.find(&format!("spell-{name}")).and_then(|it| Some((it, world.get(it)?)));
            let (entity, skill) = skill.or_refuse(msg!(world, "cast-unknown", name))?;
            perform(world, call.actor, entity, &skill, &call.args)
        })
        .yields();
    }
}

/// The spell that a line begins with, and the rest. One that the caster knows comes first.
fn parse(world: &World, caster: Entity, line: &str) -> Option<(Entity, Spell, String)> {
    let spells = all(world);
    let fitting = |typed: &str, rest: &str| {
        let fits = |it: &&(Entity, Spell)| {
            shortens(typed, &name_of(world, it.0)) || shortens(typed, &it.1.name)
        };
        let rank = |it: &&(Entity, Spell)| (it.1.name != typed, !knows(world, caster, &it.1));
        let (entity, spell) = spells.iter().filter(fits).min_by_key(rank)?;
        Some((*entity, spell.clone(), rest.trim().to_string()))
    };
    if let Some(quoted) = line.strip_prefix(QUOTES) {
        let (typed, rest) = quoted.split_once(QUOTES).unwrap_or((quoted, ""));
        return fitting(typed, rest);
    }
    let words: Vec<_> = line.split_whitespace().collect();
    (1..=words.len().min(4))
        .rev()
        .find_map(|at| fitting(&words[..at].join(" "), &words[at..].join(" ")))
}

fn cast(world: &mut World, call: &Call) -> Outcome {
    let Some((entity, spell, rest)) = parse(world, call.actor, &call.args) else {
        return world.call_replaced(&call.args).map(drop);
    };
    // The whole name in quotes is how an old game's players ask for its spell.
    let quoted = call.args.strip_prefix(QUOTES).and_then(|it| it.split(QUOTES).next());
    let is_meant = quoted.is_some_and(|it| fold(it) == fold(&name_of(world, entity)));
    let is_creature = !world.has::<Player>(call.actor);
    if !(is_meant || is_creature && quoted.is_some()) || !knows(world, call.actor, &spell) {
        let unknown = world.translate("classic-rpg:ability-unknown", &[]).unwrap_or_default();
        match world.attempt(|world| world.call_replaced(&call.args)) {
            Err(Stop::Refusal(reason)) if reason.to_string() == unknown.to_string() => {}
            Ok(false) => {}
            other => return other.map(drop),
        }
    }
    perform(world, call.actor, entity, &spell, &rest)
}

fn check_ready(world: &World, caster: Entity, entity: Entity, about: &Spell) -> Outcome {
    let (spell, mana) =
        (name_of(world, entity), world.get::<Mana>(caster).map_or(0.0, |it| it.current));
    refuse(match level_for(world, caster, about) {
        Some(level) if !knows(world, caster, about) => msg!(world, "cast-too-high", spell, level),
        None if !knows(world, caster, about) => msg!(world, "cast-not-learned", spell),
        _ if Posture::of(world, caster) == Posture::Sleeping
            || world.has_tag(caster, "stunned") =>
        {
            msg!(world, "cast-unable")
        }
        // A creature pays nothing, and a script sets its pace.
        _ if !world.has::<Player>(caster) => return Ok(()),
        _ if !about.in_fights && world.target::<Fighting>(caster).is_some() => {
            msg!(world, "cast-fighting")
        }
        _ if !world.cooldown(caster, ANY_ABILITY).is_zero() => msg!(world, "cast-too-soon"),
        _ if mana < about.mana as f32 => {
            msg!(world, "cast-no-mana", cost = about.mana, mana = mana.floor())
        }
        _ => return Ok(()),
    })
}

fn perform(
    world: &mut World,
    caster: Entity,
    spell: Entity,
    about: &Spell,
    typed: &str,
) -> Outcome {
    check_ready(world, caster, spell, about)?;
    let after_particle =
        typed.split_once(' ').filter(|it| world.words("classic-rpg:input-at").contains(it.0));
    let typed = after_particle.map_or(typed, |it| it.1);
    let target = match about.aim {
        SpellAim::Own | SpellAim::Room => Some(caster),
        SpellAim::Name => (!typed.is_empty()).then_some(caster),
        _ if typed.is_empty() => usual_target(world, caster, about),
        SpellAim::Object => Some(world.call(Find::new(caster, typed).items().one())?[0]),
        _ => Some(world.call(Find::new(caster, typed).creatures().one())?[0]),
    };
    let name = name_of(world, spell);
    let target = target.or_refuse(msg!(world, "cast-on-what", spell = name.as_str()))?;
    if about.aim == SpellAim::Foe && target == caster {
        return refuse(msg!(world, "cast-not-yourself"));
    }
    if world.has::<Player>(caster) {
        world.start_cooldown(caster, ANY_ABILITY, LAG)?;
        if about.mana > 0 {
            world.update(caster, |it: &mut Mana| it.current -= about.mana as f32)?;
        }
    }
    if !about.skill {
        world.call(Act::new(caster, msg!(world, "cast")).words(name))?;
    }
    let level = level_of(world, caster);
    work(world, SpellWorking { spell, caster, target, level, words: typed.into() })?;
    provoke(world, caster, target, about);
    Ok(())
}
