//! One world host's run, from `Start` until it is gone.

use std::time::{Duration, Instant};

use mudhost_session::Event;
use mudhost_wire::{Death, Start, ToGateway, ToWorld};
use tokio::{
    task::{JoinHandle, spawn_local},
    time::{MissedTickBehavior, interval},
};

use super::{
    Successor, Supervisor,
    binary::Binary,
    watchdog::Watchdog,
    world_host::{HostEvent, WorldHost},
};

/// How long a world host may live on after it has failed or closed its socket.
const EXIT_LIMIT: Duration = Duration::from_secs(2);

pub struct RunOutcome {
    pub death: Death,
    pub was_stopped: bool,
    /// How long it was ready, if it ever was.
    pub served: Option<Duration>,
    /// Its own reason for not starting.
    pub failure: Option<String>,
}

pub struct WorldHostRun<'a> {
    supervisor: &'a mut Supervisor,
    host: WorldHost,
    /// The binary that is adopted if this world host gets ready.
    upgrade: Option<Binary>,
    watchdog: Watchdog,
    ready_at: Option<Instant>,
    is_stopping: bool,
    /// When it is killed for not having exited.
    deadline: Option<Instant>,
    failure: Option<String>,
}

impl<'a> WorldHostRun<'a> {
    pub fn new(supervisor: &'a mut Supervisor, host: WorldHost, upgrade: Option<Binary>) -> Self {
        let limit = Duration::from_secs_f64(supervisor.gateway.config().limits.hang_seconds);
        Self {
            watchdog: Watchdog::new(supervisor.folder.activity(), limit, Instant::now()),
            supervisor,
            host,
            upgrade,
            ready_at: None,
            is_stopping: false,
            deadline: None,
            failure: None,
        }
    }

    pub async fn run(mut self, config: String) -> RunOutcome {
        let Supervisor { gateway, last_row, death, .. } = &*self.supervisor;
        let start = Start { config, last_row: *last_row, death: *death };
        self.host.send(&ToWorld::Start(start));
        let gateway = gateway.clone();
        let mut stop = self.supervisor.stop.clone();
        let mut checks = interval(self.watchdog.interval());
        checks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let death = loop {
            let is_serving = self.ready_at.is_some() && !self.is_stopping;
            if is_serving && gateway.sessions().restart_wanted() {
                self.probe_upgrade();
            }
            tokio::select! {
                biased;
                _ = stop.changed(), if !self.is_stopping => self.stop(),
                _ = checks.tick() => self.check(),
                () = gateway.frames_ready() => self.host.send_frames(&gateway.take_frames()),
                found = probe_result(&mut self.supervisor.upgrade_probe), if is_serving => match found {
                    Ok(successor) => {
                        self.supervisor.successor = Some(successor);
                        self.stop();
                    }
                    Err(why) => self.supervisor.refuse_restart(&why),
                },
                event = self.host.next() => match event {
                    // Its exit can take a second, as the kernel frees every retired library's
                    // file. Dropping it kills it, and its successor need not wait for the rest.
                    HostEvent::Message(ToGateway::Stopped) if self.is_stopping && !*stop.borrow() => {
                        break Death::Exit(0);
                    }
                    HostEvent::Message(message) => self.receive(message),
                    HostEvent::Silent => self.expect_exit(EXIT_LIMIT),
                    HostEvent::Ended(death) => break death,
                },
            }
        };
        gateway.suspend_world();
        let served = self.ready_at.map(|at| at.elapsed());
        RunOutcome { death, was_stopped: self.is_stopping, served, failure: self.failure }
    }

    fn receive(&mut self, message: ToGateway) {
        let gateway = &self.supervisor.gateway;
        match message {
            ToGateway::Batch(batch) => {
                if self.supervisor.last_row.is_some() && batch.row.is_some() {
                    self.supervisor.last_row = batch.row;
                }
                gateway.handle(Event::WorldOutput(batch.outputs));
            }
            ToGateway::Status(status) => gateway.deliver_status(self.host.pid, status),
            ToGateway::Ready { row } => self.ready(row),
            ToGateway::Failed(why) => {
                self.failure = Some(why);
                self.expect_exit(EXIT_LIMIT);
            }
            // Before `Ready` there is nothing to shed, and obeying could go on for ever.
            ToGateway::Replace if self.ready_at.is_none() => {}
            ToGateway::Replace => self.stop(),
            ToGateway::Stopped => {}
            ToGateway::Configured(result) => gateway.deliver_config_result(result),
            ToGateway::Readings(readings) => {
                self.supervisor.gateway.meter.borrow_mut().record(readings)
            }
        }
    }

    fn ready(&mut self, row: u64) {
        let supervisor = &mut *self.supervisor;
        supervisor.last_row = Some(row);
        if self.ready_at.replace(Instant::now()).is_some() || self.is_stopping {
            return;
        }
        supervisor.gateway.resume_world();
        if let Some(binary) = self.upgrade.take() {
            let words = format!("The world host restarted from {}.", binary.path.display());
            tracing::info!("{words}");
            supervisor.gateway.handle(Event::RestartDone { ok: true, words: &words });
            supervisor.binary = binary;
        }
        if let Some(first_ready) = supervisor.first_ready.take() {
            supervisor.deaths_in_a_row = 0;
            let _ = first_ready.send(());
        }
    }

    /// Tries the binary that is installed now, while this world host goes on serving.
    fn probe_upgrade(&mut self) {
        let Supervisor { upgrade_probe, binary, folder, .. } = &mut *self.supervisor;
        upgrade_probe.get_or_insert_with(|| {
            let (path, folder) = (binary.path.clone(), folder.clone());
            spawn_local(async move {
                let binary = Binary::open(path).map_err(|error| error.to_string())?;
                let host = WorldHost::launch(&binary, folder.root()).await?;
                Ok((binary, host))
            })
        });
    }

    fn stop(&mut self) {
        if !std::mem::replace(&mut self.is_stopping, true) {
            self.host.send_frames(&self.supervisor.gateway.suspend_world());
            self.host.send(&ToWorld::Stop);
            self.deadline = Some(Instant::now() + self.watchdog.host_limit());
        }
    }

    fn expect_exit(&mut self, limit: Duration) {
        self.deadline.get_or_insert(Instant::now() + limit);
    }

    fn check(&mut self) {
        let (now, config) = (Instant::now(), self.supervisor.gateway.config());
        self.watchdog.pack_limit = Duration::from_secs_f64(config.limits.hang_seconds);
        let is_overdue = self.deadline.is_some_and(|deadline| now >= deadline);
        if is_overdue || self.watchdog.is_hung(self.ready_at.is_some(), now) {
            self.host.kill_as_hung();
        }
    }
}

/// Waits for ever while no upgrade is being probed. Safe to cancel.
async fn probe_result(
    upgrade_probe: &mut Option<JoinHandle<Result<Successor, String>>>,
) -> Result<Successor, String> {
    let Some(task) = upgrade_probe else { return std::future::pending().await };
    let result = task.await.unwrap_or_else(|error| Err(error.to_string()));
    *upgrade_probe = None;
    result
}
