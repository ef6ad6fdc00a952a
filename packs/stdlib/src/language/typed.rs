//! The shape of what players type, before any of it is matched with the world.

use mudhost_pack_api::{prelude::*, spelled_out};

#[derive(Clone, Copy, PartialEq)]
pub enum Quantity {
    First,
    /// Counted from 1.
    Nth(usize),
    UpTo(usize),
    All,
    NotAboveZero,
}

pub struct Wanted {
    pub quantity: Quantity,
    /// Folded.
    pub words: Vec<String>,
    /// All the words, if there is a quantity. It may be part of a name instead: `10 foot pole`.
    pub literal: Option<Vec<String>>,
}

pub struct Split {
    pub before: String,
    pub separator: String,
    pub after: String,
}

/// How many ways to part one line are tried, which bounds its cost.
pub const MOST_SPLITS: usize = 8;

/// What a known word may be typed as, folded: `tur` and `tuer`.
pub fn spellings(known: &str) -> impl Iterator<Item = String> + use<> {
    [fold(known)].into_iter().chain(spelled_out(known))
}

/// A word without the punctuation around it. `+2` keeps its sign, and so does a handle such as `#12`.
pub fn bare(word: &str) -> &str {
    let Some(start) = word.find(char::is_alphanumeric) else { return word };
    let has_sign = word[..start].ends_with(['+', '-', '#'])
        && word[start..].starts_with(|it: char| it.is_ascii_digit());
    word[start - usize::from(has_sign)..].trim_end_matches(|it: char| !it.is_alphanumeric())
}

/// Folded words that mean nothing in a name, such as `the`.
pub struct Filler(Vec<String>);

impl Filler {
    pub fn new(words: &Words) -> Self {
        Self(words.understood().flat_map(spellings).collect())
    }

    pub fn has(&self, folded: &str) -> bool {
        self.0.iter().any(|it| it == folded)
    }

    /// The folded words that count: `Pull the rope` is `pull rope`.
    pub fn without(&self, phrase: &str) -> Vec<String> {
        fold(phrase).split_whitespace().filter(|it| !self.has(it)).map(Into::into).collect()
    }

    /// Whether typed words, as [`Self::without`] leaves them, are a known phrase.
    pub fn is_phrase(&self, typed: &[String], known: &str) -> bool {
        spellings(known).any(|it| self.without(&it) == typed)
    }

    /// The folded words that a name answers to.
    pub fn words_of(&self, name: &str) -> Vec<String> {
        let mut words = Vec::new();
        let has_several = name.contains(char::is_whitespace);
        for word in name.split_whitespace().flat_map(spellings) {
            let (signed, word) = (bare(&word), word.trim_matches(|it: char| !it.is_alphanumeric()));
            if !has_several || !self.has(word) {
                words.push(word.into());
            }
            if signed != word && !word.is_empty() {
                words.push(signed.into());
            }
            words.extend(
                word.split(['-', '\'']).filter(|it| it.len() > 1 && *it != word).map(Into::into),
            );
        }
        words
    }
}

/// The words with which a language picks things out.
pub struct Vocabulary {
    pub filler: Filler,
    quantities: Vec<(String, Quantity)>,
}

impl Vocabulary {
    /// `ordinals` and `numbers` count from one, with spaces between the spellings of each.
    pub fn new(filler: Filler, all: &Words, ordinals: &Words, numbers: &Words) -> Self {
        let mut quantities: Vec<_> =
            all.understood().flat_map(spellings).map(|it| (it, Quantity::All)).collect();
        let kinds = [(ordinals, Quantity::Nth as fn(usize) -> Quantity), (numbers, Quantity::UpTo)];
        for (words, quantity) in kinds {
            let english = words.understood().skip(words.iter().count());
            for (ways, value) in words.iter().zip(1..).chain(english.zip(1..)) {
                quantities.extend(
                    ways.split_whitespace().flat_map(spellings).map(|it| (it, quantity(value))),
                );
            }
        }
        Self { filler, quantities }
    }

    pub fn quantity(&self, folded: &str) -> Option<Quantity> {
        self.quantities.iter().find(|it| it.0 == folded).map(|it| it.1)
    }

    /// The quantity and the rest of a word such as `三把长剑` or `3把长剑`.
    pub fn split_unspaced<'w>(&self, folded: &'w str) -> Option<(&'w str, &'w str)> {
        let digits = folded.len() - folded.trim_start_matches(|it: char| it.is_ascii_digit()).len();
        let starts = self.quantities.iter().map(|it| &it.0).filter(|it| folded.starts_with(*it));
        let (quantity, rest) = folded.split_at(starts.map(String::len).max().unwrap_or(digits));
        (!quantity.is_empty() && rest.starts_with(is_unspaced)).then_some((quantity, rest))
    }

    pub fn parse(&self, typed: &str) -> Wanted {
        let typed = fold(typed);
        let mut words: Vec<_> = typed.split_whitespace().map(bare).collect();
        // `get a` is a prefix of `apple`, but `get a pear` means a pear.
        let last = words.pop();
        words.retain(|word| !self.filler.has(word));
        words.extend(last);
        let owned = |words: &[&str]| -> Vec<String> {
            words.iter().filter(|it| !it.is_empty()).map(|it| it.to_string()).collect()
        };
        let first = words.first().copied().unwrap_or_default();
        let (dotted, unspaced) = (first.split_once('.'), self.split_unspaced(first));
        let (start, rest) = dotted.or(unspaced).unwrap_or((first, ""));
        let has_more = !rest.is_empty() || words.len() > 1;
        let spelled = self.quantity(start);
        let quantity = match (count(start).filter(|_| has_more), spelled) {
            (Some(0), _) => Quantity::NotAboveZero,
            (Some(count), _) if dotted.is_some() => Quantity::Nth(count),
            (Some(count), _) => Quantity::UpTo(count),
            (_, Some(Quantity::All)) => Quantity::All,
            (_, Some(quantity)) if has_more && dotted.is_none() => quantity,
            _ => return Wanted { quantity: Quantity::First, words: owned(&words), literal: None },
        };
        let literal = has_more.then(|| owned(&words));
        words[0] = rest;
        Wanted { quantity, words: owned(&words), literal }
    }

    /// As [`fit`], of a typed phrase and a list of keywords.
    pub fn has_words(&self, typed: &str, keywords: &str) -> Option<bool> {
        let wanted = Some(self.parse(typed)).filter(|it| !it.words.is_empty())?;
        let known = self.filler.words_of(keywords);
        wanted.literal.and_then(|it| fit(&it, &known)).or_else(|| fit(&wanted.words, &known))
    }

    /// As [`fits_compounds`], of a typed phrase and a list of keywords.
    pub fn has_compounds(&self, typed: &str, keywords: &str, shortest: usize) -> bool {
        let Wanted { words, .. } = self.parse(typed);
        !words.is_empty() && fits_compounds(&words, &self.filler.words_of(keywords), shortest)
    }
}

/// A number too large to hold is as good as the largest, and one below zero as zero.
fn count(word: &str) -> Option<usize> {
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some(if word.starts_with('-') { 0 } else { digits.parse().unwrap_or(usize::MAX) })
}

/// Thai, Lao, Burmese, Khmer, kana and Han put no spaces between words.
pub fn is_unspaced(letter: char) -> bool {
    matches!(letter,
        '\u{0e00}'..='\u{0eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}'
        | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}')
}

/// `None` unless each wanted word starts a known one; then whether each is one in full. Without
/// spaces, a word may start anywhere.
pub fn fit(wanted: &[String], known: &[String]) -> Option<bool> {
    wanted.iter().try_fold(true, |exact, word| {
        let is_anywhere = word.starts_with(is_unspaced);
        let fits = |it: &String| it.starts_with(word) || is_anywhere && it.contains(word);
        known.iter().any(fits).then(|| exact && known.contains(word))
    })
}

/// Whether each wanted word starts a known one, or is its last part, of at least `shortest` letters:
/// `tur` in `stahltur`. One letter is no first part, so `eis` is not in `reis`.
pub fn fits_compounds(wanted: &[String], known: &[String], shortest: usize) -> bool {
    wanted.iter().all(|word| {
        let is_last_part = |it: &str| {
            word.chars().count() >= shortest
                && it.strip_suffix(word.as_str()).is_some_and(|first| first.chars().count() > 1)
        };
        known.iter().any(|it| it.starts_with(word) || is_last_part(it))
    })
}

/// The first word in lower case, and the rest.
pub fn first_word(typed: &str) -> (String, &str) {
    let (word, rest) = typed.split_once(char::is_whitespace).unwrap_or((typed, ""));
    (word.to_lowercase(), rest.trim_start())
}

/// What stands before and after each of some words or phrases, the last first: `gem in bag`.
pub fn splits(typed: &str, separators: &Words) -> Vec<Split> {
    let words: Vec<_> = typed.split_whitespace().collect();
    let folded: Vec<_> = words.iter().map(|it| fold(it)).collect();
    let mut places = Vec::new();
    for separator in separators.understood().flat_map(spellings) {
        let separator: Vec<_> = separator.split_whitespace().collect();
        let found = folded.windows(separator.len()).zip(0..).filter(|it| it.0 == separator);
        places.extend(found.map(|(_, start)| (start + separator.len(), start)));
    }
    places.retain(|&(end, start)| start > 0 && end < words.len());
    places.sort_by_key(|&(end, start)| (std::cmp::Reverse(end), start));
    places.dedup_by_key(|it| it.0);
    let split = |(end, start): (usize, usize)| Split {
        before: words[..start].join(" "),
        separator: words[start..end].join(" "),
        after: words[end..].join(" "),
    };
    places.into_iter().take(MOST_SPLITS).map(split).collect()
}

/// What follows one of some words at the start: `well`, from `from well`.
pub fn after_word<'t>(typed: &'t str, words: &Words) -> Option<&'t str> {
    let (first, rest) = first_word(typed);
    (!rest.is_empty() && words.contains(&first)).then_some(rest)
}

/// The object of a verb of two words: `cap`, from `on cap` or `cap on`.
pub fn without_particle<'t>(typed: &'t str, particle: &str) -> Option<&'t str> {
    let ((first, rest), (most, last)) = (typed.split_once(' ')?, typed.rsplit_once(' ')?);
    let object = [(first, rest), (last, most)]
        .into_iter()
        .find(|it| spellings(particle).any(|known| known == fold(it.0)));
    object.map(|it| it.1.trim())
}
