//! `@undo`: which change is meant, and who may take it back.

use mudhost_pack_api::Entity;
use mudhost_runtime::{CommandError, Game};
use serde_json::json;

use super::{take_back::take_back, undo_records::ChangeId};
use crate::{Answer, ConsoleContext, Reply, first_word, utc};

const MOST_LISTED: usize = 200;

pub fn undo(context: &mut ConsoleContext, args: &str) -> Answer {
    let (game, actor) = (&mut *context.game, context.actor);
    game.note_lasting();
    let change = match first_word(args) {
        ("list", whose) => return list(game, actor, whose),
        ("skip", "") => {
            let last = last_of(game, actor)?;
            last.skip(game);
            return Ok(format!("`{}` stays done.", last.line(game)).into());
        }
        ("", _) => last_of(game, actor)?,
        (number, "") if let Ok(number) = number.parse::<u64>() => {
            let whose = (!game.rank(actor).is_admin()).then_some(actor);
            let mut kept = ChangeId::all(game, whose).into_iter().rev();
            kept.find(|it| it.notes(game).number == number)
                .ok_or(format!("You can undo no change with the number {number}."))?
        }
        (name, "") => {
            let last = ChangeId::all(game, Some(author_named(game, actor, name)?)).pop();
            last.ok_or(format!("{name} has no change to undo."))?
        }
        _ => return Err(CommandError::Misuse),
    };
    let (author, notes) = (change.author, change.notes(game));
    let line = shown_line(game, actor, change);
    let undoable = change.forget(game).ok_or("You have no change to undo.")?;
    take_back(context, author, &undoable, &notes).map_err(|why| {
        let advice = "\n`@undo skip` leaves it, and goes on to the one before.";
        format!("`{line}` cannot be undone: {why}{}", if args.is_empty() { advice } else { "" })
    })?;
    if author == actor {
        return Ok(format!("Undone: {line}").into());
    }
    let [by, of] = [actor, author].map(|it| context.game.audited_name(it));
    context.game.tell(author, format!("{by} has undone your change: {line}"));
    Ok(format!("Undone, of {of}'s changes: {line}").into())
}

/// Those that a plain `@undo` comes to, the newest first.
fn stack(game: &Game, actor: Entity) -> impl Iterator<Item = ChangeId> {
    ChangeId::all(game, Some(actor)).into_iter().rev().filter(|it| !it.notes(game).is_skipped)
}

fn last_of(game: &Game, actor: Entity) -> Result<ChangeId, &'static str> {
    stack(game, actor).next().ok_or("You have no change to undo.")
}

fn author_named(game: &Game, actor: Entity, name: &str) -> Result<Entity, String> {
    let author = match name {
        "me" => Some(actor),
        "ctl" => Some(game.operator),
        _ => game.character_named(name),
    };
    if author != Some(actor) && !game.rank(actor).is_admin() {
        return Err("Only admins list or undo the changes of others.".into());
    }
    author.ok_or(format!("No character is called `{name}`."))
}

/// Only its author and admins come here.
fn shown_line(game: &mut Game, viewer: Entity, change: ChangeId) -> String {
    if change.notes(game).is_private {
        game.privacy().is_private = true;
        if change.author != viewer {
            game.may_see_private(viewer, &format!("a line of {}", game.handle_of(change.author)));
        }
    }
    change.line(game)
}

fn list(game: &mut Game, actor: Entity, whose: &str) -> Answer {
    game.note_only_reading();
    let author = match whose {
        "" => {
            last_of(game, actor)?;
            let own: Vec<_> = stack(game, actor).collect();
            let lines: Vec<_> = own.into_iter().map(|it| shown_line(game, actor, it)).collect();
            return Ok(lines.join("\n").into());
        }
        "all" if game.rank(actor).is_admin() => None,
        name => Some(author_named(game, actor, name)?),
    };
    let kept = ChangeId::all(game, author);
    let describe = |&change: &ChangeId| {
        let (notes, by) = (change.notes(game), game.audited_name(change.author));
        let (line, time) = (shown_line(game, actor, change), notes.unix_seconds.map(utc));
        let text =
            format!("{}. {} {by}: {line}", notes.number, time.as_deref().unwrap_or("earlier"));
        (
            text,
            json!({ "number": notes.number, "unix_seconds": notes.unix_seconds, "author": by, "line": line }),
        )
    };
    let (mut lines, values): (Vec<_>, Vec<_>) =
        kept.iter().rev().take(MOST_LISTED).map(describe).unzip();
    lines.push(match kept.len() - values.len() {
        _ if kept.is_empty() => "No change is kept.".into(),
        0 => "`@undo NUMBER` takes one back.".into(),
        more => format!("And {more} earlier, which `@undo list NAME` shows."),
    });
    Ok(Reply { text: lines.join("\n"), value: values.into() })
}
