//! An old game's help entries. They come after the game's own pages.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{ADD_TOPICS, ReadStyles};

use super::has_level;

/// An imported help entry. Its text is apart, so that a search reads only these.
#[derive(Component, Serialize, Deserialize)]
#[data(reserved, yields)]
struct HelpEntry {
    /// In lower case.
    #[data(not_empty)]
    keywords: Vec<String>,
    /// The least that may read it. From 31 on, only the staff may.
    #[data(default)]
    level: u32,
}

/// What a `HelpEntry` says.
#[derive(Component, Serialize, Deserialize)]
#[data(reserved, yields)]
struct HelpText {
    /// With the markup of `Styled`.
    text: String,
}

pub fn register(pack: &mut Pack) {
    pack.component::<HelpEntry>();
    pack.component::<HelpText>();
    pack.on(add_old_help).after(ADD_TOPICS).after("classic-rpg:explain");
}

fn add_old_help(world: &mut World, asked: &mut Event<HelpAsked>) -> Outcome {
    // tbaMUD joins the words of a keyword with hyphens.
    let spelled = |words: &str| fold(words).replace(' ', "-");
    let wanted = spelled(&asked.topic);
    if wanted.is_empty() {
        return Ok(());
    }
    let mut fitting = Vec::new();
    world.query::<&HelpEntry>().in_every_world().for_each(|entity, entry| {
        let keyword =
            entry.keywords.iter().map(|it| spelled(it)).filter(|it| it.starts_with(&wanted)).min();
        if let Some(keyword) = keyword.filter(|_| has_level(world, asked.player, entry.level)) {
            fitting.push((keyword, entry.keywords.join(" "), entity));
        }
    });
    let first = fitting.into_iter().min().filter(|it| it.0 == wanted || asked.pages.is_empty());
    let Some((title, text)) = first.and_then(|it| Some((it.1, world.get::<HelpText>(it.2)?.text)))
    else {
        return Ok(());
    };
    let mut page = match asked.pages.is_empty() {
        true => Text::new(),
        false => msg!(world, "help-of-old-game").plain("\n"),
    };
    page.push(Style::PLAIN.bold(), title.to_uppercase() + "\n");
    page.append(&world.call(ReadStyles { marked: text })?);
    asked.pages.push(page);
    Ok(())
}
