//! Commands with typed arguments: which form a line fits, or why it fits none.

mod fitting;
mod pattern;
#[cfg(test)]
mod tests;
mod translating;
mod values;

use mudhost_language::{Catalogue, text};
use mudhost_pack_api::{
    Text,
    abi::description::{ArgumentSyntax as Syntax, Setting},
};
use mudhost_wire::FormEntry;

use self::{
    fitting::{Line, Strictness},
    pattern::{Form, Part},
    values::{Mistake, value},
};
use crate::{
    word::Word,
    wording::{Wording, usage_of},
};

const MAX_FORMS: usize = 32;

/// Which of the code's forms fits, and the words of each argument that is given.
type Read = (usize, Vec<Option<String>>);

#[derive(Debug, Default)]
pub struct Forms {
    /// What players type for the command.
    command: String,
    /// In the game's language.
    own: Vec<Form>,
    /// As the code has them. Empty where the language has the same.
    english: Vec<Form>,
}

impl Forms {
    /// Only a pattern in the code makes an error.
    pub fn new(
        options: &[Setting],
        command: &str,
        wording: &Wording,
        warnings: &mut Vec<String>,
    ) -> Result<Self, String> {
        let mut forms = Vec::new();
        for option in options {
            let Setting::Form { pattern, arguments } = option else { continue };
            if forms.len() == MAX_FORMS {
                return Err(format!("it has over {MAX_FORMS} forms"));
            }
            let form = Form::new(forms.len(), pattern, arguments);
            forms.push(form.map_err(|problem| format!("`{pattern}` {problem}"))?);
        }
        let (own, english) = match translating::translated(&forms, wording, warnings) {
            Some(own) => (own, forms),
            None => (forms, vec![]),
        };
        Ok(Self { command: command.into(), own, english })
    }

    pub fn is_empty(&self) -> bool {
        self.own.is_empty()
    }

    pub fn is_translated(&self) -> bool {
        !self.english.is_empty()
    }

    pub fn usage(&self, catalogue: &Catalogue) -> String {
        self.usage_where(catalogue, |_| true)
    }

    fn usage_where(&self, catalogue: &Catalogue, is_shown: impl Fn(&Form) -> bool) -> String {
        let shown = self.own.iter().filter(|form| is_shown(form));
        usage_of(catalogue, &Vec::from_iter(shown.map(|it| [&*self.command, &it.usage].concat())))
    }

    pub fn entries(&self) -> Vec<FormEntry> {
        self.own.iter().flat_map(|form| form.entries(&self.command)).collect()
    }

    /// The first form that fits. With `is_english`, the code's are tried before the language's.
    /// The error is for the player.
    pub fn read(&self, catalogue: &Catalogue, args: &str, is_english: bool) -> Result<Read, Text> {
        let line = Line::new(args, words_of(&self.own));
        let own = || first_fit(&self.own, &line);
        let english = || {
            let forms = Some(&self.english).filter(|it| !it.is_empty())?;
            first_fit(forms, &Line::new(args, words_of(forms)))
        };
        // An English pattern would take the language's words for parts of a name.
        let is_only_own = |word: &&Word| words_of(&self.english).all(|it| it.exact != word.exact);
        let may_be_english = || !words_of(&self.own).filter(is_only_own).any(|it| line.has(it));
        let fit = match is_english {
            true => english().or_else(own),
            false => own().or_else(|| may_be_english().then(english)?),
        };
        let (reason, usage) = match fit {
            Some((number, Ok(values))) => return Ok((number, values)),
            Some((number, Err(mistake))) => (
                Some(mistake.explain(catalogue)),
                self.usage_where(catalogue, |form| form.number == number),
            ),
            None => self.explain(catalogue, &line),
        };
        let mut text = reason.map(|it| it.plain("\n")).unwrap_or_default();
        text.append(&text!(catalogue, "help-usage", usage));
        Err(text)
    }

    /// Why a line fits no form, if that can be said, and the usage.
    fn explain(&self, catalogue: &Catalogue, line: &Line) -> (Option<Text>, String) {
        // A line that starts like some of the forms is meant for those.
        let shared_words = |form: &Form| {
            let is_typed = |(at, part): &(usize, &Part)| matches!(part, Part::Word(it) if line.has_at(*at, it));
            form.variants[0].iter().enumerate().take_while(is_typed).count()
        };
        let most = self.own.iter().map(shared_words).max();
        let is_meant = |form: &Form| Some(shared_words(form)) == most;
        let meant: Vec<_> = self.own.iter().filter(|form| is_meant(form)).collect();
        let missing = || {
            let only =
                meant.first().filter(|first| meant.iter().all(|it| it.number == first.number));
            Some(match missing_argument(only?, line)? {
                part @ Part::Argument { syntax: Syntax::Choice(_), .. } => {
                    text!(catalogue, "missing-choice", choices = part.usage())
                }
                part => text!(catalogue, "missing-argument", name = part.usage()),
            })
        };
        let wrong = meant.iter().find_map(|form| read(form, line, Strictness::Loose)?.err());
        let reason = wrong.map(|it| it.explain(catalogue)).or_else(missing);
        (reason, self.usage_where(catalogue, is_meant))
    }
}

fn words_of(forms: &[Form]) -> impl Iterator<Item = &Word> + Clone {
    forms.iter().flat_map(|form| &form.variants[0]).flat_map(|part| match part {
        Part::Word(words) => &words[..],
        Part::Argument { .. } => &[],
    })
}

type Fit = Result<Vec<Option<String>>, Mistake>;

fn first_fit(forms: &[Form], line: &Line) -> Option<(usize, Fit)> {
    forms.iter().find_map(|form| Some((form.number, read(form, line, Strictness::Strict)?)))
}

/// `None` if the line has another shape, and an error if an argument is wrong.
fn read(form: &Form, line: &Line, strictness: Strictness) -> Option<Fit> {
    let fullest = &form.variants[0];
    let is_fixed_word =
        |at| fullest.iter().any(|it| matches!(it, Part::Word(words) if line.has_at(at, words)));
    form.variants.iter().find_map(|parts| {
        let mut values = vec![None; form.arguments];
        for (part, words) in parts.iter().zip(line.fit(parts, strictness)?) {
            let Part::Argument { place, name, syntax, choices } = part else { continue };
            // `give sword to` names nobody called `to`.
            let is_lone_name = matches!(syntax, Syntax::Name(_)) && words.len() == 1;
            if parts.len() < fullest.len() && is_lone_name && is_fixed_word(words.start) {
                return None;
            }
            let typed = line.text(words);
            match value(syntax, choices, typed) {
                Ok(value) => values[*place] = Some(value),
                Err(wanted) => return Some(Err(Mistake::new(name, typed, wanted))),
            }
        }
        Some(Ok(values))
    })
}

/// Only where each word is accounted for, as a longer name may hold the argument and a slip.
fn missing_argument<'f>(form: &'f Form, line: &Line) -> Option<&'f Part> {
    form.variants.iter().find_map(|parts| {
        let fits = |&count: &usize| {
            let shares = line.fit(&parts[..count], Strictness::Loose);
            shares.is_some_and(|it| it.last().is_none_or(|words| words.len() == 1))
        };
        let rest = &parts[(0..parts.len()).rfind(fits)?..];
        rest.iter().find(|it| matches!(it, Part::Argument { place, .. } if form.requires(*place)))
    })
}
