//! The commands that the world hands back, as they are about the account: `settings`, `password`.

use std::net::IpAddr;

use mudhost_accounts::Account;
use mudhost_terminal::settings::{self, Request};

use crate::{
    connection::Connection,
    dialogue::{Dialogue, Setback},
    gateway::Gateway,
};

pub struct Errands<'a> {
    pub gateway: &'a Gateway,
    pub connection: &'a Connection,
    pub peer: IpAddr,
    pub account: &'a Account,
}

impl Errands<'_> {
    /// A change is stored before it is shown.
    pub async fn settings(&self, args: &str) -> Result<String, Setback> {
        let (client, mut settings) = (self.connection.capabilities(), self.connection.settings());
        let request = settings::parse(args, &settings, client).map_err(Setback::Retry)?;
        let config = self.gateway.config();
        let usual_prompt = &config.game.prompt;
        if let Request::Change(_, changed) = &request {
            let (id, stored) = (self.account.id, changed.clone());
            self.gateway
                .accounts
                .ask(move |accounts| accounts.set_settings(&accounts.name_of(id)?, &stored))
                .await?;
            settings = changed.clone();
            self.connection.choose(changed.clone(), usual_prompt);
        }
        Ok(request.reply(&settings, client, usual_prompt))
    }

    pub async fn password(&self, args: &str) -> Result<String, Setback> {
        const UNCHANGED: &str = "Your password is unchanged.";
        let Self { gateway, connection, peer, account } = *self;
        let dialogue = Dialogue { gateway, connection, peer };
        if !args.trim().is_empty() {
            connection.say(
                "The rest of that line was ignored. It was not hidden as you typed it, so do not \
                 use it as a password.",
            );
        }
        connection.say("An empty line cancels.");
        let current = dialogue.ask("Current password: ", true).await?;
        if current.is_empty() {
            return Ok(UNCHANGED.into());
        }
        if dialogue.verify(&account.name, &current).await?.is_none() {
            return Ok(format!("That is not your password. {UNCHANGED}"));
        }
        let Some(password) = dialogue.choose_password("New password: ").await? else {
            return Ok(UNCHANGED.into());
        };
        // During the questions it may have been renamed, and its name taken by another.
        let id = account.id;
        gateway
            .accounts
            .ask(move |accounts| accounts.set_password(&accounts.name_of(id)?, &password))
            .await?;
        // Whoever knew the old password may have opened them.
        gateway.switchboard.borrow_mut().close_tools(id, "Your password has been changed.");
        tracing::info!("{} changed their password from {peer}", account.name);
        Ok("Your password is changed.".into())
    }
}
