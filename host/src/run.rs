//! `mudhost run`.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

use mudhost_config::Folder;
use mudhost_gateway::{OpenGame, ReloadOptions, control::ListenAddresses};

use crate::{Result, cli::Settings, logging, output::say};

pub fn run(folder: &Folder, settings: &Settings) -> Result<()> {
    run_then(folder, settings, || {})
}

/// `on_open` runs once the game accepts players.
pub fn run_then(folder: &Folder, settings: &Settings, on_open: impl FnOnce()) -> Result<()> {
    let mut flush = None;
    let start_logging = |config: &_| flush = Some(logging::init_queued(config));
    let reloading = ReloadOptions { flags: settings.flags(), on_config: logging::set_level };
    Ok(mudhost_gateway::run(folder, reloading, start_logging, |opened| {
        announce(opened);
        on_open();
    })?)
}

fn announce(opened: OpenGame) {
    let ListenAddresses { telnet, web, tls_telnet, tls_web, metrics } = opened.addresses;
    say(format_args!("{} is running. Ctrl-C stops it.", opened.name));
    if let Some(address) = telnet.map(reachable) {
        say(format_args!("  Play: telnet {} {}", address.ip(), address.port()));
    }
    if let Some(address) = web {
        say(format_args!("  Web:  http://{}/", reachable(address)));
    }
    if let Some(address) = tls_telnet {
        say(format_args!("  TLS:  telnets://{}", reachable(address)));
    }
    if let Some(address) = tls_web {
        say(format_args!("  TLS:  https://{}/", reachable(address)));
    }
    if let Some(address) = metrics {
        say(format_args!("  Metrics: http://{}/metrics", reachable(address)));
    }
    if !opened.has_admin {
        say("There is no admin yet. Make one with: mudhost account create NAME --role admin");
    }
}

/// `0.0.0.0` can be listened on, but is not an address to connect to.
fn reachable(address: SocketAddr) -> SocketAddr {
    match address {
        _ if !address.ip().is_unspecified() => address,
        SocketAddr::V4(_) => (Ipv4Addr::LOCALHOST, address.port()).into(),
        SocketAddr::V6(_) => (Ipv6Addr::LOCALHOST, address.port()).into(),
    }
}
