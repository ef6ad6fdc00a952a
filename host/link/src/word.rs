//! A word of a command, in the spellings by which it is compared.

use mudhost_pack_api::{fold, spelled_out};
use unicode_normalization::UnicodeNormalization;
use unicode_script::{Script, UnicodeScript};

#[derive(Clone, Debug, Default)]
pub struct Word {
    pub shown: String,
    /// With its accents, which tell apart two words that fold alike.
    pub exact: String,
    pub folded: String,
    spelled_out: Option<String>,
}

impl Word {
    pub fn new(shown: &str) -> Self {
        Self {
            shown: shown.into(),
            exact: exact(shown),
            folded: fold(shown),
            spelled_out: spelled_out(shown),
        }
    }

    pub fn lower(word: &str) -> Self {
        Self::new(&word.to_lowercase())
    }

    /// What a typed word may be once it is folded: `suden` and `sueden`.
    pub fn spellings(&self) -> impl Iterator<Item = &String> {
        [&self.folded].into_iter().chain(&self.spelled_out)
    }

    pub fn answers_to(&self, typed: &Self) -> bool {
        self.spellings().any(|it| *it == typed.folded)
    }

    /// The first of some things whose word starts with this one, with the same accents if any does.
    pub fn begins<T>(
        &self,
        things: impl Iterator<Item = T>,
        word_of: impl Fn(&T) -> &Word,
    ) -> Option<T> {
        let is_begun = |it: &T| word_of(it).spellings().any(|it| it.starts_with(&self.folded));
        let begun = things.filter(is_begun).filter(|_| !self.folded.is_empty());
        begun.min_by_key(|it| !word_of(it).exact.starts_with(&self.exact))
    }
}

/// In lower case and in the usual width.
pub fn exact(word: &str) -> String {
    if word.is_ascii() {
        word.to_ascii_lowercase()
    } else {
        word.nfkc().collect::<String>().to_lowercase()
    }
}

/// Whether its script is written without spaces between words.
pub fn is_unspaced(letter: char) -> bool {
    use Script::{Han, Hiragana, Katakana, Khmer, Lao, Myanmar, Thai};
    !letter.is_ascii()
        && matches!(letter.script(), Han | Hiragana | Katakana | Thai | Lao | Khmer | Myanmar)
}

/// As much of what was typed as is worth quoting.
pub fn excerpt(text: &str) -> String {
    text.chars().filter(|letter| !letter.is_control()).take(40).collect()
}
