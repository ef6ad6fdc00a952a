//! What every listening port has in common: accepting, socket options and TLS.

pub mod proxy;
mod tls;

use std::{
    io,
    net::{IpAddr, SocketAddr},
    rc::Rc,
    time::Duration,
};

use mudhost_config::Config;
pub use mudhost_session::HANDSHAKE_LIMIT;
use mudhost_session::period;
use rustix::net::sockopt;
pub use tls::Certificate;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpSocket, TcpStream},
    time::{sleep, timeout},
};

use crate::gateway::Gateway;

/// How long a closing connection has to take its last output.
pub const LINGER: Duration = Duration::from_secs(2);

pub trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}
impl<S: AsyncRead + AsyncWrite + Unpin + Send> Stream for S {}

pub struct Port {
    listener: TcpListener,
    pub address: SocketAddr,
    pub certificate: Option<Rc<Certificate>>,
}

impl Port {
    /// Connections wait in the backlog until the world is ready.
    pub fn bind(
        key: &str,
        address: SocketAddr,
        certificate: Option<Rc<Certificate>>,
    ) -> Result<Self, String> {
        let listen = || {
            let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
            socket.set_reuseaddr(true)?;
            socket.bind(address)?;
            let address = socket.local_addr()?;
            Ok(Self { listener: socket.listen(4096)?, address, certificate })
        };
        listen().map_err(|error: io::Error| match error.kind() {
            io::ErrorKind::AddrInUse => format!(
                "cannot listen on {address}: the port is already in use; \
                 stop what uses it, or set `{key}` to another"
            ),
            _ => format!("cannot listen on {address}: {error}; set `{key}` to another address"),
        })
    }

    pub async fn accept(&self, gateway: &Gateway) -> (TcpStream, IpAddr) {
        loop {
            match self.listener.accept().await {
                Ok((stream, peer)) => {
                    if let Err(error) = tune(&stream, &gateway.config()) {
                        tracing::debug!("cannot set the socket options of {peer}: {error}");
                    }
                    return (stream, peer.ip().to_canonical());
                }
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    // Usually out of descriptors, which trying again at once would not mend.
                    tracing::warn!("cannot accept a connection on {}: {error}", self.address);
                    sleep(Duration::from_millis(250)).await;
                }
            }
        }
    }

    /// The stream as it is, or after a TLS handshake if this port has a certificate.
    pub async fn open(&self, stream: TcpStream, peer: IpAddr) -> Option<Box<dyn Stream>> {
        let Some(certificate) = &self.certificate else { return Some(Box::new(stream)) };
        match Box::pin(timeout(HANDSHAKE_LIMIT, certificate.acceptor().accept(stream))).await {
            Ok(Ok(stream)) => return Some(Box::new(stream)),
            Ok(Err(error)) => tracing::debug!("the TLS handshake of {peer} failed: {error}"),
            Err(_) => tracing::debug!("the TLS handshake of {peer} took too long"),
        }
        None
    }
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

/// Refuses two keys that name one port.
pub fn check_apart(config: &Config) -> Result<(), String> {
    let Config { net, tls, .. } = config;
    let optional =
        [("net.metrics", &net.metrics), ("tls.telnet", &tls.telnet), ("tls.web", &tls.web)];
    let mut ports = vec![("net.telnet", net.telnet), ("net.web", net.web)];
    ports.extend(optional.iter().filter_map(|(key, at)| Some((*key, at.parse().ok()?))));
    while let Some((key, address)) = ports.pop() {
        if let Some((other, _)) = ports.iter().find(|it| it.1 == address && address.port() != 0) {
            return Err(format!(
                "`{other}` and `{key}` are both {address}; give each its own port"
            ));
        }
    }
    Ok(())
}

/// One for each port that takes passwords in the clear from other machines.
pub fn warnings(config: &Config) -> Vec<String> {
    let ports = [("telnet", config.net.telnet), ("web", config.net.web)];
    let exposed = ports.iter().filter(|(_, address)| !address.ip().to_canonical().is_loopback());
    let warn = |(name, address): &(&str, SocketAddr)| {
        format!(
            "`net.{name}` listens on {address} without TLS, so passwords cross the network in \
             the clear; keep it on 127.0.0.1, and let players in by `tls.{name}`"
        )
    };
    exposed.map(warn).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_keys_cannot_name_one_port() {
        let mut config = Config::default();
        (config.tls.web, config.tls.telnet) = ("127.0.0.1:0".into(), "127.0.0.1:0".into());
        assert_eq!(check_apart(&config), Ok(()));
        config.net.metrics = config.net.web.to_string();
        assert!(check_apart(&config).unwrap_err().starts_with("`net.web` and `net.metrics`"));
    }

    #[test]
    fn only_a_plain_port_beyond_loopback_is_warned_of() {
        let mut config = Config::default();
        config.tls.web = "0.0.0.0:443".into();
        config.net.web = "[::1]:8080".parse().unwrap();
        assert_eq!(warnings(&config), [""; 0]);
        config.net.telnet = "0.0.0.0:4000".parse().unwrap();
        let [warning] = &warnings(&config)[..] else { panic!() };
        assert!(warning.starts_with("`net.telnet` listens on 0.0.0.0:4000 without TLS"));
    }
}
