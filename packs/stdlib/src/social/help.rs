//! Help topics from data.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{ADD_TOPICS, HelpTopic};

use super::socials;
use crate::{
    language::{capitalized, spellings},
    places::sight::is_staff,
};

const FOR_BUILDERS: &str = "for-builders";

pub fn register(pack: &mut Pack) {
    pack.component::<HelpTopic>();
    pack.handler(ADD_TOPICS, add_topics);
}

/// Those for builders come last, so that they take no name from a topic for players.
fn open_to(world: &World, player: Entity) -> Vec<HelpTopic> {
    let mut topics: Vec<_> = world.query::<&HelpTopic>().in_every_world().collect();
    topics.retain(|it| is_staff(world, player) || !world.has_tag(it.0, FOR_BUILDERS));
    topics
        .sort_by_cached_key(|(it, topic)| (world.has_tag(*it, FOR_BUILDERS), topic.names.clone()));
    topics.into_iter().map(|(_, topic)| topic).collect()
}

fn add_topics(world: &mut World, asked: &mut Event<HelpAsked>) -> Outcome {
    let topics = open_to(world, asked.player);
    let wanted = fold(&asked.topic);
    if wanted.is_empty() || words!(world, "input-topics").contains(&wanted) {
        let names: Vec<_> = topics.iter().map(|topic| topic.names[0].as_str()).collect();
        let names = Text::new().styled(Color::Cyan, names.join(", "));
        asked.pages.push(msg!(world, "help-topics", names));
        return Ok(());
    }
    let named = |fits: &dyn Fn(&str) -> bool| {
        topics
            .iter()
            .find(|it| it.names.iter().flat_map(|name| spellings(name)).any(|name| fits(&name)))
    };
    let by_prefix = || named(&|name| name.starts_with(&wanted)).filter(|_| asked.pages.is_empty());
    if let Some(HelpTopic { names, text }) = named(&|name| name == wanted).or_else(by_prefix) {
        let title = Text::new().styled(Style::PLAIN.bold(), capitalized(world, &names[0]));
        asked.pages.push(title.plain("\n").plain(text.trim_end()).with_commands());
    }
    if asked.pages.is_empty() {
        asked.pages.extend(socials::help_on(world, &wanted));
    }
    for HelpTopic { names, text } in &topics {
        let all = Vec::from_iter(spellings(&format!("{} {text}", names.join(" ")))).join(" ");
        if wanted.split_whitespace().all(|word| all.contains(word)) {
            asked.mentions.push(names[0].clone());
        }
    }
    Ok(())
}
