//! Finds text that is from no catalogue. In the pseudo-language, that is all that is in ASCII.
//!
//! A world's own prose is in ASCII too, so each clause of it is known beforehand. Clauses are compared
//! whole, so a sentence in a pack's code is found even if every word of it is also in a data file.

use std::{
    collections::{BTreeMap, HashSet},
    fs,
    path::Path,
};

use toml::Value;

use super::terminal::is_wide;

/// Fields that players read, even where they hold a single word.
const NAMES: [&str; 2] = ["name", "plural"];
/// Tables whose keys players read.
const LISTED: [&str; 2] = ["topics", "exits"];
/// They are keys of `exits` too, but are shown in the game's language.
const DIRECTIONS: &str =
    "north east south west up down northeast northwest southeast southwest in out";
/// It stands for the wide letters that the grammar adds to a word of the prose.
const ENDING: char = '+';

#[derive(Default)]
pub struct Prose {
    clauses: HashSet<String>,
    /// They are set into sentences, with another article or none.
    names: HashSet<String>,
    verbs: HashSet<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Clause,
    Name,
    Verb,
}

impl Prose {
    /// That of every data file in a game folder, with the names and the clauses that it has from elsewhere.
    pub fn read(game: &Path, names: &[&str], others: &[&str]) -> Self {
        let mut prose = Self::default();
        for file in walkdir::WalkDir::new(game.join("packs")).into_iter().flatten() {
            if file.path().extension().is_some_and(|it| it == "toml") {
                let data = fs::read_to_string(file.path()).unwrap().parse().unwrap();
                prose.gather("", &Value::Table(data));
            }
        }
        prose.names.extend(names.iter().map(|name| name.to_lowercase()));
        prose.clauses.extend(others.iter().flat_map(|it| clauses(it)));
        for phrases in [&mut prose.names, &mut prose.verbs] {
            *phrases = phrases.iter().flat_map(|it| inflected(it)).collect();
        }
        prose
    }

    fn gather(&mut self, field: &str, value: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.gather(field, item)),
            Value::Table(table) if !table.contains_key("HelpTopic") || is_for_players(value) => {
                for (key, value) in table {
                    if LISTED.contains(&field) && !DIRECTIONS.split(' ').any(|it| it == key) {
                        self.clauses.extend(key.split(' ').take(1).flat_map(clauses));
                    }
                    self.gather(key, value);
                }
            }
            Value::String(verb) if field == "verb" => self.verbs.extend(clauses(verb)),
            Value::String(name) if NAMES.contains(&field) => {
                for name in clauses(name) {
                    let bare = ["a ", "an ", "some ", "the "].map(|it| name.strip_prefix(it));
                    for bare in bare.into_iter().flatten() {
                        self.names.insert(bare.into());
                        // The grammar replaces the whole last word of `roe deer`.
                        self.names.extend(bare.rsplit_once(' ').map(|it| it.0.into()));
                    }
                    self.names.insert(name);
                }
            }
            // Any other single word is a key.
            Value::String(text) if text.contains([' ', '.', '!']) || field == "names" => {
                for part in text.split_inclusive(['}', ']']) {
                    let (words, mark) = part.split_at(part.find(['{', '[']).unwrap_or(part.len()));
                    self.clauses.extend(clauses(words));
                    self.verbs.extend(clauses(mark).into_iter().filter(|_| mark.starts_with('[')));
                }
            }
            _ => {}
        }
    }

    /// Each run of ASCII that is neither prose nor part of the line that it answers, with an example.
    pub fn leaks(&self, exchanges: &[(String, String)]) -> BTreeMap<String, String> {
        let mut leaks = BTreeMap::new();
        for (typed, told) in HashSet::<_>::from_iter(exchanges) {
            let echo = format!(" {} ", clauses(typed).join(" "));
            for line in told.lines() {
                // A prompt's `{view.field}` is typed the same in every language.
                let parts = line.split_inclusive('}').map(|it| it.split('{').next().unwrap());
                let shown = if typed == "help prompt" { parts.collect() } else { line.to_string() };
                for run in clauses(&shown) {
                    let words: Vec<_> = run.split(' ').collect();
                    if !echo.contains(&format!(" {run} ")) && !self.explains(&words, None) {
                        leaks.insert(run, format!("`{typed}` gave: {line}"));
                    }
                }
            }
        }
        leaks
    }

    /// Whether words are a clause, or clauses with names and verbs between them, as marks make.
    fn explains(&self, words: &[&str], last: Option<Piece>) -> bool {
        let kinds = [
            (Piece::Clause, &self.clauses),
            (Piece::Name, &self.names),
            (Piece::Verb, &self.verbs),
        ];
        words.is_empty()
            || (1..=words.len()).rev().any(|count| {
                let start = words[..count].join(" ");
                kinds.iter().any(|&(kind, known)| {
                    Some(kind) != last
                        && known.contains(&start)
                        && self.explains(&words[count..], Some(kind))
                })
            })
    }
}

fn is_for_players(entry: &Value) -> bool {
    !entry.get("tags").is_some_and(|tags| tags.to_string().contains("for-builders"))
}

/// The phrase as it is, and with each of its words given an ending, as `wolf` is in `wo+`.
fn inflected(phrase: &str) -> Vec<String> {
    let ends = phrase.match_indices(' ').map(|it| it.0).chain([phrase.len()]);
    let stems = ends.flat_map(|end| (end.saturating_sub(3)..=end).map(move |stem| (stem, end)));
    let forms = stems.map(|(stem, end)| format!("{}{ENDING}{}", &phrase[..stem], &phrase[end..]));
    forms.chain([phrase.into()]).collect()
}

/// The runs of ASCII words, in lower case. All but a single space ends one.
fn clauses(text: &str) -> Vec<String> {
    let mut kept = String::new();
    for letter in text.chars() {
        match kept.chars().last() {
            Some('a'..='z') if is_wide(letter) => kept.push(ENDING),
            Some(ENDING) if is_wide(letter) => {}
            _ if letter.is_ascii_alphabetic() || letter == ' ' => {
                kept.push(letter.to_ascii_lowercase())
            }
            _ => kept.push_str("  "),
        }
    }
    kept.split("  ").map(str::trim).filter(|run| !run.is_empty()).map(Into::into).collect()
}
