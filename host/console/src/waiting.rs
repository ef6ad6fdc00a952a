//! `@timers` and `@jobs`.

use std::time::Duration;

use mudhost_link::{LiveType, Registry};
use mudhost_model::delayed::suspended_in;
use mudhost_model::{PRIVATE, nodes};
use mudhost_pack_api::{
    Entity,
    abi::{description::Kind, due::Due},
};
use mudhost_runtime::{CommandError, DelayedCall, Game, Waiting};
use mudhost_world::StoreId;
use serde_json::{Value as Json, json};

use super::{
    Answer, ConsoleContext, Reply, count, debug::row_text, first_word, names::named_one,
    poke::row_node, utc,
};

const MOST_SHOWN: usize = 50;
const MOST_CANCELLED: usize = 5000;
/// Rows that one search decodes. Play waits for it.
const MOST_SEARCHED: usize = 100_000;

/// A store of things that wait. Trees' delayed calls have no type.
type Queue<'r> = (StoreId, Option<&'r LiveType>);

struct Found<'r> {
    queue: Queue<'r>,
    key: Vec<u8>,
}

/// The first few in running order, and how many there are.
struct Search<'r> {
    first: Vec<Found<'r>>,
    count: usize,
    is_cut_short: bool,
}

fn queues<'r>(game: &Game, registry: &'r Registry, kind: &Kind) -> Vec<Queue<'r>> {
    let types =
        registry.stored_types().filter(|ty| ty.kind == *kind).map(|ty| (ty.store, Some(ty)));
    types.chain((*kind == Kind::Timer).then_some((game.stores.later, None))).collect()
}

fn callee(row: &[u8]) -> String {
    postcard::from_bytes(row).map_or_else(|_| String::new(), |it: DelayedCall| it.callee)
}

fn entities(ty: Option<&LiveType>, row: &[u8]) -> Vec<Entity> {
    let values = ty.map_or_else(|| DelayedCall::arguments(row), |ty| ty.record.decode(row).ok());
    let mut named = Vec::new();
    values.into_iter().flatten().for_each(|mut it| it.for_each_entity(&mut |it| named.push(*it)));
    named
}

/// `terms` are `[NAME] [for WHAT]`.
fn search<'r>(
    context: &mut ConsoleContext,
    queues: &[Queue<'r>],
    terms: &str,
    most: usize,
) -> Result<Search<'r>, CommandError> {
    let (name, rest) = Some(first_word(terms)).filter(|it| it.0 != "for").unwrap_or(("", terms));
    let subject = match first_word(rest) {
        ("", _) => None,
        ("for", what) => Some(named_one(context.game, context.actor, "", what)?),
        _ => return Err(CommandError::Misuse),
    };
    let (game, name) = (&*context.game, name.to_lowercase());
    let is_named = |full: &str| full.to_lowercase().contains(&name);
    let (mut found, mut left) =
        (Search { first: vec![], count: 0, is_cut_short: false }, MOST_SEARCHED);
    let queues = queues.iter().filter(|it| it.1.is_none_or(|ty| is_named(&ty.name)));
    // Only the keys that start alike go by one clock, and so are in running order.
    let parts = queues.flat_map(|&queue| (0..=u8::MAX).map(move |first| (queue, [first])));
    for (queue @ (store, ty), prefix) in parts {
        let (mut rows, before) = (game.world.records(store, &prefix), found.first.len());
        if subject.is_none() && (ty.is_some() || name.is_empty()) {
            found.count += if prefix == [0] { game.world.len(store) } else { 0 };
            found.first.extend(rows.take(most).map(|(key, _)| Found { queue, key: key.into() }));
            continue;
        }
        for (key, row) in rows.by_ref().take(left) {
            left -= 1;
            // That a private value names somebody is private too.
            let may_see = || ty.is_none_or(|ty| game.may_see(context.actor, ty, None));
            if (ty.is_some() || is_named(&callee(row)))
                && subject.is_none_or(|it| entities(ty, row).contains(&it) && may_see())
            {
                found.count += 1;
                let has_room = found.first.len() - before < most;
                found.first.extend(has_room.then(|| Found { queue, key: key.into() }));
            }
        }
        found.is_cut_short |= rows.next().is_some();
    }
    found.first.sort_by_key(|it| {
        let Waiting { due, serial, is_set_aside, .. } = Waiting::of(&it.key);
        (is_set_aside, game.clock.until(due), serial)
    });
    found.first.truncate(most);
    Ok(found)
}

/// `words` are numbers, or `all` and the terms of a search.
fn chosen<'r>(
    context: &mut ConsoleContext,
    queues: &[Queue<'r>],
    words: &str,
) -> Result<Vec<Found<'r>>, CommandError> {
    if let ("all", terms) = first_word(words) {
        if terms.is_empty() {
            return Err("Say which: `all NAME`, `all for WHAT`, or both.".into());
        }
        let found = search(context, queues, terms, MOST_CANCELLED)?;
        return if found.count == 0 { Err("Nothing fits that.".into()) } else { Ok(found.first) };
    }
    let numbers: Result<Vec<u64>, _> = words.split_whitespace().map(str::parse).collect();
    let mut numbers = numbers.ok().filter(|it| !it.is_empty()).ok_or(CommandError::Misuse)?;
    numbers.sort();
    numbers.dedup();
    let mut found = Vec::new();
    for &queue in queues {
        for (key, _) in context.game.world.records(queue.0, &[]) {
            if let Ok(at) = numbers.binary_search(&Waiting::of(key).serial) {
                numbers.remove(at);
                found.push(Found { queue, key: key.into() });
            }
        }
    }
    match numbers.first() {
        Some(number) => Err(format!("Nothing with the number {number} is waiting.").into()),
        None => Ok(found),
    }
}

/// Its name, and its value in words and as JSON.
fn describe(game: &Game, viewer: Entity, found: &Found) -> (String, String, Json) {
    let (store, ty) = found.queue;
    let row = game.world.record(store, &found.key).unwrap_or_default();
    match ty {
        Some(ty) if !game.may_see(viewer, ty, None) => {
            (ty.name.clone(), PRIVATE.into(), Json::Null)
        }
        Some(ty) => {
            let value = nodes::to_json(&row_node(game, ty, Some(row)));
            (ty.name.clone(), row_text(game, ty, Some(row)), value)
        }
        // Nothing marks a tree's other arguments, which may be anything that a player typed.
        None => {
            let handles: Vec<_> =
                entities(None, row).iter().map(|&it| game.handle_of(it)).collect();
            let sort = if suspended_in(row).is_some() { "script" } else { "tree" };
            (callee(row), format!("(a {sort}) {}", handles.join(" ")), handles.into())
        }
    }
}

/// `states` say what each is waiting for.
fn list(context: &ConsoleContext, found: Search, noun: [&str; 2], states: Vec<&str>) -> Reply {
    let (game, mut values) = (&*context.game, Vec::new());
    let mut text = count(found.count, noun[0], noun[1]);
    if found.is_cut_short {
        text += &format!(" among the first {MOST_SEARCHED}");
    }
    text += &match found.first.len() {
        0 => ".".into(),
        shown if shown < found.count => format!(", of which the first {shown} are:"),
        _ => ":".to_string(),
    };
    for (one, state) in found.first.iter().zip(states) {
        let (name, words, value) = describe(game, context.actor, one);
        let Waiting { due, serial, world, .. } = Waiting::of(&one.key);
        let left = Duration::from_secs((game.clock.until(due).max(0) as u64).div_ceil(1_000_000));
        let unix_seconds = match Due::from_bits(due) {
            Due::GameTime(_) => None,
            Due::WallClock(micros) => Some(micros / 1_000_000),
        };
        let date = unix_seconds.map(|it| format!("at {}", utc(it)));
        let time = (!left.is_zero()).then(|| format!("in {}", humantime::format_duration(left)));
        let place = (world != game.main).then(|| game.handle_of(world));
        let plain_state = (state != "waiting" || time.is_none()).then(|| state.to_string());
        let about: Vec<_> =
            [time, date, plain_state, place.clone()].into_iter().flatten().collect();
        text += format!("\n{serial}. {}: {name} {words}", about.join(", ")).trim_end();
        values.push(json!({
            "number": serial, "name": name, "value": value, "seconds": left.as_secs(),
            "state": state, "world": place, "unix_seconds": unix_seconds,
        }));
    }
    Reply { text, value: json!({ "count": found.count, "first": values }) }
}

fn state_of(game: &Game, found: &Found) -> &'static str {
    let (waiting, registry) = (Waiting::of(&found.key), &game.registry);
    match found.queue.1.map(|ty| ty.provider) {
        _ if waiting.is_set_aside => "set aside",
        Some(None) => "pack not running",
        Some(Some(id)) if game.is_paused(&registry.callbacks[id].key) => "paused",
        _ => "waiting",
    }
}

fn cancelled(found: &[Found], noun: [&str; 2]) -> Reply {
    let more = if found.len() == MOST_CANCELLED { " There may be more." } else { "" };
    let numbers = found.iter().map(|it| Waiting::of(&it.key).serial).collect();
    Reply {
        text: format!("Cancelled {}.{more}", count(found.len(), noun[0], noun[1])),
        value: numbers,
    }
}

pub fn timers(context: &mut ConsoleContext, args: &str) -> Answer {
    let (registry, noun) = (context.game.registry.clone(), ["timer", "timers"]);
    let queues = queues(context.game, &registry, &Kind::Timer);
    if let ("cancel", words) = first_word(args) {
        let found = chosen(context, &queues, words)?;
        found.iter().for_each(|it| _ = context.game.world.remove_record(it.queue.0, &it.key));
        return Ok(cancelled(&found, noun));
    }
    context.game.note_only_reading();
    let found = search(context, &queues, args, MOST_SHOWN)?;
    let states = found.first.iter().map(|it| state_of(context.game, it)).collect();
    Ok(list(context, found, noun, states))
}

pub fn jobs(context: &mut ConsoleContext, args: &str) -> Answer {
    let (registry, noun) = (context.game.registry.clone(), ["job", "jobs"]);
    let queues = queues(context.game, &registry, &Kind::Job);
    let serial = |found: &Found| Waiting::of(&found.key).serial;
    if let ("cancel", words) = first_word(args) {
        // Packs are told, and may tell players.
        context.game.note_lasting();
        let found = chosen(context, &queues, words)?;
        found.iter().for_each(|it| _ = context.game.fail_job(serial(it), "an admin cancelled it"));
        return Ok(cancelled(&found, noun));
    }
    context.game.note_only_reading();
    let found = search(context, &queues, args, MOST_SHOWN)?;
    let running: Vec<_> =
        found.first.iter().map(|it| context.jobs.is_running(serial(it))).collect();
    let running = context.game.measure(running);
    let state = |(one, runs)| if runs { "running" } else { state_of(context.game, one) };
    let states = found.first.iter().zip(running).map(state).collect();
    Ok(list(context, found, noun, states))
}
