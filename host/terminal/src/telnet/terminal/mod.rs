//! One telnet client as a state machine: bytes become lines, and output becomes bytes.

mod echo;
mod greetings;

use std::mem::take;

use mudhost_config::Config;
use mudhost_language::{Catalogue, text};
use mudhost_text::Text;
use mudhost_wire::{ViewCache, Wanted};
use serde::{Deserialize, Serialize};

use super::{
    client_info::ClientInfo,
    codes::*,
    compression::Compressor,
    gmcp::Gmcp,
    items,
    line_editor::LineEditor,
    msdp::Msdp,
    options::Options,
    pager::Pager,
    parser::{Event, Parser},
};
use crate::{
    messages::{ActiveSettings, ClientInput, ClientOutput},
    render::Screen,
    settings::Capabilities,
};

#[derive(Debug, PartialEq)]
pub enum TelnetEvent {
    Input(ClientInput),
    Views(Wanted),
    /// By MSSP.
    StatusRequest,
    /// By GMCP.
    Hello,
}

#[derive(Serialize, Deserialize)]
pub struct Terminal {
    parser: Parser,
    editor: LineEditor,
    options: Options,
    client_info: ClientInfo,
    max_line_bytes: usize,
    /// By GMCP.
    wanted: Wanted,
    #[serde(default)]
    gmcp: Gmcp,
    #[serde(default)]
    msdp: Msdp,
    /// `None` until it is offered. Then, whether the client awaits the outcome.
    #[serde(default)]
    gmcp_login: Option<bool>,
    view_cache: ViewCache,
    /// The address of packs' assets, if a player can reach it.
    assets: Option<String>,
    active: ActiveSettings,
    pager: Pager,
    /// The last prompt, which the pager's stands in for. `None` is the usual one.
    prompt: Option<Text>,
    /// The client's cursor stands after a prompt.
    at_prompt: bool,
    /// The client has sent a telnet command, and so can take one at any time.
    speaks_telnet: bool,
    #[serde(default)]
    awaits_encoding: bool,
    /// The client has asked the server to echo, which it does in character mode.
    #[serde(default)]
    wants_echo: bool,
    /// What is typed is a secret.
    #[serde(default)]
    is_hidden: bool,
    /// The client has asked "are you there?".
    #[serde(default)]
    owes_sign_of_life: bool,
    /// Output on its way to `wire`, by the compressor if there is one.
    out: Vec<u8>,
    compressor: Option<Compressor>,
    wire: Vec<u8>,
}

impl Terminal {
    pub fn open(config: &Config, assets: Option<String>) -> Self {
        let (mut out, client_info) = (Vec::new(), ClientInfo::new(&config.net));
        Self {
            awaits_encoding: client_info.capabilities().legacy_encoding.is_some(),
            parser: Parser::default(),
            editor: LineEditor::new(config.limits.line_bytes as usize),
            options: Options::offer(&mut out),
            client_info,
            max_line_bytes: config.limits.line_bytes as usize,
            wanted: Wanted::default(),
            gmcp: Gmcp::default(),
            msdp: Msdp::default(),
            gmcp_login: None,
            view_cache: ViewCache::default(),
            assets,
            active: ActiveSettings::default(),
            pager: Pager::default(),
            prompt: None,
            at_prompt: false,
            speaks_telnet: false,
            wants_echo: false,
            is_hidden: false,
            owes_sign_of_life: false,
            out,
            compressor: None,
            wire: Vec::new(),
        }
    }

    /// One line for a client that is turned away before it can say anything of itself.
    pub fn refusal(config: &Config, catalogue: &Catalogue, text: &Text) -> Vec<u8> {
        let mut out = Vec::new();
        Screen::from(ClientInfo::new(&config.net).capabilities())
            .render_in(catalogue, text, &mut out);
        out.extend(b"\r\n");
        out
    }

    /// The game has a legacy encoding, and the client may yet agree on UTF-8. Text that is shown
    /// meanwhile may be in the wrong one.
    pub fn awaits_encoding(&self) -> bool {
        self.awaits_encoding && !self.client_info.has_told_encoding()
    }

    pub fn stop_awaiting_encoding(&mut self) {
        self.awaits_encoding = false;
    }

    pub fn set_assets(&mut self, assets: Option<&str>) {
        self.assets = assets.map(Into::into);
    }

    /// What the client says that it can do.
    pub fn capabilities(&self) -> Capabilities {
        self.client_info.capabilities()
    }

    /// With the player's settings.
    fn effective(&self) -> Capabilities {
        self.capabilities().with(&self.active.settings)
    }

    /// The bytes to send.
    pub fn take_output(&mut self) -> Vec<u8> {
        self.seal();
        take(&mut self.wire)
    }

    fn seal(&mut self) {
        let out = take(&mut self.out);
        match &mut self.compressor {
            Some(compressor) => compressor.write(&out, &mut self.wire),
            None if self.wire.is_empty() => self.wire = out,
            None => self.wire.extend(out),
        }
    }

    /// Ends the compressed stream, if there is one.
    pub fn stop_compressing(&mut self) {
        self.seal();
        if let Some(compressor) = self.compressor.take() {
            compressor.finish(&mut self.wire);
        }
    }

    pub fn send_raw(&mut self, bytes: &[u8]) {
        self.out.extend(bytes);
    }

    /// Keeps proxies from closing a quiet connection.
    pub fn keep_alive(&mut self) {
        if self.speaks_telnet {
            self.out.extend([IAC, NOP]);
        }
    }
}

/// Input.
impl Terminal {
    pub fn receive(&mut self, bytes: &[u8], catalogue: &Catalogue) -> Vec<TelnetEvent> {
        let mut events = Vec::new();
        for &byte in bytes {
            events.extend(self.parser.push(byte).and_then(|event| self.handle(event, catalogue)));
        }
        events
    }

    fn handle(&mut self, event: Event, catalogue: &Catalogue) -> Option<TelnetEvent> {
        match event {
            Event::Data(byte) => {
                let encoding = self.effective().encoding();
                let typed = self.edit(|editor| editor.push(byte, encoding))?;
                return self.receive_line(typed, catalogue);
            }
            Event::Command(ERASE_LETTER) => self.erase(LineEditor::erase_letter),
            Event::Command(ERASE_LINE | INTERRUPT) => self.erase(LineEditor::erase_line),
            Event::Command(ARE_YOU_THERE) => self.owes_sign_of_life = true,
            Event::Command(_) => {}
            Event::Negotiation { verb, option } => {
                self.speaks_telnet = true;
                match (verb, option) {
                    (DO, ECHO) if self.options.is_off(ECHO) => {
                        self.wants_echo = true;
                        self.settle_echo();
                    }
                    (DONT, ECHO) => self.wants_echo = false,
                    _ => {}
                }
                let is_on = self.options.receive(verb, option, &mut self.out)?;
                return self.switch(verb, option, is_on);
            }
            Event::Subnegotiation(sub) => match &sub[..] {
                [NAWS, size @ ..] => self.client_info.receive_window(size),
                [TERMINAL_TYPE, answer @ ..] => {
                    self.client_info.receive_type(answer, &mut self.out)
                }
                [CHARSET, message @ ..] => self.client_info.receive_charset(message, &mut self.out),
                [NEW_ENVIRON, message @ ..] => self.client_info.receive_variables(message),
                [MSDP, message @ ..] if self.options.is_agreed(MSDP) => self.msdp.receive(message),
                [GMCP, message @ ..] if self.options.is_agreed(GMCP) => {
                    let before = self.views_needed();
                    let event = self.gmcp.receive(
                        message,
                        &mut self.wanted,
                        self.max_line_bytes,
                        &mut self.out,
                    );
                    let now = Some(self.views_needed()).filter(|it| *it != before);
                    return event.or(now.map(TelnetEvent::Views));
                }
                _ => {}
            },
        }
        None
    }

    /// The views that GMCP and MSDP are made from.
    fn views_needed(&self) -> Wanted {
        let mut wanted = self.wanted.clone();
        wanted.all |= self.options.is_agreed(MSDP);
        if !wanted.all && self.gmcp.sends(&self.wanted, items::PACKAGE) {
            wanted.names = items::LISTS.map(|list| list.view.into()).into();
        }
        wanted
    }

    fn receive_line(&mut self, typed: ClientInput, catalogue: &Catalogue) -> Option<TelnetEvent> {
        self.stop_awaiting_encoding();
        // The client echoed the line's end, unless it was told not to.
        self.at_prompt &= self.options.is_echo_claimed();
        if !self.pager.is_open() {
            return Some(TelnetEvent::Input(typed));
        }
        match &typed {
            ClientInput::Line(line) if line.trim().is_empty() => {
                self.pager.turn(self.effective().height, &mut self.out);
            }
            ClientInput::Line(line) if Pager::stop_words(catalogue).contains(line.trim()) => {
                self.pager.close()
            }
            // The rest may hold what somebody said, so only that word drops it.
            _ => {
                self.pager.turn(0, &mut self.out);
                return Some(TelnetEvent::Input(typed));
            }
        }
        self.write_prompt(catalogue);
        None
    }

    /// An option has come on, or gone off.
    fn switch(&mut self, verb: u8, option: u8, is_on: bool) -> Option<TelnetEvent> {
        match (option, is_on) {
            (TERMINAL_TYPE, true) => self.client_info.ask_type(&mut self.out),
            (CHARSET, true) if verb == DO => self.client_info.ask_charset(&mut self.out),
            (NEW_ENVIRON, true) => self.client_info.ask_links(&mut self.out),
            (SUPPRESS_GA, _) if self.wants_echo => self.settle_echo(),
            (MSSP, true) => return Some(TelnetEvent::StatusRequest),
            (GMCP, _) => {
                self.wanted = Wanted { all: is_on, ..Wanted::default() };
                self.gmcp = Gmcp::default();
                return Some(TelnetEvent::Views(self.views_needed()));
            }
            (MSDP, _) => {
                self.msdp = Msdp::default();
                return Some(TelnetEvent::Views(self.views_needed()));
            }
            (COMPRESS, true) => {
                subnegotiate(COMPRESS, &[], &mut self.out);
                self.seal();
                self.compressor = Some(Compressor::start(&mut self.wire));
            }
            (COMPRESS, false) => self.stop_compressing(),
            _ => {}
        }
        None
    }
}

/// Output.
impl Terminal {
    pub fn show(&mut self, batch: Vec<ClientOutput>, catalogue: &Catalogue) {
        self.answer_requests(catalogue);
        // Gathered until it is known whether they are an answer, which alone is paged.
        let mut rows = Vec::new();
        for output in batch {
            match output {
                ClientOutput::Text(text) => {
                    let screen = Screen::from(self.effective());
                    let is_only_art = screen.spoken && !text.is_empty() && text.spoken().is_empty();
                    if !is_only_art {
                        self.leave_prompt();
                        screen.render_in(catalogue, &text, &mut rows);
                        rows.extend(b"\r\n");
                    }
                }
                ClientOutput::Answered => {
                    self.pager.open(take(&mut rows), self.effective().height, &mut self.out);
                }
                ClientOutput::Prompt(prompt) => {
                    self.out.append(&mut rows);
                    self.prompt = prompt;
                    self.write_prompt(catalogue);
                }
                ClientOutput::Hide(hidden) => {
                    self.out.append(&mut rows);
                    self.is_hidden = hidden;
                    self.options.claim_echo(hidden || self.echoes(), &mut self.out);
                }
                ClientOutput::Update(update) => {
                    let Self { view_cache, wanted, assets, out, .. } = self;
                    self.gmcp.update(&update, view_cache, wanted, assets.as_deref(), out);
                    if view_cache.has_snapshot() {
                        self.msdp.report(view_cache, out);
                    }
                }
                ClientOutput::Settings(active) => self.active = active,
                ClientOutput::LinesAnswered(_) => {}
            }
        }
        self.out.append(&mut rows);
    }

    /// They are answered here and not as they come, so that a flood of them gets one answer to a read.
    fn answer_requests(&mut self, catalogue: &Catalogue) {
        self.gmcp.answer_requests(&self.view_cache, &mut self.out);
        self.msdp.answer_requests(&self.view_cache, &mut self.out);
        if take(&mut self.owes_sign_of_life) {
            let was_at_prompt = self.at_prompt;
            self.leave_prompt();
            let words = text!(catalogue, "telnet-here");
            Screen::from(self.effective()).render_in(catalogue, &words, &mut self.out);
            self.out.extend(b"\r\n");
            if was_at_prompt {
                self.write_prompt(catalogue);
            }
        }
    }

    fn write_prompt(&mut self, catalogue: &Catalogue) {
        self.leave_prompt();
        let screen = Screen::from(self.effective());
        let prompt = match &self.prompt {
            _ if self.pager.is_open() => &self.pager.prompt(catalogue),
            Some(prompt) => prompt,
            None => &self.active.prompt.fill(&self.view_cache, catalogue),
        };
        screen.render_in(catalogue, prompt, &mut self.out);
        self.out.extend(self.options.prompt_end());
        self.at_prompt = true;
        if self.echoes() && !self.is_hidden {
            echo::show_change("", &self.editor.typed(), screen, &mut self.out);
        }
    }

    fn leave_prompt(&mut self) {
        if take(&mut self.at_prompt) {
            self.out.extend(b"\r\n");
        }
    }
}
