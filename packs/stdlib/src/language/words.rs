//! Whether text has a word in it, in any script.

use mudhost_pack_api::prelude::*;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::typed::is_unspaced;
use crate::holds;

/// Succeeds if text has a whole word or phrase in it, in any case.
#[derive(Node, Serialize, Deserialize)]
#[data(yields, reads_only)]
struct ContainsWord {
    /// The text, such as `$words`.
    text: String,
    /// The word or phrase. `|` separates several, of which one will do: `hello|good day`.
    #[data(not_empty)]
    word: String,
}

pub fn register(pack: &mut Pack) {
    pack.function(|_, ContainsWord { text, word }| {
        let text = spaced(&text);
        holds(word.split('|').map(spaced).any(|word| word != " " && text.contains(&word)))
    });
}

/// The words in one case and one form, with a space before and after each. Unlike `fold` it keeps
/// accents, since in free text they tell words apart, such as `schon` and `schön`.
fn spaced(text: &str) -> String {
    // Through upper case, so that `ß` meets `SS` and `ς` meets `σ`.
    let lower = text.nfkc().flat_map(char::to_lowercase);
    let folded = lower.flat_map(char::to_uppercase).flat_map(char::to_lowercase).nfkc();
    let (mut spaced, mut last) = (String::from(" "), ' ');
    for letter in folded {
        let is_mark = is_combining_mark(letter) && last != ' ';
        let letter = if is_mark || letter.is_alphanumeric() { letter } else { ' ' };
        match letter {
            // `İ` leaves its dot behind in lower case.
            '\u{307}' if last == 'i' => {}
            _ if is_mark => spaced.push(letter),
            ' ' if last == ' ' => {}
            _ if letter != ' ' && last != ' ' && (is_unspaced(letter) || is_unspaced(last)) => {
                spaced.extend([' ', letter])
            }
            _ => spaced.push(letter),
        }
        last = if is_mark { last } else { letter };
    }
    if last == ' ' { spaced } else { spaced + " " }
}
