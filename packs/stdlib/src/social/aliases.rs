//! A player's own short words for lines.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;

use crate::language::{
    expansion::{LONGEST_LINE, expand},
    first_word,
};

const EXPAND_ALIASES: Handler<LineTyped> = Handler::new("expand_aliases");
const MOST_ALIASES: usize = 100;
const LONGEST_NAME: usize = 30;

#[derive(Component, Default, Serialize, Deserialize)]
#[data(private)]
struct Aliases {
    lines: BTreeMap<String, String>,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Aliases>();
    // Attached only to players who have some, so that the rest pay nothing.
    pack.handler(EXPAND_ALIASES, expand_aliases).manual().priority(Priority::High);
    pack.command("alias", alias).private().usage("alias [NAME [COMMANDS]]").help(
        "Lists your aliases, or makes one.\n`;` separates commands, `$1` to `$9` are the words \
         typed after the alias, and `$*` is all of them: `alias gg get $1;wear $1`. Without any \
         of those, the words go at the end.",
    );
    pack.command("unalias", unalias).private().usage("unalias NAME").help("Forgets an alias.");
}

fn alias(world: &mut World, call: &Call) -> Outcome {
    let mut aliases = world.get::<Aliases>(call.actor).unwrap_or_default();
    let (name, line) = first_word(&call.args);
    if line.is_empty() {
        let shown = aliases.lines.iter().filter(|(known, _)| name.is_empty() || **known == name);
        let shown: Vec<_> = shown.map(|(name, line)| format!("{name} = {line}")).collect();
        let none = if name.is_empty() { "You have no aliases." } else { "You have no such alias." };
        world.tell(call.actor, if shown.is_empty() { none.into() } else { shown.join("\n") });
        return Ok(());
    }
    let line = line.strip_prefix("= ").unwrap_or(line);
    match &*name {
        "alias" | "unalias" | "quit" | "n" | "s" | "e" | "w" | "u" | "d" => {
            return refuse(format!("`{name}` must keep its meaning."));
        }
        _ if name.len() > LONGEST_NAME || !name.chars().all(char::is_alphanumeric) => {
            return refuse(format!("An alias's name is up to {LONGEST_NAME} letters and digits."));
        }
        _ if line.len() > LONGEST_LINE => return refuse("That is too long for an alias."),
        _ => _ = aliases.lines.insert(name.clone(), line.into()),
    }
    if aliases.lines.len() > MOST_ALIASES {
        return refuse(format!("You can have {MOST_ALIASES} aliases. `unalias` one first."));
    }
    world.tell(call.actor, format!("{name} = {line}"));
    world.insert(call.actor, aliases)?;
    world.attach(EXPAND_ALIASES, Attach::to(call.actor))
}

fn unalias(world: &mut World, call: &Call) -> Outcome {
    let mut aliases = world.get::<Aliases>(call.actor).unwrap_or_default();
    aliases.lines.remove(&call.args.to_lowercase()).or_refuse("You have no such alias.")?;
    world.tell(call.actor, "It is forgotten.");
    world.insert(call.actor, aliases)
}

fn expand_aliases(world: &mut World, typed: &mut Event<LineTyped>) -> Outcome {
    let Some(aliases) = world.get::<Aliases>(typed.player).filter(|_| !typed.performed) else {
        return Ok(());
    };
    let lines = expand(&aliases.lines, &typed.line)?;
    if let [only] = &lines[..] {
        typed.line.clone_from(only);
        return Ok(());
    }
    typed.cancel();
    for line in lines {
        match world.perform(typed.player, &line) {
            // What has run stays done, and the rest would run in the wrong place.
            Err(Stop::Refusal(reason)) => {
                world.tell(typed.player, reason);
                break;
            }
            other => other?,
        }
    }
    Ok(())
}
