//! Drives the sessions' state machine: gives it events and the time, and carries out its effects.
//!
//! Sockets, the supervisor and staff's operations all use this, and it knows none of them.

mod account_worker;
mod gate;
mod meter;
mod saved;
mod socket;
mod world;

use std::{
    cell::{Ref, RefCell},
    collections::VecDeque,
    io,
    os::fd::RawFd,
    rc::Rc,
    sync::Arc,
    thread::available_parallelism,
    time::{Instant, SystemTime},
};

pub use account_worker::AccountWorker;
use foldhash::HashMap;
pub use gate::{Closure, Pass};
use mudhost_accounts::{AccountRequest, Accounts};
use mudhost_config::Config;
use mudhost_language::Catalogue;
use mudhost_session::{Effect, Event, Sessions, SocketId, Uptime};
use mudhost_wire::SessionId;
pub use saved::{SavedConnections, SavedGateway};
pub use socket::{SavedSocket, SocketHandle, Waiting};
use tokio::{
    sync::{Notify, watch},
    task::{spawn_local, yield_now},
    time::timeout_at,
};

use self::{gate::Gates, meter::Meter, socket::OpenSocket, world::WorldLink};
use crate::net::SavedArrival;

pub struct Gateway {
    pub accounts: AccountWorker,
    pub meter: RefCell<Meter>,
    pub gates: Gates,
    configs: watch::Sender<Arc<Config>>,
    /// The zero of [`Uptime`].
    epoch: Instant,
    state: RefCell<State>,
    wakeups: Wakeups,
}

struct State {
    sessions: Sessions,
    sockets: HashMap<SocketId, OpenSocket>,
    arrivals: HashMap<RawFd, SavedArrival>,
    /// At most one for each session. The worker is given one for each core at a time.
    account_requests: VecDeque<(SessionId, AccountRequest)>,
    world: WorldLink,
    /// When the timers' task wakes by itself.
    next_wakeup: Option<Uptime>,
}

#[derive(Default)]
struct Wakeups {
    earlier_deadline: Notify,
    output_deferred: Notify,
    frames_for_world: Notify,
    new_order: Notify,
    new_account_request: Notify,
    restart_wanted: Notify,
    socket_gone: Notify,
}

impl Gateway {
    /// Call it inside a `LocalSet`, on which it starts its tasks.
    pub fn start(config: Config, accounts: Accounts) -> io::Result<Rc<Self>> {
        let sessions = Sessions::new(config.clone(), SystemTime::now());
        Self::with_sessions(config, accounts, sessions, Uptime::ZERO)
    }

    fn with_sessions(
        config: Config,
        accounts: Accounts,
        sessions: Sessions,
        uptime: Uptime,
    ) -> io::Result<Rc<Self>> {
        let gateway = Rc::new(Self {
            accounts: AccountWorker::start(accounts)?,
            epoch: Instant::now() - uptime,
            gates: Gates::default(),
            meter: RefCell::default(),
            state: RefCell::new(State {
                sessions,
                sockets: HashMap::default(),
                arrivals: HashMap::default(),
                account_requests: VecDeque::new(),
                world: WorldLink::default(),
                next_wakeup: None,
            }),
            configs: watch::Sender::new(config.into()),
            wakeups: Wakeups::default(),
        });
        spawn_local(gateway.clone().run_timers());
        spawn_local(gateway.clone().release_deferred_output());
        for _ in 0..available_parallelism().map_or(1, |cores| cores.get()) {
            spawn_local(gateway.clone().answer_account_requests());
        }
        Ok(gateway)
    }

    pub fn handle(&self, event: Event) {
        let State { sessions, sockets, account_requests, world, next_wakeup, .. } =
            &mut *self.state.borrow_mut();
        for effect in sessions.handle(self.epoch.elapsed(), event) {
            match effect {
                Effect::Wake(socket) => {
                    _ = sockets.get(&socket).inspect(|it| it.wakeup.notify_one())
                }
                Effect::OutputDeferred => self.wakeups.output_deferred.notify_one(),
                Effect::SendToWorld(message) => world.send(&message, &self.wakeups),
                Effect::Answered(input, answer) => world.deliver_answer(input, answer),
                Effect::Order(input, order) => world.queue_order(input, order, &self.wakeups),
                Effect::AskAccounts(session, request) => {
                    account_requests.push_back((session, request));
                    self.wakeups.new_account_request.notify_one();
                }
                Effect::CancelAccountRequest(session) => {
                    account_requests.retain(|it| it.0 != session)
                }
                Effect::RestartWanted => self.wakeups.restart_wanted.notify_one(),
            }
        }
        if let Some(deadline) = sessions.next_deadline()
            && next_wakeup.is_none_or(|at| deadline < at)
        {
            *next_wakeup = Some(deadline);
            self.wakeups.earlier_deadline.notify_one();
        }
    }

    /// Let go of it before any event or wait.
    pub fn sessions(&self) -> Ref<'_, Sessions> {
        Ref::map(self.state.borrow(), |state| &state.sessions)
    }

    /// The one in force. Ask again after any wait.
    pub fn config(&self) -> Arc<Config> {
        self.configs.borrow().clone()
    }

    /// The config in force, for code that must be `Send`.
    pub fn watch_config(&self) -> watch::Receiver<Arc<Config>> {
        self.configs.subscribe()
    }

    /// The messages of the host and the web client. Ask again after any wait.
    pub fn catalogue(&self) -> Arc<Catalogue> {
        self.sessions().catalogue().clone()
    }

    pub fn reconfigure(&self, config: Config) {
        self.handle(Event::ConfigChanged(&config));
        self.configs.send_replace(config.into());
    }

    /// Closes every connection, and waits while they take their last output.
    pub async fn close_connections(&self) {
        self.handle(Event::CloseAll);
        while self.sessions().has_sockets() {
            self.wakeups.socket_gone.notified().await;
        }
    }

    async fn answer_account_requests(self: Rc<Self>) {
        loop {
            let pass = self.gates.account_requests.enter().await;
            let Some((session, request)) = self.state.borrow_mut().account_requests.pop_front()
            else {
                drop(pass);
                self.wakeups.new_account_request.notified().await;
                continue;
            };
            let reply = self.accounts.answer(request).await;
            self.handle(Event::AccountsAnswered { session, reply });
        }
    }

    async fn run_timers(self: Rc<Self>) {
        loop {
            self.handle(Event::TimePassed);
            let deadline = self.sessions().next_deadline();
            self.state.borrow_mut().next_wakeup = deadline;
            let earlier = self.wakeups.earlier_deadline.notified();
            match deadline {
                Some(deadline) => _ = timeout_at((self.epoch + deadline).into(), earlier).await,
                None => earlier.await,
            }
        }
    }

    async fn release_deferred_output(self: Rc<Self>) {
        loop {
            self.wakeups.output_deferred.notified().await;
            self.handle(Event::ReleaseDeferred);
            while self.sessions().has_deferred() {
                yield_now().await;
                self.handle(Event::ReleaseDeferred);
            }
        }
    }
}
