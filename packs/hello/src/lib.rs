//! The smallest pack. Change the greeting, run `mudhost build`, and type `hello` again.

use mudhost_pack_api::prelude::*;

fn register(pack: &mut Pack) {
    pack.command("hello", hello).help("Says hello from the hello pack.");
}

fn hello(world: &mut World, call: &Call) -> Outcome {
    world.tell(call.actor, "Hello from the hello pack.");
    Ok(())
}

export_pack!(register);
