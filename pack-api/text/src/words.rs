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

/// A known word's second spelling, as people type it who have no `ä`, `ö`, `ü`, `ø` or `å`. It is
/// folded, and `None` for a word without those letters. What was typed needs only [`fold`], so
/// `poet` never finds a pot.
///
/// ```
/// use mudhost_text::spelled_out;
///
/// assert_eq!(spelled_out("Übergröße").unwrap(), "uebergroesse");
/// assert_eq!(spelled_out("Café"), None);
/// ```
pub fn spelled_out(text: &str) -> Option<String> {
    const LETTERS: [(char, &str); 5] =
        [('ä', "ae"), ('ö', "oe"), ('ü', "ue"), ('ø', "oe"), ('å', "aa")];
    if text.is_ascii() {
        return None;
    }
    let lower: String = text.nfkc().flat_map(char::to_lowercase).collect();
    let spelled = || LETTERS.iter().fold(lower.clone(), |word, (old, new)| word.replace(*old, new));
    LETTERS.iter().any(|it| lower.contains(it.0)).then(|| fold(&spelled()))
}

/// A message that lists words or phrases, with commas between them: `yes, y`.
///
/// The English words are understood in every language, so that a line that a pack or a client
/// composes works in any game.
///
/// ```
/// use mudhost_text::Words;
///
/// let south = Words::new("Süden, s".into(), "south, s".into());
/// assert!(south.contains("SUDEN") && south.contains("sueden") && south.contains("south"));
/// assert_eq!(south.first(), "Süden");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words {
    own: String,
    english: String,
}

impl Words {
    /// From the message in the game's language, and in English.
    pub fn new(own: Text, english: Text) -> Self {
        let english = if english == own { String::new() } else { english.into() };
        Self { own: own.into(), english }
    }

    /// Those of the game's language, as they are written.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        items(&self.own)
    }

    /// Those and then the English ones.
    pub fn understood(&self) -> impl Iterator<Item = &str> {
        self.iter().chain(items(&self.english))
    }

    /// The one to show to players. It is empty if there is none.
    pub fn first(&self) -> &str {
        self.iter().next().unwrap_or_default()
    }

    /// The place in its list of what was typed, as compared by [`fold`] and [`spelled_out`].
    pub fn position(&self, typed: &str) -> Option<usize> {
        let typed = fold(typed);
        let is_typed = |word: &str| {
            if word.is_ascii() {
                word.eq_ignore_ascii_case(&typed)
            } else {
                fold(word) == typed || spelled_out(word).is_some_and(|it| it == typed)
            }
        };
        self.iter().position(is_typed).or_else(|| items(&self.english).position(is_typed))
    }

    /// Whether what was typed is one of them.
    pub fn contains(&self, typed: &str) -> bool {
        self.position(typed).is_some()
    }
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', '，', '、', '\n']).map(str::trim).filter(|word| !word.is_empty())
}

/// With no English beside it.
impl From<Text> for Words {
    fn from(text: Text) -> Self {
        Self::new(text, Text::new())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_known_word_is_spelled_out() {
        let words = Words::from(Text::from("pot, Søren, A\u{30a}se, BRÜCKE, Zoë"));
        let typed = ["poet", "soeren", "aase", "Bruecke", "brucke", "zoee"];
        assert_eq!(
            typed.map(|it| words.position(it)),
            [None, Some(1), Some(2), Some(3), Some(3), None]
        );
    }
}
