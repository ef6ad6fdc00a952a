//! Keeps a world host running, through crashes and hangs.

mod run;
mod socket;
mod watchdog;
mod world_host;

use std::{rc::Rc, time::Duration};

use mudhost_config::Folder;
use mudhost_wire::Death;
use serde::{Deserialize, Serialize};
use tokio::{
    sync::{oneshot, watch},
    task::{JoinHandle, spawn_local},
    time::sleep,
};

use self::{run::WorldHostRun, world_host::WorldHost};
use crate::{binary::Binary, gateway::Gateway};

/// A world host that served this long was not part of a crash loop.
const STABLE: Duration = Duration::from_secs(5);
/// Each death before the first `Ready` may set a pack aside, so several are allowed.
const FIRST_START_TRIES: u32 = 10;

/// What the gateway wants of the world host.
#[derive(Clone, Copy, PartialEq)]
pub enum Wish {
    Run,
    /// Stop, as another is about to start.
    Replace,
    Stop,
}

/// What the next world host is told of those before it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Progress {
    last_row: Option<u64>,
    death: Option<Death>,
}

/// A supervisor at work.
pub struct Supervision {
    wish: watch::Sender<Wish>,
    first_ready: oneshot::Receiver<()>,
    task: JoinHandle<Result<Progress, String>>,
    outcome: Option<Result<Progress, String>>,
}

impl Supervision {
    /// While `is_on_trial`, the old binary can take the game back, so the world host gets one try.
    pub fn start(
        gateway: Rc<Gateway>,
        folder: Folder,
        binary: Rc<Binary>,
        progress: Progress,
        is_on_trial: bool,
    ) -> Self {
        let ((wish, wished), (ready, first_ready)) =
            (watch::channel(Wish::Run), oneshot::channel());
        let supervisor = Supervisor {
            gateway,
            folder,
            binary,
            progress,
            is_on_trial,
            deaths_in_a_row: 0,
            first_ready: Some(ready),
            wish: wished,
        };
        Self { wish, first_ready, task: spawn_local(supervisor.run()), outcome: None }
    }

    /// Waits for the first world host to be ready. Call it once.
    pub async fn ready(&mut self) -> Result<(), String> {
        match (&mut self.first_ready).await {
            Ok(()) => Ok(()),
            Err(_) => self.ended().await.map(drop),
        }
    }

    pub fn ask(&self, wish: Wish) {
        self.wish.send_replace(wish);
    }

    /// Waits until the world has stopped as it was asked to, or never started. Safe to cancel.
    pub async fn ended(&mut self) -> Result<Progress, String> {
        if let Some(outcome) = &self.outcome {
            return outcome.clone();
        }
        let outcome = (&mut self.task).await;
        let outcome =
            outcome.unwrap_or_else(|error| Err(format!("the supervisor failed: {error}")));
        self.outcome.insert(outcome).clone()
    }
}

struct Supervisor {
    gateway: Rc<Gateway>,
    folder: Folder,
    binary: Rc<Binary>,
    progress: Progress,
    is_on_trial: bool,
    deaths_in_a_row: u32,
    first_ready: Option<oneshot::Sender<()>>,
    wish: watch::Receiver<Wish>,
}

impl Supervisor {
    async fn run(mut self) -> Result<Progress, String> {
        while *self.wish.borrow_and_update() == Wish::Run {
            let host = match WorldHost::launch(&self.binary, self.folder.root()).await {
                Ok(host) => host,
                Err(why) => {
                    self.recover(&format!("cannot start: {why}")).await?;
                    continue;
                }
            };
            let config = toml::to_string(&*self.gateway.config())
                .map_err(|error| format!("cannot pass the config to the world host: {error}"))?;
            let end = WorldHostRun::new(&mut self, host).run(config).await;
            self.gateway.meter.borrow_mut().world_deaths += u64::from(!end.was_stopped);
            self.progress.death = (!end.was_stopped).then_some(end.death);
            if end.served.is_some_and(|served| served >= STABLE) {
                self.deaths_in_a_row = 0;
            }
            match end.failure {
                Some(why) if self.progress.last_row.is_none() => return Err(why),
                _ if end.was_stopped && end.death == Death::Exit(0) => {}
                _ if end.was_stopped => {
                    tracing::warn!("the world host {} while stopping", describe(end.death));
                }
                Some(why) => self.recover(&format!("cannot start: {why}")).await?,
                None => self.recover(&describe(end.death)).await?,
            }
        }
        Ok(self.progress)
    }

    /// Waits before the next try, or gives up on a world that has never been ready.
    async fn recover(&mut self, what: &str) -> Result<(), String> {
        if self.is_on_trial {
            return Err(format!("its world host {what}"));
        }
        self.deaths_in_a_row += 1;
        if self.progress.last_row.is_none() && self.deaths_in_a_row >= FIRST_START_TRIES {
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
            _ = self.wish.wait_for(|&wish| wish != Wish::Run) => {}
        }
        Ok(())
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
