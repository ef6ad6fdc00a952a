//! Characters coming into play and leaving it.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Description, Health, Inventory, Player, Position, Room};

use crate::{
    look::show_room,
    movement::put,
    names::{name, subject},
    speech::tell_onlookers,
};

#[derive(Settings, Serialize, Deserialize)]
struct Start {
    /// The key of the room in which new characters begin.
    #[data(default = "stdlib:square")]
    starting_room: String,
    /// The keys of the templates of which each new character gets an instance.
    #[data(default = vec!["stdlib:lantern".into()])]
    starting_items: Vec<String>,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Player>();
    pack.settings::<Start>();
    pack.command("who", who).help("Lists who is playing.");
    // Other packs' handlers should find the character ready, and still in its room.
    pack.on(welcome).priority(Priority::Highest);
    pack.on(see_off).priority(Priority::Lowest);
    pack.on_load(catch_up);
}

pub fn starting_room(world: &World) -> Option<Entity> {
    let chosen =
        world.find(&world.settings::<Start>().starting_room).filter(|&it| world.has::<Room>(it));
    chosen.or_else(|| world.query::<()>().with::<Room>().entities().first().copied())
}

fn welcome(world: &mut World, login: &mut Event<PlayerConnected>) -> Outcome {
    let Some(room) = world.target::<Position>(login.player) else {
        return enter_play(world, login.player);
    };
    tell_onlookers(
        world,
        login.player,
        format!("{} has reconnected.", subject(world, login.player)),
    );
    show_room(world, login.player, room)
}

fn see_off(world: &mut World, logout: &mut Event<PlayerDisconnected>) -> Outcome {
    if logout.departure.leaves_play() {
        return leave_play(world, logout.player);
    }
    tell_onlookers(
        world,
        logout.player,
        format!("{} has lost the link.", subject(world, logout.player)),
    );
    Ok(())
}

/// Players may have come and gone while this pack was not running.
fn catch_up(world: &mut World, _: Load) -> Outcome {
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
        None => Ok(()),
    }
}

/// What the character carries stays with it, and so leaves play too.
fn leave_play(world: &mut World, player: Entity) -> Outcome {
    if let Some(room) = world.target::<Position>(player) {
        world.insert(player, Player { last_room: Some(room) })?;
        world.unlink::<Position>(player, room);
    }
    Ok(())
}

fn outfit(world: &mut World, player: Entity) -> Outcome {
    let name = world.get::<Account>(player).map(|account| account.name).unwrap_or_default();
    let description = Description { name, ..Description::default() };
    world.insert(
        player,
        (Player::default(), description, Health::default(), Inventory::default()),
    )?;
    for key in world.settings::<Start>().starting_items {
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

fn who(world: &mut World, call: &Call) -> Outcome {
    let mut lines = Vec::new();
    world.query::<&InPlay>().in_every_world().for_each(|player, state| {
        lines.push(format!(
            "\n  {}{}",
            name(world, player),
            if state.linked { "" } else { " (link lost)" }
        ));
    });
    lines.sort_by_key(|line| line.to_lowercase());
    let heading = match lines.len() {
        0 => "Nobody is playing.".into(),
        1 => "1 player:".into(),
        count => format!("{count} players:"),
    };
    world.tell(call.actor, heading + &lines.concat());
    Ok(())
}
