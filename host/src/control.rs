//! `mudhost status` and `mudhost ctl`.

use std::process::ExitCode;

use mudhost_config::Folder;
use mudhost_gateway::control::{self, ListenAddresses, Status};

use crate::{Result, output::say};

pub fn status(folder: &Folder, json: bool) -> Result<()> {
    let status = control::status(folder)?;
    if json {
        say(serde_json::to_string(&status)?);
        return Ok(());
    }
    let Status { addresses, tick, world_pid, players, packs, .. } = status;
    let ListenAddresses { telnet, web, tls_telnet, tls_web, metrics } = addresses;
    for (name, address) in [
        ("telnet", telnet),
        ("web", web),
        ("tls telnet", tls_telnet),
        ("tls web", tls_web),
        ("metrics", metrics),
    ] {
        address.inspect(|address| say(format_args!("{name:10} {address}")));
    }
    say(format_args!("players    {players}\ntick       {tick}\nworld pid  {world_pid}"));
    let width = packs.iter().map(|pack| pack.name.len()).max().unwrap_or(0);
    for pack in packs {
        let (version, build) = (pack.version.as_deref(), pack.build.as_deref());
        let (version, build) = (version.unwrap_or("-"), build.unwrap_or("-"));
        let (name, state) = (pack.name, pack.state);
        say(format_args!("pack       {name:width$}  {version:8}  {build:8.8}  {state}"));
        for line in pack.error.iter().flat_map(|error| error.lines()) {
            say(format_args!("             {line}"));
        }
    }
    Ok(())
}

pub fn ctl(folder: &Folder, line: &str) -> Result<ExitCode> {
    let answer = control::run_line(folder, line)?;
    answer.text.lines().for_each(say);
    Ok(if answer.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
