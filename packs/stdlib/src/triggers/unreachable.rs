//! Warns of verbs that no player can reach, since something else has their word.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Channel, Room, Verbs};

use super::verbs::{LONGEST, MOST_WORDS, goes_after, goes_first, is_well_formed};
use crate::{
    language::{filler, words_for},
    places::exits::all_exits,
    social::socials,
};

pub fn register(pack: &mut Pack) {
    pack.on(check_verbs);
}

fn check_verbs(world: &mut World, checked: &mut Event<DataChecked>) -> Outcome {
    let entity = checked.entity;
    let verbs = world.get::<Verbs>(entity).filter(|_| checked.component == "stdlib:Verbs");
    for verb in verbs.unwrap_or_default().words {
        let why = obstacle(world, entity, &verb);
        checked
            .problems
            .extend(why.map(|why| format!("the verb {verb:?} cannot be reached: {why}")));
    }
    Ok(())
}

fn obstacle(world: &World, owner: Entity, verb: &str) -> Option<String> {
    let filler = filler(world);
    if !is_well_formed(&filler, verb) {
        return Some(format!(
            "a verb starts with a letter, and has 1 to {MOST_WORDS} words in up to {LONGEST} bytes"
        ));
    }
    let words = filler.without(verb);
    let (word, is_bare) = (words[0].as_str(), words.len() == 1 && world.has::<Room>(owner));
    if let Some(command) = world.command_for(word) {
        let (pack, name) = command.split_once(':')?;
        let is_shared = pack == "stdlib" && (goes_first(world, word) || goes_after(world, word));
        // `look THING` is never refused.
        let is_reached = is_shared && !is_bare && (name != "look" || words.len() > 1);
        return (!is_reached).then(|| format!("`{word}` runs the command `{name}`"));
    }
    let mut channels = world.query::<&Channel>().in_every_world().iter();
    if channels.any(|(_, it)| words_for(world, "channel", &it.name).contains(word)) {
        Some(format!("`{word}` is a channel"))
    } else if all_exits(world, owner).iter().any(|(exit, _)| fold(&exit.name) == word) {
        Some(format!("`{word}` is an exit of the room"))
    } else {
        let (_, name) = socials::starting_with(world, word).filter(|_| is_bare)?;
        Some(format!("`{word}` alone is the social `{name}`"))
    }
}
