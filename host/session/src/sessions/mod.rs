//! The state machine: its state, its one way in, and what can be asked of it.

mod charges;
mod dialogues;
mod lines;
mod panics;
mod players;
mod routing;
mod sockets;
mod staff;
mod telnet;
mod tools;
mod web;

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
    time::SystemTime,
    vec::Drain,
};

use foldhash::HashMap;
use mudhost_accounts::Account;
use mudhost_config::Config;
use mudhost_language::{Catalogue, Locales, text};
use mudhost_terminal::telnet::mssp::TelnetPorts;
use mudhost_wire::{AccountId, SessionId};
use serde::{Deserialize, Serialize};
pub use sockets::HANDSHAKE_LIMIT;
pub use web::MAX_FRAME_BYTES;

use self::{charges::Debts, routing::PendingInputs};
use crate::{
    backlog::Backlog,
    connection::{Client, Connections},
    event::{Effect, Event},
    limits::AddressLimits,
    socket::{Socket, SocketId},
    time::Uptime,
    timers::{Timer, Timers},
};

/// A shout to a thousand is a thousand writes. They are made this many at a time, so that answers
/// go between them.
const DEFERRED_WRITES_AT_ONCE: usize = 16;

/// All clients, and the inputs that the world has yet to answer.
#[derive(Serialize, Deserialize)]
pub struct Sessions {
    #[serde(skip)]
    pub(crate) config: Config,
    /// It is empty after a handover, until the config follows.
    #[serde(skip)]
    pub(crate) catalogue: Arc<Catalogue>,
    /// The `game.prompt` that players have been given.
    usual_prompt: String,
    started: SystemTime,
    #[serde(default)]
    ports: TelnetPorts,
    /// The time of the last event.
    now: Uptime,
    timers: Timers,
    counters: Counters,
    addresses: AddressLimits,
    sockets: HashMap<SocketId, Socket>,
    last_socket: u64,
    connections: Connections,
    playing: HashMap<AccountId, SessionId>,
    tools: BTreeMap<SessionId, Account>,
    /// The web sessions that can be resumed. Clients choose what is looked up, hence SipHash.
    tokens: std::collections::HashMap<String, SessionId>,
    /// Sessions that are gone, for as long as the world may still address them.
    departed: HashMap<SessionId, AccountId>,
    /// What characters without a connection were told.
    missed: HashMap<AccountId, Backlog>,
    /// Sessions with output that nobody is waiting for.
    deferred: VecDeque<SessionId>,
    debts: Debts,
    inputs: PendingInputs,
    /// Empty between events.
    #[serde(skip)]
    effects: Vec<Effect>,
}

/// Totals since the gateway started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counters {
    pub logins: u64,
    /// Refused for a password or a ban.
    pub failed_logins: u64,
    /// Lines and actions from players.
    pub lines: u64,
}

/// It serves until the world host has sent the owner's files.
fn built_in_catalogue(config: &Config) -> Arc<Catalogue> {
    Catalogue::of_host(Locales::of(&config.game.language)).into()
}

impl Sessions {
    pub fn new(config: Config, started: SystemTime) -> Self {
        Self {
            addresses: AddressLimits::new(&config.limits),
            usual_prompt: config.game.prompt.clone(),
            catalogue: built_in_catalogue(&config),
            config,
            started,
            ports: TelnetPorts::default(),
            now: Uptime::ZERO,
            timers: Timers::default(),
            counters: Counters::default(),
            sockets: HashMap::default(),
            last_socket: 0,
            connections: Connections::default(),
            playing: HashMap::default(),
            tools: BTreeMap::new(),
            tokens: Default::default(),
            departed: HashMap::default(),
            missed: HashMap::default(),
            deferred: VecDeque::new(),
            debts: Debts::default(),
            inputs: PendingInputs::default(),
            effects: Vec::new(),
        }
    }

    /// The only way to change the state. `now` must never go back.
    pub fn handle(&mut self, now: Uptime, event: Event) -> Drain<'_, Effect> {
        self.now = now;
        let had_deferred = self.has_deferred();
        self.isolate(event.socket(), |this| this.dispatch(event));
        while let Some(id) = self.connections.pop_changed() {
            self.isolate(None, |this| this.run_lines(id));
            self.isolate(None, |this| this.wake_or_remove(id));
        }
        if !had_deferred && self.has_deferred() {
            self.effects.push(Effect::OutputDeferred);
        }
        self.effects.drain(..)
    }

    fn dispatch(&mut self, event: Event) {
        match event {
            Event::TelnetAccepted { peer } => self.accept_telnet(peer),
            Event::TelnetReady { socket, assets } => self.start_telnet(socket, assets),
            Event::Received { socket, bytes } => self.receive(socket, bytes),
            Event::ReadEnded { socket, was_reset } => self.end_input(socket, was_reset),
            Event::WriteFailed(socket) => self.discard_output(socket),
            Event::WebSocketOpened { peer, token } => self.accept_websocket(peer, token),
            Event::Frame { socket, json } => self.receive_frame(socket, json),
            Event::BadFrame { socket, reason } => self.refuse_frame(socket, &reason),
            Event::PingSent(socket) => self.with_socket(socket, |it| it.owes_ping = false),
            Event::Render(socket) => self.render(socket),
            Event::Sent { socket, bytes } => self.with_socket(socket, |it| it.mark_sent(bytes)),
            Event::WriteBlocked(socket) => self.drop_if_stalled(socket),
            Event::Closed(socket) => self.remove_socket(socket),
            Event::WorldReady => self.resend_to_world(),
            Event::WorldSuspended => self.inputs.has_world = false,
            Event::WorldOutput(outputs) => self.deliver(outputs),
            Event::Request(input) => self.request(input, None),
            Event::OrderDone { input, ok, words } => self.answer_order(input, ok, words),
            Event::RestartBegun => self.inputs.begin_restart(),
            Event::RestartDone { ok, words } => self.answer_restarts(ok, words),
            Event::AccountsAnswered { session, reply } => self.accounts_answered(session, reply),
            Event::AccountChanged { account, name, role } => {
                self.update_account(account, name, role)
            }
            Event::Disconnect { account, words } => self.disconnect(account, words),
            Event::ConfigChanged(config) => self.reconfigure(config),
            Event::LocalesChanged(locales) => {
                self.catalogue = Catalogue::new(locales.into(), [], &self.catalogue).into()
            }
            Event::AssetsMoved(url) => self.move_assets(url),
            Event::Listening(ports) => self.ports = ports,
            Event::WebClientChanged => self.tell_pages_of_new_client(),
            Event::Broadcast(words) => self.broadcast(words),
            Event::CloseAll => self.close_all(),
            Event::TimePassed => {
                while let Some(timer) = self.timers.pop_due(self.now) {
                    self.isolate(None, |this| this.fire(timer));
                }
            }
            Event::ReleaseDeferred => {
                for id in self.deferred.drain(..self.deferred.len().min(DEFERRED_WRITES_AT_ONCE)) {
                    if let Some(connection) = self.connections.get_mut(id) {
                        connection.queues.stop_deferring();
                    }
                }
            }
        }
    }

    fn fire(&mut self, timer: Timer) {
        match timer {
            Timer::Hello(socket) => self.refuse_frame(socket, web::HELLO_FIRST),
            Timer::KeepAlive(socket) => self.keep_alive(socket),
            Timer::Login(id) => self.close(id, text!(self.catalogue, "login-too-slow")),
            // A connection that has been changed tries its next line.
            Timer::NextLine(id) => _ = self.connections.get_mut(id),
            Timer::Encoding(socket) => self.stop_awaiting_encoding(socket),
            Timer::Snapshot(id) => self.stop_awaiting_snapshot(id),
            Timer::Detached(id) => self.check_detached(id),
        }
    }

    fn wake_or_remove(&mut self, id: SessionId) {
        let Some(connection) = self.connections.mark_unchanged(id) else { return };
        if matches!(connection.client, Client::Gone) && connection.player().is_none() {
            self.connections.remove(id);
        } else if connection.queues.take_wake() {
            match connection.socket {
                Some(socket) => self.effects.push(Effect::Wake(socket)),
                None => connection.render(None, &self.catalogue),
            }
        }
    }

    fn missed_bytes(&self) -> usize {
        self.config.limits.missed_bytes as usize
    }

    /// When to send [`Event::TimePassed`].
    pub fn next_deadline(&self) -> Option<Uptime> {
        self.timers.next_deadline()
    }

    pub fn has_deferred(&self) -> bool {
        !self.deferred.is_empty()
    }

    pub fn catalogue(&self) -> &Arc<Catalogue> {
        &self.catalogue
    }

    pub fn started(&self) -> SystemTime {
        self.started
    }

    pub fn counters(&self) -> Counters {
        self.counters
    }

    /// Clients, logged in or not.
    pub fn connection_count(&self) -> usize {
        self.connections.values().filter(|it| !matches!(it.client, Client::Gone)).count()
    }
}
