//! The three-way merge of one file: `base` is the old stock, `ours` the owner's, `theirs` the new.

use toml::{Table, Value};
use toml_edit::{DocumentMut, TableLike};

use super::Lock;
use crate::workspace;

/// The error is what to show the owner: the text with conflict markers, or else the new file.
pub fn merge(path: &str, base: &[u8], ours: &[u8], theirs: &[u8]) -> Result<Vec<u8>, Vec<u8>> {
    if path == "Cargo.lock" {
        let merge = || Lock::merge(&Lock::parse(base)?, &Lock::parse(ours)?, &Lock::parse(theirs)?);
        return merge().map(Vec::from).map_err(|_| theirs.into());
    }
    let [Ok(base), Ok(ours), Ok(theirs)] = [base, ours, theirs].map(str::from_utf8) else {
        return Err(theirs.into());
    };
    match diffy::merge(base, ours, theirs) {
        merged if !path.ends_with(".toml") => merged,
        Ok(merged) if merged.parse::<Table>().is_ok() => Ok(merged),
        // Both sides may have changed neighbouring lines, or added one key in two places.
        Ok(unusable) | Err(unusable) => merge_keys(base, ours, theirs).ok_or(unusable),
    }
    .map(Vec::from)
    .map_err(Vec::from)
}

fn merge_keys(base: &str, ours: &str, theirs: &str) -> Option<String> {
    let values: [Table; 3] = [base.parse().ok()?, ours.parse().ok()?, theirs.parse().ok()?];
    let (mut merged, theirs): (DocumentMut, DocumentMut) =
        (ours.parse().ok()?, theirs.parse().ok()?);
    merge_table("", values.each_ref(), merged.as_table_mut(), theirs.as_table())?;
    Some(merged.to_string()).filter(|text| text.parse::<Table>().is_ok())
}

/// Compares values, which ignores layout, and edits the document, which keeps it.
fn merge_table(
    name: &str,
    [base, ours, theirs]: [&Table; 3],
    merged: &mut dyn TableLike,
    source: &dyn TableLike,
) -> Option<()> {
    let empty = Value::from(Table::new());
    for key in base.keys().chain(theirs.keys().filter(|key| !base.contains_key(*key))) {
        match [base, ours, theirs].map(|table| table.get(key)) {
            [old, own, new] if old == new || own == new => {}
            [old, Some(Value::Table(own)), Some(Value::Table(new))] => merge_table(
                key,
                [old.unwrap_or(&empty).as_table()?, own, new],
                merged.get_mut(key)?.as_table_like_mut()?,
                source.get(key)?.as_table_like()?,
            )?,
            [old, own, None] if old == own => _ = merged.remove(key),
            [old, own, _] if old == own => match merged.get_mut(key) {
                Some(item) => item.clone_from(source.get(key)?),
                None => _ = merged.insert(key, source.get(key)?.clone()),
            },
            [Some(Value::Array(old)), Some(Value::Array(_)), Some(Value::Array(new))]
                if (name, key.as_str()) == ("workspace", "members") =>
            {
                let members = merged.get_mut(key)?.as_array_mut()?;
                members.retain(|member| {
                    let member = Value::from(member.as_str().unwrap_or_default());
                    new.contains(&member) || !old.contains(&member)
                });
                let added = new.iter().filter(|it| !old.contains(it)).filter_map(Value::as_str);
                added.for_each(|member| workspace::add_member(members, member));
            }
            _ => return None,
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(path: &str, [base, ours, theirs]: [&str; 3]) -> Result<String, String> {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        merge(path, base.as_bytes(), ours.as_bytes(), theirs.as_bytes()).map(text).map_err(text)
    }

    #[test]
    fn neighbouring_keys_merge_and_keep_the_owners_comments() {
        let sides =
            ["a = 1\nb = 1\nc = 1\n", "a = 2 # mine\n# why\nb = 1\nc = 1\n", "a = 1\nb = 3\n"];
        assert_eq!(merged("x.toml", sides).unwrap(), "a = 2 # mine\n# why\nb = 3\n");
        assert!(merged("x.rs", sides).unwrap_err().contains("<<<<<<<"));
    }

    #[test]
    fn a_key_that_both_sides_add_is_a_conflict_wherever_it_stands() {
        let sides = ["a = 1\nb = 1\n", "new = 1\na = 1\nb = 1\n", "a = 1\nb = 1\nnew = 2\n"];
        assert!(merged("x.toml", sides).is_err());
    }

    #[test]
    fn workspace_members_merge_as_a_set() {
        let sides = [r#""a", "b""#, r#""a", "b", "mine""#, r#""b", "stock""#];
        let sides = sides.map(|members| format!("[workspace]\nmembers = [{members}]\n"));
        let text = merged("Cargo.toml", sides.each_ref().map(String::as_str)).unwrap();
        let members = &text.parse::<Table>().unwrap()["workspace"]["members"];
        assert_eq!(*members, Value::from(vec!["b", "mine", "stock"]));
    }
}
