//! What the rules make of any damage, whoever deals it.

use mudhost_classic_rpg_types::{InPvpZone, Strike};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Combat, Damage, DamageDealt, Health, Rate};

use super::{
    engaging::{can_be_attacked, engage},
    is_alive, is_creature, is_player, together,
};
use crate::{
    pets::side_of,
    rules::{Rules, rules},
};

pub fn register(pack: &mut Pack) {
    pack.function(strike);
    pack.on(provoke).priority(Priority::Highest).reads_only();
    pack.on(resist).priority(Priority::Low);
    pack.on(spare_the_absent).priority(Priority::Lowest);
}

/// A wand or a tree starts a fight as `kill` does, and is refused where that would be.
fn provoke(world: &mut World, hit: &mut Event<DamageDealt>) -> Outcome {
    let target = hit.target;
    let Some(source) = hit.source.filter(|&it| it != target && is_creature(world, it)) else {
        return Ok(());
    };
    let goes_ahead = if together(world, source, target) && is_alive(world, source) {
        is_alive(world, target) && engage(world, source, target)?
    } else {
        !is_player(world, side_of(world, source))
            || !is_player(world, side_of(world, target))
            || world.call(InPvpZone { entity: target }).is_ok()
    };
    if !goes_ahead {
        hit.cancel();
    }
    Ok(())
}

/// No blow reaches a player who has no link, but poison and traps still do.
fn spare_the_absent(world: &mut World, hit: &mut Event<DamageDealt>) -> Outcome {
    if !can_be_attacked(world, hit.target)
        && let Some(Health { current, .. }) = world.get(hit.target)
    {
        hit.amount = hit.amount.min((current - 1.0).max(0.0));
    }
    Ok(())
}

/// The part of some damage that gets through.
fn share(rules: &Rules, defence: &Combat, kind: &str) -> f32 {
    let armor = if kind == "physical" { defence.armor.max(0) as f32 } else { 0.0 };
    let resisted = defence.resist.get(kind).map_or(0, |&percent| percent.min(100)) as f32 / 100.0;
    (1.0 - resisted) * rules.armor_to_halve / (rules.armor_to_halve + armor)
}

fn resist(world: &mut World, hit: &mut Event<DamageDealt>) -> Outcome {
    let defence = world.call(Rate { entity: hit.target })?.combat;
    let amount = hit.amount * share(&rules(world)?, &defence, &hit.kind);
    hit.amount = if amount > 0.0 { amount.round().clamp(1.0, f32::MAX) } else { 0.0 };
    Ok(())
}

fn strike(world: &mut World, strike: Strike) -> Outcome<f32> {
    let Strike { attacker, target, amount, kind, text, weapon } = strike;
    let resisted =
        world.call(Rate { entity: target })?.combat.resist.get(&kind).copied().unwrap_or(0);
    let dealt = world.call(Damage { target, amount, kind, source: Some(attacker), weapon })?;
    let amount = dealt.ceil();
    let remark = match resisted {
        _ if dealt == 0.0 => Some(msg!(world, "blow-no-effect")),
        // It would be only what was left to take.
        _ if !is_alive(world, target) => None,
        25.. => Some(msg!(world, "blow-resisted", amount)),
        ..=-25 => Some(msg!(world, "blow-weakness", amount)),
        _ => Some(msg!(world, "blow-dealt", amount)),
    };
    let remark = remark.map(|it| format!(" {it}")).unwrap_or_default();
    let suffered = Text::new().styled(Color::Red, &text).plain(&remark);
    let act =
        Act::new(attacker, text.as_str()).to_actor(text.clone() + &remark).to_target(suffered);
    world.call(act.target(target).item(weapon))?;
    Ok(dealt)
}
