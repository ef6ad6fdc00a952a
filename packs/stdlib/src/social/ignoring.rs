use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{AnyPlayer, Ignores};

use super::account_name;
use crate::{language::listed, places::sight};

#[derive(Relation, Serialize, Deserialize)]
#[data(private)]
struct Ignoring;

pub fn register(pack: &mut Pack) {
    pack.relation::<Ignoring>();
    pack.function(|world, Ignores { listener, speaker }| Ok(ignores(world, listener, speaker)));
    pack.typed_command("ignore [<player>]", ignore)
        .private()
        .help("Stops a player's speech, mail and gifts from reaching you, or lets them again.");
}

pub fn ignores(world: &World, listener: Entity, speaker: Entity) -> bool {
    world.get_link::<Ignoring>(listener, speaker).is_some() && !sight::is_staff(world, speaker)
}

fn ignore(world: &mut World, actor: Entity, other: Option<AnyPlayer>) -> Outcome {
    let Some(AnyPlayer(other)) = other else {
        let names: Vec<_> =
            world.targets::<Ignoring>(actor).iter().map(|&it| account_name(world, it)).collect();
        let whom = if names.is_empty() { "nobody".into() } else { listed(&names) };
        world.tell(actor, format!("You are ignoring {whom}."));
        return Ok(());
    };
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
