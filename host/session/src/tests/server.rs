//! A small world and accounts in memory. Each answers late, and the world host dies now and then.

use std::collections::{BTreeMap, VecDeque};

use fastrand::Rng;
use mudhost_accounts::{Account, AccountReply, AccountRequest};
use mudhost_wire::{
    AccountId, Catalogue, Input, InputId, Output, PreferencesCommand, Role, SessionId, ToWorld,
    Update, ViewEntry,
};

use super::Pair;
use crate::{Effect, Event};

#[derive(Default)]
pub struct FakeServer {
    /// With their passwords. An account's id is its index.
    accounts: Vec<(Account, String)>,
    account_requests: VecDeque<(SessionId, AccountRequest)>,
    messages: VecDeque<ToWorld>,
    /// `None` for a character without a link.
    characters: BTreeMap<AccountId, Option<SessionId>>,
    last_answered: Option<InputId>,
    has_deferred: bool,
}

impl FakeServer {
    pub fn take(&mut self, effect: Effect) {
        match effect {
            Effect::SendToWorld(message) => self.messages.push_back(message),
            Effect::AskAccounts(session, request) => {
                self.account_requests.push_back((session, request))
            }
            Effect::OutputDeferred => self.has_deferred = true,
            _ => {}
        }
    }

    pub fn step(&mut self, pair: &mut Pair, rng: &mut Rng) {
        match rng.u8(..4) {
            _ if !pair.kept.has_world() => {
                pair.handle(Event::WorldReady);
                if pair.kept.restart_wanted() {
                    pair.handle(Event::RestartBegun);
                    pair.handle(Event::RestartDone { ok: true, words: "Restarted." });
                }
            }
            0 if let Some((session, request)) = self.account_requests.pop_front() => {
                pair.handle(Event::AccountsAnswered { session, reply: Ok(self.reply(request)) });
            }
            1 if self.has_deferred => {
                pair.handle(Event::ReleaseDeferred);
                self.has_deferred = pair.kept.has_deferred();
            }
            2 if pair.kept.restart_wanted() || (!self.messages.is_empty() && rng.u8(..8) == 0) => {
                self.messages.clear();
                pair.handle(Event::WorldSuspended);
            }
            3 if let Some(message) = self.messages.pop_front() => {
                pair.handle(Event::WorldOutput(self.run(message)));
            }
            _ => {}
        }
    }

    fn reply(&mut self, request: AccountRequest) -> AccountReply {
        let find = |name: &str| self.accounts.iter().find(|(account, _)| account.name == name);
        let verify = |found: Option<&(Account, String)>, password: &str| match found {
            Some((account, own)) if own == password => AccountReply::Account(account.clone()),
            _ => AccountReply::WrongPassword,
        };
        match request {
            AccountRequest::Exists { name } => AccountReply::Exists(find(&name).is_some()),
            AccountRequest::MayRegister { .. } => AccountReply::NotBanned,
            AccountRequest::LogIn { name, password, .. } => verify(find(&name), &password),
            AccountRequest::Verify { account, password } => {
                verify(self.accounts.get(account.0 as usize), &password)
            }
            AccountRequest::Create { name, password } => {
                let id = AccountId(self.accounts.len() as u128);
                let account = Account { id, name, role: Role::Player, settings: <_>::default() };
                self.accounts.push((account.clone(), password));
                AccountReply::Account(account)
            }
            AccountRequest::SetPassword { account, password } => {
                self.accounts[account.0 as usize].1 = password;
                AccountReply::PasswordSet(account)
            }
            AccountRequest::SetSettings { account, settings } => {
                self.accounts[account.0 as usize].0.settings = settings;
                AccountReply::SettingsSet
            }
        }
    }

    fn run(&mut self, message: ToWorld) -> Vec<Output> {
        let (input, what) = match message {
            ToWorld::Input(input, what) => (input, what),
            ToWorld::Watch(watch) => {
                return vec![Output::Update { session: watch.session, update: snapshot() }];
            }
            other => panic!("{other:?} is not for sessions to send"),
        };
        let next = InputId(self.last_answered.map_or(1, |last| last.0 + 1));
        assert_eq!(*self.last_answered.insert(input), next, "an input was lost or run twice");
        let mut outputs = match what {
            Input::Arrive { session, account, name, .. } => {
                self.characters.insert(account, Some(session));
                vec![Output::Text { session, text: format!("Hello, {name}.").into() }]
            }
            Input::LinkLost { account, .. } => {
                self.characters.insert(account, None);
                Vec::new()
            }
            Input::Line { line, .. } if line == "@restart" => {
                return vec![Output::Restart { input }];
            }
            Input::Line { line, .. } if line == "password" => {
                let (command, args) = (PreferencesCommand::Password, String::new());
                return vec![Output::Preferences { input, command, args }];
            }
            Input::Line { ref line, .. } if let Some(args) = line.strip_prefix("settings") => {
                let (command, args) = (PreferencesCommand::Settings, args.into());
                return vec![Output::Preferences { input, command, args }];
            }
            Input::Line { session, line, .. } | Input::Action { session, name: line, .. } => {
                self.play(session, &line)
            }
            Input::ToolLine { line, .. } => {
                vec![Output::ConsoleText { input, text: format!("Ran {line}").into() }]
            }
            other => panic!("{other:?} is not for sessions to send"),
        };
        outputs.push(Output::Answer { input, ok: true });
        outputs
    }

    fn play(&self, session: SessionId, line: &str) -> Vec<Output> {
        let tell = |words: String| Output::Text { session, text: words.into() };
        let ask = |prompt: Option<&str>| Output::Prompt { session, prompt: prompt.map(Into::into) };
        match line {
            "help" => (1..=10).map(|row| tell(format!("Row {row}."))).collect(),
            "hurt" => {
                let views = vec![("vitals".into(), Some(r#"{"hp":4}"#.into()))];
                vec![Output::Update { session, update: Update::Views(views) }]
            }
            "ask" => vec![ask(Some("Sure? "))],
            "quit" => vec![tell("Bye.".into()), Output::Close { session }],
            "shout" => {
                let words = "Ho! ".repeat(2000) + "That was a shout.";
                let hear = |(&account, link): (_, &Option<_>)| match *link {
                    Some(session) => Output::Text { session, text: words.as_str().into() },
                    None => Output::Missed { account, text: "You missed a shout.".into() },
                };
                self.characters.iter().map(hear).collect()
            }
            _ => vec![tell(format!("Did {line}.")), ask(None)],
        }
    }
}

fn snapshot() -> Update {
    let (name, gmcp) = ("vitals".into(), "Char.Vitals".into());
    let views = vec![ViewEntry { name, title: "Vitals".into(), gmcp, fields: Vec::new() }];
    let catalogue = Catalogue { views, ..Catalogue::default() };
    Update::Snapshot { catalogue, views: vec![("vitals".into(), r#"{"hp":9}"#.into())] }
}
