//! Gestures, and exits with names of their own: words that data makes into commands.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Find, Social, Walk};

use super::cleared;
use crate::{
    language::{act, capitalized, find_one},
    places::exits::known_exits,
    triggers::verbs,
};

pub fn register(pack: &mut Pack) {
    pack.component::<Social>();
    pack.on(take_named_exit).priority(Priority::High);
    pack.on(gesture).priority(Priority::Low);
    pack.command("socials", list).help("Lists the gestures, such as `wave` and `bow ann`.");
}

fn all(world: &World) -> Vec<Social> {
    let mut socials =
        Vec::from_iter(world.query::<&Social>().in_every_world().iter().map(|it| it.1));
    socials.sort_by(|a, b| a.name.cmp(&b.name));
    socials
}

/// In order of name, so a word in full comes before any that it starts.
pub fn starting_with(world: &World, word: &str) -> Option<Social> {
    all(world).into_iter().find(|it| it.name.starts_with(word))
}

fn take_named_exit(world: &mut World, typed: &mut Event<CommandUnknown>) -> Outcome {
    let exits = known_exits(world, typed.player);
    let Some(exit) = exits.into_iter().find(|exit| exit.name.to_lowercase() == typed.word) else {
        return Ok(());
    };
    typed.cancel();
    world.call(Walk { entity: typed.player, exit: exit.name })
}

fn gesture(world: &mut World, typed: &mut Event<CommandUnknown>) -> Outcome {
    let Some(social) = starting_with(world, &typed.word) else { return Ok(()) };
    typed.cancel();
    let actor = typed.player;
    if verbs::offer(world, actor, &format!("{} {}", typed.word, typed.args))? {
        return Ok(());
    }
    let gesture = match &*typed.args {
        "" if social.alone.is_empty() => {
            return refuse(format!("{} whom?", capitalized(&social.name)));
        }
        "" => Act::new(actor, social.alone),
        whom => {
            Act::new(actor, social.at).target(find_one(world, Find::new(actor, whom).creatures())?)
        }
    };
    cleared(world, actor, "social", &social.name)?.map_or(Ok(()), |_| act(world, gesture.social()))
}

fn list(world: &mut World, call: &Call) -> Outcome {
    let names: Vec<_> = all(world).into_iter().map(|social| social.name).collect();
    let heading = Text::from("Type one alone, or with somebody's name:\n");
    world.tell(call.actor, heading.styled(Color::Cyan, names.join(" ")));
    Ok(())
}
