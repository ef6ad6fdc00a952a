//! The journal's SQLite file.
//!
//! A large row has only its first part in the table `journal`, and the rest in `parts`. Deleting
//! overwrites what it deletes, and so it can be done a part at a time.

use std::{
    borrow::Cow,
    fmt::Display,
    path::{Path, PathBuf},
};

use rusqlite::{Connection, OpenFlags, params};

use super::{FORMAT, Row};

pub const FILE: &str = "journal.db";
/// "mudj", so that another program's database is not taken for a journal.
const APPLICATION_ID: u32 = 0x6d75_646a;
/// A write waits for the log to be emptied if that has fallen this far behind: 64 MB.
const MOST_LOG_PAGES: u32 = 16_000;
/// The most that one trim deletes.
const TRIM_ROWS: u32 = 128;
pub const PART_BYTES: usize = 64 << 10;
/// The id of a part is its row's number, followed by this many bits for its place in the row.
const PART_BITS: u32 = 16;

pub struct Database(Connection);

/// SQLite follows symbolic links, and keeps its own files beside the `real` one.
pub fn beside(real: PathBuf, suffix: &str) -> PathBuf {
    let mut path = real.into_os_string();
    path.push(suffix);
    path.into()
}

pub fn damaged(file: &str, detail: impl Display) -> String {
    format!(
        "state/{file} is damaged ({detail}), and has been left as it is; restore state/ from a \
         backup, or move it away to start a new world"
    )
}

pub fn missing() -> String {
    damaged(FILE, "it is missing or empty, though this game has had a world")
}

pub fn too_new(file: &str, format: u32) -> String {
    format!(
        "state/{file} has format {format}, and this mudhost reads up to {FORMAT}; it has been \
         left as it is, for the newer mudhost that wrote it"
    )
}

pub fn unusable(error: rusqlite::Error) -> String {
    use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase, Unknown};
    match error.sqlite_error_code() {
        Some(DatabaseCorrupt | NotADatabase | Unknown) | None => damaged(FILE, error),
        Some(_) => format!("cannot use state/{FILE}: {error}"),
    }
}

impl Database {
    /// A first start changes the file's mode under a rollback journal. If it was cut short there,
    /// only a connection that may write can undo the rest, and [`Database::inspect`] would fail.
    pub fn recover(state: &Path) -> rusqlite::Result<()> {
        if state.join(FILE).canonicalize().is_ok_and(|it| beside(it, "-journal").exists()) {
            Self::join(state)?.0.query_row("PRAGMA user_version", [], |_| Ok(()))?;
        }
        Ok(())
    }

    /// Opens the journal without writing to it. `None` if there is none yet.
    pub fn inspect(state: &Path, thorough: bool) -> Result<Option<Self>, String> {
        let path = state.join(FILE);
        if !path.exists() {
            return Ok(None);
        }
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY);
        let connection = connection.map_err(unusable)?;
        let number =
            |query| connection.query_row(query, [], |row| row.get::<_, u32>(0)).map_err(unusable);
        match (number("PRAGMA application_id")?, number("PRAGMA user_version")?) {
            (APPLICATION_ID, 1..=FORMAT) => {}
            (APPLICATION_ID, newer) if newer > FORMAT => return Err(too_new(FILE, newer)),
            // A first start that ended before it had made the table.
            (0, 0) if number("SELECT count(*) FROM sqlite_schema")? == 0 => return Ok(None),
            _ => return Err(damaged(FILE, "it is not a mudhost journal")),
        }
        if thorough {
            let verdict =
                connection.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0));
            let verdict = verdict.map_err(unusable)?;
            if verdict != "ok" {
                return Err(damaged(FILE, verdict.replace('\n', " ")));
            }
        }
        Ok(Some(Self(connection)))
    }

    /// Opens for writing a journal that [`Database::inspect`] has accepted.
    pub fn open(state: &Path) -> rusqlite::Result<Self> {
        let connection = Connection::open(state.join(FILE))?;
        connection.pragma_update(None, "journal_mode", "WAL")?;
        connection.pragma_update(None, "journal_size_limit", 16 << 20)?;
        connection.pragma_update(None, "wal_autocheckpoint", MOST_LOG_PAGES)?;
        // Rows are added at one end and deleted at the other, and seldom read. In KiB.
        connection.pragma_update(None, "cache_size", -256)?;
        // What players said must be gone once its row is.
        connection.pragma_update(None, "secure_delete", true)?;
        // A commit does not wait for the disk. The syncer does, for many commits at once.
        connection.pragma_update(None, "synchronous", "NORMAL")?;
        let format: u32 = connection.query_row("PRAGMA user_version", [], |row| row.get(0))?;
        let parts = "CREATE TABLE IF NOT EXISTS parts (id INTEGER PRIMARY KEY, body BLOB NOT NULL)";
        if format == 0 {
            connection.execute_batch(&format!(
                "BEGIN;
                 CREATE TABLE journal (number INTEGER PRIMARY KEY, crc INTEGER NOT NULL, body BLOB NOT NULL);
                 {parts};
                 PRAGMA application_id = {APPLICATION_ID};
                 PRAGMA user_version = {FORMAT};
                 COMMIT;"
            ))?;
        } else if format < FORMAT {
            // Its rows read as they are, but an older mudhost would take new ones for damage.
            connection.execute_batch(&format!(
                "BEGIN; {parts}; PRAGMA user_version = {FORMAT}; COMMIT;"
            ))?;
        }
        Ok(Self(connection))
    }

    /// A second connection to a journal that is open.
    pub fn join(state: &Path) -> rusqlite::Result<Self> {
        Connection::open_with_flags(state.join(FILE), OpenFlags::SQLITE_OPEN_READ_WRITE).map(Self)
    }

    /// How many pages SQLite's log has, and how many of them are still to be copied.
    pub fn log_pages(&self) -> rusqlite::Result<(u32, u32)> {
        self.0.prepare_cached("PRAGMA wal_checkpoint(NOOP)")?.query_row([], |row| {
            let (pages, copied): (u32, u32) = (row.get(1)?, row.get(2)?);
            Ok((pages, pages.saturating_sub(copied)))
        })
    }

    /// Copies what it can of the log without waiting for anybody.
    pub fn copy_log(&self) -> rusqlite::Result<()> {
        self.0.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()))
    }

    /// The copy is of one moment, whoever is writing.
    pub fn copy_to(&self, path: &Path) -> Result<(), String> {
        self.0.execute("VACUUM INTO ?", [path.to_string_lossy()]).map(drop).map_err(unusable)
    }

    pub fn append(&self, number: u64, body: &[u8]) -> rusqlite::Result<()> {
        let (first, rest) = body.split_at(body.len().min(PART_BYTES));
        let together = (!rest.is_empty()).then(|| self.0.unchecked_transaction()).transpose()?;
        let mut insert = self.0.prepare_cached("INSERT INTO journal VALUES (?, ?, ?)")?;
        insert.execute(params![number as i64, crc32fast::hash(body), first])?;
        for (part, id) in rest.chunks(PART_BYTES).zip(first_part(number)..) {
            self.0.prepare_cached("INSERT INTO parts VALUES (?, ?)")?.execute(params![id, part])?;
        }
        together.map_or(Ok(()), |transaction| transaction.commit())
    }

    /// A row from its first part. `None` if it has more than `limit` bytes.
    fn whole<'b>(
        &self,
        number: u64,
        first: &'b [u8],
        limit: u64,
    ) -> rusqlite::Result<Option<Cow<'b, [u8]>>> {
        let mut body = Cow::Borrowed(first);
        // An older journal has each row in one piece, and no such table.
        if first.len() == PART_BYTES && self.0.table_exists(None, "parts")? {
            let query = "SELECT body FROM parts WHERE id >= ? AND id < ? ORDER BY id";
            let mut select = self.0.prepare_cached(query)?;
            let mut parts = select.query([first_part(number), first_part(number + 1)])?;
            while body.len() as u64 <= limit
                && let Some(part) = parts.next()?
            {
                body.to_mut().extend_from_slice(part.get_ref(0)?.as_blob()?);
            }
        }
        Ok((body.len() as u64 <= limit).then_some(body))
    }

    /// Visits the rows after `last`, each with its number and size. A gap is damage.
    pub fn read_after(
        &self,
        last: u64,
        mut visit: impl FnMut(u64, Row, u64) -> Result<(), String>,
    ) -> Result<(), String> {
        self.read_bodies_after(last, |number, body| {
            let row = postcard::from_bytes(body).map_err(|error| damaged(FILE, error))?;
            visit(number, row, body.len() as u64).map(|()| true)
        })
    }

    /// As [`Database::read_after`], undecoded, for as long as `visit` returns true.
    pub fn read_bodies_after(
        &self,
        mut last: u64,
        mut visit: impl FnMut(u64, &[u8]) -> Result<bool, String>,
    ) -> Result<(), String> {
        let query = "SELECT number, crc, body FROM journal WHERE number > ? ORDER BY number";
        let mut select = self.0.prepare(query).map_err(unusable)?;
        let mut rows = select.query([last as i64]).map_err(unusable)?;
        while let Some(row) = rows.next().map_err(unusable)? {
            last += 1;
            if row.get::<_, i64>(0).map_err(unusable)? != last as i64 {
                let detail = format!("row {last} is neither in it nor in state/checkpoint");
                return Err(damaged(FILE, detail));
            }
            let first = row.get_ref(2).ok().and_then(|value| value.as_blob().ok());
            let body =
                first.map_or(Ok(None), |it| self.whole(last, it, u64::MAX)).map_err(unusable)?;
            let whole = body.filter(|body| row.get::<_, u32>(1) == Ok(crc32fast::hash(body)));
            let body =
                whole.ok_or_else(|| damaged(FILE, format!("row {last} fails its checksum")))?;
            if !visit(last, &body)? {
                break;
            }
        }
        Ok(())
    }

    pub fn read_backwards(
        &self,
        mut bytes: u64,
        mut visit: impl FnMut(Row) -> bool,
    ) -> rusqlite::Result<()> {
        let mut select = self.0.prepare("SELECT body, number FROM journal ORDER BY number DESC")?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            let (first, number) = (row.get_ref(0)?.as_blob()?, row.get::<_, i64>(1)?);
            let Some(body) = self.whole(number as u64, first, bytes)? else { break };
            bytes -= body.len() as u64;
            if !postcard::from_bytes(&body).is_ok_and(&mut visit) {
                break;
            }
        }
        Ok(())
    }

    /// The numbers of the oldest row and the newest; both 0 if there is none.
    pub fn span(&self) -> Result<(u64, u64), String> {
        // Apart, since SQLite scans the whole table for a query that asks for both.
        let end = |end| {
            let query = format!("SELECT coalesce({end}(number), 0) FROM journal");
            self.0.query_row(&query, [], |row| row.get::<_, i64>(0)).map_err(unusable)
        };
        Ok((end("min")? as u64, end("max")? as u64))
    }

    pub fn stored_bytes(&self) -> rusqlite::Result<u64> {
        let in_table = |table| {
            let query = format!("SELECT coalesce(sum(length(body)), 0) FROM {table}");
            self.0.query_row(&query, [], |row| row.get::<_, i64>(0))
        };
        Ok((in_table("journal")? + in_table("parts")?) as u64)
    }

    /// Whether a trim has yet to delete parts of the rows before this one.
    pub fn has_parts_before(&self, number: u64) -> rusqlite::Result<bool> {
        self.0.prepare("SELECT 1 FROM parts WHERE id < ?")?.exists([first_part(number)])
    }

    /// Deletes about `bytes` of the oldest rows before `limit`, and returns how many it did.
    pub fn trim_before(&self, limit: u64, bytes: u64) -> rusqlite::Result<u64> {
        // A row's parts go after the row, so that none is ever read without them.
        let query = "SELECT coalesce(min(number), 0) FROM journal";
        let oldest: i64 = self.0.prepare_cached(query)?.query_row([], |row| row.get(0))?;
        match self.trim(("parts", "id"), first_part(oldest as u64), bytes)? {
            0 => self.trim(("journal", "number"), limit as i64, bytes),
            freed => Ok(freed),
        }
    }

    fn trim(&self, (table, key): (&str, &str), limit: i64, bytes: u64) -> rusqlite::Result<u64> {
        let query = format!(
            "SELECT {key}, length(body) FROM {table} WHERE {key} < ? ORDER BY {key} LIMIT ?"
        );
        let mut select = self.0.prepare_cached(&query)?;
        let mut rows = select.query(params![limit, TRIM_ROWS])?;
        let (mut through, mut freed) = (None, 0);
        while freed < bytes
            && let Some(row) = rows.next()?
        {
            through = Some(row.get::<_, i64>(0)?);
            freed += row.get::<_, i64>(1)? as u64;
        }
        drop(rows);
        if let Some(through) = through {
            let delete = format!("DELETE FROM {table} WHERE {key} <= ?");
            self.0.prepare_cached(&delete)?.execute([through])?;
        }
        Ok(freed)
    }
}

fn first_part(number: u64) -> i64 {
    (number << PART_BITS) as i64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_row_reads_whole_and_is_deleted_a_part_at_a_time() {
        let state = tempfile::tempdir().unwrap();
        let database = Database::open(state.path()).unwrap();
        let body = |length: usize| (0..length).map(|at| (at % 251) as u8).collect::<Vec<_>>();
        let bodies = [10 * PART_BYTES + 7, 9, PART_BYTES, 2 * PART_BYTES].map(body);
        (1..).zip(&bodies).for_each(|(number, body)| database.append(number, body).unwrap());
        let total = database.stored_bytes().unwrap();
        assert_eq!(total, bodies.concat().len() as u64);

        let mut freed = 0;
        loop {
            let (before_oldest, mut read) = (database.span().unwrap().0 - 1, Vec::new());
            let keep = |_, body: &[u8]| Ok(!read.push_mut(body.to_vec()).is_empty());
            database.read_bodies_after(before_oldest, keep).unwrap();
            assert!(read == bodies[before_oldest as usize..], "what is left is whole");
            match database.trim_before(4, PART_BYTES as u64).unwrap() {
                0 => break,
                step => {
                    assert!(step < 2 * PART_BYTES as u64, "{step} bytes went at once");
                    freed += step;
                }
            }
        }
        assert_eq!((total - freed, database.span().unwrap()), (bodies[3].len() as u64, (4, 4)));
        assert!(!database.has_parts_before(4).unwrap() && database.has_parts_before(5).unwrap());
    }
}
