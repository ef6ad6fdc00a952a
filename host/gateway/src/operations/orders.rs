//! Carries out the staff commands that the world has allowed.

use std::rc::Rc;

use mudhost_accounts::{Account, AccountError, Accounts, Ban, role_name};
use mudhost_language::text;
use mudhost_session::Event;
use mudhost_text::{Text, fold};
use mudhost_wire::{
    AccountId, BanSort, CONSOLE_NAME, Input, InputId, Order, RECENT_LOG, Role, Task,
};
use serde_json::{Value as Json, json};
use tokio::task::spawn_local;
use uuid::Uuid;

use super::Operations;
use crate::gateway::Pass;

/// For people, and under `@json` for programs.
struct Reply {
    text: String,
    value: Option<Json>,
}

impl Reply {
    fn list(rows: impl Iterator<Item = (String, Json)>, when_empty: &str) -> Self {
        let (lines, values): (Vec<_>, Vec<_>) = rows.unzip();
        let text = if lines.is_empty() { when_empty.into() } else { lines.join("\n") };
        Self { text, value: Some(values.into()) }
    }
}

impl Operations {
    pub(super) async fn take_orders(self: Rc<Self>) {
        loop {
            let (input, order, pass) = self.gateway.next_order().await;
            spawn_local(self.clone().run_order(input, order, pass));
        }
    }

    /// The answer goes straight to whoever asked, and so a new password is in no journal.
    async fn run_order(self: Rc<Self>, input: InputId, order: Order, _pass: Pass) {
        let (ticket, wants_json) = (order.ticket, order.wants_json);
        let result = self.carry_out(order).await;
        let ok = result.is_ok();
        self.ask_world(Input::Settled { ticket, ok }).await;
        let words = match (result, wants_json) {
            (Ok(Reply { text, .. }) | Err(text), false) => text,
            (Ok(Reply { value: Some(value), .. }), _) => {
                json!({ "ok": ok, "value": value }).to_string()
            }
            (Ok(Reply { text, .. }), _) => json!({ "ok": ok, "text": text }).to_string(),
            (Err(error), _) => json!({ "ok": ok, "error": error }).to_string(),
        };
        self.gateway.handle(Event::OrderDone { input, ok, words: &words });
    }

    async fn carry_out(&self, Order { by, by_admin, task, .. }: Order) -> Result<Reply, String> {
        // A world that cannot save cannot take in a change of role either.
        if by_admin && by != CONSOLE_NAME {
            let name = by.clone();
            if self.accounts(move |accounts| accounts.find(&name)).await?.role != Role::Admin {
                return Err("You are not an admin any more.".into());
            }
        }
        let subject = async |name: String| {
            let account = self.accounts(move |accounts| accounts.find(&name)).await?;
            // The world has checked this too, but knows only those who have logged in.
            if account.role > Role::Player && !by_admin {
                return Err("Only an admin can do that to staff.".to_string());
            }
            Ok(account)
        };
        let text = match task {
            Task::ListUsers => return Ok(self.users()),
            Task::ReadLog { count } => {
                let lines = RECENT_LOG.lines();
                let rows = lines[lines.len().saturating_sub(count)..]
                    .iter()
                    .map(|line| (line.clone(), json!(line)));
                return Ok(Reply::list(rows, "The log is empty."));
            }
            Task::ListStaff => return self.staff().await,
            Task::ListBans => return self.bans().await,
            Task::Kick { name, reason } => {
                let Account { id, name, .. } = subject(name).await?;
                let words = match reason.as_str() {
                    "" => text!(self.gateway.catalogue(), "kicked"),
                    reason => text!(self.gateway.catalogue(), "kicked-for", reason),
                };
                if !self.expel(id, words).await {
                    return Err(format!("{name} is not playing."));
                }
                format!("Kicked {name} out.")
            }
            Task::Ban { sort, target, seconds, reason } => {
                if sort == BanSort::Account {
                    subject(target.clone()).await?;
                }
                let ban = self.accounts(move |it| it.ban(sort, &target, seconds, reason, by));
                self.enforce(ban.await?).await
            }
            Task::Unban { sort, target } => {
                self.accounts(move |accounts| accounts.unban(sort, &target)).await?;
                "The ban is lifted.".into()
            }
            Task::SetRole { name, role } => {
                let name = subject(name).await?.name;
                let done = format!("{name} has the role {}.", role_name(role));
                self.change(done, move |accounts| accounts.set_role(&name, role)).await?
            }
            Task::ResetPassword { name } => {
                let (Account { id, name, .. }, password) =
                    (subject(name).await?, random_password());
                let done = format!("The password of {name} is now: {password}");
                let is_own = name == by;
                self.accounts(move |accounts| accounts.set_password(&name, &password)).await?;
                // Whoever is playing may be why it was reset.
                if !is_own {
                    let words = text!(self.gateway.catalogue(), "closed-password-reset");
                    self.expel(id, words).await;
                }
                done + "\nIt is not shown again. The command `password` changes it."
            }
            Task::Rename { name, new_name } => {
                let name = subject(name).await?.name;
                let done = format!("{name} is now called {new_name}.");
                let catalogue = self.gateway.catalogue();
                self.change(done, move |it| it.rename(&name, &new_name, &catalogue)).await?
            }
            Task::Delete { name } => {
                let name = subject(name).await?.name;
                let done = format!("Deleted {name}.");
                self.change(done, move |accounts| accounts.delete(&name).map(drop)).await?
            }
            Task::ReloadConfig => self.reload_config().await?,
            Task::BackUp => format!("Wrote {}.", self.back_up().await?),
        };
        Ok(Reply { text, value: None })
    }

    fn users(&self) -> Reply {
        let users = self.gateway.sessions().users();
        let rows = users.into_iter().map(|(Account { name, role, .. }, address)| {
            let role = role_name(role);
            let value = json!({ "name": name, "role": role, "address": address });
            (format!("{name:24} {role:8} {address}"), value)
        });
        Reply::list(rows, "Nobody is connected.")
    }

    async fn staff(&self) -> Result<Reply, String> {
        let all = self.accounts(Accounts::list).await?.into_iter();
        let rows = all.filter(|it| it.role > Role::Player).map(|Account { name, role, .. }| {
            let role = role_name(role);
            (format!("{name:24} {role}"), json!({ "name": name, "role": role }))
        });
        Ok(Reply::list(rows, "There are no builders or admins."))
    }

    async fn bans(&self) -> Result<Reply, String> {
        let rows = self.accounts(Accounts::bans).await?.into_iter().map(|ban| {
            let line =
                format!("{} {}, by {}, {}", ban.sort.name(), ban.target, ban.by, ban.terms());
            (line, json!(ban))
        });
        Ok(Reply::list(rows, "There are no bans."))
    }

    /// Puts out the players that a new ban holds against.
    async fn enforce(&self, ban: Ban) -> String {
        let mut users = self.gateway.sessions().users();
        users.extend(self.gateway.sessions().tool_users());
        users.retain(|(it, address)| ban.holds_against(&it.name, it.role, Some(*address)));
        users.sort_by_cached_key(|(it, _)| fold(&it.name));
        users.dedup_by_key(|(it, _)| it.id);
        let mut done = format!("The {} {} is {}", ban.sort.name(), ban.target, ban.terms());
        for (account, _) in users {
            self.expel(account.id, ban.notice().text(&self.gateway.catalogue())).await;
            done += &format!("\nKicked {} out.", account.name);
        }
        done
    }

    /// Whether there was anybody to put out.
    async fn expel(&self, account: AccountId, words: Text) -> bool {
        let has_tool = self.gateway.sessions().tool_users().any(|it| it.0.id == account);
        let session = self.gateway.sessions().session_of(account);
        self.gateway.handle(Event::Disconnect { account, words: &words.to_string() });
        self.ask_world(Input::Expel { account, session }).await || session.is_some() || has_tool
    }

    /// Changes an account, and waits until its character has followed.
    async fn change(
        &self,
        done: String,
        job: impl FnOnce(&Accounts) -> Result<(), AccountError> + Send + 'static,
    ) -> Result<String, String> {
        self.accounts(job).await?;
        Ok(match self.sync_accounts().await {
            Ok(()) => done,
            Err(why) => format!("{done} The character will follow when it can: {why}"),
        })
    }

    pub(super) async fn sync_accounts(&self) -> Result<(), String> {
        let _alone = self.syncing_accounts.lock().await;
        // One at a time, as an account may change again while the world is asked.
        while let Some(entry) = self.accounts(Accounts::outbox).await?.into_iter().next() {
            let (serial, account, now) = (entry.serial, entry.account, entry.now);
            let words = text!(self.gateway.catalogue(), "closed-character-deleted").to_string();
            self.gateway.handle(match now {
                Some((ref name, role)) => Event::AccountChanged { account, name, role },
                None => Event::Disconnect { account, words: &words },
            });
            if !self.ask_world(Input::Account { account, now }).await {
                return Err("the world cannot save just now.".into());
            }
            self.accounts(move |accounts| accounts.remove_from_outbox(serial)).await?;
        }
        Ok(())
    }

    async fn ask_world(&self, input: Input) -> bool {
        self.gateway.ask_world(input).await.is_ok_and(|answer| answer.ok)
    }

    async fn accounts<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Accounts) -> Result<T, AccountError> + Send + 'static,
    ) -> Result<T, String> {
        self.gateway.accounts.ask(job).await.map_err(|error| error.to_string())
    }
}

/// 60 bits, without the letters that can be taken for digits.
fn random_password() -> String {
    const LETTERS: &[u8; 32] = b"23456789abcdefghijkmnpqrstuvwxyz";
    // The last 62 bits of a version 4 UUID are all random.
    let bits = Uuid::new_v4().as_u128();
    (0..12).map(|place| char::from(LETTERS[(bits >> (5 * place)) as usize % 32])).collect()
}
