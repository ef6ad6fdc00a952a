//! The pieces that every file is made of: lines of numbers, and strings that end in `~`.

use std::path::Path;

use encoding_rs::{UTF_8, WINDOWS_1252};

use crate::{
    Error,
    world::{Dice, Vnum, bit},
};

pub type Result<T> = std::result::Result<T, Error>;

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
}

impl<'a> Lines<'a> {
    pub fn new(path: &'a Path, text: &'a str, tilde: Tilde) -> Self {
        Self { path, lines: text.lines().collect(), read: 0, tilde }
    }

    pub fn error(&self, problem: String) -> Error {
        Error { path: self.path.into(), line: Some(self.read.max(1)), problem }
    }

    /// About the line that was read last.
    pub fn expected(&self, what: &str) -> Error {
        let line = self.lines.get(self.read.wrapping_sub(1)).unwrap_or(&"");
        let found: String = line.chars().take(60).collect();
        self.error(format!("expected {what}, but found {found:?}"))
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
        }
        self.read = first.min(self.lines.len());
        Err(self.error(format!("{what} has no `~` to end it")))
    }

    /// The line of the first record among those that have not been read.
    pub fn unread_record(&self) -> Option<usize> {
        let is_record = |line: &str| line.strip_prefix('#').and_then(number).is_some();
        (self.read..self.lines.len()).find(|&at| is_record(self.lines[at])).map(|at| at + 1)
    }

    /// The number of the next record, or `None` at the file's closing `$`.
    pub fn record(&mut self) -> Result<Option<Vnum>> {
        const WHAT: &str = "`#` and a number, or the closing `$`";
        let line = self.line(WHAT)?;
        // Older files end with a record that is only a number.
        let is_last = line == "#99999" && self.peek().is_none_or(|it| matches!(it, "$" | "$~"));
        if line.starts_with('$') || is_last {
            return Ok(None);
        }
        let digits = line.strip_prefix('#').and_then(|it| it.split(['~', ' ', '\t']).next());
        let number = digits.and_then(|it| it.parse().ok()).and_then(crate::world::vnum);
        number.map(Some).ok_or_else(|| self.expected(WHAT))
    }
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

/// UTF-8 where a line is that, and otherwise Windows-1252, which has all of Latin-1's letters.
pub fn decode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        let encoding = if str::from_utf8(line).is_ok() { UTF_8 } else { WINDOWS_1252 };
        text += &encoding.decode_without_bom_handling(line).0;
    }
    // Only a file with no other line ends means a line's end by a lone CR.
    text.replace('\r', if text.contains('\n') { "" } else { "\n" })
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_line_has_its_own_encoding() {
        let bytes = b"\xef\xbb\xbfcaf\xc3\xa9\r\n\x93caf\xe9\x94 \x805\x85\r\n";
        assert_eq!(super::decode(bytes), "café\n“café” €5…\n");
    }
}
