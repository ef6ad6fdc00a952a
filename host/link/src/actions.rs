//! The lines that clients' actions stand for.

use mudhost_language::{Catalogue, text};
use mudhost_pack_api::{Role, Text};
use mudhost_wire::ArgumentEntry;
use serde_json::{Map, Value};

use crate::{Registry, word::excerpt, wording::with_commas};

impl Registry {
    /// The line that an action stands for, or what to tell the player.
    pub fn line_for_action(
        &self,
        role: Role,
        name: &str,
        args: &str,
        max_bytes: usize,
    ) -> Result<String, Text> {
        let catalogue = &self.catalogue;
        let action = self.actions_for(role).find(|it| it.name == name);
        let action = action.ok_or_else(|| text!(catalogue, "no-action", name = excerpt(name)))?;
        let given: Map<String, Value> =
            serde_json::from_str(args).map_err(|_| text!(catalogue, "bad-action-json", name))?;
        if let Some(stray) = given.keys().find(|key| action.args.iter().all(|it| it.name != **key))
        {
            return Err(text!(catalogue, "bad-action-extra", name, argument = excerpt(stray)));
        }
        let mut pieces = action.command.split('{');
        let mut line = pieces.next().unwrap_or_default().to_string();
        for (placeholder, rest) in pieces.filter_map(|piece| piece.split_once('}')) {
            let argument = action.args.iter().find(|it| it.name == placeholder);
            let argument = argument.expect("each placeholder has its entry");
            let value = given.get(placeholder).unwrap_or(&Value::Null);
            line += &words_for(catalogue, name, argument, value)?;
            line += rest;
        }
        if line.len() > max_bytes {
            return Err(text!(catalogue, "bad-action-length", bytes = max_bytes));
        }
        Ok(line)
    }
}

/// The error says what the argument should have been.
fn words_for(
    catalogue: &Catalogue,
    name: &str,
    entry: &ArgumentEntry,
    value: &Value,
) -> Result<String, Text> {
    let ArgumentEntry { name: argument, kind, required, choices } = entry;
    match (kind.as_str(), value) {
        (_, Value::Null) if !required => Ok(String::new()),
        (_, Value::String(choice)) if choices.contains(choice) => Ok(choice.clone()),
        _ if !choices.is_empty() => {
            let choices = with_commas(catalogue, choices);
            Err(text!(catalogue, "bad-action-choice", name, argument, choices))
        }
        ("string", Value::String(text)) if !text.contains(char::is_control) => {
            Ok(Text::from(text.as_str()).to_string())
        }
        ("string", _) => Err(text!(catalogue, "bad-action-text", name, argument)),
        ("integer", Value::Number(number)) if !number.is_f64() => Ok(number.to_string()),
        ("integer", _) => Err(text!(catalogue, "bad-action-integer", name, argument)),
        ("number", Value::Number(number)) => Ok(number.to_string()),
        ("number", _) => Err(text!(catalogue, "bad-action-number", name, argument)),
        (_, Value::Bool(flag)) => Ok(flag.to_string()),
        _ => Err(text!(catalogue, "bad-action-flag", name, argument)),
    }
}
