//! `/metrics` and `/health`. They have a port of their own, so that no proxy in front of the web
//! client can make them public.

use std::{
    sync::Arc,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use axum::{
    Router,
    extract::State,
    http::{StatusCode, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
    routing::get,
};
use prometheus::{Counter, CounterVec, Gauge, Opts, Registry, TextEncoder};
use tokio::sync::oneshot;

use super::WebState;
use crate::gateway::Gateway;

const MEDIA_TYPE: &str = "text/plain; version=0.0.4; charset=utf-8";
/// A world host that has sent no readings for this long is stuck or gone.
const SILENCE: Duration = Duration::from_secs(5);

pub fn routes() -> Router<Arc<WebState>> {
    let unknown = async || (StatusCode::NOT_FOUND, "This port has GET /metrics and GET /health.\n");
    Router::new()
        .route("/metrics", get(async |State(site)| answer(site, metrics).await))
        .route("/health", get(async |State(site)| answer(site, health).await))
        .method_not_allowed_fallback(unknown)
        .fallback(unknown)
}

async fn answer(site: Arc<WebState>, respond: fn(&Gateway) -> Response) -> Response {
    let (reply, response) = oneshot::channel();
    site.on_gateway(move |gateway| drop(reply.send(respond(gateway))));
    response.await.unwrap_or_else(|_| StatusCode::SERVICE_UNAVAILABLE.into_response())
}

fn health(gateway: &Gateway) -> Response {
    match health_problem(gateway) {
        None => "ok\n".into_response(),
        Some(why) => (StatusCode::SERVICE_UNAVAILABLE, format!("{why}\n")).into_response(),
    }
}

fn metrics(gateway: &Gateway) -> Response {
    match collect(gateway).and_then(|it| TextEncoder::new().encode_to_string(&it.gather())) {
        Ok(text) => ([(CONTENT_TYPE, MEDIA_TYPE)], text).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, format!("{error}\n")).into_response(),
    }
}

/// Why a player's line would not be run and saved just now.
fn health_problem(gateway: &Gateway) -> Option<&'static str> {
    let meter = gateway.meter.borrow();
    if !gateway.sessions().has_world() {
        Some("the world host is starting")
    } else if meter.heard_at.is_none_or(|at| at.elapsed() > SILENCE) {
        Some("the world host is not answering")
    } else {
        let is_out = meter.recent.back().is_some_and(|(_, it)| it.is_out_of_storage);
        is_out.then_some("the journal cannot be written")
    }
}

/// The figures as they are now.
fn collect(gateway: &Gateway) -> prometheus::Result<Registry> {
    let (meter, sessions) = (gateway.meter.borrow(), gateway.sessions());
    let last = meter.recent.back().map(|(_, it)| it.clone()).unwrap_or_default();
    let longest = meter.recent.iter().rev().take(60).map(|(_, it)| it.longest_tick).max();
    let unix = |time: SystemTime| time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();
    #[rustfmt::skip]
    let plain = [
        ("healthy", f64::from(health_problem(gateway).is_none()), "1 while /health says ok."),
        ("start_time_seconds", unix(sessions.started()), "When the gateway started."),
        ("connections", sessions.connection_count() as f64, "Clients, logged in or not."),
        ("players", sessions.players() as f64, "Clients that are logged in."),
        ("waiting_inputs", sessions.waiting_inputs() as f64, "Inputs that the world has yet to answer."),
        ("logins_total", sessions.counters().logins as f64, "Logins."),
        ("failed_logins_total", sessions.counters().failed_logins as f64, "Logins refused for a password or a ban."),
        ("lines_total", sessions.counters().lines as f64, "Lines and actions from players."),
        ("ticks_total", meter.ticks as f64, "Ticks."),
        ("tick_seconds_total", meter.tick_time.as_secs_f64(), "Time in ticks."),
        ("longest_tick_seconds", longest.unwrap_or_default().as_secs_f64(), "The longest tick of the last minute."),
        ("entities", last.entities as f64, "Entities in all worlds."),
        ("packs_active", last.packs_active as f64, "Packs that run."),
        ("packs_in_trouble", last.packs_in_trouble as f64, "Packs whose files are refused, waiting or unbuilt."),
        ("faults_total", meter.faults as f64, "Faults in packs' callbacks."),
        ("world_host_deaths_total", meter.world_deaths as f64, "Crashes and hangs of the world host."),
        ("failed_backups_total", meter.failed_backups as f64, "Backups by the game that failed."),
        ("last_backup_time_seconds", meter.last_backup.map_or(0.0, unix), "When the game last made a backup."),
    ];
    let registry = Registry::new_custom(Some("mudhost".into()), None)?;
    for (name, value, help) in plain {
        if name.ends_with("_total") {
            let counter = Counter::new(name, help)?;
            counter.inc_by(value);
            registry.register(Box::new(counter))?;
        } else {
            let gauge = Gauge::new(name, help)?;
            gauge.set(value);
            registry.register(Box::new(gauge))?;
        }
    }
    let packs =
        CounterVec::new(Opts::new("pack_seconds_total", "Time in a pack's systems."), &["pack"])?;
    for (pack, time) in &meter.pack_times {
        packs.with_label_values(&[pack]).inc_by(time.as_secs_f64());
    }
    registry.register(Box::new(packs))?;
    Ok(registry)
}
