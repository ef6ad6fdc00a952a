//! Which zone a new entry goes into.

use mudhost_content::entries::{self, EntryId, zones};
use mudhost_model::{Node, Toml, data::ZONE, nodes};
use mudhost_pack_api::Entity;
use mudhost_runtime::{Game, pack_grant};

/// The name of the zone, if a pack has it, that takes whatever is made there with no other.
pub const DEFAULT_ZONE: &str = "zone";

/// The zones of a pack that the actor has been granted by their keys.
fn granted(game: &Game, actor: Entity, id: &EntryId) -> Vec<String> {
    let (mut grants, key) = (game.rank(actor).grants.zones, id.key());
    grants.retain(|it| pack_grant(it) == pack_grant(&key) && game.is_zone(it));
    grants
}

/// Lets the actor write under a key that is theirs, or under a new one in a pack where they have a
/// zone to put it in.
pub fn check_may_write(game: &Game, actor: Entity, id: &EntryId) -> Result<(), String> {
    if !zones::is_key_known(game, id) && !granted(game, actor, id).is_empty() {
        return Ok(());
    }
    game.check_may_edit(actor, &id.key())
}

/// Gives an entry under a new key its zone, unless it states one. `neighbour` is the key of what it
/// is made beside or for.
pub fn place(
    game: &Game,
    actor: Entity,
    id: &EntryId,
    entry: &mut Node,
    neighbour: Option<&str>,
) -> Result<(), String> {
    if entry.get(ZONE).is_none()
        && let Some(zone) = choose(game, actor, id, neighbour)?
        && let Toml::Table(members) = &mut entry.value
    {
        members.insert(0, (ZONE.into(), nodes::text(&zone[id.pack.len() + 1..])));
    }
    Ok(())
}

/// A builder's new tree goes where its `for` is. One that is live stays where it is, even if a
/// builder's draft leaves that out.
pub fn place_tree(game: &Game, actor: Entity, id: &EntryId, tree: &mut Node) -> Result<(), String> {
    let (pack, is_admin) = (game.registry.running(&id.pack)?, game.rank(actor).is_admin());
    let Some(live) = entries::definition(game, id) else {
        let bearer = tree.get("for").and_then(Node::as_str).filter(|_| !is_admin);
        return place(game, actor, id, tree, bearer.map(|it| pack.full_key(it)).as_deref());
    };
    if tree.get(ZONE).is_none() && !is_admin {
        nodes::put(tree, &[ZONE], live.get(ZONE).cloned());
    }
    Ok(())
}

fn choose(
    game: &Game,
    actor: Entity,
    id: &EntryId,
    neighbour: Option<&str>,
) -> Result<Option<String>, String> {
    let (key, rank) = (id.key(), game.rank(actor));
    let is_open_to_actor = |zone: &&str| {
        pack_grant(zone) == pack_grant(&key)
            && game.keyed_entity(zone).is_some()
            && game.may_edit(&rank, zone)
    };
    // A key that has been used stays where it was.
    if zones::is_key_known(game, id) {
        return Ok(game.stated_zone(&key).filter(is_open_to_actor).map(Into::into));
    }
    if let Some(zone) = neighbour.and_then(|it| game.stated_zone(it)).filter(is_open_to_actor) {
        return Ok(Some(zone.into()));
    }
    let is_prefix = |grant: &String| !grant.ends_with(':') && game.zone_covers_key(grant, &key);
    let default = format!("{}:{DEFAULT_ZONE}", id.pack);
    match &granted(game, actor, id)[..] {
        _ if !rank.is_admin() && rank.grants.zones.iter().any(is_prefix) => Ok(None),
        [only] if !rank.is_admin() => Ok(Some(only.clone())),
        _ if game.may_edit(&rank, &key) => {
            Ok((game.is_zone(&default) && is_open_to_actor(&&*default)).then_some(default))
        }
        [] => game.check_may_edit(actor, &key).map(|()| None),
        several @ [first, ..] => {
            let name = &first[id.pack.len() + 1..];
            let how = match id.section.as_str() {
                "tree" => format!("`@tree set {ZONE} {name}`"),
                "template" => format!("`@template {key} {{ {ZONE} = \"{name}\" }}`"),
                _ => format!("`@create {key} {{ {ZONE} = \"{name}\" }}`"),
            };
            Err(format!(
                "Which zone is `{key}` for: {}? Say so, as in {how}.",
                several.join(", or ")
            ))
        }
    }
}
