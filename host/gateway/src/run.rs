//! Start-up and shut-down.

use std::{io, pin::pin, rc::Rc, time::Duration};

use mudhost_accounts::Accounts;
use mudhost_config::{Config, Folder, misnamed, state};
use mudhost_session::Event;
use rustix::process::Signal;
use tokio::{
    signal::unix::{SignalKind, signal},
    sync::{oneshot, watch},
    task::{JoinSet, LocalSet, spawn_local},
    time::timeout,
};

use crate::{
    control::{self, ListenAddresses},
    gateway::Gateway,
    net::{self, Certificate, Port},
    operations::{Operations, ReloadOptions},
    platform,
    supervisor::Supervisor,
    telnet, web,
};

/// A game that has begun to accept players.
#[derive(Clone, Copy, Debug)]
pub struct OpenGame {
    pub addresses: ListenAddresses,
    pub has_admin: bool,
}

/// Validates what `run` would read before it listens. Returns the warnings that it would log.
pub fn check(folder: &Folder, config: &Config) -> Result<Vec<String>, String> {
    net::check_apart(config)?;
    Certificate::load(folder, &config.tls).map(|_| warnings(folder, config))
}

fn warnings(folder: &Folder, config: &Config) -> Vec<String> {
    [net::warnings(config), misnamed::warnings(folder)].concat()
}

/// Runs the game until SIGTERM or SIGINT. The error is one line for the game's owner.
///
/// Call it on the main thread of a binary whose `world-host` subcommand is the world host.
pub fn run(
    folder: &Folder,
    config: Config,
    reloading: ReloadOptions,
    on_open: impl FnOnce(OpenGame),
) -> Result<(), String> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(cannot_start)?;
    // Caught, this signal turns a write past the file-size limit into an ordinary error.
    let too_big = SignalKind::from_raw(Signal::XFSZ.as_raw());
    let _caught = runtime.block_on(async { signal(too_big) }).map_err(cannot_start)?;
    platform::raise_descriptor_limit();
    // Declared before the tasks, so it outlives the control socket, whose file they remove.
    let _lock = state::lock(folder)?;
    let tasks = LocalSet::new();
    tasks.block_on(&runtime, serve(folder, config, reloading, on_open))
}

async fn serve(
    folder: &Folder,
    config: Config,
    reloading: ReloadOptions,
    on_open: impl FnOnce(OpenGame),
) -> Result<(), String> {
    let mut terminate = signal(SignalKind::terminate()).map_err(cannot_start)?;
    let mut interrupt = signal(SignalKind::interrupt()).map_err(cannot_start)?;
    let hangup = signal(SignalKind::hangup()).map_err(cannot_start)?;
    let mut signalled = async || {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    };

    let certificate = Certificate::load(folder, &config.tls)?.map(Rc::new);
    let bind_tls = |key, address: &str| {
        address.parse().ok().map(|at| Port::bind(key, at, certificate.clone())).transpose()
    };
    let telnet_port = Port::bind("net.telnet", config.net.telnet, None)?;
    let web_port = Port::bind("net.web", config.net.web, None)?;
    let tls_telnet_port = bind_tls("tls.telnet", &config.tls.telnet)?;
    let tls_web_port = bind_tls("tls.web", &config.tls.web)?;
    let metrics_port =
        config.net.metrics.parse().ok().map(|at| Port::bind("net.metrics", at, None));
    let metrics_port = metrics_port.transpose()?;
    let (telnet, web) = (telnet_port.address, web_port.address);
    let [tls_telnet, tls_web, metrics] = [&tls_telnet_port, &tls_web_port, &metrics_port]
        .map(|port| port.as_ref().map(|port| port.address));
    let addresses = ListenAddresses { telnet, web, tls_telnet, tls_web, metrics };
    warnings(folder, &config).iter().for_each(|warning| tracing::warn!("{warning}"));
    let accounts = Accounts::open(folder).map_err(|error| error.to_string())?;
    accounts.erase_deleted();
    let has_admin = accounts.has_admin().map_err(|error| error.to_string())?;
    let gateway = Gateway::start(config, accounts).map_err(cannot_start)?;
    spawn_local(control::Server::bind(folder)?.serve(gateway.clone(), addresses));

    let (first_ready, ready) = oneshot::channel();
    let (stop, stopping) = watch::channel(false);
    let supervisor = Supervisor::new(gateway.clone(), folder.clone(), first_ready, stopping)?;
    let binary = supervisor.binary_path();
    let mut world = pin!(supervisor.run());
    let mut listeners = JoinSet::new();
    // From the start, so that `/health` can say that the world is not ready.
    if let Some(port) = metrics_port {
        listeners.spawn_local(web::serve_metrics(gateway.clone(), port, folder.clone()));
    }
    let open = async {
        if ready.await.is_ok() {
            for port in [Some(telnet_port), tls_telnet_port].into_iter().flatten() {
                listeners.spawn_local(telnet::serve(gateway.clone(), port, web));
            }
            for port in [Some(web_port), tls_web_port].into_iter().flatten() {
                listeners.spawn_local(web::serve(gateway.clone(), port, folder.clone()));
            }
            let operations =
                Operations::start(gateway.clone(), folder.clone(), reloading, binary, hangup);
            on_open(OpenGame { addresses, has_admin });
            operations.join_all().await;
        }
        std::future::pending().await
    };
    tokio::select! {
        result = &mut world => return result,
        () = open => {}
        () = signalled() => {}
    }

    tracing::info!("shutting down");
    listeners.shutdown().await;
    gateway.handle(Event::Broadcast("The game is shutting down."));
    stop.send_replace(true);
    let result = tokio::select! {
        result = &mut world => result,
        () = signalled() => {
            tracing::warn!("signalled again, so not waiting for the world host");
            Ok(())
        }
    };
    let _ = timeout(Duration::from_secs(1), gateway.close_connections()).await;
    result
}

fn cannot_start(error: io::Error) -> String {
    format!("cannot start the gateway: {error}")
}
