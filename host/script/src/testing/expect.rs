//! `expect` and `expect_in`.

use crate::Plain;

pub fn equal(arguments: &[Plain]) -> Result<(), String> {
    // With one, `expect(a == b)` would pass just when it should fail.
    let [actual, expected] = arguments else {
        return Err(
            "`expect` needs the actual value and the expected one; `assert` takes one".into()
        );
    };
    let (actual, expected) = (written(actual)?, written(expected)?);
    if actual == expected {
        return Ok(());
    }
    Err(format!("the values differ\nexpected: {expected}\n  actual: {actual}"))
}

pub fn contained(arguments: &[Plain]) -> Result<(), String> {
    match arguments {
        [Plain::String(text), Plain::String(piece)] if text.contains(piece) => Ok(()),
        [Plain::String(text), Plain::String(piece)] => {
            Err(format!("the text lacks {piece:?}; it is:\n{text}"))
        }
        _ => {
            let given: Vec<_> = arguments.iter().map(Plain::describe).collect();
            Err(format!("`expect_in` needs a text and a piece of it, not ({})", given.join(", ")))
        }
    }
}

/// As Luau. A table's keys are in order, so equal values are written the same.
fn written(value: &Plain) -> Result<String, String> {
    let entry = |(key, value): &(Plain, Plain)| match key.as_str() {
        Some(name) if is_name(name) => Ok(format!("{name} = {}", written(value)?)),
        _ => Ok(format!("[{}] = {}", written(key)?, written(value)?)),
    };
    let items: Result<Vec<_>, String> = match value {
        Plain::Function => return Err("`expect` cannot compare functions".into()),
        Plain::String(text) => return Ok(format!("{text:?}")),
        Plain::Entity(entity) => return Ok(entity.to_string()),
        // The sum makes 0 of -0.
        Plain::Number(number) => return Ok(Plain::Number(number + 0.0).describe()),
        Plain::List(items) => items.iter().map(written).collect(),
        Plain::Table(entries) | Plain::Whole(entries) => entries.iter().map(entry).collect(),
        other => return Ok(other.describe()),
    };
    items.map(|it| if it.is_empty() { "{}".into() } else { format!("{{ {} }}", it.join(", ")) })
}

fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.chars().all(|it| it.is_alphanumeric() || it == '_')
}
