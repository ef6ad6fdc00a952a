//! The dialogue before the game. It repeats nothing typed at a prompt, as any line may be a
//! password.

use std::net::IpAddr;

use mudhost_accounts::{Account, AccountError, Accounts, Ban, check_name, check_password};
use mudhost_text::{Style, Text};
use mudhost_wire::{BanSort, Role};
use tokio::time::timeout;

use crate::{
    connection::Connection,
    dialogue::{Dialogue, Setback},
    gateway::Gateway,
    net::period,
};

const HINT: &str = "Type your name, or `create NAME PASSWORD`, or `connect NAME PASSWORD`.";

/// Also says whether the player took the guided way. `None` if the client leaves first, or
/// takes too long.
pub async fn run(
    gateway: &Gateway,
    connection: &Connection,
    peer: IpAddr,
) -> Option<(Account, bool)> {
    let config = gateway.config();
    let game = &config.game;
    connection.say(match game.banner.trim_end() {
        "" => Text::from("Welcome to ").styled(Style::PLAIN.bold(), &game.name).plain("."),
        banner => banner.into(),
    });
    connection.say(HINT);
    let dialogue = Dialogue { gateway, connection, peer };
    let Some(limit) = period(config.limits.login_seconds) else {
        return dialogue.log_in().await;
    };
    timeout(limit, dialogue.log_in()).await.unwrap_or_else(|_| {
        connection.say("You have taken too long to log in. Goodbye.");
        None
    })
}

impl Dialogue<'_> {
    async fn log_in(&self) -> Option<(Account, bool)> {
        loop {
            match self.attempt().await {
                Ok(arrival) => {
                    self.connection.stop_asking();
                    return Some(arrival);
                }
                Err(Setback::Retry(why)) => self.connection.say(why),
                Err(Setback::Left) => return None,
            }
        }
    }

    async fn attempt(&self) -> Result<(Account, bool), Setback> {
        let line = self.ask("Name: ", false).await?;
        let (first, rest) = first_word(&line);
        let (name, password) = first_word(rest);
        match (first.to_ascii_lowercase().as_str(), password) {
            ("create", "") | ("connect", "") | ("" | "help", _) => Err(Setback::Retry(HINT.into())),
            ("create", _) => Ok((self.create(name, password).await?, false)),
            ("connect", _) => Ok((self.connect(name, password).await?, false)),
            ("quit", _) if rest.is_empty() => {
                self.connection.say("Goodbye.");
                Err(Setback::Left)
            }
            _ if rest.is_empty() => Ok((self.guide(first).await?, true)),
            _ => Err(Setback::Retry(HINT.into())),
        }
    }

    async fn guide(&self, name: &str) -> Result<Account, Setback> {
        let owned = name.to_owned();
        if self.gateway.accounts.ask(move |accounts| accounts.exists(&owned)).await? {
            let password = self.ask("Password: ", true).await?;
            return self.connect(name, &password).await;
        }
        check_name(name, Role::Player)?;
        self.connection.say("Nobody here is called that.");
        self.check_may_register(name).await?;
        let answer = self.ask("Create this character? (yes/no) ", false).await?;
        if !matches!(answer.to_ascii_lowercase().as_str(), "y" | "yes") {
            return Err(Setback::Retry(HINT.into()));
        }
        let password = self.choose_password("Choose a password: ").await?;
        self.create(name, &password.ok_or(Setback::Retry(HINT.into()))?).await
    }

    async fn create(&self, name: &str, password: &str) -> Result<Account, Setback> {
        check_name(name, Role::Player)?;
        check_password(password)?;
        self.count_attempt()?;
        self.check_may_register(name).await?;
        let (name, password) = (name.to_owned(), password.to_owned());
        let accounts = &self.gateway.accounts;
        Ok(accounts.ask(move |accounts| accounts.create(&name, &password, Role::Player)).await?)
    }

    async fn check_may_register(&self, name: &str) -> Result<(), Setback> {
        if !self.gateway.config().game.registration {
            return Err(Setback::Retry("This game is not taking new characters.".into()));
        }
        let (name, peer) = (name.to_owned(), Some(self.peer));
        match self.gateway.accounts.ask(move |it| it.ban_against(&name, Role::Player, peer)).await?
        {
            // Whose account is banned is not a stranger's business; its name is simply taken.
            Some(ban) if ban.sort != BanSort::Account => Err(self.turn_away(&ban)),
            _ => Ok(()),
        }
    }

    async fn connect(&self, name: &str, password: &str) -> Result<Account, Setback> {
        self.count_attempt()?;
        let (name, password, peer) = (name.to_owned(), password.to_owned(), Some(self.peer));
        // One job, so that no ban or change of the account comes between it and the arrival.
        let job = move |accounts: &Accounts| -> Result<_, AccountError> {
            let account = accounts.verify(&name, &password)?;
            let ban = match &account {
                Some(account) => accounts.ban_against(&account.name, account.role, peer)?,
                None => accounts.ban_against("", Role::Player, peer)?,
            };
            Ok((account, ban))
        };
        match self.gateway.accounts.ask(job).await? {
            (_, Some(ban)) => Err(self.turn_away(&ban)),
            (Some(account), None) => Ok(account),
            (None, None) => {
                tracing::info!("a login from {} failed", self.peer);
                self.gateway.meter.borrow_mut().failed_logins += 1;
                Err(Setback::Retry("Wrong name or password.".into()))
            }
        }
    }

    fn turn_away(&self, ban: &Ban) -> Setback {
        tracing::info!("refused {}: the {} {} is banned", self.peer, ban.sort.name(), ban.target);
        self.gateway.meter.borrow_mut().failed_logins += 1;
        if ban.sort == BanSort::Name {
            return Setback::Retry(ban.notice());
        }
        self.connection.say(ban.notice());
        Setback::Left
    }
}

fn first_word(line: &str) -> (&str, &str) {
    line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}
