//! What a player who is not standing may type.
//!
//! A sleeper may use only what is listed, so a pack that knows nothing of sleep needs no change.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{AllowedAsleep, Channel, Posture, TalkedTo};

use super::postures::{STAND, is_asleep, is_standing, word_for};
use crate::{
    language::{first_word, refuse_with, spellings, words_for},
    places::directions::direction_named,
    preferences,
};

const MIND_POSTURE: Handler<LineTyped> = Handler::new("mind_posture");

/// This pack's commands that neither touch the room nor tell of it.
const ALLOWED: &str = "stand sit rest sleep wake score inventory equipment gold who whoami users \
    areas toggle display save clear commands credits tell reply channels mail receive ignore alias \
    unalias socials pronouns describe bug typo idea history news motd afk title whois queue stop \
    gossip grats nogossip nograts";

pub fn register(pack: &mut Pack) {
    pack.component::<AllowedAsleep>();
    // Attached only to those who are down. It is last, to see each line that an alias makes.
    pack.handler(MIND_POSTURE, mind_posture).manual().priority(Priority::Lowest);
    pack.on_change(watch_lines);
    pack.on(let_sleepers_lie).priority(Priority::Highest).reads_only();
}

fn watch_lines(world: &mut World, change: Change<Posture>) -> Outcome {
    match change.entity {
        other if !world.has::<Account>(other) => Ok(()),
        player if is_standing(world, player) => world.detach(MIND_POSTURE, player),
        player => world.attach(MIND_POSTURE, Attach::to(player)),
    }
}

fn let_sleepers_lie(world: &mut World, talk: &mut Event<TalkedTo>) -> Outcome {
    if is_asleep(world, talk.listener) {
        return refuse_with(world, talk.speaker, msg!(world, "asleep-other"), talk.listener);
    }
    Ok(())
}

fn mind_posture(world: &mut World, typed: &mut Event<LineTyped>) -> Outcome {
    let (word, args) = first_word(&typed.line);
    // It knows no command that yields.
    let command = world.command_for(&word);
    let is_bare = args.is_empty() || words!(world, "input-up").contains(args);
    let is_asleep = is_asleep(world, typed.player);
    let is_getting_up = means(world, &word, "stand") || is_asleep && means(world, &word, "wake");
    if command.is_none() && is_bare && is_getting_up {
        // No verb, exit or social of that name may keep a player on the floor.
        typed.line = STAND.into();
    } else if is_asleep && !is_allowed(world, &word, command.as_deref()) {
        let is_move =
            command.as_deref() == Some("stdlib:go") || direction_named(world, &word).is_some();
        let command = word_for(world, "wake");
        return refuse(if is_move {
            msg!(world, "go-asleep", command)
        } else {
            msg!(world, "asleep", command)
        });
    }
    Ok(())
}

fn means(world: &World, word: &str, command: &str) -> bool {
    let words = words_for(world, "command", command);
    let is_begun = spellings(words.first()).any(|it| it.starts_with(&fold(word)));
    words.contains(word) || is_begun && word.chars().count() > 1
}

fn is_allowed(world: &World, word: &str, command: Option<&str>) -> bool {
    if word.is_empty() || word.starts_with('@') || word.contains(":@") {
        return true;
    }
    let added = world.query::<&AllowedAsleep>().in_every_world().iter();
    let added: Vec<_> = added.flat_map(|(_, it)| it.commands).collect();
    let own = ALLOWED.split_whitespace().map(|name| ("stdlib", name));
    let mut allowed = own.chain(added.iter().filter_map(|it| it.split_once(':')));
    if let Some((pack, name)) = command.and_then(|it| it.split_once(':')) {
        // By name alone, since a pack that replaces `score` still shows a score.
        return pack == "host" || allowed.any(|it| it.1 == name);
    }
    let is_called = |(pack, name): (&str, &str)| {
        name == word || world.words(&format!("{pack}:command-{name}.words")).contains(word)
    };
    let mut channels = world.query::<&Channel>().in_every_world().iter();
    channels.any(|(_, it)| words_for(world, "channel", &it.name).contains(word))
        || preferences::is_word(world, word)
        || allowed.any(is_called)
}
