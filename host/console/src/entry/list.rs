//! `@entry list`: the entries that fit a request, a page at a time and in the order of their keys.

use std::collections::HashSet;

use deunicode::deunicode;
use mudhost_content::entries::sort_of;
use mudhost_link::LiveType;
use mudhost_model::{grant_of, nodes};
use mudhost_pack_api::{Entity, abi::description::Kind};
use mudhost_runtime::Game;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::{find, visible};
use crate::{Answer, Reply, values::type_named};

const MAX_LISTED: usize = 500;
/// A page ends after this much, which is well within what a client may be sent at once.
const MAX_BYTES: usize = 200 << 10;

/// Each member narrows the list, but for `values`.
#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
pub struct Request {
    zone: Option<String>,
    keys: Option<HashSet<String>>,
    /// A pack, whose data must be able to name the entry.
    within_reach_of: Option<String>,
    section: Option<String>,
    has: Vec<String>,
    /// In the key or the name, with or without its accents.
    words: String,
    /// The `next` of the page before.
    after: String,
    limit: Option<usize>,
    /// The types of which to give what each entry says.
    values: Vec<String>,
}

pub fn list(game: &Game, viewer: Entity, request: Request) -> Answer {
    let (registry, zone) = (&*game.registry, request.zone.as_deref().map(grant_of));
    let types = |names: &[String]| -> Result<Vec<&LiveType>, String> {
        let seen = |ty| game.check_may_see(viewer, ty, None).map(|()| ty);
        names.iter().map(|name| type_named(registry, name).and_then(seen)).collect()
    };
    let (required, valued) = (types(&request.has)?, types(&request.values)?);
    let pack = request.within_reach_of.as_deref().map(|it| registry.running(it)).transpose()?;
    let (words, limit) = (request.words.to_lowercase(), request.limit.unwrap_or(MAX_LISTED));
    let (mut keys, mut things, mut bytes, mut next) = (Vec::new(), Vec::new(), 0, None);
    for (key, row) in game.world.records(game.stores.keys, &[]) {
        let (Ok(key), Ok(entity)) = (str::from_utf8(key), postcard::from_bytes::<Entity>(row))
        else {
            continue;
        };
        let fits = *key > *request.after
            && zone.as_ref().is_none_or(|it| game.zone_covers_key(it, key))
            && request.keys.as_ref().is_none_or(|it| it.contains(key))
            && pack.is_none_or(|it| key.split_once(':').is_some_and(|(of, _)| it.reaches(of)))
            && request.section.as_ref().is_none_or(|it| it == sort_of(game, entity).section())
            && required.iter().all(|ty| game.world.get(ty.store, entity).is_some())
            && (words.is_empty() || {
                let label = game.label(entity).to_lowercase();
                let plain = deunicode(&label);
                words.split_whitespace().all(|word| label.contains(word) || plain.contains(word))
            });
        let Some(thing) = fits.then(|| summary(game, viewer, key, entity, &valued)).flatten()
        else {
            continue;
        };
        if things.len() >= limit.clamp(1, MAX_LISTED) || bytes > MAX_BYTES {
            next = keys.last().copied();
            break;
        }
        bytes += thing.to_string().len();
        things.push(thing);
        keys.push(key);
    }
    let text = if keys.is_empty() { "No entry fits.".into() } else { keys.join("\n") };
    Ok(Reply { text, value: json!({ "entries": things, "next": next }) })
}

fn summary(
    game: &Game,
    viewer: Entity,
    key: &str,
    entity: Entity,
    valued: &[&LiveType],
) -> Option<Json> {
    let (id, entry) = find(game, key)?;
    let entry = if valued.is_empty() { entry } else { visible(game, viewer, entry) };
    let label = game.label(entity);
    let name = label.split_once(" (").and_then(|(_, name)| name.strip_suffix(')'));
    let has = game.registry.types.iter().filter(|ty| {
        ty.kind == Kind::Component
            && ty.owner() != "host"
            && !ty.is_private()
            && game.world.get(ty.store, entity).is_some()
    });
    let said = |ty: &&LiveType| {
        let value = entry.get(&ty.name).or_else(|| entry.get(ty.short_name()))?;
        Some((ty.name.clone(), nodes::to_json(value)))
    };
    Some(json!({
        "key": key, "section": id.section, "name": name,
        "destroyed": !game.world.is_alive(entity),
        "has": has.map(|ty| &ty.name).collect::<Vec<_>>(),
        "values": valued.iter().filter_map(said).collect::<Map<_, _>>(),
    }))
}
