//! Music, for execution trees.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{PlayMusic, Position, Room, StopMusic};

pub fn register(pack: &mut Pack) {
    pack.function(|world, PlayMusic { to, name, volume }| {
        for listener in listeners(world, to) {
            world.signal(listener, Music::new(&name).volume(volume));
        }
        Ok(())
    });
    pack.function(|world, StopMusic { to }| {
        for listener in listeners(world, to) {
            world.signal(listener, MusicEnd);
        }
        Ok(())
    });
}

fn listeners(world: &World, to: Entity) -> Vec<Entity> {
    if world.has::<Room>(to) { world.sources::<Position>(to) } else { vec![to] }
}
