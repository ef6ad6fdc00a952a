//! An old game's socials, in its own words, which its triggers listen for. One takes the place of a
//! stock social of its name, and gives way to every other use of the word.

use mudhost_diku_types::OldSocial;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, Find, Health, Item, OfferToVerbs, Posture, ReadStyles, Social, Speaking,
};

use super::has_level;

/// On an actor only inside [`is_command`].
const PROBING: &str = "diku-probing";

/// What an `OldSocial` tells its user, the others and its target, with CircleMUD's `$` codes: when
/// it is used alone, at somebody, on oneself, on a part of somebody, and on an item.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(default)]
#[data(reserved, yields)]
struct OldSocialTexts {
    alone: String,
    alone_others: String,
    at: String,
    at_others: String,
    at_target: String,
    not_found: String,
    own: String,
    own_others: String,
    part: String,
    part_others: String,
    part_target: String,
    item: String,
    item_others: String,
}

pub fn register(pack: &mut Pack) {
    pack.component::<OldSocial>();
    pack.component::<OldSocialTexts>();
    pack.on(take_social).priority(Priority::Low).before("stdlib:gesture");
    pack.on(take_short_social).priority(Priority::Lowest);
    pack.command("socials", list);
}

/// Those that an actor may use, in the order for abbreviations.
fn starting_with(world: &World, actor: Entity, word: &str) -> Vec<(Entity, OldSocial)> {
    let mut all: Vec<_> = world.query::<&OldSocial>().in_every_world().collect();
    all.retain(|it| it.1.name.starts_with(word) && has_level(world, actor, it.1.level));
    all.sort_by(|a, b| (&a.1.sort_as, &a.1.name).cmp(&(&b.1.sort_as, &b.1.name)));
    all
}

fn take_social(world: &mut World, typed: &mut Event<CommandUnknown>) -> Outcome {
    let old = starting_with(world, typed.player, &typed.word);
    if old.is_empty() || world.has_tag(typed.player, PROBING) {
        return Ok(());
    }
    let socials = world.query::<&Social>().in_every_world().iter();
    let usual =
        socials.filter(|it| it.1.name.starts_with(&typed.word)).min_by_key(|it| it.1.name.clone());
    let is_stock =
        |social| world.get::<Key>(social).is_some_and(|it| it.key.starts_with("stdlib:"));
    if usual.as_ref().is_some_and(|it| !is_stock(it.0)) {
        return Ok(());
    }
    let named = |name: &str| old.iter().find(|it| it.1.name == name);
    let meant = named(&typed.word).or_else(|| named(&usual?.1.name));
    meant.map_or(Ok(()), |social| gesture(world, typed, social))
}

fn take_short_social(world: &mut World, typed: &mut Event<CommandUnknown>) -> Outcome {
    if world.untag(typed.player, PROBING) {
        typed.cancel();
        return Ok(());
    }
    match starting_with(world, typed.player, &typed.word).first() {
        Some(social) if !is_command(world, typed.player, &typed.word) => {
            gesture(world, typed, social)
        }
        _ => Ok(()),
    }
}

/// A command that yields would lose its word to an abbreviation, as `sit` would to `sitar`. So the
/// word is tried, and undone, while `take_short_social` takes every word and thus claims none.
fn is_command(world: &mut World, actor: Entity, word: &str) -> bool {
    let mut is_command = false;
    let _: Outcome = world.attempt(|world| {
        world.tag(actor, PROBING)?;
        is_command = world.perform(actor, word).is_err() || world.has_tag(actor, PROBING);
        fail()
    });
    is_command
}

fn gesture(
    world: &mut World,
    typed: &mut Event<CommandUnknown>,
    (entity, social): &(Entity, OldSocial),
) -> Outcome {
    typed.cancel();
    let actor = typed.player;
    if world.call(OfferToVerbs { actor, line: format!("{} {}", typed.word, typed.args) })? {
        return Ok(());
    }
    if position(world, actor) < social.position {
        return refuse(msg!(world, "social-position"));
    }
    let texts = world.get::<OldSocialTexts>(*entity).unwrap_or_default();
    let (mut act, [own, others, target]) = scene(world, actor, &typed.args, &texts)?;
    if act.target.is_some_and(|it| position(world, it) < social.target_position) {
        return refuse(msg!(world, "social-target-position"));
    }
    // The part is the player's own words, so handlers may change or stop it.
    let words = format!("{} {}", social.name, act.words).trim_end().into();
    let Some(Speaking { words, .. }) =
        world.emit(Speaking { speaker: actor, how: "social".into(), words })?
    else {
        return Ok(());
    };
    act.words = words.split_once(' ').unwrap_or_default().1.into();
    let [own, others, target] = [own, others, target].map(|it| sentence(world, it, &act));
    (act.text, act.to_actor, act.to_target) = (others?, Some(own?), Some(target?));
    world.call(act.social())
}

/// With the texts for the actor, the others and the target.
fn scene<'t>(
    world: &mut World,
    actor: Entity,
    typed: &str,
    texts: &'t OldSocialTexts,
) -> Outcome<(Act, [&'t str; 3])> {
    let mut act = Act::new(actor, "");
    if typed.is_empty() || texts.at.is_empty() {
        return Ok((act, [&texts.alone, &texts.alone_others, ""]));
    }
    let mut find = |words: &str| {
        world.attempt(|world| Ok(world.call(Find::new(actor, words).creatures().one())?[0]))
    };
    let (found, part) = match (find(typed), typed.split_once(' ')) {
        (Err(_), Some((name, part))) if !texts.part.is_empty() => {
            (find(name), part.split_whitespace().next())
        }
        (found, _) => (found, None),
    };
    let found = match found {
        Err(Stop::Refusal(_)) if !texts.not_found.is_empty() && !texts.not_found.contains('$') => {
            return refuse(world.call(ReadStyles { marked: texts.not_found.clone() })?);
        }
        found => found?,
    };
    Ok(match part {
        _ if found == actor && texts.own.is_empty() => {
            return refuse(msg!(world, "social-not-on-that"));
        }
        _ if found == actor => (act, [&texts.own, &texts.own_others, ""]),
        _ if world.has::<Item>(found) || !world.has::<Health>(found) => match &*texts.item {
            "" => return refuse(msg!(world, "social-not-on-that")),
            own => (act.item(found), [own, &texts.item_others, ""]),
        },
        Some(part) => {
            act.words = part.into();
            (act.target(found), [&texts.part, &texts.part_others, &texts.part_target])
        }
        None => (act.target(found), [&texts.at, &texts.at_others, &texts.at_target]),
    })
}

fn position(world: &World, entity: Entity) -> u32 {
    match Posture::of(world, entity) {
        Posture::Sleeping => 4,
        Posture::Resting => 5,
        Posture::Sitting => 6,
        Posture::Standing if world.has_tag(entity, "fighting") => 7,
        Posture::Standing => 8,
    }
}

/// With the marks of an [`Act`] for CircleMUD's codes. Brackets stay as they are.
fn sentence(world: &mut World, coded: &str, act: &Act) -> Outcome<Text> {
    let mut text = Text::new();
    for (style, span) in world.call(ReadStyles { marked: coded.into() })?.spans() {
        let mut letters = span.chars();
        let mut plain = String::new();
        let flush = |text: &mut Text, plain: &mut String| {
            let words = Text::new().styled(style, std::mem::take(plain));
            text.append(&Text::from_encoded(words.without_marks().into()));
        };
        while let Some(letter) = letters.next() {
            let Some(code) = (letter == '$').then(|| letters.next()).flatten() else {
                plain.push(letter);
                continue;
            };
            let who =
                if code.is_ascii_uppercase() && act.target.is_some() { "target" } else { "actor" };
            let mark = match code.to_ascii_lowercase() {
                'n' => format!("{{{who}}}"),
                'e' => format!("{{{who}.they}}"),
                'm' => format!("{{{who}.them}}"),
                's' => format!("{{{who}.their}}"),
                'p' | 'o' if act.item.is_some() => "{item}".into(),
                't' => "{words}".into(),
                '$' => "$".into(),
                _ => String::new(),
            };
            flush(&mut text, &mut plain);
            text.push(style, mark);
        }
        flush(&mut text, &mut plain);
    }
    Ok(text)
}

fn list(world: &mut World, call: &Call) -> Outcome {
    world.call_replaced(&call.args)?;
    let mut names: Vec<_> =
        starting_with(world, call.actor, "").into_iter().map(|it| it.1.name).collect();
    let listed: Vec<_> =
        world.query::<&Social>().in_every_world().iter().map(|it| it.1.name).collect();
    names.retain(|it| !listed.contains(it));
    names.sort();
    if !names.is_empty() {
        world.tell(call.actor, Text::new().styled(Color::Cyan, names.join(" ")));
    }
    Ok(())
}
