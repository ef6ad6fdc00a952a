//! The grammar of what players type, before any of it is matched with the world.

use mudhost_pack_api::prelude::*;

pub const FILLER: [&str; 7] = ["a", "an", "at", "to", "the", "some", "my"];
const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];

#[derive(Clone, Copy, PartialEq)]
pub enum Quantity {
    First,
    /// Counted from 1.
    Nth(usize),
    UpTo(usize),
    All,
}

pub struct Wanted {
    pub quantity: Quantity,
    pub words: Vec<String>,
}

/// A number too large to hold is as good as the largest.
fn count(word: &str) -> Option<Outcome<usize>> {
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let count = digits.parse().unwrap_or(usize::MAX);
    Some(if count == 0 || word.starts_with('-') {
        refuse("You need to give a number above zero.")
    } else {
        Ok(count)
    })
}

pub fn parse(typed: &str) -> Outcome<Wanted> {
    let typed = typed.to_lowercase();
    let mut words: Vec<_> = typed.split_whitespace().collect();
    // `get a` is a prefix of `apple`, but `get a pear` means a pear.
    let last = words.pop();
    words.retain(|word| !FILLER.contains(word));
    words.extend(last);
    let first = words.first().copied().unwrap_or_default();
    let (before_dot, after_dot) = first.split_once('.').unwrap_or((first, ""));
    let has_more = !after_dot.is_empty() || words.len() > 1;
    let quantity = match count(before_dot).filter(|_| has_more) {
        Some(count) if first.contains('.') => Quantity::Nth(count?),
        Some(count) => Quantity::UpTo(count?),
        None if ["all", "everything"].contains(&before_dot) => Quantity::All,
        None => match ORDINALS.iter().position(|it| *it == first).filter(|_| has_more) {
            Some(index) => Quantity::Nth(index + 1),
            None => Quantity::First,
        },
    };
    if quantity != Quantity::First {
        words[0] = after_dot;
    }
    let words = words.into_iter().filter(|word| !word.is_empty()).map(Into::into).collect();
    Ok(Wanted { quantity, words })
}

/// The words that a name answers to.
pub fn words_of(name: &str) -> Vec<String> {
    let name = name.to_lowercase();
    let mut words = Vec::new();
    for word in name.split_whitespace().map(|it| it.trim_matches(|c: char| !c.is_alphanumeric())) {
        if !name.contains(' ') || !FILLER.contains(&word) {
            words.push(word.into());
        }
        words.extend(
            word.split(['-', '\'']).filter(|it| it.len() > 1 && *it != word).map(Into::into),
        );
    }
    words
}

/// `None` unless each wanted word starts a known one; then whether each is one in full.
pub fn fit(wanted: &[String], known: &[String]) -> Option<bool> {
    wanted.iter().try_fold(true, |exact, word| {
        known.iter().any(|it| it.starts_with(word)).then(|| exact && known.contains(word))
    })
}

/// As [`fit`], of a typed phrase and a list of keywords.
pub fn has_words(typed: &str, keywords: &str) -> Option<bool> {
    fit(&parse(typed).ok().filter(|it| !it.words.is_empty())?.words, &words_of(keywords))
}

/// The first word in lower case, and the rest.
pub fn first_word(typed: &str) -> (String, &str) {
    let (word, rest) = typed.split_once(char::is_whitespace).unwrap_or((typed, ""));
    (word.to_lowercase(), rest.trim_start())
}

/// What stands before and after the last of some words: `gem in bag`.
pub fn split_at_word(typed: &str, separators: &[&str]) -> Option<(String, String)> {
    let words: Vec<_> = typed.split_whitespace().collect();
    let is_separator = |word: &&str| separators.iter().any(|it| it.eq_ignore_ascii_case(word));
    let at = words.iter().rposition(is_separator).filter(|&at| at > 0 && at + 1 < words.len())?;
    Some((words[..at].join(" "), words[at + 1..].join(" ")))
}

/// As [`split_at_word`], or else before the last word: `gem bag`.
pub fn split_pair(typed: &str, separators: &[&str]) -> Option<(String, String)> {
    split_at_word(typed, separators).or_else(|| {
        let (first, last) = typed.rsplit_once(char::is_whitespace)?;
        (!separators.contains(&last)).then(|| (first.trim_end().into(), last.into()))
    })
}

/// The object of a verb of two words: `cap`, from `on cap` or `cap on`.
pub fn without_particle<'t>(typed: &'t str, particle: &str) -> Option<&'t str> {
    let ((first, rest), (most, last)) = (typed.split_once(' ')?, typed.rsplit_once(' ')?);
    let object =
        [(first, rest), (last, most)].into_iter().find(|it| it.0.eq_ignore_ascii_case(particle));
    object.map(|it| it.1.trim())
}
