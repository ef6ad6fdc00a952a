//! A language's grammar, as its `grammar.ftl` states it.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use mudhost_pack_api::{Fallback, ToMessageValue, prelude::*};

use super::rules::{inflected, is_same, rules};

/// What a message of the grammar is told of somebody or something.
#[derive(Clone, Copy, PartialEq)]
pub struct Agreement {
    /// `masculine`, `feminine`, `neuter`, `common` or `unknown`.
    pub gender: &'static str,
    /// `singular`, `plural`, or `tally` for `a sword (3)`.
    pub number: &'static str,
    pub count: usize,
}

/// What a verb agrees with.
#[derive(Clone, Copy)]
pub struct Subject {
    /// `you`, `name` or `pronoun`.
    pub kind: &'static str,
    pub agreement: Agreement,
}

impl Subject {
    /// For a verb that has none.
    pub const IMPERSONAL: Self = Self {
        kind: "name",
        agreement: Agreement { gender: "unknown", number: "singular", count: 1 },
    };
}

type Arguments<'a> = [(&'a str, &'a dyn ToMessageValue)];

/// It fetches each table once, so keep it for as long as there are names to go through.
pub struct Grammar<'w> {
    pub world: &'w World,
    is_english: bool,
    tables: RefCell<BTreeMap<&'static str, Rc<str>>>,
}

impl<'w> Grammar<'w> {
    pub fn of(world: &'w World) -> Self {
        Self { world, is_english: false, tables: RefCell::default() }
    }

    /// English for a sentence that has not been translated. One from a data file or from a pack's
    /// code does not say so, but gives itself away by a verb that only English rules could inflect.
    pub fn for_sentence(world: &'w World, sentence: &Text) -> Self {
        let own = Self::of(world);
        let has_lone_verb = sentence.spans().any(|(_, span)| {
            let mut verbs = span.split('[').skip(1).filter_map(|it| it.split_once(']'));
            verbs.any(|(verb, _)| verb.is_ascii() && !verb.contains('|'))
        });
        match sentence.is_fallback() || has_lone_verb && own.table("verb-endings").is_empty() {
            true => Self { is_english: true, ..Self::of(world) },
            false => own,
        }
    }

    fn message(&self, fallback: Fallback, id: &str, arguments: &Arguments) -> String {
        let fallback = if self.is_english { Fallback::Always } else { fallback };
        let values: Vec<_> = arguments.iter().map(|it| (it.0, it.1.to_message_value())).collect();
        let text = self.world.translate_with(fallback, &format!("grammar-{id}"), &values);
        text.unwrap_or_default().into()
    }

    /// A rule, which is empty if the language has none. No language borrows English endings.
    pub fn rule(&self, id: &str, arguments: &Arguments) -> String {
        self.message(Fallback::Never, id, arguments)
    }

    /// A word, which is better English than missing.
    pub fn word(&self, id: &str, arguments: &Arguments) -> String {
        self.message(Fallback::IfMissing, id, arguments)
    }

    /// A rule that is given nothing.
    pub fn table(&self, id: &'static str) -> Rc<str> {
        self.tables.borrow_mut().entry(id).or_insert_with(|| self.rule(id, &[]).into()).clone()
    }

    /// `verb` is what stands in `[swing]` or `[nimmst|nimmt|nehmen]`.
    pub fn conjugated(&self, verb: &str, Subject { kind, agreement }: Subject) -> String {
        let (forms, Agreement { gender, number, count }) =
            (Vec::from_iter(verb.split('|')), agreement);
        let arguments: &Arguments = &[
            ("subject", &kind),
            ("gender", &gender),
            ("number", &number),
            ("count", &count),
            ("forms", &forms.len()),
        ];
        let place: usize = self.word("verb-form", arguments).trim().parse().unwrap_or(1);
        if forms.len() > 1 || place < 2 {
            return forms[place.clamp(1, forms.len()) - 1].into();
        }
        let (first, rest) = verb.split_at(verb.find(' ').unwrap_or(verb.len()));
        inflected(first, &self.table("verb-endings")).map_or_else(|| verb.into(), |it| it + rest)
    }

    /// The form that a mention of the actor takes after the first.
    pub fn reflexive(&self, form: &str) -> Option<String> {
        rules(&self.table("reflexives")).find(|it| is_same(it.0, form)).map(|it| fold(it.1))
    }

    pub fn capitalized(&self, words: &str) -> String {
        let mut text = String::with_capacity(words.len());
        push_capitalized(&mut text, words, &self.table("capitals"));
        text
    }
}

/// `exceptions` is the table `grammar-capitals`.
pub fn push_capitalized(text: &mut String, words: &str, exceptions: &str) {
    let Some(first) = words.chars().next() else { return };
    let (start, rest) = words.split_at(first.len_utf8());
    match first {
        _ if !exceptions.is_empty()
            && let Some(capital) = inflected(start, exceptions) =>
        {
            text.push_str(&capital)
        }
        _ if first.is_ascii() => text.push(first.to_ascii_uppercase()),
        // Georgian has capitals only for whole headings.
        '\u{10d0}'..='\u{10ff}' => text.push(first),
        _ => text.extend(first.to_uppercase()),
    }
    text.push_str(rest);
}
