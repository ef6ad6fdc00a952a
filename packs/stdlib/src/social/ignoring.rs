use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{AnyPlayer, Ignores};

use super::account_name;
use crate::places::sight;

#[derive(Relation, Serialize, Deserialize)]
#[data(private)]
struct Ignoring;

pub fn register(pack: &mut Pack) {
    pack.relation::<Ignoring>();
    pack.function(|world, Ignores { listener, speaker }| Ok(ignores(world, listener, speaker)));
    pack.typed_command("ignore [<player>]", ignore).private();
}

pub fn ignores(world: &World, listener: Entity, speaker: Entity) -> bool {
    world.get_link::<Ignoring>(listener, speaker).is_some() && !sight::is_staff(world, speaker)
}

fn ignore(world: &mut World, actor: Entity, other: Option<AnyPlayer>) -> Outcome {
    let Some(AnyPlayer(other)) = other else {
        let names: Vec<_> =
            world.targets::<Ignoring>(actor).iter().map(|&it| account_name(world, it)).collect();
        world.tell(
            actor,
            msg!(world, "ignore-list", count = names.len(), names = world.list_of(&names)),
        );
        return Ok(());
    };
    let name = account_name(world, other);
    if world.unlink::<Ignoring>(actor, other) {
        world.tell(actor, msg!(world, "ignore-stop", name));
        return Ok(());
    }
    if other == actor || sight::is_staff(world, other) {
        return refuse(msg!(world, "ignore-cannot"));
    }
    world.tell(actor, msg!(world, "ignore-start", name));
    world.link(actor, Ignoring, other)
}
