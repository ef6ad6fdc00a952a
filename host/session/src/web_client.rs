//! A browser's side of a session, which outlives its sockets.

use mudhost_language::Catalogue;
use mudhost_terminal::{Capabilities, ClientOutput, Prompt, spans};
use mudhost_text::Text;
use mudhost_wire::{
    ViewCache,
    client::{Choice, ToClient},
};
use serde::{Deserialize, Serialize};

use crate::{backlog::Backlog, socket::Socket, time::Uptime};

#[derive(Serialize, Deserialize)]
pub struct WebClient {
    /// The secret that resumes the session.
    pub token: String,
    /// When the session ends, if it has no socket.
    pub expiry: Uptime,
    /// The `id` of the client's last line or action.
    pub received: u64,
    /// The `id` of the last line or action that has had its whole answer.
    answered: u64,
    texts: Backlog,
    view_cache: ViewCache,
    capabilities: Capabilities,
    usual_prompt: Prompt,
    prompt: Option<Text>,
    hidden: bool,
}

impl WebClient {
    pub fn new(token: String, missed_bytes: usize) -> Self {
        Self {
            token,
            expiry: Uptime::ZERO,
            received: 0,
            answered: 0,
            texts: Backlog::new(missed_bytes),
            view_cache: ViewCache::default(),
            capabilities: Capabilities::BROWSER,
            usual_prompt: Prompt::default(),
            prompt: None,
            hidden: false,
        }
    }

    /// Without a socket it only keeps what a client that resumes will need.
    pub fn show(
        &mut self,
        batch: Vec<ClientOutput>,
        mut socket: Option<&mut Socket>,
        catalogue: &Catalogue,
    ) {
        for output in batch {
            match output {
                ClientOutput::Text(text) => {
                    if let Some(socket) = &mut socket {
                        socket.push_message(&self.text_message(self.texts.total() + 1, &text));
                    }
                    self.texts.push(text);
                }
                ClientOutput::Prompt(prompt) => {
                    self.prompt = prompt;
                    if let Some(socket) = &mut socket {
                        socket.push_message(&self.prompt_message(catalogue));
                    }
                }
                ClientOutput::Hide(hidden) => self.hidden = hidden,
                ClientOutput::Update(update) => {
                    let message = self.view_cache.apply(&update);
                    if let Some(socket) = &mut socket {
                        socket.push_message(&message);
                    }
                }
                ClientOutput::Settings(active) => {
                    self.capabilities = Capabilities::BROWSER.with(&active.settings);
                    self.usual_prompt = active.prompt;
                }
                ClientOutput::LinesAnswered(count) => self.answered = self.answered.max(count),
                ClientOutput::Answered => {}
            }
        }
    }

    /// Sends a client that resumes the texts after `seen`, the views and the prompt.
    pub fn catch_up(&self, seen: u64, socket: &mut Socket, catalogue: &Catalogue) {
        for (seq, text) in self.texts.texts().filter(|(seq, _)| *seq > seen) {
            socket.push_message(&self.text_message(seq, text));
        }
        if let Some(snapshot) = self.view_cache.snapshot() {
            socket.push_message(&snapshot);
        }
        socket.push_message(&self.prompt_message(catalogue));
    }

    fn text_message(&self, seq: u64, text: &Text) -> ToClient {
        ToClient::Text { seq, spans: spans(text, self.capabilities) }
    }

    fn prompt_message(&self, catalogue: &Catalogue) -> ToClient {
        let prompt = self
            .prompt
            .clone()
            .unwrap_or_else(|| self.usual_prompt.fill(&self.view_cache, catalogue));
        let Self { hidden, answered, .. } = *self;
        let choices = self.prompt.as_ref().map(|question| {
            question.choices().into_iter().map(|(label, line)| Choice { label, line }).collect()
        });
        ToClient::Prompt { spans: spans(&prompt, self.capabilities), hidden, answered, choices }
    }
}
