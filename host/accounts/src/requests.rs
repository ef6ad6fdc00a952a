//! What a session may ask of the accounts. As plain data, it lets a session do no I/O itself.

use std::net::IpAddr;

use mudhost_terminal::Settings;
use mudhost_wire::{AccountId, Role};
use serde::{Deserialize, Serialize};

use crate::{Account, AccountError, Accounts, Ban};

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
