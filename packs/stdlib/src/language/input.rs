//! What the catalogue says that players may type.

use mudhost_pack_api::{Fallback, prelude::*};

use super::{
    is_whole_name,
    rules::{is_same, rules},
    typed::{Filler, Vocabulary, without_particle},
};

pub fn filler(world: &World) -> Filler {
    Filler::new(&words!(world, "input-filler"))
}

pub fn vocabulary(world: &World) -> Vocabulary {
    let (ordinals, numbers) = (words!(world, "input-ordinals"), words!(world, "input-numbers"));
    Vocabulary::new(filler(world), &words!(world, "input-all"), &ordinals, &numbers)
}

/// The fewest letters by which the last part of a compound is found, in a language that has those.
pub fn shortest_last_part(world: &World) -> Option<usize> {
    msg!(world, "input-compounds").to_string().trim().parse().ok().filter(|&it| it > 0)
}

/// The words for something that data names by a key, such as the social `smile`. The key is
/// understood in every language, so that trees can perform it.
pub fn words_for(world: &World, kind: &str, key: &str) -> Words {
    let own = world.translate(&format!("{kind}-{key}.words"), &[]).filter(|it| !it.is_empty());
    // Each is typed as a line's first word, so a space is as good as a comma.
    let own = own.map(|it| it.to_string().replace(char::is_whitespace, ","));
    Words::new(own.as_deref().unwrap_or(key).into(), key.into())
}

/// How a key of some kind is shown. One that the catalogue lacks is shown as it is.
pub fn label(world: &World, kind: &str, key: &str) -> String {
    world.translate(&format!("{kind}-{key}"), &[]).map_or_else(|| key.into(), Into::into)
}

/// Runs a command without its particle, or the other command that it makes: `put cap on`.
pub fn with_particles(
    world: &mut World,
    call: &Call,
    name: &str,
    command: impl FnOnce(&mut World, &Call) -> Outcome,
) -> Outcome {
    let tables = [Fallback::IfMissing, Fallback::Always].into_iter();
    let found = tables.filter(|_| call.args.contains(' ')).find_map(|fallback| {
        let table = world.translate_with(fallback, "input-particles", &[])?.to_string();
        rules(&table).find_map(|(typed, meant)| {
            let (_, particle) = typed.split_once(' ').filter(|it| is_same(it.0, name))?;
            Some((fold(meant), without_particle(&call.args, particle.trim())?))
        })
    });
    match found.filter(|_| !is_whole_name(world, call.actor, &call.args)) {
        None => command(world, call),
        Some((meant, object)) if meant == name => {
            let mut call = call.clone();
            call.args = object.into();
            command(world, &call)
        }
        Some((meant, object)) => world.perform(call.actor, &format!("{meant} {object}")),
    }
}
