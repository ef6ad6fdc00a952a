//! Routes inputs to the world and its output back, keeping each input until it is answered.

use std::{collections::BTreeMap, mem::take};

use foldhash::HashMap;
use mudhost_terminal::ClientOutput;
use mudhost_wire::{Input, InputId, Output, SessionId, ToWorld, Update};
use serde::{Deserialize, Serialize};

use super::Sessions;
use crate::{
    backlog::Backlog,
    event::{Answer, Effect},
    player::Player,
    queues::ClientQueues,
};

#[derive(Default, Serialize, Deserialize)]
pub struct PendingInputs {
    /// There is a world host that takes inputs.
    pub has_world: bool,
    last_id: u64,
    /// To be sent again to each new world host.
    pub unanswered: BTreeMap<InputId, Input>,
    /// Inputs that were `@restart`. They wait for the gateway, and are not sent again.
    restarts: Vec<(InputId, Input)>,
    /// Those whose restart has begun.
    restarting: Vec<(InputId, Input)>,
    /// Inputs that became orders, and wait for the gateway.
    orders: HashMap<InputId, Input>,
    requests: HashMap<InputId, Request>,
}

impl PendingInputs {
    pub fn begin_restart(&mut self) {
        self.restarting.append(&mut self.restarts);
    }

    /// Whether this player waits for an answer.
    pub fn has_one_of(&self, session: SessionId) -> bool {
        let restarts = self.restarts.iter().chain(&self.restarting).map(|(_, input)| input);
        let mut all = self.unanswered.values().chain(self.orders.values()).chain(restarts);
        all.any(|input| session_of(input) == Some(session))
    }
}

/// An input that is not a player's. Its output is gathered into one answer.
#[derive(Serialize, Deserialize)]
struct Request {
    text: String,
    /// `None` if the gateway itself asked.
    tool: Option<SessionId>,
}

impl Sessions {
    pub fn next_input_id(&self) -> InputId {
        InputId(self.inputs.last_id + 1)
    }

    pub fn has_world(&self) -> bool {
        self.inputs.has_world
    }

    pub fn waiting_inputs(&self) -> usize {
        self.inputs.unanswered.len()
    }

    pub fn restart_wanted(&self) -> bool {
        !self.inputs.restarts.is_empty()
    }

    pub(super) fn request(&mut self, input: Input, tool: Option<SessionId>) {
        self.inputs.requests.insert(self.next_input_id(), Request { text: String::new(), tool });
        self.submit(input);
    }

    pub(super) fn submit(&mut self, input: Input) {
        let id = self.next_input_id();
        self.inputs.last_id = id.0;
        self.send_to_world(ToWorld::Input(id, input.clone()));
        self.inputs.unanswered.insert(id, input);
    }

    pub(super) fn send_to_world(&mut self, message: ToWorld) {
        if self.inputs.has_world {
            self.effects.push(Effect::SendToWorld(message));
        }
    }

    pub(super) fn resend_to_world(&mut self) {
        self.inputs.has_world = true;
        let inputs = self.inputs.unanswered.iter().map(|(&id, it)| ToWorld::Input(id, it.clone()));
        let watches = self.connections.ids().into_iter().filter_map(|id| {
            let player = self.connections.get(id)?.player()?;
            (!player.away && !player.wanted.is_nothing()).then(|| player.watch(id))
        });
        self.effects.extend(inputs.chain(watches).map(Effect::SendToWorld));
    }

    /// Gives each session its part of a batch, and then one prompt.
    pub(super) fn deliver(&mut self, outputs: Vec<Output>) {
        let costs = self.isolate(None, |this| this.assess(&outputs)).unwrap_or_default();
        let deferred_before = self.deferred.len();
        let route = |output| self.isolate(None, |this| this.route(output)).flatten();
        let addressed: Vec<_> = outputs.into_iter().filter_map(route).collect();
        // Most were answered, and need no later turn.
        let mut deferred = self.deferred.split_off(deferred_before);
        deferred.retain(|&id| self.connections.get(id).is_some_and(|it| it.queues.is_deferred()));
        self.deferred.append(&mut deferred);
        for (account, cost) in costs {
            self.isolate(None, |this| this.charge(account, cost));
        }
        for id in addressed {
            self.isolate(None, |this| this.end_batch(id));
        }
    }

    fn end_batch(&mut self, id: SessionId) {
        let Some((player, queues)) = self.connections.player_mut(id) else { return };
        player.show_owed_prompt(queues);
        if player.lost {
            self.leave(id);
        }
    }

    /// Returns the session that the output was for.
    fn route(&mut self, output: Output) -> Option<SessionId> {
        match output {
            Output::Text { session, text } => match self.departed.get(&session) {
                Some(&account) => self.route(Output::Missed { account, text }),
                None => self.with_prompt(session, |player, queues| player.tell(queues, text)),
            },
            Output::Missed { account, text } => match self.playing.get(&account) {
                Some(&id) => self.with_prompt(id, |player, queues| player.tell(queues, text)),
                None => {
                    let empty = Backlog::new(self.missed_bytes());
                    self.missed.entry(account).or_insert(empty).push(text);
                    None
                }
            },
            Output::Forget { account } => {
                self.missed.remove(&account);
                self.connections.player_mut(*self.playing.get(&account)?)?.0.unconfirmed.clear();
                None
            }
            Output::Prompt { session, prompt } => {
                self.with_prompt(session, |player, _| player.prompt = prompt)
            }
            Output::Update { session, update } => {
                let (player, queues) = self.recipient(session)?;
                player.awaits_snapshot &= !matches!(update, Update::Snapshot { .. });
                queues.show(ClientOutput::Update(update));
                Some(session)
            }
            Output::Close { session } => {
                self.remove_player(session);
                None
            }
            Output::ConsoleText { input, text } => {
                self.inputs.requests.get_mut(&input)?.text += &format!("{text}\n");
                None
            }
            Output::Answer { input, ok } => {
                let id = self.complete(input, ok)?;
                self.with_prompt(id, |player, queues| {
                    (player.busy, player.answered) = (false, true);
                    queues.stop_deferring();
                })
            }
            Output::Preferences { input, command, args } => {
                let id = self.complete(input, false)?;
                let (player, queues) = self.connections.player_mut(id)?;
                player.busy = false;
                queues.push_account_command(command, args);
                Some(id)
            }
            Output::Order { input, order } => {
                self.inputs.orders.insert(input, self.inputs.unanswered.remove(&input)?);
                self.effects.push(Effect::Order(input, order));
                None
            }
            Output::Charge { .. } => None,
            Output::Restart { input } => {
                self.inputs.restarts.push(self.inputs.unanswered.remove_entry(&input)?);
                self.effects.push(Effect::RestartWanted);
                None
            }
        }
    }

    /// A player who is about to get output. It is deferred until their answer or their turn, so the
    /// busier the gateway is, the more news goes in one write.
    fn recipient(&mut self, id: SessionId) -> Option<(&mut Player, &mut ClientQueues)> {
        let (player, queues) = self.connections.player_mut(id)?;
        if queues.defer() {
            self.deferred.push_back(id);
        }
        Some((player, queues))
    }

    /// Changes a player in a way that calls for a prompt.
    fn with_prompt(
        &mut self,
        id: SessionId,
        change: impl FnOnce(&mut Player, &mut ClientQueues),
    ) -> Option<SessionId> {
        let (player, queues) = self.recipient(id)?;
        change(player, queues);
        player.owed_prompt = true;
        Some(id)
    }

    /// Forgets an input that is answered, and returns the player's session that waits for it.
    fn complete(&mut self, id: InputId, ok: bool) -> Option<SessionId> {
        let input = self.inputs.unanswered.remove(&id)?;
        match self.inputs.requests.remove(&id) {
            Some(Request { text, tool: Some(tool) }) => {
                self.reply_to_tool(tool, ok, text.trim_end())
            }
            Some(Request { text, .. }) => {
                self.effects.push(Effect::Answered(id, Answer { ok, text }))
            }
            None => {}
        }
        match input {
            Input::LinkLost { session, .. } => _ = self.departed.remove(&session),
            Input::Arrive { account, .. } => self.departed.retain(|_, it| *it != account),
            _ => {}
        }
        session_of(&input)
    }

    pub(super) fn answer_order(&mut self, input: InputId, ok: bool, words: &str) {
        let asked = self.inputs.orders.remove_entry(&input);
        self.answer_without_world(asked.into_iter().collect(), ok, words);
    }

    pub(super) fn answer_restarts(&mut self, ok: bool, words: &str) {
        let asked = take(&mut self.inputs.restarting);
        self.answer_without_world(asked, ok, words);
    }

    fn answer_without_world(&mut self, asked: Vec<(InputId, Input)>, ok: bool, words: &str) {
        let mut outputs = Vec::new();
        for (id, input) in asked {
            outputs.push(match session_of(&input) {
                Some(session) => Output::Text { session, text: words.into() },
                None => Output::ConsoleText { input: id, text: words.into() },
            });
            outputs.push(Output::Answer { input: id, ok });
            self.inputs.unanswered.insert(id, input);
        }
        self.deliver(outputs);
    }
}

/// The player's session that waits for this input's answer.
fn session_of(input: &Input) -> Option<SessionId> {
    match *input {
        Input::Arrive { session, .. }
        | Input::Line { session, .. }
        | Input::Action { session, .. } => Some(session),
        _ => None,
    }
}
