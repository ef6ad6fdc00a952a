use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::Ignores;

use super::{account_name, character_named};
use crate::{language::listed, places::sight};

#[derive(Relation, Serialize, Deserialize)]
#[data(private)]
struct Ignoring;

pub fn register(pack: &mut Pack) {
    pack.relation::<Ignoring>();
    pack.function(|world, Ignores { listener, speaker }| Ok(ignores(world, listener, speaker)));
    pack.command("ignore", ignore)
        .private()
        .usage("ignore [PLAYER]")
        .help("Stops a player's speech, mail and gifts from reaching you, or lets them again.");
}

pub fn ignores(world: &World, listener: Entity, speaker: Entity) -> bool {
    world.get_link::<Ignoring>(listener, speaker).is_some() && !sight::is_staff(world, speaker)
}

fn ignore(world: &mut World, call: &Call) -> Outcome {
    let actor = call.actor;
    if call.args.is_empty() {
        let names: Vec<_> =
            world.targets::<Ignoring>(actor).iter().map(|&it| account_name(world, it)).collect();
        let whom = if names.is_empty() { "nobody".into() } else { listed(&names) };
        world.tell(actor, format!("You are ignoring {whom}."));
        return Ok(());
    }
    let other = character_named(world, &call.args)?;
    let name = account_name(world, other);
    if world.unlink::<Ignoring>(actor, other) {
        world.tell(actor, format!("You will hear {name} again."));
        return Ok(());
    }
    if other == actor || sight::is_staff(world, other) {
        return refuse("You can't ignore yourself, or the staff.");
    }
    world.tell(actor, format!("You are ignoring {name}. Type the same again to stop."));
    world.link(actor, Ignoring, other)
}
