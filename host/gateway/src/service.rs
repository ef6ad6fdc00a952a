//! The parts of a running gateway, whether it started afresh or took over from another.

use std::rc::Rc;

use mudhost_accounts::Accounts;
use mudhost_config::{Config, Folder};
use tokio::task::JoinSet;

use crate::{
    binary::Binary,
    gateway::Gateway,
    net::{Certificate, PortKind, Ports, relay::Relay},
    supervisor::{Progress, Supervision},
    telnet, web,
};

pub struct Service {
    pub folder: Folder,
    pub binary: Rc<Binary>,
    /// `None` if no port has TLS.
    pub relay: Option<Rc<Relay>>,
    pub ports: Ports,
    pub gateway: Rc<Gateway>,
    pub has_admin: bool,
}

impl Service {
    pub fn start(folder: &Folder, config: Config) -> Result<Self, String> {
        let binary = Rc::new(Binary::own().map_err(cannot_open_binary)?);
        let certificate = Certificate::load(folder, &config.tls)?;
        let relay = certificate.map(|it| Rc::new(Relay::new(binary.clone(), it)));
        let ports = Ports::open(&config, relay.as_ref(), &[])?;
        let accounts = Accounts::open(folder).map_err(|error| error.to_string())?;
        accounts.erase_deleted();
        let has_admin = accounts.has_admin().map_err(|error| error.to_string())?;
        let gateway = Gateway::start(config, accounts).map_err(cannot_start)?;
        Ok(Self { folder: folder.clone(), binary, relay, ports, gateway, has_admin })
    }

    pub fn start_world(&self, progress: Progress, is_on_trial: bool) -> Supervision {
        let Self { gateway, folder, binary, .. } = self;
        Supervision::start(gateway.clone(), folder.clone(), binary.clone(), progress, is_on_trial)
    }

    /// Accepts connections on the ports that `is_wanted`, until `listeners` is dropped.
    pub fn listen(&self, listeners: &mut JoinSet<()>, is_wanted: impl Fn(PortKind) -> bool) {
        for port in self.ports.iter().filter(|port| is_wanted(port.kind)).cloned() {
            let (gateway, folder) = (self.gateway.clone(), self.folder.clone());
            match port.kind {
                PortKind::Telnet | PortKind::TlsTelnet => {
                    listeners.spawn_local(telnet::serve(gateway, port, self.ports.addresses()))
                }
                PortKind::Web | PortKind::TlsWeb => {
                    listeners.spawn_local(web::serve(gateway, port, folder))
                }
                PortKind::Metrics => {
                    listeners.spawn_local(web::serve_metrics(gateway, port, folder))
                }
            };
        }
    }
}

pub fn cannot_start(error: std::io::Error) -> String {
    format!("cannot start the gateway: {error}")
}

pub fn cannot_open_binary(error: std::io::Error) -> String {
    format!("cannot open mudhost's own binary: {error}; is /proc mounted?")
}
