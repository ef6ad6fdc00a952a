//! The new binary's side of a handover.

use std::{
    io,
    os::{fd::OwnedFd, unix::ffi::OsStrExt},
    rc::Rc,
};

use mudhost_accounts::Accounts;
use mudhost_config::{Config, Folder};
use mudhost_session::{Answer, Event};
use mudhost_wire::RECENT_LOG;
use tokio::{net::UnixListener, sync::oneshot};

use super::{
    predecessor::{Predecessor, collect_old_children},
    restart::refuse,
    snapshot::Snapshot,
};
use crate::{
    binary::Binary,
    control::{self, SavedCall},
    gateway::{Closure, Gateway, SavedConnections, SavedSocket, SocketHandle},
    net::{
        Arrival, Certificate, Ports, SavedArrival, SavedPort, SavedStream, Stream, relay::Relay,
    },
    platform,
    service::{Service, cannot_open_binary, cannot_start},
    supervisor::Progress,
    telnet, web,
};

/// Until it is completed, nothing is read from a client, written to one, or asked of the accounts.
pub struct Takeover {
    connections: SavedConnections,
    old_ports: Vec<(SavedPort, OwnedFd)>,
    control: UnixListener,
    calls: Vec<(SavedCall, Option<oneshot::Receiver<Answer>>)>,
    progress: Progress,
    has_new_web_client: bool,
    changed_keys: Vec<String>,
    can_be_undone: bool,
    _account_requests: Closure,
}

impl Takeover {
    /// Does all that can fail, but for starting the world.
    pub fn begin(
        folder: &Folder,
        config: Config,
        predecessor: &Predecessor,
        snapshot: Snapshot,
    ) -> Result<(Service, Self), String> {
        snapshot.check_folder(folder)?;
        collect_old_children().map_err(cannot_start)?;
        let binary = Rc::new(Binary::own_from(predecessor.path()).map_err(cannot_open_binary)?);
        // A binary that gets the game back is run by the number of its descriptor.
        binary.path.file_name().inspect(|name| platform::set_process_name(name.as_bytes()));
        let can_be_undone = predecessor.failure.is_none();
        let changed_keys = snapshot.old_config().map(|old| config.keys_that_differ(&old));
        let certificate = match can_be_undone {
            true => Certificate::load(folder, &config.tls)?,
            false => {
                snapshot.old_certificate.map(|it| Certificate::restore(folder, &config.tls, it))
            }
        };
        let relay = certificate.map(|it| Rc::new(Relay::new(binary.clone(), it)));
        let old_ports =
            snapshot.ports.iter().map(|it| Ok((*it, predecessor.duplicate(it.descriptor)?)));
        let old_ports: Vec<_> = old_ports.collect::<io::Result<_>>().map_err(cannot_start)?;
        let ports = Ports::open(&config, relay.as_ref(), &old_ports)?;
        let control = predecessor.duplicate(snapshot.control.listener);
        let control =
            control.and_then(|it| UnixListener::from_std(it.into())).map_err(cannot_start)?;
        let accounts = Accounts::open(folder).map_err(|error| error.to_string())?;
        let has_admin = accounts.has_admin().map_err(|error| error.to_string())?;
        let gateway = Gateway::restore(config, accounts, snapshot.gateway).map_err(cannot_start)?;
        snapshot.log.iter().for_each(|line| RECENT_LOG.push(line));
        let calls = snapshot.control.calls.into_iter().map(|call| {
            let answer = call.expect_answer(&gateway);
            (call, answer)
        });
        let takeover = Self {
            connections: snapshot.connections,
            old_ports,
            control,
            calls: calls.collect(),
            progress: snapshot.world,
            has_new_web_client: snapshot.web_client != web::client_version(),
            changed_keys: changed_keys.unwrap_or_default(),
            can_be_undone,
            _account_requests: gateway.gates.account_requests.close(),
        };
        Ok((Service { folder: folder.clone(), binary, relay, ports, gateway, has_admin }, takeover))
    }

    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// False for the old binary, which has been given the game back.
    pub fn can_be_undone(&self) -> bool {
        self.can_be_undone
    }

    /// Goes on with every connection, and answers `@restart`.
    pub fn complete(self, service: &Service, mut predecessor: Predecessor) -> Rc<control::Server> {
        let Service { gateway, folder, binary, ports, .. } = service;
        let (config, addresses) = (gateway.config(), ports.addresses());
        let control = control::Server::start(gateway.clone(), folder, self.control, addresses);
        for (call, answer) in self.calls {
            let stream = predecessor.take(call.descriptor);
            warn_if_lost(stream.and_then(|stream| control.resume(call, stream, answer)));
        }
        let mut restore = |saved: SavedStream| {
            warn_if_lost(
                predecessor.take(saved.descriptor).and_then(|it| Stream::restore(saved, it)),
            )
        };
        for SavedSocket { id, stream, frames } in self.connections.sockets {
            let Some(stream) = restore(stream) else { continue };
            let socket = SocketHandle::resume(gateway.clone(), id);
            match frames {
                Some(frames) => web::resume(socket, stream, frames),
                None => telnet::resume(socket, stream),
            }
        }
        gateway.close_lost_sockets();
        for SavedArrival { port, stream, peer } in self.connections.arrivals {
            if let Some((port, stream)) = ports.get(port).zip(restore(stream)) {
                port.push(Arrival { stream, peer });
            }
        }
        ports.close_old(self.old_ports, &config);
        gateway.handle(Event::AssetsMoved(addresses.assets_url(&config).as_deref()));
        if self.has_new_web_client {
            gateway.handle(Event::WebClientChanged);
        }
        if let Some(why) = &predecessor.failure {
            refuse(gateway, &binary.path, why);
        } else {
            let (path, version) = (binary.path.display(), env!("CARGO_PKG_VERSION"));
            let mut words = format!(
                "The world host restarted from {path}, mudhost {version}, with the gateway."
            );
            if !self.changed_keys.is_empty() {
                words += &format!(" The config has changed: {}.", self.changed_keys.join(", "));
            }
            tracing::info!("{words}");
            gateway.handle(Event::RestartDone { ok: true, words: &words });
        }
        control
    }
}

fn warn_if_lost<T>(resumed: io::Result<T>) -> Option<T> {
    resumed.inspect_err(|error| tracing::warn!("lost a connection in the handover: {error}")).ok()
}
