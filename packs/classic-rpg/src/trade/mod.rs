//! Goods and coins changing hands: in shops, at benches, and as rewards.

mod counter;
pub mod crafting;
mod shops;

use mudhost_classic_rpg_types::{GiveItem, GiveMoney, TakeItem, TakeMoney};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Belongings, Coins, ListNames, Pay, Position, Purse};

use crate::{holds, telling::name};

pub fn register(pack: &mut Pack) {
    shops::register(pack);
    counter::register(pack);
    crafting::register(pack);
    pack.function(|world, GiveItem { to, template }| {
        let item = make_for(world, to, template)?;
        world.tell(to, msg!(world, "receive-item", name = name(world, item)));
        Ok(item)
    });
    pack.function(take_item);
    pack.function(|world, GiveMoney { to, coins: count }| {
        world.tell(to, msg!(world, "receive-coins", coins = Coins(count).text(world)));
        holds(world.exists(to))?;
        world.call(Pay::to(to, count))
    });
    pack.function(|world, TakeMoney { from, coins: count }| {
        world.tell(from, msg!(world, "pay", coins = Coins(count).text(world)));
        // A tree that cannot be paid fails without a word.
        holds(world.exists(from) && balance(world, from) >= count)?;
        world.call(Pay::by(from, count))
    });
}

fn make_for(world: &mut World, owner: Entity, template: Entity) -> Outcome<Entity> {
    holds(world.exists(owner))?;
    let item = world.spawn_from(template)?;
    world.link(item, Position::default(), owner).map(|()| item)
}

fn take_item(world: &mut World, TakeItem { from, item, count }: TakeItem) -> Outcome {
    let mut things = world.call(Belongings { entity: from, item })?;
    holds(things.len() >= count as usize)?;
    things.truncate(count as usize);
    let names = world.call(ListNames { things: things.clone() })?;
    world.tell(from, msg!(world, "hand-over", things = names));
    things.into_iter().try_for_each(|thing| world.destroy(thing))
}

pub fn balance(world: &World, owner: Entity) -> u64 {
    world.get::<Purse>(owner).map_or(0, |purse| purse.coins)
}
