//! `assist` and `rescue`.

use mudhost_classic_rpg_types::Fighting;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, OfferingActions, Someone};

use super::{
    engaging::{attack, check_allowed, engage, is_comrade},
    is_player, opponent, present,
};
use crate::{holds, knacks, pets::side_of, telling::refuse_about, tried};

pub fn register(pack: &mut Pack) {
    pack.on(offer_help);
    pack.action("assist", "classic-rpg:assist {ref}");
    pack.action("rescue", "classic-rpg:rescue {ref}");
    pack.typed_command("assist [<someone>]", assist).yields();
    pack.typed_command("rescue <someone>", rescue).yields();
}

fn offer_help(world: &mut World, offer: &mut Event<OfferingActions>) -> Outcome {
    let (viewer, friend) = (offer.viewer, offer.thing);
    let Some(foe) = opponent(world, friend).filter(|&it| it != viewer) else { return Ok(()) };
    if is_player(world, side_of(world, friend)) {
        offer.actions.extend((opponent(world, viewer) != Some(foe)).then(|| "assist".into()));
        offer.actions.extend((opponent(world, foe) == Some(friend)).then(|| "rescue".into()));
    }
    Ok(())
}

fn assist(world: &mut World, actor: Entity, named: Option<Someone>) -> Outcome {
    let is_in_need =
        |&it: &Entity| it != actor && opponent(world, it).is_some() && is_comrade(world, actor, it);
    let friend =
        named.map(|it| it.0).or_else(|| present(world, actor).into_iter().find(is_in_need));
    let friend = friend.or_refuse(msg!(world, "assist-whom"))?;
    match opponent(world, friend) {
        _ if friend == actor => refuse(msg!(world, "help-self")),
        Some(foe) => attack(world, actor, foe),
        None => refuse_about(world, actor, msg!(world, "help-unneeded"), friend),
    }
}

fn rescue(world: &mut World, actor: Entity, Someone(friend): Someone) -> Outcome {
    if friend == actor {
        return refuse(msg!(world, "help-self"));
    }
    let attackers = world.sources::<Fighting>(friend);
    let Some(&first) = attackers.first() else {
        return refuse_about(world, actor, msg!(world, "help-unneeded"), friend);
    };
    check_allowed(world, actor, first)?;
    if !knacks::attempt(world, actor, "knack-rescue", 0.0)? {
        return world.call(Act::new(actor, msg!(world, "rescue-fail")).target(friend));
    }
    world.call(Act::new(actor, msg!(world, "rescue")).target(friend))?;
    let mut has_turned = false;
    for foe in attackers {
        has_turned |= tried(world, |world| {
            holds(engage(world, actor, foe)?)?;
            world.link(foe, Fighting, actor)
        })?;
    }
    if has_turned { Ok(()) } else { refuse(msg!(world, "fight-cancelled")) }
}
