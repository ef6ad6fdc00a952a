//! Keeps a world host running, through crashes, hangs and upgrades.

mod binary;
mod run;
mod socket;
mod watchdog;
mod world_host;

use std::{path::PathBuf, rc::Rc, time::Duration};

use mudhost_config::Folder;
use mudhost_session::Event;
use mudhost_wire::Death;
use tokio::{
    sync::{oneshot, watch},
    task::JoinHandle,
    time::sleep,
};

use self::{binary::Binary, run::WorldHostRun, world_host::WorldHost};
use crate::gateway::Gateway;

/// A world host that served this long was not part of a crash loop.
const STABLE: Duration = Duration::from_secs(5);
/// Each death before the first `Ready` may set a pack aside, so several are allowed.
const FIRST_START_TRIES: u32 = 10;

/// A world host from the binary that `@restart` found. It has greeted, and waits to be started.
type Successor = (Binary, WorldHost);

pub struct Supervisor {
    gateway: Rc<Gateway>,
    folder: Folder,
    /// The binary of the last world host that was ready.
    binary: Binary,
    last_row: Option<u64>,
    death: Option<Death>,
    deaths_in_a_row: u32,
    upgrade_probe: Option<JoinHandle<Result<Successor, String>>>,
    successor: Option<Successor>,
    first_ready: Option<oneshot::Sender<()>>,
    stop: watch::Receiver<bool>,
}

impl Supervisor {
    pub fn new(
        gateway: Rc<Gateway>,
        folder: Folder,
        first_ready: oneshot::Sender<()>,
        stop: watch::Receiver<bool>,
    ) -> Result<Self, String> {
        Ok(Self {
            binary: Binary::own().map_err(|error| {
                format!("cannot open mudhost's own binary: {error}; is /proc mounted?")
            })?,
            gateway,
            folder,
            last_row: None,
            death: None,
            deaths_in_a_row: 0,
            upgrade_probe: None,
            successor: None,
            first_ready: Some(first_ready),
            stop,
        })
    }

    /// Where the gateway was started from.
    pub fn binary_path(&self) -> PathBuf {
        self.binary.path.clone()
    }

    /// Returns once it is told to stop and the world has stopped, or if the world never starts.
    pub async fn run(mut self) -> Result<(), String> {
        while !*self.stop.borrow() {
            let (host, upgrade) = match self.successor.take() {
                Some((binary, host)) => (Ok(host), Some(binary)),
                None => (WorldHost::launch(&self.binary, self.folder.root()).await, None),
            };
            let is_upgrade = upgrade.is_some();
            let host = match host {
                Ok(host) => host,
                Err(why) => {
                    self.recover(&format!("cannot start: {why}")).await?;
                    continue;
                }
            };
            let config = toml::to_string(&*self.gateway.config())
                .map_err(|error| format!("cannot pass the config to the world host: {error}"))?;
            let end = WorldHostRun::new(&mut self, host, upgrade).run(config).await;
            self.gateway.meter.borrow_mut().world_deaths += u64::from(!end.was_stopped);
            self.death = (!end.was_stopped).then_some(end.death);
            if end.served.is_some_and(|served| served >= STABLE) {
                self.deaths_in_a_row = 0;
            }
            match end.failure {
                Some(why) if self.last_row.is_none() => return Err(why),
                _ if end.was_stopped && end.death == Death::Exit(0) => {}
                _ if end.was_stopped => {
                    tracing::warn!("the world host {} while stopping", describe(end.death));
                }
                why if is_upgrade && end.served.is_none() => {
                    self.refuse_restart(&why.unwrap_or(format!("it {}", describe(end.death))));
                }
                Some(why) => self.recover(&format!("cannot start: {why}")).await?,
                None => self.recover(&describe(end.death)).await?,
            }
        }
        Ok(())
    }

    /// Waits before the next try, or gives up on a world that has never been ready.
    async fn recover(&mut self, what: &str) -> Result<(), String> {
        self.deaths_in_a_row += 1;
        if self.last_row.is_none() && self.deaths_in_a_row >= FIRST_START_TRIES {
            return Err(format!(
                "the world host {what}, on the last of {FIRST_START_TRIES} tries; \
                 see the log above, and run `mudhost check`"
            ));
        }
        let pause = back_off(self.deaths_in_a_row);
        if pause.is_zero() {
            tracing::error!("the world host {what}; starting another");
            return Ok(());
        }
        tracing::error!("the world host {what}; starting another in {pause:?}");
        tokio::select! {
            () = sleep(pause) => {}
            _ = self.stop.wait_for(|&stop| stop) => {}
        }
        Ok(())
    }

    fn refuse_restart(&self, why: &str) {
        let path = self.binary.path.display();
        let words = format!("Cannot restart from {path}: {why}. The old binary goes on.");
        tracing::error!("{words}");
        self.gateway.handle(Event::RestartDone { ok: false, words: &words });
    }
}

fn back_off(deaths_in_a_row: u32) -> Duration {
    match deaths_in_a_row.checked_sub(4) {
        None => Duration::ZERO,
        Some(doublings) => Duration::from_millis((100 << doublings.min(5)).min(3000)),
    }
}

fn describe(death: Death) -> String {
    match death {
        Death::Signal(signal) => format!("was killed by signal {signal}"),
        Death::Exit(code) => format!("exited with status {code}"),
        Death::Hang => "hung".into(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn restarts_are_immediate_and_then_back_off() {
        let pauses = [1, 3, 4, 5, 9, u32::MAX].map(|deaths| super::back_off(deaths).as_millis());
        assert_eq!(pauses, [0, 0, 100, 200, 3000, 3000]);
    }
}
