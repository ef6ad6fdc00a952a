//! A pack's messages as Fluent source, for an owner to copy from.

use std::collections::{BTreeMap, BTreeSet};

use fluent_syntax::{
    ast::{Entry, Resource},
    parser,
    serializer::serialize,
};
use mudhost_wire::Locales;

use crate::{
    ENGLISH,
    layers::{Layers, sources},
    messages::source_of,
};

/// One message or term, with the wording that the game uses for its value and each attribute.
pub struct Listed {
    /// The pack's lines of `#`, for translators. It may be empty.
    pub comment: String,
    pub source: String,
}

/// In the order of their ids, and without those that only the pack's library has.
pub fn list(pack: &str, locales: &Locales) -> Vec<Listed> {
    let (files, mut problems) = (sources(pack, &vec![], locales), BTreeSet::new());
    let mut layers = Layers::read(&files, &mut problems);
    layers.drop_malformed(&mut problems);
    let chosen = layers.chosen();
    let is_translation = locales.language.split('-').next() != Some(ENGLISH);
    let untranslated: BTreeSet<_> = (chosen.iter().map(|it| it.candidate))
        .filter(|it| is_translation && it.file.language == ENGLISH)
        .filter_map(|it| it.wording.key.split('.').next())
        .collect();

    // A file that gives no wording may be one that is too deeply nested to parse.
    let is_readable = |text| !mudhost_messages::parse(text).0.is_empty();
    let readable = files.iter().filter(|it| !it.is_owners && is_readable(&it.text));
    let mut comments = BTreeMap::new();
    for entry in readable.flat_map(|file| entries(&file.text)) {
        if let Entry::Message(message) = entry {
            comments.extend(message.comment.map(|it| (message.id.name, it.content)));
        }
    }
    let source = source_of(&chosen);
    let listed = entries(&source).into_iter().filter_map(|entry| {
        let id = match &entry {
            Entry::Message(it) if mudhost_messages::is_mark(it.id.name) => return None,
            Entry::Message(it) => Some(it.id.name),
            _ => None,
        };
        let note = id.filter(|id| untranslated.contains(id)).map(|_| "Not translated.");
        let lines = id.and_then(|id| comments.get(id)).into_iter().flatten().copied().chain(note);
        let comment = lines.map(|line| format!("# {line}\n")).collect();
        Some(Listed { comment, source: serialize(&Resource { body: vec![entry] }) })
    });
    listed.collect()
}

fn entries(text: &str) -> Vec<Entry<&str>> {
    parser::parse(text).unwrap_or_else(|(most, _)| most).body
}
