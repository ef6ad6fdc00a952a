use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Find, Following, Item, Position, Scope, Unseen};

use crate::{
    holds,
    language::{act, find_one, refuse_with},
    social::ignoring::ignores,
};

/// Makes somebody walk wherever another does. Fails if they do already, or if that is not allowed.
#[derive(Node, Serialize, Deserialize)]
#[data(yields, safe)]
struct Follow {
    /// Who follows.
    #[data(builders(own))]
    entity: Entity,
    /// Whom.
    leader: Entity,
}

/// Makes somebody stop following. Fails if they follow nobody.
#[derive(Node, Serialize, Deserialize)]
#[data(yields, safe)]
struct StopFollowing {
    /// Who stops.
    entity: Entity,
}

/// Gives whom somebody follows. Fails if that is nobody.
#[derive(Node, Serialize, Deserialize)]
#[data(returns = Entity, yields, reads_only)]
struct LeaderOf {
    /// Who follows.
    entity: Entity,
}

/// Lists those who follow somebody.
#[derive(Node, Serialize, Deserialize)]
#[data(returns = Vec<Entity>, yields, reads_only)]
struct Followers {
    /// Who leads.
    leader: Entity,
}

pub fn register(pack: &mut Pack) {
    pack.relation::<Following>();
    pack.command("follow", follow);
    pack.command("lose", lose);
    pack.on(part_ways);
    pack.function(|world, Follow { entity, leader }| {
        let are_placed = [entity, leader].iter().all(|&it| world.target::<Position>(it).is_some());
        let is_new = world.target::<Following>(entity) != Some(leader);
        holds(are_placed && is_new && objection(world, entity, leader).is_none())?;
        start(world, entity, leader)
    });
    pack.function(|world, StopFollowing { entity }| stop(world, entity, leader_of(world, entity)?));
    pack.function(|world, LeaderOf { entity }| leader_of(world, entity));
    pack.function(|world, Followers { leader }| {
        let mut followers = world.sources::<Following>(leader);
        followers.retain(|&it| !world.has::<Unseen>(it));
        Ok(followers)
    });
}

fn leader_of(world: &World, follower: Entity) -> Outcome<Entity> {
    world.target::<Following>(follower).map_or_else(fail, Ok)
}

fn follow(world: &mut World, call: &Call) -> Outcome {
    let actor = call.actor;
    let leader = match &*call.args {
        "" => actor,
        words => find_one(world, Find::new(actor, words).within(Scope::Room).creatures())?,
    };
    if leader == actor {
        let old = world.target::<Following>(actor).or_refuse(msg!(world, "follow-nobody"))?;
        return stop(world, actor, old);
    }
    match objection(world, actor, leader) {
        Some(why) => refuse_with(world, actor, why, leader),
        None => start(world, actor, leader),
    }
}

/// With `{item}` for the leader.
fn objection(world: &World, follower: Entity, leader: Entity) -> Option<Text> {
    let mut leaders = std::iter::successors(Some(leader), |&it| world.target::<Following>(it));
    if world.has::<Item>(leader) {
        Some(msg!(world, "follow-thing"))
    } else if ignores(world, leader, follower) {
        Some(msg!(world, "follow-unwanted"))
    } else if leaders.any(|it| it == follower) {
        Some(msg!(world, "follow-circle"))
    } else {
        None
    }
}

fn start(world: &mut World, actor: Entity, leader: Entity) -> Outcome {
    world.link(actor, Following, leader)?;
    act(world, Act::new(actor, msg!(world, "follow-start")).target(leader))
}

fn stop(world: &mut World, follower: Entity, leader: Entity) -> Outcome {
    world.unlink::<Following>(follower, leader);
    act(world, Act::new(follower, msg!(world, "follow-stop")).target(leader).to_others(""))
}

fn lose(world: &mut World, call: &Call) -> Outcome {
    let followers = Scope::Among(world.sources::<Following>(call.actor));
    let query = Find::new(call.actor, needed!(world, call, "lose-whom")?).within(followers);
    let follower = find_one(world, query.or_say(msg!(world, "lose-nobody")))?;
    stop(world, follower, call.actor)
}

fn part_ways(world: &mut World, gone: &mut Event<PlayerDisconnected>) -> Outcome {
    let player = gone.player;
    if gone.departure.leaves_play() {
        world
            .targets::<Following>(player)
            .into_iter()
            .try_for_each(|it| stop(world, player, it))?;
        world
            .sources::<Following>(player)
            .into_iter()
            .try_for_each(|it| stop(world, it, player))?;
    }
    Ok(())
}
