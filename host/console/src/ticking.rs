//! `@tick` and `@systems`.

use std::{collections::BTreeSet, ops::RangeInclusive, time::Duration};

use mudhost_config::Config;
use mudhost_runtime::{CommandError, Game};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Answer, ConsoleContext, Reply, first_word};

const MAX_STEPS: u32 = 100;
const RATES: RangeInclusive<f64> = 0.01..=1000.0;

/// What `@tick` has changed.
#[derive(Default, Serialize, Deserialize)]
pub struct TickControl {
    pub paused: bool,
    rate: Option<f64>,
}

impl TickControl {
    const RECORD: &[u8] = b"pace";

    pub fn of(game: &Game) -> Self {
        game.load(game.stores.meta, Self::RECORD).unwrap_or_default()
    }

    pub fn forget(game: &mut Game) {
        game.world.remove_record(game.stores.meta, Self::RECORD);
    }

    pub fn period(&self, config: &Config) -> Duration {
        Duration::from_secs_f64(1.0 / self.rate.unwrap_or(config.game.tick_rate))
    }
}

pub fn tick(context: &mut ConsoleContext, args: &str) -> Answer {
    let (game, config) = (&mut *context.game, context.config);
    let mut ticking = TickControl::of(game);
    game.note_lasting();
    if !ticking.paused && matches!(first_word(args).0, "pause" | "step") {
        game.keep_due_systems(ticking.period(config));
    }
    match first_word(args) {
        ("", _) => game.note_only_reading(),
        ("pause", "") => ticking.paused = true,
        ("resume", "") => ticking.paused = false,
        ("rate", "default") => ticking.rate = None,
        ("rate", rate) => {
            let rate = rate.parse().ok().filter(|rate| RATES.contains(rate));
            ticking.rate = Some(rate.ok_or("The rate is from 0.01 to 1000 ticks a second.")?);
        }
        ("step", steps) => {
            let steps = if steps.is_empty() { Some(1) } else { steps.parse().ok() };
            let steps = steps.filter(|steps| (1..=MAX_STEPS).contains(steps));
            let linkless_limit = Duration::from_secs_f64(config.game.linkless_seconds);
            for _ in 0..steps.ok_or(format!("A step is from 1 to {MAX_STEPS} ticks."))? {
                game.step(ticking.period(config), linkless_limit);
            }
            ticking.paused = true;
        }
        _ => return Err(CommandError::Misuse),
    }
    game.save(game.stores.meta, TickControl::RECORD, &ticking);
    let (tick, rate) = (game.clock.tick, ticking.rate.unwrap_or(config.game.tick_rate));
    let state = if ticking.paused { "paused" } else { "running" };
    Ok(Reply {
        text: format!("Tick {tick}, {state}, at {rate} a second."),
        value: json!({ "tick": tick, "paused": ticking.paused, "rate": rate }),
    })
}

/// Times are in milliseconds.
#[derive(Serialize)]
struct Times {
    name: String,
    runs: u64,
    last: f64,
    mean: f64,
    longest: f64,
    total: f64,
    paused: bool,
    /// By a pack, in the main world.
    held: bool,
    /// Of a system that does not run in every tick.
    period: Option<f64>,
}

pub fn systems(context: &mut ConsoleContext, args: &str) -> Answer {
    if !args.is_empty() {
        return Err(CommandError::Misuse);
    }
    let timings = context.game.measure(context.game.timings.clone());
    let (game, registry) = (&*context.game, &context.game.registry);
    let times = |key: &str, period: Option<u64>| {
        let timing = timings.get(key).copied().unwrap_or_default();
        let [last, total, longest] =
            [timing.last, timing.total, timing.longest].map(|it| it.as_secs_f64() * 1e3);
        let (runs, mean) = (timing.runs, total / timing.runs.max(1) as f64);
        Times {
            name: key.replacen("system ", "", 1),
            runs,
            last,
            mean,
            longest,
            total,
            paused: game.is_paused(key),
            held: game.holds_system(game.main, key),
            period: period.map(|micros| micros as f64 / 1e3),
        }
    };
    let systems = registry.systems.iter().map(|&id| &registry.callbacks[id]);
    let systems: Vec<_> = systems.map(|it| times(&it.key, it.period)).collect();
    let owners: BTreeSet<_> =
        registry.systems.iter().map(|&id| registry.callbacks[id].pack).collect();
    let packs: Vec<_> =
        owners.into_iter().map(|pack| times(registry.packs[pack].name(), None)).collect();
    let width = systems.iter().map(|it| it.name.len()).max().unwrap_or(0).max("system".len());
    let mut text = format!("Tick {}. Times are in ms.", game.clock.tick);
    for (heading, rows) in [("system", &systems), ("pack", &packs)] {
        text += &format!("\n{heading:width$}      runs      last      mean   longest");
        for Times { name, runs, last, mean, longest, paused, held, period, .. } in rows {
            let period = period.map(|it| Duration::from_micros((it * 1e3).round() as u64));
            let every = period.map(|it| format!("  every {}", humantime::format_duration(it)));
            let paused = if *paused { "  paused" } else { "" };
            text += &format!("\n{name:width$} {runs:9} {last:9.3} {mean:9.3} {longest:9.3}");
            text.extend([
                every.as_deref().unwrap_or_default(),
                paused,
                if *held { "  held by a pack" } else { "" },
            ]);
        }
    }
    Ok(Reply {
        text,
        value: json!({ "tick": game.clock.tick, "systems": systems, "packs": packs }),
    })
}
