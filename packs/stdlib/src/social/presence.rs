//! What players say of themselves, and how others look that up: `afk`, `title` and `whois`.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{SetOwnTitle, Speaking, Title};

use super::{account_name, character_named, cleared, ignoring::ignores, player_named};
use crate::{
    language::{describe, name},
    places::sight,
};

const LONGEST_TITLE: usize = 40;
const LONGEST_AWAY: usize = 200;

/// On a player who is away from the keyboard.
#[derive(Component, Serialize, Deserialize)]
#[data(incidental, reserved, yields)]
pub struct Away {
    message: String,
}

/// What a player has put after their name. `Title` is the game's to set.
#[derive(Component, Serialize, Deserialize)]
#[data(reserved, yields)]
struct OwnTitle {
    text: String,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Away>();
    pack.component::<OwnTitle>();
    pack.function(set_title);
    pack.command("afk", afk).yields();
    pack.command("title", title).yields();
    pack.command("whois", whois).yields();
    pack.on(return_by_speaking).priority(Priority::Lowest).reads_only();
    pack.on(return_by_login).reads_only();
}

/// Whether a viewer is shown what a player has written of themself.
fn is_heard(world: &World, viewer: Entity, player: Entity) -> bool {
    !world.has::<Muted>(player) && !ignores(world, viewer, player)
}

/// `Ann the Bold, a level 3 dwarf cleric`.
pub fn titled(world: &World, viewer: Entity, player: Entity) -> String {
    let own = world.get::<OwnTitle>(player).filter(|_| is_heard(world, viewer, player));
    let own =
        own.map(|it| format!("{}{}", if it.text.starts_with(',') { "" } else { " " }, it.text));
    let given = world.get::<Title>(player).map(|it| format!(", {}", it.text));
    name(world, player) + &own.unwrap_or_default() + &given.unwrap_or_default()
}

pub fn away_notice(world: &World, viewer: Entity, player: Entity) -> Option<Text> {
    let (Away { message }, name) = (world.get(player)?, account_name(world, player));
    Some(match message.is_empty() || !is_heard(world, viewer, player) {
        true => msg!(world, "afk-notice", name),
        false => msg!(world, "afk-message", name, message),
    })
}

fn come_back(world: &mut World, player: Entity) -> bool {
    let was_away = world.remove::<Away>(player);
    if was_away {
        world.tell(player, msg!(world, "afk-off"));
    }
    was_away
}

fn afk(world: &mut World, call: &Call) -> Outcome {
    let message = match &*call.args {
        "" if come_back(world, call.actor) => return Ok(()),
        "" => Some(String::new()),
        typed if typed.chars().count() > LONGEST_AWAY => {
            return refuse(msg!(world, "afk-too-long", most = LONGEST_AWAY));
        }
        typed => cleared(world, call.actor, "afk", typed)?,
    };
    let Some(message) = message else { return Ok(()) };
    world.tell(call.actor, msg!(world, "afk-on"));
    world.insert(call.actor, Away { message })
}

fn return_by_speaking(world: &mut World, speech: &mut Event<Speaking>) -> Outcome {
    if speech.how != "afk" {
        come_back(world, speech.speaker);
    }
    Ok(())
}

fn return_by_login(world: &mut World, login: &mut Event<PlayerConnected>) -> Outcome {
    world.remove::<Away>(login.player);
    Ok(())
}

/// Those are how `who` marks the staff. Folding finds their wide forms too.
fn has_brackets(text: &str) -> bool {
    fold(text).contains(['(', ')', '[', ']'])
}

fn set_title(world: &mut World, SetOwnTitle { player, text }: SetOwnTitle) -> Outcome {
    let fit = text.trim().chars().filter(|it| !it.is_control() && !has_brackets(&it.to_string()));
    match String::from_iter(fit.take(LONGEST_TITLE)) {
        text if text.is_empty() => _ = world.remove::<OwnTitle>(player),
        text => world.insert(player, OwnTitle { text })?,
    }
    Ok(())
}

fn title(world: &mut World, call: &Call) -> Outcome {
    let (player, typed) = (call.actor, &call.args);
    if typed.chars().count() > LONGEST_TITLE || has_brackets(typed) {
        return refuse(msg!(world, "title-unfit", most = LONGEST_TITLE));
    }
    if words!(world, "input-title-none").contains(typed) {
        world.remove::<OwnTitle>(player);
    } else if !typed.is_empty() {
        let Some(text) = cleared(world, player, "title", typed)? else { return Ok(()) };
        world.insert(player, OwnTitle { text })?;
    }
    world.tell(player, msg!(world, "title-shown", name = titled(world, player, player)));
    Ok(())
}

fn whois(world: &mut World, call: &Call) -> Outcome {
    let (viewer, typed) = (call.actor, needed!(world, call, "whois-whom")?);
    let player = character_named(world, typed)
        .or_else(|unknown| player_named(world, viewer, typed).map_err(|_| unknown))?;
    let mut text = Text::new().styled(Style::PLAIN.bold(), titled(world, viewer, player));
    if sight::is_staff(world, player) {
        text = text.plain(format!(" {}", msg!(world, "who-staff")));
    }
    let name = account_name(world, player);
    let state =
        match world.get::<InPlay>(player).filter(|_| sight::knows_of(world, viewer, player)) {
            None => msg!(world, "player-absent", name),
            Some(InPlay { linked: false, .. }) => msg!(world, "whois-link-lost", name),
            Some(_) => away_notice(world, viewer, player)
                .unwrap_or_else(|| msg!(world, "whois-playing", name)),
        };
    let looks = Some(describe(world, player).long).filter(|it| !it.is_empty());
    // The margin keeps a player's words from passing for the game's own.
    if let Some(looks) = looks.filter(|_| is_heard(world, viewer, player)) {
        text = text.plain("\n  ").plain(looks);
    }
    world.tell(viewer, text);
    world.tell(viewer, state);
    Ok(())
}
