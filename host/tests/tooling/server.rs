//! A running game, and a player in it.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    process::{Child, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use mudhost_config::Folder;
use mudhost_gateway::control::{self, Status};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::NamedTempFile;

use crate::shell::Shell;

/// Long enough for a build on a busy machine.
const PATIENCE: Duration = Duration::from_secs(240);
const GO_AHEAD: u8 = 249;

pub struct Server {
    child: Child,
    folder: Folder,
    log: NamedTempFile,
}

impl Server {
    /// Returns at once.
    pub fn spawn(shell: &Shell, line: &str) -> Self {
        let log = NamedTempFile::new().unwrap();
        // The time limit ends it even if this test is killed.
        let mut command = shell.command(&format!("exec timeout --foreground 1800 {line}"));
        let child = command.stdin(Stdio::null()).stdout(log.reopen().unwrap()).spawn().unwrap();
        Self { child, folder: Folder::new(&shell.dir), log }
    }

    pub fn start(shell: &Shell, line: &str) -> Self {
        let mut server = Self::spawn(shell, line);
        wait_for("the game to open", || {
            assert!(server.child.try_wait().unwrap().is_none(), "`{line}` has ended");
            server.log().contains("is running")
        });
        server
    }

    pub fn status(&self) -> Status {
        control::status(&self.folder).unwrap()
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    /// Signals `mudhost` alone, and not its children as a terminal would. Says if it exited 0.
    pub fn interrupt(&mut self) -> bool {
        if let Ok(None) = self.child.try_wait() {
            let _ = kill_process(Pid::from_child(&self.child), Signal::INT);
        }
        self.child.wait().is_ok_and(|status| status.success())
    }

    pub fn connect(&self) -> Player {
        let stream = TcpStream::connect(self.status().addresses.telnet.unwrap()).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut player = Player(stream);
        player.read_until(|_| true);
        player
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.interrupt();
        if std::thread::panicking() {
            eprintln!("--- the game's log\n{}", self.log());
        }
    }
}

pub struct Player(TcpStream);

impl Player {
    pub fn send(&mut self, line: &str) {
        self.0.write_all(format!("{line}\r\n").as_bytes()).unwrap();
    }

    /// Reads up to the first prompt at which the text so far is as wanted.
    #[track_caller]
    pub fn read_until(&mut self, is_wanted: impl Fn(&str) -> bool) -> String {
        let (mut text, mut byte) = (String::new(), [0]);
        loop {
            if let Err(error) = self.0.read_exact(&mut byte) {
                panic!("{error}, after the game said:\n{text}");
            }
            match byte[0] {
                GO_AHEAD if is_wanted(&text) => return text,
                letter @ (b'\n' | b' '..=b'~') => text.push(letter.into()),
                _ => {}
            }
        }
    }
}

#[track_caller]
pub fn wait_for(what: &str, mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        sleep(Duration::from_millis(10));
    }
}
