//! A command's forms as the game's language has them: `.form-1` and `.choice-heads`.

use std::collections::BTreeMap;

use mudhost_pack_api::{Fallback, abi::description::ArgumentSyntax as Syntax, fold};

use super::pattern::{Form, Part};
use crate::{
    word::Word,
    wording::{Wording, items},
};

const MAX_ALTERNATIVES: usize = 8;

/// `None` if the catalogue changes nothing.
pub fn translated(
    forms: &[Form],
    wording: &Wording,
    warnings: &mut Vec<String>,
) -> Option<Vec<Form>> {
    let choices = choices(forms, wording, warnings);
    let (mut own, mut differs) = (Vec::new(), !choices.is_empty());
    for form in forms {
        let part = format!(".form-{}", form.number + 1);
        let given = wording.get(&part, Fallback::IfMissing).filter(|it| *it != form.pattern);
        match given.map(|patterns| alternatives(form, &patterns)) {
            Some(Ok(alternatives)) => {
                differs = true;
                own.extend(alternatives);
            }
            Some(Err(problem)) => {
                warnings.push(wording.problem(&part, &format!("{problem}; it is passed over")));
                own.push(form.clone());
            }
            None => own.push(form.clone()),
        }
    }
    own.iter_mut().for_each(|form| form.reword_choices(&choices));
    differs.then_some(own)
}

fn alternatives(form: &Form, patterns: &str) -> Result<Vec<Form>, String> {
    let patterns: Vec<_> = patterns.lines().filter(|line| !line.trim().is_empty()).collect();
    if !(1..=MAX_ALTERNATIVES).contains(&patterns.len()) {
        return Err(format!("must have 1 to {MAX_ALTERNATIVES} patterns, one to a line"));
    }
    patterns.into_iter().map(|pattern| alternative(form, pattern)).collect()
}

fn alternative(form: &Form, pattern: &str) -> Result<Form, String> {
    let mut unused: Vec<_> = form.named().collect();
    let in_code = &form.pattern;
    let translated = Form::parse(form.number, pattern, form.arguments, |written, is_optional| {
        let (key, shown) = written.split_once(':').unwrap_or((written, written));
        let found = unused.iter().position(|(name, ..)| fold(name) == fold(key));
        let problem = || format!("has a `<{key}>` that `{in_code}` lacks");
        let (_, place, syntax) = unused.remove(found.ok_or_else(problem)?);
        if is_optional && form.requires(place) {
            return Err(format!("has `<{key}>` in brackets, which `{in_code}` does not"));
        }
        Ok(Part::argument(place, if shown.is_empty() { key } else { shown }, syntax))
    })?;
    match unused.iter().find(|(_, place, _)| form.requires(*place)) {
        Some((name, ..)) => Err(format!("lacks the `<{name}>` of `{in_code}`")),
        None => Ok(translated),
    }
}

/// The words of each variant for which the catalogue has others than its own.
fn choices(
    forms: &[Form],
    wording: &Wording,
    warnings: &mut Vec<String>,
) -> BTreeMap<String, Vec<Word>> {
    let mut found = BTreeMap::<String, Vec<Word>>::new();
    for (.., syntax) in forms.iter().flat_map(Form::named) {
        let Syntax::Choice(variants) = syntax else { continue };
        for variant in variants {
            let part = format!(".choice-{variant}");
            let given = wording.get(&part, Fallback::IfMissing).filter(|it| it != variant);
            let Some(given) = given.filter(|_| !found.contains_key(variant)) else { continue };
            let mut words = Vec::new();
            for word in items(&given).iter().map(|word| Word::new(word)) {
                let has_it = |other: &&String| {
                    found.get(*other).is_some_and(|its| its.iter().any(|it| it.exact == word.exact))
                };
                let why = match variants.iter().find(has_it) {
                    _ if word.folded.contains(char::is_whitespace) => "is not one word".into(),
                    Some(other) => format!("the choice `{other}` has too"),
                    None => {
                        words.push(word);
                        continue;
                    }
                };
                let text = format!("lists `{}`, which {why}; it is passed over", word.shown);
                warnings.push(wording.problem(&part, &text));
            }
            found.insert(variant.clone(), words);
        }
    }
    found.retain(|_, words| !words.is_empty());
    found
}
