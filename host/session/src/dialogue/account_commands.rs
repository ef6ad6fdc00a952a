//! The commands that the world hands back, as they are about the account: `settings`, `password`.

use mudhost_accounts::{Account, AccountReply, AccountRequest};
use mudhost_language::text;
use mudhost_terminal::{
    Capabilities, Settings,
    settings::{self, Request},
};
use mudhost_text::Text;
use serde::{Deserialize, Serialize};

use super::{Abort, DialogueContext, NewPassword, Progress, Response};

/// What a command waits for: a line, in the steps that ask, and otherwise the accounts.
#[derive(Serialize, Deserialize)]
pub enum AccountCommand {
    SaveSettings { settings: Settings, reply: String },
    AskPassword,
    VerifyPassword,
    AskNewPassword { first: Option<String> },
    SavePassword,
}

/// It ends with words for the player.
type Step = Result<Progress<AccountCommand, Text>, Abort>;

impl AccountCommand {
    /// A change is stored before it is shown.
    pub fn settings(
        args: &str,
        account: &Account,
        client: Capabilities,
        context: &mut DialogueContext,
    ) -> Step {
        let (current, usual_prompt) = (context.queues.settings(), &context.config.game.prompt);
        let catalogue = context.catalogue;
        let request = settings::parse(args, current, client, catalogue).map_err(Abort::Retry)?;
        let Request::Change(_, changed) = &request else {
            return Ok(Progress::Done(
                request.reply(current, client, usual_prompt, catalogue).into(),
            ));
        };
        let reply = request.reply(changed, client, usual_prompt, catalogue);
        let save = AccountRequest::SetSettings { account: account.id, settings: changed.clone() };
        Ok(Progress::Requested(Self::SaveSettings { settings: changed.clone(), reply }, save))
    }

    pub fn password(args: &str, context: &mut DialogueContext) -> Step {
        if !args.trim().is_empty() {
            context.queues.say(text!(context.catalogue, "password-on-the-line"));
        }
        context.queues.say(text!(context.catalogue, "password-how-to-cancel"));
        context.queues.ask(text!(context.catalogue, "password-ask-current"), true);
        Ok(Progress::Asked(Self::AskPassword))
    }

    pub fn next(
        self,
        response: Response,
        account: &Account,
        context: &mut DialogueContext,
    ) -> Step {
        let catalogue = context.catalogue;
        Ok(match (self, response) {
            (_, Response::Failed(error)) => return Err(context.fail(error)),
            (Self::SaveSettings { settings, reply }, _) => {
                context.queues.apply_settings(settings, &context.config.game.prompt);
                Progress::Done(reply.into())
            }
            (Self::AskPassword, Response::Line(password)) if !password.is_empty() => {
                context.count_attempt()?;
                let verify = AccountRequest::Verify { account: account.id, password };
                Progress::Requested(Self::VerifyPassword, verify)
            }
            (Self::VerifyPassword, Response::Accounts(AccountReply::Account(_))) => {
                context.queues.ask(text!(catalogue, "password-ask-new"), true);
                Progress::Asked(Self::AskNewPassword { first: None })
            }
            (Self::VerifyPassword, _) => Progress::Done(text!(catalogue, "password-wrong")),
            (Self::AskNewPassword { first }, Response::Line(line)) => {
                match context.choose_password(text!(catalogue, "password-ask-new"), first, line) {
                    NewPassword::Asked { first } => Progress::Asked(Self::AskNewPassword { first }),
                    NewPassword::Chosen(password) => {
                        let save = AccountRequest::SetPassword { account: account.id, password };
                        Progress::Requested(Self::SavePassword, save)
                    }
                    NewPassword::Cancelled => {
                        Progress::Done(text!(catalogue, "password-unchanged"))
                    }
                }
            }
            (Self::SavePassword, _) => {
                tracing::info!("{} changed their password from {}", account.name, context.peer);
                Progress::Done(text!(catalogue, "password-changed"))
            }
            (Self::AskPassword | Self::AskNewPassword { .. }, _) => {
                Progress::Done(text!(catalogue, "password-unchanged"))
            }
        })
    }
}
