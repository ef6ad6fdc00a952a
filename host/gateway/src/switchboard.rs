//! Routes inputs to the world and its output back, keeping each input until it is answered.

use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    mem::take,
    rc::Rc,
};

use mudhost_text::Text;
use mudhost_wire::{AccountId, Input, InputId, Output, SessionId, ToWorld, WorldStatus, encode};
use tokio::sync::{Notify, oneshot};

use crate::{
    accounts::Account,
    connection::{Connection, Shown},
    control::Answer,
};

#[derive(Default)]
pub struct Switchboard {
    sessions: HashMap<SessionId, Session>,
    playing: HashMap<AccountId, SessionId>,
    consoles: HashMap<InputId, Console>,
    status_requests: VecDeque<oneshot::Sender<(u32, WorldStatus)>>,
    /// [`ToWorld::Input`] messages, to be sent again to each new world host.
    unanswered: BTreeMap<InputId, ToWorld>,
    /// Inputs that were `@restart`. They wait for the supervisor, and are not sent again.
    restarts: Vec<(InputId, ToWorld)>,
    last_input: u64,
    /// The world host that takes inputs, when there is one.
    world_pid: Option<u32>,
    outgoing: Vec<u8>,
    /// Rung when there is something for [`Switchboard::take_outgoing`].
    pub bell: Rc<Notify>,
}

struct Session {
    account: AccountId,
    connection: Rc<Connection>,
    prompt: Option<Text>,
    /// It has an unanswered input.
    busy: bool,
    /// Its client left while it was busy, and the world is told after the answer.
    lost: bool,
    owed_prompt: bool,
}

struct Console {
    text: String,
    reply: oneshot::Sender<Answer>,
}

/// The players' and the console's side.
impl Switchboard {
    pub fn arrive(&mut self, session: SessionId, account: Account, connection: Rc<Connection>) {
        let Account { id: account, name, role } = account;
        if let Some(old) = self.playing.get(&account).copied().and_then(|old| self.remove(old)) {
            old.connection.say("You have logged in from somewhere else. Goodbye.");
            old.connection.close();
        }
        connection.hold(true);
        self.playing.insert(account, session);
        let (prompt, busy, lost, owed_prompt) = (None, true, false, false);
        self.sessions
            .insert(session, Session { account, connection, prompt, busy, lost, owed_prompt });
        self.submit(Input::Arrive { session, account, name, role });
    }

    pub fn line(&mut self, session: SessionId, line: String) {
        let Some(state) = self.sessions.get_mut(&session) else { return };
        state.busy = true;
        state.connection.hold(true);
        let account = state.account;
        self.submit(Input::Line { session, account, line });
    }

    /// Answers a line without the world.
    pub fn tell(&mut self, session: SessionId, text: Text) {
        self.deliver(vec![Output::Text { session, text }]);
    }

    /// The client is gone. Does nothing for a session that was closed or replaced.
    pub fn leave(&mut self, session: SessionId) {
        if let Some(state) = self.sessions.get_mut(&session).filter(|state| state.busy) {
            state.lost = true;
        } else if let Some(Session { account, .. }) = self.remove(session) {
            self.submit(Input::LinkLost { session, account });
        }
    }

    pub fn console(&mut self, line: String) -> oneshot::Receiver<Answer> {
        let (reply, answer) = oneshot::channel();
        let input = self.submit(Input::Console { line });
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

    pub fn players(&self) -> usize {
        self.sessions.values().filter(|session| !session.lost).count()
    }

    fn remove(&mut self, session: SessionId) -> Option<Session> {
        let state = self.sessions.remove(&session)?;
        self.playing.remove(&state.account);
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
        for message in self.unanswered.values().chain(statuses) {
            encode(message, &mut self.outgoing);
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
        let mut touched = Vec::new();
        for output in outputs {
            if let Some(id) = self.route(output)
                && let Some(session) = self.sessions.get_mut(&id)
                && !std::mem::replace(&mut session.owed_prompt, true)
            {
                touched.push(id);
            }
        }
        for id in touched {
            let Some(session) = self.sessions.get_mut(&id) else { continue };
            session.owed_prompt = false;
            session.connection.show(Shown::Prompt(session.prompt.clone()));
            if session.lost {
                self.leave(id);
            }
        }
    }

    /// Returns the session that the output touched.
    fn route(&mut self, output: Output) -> Option<SessionId> {
        match output {
            Output::Text { session, text } => {
                self.sessions.get(&session)?.connection.say(text);
                Some(session)
            }
            Output::Prompt { session, prompt } => {
                self.sessions.get_mut(&session)?.prompt = prompt;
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
                let message = self.unanswered.remove(&input)?;
                if let Some(Console { text, reply }) = self.consoles.remove(&input) {
                    let _ = reply.send(Answer { ok, text });
                }
                let id = session_of(&message)?;
                let session = self.sessions.get_mut(&id)?;
                session.busy = false;
                session.connection.hold(false);
                Some(id)
            }
            Output::Restart { input } => {
                self.restarts.push(self.unanswered.remove_entry(&input)?);
                None
            }
        }
    }

    pub fn restart_wanted(&self) -> bool {
        !self.restarts.is_empty()
    }

    /// Answers every admin who is waiting for `@restart`.
    pub fn answer_restarts(&mut self, ok: bool, words: &str) {
        let mut outputs = Vec::new();
        for (input, message) in take(&mut self.restarts) {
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
        ToWorld::Input(_, Input::Arrive { session, .. } | Input::Line { session, .. }) => {
            Some(*session)
        }
        _ => None,
    }
}
