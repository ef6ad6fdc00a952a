//! Using things. What then happens is in data.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Charges, Find, ItemUsed, Openable, Position, Scope, Targeted};

use crate::{
    language::{after_word, find, find_one, refuse_with, split_at_word},
    needed,
    places::{operate, sight},
    triggers::{set_off, verbs},
};

/// The default of `Targeted.prompt`, which stands for the message.
const USUAL_PROMPT: &str = "On what?";

#[derive(Question, Serialize, Deserialize)]
struct WhichTarget {
    item: Entity,
}

/// Uses up one of an item's `Charges`, and gives how many are left. Fails if there is none.
#[derive(Node, Serialize, Deserialize)]
#[data(returns = u32, safe)]
struct UseCharge {
    /// The item.
    #[data(builders(own))]
    item: Entity,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Charges>();
    pack.component::<Targeted>();
    pack.event::<ItemUsed>();
    pack.command("use", |world, call| use_or_verb(world, call, "use", None));
    pack.command("eat", |world, call| use_or_verb(world, call, "eat", Some("food")));
    pack.command("drink", |world, call| use_or_verb(world, call, "drink", Some("drink")));
    pack.question(target_named);
    pack.function(use_charge);
}

fn use_or_verb(world: &mut World, call: &Call, verb: &str, tag: Option<&str>) -> Outcome {
    // `use lever to pull`, which is what a client's button sends, in any language.
    if call.word == "use"
        && let Some((thing, offered)) = call.args.split_once(" to ")
        && verbs::offer(world, call.actor, &format!("{offered} {thing}"))?
    {
        return Ok(());
    }
    verbs::beside(world, call, |world, call| use_thing(world, call, verb, tag))
}

fn use_thing(world: &mut World, call: &Call, verb: &str, tag: Option<&str>) -> Outcome {
    let (user, typed) = (call.actor, needed(call, msg!(world, "use-what", verb))?);
    let typed = after_word(typed, &words!(world, "input-from")).unwrap_or(typed);
    let (item, target) = split_at_word(typed, &words!(world, "input-use-on"))
        .map_or((typed.into(), None), |it| (it.0, Some(it.1)));
    // One's own potion before the one on the floor.
    let item = find_one(world, Find::new(user, &item).within(Scope::Carried))
        .or_else(|_| find_one(world, Find::new(user, &item)))?;
    if tag.is_some_and(|tag| !world.has_tag(item, tag)) {
        return refuse(msg!(world, "use-inedible", verb));
    }
    if !world.handles::<ItemUsed>(item) {
        return match target.and_then(|it| lock_for(world, user, item, &it)) {
            Some(lock) => operate(world, user, lock, "unlock"),
            None => refuse_with(world, user, msg!(world, "use-cannot"), item),
        };
    }
    // A tree never waits, so what it will need is asked for first.
    match (target.map(|it| find_one(world, Find::new(user, &it))).transpose()?, world.get(item)) {
        (None, Some(Targeted { prompt })) => {
            let prompt =
                if prompt == USUAL_PROMPT { msg!(world, "use-on-what").into() } else { prompt };
            world.ask(user, format!("{prompt} "), WhichTarget { item })
        }
        (target, _) => set_off(world, user, item, ItemUsed { item, user, target }),
    }
}

/// What is named, if an item is its key.
fn lock_for(world: &World, user: Entity, item: Entity, typed: &str) -> Option<Entity> {
    let fits = |&lock: &Entity| {
        world
            .get::<Openable>(lock)
            .and_then(|it| it.key)
            .is_some_and(|key| key == item || world.is_a(item, key))
    };
    find(world, Find::new(user, &format!("all.{typed}"))).ok()?.into_iter().find(fits)
}

fn target_named(world: &mut World, answer: Answer<WhichTarget>) -> Outcome {
    let Answer { player: user, line, question: WhichTarget { item }, .. } = answer;
    let used = world.attempt(|world| {
        let is_at_hand = world.target::<Position>(item) == Some(user)
            || sight::seen_by(world, user).contains(&item);
        if line.is_empty() || !is_at_hand {
            return refuse(msg!(world, "never-mind"));
        }
        let target = Some(find_one(world, Find::new(user, &line))?);
        set_off(world, user, item, ItemUsed { item, user, target })
    });
    // A refusal of the answer itself would ask again.
    match used {
        Err(Stop::Refusal(reason)) => world.tell(user, reason),
        other => other?,
    }
    Ok(())
}

fn use_charge(world: &mut World, UseCharge { item }: UseCharge) -> Outcome<u32> {
    let left = world.get::<Charges>(item).and_then(|charges| charges.left.checked_sub(1));
    let left = left.or_refuse(msg!(world, "used-up"))?;
    world.insert(item, Charges { left }).map(|()| left)
}
