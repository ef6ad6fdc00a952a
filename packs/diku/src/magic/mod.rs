//! An old server's spells. What each does is a tree, in `data/spells`.

mod casting;
mod learning;
mod nodes;
mod pets;
mod seeking;

use mudhost_classic_rpg_types::{Fighting, StartFight};
use mudhost_diku_types::{CastSpell, Casting, IsAffected, IsSpell};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Description, Health, InPlace, Position, Posture};

use crate::attributes::is_somebody;

/// A spell or a skill of an old server. Its `Description` names it for players, and its trees on
/// `SpellWorking` are what it does.
#[derive(Component, Serialize, Deserialize, Clone)]
#[data(reserved, yields)]
pub struct Spell {
    /// In CircleMUD.
    #[data(default)]
    pub number: u32,
    /// What scripts call it, in lower case.
    #[data(not_empty)]
    pub name: String,
    /// What it is cast on.
    pub aim: SpellAim,
    /// What it costs a character.
    #[data(default)]
    pub mana: u32,
    /// A character can cast it in a fight.
    #[data(default)]
    pub in_fights: bool,
    /// It can be cast on an object too.
    #[data(default)]
    pub on_objects: bool,
    /// It is refused where an attack would be.
    #[data(default)]
    pub violent: bool,
    /// It is no magic, and has a command of its own.
    #[data(default)]
    pub skill: bool,
    /// The template that it leaves on its target.
    pub effect: Option<Entity>,
    /// Who learns it, and when.
    pub learned: Vec<Learner>,
}

/// What a `Spell` is cast on.
#[derive(Data, Serialize, Deserialize, Clone, Copy, PartialEq, Eq)]
pub enum SpellAim {
    /// The one named, or else the caster's opponent.
    Foe,
    /// The one named, or else the caster.
    Friend,
    /// The caster, unless an object or a script casts it on somebody else.
    Own,
    /// The object named, or else the first that the caster holds on which it works.
    Object,
    /// Nothing. Its target is the caster.
    Room,
    /// Something far away, which `$words` names.
    Name,
}

/// A class that learns a `Spell`.
#[derive(Data, Serialize, Deserialize, Clone, Copy)]
pub struct Learner {
    /// Its template.
    pub class: Entity,
    /// At which level.
    pub level: u32,
}

/// A `Spell` is to do its work. If none of its trees succeeds, nothing is spent.
#[derive(Event, Serialize, Deserialize, Clone)]
#[data(cancellable, yields)]
pub struct SpellWorking {
    /// The spell.
    pub spell: Entity,
    /// A character, a creature, or for a script an object or a room.
    pub caster: Entity,
    /// On whom or what.
    pub target: Entity,
    /// That of the caster, or of the object that holds the spell.
    pub level: u32,
    /// What was named, for a spell whose aim is `name`.
    pub words: String,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Spell>();
    pack.event::<SpellWorking>();
    pack.function(cast_spell);
    pack.function(
        |world, IsSpell { spell }| Ok(named(world, &spell).is_some_and(|it| !it.1.skill)),
    );
    pack.function(|world, IsAffected { entity, spell }| {
        let effect = named(world, &spell).and_then(|it| it.1.effect);
        Ok(effect.is_some_and(|effect| world.is_a(entity, effect)))
    });
    casting::register(pack);
    learning::register(pack);
    nodes::register(pack);
    pets::register(pack);
    seeking::register(pack);
}

/// In the order of their numbers, which settles what an abbreviation means.
pub fn all(world: &World) -> Vec<(Entity, Spell)> {
    let mut spells: Vec<_> = world.query::<&Spell>().in_every_world().collect();
    spells.sort_by_key(|it| it.1.number);
    spells
}

/// Whether each typed word begins the word of a name that stands in its place.
fn shortens(typed: &str, name: &str) -> bool {
    let (typed, name) = (fold(typed), fold(name));
    let mut words = name.split_whitespace();
    !typed.trim().is_empty()
        && typed.split_whitespace().all(|it| words.next().is_some_and(|word| word.starts_with(it)))
}

fn named(world: &World, typed: &str) -> Option<(Entity, Spell)> {
    let fitting = all(world).into_iter().filter(|it| shortens(typed, &it.1.name));
    fitting.min_by_key(|it| it.1.name != typed)
}

pub fn name_of(world: &World, entity: Entity) -> String {
    world.get::<Description>(entity).unwrap_or_default().name
}

fn cast_spell(world: &mut World, CastSpell { caster, spell, target, level }: CastSpell) -> Outcome {
    let found = named(world, &spell).filter(|it| !it.1.skill);
    let (spell, about) = found.or_refuse(msg!(world, "cast-unknown", name = spell))?;
    let target = target.or_else(|| usual_target(world, caster, &about));
    let target = target.or_refuse(msg!(world, "cast-on-what", spell = about.name))?;
    let words = name_of(world, target);
    work(world, SpellWorking { spell, caster, target, level, words })
}

pub fn usual_target(world: &World, caster: Entity, spell: &Spell) -> Option<Entity> {
    if spell.aim == SpellAim::Foe { world.target::<Fighting>(caster) } else { Some(caster) }
}

pub fn is_in(world: &mut World, entity: Entity, tag: &str) -> bool {
    world.has_tag(entity, tag) || world.call(InPlace { entity, tag: tag.into() }).is_ok()
}

/// Refuses if the spell cannot work, or would do nothing.
pub fn work(world: &mut World, mut working: SpellWorking) -> Outcome {
    let Some(spell) = world.get::<Spell>(working.spell) else { return fail() };
    let caster = working.caster;
    if spell.aim == SpellAim::Room {
        working.target = caster;
    }
    let target = working.target;
    if !spell.skill && is_in(world, caster, "no-magic") {
        return refuse(msg!(world, "cast-no-magic"));
    }
    if spell.violent && is_in(world, caster, "safe") {
        return refuse(msg!(world, "cast-peaceful"));
    }
    let is_living = is_somebody(world, target);
    if spell.violent && is_living && target != caster && is_somebody(world, caster) {
        check_may_attack(world, caster, target)?;
    }
    let needs_somebody = matches!(spell.aim, SpellAim::Foe | SpellAim::Friend | SpellAim::Own);
    if needs_somebody && !is_living && !spell.on_objects {
        return refuse(msg!(world, "cast-no-effect"));
    }
    let aimed = Some(target).filter(|_| !matches!(spell.aim, SpellAim::Room | SpellAim::Name));
    let (name, number) = (spell.name.clone(), spell.number);
    let casting = Casting { caster, target: aimed, spell: name, number, is_noticed: false };
    let casting = if spell.skill { Some(casting) } else { world.emit(casting)? };
    // Whoever cancels it has said why, and may have done away with either of the two.
    let Some(casting) = casting.filter(|_| world.exists(caster) && world.exists(target)) else {
        return Ok(());
    };
    match world.attempt(|world| take_effect(world, &spell, &working)) {
        Err(Stop::Refusal(reason)) if casting.is_noticed => {
            world.tell(caster, reason);
            Ok(())
        }
        outcome => outcome,
    }
}

fn take_effect(world: &mut World, spell: &Spell, working: &SpellWorking) -> Outcome {
    let target = working.target;
    let mut targets = vec![target];
    if spell.aim == SpellAim::Object && is_somebody(world, target) {
        let room = world.target::<Position>(target);
        targets =
            [target].into_iter().chain(room).flat_map(|it| world.sources::<Position>(it)).collect();
        // Of what lies about, only the dead are anybody's to change.
        let corpse = world.find("classic-rpg:corpse");
        targets.retain(|&it| {
            world.target::<Position>(it) == Some(target)
                || corpse.is_some_and(|kind| world.is_a(it, kind))
        });
    }
    for target in targets {
        let response = world.emit_to(working.spell, SpellWorking { target, ..working.clone() })?;
        if response.succeeded || response.cancelled {
            return Ok(());
        }
    }
    refuse(msg!(world, "cast-no-effect"))
}

/// Starts the fight and undoes it, so that every rule about fights has its say.
fn check_may_attack(world: &mut World, attacker: Entity, defender: Entity) -> Outcome {
    if world.target::<Fighting>(attacker) == Some(defender) {
        return Ok(());
    }
    let mut verdict = Ok(());
    _ = world.attempt(|world| {
        verdict = world.call(StartFight { attacker, defender });
        fail::<()>()
    });
    verdict
}

/// A target that is still awake and still a foe strikes back.
pub fn provoke(world: &mut World, attacker: Entity, defender: Entity, spell: &Spell) {
    let is_alive = world.get::<Health>(defender).is_some_and(|it| it.current > 0.0);
    if spell.violent
        && is_alive
        && attacker != defender
        && Posture::of(world, defender) != Posture::Sleeping
    {
        // It is refused for a new pet.
        _ = world.attempt(|world| world.call(StartFight { attacker, defender }));
    }
}
