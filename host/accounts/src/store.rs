//! `state/accounts.db`, which the gateway and `mudhost account` may use at the same time.

use std::time::Duration;

use mudhost_config::{Folder, state};
use mudhost_language::text;
use mudhost_terminal::Settings;
use mudhost_wire::{AccountId, Role};
use rusqlite::{Connection, ErrorCode, OptionalExtension, Row, Transaction, TransactionBehavior};
use uuid::Uuid;

use crate::{
    Account, AccountError, check_password, hasher::Hasher, name_index, normalise_name,
    normalise_password, refusal::AnyLanguage, role_name, role_named,
};

/// The first that was released.
const FORMAT: i64 = 3;
/// The same tables, in which a hash may be an imported one. Only an import raises a file to it.
pub(crate) const FORMAT_WITH_IMPORTS: i64 = 4;
const SCHEMA: &str = "
    CREATE TABLE accounts (
        id BLOB NOT NULL PRIMARY KEY,
        name TEXT NOT NULL UNIQUE COLLATE NOCASE,
        role TEXT NOT NULL,
        password_hash TEXT NOT NULL,
        settings TEXT NOT NULL DEFAULT '{}'
    ) STRICT;
    CREATE TABLE bans (
        sort TEXT NOT NULL,
        target TEXT NOT NULL COLLATE NOCASE,
        until INTEGER,
        reason TEXT NOT NULL,
        banned_by TEXT NOT NULL,
        PRIMARY KEY (sort, target)
    ) STRICT;
    CREATE TABLE untold (serial INTEGER PRIMARY KEY AUTOINCREMENT, id BLOB NOT NULL) STRICT;
    CREATE TRIGGER changed AFTER UPDATE OF name, role ON accounts BEGIN
        INSERT INTO untold (id) VALUES (new.id);
        UPDATE bans SET target = new.name WHERE sort = 'account' AND target = old.name;
    END;
    CREATE TRIGGER deleted AFTER DELETE ON accounts BEGIN
        INSERT INTO untold (id) VALUES (old.id);
        DELETE FROM bans WHERE sort = 'account' AND target = old.name;
    END";

pub struct Accounts {
    pub(crate) database: Connection,
    pub(crate) hasher: Hasher,
}

impl Accounts {
    /// Creates the database if there is none. A newer or damaged one is refused untouched.
    pub fn open(folder: &Folder) -> Result<Self, AccountError> {
        state::prepare(folder).map_err(AccountError::Storage)?;
        state::check_no_partial_restore(folder).map_err(AccountError::Storage)?;
        let mut database = Connection::open(folder.state().join("accounts.db"))?;
        database.busy_timeout(Duration::from_secs(5))?;
        // A commit is the deletion of the rollback journal, which `FULL` does not sync.
        database.pragma_update(None, "synchronous", "EXTRA")?;
        database.pragma_update(None, "secure_delete", true)?;
        let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let number = |query| transaction.query_row(query, [], |row| row.get::<_, i64>(0));
        let format = number("PRAGMA user_version")?;
        match (format, number("SELECT count(*) FROM sqlite_schema")?) {
            (0, 0) if folder.founded().exists() => {
                return Err(damaged("it is missing or empty, though this game has had a world"));
            }
            (0, 0) => {
                transaction.execute_batch(&format!("{SCHEMA}; PRAGMA user_version = {FORMAT}"))?
            }
            (FORMAT | FORMAT_WITH_IMPORTS, 1..) => {
                if number("SELECT quick_check = 'ok' FROM pragma_quick_check")? == 0 {
                    return Err(damaged("it fails SQLite's check"));
                }
            }
            (format, _) if format > FORMAT_WITH_IMPORTS => {
                return Err(AccountError::Storage(format!(
                    "state/accounts.db has format {format}, and this mudhost reads \
                     {FORMAT_WITH_IMPORTS}; run the newer mudhost that wrote it"
                )));
            }
            (1.., 1..) => return Err(damaged(format!("no release wrote its format, {format}"))),
            _ => return Err(damaged("it holds no accounts table")),
        }
        name_index::complete(&transaction)?;
        transaction.commit()?;
        Ok(Self { database, hasher: Hasher::default() })
    }

    /// Writes the file anew, with only what it holds now. Even `secure_delete` misses the copies
    /// that SQLite leaves behind when it moves a row to another page.
    pub fn erase_deleted(&self) {
        if let Err(error) = self.database.execute_batch("VACUUM") {
            tracing::warn!(
                "state/accounts.db may hold deleted accounts until the next start: {error}"
            );
        }
    }

    pub fn free_memory_unused_for(&self, time: Duration) -> bool {
        self.hasher.free_memory_unused_for(time)
    }

    /// Reserved words are for the caller to refuse, with [`check_name`](crate::check_name).
    pub fn create(&self, name: &str, password: &str, role: Role) -> Result<Account, AccountError> {
        let (name, id) = (normalise_name(name)?, Uuid::new_v4());
        // Asking first saves the hash; asking again settles a race with another process.
        self.check_free(&name, None)?;
        let row = (id.as_bytes(), &name, role_name(role), self.hash(password)?);
        self.transact(|| {
            self.check_free(&name, None)?;
            let insert = "INSERT INTO accounts (id, name, role, password_hash) VALUES (?, ?, ?, ?)";
            self.database.execute(insert, row)?;
            Ok(name_index::add(&self.database, &name)?)
        })?;
        Ok(Account { id: AccountId(id.as_u128()), name, role, settings: Settings::default() })
    }

    /// No other process writes meanwhile.
    pub(crate) fn transact(
        &self,
        work: impl FnOnce() -> Result<(), AccountError>,
    ) -> Result<(), AccountError> {
        let transaction =
            Transaction::new_unchecked(&self.database, TransactionBehavior::Immediate)?;
        work()?;
        Ok(transaction.commit()?)
    }

    /// Copies another game's accounts, each with a password that nobody knows.
    pub fn copy_without_passwords(&self, other: &Folder) -> Result<(), AccountError> {
        let path = other.state().join("accounts.db");
        if !path.exists() {
            return Ok(());
        }
        self.database.execute("ATTACH ? AS other", [path.to_string_lossy()])?;
        let copy = "INSERT INTO accounts (id, name, role, password_hash, settings) \
                    SELECT id, name, role, ?, settings FROM other.accounts";
        self.database.execute(copy, [self.hash(&Uuid::new_v4().to_string())?])?;
        self.database.execute_batch("DETACH other")?;
        self.transact(|| Ok(name_index::complete(&self.database)?))
    }

    pub fn exists(&self, name: &str) -> Result<bool, AccountError> {
        Ok(self.stored_name(name)?.is_some())
    }

    /// The account, if the password is its own. Names are no secret, so an unknown one is not
    /// made to take as long as a known one.
    pub fn verify(&self, name: &str, password: &str) -> Result<Option<Account>, AccountError> {
        let query = "SELECT id, name, role, settings, password_hash FROM accounts WHERE name = ?";
        let read = |row: &Row| Ok((account(row)?, row.get::<_, String>(4)?));
        let found = self.database.query_row(query, [self.stored_name(name)?], read).optional()?;
        let Some((account, hash)) = found else { return Ok(None) };
        if let Some(is_right) = self.verify_imported(account.id, password, &hash) {
            return Ok(is_right?.then_some(account));
        }
        let is_right = |password| self.hasher.verify(password, &hash).map_err(damaged);
        let normalised = normalise_password(password);
        // A hash that 1.0 stored is of the password as it was typed.
        let matches = is_right(&normalised)? || (normalised != password && is_right(password)?);
        Ok(matches.then_some(account))
    }

    /// Every account, by name.
    pub fn list(&self) -> Result<Vec<Account>, AccountError> {
        let mut query =
            self.database.prepare("SELECT id, name, role, settings FROM accounts ORDER BY name")?;
        Ok(query.query_map([], account)?.collect::<Result<_, _>>()?)
    }

    pub fn has_admin(&self) -> Result<bool, AccountError> {
        Ok(self.database.prepare("SELECT 1 FROM accounts WHERE role = 'admin'")?.exists([])?)
    }

    pub fn find(&self, name: &str) -> Result<Account, AccountError> {
        let query = "SELECT id, name, role, settings FROM accounts WHERE name = ?";
        let found = self.database.query_row(query, [self.stored_name(name)?], account);
        found.optional()?.ok_or_else(|| unknown(name))
    }

    /// What an account is called by now.
    pub(crate) fn name_of(&self, id: AccountId) -> Result<String, AccountError> {
        let query = "SELECT name FROM accounts WHERE id = ?";
        let name = self.database.query_row(query, [id.0.to_be_bytes()], |row| row.get(0));
        name.optional()?.ok_or_else(|| text!(AnyLanguage, "account-gone").into())
    }

    pub fn set_password(&self, name: &str, password: &str) -> Result<(), AccountError> {
        self.update(
            "UPDATE accounts SET password_hash = ? WHERE name = ?",
            &self.hash(password)?,
            name,
        )
    }

    pub(crate) fn set_settings(&self, name: &str, settings: &Settings) -> Result<(), AccountError> {
        let json = serde_json::json!(settings).to_string();
        self.update("UPDATE accounts SET settings = ? WHERE name = ?", &json, name)
    }

    fn hash(&self, password: &str) -> Result<String, AccountError> {
        check_password(password)?;
        self.hash_unchecked(password)
    }

    /// An imported password may be shorter than a new one.
    pub(crate) fn hash_unchecked(&self, password: &str) -> Result<String, AccountError> {
        let hash = self.hasher.hash(&normalise_password(password));
        hash.map_err(|error| AccountError::Storage(format!("cannot hash a password: {error}")))
    }

    fn update(&self, statement: &str, value: &str, name: &str) -> Result<(), AccountError> {
        if self.database.execute(statement, (value, self.stored_name(name)?))? == 0 {
            return Err(unknown(name));
        }
        Ok(())
    }
}

fn unknown(name: &str) -> AccountError {
    AccountError::Refused(format!(
        "No account is called {name}; `mudhost account list` shows them."
    ))
}

fn account(row: &Row) -> rusqlite::Result<Account> {
    let role = role_named(&row.get::<_, String>(2)?).unwrap_or(Role::Player);
    // Settings that cannot be read are no reason to keep a player out.
    let settings = serde_json::from_str(&row.get::<_, String>(3)?).unwrap_or_default();
    Ok(Account {
        id: AccountId(u128::from_be_bytes(row.get(0)?)),
        name: row.get(1)?,
        role,
        settings,
    })
}

pub(crate) fn damaged(why: impl std::fmt::Display) -> AccountError {
    AccountError::Storage(format!("state/accounts.db is damaged ({why}); restore it from a backup"))
}

impl From<rusqlite::Error> for AccountError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => damaged(error),
            _ => Self::Storage(format!(
                "cannot use state/accounts.db: {error}; check the disk's free space and the \
                 file's permissions"
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn open() -> (tempfile::TempDir, Folder, Accounts) {
        let dir = tempfile::tempdir().unwrap();
        let folder = Folder::new(dir.path());
        let accounts = Accounts::open(&folder).unwrap();
        (dir, folder, accounts)
    }

    #[test]
    fn one_process_sees_what_another_changes() {
        let (_dir, folder, game) = open();
        let shell = Accounts::open(&folder).unwrap();
        let ann = game.create("Ann", "old words", Role::Player).unwrap();
        assert_eq!(game.has_admin(), Ok(false));
        shell.set_role("ANN", Role::Admin).unwrap();
        shell.set_password("ann", "new words").unwrap();
        assert_eq!(game.verify("Ann", "old words"), Ok(None));
        assert_eq!(game.verify("aNN", "new words"), Ok(Some(Account { role: Role::Admin, ..ann })));
        let stored = fs::read(folder.state().join("accounts.db")).unwrap();
        let stored = String::from_utf8_lossy(&stored);
        assert!(stored.contains("$argon2id$") && !stored.contains("words"));
    }

    #[test]
    fn a_password_is_the_same_from_any_keyboard() {
        let (_dir, _, accounts) = open();
        accounts.create("Ann", "cafe\u{301} noir", Role::Player).unwrap();
        for typed in ["caf\u{e9} noir", "cafe\u{301} noir", "ｃａｆ\u{e9}\u{a0}noir"] {
            assert!(accounts.verify("Ann", typed).unwrap().is_some(), "{typed}");
        }
        assert_eq!(accounts.verify("Ann", "cafe noir"), Ok(None));
    }

    #[test]
    fn names_and_passwords_that_1_0_allowed_still_log_in() {
        let (_dir, _, accounts) = open();
        accounts.create("Ann", "sesame12", Role::Player).unwrap();
        for old in ["abcd", "cafe\u{301}", "ﬁve²"] {
            let update = "UPDATE accounts SET name = 'Admin', password_hash = ?";
            accounts.database.execute(update, [accounts.hasher.hash(old).unwrap()]).unwrap();
            assert!(accounts.verify("Admin", old).unwrap().is_some(), "{old}");
        }
    }

    #[test]
    fn a_newer_or_damaged_database_is_refused_untouched() {
        let (_dir, folder, accounts) = open();
        let path = folder.state().join("accounts.db");
        accounts.create("Ann", "sesame12", Role::Player).unwrap();
        let mut torn = fs::read(&path).unwrap();
        torn[4096..8192].fill(0);
        accounts.database.execute_batch("PRAGMA user_version = 99").unwrap();
        let newer = fs::read(&path).unwrap();
        accounts.database.execute_batch("PRAGMA user_version = 2").unwrap();
        let unreleased = fs::read(&path).unwrap();
        for (bytes, why) in [
            (newer, "format 99"),
            (unreleased, "its format, 2"),
            (torn, "damaged"),
            (vec![7; 5000], "damaged"),
        ] {
            fs::write(&path, &bytes).unwrap();
            let error = Accounts::open(&folder).err().unwrap().to_string();
            assert!(error.contains(why), "{error}");
            assert!(fs::read(&path).unwrap() == bytes);
        }
    }

    #[test]
    fn a_new_database_has_the_format_and_the_columns_of_1_0() {
        let (_dir, _, accounts) = open();
        let query = "SELECT user_version, group_concat(name) FROM pragma_user_version, pragma_table_info('accounts')";
        let found = accounts.database.query_row(query, [], |row| Ok((row.get(0)?, row.get(1)?)));
        assert_eq!(found, Ok((3, "id,name,role,password_hash,settings".to_string())));
    }

    #[test]
    fn a_failed_write_makes_no_account() {
        let (_dir, _, accounts) = open();
        accounts.database.execute_batch("PRAGMA query_only = true").unwrap();
        let result = accounts.create("Ann", "sesame12", Role::Player);
        assert!(matches!(result, Err(AccountError::Storage(_))));
        assert_eq!(accounts.list(), Ok(vec![]));
    }
}
