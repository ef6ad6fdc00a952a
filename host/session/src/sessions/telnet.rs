//! What a telnet client sends, and the answers that need no world.

use mudhost_terminal::{TelnetEvent, telnet::mssp::Report};
use mudhost_wire::SessionId;

use super::Sessions;
use crate::{
    connection::{Client, Connection, Stage},
    socket::SocketId,
};

impl Sessions {
    pub(super) fn receive(&mut self, socket: SocketId, bytes: &[u8]) {
        let Some(session) = self.socket(socket).and_then(|it| it.session()) else { return };
        let Some(Connection { client: Client::Telnet(terminal), queues, stage, .. }) =
            self.connections.get_mut(session)
        else {
            return;
        };
        let (mut wants_status, mut has_greeted) = (false, false);
        for event in terminal.receive(bytes, &self.catalogue) {
            match event {
                TelnetEvent::Input(input) => queues.push_input(input),
                TelnetEvent::Views(wanted) => queues.want(wanted),
                TelnetEvent::StatusRequest => wants_status = true,
                TelnetEvent::Hello => has_greeted = true,
            }
        }
        if has_greeted {
            terminal.offer_downloads(&self.config);
        }
        if matches!(stage, Stage::Login { .. }) {
            terminal.offer_login();
        }
        if wants_status {
            let report = self.status().as_subnegotiation();
            self.with_terminal(socket, |terminal, _| terminal.send_raw(&report));
        }
    }

    pub(super) fn report_status_as_text(&mut self, id: SessionId) {
        let report = self.status().as_text();
        if let Some(Connection { client: Client::Telnet(terminal), queues, .. }) =
            self.connections.get_mut(id)
        {
            terminal.send_raw(&report);
            queues.ask_again();
        }
    }

    fn status(&self) -> Report {
        Report::new(&self.config, self.ports, self.players(), self.started)
    }
}
