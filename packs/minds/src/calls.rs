//! Counts calls against their limits, and tells the admins of those that fail.

use mudhost_pack_api::prelude::*;

use crate::{Options, service::Think};

/// As many as the host runs at once for a pack. One more would wait beyond its time limit.
const MOST_AT_ONCE: usize = 8;
const BETWEEN_WARNINGS: Duration = Duration::from_secs(600);

/// The whole game's calls. It is a document, since each world would have a resource of its own.
#[derive(Document, Serialize, Deserialize, Default)]
#[data(yields)]
struct CallLedger {
    day: u64,
    made: u32,
    failed: u32,
    /// The jobs that may still be running.
    jobs: Vec<u64>,
    last_failure: String,
    /// Since 1970.
    quiet_until: Duration,
}

/// How many calls a player has caused on one day.
#[derive(Component, Serialize, Deserialize)]
#[data(reserved, incidental, yields)]
struct CallsCaused {
    day: u64,
    made: u32,
}

pub fn register(pack: &mut Pack) {
    pack.document::<CallLedger>();
    pack.component::<CallsCaused>();
    pack.typed_command("@minds", status)
        .yields()
        .help("Shows today's calls to the language model.");
}

/// As of today, by UTC.
fn ledger(world: &World) -> CallLedger {
    let today = world.unix_time().as_secs() / 86_400;
    let mut ledger: CallLedger = world.document("").unwrap_or_default();
    if ledger.day < today {
        (ledger.day, ledger.made, ledger.failed) = (today, 0, 0);
    }
    // The host knows which jobs are over, so no crash or fault can leave a player waiting for ever.
    ledger.jobs.retain(|&job| world.job_request::<Think>(job).is_some());
    ledger
}

fn made_by(world: &World, player: Entity, day: u64) -> u32 {
    world.get::<CallsCaused>(player).filter(|it| it.day == day).map_or(0, |it| it.made)
}

pub fn left_for(world: &World, player: Entity) -> u32 {
    let (options, ledger) = (world.settings::<Options>(), ledger(world));
    let own = options.daily_calls_per_player.saturating_sub(made_by(world, player, ledger.day));
    own.min(options.daily_calls.saturating_sub(ledger.made))
}

pub fn is_waiting(world: &World, player: Entity) -> bool {
    let mut running = ledger(world).jobs.into_iter().filter_map(|job| world.job_request(job));
    running.any(|it: Think| it.query.player == player)
}

/// What to tell a player who cannot have a call now.
pub fn obstacle(world: &World, player: Entity) -> Option<Text> {
    if left_for(world, player) == 0 {
        return Some(msg!(world, "no-calls-left"));
    }
    (ledger(world).jobs.len() >= MOST_AT_ONCE).then(|| msg!(world, "busy"))
}

/// A call counts even if it fails, since it may still be paid for.
pub fn start(world: &mut World, think: Think) -> Outcome {
    let (player, mut ledger) = (think.query.player, ledger(world));
    let made = made_by(world, player, ledger.day) + 1;
    world.insert(player, CallsCaused { day: ledger.day, made })?;
    ledger.jobs.push(world.start_job(think)?);
    ledger.made += 1;
    if ledger.made == world.settings::<Options>().daily_calls {
        warn(world, "that was the last of today's `daily_calls`");
    }
    world.set_document("", ledger)
}

pub fn note_failure(world: &mut World, why: &str) -> Outcome {
    let mut ledger = ledger(world);
    (ledger.failed, ledger.last_failure) = (ledger.failed + 1, why.into());
    if world.unix_time() >= ledger.quiet_until {
        ledger.quiet_until = world.unix_time() + BETWEEN_WARNINGS;
        warn(world, &format!("a call failed: {why}. For the next ten minutes, see `@minds`"));
    }
    world.set_document("", ledger)
}

fn warn(world: &mut World, news: &str) {
    tracing::warn!("{news}");
    for player in world.players() {
        if world.get::<Account>(player).is_some_and(|it| it.role == Role::Admin) {
            world.tell(player, Text::new().styled(Color::Yellow, format!("[minds] {news}.")));
        }
    }
}

fn status(world: &mut World, admin: Entity) -> Outcome {
    let Options { endpoint, daily_calls, .. } = world.settings();
    let CallLedger { made, failed, jobs, last_failure, .. } = ledger(world);
    if endpoint.is_empty() {
        world.tell(admin, "Idle, as `packs.minds.endpoint` is not set.");
        return Ok(());
    }
    let running = jobs.len();
    let counts =
        format!("Calls today: {made} of {daily_calls}. Failed: {failed}. Running: {running}.");
    world.tell(admin, counts);
    if !last_failure.is_empty() {
        world.tell(admin, format!("The last failure: {last_failure}."));
    }
    Ok(())
}
