//! `mudhost messages`: finds the message that an owner wants to reword. It loads no library.

use std::collections::BTreeSet;

use mudhost_config::{Config, Folder, text_file};
use mudhost_content::folder::pack_home;
use mudhost_language::{
    ENGLISH, HOST, Locales, WEB, files,
    listing::{self, Listed},
};
use mudhost_text::fold;

use crate::{Result, deploy::packs_in, output::say};

/// `typed` is words to look for, after a pack's name if it starts with one.
pub fn messages(folder: &Folder, config: &Config, typed: &[String]) -> Result<()> {
    let installed = packs_in(folder);
    let homes: Vec<_> = installed.iter().map(|it| (it.as_str(), pack_home(folder, it))).collect();
    let locales = files::find(folder, &config.game.language, &homes, text_file::read).locales;
    let others = installed.iter().map(String::as_str).filter(|&it| it != WEB);
    let all: Vec<_> = [HOST, WEB].into_iter().chain(others).collect();

    let first = typed.first().map(|it| it.replace('_', "-"));
    let named = all.iter().copied().find(|&it| first.as_deref() == Some(it));
    let phrase = typed[usize::from(named.is_some())..].join(" ");
    let words: Vec<_> = phrase.split_whitespace().map(fold).collect();
    let has_words = |message: &Listed| {
        let source = fold(&message.source);
        words.iter().all(|word| source.contains(word))
    };
    // A translator knows a message by its English.
    let english = Locales { language: ENGLISH.into(), ..locales.clone() };
    let mut groups = Vec::new();
    for pack in all.iter().filter(|&&it| named.is_none_or(|named| named == it)) {
        let mut found = listing::list(pack, &locales);
        let in_english = listing::list(pack, &english).into_iter().filter(has_words);
        let ids: BTreeSet<_> = in_english.map(|it| id_of(&it).to_owned()).collect();
        found.retain(|it| has_words(it) || ids.contains(id_of(it)));
        if !found.is_empty() {
            let found: Vec<_> = found.into_iter().map(|it| it.comment + &it.source).collect();
            let file = format!("locales/{}/{pack}.ftl", locales.language);
            groups.push(format!("### To reword one, copy it to {file}\n\n{}", found.join("\n")));
        }
    }
    if groups.is_empty() {
        return Err(match named {
            Some(pack) if words.is_empty() => format!("packs/{pack}/locales/ has no messages"),
            Some(pack) => format!("no message of {pack} has the words {phrase:?}; try fewer"),
            None => format!(
                "no message has the words {phrase:?}; try fewer, or one of these: {}",
                all.join(", ")
            ),
        }
        .into());
    }
    say(groups.join("\n").trim_end());
    Ok(())
}

fn id_of(message: &Listed) -> &str {
    message.source.split(' ').next().unwrap_or_default()
}
