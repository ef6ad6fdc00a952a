//! Lays settings over the defaults one at a time, so that a mistake is known by its source.

use toml::{Table, Value};

use crate::{Config, mssp, rules::Rule};

pub struct Layers {
    defaults: Table,
    merged: Table,
}

/// What is wrong with the key at `path`.
pub struct Mistake {
    pub path: Vec<String>,
    pub message: String,
}

impl Layers {
    pub fn new() -> Self {
        let defaults = Table::try_from(Config::default()).expect("the defaults are a table");
        Self { merged: defaults.clone(), defaults }
    }

    pub fn finish(self) -> Result<Config, String> {
        self.merged.try_into().map_err(|error| format!("bad config: {}", error.message()))
    }

    /// The names already in use in the table at `path`.
    pub fn names_in(&self, path: &[String]) -> impl Iterator<Item = &String> {
        find(&self.merged, path).and_then(Value::as_table).into_iter().flat_map(Table::keys)
    }

    /// Sets a key from a variable or a flag.
    pub fn set_text(&mut self, path: Vec<String>, text: &str) -> Result<(), Mistake> {
        let value = match (self.rule(&path), find(&self.merged, &path)) {
            _ if path.first().is_some_and(|it| it == "mssp") => {
                text.parse().ok().filter(Value::is_array).unwrap_or(text.into())
            }
            (Some(rule), _) => rule.read(text),
            // Only a weaker layer can tell the type of a pack's own key.
            (None, Some(Value::String(_))) => text.into(),
            (None, Some(Value::Array(_))) => Rule::List.read(text),
            (None, _) => text.trim().parse().unwrap_or_else(|_| text.into()),
        };
        self.set(path, value)
    }

    /// Sets a key, or each key of a table.
    pub fn set(&mut self, path: Vec<String>, value: Value) -> Result<(), Mistake> {
        let key = path.join(".").escape_debug().to_string();
        let is_section = path.len() == 1 && self.defaults.contains_key(&path[0]);
        let in_pack = path.len() > 1 && path[0] == "packs" && self.rule(&path[..2]).is_none();
        let message = match (self.rule(&path), value) {
            (_, value) if path.len() == 2 && path[0] == "mssp" => {
                match mssp::field(&path[1], &value, self.names_in(&path[..1]).count()) {
                    Ok((name, values)) => return self.store(&["mssp".into(), name], values.into()),
                    Err(why) => format!("`{key}` {why}"),
                }
            }
            (Some(rule), value) if rule.allows(&value) => return self.store(&path, value),
            (Some(rule), value) => {
                format!("`{key}` cannot be {}; use {}", show(&value), rule.wanted())
            }
            (None, Value::Table(table)) if is_section || in_pack => {
                if !find(&self.merged, &path).is_some_and(Value::is_table) {
                    self.store(&path, Table::new().into())?;
                }
                return table.into_iter().try_for_each(|(name, value)| {
                    self.set([path.as_slice(), &[name]].concat(), value)
                });
            }
            (None, value) if in_pack && path.len() > 2 => return self.store(&path, value),
            (None, _) if is_section => format!("`{key}` is a section; set the keys inside it"),
            (None, value) => format!("unknown key `{key}`; {}", self.advice(&key, &value)),
        };
        Err(Mistake { path, message })
    }

    fn rule(&self, path: &[String]) -> Option<Rule> {
        let default = find(&self.defaults, path).filter(|value| !value.is_table())?;
        Some(Rule::of(&path.join("."), default))
    }

    fn store(&mut self, path: &[String], value: Value) -> Result<(), Mistake> {
        let (name, parents) = path.split_last().expect("a key has a name");
        let mut table = &mut self.merged;
        for parent in parents {
            let Value::Table(inner) = table.entry(parent).or_insert(Table::new().into()) else {
                let message =
                    format!("`{}` cannot be set, as `{parent}` is not a table", path.join("."));
                return Err(Mistake { path: path.to_vec(), message });
            };
            table = inner;
        }
        table.insert(name.clone(), value);
        Ok(())
    }

    fn advice(&self, key: &str, value: &Value) -> String {
        let mut known = Vec::new();
        for (section, keys) in &self.defaults {
            if value.is_table() {
                known.push(section.clone());
            }
            let names = keys.as_table().into_iter().flat_map(Table::keys);
            known.extend(names.map(|name| format!("{section}.{name}")));
        }
        // The last word alone finds a key that was put in the wrong section.
        let likeness = |known: &str| {
            let whole = strsim::normalized_damerau_levenshtein(key, known);
            let last = strsim::jaro_winkler(last_word(key), last_word(known));
            if last > 0.8 || whole > 0.7 { whole + last } else { 0.0 }
        };
        let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        if let Some(nearest) = nearest.filter(|nearest| likeness(nearest) > 0.0) {
            return format!("did you mean `{nearest}`?");
        }
        let section = key.split('.').next().unwrap_or(key);
        let (what, table) = match self.defaults.get(section).and_then(Value::as_table) {
            Some(keys) => (format!("the keys of `{section}`"), keys),
            None => ("the sections".into(), &self.defaults),
        };
        let names: Vec<_> = table.keys().map(String::as_str).collect();
        format!("{what} are {}", names.join(", "))
    }
}

fn find<'a>(table: &'a Table, path: &[String]) -> Option<&'a Value> {
    let (first, rest) = path.split_first()?;
    rest.iter().try_fold(table.get(first)?, |value, name| value.get(name))
}

fn last_word(key: &str) -> &str {
    key.rsplit('.').next().unwrap_or(key)
}

/// A value on one line.
fn show(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text:?}"),
        Value::Table(_) => "a table".into(),
        other => other.to_string().replace('\n', " "),
    }
}
