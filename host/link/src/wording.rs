//! What the catalogues say of commands, views and actions.

use mudhost_language::{Catalogue, Messages, text};
use mudhost_pack_api::{Fallback, Text, Words};
use unicode_width::UnicodeWidthStr;

/// One message, such as `command-get`, in the pack that registers what it is about.
pub struct Wording<'c> {
    messages: Option<&'c Messages>,
    id: String,
}

impl<'c> Wording<'c> {
    pub fn new(catalogue: &'c Catalogue, pack: &str, sort: &str, name: &str) -> Self {
        Self { messages: catalogue.pack(pack), id: format!("{sort}-{name}") }
    }

    /// `part` is an attribute with its dot, or empty for the message's value.
    pub fn get(&self, part: &str, fallback: Fallback) -> Option<String> {
        self.messages?.format(&[&self.id, part].concat(), &[], fallback).map(Into::into)
    }

    pub fn value(&self) -> Option<String> {
        self.get("", Fallback::IfMissing)
    }

    /// As the pack's author wrote it in English, whatever the owner has made of it.
    pub fn original(&self, part: &str) -> Option<String> {
        let key = self.messages?.open_keys.get(&[&self.id, part].concat())?;
        let by_reference = || self.get(part, Fallback::Always).filter(|_| key.is_original);
        key.plain_original.clone().or_else(by_reference)
    }

    /// `text` reads on from the key.
    pub fn problem(&self, part: &str, text: &str) -> String {
        let key = [&self.id, part].concat();
        let place = self.messages.and_then(|it| it.open_keys.get(&key));
        format!("{}: `{key}` {text}", place.map_or("", |it| &it.place))
    }
}

pub fn items(list: &str) -> Vec<String> {
    Words::from(Text::from(list)).iter().map(Into::into).collect()
}

pub fn with_commas(catalogue: &Catalogue, words: &[String]) -> String {
    words.join(&text!(catalogue, "list-comma").to_string())
}

/// Joins the lines of a usage so that each comes under the first.
pub fn usage_of(catalogue: &Catalogue, lines: &[String]) -> String {
    if let [only] = lines {
        return only.clone();
    }
    let sample = text!(catalogue, "help-usage", usage = "\u{fffc}").to_string();
    let label = sample.split('\u{fffc}').next().and_then(|it| it.rsplit('\n').next());
    lines.join(&format!("\n{}", " ".repeat(label.unwrap_or_default().width())))
}
