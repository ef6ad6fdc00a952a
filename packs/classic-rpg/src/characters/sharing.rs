//! What the members of a group tell and give each other.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Coins, Health, Mana, Pay};

use super::groups::companions;
use crate::{combat::together, telling::name, trade::balance};

/// Coins are split once they are in the purse, which is after the event of their taking.
#[derive(Timer, Serialize, Deserialize)]
#[data(yields)]
pub struct SplitLoot {
    pub player: Entity,
    pub coins: u64,
}

pub fn register(pack: &mut Pack) {
    pack.timer(|world, SplitLoot { player, coins }| {
        let coins = Coins(coins.min(balance(world, player)));
        crate::tried(world, |world| split(world, player, coins)).map(drop)
    });
    pack.typed_command("split <amount> [coins]", split).yields();
    pack.command("report", report).yields();
}

/// What does not divide stays with the giver.
fn split(world: &mut World, giver: Entity, Coins(total): Coins) -> Outcome {
    let mut others = companions(world, giver);
    others.retain(|&it| it != giver && together(world, giver, it));
    others.first().or_refuse(msg!(world, "split-alone"))?;
    let share = total / (others.len() as u64 + 1);
    if share == 0 {
        return refuse(msg!(world, "split-too-few"));
    }
    world.call(Pay::by(giver, total))?;
    world.call(Pay::to(giver, total - share * others.len() as u64))?;
    let (coins, each) =
        (Coins(total).text(world).to_string(), Coins(share).text(world).to_string());
    world.tell(giver, msg!(world, "split-you", coins, each));
    for other in others {
        world.call(Pay::to(other, share))?;
        world.tell(other, msg!(world, "split", name = name(world, giver), coins, each));
    }
    Ok(())
}

fn report(world: &mut World, call: &Call) -> Outcome {
    let actor = call.actor;
    let (own, pool): (Health, Mana) = (
        world.get(actor).or_refuse(msg!(world, "report-nothing"))?,
        world.get(actor).unwrap_or_default(),
    );
    let (health, most_health) = (own.current.floor().max(1.0), own.max.floor());
    let (mana, most_mana) = (pool.current.floor(), pool.max.floor());
    let state = msg!(world, "report-state", health, most_health, mana, most_mana).to_string();
    for far in companions(world, actor).into_iter().filter(|&it| !together(world, actor, it)) {
        world.tell(far, msg!(world, "group-says", name = name(world, actor), words = state));
    }
    world.call(Act::new(actor, msg!(world, "report")).words(state).social())
}
