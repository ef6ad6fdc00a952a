//! Changes to an account that its character must follow.
//!
//! Triggers note each in an outbox, the table `untold`, where it stays until the world has stored
//! it. So the two agree after any crash, and whichever process made the change.

use std::{path::Path, time::Duration};

use mudhost_config::{Folder, state};
use mudhost_language::{Catalogue, text};
use mudhost_wire::{AccountId, Role};
use rusqlite::{Connection, OpenFlags, Row};

use crate::{
    Account, AccountError, Accounts, check_name, name_index, normalise_name, refusal::AnyLanguage,
    role_name, role_named,
};

pub struct OutboxEntry {
    pub serial: i64,
    pub account: AccountId,
    /// `None` if it has been deleted.
    pub now: Option<(String, Role)>,
}

impl Accounts {
    pub fn set_role(&self, name: &str, role: Role) -> Result<(), AccountError> {
        let name = self.find(name)?.name;
        let update = "UPDATE accounts SET role = ?1 WHERE name = ?2 AND (?1 = 'admin' \
                      OR role != 'admin' OR (SELECT count(*) FROM accounts WHERE role = 'admin') > 1)";
        if self.database.execute(update, [role_name(role), &name])? == 0 {
            let why = format!("{name} is the last admin. Make somebody else an admin first.");
            return Err(AccountError::Refused(why));
        }
        Ok(())
    }

    /// The catalogue has the reserved words.
    pub fn rename(
        &self,
        name: &str,
        new_name: &str,
        catalogue: &Catalogue,
    ) -> Result<(), AccountError> {
        let (account, new_name) = (self.find(name)?, normalise_name(new_name)?);
        check_name(&new_name, account.role, catalogue)?;
        if let Some(ban) = self.ban_against_taking(&new_name, account.role, None)? {
            return Err(ban.notice().into());
        }
        self.transact(|| {
            self.check_free(&new_name, Some(&account.name))?;
            let update = "UPDATE accounts SET name = ? WHERE name = ?";
            if self.database.execute(update, [&new_name, &account.name])? == 0 {
                return Err(text!(AnyLanguage, "account-gone").into());
            }
            Ok(name_index::add(&self.database, &new_name)?)
        })
    }

    pub fn delete(&self, name: &str) -> Result<Account, AccountError> {
        let account = self.find_below_admin(name, "deleted")?;
        self.database.execute("DELETE FROM accounts WHERE name = ?", [&account.name])?;
        self.erase_deleted();
        Ok(account)
    }

    pub(crate) fn find_below_admin(&self, name: &str, done: &str) -> Result<Account, AccountError> {
        let account = self.find(name)?;
        if account.role == Role::Admin {
            let why = format!("An admin cannot be {done}. Change their role first.");
            return Err(AccountError::Refused(why));
        }
        Ok(account)
    }

    /// Oldest first.
    pub fn outbox(&self) -> Result<Vec<OutboxEntry>, AccountError> {
        let query = "SELECT serial, id, name, role FROM untold LEFT JOIN accounts USING (id) ORDER BY serial";
        let read = |row: &Row| {
            let role = row.get::<_, Option<String>>(3)?;
            let role = role.map(|role| role_named(&role).unwrap_or(Role::Player));
            Ok(OutboxEntry {
                serial: row.get(0)?,
                account: AccountId(u128::from_be_bytes(row.get(1)?)),
                now: row.get::<_, Option<String>>(2)?.zip(role),
            })
        };
        Ok(self.database.prepare_cached(query)?.query_map([], read)?.collect::<Result<_, _>>()?)
    }

    pub fn remove_from_outbox(&self, serial: i64) -> Result<(), AccountError> {
        Ok(self.database.execute("DELETE FROM untold WHERE serial = ?", [serial]).map(drop)?)
    }
}

/// Copies the accounts into the folder `to`, right after `copy_world` has run. False if the world
/// was told of a change meanwhile, so that the two copies might not agree.
pub fn copy_with_world(
    folder: &Folder,
    to: &Path,
    copy_world: impl FnOnce() -> Result<(), String>,
) -> Result<bool, String> {
    state::check_no_partial_restore(folder)?;
    let copy = || -> Result<bool, AccountError> {
        // Not `Accounts::open`, which would upgrade the file under a running, older gateway.
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE;
        let database = Connection::open_with_flags(folder.state().join("accounts.db"), flags)?;
        database.busy_timeout(Duration::from_secs(5))?;
        let query = "SELECT (SELECT seq FROM sqlite_sequence), count(*) FROM untold";
        let read = |row: &Row| Ok((row.get::<_, Option<i64>>(0)?, row.get::<_, i64>(1)?));
        let before = database.query_row(query, [], read)?;
        copy_world().map_err(AccountError::Storage)?;
        database.execute("VACUUM INTO ?", [to.join("accounts.db").to_string_lossy()])?;
        Ok(database.query_row(query, [], read)? == before)
    };
    copy().map_err(|error| error.to_string())
}
