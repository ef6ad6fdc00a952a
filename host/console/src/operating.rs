//! The commands for running a public game. Those about accounts and connections are checked and
//! audited here, like any other, and then handed to the gateway.

use std::time::Duration;

use mudhost_language::text;
use mudhost_link::HIDDEN;
use mudhost_pack_api::{Account, Color, Entity, Frozen, Muted, Text};
use mudhost_runtime::{CommandError, Game};
use mudhost_wire::{BanSort, Role, Task};

use super::{Answer, ConsoleContext, first_word, staff::character};

const LONGEST_TERM: Duration = Duration::from_secs(100 * 365 * 86_400);

pub fn users(context: &mut ConsoleContext, args: &str) -> Answer {
    hand_over_alone(context, args, Task::ListUsers)
}

pub fn log(context: &mut ConsoleContext, args: &str) -> Answer {
    let count =
        if args.is_empty() { 20 } else { args.parse().map_err(|_| CommandError::Misuse)? };
    hand_over(context, Task::ReadLog { count })
}

pub fn config(context: &mut ConsoleContext, args: &str) -> Answer {
    hand_over_alone(context, args, Task::ReloadConfig)
}

pub fn backup(context: &mut ConsoleContext, args: &str) -> Answer {
    hand_over_alone(context, args, Task::BackUp)
}

pub fn kick(context: &mut ConsoleContext, args: &str) -> Answer {
    let (name, reason) = first_word(args);
    let name = subject(context, name)?;
    hand_over(context, Task::Kick { name, reason: reason.into() })
}

pub fn ban(context: &mut ConsoleContext, args: &str) -> Answer {
    if args.is_empty() {
        context.game.note_only_reading();
        return hand_over(context, Task::ListBans);
    }
    let (sort, target, rest) = ban_target(args)?;
    let (seconds, reason) = term_and_reason(rest)?;
    let target = if sort == BanSort::Account { subject(context, target)? } else { target.into() };
    hand_over(context, Task::Ban { sort, target, seconds, reason })
}

pub fn unban(context: &mut ConsoleContext, args: &str) -> Answer {
    let (sort, target, "") = ban_target(args)? else { return Err(CommandError::Misuse) };
    hand_over(context, Task::Unban { sort, target: target.into() })
}

pub fn role(context: &mut ConsoleContext, args: &str) -> Answer {
    let (name, role) = first_word(args);
    let role = match role.to_lowercase().as_str() {
        "" if name.is_empty() => {
            context.game.note_only_reading();
            return hand_over(context, Task::ListStaff);
        }
        "player" => Role::Player,
        "builder" => Role::Builder,
        "admin" => Role::Admin,
        _ => return Err(CommandError::Misuse),
    };
    let name = subject(context, name)?;
    hand_over(context, Task::SetRole { name, role })
}

pub fn password(context: &mut ConsoleContext, args: &str) -> Answer {
    let (name, "") = first_word(args) else {
        return Err(
            "Give only the name. The game makes up the password, and shows it to you.".into()
        );
    };
    if name == HIDDEN {
        return Err("Nobody of that name has played here. `password` changes your own, and \
                    `mudhost account password NAME` that of any account."
            .into());
    }
    let name = subject(context, name)?;
    hand_over(context, Task::ResetPassword { name })
}

pub fn rename(context: &mut ConsoleContext, args: &str) -> Answer {
    let [name, new_name] = args.split_whitespace().collect::<Vec<_>>()[..] else {
        return Err(CommandError::Misuse);
    };
    let name = subject(context, name)?;
    hand_over(context, Task::Rename { name, new_name: new_name.into() })
}

pub fn delete(context: &mut ConsoleContext, args: &str) -> Answer {
    let (name, confirmation) = first_word(args);
    let name = subject(context, name)?;
    if !confirmation.eq_ignore_ascii_case("forever") {
        return Err(format!(
            "That deletes the account, its character and all that it has, and cannot be undone. \
             To go on: @delete {name} forever"
        )
        .into());
    }
    hand_over(context, Task::Delete { name })
}

pub fn announce(context: &mut ConsoleContext, words: &str) -> Answer {
    if words.is_empty() {
        return Err(CommandError::Misuse);
    }
    let game = &mut *context.game;
    let players: Vec<_> = game.world.entities_with(game.stores.in_play).collect();
    let label = text!(game.registry.catalogue, "announcement-label").plain(" ");
    let text = label.in_style(Color::Yellow).plain(words);
    players.iter().for_each(|&player| game.tell(player, text.clone()));
    Ok(format!("Told {}.", super::count(players.len(), "player", "players")).into())
}

#[derive(Clone, Copy, PartialEq)]
enum Restraint {
    Mute,
    Freeze,
}

impl Restraint {
    fn state(self) -> &'static str {
        if self == Self::Mute { "muted" } else { "frozen" }
    }

    fn store(self, game: &Game) -> mudhost_world::StoreId {
        if self == Self::Mute { game.stores.muted } else { game.stores.frozen }
    }

    /// Until when, if it ends by itself, and why.
    fn terms(self, game: &Game, player: Entity) -> Option<(Option<String>, String)> {
        let (until, reason) = match self {
            Self::Mute => game.get_host(player).map(|it: Muted| (it.until, it.reason))?,
            Self::Freeze => game.get_host(player).map(|it: Frozen| (it.until, it.reason))?,
        };
        Some((until.map(super::utc), reason))
    }

    /// For staff, as in "muted until 2030-01-01T00:00:00Z: spam".
    fn describe(self, game: &Game, player: Entity) -> Option<String> {
        let (until, reason) = self.terms(game, player)?;
        let until = until.map(|until| format!(" until {until}")).unwrap_or_default();
        let words = [self.state(), &until].concat();
        Some(if reason.is_empty() { words + "." } else { format!("{words}: {reason}") })
    }

    /// For the player.
    fn notice(self, game: &Game, player: Entity) -> Option<Text> {
        let (until, reason) = self.terms(game, player)?;
        let known = match (&until, reason.is_empty()) {
            (Some(_), false) => "both",
            (Some(_), true) => "until",
            (None, false) => "reason",
            (None, true) => "neither",
        };
        let (catalogue, until) = (&game.registry.catalogue, until.unwrap_or_default());
        Some(match self {
            Self::Mute => text!(catalogue, "you-are-muted", known, until, reason),
            Self::Freeze => text!(catalogue, "you-are-frozen", known, until, reason),
        })
    }
}

pub fn mute(context: &mut ConsoleContext, args: &str) -> Answer {
    restrain(context, args, Restraint::Mute)
}

pub fn unmute(context: &mut ConsoleContext, args: &str) -> Answer {
    release(context, args, Restraint::Mute)
}

pub fn freeze(context: &mut ConsoleContext, args: &str) -> Answer {
    restrain(context, args, Restraint::Freeze)
}

pub fn unfreeze(context: &mut ConsoleContext, args: &str) -> Answer {
    release(context, args, Restraint::Freeze)
}

/// What a frozen character is told in place of running its line.
pub fn frozen_notice(game: &Game, player: Entity) -> Option<Text> {
    let mut notice = Restraint::Freeze.notice(game, player)?.plain("\n");
    let [help, quit] = ["help", "quit"].map(|name| game.registry.commands.shown(name));
    notice.append(&text!(game.registry.catalogue, "frozen-commands", help, quit));
    Some(notice)
}

fn restrain(context: &mut ConsoleContext, args: &str, restraint: Restraint) -> Answer {
    let report = |game: &Game, player| {
        let name = game.get_host::<Account>(player)?.name;
        Some(format!("{name} is {}", restraint.describe(game, player)?))
    };
    let (name, rest) = first_word(args);
    if name.is_empty() {
        context.game.note_only_reading();
        let restrained = context.game.world.entities_with(restraint.store(context.game));
        let lines: Vec<_> = restrained.filter_map(|player| report(context.game, player)).collect();
        let nobody = format!("Nobody is {}.", restraint.state());
        return Ok(if lines.is_empty() { nobody } else { lines.join("\n") }.into());
    }
    let (player, (seconds, reason)) =
        (character(context.game, &subject(context, name)?)?, term_and_reason(rest)?);
    let game = &mut *context.game;
    let until = seconds.map(|seconds| game.clock.unix / 1_000_000 + seconds);
    match restraint {
        Restraint::Mute => game.set_host(player, &Muted::new(until, reason)),
        Restraint::Freeze if game.is_admin(player) => {
            return Err("An admin cannot be frozen. Change their role first.".into());
        }
        Restraint::Freeze => game.set_host(player, &Frozen::new(until, reason)),
    }
    game.tell(player, restraint.notice(game, player).unwrap_or_default());
    Ok(report(game, player).unwrap_or_default().into())
}

fn release(context: &mut ConsoleContext, args: &str, restraint: Restraint) -> Answer {
    let (name, state) = (subject(context, args)?, restraint.state());
    let (player, store) = (character(context.game, &name)?, restraint.store(context.game));
    if context.game.world.get(store, player).is_none() {
        return Err(format!("{name} is not {state}.").into());
    }
    context.game.world.remove(store, player);
    let notice = match restraint {
        Restraint::Mute => text!(context.game.registry.catalogue, "you-are-unmuted"),
        Restraint::Freeze => text!(context.game.registry.catalogue, "you-are-unfrozen"),
    };
    context.game.tell(player, notice);
    Ok(format!("{name} is no longer {state}.").into())
}

/// The name of somebody whom the actor may deal with. A granted `@password` must not be a way to
/// the rights of others.
fn subject(context: &ConsoleContext, name: &str) -> Result<String, CommandError> {
    let (game, name) = (&*context.game, name.trim_start_matches('*'));
    if name.is_empty() || name.contains(char::is_whitespace) {
        return Err(CommandError::Misuse);
    }
    let is_staff = character(game, name).is_ok_and(|it| game.own_rank(it).has_any_right());
    if is_staff && !game.is_admin(context.actor) {
        return Err("Only an admin can do that to staff.".into());
    }
    Ok(name.into())
}

fn ban_target(args: &str) -> Result<(BanSort, &str, &str), CommandError> {
    let (sort, rest) = first_word(args);
    let (target, rest) = first_word(rest);
    Ok((
        BanSort::named(sort).filter(|_| !target.is_empty()).ok_or(CommandError::Misuse)?,
        target,
        rest,
    ))
}

/// A word that starts with a digit must be a term, or a slip would make the penalty endless.
fn term_and_reason(text: &str) -> Result<(Option<u64>, String), String> {
    let (word, reason) = first_word(text);
    if word.eq_ignore_ascii_case("forever") {
        return Ok((None, reason.into()));
    } else if !word.starts_with(|first: char| first.is_ascii_digit()) {
        return Ok((None, text.into()));
    } else if word.trim_start_matches(|it: char| it.is_ascii_digit()) == "M" {
        return Err(format!("`{word}` could be minutes or months. Write it like 30m or 30d."));
    }
    match humantime::parse_duration(&word.to_lowercase()) {
        Ok(term) if (Duration::from_secs(1)..=LONGEST_TERM).contains(&term) => {
            Ok((Some(term.as_secs()), reason.into()))
        }
        _ => Err(format!(
            "`{word}` is not a term. Write one like 30m, 12h, 7d or 2w, from 1s to 99y."
        )),
    }
}

fn hand_over_alone(context: &mut ConsoleContext, args: &str, task: Task) -> Answer {
    if args.is_empty() { hand_over(context, task) } else { Err(CommandError::Misuse) }
}

fn hand_over(context: &mut ConsoleContext, task: Task) -> Answer {
    context.game.hand_over(context.actor, task);
    Ok(String::new().into())
}
