use std::os::unix::fs::PermissionsExt;

use mudhost_wire::WorldStatus;
use tokio::task::spawn_blocking;

use super::*;
use crate::control::{self, Answer, ControlError, Server};

#[test]
fn the_owner_gets_status_and_runs_lines() {
    check(
        |_| {},
        async |mut game| {
            let (folder, address) = (game.folder.clone(), game.address);
            assert_eq!(
                control::status(&folder),
                Err(ControlError::NotRunning(folder.root().into()))
            );
            let addresses =
                ListenAddresses { telnet: Some(address), web: Some(address), ..<_>::default() };
            Server::start(game.gateway.clone(), &folder, Server::bind(&folder).unwrap(), addresses);
            let socket = folder.state().join("control.sock").metadata().unwrap();
            assert_eq!(socket.permissions().mode() & 0o777, 0o600);

            let shell = spawn_blocking(move || {
                (control::status(&folder).unwrap(), control::run_line(&folder, "@x").unwrap())
            });
            assert_eq!(game.message().await, ToWorld::Status);
            let status = WorldStatus { tick: 7, packs: Vec::new() };
            game.gateway.deliver_status(42, status);
            let (input, line) = game.input().await;
            assert_eq!(line, Input::Console { line: "@x".into() });
            let text = "No.".into();
            game.deliver([
                Output::ConsoleText { input, text },
                Output::Answer { input, ok: false },
            ]);

            let (status, answer) = shell.await.unwrap();
            let json = serde_json::json!({
                "telnet": address, "web": address, "tick": 7, "version": env!("CARGO_PKG_VERSION"), "world_pid": 42, "players": 0, "packs": []
            });
            assert_eq!(serde_json::to_value(status).unwrap(), json);
            assert_eq!(answer, Answer { ok: false, text: "No.\n".into() });
        },
    );
}
