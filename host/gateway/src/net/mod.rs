//! Listening ports and their connections, as bytes. It knows nothing of sessions' states.

mod port;
mod ports;
pub mod proxy;
pub mod relay;
mod stream;
mod tls;
pub mod websocket;

use std::{net::SocketAddr, time::Duration};

use mudhost_config::Config;
pub use mudhost_session::HANDSHAKE_LIMIT;
pub use port::{Arrival, Port, PortKind, SavedArrival, SavedPort};
pub use ports::{ListenAddresses, Ports};
pub use stream::{SavedStream, Stream};
pub use tls::{Certificate, Pem};

/// How long a closing connection has to take its last output.
pub const LINGER: Duration = Duration::from_secs(2);

/// Refuses two keys that name one port.
pub fn check_apart(config: &Config) -> Result<(), String> {
    let mut ports: Vec<_> = PortKind::configured(config).collect();
    while let Some((kind, address)) = ports.pop() {
        if let Some((other, _)) = ports.iter().find(|it| it.1 == address && address.port() != 0) {
            let (other, key) = (other.key(), kind.key());
            return Err(format!(
                "`{other}` and `{key}` are both {address}; give each its own port"
            ));
        }
    }
    Ok(())
}

/// One for each port that takes passwords in the clear from other machines, or for having no port.
pub fn warnings(config: &Config) -> Vec<String> {
    if PortKind::configured(config).all(|(kind, _)| kind == PortKind::Metrics) {
        return vec!["every port for players is off, so nobody can connect".into()];
    }
    let warn = |(kind, address): (PortKind, SocketAddr)| {
        let name = match kind {
            _ if address.ip().to_canonical().is_loopback() => return None,
            PortKind::Telnet => "telnet",
            PortKind::Web => "web",
            _ => return None,
        };
        Some(format!(
            "`net.{name}` listens on {address} without TLS, so passwords cross the network in \
             the clear; keep it on 127.0.0.1, and let players in by `tls.{name}`"
        ))
    };
    PortKind::configured(config).filter_map(warn).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_keys_cannot_name_one_port() {
        let mut config = Config::default();
        (config.tls.web, config.tls.telnet) = ("127.0.0.1:0".into(), "127.0.0.1:0".into());
        assert_eq!(check_apart(&config), Ok(()));
        config.net.metrics = config.net.web.clone();
        assert!(check_apart(&config).unwrap_err().starts_with("`net.web` and `net.metrics`"));
    }

    #[test]
    fn only_a_plain_port_beyond_loopback_is_warned_of() {
        let mut config = Config::default();
        config.tls.web = "0.0.0.0:443".into();
        config.net.web = "[::1]:8080".into();
        assert_eq!(warnings(&config), [""; 0]);
        config.net.telnet = "0.0.0.0:4000".into();
        let [warning] = &warnings(&config)[..] else { panic!() };
        assert!(warning.starts_with("`net.telnet` listens on 0.0.0.0:4000 without TLS"));
    }

    #[test]
    fn a_game_without_a_port_is_warned_of() {
        let mut config = Config::default();
        (config.net.telnet, config.net.web) = Default::default();
        assert_eq!(warnings(&config), ["every port for players is off, so nobody can connect"]);
    }
}
