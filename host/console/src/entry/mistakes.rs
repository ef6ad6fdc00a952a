//! Finds the field that a mistake is in. Data reports mistakes by line, so each value of an entry
//! is given a line of its own.

use mudhost_model::{Node, Toml};
use serde::Serialize;

#[derive(Serialize)]
pub struct Mistake {
    pub key: String,
    /// The names and places that lead to the value. It is empty for the entry as a whole.
    pub path: Vec<String>,
    pub message: String,
}

/// The path of each line.
pub struct Paths(Vec<Vec<String>>);

impl Paths {
    pub fn number(entry: &mut Node) -> Self {
        let mut paths = Self(Vec::new());
        paths.add(entry, Vec::new());
        paths
    }

    fn add(&mut self, node: &mut Node, path: Vec<String>) {
        node.line = self.0.len();
        self.0.push(path.clone());
        let inner = |step: String| path.iter().cloned().chain([step]).collect();
        match &mut node.value {
            Toml::List(items) => {
                items.iter_mut().zip(0..).for_each(|(it, at)| self.add(it, inner(format!("{at}"))))
            }
            Toml::Table(entries) => {
                entries.iter_mut().for_each(|(name, it)| self.add(it, inner(name.clone())))
            }
            _ => {}
        }
    }

    /// What is missing has no line, so the message may know more than the line does.
    pub fn place(&self, key: &str, (line, message): (usize, String)) -> Mistake {
        let mut path = self.0.get(line).cloned().unwrap_or_default();
        let quoted = |after: &str| Some(message.split_once(after)?.1.split_once('`')?.0);
        let is_of_entry = |name: &&str| {
            let mut known = self.0.iter().filter_map(|it| it.first());
            known.any(|it| name.split('.').next() == Some(it))
        };
        if path.len() < 2
            && let Some(subject) = message.split('`').skip(1).step_by(2).find(is_of_entry)
        {
            let steps = subject.split('.').map(String::from);
            path.extend(steps.skip(path.len()));
        }
        path.extend(quoted("needs a value for `").map(String::from));
        if path.len() == 1 {
            path.extend(
                quoted(": field `").into_iter().flat_map(|it| it.split('.')).map(Into::into),
            );
        }
        // Nobody types quotes in a form.
        Mistake { key: key.into(), path, message: message.replace(" in quotes", "") }
    }
}
