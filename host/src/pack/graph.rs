//! `mudhost pack graph`: load order, dependencies and overrides.

use mudhost_config::{Config, Folder};

use crate::{Result, output::say};

pub fn graph(folder: &Folder, config: &Config) -> Result<()> {
    let game = mudhost_engine::check(folder, config);
    for (position, pack) in game.packs.iter().enumerate() {
        let earlier = &game.packs[..position];
        say(format_args!("{}. {pack}", position + 1));
        for needed in &pack.manifest.dependencies {
            let is_there = earlier.iter().any(|it| it.manifest.name() == needed.name);
            let note = match (needed.optional, is_there) {
                (false, _) => "",
                (true, true) => " (optional)",
                (true, false) => " (optional, absent)",
            };
            say(format_args!("     needs {} {}{note}", needed.name, needed.versions));
        }
        for word in &pack.words {
            if let Some(other) = earlier.iter().rfind(|it| it.words.contains(word)) {
                say(format_args!("     overrides `{word}` of {}", other.manifest.name()));
            }
        }
    }
    if game.packs.is_empty() {
        say("No pack loads.");
    }
    let disabled = config.packs.disabled.iter().chain(&game.disabled);
    disabled.for_each(|name| say(format_args!("Disabled: {name}")));
    game.errors.iter().for_each(|error| say(format_args!("Problem: {error}")));
    if game.errors.is_empty() {
        Ok(())
    } else {
        Err("the graph leaves out what does not load".into())
    }
}
