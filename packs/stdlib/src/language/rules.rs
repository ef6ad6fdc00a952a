//! The small tables in which a catalogue states rules: `-y > -ies, - > -s`.

/// The two sides of each rule. Commas and line breaks separate rules.
pub fn rules(table: &str) -> impl Iterator<Item = (&str, &str)> {
    let sides = table.split([',', '\n']).filter_map(|rule| rule.split_once('>'));
    sides.map(|(left, right)| (left.trim(), right.trim()))
}

/// The entries of a table that is only a list.
pub fn entries(table: &str) -> impl Iterator<Item = &str> {
    table.split([',', '\n']).map(str::trim).filter(|entry| !entry.is_empty())
}

/// Rules tell accents apart, unlike `fold`, but not the wide letters of the pseudo-language.
fn narrow(letter: char) -> char {
    match letter {
        'Ａ'..='Ｚ' | 'ａ'..='ｚ' => char::from((u32::from(letter) - 0xfee0) as u8),
        _ => letter,
    }
}

/// In any case.
pub fn is_same(one: &str, other: &str) -> bool {
    let plain = |word| str::chars(word).map(narrow).flat_map(char::to_lowercase);
    plain(one).eq(plain(other))
}

pub fn without_ending<'w>(word: &'w str, ending: &str) -> Option<&'w str> {
    let mut stem = word.chars();
    let fits = ending.chars().rev().all(|it| stem.next_back().map(narrow) == Some(narrow(it)));
    fits.then_some(stem.as_str())
}

/// What is left of a word that fits a pattern: an ending such as `-y`, or else a whole word.
pub fn stem<'w>(word: &'w str, pattern: &str) -> Option<&'w str> {
    match pattern.strip_prefix('-') {
        Some(ending) => without_ending(word, ending),
        None => without_ending(word, pattern).filter(|stem| stem.is_empty()),
    }
}

/// What each rule that fits makes of a word.
pub fn inflections<'a>(word: &'a str, table: &'a str) -> impl Iterator<Item = String> + 'a {
    rules(table).filter_map(move |(old, new)| {
        Some([stem(word, old)?, new.strip_prefix('-').unwrap_or(new)].concat())
    })
}

/// By the first rule that fits.
pub fn inflected(word: &str, table: &str) -> Option<String> {
    inflections(word, table).next()
}
