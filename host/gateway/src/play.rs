//! A connection's life: login, then one line at a time to the world.

use std::{net::IpAddr, rc::Rc, time::Duration};

use mudhost_terminal::ClientInput;
use mudhost_wire::{PreferencesCommand, SessionId};
use tokio::time::timeout;

use crate::{
    connection::Connection,
    dialogue::{Setback, too_long},
    errands::Errands,
    gateway::Gateway,
    login,
};

/// How long a prompt waits for its views. A world that has no character for the session sends none.
const SNAPSHOT_PATIENCE: Duration = Duration::from_secs(2);

/// Returns when the connection is closed, or its last line has been answered.
pub async fn converse(
    gateway: &Gateway,
    session: SessionId,
    connection: &Rc<Connection>,
    peer: IpAddr,
) {
    // Boxed, so that its memory is given back once the player is in.
    let Some((account, guided)) = Box::pin(login::run(gateway, connection, peer)).await else {
        return;
    };
    if connection.is_closed() {
        return;
    }
    tracing::info!("{} logged in from {peer}", account.name);
    gateway.meter.borrow_mut().logins += 1;
    connection.choose(account.settings.clone(), &gateway.config().game.prompt);
    match gateway.config().game.motd.trim_end() {
        "" => {}
        motd => connection.say(motd),
    }
    let switchboard = || gateway.switchboard.borrow_mut();
    switchboard().arrive(session, account, peer, guided, connection.clone());
    let mut last_command: Option<String> = None;
    while let Some(typed) = next_line(gateway, session, connection).await {
        let is_line = matches!(typed, ClientInput::Line(_) | ClientInput::Action { .. });
        gateway.meter.borrow_mut().lines += u64::from(is_line);
        let is_asked = switchboard().is_asked(session);
        match typed {
            ClientInput::Line(line) if is_asked || line.trim().is_empty() => {
                switchboard().line(session, line);
            }
            ClientInput::Line(line) if line.trim() == "!" => match &last_command {
                Some(line) => switchboard().line(session, line.clone()),
                None => switchboard().tell(session, "There is no command to repeat.".into()),
            },
            ClientInput::Line(line) => {
                switchboard().line(session, last_command.insert(line).clone())
            }
            ClientInput::Action { name, args } => switchboard().action(session, name, args),
            ClientInput::TooLong => switchboard().tell(session, too_long(&gateway.config()).into()),
            ClientInput::ViewsChanged => switchboard().watch(session),
            ClientInput::AccountCommand(command, args) => {
                // It may have been renamed since the login.
                let Some(account) = switchboard().account(session) else { return };
                let errands = Errands { gateway, connection, peer, account: &account };
                let done = match command {
                    PreferencesCommand::Settings => Box::pin(errands.settings(&args)).await,
                    PreferencesCommand::Password => {
                        last_command = None;
                        Box::pin(errands.password(&args)).await
                    }
                };
                let (Ok(words) | Err(Setback::Retry(words))) = done else { return };
                connection.stop_asking();
                switchboard().watch(session);
                switchboard().tell(session, words.into());
            }
        }
    }
}

async fn next_line(
    gateway: &Gateway,
    session: SessionId,
    connection: &Connection,
) -> Option<ClientInput> {
    if gateway.switchboard.borrow().awaits_snapshot(session) {
        match timeout(SNAPSHOT_PATIENCE, connection.next_line()).await {
            Ok(typed) => return typed,
            Err(_) => gateway.switchboard.borrow_mut().stop_awaiting_snapshot(session),
        }
    }
    connection.next_line().await
}
