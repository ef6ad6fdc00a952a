//! Get, drop, give, receive, bribe, wear, remove and consume triggers.

use mudhost_diku_types::AttributeWord;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    CoinsGiven, Drinking, ItemDropped, ItemEquipped, ItemGiven, ItemPickedUp, ItemRemoved,
    ItemUsed, Position, Purse, Room,
};

use super::{Variables, actor, always, by_chance, fire, is_armed, text};
use crate::{
    data::{DgTrigger, When},
    running::Given,
};

pub fn register(pack: &mut Pack) {
    pack.on(get).priority(Priority::Low).reads_only();
    pack.on(drop_item).priority(Priority::Low).reads_only();
    pack.on(give).priority(Priority::Low).reads_only();
    pack.on(bribe).reads_only();
    pack.on(wear).priority(Priority::Low).reads_only();
    pack.on(remove).priority(Priority::Low).reads_only();
    pack.on(drink).priority(Priority::Low).reads_only();
    pack.on(consume).priority(Priority::High).reads_only();
}

/// Fires a trigger about an item. The deed is off if that forbids it, or moves or purges the item.
fn stops(
    world: &mut World,
    (holder, item): (Entity, Entity),
    when: When,
    fits: fn(&mut World, &DgTrigger) -> bool,
    given: &Variables,
) -> Outcome<bool> {
    let place = world.target::<Position>(item);
    Ok(fire(world, holder, when, fits, given)?.forbids()
        || !world.exists(item)
        || world.target::<Position>(item) != place)
}

fn cancel_if<E: mudhost_pack_api::Cancellable>(event: &mut Event<E>, is_stopped: bool) -> Outcome {
    if is_stopped {
        event.cancel();
    }
    Ok(())
}

fn get(world: &mut World, deed: &mut Event<ItemPickedUp>) -> Outcome {
    let is_stopped =
        stops(world, (deed.item, deed.item), When::Get, by_chance, &[actor(deed.actor)])?;
    cancel_if(deed, is_stopped)
}

fn drop_item(world: &mut World, deed: &mut Event<ItemDropped>) -> Outcome {
    let ItemDropped { item, into, .. } = **deed;
    let given = [actor(deed.actor), ("object", Given::Thing(item))];
    let is_stopped = stops(world, (item, item), When::Drop, by_chance, &given[..1])?
        || world.has::<Room>(into) && stops(world, (into, item), When::Drop, by_chance, &given)?;
    cancel_if(deed, is_stopped)
}

fn give(world: &mut World, deed: &mut Event<ItemGiven>) -> Outcome {
    let ItemGiven { item, receiver, .. } = **deed;
    let to_item = [actor(deed.actor), ("victim", Given::Thing(receiver))];
    let to_receiver = [actor(deed.actor), ("object", Given::Thing(item))];
    // Coins are a bribe.
    let is_stopped = !world.has::<Purse>(item)
        && (stops(world, (item, item), When::Give, by_chance, &to_item)?
            || stops(world, (receiver, item), When::Receive, by_chance, &to_receiver)?
            || !world.exists(receiver));
    cancel_if(deed, is_stopped)
}

fn bribe(world: &mut World, gift: &mut Event<CoinsGiven>) -> Outcome {
    let given = [actor(gift.actor), ("amount", text(gift.coins))];
    let is_enough = |_: &mut World, it: &DgTrigger| i128::from(gift.coins) >= it.number.into();
    fire(world, gift.receiver, When::Bribe, is_enough, &given).map(drop)
}

fn wear(world: &mut World, deed: &mut Event<ItemEquipped>) -> Outcome {
    let is_stopped =
        stops(world, (deed.item, deed.item), When::Wear, always, &[actor(deed.actor)])?;
    cancel_if(deed, is_stopped)
}

fn remove(world: &mut World, deed: &mut Event<ItemRemoved>) -> Outcome {
    let is_stopped =
        stops(world, (deed.item, deed.item), When::Remove, always, &[actor(deed.actor)])?;
    cancel_if(deed, is_stopped)
}

fn drink(world: &mut World, deed: &mut Event<Drinking>) -> Outcome {
    let given = [actor(deed.drinker), ("command", text("drink"))];
    let is_stopped = stops(world, (deed.from, deed.from), When::Consume, always, &given)?;
    cancel_if(deed, is_stopped)
}

fn consume(world: &mut World, deed: &mut Event<ItemUsed>) -> Outcome {
    let item = deed.item;
    if !is_armed(world, item, When::Consume) {
        return Ok(());
    }
    let command = match world.call(AttributeWord { entity: item, name: "type".into() })?.as_str() {
        "POTION" => "quaff",
        _ if world.has_tag(item, "food") => "eat",
        _ => "drink",
    };
    let given = [actor(deed.user), ("command", text(command))];
    let is_stopped = stops(world, (item, item), When::Consume, always, &given)?;
    cancel_if(deed, is_stopped)
}
