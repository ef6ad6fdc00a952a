//! One world host's run, from `Start` until it is gone.

use std::time::{Duration, Instant};

use mudhost_session::Event;
use mudhost_wire::{Death, Start, ToGateway, ToWorld};
use tokio::time::{MissedTickBehavior, interval};

use super::{
    Progress, Supervisor, Wish,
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
    watchdog: Watchdog,
    ready_at: Option<Instant>,
    is_stopping: bool,
    /// When it is killed for not having exited.
    deadline: Option<Instant>,
    failure: Option<String>,
}

impl<'a> WorldHostRun<'a> {
    pub(super) fn new(supervisor: &'a mut Supervisor, host: WorldHost) -> Self {
        let limit = Duration::from_secs_f64(supervisor.gateway.config().limits.hang_seconds);
        Self {
            watchdog: Watchdog::new(supervisor.folder.activity(), limit, Instant::now()),
            supervisor,
            host,
            ready_at: None,
            is_stopping: false,
            deadline: None,
            failure: None,
        }
    }

    pub async fn run(mut self, config: String) -> RunOutcome {
        let Progress { last_row, death } = self.supervisor.progress;
        let start = Start { config, last_row, death };
        self.host.send(&ToWorld::Start(start));
        let gateway = self.supervisor.gateway.clone();
        let mut wish = self.supervisor.wish.clone();
        let mut checks = interval(self.watchdog.interval());
        checks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let death = loop {
            tokio::select! {
                biased;
                _ = wish.changed(), if !self.is_stopping => self.stop(),
                _ = checks.tick() => self.check(),
                () = gateway.frames_ready() => self.host.send_frames(&gateway.take_frames()),
                event = self.host.next() => match event {
                    // Its exit can take a second, as the kernel frees every retired library's
                    // file. Dropping it kills it, and its successor need not wait for the rest.
                    HostEvent::Message(ToGateway::Stopped) if self.is_stopping && *wish.borrow() != Wish::Stop => {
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
                let progress = &mut self.supervisor.progress;
                if progress.last_row.is_some() && batch.row.is_some() {
                    progress.last_row = batch.row;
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
            ToGateway::Locales(locales) => gateway.handle(Event::LocalesChanged(locales)),
            ToGateway::Configured(result) => gateway.deliver_config_result(result),
            ToGateway::Checkpointed => gateway.end_checkpoint_wait(),
            ToGateway::Readings(readings) => {
                self.supervisor.gateway.meter.borrow_mut().record(readings)
            }
        }
    }

    fn ready(&mut self, row: u64) {
        let supervisor = &mut *self.supervisor;
        supervisor.progress.last_row = Some(row);
        if self.ready_at.replace(Instant::now()).is_some() || self.is_stopping {
            return;
        }
        supervisor.gateway.resume_world();
        if let Some(first_ready) = supervisor.first_ready.take() {
            (supervisor.deaths_in_a_row, supervisor.is_on_trial) = (0, false);
            let _ = first_ready.send(());
        }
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
