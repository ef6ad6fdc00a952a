//! Characters coming into play and leaving it.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, Description, Forms, Health, Inventory, Player, Position, Posture, Pronouns, Room, SEE_OFF,
    StartingRoom, WELCOME,
};

use crate::{
    bodies::postures,
    language::act,
    places::{exits::Vanishing, look::show_room, put, routes, zones::is_closed},
};

/// Heronsford's, which a game need not have.
const USUAL_ROOM: &str = "stdlib:square";
const USUAL_ITEM: &str = "stdlib:lantern";

#[derive(Settings, Serialize, Deserialize)]
struct Start {
    /// The key of the room in which new characters begin. Left out, it is `stdlib:square` if the
    /// game has that, and otherwise any open room.
    #[data(has = Room)]
    starting_room: Option<String>,
    /// The keys of the templates of which each new character gets an instance. Left out, it is
    /// `stdlib:lantern` if the game has that.
    #[data(has = Template)]
    starting_items: Option<Vec<String>>,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Player>();
    pack.settings::<Start>();
    pack.function(|world, StartingRoom {}| starting_room(world).map_or_else(fail, Ok));
    // Other packs' handlers should find the character ready, and still in its room.
    pack.handler(WELCOME, welcome).priority(Priority::Highest);
    pack.handler(SEE_OFF, see_off).priority(Priority::Lowest);
    pack.on(rename);
    pack.on(stop_walking);
    pack.on(destroy_belongings).priority(Priority::Lowest);
}

pub fn starting_room(world: &World) -> Option<Entity> {
    let key = world.settings::<Start>().starting_room;
    let is_fit = |&it: &Entity| {
        world.has::<Room>(it) && !world.has::<Vanishing>(it) && !is_closed(world, it)
    };
    world.find(key.as_deref().unwrap_or(USUAL_ROOM)).filter(is_fit).or_else(|| {
        if let Some(key) = &key {
            tracing::warn!(
                "packs.stdlib.starting_room is {key:?}, which is no open room; using another"
            );
        }
        world.query::<()>().with::<Room>().entities().into_iter().find(is_fit)
    })
}

fn welcome(world: &mut World, login: &mut Event<PlayerConnected>) -> Outcome {
    let Some(room) = world.target::<Position>(login.player) else {
        return enter_play(world, login.player);
    };
    act(world, Act::new(login.player, msg!(world, "reconnected")).to_actor(""))?;
    show_room(world, login.player, room)
}

fn see_off(world: &mut World, logout: &mut Event<PlayerDisconnected>) -> Outcome {
    routes::stop(world, logout.player);
    if logout.departure.leaves_play() {
        return leave_play(world, logout.player);
    }
    act(world, Act::new(logout.player, msg!(world, "lost-link")).to_actor(""))
}

fn rename(world: &mut World, renamed: &mut Event<CharacterRenamed>) -> Outcome {
    let Some(description) = world.get::<Description>(renamed.player) else { return Ok(()) };
    if world.has::<Forms>(renamed.player) {
        world.update(renamed.player, |forms: &mut Forms| forms.of.clear())?;
    }
    world.insert(renamed.player, Description { name: renamed.name.clone(), ..description })
}

fn stop_walking(world: &mut World, restored: &mut Event<CharacterRestored>) -> Outcome {
    if restored.is_whole {
        routes::stop(world, restored.player);
    }
    Ok(())
}

/// Out of play, they have no room to fall into.
fn destroy_belongings(world: &mut World, deleted: &mut Event<CharacterDeleted>) -> Outcome {
    let last_room = world.get::<Player>(deleted.player).and_then(|it| it.last_room);
    let room = last_room.filter(|&it| world.exists(it)).or_else(|| starting_room(world));
    dispose_of(world, world.sources::<Position>(deleted.player), room)
}

/// Destroys things and their contents, but for those of one of a kind, which go to the room.
pub fn dispose_of(world: &mut World, things: Vec<Entity>, room: Option<Entity>) -> Outcome {
    let (mut waiting, mut doomed) = (things, Vec::new());
    while let Some(thing) = waiting.pop() {
        match room {
            Some(room) if world.has::<Key>(thing) || world.has::<Account>(thing) => {
                put(world, thing, room)?
            }
            _ => {
                waiting.extend(world.sources::<Position>(thing));
                doomed.push(thing);
            }
        }
    }
    doomed.into_iter().rev().try_for_each(|thing| world.destroy(thing))
}

/// Players may have come and gone while this pack was not running.
pub fn catch_up(world: &mut World) -> Outcome {
    for player in world.query::<()>().with::<Account>().in_every_world().entities() {
        match (world.has::<InPlay>(player), world.target::<Position>(player)) {
            (true, None) => enter_play(world, player)?,
            (false, Some(_)) => leave_play(world, player)?,
            _ => {}
        }
    }
    Ok(())
}

fn enter_play(world: &mut World, player: Entity) -> Outcome {
    if !world.has::<Player>(player) {
        outfit(world, player)?;
    }
    let last_room =
        world.get::<Player>(player).and_then(|it| it.last_room).filter(|&it| world.exists(it));
    match last_room.or_else(|| starting_room(world)) {
        Some(room) => put(world, player, room),
        None => {
            tracing::warn!(
                "a character is nowhere, as the game has no open room; give an entity a `Room` in \
                 a data file, and put its key in packs.stdlib.starting_room"
            );
            world.tell(player, msg!(world, "start-no-room"));
            Ok(())
        }
    }
}

/// What the character carries stays with it, and so leaves play too.
fn leave_play(world: &mut World, player: Entity) -> Outcome {
    if let Some(room) = world.target::<Position>(player) {
        world.insert(player, Player { last_room: Some(room) })?;
        world.unlink::<Position>(player, room);
    }
    postures::set(world, player, Posture::Standing)
}

fn outfit(world: &mut World, player: Entity) -> Outcome {
    let name = world.get::<Account>(player).map(|account| account.name).unwrap_or_default();
    let description = Description { name, pronouns: Pronouns::They, ..Description::default() };
    world.insert(player, (Player::default(), description, Inventory::default()))?;
    if !world.has::<Health>(player) {
        world.insert(player, Health::default())?;
    }
    let usual = || Vec::from_iter(world.find(USUAL_ITEM).map(|_| USUAL_ITEM.to_string()));
    for key in world.settings::<Start>().starting_items.unwrap_or_else(usual) {
        match world.find(&key).filter(|&it| world.has::<Template>(it)) {
            Some(template) => {
                let copy = world.spawn_from(template)?;
                put(world, copy, player)?;
            }
            None => tracing::warn!("starting_items names `{key}`, which is not a template"),
        }
    }
    Ok(())
}
