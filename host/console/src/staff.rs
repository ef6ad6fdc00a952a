//! Grants, `@force`, the audit log and aliases.

use std::{borrow::Cow, collections::BTreeMap};

use mudhost_language::text;
use mudhost_link::{Origin, Target};
use mudhost_model::{Grants, grant_of, zone_name};
use mudhost_pack_api::{Account, Entity, Role, Stop};
use mudhost_runtime::{Audited, CommandError, Game};
use serde_json::json;

use super::{Answer, ConsoleContext, Reply, first_word, names::named, utc, zones};
use crate::stores::ALIASES;

const MAX_ALIASES: usize = 100;
const MAX_AUDIT_SHOWN: usize = 1000;

type Aliases = BTreeMap<String, String>;

pub fn force(context: &mut ConsoleContext, args: &str) -> Answer {
    let (game, actor, (who, line)) = (&mut *context.game, context.actor, first_word(args));
    if line.is_empty() {
        return Err(CommandError::Misuse);
    }
    game.note_lasting();
    for target in named(game, actor, who)? {
        game.check_may_force(actor, target)?;
        if game.is_template(target) {
            return Err(format!("`{}` is a template.", game.handle_of(target)).into());
        }
        if let (Some(by), true) = (game.get_host::<Account>(actor), target != actor) {
            game.tell(
                target,
                text!(game.registry.catalogue, "you-are-forced", name = by.name, line),
            );
        }
        game.perform(target, line).map_err(|stop| match stop {
            Stop::Refusal(why) => format!("{} could not: {why}", game.handle_of(target)),
            fault => fault.to_string(),
        })?;
    }
    Ok("Done.".to_string().into())
}

pub fn grant(context: &mut ConsoleContext, args: &str) -> Answer {
    let (game, (who, what)) = (&mut *context.game, first_word(args));
    if what.is_empty() {
        game.note_only_reading();
        let holders = match who {
            "" => game.world.entities_with(game.stores.grants).collect(),
            _ => vec![character(game, who)?],
        };
        return Ok(list_grants(game, &holders));
    }
    let (holder, registry) = (character(game, who)?, game.registry.clone());
    let (mut grants, mut about_zone) = (game.grants(holder), String::new());
    let (list, item) = match first_word(what) {
        ("zone", zone) if !zone.is_empty() && !zone.contains(' ') => {
            registry.running(zone.split(':').next().unwrap_or(zone))?;
            let grant = grant_of(zone);
            about_zone = format!("\n{}", zones::describe_grant(game, &grant));
            (&mut grants.zones, grant)
        }
        (word, "") => match registry.commands.exactly(
            &word.to_lowercase(),
            &Role::Admin.into(),
            Origin::Program,
        ) {
            Some(command) if ["@grant", "@role"].contains(&command.name.as_str()) => {
                return Err("Whoever can grant can do anything. Make them an admin instead.".into());
            }
            Some(command)
                if matches!(command.target, Target::Host(_))
                    && ["@restore", "@snoop"].contains(&command.name.as_str()) =>
            {
                return Err("That reaches what is private, so it is for admins alone.".into());
            }
            Some(command) if command.role > Role::Player => {
                (&mut grants.commands, command.name.clone())
            }
            Some(command) => return Err(format!("Everybody can use `{}`.", command.name).into()),
            None => return Err(format!("There is no command `{word}`.").into()),
        },
        _ => return Err(CommandError::Misuse),
    };
    list.push(item);
    list.sort();
    list.dedup();
    game.save_on(game.stores.grants, holder, &grants);
    let Reply { text, value } = list_grants(game, &[holder]);
    Ok(Reply { text: text + &about_zone, value })
}

pub fn revoke(context: &mut ConsoleContext, args: &str) -> Answer {
    let (game, (who, what)) = (&mut *context.game, first_word(args));
    if what.is_empty() {
        return Err(CommandError::Misuse);
    }
    let holder = character(game, who)?;
    let (mut grants, size) =
        (game.grants(holder), |it: &Grants| it.commands.len() + it.zones.len());
    let (before, zones) = (size(&grants), grants.zones.clone());
    match first_word(what) {
        ("all", "") => grants = Grants::default(),
        ("zone", zone) => grants.zones.retain(|it| *it != grant_of(zone)),
        _ => grants.commands.retain(|it| !it.eq_ignore_ascii_case(what)),
    }
    game.note_zone_access_change();
    match size(&grants) {
        same if same == before => return Err(format!("{who} has no such grant.").into()),
        0 => _ = game.world.remove(game.stores.grants, holder),
        _ => game.save_on(game.stores.grants, holder, &grants),
    }
    let mut reply = list_grants(game, &[holder]);
    for zone in zones.iter().filter(|zone| !grants.zones.contains(zone)) {
        if game.registry.callbacks.iter().any(|it| it.authority.as_ref() == Some(zone)) {
            let zone = zone_name(zone);
            reply.text +=
                &format!("\nThe trees of {zone} run on. `@zone pause {zone}` stops them.");
        }
    }
    Ok(reply)
}

pub fn character(game: &Game, name: &str) -> Result<Entity, String> {
    game.character_named(name)
        .ok_or_else(|| format!("Nobody called `{name}` has logged in to this game."))
}

fn list_grants(game: &Game, holders: &[Entity]) -> Reply {
    let each = holders.iter().filter_map(|&holder| {
        let (Account { name, role, .. }, grants) = (game.get_host(holder)?, game.grants(holder));
        let [commands, zones] = [&grants.commands, &grants.zones]
            .map(|list| if list.is_empty() { "none".into() } else { list.join(" ") });
        let role = format!("{role:?}").to_lowercase();
        let value = json!({ "name": name, "role": role, "commands": grants.commands, "zones": grants.zones });
        Some((format!("{name} ({role}). Commands: {commands}. Zones: {zones}"), value))
    });
    let (lines, values): (Vec<_>, Vec<_>) = each.unzip();
    let text = if lines.is_empty() { "Nothing has been granted.".into() } else { lines.join("\n") };
    Reply { text, value: values.into() }
}

pub fn audit(context: &mut ConsoleContext, args: &str) -> Answer {
    let (first, rest) = first_word(args);
    let (number, words) = first.parse().map_or((20, args), |number: usize| (number, rest));
    let words = words.to_lowercase();
    let line =
        |it: &Audited| format!("{} {} {}: {}", utc(it.unix_seconds), it.actor, it.outcome, it.line);
    let mut all = context.game.audited(context.actor);
    all.retain(|it| words.split_whitespace().all(|word| line(it).to_lowercase().contains(word)));
    let last = &all[all.len().saturating_sub(number.min(MAX_AUDIT_SHOWN))..];
    let lines: Vec<_> = last.iter().map(line).collect();
    let text = if last.is_empty() { "The log has no such line.".into() } else { lines.join("\n") };
    Ok(Reply { text, value: json!(last) })
}

pub fn alias(context: &mut ConsoleContext, args: &str) -> Answer {
    let (game, actor, (word, line)) = (&mut *context.game, context.actor, first_word(args));
    let mut aliases: Aliases = game.load_on(ALIASES.of(game), actor).unwrap_or_default();
    let word = word.to_lowercase();
    let shadowed = game.registry.commands.exactly(&word, &Role::Admin.into(), Origin::Player);
    match (word.as_str(), line) {
        ("", _) => game.note_only_reading(),
        (_, "") => _ = aliases.remove(&word).ok_or(format!("You have no alias `{word}`."))?,
        _ if shadowed.is_some_and(|it| matches!(it.target, Target::Host(_)) && !it.yields) => {
            return Err(format!("`{word}` is one of the host's commands.").into());
        }
        _ => _ = aliases.insert(word, line.into()),
    }
    if aliases.len() > MAX_ALIASES {
        return Err(format!("You can have {MAX_ALIASES} aliases.").into());
    }
    game.save_on(ALIASES.of(game), actor, &aliases);
    let lines: Vec<_> = aliases.iter().map(|(word, line)| format!("{word}: {line}")).collect();
    let text = if lines.is_empty() { "You have no aliases.".into() } else { lines.join("\n") };
    Ok(Reply { text, value: json!(aliases) })
}

/// These aliases are the host's because a line that a pack has rewritten carries no role.
pub fn expand_alias<'l>(game: &Game, actor: Entity, line: &'l str) -> Cow<'l, str> {
    let ((word, args), aliases) =
        (first_word(line), game.load_on::<Aliases>(ALIASES.of(game), actor));
    match aliases
        .filter(|_| game.rank(actor).is_staff())
        .and_then(|mut it| it.remove(&word.to_lowercase()))
    {
        Some(long) if long.contains("$*") => long.replacen("$*", args, 1).into(),
        Some(long) => format!("{long} {args}").into(),
        None => line.into(),
    }
}
