//! Warns of verbs and exits that no player can reach, since something else has their word.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Channel, Room, Verbs};

use super::verbs::{LONGEST, MOST_WORDS, goes_after, goes_first, is_well_formed};
use crate::{
    language::{filler, first_word, words_for},
    places::{
        directions::{DIRECTIONS, direction_named, exit_spellings},
        exits::all_exits,
    },
    social::{YIELDS, socials},
};

pub fn register(pack: &mut Pack) {
    pack.on(check_verbs);
    pack.on(check_exits);
}

fn check_exits(world: &mut World, checked: &mut Event<DataChecked>) -> Outcome {
    if checked.component == "stdlib:Room" {
        let exits = all_exits(world, checked.entity);
        // Such an exit works, and a game from before this warning must still pass its check.
        checked.notes.extend(exits.iter().filter_map(|it| exit_problem(world, &it.0.name)));
    }
    Ok(())
}

/// Why typing an exit's name does not take it.
pub fn exit_problem(world: &World, name: &str) -> Option<String> {
    if direction_named(world, name).is_some() {
        return None;
    }
    let spellings = exit_spellings(world, name);
    let rivals: Vec<_> = spellings.iter().map(|it| rival_of(world, it)).collect::<Option<_>>()?;
    let (word, command) = rivals.first()?;
    Some(format!(
        "the exit {name:?} can be taken only with `go {name}`: `{word}` runs the command \
         `{command}`; give the exit another name"
    ))
}

/// The first word of an exit's name and the command that it runs, unless that takes exits.
fn rival_of(world: &World, exit: &str) -> Option<(String, String)> {
    let (word, rest) = first_word(exit);
    let command = world.command_for(&word)?;
    let (_, name) = command.split_once(':')?;
    let is_direction = DIRECTIONS.iter().any(|it| it.name == name) && !rest.is_empty();
    (!is_direction && name != "go" && (name, &*word) != ("inventory", "in"))
        .then(|| (word, name.into()))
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
    let mut channels = world.query::<&Channel>().without_tag(YIELDS).in_every_world().iter();
    if channels.any(|(_, it)| words_for(world, "channel", &it.name).contains(word)) {
        Some(format!("`{word}` is a channel"))
    } else if all_exits(world, owner).iter().any(|(exit, _)| fold(&exit.name) == word) {
        Some(format!("`{word}` is an exit of the room"))
    } else {
        let (_, name) = socials::starting_with(world, word).filter(|_| is_bare)?;
        Some(format!("`{word}` alone is the social `{name}`"))
    }
}
