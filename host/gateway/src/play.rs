//! A connection's life: login, then one line at a time to the world.

use std::{net::IpAddr, rc::Rc};

use mudhost_wire::SessionId;

use crate::{
    connection::{Connection, Typed},
    gateway::Gateway,
    login::{self, too_long},
};

/// Returns when the connection is closed, or its last line has been answered.
pub async fn converse(
    gateway: &Gateway,
    session: SessionId,
    connection: &Rc<Connection>,
    peer: IpAddr,
) {
    // Boxed, so that its memory is given back once the player is in.
    let Some(account) = Box::pin(login::run(gateway, connection, peer)).await else { return };
    if connection.is_closed() {
        return;
    }
    tracing::info!("{} logged in from {peer}", account.name);
    let motd = gateway.config.game.motd.trim_end();
    if !motd.is_empty() {
        connection.say(motd);
    }
    gateway.switchboard.borrow_mut().arrive(session, account, connection.clone());
    while let Some(typed) = connection.next_line().await {
        let mut switchboard = gateway.switchboard.borrow_mut();
        match typed {
            Typed::Line(line) => switchboard.line(session, line),
            Typed::TooLong => switchboard.tell(session, too_long(&gateway.config).into()),
        }
    }
}
