//! Who may fight whom, and who joins in.

use mudhost_classic_rpg_types::{Allegiance, CombatStarted, Fighting, InPvpZone, StartFight};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Health, InPlace, OfferingActions, Preference, Someone};

use super::{
    absence, is_alive, is_creature, is_player, opponent, postures, present, rounds, together,
};
use crate::{
    characters::{creation::Unfinished, groups},
    knacks::hiding,
    pets::{is_pet, side_of},
    telling::refuse_about,
    tried,
};

/// Lists everybody who is fighting somebody, their own opponent first.
#[derive(Node, Serialize, Deserialize)]
#[data(returns = Vec<Entity>, reads_only)]
struct Foes {
    /// Whose.
    entity: Entity,
}

pub fn register(pack: &mut Pack) {
    pack.relation::<Fighting>();
    pack.event::<CombatStarted>();
    pack.on_link(keep_the_tag);
    pack.on(offer_attack);
    pack.on(end_old_fight);
    pack.action("kill", "kill {ref}");
    pack.function(|world, StartFight { attacker, defender }| {
        crate::holds(engage(world, attacker, defender)?)
    });
    pack.function(|world, InPvpZone { entity }| world.call(InPlace { entity, tag: "pvp".into() }));
    pack.function(|world, Foes { entity }| Ok(foes(world, entity)));
    pack.typed_command("kill <creature>", kill);
    pack.typed_command("murder <creature>", kill).yields();
}

/// Everybody who is fighting somebody, their own opponent first.
pub fn foes(world: &World, entity: Entity) -> Vec<Entity> {
    let (own, mut others) = (opponent(world, entity), world.sources::<Fighting>(entity));
    others.retain(|&it| Some(it) != own);
    own.into_iter().chain(others).collect()
}

fn keep_the_tag(world: &mut World, change: LinkChange<Fighting>) -> Outcome {
    if opponent(world, change.source).is_some() {
        return world.tag(change.source, "fighting");
    }
    world.untag(change.source, "fighting");
    Ok(())
}

/// A character is often restored to the middle of the fight that it lost.
fn end_old_fight(world: &mut World, restored: &mut Event<CharacterRestored>) -> Outcome {
    let player = restored.player;
    if restored.is_whole {
        if let Some(foe) = world.target::<Fighting>(player) {
            world.unlink::<Fighting>(player, foe);
        }
        world.untag(player, "fighting");
        absence::forget(world, player);
    }
    Ok(())
}

fn is_protected(world: &World, entity: Entity) -> bool {
    world.has_tag(entity, "peaceful") || world.has_tag(entity, "invulnerable")
}

fn offer_attack(world: &mut World, offer: &mut Event<OfferingActions>) -> Outcome {
    let thing = offer.thing;
    let side = side_of(world, thing);
    let is_fair = !is_player(world, side)
        || side != offer.viewer && world.call(InPvpZone { entity: thing }).is_ok();
    if world.has::<Health>(thing) && !is_protected(world, thing) && is_fair {
        offer.actions.extend(["consider".into(), "kill".into()]);
    }
    Ok(())
}

fn kill(world: &mut World, attacker: Entity, Someone(defender): Someone) -> Outcome {
    attack(world, attacker, defender)
}

pub fn attack(world: &mut World, attacker: Entity, defender: Entity) -> Outcome {
    if opponent(world, attacker) == Some(defender) {
        return refuse_about(world, attacker, msg!(world, "fight-already"), defender);
    }
    let was_fighting = opponent(world, attacker).is_some();
    check_allowed(world, attacker, defender)?;
    hiding::reveal(world, attacker)?;
    let deed = if was_fighting { msg!(world, "fight-turn") } else { msg!(world, "fight-attack") };
    world.call(Act::new(attacker, deed).target(defender))?;
    if !engage(world, attacker, defender)? {
        // A handler has cancelled it without a word.
        return refuse(msg!(world, "fight-cancelled"));
    }
    world.link(attacker, Fighting, defender)?;
    if was_fighting { Ok(()) } else { rounds::open_with_a_blow(world, attacker) }
}

pub fn check_allowed(world: &mut World, attacker: Entity, defender: Entity) -> Outcome {
    let sides = [attacker, defender].map(|it| side_of(world, it));
    let is_pvp = sides.iter().all(|&it| is_player(world, it));
    let why = match defender {
        _ if defender == attacker => msg!(world, "fight-self"),
        _ if postures::is_asleep(world, attacker) => msg!(world, "not-while-asleep"),
        _ if sides[0] == sides[1] => msg!(world, "fight-protected"),
        _ if !together(world, attacker, defender) => msg!(world, "fight-absent"),
        _ if !is_alive(world, defender) || !is_alive(world, attacker) => {
            msg!(world, "fight-impossible")
        }
        _ if is_protected(world, defender) => msg!(world, "fight-protected"),
        _ if world.call(InPlace { entity: defender, tag: "safe".into() }).is_ok() => {
            msg!(world, "fight-safe-place")
        }
        _ if is_pvp && world.call(InPvpZone { entity: defender }).is_err() => {
            msg!(world, "fight-no-pvp")
        }
        _ if !can_be_attacked(world, defender) => msg!(world, "fight-helpless"),
        _ => return Ok(()),
    };
    refuse_about(world, attacker, why, defender)
}

/// Nobody dies, or loses a pet, while they cannot type.
pub fn can_be_attacked(world: &World, entity: Entity) -> bool {
    let entity = side_of(world, entity);
    !world.has::<Unfinished>(entity) && world.get::<InPlay>(entity).is_none_or(|state| state.linked)
}

/// Makes sure that two are in a fight with each other. False if a handler cancelled it.
pub fn engage(world: &mut World, attacker: Entity, defender: Entity) -> Outcome<bool> {
    if opponent(world, attacker) == Some(defender) || opponent(world, defender) == Some(attacker) {
        return square_up(world, attacker, defender).map(|()| true);
    }
    if !begin(world, attacker, defender, false)? {
        return Ok(false);
    }
    summon_help(world, defender, attacker)?;
    summon_help(world, attacker, defender).map(|()| true)
}

fn begin(world: &mut World, attacker: Entity, defender: Entity, helping: bool) -> Outcome<bool> {
    check_allowed(world, attacker, defender)?;
    let started = world.emit(CombatStarted { attacker, defender, helping })?.is_some();
    if started && together(world, attacker, defender) {
        square_up(world, attacker, defender)?;
    }
    Ok(started)
}

fn square_up(world: &mut World, one: Entity, other: Entity) -> Outcome {
    for (fighter, foe) in [(one, other), (other, one)] {
        if opponent(world, fighter).is_none() && is_creature(world, fighter) {
            world.link(fighter, Fighting, foe)?;
            hiding::reveal(world, fighter)?;
            postures::wake(world, fighter)?;
        }
    }
    Ok(())
}

/// Whether two are of one group, counting its members' pets.
pub fn is_comrade(world: &World, one: Entity, other: Entity) -> bool {
    let (one, other) = (side_of(world, one), side_of(world, other));
    one == other || groups::companions(world, one).contains(&other)
}

fn summon_help(world: &mut World, friend: Entity, foe: Entity) -> Outcome {
    let faction = world.get::<Allegiance>(friend).filter(|_| !is_pet(world, friend));
    for helper in present(world, friend) {
        if !is_creature(world, helper) {
            continue;
        }
        let is_ally = match is_comrade(world, friend, helper) {
            true => !is_player(world, helper) || Preference::is_on(world, helper, "autoassist"),
            false => faction.is_some() && world.get(helper) == faction && !is_pet(world, helper),
        };
        let is_free = opponent(world, helper).is_none()
            && !is_protected(world, helper)
            && can_be_attacked(world, helper);
        if is_ally && is_free && helper != friend && helper != foe {
            tried(world, |world| {
                hiding::reveal(world, helper)?;
                world.call(Act::new(helper, msg!(world, "fight-join")).target(foe))?;
                crate::holds(begin(world, helper, foe, true)?)
            })?;
        }
    }
    Ok(())
}
