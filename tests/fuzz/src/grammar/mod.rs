//! The input's first line is typed. Each further line is an alias: its name, and its commands.

// A pack is only a dynamic library, so its source is the one way to these.
#[path = "../../../../packs/stdlib/src/language/expansion.rs"]
#[allow(dead_code)]
mod expansion;
#[path = "../../../../packs/stdlib/src/language/typed.rs"]
#[allow(dead_code)]
mod typed;

use std::collections::BTreeMap;

use expansion::{LONGEST_LINE, MOST_COMMANDS, expand};
use mudhost_pack_api::{Text, Words, fold};
use typed::{Filler, Quantity, Split, Vocabulary};

use crate::{
    input::stretched_text,
    limits::within,
    screen::{assert_one_line, is_harmless},
};

const MOST_ALIASES: usize = 100;

fn words(list: &str) -> Words {
    Text::from(list).into()
}

/// English, with some of a language that has no spaces.
fn vocabulary() -> Vocabulary {
    let (filler, all) = (Filler::new(&words("a, an, the")), words("all, everything, 所有"));
    Vocabulary::new(filler, &all, &words("first 第一, second, third"), &words("one 一, two"))
}

pub fn check(input: &[u8]) {
    let source = stretched_text(input, 4000).replace(|it| it != '\n' && !is_harmless(it), "");
    // As the gateway and the `alias` command let them through.
    let mut lines = source.lines().map(|it| it[..it.floor_char_boundary(LONGEST_LINE)].trim());
    let line = lines.next().unwrap_or_default();
    let aliases = (lines.map(typed::first_word).filter(|it| !it.1.is_empty()).take(MOST_ALIASES))
        .map(|(name, commands)| (name, commands.to_string()));
    check_phrase(line);
    check_name(line);
    check_splits(line);
    check_aliases(&aliases.collect(), line);
}

fn check_phrase(line: &str) {
    let vocabulary = vocabulary();
    let wanted = vocabulary.parse(line);
    // The resolver subtracts one.
    assert!(!matches!(wanted.quantity, Quantity::Nth(0) | Quantity::UpTo(0)));
    let lower = fold(line);
    let mut rest = lower.as_str();
    for word in &wanted.words {
        assert!(!word.is_empty() && !word.contains(char::is_whitespace));
        rest = rest.split_once(word.as_str()).expect("the words are those typed, in order").1;
    }
    let spaced = vocabulary.parse(&format!(" the {} ", line.replace(' ', "  ")));
    assert!(
        lower.trim().is_empty()
            || (spaced.quantity, &spaced.words) == (wanted.quantity, &wanted.words)
    );

    // Punctuation alone is no name, and a count would lose it.
    let is_name = wanted.words.first().is_some_and(|it| it.starts_with(char::is_alphanumeric));
    if wanted.quantity != Quantity::First || !is_name {
        return;
    }
    let phrase = wanted.words.join(" ");
    for (prefix, quantity) in [
        ("2.", Quantity::Nth(2)),
        ("third ", Quantity::Nth(3)),
        ("4 ", Quantity::UpTo(4)),
        ("all.", Quantity::All),
    ] {
        let counted = vocabulary.parse(&format!("{prefix}{phrase}"));
        assert!(counted.quantity == quantity && counted.words == wanted.words, "{prefix}{phrase}");
    }
}

/// A thing answers to each word of its name.
fn check_name(name: &str) {
    let vocabulary = vocabulary();
    let known = vocabulary.filler.words_of(name);
    let is_ordinary = |word: &&String| {
        word.starts_with(char::is_alphabetic)
            && vocabulary.quantity(word) != Some(Quantity::All)
            && !word.contains('.')
    };
    for word in known.iter().filter(is_ordinary).take(4) {
        assert_eq!(vocabulary.has_words(word, name), Some(true), "{word}");
        let start = &word[..word.ceil_char_boundary(1)];
        assert!(typed::fit(&[start.into()], &known).is_some());
    }
}

/// Splitting loses only the word that it splits at, and leaves something on each side.
fn check_splits(line: &str) {
    let count = |text: &str| text.split_whitespace().count();
    for Split { before, separator, after } in typed::splits(line, &words("in, from")) {
        assert!(count(&before) > 0 && count(&after) > 0);
        assert_eq!(count(&before) + count(&separator) + count(&after), count(line));
    }
    if let Some(object) = typed::without_particle(line, "on") {
        assert!(!object.is_empty() && count(object) + 1 == count(line));
    }
    let (word, rest) = typed::first_word(line);
    assert_eq!(count(&word) + count(rest), count(line));
}

fn check_aliases(aliases: &BTreeMap<String, String>, line: &str) {
    // Each open alias and each finished command holds a few lines.
    let memory = (aliases.len() + MOST_COMMANDS) * 16 * LONGEST_LINE;
    let Ok(commands) = within(memory, || expand(aliases, &[line.into()])) else { return };
    assert!((1..=MOST_COMMANDS).contains(&commands.len()));
    for command in &commands {
        assert!(command.len() <= 2 * LONGEST_LINE);
        assert_one_line(command);
    }
    if !aliases.contains_key(&typed::first_word(line).0) {
        assert_eq!(commands, [line]);
    }
    // A `;` that is typed is text, and so is a `$`.
    if aliases.values().all(|it| !it.contains(';')) {
        assert_eq!(commands.len(), 1);
    }
    let (_, arguments) = typed::first_word(line);
    let echo = BTreeMap::from([("x".into(), "say $*;say $2".into())]);
    let second = arguments.split_whitespace().nth(1).unwrap_or_default();
    let expected = [arguments, second].map(|it| format!("say {it}").trim().to_string());
    assert_eq!(expand(&echo, &[format!("x {arguments}")]).unwrap(), expected);
}
