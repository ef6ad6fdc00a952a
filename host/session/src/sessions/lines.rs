//! Takes each client's lines in turn, and gives them to its dialogue, its tool or the world.

use mudhost_config::Config;
use mudhost_language::{Catalogue, text};
use mudhost_terminal::{ClientInput, telnet::mssp::PLAIN_REQUEST};
use mudhost_text::Text;
use mudhost_wire::{Input, SessionId, client::CloseCode};

use super::Sessions;
use crate::{
    connection::{Client, Stage},
    dialogue::{Login, Response},
    queues::NextInput,
    timers::Timer,
};

pub fn too_long(config: &Config, catalogue: &Catalogue) -> Text {
    text!(catalogue, "line-too-long", most = config.limits.line_bytes)
}

impl Sessions {
    /// Runs every line whose turn has come. Ends a session that is closed or will have no more.
    pub(super) fn run_lines(&mut self, id: SessionId) {
        while let Some(connection) = self.connections.get_mut(id)
            && !matches!(connection.client, Client::Gone)
        {
            let next = match connection.queues.is_closed() {
                true => NextInput::Ended,
                false if connection.awaits_reply => NextInput::NotYet,
                false => connection.queues.next_input(self.now),
            };
            let input = match next {
                NextInput::Ready(input) => input,
                NextInput::NotBefore(at) => return self.timers.set(Timer::NextLine(id), at),
                NextInput::NotYet => return,
                NextInput::Ended => return self.finish(id, CloseCode::Ended, ""),
            };
            match (&connection.stage, input) {
                (Stage::Login { .. }, ClientInput::Credentials { name, password }) => {
                    self.log_in_by_gmcp(id, name, password)
                }
                (Stage::Login { step: Login::AskName, .. }, ClientInput::Line(line))
                    if line.trim() == PLAIN_REQUEST
                        && matches!(connection.client, Client::Telnet(_)) =>
                {
                    self.report_status_as_text(id)
                }
                (Stage::Play(player), input) if player.account_command.is_none() => {
                    self.play(id, input)
                }
                (Stage::Tool, input) => self.run_tool_input(id, input),
                (_, input) => self.answer_question(id, input),
            }
        }
    }

    fn answer_question(&mut self, id: SessionId, input: ClientInput) {
        let complaint = match input {
            ClientInput::Line(line) => {
                return self.continue_dialogue(id, Response::Line(line.trim().into()));
            }
            ClientInput::TooLong => too_long(&self.config, &self.catalogue),
            ClientInput::Action { .. } => text!(self.catalogue, "line-question-first"),
            ClientInput::Credentials { .. } => return,
            // What the client wants is read when the dialogue is over.
            ClientInput::ViewsChanged | ClientInput::AccountCommand(..) => return,
        };
        if let Some(connection) = self.connections.get_mut(id) {
            connection.queues.say(complaint);
            connection.queues.ask_again();
        }
    }

    fn play(&mut self, session: SessionId, input: ClientInput) {
        let Some((player, queues)) = self.connections.player_mut(session) else { return };
        let is_line = matches!(input, ClientInput::Line(_) | ClientInput::Action { .. });
        self.counters.lines += u64::from(is_line);
        let account = player.account.id;
        let line = |line| Input::Line { session, account, line };
        let input = match input {
            // The answer to a question of the world's is no command to repeat.
            ClientInput::Line(text) if player.prompt.is_some() || text.trim().is_empty() => {
                line(text)
            }
            ClientInput::Line(text) if text.trim() == "!" => match player.last_command.clone() {
                Some(last) => line(last),
                None => {
                    return player.answer(queues, text!(self.catalogue, "line-nothing-to-repeat"));
                }
            },
            ClientInput::Line(text) => line(player.last_command.insert(text).clone()),
            ClientInput::Action { name, args } => Input::Action { session, account, name, args },
            ClientInput::TooLong => {
                return player.answer(queues, too_long(&self.config, &self.catalogue));
            }
            ClientInput::Credentials { .. } => return,
            ClientInput::ViewsChanged => return self.watch(session),
            ClientInput::AccountCommand(command, args) => {
                return self.start_account_command(session, command, &args);
            }
        };
        player.take_turn(queues);
        self.submit(input);
    }
}
