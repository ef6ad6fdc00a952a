//! Steps through a text file as the old server does, without ever failing.

pub struct Cursor<'a> {
    lines: Vec<&'a str>,
    /// How many have been read, which is also the number of the last.
    pub line: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { lines: text.lines().collect(), line: 0 }
    }

    /// Even a blank line or a comment.
    pub fn raw(&mut self) -> Option<&'a str> {
        self.lines.get(self.line).copied().inspect(|_| self.line += 1)
    }

    pub fn next(&mut self) -> Option<&'a str> {
        std::iter::from_fn(|| self.raw()).find(|it| !it.trim().is_empty() && !it.starts_with('*'))
    }

    /// The next line, unless `ends` says that it belongs to something else.
    pub fn next_unless(&mut self, ends: impl Fn(&str) -> bool) -> Option<&'a str> {
        let before = self.line;
        let line = self.next()?;
        if ends(line) {
            self.line = before;
            return None;
        }
        Some(line)
    }

    /// Up to a line that ends in `~`, or else the end of the file.
    pub fn string(&mut self) -> String {
        let mut text = String::new();
        while let Some(line) = self.raw() {
            match line.trim_end().strip_suffix('~') {
                Some(last) => return text + last,
                None => text.extend([line, "\n"]),
            }
        }
        text
    }
}

/// The parts of such as `Sex : 2`.
pub fn tagged(line: &str) -> Option<(&str, &str)> {
    let (tag, rest) = line.split_at_checked(4)?;
    let is_tag = tag.starts_with(|it: char| it.is_ascii_alphabetic())
        && tag.trim_end().bytes().all(|it| it.is_ascii_alphanumeric());
    Some((tag.trim_end(), rest.strip_prefix(':').filter(|_| is_tag)?.trim()))
}

/// Those at the start of a line, between spaces or slashes.
pub fn numbers(line: &str) -> Vec<i64> {
    let words = line.split([' ', '\t', '/']).filter(|it| !it.is_empty());
    words.map_while(|it| it.parse().ok()).collect()
}

/// A room's or a thing's number. tbaMUD writes 65535 for none.
pub fn vnum(number: i64) -> Option<u32> {
    u32::try_from(number).ok().filter(|&it| it != 65_535 && it <= i32::MAX as u32)
}
