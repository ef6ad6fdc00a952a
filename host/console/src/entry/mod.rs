//! `@entry`: whole entries as JSON, for editors. It knows types only by their schemas.

mod changes;
mod list;
mod mistakes;
mod shapes;
mod visit;

use mudhost_content::{
    editing,
    entries::{self, EntryId},
};
use mudhost_model::{Node, nodes};
use mudhost_pack_api::Entity;
use mudhost_runtime::{CommandError, Game};
use mudhost_trees::{Tree, Trees};
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::{Answer, ConsoleContext, Reply, first_word, values::revision_of};

const MAX_USERS: usize = 200;

pub fn entry(context: &mut ConsoleContext, args: &str) -> Answer {
    let (action, rest) = first_word(args);
    if action != "save" {
        context.game.note_only_reading();
    }
    match action {
        _ if rest.is_empty() => Err(CommandError::Misuse),
        "show" => show(context.game, context.actor, rest),
        "types" => shapes::types(context.game, context.actor, rest),
        "list" => list::list(context.game, context.actor, request(rest)?),
        "check" => changes::check(context, request(rest)?),
        "save" => changes::save(context, request(rest)?),
        _ => Err(CommandError::Misuse),
    }
}

fn request<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_str(text).map_err(|error| format!("The request is wrong: {error}"))
}

/// The entry of a full key, even if play has destroyed its entity.
fn find(game: &Game, key: &str) -> Option<(EntryId, Node)> {
    let (pack, name) = key.split_once(':')?;
    let ids = ["entity", "template", "world"].map(|section| EntryId::new(pack, section, name));
    ids.into_iter().find_map(|id| entries::definition(game, &id).map(|node| (id, node)))
}

/// Without what the viewer may not see. Revisions are of this too, or they would give it away.
fn visible(game: &Game, viewer: Entity, mut entry: Node) -> Node {
    for ty in game.registry.stored_types().filter(|ty| ty.is_private()) {
        for name in [&ty.name, ty.short_name()] {
            if entry.get(name).is_some() && !game.may_see(viewer, ty, None) {
                nodes::put(&mut entry, &[name], None);
            }
        }
    }
    entry
}

fn show(game: &Game, viewer: Entity, key: &str) -> Answer {
    let (id, entry) = find(game, key).ok_or_else(|| {
        format!("There is no entry `{}`.", key.chars().take(120).collect::<String>())
    })?;
    let (entry, entity) = (visible(game, viewer, entry), game.find(game.main, key));
    let trees = Trees::of(&game.registry);
    let naming = trees.iter().filter(|tree| tree.keys.iter().any(|it| it.key == key));
    let borne = entity.map_or(vec![], |it| trees.borne_by(game, it));
    let is_related =
        |tree: &&Tree| borne.contains(&tree.key) || tree.keys.iter().any(|it| it.key == key);
    let scripts = trees.iter().filter(|tree| tree.script.is_some()).filter(is_related);
    let ids = [id];
    let users = editing::users(game, &ids).map(|(_, user)| user.key()).filter(|it| it != key);
    let [id] = &ids;
    let value = json!({
        "key": key, "section": id.section, "revision": revision_of(&entry),
        "entry": nodes::to_json(&entry),
        "editable": game.check_may_edit(viewer, key).is_ok(),
        "destroyed": entity.is_none(),
        "trees": borne,
        "scripts": scripts.map(|tree| &tree.key).collect::<Vec<_>>(),
        "named_by_trees": naming.map(|tree| &tree.key).collect::<Vec<_>>(),
        "named_by": users.take(MAX_USERS).collect::<Vec<_>>(),
    });
    Ok(Reply { text: format!("The {id}: {}", nodes::to_text(&entry)), value })
}
