//! Edits the list of crates in a game's `Cargo.toml`, keeping the owner's layout.

use toml_edit::{Array, DocumentMut, Value};

use crate::Result;

/// Returns the new text.
pub fn edit_members(cargo_toml: &[u8], edit: impl FnOnce(&mut Array)) -> Result<Vec<u8>> {
    let mut document: DocumentMut = (String::from_utf8_lossy(cargo_toml).parse())
        .map_err(|error| format!("cannot read Cargo.toml; mend it and try again: {error}"))?;
    let workspace = (document.get_mut("workspace").and_then(|it| it.as_table_like_mut()))
        .ok_or("Cargo.toml has no [workspace] table, which lists a game's crates; add one")?;
    let members = workspace.entry("members").or_insert(toml_edit::value(Array::new()));
    edit(members.as_array_mut().ok_or("workspace.members in Cargo.toml must be a list")?);
    Ok(document.to_string().into())
}

pub fn add_member(members: &mut Array, member: &str) {
    if members.iter().any(|it| it.as_str() == Some(member)) {
        return;
    }
    let prefixes = members.iter().filter_map(|it| it.decor().prefix()?.as_str());
    match prefixes.filter_map(|prefix| prefix.rsplit_once('\n')).last() {
        Some((_, indent)) => {
            let member = Value::from(member).decorated(format!("\n{indent}"), "");
            members.push_formatted(member);
        }
        None => members.push(member),
    }
}
