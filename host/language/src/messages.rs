//! One pack's messages, ready to be formatted.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use fluent_bundle::{FluentArgs, FluentResource, FluentValue, concurrent::FluentBundle};
use fluent_syntax::{
    ast::{Attribute, Entry, Identifier, Message, Resource, Term},
    serializer::serialize,
};
use foldhash::HashMap;
use mudhost_messages::is_mark;
use mudhost_text::{Fallback, MessageValue, Text, mark_quotes};
use mudhost_wire::LocaleFile;

use crate::{
    ENGLISH,
    layers::{Chosen, Layers},
};

/// English in wide letters, so that text from outside the catalogues stands out.
const PSEUDO_LANGUAGE: &str = "en-xa";

pub type Arguments<'a> = [(&'a str, MessageValue)];

pub struct Messages {
    language: String,
    sources: Vec<LocaleFile>,
    own: Bundle,
    /// `None` in an English game. What falls back needs English plural rules too.
    english: Option<Bundle>,
    /// Each names its file and line.
    pub problems: BTreeSet<String>,
    pub open_keys: BTreeMap<String, OpenKey>,
    /// From [`Layers::forms`]. The grammar may be another pack's.
    pub(crate) forms: Vec<(String, String)>,
}

/// A key that starts with `command-`, `view-` or `action-`. The linker reads and checks those.
pub struct OpenKey {
    /// The file and line of the wording that is used.
    pub place: String,
    /// Another message refers to it.
    pub is_named: bool,
    /// The pack's author gave it in English.
    pub is_original: bool,
    /// That English, if it has nothing in braces.
    pub plain_original: Option<String>,
}

struct Bundle {
    fluent: FluentBundle<FluentResource>,
    keys: HashMap<String, Key>,
}

struct Key {
    is_english: bool,
    has_marks: bool,
    variables: Vec<String>,
}

impl Messages {
    /// For one pack's files alone, without those in its library.
    pub fn of_files(pack: &str, locales: &mudhost_wire::Locales) -> Self {
        Self::new(&locales.language, crate::layers::sources(pack, &vec![], locales))
    }

    pub(crate) fn new(language: &str, sources: Vec<LocaleFile>) -> Self {
        let mut problems = BTreeSet::new();
        let mut layers = Layers::read(&sources, &mut problems);
        let english = (language.split('-').next() != Some(ENGLISH)).then(|| {
            let mut english = layers.only_english();
            english.drop_malformed(&mut problems);
            Bundle::new(ENGLISH, &english.chosen())
        });
        layers.drop_malformed(&mut problems);
        let chosen = layers.chosen();
        problems.extend(layers.unknown(&chosen));
        let (own, open_keys) = (Bundle::new(language, &chosen), layers.open_keys(&chosen));
        let forms = Layers::forms(&chosen);
        Self { language: language.into(), sources, own, english, problems, open_keys, forms }
    }

    pub(crate) fn is_made_of(&self, language: &str, sources: &[LocaleFile]) -> bool {
        self.language == language && self.sources == sources
    }

    pub fn format(&self, key: &str, arguments: &Arguments, fallback: Fallback) -> Option<Text> {
        let is_english = self.own.keys.get(key)?.is_english;
        match (&self.english, fallback) {
            (Some(_), Fallback::Never) if is_english => None,
            (Some(english), _) if is_english || fallback == Fallback::Always => {
                let text = english.format(key, arguments)?;
                Some(if english.keys.get(key)?.has_marks { text.into_fallback() } else { text })
            }
            _ => self.own.format(key, arguments),
        }
    }

    /// Each key, with the names of the variables that it uses, in no order.
    pub fn keys(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.own.keys.iter().map(|(key, it)| (key.as_str(), &it.variables[..]))
    }

    pub(crate) fn missing(&self) -> Vec<&str> {
        let keys = self.own.keys.iter().filter(|(_, it)| it.is_english && self.english.is_some());
        let mut missing: Vec<_> = keys.map(|(key, _)| key.as_str()).collect();
        missing.sort_unstable();
        missing
    }
}

impl Bundle {
    fn new(language: &str, chosen: &[Chosen]) -> Self {
        let mut fluent = FluentBundle::new_concurrent(vec![language.parse().unwrap_or_default()]);
        // Terminals show Unicode's marks of isolation as junk.
        fluent.set_use_isolating(false);
        // Only a message's own backticks make links, and not those in its arguments.
        fluent.set_transform(Some(if language == PSEUDO_LANGUAGE { widen } else { mark_quotes }));
        let _ = fluent.add_builtins();
        let resource = FluentResource::try_new(source_of(chosen));
        fluent.add_resource_overriding(resource.unwrap_or_else(|(most, _)| most));
        let keys = chosen.iter().filter(|it| !it.candidate.wording.key.starts_with('-')).map(
            |Chosen { candidate, uses, .. }| {
                let key = Key {
                    is_english: candidate.file.language == ENGLISH,
                    has_marks: uses.keys.iter().any(|it| is_mark(it)),
                    variables: uses
                        .inputs
                        .iter()
                        .filter_map(|it| it.strip_prefix('$'))
                        .map(Into::into)
                        .collect(),
                };
                (candidate.wording.key.clone(), key)
            },
        );
        Self { fluent, keys: keys.collect() }
    }

    fn format(&self, key: &str, arguments: &Arguments) -> Option<Text> {
        let pattern = match key.split_once('.') {
            Some((id, attribute)) => self.fluent.get_message(id)?.get_attribute(attribute)?.value(),
            None => self.fluent.get_message(key)?.value()?,
        };
        let arguments: FluentArgs = arguments.iter().map(|(name, it)| (*name, value(it))).collect();
        // A variable that a caller leaves out is shown as `{$name}`. Nothing else can fail.
        let text = self.fluent.format_pattern(pattern, Some(&arguments), &mut Vec::new());
        Some(Text::from_encoded(text.into_owned()))
    }
}

fn value(value: &MessageValue) -> FluentValue<'_> {
    match value {
        MessageValue::Text(text) => text.without_marks().into(),
        // Fluent's plural rules panic on a number with very many digits.
        MessageValue::Number(number) if number.fract() == 0.0 && number.abs() < 1e16 => {
            (number + 0.0).into()
        }
        MessageValue::Number(number) if number.abs() < 1e9 => ((number * 1e6).round() / 1e6).into(),
        MessageValue::Number(number) => number.to_string().into(),
        _ => FluentValue::None,
    }
}

fn widen(text: &str) -> Cow<'_, str> {
    let wide = |letter: char| {
        char::from_u32(u32::from(letter) + 0xfee0).filter(|_| letter.is_ascii_alphabetic())
    };
    let text: String = text.chars().map(|letter| wide(letter).unwrap_or(letter)).collect();
    mark_quotes(&text).into_owned().into()
}

/// Fluent overrides whole messages, and an owner may reword one attribute. So the chosen parts are
/// written out as one file.
pub(crate) fn source_of(chosen: &[Chosen]) -> String {
    let split = |key| str::split_once(key, '.').map_or((key, None), |(id, it)| (id, Some(it)));
    let mut messages = BTreeMap::new();
    for wording in chosen.iter().map(|it| &it.candidate.wording) {
        let (name, attribute) = split(&wording.key);
        let blank =
            Message { id: Identifier { name }, value: None, attributes: vec![], comment: None };
        let (message, value) = (messages.entry(name).or_insert(blank), wording.pattern.clone());
        match attribute {
            Some(name) => message.attributes.push(Attribute { id: Identifier { name }, value }),
            None => message.value = Some(value),
        }
    }
    let entries =
        messages.into_values().filter_map(|message| match message.id.name.strip_prefix('-') {
            Some(name) => Some(Entry::Term(Term {
                id: Identifier { name },
                value: message.value?,
                attributes: message.attributes,
                comment: None,
            })),
            None => Some(Entry::Message(message)),
        });
    let mut source = serialize(&Resource { body: entries.collect() });
    let mut marks = BTreeMap::<_, BTreeSet<_>>::new();
    for (id, form) in
        chosen.iter().flat_map(|it| &it.uses.keys).filter(|it| is_mark(it)).map(|it| split(it))
    {
        marks.entry(id).or_default().extend(form);
    }
    for (id, forms) in marks {
        source += &format!("{id} = {{\"{{{id}}}\"}}\n");
        source.extend(forms.iter().map(|form| format!("  .{form} = {{\"{{{id}.{form}}}\"}}\n")));
    }
    source
}
