//! Ways to be rid of things: `donate`, `sacrifice` and dumps.

use mudhost_classic_rpg_types::{AwardExperience, GiveMoney, Killed, Level};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, CarriedItem, Item, ItemDropped, ItemPickedUp, LeftBy, NearbyThing, Phrase, Position,
    Preference, Purse, Room, RoomEnter, TellRoom, Worn,
};

use super::{level_of, pick, refuse_with, specials::is_special};

/// How long spilled loot and donations lie.
const LITTER_LASTS: Duration = Duration::from_secs(1800);

/// On an item that nobody has wanted yet.
#[derive(Component, Serialize, Deserialize)]
#[data(incidental, reserved, yields)]
struct Litter {
    /// The game's time at which it goes.
    until: Duration,
}

#[derive(Timer, Serialize, Deserialize)]
#[data(yields)]
struct SweepLitter {
    item: Entity,
}

/// It waits until the drop has been told.
#[derive(Timer, Serialize, Deserialize)]
#[data(yields)]
struct EmptyDump {
    item: Entity,
    room: Entity,
    player: Entity,
}

/// It waits until the corpse is made and looted.
#[derive(Timer, Serialize, Deserialize)]
#[data(yields)]
struct SacrificeSlain {
    player: Entity,
    room: Entity,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Litter>();
    pack.timer(sweep_litter);
    pack.timer(empty_dump);
    pack.timer(sacrifice_slain);
    pack.on(claim_litter).priority(Priority::Lowest).reads_only();
    pack.on(notice_dumping).priority(Priority::Lowest).reads_only();
    pack.on(offer_the_slain).priority(Priority::Lowest).reads_only();
    pack.typed_command("donate <item>", donate).yields();
    pack.typed_command("sacrifice <thing>", |world: &mut World, actor: Entity, it: NearbyThing| {
        sacrifice(world, actor, it.0)
    })
    .yields();
}

/// A corpse that holds nothing of a character's.
pub fn is_carrion(world: &World, thing: Entity) -> bool {
    world.find("classic-rpg:corpse").is_some_and(|it| world.is_a(thing, it))
        && !world.sources::<Position>(thing).into_iter().any(|it| world.has::<LeftBy>(it))
}

/// What it held is left lying.
pub fn dispose_of(world: &mut World, thing: Entity, room: Entity) -> Outcome {
    for item in world.sources::<Position>(thing) {
        leave_lying(world, item, room)?;
    }
    world.destroy(thing)
}

fn leave_lying(world: &mut World, item: Entity, room: Entity) -> Outcome {
    world.link(item, Position::default(), room)?;
    if world.exists(item) && !world.has::<Key>(item) {
        world.insert(item, Litter { until: world.now() + LITTER_LASTS })?;
        world.after(LITTER_LASTS, SweepLitter { item })?;
    }
    Ok(())
}

fn claim_litter(world: &mut World, taken: &mut Event<ItemPickedUp>) -> Outcome {
    world.remove::<Litter>(taken.item);
    Ok(())
}

fn sweep_litter(world: &mut World, SweepLitter { item }: SweepLitter) -> Outcome {
    let is_due = world.get::<Litter>(item).is_some_and(|it| it.until <= world.now());
    let room = world.target::<Position>(item);
    match room.filter(|&it| is_due && world.has::<Room>(it)) {
        Some(room) if !world.has::<LeftBy>(item) => dispose_of(world, item, room),
        _ => Ok(()),
    }
}

/// Refuses, or gives false if a handler has cancelled it and so has said why.
fn may_part_with(world: &mut World, actor: Entity, item: Entity, into: Entity) -> Outcome<bool> {
    let is_carried = world.target::<Position>(item) == Some(actor);
    let is_anothers = world.get::<LeftBy>(item).is_some_and(|it| it.character != Some(actor));
    let why = match item {
        _ if !world.has::<Item>(item) || world.has::<Key>(item) => msg!(world, "discard-cannot"),
        _ if world.has::<Worn>(item) => msg!(world, "discard-worn"),
        _ if !world.sources::<Position>(item).is_empty() => msg!(world, "discard-not-empty"),
        _ if is_carried => return Ok(world.emit(ItemDropped { actor, item, into })?.is_some()),
        _ if is_anothers => msg!(world, "discard-anothers"),
        _ => return Ok(world.emit(ItemPickedUp { actor, item })?.is_some()),
    };
    refuse_with(world, Act::new(actor, why).item(item)).map(|()| false)
}

fn donate(world: &mut World, actor: Entity, CarriedItem(item): CarriedItem) -> Outcome {
    let rooms = world.query::<()>().with_tag("donation").entities();
    let room = pick(world, &rooms).or_refuse(msg!(world, "donate-nowhere"))?;
    if world.has_tag(item, "no-donate") {
        return refuse_with(world, Act::new(actor, msg!(world, "discard-cannot")).item(item));
    }
    if !may_part_with(world, actor, item, room)? || !world.exists(item) {
        return Ok(());
    }
    world.call(Act::new(actor, msg!(world, "donate")).item(item))?;
    let act = Act::new(actor, msg!(world, "donate-arrives")).item(item);
    let text = world.call(Phrase { act })?;
    world.call(TellRoom { at: room, text, except: None })?;
    leave_lying(world, item, room)?;
    world.remove::<LeftBy>(item);
    Ok(())
}

fn sacrifice(world: &mut World, actor: Entity, thing: Entity) -> Outcome {
    let room = world.target::<Position>(actor).or_refuse("")?;
    if !is_carrion(world, thing) && !may_part_with(world, actor, thing, world.main_world())?
        || !world.exists(thing)
    {
        return Ok(());
    }
    world.call(Act::new(actor, msg!(world, "sacrifice")).item(thing))?;
    dispose_of(world, thing, room)?;
    world.call(GiveMoney { to: actor, coins: 1 })
}

fn offer_the_slain(world: &mut World, killed: &mut Event<Killed>) -> Outcome {
    let player = killed.player;
    if let Some(room) = world.target::<Position>(killed.victim)
        && Preference::is_on(world, player, "autosac")
    {
        world.after(Duration::ZERO, SacrificeSlain { player, room })?;
    }
    Ok(())
}

fn sacrifice_slain(world: &mut World, SacrificeSlain { player, room }: SacrificeSlain) -> Outcome {
    let newest = world.sources::<Position>(room).into_iter().rfind(|&it| is_carrion(world, it));
    match newest.filter(|_| world.target::<Position>(player) == Some(room)) {
        Some(corpse) => sacrifice(world, player, corpse),
        None => Ok(()),
    }
}

fn notice_dumping(world: &mut World, entered: &mut Event<RoomEnter>) -> Outcome {
    let (item, room) = (entered.entity, entered.room);
    if is_special(world, room, "dump")
        && let Some(player) = entered.from.filter(|&it| world.has::<Account>(it))
    {
        world.after(Duration::ZERO, EmptyDump { item, room, player })?;
    }
    Ok(())
}

/// A bag with something in it is more likely a slip, so it stays.
fn empty_dump(world: &mut World, EmptyDump { item, room, player }: EmptyDump) -> Outcome {
    let is_rubbish = world.target::<Position>(item) == Some(room)
        && world.sources::<Position>(item).is_empty()
        && !world.has::<Key>(item)
        && !world.has::<Purse>(item)
        && world.exists(player);
    let Some(Item { value, .. }) = world.get(item).filter(|_| is_rubbish) else { return Ok(()) };
    world.call(Act::new(player, msg!(world, "dump-takes")).item(item))?;
    world.destroy(item)?;
    match level_of(world, player) {
        ..3 if world.has::<Level>(player) => world.call(AwardExperience { to: player, amount: 1 }),
        _ => world.call(GiveMoney { to: player, coins: (value / 10).clamp(1, 50).into() }),
    }
}
