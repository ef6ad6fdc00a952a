//! What the tasks of a running gateway share.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    net::IpAddr,
    rc::Rc,
    sync::Arc,
    time::SystemTime,
};

use mudhost_config::Config;
use mudhost_wire::SessionId;
use tokio::sync::{Notify, watch};

use crate::{
    account_worker::AccountWorker, connection::Connection, limits::Addresses, operations::Meter,
    switchboard::Switchboard, web::Tokens,
};

pub const TOO_MANY_CONNECTIONS: &str = "Too many connections from your address. Try again later.";

pub struct Gateway {
    pub configs: watch::Sender<Arc<Config>>,
    pub meter: RefCell<Meter>,
    pub accounts: AccountWorker,
    pub addresses: RefCell<Addresses>,
    pub switchboard: RefCell<Switchboard>,
    pub tokens: RefCell<Tokens>,
    pub started: SystemTime,
    /// Logged in or not.
    connections: RefCell<HashMap<SessionId, Rc<Connection>>>,
    last_session: Cell<u64>,
    connection_gone: Notify,
}

impl Gateway {
    pub fn new(config: Config, accounts: AccountWorker) -> Rc<Self> {
        Rc::new(Self {
            addresses: Addresses::new(&config.limits).into(),
            switchboard: Switchboard::new(config.limits.missed_bytes as usize).into(),
            configs: watch::Sender::new(config.into()),
            meter: RefCell::default(),
            accounts,
            tokens: RefCell::default(),
            started: SystemTime::now(),
            connections: RefCell::default(),
            last_session: Cell::new(0),
            connection_gone: Notify::new(),
        })
    }

    /// The one in force. Ask again after any wait.
    pub fn config(&self) -> Arc<Config> {
        self.configs.borrow().clone()
    }

    pub fn reconfigure(&self, config: Config) {
        self.addresses.borrow_mut().set_limits(&config.limits);
        self.switchboard.borrow_mut().missed_bytes = config.limits.missed_bytes as usize;
        let is_new_prompt = config.game.prompt != self.config().game.prompt;
        for (&session, connection) in self.connections.borrow().iter() {
            connection.set_pace(config.limits.commands_per_second);
            if is_new_prompt && self.switchboard.borrow().is_playing(session) {
                connection.choose(connection.settings(), &config.game.prompt);
                self.switchboard.borrow_mut().watch(session);
            }
        }
        self.configs.send_replace(config.into());
    }

    pub fn connection_count(&self) -> usize {
        self.connections.borrow().len()
    }

    /// `None` if the address has too many connections.
    pub fn seat(self: &Rc<Self>, peer: IpAddr) -> Option<Seat> {
        if self.addresses.borrow_mut().connect(peer) {
            return Some(Seat { gateway: self.clone(), peer });
        }
        tracing::debug!("refused {peer}: over limits.connections_per_address");
        None
    }

    pub fn open_connection(&self) -> (SessionId, Rc<Connection>) {
        self.last_session.update(|last| last + 1);
        let session = SessionId(self.last_session.get());
        let connection = Rc::new(Connection::new(self.config().limits.commands_per_second));
        self.connections.borrow_mut().insert(session, connection.clone());
        (session, connection)
    }

    pub fn forget_connection(&self, session: SessionId) {
        self.connections.borrow_mut().remove(&session);
        self.connection_gone.notify_one();
    }

    pub fn tell_everybody(&self, words: &str) {
        self.connections.borrow().values().for_each(|connection| connection.say(words));
    }

    /// Closes every connection, and waits while they take their last output.
    pub async fn close_connections(&self) {
        self.connections.borrow().values().for_each(|connection| connection.close());
        while !self.connections.borrow().is_empty() {
            self.connection_gone.notified().await;
        }
    }
}

/// Counts against `limits.connections_per_address` until it is dropped.
pub struct Seat {
    gateway: Rc<Gateway>,
    peer: IpAddr,
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.gateway.addresses.borrow_mut().disconnect(self.peer);
    }
}
