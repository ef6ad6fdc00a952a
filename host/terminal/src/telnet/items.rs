//! GMCP's `Char.Items`, made from the views whose shapes docs/views.md gives.

use mudhost_wire::{Update, ViewCache};
use serde_json::{Value, json};

pub const PACKAGE: &str = "Char.Items.List";

#[derive(Clone, Copy)]
pub struct List {
    location: &'static str,
    pub view: &'static str,
    fields: &'static [&'static str],
}

pub const LISTS: [List; 2] = [
    List { location: "inv", view: "inventory", fields: &["worn", "items"] },
    List { location: "room", view: "room", fields: &["things"] },
];

/// The letter of `attrib` for a thing that offers this action.
const ATTRIBUTES: [(char, &str); 4] =
    [('w', "remove"), ('W', "wear"), ('t', "get"), ('c', "empty")];

impl List {
    pub fn is_in(&self, update: &Update) -> bool {
        match update {
            Update::Snapshot { .. } => true,
            Update::Views(views) => views.iter().any(|(name, _)| name == self.view),
            Update::Signal { .. } => false,
        }
    }

    /// `None` if the game has no such view, or has one of its own for the package.
    pub fn message(&self, cache: &ViewCache) -> Option<Value> {
        let has_own = cache.entries().any(|it| it.gmcp.eq_ignore_ascii_case(PACKAGE));
        cache.entries().find(|it| it.name == self.view && !has_own)?;
        let lists = self.fields.iter().filter_map(|it| cache.get(self.view)?.get(it)?.as_array());
        let items: Vec<_> = lists.flatten().filter_map(item).collect();
        Some(json!({ "location": self.location, "items": items }))
    }
}

fn item(thing: &Value) -> Option<Value> {
    let offers = |action: &str| {
        thing["actions"].as_array().is_some_and(|actions| actions.iter().any(|it| it == action))
    };
    let attrib: String = ATTRIBUTES.iter().filter(|it| offers(it.1)).map(|it| it.0).collect();
    let (id, name, count) = (thing.get("ref")?, thing.get("name")?, thing["count"].as_u64());
    Some(json!({ "id": id, "name": name, "attrib": attrib, "count": count.unwrap_or(1) }))
}
