//! `@trigger list` and `@trigger show`.

use std::fmt::Debug;

use mudhost_pack_api::prelude::*;

use super::{drafts::DgDraft, handle, named};
use crate::{
    attaching::attached,
    authority::builders_work,
    checking,
    data::{DgSource, DgTrigger, Variable},
    language::words::as_typed,
    running::{limits::pause_of, variables::kept_on, waiting::DgRunning},
    things::room_of,
};

const MOST_LISTED: usize = 200;

/// A sort or a type, as data spells it.
pub fn word_for(choice: impl Debug) -> String {
    let mut word = String::new();
    for letter in format!("{choice:?}").chars() {
        word.extend((letter.is_uppercase() && !word.is_empty()).then_some('_'));
        word.push(letter.to_ascii_lowercase());
    }
    word
}

pub fn summary(world: &World, entity: Entity) -> String {
    let Some(trigger) = world.get::<DgTrigger>(entity) else { return handle(world, entity) };
    let DgTrigger { name, holder, on, number, argument, .. } = trigger;
    let types: Vec<_> = on.into_iter().map(word_for).collect();
    let parts = [
        Some(format!("{} {}", word_for(holder), types.join(" "))),
        Some(format!("number {number}")),
        (!argument.is_empty()).then(|| format!("argument {argument:?}")),
        (!builders_work(world, entity, entity).is_empty()).then(|| "a builder's".into()),
        pause_of(world, entity).map(|it| format!("paused as {}", it.reason)),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    format!("{} {name}", handle(world, entity)).trim_end().to_string()
        + &format!(" ({})", parts.join(", "))
}

/// With nothing named, those of the zone that the builder is in, or else all that they may change.
pub fn list(world: &mut World, builder: Entity, word: &str) -> Outcome<String> {
    let place = match word {
        "" => room_of(world, builder).and_then(|it| world.zone_of(it)),
        _ => Some(world.named_one(builder, word)?),
    };
    let mut all = world.query::<()>().with::<DgTrigger>().entities();
    match place {
        Some(zone) if world.zone_of(zone) == place => all.retain(|&it| world.zone_of(it) == place),
        Some(thing) => return Ok(listing(world, &attached(world, thing))),
        None => all.retain(|&it| world.check_may_change(builder, it).is_ok()),
    }
    // So that 9 comes before 10.
    all.sort_by_cached_key(|&it| (handle(world, it).len(), handle(world, it)));
    Ok(listing(world, &all))
}

fn listing(world: &World, triggers: &[Entity]) -> String {
    let mut lines: Vec<_> =
        triggers.iter().take(MOST_LISTED).map(|&it| summary(world, it)).collect();
    match triggers.len() {
        0 => lines.push("There are no triggers.".into()),
        1..=MOST_LISTED => {}
        all => lines.push(format!("There are {} more. Name a zone.", all - MOST_LISTED)),
    }
    lines.join("\n")
}

pub fn show(world: &mut World, builder: Entity, word: &str) -> Outcome<String> {
    if word.is_empty() {
        let DgDraft { key, text, .. } = DgDraft::of(world, builder)?;
        return Ok(format!("Your draft of {key}:{}", numbered(world, &key, &text)));
    }
    let entity = named(world, builder, word)?;
    if !world.has::<DgTrigger>(entity) {
        return Ok(holder(world, builder, entity));
    }
    let text = world.get::<DgSource>(entity).map(|it| it.text).unwrap_or_default();
    let source = numbered(world, &handle(world, entity), &text);
    Ok(summary(world, entity) + &source)
}

fn notes(world: &mut World, key: &str, source: &str) -> Vec<(usize, String)> {
    let trigger = world.find(key).and_then(|it| world.get::<DgTrigger>(it));
    trigger.map(|it| checking::notes(world, it.holder, source)).unwrap_or_default()
}

/// Each on a new line.
pub fn notes_on(world: &mut World, key: &str, source: &str) -> String {
    let notes = notes(world, key, source).into_iter();
    notes.map(|(line, note)| format!("\nLine {line}: {note}.")).collect()
}

fn numbered(world: &mut World, key: &str, source: &str) -> String {
    let (mut notes, mut shown) = (notes(world, key, source).into_iter().peekable(), String::new());
    for (number, line) in (1..).zip(source.lines()) {
        shown += &format!("\n{number:>3} {line}");
        while let Some((_, note)) = notes.next_if(|it| it.0 == number) {
            shown += &format!("\n    Note: {note}.");
        }
    }
    if shown.is_empty() { "\nIt has no lines.".into() } else { shown }
}

fn variables(all: &[Variable]) -> String {
    let line = |Variable { name, value, context }: &Variable| match context {
        0 => format!("\n  {name} = {}", as_typed(value)),
        _ => format!("\n  {name} = {} (context {context})", as_typed(value)),
    };
    all.iter().map(line).collect()
}

fn holder(world: &World, builder: Entity, thing: Entity) -> String {
    let mut shown =
        format!("{}:\n{}", handle(world, thing), listing(world, &attached(world, thing)));
    let kept = kept_on(world, thing);
    if !kept.is_empty() {
        shown += &format!("\nVariables:{}", variables(&kept));
    }
    for run in world.get::<DgRunning>(thing).unwrap_or_default().runs {
        let key = handle(world, run.trigger);
        shown += &match run.private_to {
            Some(player) if player != builder => format!("\n{key} waits, after a private line."),
            _ => format!("\n{key} waits at line {}.{}", run.next, variables(&run.locals)),
        };
    }
    shown
}
