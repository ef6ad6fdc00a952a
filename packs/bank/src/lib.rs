//! A bank for coins and items. It shows typed commands, settings, and data that stays whole through
//! `@restore` and `@purge`.

mod coins;
mod items;
mod vault;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{ListNames, Position};

#[derive(Settings, Serialize, Deserialize)]
struct Options {
    /// Deposits and withdrawals work only in rooms that have `Bank`.
    #[data(default)]
    only_in_banks: bool,
    /// How many things each character can store, with those inside containers.
    #[data(default = 100, max = 1000)]
    capacity: u32,
}

/// On a room that is a bank, for games that set `only_in_banks`.
#[derive(Component, Serialize, Deserialize)]
#[data(yields)]
struct Bank;

fn register(pack: &mut Pack) {
    pack.settings::<Options>();
    pack.component::<Bank>();
    pack.typed_command("balance", balance).yields();
    // The forms for coins come first, or `50` would be taken for the name of a thing.
    coins::register(pack);
    items::register(pack);
    vault::register(pack);
}

export_pack!(register);

fn balance(world: &mut World, actor: Entity) -> Outcome {
    let mut text =
        msg!(world, "balance", coins = coins::in_words(world, coins::saved(world, actor)));
    let things = vault::stored(world, actor);
    if !things.is_empty() {
        let count = vault::with_contents(world, things.clone()).len();
        let (names, capacity) = (world.call(ListNames { things })?, capacity(world));
        text = text.plain("\n");
        text.append(&msg!(world, "balance-vault", things = names, count, capacity));
    }
    world.tell(actor, text);
    Ok(())
}

fn capacity(world: &World) -> usize {
    world.settings::<Options>().capacity as usize
}

/// Refuses unless somebody may deposit and withdraw, here and now.
fn check_open(world: &World, actor: Entity) -> Outcome {
    let here = world.world_of(actor);
    let is_in_bank = world.target::<Position>(actor).is_some_and(|room| world.has::<Bank>(room));
    if !world.has::<Account>(actor) {
        refuse(msg!(world, "closed-to-creatures"))
    } else if world.has_tag(actor, "fighting") {
        refuse(msg!(world, "closed-in-fight"))
    // A world from a data file has a key. A copy, such as an arena, has none.
    } else if here != world.main_world() && !world.has::<Key>(here) {
        refuse(msg!(world, "closed-in-copy"))
    } else if world.settings::<Options>().only_in_banks && !is_in_bank {
        refuse(msg!(world, "closed-outside"))
    } else {
        Ok(())
    }
}
