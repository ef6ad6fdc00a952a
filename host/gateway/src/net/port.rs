//! One listening port: binding, accepting and socket options.

use std::{
    cell::RefCell,
    collections::VecDeque,
    io,
    net::{IpAddr, SocketAddr},
    os::fd::{AsRawFd, OwnedFd, RawFd},
    rc::Rc,
    time::Duration,
};

use mudhost_config::Config;
use mudhost_session::period;
use rustix::net::sockopt;
use serde::{Deserialize, Serialize};
use tokio::{
    net::{TcpListener, TcpSocket, TcpStream},
    time::sleep,
};

use super::{
    relay::Relay,
    stream::{SavedStream, Stream},
};

const BACKLOG: u32 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PortKind {
    Telnet,
    Web,
    TlsTelnet,
    TlsWeb,
    Metrics,
}

impl PortKind {
    /// Those that are not turned off.
    pub fn configured(config: &Config) -> impl Iterator<Item = (Self, SocketAddr)> {
        let Config { net, tls, .. } = config;
        let ports = [
            (Self::Telnet, &net.telnet),
            (Self::Web, &net.web),
            (Self::Metrics, &net.metrics),
            (Self::TlsTelnet, &tls.telnet),
            (Self::TlsWeb, &tls.web),
        ];
        ports.into_iter().filter_map(|(kind, address)| Some((kind, address.parse().ok()?)))
    }

    pub fn key(self) -> &'static str {
        match self {
            Self::Telnet => "net.telnet",
            Self::Web => "net.web",
            Self::TlsTelnet => "tls.telnet",
            Self::TlsWeb => "tls.web",
            Self::Metrics => "net.metrics",
        }
    }

    pub fn has_tls(self) -> bool {
        matches!(self, Self::TlsTelnet | Self::TlsWeb)
    }

    pub fn cannot_listen(self, address: SocketAddr, error: &io::Error) -> String {
        let key = self.key();
        match error.kind() {
            io::ErrorKind::AddrInUse => format!(
                "cannot listen on {address}: the port is already in use; \
                 stop what uses it, or set `{key}` to another"
            ),
            _ => format!("cannot listen on {address}: {error}; set `{key}` to another address"),
        }
    }
}

/// A connection of which nothing has been read.
pub struct Arrival {
    pub stream: Stream,
    pub peer: IpAddr,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SavedArrival {
    pub port: PortKind,
    pub stream: SavedStream,
    pub peer: IpAddr,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SavedPort {
    pub kind: PortKind,
    /// As the config has it, which may be with port 0.
    pub configured: SocketAddr,
    pub address: SocketAddr,
    pub descriptor: RawFd,
}

pub struct Port {
    pub kind: PortKind,
    pub address: SocketAddr,
    configured: SocketAddr,
    listener: TcpListener,
    /// For a port with TLS.
    pub(super) relay: Option<Rc<Relay>>,
    /// From before a handover.
    waiting: RefCell<VecDeque<Arrival>>,
}

/// `shares` lets it overlap a listener that has `SO_REUSEPORT` too.
pub fn bind(address: SocketAddr, shares: bool) -> io::Result<TcpSocket> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.set_reuseport(shares)?;
    socket.bind(address)?;
    Ok(socket)
}

impl Port {
    /// Connections wait in the backlog until the world is ready. `shares` is as for [`bind`].
    pub fn listen(kind: PortKind, address: SocketAddr, shares: bool) -> io::Result<Self> {
        let listener = bind(address, shares)?.listen(BACKLOG)?;
        sockopt::set_socket_reuseport(&listener, false)?;
        Self::new(kind, address, listener)
    }

    pub fn restore(kind: PortKind, configured: SocketAddr, socket: OwnedFd) -> io::Result<Self> {
        Self::new(kind, configured, TcpListener::from_std(socket.into())?)
    }

    fn new(kind: PortKind, configured: SocketAddr, listener: TcpListener) -> io::Result<Self> {
        let address = listener.local_addr()?;
        // Telnet's Synch sends one of its two bytes as urgent. Taken out of the stream, it would leave
        // the other in the next line. Connections inherit this, and so have it from their first byte.
        sockopt::set_socket_oobinline(&listener, kind == PortKind::Telnet)?;
        Ok(Self { kind, address, configured, listener, relay: None, waiting: RefCell::default() })
    }

    pub fn save(&self) -> SavedPort {
        let Self { kind, configured, address, .. } = *self;
        SavedPort { kind, configured, address, descriptor: self.listener.as_raw_fd() }
    }

    /// It is accepted before any other.
    pub fn push(&self, arrival: Arrival) {
        self.waiting.borrow_mut().push_back(arrival);
    }

    /// Takes those who wait at the address that this port has moved from.
    pub fn take_backlog(&self, old: &std::net::TcpListener, config: &Config) {
        while let Ok((stream, peer)) = old.accept() {
            let stream = stream.set_nonblocking(true).and_then(|()| TcpStream::from_std(stream));
            stream.into_iter().for_each(|stream| self.push(arrival(stream, peer, config)));
        }
    }

    /// `config` is asked for the one in force. Safe to cancel.
    pub async fn accept<C: AsRef<Config>>(&self, config: impl Fn() -> C) -> Arrival {
        if let Some(arrival) = self.waiting.borrow_mut().pop_front() {
            return arrival;
        }
        loop {
            match self.listener.accept().await {
                Ok((stream, peer)) => return arrival(stream, peer, config().as_ref()),
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    // Usually out of descriptors, which trying again at once would not mend.
                    tracing::warn!("cannot accept a connection on {}: {error}", self.address);
                    sleep(Duration::from_millis(250)).await;
                }
            }
        }
    }

    /// The connection in the clear. If it has TLS still, the relay takes it from here on.
    pub async fn decrypt(&self, Arrival { stream, peer }: Arrival) -> Option<Arrival> {
        let stream = match (&self.relay, stream) {
            (Some(relay), Stream::Direct(stream)) => {
                let relayed = relay.open(stream, peer).await;
                let complain = |error: &_| tracing::warn!("cannot start TLS for {peer}: {error}");
                Stream::Relayed(relayed.inspect_err(complain).ok()?)
            }
            (_, stream) => stream,
        };
        Some(Arrival { stream, peer })
    }
}

fn arrival(stream: TcpStream, peer: SocketAddr, config: &Config) -> Arrival {
    if let Err(error) = tune(&stream, config) {
        tracing::debug!("cannot set the socket options of {peer}: {error}");
    }
    Arrival { stream: Stream::Direct(stream), peer: peer.ip().to_canonical() }
}

fn tune(stream: &TcpStream, config: &Config) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let Some(quiet) = period(config.net.keepalive_seconds) else { return Ok(()) };
    // The kernel counts in whole seconds.
    let quiet = quiet.max(Duration::from_secs(5));
    sockopt::set_socket_keepalive(stream, true)?;
    sockopt::set_tcp_keepidle(stream, quiet)?;
    sockopt::set_tcp_keepintvl(stream, quiet / 3)?;
    // Unacknowledged output stops the probes, and would be sent again for a quarter of an hour.
    Ok(sockopt::set_tcp_user_timeout(stream, 3 * quiet.as_millis() as u32)?)
}
