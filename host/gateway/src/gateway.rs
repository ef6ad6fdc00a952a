//! What the tasks of a running gateway share.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    rc::Rc,
};

use mudhost_config::Config;
use mudhost_wire::SessionId;
use tokio::sync::Notify;

use crate::{accounts::Clerk, connection::Connection, limits::Addresses, switchboard::Switchboard};

pub struct Gateway {
    pub config: Config,
    pub clerk: Clerk,
    pub addresses: RefCell<Addresses>,
    pub switchboard: RefCell<Switchboard>,
    /// Logged in or not.
    connections: RefCell<HashMap<SessionId, Rc<Connection>>>,
    last_session: Cell<u64>,
    connection_gone: Notify,
}

impl Gateway {
    pub fn new(config: Config, clerk: Clerk) -> Rc<Self> {
        Rc::new(Self {
            addresses: Addresses::new(&config.limits).into(),
            config,
            clerk,
            switchboard: RefCell::default(),
            connections: RefCell::default(),
            last_session: Cell::new(0),
            connection_gone: Notify::new(),
        })
    }

    pub fn open_connection(&self) -> (SessionId, Rc<Connection>) {
        self.last_session.update(|last| last + 1);
        let session = SessionId(self.last_session.get());
        let connection = Rc::new(Connection::new(self.config.limits.commands_per_second));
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
