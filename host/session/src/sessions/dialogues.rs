//! Runs the login and the account commands a step at a time, and acts on how they end.

use std::mem::take;

use mudhost_accounts::{Account, AccountError, AccountReply, AccountRequest};
use mudhost_terminal::Capabilities;
use mudhost_text::Text;
use mudhost_wire::{PreferencesCommand, SessionId};

use super::Sessions;
use crate::{
    connection::{Connection, Stage},
    dialogue::{Abort, AccountCommand, DialogueContext, LoggedIn, Login, Progress, Response},
    event::Effect,
    timers::Timer,
};

impl Sessions {
    pub(super) fn accounts_answered(
        &mut self,
        id: SessionId,
        reply: Result<AccountReply, AccountError>,
    ) {
        // Whoever knew the old password may have opened them. The session may have ended meanwhile.
        if let Ok(AccountReply::PasswordSet(account)) = reply {
            self.close_tools(account, "Your password has been changed.");
        }
        if self.connections.get_mut(id).is_some_and(|it| take(&mut it.awaits_reply)) {
            self.continue_dialogue(id, reply.map_or_else(Response::Failed, Response::Accounts));
        }
    }

    pub(super) fn continue_dialogue(&mut self, id: SessionId, response: Response) {
        if let Some((player, _)) = self.connections.player_mut(id) {
            let Some(command) = player.account_command.take() else { return };
            self.step_account_command(id, |account, _, it| command.next(response, account, it));
        } else {
            self.step_login(id, response);
        }
    }

    pub(super) fn log_in_by_gmcp(&mut self, id: SessionId, name: String, password: String) {
        if let Some(terminal) = self.connections.get_mut(id).and_then(Connection::terminal) {
            terminal.begin_login();
        }
        self.step_login(id, Response::Credentials { name, password });
    }

    fn end_gmcp_login(&mut self, id: SessionId, outcome: Result<(), &Text>) {
        if let Some(terminal) = self.connections.get_mut(id).and_then(Connection::terminal) {
            terminal.end_login(outcome);
        }
    }

    fn step_login(&mut self, id: SessionId, response: Response) {
        let Some((Stage::Login { step, is_tool }, mut context)) = self.dialogue(id) else { return };
        let is_tool = *is_tool;
        match take(step).next(response, &mut context) {
            Ok(Progress::Asked(next)) => *step = next,
            Ok(Progress::Requested(next, request)) => {
                *step = next;
                self.ask_accounts(id, request);
            }
            Ok(Progress::Done(LoggedIn { account, guided })) => {
                self.timers.cancel(Timer::Login(id));
                self.end_gmcp_login(id, Ok(()));
                if is_tool { self.open_tool(id, account) } else { self.arrive(id, account, guided) }
            }
            Err(Abort::Retry(why)) => {
                Login::restart(context.queues, why.clone(), context.catalogue);
                self.end_gmcp_login(id, Err(&why));
            }
            Err(Abort::Disconnect) => {
                context.queues.close();
                self.end_gmcp_login(id, Err(&Text::new()));
            }
        }
    }

    pub(super) fn start_account_command(
        &mut self,
        id: SessionId,
        command: PreferencesCommand,
        args: &str,
    ) {
        if command == PreferencesCommand::Password
            && let Some((player, _)) = self.connections.player_mut(id)
        {
            // It may have a password after it.
            player.last_command = None;
        }
        self.step_account_command(id, |account, client, context| match command {
            PreferencesCommand::Settings => {
                AccountCommand::settings(args, account, client, context)
            }
            PreferencesCommand::Password => AccountCommand::password(args, context),
        });
    }

    fn step_account_command(
        &mut self,
        id: SessionId,
        step: impl FnOnce(
            &Account,
            Capabilities,
            &mut DialogueContext,
        ) -> Result<Progress<AccountCommand, Text>, Abort>,
    ) {
        let Some(client) = self.connections.get(id).map(Connection::capabilities) else { return };
        let Some((Stage::Play(player), mut context)) = self.dialogue(id) else { return };
        match step(&player.account, client, &mut context) {
            Ok(Progress::Asked(next)) => player.account_command = Some(next),
            Ok(Progress::Requested(next, request)) => {
                player.account_command = Some(next);
                self.ask_accounts(id, request);
            }
            Ok(Progress::Done(words)) | Err(Abort::Retry(words)) => {
                context.queues.stop_asking();
                // First, so that the prompt waits for any views that it has gained.
                self.watch(id);
                if let Some((player, queues)) = self.connections.player_mut(id) {
                    player.answer(queues, words);
                }
            }
            Err(Abort::Disconnect) => context.queues.close(),
        }
    }

    fn dialogue(&mut self, id: SessionId) -> Option<(&mut Stage, DialogueContext<'_>)> {
        let Connection { stage, queues, peer, .. } = self.connections.get_mut(id)?;
        let context = DialogueContext {
            queues,
            config: &self.config,
            catalogue: &self.catalogue,
            addresses: &mut self.addresses,
            failed_logins: &mut self.counters.failed_logins,
            peer: *peer,
            now: self.now,
        };
        Some((stage, context))
    }

    fn ask_accounts(&mut self, id: SessionId, request: AccountRequest) {
        if let Some(connection) = self.connections.get_mut(id) {
            connection.awaits_reply = true;
            self.effects.push(Effect::AskAccounts(id, request));
        }
    }
}
