//! All of a game's ports, and how they follow a changed config through a handover.

use std::{
    io,
    net::SocketAddr,
    os::fd::{AsFd, OwnedFd},
    rc::Rc,
};

use mudhost_config::Config;
use rustix::net::sockopt::set_socket_reuseport;
use serde::{Deserialize, Serialize};

use super::{
    port::{Port, PortKind, SavedPort, bind},
    relay::Relay,
};

/// Where the game listens. A port that is turned off has no address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ListenAddresses {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub telnet: Option<SocketAddr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub web: Option<SocketAddr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tls_telnet: Option<SocketAddr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tls_web: Option<SocketAddr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metrics: Option<SocketAddr>,
}

impl ListenAddresses {
    /// Where telnet clients fetch packs' assets, if there is an address that they can reach.
    pub fn assets_url(&self, config: &Config) -> Option<String> {
        let own = self.web.filter(|it| !it.ip().is_unspecified()).map(|it| format!("http://{it}"));
        let origin = config.net.web_origins.first().cloned().or(own)?;
        Some(format!("{}/assets/", origin.trim_end_matches('/')))
    }
}

pub struct Ports(Vec<Rc<Port>>);

impl Ports {
    /// `old` are the listeners from before a handover, and are left as they are. One whose address
    /// is still wanted goes on, with whoever waits in its backlog.
    pub fn open(
        config: &Config,
        relay: Option<&Rc<Relay>>,
        old: &[(SavedPort, OwnedFd)],
    ) -> Result<Self, String> {
        let saved: Vec<_> = old.iter().map(|it| it.0).collect();
        let open = |(kind, address)| {
            let port = match Source::of(kind, address, config, &saved) {
                Source::Kept(index) => {
                    old[index].1.try_clone().and_then(|it| Port::restore(kind, address, it))
                }
                Source::Beside(indexes) => {
                    listen_beside(kind, address, indexes.into_iter().map(|index| &old[index].1))
                }
                Source::New => Port::listen(kind, address, false),
            };
            let mut port = port.map_err(|error| kind.cannot_listen(address, &error))?;
            port.relay = relay.filter(|_| kind.has_tls()).cloned();
            Ok(Rc::new(port))
        };
        PortKind::configured(config).map(open).collect::<Result<_, _>>().map(Self)
    }

    /// Finds what [`Ports::open`] would refuse, while another process has the `old` listeners.
    /// It never listens, and so takes nobody's connection.
    pub fn try_out(config: &Config, old: &[SavedPort]) -> Result<(), String> {
        PortKind::configured(config).try_for_each(|(kind, address)| {
            let tried = match Source::of(kind, address, config, old) {
                Source::Kept(_) => return Ok(()),
                Source::Beside(_) => SocketAddr::new(address.ip(), 0),
                Source::New => address,
            };
            bind(tried, false).map(drop).map_err(|error| kind.cannot_listen(address, &error))
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rc<Port>> {
        self.0.iter()
    }

    pub fn get(&self, kind: PortKind) -> Option<&Rc<Port>> {
        self.iter().find(|port| port.kind == kind)
    }

    pub fn addresses(&self) -> ListenAddresses {
        let at = |kind| self.get(kind).map(|port| port.address);
        ListenAddresses {
            telnet: at(PortKind::Telnet),
            web: at(PortKind::Web),
            tls_telnet: at(PortKind::TlsTelnet),
            tls_web: at(PortKind::TlsWeb),
            metrics: at(PortKind::Metrics),
        }
    }

    /// Lets go of the listeners that [`Ports::open`] was given.
    pub fn close_old(&self, old: Vec<(SavedPort, OwnedFd)>, config: &Config) {
        for (saved, listener) in old {
            if self.iter().all(|port| port.address != saved.address)
                && let Some(moved) = self.get(saved.kind)
            {
                moved.take_backlog(&listener.into(), config);
            }
        }
    }
}

/// Where a port's listener comes from. The numbers are places among the old listeners.
#[derive(Debug, PartialEq)]
enum Source {
    Kept(usize),
    /// These are on their way out and have its port number, as when `127.0.0.1:4000` becomes
    /// `0.0.0.0:4000`. They must stay open until the handover is sure to succeed.
    Beside(Vec<usize>),
    New,
}

impl Source {
    fn of(kind: PortKind, address: SocketAddr, config: &Config, old: &[SavedPort]) -> Self {
        let is_named = |it: &SavedPort| PortKind::configured(config).any(|new| new.1 == it.address);
        let serves = |it: &SavedPort, (kind, address)| {
            it.address == address || ((it.kind, it.configured) == (kind, address) && !is_named(it))
        };
        if let Some(index) = old.iter().position(|it| serves(it, (kind, address))) {
            return Self::Kept(index);
        }
        let is_in_the_way = |it: &SavedPort| {
            it.address.port() == address.port()
                && !PortKind::configured(config).any(|new| serves(it, new))
        };
        let indexes: Vec<_> = (0..old.len()).filter(|&index| is_in_the_way(&old[index])).collect();
        if indexes.is_empty() { Self::New } else { Self::Beside(indexes) }
    }
}

fn listen_beside(
    kind: PortKind,
    address: SocketAddr,
    others: impl Iterator<Item = impl AsFd> + Clone,
) -> io::Result<Port> {
    let share = |shares| others.clone().try_for_each(|it| set_socket_reuseport(it, shares));
    share(true)?;
    let port = Port::listen(kind, address, true);
    share(false)?;
    port
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listener_is_kept_for_its_address_whichever_key_names_it() {
        let saved = |kind, configured: &str, address: &str| SavedPort {
            kind,
            configured: configured.parse().unwrap(),
            address: address.parse().unwrap(),
            descriptor: 0,
        };
        let old = [
            saved(PortKind::Telnet, "127.0.0.1:4000", "127.0.0.1:4000"),
            saved(PortKind::Web, "127.0.0.1:0", "127.0.0.1:5000"),
        ];
        for (telnet, web, expected) in [
            ("127.0.0.1:4000", "127.0.0.1:0", [Source::Kept(0), Source::Kept(1)]),
            ("127.0.0.1:5000", "127.0.0.1:4000", [Source::Kept(1), Source::Kept(0)]),
            ("127.0.0.1:5000", "127.0.0.1:0", [Source::Kept(1), Source::New]),
            ("0.0.0.0:4000", "127.0.0.1:6000", [Source::Beside(vec![0]), Source::New]),
            ("127.0.0.1:4000", "0.0.0.0:4000", [Source::Kept(0), Source::New]),
        ] {
            let mut config = Config::default();
            (config.net.telnet, config.net.web) = (telnet.into(), web.into());
            let sources =
                PortKind::configured(&config).map(|it| Source::of(it.0, it.1, &config, &old));
            assert_eq!(sources.collect::<Vec<_>>(), expected, "{telnet} and {web}");
        }
    }
}
