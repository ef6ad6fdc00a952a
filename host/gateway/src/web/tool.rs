//! A tool session's life: the usual login, then staff commands for a character that may be in play
//! elsewhere, or not at all. The world checks and audits each like a typed line.

use std::{net::IpAddr, rc::Rc};

use mudhost_terminal::{ClientInput, ClientOutput};
use mudhost_wire::{SessionId, Update};
use serde_json::json;

use crate::{connection::Connection, dialogue::too_long, gateway::Gateway, login};

pub async fn converse(
    gateway: &Gateway,
    session: SessionId,
    connection: &Rc<Connection>,
    peer: IpAddr,
) {
    let Some((account, _)) = Box::pin(login::run(gateway, connection, peer)).await else { return };
    if connection.is_closed() {
        return;
    }
    tracing::info!("{} opened a tool from {peer}", account.name);
    let reply = |ok: bool, text: &str| {
        let data = json!({ "id": connection.lines_taken(), "ok": ok, "text": text }).to_string();
        let (name, gmcp) = ("reply".into(), String::new());
        connection.show(ClientOutput::Update(Update::Signal { name, gmcp, data }));
    };
    reply(true, &account.name);
    gateway.switchboard.borrow_mut().open_tool(session, account, peer, connection.clone());
    while let Some(typed) = connection.next_line().await {
        match typed {
            ClientInput::Line(line) if line.trim() == "quit" => return,
            ClientInput::Line(line) => {
                let answer = gateway.switchboard.borrow_mut().tool_line(session, line);
                let Some(answer) = answer else { return };
                let Ok(answer) = answer.await else { return };
                reply(answer.ok, answer.text.trim_end());
            }
            ClientInput::TooLong => reply(false, &too_long(&gateway.config())),
            ClientInput::Action { .. } => reply(false, "A tool has no actions."),
            ClientInput::ViewsChanged | ClientInput::AccountCommand(..) => {}
        }
    }
}
