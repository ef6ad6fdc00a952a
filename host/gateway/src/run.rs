//! Start-up and shut-down.

use std::{io, net::SocketAddr, pin::pin, time::Duration};

use mudhost_config::{Config, Folder};
use rustix::process::Signal;
use tokio::{
    net::{TcpListener, TcpSocket},
    signal::unix::{SignalKind, signal},
    sync::{oneshot, watch},
    task::{JoinSet, LocalSet, spawn_local},
    time::timeout,
};

use crate::{
    accounts::{Accounts, Clerk},
    control,
    gateway::Gateway,
    platform, state,
    supervisor::Supervisor,
    telnet, web,
};

/// A game that has begun to accept players.
#[derive(Clone, Copy, Debug)]
pub struct Opened {
    pub telnet: SocketAddr,
    pub web: SocketAddr,
    pub has_admin: bool,
}

/// Runs the game until SIGTERM or SIGINT. The error is one line for the game's owner.
///
/// Call it on the main thread of a binary whose `world-host` subcommand is the world host.
pub fn run(folder: &Folder, config: Config, on_open: impl FnOnce(Opened)) -> Result<(), String> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(cannot_start)?;
    // Caught, this signal turns a write past the file-size limit into an ordinary error.
    let too_big = SignalKind::from_raw(Signal::XFSZ.as_raw());
    let _caught = runtime.block_on(async { signal(too_big) }).map_err(cannot_start)?;
    platform::raise_descriptor_limit();
    // Declared before the tasks, so it outlives the control socket, whose file they remove.
    let _lock = state::lock(folder)?;
    let tasks = LocalSet::new();
    tasks.block_on(&runtime, serve(folder, config, on_open))
}

async fn serve(
    folder: &Folder,
    config: Config,
    on_open: impl FnOnce(Opened),
) -> Result<(), String> {
    let mut terminate = signal(SignalKind::terminate()).map_err(cannot_start)?;
    let mut interrupt = signal(SignalKind::interrupt()).map_err(cannot_start)?;
    let mut signalled = async || {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    };

    let (telnet_listener, telnet) = listen("net.telnet", config.net.telnet)?;
    let (web_listener, web) = listen("net.web", config.net.web)?;
    let accounts = Accounts::open(folder).map_err(|error| error.to_string())?;
    let has_admin = accounts.has_admin().map_err(|error| error.to_string())?;
    let gateway = Gateway::new(config, Clerk::start(accounts).map_err(cannot_start)?);
    spawn_local(control::Server::bind(folder)?.serve(gateway.clone(), telnet, web));

    let (first_ready, ready) = oneshot::channel();
    let (stop, stopping) = watch::channel(false);
    let supervisor = Supervisor::new(gateway.clone(), folder.clone(), first_ready, stopping)?;
    let mut world = pin!(supervisor.run());
    let mut listeners = JoinSet::new();
    let open = async {
        if ready.await.is_ok() {
            listeners.spawn_local(telnet::serve(gateway.clone(), telnet_listener));
            listeners.spawn_local(web::serve(
                web_listener,
                gateway.config.game.name.clone(),
                telnet,
            ));
            on_open(Opened { telnet, web, has_admin });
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
    gateway.tell_everybody("The game is shutting down.");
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

/// Connections wait in the backlog until the world is ready.
fn listen(key: &str, address: SocketAddr) -> Result<(TcpListener, SocketAddr), String> {
    let listen = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        let bound = socket.local_addr()?;
        Ok((socket.listen(4096)?, bound))
    };
    listen().map_err(|error: io::Error| match error.kind() {
        io::ErrorKind::AddrInUse => format!(
            "cannot listen on {address}: the port is already in use; \
             stop what uses it, or set `{key}` to another"
        ),
        _ => format!("cannot listen on {address}: {error}; set `{key}` to another address"),
    })
}

fn cannot_start(error: io::Error) -> String {
    format!("cannot start the gateway: {error}")
}
