//! An area file is a stream of words, numbers and strings, in which line ends mean little.

use std::path::Path;

use crate::{
    Error,
    read::{Result, dice, file_name},
    world::Dice,
};

pub struct Tokens<'a> {
    pub path: &'a Path,
    rest: &'a str,
    /// Of the token that was read last, or is next after a [`Tokens::peek`].
    pub line: usize,
    /// What was stepped over, and where.
    pub skipped: Vec<(&'static str, String)>,
}

impl<'a> Tokens<'a> {
    pub fn new(path: &'a Path, text: &'a str) -> Self {
        Self { path, rest: text, line: 1, skipped: Vec::new() }
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        // The end of the last line begins no other.
        let ends = if rest.is_empty() { taken.strip_suffix('\n').unwrap_or(taken) } else { taken };
        self.line += ends.matches('\n').count();
        self.rest = rest;
        taken
    }

    /// The rest of the line of the next token. It is empty at the file's end.
    pub fn peek(&mut self) -> &'a str {
        self.take(self.rest.len() - self.rest.trim_start().len());
        let start = &self.rest[..self.rest.floor_char_boundary(512)];
        start.split('\n').next().unwrap_or_default().trim_end()
    }

    /// The next line, unless it begins a record or a section.
    pub fn in_record(&mut self) -> Option<&'a str> {
        Some(self.peek()).filter(|it| !it.is_empty() && !it.starts_with('#'))
    }

    pub fn rest_of_line(&mut self) -> &'a str {
        self.take(self.rest.find('\n').unwrap_or(self.rest.len())).trim()
    }

    pub fn expected(&mut self, what: &str) -> Error {
        let problem = match String::from_iter(self.peek().chars().take(60)) {
            found if found.is_empty() => format!("expected {what}, but the file ends"),
            found => format!("expected {what}, but found {found:?}"),
        };
        Error { line: Some(self.line), ..Error::about(self.path, problem) }
    }

    pub fn skip(&mut self, what: &'static str, text: &str) {
        let start = String::from_iter(text.chars().take(60));
        self.skipped.push((what, format!("{}:{}: {start}", file_name(self.path), self.line)));
    }

    /// Passes over the next line, or the whole of a mobprog.
    pub fn step_over(&mut self) {
        let line = self.peek();
        let is_program = line.starts_with('>');
        let what = match is_program || line.starts_with("M ") && line.ends_with('~') {
            true => "mobprogs, which do not run",
            false => "unknown lines, which were stepped over",
        };
        self.skip(what, line);
        self.rest_of_line();
        while is_program && self.in_record().is_some() && self.rest_of_line() != "|" {}
    }

    /// Steps over words, for as long as the rest of the line `has_more` than is known.
    pub fn skip_while(&mut self, has_more: fn(&[&str]) -> bool) {
        let line = self.in_record().unwrap_or_default();
        let words: Vec<_> = line.split_whitespace().collect();
        let count = (0..words.len()).take_while(|&at| has_more(&words[at..])).count();
        if count > 0 {
            self.skip("lines with further fields, which were stepped over", line);
            (0..count).for_each(|_| _ = self.word(""));
        }
    }

    /// Lists whatever else is on this line.
    pub fn end_line(&mut self) {
        let rest = self.rest_of_line();
        if !rest.is_empty() {
            self.skip("lines with further fields, which were stepped over", rest);
        }
    }

    /// The next word, if `read` accepts it. One in quotes may have spaces.
    pub fn parsed<T>(&mut self, what: &str, read: impl Fn(&'a str) -> Option<T>) -> Result<T> {
        let line = self.in_record().unwrap_or_default();
        let quote = line.chars().next().filter(|it| matches!(it, '\'' | '"'));
        let (word, length) = match quote.and_then(|it| line[1..].split_once(it)) {
            Some((word, _)) => (word, word.len() + 2),
            None => line.split_whitespace().next().map_or(("", 0), |it| (it, it.len())),
        };
        let value = read(word).filter(|_| length > 0).ok_or_else(|| self.expected(what))?;
        self.take(length);
        Ok(value)
    }

    pub fn word(&mut self, what: &str) -> Result<&'a str> {
        self.parsed(what, Some)
    }

    pub fn numbers<const N: usize>(&mut self, what: &str) -> Result<[i32; N]> {
        let mut all = [0; N];
        for it in &mut all {
            *it = self.parsed(what, number)?;
        }
        Ok(all)
    }

    pub fn flags(&mut self, what: &str) -> Result<u64> {
        self.parsed(what, flags)
    }

    pub fn dice(&mut self, what: &str) -> Result<Dice> {
        self.parsed(what, dice)
    }

    pub fn string(&mut self, what: &str) -> Result<String> {
        self.peek();
        let length = self
            .rest
            .find('~')
            .ok_or_else(|| self.expected(&format!("{what}, and a `~` to end it")))?;
        Ok(self.take(length + 1)[..length].into())
    }
}

/// Merc writes a sum as `1|2|64`.
pub fn number(word: &str) -> Option<i32> {
    word.split('|').try_fold(0_i32, |sum, it| Some(sum.saturating_add(crate::read::number(it)?)))
}

/// ROM's letters begin with the capitals.
pub fn flags(word: &str) -> Option<u64> {
    let letter = |it: u8| match it {
        b'A'..=b'Z' => Some(1 << (it - b'A')),
        b'a'..=b'z' => Some(1 << (it - b'a' + 26)),
        _ => None,
    };
    let part = |part: &str| match part.parse::<i64>() {
        Ok(number) => Some(u64::from(number as u32)),
        Err(_) => part.bytes().try_fold(0, |all, it| Some(all | letter(it)?)),
    };
    word.split('|').try_fold(0, |all, it| Some(all | part(it)?))
}
