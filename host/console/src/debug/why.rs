//! `@why`: the journal, read backwards for one component of one entity.

use mudhost_deploy::shaped_since;
use mudhost_journal::{Cause, Entry, Journal, Row, Turn};
use mudhost_model::Author;
use mudhost_pack_api::{Entity, abi::description::Kind};
use mudhost_runtime::{CommandError, Game};
use mudhost_wire::Input;
use mudhost_world::{RowKey, StoreId};
use serde::{Deserialize, Serialize};

use super::{
    undo_records::ChangeId,
    words::{EARLIER_FORM, changed_fields, row_text},
};
use crate::{Answer, ConsoleContext, count, names::named_one, values::type_named};

const SHOWN: usize = 10;
/// Play waits for the search, and this much takes a few hundredths of a second.
const MOST_BYTES_READ: u64 = 8 << 20;

/// Writes in a row by one cause.
#[derive(Serialize, Deserialize)]
pub struct Change {
    pub cause: String,
    /// What it was left as, unless something else in the same batch changed it again.
    value: Option<String>,
    /// What it was before the first of them, if that is known.
    before: Option<String>,
    /// The component's row as it was left, if that is known.
    #[serde(skip)]
    row: Option<Option<Vec<u8>>>,
    /// The number of the first one's input.
    #[serde(skip)]
    input: u64,
    times: usize,
    unix_micros: u64,
    /// Its cause is.
    #[serde(skip)]
    is_private: bool,
}

/// How much is shown of the lines that players typed.
#[derive(Clone, Copy, PartialEq)]
pub enum Lines {
    /// Of those that are not private.
    FirstWords,
    NotPrivate,
    All,
}

pub fn why(context: &mut ConsoleContext, args: &str) -> Answer {
    let (what, name) = args.rsplit_once(' ').ok_or(CommandError::Misuse)?;
    let entity = named_one(context.game, context.actor, "", what)?;
    let game = &*context.game;
    let store = match name.strip_prefix("tag=") {
        Some(tag) => game.world.tag_store(tag).ok_or("Nothing has ever had that tag.")?,
        None => {
            let ty = type_named(&game.registry, name.split('.').next().unwrap_or(name))?;
            game.check_may_see(context.actor, ty, Some(entity)).map(|()| ty.store)?
        }
    };
    let shown = if game.rank(context.actor).is_admin() { Lines::All } else { Lines::FirstWords };
    let found = last_changes(game, context.journal, store, entity, SHOWN, shown);
    let has_private = found.iter().flat_map(|it| &it.0).any(|it| it.is_private);
    let (changes, is_whole) = context.game.measure(found)?;
    if context.game.measure(has_private) && shown == Lines::All {
        context.game.may_see_private(context.actor, "a line");
    }
    let game = &*context.game;
    let line = |Change { cause, value, before, times, unix_micros, .. }: Change| {
        let seconds = game.clock.unix.saturating_sub(unix_micros) / 1_000_000;
        let times =
            if times > 1 { format!(", {}", count(times, "time", "times")) } else { String::new() };
        format!(
            "{seconds} s ago, {cause}{times}{}{}",
            value.map(|it| format!(": {it}")).unwrap_or_default(),
            before.map(|it| format!(" (was {it})")).unwrap_or_default()
        )
    };
    let heading = format!("{name} of {}, the latest first:", game.label(entity));
    let mut lines: Vec<_> = [heading].into_iter().chain(changes.into_iter().map(line)).collect();
    if lines.len() <= SHOWN {
        lines.push(
            if is_whole {
                "That is all since it was made."
            } else {
                "Nothing earlier is in the part of the journal that is searched."
            }
            .into(),
        );
    }
    Ok(lines.join("\n").into())
}

/// The newest first, and whether they go back to the making of the entity.
pub fn last_changes(
    game: &Game,
    journal: Option<&Journal>,
    store: StoreId,
    entity: Entity,
    most: usize,
    shown: Lines,
) -> Result<(Vec<Change>, bool), String> {
    let (mut changes, mut is_whole) = (Vec::<Change>::new(), false);
    let shaped_since = shaped_since(game, store);
    journal.ok_or("A replay has no journal.")?.read_backwards(MOST_BYTES_READ, |row| {
        let mut value = value_in(game, &row, store, entity);
        let is_changed = value.is_some();
        let mut left = row.changes.row_of(store, entity, game.world.layout(store));
        // Its bytes might be read as a value that it never had.
        if row.clock.input < shaped_since && left.take_if(|it| it.is_some()).is_some() {
            value = Some(EARLIER_FORM.into());
        }
        for author in row.authors.iter().rev() {
            if is_changed && author.footprint.has(store, entity) {
                let turn = row.inputs.iter().find_map(|entry| match entry {
                    Entry::Turn(turn) if turn.clock.input == author.input => Some(turn),
                    _ => None,
                });
                let (cause, value) = (cause_text(game, turn, author, shown), value.take());
                let (unix_micros, is_private) =
                    (row.clock.unix, turn.is_some_and(|it| it.flags.private));
                let (row, input) = (left.take().map(|it| it.map(Into::into)), author.input);
                match changes.last_mut() {
                    Some(later) if later.cause == cause => {
                        later.times += usize::from(value.is_some());
                        later.input = input;
                    }
                    _ => changes.push(Change {
                        cause,
                        value,
                        before: None,
                        row,
                        input,
                        times: 1,
                        unix_micros,
                        is_private,
                    }),
                }
            }
            is_whole = author.footprint.has_birth_or_death_of(entity);
            if is_whole {
                break;
            }
        }
        !is_whole && changes.len() <= most
    })?;
    for at in 0..changes.len().min(most) {
        let earlier = changes.get(at + 1).and_then(|it| it.row.clone());
        changes[at].before = before_text(game, store, entity, &changes[at], earlier);
    }
    changes.truncate(most);
    Ok((changes, is_whole))
}

/// The journal holds only new values, so the old one is what the `earlier` change left. Failing
/// that, `@undo` may have it. The changes of a link or a tag speak for themselves.
fn before_text(
    game: &Game,
    store: StoreId,
    entity: Entity,
    change: &Change,
    earlier: Option<Option<Vec<u8>>>,
) -> Option<String> {
    let ty = game.registry.type_stored_in(store).filter(|ty| ty.kind == Kind::Component)?;
    let old = earlier.or_else(|| {
        let kept = ChangeId::all(game, None).into_iter().find(|it| it.input == change.input);
        let kept = kept.filter(|it| it.input >= shaped_since(game, store))?;
        let mut rows = kept.undoable(game)?.differences?.rows.into_iter();
        Some(rows.find(|it| it.store == store && it.key == RowKey::Entity(entity))?.old)
    })?;
    let text = row_text(game, ty, old.as_deref());
    let new = change.row.as_ref().and_then(Option::as_deref);
    Some(match (old.as_deref(), new, game.inherited_row(ty, entity)) {
        (Some([]), _, Some(inherited)) if !inherited.is_empty() => {
            format!("{text}, which is now {}", row_text(game, ty, Some(&inherited)))
        }
        // What differs may be in the part that is cut off.
        (Some(old), Some(new), _) if text.ends_with('…') => {
            changed_fields(game, ty, old, new).map_or(text, |fields| fields.join(", "))
        }
        _ => text,
    })
}

fn value_in(game: &Game, row: &Row, store: StoreId, entity: Entity) -> Option<String> {
    match game.registry.type_stored_in(store) {
        Some(ty) if matches!(ty.kind, Kind::Relation { .. }) => {
            let link = |(target, is_made)| {
                format!("{}{}", if is_made { "+" } else { "-" }, game.handle_of(target))
            };
            let links: Vec<_> =
                row.changes.links_from(store, entity).into_iter().map(link).collect();
            (!links.is_empty()).then(|| links.join(" "))
        }
        ty => row.changes.row_of(store, entity, game.world.layout(store)).map(|new| match ty {
            Some(ty) => row_text(game, ty, new),
            None => if new.is_some() { "added" } else { "removed" }.into(),
        }),
    }
}

fn cause_text(game: &Game, turn: Option<&Turn>, author: &Author, shown: Lines) -> String {
    let who = |account| {
        game.character(account).map_or("a deleted character".into(), |it| game.handle_of(it))
    };
    let typed = |line: &str| match line.split_once(' ') {
        _ if shown != Lines::All && turn.is_some_and(|it| it.flags.private) => {
            "a private line".into()
        }
        Some((word, _)) if shown == Lines::FirstWords && !word.starts_with('@') => {
            format!("`{word} …`")
        }
        _ => format!("`{}`", line.chars().take(100).collect::<String>()),
    };
    let input = match turn.map(|turn| &turn.cause) {
        Some(Cause::Gateway {
            input:
                Input::Line { account, line, .. }
                | Input::Tool { account, line }
                | Input::ToolLine { account, line, .. },
            ..
        }) => {
            format!("{} typed {}", who(*account), typed(line))
        }
        Some(Cause::Gateway { input: Input::Action { account, name, .. }, .. }) => {
            format!("{} chose `{name}`", who(*account))
        }
        Some(Cause::Gateway { input: Input::Console { line }, .. }) => {
            format!("ctl ran {}", typed(line))
        }
        Some(Cause::Gateway { input: Input::Arrive { account, .. }, .. }) => {
            format!("{} logged in", who(*account))
        }
        Some(Cause::Gateway { input: Input::LinkLost { account, .. }, .. }) => {
            format!("{} lost the link", who(*account))
        }
        Some(Cause::Gateway { .. }) => "an account changed".into(),
        Some(Cause::Tick { .. }) => "a tick".into(),
        Some(Cause::Job(result)) => format!("the job {} ended", result.job),
        Some(Cause::Start { .. }) => "the world started".into(),
        Some(
            Cause::Files
            | Cause::Restore
            | Cause::ApplyBlame
            | Cause::Configure { .. }
            | Cause::Recovery,
        ) => "packs or their data were loaded".into(),
        _ => "something else".into(),
    };
    author
        .callback
        .as_ref()
        .map_or(input.clone(), |key| format!("{input}, in {}", key.replacen(':', "'s ", 1)))
}
