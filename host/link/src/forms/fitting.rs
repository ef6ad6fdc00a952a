//! Shares a line's words among the parts of a pattern, in time that is linear in their number.

use std::{num::IntErrorKind, ops::Range};

use mudhost_pack_api::abi::description::ArgumentSyntax as Syntax;

use super::pattern::Part;

pub struct Line<'l> {
    text: &'l str,
    /// Each with where it starts.
    words: Vec<(usize, &'l str)>,
    lower: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    Strict,
    /// A number or a choice takes any word, so that a wrong one can be named.
    Loose,
}

impl<'l> Line<'l> {
    pub fn new(text: &'l str) -> Self {
        let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
        let words = text.split_whitespace().map(|word| (start(word), word)).collect();
        Self { text, words, lower: text.split_whitespace().map(str::to_lowercase).collect() }
    }

    /// With the spaces that were typed between them.
    pub fn text(&self, words: Range<usize>) -> &'l str {
        let (start, last) = self.words[words.end - 1];
        &self.text[self.words[words.start].0..start + last.len()]
    }

    pub fn has_at(&self, position: usize, choices: &[String]) -> bool {
        self.lower.get(position).is_some_and(|word| choices.contains(word))
    }

    /// The words of each part, if the parts take up the whole line.
    pub fn fit(&self, parts: &[Part], strictness: Strictness) -> Option<Vec<Range<usize>>> {
        let count = self.words.len();
        // Whether the parts from the first index on fit the words from the second on.
        let mut fits = vec![vec![false; count + 1]; parts.len() + 1];
        fits[parts.len()][count] = true;
        for (index, part) in parts.iter().enumerate().rev() {
            for at in (0..count).rev() {
                let rest_fits = fits[index + 1][at + 1];
                fits[index][at] = match part {
                    Part::Word(choices) => rest_fits && self.has_at(at, choices),
                    _ if takes_several(part) => rest_fits || fits[index][at + 1],
                    Part::Argument { syntax, .. } => {
                        rest_fits
                            && (strictness == Strictness::Loose || suits(syntax, self.words[at].1))
                    }
                };
            }
        }
        let mut start = fits[0][0].then_some(0)?;
        let is_text = |it: &Part| matches!(it, Part::Argument { syntax: Syntax::Text, .. });
        let share = |(index, part): (usize, &Part)| {
            let mut ends = (start + 1..=count).filter(|&end| fits[index + 1][end]);
            // Text may hold any word of the pattern, so a name before it ends as soon as it can.
            let is_greedy =
                takes_several(part) && (is_text(part) || !parts[index..].iter().any(is_text));
            let end = if is_greedy { ends.next_back() } else { ends.next() }?;
            Some(std::mem::replace(&mut start, end)..end)
        };
        parts.iter().enumerate().map(share).collect()
    }
}

fn takes_several(part: &Part) -> bool {
    matches!(part, Part::Argument { syntax: Syntax::Text | Syntax::Name(_), .. })
}

/// A number that is out of range is still meant as one, and not as the start of a name.
fn suits(syntax: &Syntax, word: &str) -> bool {
    let is_numeric = |letter: char| letter.is_ascii_digit() || "+-.,".contains(letter);
    let is_number = word.contains(|it: char| it.is_ascii_digit()) && word.chars().all(is_numeric);
    is_number && matches!(syntax, Syntax::Integer { .. } | Syntax::Number)
        || value(syntax, word).is_ok()
}

/// What the pack is given for some words, or else what they should have been.
pub fn value(syntax: &Syntax, words: &str) -> Result<String, String> {
    match syntax {
        Syntax::Integer { min, max } => {
            let number = match ungrouped(words).parse::<i128>().map_err(|error| *error.kind()) {
                Ok(number) => number,
                Err(IntErrorKind::PosOverflow) => i128::MAX,
                Err(IntErrorKind::NegOverflow) => i128::MIN,
                Err(_) => return Err("a whole number".into()),
            };
            match number {
                _ if number < i128::from(*min) => Err(format!("at least {min}")),
                _ if number > i128::from(*max) => Err(format!("at most {max}")),
                _ => Ok(number.to_string()),
            }
        }
        Syntax::Number => {
            let number = Some(ungrouped(words)).filter(|it| it.parse().is_ok_and(f64::is_finite));
            number.ok_or_else(|| "a number".into())
        }
        Syntax::Choice(choices) => {
            let plain = |word: &str| word.to_lowercase().replace(['-', '_'], "");
            let word = plain(words);
            let is_begun = |it: &&String| !word.is_empty() && plain(it).starts_with(&word);
            let begun: Vec<_> = choices.iter().filter(is_begun).cloned().collect();
            let meant = begun.iter().find(|it| begun.len() == 1 || plain(it) == word).cloned();
            let offered = if begun.is_empty() { choices } else { &begun };
            meant.ok_or_else(|| format!("one of {}", offered.join(", ")))
        }
        Syntax::Word | Syntax::Text | Syntax::Name(_) => Ok(words.into()),
    }
}

/// `1,000` is a thousand, but `1,5` must not be fifteen.
fn ungrouped(word: &str) -> String {
    let mut groups = word.split(',');
    let has_digits = |group: &str| group.ends_with(|last: char| last.is_ascii_digit());
    let is_whole = |group: &str| group.split('.').next().is_some_and(|it| it.len() == 3);
    let is_grouped = groups.next().is_some_and(has_digits) && groups.all(is_whole);
    if is_grouped { word.replace(',', "") } else { word.into() }
}
