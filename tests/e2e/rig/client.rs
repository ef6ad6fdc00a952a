//! Every way to be connected to a game, behind one `ask`.

use super::{Browser, Player, Server};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClientKind {
    Telnet,
    Compressed,
    Tls,
    WebSocket,
    SecureWebSocket,
    Tool,
}

impl ClientKind {
    pub const ALL: [Self; 6] = [
        Self::Telnet,
        Self::Compressed,
        Self::Tls,
        Self::WebSocket,
        Self::SecureWebSocket,
        Self::Tool,
    ];
}

pub enum Client {
    Telnet(Box<Player>),
    Web(Box<Browser>),
    /// An admin's tool session, which plays through `@force`. The name is its character's.
    Tool(Box<Browser>, String),
}

impl Client {
    /// Makes an account and logs in. The TLS kinds need [`Server::with_tls`].
    #[track_caller]
    pub fn create(server: &Server, kind: ClientKind, name: &str) -> Self {
        let player = |port| Box::new(Player::over(server.dial(port)));
        let browser = |port, is_tool| Box::new(Browser::over(server.dial(port), is_tool));
        let mut client = match kind {
            ClientKind::Telnet => Self::Telnet(player("telnet")),
            ClientKind::Compressed => Self::Telnet(player("telnet").compressed().into()),
            ClientKind::Tls => Self::Telnet(player("tls_telnet")),
            ClientKind::WebSocket => Self::Web(browser("web", false)),
            ClientKind::SecureWebSocket => Self::Web(browser("tls_web", false)),
            ClientKind::Tool => {
                // The first login makes the character.
                drop(server.admin(name));
                let mut tool = browser("web", true);
                assert_eq!(tool.ask(&format!("connect {name} swordfish")), name);
                return Self::Tool(tool, name.into());
            }
        };
        client.ask(&format!("create {name} swordfish"));
        client
    }

    /// Runs a player's command, and returns its answer.
    #[track_caller]
    pub fn ask(&mut self, line: &str) -> String {
        match self {
            Self::Telnet(player) => player.ask(line),
            Self::Web(browser) => browser.ask(line),
            Self::Tool(tool, name) => {
                let said = tool.ask(&format!("@force {name} {line}"));
                said.trim_end_matches("\nDone.").into()
            }
        }
    }
}
