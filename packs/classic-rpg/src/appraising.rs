//! Numbers for a player who asks: `diagnose`, `identify` and `compare`.

use mudhost_classic_rpg_types::{HeavyBlow, Pickable};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, Bonus, CarriedItem, Effect, Health, NearbyThing, Phrase, Position, Rate, Someone, Weapon,
    Wearable, Worn,
};

use crate::{
    characters::levels::{combat_line, level_of},
    combat::{is_player, opponent},
    telling::{about, listed, refuse_about},
};

pub fn register(pack: &mut Pack) {
    pack.typed_command("diagnose [<someone>]", diagnose).yields();
    pack.typed_command("identify <thing>", identify).yields();
    pack.typed_command("compare <item> with|to <other>", compare).yields();
    pack.typed_command("compare <item>", compare_with_worn).yields();
}

fn tell_about(world: &mut World, viewer: Entity, text: Text, thing: Entity) -> Outcome {
    about(world, viewer, text, thing).map(|text| world.tell(viewer, text))
}

fn diagnose(world: &mut World, actor: Entity, named: Option<Someone>) -> Outcome {
    let patient = named.map(|it| it.0).or(opponent(world, actor)).unwrap_or(actor);
    let Some(Health { current, max, .. }) = world.get(patient) else {
        return refuse_about(world, actor, msg!(world, "diagnose-nothing"), patient);
    };
    tell_about(
        world,
        actor,
        msg!(world, "diagnose", percent = (current / max * 100.0).ceil()),
        patient,
    )?;
    let templates = world.get::<Bases>(patient).unwrap_or_default().templates;
    let effects: Vec<_> = templates.into_iter().filter_map(|it| world.get::<Effect>(it)).collect();
    if !effects.is_empty() {
        let effects = listed(world, effects.into_iter().map(|it| it.name));
        world.tell(actor, msg!(world, "diagnose-effects", effects));
    }
    Ok(())
}

fn identify(world: &mut World, actor: Entity, NearbyThing(thing): NearbyThing) -> Outcome {
    world.perform(actor, &format!("examine {thing}"))?;
    if world.has::<Pickable>(thing) {
        world.tell(actor, msg!(world, "identify-pickable"));
    }
    // A rival's numbers are their own.
    if world.has::<Health>(thing) && (thing == actor || !is_player(world, thing)) {
        tell_about(
            world,
            actor,
            msg!(world, "identify-level", level = level_of(world, thing)),
            thing,
        )?;
        let rating = world.call(Rate { entity: thing })?;
        world.tell(actor, combat_line(world, thing, &rating)?);
        if world.has::<HeavyBlow>(thing) {
            world.tell(actor, msg!(world, "identify-heavy-blow"));
        }
    }
    Ok(())
}

/// The place where it is worn, and twice its mean damage or else its armor.
fn merit(world: &World, item: Entity) -> Option<(Entity, i64)> {
    let bonus = world.get::<Bonus>(item).unwrap_or_default();
    let merit = match world.get(item) {
        Some(Weapon { min, max, .. }) => {
            i64::from(min) + i64::from(max) + 2 * i64::from(bonus.damage)
        }
        None => bonus.armor.into(),
    };
    Some((world.get::<Wearable>(item)?.slot, merit))
}

fn compare_with_worn(world: &mut World, actor: Entity, item: CarriedItem) -> Outcome {
    let slot = |it| merit(world, it).map(|it| it.0);
    let worn = world.query::<()>().with::<Worn>().sources::<Position>(actor).entities();
    let other = worn.into_iter().find(|&it| it != item.0 && slot(it) == slot(item.0));
    compare(world, actor, item, CarriedItem(other.or_refuse(msg!(world, "compare-nothing"))?))
}

fn compare(world: &mut World, actor: Entity, item: CarriedItem, other: CarriedItem) -> Outcome {
    let verdict = match (merit(world, item.0), merit(world, other.0)) {
        (Some(one), Some(two)) if one.0 == two.0 => match one.1 - two.1 {
            1.. => msg!(world, "compare-better"),
            0 => msg!(world, "compare-same"),
            _ => msg!(world, "compare-worse"),
        },
        _ => return refuse(msg!(world, "compare-unlike")),
    };
    let text = world.call(Phrase { act: Act::new(actor, verdict).item(item.0).target(other.0) })?;
    world.tell(actor, text);
    Ok(())
}
