//! `[mssp]`, whose keys the owner chooses.

use toml::Value;

const MAX_FIELDS: usize = 100;
const MAX_FIELD_BYTES: usize = 1000;

/// A field's name as MSSP spells it, and its values as text. `others` is how many there are already.
pub fn field(key: &str, value: &Value, others: usize) -> Result<(String, Vec<String>), String> {
    let name = key.to_ascii_uppercase().replace('_', " ");
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || " -".contains(letter);
    if name.trim().is_empty() || !name.chars().all(is_plain) {
        return Err("is no name of MSSP's; use letters, digits, `-` and `_`".into());
    } else if matches!(name.as_str(), "PLAYERS" | "UPTIME") {
        return Err("cannot be set, as the game counts it; remove it".into());
    } else if others >= MAX_FIELDS {
        return Err(format!("is one too many; `[mssp]` holds at most {MAX_FIELDS} keys"));
    }
    let text = |value: &Value| match value {
        Value::String(text) if !text.contains(char::is_control) => Some(text.clone()),
        Value::Integer(number) => Some(number.to_string()),
        Value::Boolean(is_true) => Some(u8::from(*is_true).to_string()),
        _ => None,
    };
    let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    match values.iter().map(text).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty()) {
        Some(values) if name.len() + values.join(" ").len() <= MAX_FIELD_BYTES => {
            Ok((name, values))
        }
        Some(_) => Err(format!("is too long; use at most {MAX_FIELD_BYTES} bytes")),
        None => {
            Err("must be one line of text, a whole number, true, false, or a list of those".into())
        }
    }
}
