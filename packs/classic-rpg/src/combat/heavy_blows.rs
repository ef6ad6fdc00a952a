//! Blows that are seen coming, and can be dodged or stopped.

use mudhost_classic_rpg_types::{Fighting, HeavyBlow, Strike};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Health, OfferingActions, Someone};

use super::{absence, engaging::foes, is_alive, opponent, rounds};
use crate::{knacks::check_able, tried};

/// Where a creature is between two heavy blows. It counts turns and not time, so `consider` sees them.
#[derive(Component, Serialize, Deserialize)]
#[data(incidental, reserved, yields)]
struct WindUp {
    turns_left: u32,
    has_warned: bool,
    dodgers: Vec<Entity>,
}

impl WindUp {
    fn after(turns_left: u32) -> Self {
        Self { turns_left, has_warned: false, dodgers: vec![] }
    }
}

pub fn register(pack: &mut Pack) {
    pack.component::<HeavyBlow>();
    pack.component::<WindUp>();
    pack.on_link(relax_after_fight);
    pack.on(offer_dodge);
    pack.action("dodge", "classic-rpg:dodge {ref}");
    pack.typed_command("dodge [<creature>]", dodge).yields();
}

fn relax_after_fight(world: &mut World, change: LinkChange<Fighting>) -> Outcome {
    if opponent(world, change.source).is_none() {
        world.remove::<WindUp>(change.source);
    }
    Ok(())
}

fn is_coming(world: &World, foe: Entity, at: Entity) -> bool {
    world.get::<WindUp>(foe).is_some_and(|it| it.has_warned && !it.dodgers.contains(&at))
}

fn offer_dodge(world: &mut World, offer: &mut Event<OfferingActions>) -> Outcome {
    if is_coming(world, offer.thing, offer.viewer) {
        offer.actions.insert(0, "dodge".into());
    }
    Ok(())
}

/// The foes whose heavy blows somebody has yet to dodge.
pub fn threats(world: &World, fighter: Entity) -> Vec<Entity> {
    foes(world, fighter).into_iter().filter(|&it| is_coming(world, it, fighter)).collect()
}

fn dodge(world: &mut World, actor: Entity, named: Option<Someone>) -> Outcome {
    check_able(world, actor)?;
    let is_meant = |&foe: &Entity| named.is_none_or(|it| it.0 == foe);
    let foe = threats(world, actor).into_iter().find(is_meant);
    let foe = foe.or_refuse(msg!(world, "dodge-nothing"))?;
    world.update(foe, |it: &mut WindUp| it.dodgers.push(actor))?;
    world.call(Act::new(actor, msg!(world, "dodge-ready")).target(foe))?;
    absence::end_breather(world, actor)?;
    rounds::give_up_a_blow(world, actor)
}

pub fn stop_if_stunned(world: &mut World, creature: Entity) -> Outcome {
    let is_stopped = world.get::<WindUp>(creature).is_some_and(|it| it.has_warned)
        && world.has_tag(creature, "stunned")
        && is_alive(world, creature);
    let Some(blow) = world.get::<HeavyBlow>(creature).filter(|_| is_stopped) else { return Ok(()) };
    world.insert(creature, WindUp::after(blow.every))?;
    world.call(Act::new(creature, msg!(world, "heavy-blow-stopped")))
}

/// True if the turn went into a heavy blow.
pub fn take_turn(world: &mut World, attacker: Entity, defender: Entity) -> Outcome<bool> {
    let Some(blow) = world.get::<HeavyBlow>(attacker) else { return Ok(false) };
    let state = world.get(attacker).unwrap_or(WindUp::after(blow.first));
    if let Some(turns_left) = state.turns_left.checked_sub(1) {
        let is_busy = state.has_warned;
        return world.insert(attacker, WindUp { turns_left, ..state }).map(|()| is_busy);
    }
    let targets = if blow.sweeps { foes(world, attacker) } else { vec![defender] };
    if !state.has_warned {
        world.insert(attacker, WindUp { has_warned: true, ..WindUp::after(blow.rounds - 1) })?;
        let warning = Text::new().styled(Style::PLAIN.color(Color::Yellow).bold(), &blow.warning);
        world.call(Act::new(attacker, warning).target(defender))?;
        targets.into_iter().for_each(|it| world.tell(it, msg!(world, "heavy-blow-hint")));
        return Ok(true);
    }
    world.insert(attacker, WindUp::after(blow.every))?;
    for target in targets {
        if state.dodgers.contains(&target) {
            world.call(Act::new(target, msg!(world, "dodge-done")).target(attacker))?;
        } else if let Some(Health { max, .. }) = world.get(target) {
            let (amount, kind) = (blow.amount + max * blow.percent / 100.0, blow.kind.clone());
            let text = blow.text.clone();
            let strike = Strike { attacker, target, amount, kind, text, weapon: None };
            tried(world, |world| world.call(strike).map(drop))?;
        }
    }
    Ok(true)
}
