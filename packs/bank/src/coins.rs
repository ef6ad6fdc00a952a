//! Depositing and withdrawing coins.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Coins, Pay, Purse, SavingsBrought};

use crate::check_open;

/// The coins that a character has in the bank. They are a value of the character, as the purse is,
/// so that `@restore` takes the two back together.
#[derive(Component, Serialize, Deserialize)]
#[data(reserved, yields)]
pub struct Savings {
    /// How many.
    #[data(coins, builders(max = 0))]
    pub coins: u64,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Savings>();
    pack.on(take_in);
    pack.typed_command("deposit <amount> [coins|coin|gold] [in bank]", deposit).yields();
    pack.typed_command("deposit all coins|coin|gold", deposit_all);
    pack.typed_command("withdraw <amount> [coins|coin|gold] [from bank]", withdraw).yields();
    pack.typed_command("withdraw all coins|coin|gold", withdraw_all);
}

pub fn saved(world: &World, owner: Entity) -> u64 {
    world.get::<Savings>(owner).map_or(0, |it| it.coins)
}

pub fn in_words(world: &World, coins: u64) -> Text {
    if coins == 0 { msg!(world, "no-coins") } else { Coins(coins).text(world) }
}

fn take_in(world: &mut World, brought: &mut Event<SavingsBrought>) -> Outcome {
    brought.cancel();
    let coins = saved(world, brought.player).saturating_add(brought.coins);
    world.insert(brought.player, Savings { coins })
}

fn deposit(world: &mut World, actor: Entity, Coins(coins): Coins) -> Outcome {
    check_open(world, actor)?;
    world.call(Pay::by(actor, coins))?;
    let total = saved(world, actor).checked_add(coins).or_refuse(msg!(world, "coins-too-many"))?;
    settle(world, actor, "deposit", coins, total)
}

fn withdraw(world: &mut World, actor: Entity, Coins(coins): Coins) -> Outcome {
    check_open(world, actor)?;
    let held = saved(world, actor);
    let short = msg!(world, "coins-too-few", coins = in_words(world, held));
    let left = held.checked_sub(coins).or_refuse(short)?;
    world.call(Pay::to(actor, coins))?;
    settle(world, actor, "withdraw", coins, left)
}

fn deposit_all(world: &mut World, actor: Entity) -> Outcome {
    match world.get::<Purse>(actor).unwrap_or_default().coins {
        0 => refuse(msg!(world, "coins-none-carried")),
        coins => deposit(world, actor, Coins(coins)),
    }
}

fn withdraw_all(world: &mut World, actor: Entity) -> Outcome {
    match saved(world, actor) {
        0 => refuse(msg!(world, "coins-none-saved")),
        coins => withdraw(world, actor, Coins(coins)),
    }
}

fn settle(world: &mut World, actor: Entity, way: &str, moved: u64, coins: u64) -> Outcome {
    let (moved, total) = (in_words(world, moved), in_words(world, coins));
    world.tell(actor, msg!(world, "coins-moved", way, moved, total));
    world.insert(actor, Savings { coins })
}
