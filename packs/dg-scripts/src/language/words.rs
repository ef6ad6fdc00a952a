//! Reading words and numbers as leniently as scripts expect.

/// The first word, and what follows it without the spaces between.
pub fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_once(char::is_whitespace).map_or((text, ""), |it| (it.0, it.1.trim_start()))
}

/// The first `N` words, of which the last may be missing, and what follows them.
pub fn words<const N: usize>(mut text: &str) -> ([&str; N], &str) {
    let words = std::array::from_fn(|_| {
        let word;
        (word, text) = first_word(text);
        word
    });
    (words, text)
}

/// What follows a prefix, in any letter case.
pub fn after<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

pub fn abbreviates(short: &str, word: &str) -> bool {
    !short.is_empty() && after(word, short).is_some()
}

/// The number that a text starts with, or 0.
pub fn number(text: &str) -> i64 {
    let text = text.trim_start();
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text).bytes();
    let size = digits
        .take_while(u8::is_ascii_digit)
        .fold(0i64, |size, digit| size.saturating_mul(10).saturating_add(i64::from(digit - b'0')));
    if text.starts_with('-') { -size } else { size }
}

pub fn is_number(text: &str) -> bool {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit())
}

pub fn is_true(value: &str) -> bool {
    value.trim_start().chars().next().is_some_and(|first| first != '0')
}

pub fn flag(holds: bool) -> String {
    u8::from(holds).to_string()
}

pub fn contains(text: &str, part: &str) -> bool {
    !part.is_empty() && text.to_lowercase().contains(&part.to_lowercase())
}

/// Whether a text has a phrase in it, and not only as part of a word.
pub fn has_phrase(text: &str, phrase: &str) -> bool {
    let (text, phrase) = (text.to_lowercase(), phrase.to_lowercase());
    let is_apart = |(at, _): (usize, &str)| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + phrase.len()..].starts_with(char::is_alphanumeric)
    };
    !phrase.is_empty() && text.match_indices(&phrase).any(is_apart)
}

/// Whether a text has any of a list's words or "quoted phrases". A list that starts with `*` fits all.
pub fn has_any(text: &str, list: &str) -> bool {
    let mut between_quotes = list.split('"').enumerate();
    list.starts_with('*')
        || between_quotes.any(|(at, part)| match at % 2 {
            0 => part.split_whitespace().any(|word| has_phrase(text, word)),
            _ => has_phrase(text, part),
        })
}

/// What a script gives a meaning to, and the letter of private use that stands for each.
const INERT: [(char, char); 9] = [
    ('%', '\u{e025}'),
    ('}', '\u{e07d}'),
    ('~', '\u{e07e}'),
    ('|', '\u{e07c}'),
    ('^', '\u{e05e}'),
    ('&', '\u{e026}'),
    ('@', '\u{e040}'),
    ('$', '\u{e024}'),
    ('\\', '\u{e05c}'),
];

/// A player's words, in a form that no `eval` or `%echo%` reads as variables, ids or codes.
pub fn inert(typed: &str) -> String {
    typed
        .chars()
        .map(|it| INERT.iter().find(|pair| pair.0 == it).map_or(it, |pair| pair.1))
        .collect()
}

/// The reverse of [`inert`], for text that leaves the script.
pub fn as_typed(text: &str) -> String {
    text.chars()
        .map(|it| INERT.iter().find(|pair| pair.1 == it).map_or(it, |pair| pair.0))
        .collect()
}
