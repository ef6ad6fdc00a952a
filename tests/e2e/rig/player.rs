//! A telnet client that reads from prompt to prompt.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, ErrorKind, Read, Write},
    time::Instant,
};

use flate2::write::ZlibDecoder;

use super::{PATIENCE, Transport};

const IAC: u8 = 255;
const GO_AHEAD: u8 = 249;
/// WILL, WONT, DO and DONT, which an option follows.
const VERBS: std::ops::RangeInclusive<u8> = 251..=254;

pub struct Player {
    stream: BufReader<Transport>,
    /// Once MCCP2 has started.
    inflater: Option<ZlibDecoder<VecDeque<u8>>>,
    /// The last prompt; or once the connection has closed, the words that came after it.
    pub prompt: String,
    /// What came before the first prompt.
    pub banner: String,
}

impl Player {
    /// Stops at the first prompt of the login.
    pub fn connect(address: &str) -> Self {
        Self::over(Transport::plain(address))
    }

    /// Stops at the first prompt of the login.
    pub fn over(transport: Transport) -> Self {
        let stream = BufReader::new(transport);
        let mut player =
            Self { stream, inflater: None, prompt: String::new(), banner: String::new() };
        player.set_width(1000);
        player.banner = player.next();
        player
    }

    /// Agrees to MCCP2. What comes before it starts is dropped.
    pub fn compressed(mut self) -> Self {
        self.send_bytes(&[IAC, 253, 86]);
        let mut bytes = Vec::new();
        while !bytes.ends_with(&[IAC, 250, 86, IAC, 240]) {
            bytes.push(self.byte(&bytes).expect("disconnected"));
        }
        Self { inflater: Some(ZlibDecoder::new(VecDeque::new())), ..self }
    }

    /// The height stays unknown, so nothing is paged.
    pub fn set_width(&mut self, columns: u16) {
        let [high, low] = columns.to_be_bytes();
        let naws = [IAC, 251, 31, IAC, 250, 31, high, low, 0, 0, IAC, 240];
        self.stream.get_mut().write_all(&naws).unwrap();
    }

    /// A closed connection shows at the next read.
    pub fn send(&mut self, line: &str) {
        self.send_bytes(format!("{line}\r\n").as_bytes());
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        let _ = self.stream.get_mut().write_all(bytes);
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
        let socket = self.stream.get_ref().socket();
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
        match self.read_byte() {
            Ok(byte) => Some(byte),
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                panic!("no prompt came after {:?}", String::from_utf8_lossy(so_far))
            }
            Err(_) => None,
        }
    }

    fn read_byte(&mut self) -> io::Result<u8> {
        let mut byte = [0];
        match &mut self.inflater {
            None => self.stream.read_exact(&mut byte)?,
            Some(inflater) => {
                while inflater.get_ref().is_empty() && !self.stream.fill_buf()?.is_empty() {
                    let taken = inflater.write(self.stream.buffer()).expect("a broken stream");
                    inflater.flush().expect("a broken stream");
                    self.stream.consume(taken);
                }
                inflater.get_mut().read_exact(&mut byte)?;
            }
        }
        Ok(byte[0])
    }
}
