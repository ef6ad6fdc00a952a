//! What a session may ask of the accounts. As plain data, it lets a session do no I/O itself.

use std::net::IpAddr;

use mudhost_terminal::Settings;
use mudhost_wire::{AccountId, Role};
use serde::{Deserialize, Serialize};

use crate::{Account, AccountError, Accounts, Ban, Hashed, Hashing, normalise_password};

/// After the login an account goes by its id, as it may be renamed and its name taken by another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AccountRequest {
    Exists {
        name: String,
    },
    MayRegister {
        name: String,
        peer: IpAddr,
    },
    Create {
        name: String,
        password: String,
    },
    /// One request, so that no ban or change of the account comes between it and the arrival.
    LogIn {
        name: String,
        password: String,
        peer: IpAddr,
    },
    Verify {
        account: AccountId,
        password: String,
    },
    SetPassword {
        account: AccountId,
        password: String,
    },
    SetSettings {
        account: AccountId,
        settings: Settings,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum AccountReply {
    Exists(bool),
    Banned(Ban),
    NotBanned,
    /// It has been made, or the password is its own.
    Account(Account),
    WrongPassword,
    PasswordSet(AccountId),
    SettingsSet,
}

impl Accounts {
    /// What [`Accounts::answer`] would have to hash, as things stand.
    pub fn hashing_for(&self, request: &AccountRequest) -> Option<Hashing> {
        let stored = |name: &str| {
            let (query, name) =
                ("SELECT password_hash FROM accounts WHERE name = ?", self.stored_name(name).ok()?);
            let hash: String = self.database.query_row(query, [name], |row| row.get(0)).ok()?;
            hash.starts_with("$argon2").then_some(hash)
        };
        let (password, stored) = match request {
            AccountRequest::LogIn { name, password, .. } => (password, Some(stored(name)?)),
            AccountRequest::Verify { account, password } => {
                (password, Some(stored(&self.name_of(*account).ok()?)?))
            }
            AccountRequest::Create { name, password } => {
                (password, self.check_free(name, None).ok().map(|()| None)?)
            }
            AccountRequest::SetPassword { password, .. } => (password, None),
            _ => return None,
        };
        Some(Hashing { password: normalise_password(password), stored })
    }

    /// As [`Accounts::answer`], with that work done.
    pub fn answer_with(
        &self,
        request: AccountRequest,
        hashed: Option<Hashed>,
    ) -> Result<AccountReply, AccountError> {
        self.hasher.done.replace(hashed);
        let reply = self.answer(request);
        self.hasher.done.take();
        reply
    }

    pub fn answer(&self, request: AccountRequest) -> Result<AccountReply, AccountError> {
        let verified =
            |it: Option<_>| it.map_or(AccountReply::WrongPassword, AccountReply::Account);
        Ok(match request {
            AccountRequest::Exists { name } => AccountReply::Exists(self.exists(&name)?),
            AccountRequest::MayRegister { name, peer } => {
                match self.ban_against_taking(&name, Role::Player, Some(peer))? {
                    Some(ban) => AccountReply::Banned(ban),
                    None => self.check_free(&name, None).map(|()| AccountReply::NotBanned)?,
                }
            }
            AccountRequest::Create { name, password } => {
                AccountReply::Account(self.create(&name, &password, Role::Player)?)
            }
            AccountRequest::LogIn { name, password, peer } => {
                let account = self.verify(&name, &password)?;
                let ban = match &account {
                    Some(account) => self.ban_against(&account.name, account.role, Some(peer))?,
                    None => self.ban_against("", Role::Player, Some(peer))?,
                };
                ban.map_or(verified(account), AccountReply::Banned)
            }
            AccountRequest::Verify { account, password } => {
                verified(self.verify(&self.name_of(account)?, &password)?)
            }
            AccountRequest::SetPassword { account, password } => {
                self.set_password(&self.name_of(account)?, &password)?;
                AccountReply::PasswordSet(account)
            }
            AccountRequest::SetSettings { account, settings } => {
                self.set_settings(&self.name_of(account)?, &settings)?;
                AccountReply::SettingsSet
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use mudhost_config::Folder;

    use super::*;
    use crate::Hasher;

    #[test]
    fn a_password_that_changed_while_it_was_being_checked_does_not_log_in() {
        let dir = tempfile::tempdir().unwrap();
        let accounts = Accounts::open(&Folder::new(dir.path())).unwrap();
        let hash = |request: &_| Hasher::default().run(accounts.hashing_for(request).unwrap());
        let answer = |request| {
            let hashed = hash(&request);
            accounts.answer_with(request, hashed).unwrap()
        };
        let log_in = |password: &str| AccountRequest::LogIn {
            name: "Ann".into(),
            password: password.into(),
            peer: [127, 0, 0, 1].into(),
        };
        let made =
            answer(AccountRequest::Create { name: "Ann".into(), password: "tide pool 9".into() });
        let AccountReply::Account(ann) = &made else { panic!("{made:?}") };
        assert_eq!(answer(log_in("tide pool 9")), made);

        let checked = hash(&log_in("tide pool 9"));
        answer(AccountRequest::SetPassword { account: ann.id, password: "keel haul 7".into() });
        assert_eq!(
            accounts.answer_with(log_in("tide pool 9"), checked),
            Ok(AccountReply::WrongPassword)
        );
        let of_another = hash(&log_in("keel haul 7"));
        assert_eq!(
            accounts.answer_with(log_in("a guess"), of_another),
            Ok(AccountReply::WrongPassword)
        );
        assert_eq!(answer(log_in("keel haul 7")), made);
    }
}
