//! Socials, in CircleMUD's format and in tbaMUD's, whose entries start with `~`.

use std::collections::BTreeSet;

use super::{
    Reader,
    cursor::{Cursor, numbers},
    help::free_key,
};
use crate::write::entry::Entry;

/// The fields of `diku`'s `OldSocialTexts`, in the order of the file. CircleMUD has the first eight.
const TEXTS: [&str; 13] = [
    "alone",
    "alone_others",
    "at",
    "at_others",
    "at_target",
    "not_found",
    "own",
    "own_others",
    "part",
    "part_others",
    "part_target",
    "item",
    "item_others",
];
const RESTING: i64 = 5;
const LONGEST_LINE: usize = 2000;

impl Reader<'_> {
    pub(super) fn socials(&mut self) -> Vec<String> {
        let config = self.text(&self.path("etc/config")).unwrap_or_default().replace(' ', "");
        let (old, new) = (self.path("misc/socials"), self.path("misc/socials.new"));
        let is_old = !new.exists() || config.lines().any(|it| it == "use_new_socials=0");
        let path = if is_old { old } else { new };
        let text = self.text(&path).unwrap_or_default();
        let (mut cursor, mut entries) = (Cursor::new(&text), Vec::new());
        let (mut names, mut keys) = (BTreeSet::new(), BTreeSet::new());
        while let Some(header) = cursor.next().filter(|it| !it.starts_with('$')) {
            let at = cursor.line;
            let (name, rest) = header.trim().split_once([' ', '\t']).unwrap_or_default();
            let (name, sort_as, rest, count) =
                match name.strip_prefix('~').zip(rest.split_once(' ')) {
                    Some((name, (sort_as, rest))) => (name, sort_as, rest, TEXTS.len()),
                    None => (name, name, rest, 8),
                };
            let (name, mut texts) = (self.prose.line(name).to_lowercase(), Vec::new());
            let rules = match numbers(rest)[..] {
                [_, own, target, level, ..] if count == TEXTS.len() => Some((own, target, level)),
                [_, target, ..] if count == 8 => Some((RESTING, target, 0)),
                _ => None,
            };
            while rules.is_some() && texts.len() < count && (count > 8 || texts.get(2) != Some(&""))
            {
                let Some(line) = cursor.raw() else { break };
                texts.push(if line.starts_with('#') { "" } else { line.trim() });
            }
            // Some servers have added lines. An entry ends at a blank one.
            let is_more = |line: &str| {
                !line.trim().is_empty() && !line.starts_with('~') && line.trim() != "$"
            };
            let end = cursor.line;
            while let Some(line) = cursor.raw() {
                if !is_more(line) {
                    cursor.line -= 1;
                    break;
                }
            }
            let fits = !name.is_empty()
                && header.len() <= LONGEST_LINE
                && texts.iter().all(|it| it.len() <= LONGEST_LINE);
            let Some((own, target, level)) = rules.filter(|_| fits && names.insert(name.clone()))
            else {
                self.note_line("socials that are malformed, or whose name is taken", &path, at);
                continue;
            };
            if cursor.line > end {
                self.note_line("unknown lines at the end of a social", &path, end + 1);
            }
            let mut entry = Entry::new("entity", &free_key("social", &name, at, &mut keys));
            entry.text("OldSocial.name", &name);
            entry.text("OldSocial.sort_as", &self.prose.line(sort_as).to_lowercase());
            entry.set("OldSocial.level", level.clamp(0, 1000));
            entry.set("OldSocial.position", own.clamp(0, 8));
            entry.set("OldSocial.target_position", target.clamp(0, 8));
            for (field, text) in TEXTS.iter().zip(texts) {
                entry.text(&format!("OldSocialTexts.{field}"), &self.colored(text));
            }
            entries.push(entry.0);
        }
        entries
    }
}
