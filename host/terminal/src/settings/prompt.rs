//! The ordinary prompt: words, and placeholders such as `{vitals.hp}`.

use mudhost_language::{Catalogue, words};
use mudhost_text::Text;
use mudhost_wire::ViewCache;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A value is cut here, so that no view makes a prompt of pages.
const MAX_VALUE_LETTERS: usize = 80;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prompt(Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Piece {
    Words(String),
    Path(String),
}

impl Prompt {
    /// Braces around anything but a path are words.
    pub fn parse(template: &str) -> Self {
        let is_path = |path: &str| {
            let is_plain = |letter: char| letter.is_alphanumeric() || "_-:".contains(letter);
            path.split('.').all(|step| !step.is_empty() && step.chars().all(is_plain))
        };
        let mut parts = template.split('{');
        let mut pieces = vec![Piece::Words(parts.next().unwrap_or_default().into())];
        for part in parts {
            match part.split_once('}').filter(|(path, _)| is_path(path)) {
                Some((path, words)) => {
                    pieces.extend([Piece::Path(path.into()), Piece::Words(words.into())]);
                }
                None => pieces.push(Piece::Words(format!("{{{part}"))),
            }
        }
        Self(pieces)
    }

    /// The names of the views that it shows.
    pub fn views(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Path(path) => path.split('.').next(),
            Piece::Words(_) => None,
        })
    }

    pub fn fill(&self, view_cache: &ViewCache, catalogue: &Catalogue) -> Text {
        self.0.iter().fold(Text::new(), |text, piece| match piece {
            Piece::Words(words) => text.plain(words),
            Piece::Path(path) => {
                let labels =
                    path.rsplit_once('.').and_then(|it| view_cache.get(it.0)?.get("labels"));
                let words =
                    view_cache.get(path).map_or("?".into(), |it| spell(it, labels, catalogue));
                let words = words.replace('\n', " ");
                text.plain(words.chars().take(MAX_VALUE_LETTERS).collect::<String>())
            }
        })
    }
}

/// `labels` is the field of that name beside the value, which says how a map's keys are shown.
fn spell(value: &Value, labels: Option<&Value>, catalogue: &Catalogue) -> String {
    match value {
        Value::Null => "?".into(),
        Value::Bool(true) => words!(catalogue, "input-yes").first().into(),
        Value::Bool(false) => words!(catalogue, "input-no").first().into(),
        Value::Number(number) => match number.as_f64().filter(|_| number.is_f64()) {
            Some(fraction) => ((fraction * 10.0).round() / 10.0).to_string(),
            None => number.to_string(),
        },
        Value::String(words) => words.clone(),
        Value::Array(items) => {
            items.iter().map(|it| spell(it, labels, catalogue)).collect::<Vec<_>>().join(" ")
        }
        Value::Object(members) => {
            let label = |key: &str| labels?.get(key)?.as_str();
            members.keys().map(|key| label(key).unwrap_or(key)).collect::<Vec<_>>().join(" ")
        }
    }
}

#[cfg(test)]
mod tests {
    use mudhost_wire::Update;

    use super::*;

    #[test]
    fn placeholders_take_their_values_and_other_braces_stay() {
        let json = r#"{"hp":20.0,"mana":1.26,"name":"a\n\u001bb","exits":{"e":1,"n":2},
            "room":{"exits":{"east":1,"tor":2},"labels":{"east":"Osten"}}}"#;
        let (catalogue, views) = (<_>::default(), vec![("me".into(), json.into())]);
        let mut view_cache = ViewCache::default();
        view_cache.apply(&Update::Snapshot { catalogue, views });
        for (template, shown) in [
            ("{me.hp}/{me.mana}> ", "20/1.3> "),
            ("{me.name} [{me.exits}]", "a b [e n]"),
            ("{me.room.exits}", "Osten tor"),
            ("{you.hp} {me.nothing}", "? ?"),
            ("{{me.hp}} {} {a b} {", "{20} {} {a b} {"),
        ] {
            assert_eq!(
                Prompt::parse(template).fill(&view_cache, crate::english()).to_string(),
                shown
            );
        }
        assert!(Prompt::parse("{me.hp} {x y} {room}").views().eq(["me", "room"]));
    }
}
