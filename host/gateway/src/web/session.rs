//! A web player's session, which outlives its sockets.

use std::{collections::HashMap, future::pending, net::IpAddr, rc::Rc, time::Duration};

use mudhost_terminal::{Capabilities, ClientInput, ClientOutput, Prompt, spans};
use mudhost_text::Text;
use mudhost_wire::{
    Mirror, Role, SessionId, Wanted,
    client::{Closing, FromClient, ToClient, VERSION},
};
use tokio::{
    sync::mpsc,
    task::{spawn_local, yield_now},
    time::{Instant, sleep_until},
};
use uuid::Uuid;

use super::{
    link::{Link, MAX_FRAME_BYTES, Trouble},
    tool,
};
use crate::{backlog::Backlog, connection::Connection, gateway::Gateway, net::period, play};

/// The world is not told of a socket that is back within this time, as after a page reload.
const GRACE: Duration = Duration::from_secs(3);

/// A socket that resumes, and the last text that its client has.
type Resumption = (Link, u64);

/// The sessions that can be resumed.
#[derive(Default)]
pub struct Tokens(HashMap<String, mpsc::UnboundedSender<Resumption>>);

/// Gives the link to the session of this token, or else to a new one.
pub fn join(
    gateway: Rc<Gateway>,
    link: Link,
    peer: IpAddr,
    token: Option<String>,
    seen: u64,
    is_tool: bool,
) {
    let known = token.and_then(|token| gateway.tokens.borrow().0.get(&token).cloned());
    match known {
        Some(session) => _ = session.send((link, seen)),
        None => _ = spawn_local(attend(gateway, link, peer, is_tool)),
    }
}

async fn attend(gateway: Rc<Gateway>, link: Link, peer: IpAddr, is_tool: bool) {
    let (id, connection) = gateway.open_connection();
    connection.want(Wanted::everything());
    let (sender, resumptions) = mpsc::unbounded_channel();
    let mut session = Session {
        gateway: &gateway,
        id,
        connection: &connection,
        peer,
        token: [Uuid::new_v4(), Uuid::new_v4()].map(|half| half.simple().to_string()).concat(),
        resumptions,
        link: None,
        alarm: None,
        expiry: Instant::now(),
        received: 0,
        texts: Backlog::new(gateway.config().limits.missed_bytes as usize),
        mirror: Mirror::default(),
        shown: Capabilities::BROWSER,
        usual_prompt: Prompt::default(),
        prompt: None,
        hidden: false,
        answered: 0,
    };
    gateway.tokens.borrow_mut().0.insert(session.token.clone(), sender);
    session.attach(link, None);
    let converse = async {
        match is_tool {
            true => Box::pin(tool::converse(&gateway, id, &connection, peer)).await,
            false => play::converse(&gateway, id, &connection, peer).await,
        }
    };
    let (code, reason) = tokio::select! {
        biased;
        () = converse => (Closing::Ended, String::new()),
        reason = session.pump() => (Closing::Protocol, reason),
    };
    gateway.tokens.borrow_mut().0.remove(&session.token);
    if session.link.is_none() {
        connection.cut();
    }
    gateway.switchboard.borrow_mut().leave(id);
    connection.close();
    session.render();
    if let Some(link) = session.link.take() {
        Box::pin(link.close(code, &reason)).await;
    }
    gateway.forget_connection(id);
}

struct Session<'a> {
    gateway: &'a Gateway,
    id: SessionId,
    connection: &'a Connection,
    peer: IpAddr,
    token: String,
    resumptions: mpsc::UnboundedReceiver<Resumption>,
    link: Option<Link>,
    /// With a link, when to ping it. Without, when to tell the world or to give up.
    alarm: Option<Instant>,
    /// When a session without a link ends.
    expiry: Instant,
    /// The `id` of the client's last line or action.
    received: u64,
    texts: Backlog,
    mirror: Mirror,
    shown: Capabilities,
    usual_prompt: Prompt,
    prompt: Option<Text>,
    hidden: bool,
    /// The `id` of the last line or action that has had its whole answer.
    answered: u64,
}

impl Session<'_> {
    /// Returns a reason if the client breaks the protocol.
    async fn pump(&mut self) -> String {
        loop {
            self.render();
            let (link, alarm) = (&mut self.link, self.alarm);
            let heard = async {
                let Some(link) = link else { return pending().await };
                link.next(self.connection.wants_input(), self.connection.surplus_bytes()).await
            };
            tokio::select! {
                biased;
                Some((link, seen)) = self.resumptions.recv() => self.attach(link, Some(seen)),
                heard = heard => match heard.and_then(|message| self.hear(message)) {
                    // A flood gets one message to a turn.
                    Ok(()) => yield_now().await,
                    Err(Trouble::Misspoke(why)) => return why,
                    Err(Trouble::Gone) => self.detach(),
                    Err(Trouble::Stalled) => {
                        let peer = self.peer;
                        tracing::info!("dropped {peer}: its unread output is over limits.output_bytes");
                        self.detach();
                    }
                },
                () = self.connection.changed() => {}
                () = sleep_until(alarm.unwrap_or(self.expiry)), if alarm.is_some() => self.wake(),
            }
        }
    }

    fn attach(&mut self, link: Link, seen: Option<u64>) {
        self.render();
        if let Some(old) = self.link.replace(link) {
            spawn_local(old.close(Closing::Moved, "This session has moved to another window."));
        }
        self.send(&ToClient::Welcome {
            version: VERSION,
            game: self.gateway.config().game.name.clone(),
            token: self.token.clone(),
            resumed: seen.is_some(),
            received: self.received,
        });
        self.set_ping_alarm();
        let (Some(seen), Some(link)) = (seen, &mut self.link) else { return };
        for (seq, text) in self.texts.texts().filter(|(seq, _)| *seq > seen) {
            link.send(&ToClient::Text { seq, spans: spans(text, self.shown) });
        }
        self.mirror.snapshot().inspect(|snapshot| link.send(snapshot));
        self.send_prompt();
        self.gateway.switchboard.borrow_mut().come_back(self.id);
    }

    fn detach(&mut self) {
        self.link = None;
        // Only logged-in sessions wait, or strangers could leave any number behind.
        let switchboard = self.gateway.switchboard.borrow();
        let patience =
            match switchboard.is_playing(self.id) || switchboard.tool_role(self.id).is_some() {
                true => Duration::from_secs_f64(self.gateway.config().game.linkless_seconds),
                false => Duration::ZERO,
            };
        self.expiry = Instant::now() + patience;
        self.alarm = Some(Instant::now() + GRACE.min(patience));
    }

    fn wake(&mut self) {
        let now = Instant::now();
        if let Some(link) = &mut self.link {
            link.ping();
            self.set_ping_alarm();
        } else if now >= self.expiry {
            self.gateway.tokens.borrow_mut().0.remove(&self.token);
            self.connection.end_input();
            self.alarm = None;
        } else if self.gateway.switchboard.borrow_mut().step_away(self.id) {
            self.alarm = Some(self.expiry);
        } else {
            self.alarm = Some(self.expiry.min(now + GRACE));
        }
    }

    fn set_ping_alarm(&mut self) {
        let quiet = period(self.gateway.config().net.keepalive_seconds);
        self.alarm = quiet.map(|quiet| Instant::now() + quiet);
    }

    fn hear(&mut self, message: FromClient) -> Result<(), Trouble> {
        // An editor sends a whole tree in one line.
        let max_bytes = match self.gateway.switchboard.borrow().tool_role(self.id) {
            Some(Role::Builder | Role::Admin) => MAX_FRAME_BYTES,
            _ => self.gateway.config().limits.line_bytes as usize,
        };
        let (id, typed) = match message {
            FromClient::Hello { .. } => {
                return Err(Trouble::Misspoke("Only the first message can be `hello`.".into()));
            }
            FromClient::Ping => {
                self.send(&ToClient::Pong);
                return Ok(());
            }
            FromClient::Unknown => {
                self.send(&ToClient::Unknown);
                return Ok(());
            }
            FromClient::Line { id, text } => (id, ClientInput::line(&text, max_bytes)),
            FromClient::Action { id, name, args } => {
                (id, ClientInput::action(&name, args, max_bytes))
            }
        };
        // The lines that were skipped would be taken for repeats when they came, and never run.
        if id > self.received + 1 {
            return Err(Trouble::Misspoke(format!(
                "The next id is {}, not {id}.",
                self.received + 1
            )));
        }
        if id > self.received {
            self.received = id;
            self.connection.push_line(typed);
        }
        self.send(&ToClient::Ack { received: self.received });
        Ok(())
    }

    fn render(&mut self) {
        for shown in self.connection.take_output() {
            match shown {
                ClientOutput::Text(text) => {
                    if let Some(link) = &mut self.link {
                        let seq = self.texts.total() + 1;
                        link.send(&ToClient::Text { seq, spans: spans(&text, self.shown) });
                    }
                    self.texts.push(text);
                }
                ClientOutput::Prompt(prompt) => {
                    self.prompt = prompt;
                    self.send_prompt();
                }
                ClientOutput::Hide(hidden) => self.hidden = hidden,
                ClientOutput::Update(update) => {
                    let message = self.mirror.apply(&update);
                    self.send(&message);
                }
                ClientOutput::Settings(chosen) => {
                    self.shown = Capabilities::BROWSER.with(&chosen.settings);
                    self.usual_prompt = chosen.prompt.clone();
                }
                ClientOutput::LinesAnswered(count) => self.answered = self.answered.max(count),
                ClientOutput::Answered => {}
            }
        }
    }

    fn send_prompt(&mut self) {
        let prompt = self.prompt.clone().unwrap_or_else(|| self.usual_prompt.fill(&self.mirror));
        let Self { hidden, answered, .. } = *self;
        self.send(&ToClient::Prompt { spans: spans(&prompt, self.shown), hidden, answered });
    }

    fn send(&mut self, message: &ToClient) {
        if let Some(link) = &mut self.link {
            link.send(message);
        }
    }
}
