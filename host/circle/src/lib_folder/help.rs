//! Help entries: a line of keywords, the text, and `#` with the least level.

use std::collections::BTreeSet;

use super::{
    Reader,
    cursor::{Cursor, numbers},
};
use crate::write::entry::Entry;

/// Twice what tbaMUD shows.
const LONGEST_ENTRY: usize = 64 << 10;

impl Reader<'_> {
    pub(super) fn help(&mut self) -> Vec<String> {
        let (mut entries, mut keys) = (Vec::new(), BTreeSet::new());
        for path in self.indexed(&self.path("text/help"), "hlp") {
            let text = self.text(&path).unwrap_or_default();
            let mut cursor = Cursor::new(&text);
            while let Some(first) =
                std::iter::from_fn(|| cursor.raw()).find(|it| !it.trim().is_empty())
            {
                if first.starts_with('$') {
                    break;
                }
                let (at, mut body, mut level) = (cursor.line, String::new(), None);
                while let Some(line) = cursor.raw() {
                    if let Some(rest) = line.strip_prefix('#') {
                        level = Some(numbers(rest).first().map_or(0, |&it| it.clamp(0, 1000)));
                        break;
                    }
                    body.extend([line, "\n"]);
                }
                let (keywords, body) =
                    (self.help_keywords(first), self.colored(body.trim_start_matches('\n')));
                let is_whole = !keywords.is_empty()
                    && !body.trim().is_empty()
                    && body.len() + first.len() <= LONGEST_ENTRY;
                // Without its level, an entry for the staff would be shown to all.
                let Some(level) = level.filter(|_| is_whole) else {
                    self.note_line(
                        "help entries that are empty, unfinished or over 64 KiB",
                        &path,
                        at,
                    );
                    continue;
                };
                let mut entry =
                    Entry::new("entity", &free_key("help", &keywords[0], at, &mut keys));
                entry.words("HelpEntry.keywords", &keywords);
                entry.set("HelpEntry.level", level);
                entry.text("HelpText.text", &body);
                entries.push(entry.0);
            }
        }
        entries
    }

    /// Words, and phrases in quotes.
    fn help_keywords(&self, line: &str) -> Vec<String> {
        let line = self.prose.line(line).to_lowercase();
        let parts = line.split('"').enumerate();
        let words = parts.flat_map(|(at, part)| part.split(move |it| it == ' ' && at % 2 == 0));
        words.map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect()
    }
}

/// Such as `help-tides`, with a number from `spare` on if that is taken.
pub fn free_key(sort: &str, word: &str, spare: usize, taken: &mut BTreeSet<String>) -> String {
    let parts = word.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let key: String = [sort]
        .into_iter()
        .chain(parts.take(4).flat_map(|it| ["-", &it[..it.len().min(12)]]))
        .collect();
    let mut keys =
        [key.clone()].into_iter().chain((spare..).map(|number| format!("{key}-{number}")));
    keys.find(|it| taken.insert(it.clone())).unwrap_or_default()
}
