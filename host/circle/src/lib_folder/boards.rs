//! Boards. A file is a count, and for each message a C struct, a heading and a text.

use std::{collections::BTreeMap, time::UNIX_EPOCH};

use super::{Note, Reader, entries};
use crate::{read::file_name, world::Board, write::entry::Entry};

/// The size of the struct on 64 and 32 bits, and where its two lengths start.
const LAYOUTS: [(usize, usize); 2] = [(32, 20), (20, 12)];
/// `stdlib`'s limits.
const MOST_NOTES: usize = 100;
const LONGEST_NOTE: usize = 8000;
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

impl Reader<'_> {
    /// Gives the entries that keep the notes.
    pub(super) fn boards(&mut self, notes: &mut Vec<Note>) -> Vec<String> {
        let boards: BTreeMap<_, _> = self.world.boards.iter().map(|it| (it.object, it)).collect();
        // A name from the old server's source must not lead out of the folder.
        let file_of = |board: &Board| self.path(&board.file.replace("..", ""));
        let mut files: BTreeMap<_, _> =
            boards.values().map(|it| (file_of(it), Some(it.object))).collect();
        for path in
            entries(&self.path("etc")).into_iter().filter(|it| file_name(it).starts_with("board."))
        {
            files.entry(path).or_default();
        }
        for (path, board) in files {
            let Some(bytes) = self.bytes(&path) else { continue };
            let messages = LAYOUTS.into_iter().find_map(|layout| messages(&bytes, layout));
            let Some(messages) = messages.filter(|_| board.is_some()) else {
                let what =
                    "boards whose format is unknown, or whose object only --server-source can tell";
                self.report.note(what, self.shown(&path));
                continue;
            };
            let saved = path.metadata().and_then(|it| it.modified()).ok();
            let saved = saved.and_then(|it| it.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
            let too_old = messages.len().saturating_sub(MOST_NOTES);
            for (at, (heading, text)) in messages.into_iter().enumerate() {
                let [heading, text] = [heading, text].map(|it| self.writing(&self.decode(it)));
                let mut note = note(&heading, text, saved.as_secs());
                if at < too_old || note.text.len() > LONGEST_NOTE {
                    let what =
                        "messages before a board's last 100, or the part of one past 8,000 bytes";
                    self.report.note(what, format!("{}: message {}", self.shown(&path), at + 1));
                    note.text.truncate(note.text.floor_char_boundary(LONGEST_NOTE));
                }
                notes.extend((at >= too_old).then_some(Note { board, ..note }));
            }
        }
        let entry = |(number, board): (u32, &Board)| {
            let mut entry = Entry::new("entity", &format!("notes-{number}"));
            entry.text("\"stdlib:SharedBoard\".template", &format!("obj-{number}"));
            entry.text(
                "\"stdlib:SharedBoard\".readers",
                if board.staff_reads { "builder" } else { "player" },
            );
            entry.0
        };
        boards.into_iter().map(entry).collect()
    }
}

/// Headings and texts, if the file is exactly what this layout would write.
fn messages(bytes: &[u8], (size, lengths): (usize, usize)) -> Option<Vec<(&[u8], &[u8])>> {
    let int = |bytes: &[u8]| Some(u32::from_le_bytes(*bytes.first_chunk()?) as usize);
    let (mut rest, mut messages) = (bytes.get(4..)?, Vec::new());
    for _ in 0..int(bytes)? {
        let header = rest.split_off(..size)?;
        let heading = rest.split_off(..int(&header[lengths..])?)?.strip_suffix(b"\0")?;
        let text = rest.split_off(..int(&header[lengths + 4..])?)?;
        messages.push((heading, text.strip_suffix(b"\0").unwrap_or(text)));
    }
    rest.is_empty().then_some(messages)
}

/// From such as `Fri Jan 01 2027 (Wren) :: Lost oar`. A date of another form stays in the text.
fn note(heading: &str, text: String, saved: u64) -> Note {
    let (start, subject) = heading.split_once("::").unwrap_or(("", heading));
    let (date, author) = start.split_once('(').unwrap_or((start, ""));
    let (author, subject) =
        (author.trim().trim_end_matches(')').to_lowercase(), subject.trim().into());
    let (written, text) = match (seconds(date), date.trim()) {
        (None, date) if !date.is_empty() => (saved, format!("{date}\n{text}")),
        (written, _) => (written.unwrap_or(saved), text),
    };
    Note { board: None, author, subject, text, written }
}

fn seconds(date: &str) -> Option<u64> {
    let [_, month, day, .., year] = date.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let month = MONTHS.iter().position(|&it| it == month)? + 1;
    let time = humantime::parse_rfc3339(&format!("{year}-{month:02}-{day:0>2}T00:00:00Z")).ok()?;
    Some(time.duration_since(UNIX_EPOCH).ok()?.as_secs())
}
