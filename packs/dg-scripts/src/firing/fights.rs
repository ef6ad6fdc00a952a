//! Fight, hit percent, damage, death and cast triggers.

use mudhost_classic_rpg_types::{Attacked, Fighting, Perishing};
use mudhost_diku_types::Casting;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{DamageDealt, Health};

use super::{Fired, actor, by_chance, fire, text};
use crate::{
    data::{DgTrigger, When},
    running::Given,
    things::{is_creature, room_of},
};

pub fn register(pack: &mut Pack) {
    pack.on(after_blow).reads_only();
    // After armor has had its share.
    pack.on(damage).priority(Priority::Lowest).after("classic-rpg:spare_the_absent");
    pack.on(die).reads_only();
    pack.on(cast);
}

fn after_blow(world: &mut World, blow: &mut Event<Attacked>) -> Outcome {
    let Attacked { attacker, defender, .. } = **blow;
    fire(world, attacker, When::Fight, by_chance, &[actor(defender)])?;
    let (Some(foe), Some(health)) =
        (world.target::<Fighting>(defender), world.get::<Health>(defender))
    else {
        return Ok(());
    };
    let percent = (health.current * 100.0 / health.max) as i64;
    let is_low = |_: &mut World, it: &DgTrigger| percent <= it.number;
    fire(world, defender, When::HitPercent, is_low, &[actor(foe)]).map(drop)
}

/// What the script returns is the damage, and -1 is none at all.
fn damage(world: &mut World, hit: &mut Event<DamageDealt>) -> Outcome {
    let Some(source) = hit.source else { return Ok(()) };
    let given = [
        actor(source),
        ("victim", Given::Thing(hit.target)),
        ("damage", text(hit.amount.round())),
        ("attacktype", text(&hit.kind)),
    ];
    match fire(world, hit.target, When::Damage, by_chance, &given)? {
        Fired::Ran(Some(amount @ 0..)) => hit.amount = amount as f32,
        Fired::Ran(Some(_)) => hit.cancel(),
        _ if !world.exists(hit.target) => hit.cancel(),
        _ => {}
    }
    Ok(())
}

fn die(world: &mut World, death: &mut Event<Perishing>) -> Outcome {
    let killer = Vec::from_iter(death.killer.map(actor));
    fire(world, death.victim, When::Death, by_chance, &killer).map(drop)
}

fn cast(world: &mut World, casting: &mut Event<Casting>) -> Outcome {
    let mut given = vec![
        actor(casting.caster),
        ("spell", text(casting.number)),
        ("spellname", text(&casting.spell)),
    ];
    if let Some(target) = casting.target {
        given.push((
            if is_creature(world, target) { "victim" } else { "object" },
            Given::Thing(target),
        ));
    }
    for holder in room_of(world, casting.caster).into_iter().chain(casting.target) {
        let fired = fire(world, holder, When::Cast, by_chance, &given)?;
        casting.is_noticed |= fired != Fired::Nothing;
        if fired.forbids() {
            casting.cancel();
            break;
        }
    }
    Ok(())
}
