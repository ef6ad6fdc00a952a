//! The forms of a name: those that an entity states, and those that rules can be sure of.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Description, Forms, Gender, Pronouns};

use super::{
    grammar::{Agreement, Grammar},
    rules::{entries, inflected, is_same, rules, stem, without_ending},
};

/// The form of a mark that names none.
pub const PLAIN: &str = "name";

pub struct Noun {
    pub description: Description,
    pub forms: Forms,
}

/// What follows an article, in a language whose nouns start with a capital: at most one adjective,
/// the noun, and no other capital directly after it. Anything else could be declined in several ways.
fn adjective_and_noun(words: &str) -> Option<(Option<&str>, &str)> {
    let is_capital = |word: &&str| word.starts_with(char::is_uppercase);
    let mut words = words.split(' ').peekable();
    let adjective = words.next_if(|it| !is_capital(it));
    let noun = words.next().filter(is_capital).filter(|_| words.next_if(is_capital).is_none())?;
    Some((adjective, noun))
}

pub fn gender_of(pronouns: Pronouns) -> &'static str {
    match pronouns {
        Pronouns::He => "masculine",
        Pronouns::She => "feminine",
        Pronouns::They => "common",
        // `It` is also what stands there when nothing is said.
        Pronouns::It | Pronouns::Plural => "unknown",
    }
}

impl Noun {
    pub fn of(world: &World, entity: Entity, description: Description) -> Self {
        Self { description, forms: world.get(entity).unwrap_or_default() }
    }

    pub fn stated(&self, form: &str) -> Option<&str> {
        self.forms.of.get(form).map(String::as_str).filter(|it| !it.is_empty())
    }

    fn is_plural(&self) -> bool {
        self.description.pronouns == Pronouns::Plural
    }

    /// An article outranks `pronouns`, as `eine Wache` is feminine even if he is a man.
    pub fn gender(&self, grammar: &Grammar) -> &'static str {
        match self.forms.gender {
            Some(Gender::Masculine) => "masculine",
            Some(Gender::Feminine) => "feminine",
            Some(Gender::Neuter) => "neuter",
            Some(Gender::Common) => "common",
            None => self.gender_of_article(grammar).unwrap_or(gender_of(self.description.pronouns)),
        }
    }

    fn gender_of_article(&self, grammar: &Grammar) -> Option<&'static str> {
        let (article, rest) =
            self.description.name.split_once(' ').filter(|_| !self.is_plural())?;
        let adjective = adjective_and_noun(rest).and_then(|it| it.0).unwrap_or_default();
        let table = grammar.table("genders");
        let (_, gender) = rules(&table).find(|(signs, _)| {
            let (own, ending) = signs.split_once(" -").unwrap_or((signs, ""));
            is_same(own, article) && without_ending(adjective, ending).is_some()
        })?;
        ["masculine", "feminine", "neuter", "common"].into_iter().find(|it| is_same(it, gender))
    }

    /// One of it. Where a form is not known, it is the nearest that is.
    pub fn one(&self, grammar: &Grammar, is_definite: bool, case: &str) -> String {
        let name = &self.description.name;
        let in_case =
            |name: &str| self.declined(grammar, name, case).unwrap_or_else(|| name.into());
        if !is_definite {
            return self.stated(case).map_or_else(|| in_case(name), Into::into);
        }
        let form = if case == PLAIN { "the".into() } else { format!("the-{case}") };
        match (self.stated(&form), self.stated(case)) {
            (Some(stated), _) => stated.into(),
            (_, Some(stated)) => self.declined(grammar, stated, "the").unwrap_or(stated.into()),
            _ => (self.declined(grammar, name, &form))
                .unwrap_or_else(|| in_case(self.stated("the").unwrap_or(name))),
        }
    }

    /// By a rule such as `ein masculine acc > einen -er -en`.
    fn declined(&self, grammar: &Grammar, name: &str, form: &str) -> Option<String> {
        let (article, rest) = name.split_once(' ').filter(|_| form != PLAIN)?;
        let gender = if self.is_plural() { "plural" } else { self.gender(grammar) };
        let table = grammar.table("articles");
        let (_, change) = rules(&table).find(|(signs, _)| {
            let mut signs = signs.split_whitespace();
            signs.next().is_some_and(|it| is_same(it, article))
                && signs.next().is_some_and(|it| is_same(it, gender) || is_same(it, "any"))
                && signs.any(|it| is_same(it, form))
        })?;
        let [article, old, new] = change.split(" -").map(str::trim).collect::<Vec<_>>()[..] else {
            return Some(format!("{change} {rest}"));
        };
        let (adjective, noun) = adjective_and_noun(rest)?;
        let unsure = grammar.rule("unsure-nouns", &[("gender", &gender), ("form", &form)]);
        let noun = noun.trim_end_matches(',').to_lowercase();
        if entries(&unsure).any(|it| stem(&noun, it).is_some()) {
            return None;
        }
        let Some(adjective) = adjective else { return Some(format!("{article} {rest}")) };
        let start = without_ending(adjective, old)?;
        Some(format!("{article} {start}{new}{}", &rest[adjective.len()..]))
    }

    /// `None` for a name that has none, such as `Ann` or `some sand`.
    pub fn plural(&self, grammar: &Grammar) -> Option<String> {
        let Description { name, plural, .. } = &self.description;
        if let Some(stated) = self.stated("plural").or((!plural.is_empty()).then_some(plural)) {
            return Some(stated.into());
        }
        let (article, name) = name.split_once(' ').filter(|_| !self.is_plural())?;
        entries(&grammar.table("countable-articles")).find(|it| is_same(it, article))?;
        let links = grammar.table("noun-links");
        let starts_tail = |&at: &usize| {
            let word = name[at + 1..].split_once(' ').map_or("", |it| it.0);
            entries(&links).any(|link| stem(word, link).is_some())
        };
        let head_end = name.match_indices(' ').map(|it| it.0).find(starts_tail);
        let (head, tail) = name.split_at(head_end.unwrap_or(name.len()));
        let (start, noun) = head.split_at(head.rfind(' ').map_or(0, |at| at + 1));
        let plural = inflected(noun, &grammar.table("plural-endings"));
        // No rule is sure of `a dagger +2`, nor of an ending that the table marks with `?`.
        let plural = plural.filter(|it| noun.ends_with(char::is_alphabetic) && !it.ends_with('?'));
        Some([start, &plural?, tail].concat())
    }

    /// Any number of it, with what a verb must agree with.
    pub fn counted(
        &self,
        grammar: &Grammar,
        count: usize,
        is_definite: bool,
        case: &str,
    ) -> (String, Agreement) {
        let gender = self.gender(grammar);
        let agreement = |number| Agreement { gender, number, count };
        if count == 1 {
            let number = if self.is_plural() { "plural" } else { "singular" };
            return (self.one(grammar, is_definite, case), agreement(number));
        }
        let form = fold(grammar.rule("count-form", &[("count", &count)]).trim());
        let name = match self.stated(&format!("{form}-{case}")) {
            Some(stated) => Some(stated.into()),
            None if form == PLAIN => Some(self.one(grammar, false, case)),
            None if form == "plural" => self.plural(grammar),
            None => self.stated(&form).map(Into::into),
        };
        let counted = name.map(|name: String| {
            let (count, name) = (("count", &count as _), ("name", &name as _));
            grammar.rule("counted", &[count, name, ("gender", &gender), ("form", &case)])
        });
        match counted.filter(|it| !it.is_empty()) {
            Some(counted) => (counted, agreement("plural")),
            None => {
                let name = self.one(grammar, false, case);
                (grammar.word("tally", &[("name", &name), ("count", &count)]), agreement("tally"))
            }
        }
    }
}
