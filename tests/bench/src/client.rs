//! A telnet client that, like netcat, answers no negotiation.

use std::{
    io::{self, Read},
    net::SocketAddr,
    panic,
    sync::{
        Once,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpSocket, TcpStream},
    time::{sleep_until, timeout},
};

use crate::figures::median;

pub const GO_AHEAD: &[u8] = b"\xff\xf9";
pub const PASSWORD: &str = "swordfish";
const PATIENCE: Duration = Duration::from_secs(120);
const HUNG_UP: &str =
    "the server hung up; are its limits on connections, logins and commands turned off?";

pub struct Client {
    stream: TcpStream,
    prompt: Vec<u8>,
    /// The last answer, with its prompt.
    pub answer: Vec<u8>,
}

/// Names are often letters alone.
pub fn letters(number: usize) -> String {
    number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'a')).collect()
}

/// Unwinds, so that the servers that the benchmark started are stopped.
fn give_up(reason: &str) -> ! {
    static SAID: Once = Once::new();
    SAID.call_once(|| eprintln!("error: {reason}"));
    panic::resume_unwind(Box::new(()))
}

/// One address has only some 28,000 ports, so a crowd comes from several of loopback's.
async fn open(address: SocketAddr) -> io::Result<TcpStream> {
    static OPENED: AtomicU32 = AtomicU32::new(0);
    let group = (OPENED.fetch_add(1, Relaxed) / 5000) as u8;
    if group == 0 || address.is_ipv6() {
        return TcpStream::connect(address).await;
    }
    let socket = TcpSocket::new_v4()?;
    socket.bind(([127, 0, 1, group], 0).into())?;
    socket.connect(address).await
}

impl Client {
    pub async fn connect(address: SocketAddr, prompt: &[u8]) -> Self {
        if !address.ip().is_loopback() {
            give_up(&format!("{address} is not on loopback, and load goes nowhere else"));
        }
        let stream = (open(address).await)
            .unwrap_or_else(|error| give_up(&format!("cannot connect to {address}: {error}")));
        stream.set_nodelay(true).expect("it is a TCP socket");
        Self { stream, prompt: prompt.into(), answer: Vec::new() }
    }

    /// A new account in a mudhost game.
    pub async fn create(address: SocketAddr, number: usize) -> Self {
        Self::enter(address, "create", number).await
    }

    pub async fn log_in(address: SocketAddr, number: usize) -> Self {
        Self::enter(address, "connect", number).await
    }

    async fn enter(address: SocketAddr, verb: &str, number: usize) -> Self {
        let mut client = Self::connect(address, GO_AHEAD).await;
        client.read_answer().await;
        client.ask_for(&format!("{verb} Player{} {PASSWORD}", letters(number)), "Exits:").await;
        client.read_rest().await;
        client
    }

    pub async fn send(&mut self, line: &str) {
        if self.stream.write_all(format!("{line}\r\n").as_bytes()).await.is_err() {
            give_up(HUNG_UP);
        }
    }

    async fn read_answer(&mut self) {
        self.answer.clear();
        self.read_rest().await;
    }

    async fn read_rest(&mut self) {
        while !self.answer.ends_with(&self.prompt)
            && !self.answer.strip_suffix(GO_AHEAD).is_some_and(|it| it.ends_with(&self.prompt))
        {
            self.read_more().await;
        }
    }

    async fn read_more(&mut self) {
        self.answer.reserve(2048);
        match timeout(PATIENCE, self.stream.read_buf(&mut self.answer)).await {
            Ok(Ok(1..)) => {}
            Ok(_) => give_up(HUNG_UP),
            Err(_) => give_up(&format!(
                "no whole answer came in {PATIENCE:?}; the prompt is taken to be {:?}, and the last \
                 text was {:?}",
                String::from_utf8_lossy(&self.prompt),
                String::from_utf8_lossy(&self.answer[self.answer.len().saturating_sub(200)..]),
            )),
        }
    }

    /// For a client that nobody else's doings are told to.
    pub async fn ask(&mut self, line: &str) -> Duration {
        let start = Instant::now();
        self.send(line).await;
        self.read_answer().await;
        start.elapsed()
    }

    /// For one that may be told other things before its answer, which holds `mark`.
    pub async fn ask_for(&mut self, line: &str, mark: &str) -> Duration {
        self.skip_news();
        let start = Instant::now();
        self.send(line).await;
        self.answer.clear();
        while !self.answer.windows(mark.len()).any(|it| it == mark.as_bytes()) {
            self.read_more().await;
        }
        start.elapsed()
    }

    /// The median of some times that `ask` took.
    pub async fn time(&mut self, lines: &[&str], count: usize) -> Duration {
        let mut times = Vec::new();
        for line in lines.iter().cycle().take(count) {
            times.push(self.ask(line).await);
        }
        median(times)
    }

    /// Waits without listening. On loopback the server would otherwise pay for waking the client at
    /// each piece of news, as it never does for a real one.
    pub async fn doze_until(self, time: Instant) -> Self {
        let stream = self.stream.into_std().expect("it can stop listening");
        sleep_until(time.into()).await;
        while (&stream).read(&mut [0; 4096]).is_ok_and(|bytes| bytes == 4096) {}
        Self { stream: TcpStream::from_std(stream).expect("it can listen again"), ..self }
    }

    pub fn skip_news(&mut self) {
        while self.stream.try_read(&mut [0; 4096]).is_ok_and(|bytes| bytes > 0) {}
    }

    /// The first line of the last answer.
    pub fn first_line(&self) -> String {
        String::from_utf8_lossy(&self.answer).trim_start().lines().next().unwrap_or_default().into()
    }
}
