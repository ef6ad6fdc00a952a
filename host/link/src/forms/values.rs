//! What a pack is given for the words of one argument.

use std::num::IntErrorKind;

use mudhost_language::{Catalogue, text};
use mudhost_pack_api::{Text, abi::description::ArgumentSyntax as Syntax};

use crate::{
    word::{Word, exact, excerpt},
    wording::with_commas,
};

pub enum Wanted {
    WholeNumber,
    AtLeast(i64),
    AtMost(u64),
    Number,
    OneOf(Vec<String>),
}

pub struct Mistake {
    name: String,
    typed: String,
    wanted: Wanted,
}

impl Mistake {
    pub fn new(name: &str, typed: &str, wanted: Wanted) -> Self {
        Self { name: name.to_uppercase(), typed: excerpt(typed), wanted }
    }

    pub fn explain(self, catalogue: &Catalogue) -> Text {
        let Self { name, typed, wanted } = self;
        match wanted {
            Wanted::WholeNumber => text!(catalogue, "argument-not-whole", name, typed),
            Wanted::AtLeast(least) => text!(catalogue, "argument-too-small", name, least, typed),
            Wanted::AtMost(most) => text!(catalogue, "argument-too-large", name, most, typed),
            Wanted::Number => text!(catalogue, "argument-not-number", name, typed),
            Wanted::OneOf(choices) => {
                let choices = with_commas(catalogue, &choices);
                text!(catalogue, "argument-not-choice", typed, choices)
            }
        }
    }
}

/// A number that is out of range is still meant as one, and not as the start of a name.
pub fn suits(syntax: &Syntax, choices: &[Vec<Word>], word: &Word) -> bool {
    let is_numeric = |letter: char| letter.is_ascii_digit() || "+-.,".contains(letter);
    let is_number =
        word.exact.contains(|it: char| it.is_ascii_digit()) && word.exact.chars().all(is_numeric);
    is_number && matches!(syntax, Syntax::Integer { .. } | Syntax::Number)
        || value(syntax, choices, &word.shown).is_ok()
}

/// `choices` has the words for each variant of a choice.
pub fn value(syntax: &Syntax, choices: &[Vec<Word>], words: &str) -> Result<String, Wanted> {
    match syntax {
        Syntax::Integer { min, max } => {
            let number = match ungrouped(words).parse::<i128>().map_err(|error| *error.kind()) {
                Ok(number) => number,
                Err(IntErrorKind::PosOverflow) => i128::MAX,
                Err(IntErrorKind::NegOverflow) => i128::MIN,
                Err(_) => return Err(Wanted::WholeNumber),
            };
            match number {
                _ if number < i128::from(*min) => Err(Wanted::AtLeast(*min)),
                _ if number > i128::from(*max) => Err(Wanted::AtMost(*max)),
                _ => Ok(number.to_string()),
            }
        }
        Syntax::Number => {
            let number = Some(ungrouped(words)).filter(|it| it.parse().is_ok_and(f64::is_finite));
            number.ok_or(Wanted::Number)
        }
        Syntax::Choice(variants) => chosen(variants, choices, words).map(|it| variants[it].clone()),
        Syntax::Word | Syntax::Text | Syntax::Name(_) => Ok(words.into()),
    }
}

fn chosen(variants: &[String], choices: &[Vec<Word>], typed: &str) -> Result<usize, Wanted> {
    let joined = |word: &str| word.replace(['-', '_'], "");
    let typed = Word::new(&joined(typed));
    let having = |test: &dyn Fn(&Word) -> bool| {
        Vec::from_iter((0..choices.len()).filter(|&it| choices[it].iter().any(test)))
    };
    let begun = having(&|it| {
        !typed.folded.is_empty() && it.spellings().any(|it| joined(it).starts_with(&typed.folded))
    });
    let meant = (having(&|it| joined(&it.exact) == typed.exact).first().copied())
        .or_else(|| {
            having(&|it| it.spellings().any(|it| joined(it) == typed.folded)).first().copied()
        })
        .or_else(|| variants.iter().position(|it| joined(&exact(it)) == typed.exact))
        .or_else(|| begun.first().copied().filter(|_| begun.len() == 1));
    meant.ok_or_else(|| {
        let offered = if begun.is_empty() { having(&|_| true) } else { begun };
        Wanted::OneOf(offered.iter().map(|&it| choices[it][0].shown.clone()).collect())
    })
}

/// `1,000` is a thousand, but `1,5` must not be fifteen.
fn ungrouped(word: &str) -> String {
    let word = exact(word);
    let mut groups = word.split(',');
    let has_digits = |group: &str| group.ends_with(|last: char| last.is_ascii_digit());
    let is_whole = |group: &str| group.split('.').next().is_some_and(|it| it.len() == 3);
    let is_grouped = groups.next().is_some_and(has_digits) && groups.all(is_whole);
    if is_grouped { word.replace(',', "") } else { word }
}
