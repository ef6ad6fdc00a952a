//! Warns of verbs that no player can reach, since something else has their word.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Channel, Room, Verbs};

use super::verbs::{AFTER, BEFORE, LONGEST, MOST_WORDS, is_well_formed, plain};
use crate::{places::exits::all_exits, social::socials};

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
    if !is_well_formed(verb) {
        return Some(format!(
            "a verb starts with a letter, and has 1 to {MOST_WORDS} words in up to {LONGEST} bytes"
        ));
    }
    let words = plain(verb);
    let (word, is_bare) = (words[0].as_str(), words.len() == 1 && world.has::<Room>(owner));
    if let Some(command) = world.command_for(word) {
        let (pack, name) = command.split_once(':')?;
        let is_shared = pack == "stdlib" && (BEFORE.contains(&word) || AFTER.contains(&word));
        // `look THING` is never refused.
        let is_reached = is_shared && !is_bare && words != ["look"];
        return (!is_reached).then(|| format!("`{word}` runs the command `{name}`"));
    }
    if world.query::<&Channel>().in_every_world().find(|_, it| it.name == word).is_some() {
        Some(format!("`{word}` is a channel"))
    } else if all_exits(world, owner).iter().any(|(exit, _)| exit.name.to_lowercase() == word) {
        Some(format!("`{word}` is an exit of the room"))
    } else {
        let social = socials::starting_with(world, word).filter(|_| is_bare)?;
        Some(format!("`{word}` alone is the social `{}`", social.name))
    }
}
