//! Rooms that only their owner, the owner's guests and the staff may enter.

use mudhost_diku_types::Vnum;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{CharacterNamed, Item, Position, RoomEnter, Walking};

use super::{characters::with_old_name, is_staff, records, things};

const MOST_GUESTS: usize = 10;

/// On a room that is somebody's house.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(reserved, yields)]
struct House {
    /// The character who can let guests in.
    owner: Option<Entity>,
    /// The other characters who may enter.
    #[data(max_len = 10)]
    guests: Vec<Entity>,
}

/// On an imported house until a character enters it. Importing again replaces these things.
#[derive(Component, Serialize, Deserialize)]
#[data(reserved, yields)]
struct Furnishings {
    things: Vec<Entity>,
}

/// Under the room's key.
#[derive(Document, Serialize, Deserialize)]
#[data(yields)]
struct ImportedHouse {
    is_lived_in: bool,
}

pub fn register(pack: &mut Pack) {
    pack.component::<House>();
    pack.component::<Furnishings>();
    pack.document::<ImportedHouse>();
    pack.on(keep_out).reads_only();
    pack.on(move_in);
    pack.command("house", house).yields();
}

pub fn furnish(world: &mut World, pack: &str, mut record: records::House) -> Outcome {
    let key = format!("{pack}:room-{}", record.room);
    let room = world.find(&key).or_refuse(format!("There is no {key} yet."))?;
    if world.document(&key).is_some_and(|it: ImportedHouse| it.is_lived_in) {
        return Ok(());
    }
    for thing in
        world.get::<Furnishings>(room).map(|it| it.things).unwrap_or_default().into_iter().rev()
    {
        if world.exists(thing) {
            world.destroy(thing)?;
        }
    }
    // The old server also saved the fixtures that its zone puts there.
    let present: Vec<_> =
        world.sources::<Position>(room).into_iter().filter(|&it| !world.has::<Item>(it)).collect();
    let fixtures: Vec<_> = present.iter().filter_map(|&it| Vnum::of(world, it)).collect();
    for thing in &mut record.things {
        if fixtures.iter().any(|it| thing.template == format!("{}-{}", it.sort, it.number)) {
            // No template has this key, and the places in the list stay as they are.
            thing.template = "obj-".into();
        }
    }
    let things = things::make(world, pack, &record.things, room)?;
    let guests = record
        .guests
        .iter()
        .filter_map(|it| with_old_name(world, pack, it))
        .take(MOST_GUESTS)
        .collect();
    let house = House { owner: with_old_name(world, pack, &record.owner), guests };
    world.insert(room, (house, Furnishings { things }))?;
    world.set_document(&key, ImportedHouse { is_lived_in: false })
}

fn keep_out(world: &mut World, walk: &mut Event<Walking>) -> Outcome {
    let Some(House { owner, guests }) = world.get(walk.to) else { return Ok(()) };
    if owner == Some(walk.entity) || guests.contains(&walk.entity) || is_staff(world, walk.entity) {
        return Ok(());
    }
    refuse(msg!(world, "house-private"))
}

fn move_in(world: &mut World, entered: &mut Event<RoomEnter>) -> Outcome {
    if !world.has::<Furnishings>(entered.room) || !world.has::<Account>(entered.entity) {
        return Ok(());
    }
    world.remove::<Furnishings>(entered.room);
    let Some(Key { key, .. }) = world.get(entered.room) else { return Ok(()) };
    world.set_document(&key, ImportedHouse { is_lived_in: true })
}

fn house(world: &mut World, call: &Call) -> Outcome {
    let room = world.target::<Position>(call.actor);
    let found = room.and_then(|room| Some((room, world.get::<House>(room)?)));
    let (room, mut house) = found
        .filter(|it| it.1.owner == Some(call.actor))
        .or_refuse(msg!(world, "house-not-yours"))?;
    let name_of = |world: &World, guest| Some(world.get::<Account>(guest)?.name);
    house.guests.retain(|&it| world.exists(it));
    if call.args.is_empty() {
        let names: Vec<_> = house.guests.iter().filter_map(|&it| name_of(world, it)).collect();
        world.tell(
            call.actor,
            msg!(world, "house-guests", count = names.len(), names = world.list_of(&names)),
        );
        return Ok(());
    }
    let guest = world.call(CharacterNamed { name: call.args.clone() })?;
    let name = name_of(world, guest).unwrap_or_default();
    let news = match house.guests.iter().position(|&it| it == guest) {
        Some(at) => {
            house.guests.remove(at);
            msg!(world, "house-guest-removed", name)
        }
        None if guest == call.actor => return refuse(msg!(world, "house-own")),
        None if house.guests.len() >= MOST_GUESTS => {
            return refuse(msg!(world, "house-full", most = MOST_GUESTS));
        }
        None => {
            house.guests.push(guest);
            msg!(world, "house-guest-added", name)
        }
    };
    world.tell(call.actor, news);
    world.insert(room, house)
}
