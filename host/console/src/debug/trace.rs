//! `@trace` and `@preview`.

use mudhost_link::CallbackId;
use mudhost_model::PRIVATE;
use mudhost_pack_api::{
    Entity, Outcome, Priority, Stop,
    abi::description::{Purpose, Setting},
};
use mudhost_runtime::{CommandError, Ending, Game, Mark, Step, Trace, Traced};
use mudhost_world::{RowKey, Savepoint};

use super::words::{changed_fields, differences_text, row_text};
use crate::{Answer, ConsoleContext, first_word, names::named_one};

const MOST_LINES: usize = 200;
const PRIORITIES: [&str; 5] = ["highest", "high", "normal", "low", "lowest"];

/// Who is to run the line, and the line.
fn read<'a>(
    context: &mut ConsoleContext,
    args: &'a str,
) -> Result<(Entity, &'a str), CommandError> {
    match first_word(args) {
        ("", _) => Err(CommandError::Misuse),
        ("as", rest) => {
            let (who, line) = first_word(rest);
            if line.is_empty() {
                return Err(CommandError::Misuse);
            }
            let performer = named_one(context.game, context.actor, "", who)?;
            if performer != context.actor {
                context.game.check_may_change(context.actor, performer)?;
            }
            match context.game.is_template(performer) {
                true => {
                    Err(format!("`{}` is a template.", context.game.handle_of(performer)).into())
                }
                false => Ok((performer, line)),
            }
        }
        _ => Ok((context.actor, args)),
    }
}

pub fn trace(context: &mut ConsoleContext, args: &str) -> Answer {
    let (performer, line) = read(context, args)?;
    context.game.note_lasting();
    let (mark, since) = (context.game.mark(), context.game.world.savepoint());
    let (outcome, trace) = context.game.traced(|game| game.perform(performer, line));
    if performer != context.actor && !context.game.rank(context.actor).is_admin() {
        context.game.check_may_see_lines(context.actor)?;
        check_stays_in_zones(context.game, context.actor, mark, since)?;
    }
    if let Err(why) = context.game.check_may_see_lines(context.actor) {
        return Ok(format!(
            "{why}\n{}",
            ending_text(&outcome.map_err(hidden), "It has run.", "It was")
        )
        .into());
    }
    let mut lines: Vec<_> = trace
        .entries
        .iter()
        .map(|it| "  ".repeat(it.depth) + &entry_text(context.game, context.actor, it))
        .collect();
    lines.extend(left_out(&trace));
    lines.push(ending_text(&outcome, "It has run.", "It was"));
    Ok(lines.join("\n").into())
}

/// A builder's creature must not speak to the whole game, or act in it, under a name that they chose.
fn check_stays_in_zones(
    game: &Game,
    builder: Entity,
    mark: Mark,
    since: Savepoint,
) -> Result<(), String> {
    let told = game.told_since(mark).into_iter().map(|(to, _)| to).filter(|&to| to != builder);
    let rows = game.world.differences(since).unwrap_or_default().rows.into_iter();
    let changed =
        rows.filter_map(|it| if let RowKey::Entity(it) = it.key { Some(it) } else { None });
    let mut reached = told.chain(changed.filter(|&it| it != builder && game.world.is_alive(it)));
    match reached.all(|it| game.check_may_change(builder, game.outermost(it)).is_ok()) {
        true => Ok(()),
        false => {
            Err("That reaches beyond your zones, so it was undone. `@preview` shows it.".into())
        }
    }
}

pub fn preview(context: &mut ConsoleContext, args: &str) -> Answer {
    let ((performer, line), viewer) = (read(context, args)?, context.actor);
    context.game.dry_run(|game| {
        let (mark, since) = (game.mark(), game.world.savepoint());
        let (outcome, trace) = game.traced(|game| game.perform(performer, line));
        game.check_may_see_lines(viewer)?;
        let events = trace.entries.iter().filter(|it| matches!(it.step, Step::Event(..)));
        let events =
            events.map(|it| entry_text(game, viewer, it)).filter(|it| !it.starts_with("LineTyped"));
        let changes = game.world.differences(since).map(|it| differences_text(game, viewer, &it));
        let told = game.told_since(mark).into_iter();
        let told = told
            .map(|(to, text)| format!("{}: {}", game.handle_of(to), text.replace('\n', "\n    ")));
        let mut lines = section("Events", events.chain(left_out(&trace)).collect());
        lines.extend(section("Changes", changes.unwrap_or_default()));
        lines.extend(section("Told", told.collect()));
        lines.push(
            ending_text(&outcome, "It would succeed.", "It would be") + " Nothing has changed.",
        );
        Ok(lines.join("\n").into())
    })
}

fn hidden(stop: Stop) -> Stop {
    match stop {
        Stop::Refusal(_) => Stop::Refusal(PRIVATE.into()),
        _ => Stop::Fault(PRIVATE.into()),
    }
}

fn section(heading: &str, mut lines: Vec<String>) -> Vec<String> {
    let more = lines.drain(MOST_LINES.min(lines.len())..).count();
    lines.extend((more > 0).then(|| format!("and {more} more")));
    let heading = (!lines.is_empty()).then(|| format!("{heading}:"));
    heading.into_iter().chain(lines.into_iter().map(|line| format!("  {line}"))).collect()
}

fn left_out(trace: &Trace) -> Option<String> {
    (trace.left_out > 0).then(|| format!("and {} more steps", trace.left_out))
}

fn ending_text(outcome: &Outcome, success: &str, subject: &str) -> String {
    match outcome {
        Ok(()) => success.into(),
        Err(Stop::Refusal(why)) => format!("{subject} refused: {why}"),
        Err(fault) => format!("{subject} a fault: {fault}."),
    }
}

fn entry_text(game: &Game, viewer: Entity, entry: &Traced) -> String {
    let registry = &game.registry;
    match &entry.step {
        Step::Event(name, row) => registry.type_named(name).map_or(name.clone(), |ty| {
            let value = game.may_see(viewer, ty, None).then(|| row_text(game, ty, Some(row)));
            format!("{} {}", ty.short_name(), value.as_deref().unwrap_or(PRIVATE))
        }),
        Step::Callback { id, ending, altered } => {
            let alteration = altered.as_ref().and_then(|(name, old, new)| {
                let ty = registry.type_named(name)?;
                match game.may_see(viewer, ty, None) {
                    true => changed_fields(game, ty, old, new),
                    false => Some(vec!["it".into()]),
                }
            });
            let ending = match ending {
                Ending::Done => None,
                Ending::Cancelled => Some("cancelled it".into()),
                Ending::Stopped(Stop::Refusal(why)) if why.is_empty() => {
                    Some("did not apply".into())
                }
                Ending::Stopped(Stop::Refusal(why)) => Some(format!("refused: {why}")),
                Ending::Stopped(fault) => Some(format!("faulted: {fault}")),
            };
            let results: Vec<_> = alteration
                .map(|it| format!("altered {}", it.join(", ")))
                .into_iter()
                .chain(ending)
                .collect();
            let results = if results.is_empty() {
                String::new()
            } else {
                format!(": {}", results.join("; "))
            };
            format!(
                "{}{}{results}",
                registry.callbacks[*id].key.replacen(':', "'s ", 1),
                priority_text(game, *id)
            )
        }
    }
}

fn priority_text(game: &Game, id: CallbackId) -> String {
    let declaration = game.registry.declaration(id);
    let stated = declaration.options.iter().rev().find_map(|it| match it {
        Setting::Priority(number) => Some(*number),
        _ => None,
    });
    let named = usize::try_from(stated.unwrap_or(0) + Priority::Normal as i32)
        .ok()
        .and_then(|it| PRIORITIES.get(it));
    match named {
        Some(name) if matches!(declaration.purpose, Purpose::Handler { .. }) => {
            format!(" ({name})")
        }
        _ => String::new(),
    }
}
