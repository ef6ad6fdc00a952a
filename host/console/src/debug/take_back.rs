//! Writes a kept change back, if nothing has touched it since.

use std::collections::{BTreeMap, BTreeSet};

use mudhost_content::{
    editing,
    entries::{self, EntryId},
    stores::EDITS,
};
use mudhost_model::{Rank, nodes};
use mudhost_pack_api::Entity;
use mudhost_restore::double_of;
use mudhost_runtime::Game;
use mudhost_world::{Difference, Differences, RowKey, StoreId};

use super::{
    undo_records::{Notes, Undoable, changed_templates, edited_entries, entities, form},
    why::{Lines, last_changes},
    words::place_text,
};
use crate::ConsoleContext;

const MOST_CONFLICTS_SHOWN: usize = 10;

pub fn take_back(
    context: &mut ConsoleContext,
    author: Entity,
    undoable: &Undoable,
    notes: &Notes,
) -> Result<(), String> {
    let (differences, rank) = (
        undoable.differences.as_ref().ok_or("too much changed to keep.")?,
        context.game.rank(context.actor),
    );
    if !rank_includes(context.game, &rank, &undoable.rank) {
        return Err("you have since lost a role or a grant.".into());
    }
    if let Some((store, _)) =
        undoable.forms.iter().find(|&&(store, then)| form(context.game, store) != then)
    {
        return Err(format!("{} has since changed its form.", context.game.world.name(*store)));
    }
    check_untouched(context, author, differences, notes)?;
    let (edited, game) = (edited_entries(context.game, differences), &mut *context.game);
    let mut going: Vec<_> =
        differences.created.iter().filter_map(|&it| EntryId::of(game, it)).collect();
    game.destroy_all(differences.created.clone())?;
    for &(entity, uuid) in &differences.destroyed {
        game.world
            .revive(entity, uuid)
            .then_some(())
            .ok_or(format!("{entity} cannot be brought back."))?;
    }
    let templates = changed_templates(game, differences).into_iter();
    let mut of_templates: BTreeMap<_, _> =
        templates.map(|it| (RowKey::Entity(it), (it, vec![]))).collect();
    let (mut others, mut changed) = (Vec::new(), Vec::new());
    for row in differences.rows.iter().filter(|it| !is_noted_edit(game, notes, it.store)) {
        of_templates.get_mut(&row.key).map_or(&mut others, |it| &mut it.1).push(row);
    }
    for (template, rows) in of_templates.into_values() {
        let mut outcome = Ok(());
        changed.extend(game.reshape(template, None, |game| outcome = write_back(game, rows)));
        outcome?;
    }
    write_back(game, others)?;
    for (id, earlier, _) in &notes.entries {
        entries::put_back(game, id, earlier.clone());
    }
    let revived: Vec<_> = differences.destroyed.iter().map(|it| it.0).collect();
    if let Some(double) = double_of(game, &revived) {
        return Err(format!("`@restore` has since made {} again.", game.label(double)));
    }
    // What was only made again from its entry is no more needed than it was before.
    going.retain(|id| entries::definition(game, id).is_none());
    editing::check_unneeded(game, &going)?;
    game.observe(changed);
    game.note_edit();
    let packs: BTreeSet<_> = edited.iter().filter(|id| id.is_tree()).map(|id| &id.pack).collect();
    packs.into_iter().try_for_each(|pack| context.packs.take_edited_trees(context.game, pack))
}

/// Whether the notes say what becomes of this store's rows.
fn is_noted_edit(game: &Game, notes: &Notes, store: StoreId) -> bool {
    store == EDITS.of(game) && !notes.entries.is_empty()
}

fn write_back(game: &mut Game, rows: Vec<&Difference>) -> Result<(), String> {
    // Links go before others come, as something may be in only one place.
    let (removals, others): (Vec<_>, Vec<_>) = rows.into_iter().partition(|it| it.old.is_none());
    for Difference { store, key, old, .. } in removals.into_iter().chain(others) {
        let (world, mut fits) = (&mut game.world, true);
        match (key, old) {
            (RowKey::Entity(entity), None) => _ = world.remove(*store, *entity),
            (RowKey::Entity(entity), Some(row)) => fits = world.set(*store, *entity, row),
            (RowKey::Link { source, target }, None) => _ = world.unlink(*store, *source, *target),
            (RowKey::Link { source, target }, Some(row)) => {
                fits = matches!(world.link(*store, *source, *target, row), Ok(None));
            }
            (RowKey::Key(key), None) => _ = world.remove_record(*store, key),
            (RowKey::Key(key), Some(row)) => world.put_record(*store, key, row),
        }
        if !fits {
            return Err(format!(
                "{} no longer fits.",
                place_text(game, *store, key).unwrap_or("part of it".into())
            ));
        }
    }
    Ok(())
}

fn check_untouched(
    context: &mut ConsoleContext,
    author: Entity,
    differences: &Differences,
    notes: &Notes,
) -> Result<(), String> {
    let game = &*context.game;
    let destroyed: BTreeSet<_> = differences.destroyed.iter().map(|it| it.0).collect();
    let is_back = |entity| game.world.is_alive(entity) || destroyed.contains(&entity);
    let mentioned: BTreeSet<_> = differences
        .rows
        .iter()
        .flat_map(|it| entities(&it.key))
        .chain(differences.created.iter().copied())
        .collect();
    if let Some(gone) = mentioned.into_iter().find(|&it| !is_back(it)) {
        return Err(format!("{gone} has since been destroyed."));
    }
    let changed = differences
        .rows
        .iter()
        .filter(|it| !is_noted_edit(game, notes, it.store))
        .filter(|it| game.world.row_at(it.store, &it.key) != it.new.as_deref());
    let mut touched: Vec<_> = changed.map(|it| (it.store, it.key.clone())).collect();
    // Whoever made a thing may have picked it up, or be standing in it.
    let known: BTreeSet<_> = differences.rows.iter().map(|it| (it.store, it.key.clone())).collect();
    let is_foreign = |row: &(StoreId, RowKey)| {
        !known.contains(row)
            && !entities(&row.1).iter().any(|it| [author, context.actor].contains(it))
            && row.0 != game.stores.has_heirs
    };
    touched.extend(
        differences.created.iter().flat_map(|&it| game.world.rows_of(it)).filter(is_foreign),
    );
    // A character in play heals and wanders all the time.
    let is_incidental =
        |store| game.registry.type_stored_in(store).is_some_and(|ty| ty.is_incidental());
    touched.retain(|&(store, _)| !(notes.is_restore && is_incidental(store)));
    let reworded = (notes.entries.iter()).filter(|(id, _, left)| {
        !nodes::same(entries::definition(game, id).as_ref(), left.as_ref())
    });
    let reworded: Vec<_> = reworded.map(|(id, ..)| format!("\n  the {id}")).collect();
    if touched.is_empty() && reworded.is_empty() {
        return Ok(());
    }
    let line = |(store, key): &(StoreId, RowKey)| {
        let place = place_text(game, *store, key)?;
        let shown =
            if game.rank(context.actor).is_admin() { Lines::NotPrivate } else { Lines::FirstWords };
        let last = entities(key)
            .first()
            .and_then(|&it| last_changes(game, context.journal, *store, it, 1, shown).ok());
        let cause = last.and_then(|(changes, _)| Some(format!(" ({})", changes.first()?.cause)));
        Some(format!("\n  {place}{}", cause.unwrap_or_default()))
    };
    let lines = touched.iter().filter_map(line).chain(reworded);
    let lines: String = lines.take(MOST_CONFLICTS_SHOWN).collect();
    let lines = context.game.measure(lines);
    Err(format!(
        "something has since changed{}{lines}",
        if lines.is_empty() { " what it did." } else { ":" }
    ))
}

/// Whether one rank allows all that another does.
fn rank_includes(game: &Game, rank: &Rank, other: &Rank) -> bool {
    let has_grants = other.grants.zones.iter().all(|zone| game.may_edit(rank, zone))
        && other.grants.commands.iter().all(|name| rank.grants.commands.contains(name));
    rank.is_admin() || rank.role >= other.role && has_grants
}
