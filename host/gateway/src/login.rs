//! The dialogue before the game. It repeats nothing typed but a valid name, as any line may hold
//! a password.

use std::{net::IpAddr, time::Instant};

use mudhost_config::Config;
use mudhost_text::{Style, Text};
use mudhost_wire::Role;

use crate::{
    accounts::{Account, AccountError, check_name, check_password},
    connection::{Connection, Shown, Typed},
    gateway::Gateway,
};

const HINT: &str = "Type your name, or `create NAME PASSWORD`, or `connect NAME PASSWORD`.";

pub fn too_long(config: &Config) -> String {
    format!(
        "That line is too long, and was ignored. The limit is {} bytes.",
        config.limits.line_bytes
    )
}

/// `None` if the client leaves first.
pub async fn run(gateway: &Gateway, connection: &Connection, peer: IpAddr) -> Option<Account> {
    let game = &gateway.config.game;
    connection.say(match game.banner.trim_end() {
        "" => Text::from("Welcome to ").styled(Style::PLAIN.bold(), &game.name).plain("."),
        banner => banner.into(),
    });
    connection.say(HINT);
    loop {
        match (Login { gateway, connection, peer }).attempt().await {
            Ok(account) => {
                connection.show(Shown::Hide(false));
                return Some(account);
            }
            Err(Setback::Retry(why)) => connection.say(why),
            Err(Setback::Left) => return None,
        }
    }
}

enum Setback {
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

struct Login<'a> {
    gateway: &'a Gateway,
    connection: &'a Connection,
    peer: IpAddr,
}

impl Login<'_> {
    async fn attempt(&self) -> Result<Account, Setback> {
        let line = self.ask("Name: ", false).await?;
        let (first, rest) = first_word(&line);
        let (name, password) = first_word(rest);
        match (first.to_ascii_lowercase().as_str(), password) {
            ("create", "") | ("connect", "") | ("" | "help", _) => Err(Setback::Retry(HINT.into())),
            ("create", _) => self.create(name, password).await,
            ("connect", _) => self.connect(name, password).await,
            ("quit", _) if rest.is_empty() => {
                self.connection.say("Goodbye.");
                Err(Setback::Left)
            }
            _ if rest.is_empty() => self.guide(first).await,
            _ => Err(Setback::Retry(HINT.into())),
        }
    }

    async fn guide(&self, name: &str) -> Result<Account, Setback> {
        let owned = name.to_owned();
        if self.gateway.clerk.ask(move |accounts| accounts.exists(&owned)).await? {
            let password = self.ask("Password: ", true).await?;
            return self.connect(name, &password).await;
        }
        check_name(name)?;
        self.connection.say(format!("Nobody here is called {name}."));
        let answer = self.ask("Create this character? (yes/no) ", false).await?;
        if !matches!(answer.to_ascii_lowercase().as_str(), "y" | "yes") {
            return Err(Setback::Retry(HINT.into()));
        }
        loop {
            let password = self.ask("Choose a password: ", true).await?;
            if let Err(error) = check_password(&password) {
                self.connection.say(error.to_string());
            } else if self.ask("Repeat the password: ", true).await? != password {
                self.connection.say("The passwords differ.");
            } else {
                return self.create(name, &password).await;
            }
        }
    }

    async fn create(&self, name: &str, password: &str) -> Result<Account, Setback> {
        check_name(name)?;
        check_password(password)?;
        self.count_attempt()?;
        let (name, password) = (name.to_owned(), password.to_owned());
        let clerk = &self.gateway.clerk;
        Ok(clerk.ask(move |accounts| accounts.create(&name, &password, Role::Player)).await?)
    }

    async fn connect(&self, name: &str, password: &str) -> Result<Account, Setback> {
        self.count_attempt()?;
        let (name, password) = (name.to_owned(), password.to_owned());
        let found = self.gateway.clerk.ask(move |accounts| accounts.verify(&name, &password));
        found.await?.ok_or_else(|| {
            tracing::info!("a login from {} failed", self.peer);
            Setback::Retry("Wrong name or password.".into())
        })
    }

    fn count_attempt(&self) -> Result<(), Setback> {
        if self.gateway.addresses.borrow_mut().attempt_login(self.peer, Instant::now()) {
            return Ok(());
        }
        Err(Setback::Retry("Too many logins from your address. Try again in a minute.".into()))
    }

    async fn ask(&self, prompt: &str, secret: bool) -> Result<String, Setback> {
        loop {
            self.connection.show(Shown::Hide(secret));
            self.connection.show(Shown::Prompt(Some(prompt.into())));
            match self.connection.next_line().await.ok_or(Setback::Left)? {
                Typed::Line(line) => return Ok(line.trim().into()),
                Typed::TooLong => self.connection.say(too_long(&self.gateway.config)),
            }
        }
    }
}

fn first_word(line: &str) -> (&str, &str) {
    line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}
