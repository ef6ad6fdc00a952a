//! Whose authority a tree runs with.

use mudhost_link::{Bearers, Callback, LiveType};
use mudhost_model::Permit;
use mudhost_pack_api::{
    Entity,
    abi::description::{Allowed, Kind},
};
use mudhost_runtime::Game;
use mudhost_schema::Value;

use crate::Halt;

/// For how long after its event a delayed call may act on those who have left the zone.
const GUEST_MICROS: u64 = 600_000_000;

/// The host's other events carry what players type, or what staff mean by a name.
const HOST_EVENTS: [&str; 5] =
    ["Tick", "EntityCreated", "EntityDestroyed", "PlayerConnected", "PlayerDisconnected"];

pub fn check_event(event: &LiveType) -> Result<(), String> {
    let name = event.short_name();
    match event.is_private() || event.owner() == "host" && !HOST_EVENTS.contains(&name) {
        true => Err(format!("`{name}` is private, so only an admin's tree can use it")),
        // A refusal would cancel it.
        false if event.kind == (Kind::Event { cancellable: true }) => check_alterable(event),
        false => Ok(()),
    }
}

/// An event that names no entity concerns the whole game.
pub fn check_alterable(event: &LiveType) -> Result<(), String> {
    let name = event.short_name();
    match event.entity_fields().next() {
        Some(_) => Ok(()),
        None => Err(format!("`{name}` is the whole game's, so only an admin's tree can affect it")),
    }
}

pub(crate) fn entities_in<'v>(values: impl IntoIterator<Item = &'v Value>) -> Vec<Entity> {
    let mut found = Vec::new();
    for value in values.into_iter().filter(|it| !matches!(it, Value::String(_))) {
        value.clone().for_each_entity(&mut |entity| found.push(*entity));
    }
    found
}

/// For a run that is given these values.
pub fn permit<'v>(game: &Game, zone: &str, given: impl IntoIterator<Item = &'v Value>) -> Permit {
    let until = game.clock.now.saturating_add(GUEST_MICROS);
    Permit { zones: vec![zone.into()], guests: entities_in(given), until }
}

/// The authority with which a handler meets an event: `None` for the owner's. It fails if the handler
/// may not hear of it. `given` has the event's fields, and then the holder.
pub fn admit(game: &Game, handler: &Callback, given: &[Value]) -> Result<Option<Permit>, Halt> {
    let Some(trigger) = &handler.trigger else { return Ok(None) };
    let event = &game.registry.types[trigger.event];
    let holder = entities_in(given.get(event.record.fields.len())).pop();
    let borrower = match (&trigger.bearers, holder) {
        (Some(Bearers::Key(key)), Some(holder)) => borrower(game, holder, key),
        _ => None,
    };
    let Some(zone) = borrower.or(handler.authority.as_deref()) else { return Ok(None) };
    let is_of_zone = |&holder: &Entity| {
        game.zone_covers(zone, holder)
            || game.lineage(holder).into_iter().any(|base| game.zone_covers(zone, base))
    };
    let (Some(holder), Ok(())) = (holder.filter(is_of_zone), check_event(event)) else {
        return Err(Halt::Fail);
    };
    if game.zone_covers(zone, game.outermost(holder)) {
        return Ok(Some(permit(game, zone, given)));
    }
    // The bearer of an effect is not the zone's thing, and nobody chooses to use it.
    let goes_anywhere = trigger.field.is_some_and(|it| event.allows(it, Allowed::Anywhere))
        && game.zone_covers(zone, holder);
    if event.owner() != "host" && !goes_anywhere {
        return Err(Halt::Fail);
    }
    // A character who does not carry the thing cannot know whose it is.
    let is_guest = |&(field, value): &(usize, &Value)| {
        let is_onlooker = |&it: &Entity| game.is_protected(it) && game.carrier(holder) != Some(it);
        !event.allows(field, Allowed::Near) || !entities_in([value]).iter().any(is_onlooker)
    };
    Ok(Some(permit(game, zone, given.iter().enumerate().filter(is_guest).map(|it| it.1))))
}

/// The zone through which alone `holder` inherits from a template that is outside it.
fn borrower<'g>(game: &'g Game, holder: Entity, template: &str) -> Option<&'g str> {
    if game.world.len(game.stores.authority) == 0 {
        return None;
    }
    let source = game.find(game.world_of(holder), template)?;
    let (mut seen, mut next, mut borrower) = (vec![holder], 0, None);
    while let Some(&member) = seen.get(next) {
        next += 1;
        match game.authority_of(member).filter(|zone| !game.zone_covers_key(zone, template)) {
            _ if member == source => return None,
            Some(zone) if game.lineage(member).contains(&source) => {
                borrower = borrower.or(Some(zone))
            }
            _ => {
                let bases = game.bases(member).into_iter().filter(|it| !seen.contains(it));
                seen.extend(bases.collect::<Vec<_>>());
            }
        }
    }
    borrower
}
