//! What a tree's editor can choose from.

use mudhost_content::entries::{self, EntryId};
use mudhost_model::data::script::text_of;
use mudhost_pack_api::abi::description::Kind;
use mudhost_runtime::Game;
use mudhost_trees::{self as trees, PortEntry};
use serde_json::{Value as Json, json};

use crate::{Answer, Reply};

fn listed(items: impl Iterator<Item = (String, Json)>, words: &str, none: &str) -> Reply {
    let words = words.to_lowercase();
    let fits = |(line, _): &(String, Json)| {
        words.split_whitespace().all(|it| line.to_lowercase().contains(it))
    };
    let (lines, values): (Vec<_>, Vec<_>) = items.filter(fits).unzip();
    Reply {
        text: if lines.is_empty() { none.into() } else { lines.join("\n") },
        value: values.into(),
    }
}

pub fn trees(game: &Game, words: &str, only_scripts: bool) -> Reply {
    let written = game
        .registry
        .packs
        .iter()
        .flat_map(|pack| pack.revision.declared.trees.iter().map(move |it| (pack, it)));
    let written = written.filter(|(_, tree)| !only_scripts || text_of(&tree.node).is_some());
    let items = written.map(|(pack, tree)| {
        let id = EntryId::new(pack.name(), "tree", &tree.name);
        let [on, bearer, doc] =
            ["on", "for", "doc"].map(|key| tree.node.get(key).and_then(|it| it.as_str()));
        let is_edited = entries::edit(game, &id).is_some();
        let is_script = text_of(&tree.node).is_some();
        let parts = [
            (is_script && !only_scripts).then(|| "a script".into()),
            on.map(|on| format!("on {on}")),
            bearer.map(|it| format!("for {it}")),
            is_edited.then(|| "not exported".into()),
        ];
        let line = [id.key()]
            .into_iter()
            .chain(parts.into_iter().flatten())
            .collect::<Vec<_>>()
            .join(", ");
        let revision = super::show::revision(game, &id);
        (line, json!({ "key": id.key(), "revision": revision, "on": on, "for": bearer, "doc": doc, "edited": is_edited, "script": is_script }))
    });
    listed(
        items,
        words,
        if only_scripts { "There is no such script." } else { "There is no such tree." },
    )
}

/// A node's own name shows that one alone, with its ports.
pub fn nodes(game: &Game, words: &str) -> Answer {
    let mut all = trees::catalogue(&game.registry);
    if all.iter().any(|node| node.name == words) {
        all.retain(|node| node.name == words);
    }
    let items = all.into_iter().map(|node| {
        let ports: Vec<_> =
            node.inputs.iter().chain(&node.outputs).map(|it| it.name.as_str()).collect();
        let mut text = format!("{} ({}): {}", node.name, ports.join(", "), node.doc);
        if node.name == words {
            for PortEntry { name, ty, required, doc } in &node.inputs {
                text += format!(
                    "\n  {name}, {ty}{}. {doc}",
                    if *required { "" } else { ", may be left out" }
                )
                .trim_end();
            }
            for PortEntry { name, ty, doc, .. } in &node.outputs {
                text += format!("\n  {name}, fills a variable with {ty}. {doc}").trim_end();
            }
        }
        (text, json!(node))
    });
    Ok(listed(items, words, "No node has those words. `@tree nodes` lists them all."))
}

pub fn events(game: &Game, words: &str) -> Reply {
    let items = game.registry.types.iter().filter_map(|ty| {
        let Kind::Event { cancellable } = ty.kind else { return None };
        let fields = || ty.record.fields.iter().map(|it| (&it.name, trees::type_name(&it.schema)));
        let shown: Vec<_> = fields().map(|(name, ty)| format!("${name} ({ty})")).collect();
        let text = format!("{}{}: {}", ty.short_name(), if cancellable { ", can be cancelled" } else { "" }, shown.join(", "));
        Some((text, json!({
            "name": ty.short_name(), "pack": ty.owner(), "doc": ty.doc(""), "cancellable": cancellable,
            "bearers": ty.entity_fields().map(|field| ty.record.fields[field].name.as_str()).collect::<Json>(),
            "variables": fields().map(|(name, of)| json!({ "name": name, "type": of, "doc": ty.doc(name) })).collect::<Json>(),
        })))
    });
    listed(items, words, "There is no such event.")
}
