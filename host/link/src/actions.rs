//! The lines that clients' actions stand for.

use mudhost_pack_api::{Role, Text};
use mudhost_wire::ArgumentEntry;
use serde_json::{Map, Value};

use crate::Registry;

impl Registry {
    /// The line that an action stands for, or what to tell the player.
    pub fn line_for_action(
        &self,
        role: Role,
        name: &str,
        args: &str,
        max_bytes: usize,
    ) -> Result<String, String> {
        let action = self.actions_for(role).find(|it| it.name == name);
        let action = action.ok_or_else(|| format!("There is no action `{}`.", excerpt(name)))?;
        let given: Map<String, Value> = serde_json::from_str(args)
            .map_err(|_| format!("The arguments of `{name}` must be a JSON object."))?;
        if let Some(stray) = given.keys().find(|key| action.args.iter().all(|it| it.name != **key))
        {
            return Err(format!("The action `{name}` takes no `{}`.", excerpt(stray)));
        }
        let mut pieces = action.command.split('{');
        let mut line = pieces.next().unwrap_or_default().to_string();
        for (placeholder, rest) in pieces.filter_map(|piece| piece.split_once('}')) {
            let argument = action.args.iter().find(|it| it.name == placeholder);
            let argument = argument.expect("each placeholder has its entry");
            line += &words_for(argument, given.get(placeholder).unwrap_or(&Value::Null)).map_err(
                |wanted| format!("The action `{name}` needs `{placeholder}`: {wanted}."),
            )?;
            line += rest;
        }
        if line.len() > max_bytes {
            return Err(format!("That is longer than the limit of {max_bytes} bytes."));
        }
        Ok(line)
    }
}

/// The error says what the argument should have been.
fn words_for(argument: &ArgumentEntry, value: &Value) -> Result<String, String> {
    let ArgumentEntry { kind, required, choices, .. } = argument;
    match (kind.as_str(), value) {
        (_, Value::Null) if !required => Ok(String::new()),
        (_, Value::String(choice)) if choices.contains(choice) => Ok(choice.clone()),
        _ if !choices.is_empty() => Err(format!("one of {}", choices.join(", "))),
        ("string", Value::String(text)) if !text.contains(char::is_control) => {
            Ok(Text::from(text.as_str()).to_string())
        }
        ("string", _) => Err("one line of text".into()),
        ("integer", Value::Number(number)) if !number.is_f64() => Ok(number.to_string()),
        ("integer", _) => Err("a whole number".into()),
        ("number", Value::Number(number)) => Ok(number.to_string()),
        ("number", _) => Err("a number".into()),
        (_, Value::Bool(flag)) => Ok(flag.to_string()),
        _ => Err("true or false".into()),
    }
}

fn excerpt(text: &str) -> String {
    text.chars().filter(|letter| !letter.is_control()).take(40).collect()
}
