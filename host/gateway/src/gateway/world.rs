//! Frames on their way to the world host, and the tasks that wait for its answers.

use std::{collections::VecDeque, mem::take};

use foldhash::HashMap;
use mudhost_session::{Answer, Event};
use mudhost_wire::{Input, InputId, Order, ToWorld, WorldStatus, encode};
use tokio::sync::oneshot;

use super::{Gateway, State, Wakeups, gate::Pass};

#[derive(Default)]
pub struct WorldLink {
    outgoing: Vec<u8>,
    answers: HashMap<InputId, oneshot::Sender<Answer>>,
    status_requests: VecDeque<oneshot::Sender<(u32, WorldStatus)>>,
    config_request: Option<(ToWorld, oneshot::Sender<Result<(), String>>)>,
    checkpoint_request: Option<oneshot::Sender<()>>,
    pub(super) orders: VecDeque<(InputId, Order)>,
}

impl WorldLink {
    pub(super) fn send(&mut self, message: &ToWorld, wakeups: &Wakeups) {
        encode(message, &mut self.outgoing);
        wakeups.frames_for_world.notify_one();
    }

    pub(super) fn deliver_answer(&mut self, input: InputId, answer: Answer) {
        if let Some(reply) = self.answers.remove(&input) {
            let _ = reply.send(answer);
        }
    }

    pub(super) fn queue_order(&mut self, input: InputId, order: Order, wakeups: &Wakeups) {
        self.orders.push_back((input, order));
        wakeups.new_order.notify_one();
    }
}

/// Requests to the world. Each is sent to every new world host until one answers.
impl Gateway {
    /// For an input that no session waits for.
    pub fn ask_world(&self, input: Input) -> oneshot::Receiver<Answer> {
        let id = self.sessions().next_input_id();
        let answer = self.answer_to(id);
        self.handle(Event::Request(input));
        answer
    }

    /// For a request that is still unanswered, such as one from before a handover.
    pub fn answer_to(&self, input: InputId) -> oneshot::Receiver<Answer> {
        let (reply, answer) = oneshot::channel();
        self.state.borrow_mut().world.answers.insert(input, reply);
        answer
    }

    pub fn awaits_answer(&self, input: InputId) -> bool {
        self.state.borrow().world.answers.contains_key(&input)
    }

    /// Asks for the world host's pid and status.
    pub fn ask_status(&self) -> oneshot::Receiver<(u32, WorldStatus)> {
        let State { sessions, world, .. } = &mut *self.state.borrow_mut();
        if sessions.has_world() {
            world.send(&ToWorld::Status, &self.wakeups);
        } else {
            world.status_requests.retain(|request| !request.is_closed());
        }
        let (reply, status) = oneshot::channel();
        world.status_requests.push_back(reply);
        status
    }

    /// One at a time.
    pub fn configure_world(&self, config: String) -> oneshot::Receiver<Result<(), String>> {
        let State { sessions, world, .. } = &mut *self.state.borrow_mut();
        let (message, (reply, result)) = (ToWorld::Configure(config), oneshot::channel());
        if sessions.has_world() {
            world.send(&message, &self.wakeups);
        }
        world.config_request = Some((message, reply));
        result
    }

    /// Waits until the next start of the world would be a quick one, or this world host has gone.
    pub async fn checkpoint_world(&self) {
        let (reply, done) = oneshot::channel();
        if self.sessions().has_world() {
            let world = &mut self.state.borrow_mut().world;
            world.send(&ToWorld::Checkpoint, &self.wakeups);
            world.checkpoint_request = Some(reply);
        } else {
            drop(reply);
        }
        let _ = done.await;
    }

    /// The next staff command that the world has allowed.
    pub async fn next_order(&self) -> (InputId, Order, Pass) {
        loop {
            let pass = self.gates.operations.enter().await;
            if let Some((input, order)) = self.state.borrow_mut().world.orders.pop_front() {
                return (input, order, pass);
            }
            drop(pass);
            self.wakeups.new_order.notified().await;
        }
    }

    /// Waits until the world has allowed a `@restart`.
    pub async fn restart_wanted(&self) {
        while !self.sessions().restart_wanted() {
            self.wakeups.restart_wanted.notified().await;
        }
    }
}

/// The supervisor's side.
impl Gateway {
    /// A world host is ready: it gets everything that is still unanswered, in order.
    pub fn resume_world(&self) {
        self.handle(Event::WorldReady);
        let world = &mut self.state.borrow_mut().world;
        world.status_requests.retain(|request| !request.is_closed());
        let statuses = world.status_requests.iter().map(|_| &ToWorld::Status);
        for message in world.config_request.iter().map(|(message, _)| message).chain(statuses) {
            encode(message, &mut world.outgoing);
        }
        self.wakeups.frames_for_world.notify_one();
    }

    /// Inputs wait from now on. Returns the frames that had not been taken.
    pub fn suspend_world(&self) -> Vec<u8> {
        self.handle(Event::WorldSuspended);
        self.end_checkpoint_wait();
        self.take_frames()
    }

    /// Waits until there may be something for [`Gateway::take_frames`].
    pub async fn frames_ready(&self) {
        self.wakeups.frames_for_world.notified().await;
    }

    pub fn take_frames(&self) -> Vec<u8> {
        take(&mut self.state.borrow_mut().world.outgoing)
    }

    pub fn deliver_status(&self, world_pid: u32, status: WorldStatus) {
        if let Some(reply) = self.state.borrow_mut().world.status_requests.pop_front() {
            let _ = reply.send((world_pid, status));
        }
    }

    pub fn end_checkpoint_wait(&self) {
        self.state.borrow_mut().world.checkpoint_request = None;
    }

    pub fn deliver_config_result(&self, result: Result<(), String>) {
        if let Some((_, reply)) = self.state.borrow_mut().world.config_request.take() {
            let _ = reply.send(result);
        }
    }
}
