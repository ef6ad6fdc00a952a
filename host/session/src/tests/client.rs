//! A client that follows a script, and the task that would move its socket's bytes.

use std::{collections::VecDeque, io::Write, mem::take, time::Duration};

use fastrand::Rng;
use flate2::write::ZlibDecoder;
use mudhost_terminal::telnet::codes::{COMPRESS, IAC, SB, SE};

use super::Pair;
use crate::{Event, SocketId, Uptime};

#[derive(Debug)]
pub enum Step {
    OpenTelnet,
    /// With the token that a new session would get.
    OpenWeb(&'static str),
    /// Sent in pieces of any size.
    Bytes(Vec<u8>),
    Frame(String),
    /// Waits for these words, and forgets all before them.
    Expect(&'static str),
    ExpectClose,
    Sleep(Duration),
    HalfClose,
    Vanish,
}

#[derive(Default)]
pub struct ScriptedClient {
    script: VecDeque<Step>,
    socket: Option<SocketId>,
    is_web: bool,
    is_woken: bool,
    sleeps_until: Uptime,
    /// Once MCCP2 has started.
    inflater: Option<ZlibDecoder<Vec<u8>>>,
    unread: Vec<u8>,
}

impl ScriptedClient {
    pub fn new(script: impl Into<VecDeque<Step>>) -> Self {
        Self { script: script.into(), ..Self::default() }
    }

    pub fn is_done(&self) -> bool {
        self.script.is_empty()
    }

    pub fn describe_wait(&self) -> Option<String> {
        Some(format!("{:?} in {:?}", self.script.front()?, String::from_utf8_lossy(&self.unread)))
    }

    pub fn wake(&mut self, socket: SocketId) {
        self.is_woken |= self.socket == Some(socket);
    }

    pub fn step(&mut self, pair: &mut Pair, rng: &mut Rng) {
        if let Some(socket) = self.socket {
            self.read(socket, pair, rng);
        }
        if pair.now >= self.sleeps_until
            && let Some(step) = self.script.pop_front()
            && let Some(rest) = self.follow(step, pair, rng)
        {
            self.script.push_front(rest);
        }
    }

    /// Returns what is left of the step.
    fn follow(&mut self, step: Step, pair: &mut Pair, rng: &mut Rng) -> Option<Step> {
        let peer = [192, 0, 2, 1].into();
        let reading = self.socket.filter(|&socket| pair.kept.wants_input(socket));
        match (step, reading) {
            (Step::OpenTelnet, _) => {
                let socket = self.open(pair, false);
                pair.handle(Event::TelnetAccepted { peer });
                pair.handle(Event::TelnetReady {
                    socket,
                    assets: Some("http://game/assets/".into()),
                });
            }
            (Step::OpenWeb(token), _) => {
                self.open(pair, true);
                pair.handle(Event::WebSocketOpened { peer, token: token.into() });
            }
            (Step::Bytes(mut bytes), Some(socket)) => {
                let rest = bytes.split_off(rng.usize(1..=bytes.len()));
                pair.handle(Event::Received { socket, bytes: &bytes });
                self.is_woken = true;
                return (!rest.is_empty()).then_some(Step::Bytes(rest));
            }
            (Step::Frame(json), Some(socket)) => {
                pair.handle(Event::Frame { socket, json: &json });
                self.is_woken = true;
            }
            (Step::HalfClose, Some(socket)) => {
                pair.handle(Event::ReadEnded { socket, was_reset: false })
            }
            (Step::Expect(words), _) if let Some(end) = end_of(words.as_bytes(), &self.unread) => {
                self.unread.drain(..end);
            }
            (Step::ExpectClose, _) if self.socket.is_none() => {}
            (Step::Sleep(time), _) => self.sleeps_until = pair.now + time,
            (Step::Vanish, _) => pair.handle(Event::Closed(self.socket.take().unwrap())),
            (step, _) => return Some(step),
        }
        None
    }

    fn open(&mut self, pair: &Pair, is_web: bool) -> SocketId {
        (self.is_web, self.inflater, self.unread) = (is_web, None, Vec::new());
        *self.socket.insert(pair.kept.next_socket_id())
    }

    /// It renders only when it has been woken, so a missing wake-up stalls the script.
    fn read(&mut self, id: SocketId, pair: &mut Pair, rng: &mut Rng) {
        if take(&mut self.is_woken) {
            pair.handle(Event::Render(id));
        }
        let socket = pair.restored.socket(id).expect("no client is dropped");
        let unsent = socket.unsent();
        if !unsent.is_empty() {
            let is_partial = !self.is_web && rng.u8(..4) == 0;
            let bytes = if is_partial { rng.usize(1..=unsent.len()) } else { unsent.len() };
            unsent[..bytes].iter().for_each(|&byte| self.receive(byte));
            pair.handle(Event::Sent { socket: id, bytes });
            if is_partial {
                pair.handle(Event::WriteBlocked(id));
            }
        } else if socket.owes_ping() {
            self.unread.extend(b"<ping>");
            pair.handle(Event::PingSent(id));
        } else if socket.is_closing() {
            // This checks the stream's checksum.
            self.inflater.take().map(|stream| stream.finish().unwrap());
            pair.handle(Event::Closed(id));
            self.socket = None;
        }
    }

    fn receive(&mut self, byte: u8) {
        if let Some(inflater) = &mut self.inflater {
            inflater.write_all(&[byte]).and_then(|()| inflater.flush()).unwrap();
            return self.unread.append(inflater.get_mut());
        }
        self.unread.push(byte);
        if self.unread.ends_with(&[IAC, SB, COMPRESS, IAC, SE]) {
            self.unread.extend(b"<compressed>");
            self.inflater = Some(ZlibDecoder::new(Vec::new()));
        }
    }
}

fn end_of(words: &[u8], bytes: &[u8]) -> Option<usize> {
    Some(bytes.windows(words.len()).position(|it| it == words)? + words.len())
}
