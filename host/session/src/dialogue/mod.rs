//! Questions that the gateway asks by itself. The world hears none of the answers.

mod account_commands;
mod login;

use std::net::IpAddr;

pub use account_commands::AccountCommand;
pub use login::{LoggedIn, Login};
use mudhost_accounts::{AccountError, AccountReply, AccountRequest, Refusal, check_password};
use mudhost_config::Config;
use mudhost_language::{Catalogue, text};
use mudhost_text::Text;

use crate::{limits::AddressLimits, queues::ClientQueues, time::Uptime};

/// What a dialogue was waiting for.
pub enum Response {
    /// Without the spaces around it.
    Line(String),
    /// A whole login at once, whatever was being asked.
    Credentials {
        name: String,
        password: String,
    },
    Accounts(AccountReply),
    Failed(AccountError),
}

/// Where a dialogue stands after a response.
pub enum Progress<Step, Outcome> {
    /// It has asked a question, and waits for a line.
    Asked(Step),
    Requested(Step, AccountRequest),
    Done(Outcome),
}

pub enum Abort {
    /// Back to the first prompt, with this message.
    Retry(Text),
    Disconnect,
}

/// What a step of a dialogue may use.
pub struct DialogueContext<'a> {
    pub queues: &'a mut ClientQueues,
    pub config: &'a Config,
    pub catalogue: &'a Catalogue,
    pub addresses: &'a mut AddressLimits,
    pub failed_logins: &'a mut u64,
    pub peer: IpAddr,
    pub now: Uptime,
}

enum NewPassword {
    /// `first` has been typed once, and waits to be repeated.
    Asked {
        first: Option<String>,
    },
    Chosen(String),
    Cancelled,
}

impl DialogueContext<'_> {
    fn retry(&self, why: Refusal) -> Abort {
        Abort::Retry(why.text(self.catalogue))
    }

    fn fail(&self, error: AccountError) -> Abort {
        match error {
            AccountError::Invalid(why) => self.retry(why),
            AccountError::Refused(why) | AccountError::Storage(why) => {
                tracing::error!("{why}");
                Abort::Retry(text!(self.catalogue, "account-storage-failed"))
            }
        }
    }

    /// One step of asking until a good password has been typed twice. An empty line cancels.
    fn choose_password(
        &mut self,
        prompt: Text,
        first: Option<String>,
        line: String,
    ) -> NewPassword {
        match (first, check_password(&line)) {
            (Some(first), _) if first == line => return NewPassword::Chosen(line),
            (Some(_), _) => self.queues.say(text!(self.catalogue, "password-differs")),
            (None, _) if line.is_empty() => return NewPassword::Cancelled,
            (None, Err(why)) => self.queues.say(why.text(self.catalogue)),
            (None, Ok(())) => {
                self.queues.ask(text!(self.catalogue, "password-ask-again"), true);
                return NewPassword::Asked { first: Some(line) };
            }
        }
        self.queues.ask(prompt, true);
        NewPassword::Asked { first: None }
    }

    fn count_attempt(&mut self) -> Result<(), Abort> {
        if self.addresses.attempt_login(self.peer, self.now) {
            return Ok(());
        }
        Err(Abort::Retry(text!(self.catalogue, "login-too-many")))
    }
}
