//! What `@undo` keeps: the differences that each staff line made, in the world.

use std::collections::BTreeSet;

use mudhost_content::{
    entries::{self, Edit, EntryId},
    stores::EDITS,
};
use mudhost_deploy::stores::PACKS;
use mudhost_model::{Node, Rank};
use mudhost_pack_api::{Entity, abi::description::Kind};
use mudhost_runtime::Game;
use mudhost_world::{Differences, RowKey, Savepoint, StoreId};
use serde::{Deserialize, Serialize};

use crate::stores::{
    ALIASES, DRAFTS, PASTING, RESTORING, SELECTION, TOOL_SELECTIONS, UNDO, UNDO_NOTES,
};

/// For each member of staff.
const KEPT: usize = 200;
const KEPT_BYTES: usize = 20 << 20;
const LARGEST_BYTES: usize = 1 << 20;
/// Among the world's own records.
const LAST_NUMBER: &[u8] = b"undo number";

#[derive(Serialize, Deserialize)]
pub struct Undoable {
    pub line: String,
    /// `None` if there were too many to keep.
    pub differences: Option<Differences>,
    /// The form of each type when it was written.
    pub forms: Vec<(StoreId, u32)>,
    pub rank: Rank,
}

/// More about an [`Undoable`], under the same key. Those that 1.0 saved have none.
#[derive(Default, Serialize, Deserialize)]
pub struct Notes {
    pub number: u64,
    pub unix_seconds: Option<u64>,
    /// Its line is.
    pub is_private: bool,
    /// Its author's `@undo` passes over it.
    pub is_skipped: bool,
    pub is_restore: bool,
    /// Each edited entry, with the edit that leads back and what the change left. An export moves
    /// edits into the files, so their rows alone would not do.
    pub entries: Vec<(EntryId, Edit, Option<Node>)>,
}

/// The key of a kept change.
#[derive(Clone, Copy, PartialEq)]
pub struct ChangeId {
    pub author: Entity,
    pub input: u64,
}

impl ChangeId {
    fn key(self) -> Vec<u8> {
        [self.author.to_bits().to_be_bytes(), self.input.to_be_bytes()].concat()
    }

    /// Of one author, or of all. Oldest first.
    pub fn all(game: &Game, author: Option<Entity>) -> Vec<Self> {
        let prefix = author.map_or(vec![], |it| it.to_bits().to_be_bytes().into());
        let ids = game.world.records(UNDO.of(game), &prefix).filter_map(|(key, _)| {
            let &[author, input] = key.as_chunks().0 else { return None };
            let author = Entity::from_bits(u64::from_be_bytes(author));
            Some(Self { author, input: u64::from_be_bytes(input) })
        });
        let mut ids: Vec<_> = ids.collect();
        ids.sort_by_key(|it| it.input);
        ids
    }

    fn row(self, game: &Game) -> &[u8] {
        game.world.record(UNDO.of(game), &self.key()).unwrap_or_default()
    }

    /// It is quicker to read than the whole.
    pub fn line(self, game: &Game) -> String {
        postcard::from_bytes(self.row(game)).unwrap_or_default()
    }

    pub fn undoable(self, game: &Game) -> Option<Undoable> {
        game.load(UNDO.of(game), &self.key())
    }

    pub fn notes(self, game: &Game) -> Notes {
        let notes = game.load(UNDO_NOTES.of(game), &self.key());
        notes.unwrap_or(Notes { number: self.input, ..Notes::default() })
    }

    pub fn skip(self, game: &mut Game) {
        let notes = Notes { is_skipped: true, ..self.notes(game) };
        game.save(UNDO_NOTES.of(game), &self.key(), &notes);
    }

    pub fn forget(self, game: &mut Game) -> Option<Undoable> {
        let undoable = self.undoable(game)?;
        for table in [UNDO, UNDO_NOTES] {
            game.world.remove_record(table.of(game), &self.key());
        }
        let destroyed = undoable.differences.iter().flat_map(|it| &it.destroyed);
        destroyed.for_each(|&(entity, _)| game.world.release(entity));
        Some(undoable)
    }
}

pub fn form(game: &Game, store: StoreId) -> u32 {
    let stored = game.world.record(game.stores.types, game.world.name(store).as_bytes());
    crc32fast::hash(stored.unwrap_or_default())
}

pub fn entities(key: &RowKey) -> Vec<Entity> {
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
    if let Some(differences) = differences_to_keep(game, since, moves_actor.then_some(actor)) {
        keep(game, actor, line, differences, false);
    }
}

/// A restore is kept or else refused. False if it has changed nothing.
pub fn remember_restore(
    game: &mut Game,
    actor: Entity,
    line: &str,
    since: Savepoint,
) -> Result<bool, String> {
    game.note_lasting();
    let differences = differences_to_keep(game, since, None);
    match differences.map(|it| keep(game, actor, line, it, true)) {
        Some(false) => {
            Err("That is more than `@undo` could take back. Restore it in parts.".into())
        }
        kept => Ok(kept.is_some()),
    }
}

fn differences_to_keep(
    game: &Game,
    since: Savepoint,
    mover: Option<Entity>,
) -> Option<Differences> {
    let is_template = |index| game.world.entity_at(index).is_some_and(|it| game.is_template(it));
    let of_templates = game.world.differences_where(since, is_template)?;
    let heirs = inheritors(game, &of_templates);
    let is_own = |index: u32| heirs.get(index as usize) != Some(&true);
    let mut differences = game.world.differences_where(since, is_own)?;
    let stores = &game.stores;
    let bookkeeping = [
        stores.meta,
        stores.audit,
        SELECTION.of(game),
        TOOL_SELECTIONS.of(game),
        ALIASES.of(game),
        DRAFTS.of(game),
        PASTING.of(game),
        stores.asked,
        UNDO.of(game),
        RESTORING.of(game),
        stores.snoop,
        stores.has_heirs,
        stores.spending,
        PACKS.of(game),
    ];
    differences.rows.retain(|it| {
        let is_question =
            game.registry.type_stored_in(it.store).is_some_and(|ty| ty.kind == Kind::Question);
        let owner = entities(&it.key).first().copied();
        !(bookkeeping.contains(&it.store) || is_question || mover.is_some() && owner == mover)
    });
    (differences != Differences::default()).then_some(differences)
}

/// False if only its line is kept.
fn keep(
    game: &mut Game,
    actor: Entity,
    line: &str,
    differences: Differences,
    is_restore: bool,
) -> bool {
    // The line that ends an editor, or one with `it`, says nothing of what it changed.
    let line = match edited_entries(game, &differences).first() {
        Some(id) if line.trim().len() < 2 => &format!("the text of {}", id.key()),
        Some(id) if !line.contains(&id.name) => &format!("{line} ({})", id.key()),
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
    let notes = Notes {
        number: game.load(game.stores.meta, LAST_NUMBER).unwrap_or(0u64) + 1,
        unix_seconds: Some(game.clock.unix / 1_000_000),
        is_private: game.privacy().covers_line(),
        is_skipped: false,
        is_restore,
        entries: if is_held { ways_back(game, actor, &differences) } else { vec![] },
    };
    let undoable = Undoable {
        line: line.chars().take(100).collect(),
        differences: is_held.then_some(differences),
        forms: touched.into_iter().map(|store| (store, form(game, store))).collect(),
        rank: game.own_rank(actor),
    };
    let key = ChangeId { author: actor, input: game.clock.input }.key();
    game.save(game.stores.meta, LAST_NUMBER, &notes.number);
    game.save(UNDO.of(game), &key, &undoable);
    game.save(UNDO_NOTES.of(game), &key, &notes);
    let mut bytes = 0;
    for (place, id) in ChangeId::all(game, Some(actor)).into_iter().rev().enumerate() {
        bytes += id.row(game).len();
        if place >= KEPT || bytes > KEPT_BYTES {
            id.forget(game);
        }
    }
    is_held
}

fn ways_back(
    game: &Game,
    actor: Entity,
    differences: &Differences,
) -> Vec<(EntryId, Edit, Option<Node>)> {
    let edits = differences.rows.iter().filter(|it| it.store == EDITS.of(game));
    let way_back = |row: &mudhost_world::Difference| {
        let RowKey::Key(key) = &row.key else { return None };
        let id = EntryId::from_record(key)?;
        let earlier = row.old.as_ref().and_then(|row| postcard::from_bytes(row).ok());
        let earlier = earlier.unwrap_or_else(|| {
            let live = entries::filed(game, &id).map(|(_, node)| node);
            Edit { live, authors: vec![actor], ..Edit::default() }
        });
        let left = entries::definition(game, &id);
        Some((id, earlier, left))
    };
    edits.filter_map(way_back).collect()
}

pub fn changed_templates(game: &Game, differences: &Differences) -> BTreeSet<Entity> {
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

pub fn edited_entries(game: &Game, differences: &Differences) -> Vec<EntryId> {
    let edits = differences.rows.iter().filter(|it| it.store == EDITS.of(game));
    edits
        .filter_map(
            |it| if let RowKey::Key(key) = &it.key { EntryId::from_record(key) } else { None },
        )
        .collect()
}
