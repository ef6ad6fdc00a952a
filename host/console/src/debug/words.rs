//! Rows and their differences, in words.

use mudhost_content::stores::EDITS;
use mudhost_link::LiveType;
use mudhost_model::nodes;
use mudhost_pack_api::{Entity, abi::description::Kind};
use mudhost_runtime::Game;
use mudhost_world::{Difference, Differences, RowKey, StoreId};

use crate::{
    poke::row_node,
    values::{node_of, type_label},
};

const LONGEST_VALUE: usize = 200;
pub const EARLIER_FORM: &str = "a value of an earlier form";

fn shortened(text: String) -> String {
    match text.char_indices().nth(LONGEST_VALUE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

pub fn row_text(game: &Game, ty: &LiveType, row: Option<&[u8]>) -> String {
    match row {
        None => "nothing".into(),
        Some([]) if !ty.record.fields.is_empty() => "its template's".into(),
        Some(row) if ty.record.decode(row).is_err() => EARLIER_FORM.into(),
        row => shortened(nodes::to_text(&row_node(game, ty, row))),
    }
}

/// Each field that differs, as `amount: 5 -> 8`. `None` unless both rows can be read.
pub fn changed_fields(game: &Game, ty: &LiveType, old: &[u8], new: &[u8]) -> Option<Vec<String>> {
    let (old, new) = (ty.record.decode(old).ok()?, ty.record.decode(new).ok()?);
    let fields =
        ty.record.fields.iter().zip(old.iter().zip(&new)).filter(|(_, (old, new))| old != new);
    let lines = fields.map(|(field, (old, new))| {
        let [old, new] = [old, new].map(|value| {
            node_of(game, &field.schema, value)
                .map_or("nothing".into(), |it| shortened(nodes::to_text(&it)))
        });
        format!("{}: {old} -> {new}", field.name)
    });
    Some(lines.collect())
}

/// Names a row, such as `village:well Health`. `None` for the host's own bookkeeping.
pub fn place_text(game: &Game, store: StoreId, key: &RowKey) -> Option<String> {
    let name = game.world.name(store);
    let what = match game.registry.type_stored_in(store) {
        Some(ty) => type_label(&game.registry, ty).into(),
        None if store == game.stores.cooldowns => "cooldowns".to_string(),
        None if store == game.stores.grants => "grants".into(),
        None if store == EDITS.of(game) => "the edit of".into(),
        None if store == game.stores.later => "a call of a tree".into(),
        None => format!("tag {}", name.strip_prefix("tag:").filter(|tag| !tag.contains(' '))?),
    };
    Some(match (key, game.registry.type_stored_in(store).map(|ty| &ty.kind)) {
        (RowKey::Entity(entity), _) => format!("{} {what}", game.handle_of(*entity)),
        (RowKey::Link { source, target }, _) => {
            format!("{} {what} {}", game.handle_of(*source), game.handle_of(*target))
        }
        (RowKey::Key(key), Some(Kind::Document)) => {
            format!("{what} {:?}", String::from_utf8_lossy(key))
        }
        (RowKey::Key(key), None) if store == EDITS.of(game) => {
            format!("{what} {}", String::from_utf8_lossy(key))
        }
        (_, Some(Kind::Resource)) => what,
        _ => format!("{what}, for later"),
    })
}

fn difference_text(
    game: &Game,
    viewer: Entity,
    Difference { store, key, old, new }: &Difference,
) -> Option<String> {
    let holder = match *key {
        RowKey::Entity(entity) | RowKey::Link { source: entity, .. } => Some(entity),
        RowKey::Key(_) => None,
    };
    if game.registry.type_stored_in(*store).is_some_and(|ty| !game.may_see(viewer, ty, holder)) {
        return None;
    }
    let place = place_text(game, *store, key)?;
    let ty = game.registry.type_stored_in(*store).filter(|_| !matches!(key, RowKey::Link { .. }));
    // An empty row is read from a template.
    let filled = |row: &[u8]| match (row, key, ty) {
        ([], RowKey::Entity(entity), Some(ty)) => {
            game.inherited_row(ty, *entity).unwrap_or_default()
        }
        _ => row.to_vec(),
    };
    Some(match (old.as_deref().map(filled), new.as_deref().map(filled), ty) {
        (_, None, _) => format!("- {place}"),
        (None, Some(new), Some(ty)) => format!("+ {place} = {}", row_text(game, ty, Some(&new))),
        (None, ..) => format!("+ {place}"),
        (Some(old), Some(new), Some(ty))
            if let Some(fields) = changed_fields(game, ty, &old, &new) =>
        {
            format!("{place}: {}", fields.join(", "))
        }
        _ => format!("{place} changes"),
    })
}

/// A line for each, but one in all for an entity that is destroyed.
pub fn differences_text(game: &Game, viewer: Entity, differences: &Differences) -> Vec<String> {
    let is_gone = |entity| differences.destroyed.iter().any(|&(it, _)| it == entity);
    let kept = differences.rows.iter().filter(|it| match it.key {
        RowKey::Entity(entity) | RowKey::Link { source: entity, .. } => !is_gone(entity),
        RowKey::Key(_) => true,
    });
    let made = differences.created.iter().map(|&it| format!("{} is made", game.label(it)));
    let gone = differences.destroyed.iter().map(|(it, _)| format!("{it} is destroyed"));
    made.chain(gone).chain(kept.filter_map(|it| difference_text(game, viewer, it))).collect()
}
