//! The journal's SQLite file.

use std::{fmt::Display, fs::File, io, path::Path};

use mudhost_config::Sync;
use rusqlite::{Connection, OpenFlags, params};

use super::{FORMAT, Row};

pub const FILE: &str = "journal.db";
/// "mudj", so that another program's database is not taken for a journal.
const APPLICATION_ID: u32 = 0x6d75_646a;
/// How much one trim deletes, which bounds its pause.
const TRIM_ROWS: u32 = 256;
const TRIM_BYTES: u64 = 2 << 20;

pub struct Database(Connection);

pub fn damaged(file: &str, detail: impl Display) -> String {
    format!(
        "state/{file} is damaged ({detail}), and has been left as it is; restore state/ from a \
         backup, or move it away to start a new world"
    )
}

pub fn too_new(file: &str, format: u32) -> String {
    format!(
        "state/{file} has format {format}, and this mudhost reads up to {FORMAT}; it has been \
         left as it is, for the newer mudhost that wrote it"
    )
}

/// Makes every row so far outlast a power cut. SQLite has done so for those that have left its
/// log. The database itself must not be opened here: closing it would drop SQLite's locks.
pub fn sync(state: &Path) -> io::Result<()> {
    File::open(state.join(format!("{FILE}-wal")))?.sync_data()
}

pub fn unusable(error: rusqlite::Error) -> String {
    use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase, Unknown};
    match error.sqlite_error_code() {
        Some(DatabaseCorrupt | NotADatabase | Unknown) | None => damaged(FILE, error),
        Some(_) => format!("cannot use state/{FILE}: {error}"),
    }
}

impl Database {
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
            (APPLICATION_ID, FORMAT) => {}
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
    pub fn open(state: &Path, sync: Sync) -> rusqlite::Result<Self> {
        let connection = Connection::open(state.join(FILE))?;
        connection.pragma_update(None, "journal_mode", "WAL")?;
        connection.pragma_update(None, "journal_size_limit", 8 << 20)?;
        let synchronous = if sync == Sync::Full { "FULL" } else { "NORMAL" };
        connection.pragma_update(None, "synchronous", synchronous)?;
        if connection.query_row("PRAGMA user_version", [], |row| row.get::<_, u32>(0))? == 0 {
            connection.execute_batch(&format!(
                "BEGIN;
                 CREATE TABLE journal (number INTEGER PRIMARY KEY, crc INTEGER NOT NULL, body BLOB NOT NULL);
                 PRAGMA application_id = {APPLICATION_ID};
                 PRAGMA user_version = {FORMAT};
                 COMMIT;"
            ))?;
        }
        Ok(Self(connection))
    }

    pub fn append(&self, number: u64, body: &[u8]) -> rusqlite::Result<()> {
        let mut insert = self.0.prepare_cached("INSERT INTO journal VALUES (?, ?, ?)")?;
        insert.execute(params![number as i64, crc32fast::hash(body), body]).map(drop)
    }

    /// Visits the rows after `last`, each with its number and size. A gap is damage.
    pub fn read_after(
        &self,
        mut last: u64,
        mut visit: impl FnMut(u64, Row, u64) -> Result<(), String>,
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
            let body = row.get_ref(2).ok().and_then(|value| value.as_blob().ok());
            let whole = body.filter(|body| row.get::<_, u32>(1) == Ok(crc32fast::hash(body)));
            let body =
                whole.ok_or_else(|| damaged(FILE, format!("row {last} fails its checksum")))?;
            let row = postcard::from_bytes(body).map_err(|error| damaged(FILE, error))?;
            visit(last, row, body.len() as u64)?;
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
        let query = "SELECT coalesce(sum(length(body)), 0) FROM journal";
        self.0.query_row(query, [], |row| row.get::<_, i64>(0)).map(|bytes| bytes as u64)
    }

    /// Deletes some of the oldest rows before `limit`, and returns their size.
    pub fn trim_before(&self, limit: u64) -> rusqlite::Result<u64> {
        let query =
            "SELECT number, length(body) FROM journal WHERE number < ? ORDER BY number LIMIT ?";
        let mut select = self.0.prepare_cached(query)?;
        let mut rows = select.query(params![limit as i64, TRIM_ROWS])?;
        let (mut through, mut freed) = (None, 0);
        while freed < TRIM_BYTES
            && let Some(row) = rows.next()?
        {
            through = Some(row.get::<_, i64>(0)?);
            freed += row.get::<_, i64>(1)? as u64;
        }
        drop(rows);
        if let Some(through) = through {
            self.0.prepare_cached("DELETE FROM journal WHERE number <= ?")?.execute([through])?;
        }
        Ok(freed)
    }
}
