//! Reads a pattern such as `give <item> [to] <someone>`.

use std::collections::BTreeMap;

use mudhost_pack_api::abi::description::ArgumentSyntax;
use mudhost_wire::{FormEntry, PartEntry};

use crate::word::Word;

const MAX_PARTS: usize = 16;
const MAX_BRACKETS: usize = 4;

#[derive(Clone, Debug)]
pub enum Part {
    /// Any one of these.
    Word(Vec<Word>),
    Argument {
        place: usize,
        name: String,
        syntax: ArgumentSyntax,
        /// The words for each variant of a choice. Each has at least one.
        choices: Vec<Vec<Word>>,
    },
}

#[derive(Clone, Debug)]
pub struct Form {
    /// The place among the code's forms of the one that it is, or translates.
    pub number: usize,
    pub pattern: String,
    /// What follows the command's name.
    pub usage: String,
    pub arguments: usize,
    /// What follows the command, for each choice of the brackets to leave out. The fullest is first.
    pub variants: Vec<Vec<Part>>,
    /// For each part of the fullest, the number of its brackets.
    brackets: Vec<Option<usize>>,
}

impl Form {
    /// From the code, where arguments come in the order of the function's parameters.
    pub fn new(
        number: usize,
        pattern: &str,
        arguments: &[(ArgumentSyntax, bool)],
    ) -> Result<Self, String> {
        let (mut named, taken) = (0, arguments.len());
        let form = Self::parse(number, pattern, taken, |name, is_optional| {
            named += 1;
            match arguments.get(named - 1) {
                None => Err(format!("has `<{name}>`, for which its function has no parameter")),
                Some((_, false)) if is_optional => {
                    Err(format!("may leave out `<{name}>`, so its parameter must be an `Option`"))
                }
                Some((syntax, _)) => Ok(Part::argument(named - 1, name, syntax)),
            }
        })?;
        if named < taken {
            return Err(format!("names {named} of the {taken} arguments that its function takes"));
        }
        Ok(form)
    }

    /// `argument` is given what is between `<` and `>`, and whether that is in brackets.
    pub fn parse(
        number: usize,
        pattern: &str,
        arguments: usize,
        mut argument: impl FnMut(&str, bool) -> Result<Part, String>,
    ) -> Result<Self, String> {
        let mut words = pattern.split_whitespace();
        let command = words.next().filter(|it| !it.contains(['<', '[', '|']));
        command.ok_or("must start with the command's one name")?;
        let (mut parts, mut brackets, mut pairs, mut is_inside) = (vec![], vec![], 0, false);
        for word in words {
            let (opens, closes) = (word.starts_with('['), word.ends_with(']'));
            let inner = &word[usize::from(opens)..word.len() - usize::from(closes)];
            if opens && is_inside || closes && !(opens || is_inside) || inner.contains(['[', ']']) {
                return Err("must have its `[` and `]` in pairs, and not one inside another".into());
            }
            pairs += usize::from(opens);
            is_inside |= opens;
            parts.push(match inner.strip_prefix('<').and_then(|it| it.strip_suffix('>')) {
                Some(name) if !name.is_empty() && !name.contains(['<', '>']) => {
                    argument(name, is_inside)?
                }
                _ if inner.contains(['<', '>']) || inner.split('|').any(str::is_empty) => {
                    return Err(format!("has `{word}`, which is not a word, `a|b` or `<name>`"));
                }
                _ => Part::Word(inner.split('|').map(Word::lower).collect()),
            });
            brackets.push(is_inside.then_some(pairs));
            is_inside &= !closes;
        }
        if is_inside {
            return Err("lacks a `]`".into());
        } else if parts.len() > MAX_PARTS || pairs > MAX_BRACKETS {
            return Err(format!("has over {MAX_PARTS} parts or {MAX_BRACKETS} pairs of brackets"));
        }
        let variant = |left_out: usize| {
            let is_kept = |number: usize| left_out >> (pairs - number) & 1 == 0;
            let kept = parts.iter().zip(&brackets).filter(|it| it.1.is_none_or(is_kept));
            kept.map(|it| it.0.clone()).collect()
        };
        let (variants, usage) = ((0..1 << pairs).map(variant).collect(), usage(&parts, &brackets));
        Ok(Self { number, pattern: pattern.into(), usage, arguments, variants, brackets })
    }

    /// Each argument's name, place and syntax.
    pub fn named(&self) -> impl Iterator<Item = (&str, usize, &ArgumentSyntax)> {
        self.variants[0].iter().filter_map(|part| match part {
            Part::Argument { place, name, syntax, .. } => Some((name.as_str(), *place, syntax)),
            Part::Word(_) => None,
        })
    }

    /// Whether an argument is outside all brackets.
    pub fn requires(&self, argument: usize) -> bool {
        let mut required = self.variants.last().into_iter().flatten();
        required.any(|it| matches!(it, Part::Argument { place, .. } if *place == argument))
    }

    pub fn reword_choices(&mut self, words: &BTreeMap<String, Vec<Word>>) {
        for part in self.variants.iter_mut().flatten() {
            if let Part::Argument { syntax: ArgumentSyntax::Choice(variants), choices, .. } = part {
                for (variant, choice) in variants.iter().zip(choices) {
                    words.get(variant).into_iter().for_each(|words| choice.clone_from(words));
                }
            }
        }
        self.usage = usage(&self.variants[0], &self.brackets);
    }

    pub fn entries(&self, command: &str) -> impl Iterator<Item = FormEntry> {
        let variants = self.variants.iter().filter(|parts| !parts.is_empty());
        variants.map(|parts| FormEntry {
            command: command.into(),
            parts: parts.iter().map(Part::entry).collect(),
        })
    }
}

fn usage(parts: &[Part], brackets: &[Option<usize>]) -> String {
    let shown = parts.iter().enumerate().map(|(at, part)| {
        let ends_at = |next| brackets[at].is_some() && brackets.get(next) != Some(&brackets[at]);
        let before = if ends_at(at.wrapping_sub(1)) { " [" } else { " " };
        [before, &part.usage(), if ends_at(at + 1) { "]" } else { "" }].concat()
    });
    shown.collect()
}

impl Part {
    pub fn argument(place: usize, name: &str, syntax: &ArgumentSyntax) -> Self {
        let choices = match syntax {
            ArgumentSyntax::Choice(all) => all.iter().map(|it| vec![Word::new(it)]).collect(),
            _ => vec![],
        };
        Self::Argument { place, name: name.into(), syntax: syntax.clone(), choices }
    }

    /// The words that may stand here, if there are only those.
    fn offered(&self) -> Vec<String> {
        match self {
            Self::Word(words) => words.iter().map(|it| it.shown.clone()).collect(),
            Self::Argument { choices, .. } => {
                choices.iter().map(|it| it[0].shown.clone()).collect()
            }
        }
    }

    pub fn usage(&self) -> String {
        match self {
            Self::Word(_) | Self::Argument { syntax: ArgumentSyntax::Choice(_), .. } => {
                self.offered().join("|")
            }
            Self::Argument { name, .. } => name.to_uppercase(),
        }
    }

    fn entry(&self) -> PartEntry {
        let (name, (kind, from)) = match self {
            Self::Word(_) => ("", ("choice", vec![])),
            Self::Argument { name, syntax, .. } => (
                name.as_str(),
                match syntax {
                    ArgumentSyntax::Integer { .. } => ("integer", vec![]),
                    ArgumentSyntax::Number => ("number", vec![]),
                    ArgumentSyntax::Word => ("word", vec![]),
                    ArgumentSyntax::Text => ("text", vec![]),
                    ArgumentSyntax::Choice(_) => ("choice", vec![]),
                    ArgumentSyntax::Name(lists) => ("name", lists.clone()),
                },
            ),
        };
        PartEntry { name: name.into(), kind: kind.into(), choices: self.offered(), from }
    }
}
