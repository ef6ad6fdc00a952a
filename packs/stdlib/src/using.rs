//! Using things and talking to them. What then happens is in data.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Charges, ItemUsed, TalkedTo, Targeted};

use crate::names::{in_sight, name, subject, within_reach};

#[derive(Question, Serialize, Deserialize)]
struct WhichTarget {
    item: Entity,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Charges>();
    pack.component::<Targeted>();
    pack.event::<ItemUsed>();
    pack.event::<TalkedTo>();
    pack.command("use", use_thing).usage("use THING [on TARGET]").help("Uses something.");
    pack.command("talk", talk).usage("talk to SOMEBODY").help("Talks to somebody.");
    pack.question(target_named);
}

fn use_thing(world: &mut World, call: &Call) -> Outcome {
    let (user, typed) = (call.actor, call.args.to_lowercase());
    if typed.is_empty() {
        return refuse("Use what?");
    }
    let (item, target) =
        typed.split_once(" on ").map_or((&*typed, None), |(item, target)| (item, Some(target)));
    let item = in_sight(world, user, item)?;
    if !world.handles::<ItemUsed>(item) {
        return refuse(format!("You can't think how to use {}.", name(world, item)));
    }
    // A tree never waits, so what it will need is asked for first.
    match (target.map(|target| in_sight(world, user, target)).transpose()?, world.get(item)) {
        (None, Some(Targeted { prompt })) => {
            world.ask(user, format!("{prompt} "), WhichTarget { item })
        }
        (target, _) => world.emit(ItemUsed { item, user, target }).map(drop),
    }
}

fn target_named(world: &mut World, answer: Answer<WhichTarget>) -> Outcome {
    let Answer { player: user, line, question: WhichTarget { item }, .. } = answer;
    let used = world.attempt(|world| {
        if line.is_empty() || !within_reach(world, user).contains(&item) {
            return refuse("Never mind.");
        }
        let target = Some(in_sight(world, user, &line)?);
        world.emit(ItemUsed { item, user, target }).map(drop)
    });
    // A refusal of the answer itself would ask again.
    match used {
        Err(Stop::Refusal(reason)) => world.tell(user, reason),
        other => other?,
    }
    Ok(())
}

fn talk(world: &mut World, call: &Call) -> Outcome {
    if call.args.is_empty() {
        return refuse("Talk to whom?");
    }
    let (listener, speaker) = (in_sight(world, call.actor, &call.args)?, call.actor);
    if !world.handles::<TalkedTo>(listener) {
        return refuse(format!("{} does not answer.", subject(world, listener)));
    }
    world.emit(TalkedTo { listener, speaker }).map(drop)
}
