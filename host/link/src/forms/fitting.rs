//! Shares a line's words among the parts of a pattern, in time that is linear in their number.

use std::ops::Range;

use mudhost_pack_api::abi::description::ArgumentSyntax as Syntax;

use super::{pattern::Part, values::suits};
use crate::word::Word;

pub struct Line<'l> {
    text: &'l str,
    /// Each with where it starts.
    words: Vec<(usize, &'l str)>,
    /// Each with whether a pattern has it as it is spelt, so that it can mean no other.
    spellings: Vec<(Word, bool)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    Strict,
    /// A number or a choice takes any word, so that a wrong one can be named.
    Loose,
}

impl<'l> Line<'l> {
    pub fn new<'w>(text: &'l str, known: impl Iterator<Item = &'w Word> + Clone) -> Self {
        let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
        let words = text.split_whitespace().map(|word| (start(word), word)).collect();
        let spell = |word| {
            let word = Word::new(word);
            let is_known = known.clone().any(|it| it.exact == word.exact);
            (word, is_known)
        };
        Self { text, words, spellings: text.split_whitespace().map(spell).collect() }
    }

    /// With the spaces that were typed between them.
    pub fn text(&self, words: Range<usize>) -> &'l str {
        let (start, last) = self.words[words.end - 1];
        &self.text[self.words[words.start].0..start + last.len()]
    }

    pub fn has_at(&self, position: usize, choices: &[Word]) -> bool {
        self.spellings.get(position).is_some_and(|(word, is_known)| {
            choices.iter().any(|it| it.exact == word.exact || !is_known && it.answers_to(word))
        })
    }

    pub fn has(&self, word: &Word) -> bool {
        self.spellings.iter().any(|(it, _)| word.answers_to(it))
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
                    Part::Argument { syntax, choices, .. } => {
                        rest_fits
                            && (strictness == Strictness::Loose
                                || suits(syntax, choices, &self.spellings[at].0))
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
