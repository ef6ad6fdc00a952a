//! The gateway over real loopback sockets. There is no world host: each test takes the inputs
//! from the gateway and says what the answers are.

mod account_commands;
mod control;
mod limits;
mod links;
mod login;
mod sessions;
mod web;

use std::{net::SocketAddr, rc::Rc, time::Duration};

use mudhost_accounts::Accounts;
use mudhost_config::{Config, Folder};
use mudhost_session::Event;
use mudhost_terminal::telnet::codes::*;
use mudhost_wire::{Input, InputId, Output, SessionId, ToWorld, decode};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    task::{LocalSet, spawn_local},
};

use crate::{
    gateway::Gateway,
    net::{ListenAddresses, Port, PortKind},
    telnet,
};

fn check(configure: impl FnOnce(&mut Config), test: impl AsyncFnOnce(Game)) {
    let dir = tempfile::tempdir().unwrap();
    // Longer than a socket address can be.
    let folder = Folder::new(dir.path().join("long".repeat(40)));
    std::fs::create_dir(folder.root()).unwrap();
    let mut config = Config::default();
    configure(&mut config);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    LocalSet::new().block_on(&runtime, async {
        let gateway = Gateway::start(config, Accounts::open(&folder).unwrap()).unwrap();
        gateway.resume_world();
        let bind = |kind| Rc::new(Port::listen(kind, ([127, 0, 0, 1], 0).into(), false).unwrap());
        let [telnet_port, web_port] = [PortKind::Telnet, PortKind::Web].map(bind);
        let (address, web) = (telnet_port.address, web_port.address);
        let addresses = ListenAddresses { web: Some(web), ..<_>::default() };
        spawn_local(telnet::serve(gateway.clone(), telnet_port, addresses));
        spawn_local(crate::web::serve(gateway.clone(), web_port, folder.clone()));
        let game = Game { gateway, folder, address, web, frames: Vec::new() };
        let done = tokio::time::timeout(Duration::from_secs(60), test(game)).await;
        done.expect("the test is waiting for something that never came");
    });
}

struct Game {
    gateway: Rc<Gateway>,
    folder: Folder,
    address: SocketAddr,
    web: SocketAddr,
    frames: Vec<u8>,
}

impl Game {
    async fn dial(&self) -> Client {
        Client(TcpStream::connect(self.address).await.unwrap())
    }

    /// A client at the first prompt.
    async fn visit(&self) -> Client {
        let mut client = self.dial().await;
        client.reply().await;
        client
    }

    /// A client at the game's prompt.
    async fn enter(&mut self, login: &str) -> (Client, SessionId) {
        let mut client = self.visit().await;
        client.send(login).await;
        let (id, Input::Arrive { session, .. }) = self.input().await else { panic!("no arrival") };
        self.answer(id, session, "Hello.");
        assert_eq!(client.reply().await, "Hello.\r\n> ");
        (client, session)
    }

    async fn message(&mut self) -> ToWorld {
        loop {
            self.frames.extend(self.gateway.take_frames());
            if let Some((message, length)) = decode(&self.frames).unwrap() {
                self.frames.drain(..length);
                return message;
            }
            self.gateway.frames_ready().await;
        }
    }

    async fn input(&mut self) -> (InputId, Input) {
        match self.message().await {
            ToWorld::Input(id, input) => (id, input),
            other => panic!("expected an input, not {other:?}"),
        }
    }

    async fn expect_line(&mut self, expected: &str) -> InputId {
        match self.input().await {
            (id, Input::Line { line, .. }) if line == expected => id,
            other => panic!("expected the line {expected:?}, not {other:?}"),
        }
    }

    fn deliver(&self, outputs: impl Into<Vec<Output>>) {
        self.gateway.handle(Event::WorldOutput(outputs.into()));
    }

    fn answer(&self, input: InputId, session: SessionId, words: &str) {
        let text = words.into();
        self.deliver([Output::Text { session, text }, Output::Answer { input, ok: true }]);
    }
}

struct Client(TcpStream);

impl Client {
    async fn send(&mut self, lines: &str) {
        self.0.write_all(format!("{lines}\r\n").as_bytes()).await.unwrap();
    }

    async fn ask(&mut self, line: &str) -> String {
        self.send(line).await;
        self.reply().await
    }

    /// The output up to the end of a prompt, or else to `<closed>`.
    async fn reply(&mut self) -> String {
        let mut bytes = Vec::new();
        loop {
            match self.0.read_u8().await {
                Ok(IAC) => match self.0.read_u8().await.unwrap() {
                    GA => break,
                    verb => match (verb, self.0.read_u8().await.unwrap()) {
                        (WILL, ECHO) => bytes.extend(b"<hide>"),
                        (WONT, ECHO) => bytes.extend(b"<show>"),
                        _ => {}
                    },
                },
                Ok(byte) => bytes.push(byte),
                Err(_) => break bytes.extend(b"<closed>"),
            }
        }
        String::from_utf8(bytes).unwrap()
    }
}
