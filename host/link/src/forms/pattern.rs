//! Reads a pattern such as `give <item> [to] <someone>`.

use mudhost_pack_api::abi::description::ArgumentSyntax;
use mudhost_wire::{FormEntry, PartEntry};

const MAX_PARTS: usize = 16;
const MAX_BRACKETS: usize = 4;

#[derive(Clone, Debug)]
pub enum Part {
    /// Any one of these, in lower case.
    Word(Vec<String>),
    Argument {
        place: usize,
        name: String,
        syntax: ArgumentSyntax,
    },
}

#[derive(Debug)]
pub struct Form {
    pub usage: String,
    pub arguments: usize,
    /// What follows the command, for each choice of the brackets to leave out. The fullest is first.
    pub variants: Vec<Vec<Part>>,
}

impl Form {
    pub fn new(pattern: &str, arguments: &[(ArgumentSyntax, bool)]) -> Result<Self, String> {
        let mut words = pattern.split_whitespace();
        let command = words.next().filter(|it| !it.contains(['<', '[', '|']));
        let mut usage = command.ok_or("must start with the command's one name")?.to_lowercase();
        // Each with the number of its brackets.
        let (mut parts, mut brackets, mut is_inside) = (Vec::new(), 0, false);
        let mut place = 0;
        for word in words {
            let (opens, closes) = (word.starts_with('['), word.ends_with(']'));
            let inner = &word[usize::from(opens)..word.len() - usize::from(closes)];
            if opens && is_inside || closes && !(opens || is_inside) || inner.contains(['[', ']']) {
                return Err("must have its `[` and `]` in pairs, and not one inside another".into());
            }
            brackets += usize::from(opens);
            is_inside |= opens;
            let part = match inner.strip_prefix('<').and_then(|it| it.strip_suffix('>')) {
                Some(name) if !name.is_empty() && !name.contains(['<', '>']) => {
                    place += 1;
                    argument(name, place - 1, arguments, is_inside)?
                }
                _ if inner.contains(['<', '>']) || inner.split('|').any(str::is_empty) => {
                    return Err(format!("has `{word}`, which is not a word, `a|b` or `<name>`"));
                }
                _ => Part::Word(inner.split('|').map(str::to_lowercase).collect()),
            };
            let (before, after) = (if opens { " [" } else { " " }, if closes { "]" } else { "" });
            usage += &[before, &part.usage(), after].concat();
            parts.push((part, is_inside.then_some(brackets)));
            is_inside &= !closes;
        }
        if is_inside {
            return Err("lacks a `]`".into());
        } else if place < arguments.len() {
            let taken = arguments.len();
            return Err(format!("names {place} of the {taken} arguments that its function takes"));
        } else if parts.len() > MAX_PARTS || brackets > MAX_BRACKETS {
            return Err(format!("has over {MAX_PARTS} parts or {MAX_BRACKETS} pairs of brackets"));
        }
        let variant = |left_out: usize| {
            let is_kept = |number: usize| left_out >> (brackets - number) & 1 == 0;
            parts.iter().filter(|it| it.1.is_none_or(is_kept)).map(|it| it.0.clone()).collect()
        };
        Ok(Self { usage, arguments: place, variants: (0..1 << brackets).map(variant).collect() })
    }

    pub fn entries(&self, command: &str) -> impl Iterator<Item = FormEntry> {
        let variants = self.variants.iter().filter(|parts| !parts.is_empty());
        variants.map(|parts| FormEntry {
            command: command.into(),
            parts: parts.iter().map(Part::entry).collect(),
        })
    }
}

fn argument(
    name: &str,
    place: usize,
    arguments: &[(ArgumentSyntax, bool)],
    is_in_brackets: bool,
) -> Result<Part, String> {
    match arguments.get(place) {
        None => Err(format!("has `<{name}>`, for which its function has no parameter")),
        Some((_, false)) if is_in_brackets => {
            Err(format!("may leave out `<{name}>`, so its parameter must be an `Option`"))
        }
        Some((syntax, _)) => {
            Ok(Part::Argument { place, name: name.into(), syntax: syntax.clone() })
        }
    }
}

impl Part {
    pub fn usage(&self) -> String {
        match self {
            Self::Word(words) | Self::Argument { syntax: ArgumentSyntax::Choice(words), .. } => {
                words.join("|")
            }
            Self::Argument { name, .. } => name.to_uppercase(),
        }
    }

    fn entry(&self) -> PartEntry {
        let none = &Vec::new();
        let (name, (kind, choices, from)) = match self {
            Self::Word(words) => ("", ("choice", words, none)),
            Self::Argument { name, syntax, .. } => (
                name.as_str(),
                match syntax {
                    ArgumentSyntax::Integer { .. } => ("integer", none, none),
                    ArgumentSyntax::Number => ("number", none, none),
                    ArgumentSyntax::Word => ("word", none, none),
                    ArgumentSyntax::Text => ("text", none, none),
                    ArgumentSyntax::Choice(words) => ("choice", words, none),
                    ArgumentSyntax::Name(lists) => ("name", none, lists),
                },
            ),
        };
        PartEntry {
            name: name.into(),
            kind: kind.into(),
            choices: choices.clone(),
            from: from.clone(),
        }
    }
}
