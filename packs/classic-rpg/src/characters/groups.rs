//! Players who fight together and share what it earns.

use mudhost_classic_rpg_types::InGroup;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Find, Health, Ignores, Relay, Scope, Speaking};

use crate::{
    combat::is_player,
    telling::{name, refuse_about},
};

const LARGEST: usize = 8;

/// From a character to an entity that stands for its group.
#[derive(Relation, Serialize, Deserialize)]
#[data(exclusive)]
struct MemberOf;

#[derive(Relation, Serialize, Deserialize)]
struct Invites;

pub fn register(pack: &mut Pack) {
    pack.relation::<MemberOf>();
    pack.relation::<Invites>();
    pack.function(|world, InGroup { entity, with }| {
        let group = companions(world, entity);
        crate::holds(with.map_or(!group.is_empty(), |other| group.contains(&other)))
    });
    pack.on(leave_with_player);
    pack.command("group", group);
    pack.typed_command("ungroup", ungroup).yields();
    pack.typed_command("gtell <words>", tell).private();
}

/// The whole group, the character included; or nobody.
pub fn companions(world: &World, player: Entity) -> Vec<Entity> {
    world.target::<MemberOf>(player).map_or_else(Vec::new, |group| world.sources::<MemberOf>(group))
}

fn group(world: &mut World, call: &Call) -> Outcome {
    let (actor, members) = (call.actor, companions(world, call.actor));
    let leaves = words!(world, "input-leave").contains(&call.args);
    match &*call.args {
        typed if members.is_empty() && (leaves || typed.is_empty()) => {
            refuse(msg!(world, "group-none-yet"))
        }
        _ if leaves => leave(world, actor),
        "" => {
            for (member, Health { current, max, .. }) in world.query::<&Health>().among(members) {
                world.tell(
                    actor,
                    format!("{}: {}/{}", name(world, member), current.ceil(), max.ceil()),
                );
            }
            Ok(())
        }
        typed => {
            let other =
                world.call(Find::new(actor, typed).within(Scope::Room).creatures().one())?[0];
            match other {
                _ if other == actor || !is_player(world, other) => {
                    refuse(msg!(world, "group-only-players"))
                }
                _ if members.contains(&other) => {
                    refuse_about(world, actor, msg!(world, "group-already"), other)
                }
                _ if world.unlink::<Invites>(other, actor) => join(world, actor, other),
                _ if world.call(Ignores { listener: other, speaker: actor })? => {
                    refuse_about(world, actor, msg!(world, "group-ignored"), other)
                }
                _ => {
                    let invitation =
                        Act::new(actor, msg!(world, "group-invite")).target(other).to_others("");
                    let asked = invitation.to_target(msg!(world, "group-invited"));
                    world.call(asked.words(name(world, actor).to_lowercase()))?;
                    world.link(actor, Invites, other)
                }
            }
        }
    }
}

fn ungroup(world: &mut World, actor: Entity) -> Outcome {
    world.target::<MemberOf>(actor).or_refuse(msg!(world, "group-none"))?;
    leave(world, actor)
}

fn join(world: &mut World, newcomer: Entity, host: Entity) -> Outcome {
    if companions(world, host).len() >= LARGEST {
        return refuse(msg!(world, "group-full", count = LARGEST));
    }
    leave(world, newcomer)?;
    let main = world.main_world();
    let group =
        world.target::<MemberOf>(host).map_or_else(|| world.within(main, |it| it.spawn(())), Ok)?;
    world.link(host, MemberOf, group)?;
    tell_group(world, host, msg!(world, "group-joins", name = name(world, newcomer)));
    world.tell(newcomer, msg!(world, "group-you-join", name = name(world, host)));
    world.link(newcomer, MemberOf, group)
}

fn leave(world: &mut World, player: Entity) -> Outcome {
    let Some(group) = world.target::<MemberOf>(player) else { return Ok(()) };
    world.unlink::<MemberOf>(player, group);
    world.tell(player, msg!(world, "group-you-leave"));
    let rest = world.sources::<MemberOf>(group);
    rest.iter()
        .for_each(|&it| world.tell(it, msg!(world, "group-leaves", name = name(world, player))));
    if rest.len() < 2 { world.destroy(group) } else { Ok(()) }
}

fn leave_with_player(world: &mut World, gone: &mut Event<PlayerDisconnected>) -> Outcome {
    if gone.departure.leaves_play() {
        for invited in world.targets::<Invites>(gone.player) {
            world.unlink::<Invites>(gone.player, invited);
        }
        leave(world, gone.player)?;
    }
    Ok(())
}

fn tell_group(world: &mut World, member: Entity, text: Text) {
    companions(world, member).into_iter().for_each(|it| world.tell(it, &text));
}

fn tell(world: &mut World, speaker: Entity, words: String) -> Outcome {
    world.target::<MemberOf>(speaker).or_refuse(msg!(world, "group-none"))?;
    let Some(Speaking { how, words, .. }) =
        world.emit(Speaking { speaker, how: "group".into(), words })?
    else {
        return Ok(());
    };
    let text = msg!(world, "group-says", name = name(world, speaker), words);
    let listeners = companions(world, speaker);
    world.call(Relay { speaker, listeners, channel: how, text, is_personal: true })
}
