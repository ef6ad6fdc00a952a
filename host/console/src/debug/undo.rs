//! `@undo`. A staff line's differences are kept in the world, and written back if nothing has
//! touched them since.

use std::collections::{BTreeMap, BTreeSet};

use mudhost_content::{editing, entries::EntryId, stores::EDITS};
use mudhost_deploy::stores::PACKS;
use mudhost_model::Rank;
use mudhost_pack_api::{Entity, abi::description::Kind};
use mudhost_runtime::{CommandError, Game};
use mudhost_world::{Difference, Differences, RowKey, Savepoint, StoreId};
use serde::{Deserialize, Serialize};

use super::{
    why::{Lines, last_changes},
    words::place_text,
};
use crate::{
    Answer, ConsoleContext,
    stores::{ALIASES, DRAFTS, SELECTION, TOOL_SELECTIONS, UNDO},
};

/// For each member of staff.
const KEPT: usize = 20;
const LARGEST_BYTES: usize = 1 << 20;
const MOST_CONFLICTS_SHOWN: usize = 10;

#[derive(Serialize, Deserialize)]
struct Undoable {
    line: String,
    /// `None` if there were too many to keep.
    differences: Option<Differences>,
    /// The form of each type when it was written.
    forms: Vec<(StoreId, u32)>,
    rank: Rank,
}

fn prefix(actor: Entity) -> [u8; 8] {
    actor.to_bits().to_be_bytes()
}

/// Oldest first.
fn stack(game: &Game, actor: Entity) -> Vec<Vec<u8>> {
    game.world.records(UNDO.of(game), &prefix(actor)).map(|(key, _)| key.to_vec()).collect()
}

fn form(game: &Game, store: StoreId) -> u32 {
    let stored = game.world.record(game.stores.types, game.world.name(store).as_bytes());
    crc32fast::hash(stored.unwrap_or_default())
}

fn entities(key: &RowKey) -> Vec<Entity> {
    match *key {
        RowKey::Entity(entity) => vec![entity],
        RowKey::Link { source, target } => vec![source, target],
        RowKey::Key(_) => vec![],
    }
}

/// Keeps what a line has done since a savepoint. With `moves_actor`, as for a pack's command, what
/// it did to the actor is only a way of getting about.
pub fn remember_for_undo(
    game: &mut Game,
    actor: Entity,
    line: &str,
    since: Savepoint,
    moves_actor: bool,
) {
    let is_template = |index| game.world.entity_at(index).is_some_and(|it| game.is_template(it));
    let Some(of_templates) = game.world.differences_where(since, is_template) else { return };
    let heirs = inheritors(game, &of_templates);
    let is_own = |index: u32| heirs.get(index as usize) != Some(&true);
    let Some(mut differences) = game.world.differences_where(since, is_own) else { return };
    let stores = &game.stores;
    let bookkeeping = [
        stores.meta,
        stores.audit,
        SELECTION.of(game),
        TOOL_SELECTIONS.of(game),
        ALIASES.of(game),
        DRAFTS.of(game),
        stores.asked,
        UNDO.of(game),
        stores.has_heirs,
        stores.spending,
        PACKS.of(game),
    ];
    differences.rows.retain(|it| {
        let is_question =
            game.registry.type_stored_in(it.store).is_some_and(|ty| ty.kind == Kind::Question);
        let owner = entities(&it.key).first().copied();
        !(bookkeeping.contains(&it.store) || is_question || moves_actor && owner == Some(actor))
    });
    if differences == Differences::default() {
        return;
    }
    // The line that ends an editor says nothing of what it changed.
    let line = match edited_entries(game, &differences).first() {
        Some(id) if line.trim().len() < 2 => &format!("the text of {}", id.key()),
        _ => line,
    };
    let touched: BTreeSet<_> = differences.rows.iter().map(|it| it.store).collect();
    let fits = postcard::to_stdvec(&differences).is_ok_and(|bytes| bytes.len() <= LARGEST_BYTES);
    // Nothing else may take the place of what might come back.
    let is_held =
        fits && differences.destroyed.iter().all(|&(entity, _)| game.world.is_free(entity));
    differences
        .destroyed
        .iter()
        .filter(|_| is_held)
        .for_each(|&(entity, _)| game.world.hold(entity));
    let undoable = Undoable {
        line: line.chars().take(100).collect(),
        differences: is_held.then_some(differences),
        forms: touched.into_iter().map(|store| (store, form(game, store))).collect(),
        rank: game.own_rank(actor),
    };
    game.save(UNDO.of(game), &[prefix(actor), game.clock.input.to_be_bytes()].concat(), &undoable);
    stack(game, actor).iter().rev().skip(KEPT).for_each(|key| _ = forget(game, key));
}

fn changed_templates(game: &Game, differences: &Differences) -> BTreeSet<Entity> {
    let rows = differences.rows.iter().filter_map(|it| match it.key {
        RowKey::Entity(entity) => Some(entity),
        _ => None,
    });
    let mut templates: BTreeSet<_> = rows.filter(|&it| game.is_template(it)).collect();
    differences.created.iter().for_each(|it| _ = templates.remove(it));
    templates
}

/// By index, whether a thing changed only by inheritance. It will change back the same way,
/// whatever play does meanwhile.
fn inheritors(game: &Game, differences: &Differences) -> Vec<bool> {
    let mut inherits = Vec::new();
    let mut note = |entity: Entity, flag| {
        let index = entity.index() as usize;
        inherits.resize(inherits.len().max(index + 1), false);
        inherits[index] = flag;
    };
    for template in changed_templates(game, differences) {
        game.heirs(template).into_iter().for_each(|heir| note(heir, true));
    }
    let edited = edited_entries(game, differences);
    let edited = edited.iter().filter_map(|id| game.keyed_entity(&id.key()));
    edited.chain(differences.created.iter().copied()).for_each(|entity| note(entity, false));
    inherits
}

fn edited_entries(game: &Game, differences: &Differences) -> Vec<EntryId> {
    let edits = differences.rows.iter().filter(|it| it.store == EDITS.of(game));
    edits
        .filter_map(
            |it| if let RowKey::Key(key) = &it.key { EntryId::from_record(key) } else { None },
        )
        .collect()
}

fn forget(game: &mut Game, key: &[u8]) -> Option<Undoable> {
    let undoable: Undoable = game.load(UNDO.of(game), key)?;
    game.world.remove_record(UNDO.of(game), key);
    undoable
        .differences
        .iter()
        .flat_map(|it| &it.destroyed)
        .for_each(|&(entity, _)| game.world.release(entity));
    Some(undoable)
}

pub fn undo(context: &mut ConsoleContext, args: &str) -> Answer {
    let keys = stack(context.game, context.actor);
    let last = keys.last().ok_or("You have no change to undo.")?;
    if args == "list" {
        context.game.note_only_reading();
        let lines = keys
            .iter()
            .rev()
            .filter_map(|key| context.game.load::<Undoable>(UNDO.of(context.game), key));
        return Ok(lines.map(|it| it.line).collect::<Vec<_>>().join("\n").into());
    }
    context.game.note_lasting();
    let undoable = forget(context.game, last).ok_or("You have no change to undo.")?;
    match args {
        "skip" => return Ok(format!("`{}` stays done.", undoable.line).into()),
        "" => take_back(context, &undoable).map_err(|why| {
            format!("`{}` cannot be undone: {why}\n`@undo skip` leaves it, and goes on to the one before.", undoable.line)
        })?,
        _ => return Err(CommandError::Misuse),
    }
    Ok(format!("Undone: {}", undoable.line).into())
}

fn take_back(context: &mut ConsoleContext, undoable: &Undoable) -> Result<(), String> {
    let (differences, rank) = (
        undoable.differences.as_ref().ok_or("too much changed to keep.")?,
        context.game.rank(context.actor),
    );
    if !context.game.rank_includes(&rank, &undoable.rank) {
        return Err("you have since lost a role or a grant.".into());
    }
    if let Some((store, _)) =
        undoable.forms.iter().find(|&&(store, then)| form(context.game, store) != then)
    {
        return Err(format!("{} has since changed its form.", context.game.world.name(*store)));
    }
    check_untouched(context, differences)?;
    let (edited, game) = (edited_entries(context.game, differences), &mut *context.game);
    let going: Vec<_> =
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
    for row in &differences.rows {
        of_templates.get_mut(&row.key).map_or(&mut others, |it| &mut it.1).push(row);
    }
    for (template, rows) in of_templates.into_values() {
        let mut outcome = Ok(());
        changed.extend(game.reshape(template, None, |game| outcome = write_back(game, rows)));
        outcome?;
    }
    write_back(game, others)?;
    editing::check_unneeded(game, &going)?;
    game.observe(changed);
    game.note_edit();
    let packs: BTreeSet<_> = edited.iter().filter(|id| id.is_tree()).map(|id| &id.pack).collect();
    packs.into_iter().try_for_each(|pack| context.packs.take_edited_trees(context.game, pack))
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

fn check_untouched(context: &mut ConsoleContext, differences: &Differences) -> Result<(), String> {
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
        .filter(|it| game.world.row_at(it.store, &it.key) != it.new.as_deref());
    let mut touched: Vec<_> = changed.map(|it| (it.store, it.key.clone())).collect();
    // Whoever made a thing may have picked it up, or be standing in it.
    let known: BTreeSet<_> = differences.rows.iter().map(|it| (it.store, it.key.clone())).collect();
    let is_foreign = |row: &(StoreId, RowKey)| {
        !known.contains(row)
            && !entities(&row.1).contains(&context.actor)
            && row.0 != game.stores.has_heirs
    };
    touched.extend(
        differences.created.iter().flat_map(|&it| game.world.rows_of(it)).filter(is_foreign),
    );
    if touched.is_empty() {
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
    let lines: String = touched.iter().filter_map(line).take(MOST_CONFLICTS_SHOWN).collect();
    let lines = context.game.measure(lines);
    Err(format!(
        "something has since changed{}{lines}",
        if lines.is_empty() { " what it did." } else { ":" }
    ))
}
