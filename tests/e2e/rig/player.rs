//! A telnet client that reads from prompt to prompt.

use std::{
    io::{BufReader, ErrorKind, Read, Write},
    net::TcpStream,
    time::Instant,
};

use super::PATIENCE;

const IAC: u8 = 255;
const GO_AHEAD: u8 = 249;
/// WILL, WONT, DO and DONT, which an option follows.
const VERBS: std::ops::RangeInclusive<u8> = 251..=254;

pub struct Player {
    stream: BufReader<TcpStream>,
    /// The last prompt; or once the connection has closed, the words that came after it.
    pub prompt: String,
}

impl Player {
    /// Stops at the first prompt of the login.
    pub fn connect(address: &str) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        let mut player = Self { stream: BufReader::new(stream), prompt: String::new() };
        player.set_width(1000);
        player.next();
        player
    }

    /// The height stays unknown, so nothing is paged.
    pub fn set_width(&mut self, columns: u16) {
        let [high, low] = columns.to_be_bytes();
        let naws = [IAC, 251, 31, IAC, 250, 31, high, low, 0, 0, IAC, 240];
        self.stream.get_mut().write_all(&naws).unwrap();
    }

    /// A closed connection shows at the next read.
    pub fn send(&mut self, line: &str) {
        let _ = self.stream.get_mut().write_all(format!("{line}\r\n").as_bytes());
    }

    /// The lines before the next prompt, or `None` if the connection closes first.
    #[track_caller]
    pub fn try_next(&mut self) -> Option<String> {
        let (mut bytes, start) = (Vec::new(), Instant::now());
        let closed = loop {
            // Keep-alives would put the socket's own time limit off for ever.
            assert!(start.elapsed() < PATIENCE, "no prompt after {}", bytes.escape_ascii());
            match self.byte(&bytes) {
                None => break true,
                Some(IAC) => match self.byte(&bytes) {
                    Some(GO_AHEAD) => break false,
                    Some(verb) if VERBS.contains(&verb) => _ = self.byte(&bytes),
                    _ => {}
                },
                Some(b'\r') => {}
                Some(byte) => bytes.push(byte),
            }
        };
        let text = String::from_utf8_lossy(&bytes);
        if closed {
            self.prompt = text.trim().into();
            return None;
        }
        let (lines, prompt) = text.rsplit_once('\n').unwrap_or(("", &text));
        self.prompt = prompt.into();
        Some(lines.trim().into())
    }

    #[track_caller]
    pub fn next(&mut self) -> String {
        let Some(text) = self.try_next() else { panic!("disconnected after {:?}", self.prompt) };
        text
    }

    #[track_caller]
    pub fn ask(&mut self, line: &str) -> String {
        self.send(line);
        self.next()
    }

    /// The very next output must be this answer, so a lost or repeated one fails the test.
    #[track_caller]
    pub fn check(&mut self, line: &str, answer: &str) {
        assert_eq!(self.ask(line), answer, "the answer to `{line}`");
    }

    #[track_caller]
    pub fn hears(&mut self, text: &str) {
        assert_eq!(self.next(), text);
    }

    /// Whether nothing has arrived that is still unread.
    pub fn is_silent(&mut self) -> bool {
        let socket = self.stream.get_ref();
        socket.set_nonblocking(true).unwrap();
        let is_empty = socket.peek(&mut [0]).is_err_and(|it| it.kind() == ErrorKind::WouldBlock);
        socket.set_nonblocking(false).unwrap();
        is_empty && self.stream.buffer().is_empty()
    }

    /// All the lines up to the prompt that follows `part`.
    #[track_caller]
    pub fn until(&mut self, part: &str) -> String {
        let mut text = self.next();
        while !text.contains(part) {
            text = text + "\n" + &self.next();
        }
        text
    }

    /// All that comes before the server hangs up.
    #[track_caller]
    pub fn until_closed(&mut self) -> String {
        let mut text = String::new();
        while let Some(more) = self.try_next() {
            text = text + &more + "\n";
        }
        text + &self.prompt
    }

    #[track_caller]
    fn byte(&mut self, so_far: &[u8]) -> Option<u8> {
        let mut byte = [0];
        match self.stream.read_exact(&mut byte) {
            Ok(()) => Some(byte[0]),
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                panic!("no prompt came after {:?}", String::from_utf8_lossy(so_far))
            }
            Err(_) => None,
        }
    }
}
