//! Accounts that come from another server.
//!
//! Until its first login, such an account's `password_hash` is `imported:PACK:` and then its old
//! hash. With no hash there, nobody can log in to it.

use mudhost_wire::{AccountId, Role};
use rusqlite::OptionalExtension;

use crate::{
    AccountError, Accounts, crypt, name_index, normalise_name, normalise_password,
    store::{FORMAT_WITH_IMPORTS, damaged},
};

const MARK: &str = "imported:";

/// A password as an old server kept it.
pub enum OldPassword<'a> {
    Crypt(&'a str),
    Plain(&'a str),
}

impl OldPassword<'_> {
    pub fn is_usable(&self) -> bool {
        match self {
            Self::Crypt(hash) => crypt::is_usable(hash),
            Self::Plain(password) => !password.trim().is_empty(),
        }
    }
}

/// Whether an import may write an account.
#[derive(Debug, PartialEq)]
pub enum Standing {
    Free,
    /// An import made it, and its password has not been used or changed. It has this name now.
    Waiting(String),
    InUse,
}

impl Accounts {
    /// Refuses a name that is banned, or is like another account's.
    pub fn standing(&self, id: AccountId, name: &str) -> Result<Standing, AccountError> {
        let query = "SELECT name, password_hash FROM accounts WHERE id = ?";
        let read = |row: &rusqlite::Row| Ok((row.get(0)?, row.get::<_, String>(1)?));
        match self.database.query_row(query, [id.0.to_be_bytes()], read).optional()? {
            Some((name, hash)) if hash.starts_with(MARK) => Ok(Standing::Waiting(name)),
            Some(_) => Ok(Standing::InUse),
            None => {
                let name = normalise_name(name)?;
                self.check_free(&name, None)?;
                match self.ban_against_taking(&name, Role::Player, None)? {
                    Some(ban) => Err(ban.notice().into()),
                    None => Ok(Standing::Free),
                }
            }
        }
    }

    /// Makes a player's account for each, or finds the one that is waiting, and shuts it until
    /// [`Accounts::open_imported`]. Gives each one's name, or `None` if it cannot be had.
    pub fn hold_imported(
        &self,
        pack: &str,
        wanted: &[(AccountId, &str)],
    ) -> Result<Vec<Option<String>>, AccountError> {
        let (mut names, shut) = (Vec::new(), format!("{MARK}{pack}:"));
        let upsert = "INSERT INTO accounts (id, name, role, password_hash) VALUES (?1, ?2, 'player', ?3) \
                      ON CONFLICT (id) DO UPDATE SET password_hash = ?3";
        self.transact(|| {
            self.database.pragma_update(None, "user_version", FORMAT_WITH_IMPORTS)?;
            for &(id, name) in wanted {
                let name = match self.standing(id, name) {
                    Ok(Standing::Free) => Some(normalise_name(name)?),
                    Ok(Standing::Waiting(name)) => Some(name),
                    Ok(Standing::InUse) | Err(AccountError::Invalid(_)) => None,
                    Err(error) => return Err(error),
                };
                if let Some(name) = &name {
                    self.database.execute(upsert, (id.0.to_be_bytes(), name, &shut))?;
                    name_index::add(&self.database, name)?;
                }
                names.push(name);
            }
            Ok(())
        })?;
        Ok(names)
    }

    /// Lets each be logged in to with its old password, unless it has been given a new one.
    pub fn open_imported(
        &self,
        pack: &str,
        passwords: &[(AccountId, OldPassword)],
    ) -> Result<(), AccountError> {
        let (shut, mut rows) = (format!("{MARK}{pack}:"), Vec::new());
        for (id, password) in passwords.iter().filter(|it| it.1.is_usable()) {
            let hash = match password {
                OldPassword::Crypt(hash) => hash.to_string(),
                OldPassword::Plain(password) => self.hash_unchecked(password)?,
            };
            rows.push((format!("{shut}{hash}"), id.0.to_be_bytes(), &shut));
        }
        let update = "UPDATE accounts SET password_hash = ? WHERE id = ? AND password_hash = ?";
        self.transact(|| {
            rows.into_iter().try_for_each(|it| Ok(_ = self.database.execute(update, it)?))
        })
    }

    /// `None` unless `stored` is an imported password. One that is right is hashed anew.
    pub(crate) fn verify_imported(
        &self,
        id: AccountId,
        password: &str,
        stored: &str,
    ) -> Option<Result<bool, AccountError>> {
        let (_, old) = stored.strip_prefix(MARK)?.split_once(':')?;
        // CircleMUD drops all but ASCII from what is typed, and doubles each `$`.
        let as_it_read = password.trim().replace(|it: char| !it.is_ascii(), "").replace('$', "$$");
        let is_right = |typed: &str| match old.starts_with("$argon2") {
            true => self.hasher.verify(&normalise_password(typed), old).map_err(damaged),
            false => Ok(crypt::verify(typed.trim(), old)),
        };
        let verify = || {
            if !(is_right(password)? || as_it_read != password && is_right(&as_it_read)?) {
                return Ok(false);
            }
            // Nothing changes if an import has shut the account meanwhile.
            let update = "UPDATE accounts SET password_hash = ? WHERE id = ? AND password_hash = ?";
            let row = (self.hash_unchecked(password)?, id.0.to_be_bytes(), stored);
            Ok(self.database.execute(update, row)? == 1)
        };
        Some(verify())
    }
}

#[cfg(test)]
mod tests {
    use mudhost_config::Folder;

    use super::*;

    #[test]
    fn an_old_password_works_once_it_is_opened_and_is_then_hashed_anew() {
        let dir = tempfile::tempdir().unwrap();
        let accounts = Accounts::open(&Folder::new(dir.path())).unwrap();
        // The hashes are from glibc's crypt(3).
        for (number, (old, typed)) in (1..).zip([
            (OldPassword::Crypt("WrjP8zO1xV8Yo"), "tide$pool9"),
            (OldPassword::Crypt("Anj.rbvJzb"), "oar"),
            (OldPassword::Crypt("$1$salt$SP0JTGSHxQ.qvG8XL6zlT."), "keelhaul"),
            (
                OldPassword::Crypt(
                    "$5$rounds=1000$salt$sl9CfXDsdytLuZq4Qert74V/q/FTScXnLINT9UR46a0",
                ),
                "keelhaul",
            ),
            (OldPassword::Crypt("$6$salt$rOQCPlKBGrg6dZEpWjv03e"), "keelhaul"),
            (OldPassword::Plain("oar"), "oar"),
        ]) {
            let (id, name) = (AccountId(number), format!("Ann{}", "x".repeat(number as usize)));
            let logs_in = |password| accounts.verify(&name, password).unwrap().is_some();
            assert_eq!(accounts.hold_imported("old", &[(id, &name)]), Ok(vec![Some(name.clone())]));
            assert!(!logs_in(typed) && !logs_in(""));
            accounts.open_imported("old", &[(id, old)]).unwrap();
            assert!(!logs_in("wrong") && !logs_in(""));
            assert_eq!(accounts.standing(id, &name), Ok(Standing::Waiting(name.clone())));
            assert!(logs_in(typed), "{number}");
            assert_eq!(accounts.hold_imported("old", &[(id, &name)]), Ok(vec![None]));
            assert!(logs_in(typed) && !logs_in(&format!("{typed}s")), "{number}");
        }
        assert_eq!(accounts.hold_imported("old", &[(AccountId(99), "ANNX")]), Ok(vec![None]));
        assert_eq!(Accounts::open(&Folder::new(dir.path())).unwrap().has_admin(), Ok(false));
        for hash in ["", "*0", "An", "$6$salt$", "$6$rounds=999999999$salt$abcdefghij", "$y$a$b$c"]
        {
            assert!(!OldPassword::Crypt(hash).is_usable(), "{hash}");
        }
    }
}
