//! Changes one entry in a TOML document, and leaves the rest as it was written.

use mudhost_model::{
    Node, Toml,
    nodes::{self, same, to_value},
};
use toml_edit::{Array, DocumentMut, Item, RawString, Table, Value};

use crate::entries::EntryId;

pub fn entry(document: &mut DocumentMut, id: &EntryId, old: Option<&Node>, new: Option<&Node>) {
    let section = document.entry(&id.section).or_insert_with(|| {
        let mut section = Table::new();
        section.set_implicit(true);
        Item::Table(section)
    });
    let Some(members) = section.as_table_like_mut() else { return };
    let Some(new) = new else {
        let removed = members.remove(&id.name);
        return removed.iter().filter_map(Item::as_table).for_each(|it| keep_heading(document, it));
    };
    if old.is_none() {
        members.insert(&id.name, Item::Table(Table::new()));
    }
    let Some(item) = members.get_mut(&id.name) else { return };
    update_table(item, old.unwrap_or(&nodes::table(vec![])), new, !id.is_tree());
    if let Some(table) = item.as_table_mut().filter(|table| table.is_empty()) {
        table.set_implicit(false);
        table.set_dotted(false);
    }
}

/// With `dots`, a table that is added is written a key to a line, as `Health.max = 5`.
fn update_table(item: &mut Item, old: &Node, new: &Node, dots: bool) {
    let is_inline = item.is_value();
    let Some(table) = item.as_table_like_mut() else { return };
    for (key, _) in old.entries().iter().filter(|(key, _)| new.get(key).is_none()) {
        table.remove(key);
    }
    for (key, node) in new.entries() {
        if let Some((item, old)) = table.get_mut(key).zip(old.get(key)) {
            update(item, old, node);
        } else if dots && !is_inline && !node.entries().is_empty() {
            let mut dotted: Table =
                node.entries().iter().map(|(k, it)| (k, to_value(it))).collect();
            dotted.set_dotted(true);
            table.insert(key, Item::Table(dotted));
        } else {
            table.insert(key, Item::Value(fresh(node, is_inline)));
        }
    }
    let has_same_keys = old.entries().len() == new.entries().len()
        && old.entries().iter().all(|(key, _)| new.get(key).is_some());
    // The space before a closing brace belongs to the last value, which may no longer be last.
    if let Some(table) = item.as_inline_table_mut()
        && !has_same_keys
        && !table.to_string().contains('\n')
    {
        table.fmt();
    }
}

fn update(item: &mut Item, old: &Node, new: &Node) {
    match (&old.value, &new.value, item) {
        _ if same(Some(old), Some(new)) => {}
        (Toml::Table(_), Toml::Table(entries), item) if !entries.is_empty() => {
            update_table(item, old, new, false)
        }
        (Toml::List(old), Toml::List(items), Item::Value(Value::Array(array)))
            if !old.is_empty() =>
        {
            update_list(array, old, items)
        }
        (.., item) => {
            let mut value = fresh(new, false);
            item.as_value().into_iter().for_each(|old| *value.decor_mut() = old.decor().clone());
            *item = Item::Value(value);
        }
    }
}

/// An item that stays keeps its spelling and the comment above it, wherever it moves. So does one
/// that is changed where it stands.
fn update_list(array: &mut Array, old: &[Node], new: &[Node]) {
    let prefix = |value: &Value| raw(value.decor().prefix()).to_string();
    let indent = array.iter().find_map(|it| Some(prefix(it).rsplit_once('\n')?.1.to_string()));
    let mut unused: Vec<_> = array.iter().cloned().map(Some).collect();
    let mut take_same = |node| {
        let at =
            (0..old.len()).find(|&at| unused[at].is_some() && same(Some(&old[at]), Some(node)));
        unused[at?].take()
    };
    let kept: Vec<_> = new.iter().map(&mut take_same).collect();
    let mut left = unused.into_iter().zip(old).filter_map(|(value, old)| Some((value?, old)));
    let (first_key, mut values) =
        (|node: &Node| node.entries().first().map(|it| it.0.clone()), vec![]);
    let mut next_left = left.next();
    for (node, kept) in new.iter().zip(kept) {
        let changed = || {
            let (value, old) = next_left.take_if(|(_, old)| first_key(old) == first_key(node))?;
            next_left = left.next();
            let mut item = Item::Value(value);
            update(&mut item, old, node);
            item.into_value().ok()
        };
        let mut value = kept.or_else(changed).unwrap_or_else(|| to_value(node));
        match &indent {
            Some(_) if prefix(&value).contains('\n') => {}
            Some(indent) => value.decor_mut().set_prefix(format!("\n{indent}")),
            None => value.decor_mut().clear(),
        }
        values.push(value);
    }
    array.clear();
    values.into_iter().for_each(|value| array.push_formatted(value));
}

/// A list of tables, such as a tree's nodes, gets a line for each.
fn fresh(node: &Node, is_inline: bool) -> Value {
    let mut value = to_value(node);
    if let Value::Array(array) = &mut value
        && !is_inline
        && array.iter().any(Value::is_inline_table)
    {
        array.iter_mut().for_each(|item| item.decor_mut().set_prefix("\n  "));
        array.set_trailing_comma(true);
        array.set_trailing("\n");
    }
    value
}

fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or_default()
}

/// A comment that a blank line parts from a deleted table is about more than that table.
fn keep_heading(document: &mut DocumentMut, removed: &Table) {
    let Some((heading, _)) = raw(removed.decor().prefix()).rsplit_once("\n\n") else { return };
    let sections = document.iter_mut().filter_map(|(_, section)| section.as_table_mut());
    let tables = sections.flat_map(Table::iter_mut).filter_map(|(_, item)| item.as_table_mut());
    let next =
        tables.filter(|it| it.position() > removed.position()).min_by_key(|it| it.position());
    match next {
        Some(next) => {
            let prefix =
                format!("{heading}\n\n{}", raw(next.decor().prefix()).trim_start_matches('\n'));
            next.decor_mut().set_prefix(prefix);
        }
        None => document.set_trailing(format!("{heading}\n{}", raw(Some(document.trailing())))),
    }
}
