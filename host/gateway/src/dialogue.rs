//! Questions that the gateway asks by itself. The world hears none of the answers.

use std::{net::IpAddr, time::Instant};

use mudhost_accounts::{Account, AccountError, check_password};
use mudhost_config::Config;
use mudhost_terminal::ClientInput;

use crate::{connection::Connection, gateway::Gateway};

pub fn too_long(config: &Config) -> String {
    format!(
        "That line is too long, and was ignored. The limit is {} bytes.",
        config.limits.line_bytes
    )
}

pub enum Setback {
    /// Back to the first prompt, with this message.
    Retry(String),
    Left,
}

impl From<AccountError> for Setback {
    fn from(error: AccountError) -> Self {
        Self::Retry(match error {
            AccountError::Refused(why) => why,
            AccountError::Storage(why) => {
                tracing::error!("{why}");
                "The game cannot read or save accounts just now, so nothing was changed. \
                 Try again later."
                    .into()
            }
        })
    }
}

pub struct Dialogue<'a> {
    pub gateway: &'a Gateway,
    pub connection: &'a Connection,
    pub peer: IpAddr,
}

impl Dialogue<'_> {
    pub async fn ask(&self, prompt: &str, secret: bool) -> Result<String, Setback> {
        self.connection.ask(prompt, secret);
        loop {
            match self.connection.next_line().await.ok_or(Setback::Left)? {
                ClientInput::Line(line) => return Ok(line.trim().into()),
                ClientInput::TooLong => self.connection.say(too_long(&self.gateway.config())),
                ClientInput::Action { .. } => self.connection.say("Answer the question first."),
                // What the client wants is read when the dialogue is over.
                ClientInput::ViewsChanged | ClientInput::AccountCommand(..) => continue,
            }
            self.connection.ask(prompt, secret);
        }
    }

    /// Asks until a good password has been typed twice. `None` after an empty line.
    pub async fn choose_password(&self, prompt: &str) -> Result<Option<String>, Setback> {
        loop {
            let password = self.ask(prompt, true).await?;
            if password.is_empty() {
                return Ok(None);
            } else if let Err(error) = check_password(&password) {
                self.connection.say(error.to_string());
            } else if self.ask("Repeat the password: ", true).await? != password {
                self.connection.say("The passwords differ.");
            } else {
                return Ok(Some(password));
            }
        }
    }

    /// The account, if the password is its own.
    pub async fn verify(&self, name: &str, password: &str) -> Result<Option<Account>, Setback> {
        self.count_attempt()?;
        let (name, password) = (name.to_owned(), password.to_owned());
        Ok(self.gateway.accounts.ask(move |accounts| accounts.verify(&name, &password)).await?)
    }

    pub fn count_attempt(&self) -> Result<(), Setback> {
        if self.gateway.addresses.borrow_mut().attempt_login(self.peer, Instant::now()) {
            return Ok(());
        }
        Err(Setback::Retry("Too many logins from your address. Try again in a minute.".into()))
    }
}
