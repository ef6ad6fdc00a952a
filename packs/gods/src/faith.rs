//! Who follows which god, and in what favor. What a prayer is answered with is a tree.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Description, Find, NameOf, Scope, ScoreShown};

const CHANGE_OF_FAITH: &str = "gods:change";
const MOST_FAVOR: u32 = 100;

/// Its `Description` has its name and its terms.
#[derive(Component, Serialize, Deserialize)]
#[data(reserved)]
struct God {
    /// The favor that a boon costs.
    boon_cost: u32,
    /// How long a new follower must wait to turn to another.
    loyalty: Duration,
}

#[derive(Relation, Serialize, Deserialize)]
#[data(exclusive)]
struct Worships {
    favor: u32,
}

/// A follower asks for a boon. If a tree refuses, no favor is spent.
#[derive(Event, Serialize, Deserialize)]
#[data(cancellable)]
struct Prayed {
    god: Entity,
    follower: Entity,
}

pub fn register(pack: &mut Pack) {
    pack.component::<God>();
    pack.relation::<Worships>();
    pack.event::<Prayed>();
    pack.on(add_to_score);
    pack.command("pray", pray);
}

/// The terms of somebody's god, if it is the one that has such terms.
pub fn terms<T: Component>(world: &World, follower: Entity) -> Option<T> {
    world.get(world.target::<Worships>(follower)?)
}

fn faith(world: &World, follower: Entity) -> Option<(Entity, u32)> {
    let god = world.target::<Worships>(follower)?;
    Some((god, world.get_link::<Worships>(follower, god)?.favor))
}

/// Words from somebody's god, in which `{target}` is the god.
pub fn omen(world: &mut World, follower: Entity, text: Text) -> Outcome {
    let Some((god, _)) = faith(world, follower) else { return Ok(()) };
    let text = text.in_style(Color::Magenta);
    world.call(Act::new(follower, text).target(god).to_others(""))
}

pub fn reward(world: &mut World, follower: Entity, more: u32, why: Text) -> Outcome {
    let Some((god, favor)) = faith(world, follower).filter(|it| it.1 < MOST_FAVOR) else {
        return Ok(());
    };
    let favor = favor.saturating_add(more).min(MOST_FAVOR);
    omen(world, follower, why.plain(format!(" {}", msg!(world, "favor-gained", favor))))?;
    world.link(follower, Worships { favor }, god)
}

/// Says whether there was enough.
pub fn spend(world: &mut World, follower: Entity, cost: u32) -> Outcome<bool> {
    match faith(world, follower).and_then(|(god, favor)| Some((god, favor.checked_sub(cost)?))) {
        Some((god, favor)) => world.link(follower, Worships { favor }, god).map(|()| true),
        None => Ok(false),
    }
}

fn pray(world: &mut World, call: &Call) -> Outcome {
    let (follower, gods) = (call.actor, world.query::<&God>().in_every_world().entities());
    let after_to = call.args.split_once(' ').filter(|it| words!(world, "input-to").contains(it.0));
    let typed = after_to.map_or(&*call.args, |it| it.1);
    let wants_list = typed.is_empty() || words!(world, "input-list").contains(typed);
    let wants_nobody = words!(world, "input-nobody").contains(typed);
    match (typed, faith(world, follower)) {
        ("", Some((god, favor))) => ask_boon(world, follower, god, favor),
        _ if wants_list => {
            for (_, Description { name, long, .. }) in world.query::<&Description>().among(gods) {
                world.tell(
                    follower,
                    Text::new()
                        .styled(Color::Magenta, name)
                        .plain(format!(": {}", long.trim_end())),
                );
            }
            world.tell(follower, msg!(world, "list-footer"));
            Ok(())
        }
        (_, None) if wants_nobody => refuse(msg!(world, "leave-nobody")),
        (_, Some((god, _))) if wants_nobody => {
            check_free(world, follower)?;
            omen(world, follower, msg!(world, "leave"))?;
            world.unlink::<Worships>(follower, god);
            Ok(())
        }
        (name, old) => {
            let query = Find::new(follower, name).within(Scope::Among(gods));
            let god = world.call(query.or_say(msg!(world, "no-such-god")).one())?[0];
            if let Some((_, favor)) = old.filter(|it| it.0 == god) {
                return ask_boon(world, follower, god, favor);
            }
            check_free(world, follower)?;
            let loyalty = world.get::<God>(god).map(|it| it.loyalty).unwrap_or_default();
            world.start_cooldown(follower, CHANGE_OF_FAITH, loyalty)?;
            world.link(follower, Worships { favor: 0 }, god)?;
            omen(world, follower, msg!(world, "follow"))
        }
    }
}

/// Otherwise a god's ban could be shed for as long as it was in the way.
fn check_free(world: &World, follower: Entity) -> Outcome {
    if world.has_tag(follower, "fighting") {
        return refuse(msg!(world, "change-in-fight"));
    }
    if !world.cooldown(follower, CHANGE_OF_FAITH).is_zero() {
        return refuse(msg!(world, "change-too-soon"));
    }
    Ok(())
}

fn ask_boon(world: &mut World, follower: Entity, god: Entity, favor: u32) -> Outcome {
    let cost = world.get::<God>(god).or_refuse(msg!(world, "boon-no-god"))?.boon_cost;
    if !spend(world, follower, cost)? {
        return refuse(msg!(world, "boon-too-dear", cost, favor));
    }
    world.call(Act::new(follower, msg!(world, "pray")).target(god))?;
    world.emit(Prayed { god, follower }).map(drop)
}

fn add_to_score(world: &mut World, score: &mut Event<ScoreShown>) -> Outcome {
    if let Some((god, favor)) = faith(world, score.player) {
        let name = world.call(NameOf { entity: god })?;
        score.extra.push(msg!(world, "score", god = name, favor));
    }
    Ok(())
}
