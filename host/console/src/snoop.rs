//! `@snoop`.

use mudhost_runtime::{CommandError, Game, Snoop};
use serde_json::json;

use super::{Answer, ConsoleContext, Reply, first_word};

pub fn snoop(context: &mut ConsoleContext, args: &str) -> Answer {
    let (game, admin) = (&mut *context.game, context.actor);
    // A grant of this name may be left from a game's own command.
    game.check_is_admin(admin, "snoop")?;
    game.note_lasting();
    let (name, shows_private) = match first_word(args) {
        ("", _) => return Ok(list(game)),
        ("off", "") if game.world.remove(game.stores.snoop, admin) => {
            return Ok("You have stopped snooping.".to_string().into());
        }
        ("off", "") => return Err("You are not snooping.".into()),
        (name, option @ ("" | "private")) => (name, !option.is_empty()),
        _ => return Err(CommandError::Misuse),
    };
    let target = game.character_named(name).ok_or(format!("No character is called `{name}`."))?;
    let name = game.audited_name(target);
    if game.session(admin).is_none() {
        return Err("A snoop is shown in the game, so you must be connected to it.".into());
    } else if target == admin {
        return Err("You cannot snoop on yourself.".into());
    } else if game.session(target).is_none() {
        return Err(format!("{name} is not connected.").into());
    }
    let shows_private =
        shows_private && game.may_see_private(admin, &format!("the private lines of *{name}"));
    game.save_on(game.stores.snoop, admin, &Snoop { target, shows_private });
    let private = if shows_private { "too" } else { "apart" };
    Ok(format!(
        "You see what {name} types and is told, private lines {private}. `@snoop off` ends it."
    )
    .into())
}

fn list(game: &mut Game) -> Reply {
    game.note_only_reading();
    let describe = |(admin, Snoop { target, shows_private })| {
        let [admin, target] = [admin, target].map(|it| game.audited_name(it));
        let private = if shows_private { ", private lines too" } else { "" };
        let value = json!({ "admin": admin, "target": target, "private": shows_private });
        (format!("{admin} snoops on {target}{private}."), value)
    };
    let (lines, values): (Vec<_>, Vec<_>) = game.snoops().into_iter().map(describe).unzip();
    let text = if lines.is_empty() { "Nobody is snooping.".into() } else { lines.join("\n") };
    Reply { text, value: values.into() }
}
