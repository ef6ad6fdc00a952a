//! A room's title and description, as handlers would have somebody see them.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Description, RoomShown};

pub fn register(pack: &mut Pack) {
    pack.event::<RoomShown>();
}

pub fn shown(world: &mut World, viewer: Entity, room: Entity) -> Outcome<RoomShown> {
    ask_handlers(world, viewer, room, false)
}

/// All else that handlers do is undone, or a builder's room could harm whoever reads its name on a
/// map.
fn ask_handlers(
    world: &mut World,
    viewer: Entity,
    room: Entity,
    is_title_only: bool,
) -> Outcome<RoomShown> {
    let Description { name: title, long: description, .. } = world.get(room).unwrap_or_default();
    let mut shown = fail();
    let _undone: Outcome = world.attempt(|world| {
        shown = world.emit(RoomShown { viewer, room, title, description, is_title_only });
        fail()
    });
    let shown = shown?.map_or_else(fail, Ok)?;
    // It stands in lists, such as a neighbour's exits.
    Ok(RoomShown { title: shown.title.replace('\n', " "), ..shown })
}

pub fn title(world: &mut World, viewer: Entity, room: Entity) -> Outcome<String> {
    let title = ask_handlers(world, viewer, room, true)?.title;
    Ok(if title.is_empty() { crate::language::something(world) } else { title })
}
