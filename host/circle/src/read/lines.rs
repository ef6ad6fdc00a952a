//! The pieces that every file is made of: lines of numbers, and strings that end in `~`.

use std::path::Path;

use crate::{
    Error,
    world::{Dice, Vnum, bit},
};

pub type Result<T> = std::result::Result<T, Error>;

/// In one file. Past that, it is not the sort of file that it was taken for.
const MOST_MISTAKES: usize = 100;
/// The most unknown lines that may stand before one that a record needs.
const FARTHEST: usize = 40;

/// Lines that were stepped over.
pub struct Skipped {
    pub what: &'static str,
    pub first: usize,
    pub last: usize,
}

/// The two servers disagree about which `~` ends a string.
#[derive(Clone, Copy)]
pub enum Tilde {
    /// tbaMUD's, which allows others in the text.
    EndOfLine,
    /// CircleMUD's, which ignores the rest of the line.
    First,
    /// tbaMUD's, where an editor has left spaces at the ends of lines.
    BeforeSpaces,
}

pub struct Lines<'a> {
    path: &'a Path,
    lines: Vec<&'a str>,
    /// How many have been read, which is also the number of the last.
    pub read: usize,
    tilde: Tilde,
    pub skipped: Vec<Skipped>,
    pub mistakes: Vec<Error>,
    /// The line of what looks like another record, inside a string of this one.
    swallowed: Option<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(path: &'a Path, text: &'a str, tilde: Tilde) -> Self {
        Self {
            path,
            lines: text.lines().collect(),
            read: 0,
            tilde,
            skipped: Vec::new(),
            mistakes: Vec::new(),
            swallowed: None,
        }
    }

    pub fn error(&self, problem: String) -> Error {
        Error { line: Some(self.read.max(1)), ..Error::about(self.path, problem) }
    }

    pub fn file_name(&self) -> String {
        super::file_name(self.path)
    }

    /// The start of a line, by its number.
    pub fn excerpt(&self, line: usize) -> String {
        self.lines.get(line.wrapping_sub(1)).unwrap_or(&"").trim().chars().take(60).collect()
    }

    /// About the line that was read last.
    pub fn expected(&self, what: &str) -> Error {
        self.error(format!("expected {what}, but found {:?}", self.excerpt(self.read)))
    }

    fn find(&self) -> Option<usize> {
        let says_something = |line: &str| !line.is_empty() && !line.starts_with('*');
        (self.read..self.lines.len()).find(|&at| says_something(self.lines[at].trim()))
    }

    /// The next line that is neither blank nor a comment.
    pub fn peek(&self) -> Option<&'a str> {
        self.find().map(|at| self.lines[at].trim())
    }

    pub fn line(&mut self, what: &str) -> Result<&'a str> {
        let found = self.find();
        self.read = found.map_or(self.lines.len(), |at| at + 1);
        (found.map(|at| self.lines[at].trim()))
            .ok_or_else(|| self.error(format!("expected {what}, but the file ends")))
    }

    pub fn words(&mut self, what: &str) -> Result<Vec<&'a str>> {
        Ok(self.line(what)?.split_whitespace().collect())
    }

    /// The first `N` words of a line.
    pub fn numbers<const N: usize>(&mut self, what: &str) -> Result<[i32; N]> {
        let words = self.words(what)?;
        numbers(&words).ok_or_else(|| self.expected(what))
    }

    /// Lists the line that was read last.
    pub fn skip(&mut self, what: &'static str) {
        self.skipped.push(Skipped { what, first: self.read, last: self.read });
    }

    /// Lists the line that was read last, if it has more words than were understood.
    pub fn skip_fields(&mut self, words: &[&str], understood: usize) {
        if words.len() > understood {
            self.skip("lines with further fields, which were stepped over");
        }
    }

    /// Passes over the next line, or the whole of a mobprog. Neighbours are listed as one.
    pub fn step_over(&mut self) {
        let before = self.read;
        let Ok(line) = self.line("") else { return };
        if line.starts_with('>') && line.contains("_prog") {
            self.skip("mobprogs, which do not run");
            while self.in_record().is_some() && self.line("").is_ok_and(|it| it != "|") {
                if self.peek().is_some_and(|it| it.starts_with('>') && it.contains("_prog")) {
                    break;
                }
            }
            return;
        }
        const WHAT: &str = "unknown lines, which were stepped over";
        let is_field = line.split(' ').next().is_some_and(|it| it.ends_with(':'));
        match self.skipped.last_mut() {
            Some(run) if run.what == WHAT && run.last == before && !is_field => {
                run.last = self.read
            }
            _ => self.skip(WHAT),
        }
    }

    /// The next line, unless it ends the file or begins a record.
    pub fn in_record(&self) -> Option<&'a str> {
        self.peek().filter(|line| !is_end(line) && !is_heading(line))
    }

    /// Reads the next line that `fit` accepts, stepping over any before it that `is_foreign`.
    pub fn seek<T>(
        &mut self,
        what: &str,
        is_foreign: fn(&str) -> bool,
        fit: impl Fn(&[&'a str]) -> Option<T>,
    ) -> Result<(T, Vec<&'a str>)> {
        let (start, listed) = (self.read, self.skipped.len());
        for _ in 0..FARTHEST {
            let Some(line) = self.in_record() else { break };
            let words: Vec<_> = line.split_whitespace().collect();
            if let Some(found) = fit(&words) {
                if let Some(line) = self.swallowed.filter(|_| self.read != start) {
                    self.read = line;
                    return Err(self.error("a text before this line has no `~` to end it".into()));
                }
                self.line(what)?;
                return Ok((found, words));
            }
            if !is_foreign(line) {
                break;
            }
            self.step_over();
        }
        self.read = start;
        self.skipped.truncate(listed);
        self.line(what)?;
        Err(self.expected(what))
    }

    /// The first `N` numbers of the next line that begins with one.
    pub fn fields<const N: usize>(&mut self, what: &str) -> Result<[i32; N]> {
        let (numbers, words) = match self.seek(what, is_wordy, numbers) {
            Ok(found) => found,
            // DikuMUD read its numbers wherever the lines broke.
            Err(error) => {
                let last = self.lines.get(self.read.wrapping_sub(1)).copied().unwrap_or_default();
                let both = [last, self.in_record().unwrap_or_default()].into_iter();
                let words: Vec<_> = both.flat_map(str::split_whitespace).collect();
                let whole = numbers(&words).filter(|_| words.len() == N).ok_or(error)?;
                return self.line(what).map(|_| whole);
            }
        };
        self.skip_fields(&words, N);
        Ok(numbers)
    }

    pub fn string(&mut self, what: &str) -> Result<String> {
        let (first, mut text) = (self.read + 1, String::new());
        while let Some(line) = self.lines.get(self.read) {
            self.read += 1;
            let last = match self.tilde {
                Tilde::EndOfLine => line.strip_suffix('~'),
                Tilde::BeforeSpaces => line.trim_end().strip_suffix('~'),
                Tilde::First => line.split_once('~').map(|it| it.0),
            };
            match last {
                Some(last) => return Ok(text + last),
                None => text.extend([line, "\n"]),
            }
            if line.trim_end().strip_prefix('#').is_some_and(|it| it.parse::<Vnum>().is_ok()) {
                self.swallowed.get_or_insert(self.read);
            }
        }
        self.read = first.min(self.lines.len());
        Err(self.error(format!("{what} has no `~` to end it")))
    }

    /// Reads every record. After a mistake it goes on at the next.
    pub fn records<T>(
        &mut self,
        mut read: impl FnMut(&mut Self, Vnum) -> Result<T>,
    ) -> Vec<(Vnum, T)> {
        let mut records = Vec::new();
        while self.mistakes.len() < MOST_MISTAKES
            && let Some(number) = self.record()
        {
            match read(self, number) {
                Ok(record) => records.push((number, record)),
                Err(error) => {
                    let problem = format!("in #{number}, {}", error.problem);
                    self.mistakes.push(Error { problem, ..error });
                    self.read -= usize::from(
                        record_number(self.lines[self.read - 1].trim())
                            .is_some_and(|it| it != number),
                    );
                    self.read = self.next_record().map_or(self.lines.len(), |line| line - 1);
                }
            }
        }
        if let Some(line) = self.next_record() {
            let what = "records after a file's closing `$`";
            self.skipped.push(Skipped { what, first: line, last: line });
        }
        records
    }

    fn next_record(&self) -> Option<usize> {
        let is_record = |&at: &usize| record_number(self.lines[at].trim()).is_some();
        (self.read..self.lines.len()).find(is_record).map(|at| at + 1)
    }

    /// The number of the next record, or `None` at the file's end.
    fn record(&mut self) -> Option<Vnum> {
        self.swallowed = None;
        while self.in_record().is_some() {
            self.step_over();
        }
        let Ok(line) = self.line("") else {
            if self.read > 0 {
                self.skip("files with no closing `$`, which may have been cut short");
            }
            return None;
        };
        if is_heading(line) && record_number(line).is_none() {
            self.mistakes.push(self.expected("`#` and a number from 0 to 2147483647"));
            self.read = self.next_record()? - 1;
            return self.record();
        }
        let number = record_number(line)?;
        // Older files end with a record that is only a number.
        let is_last = self.peek().map_or(line.starts_with("#9999"), |it| matches!(it, "$" | "$~"));
        (!is_last).then_some(number)
    }
}

/// Whether it is meant to begin a record, even if its number is wrong.
fn is_heading(line: &str) -> bool {
    line.strip_prefix('#').and_then(|it| number(it.trim_start())).is_some()
}

fn is_end(line: &str) -> bool {
    line.strip_prefix('$').is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

pub fn record_number(line: &str) -> Option<Vnum> {
    let digits = line.strip_prefix('#')?.trim_start().split(['~', ' ', '\t']).next()?;
    digits.parse().ok().and_then(crate::world::vnum)
}

/// Whether a line can be neither a damaged line of numbers nor the start of a record's next part.
pub fn is_wordy(line: &str) -> bool {
    let is_exit = line.strip_prefix('D').and_then(number).is_some();
    number(line).is_none() && !is_exit && !matches!(line, "S" | "E" | "A")
}

/// As C reads one, stopping at what is not a digit. One that is too big is as big as can be.
pub fn number(word: &str) -> Option<i32> {
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    let rest = digits.trim_start_matches(|it: char| it.is_ascii_digit());
    word[..word.len() - rest.len()].parse::<f64>().ok().map(|it| it as i32)
}

pub fn numbers<const N: usize>(words: &[&str]) -> Option<[i32; N]> {
    words.iter().take(N).map(|word| number(word)).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// Written as a number or as letters.
pub fn flags(word: &str) -> u64 {
    match word.parse::<i64>() {
        Ok(number) => u64::from(number as u32),
        Err(_) => word.chars().fold(0, |all, letter| all | bit(letter)),
    }
}

/// Such as `2d6+3`.
pub fn dice(word: &str) -> Option<Dice> {
    let (count, rest) = word.split_once(['d', 'D'])?;
    let bonus = rest.find(['+', '-']).map_or("0", |at| rest[at..].trim_start_matches('+'));
    let [count, sides, bonus] = numbers(&[count, rest, bonus])?;
    Some(Dice { count, sides, bonus })
}
