//! What a typed line stands for, given its player's aliases and `;`, and when each command runs.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Preference, Preferences};

use super::{aliases, queue};
use crate::language::first_word;

/// Saved games have it attached under this name.
const READ_LINE: Handler<LineTyped> = Handler::new("expand_aliases");
/// The preference that lets `;` separate commands.
const CHAIN: &str = "chain";

pub fn register(pack: &mut Pack) {
    // Attached only to players who have a use for it, so that the rest pay nothing.
    pack.handler(READ_LINE, read_line).manual().priority(Priority::High);
    pack.on_change(watch_chooser);
    pack.on(watch_arrival).reads_only();
}

pub fn watch(world: &mut World, player: Entity) -> Outcome {
    world.attach(READ_LINE, Attach::to(player))
}

fn watch_if_chaining(world: &mut World, player: Entity) -> Outcome {
    let is_chaining = world.has::<Account>(player) && Preference::is_on(world, player, CHAIN);
    if is_chaining { watch(world, player) } else { Ok(()) }
}

fn watch_chooser(world: &mut World, change: Change<Preferences>) -> Outcome {
    if change.new.is_some() { watch_if_chaining(world, change.entity) } else { Ok(()) }
}

/// The owner may have made it start on.
fn watch_arrival(world: &mut World, login: &mut Event<PlayerConnected>) -> Outcome {
    watch_if_chaining(world, login.player)
}

fn read_line(world: &mut World, typed: &mut Event<LineTyped>) -> Outcome {
    let player = typed.player;
    if typed.performed || typed.line.is_empty() {
        return Ok(());
    }
    let is_chain = typed.line.contains(';') && Preference::is_on(world, player, CHAIN);
    let parts = if is_chain { split(world, &typed.line) } else { vec![typed.line.clone()] };
    let lines = aliases::expanded(world, player, &parts)?;
    if let [only] = &lines[..]
        && !queue::holds_up(world, player, only)
    {
        typed.line.clone_from(only);
        return Ok(());
    }
    if parts.len() > 1 {
        // Before anything is done, since a line that changes nothing is not recorded.
        lines.iter().try_for_each(|line| queue::check_can_wait(world, line))?;
    }
    typed.cancel();
    for (at, line) in lines.iter().enumerate() {
        // The commands of one alias run at once, and those of a chain each in its turn.
        if at > 0 && parts.len() > 1 || queue::holds_up(world, player, line) {
            return lines[at..].iter().try_for_each(|line| queue::add(world, player, line));
        }
        match world.perform(player, line) {
            // What has run stays done, and the rest would run in the wrong place.
            Err(Stop::Refusal(reason)) if at > 0 => {
                world.tell(player, reason);
                break;
            }
            other => other?,
        }
    }
    Ok(())
}

/// The commands of `n;e;say one\;two`. A wink such as `;)` starts none.
fn split(world: &World, line: &str) -> Vec<String> {
    let (mut parts, mut part, mut rest) = (Vec::new(), String::new(), line);
    while let Some((before, after)) = rest.split_once(';') {
        if part.is_empty() && keeps_semicolons(world, before) {
            break;
        }
        match before.strip_suffix('\\') {
            Some(before) => part.extend([before, ";"]),
            None if after.starts_with([')', '(', '-']) => part.extend([before, ";"]),
            None => parts.push(std::mem::take(&mut part) + before),
        }
        rest = after;
    }
    parts.push(part + rest);
    parts.iter().map(|it| it.trim()).filter(|it| !it.is_empty()).map(Into::into).collect()
}

/// Whether the rest of the line belongs to a command, which has its own use for `;`.
fn keeps_semicolons(world: &World, command: &str) -> bool {
    let (word, rest) = first_word(command.trim());
    let name = world.command_for(&word).unwrap_or_default();
    queue::is_for_staff(&word)
        || !rest.is_empty() && ["stdlib:alias", "host:settings"].contains(&&*name)
}
