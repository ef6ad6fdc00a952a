//! What a restore has done, in words and as JSON.

use std::collections::{BTreeMap, BTreeSet};

use mudhost_pack_api::Entity;
use mudhost_restore::{Done, Extract, Fate, Thing, stored_type};
use mudhost_runtime::Game;
use mudhost_schema::Value;
use mudhost_world::{Differences, RowKey, Savepoint};
use serde_json::json;

use crate::{Reply, count, debug::differences_text, utc};

/// In each part of the text. The JSON has them all.
const MOST_LINES: usize = 200;
/// More links than this of one relation are only counted.
const MOST_LINKS: usize = 5;

pub fn report(
    game: &Game,
    admin: Entity,
    player: Entity,
    extract: &Extract,
    done: &Done,
    since: Savepoint,
) -> Reply {
    let (mut lines, mut things) = (Vec::new(), Vec::new());
    for (number, (thing, fate)) in extract.things.iter().zip(&done.fates).enumerate().skip(1) {
        let now = done.now.get(&thing.entity).copied();
        let (state, words) = fate_text(game, number, now, fate);
        // A preview's handles of new things would not be those of the real ones.
        let now = now.filter(|_| !matches!(fate, Fate::Remade));
        let label = now.map_or_else(|| old_label(game, extract, thing), |it| game.label(it));
        let inside = thing.inside.as_ref().map(|it| it.0).filter(|&it| it > 0);
        let place = inside.map(|outer| format!(", in {outer}")).unwrap_or_default();
        lines.push(format!("{number}. {label}{place}: {words}"));
        things.push(json!({ "number": number, "label": label, "inside": inside, "state": state }));
    }
    let old: BTreeSet<_> =
        extract.things.iter().filter_map(|it| done.now.get(&it.entity)).collect();
    let gained = game.with_contents(player).into_iter().filter(|it| !old.contains(it));
    let gained: Vec<_> = gained.map(|it| game.label(it)).collect();
    let (values, mut notes) = (changed_values(game, admin, player, since), done.notes.clone());
    if game.character(extract.account) != Some(player) {
        notes.insert(format!("That {} had another account, since deleted.", extract.name));
    }
    let notes = Vec::from_iter(notes);
    let (time, tick) = (utc(extract.clock.unix / 1_000_000), extract.clock.tick);
    let mut text = format!("{} as of {time}, tick {tick}, from {}.", extract.name, extract.source);
    for (heading, lines) in [
        ("Own values, from now to then", &values),
        ("Things", &lines),
        ("Gained since, and kept", &gained),
        ("Notes", &notes),
    ] {
        text.extend((!lines.is_empty()).then(|| format!("\n{heading}:")));
        text.extend(lines.iter().take(MOST_LINES).map(|line| format!("\n  {line}")));
        let more = lines.len().saturating_sub(MOST_LINES);
        text.extend((more > 0).then(|| format!("\n  And {more} more, which `@json` lists.")));
    }
    let value = json!({
        "name": extract.name, "source": extract.source, "time": time, "tick": tick,
        "values": values, "things": things, "gained": gained, "notes": notes,
    });
    Reply { text, value }
}

fn fate_text(
    game: &Game,
    number: usize,
    now: Option<Entity>,
    fate: &Fate,
) -> (&'static str, String) {
    let place = |holder: Option<Entity>| match holder.map(|it| (it, game.carrier(it))) {
        None => "nowhere".to_string(),
        Some((holder, Some(carrier))) if carrier != holder => {
            format!("{}, with {}", game.label(holder), game.handle_of(carrier))
        }
        Some((holder, _)) => game.label(holder),
    };
    match fate {
        Fate::Held => ("held", "still held".into()),
        Fate::Remade => ("remade", "made again".into()),
        Fate::TakenBack(holder) => ("taken_back", format!("taken back from {}", place(*holder))),
        Fate::Elsewhere => {
            let mut containers = game.container_stores().into_iter();
            let holder = containers.find_map(|store| game.world.targets(store, now?).next());
            ("elsewhere", format!("left at {}; the part `{number}` takes it back", place(holder)))
        }
        Fate::NotChosen => ("not_chosen", "gone, and not chosen".into()),
        Fate::Lost(why) => ("lost", format!("cannot be made again, as {why}")),
    }
}

/// As [`Game::label`] would have given it, but for the handle.
fn old_label(game: &Game, extract: &Extract, thing: &Thing) -> String {
    let name = thing.values.iter().find_map(|(ty, held)| {
        stored_type(&game.registry, ty).filter(|ty| !ty.is_private())?;
        let record = &extract.types.get(ty)?.record;
        match record.decode(held.row.as_ref()?).ok()?.swap_remove(record.position("name")?) {
            Value::String(name) if !name.is_empty() => Some(name),
            _ => None,
        }
    });
    let key = |old: &Entity| extract.identities.get(old)?.key.clone();
    let key = key(&thing.entity).or_else(|| thing.bases[0].first().and_then(key));
    match (name, key) {
        (Some(name), Some(key)) => format!("{name} ({key})"),
        (name, key) => name.or(key).unwrap_or_else(|| thing.entity.to_string()),
    }
}

/// A private value is only named.
fn changed_values(game: &Game, admin: Entity, player: Entity, since: Savepoint) -> Vec<String> {
    let (mut by_store, mut lines) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for row in game.world.differences(since).unwrap_or_default().rows {
        if let RowKey::Entity(entity) | RowKey::Link { source: entity, .. } = row.key
            && entity == player
        {
            by_store.entry(row.store).or_default().push(row);
        }
    }
    for (store, rows) in by_store {
        match game.registry.stored_types().find(|ty| ty.store == store) {
            Some(ty) if ty.is_private() => lines.push(format!("{} (private)", ty.short_name())),
            Some(ty) if rows.len() > MOST_LINKS => {
                let gone = rows.iter().filter(|it| it.new.is_none()).count();
                let back = count(rows.len() - gone, "link", "links");
                lines.push(format!("{}: {back} put back, {gone} taken away", ty.short_name()));
            }
            _ => lines.extend(differences_text(
                game,
                admin,
                &Differences { rows, ..Default::default() },
            )),
        }
    }
    lines
}
