//! Commands with typed arguments: which form a line fits, or why it fits none.

mod fitting;
mod pattern;
#[cfg(test)]
mod tests;

use mudhost_pack_api::abi::description::{ArgumentSyntax as Syntax, Setting};
use mudhost_wire::FormEntry;

use self::{
    fitting::{Line, Strictness, value},
    pattern::{Form, Part},
};

const MAX_FORMS: usize = 32;
/// Puts each line of a usage under the first.
const NEXT_USAGE: &str = "\n       ";

/// The words of each argument that is given.
type Values = Vec<Option<String>>;

#[derive(Debug, Default)]
pub struct Forms(Vec<Form>);

impl Forms {
    pub fn new(options: &[Setting]) -> Result<Self, String> {
        let mut forms = Vec::new();
        for option in options {
            let Setting::Form { pattern, arguments } = option else { continue };
            if forms.len() == MAX_FORMS {
                return Err(format!("it has over {MAX_FORMS} forms"));
            }
            let form = Form::new(pattern, arguments);
            forms.push(form.map_err(|problem| format!("`{pattern}` {problem}"))?);
        }
        Ok(Self(forms))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn usage(&self) -> String {
        usage_of(&self.0.iter().collect::<Vec<_>>())
    }

    pub fn entries(&self, command: &str) -> Vec<FormEntry> {
        self.0.iter().flat_map(|form| form.entries(command)).collect()
    }

    /// The first form that fits, with each argument's words. The error is for the player.
    pub fn read(&self, args: &str) -> Result<(usize, Values), String> {
        let line = Line::new(args);
        for (index, form) in self.0.iter().enumerate() {
            match read(form, &line, Strictness::Strict) {
                Some(Ok(values)) => return Ok((index, values)),
                Some(Err(reason)) => return Err(format!("{reason}\nUsage: {}", form.usage)),
                None => {}
            }
        }
        Err(self.explain(&line))
    }

    fn explain(&self, line: &Line) -> String {
        // A line that starts like some of the forms is meant for those.
        let shared_words = |form: &Form| {
            let is_typed = |(at, part): &(usize, &Part)| matches!(part, Part::Word(it) if line.has_at(*at, it));
            form.variants[0].iter().enumerate().take_while(is_typed).count()
        };
        let most = self.0.iter().map(shared_words).max();
        let meant: Vec<_> = self.0.iter().filter(|form| Some(shared_words(form)) == most).collect();
        let missing = || if let [only] = meant[..] { missing_argument(only, line) } else { None };
        let reason = meant
            .iter()
            .find_map(|form| read(form, line, Strictness::Loose)?.err())
            .or_else(missing);
        let reason = reason.map(|it| it + "\n").unwrap_or_default();
        format!("{reason}Usage: {}", usage_of(&meant))
    }
}

fn usage_of(forms: &[&Form]) -> String {
    forms.iter().map(|form| form.usage.as_str()).collect::<Vec<_>>().join(NEXT_USAGE)
}

/// `None` if the line has another shape, and an error if an argument is wrong.
fn read(form: &Form, line: &Line, strictness: Strictness) -> Option<Result<Values, String>> {
    let fullest = &form.variants[0];
    let is_fixed_word =
        |at| fullest.iter().any(|it| matches!(it, Part::Word(words) if line.has_at(at, words)));
    form.variants.iter().find_map(|parts| {
        let mut values = vec![None; form.arguments];
        for (part, words) in parts.iter().zip(line.fit(parts, strictness)?) {
            let Part::Argument { place, name, syntax } = part else { continue };
            // `give sword to` names nobody called `to`.
            let is_lone_name = matches!(syntax, Syntax::Name(_)) && words.len() == 1;
            if parts.len() < fullest.len() && is_lone_name && is_fixed_word(words.start) {
                return None;
            }
            let typed = line.text(words);
            match value(syntax, typed) {
                Ok(value) => values[*place] = Some(value),
                Err(wanted) => {
                    let (name, shown) =
                        (name.to_uppercase(), String::from_iter(typed.chars().take(40)));
                    return Some(Err(match syntax {
                        Syntax::Choice(_) => format!("In place of `{shown}`, type {wanted}."),
                        _ => format!("{name} must be {wanted}, not `{shown}`."),
                    }));
                }
            }
        }
        Some(Ok(values))
    })
}

/// Only where each word is accounted for, as a longer name may hold the argument and a slip.
fn missing_argument(form: &Form, line: &Line) -> Option<String> {
    let required = form.variants.last()?;
    let is_required = |place| {
        required
            .iter()
            .any(|it| matches!(it, Part::Argument { place: other, .. } if *other == place))
    };
    form.variants.iter().find_map(|parts| {
        let fits = |&count: &usize| {
            let shares = line.fit(&parts[..count], Strictness::Loose);
            shares.is_some_and(|it| it.last().is_none_or(|words| words.len() == 1))
        };
        parts[(0..parts.len()).rfind(fits)?..].iter().find_map(|part| match part {
            Part::Argument { place, name, .. } if is_required(*place) => Some(match part.usage() {
                shown if shown == name.to_uppercase() => format!("{shown} is missing."),
                shown => format!("One of {shown} is missing."),
            }),
            _ => None,
        })
    })
}
