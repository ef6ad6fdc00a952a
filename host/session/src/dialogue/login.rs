//! The dialogue before the game. It repeats nothing typed at a prompt, as any line may be a
//! password.

use mudhost_accounts::{Account, AccountReply, AccountRequest, Ban, check_name, check_password};
use mudhost_config::Config;
use mudhost_text::{Style, Text};
use mudhost_wire::{BanSort, Role};
use serde::{Deserialize, Serialize};

use super::{Abort, DialogueContext, NewPassword, Progress, Response};
use crate::queues::ClientQueues;

const HINT: &str = "Type your name, or `create NAME PASSWORD`, or `connect NAME PASSWORD`.";
const CHOOSE_PASSWORD: &str = "Choose a password: ";

/// What a login waits for: a line, in the steps that ask, and otherwise the accounts.
#[derive(Default, Serialize, Deserialize)]
pub enum Login {
    #[default]
    AskName,
    FindName {
        name: String,
    },
    AskPassword {
        name: String,
    },
    CheckBansBeforeAsking {
        name: String,
    },
    AskWhetherToCreate {
        name: String,
    },
    AskNewPassword {
        name: String,
        first: Option<String>,
    },
    CheckBansBeforeCreating {
        name: String,
        password: String,
        guided: bool,
    },
    /// The account is being made, or its password checked.
    Finish {
        guided: bool,
    },
}

pub struct LoggedIn {
    pub account: Account,
    /// False after the one-line forms.
    pub guided: bool,
}

type Step = Result<Progress<Login, LoggedIn>, Abort>;

impl Login {
    pub fn greet(queues: &mut ClientQueues, config: &Config) {
        let game = &config.game;
        queues.say(match game.banner.trim_end() {
            "" => Text::from("Welcome to ").styled(Style::PLAIN.bold(), &game.name).plain("."),
            banner => banner.into(),
        });
        Self::restart(queues, HINT);
    }

    pub fn restart(queues: &mut ClientQueues, why: &str) {
        queues.say(why);
        queues.ask("Name: ", false);
    }

    pub fn next(self, response: Response, context: &mut DialogueContext) -> Step {
        match response {
            Response::Line(line) => self.on_line(line, context),
            Response::Accounts(reply) => self.on_reply(reply, context),
            Response::Failed(error) => Err(error.into()),
        }
    }

    fn on_line(self, line: String, context: &mut DialogueContext) -> Step {
        match self {
            Self::AskName => context.first_line(&line),
            Self::AskPassword { name } => context.connect(name, line, true),
            Self::AskWhetherToCreate { name }
                if matches!(&*line.to_ascii_lowercase(), "y" | "yes") =>
            {
                context.queues.ask(CHOOSE_PASSWORD, true);
                Ok(Progress::Asked(Self::AskNewPassword { name, first: None }))
            }
            Self::AskNewPassword { name, first } => {
                match context.choose_password(CHOOSE_PASSWORD, first, line) {
                    NewPassword::Asked { first } => {
                        Ok(Progress::Asked(Self::AskNewPassword { name, first }))
                    }
                    NewPassword::Chosen(password) => context.create(name, password, true),
                    NewPassword::Cancelled => Err(Abort::Retry(HINT.into())),
                }
            }
            _ => Err(Abort::Retry(HINT.into())),
        }
    }

    fn on_reply(self, reply: AccountReply, context: &mut DialogueContext) -> Step {
        match (self, reply) {
            (_, AccountReply::Banned(ban)) => Err(context.refuse(&ban)),
            (Self::FindName { name }, AccountReply::Exists(true)) => {
                context.queues.ask("Password: ", true);
                Ok(Progress::Asked(Self::AskPassword { name }))
            }
            (Self::FindName { name }, _) => {
                check_name(&name, Role::Player)?;
                context.queues.say("Nobody here is called that.");
                let request = context.check_may_register(&name)?;
                Ok(Progress::Requested(Self::CheckBansBeforeAsking { name }, request))
            }
            (Self::CheckBansBeforeAsking { name }, AccountReply::NotBanned) => {
                context.queues.ask("Create this character? (yes/no) ", false);
                Ok(Progress::Asked(Self::AskWhetherToCreate { name }))
            }
            (Self::CheckBansBeforeCreating { name, password, guided }, AccountReply::NotBanned) => {
                let request = AccountRequest::Create { name, password };
                Ok(Progress::Requested(Self::Finish { guided }, request))
            }
            (Self::Finish { guided }, AccountReply::Account(account)) => {
                context.queues.stop_asking();
                Ok(Progress::Done(LoggedIn { account, guided }))
            }
            _ => {
                tracing::info!("a login from {} failed", context.peer);
                *context.failed_logins += 1;
                Err(Abort::Retry("Wrong name or password.".into()))
            }
        }
    }
}

impl DialogueContext<'_> {
    fn first_line(&mut self, line: &str) -> Step {
        let (first, rest) = first_word(line);
        let (name, password) = first_word(rest);
        match (first.to_ascii_lowercase().as_str(), password) {
            ("create", "") | ("connect", "") | ("" | "help", _) => Err(Abort::Retry(HINT.into())),
            ("create", _) => self.create(name.into(), password.into(), false),
            ("connect", _) => self.connect(name.into(), password.into(), false),
            ("quit", _) if rest.is_empty() => {
                self.queues.say("Goodbye.");
                Err(Abort::Disconnect)
            }
            _ if rest.is_empty() => {
                let request = AccountRequest::Exists { name: first.into() };
                Ok(Progress::Requested(Login::FindName { name: first.into() }, request))
            }
            _ => Err(Abort::Retry(HINT.into())),
        }
    }

    fn create(&mut self, name: String, password: String, guided: bool) -> Step {
        check_name(&name, Role::Player)?;
        check_password(&password)?;
        self.count_attempt()?;
        let request = self.check_may_register(&name)?;
        Ok(Progress::Requested(Login::CheckBansBeforeCreating { name, password, guided }, request))
    }

    fn check_may_register(&self, name: &str) -> Result<AccountRequest, Abort> {
        if !self.config.game.registration {
            return Err(Abort::Retry("This game is not taking new characters.".into()));
        }
        Ok(AccountRequest::MayRegister { name: name.into(), peer: self.peer })
    }

    fn connect(&mut self, name: String, password: String, guided: bool) -> Step {
        self.count_attempt()?;
        let request = AccountRequest::LogIn { name, password, peer: self.peer };
        Ok(Progress::Requested(Login::Finish { guided }, request))
    }

    fn refuse(&mut self, ban: &Ban) -> Abort {
        tracing::info!("refused {}: the {} {} is banned", self.peer, ban.sort.name(), ban.target);
        *self.failed_logins += 1;
        if ban.sort == BanSort::Name {
            return Abort::Retry(ban.notice());
        }
        self.queues.say(ban.notice());
        Abort::Disconnect
    }
}

fn first_word(line: &str) -> (&str, &str) {
    line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}
