//! Start-up, handovers and shut-down.

use std::{
    fs::File,
    io,
    os::fd::AsRawFd,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    rc::Rc,
    time::Duration,
};

use mudhost_config::{Config, Folder, misnamed, state};
use mudhost_language::text;
use mudhost_session::Event;
use tokio::{
    signal::unix::{Signal, SignalKind, signal},
    task::{JoinSet, LocalSet, yield_now},
    time::timeout,
};

use crate::{
    control,
    handover::{self, Launch, Predecessor, Restarter, Takeover},
    net::{self, Certificate, ListenAddresses, PortKind},
    operations::{Operations, ReloadOptions},
    platform,
    service::{Service, cannot_start},
    supervisor::{Progress, Supervision, Wish},
    systemd,
};

/// A game that has begun to accept players.
#[derive(Clone, Debug)]
pub struct OpenGame {
    pub name: String,
    pub addresses: ListenAddresses,
    pub has_admin: bool,
}

/// Validates what `run` would read before it listens. Returns the warnings that it would log.
pub fn check(folder: &Folder, config: &Config) -> Result<Vec<String>, String> {
    net::check_apart(config)?;
    Certificate::load(folder, &config.tls).map(|_| warnings(folder, config))
}

fn warnings(folder: &Folder, config: &Config) -> Vec<String> {
    [net::warnings(config), misnamed::warnings(folder)].concat()
}

/// Runs the game until SIGTERM or SIGINT. The error is one line for the game's owner.
///
/// Call it on the main thread of a binary with the subcommands `world-host` and `tls-relay`.
/// `@restart` runs the new binary with the same arguments, and they must lead here again.
pub fn run(
    folder: &Folder,
    reloading: ReloadOptions,
    start_logging: impl FnOnce(&Config),
    on_open: impl FnOnce(OpenGame),
) -> Result<(), String> {
    let mut predecessor = match Launch::of_this_process() {
        None => None,
        Some(Launch::Trial) => return handover::answer_trial(folder, &reloading.flags),
        Some(Launch::Takeover { snapshot, failure, .. }) => {
            Some(Predecessor::adopt(snapshot, failure)?)
        }
    };
    let run = || run_gateway(folder, &mut predecessor, reloading, start_logging, on_open);
    // The predecessor is still there if the takeover has not been completed.
    match (catch_unwind(AssertUnwindSafe(run)), predecessor) {
        (Ok(Err(why)), Some(predecessor)) => Err(predecessor.give_back(why)),
        (Err(_), Some(predecessor)) => {
            Err(predecessor.give_back("it panicked; see the log".into()))
        }
        (outcome, _) => outcome.unwrap_or_else(|panic| resume_unwind(panic)),
    }
}

fn run_gateway(
    folder: &Folder,
    predecessor: &mut Option<Predecessor>,
    reloading: ReloadOptions,
    start_logging: impl FnOnce(&Config),
    on_open: impl FnOnce(OpenGame),
) -> Result<(), String> {
    let snapshot = predecessor.as_ref().map(Predecessor::read_snapshot).transpose()?;
    let config = match (&*predecessor, &snapshot) {
        (Some(it), Some(snapshot)) if it.failure.is_some() => snapshot.old_config()?,
        _ => Config::load(folder, &reloading.flags)?,
    };
    start_logging(&config);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(cannot_start)?;
    let (signals, hangup) = runtime.block_on(async { catch_signals() }).map_err(cannot_start)?;
    platform::raise_descriptor_limit();
    // Declared before the tasks, so it outlives the control socket, whose file they remove.
    let lock = predecessor.as_ref().map_or_else(|| state::lock(folder), Predecessor::lock)?;
    LocalSet::new().block_on(&runtime, async {
        let warnings = warnings(folder, &config);
        let (service, takeover) = match predecessor.as_ref().zip(snapshot) {
            Some((predecessor, snapshot)) => Takeover::begin(folder, config, predecessor, snapshot)
                .map(|(service, takeover)| (service, Some(takeover)))?,
            None => (Service::start(folder, config)?, None),
        };
        warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
        let world = match &takeover {
            Some(takeover) => service.start_world(takeover.progress(), takeover.can_be_undone()),
            None => service.start_world(Progress::default(), false),
        };
        let mut game = Game { service, world, signals, listeners: JoinSet::new() };
        if let Some(control) = game.open(takeover, predecessor).await? {
            let Service { gateway, binary, ports, has_admin, .. } = &game.service;
            let (operations, _tasks) = Operations::start(
                gateway.clone(),
                folder.clone(),
                reloading,
                binary.path.clone(),
                hangup,
            );
            let name = gateway.config().game.name.clone();
            on_open(OpenGame { name, addresses: ports.addresses(), has_admin: *has_admin });
            game.serve(&lock, &control, &operations).await?;
            return game.shut_down().await;
        }
        game.shut_down().await
    })
}

struct StopSignals([Signal; 2]);

impl StopSignals {
    async fn next(&mut self) {
        let [terminate, interrupt] = &mut self.0;
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    }
}

/// Also returns SIGHUP.
fn catch_signals() -> io::Result<(StopSignals, Signal)> {
    // Caught, this signal turns a write past the file-size limit into an ordinary error.
    let _caught = signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?;
    let stops = StopSignals([signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?]);
    let hangup = signal(SignalKind::hangup())?;
    platform::defer_signals(false);
    Ok((stops, hangup))
}

struct Game {
    service: Service,
    world: Supervision,
    signals: StopSignals,
    listeners: JoinSet<()>,
}

impl Game {
    /// Waits for the world, and lets players in. `None` if a signal came first.
    async fn open(
        &mut self,
        takeover: Option<Takeover>,
        predecessor: &mut Option<Predecessor>,
    ) -> Result<Option<Rc<control::Server>>, String> {
        // From the start, so that `/health` can say that the world is not ready.
        let is_fresh = takeover.is_none();
        let is_early = |kind| is_fresh && kind == PortKind::Metrics;
        self.service.listen(&mut self.listeners, is_early);
        let (control, is_stopped) = match takeover {
            None => {
                let Service { gateway, folder, ports, .. } = &self.service;
                let listener = control::Server::bind(folder)?;
                let control =
                    control::Server::start(gateway.clone(), folder, listener, ports.addresses());
                (control, !self.wait_for_world().await?)
            }
            Some(takeover) => {
                let is_stopped = takeover.can_be_undone() && !self.wait_for_world().await?;
                let predecessor = predecessor.take().expect("a takeover has a predecessor");
                (takeover.complete(&self.service, predecessor), is_stopped)
            }
        };
        if is_stopped {
            return Ok(None);
        }
        self.service.listen(&mut self.listeners, |kind| !is_early(kind));
        Ok(Some(control))
    }

    /// False if a signal came first.
    async fn wait_for_world(&mut self) -> Result<bool, String> {
        tokio::select! {
            biased;
            () = self.signals.next() => Ok(false),
            ready = self.world.ready() => ready.map(|()| true),
        }
    }

    /// Returns on a signal. After a handover it does not return.
    async fn serve(
        &mut self,
        lock: &File,
        control: &control::Server,
        operations: &Operations,
    ) -> Result<(), String> {
        let Self { service, world, signals, .. } = self;
        let restarter = Restarter { service, control, operations, lock: lock.as_raw_fd() };
        loop {
            systemd::ready();
            let successor = tokio::select! {
                biased;
                () = signals.next() => return Ok(()),
                ended = world.ended() => return ended.map(drop),
                successor = restarter.next_successor() => successor,
            };
            systemd::reloading();
            world.ask(Wish::Replace);
            let stop_world = async {
                let progress = world.ended().await?;
                platform::defer_signals(true);
                // A signal that has come already would be lost with this binary.
                yield_now().await;
                control.settle().await;
                Ok::<_, String>(progress)
            };
            let stopped = tokio::select! {
                biased;
                () = signals.next() => None,
                progress = stop_world => Some(progress?),
            };
            stopped.inspect(|&progress| restarter.hand_over(successor, progress));
            platform::defer_signals(false);
            let Some(progress) = stopped else { return Ok(()) };
            *world = service.start_world(progress, false);
        }
    }

    async fn shut_down(&mut self) -> Result<(), String> {
        tracing::info!("shutting down");
        systemd::stopping();
        self.listeners.shutdown().await;
        let words = text!(self.service.gateway.catalogue(), "closed-shutdown").to_string();
        self.service.gateway.handle(Event::Broadcast(&words));
        self.world.ask(Wish::Stop);
        let result = tokio::select! {
            ended = self.world.ended() => ended.map(drop),
            () = self.signals.next() => {
                tracing::warn!("signalled again, so not waiting for the world host");
                Ok(())
            }
        };
        let _ = timeout(Duration::from_secs(1), self.service.gateway.close_connections()).await;
        result
    }
}
