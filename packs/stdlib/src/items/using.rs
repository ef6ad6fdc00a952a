//! Using things. What then happens is in data.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Charges, Find, Fuel, ItemUsed, LiquidContainer, Openable, Position, Scope, Targeted,
};

use super::lights;
use crate::{
    language::{
        after_word, find, find_one, find_such, is_whole_name, name, refuse_with, split_at_word,
        with_any_alike, within_reach,
    },
    liquids::{drinking, pouring},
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
    verbs::beside(world, call, |world, call| {
        let (user, typed) = (call.actor, call.args.as_str());
        let is_pouring = words!(world, "input-pour").contains(&call.word);
        let is_lighting = words!(world, "input-light").contains(&call.word);
        let is_plain = |&it: &Entity| !world.handles::<ItemUsed>(it);
        if verb == "drink"
            && let Some(source) = drinking::source_named(world, user, typed)
        {
            with_any_alike(world, user, (typed, source), |world, it| {
                drinking::drink(world, user, it)
            })
        } else if is_pouring && let Some((from, into)) = pouring::meant(world, user, typed) {
            with_any_alike(world, user, (typed, from), |world, it| {
                pouring::pour(world, user, it, into.as_deref())
            })
        } else if is_lighting
            && let Some(light) = lights::unlit_named(world, user, typed).filter(is_plain)
        {
            lights::kindle(world, user, light)
        } else {
            use_thing(world, call, verb, tag)
        }
    })
}

/// One's own potion before the one on the floor.
pub fn thing_named(world: &World, user: Entity, typed: &str) -> Outcome<Entity> {
    let is_thing = |it| !world.has::<Account>(it);
    find_one(world, Find::new(user, typed).within(Scope::Carried))
        .or_else(|_| Ok(find_such(world, Find::new(user, typed).one(), &is_thing)?[0]))
}

fn use_thing(world: &mut World, call: &Call, verb: &str, tag: Option<&str>) -> Outcome {
    let (user, typed) = (call.actor, needed(call, msg!(world, "use-what", verb))?);
    let source = after_word(typed, &words!(world, "input-from"));
    let typed = source.filter(|_| !is_whole_name(world, user, typed)).unwrap_or(typed);
    let (what, target) = split_at_word(world, user, typed, &words!(world, "input-use-on"))
        .map_or((typed.into(), None), |it| (it.0, Some(it.1)));
    let item = thing_named(world, user, &what)?;
    with_any_alike(world, user, (&what, item), |world, item| {
        use_item(world, call, item, target.clone(), (verb, tag))
    })
}

fn use_item(
    world: &mut World,
    call: &Call,
    item: Entity,
    target: Option<String>,
    (verb, tag): (&str, Option<&str>),
) -> Outcome {
    let user = call.actor;
    if tag.is_some_and(|tag| !world.has_tag(item, tag)) {
        return refuse(msg!(world, "use-inedible", verb));
    }
    if !world.handles::<ItemUsed>(item) {
        return match target.and_then(|it| lock_for(world, user, item, &it)) {
            Some(lock) => operate(world, user, lock, "unlock"),
            None => use_plainly(world, call, verb, item),
        };
    }
    // A tree never waits, so what it will need is asked for first.
    match (target.map(|it| find_one(world, Find::new(user, &it))).transpose()?, world.get(item)) {
        (None, Some(Targeted { prompt })) => {
            let prompt =
                if prompt == USUAL_PROMPT { msg!(world, "use-on-what").into() } else { prompt };
            let prompt = Text::from(format!("{prompt} ")).choice(msg!(world, "choice-none"), "");
            let near = within_reach(world, user).into_iter().filter(|&it| it != item);
            let prompt = near.fold(prompt, |prompt, it| prompt.choice(name(world, it), it));
            world.ask(user, prompt, WhichTarget { item })
        }
        (target, _) => set_off(world, user, item, ItemUsed { item, user, target }),
    }
}

/// For a thing that has no tree.
fn use_plainly(world: &mut World, call: &Call, verb: &str, item: Entity) -> Outcome {
    let may_light = verb == "use" && !words!(world, "input-pour").contains(&call.word);
    let may_drink = may_light && !words!(world, "input-light").contains(&call.word);
    if may_light && world.has::<Fuel>(item) {
        lights::kindle(world, call.actor, item)
    } else if may_drink && world.has::<LiquidContainer>(item) {
        drinking::drink(world, call.actor, item)
    } else {
        refuse_with(world, call.actor, msg!(world, "use-cannot"), item)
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
