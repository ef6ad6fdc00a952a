//! Text that a data file takes from its pack's catalogue: `{ _message = "id" }`, or as a list
//! `{ _words = "id" }`.

use std::ops::Range;

use mudhost_pack_api::{Text, Words};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use crate::{Node, SourceFile, Toml};

const MESSAGE: &str = "_message";
const WORDS: &str = "_words";

/// Quicker than parsing.
pub(super) fn may_be_in(text: &str) -> bool {
    text.contains(MESSAGE) || text.contains(WORDS)
}

pub fn has_reference(node: &Node) -> bool {
    match &node.value {
        Toml::List(items) => items.iter().any(has_reference),
        Toml::Table(entries) => {
            entries.iter().any(|(key, it)| key == MESSAGE || key == WORDS || has_reference(it))
        }
        _ => false,
    }
}

/// The file with each reference's text in its place. Every other value stays on its line.
pub fn fill_in(
    source: &SourceFile,
    message: impl Fn(&str) -> Result<Text, String>,
) -> Result<SourceFile, String> {
    let table = DeTable::parse(&source.text).map_err(|error| source.toml_error(&error))?;
    let mut found = Vec::new();
    table.get_ref().values().for_each(|value| gather(value, &mut found));
    found.sort_by_key(|(span, ..)| span.start);
    let (mut text, mut done) = (String::new(), 0);
    for (span, key, id) in found {
        let written = &source.text[span.clone()];
        let id = id.filter(|_| written.starts_with('{')).ok_or_else(|| {
            source.error_at(
                span.start,
                format!("write this as `{{ {key} = \"ID\" }}`, with nothing else in the braces"),
            )
        })?;
        let words = message(id).map_err(|why| source.error_at(span.start, why))?;
        text += &source.text[done..span.start];
        match key {
            WORDS => {
                text += &format!(
                    "[{}]",
                    Words::from(words).iter().map(quoted).collect::<Vec<_>>().join(", ")
                )
            }
            _ => text += &quoted(&words.to_string()),
        }
        done = span.end;
    }
    Ok(SourceFile { path: source.path.clone(), text: text + &source.text[done..] })
}

/// On one line. A message has no control character but the line break.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

type Reference<'t> = (Range<usize>, &'static str, Option<&'t str>);

fn gather<'t>(value: &'t Spanned<DeValue>, found: &mut Vec<Reference<'t>>) {
    match value.get_ref() {
        DeValue::Array(items) => items.iter().for_each(|item| gather(item, found)),
        DeValue::Table(table) => match [MESSAGE, WORDS]
            .into_iter()
            .find_map(|key| Some((key, table.get(key)?)))
        {
            Some((key, id)) => {
                found.push((value.span(), key, id.get_ref().as_str().filter(|_| table.len() == 1)))
            }
            None => table.values().for_each(|value| gather(value, found)),
        },
        _ => {}
    }
}
