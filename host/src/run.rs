//! `mudhost run`.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

use mudhost_config::{Config, Folder};
use mudhost_gateway::Opened;

use crate::{Result, logging, output::say};

pub fn run(folder: &Folder, config: Config) -> Result<()> {
    run_then(folder, config, || {})
}

/// `on_open` runs once the game accepts players.
pub fn run_then(folder: &Folder, config: Config, on_open: impl FnOnce()) -> Result<()> {
    let _flush = logging::init_queued(&config)?;
    let name = config.game.name.clone();
    Ok(mudhost_gateway::run(folder, config, |opened| {
        announce(&name, opened);
        on_open();
    })?)
}

fn announce(name: &str, Opened { telnet, web, has_admin }: Opened) {
    let (telnet, web) = (reachable(telnet), reachable(web));
    say(format_args!("{name} is running. Ctrl-C stops it."));
    say(format_args!("  Play: telnet {} {}", telnet.ip(), telnet.port()));
    say(format_args!("  Web:  http://{web}/"));
    if !has_admin {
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
