//! `@restore`: one character, or some of what it had, as it was in a backup or in the journal.
//!
//! The old world is read on another thread. What it says of the character enters a transaction as a
//! measurement, and is kept on the admin. So a preview, the restore and a replay of either need no
//! file.

mod report;
mod source;

use mudhost_pack_api::Entity;
use mudhost_restore::{Choice, Extract, apply, holds_coins, is_containment};
use mudhost_runtime::{CommandError, Game};
use serde_json::json;

pub use self::source::{PastReading, PastRequest};
use crate::{
    Answer, ConsoleContext, Reply, debug, first_word, stores::RESTORING, values::type_named,
};

pub const HELP: &str = "Brings back a character, or some of what it had, from the past.
`@restore` lists the backups, and how far back the journal goes.
`@restore NAME from WHEN [as OLD_NAME]` reads the character, and shows what would change. WHEN is \
a time ago (`90m`), a time (`2030-01-01T12:00:00Z`), `tick=N`, a backup's name, or `backup` for \
the newest.
`@restore NAME show [PART...]` shows that again, and `@restore NAME apply [PART...]` does it. A PART \
is `self`, `things` for those that are gone, `dropped` for those that lie elsewhere, a thing's number, or a component.
`@restore NAME cancel` forgets what was read.";

fn choose(game: &Game, extract: &Extract, words: &str) -> Result<Choice, String> {
    let is_all = words.is_empty();
    let mut choice = Choice { is_whole: is_all, has_all_things: is_all, ..Choice::default() };
    for word in words.split_whitespace() {
        match (word, word.parse()) {
            ("self", _) => choice.is_whole = true,
            ("things", _) => choice.has_all_things = true,
            ("dropped", _) => choice.has_dropped = true,
            (_, Ok(number)) if (1..extract.things.len()).contains(&number) => {
                choice.things.insert(number);
            }
            (_, Ok(number)) => return Err(format!("No thing has the number {number}.")),
            _ => match type_named(&game.registry, word)? {
                ty if ty.owner() == "host" || is_containment(ty) => {
                    return Err(format!("`{}` is never restored.", ty.short_name()));
                }
                // Coins move between such types, so one alone would double or lose some.
                ty if holds_coins(ty) => {
                    let all = game.registry.stored_types().filter(|it| holds_coins(it));
                    choice.types.extend(all.map(|it| it.name.clone()));
                }
                ty => _ = choice.types.insert(ty.name.clone()),
            },
        }
    }
    Ok(choice)
}

pub fn restore(context: &mut ConsoleContext, args: &str) -> Answer {
    // A grant of this name may be left from a game's own command.
    context.game.check_is_admin(context.actor, "restore a character")?;
    let (name, rest) = first_word(args);
    let (action, words) = first_word(rest);
    if !["apply", "cancel"].contains(&action) {
        context.game.note_only_reading();
    }
    if name.is_empty() {
        return list_sources(context);
    }
    let player = context.game.character_named(name).ok_or(format!(
        "No character is called `{name}`. If it was deleted, make its account again and log in once."
    ))?;
    match (action, words) {
        ("from", _) => load(context, player, words),
        ("" | "show", _) => preview(context, player, words),
        ("apply", _) => carry_out(context, player, words, args),
        ("cancel", "") => {
            loaded(context, player)?;
            context.game.world.remove(RESTORING.of(context.game), context.actor);
            Ok("What was read is forgotten.".to_string().into())
        }
        _ => Err(CommandError::Misuse),
    }
}

/// The first time that a line comes here it fails, and the engine runs it again with the answer.
fn read_past(context: &mut ConsoleContext, request: PastRequest) -> Result<PastReading, String> {
    let read = context.read.take();
    context.game.measure(read).unwrap_or_else(|| {
        context.wanted = Some(request);
        Err("The past has yet to be read.".into())
    })
}

fn list_sources(context: &mut ConsoleContext) -> Answer {
    let request = PastRequest::sources(context.config);
    let PastReading::Sources { journal_from, backups } = read_past(context, request)? else {
        return Err(CommandError::Misuse);
    };
    let since = crate::utc(journal_from / 1_000_000);
    let mut text = format!("The journal goes back to {since}.\n");
    text += if backups.is_empty() { "There are no backups." } else { "Backups, the newest first:" };
    text.extend(backups.iter().map(|name| format!("\n  {name}")));
    text += "\n`@restore NAME from WHEN` shows what would change; see `help @restore`.";
    Ok(Reply { text, value: json!({ "journal_from": since, "backups": backups }) })
}

fn load(context: &mut ConsoleContext, player: Entity, words: &str) -> Answer {
    let request = PastRequest::character(context, player, words)?;
    // What is read is recorded with the line.
    context.game.privacy().is_private = true;
    let PastReading::Character(extract) = read_past(context, request)? else {
        return Err(CommandError::Misuse);
    };
    let game = &mut *context.game;
    if let Some(other) = game.character(extract.account).filter(|&it| it != player) {
        let other = game.handle_of(other);
        return Err(format!("That character is now `{other}`, and would be doubled.").into());
    }
    game.save_on(RESTORING.of(game), context.actor, &(player, extract));
    preview(context, player, "")
}

fn loaded(context: &ConsoleContext, player: Entity) -> Result<Extract, String> {
    let game = &*context.game;
    match game.load_on::<(Entity, Extract)>(RESTORING.of(game), context.actor) {
        Some((target, extract)) if target == player => Ok(extract),
        _ => {
            Err(format!("First say from when: `@restore {} from WHEN`.", game.audited_name(player)))
        }
    }
}

fn preview(context: &mut ConsoleContext, player: Entity, words: &str) -> Answer {
    let (extract, admin) = (loaded(context, player)?, context.actor);
    let choice = choose(context.game, &extract, words)?;
    let name = context.game.audited_name(player);
    let mut reply = context.game.dry_run(|game| run(game, admin, player, &extract, &choice))?;
    let line = format!("@restore {name} apply {words}");
    reply.text += &format!("\nNothing has changed yet. `{}` does this.", line.trim_end());
    Ok(reply)
}

fn carry_out(context: &mut ConsoleContext, player: Entity, words: &str, args: &str) -> Answer {
    let (extract, admin) = (loaded(context, player)?, context.actor);
    let game = &mut *context.game;
    let (choice, since) = (choose(game, &extract, words)?, game.world.savepoint());
    let mut reply = run(game, admin, player, &extract, &choice)?;
    let has_changed = debug::remember_restore(game, admin, &format!("@restore {args}"), since)?;
    if has_changed && player != admin {
        game.tell(player, mudhost_language::text!(game.registry.catalogue, "you-are-restored"));
    }
    if words.is_empty() {
        game.world.remove(RESTORING.of(game), admin);
    }
    reply.text += match has_changed {
        true => "\nThat is done. `@undo` takes it back.",
        false => "\nThere was nothing to change.",
    };
    Ok(reply)
}

fn run(
    game: &mut Game,
    admin: Entity,
    player: Entity,
    extract: &Extract,
    choice: &Choice,
) -> Result<Reply, String> {
    let since = game.world.savepoint();
    let done = game.within(game.world_of(player), |game| apply(game, player, extract, choice))?;
    Ok(report::report(game, admin, player, extract, &done, since))
}
