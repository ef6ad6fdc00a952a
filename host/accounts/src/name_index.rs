//! Finds an account by how its name is typed or how it looks, without reading the others.
//!
//! The table `name_keys` is made from the names alone, and is completed whenever the file is opened.
//! So it is no part of the format: a release that lacks it can still use the file.

use std::collections::BTreeSet;

use mudhost_language::text;
use mudhost_text::{fold, spelled_out};
use rusqlite::Connection;

use crate::{AccountError, Accounts, likeness::Likeness, refusal::AnyLanguage};

/// Keys of another version are made again. Raise the first term when `Likeness` or `fold` changes.
const VERSION: i64 = 2000 + unicode_security::UNICODE_VERSION.0 as i64;
const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS name_keys (
        key TEXT NOT NULL,
        name TEXT NOT NULL,
        version INTEGER NOT NULL,
        PRIMARY KEY (key, name)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS name_keys_by_name ON name_keys (name);
    CREATE TRIGGER IF NOT EXISTS name_changed AFTER UPDATE OF name ON accounts BEGIN
        DELETE FROM name_keys WHERE name = old.name;
    END;
    CREATE TRIGGER IF NOT EXISTS name_deleted AFTER DELETE ON accounts BEGIN
        DELETE FROM name_keys WHERE name = old.name;
    END";

/// Call it in a transaction. It writes nothing if every name has its keys.
pub fn complete(database: &Connection) -> rusqlite::Result<()> {
    database.execute_batch(SCHEMA)?;
    database.execute("DELETE FROM name_keys WHERE version != ?", [VERSION])?;
    let query = "SELECT name FROM accounts \
                 WHERE NOT EXISTS (SELECT 1 FROM name_keys WHERE name_keys.name = accounts.name)";
    let names: Vec<String> =
        database.prepare(query)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    names.iter().try_for_each(|name| add(database, name))
}

pub fn add(database: &Connection, name: &str) -> rusqlite::Result<()> {
    let mut insert = database.prepare_cached("INSERT OR IGNORE INTO name_keys VALUES (?, ?, ?)")?;
    let keys = Likeness::of(name).keys();
    keys.iter().try_for_each(|key| insert.execute((key, name, VERSION)).map(drop))
}

impl Accounts {
    /// How the account's name is spelled, if there is one. Case and accents are ignored, and
    /// `Juergen` is `Jürgen` unless it is a name itself.
    pub(crate) fn stored_name(&self, typed: &str) -> Result<Option<String>, AccountError> {
        let (folded, near) = (fold(typed), self.names_near(typed)?);
        let spelled = || near.iter().find(|name| spelled_out(name).is_some_and(|it| it == folded));
        Ok(near.iter().find(|name| fold(name) == folded).or_else(spelled).cloned())
    }

    /// Refuses a name that is typed like, or looks like, that of an account other than `own`.
    pub(crate) fn check_free(&self, name: &str, own: Option<&str>) -> Result<(), AccountError> {
        let mut others = self.names_near(name)?;
        others.retain(|other| Some(other.as_str()) != own);
        if others.iter().any(|other| fold(other) == fold(name)) {
            return Err(text!(AnyLanguage, "name-taken", name).into());
        }
        let likeness = Likeness::of(name);
        match others.iter().find(|other| likeness.resembles(&Likeness::of(other))) {
            Some(other) => Err(text!(AnyLanguage, "name-look-alike", other).into()),
            None => Ok(()),
        }
    }

    fn names_near(&self, name: &str) -> Result<Vec<String>, AccountError> {
        // The first half finds an account that an older mudhost has made since the file was opened.
        let query = "SELECT name FROM accounts WHERE name = ? \
                     UNION SELECT name FROM name_keys WHERE key = ?";
        let (mut query, mut names) = (self.database.prepare_cached(query)?, BTreeSet::new());
        for key in BTreeSet::from_iter(Likeness::of(name).keys()) {
            for found in query.query_map([fold(name), key], |row| row.get::<_, String>(0))? {
                names.insert(found?);
            }
        }
        Ok(names.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use mudhost_config::Folder;
    use mudhost_wire::{BanSort, Role};

    use super::*;
    use crate::{AccountReply, AccountRequest, refusal::ENGLISH};

    /// Accounts in a file as 1.0 wrote it.
    fn upgraded(names: &str) -> (tempfile::TempDir, Accounts) {
        let dir = tempfile::tempdir().unwrap();
        let database = Accounts::open(&Folder::new(dir.path())).unwrap().database;
        let undo = "DROP TRIGGER name_changed; DROP TRIGGER name_deleted; DROP TABLE name_keys";
        database.execute_batch(undo).unwrap();
        for name in names.split(' ') {
            let insert = "INSERT INTO accounts VALUES (randomblob(16), ?, 'player', '', '{}')";
            database.execute(insert, [name]).unwrap();
        }
        let accounts = Accounts::open(&Folder::new(dir.path())).unwrap();
        (dir, accounts)
    }

    #[test]
    fn a_name_is_one_account_however_it_is_typed() {
        let (_dir, accounts) = upgraded("Ian lan Arnie Amie Σοφίας Пётр");
        let made = accounts.create("Ju\u{308}rgen", "sesame12", Role::Player).unwrap();
        assert_eq!(made.name, "Jürgen");
        assert_eq!(accounts.verify("JÜRGEN", "sesame12"), Ok(Some(made)));
        for (typed, name) in [
            ("ju\u{308}rgen", "Jürgen"),
            ("Jurgen", "Jürgen"),
            ("JUERGEN", "Jürgen"),
            ("ΣΟΦΊΑΣ", "Σοφίας"),
            ("пётр", "Пётр"),
            ("IAN", "Ian"),
            ("Lan", "lan"),
            ("arnie", "Arnie"),
            ("amie", "Amie"),
        ] {
            assert_eq!(accounts.find(typed).unwrap().name, name);
        }
        assert_eq!(accounts.exists("1an"), Ok(false));
    }

    #[test]
    fn a_name_that_looks_like_another_cannot_be_taken() {
        let (_dir, accounts) = upgraded("Ace nov Mimi Вор Bill Mei Jürgen Bob Bjoern Müller");
        for (name, why) in [
            ("Jurgen", "taken"),
            ("Juergen", "like Jürgen"),
            ("Björn", "like Bjoern"),
            ("MueIIer", "like Müller"),
            ("Асе", "like Ace"),
            ("аСЕ", "like Ace"),
            ("Νον", "like nov"),
            ("МіМІ", "like Mimi"),
            ("bop", "like Вор"),
            ("BiII", "like Bill"),
            ("B0b", "like Bob"),
        ] {
            let made = accounts.create(name, "sesame12", Role::Player).map(drop);
            for result in [made, accounts.rename("Mei", name, &ENGLISH)] {
                assert!(result.unwrap_err().to_string().contains(why), "{name}");
            }
        }
        for name in ["Mel", "Бор", "Анна", "Bjorn", "Boeb"] {
            assert_eq!(accounts.check_free(name, None), Ok(()), "{name}");
        }
        accounts.rename("ace", "Асе", &ENGLISH).unwrap();
        assert!(accounts.check_free("Ace", None).is_err());
        accounts.delete("АСЕ").unwrap();
        assert_eq!(accounts.check_free("Ace", None), Ok(()));
    }

    #[test]
    fn bans_match_names_by_the_same_rules() {
        let (_dir, accounts) = upgraded("Jürgen");
        let ban = |sort, target| accounts.ban(sort, target, None, String::new(), String::new());
        for pattern in ["*ТРОЛЛЬ*", "ace*", "*corn*"] {
            ban(BanSort::Name, pattern).unwrap();
        }
        ban(BanSort::Account, "JÜRGEN").unwrap();
        let is_out = |name| accounts.ban_against(name, Role::Player, None).unwrap().is_some();
        let names = ["Мегатролль", "Асе2", "Ácer", "Jürgen", "Comet"];
        assert_eq!(names.map(is_out), [true, true, true, true, false]);
        let request =
            AccountRequest::MayRegister { name: "C0rn".into(), peer: [127, 0, 0, 1].into() };
        assert!(matches!(accounts.answer(request), Ok(AccountReply::Banned(_))));
        accounts.unban(BanSort::Account, "jÜrgen").unwrap();
        accounts.unban(BanSort::Name, "*тролль*").unwrap();
        assert_eq!(["Jürgen", "Мегатролль"].map(is_out), [false, false]);
    }
}
