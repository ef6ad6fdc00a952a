//! Charges a player for the text that their lines send to others.
//!
//! A client that falls too far behind is dropped, and one line can send a lot of text. So a line
//! costs further turns of `limits.commands_per_second`, by the most that it sent to any one other
//! player. The size of the audience costs nothing, as each listener has a connection of their own.

use std::{mem::replace, time::Duration};

use foldhash::HashMap;
use mudhost_language::text;
use mudhost_text::Text;
use mudhost_wire::{AccountId, Input, Output, SessionId, Update};
use serde::{Deserialize, Serialize};

use super::Sessions;
use crate::{limits::BYTES_PER_TURN, time::Uptime};

/// About what a client is sent around each message.
const FRAMING_BYTES: usize = 64;
/// As for lines, a second's worth goes through at once.
const BURST: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// A player is told why they wait this long or longer.
const NOTICEABLE_WAIT: Duration = Duration::from_secs(2);

/// Until when each account pays. It outlasts the session, so logging in again saves nothing.
#[derive(Default, Serialize, Deserialize)]
pub struct Debts(HashMap<AccountId, Uptime>);

impl Debts {
    pub fn next_turn(&self, account: AccountId) -> Option<Uptime> {
        self.0.get(&account)?.checked_sub(BURST)
    }

    /// Returns how long the account's next line has to wait.
    fn add(&mut self, account: AccountId, cost: Duration, now: Uptime) -> Duration {
        self.0.retain(|_, until| *until > now);
        let until = self.0.entry(account).or_insert(now);
        *until = (*until + cost).min(now + BURST + LONGEST_WAIT);
        until.saturating_sub(now + BURST)
    }
}

impl Sessions {
    /// What these outputs cost the senders of the lines that caused them. The world puts a line's
    /// output just before its answer. A tick's is in a batch of its own, with its charges.
    pub(super) fn assess(&mut self, outputs: &[Output]) -> Vec<(AccountId, Duration)> {
        let (mut costs, mut start) = (Vec::new(), 0);
        for (at, output) in outputs.iter().enumerate() {
            let (account, said) = match output {
                Output::Answer { input, .. } => {
                    let said = replace(&mut start, at + 1)..at;
                    match self.inputs.unanswered.get(input) {
                        Some(Input::Line { account, .. } | Input::Action { account, .. }) => {
                            (*account, said)
                        }
                        _ => continue,
                    }
                }
                Output::Charge { account, outputs } => (*account, outputs.clone()),
                _ => continue,
            };
            let cost = self.cost(account, outputs.get(said).unwrap_or_default());
            costs.extend(cost.map(|cost| (account, cost)));
        }
        costs
    }

    fn cost(&mut self, sender: AccountId, said: &[Output]) -> Option<Duration> {
        let own = self.session_of(sender);
        let mut heard = HashMap::<SessionId, usize>::default();
        for output in said.iter().filter(|it| listener(it) != own) {
            if let Some(listener) = listener(output) {
                *heard.entry(listener).or_default() += size(output) + FRAMING_BYTES;
            }
        }
        let costs = heard.into_iter().filter_map(|(listener, bytes)| {
            let surplus = bytes.checked_sub(BYTES_PER_TURN)?;
            Some(self.connections.player_mut(listener)?.1.add_surplus(surplus, self.now))
        });
        costs.max().filter(|cost| !cost.is_zero())
    }

    pub(super) fn charge(&mut self, account: AccountId, cost: Duration) {
        let wait = self.debts.add(account, cost, self.now);
        let Some((_, queues)) =
            self.session_of(account).and_then(|id| self.connections.player_mut(id))
        else {
            return;
        };
        queues.postponed_until = self.debts.next_turn(account);
        if wait >= NOTICEABLE_WAIT {
            let seconds = wait.as_secs_f64().round();
            queues.say(text!(self.catalogue, "line-flood-wait", seconds));
        }
    }
}

fn listener(output: &Output) -> Option<SessionId> {
    match output {
        Output::Text { session, .. }
        | Output::Update { session, update: Update::Signal { .. } } => Some(*session),
        _ => None,
    }
}

fn size(output: &Output) -> usize {
    match output {
        Output::Text { text, .. } => spelled_size(text),
        Output::Update { update: Update::Signal { data, .. }, .. } => data.len(),
        _ => 0,
    }
}

/// A client that shows only ASCII is sent some letters as whole words.
fn spelled_size(text: &Text) -> usize {
    let spelled = |letter| deunicode::deunicode_char(letter).map_or(0, str::len);
    match text.as_encoded() {
        ascii if ascii.is_ascii() => ascii.len(),
        other => other.chars().map(|letter| letter.len_utf8().max(spelled(letter))).sum(),
    }
}
