//! The dialogue before the game. It repeats nothing typed at a prompt, as any line may be a
//! password.

use mudhost_accounts::{Account, AccountReply, AccountRequest, Ban, check_name, check_password};
use mudhost_config::Config;
use mudhost_language::{Catalogue, text, words};
use mudhost_text::{Style, Text};
use mudhost_wire::{BanSort, Role};
use serde::{Deserialize, Serialize};

use super::{Abort, DialogueContext, NewPassword, Progress, Response};
use crate::queues::ClientQueues;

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
    pub fn greet(queues: &mut ClientQueues, config: &Config, catalogue: &Catalogue) {
        let game = Text::new().styled(Style::PLAIN.bold(), &config.game.name);
        queues.say(match config.game.banner.trim_end() {
            "" => text!(catalogue, "welcome", game),
            banner => banner.into(),
        });
        Self::restart(queues, text!(catalogue, "login-hint"), catalogue);
    }

    pub fn restart(queues: &mut ClientQueues, why: Text, catalogue: &Catalogue) {
        queues.say(why);
        queues.ask(text!(catalogue, "login-ask-name"), false);
    }

    pub fn next(self, response: Response, context: &mut DialogueContext) -> Step {
        match response {
            Response::Line(line) => self.on_line(line, context),
            Response::Credentials { name, password } => context.connect(name, password, true),
            Response::Accounts(reply) => self.on_reply(reply, context),
            Response::Failed(error) => Err(context.fail(error)),
        }
    }

    fn on_line(self, line: String, context: &mut DialogueContext) -> Step {
        match self {
            Self::AskName => context.first_line(&line),
            Self::AskPassword { name } => context.connect(name, line, true),
            Self::AskWhetherToCreate { name }
                if words!(context.catalogue, "input-yes").contains(&line) =>
            {
                context.queues.ask(text!(context.catalogue, "password-ask-first"), true);
                Ok(Progress::Asked(Self::AskNewPassword { name, first: None }))
            }
            Self::AskNewPassword { name, first } => {
                let prompt = text!(context.catalogue, "password-ask-first");
                match context.choose_password(prompt, first, line) {
                    NewPassword::Asked { first } => {
                        Ok(Progress::Asked(Self::AskNewPassword { name, first }))
                    }
                    NewPassword::Chosen(password) => context.create(name, password, true),
                    NewPassword::Cancelled => Err(context.hint()),
                }
            }
            _ => Err(context.hint()),
        }
    }

    fn on_reply(self, reply: AccountReply, context: &mut DialogueContext) -> Step {
        match (self, reply) {
            (_, AccountReply::Banned(ban)) => Err(context.refuse(&ban)),
            (Self::FindName { name }, AccountReply::Exists(true)) => {
                context.queues.ask(text!(context.catalogue, "login-ask-password"), true);
                Ok(Progress::Asked(Self::AskPassword { name }))
            }
            (Self::FindName { name }, _) => {
                context.check_name(&name)?;
                context.queues.say(text!(context.catalogue, "login-unknown-name"));
                let request = context.check_may_register(&name)?;
                Ok(Progress::Requested(Self::CheckBansBeforeAsking { name }, request))
            }
            (Self::CheckBansBeforeAsking { name }, AccountReply::NotBanned) => {
                let catalogue = context.catalogue;
                let (yes, no) = (words!(catalogue, "input-yes"), words!(catalogue, "input-no"));
                let prompt = text!(catalogue, "login-ask-create");
                context.queues.ask(prompt.with_choices([yes.first(), no.first()]), false);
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
                Err(Abort::Retry(text!(context.catalogue, "login-wrong")))
            }
        }
    }
}

impl DialogueContext<'_> {
    fn first_line(&mut self, line: &str) -> Step {
        let (first, rest) = first_word(line);
        let (name, password) = first_word(rest);
        let catalogue = self.catalogue;
        // Programs send these two, so no wording takes them away.
        let is_create =
            words!(catalogue, "input-login-create").contains(first) || first == "create";
        let is_connect =
            words!(catalogue, "input-login-connect").contains(first) || first == "connect";
        let is_help = first.is_empty() || words!(catalogue, "input-login-help").contains(first);
        if is_connect && !password.is_empty() {
            self.connect(name.into(), password.into(), false)
        } else if is_create && !password.is_empty() {
            self.create(name.into(), password.into(), false)
        } else if is_create || is_connect || is_help || !rest.is_empty() {
            Err(self.hint())
        } else if words!(catalogue, "input-login-quit").contains(first) {
            self.queues.say(text!(catalogue, "login-goodbye"));
            Err(Abort::Disconnect)
        } else {
            let request = AccountRequest::Exists { name: first.into() };
            Ok(Progress::Requested(Login::FindName { name: first.into() }, request))
        }
    }

    fn hint(&self) -> Abort {
        Abort::Retry(text!(self.catalogue, "login-hint"))
    }

    fn check_name(&self, name: &str) -> Result<(), Abort> {
        check_name(name, Role::Player, self.catalogue).map_err(|why| self.retry(why))
    }

    fn create(&mut self, name: String, password: String, guided: bool) -> Step {
        self.check_name(&name)?;
        check_password(&password).map_err(|why| self.retry(why))?;
        self.count_attempt()?;
        let request = self.check_may_register(&name)?;
        Ok(Progress::Requested(Login::CheckBansBeforeCreating { name, password, guided }, request))
    }

    fn check_may_register(&self, name: &str) -> Result<AccountRequest, Abort> {
        if !self.config.game.registration {
            return Err(Abort::Retry(text!(self.catalogue, "login-registration-closed")));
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
            return self.retry(ban.notice());
        }
        self.queues.say(ban.notice().text(self.catalogue));
        Abort::Disconnect
    }
}

fn first_word(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace)
        .map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}
