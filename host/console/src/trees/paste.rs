//! `@script paste`: each line that follows goes into the draft, and is no command.

use std::ops::Range;

use mudhost_content::entries::EntryId;
use mudhost_pack_api::Entity;
use mudhost_runtime::{CommandError, Game};
use mudhost_script::Script;
use mudhost_wire::SessionId;
use serde::{Deserialize, Serialize};

use super::script::{open_script, range, splice};
use crate::{Answer, ConsoleContext, count, operating::frozen_notice, stores::PASTING};

#[derive(Serialize, Deserialize)]
struct Paste {
    /// It ends with the connection, so that nobody logs in to find their commands ignored.
    session: SessionId,
    id: EntryId,
    /// The lines that it will replace.
    replaced: Range<usize>,
    text: String,
}

fn under_way(game: &Game, actor: Entity) -> Option<Paste> {
    let paste: Paste = game.load_on(PASTING.of(game), actor)?;
    let is_typing =
        game.session(actor) == Some(paste.session) && game.tool_session(actor).is_none();
    (is_typing && game.rank(actor).is_staff() && frozen_notice(game, actor).is_none())
        .then_some(paste)
}

/// The command that takes a typed line, if the actor is pasting. So each line is checked and audited.
pub fn pasted_line(game: &Game, actor: Entity, line: &str) -> Option<String> {
    under_way(game, actor).map(|_| format!("host:@script |{line}"))
}

pub fn begin(context: &mut ConsoleContext, lines: &str) -> Answer {
    let ((draft, length), actor) = (open_script(context)?, context.actor);
    let game = &mut *context.game;
    let session = game.session(actor).filter(|_| game.tool_session(actor).is_none());
    let session = session.ok_or(
        "A paste needs a player's connection. Use `@script add TEXT`, or the script editor.",
    )?;
    let replaced = if lines.is_empty() { length..length } else { range(lines, length)? };
    game.save_on(
        PASTING.of(game),
        actor,
        &Paste { session, id: draft.id, replaced, text: String::new() },
    );
    Ok("Paste or type the lines, and then a lone . to end.".to_string().into())
}

pub fn take(context: &mut ConsoleContext, line: &str) -> Answer {
    let (game, actor) = (&mut *context.game, context.actor);
    let mut paste = under_way(game, actor).ok_or(CommandError::Misuse)?;
    let (lines, is_too_long) = (paste.text.lines().count(), paste.text.len() > Script::MAX_BYTES);
    if line.trim() != "." {
        // The rest must still be kept from running as commands.
        if is_too_long {
            return Err("That is too much for a script. A lone . ends the paste.".into());
        }
        paste.text += &format!("{line}\n");
        game.save_on(PASTING.of(game), actor, &paste);
        return Ok(format!("Line {}.", paste.replaced.start + lines + 1).into());
    }
    // Nothing may fail from here on, as that would undo the end of the paste.
    game.world.remove(PASTING.of(game), actor);
    let news = format!("Pasted {}.", count(lines, "line", "lines"));
    let pasted = match open_script(context).ok().filter(|(draft, _)| draft.id == paste.id) {
        _ if lines == 0 => Err("There were no lines.".into()),
        _ if is_too_long => {
            Err(format!("A script can have {} KiB.", Script::MAX_BYTES >> 10).into())
        }
        Some((draft, _)) => splice(context, draft, paste.replaced, &paste.text, &news),
        None => Err("The draft has been closed.".into()),
    };
    pasted.or_else(|why| Ok(format!("Nothing was pasted. {}", why.explain("")).into()))
}
