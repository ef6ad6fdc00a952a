//! `@zone`, and zones as other commands meet them.

mod budgets;
mod listing;
mod making;
mod placing;

use mudhost_model::{data::CLOSED, grant_of, spelling};
use mudhost_pack_api::ZoneReset;
use mudhost_runtime::{CommandError, Game, pack_grant};

pub use listing::describe_grant;
pub use placing::{check_may_write, place, place_tree};

use super::{
    Answer, ConsoleContext,
    changing::{Change, change},
};

const MAX_RESET: usize = 5000;
const MAX_DESTROYED_SHOWN: usize = 10;

pub const USAGE: &str = "@zone [reset ZONE | close ZONE | open ZONE | pause ZONE | resume ZONE | budget ZONE [NAME=NUMBER...] | new PACK[:KEY] | need PACK [-]OTHER]";
pub const HELP: &str = "Lists the zones that you may edit, or manages one.
reset ZONE restocks it and puts its doors back.
budget ZONE shows what its trees may spend, and resume ZONE restarts those that have spent too much.
The rest are for admins. pause ZONE stops all its trees until resume ZONE, and budget ZONE NAME=NUMBER changes a budget.
close ZONE keeps out all but its builders and admins, until open ZONE.
new PACK:KEY makes a closed zone, and new PACK a pack of data with one.
need PACK OTHER lets a pack use another's things, and need PACK -OTHER takes that back.";

pub fn zone(context: &mut ConsoleContext, args: &str) -> Answer {
    match args.split_whitespace().collect::<Vec<_>>()[..] {
        [] => {
            context.game.note_only_reading();
            Ok(listing::list(context.game, context.actor))
        }
        ["reset", zone] => reset(context, zone),
        ["close", zone] => set_closed(context, zone, true),
        ["open", zone] => set_closed(context, zone, false),
        ["pause", zone] => budgets::pause(context, zone),
        ["resume", zone] => budgets::resume(context, zone),
        ["budget", zone, ref changes @ ..] => budgets::budget(context, zone, changes),
        ["new", name] => making::new(context, name),
        ["need", pack, other] => making::need(context, pack, other),
        _ => Err(CommandError::Misuse),
    }
}

/// A zone's key, which needs no pack where only one has it. A pack's name means its default zone.
fn zone_named(game: &Game, typed: &str) -> Result<String, String> {
    let (zones, default) = (game.zones(""), format!("{typed}:{}", placing::DEFAULT_ZONE));
    let is_meant =
        |key: &&String| *key == typed || **key == default || &key[pack_grant(key).len()..] == typed;
    match zones.iter().filter(is_meant).collect::<Vec<_>>()[..] {
        [zone] => Ok(zone.clone()),
        [a, b, ..] => Err(format!("Which `{typed}`: {a}, or {b}?")),
        [] if game.keyed_entity(typed).is_some() => {
            Err(format!("`{typed}` is no zone. `@set {typed} zone {typed}` makes it one."))
        }
        [] => Err(match spelling::hint(typed, zones.iter().map(String::as_str)) {
            hint if hint.is_empty() => format!("There is no zone `{typed}`. `@zone` lists yours."),
            hint => format!("There is no zone `{typed}`{hint}"),
        }),
    }
}

/// As [`zone_named`], or else a whole pack, or the start of keys as somebody has been granted it.
fn grant_meant(context: &ConsoleContext, typed: &str) -> Result<String, String> {
    let (game, grant) = (&*context.game, grant_of(typed));
    let is_pack = grant.strip_suffix(':').is_some_and(|it| game.registry.pack(it).is_some());
    if is_pack || is_in_use(game, &grant) { Ok(grant) } else { zone_named(game, typed) }
}

/// Whether somebody has a grant, or has left trees that run with it.
fn is_in_use(game: &Game, grant: &String) -> bool {
    let mut holders = game.world.entities_with(game.stores.grants);
    holders.any(|it| game.grants(it).zones.contains(grant))
        || game.registry.callbacks.iter().any(|it| it.authority.as_ref() == Some(grant))
}

fn reset(context: &mut ConsoleContext, typed: &str) -> Answer {
    let (grant, game) = (grant_meant(context, typed)?, &mut *context.game);
    game.check_may_edit(context.actor, &grant)?;
    let [keys, _] = listing::covered(game, &grant);
    let keyed = keys.iter().filter_map(|key| Some((key.as_str(), game.keyed_entity(key)?)));
    let (living, destroyed): (Vec<_>, Vec<_>) = keyed.partition(|it| game.world.is_alive(it.1));
    let members: Vec<_> =
        living.iter().map(|it| it.1).filter(|&it| !game.is_template(it)).collect();
    if members.len() > MAX_RESET {
        let number = members.len();
        return Err(
            format!("That is {number} things, and {MAX_RESET} can be reset at once.").into()
        );
    }
    // It is play, and the players will have moved on.
    game.note_lasting();
    let zone = game.find(game.main, &grant).filter(|_| game.is_zone(&grant));
    game.emit(&ZoneReset::new(zone, members)).map_err(|stop| stop.to_string())?;
    let mut text = format!("Reset {}.", grant.trim_end_matches(':'));
    let destroyed: Vec<_> = destroyed.iter().take(MAX_DESTROYED_SHOWN).map(|it| it.0).collect();
    if !destroyed.is_empty() {
        let keys = destroyed.join(", ");
        text += &format!("\nPlay has destroyed {keys}, which only `@remake KEY` brings back.");
    }
    Ok(text.into())
}

fn set_closed(context: &mut ConsoleContext, typed: &str, is_closed: bool) -> Answer {
    let (game, actor) = (&mut *context.game, context.actor);
    game.check_is_admin(actor, "close or open a zone")?;
    let key = zone_named(game, typed)?;
    let zone = crate::names::exactly(game, "", &key)?;
    let (how, state) = match is_closed {
        true => (Change::Typed("true"), "closed to all but its builders and admins"),
        false => (Change::Unset, "open"),
    };
    if game.is_closed(&key) == is_closed {
        return Err(format!("{key} is already {state}.").into());
    }
    change(game, actor, zone, CLOSED, how)?;
    Ok(format!("{key} is {state}.").into())
}
