//! A player's own short words for lines.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::SetAlias;

use crate::language::{
    expansion::{Excess, LONGEST_LINE, MOST_COMMANDS, MOST_USES, expand},
    first_word,
};

const MOST_ALIASES: usize = 100;
const LONGEST_NAME: usize = 30;

#[derive(Component, Default, Serialize, Deserialize)]
#[data(private)]
struct Aliases {
    lines: BTreeMap<String, String>,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Aliases>();
    pack.function(set);
    pack.command("alias", alias).private();
    pack.command("unalias", unalias).private();
}

fn alias(world: &mut World, call: &Call) -> Outcome {
    let aliases = world.get::<Aliases>(call.actor).unwrap_or_default();
    let (name, line) = first_word(&call.args);
    if line.is_empty() {
        let shown = aliases.lines.iter().filter(|(known, _)| name.is_empty() || **known == name);
        let shown: Vec<_> = shown.map(|(name, line)| format!("{name} = {line}")).collect();
        let none =
            if name.is_empty() { msg!(world, "alias-none") } else { msg!(world, "alias-unknown") };
        world.tell(call.actor, if shown.is_empty() { none } else { shown.join("\n").into() });
        return Ok(());
    }
    let line = line.strip_prefix("= ").unwrap_or(line);
    world.tell(call.actor, format!("{name} = {line}"));
    set(world, SetAlias { player: call.actor, name, line: line.into() })
}

fn set(world: &mut World, SetAlias { player, name, line }: SetAlias) -> Outcome {
    let mut aliases = world.get::<Aliases>(player).unwrap_or_default();
    match &*name {
        _ if words!(world, "input-not-aliases").contains(&name) => {
            return refuse(msg!(world, "alias-reserved", name));
        }
        _ if name.chars().count() > LONGEST_NAME || !name.chars().all(char::is_alphanumeric) => {
            return refuse(msg!(world, "alias-bad-name", most = LONGEST_NAME));
        }
        _ if line.len() > LONGEST_LINE => return refuse(msg!(world, "alias-too-long")),
        _ => _ = aliases.lines.insert(name.clone(), line),
    }
    if aliases.lines.len() > MOST_ALIASES {
        return refuse(msg!(world, "alias-too-many", most = MOST_ALIASES));
    }
    world.insert(player, aliases)?;
    super::lines::watch(world, player)
}

fn unalias(world: &mut World, call: &Call) -> Outcome {
    let mut aliases = world.get::<Aliases>(call.actor).unwrap_or_default();
    aliases.lines.remove(&call.args.to_lowercase()).or_refuse(msg!(world, "alias-unknown"))?;
    world.tell(call.actor, msg!(world, "alias-forgotten"));
    world.insert(call.actor, aliases)
}

/// The commands that the parts of one typed line stand for.
pub fn expanded(world: &World, player: Entity, parts: &[String]) -> Outcome<Vec<String>> {
    let aliases = world.get::<Aliases>(player).unwrap_or_default();
    expand(&aliases.lines, parts).or_else(|excess| {
        refuse(match excess {
            Excess::Commands if parts.len() > 1 => {
                msg!(world, "chain-most-commands", most = MOST_COMMANDS)
            }
            Excess::Commands => msg!(world, "alias-most-commands", most = MOST_COMMANDS),
            Excess::Uses => msg!(world, "alias-most-uses", most = MOST_USES),
            Excess::Length => msg!(world, "alias-long-line"),
            Excess::Circle(names) => msg!(world, "alias-circle", names = names.join(", ")),
        })
    })
}
