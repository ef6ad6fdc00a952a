//! Affect flags, from what is worn and from scripts. What each does is in `data/affects.toml`.

use std::collections::{BTreeMap, BTreeSet};

use mudhost_classic_rpg_types::{CombatStarted, Refit};
use mudhost_diku_types::{Affect, EndAffects};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Concealed, Damage, Died, Health, Npc, Position, Worn};

use crate::applies::{self, Applies};

/// An hour of an old server.
pub const HOUR: Duration = Duration::from_secs(75);
const POISON_PERIOD: Duration = Duration::from_secs(15);

/// Each flag as tbaMUD names it, in its order, and its tag. Its template is `affect-TAG`.
const FLAGS: [(&str, &str); 20] = [
    ("BLIND", "blind"),
    ("INVIS", "invisible"),
    ("DET-ALIGN", "detect-alignment"),
    ("DET-INVIS", "detect-invisible"),
    ("DET-MAGIC", "detect-magic"),
    ("SENSE-LIFE", "sense-life"),
    ("WATWALK", "waterwalk"),
    ("SANCT", "sanctuary"),
    ("CURSE", "cursed"),
    ("INFRA", "night-vision"),
    ("POISON", "poisoned"),
    ("PROT-EVIL", "protection-from-evil"),
    ("PROT-GOOD", "protection-from-good"),
    ("SLEEP", "asleep"),
    ("NO_TRACK", "no-track"),
    ("FLY", "flying"),
    ("SCUBA", "water-breathing"),
    ("SNEAK", "sneaking"),
    ("HIDE", "hidden"),
    ("CHARM", "charmed"),
];

/// On an object that gives its wearer templates.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(yields)]
struct WornAffects {
    /// Such as `diku:affect-flying`.
    #[data(has = Template, max_len = 32, builders(own))]
    templates: Vec<Entity>,
}

/// On such an object while it is worn. It names the wearer after the object has left them.
#[derive(Component, Serialize, Deserialize)]
#[data(incidental, reserved, yields)]
struct Affecting {
    wearer: Entity,
}

/// The templates that somebody has from what they wear and from [`ScriptedAffects`].
#[derive(Component, Default, Serialize, Deserialize)]
#[data(incidental, reserved, yields)]
struct GrantedAffects {
    templates: Vec<Entity>,
}

/// What [`Affect`] has done to somebody, by the property in lower case.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(incidental, reserved, yields)]
struct ScriptedAffects {
    running: BTreeMap<String, ScriptedAffect>,
}

#[derive(Data, Serialize, Deserialize)]
struct ScriptedAffect {
    value: i32,
    end: TimerId<AffectEnds>,
}

#[derive(Timer, Serialize, Deserialize)]
struct AffectEnds {
    entity: Entity,
    property: String,
}

/// On somebody whom poison wears down. It never takes their last point of health.
#[derive(Component, Serialize, Deserialize)]
#[data(yields)]
struct Poisoned {
    /// The percentage of their most health that they lose every 15 seconds.
    #[data(default = 12.0, min = 0, max = 100)]
    percent: f32,
}

pub fn register(pack: &mut Pack) {
    pack.component::<WornAffects>();
    pack.component::<Affecting>();
    pack.component::<GrantedAffects>();
    pack.component::<ScriptedAffects>();
    pack.component::<Poisoned>();
    pack.function(affect);
    pack.function(|world, EndAffects { entity }| end(world, entity, |_| true));
    pack.timer(|world, AffectEnds { entity, property }| end(world, entity, |it| it == property));
    pack.on(end_affects_at_death);
    pack.on(appear_in_a_fight).priority(Priority::Lowest);
    pack.on_change(note_the_wearer);
    pack.on_change(affect_the_wearer);
    pack.system("poison", wear_down).every(POISON_PERIOD);
}

fn template(world: &World, property: &str) -> Option<Entity> {
    let (_, tag) = FLAGS.iter().find(|it| it.0.eq_ignore_ascii_case(property))?;
    world.find(&format!("affect-{tag}"))
}

/// Those that somebody has, or that an object gives.
pub fn names(world: &World, entity: Entity) -> Vec<String> {
    let given = world.get::<WornAffects>(entity).unwrap_or_default().templates;
    let is_set = |it: &&(&str, &str)| match world.has::<Health>(entity) {
        true => world.has_tag(entity, it.1),
        false => template(world, it.0).is_some_and(|it| given.contains(&it)),
    };
    FLAGS.iter().filter(is_set).map(|it| it.0.into()).collect()
}

/// What scripts have added to each property.
pub fn scripted(world: &World, entity: Entity) -> impl Iterator<Item = (String, i32)> {
    let running = world.get::<ScriptedAffects>(entity).unwrap_or_default().running;
    running.into_iter().map(|(property, it)| (property, it.value))
}

fn affect(world: &mut World, Affect { entity, property, value, hours }: Affect) -> Outcome {
    let property = property.to_ascii_lowercase();
    let flag = template(world, &property);
    if flag.is_none() && !applies::NAMES.contains(&property.as_str()) {
        return refuse(msg!(world, "affect-unknown", name = property));
    }
    if !world.has::<Health>(entity) {
        return alter_object(world, entity, property, flag, value);
    }
    // A character may leave any other world paused.
    let (delay, timer) = (HOUR * hours.max(1), AffectEnds { entity, property: property.clone() });
    let end = world.within(world.main_world(), |world| world.start_timer(delay, timer))?;
    let mut affects = world.get::<ScriptedAffects>(entity).unwrap_or_default();
    if let Some(old) = affects.running.insert(property, ScriptedAffect { value, end }) {
        world.cancel_timer(old.end);
    }
    world.insert(entity, affects)?;
    refresh(world, entity)
}

fn alter_object(
    world: &mut World,
    object: Entity,
    property: String,
    flag: Option<Entity>,
    value: i32,
) -> Outcome {
    if let Some(flag) = flag {
        let mut given = world.get::<WornAffects>(object).unwrap_or_default();
        given.templates.retain(|&it| it != flag);
        given.templates.push(flag);
        world.insert(object, given)?;
    } else {
        let mut applies = world.get::<Applies>(object).unwrap_or_default();
        let total = applies.to.entry(property).or_default();
        *total = total.saturating_add(value);
        world.insert(object, applies)?;
    }
    match world.target::<Position>(object).filter(|_| world.has::<Worn>(object)) {
        Some(wearer) => {
            world.insert(object, Affecting { wearer })?;
            refresh(world, wearer)
        }
        None => Ok(()),
    }
}

fn end(world: &mut World, entity: Entity, is_over: impl Fn(&str) -> bool) -> Outcome {
    let Some(ScriptedAffects { running }) = world.get(entity) else { return Ok(()) };
    let (over, running): (BTreeMap<_, _>, _) = running.into_iter().partition(|it| is_over(&it.0));
    over.into_values().for_each(|it| _ = world.cancel_timer(it.end));
    world.insert(entity, ScriptedAffects { running })?;
    refresh(world, entity)
}

fn end_affects_at_death(world: &mut World, died: &mut Event<Died>) -> Outcome {
    end(world, died.victim, |_| true)
}

/// Several things may give one template, so all of them are counted again.
fn refresh(world: &mut World, entity: Entity) -> Outcome {
    let worn = world.query::<&WornAffects>().with::<Worn>().sources::<Position>(entity);
    let mut due: BTreeSet<_> = worn.iter().flat_map(|it| it.1.templates).collect();
    due.extend(scripted(world, entity).filter_map(|it| template(world, &it.0)));
    let old = world.get::<GrantedAffects>(entity).unwrap_or_default().templates;
    for &lost in old.iter().filter(|it| !due.contains(it)) {
        world.disinherit(entity, Inheritance::Template, lost)?;
    }
    // What a creature's record gives is not ours to take away later.
    let own = world.get::<Bases>(entity).unwrap_or_default().templates;
    due.retain(|it| old.contains(it) || !own.contains(it));
    for &gained in &due {
        world.inherit(entity, Inheritance::Template, gained)?;
    }
    if !due.iter().eq(&old) {
        world.insert(entity, GrantedAffects { templates: due.into_iter().collect() })?;
    }
    world.call(Refit { player: entity })
}

fn note_the_wearer(world: &mut World, change: Change<Worn>) -> Outcome {
    let object = change.entity;
    match world.target::<Position>(object).filter(|_| change.new.is_some()) {
        Some(wearer) if world.has::<WornAffects>(object) => {
            world.insert(object, Affecting { wearer })
        }
        None if world.has::<Affecting>(object) => {
            world.remove::<Affecting>(object);
            Ok(())
        }
        _ => Ok(()),
    }
}

fn affect_the_wearer(world: &mut World, change: Change<Affecting>) -> Outcome {
    for Affecting { wearer } in change.old.into_iter().chain(change.new) {
        if world.exists(wearer) {
            refresh(world, wearer)?;
        }
    }
    Ok(())
}

fn appear_in_a_fight(world: &mut World, fight: &mut Event<CombatStarted>) -> Outcome {
    for fighter in [fight.attacker, fight.defender] {
        if !world.has::<Concealed>(fighter) {
            continue;
        }
        if let Some(spell) = world.find("effect-invisibility") {
            world.disinherit(fighter, Inheritance::Template, spell)?;
        }
        if world.has::<Npc>(fighter) {
            world.remove::<Concealed>(fighter);
        }
    }
    Ok(())
}

/// Only where a player is, so that a zone of sickly creatures costs nothing.
fn wear_down(world: &mut World, _: Tick) -> Outcome {
    let poisoned: Vec<_> = world.query::<&Poisoned>().collect();
    for (target, Poisoned { percent }) in poisoned {
        let (Some(room), Some(health)) =
            (world.target::<Position>(target), world.get::<Health>(target))
        else {
            continue;
        };
        let amount = (health.max * percent / 100.0).min(health.current - 2.0).floor();
        if amount >= 1.0 && world.query::<&InPlay>().sources::<Position>(room).count() > 0 {
            world.isolate(|world| {
                let kind = "poison".into();
                world.call(Damage { target, amount, kind, source: None, weapon: None })?;
                world.call(Act::new(target, msg!(world, "affect-poison")))
            });
        }
    }
    Ok(())
}
