//! Comparing what a player types with the words of a language.

use unicode_normalization::UnicodeNormalization;

use crate::Text;

/// The spelling in which words are compared: lower case, without accents, and in the usual width.
///
/// ```
/// use mudhost_text::fold;
///
/// assert_eq!(fold("Café Crème"), "cafe creme");
/// assert_eq!(fold("Maßband"), fold("MASSBAND"));
/// assert_eq!(fold("Søren"), "soren");
/// assert_eq!(fold("Ёж"), "еж");
/// ```
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // Through upper case, so that `ß` meets `SS` and `ς` meets `σ`.
    let lower = text.nfkd().flat_map(char::to_lowercase);
    let mut folded = String::with_capacity(text.len());
    for letter in lower.flat_map(char::to_uppercase).flat_map(char::to_lowercase) {
        match letter {
            // The marks of other blocks are vowels, as in Hindi, and tell words apart.
            '\u{300}'..='\u{36f}' => {}
            // Unicode does not take these apart.
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' | 'ð' => folded.push('d'),
            'ħ' => folded.push('h'),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'þ' => folded.push_str("th"),
            '’' => folded.push('\''),
            _ => folded.push(letter),
        }
    }
    folded.nfc().collect()
}

/// A message that lists words or phrases, with commas between them: `yes, y`.
///
/// ```
/// use mudhost_text::{Text, Words};
///
/// let directions = Words::from(Text::from("Süden, s"));
/// assert!(directions.contains("SUDEN"));
/// assert_eq!(directions.first(), "Süden");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words(String);

impl Words {
    /// Each as it is written.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.split([',', '，', '、', '\n']).map(str::trim).filter(|word| !word.is_empty())
    }

    /// The one to show to players. It is empty if there is none.
    pub fn first(&self) -> &str {
        self.iter().next().unwrap_or_default()
    }

    /// The place of what was typed, as compared by [`fold`].
    pub fn position(&self, typed: &str) -> Option<usize> {
        let typed = fold(typed);
        self.iter().position(|word| match word.is_ascii() {
            true => word.eq_ignore_ascii_case(&typed),
            false => fold(word) == typed,
        })
    }

    /// Whether what was typed is one of them.
    pub fn contains(&self, typed: &str) -> bool {
        self.position(typed).is_some()
    }
}

impl From<Text> for Words {
    fn from(text: Text) -> Self {
        Self(text.to_string())
    }
}
