//! Writes into an entry whose builder made it, so that the authority goes wherever the entry does.

use mudhost_link::LiveType;
use mudhost_model::{
    Node,
    data::{AUTHORITY, OWNER, ZONE},
    grant_of, nodes, zone_name,
};
use mudhost_pack_api::Entity;
use mudhost_runtime::Game;

use super::{EntryId, definition, edits, filed, store, zones};
use crate::{
    statements::{BASES, LastWritten, Part},
    stores::LAST_WRITTEN,
};

/// The record that says that the edits of 1.0, which had no authority, have been given one.
const EDITS_STAMPED: &[u8] = b"edits have authority";

pub fn is_as_filed(game: &Game, id: &EntryId, node: &Node) -> bool {
    nodes::same(filed(game, id).as_ref().map(|(_, node)| node), Some(node))
}

/// Whether a change decides what a thing is, does or is worth. Rewording a room does not.
fn needs_authority(game: &Game, id: &EntryId, old: Option<&Node>, new: &Node) -> bool {
    let differs = |key: &str| !nodes::same(old.and_then(|it| it.get(key)), new.get(key));
    let names_entities = |ty: &LiveType| ty.record.fields.iter().any(|it| it.schema.has_entities());
    let mut telling = (game.registry.types.iter())
        .filter(|ty| ty.coin_fields().next().is_some() || names_entities(ty) || ty.holds_code());
    id.is_tree()
        || BASES.into_iter().chain(["tags"]).any(differs)
        || new
            .entries()
            .iter()
            .any(|(key, _)| key != ZONE && old.and_then(|it| it.get(key)).is_none())
        || telling.any(|ty| differs(&ty.name) || differs(ty.short_name()))
}

fn grant_over(game: &Game, builder: Entity, id: &EntryId, node: &Node) -> Option<String> {
    let zone = zones::stated_in(&id.pack, node);
    game.grant_over(builder, &zone.unwrap_or_else(|| id.key()))
}

/// The authority of what a builder makes of this entry.
pub fn own_grant(game: &Game, builder: Entity, id: &EntryId, node: &Node) -> String {
    grant_over(game, builder, id, node).unwrap_or_else(|| id.key())
}

fn put(node: &mut Node, grant: Option<&str>) {
    nodes::put(node, &[AUTHORITY], grant.map(|it| nodes::text(zone_name(it))));
}

/// Gives an entry the authority that it will have once `actor` has saved it. Only an admin who says
/// so can raise it.
pub fn stamp(game: &Game, actor: Entity, id: &EntryId, node: &mut Node) {
    if is_as_filed(game, id, node) {
        return;
    }
    let (old, rank) = (definition(game, id), game.rank(actor));
    let stated_in = |node: &Node| Some(node.get(AUTHORITY)?.as_str()?.to_string());
    let (before, stated) = (old.as_ref().and_then(stated_in), stated_in(node));
    let grant = match (stated.as_deref(), before.as_deref()) {
        (Some(OWNER), _) if rank.is_admin() => None,
        (stated, before) if rank.is_admin() => stated.or(before).map(grant_of),
        (Some(stated), _) if rank.grants.zones.contains(&grant_of(stated)) => {
            Some(grant_of(stated))
        }
        (_, Some(before)) if game.may_edit(&rank, &grant_of(before)) => Some(grant_of(before)),
        (_, None) if !needs_authority(game, id, old.as_ref(), node) => None,
        _ => Some(own_grant(game, actor, id, node)),
    };
    put(node, grant.as_deref());
}

/// Confines what builders edited under 1.0 and nobody has exported. It comes before any pack loads.
pub fn stamp_old_edits(game: &mut Game) {
    if game.world.record(game.stores.meta, EDITS_STAMPED).is_some() {
        return;
    }
    game.world.put_record(game.stores.meta, EDITS_STAMPED, &[]);
    for (id, mut edit) in edits(game, "") {
        let builder = edit.authors.iter().copied().find(|&it| !game.is_admin(it));
        let (Some(builder), Some(node)) = (builder, &mut edit.live) else { continue };
        let (key, file) = (id.key(), filed(game, &id).map(|(_, node)| node));
        if node.get(AUTHORITY).is_some() || !needs_authority(game, &id, file.as_ref(), node) {
            continue;
        }
        let grant = grant_over(game, builder, &id, node).unwrap_or(format!("{}:", id.pack));
        put(node, Some(&grant));
        store(game, &id, edit);
        let said: Option<LastWritten> = game.load(LAST_WRITTEN.of(game), key.as_bytes());
        if let (false, Some(entity), Some(mut said)) = (id.is_tree(), game.keyed_entity(&key), said)
        {
            game.set_authority(entity, Some(&grant));
            said.insert(Part::Authority(grant), Default::default());
            game.save(LAST_WRITTEN.of(game), key.as_bytes(), &said);
        }
    }
}

#[cfg(test)]
mod tests {
    use mudhost_model::{Clock, Grants};
    use mudhost_pack_api::{Account, Role};
    use mudhost_platform::activity::Activity;
    use mudhost_runtime::NoStaffTools;
    use mudhost_world::World;

    use super::*;
    use crate::{entries::Edit, stores};

    #[test]
    fn what_a_builder_saved_under_1_0_is_confined_once() {
        let folder = tempfile::tempdir().unwrap();
        let (activity, _) = Activity::take_over(&folder.path().join("activity")).unwrap();
        let mut game = Game::new(World::new(), Clock::default(), activity, [0; 32], &NoStaffTools);
        game.define(stores::ALL);
        let (bob, admin) = (game.spawn("Bob"), game.operator);
        game.set_host(bob, &Account::new("Bob".into(), Role::Builder));
        let grants = Grants { commands: vec![], zones: vec!["mill:loft-".into()] };
        game.save_on(game.stores.grants, bob, &grants);
        let save = |game: &mut Game, name, authors| {
            let live = Some(nodes::parse("{ do = [] }").unwrap());
            store(
                game,
                &EntryId::new("mill", "tree", name),
                Edit { live, authors, collisions: vec![] },
            );
        };
        save(&mut game, "loft-trap", vec![admin, bob]);
        save(&mut game, "rule", vec![admin]);
        stamp_old_edits(&mut game);
        // An admin has since made this one the owner's.
        save(&mut game, "loft-trusted", vec![bob, admin]);
        stamp_old_edits(&mut game);
        let authority = |name| {
            let tree = definition(&game, &EntryId::new("mill", "tree", name)).unwrap();
            tree.get(AUTHORITY).map(nodes::to_text)
        };
        assert_eq!(
            ["loft-trap", "rule", "loft-trusted"].map(authority),
            [Some("\"mill:loft-\"".into()), None, None]
        );
    }
}
