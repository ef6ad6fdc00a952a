//! Routes inputs to the world and its output back, keeping each input until it is answered.

mod charges;
mod news;
mod players;
mod session;
mod staff;
mod tools;

use std::{
    collections::{BTreeMap, VecDeque},
    mem::take,
    rc::Rc,
    time::Instant,
};

use foldhash::HashMap;
use mudhost_terminal::ClientOutput;
use mudhost_wire::{
    AccountId, Input, InputId, Order, Output, SessionId, ToWorld, Update, WorldStatus, encode,
};
use tokio::sync::{Notify, oneshot};

use self::{news::News, session::Session};
use crate::{backlog::Backlog, control::Answer};

#[derive(Default)]
pub struct Switchboard {
    sessions: HashMap<SessionId, Session>,
    playing: HashMap<AccountId, SessionId>,
    tools: BTreeMap<SessionId, tools::Tool>,
    /// Sessions that are gone, for as long as the world may still address them.
    departed: HashMap<SessionId, AccountId>,
    /// What characters without a connection were told.
    missed: HashMap<AccountId, Backlog>,
    pub missed_bytes: usize,
    news: News,
    debts: charges::Debts,
    consoles: HashMap<InputId, Console>,
    status_requests: VecDeque<oneshot::Sender<(u32, WorldStatus)>>,
    /// [`ToWorld::Input`] messages, to be sent again to each new world host.
    unanswered: BTreeMap<InputId, ToWorld>,
    /// Inputs that were `@restart`. They wait for the supervisor, and are not sent again.
    restarts: Vec<(InputId, ToWorld)>,
    /// Inputs that became orders. They wait for [`Switchboard::answer_order`].
    ordered: HashMap<InputId, ToWorld>,
    new_orders: Vec<(InputId, Order)>,
    /// Rung when there is something for [`Switchboard::take_orders`].
    pub order_bell: Rc<Notify>,
    configuring: Option<(ToWorld, oneshot::Sender<Result<(), String>>)>,
    last_input: u64,
    /// The world host that takes inputs, when there is one.
    world_pid: Option<u32>,
    outgoing: Vec<u8>,
    /// Rung when there is something for [`Switchboard::take_outgoing`].
    pub bell: Rc<Notify>,
}

struct Console {
    text: String,
    reply: oneshot::Sender<Answer>,
}

/// The console's side, and what all sides share.
impl Switchboard {
    pub fn new(missed_bytes: usize) -> Self {
        Self { missed_bytes, ..Self::default() }
    }

    pub fn console(&mut self, line: String) -> oneshot::Receiver<Answer> {
        self.ask(Input::Console { line })
    }

    /// For an input that no session waits for.
    pub fn ask(&mut self, input: Input) -> oneshot::Receiver<Answer> {
        let (reply, answer) = oneshot::channel();
        let input = self.submit(input);
        self.consoles.insert(input, Console { text: String::new(), reply });
        answer
    }

    /// Asks for the world host's pid and status.
    pub fn status(&mut self) -> oneshot::Receiver<(u32, WorldStatus)> {
        let (reply, status) = oneshot::channel();
        if self.world_pid.is_none() {
            self.status_requests.retain(|request| !request.is_closed());
        }
        self.status_requests.push_back(reply);
        self.send(&ToWorld::Status);
        status
    }

    fn remove(&mut self, session: SessionId) -> Option<Session> {
        let state = self.sessions.remove(&session)?;
        self.playing.remove(&state.account.id);
        Some(state)
    }

    fn submit(&mut self, input: Input) -> InputId {
        self.last_input += 1;
        let id = InputId(self.last_input);
        let message = ToWorld::Input(id, input);
        self.send(&message);
        self.unanswered.insert(id, message);
        id
    }

    fn send(&mut self, message: &ToWorld) {
        if self.world_pid.is_some() {
            encode(message, &mut self.outgoing);
            self.bell.notify_one();
        }
    }
}

/// The supervisor's side.
impl Switchboard {
    /// A world host is ready: it gets everything that is still unanswered, in order.
    pub fn resume(&mut self, world_pid: u32) {
        self.world_pid = Some(world_pid);
        self.status_requests.retain(|request| !request.is_closed());
        let statuses = self.status_requests.iter().map(|_| &ToWorld::Status);
        let config = self.configuring.iter().map(|(message, _)| message);
        for message in self.unanswered.values().chain(config).chain(statuses) {
            encode(message, &mut self.outgoing);
        }
        for (&id, session) in &self.sessions {
            if !session.away && !session.wanted.is_nothing() {
                encode(&session.watch(id), &mut self.outgoing);
            }
        }
        self.bell.notify_one();
    }

    /// Inputs wait from now on. Returns the frames that had not been taken.
    pub fn suspend(&mut self) -> Vec<u8> {
        self.world_pid = None;
        self.take_outgoing()
    }

    pub fn take_outgoing(&mut self) -> Vec<u8> {
        take(&mut self.outgoing)
    }

    pub fn deliver_status(&mut self, world_pid: u32, status: WorldStatus) {
        if let Some(request) = self.status_requests.pop_front() {
            let _ = request.send((world_pid, status));
        }
    }

    /// Gives each session its part of a batch, and then one prompt.
    pub fn deliver(&mut self, outputs: Vec<Output>) {
        let now = Instant::now();
        let costs = self.assess(&outputs, now);
        let touched: Vec<_> = outputs.into_iter().filter_map(|it| self.route(it)).collect();
        costs.into_iter().for_each(|(account, cost)| self.charge(account, cost, now));
        for id in touched {
            let Some(session) = self.sessions.get_mut(&id) else { continue };
            session.settle();
            if session.lost {
                self.leave(id);
            }
        }
    }

    /// Returns the session that the output touched.
    fn route(&mut self, output: Output) -> Option<SessionId> {
        match output {
            Output::Text { session, text } => match self.departed.get(&session) {
                Some(&account) => self.route(Output::Missed { account, text }),
                None => self.touch(session, |state| state.tell(text)),
            },
            Output::Missed { account, text } => match self.playing.get(&account) {
                Some(&session) => self.touch(session, |state| state.tell(text)),
                None => {
                    let empty = Backlog::new(self.missed_bytes);
                    self.missed.entry(account).or_insert(empty).push(text);
                    None
                }
            },
            Output::Forget { account } => {
                self.missed.remove(&account);
                self.sessions.get_mut(self.playing.get(&account)?)?.unconfirmed.clear();
                None
            }
            Output::Prompt { session, prompt } => self.touch(session, |it| it.prompt = prompt),
            Output::Update { session, update } => {
                let state = self.sessions.get_mut(&session)?;
                state.awaits_snapshot &= !matches!(update, Update::Snapshot { .. });
                state.prepare_for_output(&self.news);
                state.connection.show(ClientOutput::Update(update));
                Some(session)
            }
            Output::Close { session } => {
                self.remove(session)?.connection.close();
                None
            }
            Output::ConsoleText { input, text } => {
                self.consoles.get_mut(&input)?.text += &format!("{text}\n");
                None
            }
            Output::Answer { input, ok } => {
                let id = self.finish(input, ok)?;
                self.touch(id, |state| (state.busy, state.answered) = (false, true))
            }
            Output::Preferences { input, command, args } => {
                let id = self.finish(input, false)?;
                let state = self.sessions.get_mut(&id)?;
                state.busy = false;
                state.connection.push_errand(command, args);
                Some(id)
            }
            Output::Order { input, order } => {
                self.ordered.insert(input, self.unanswered.remove(&input)?);
                self.new_orders.push((input, order));
                self.order_bell.notify_one();
                None
            }
            Output::Restart { input } => {
                self.restarts.push(self.unanswered.remove_entry(&input)?);
                None
            }
        }
    }

    /// Changes a session in a way that calls for a prompt.
    fn touch(&mut self, id: SessionId, change: impl FnOnce(&mut Session)) -> Option<SessionId> {
        let session = self.sessions.get_mut(&id)?;
        session.prepare_for_output(&self.news);
        change(session);
        session.owed_prompt = true;
        Some(id)
    }

    /// Forgets an input that is answered, and returns the session that waits for it.
    fn finish(&mut self, input: InputId, ok: bool) -> Option<SessionId> {
        let message = self.unanswered.remove(&input)?;
        if let Some(Console { text, reply }) = self.consoles.remove(&input) {
            let _ = reply.send(Answer { ok, text });
        }
        match message {
            ToWorld::Input(_, Input::LinkLost { session, .. }) => {
                _ = self.departed.remove(&session)
            }
            ToWorld::Input(_, Input::Arrive { account, .. }) => {
                self.departed.retain(|_, departed| *departed != account);
            }
            _ => {}
        }
        session_of(&message)
    }

    pub fn restart_wanted(&self) -> bool {
        !self.restarts.is_empty()
    }

    /// Answers every admin who is waiting for `@restart`.
    pub fn answer_restarts(&mut self, ok: bool, words: &str) {
        let asked = take(&mut self.restarts);
        self.answer_itself(asked, ok, words);
    }

    fn answer_itself(&mut self, asked: Vec<(InputId, ToWorld)>, ok: bool, words: &str) {
        let mut outputs = Vec::new();
        for (input, message) in asked {
            outputs.push(match session_of(&message) {
                Some(session) => Output::Text { session, text: words.into() },
                None => Output::ConsoleText { input, text: words.into() },
            });
            outputs.push(Output::Answer { input, ok });
            self.unanswered.insert(input, message);
        }
        self.deliver(outputs);
    }
}

/// The session that waits for this message's answer.
fn session_of(message: &ToWorld) -> Option<SessionId> {
    match message {
        ToWorld::Input(
            _,
            Input::Arrive { session, .. }
            | Input::Line { session, .. }
            | Input::Action { session, .. },
        ) => Some(*session),
        _ => None,
    }
}
