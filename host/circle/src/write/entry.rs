//! TOML as a person would write it: dotted keys, and long text folded.

use std::fmt::Display;

use crate::prose::{is_art, printable};

const WIDTH: usize = 98;

/// One `[entity.KEY]` or `[template.KEY]`, and where in it a further tag would go.
pub struct Entry(pub String, Option<usize>);

impl Entry {
    pub fn new(sort: &str, key: &str) -> Self {
        Self(format!("[{sort}.{key}]\n"), None)
    }

    pub fn set(&mut self, field: &str, value: impl Display) {
        self.0 += &format!("{field} = {value}\n");
    }

    /// Nothing, if it is empty.
    pub fn text(&mut self, field: &str, text: &str) {
        if text.contains('\n') || field.len() + text.len() + 3 > WIDTH {
            self.set(field, folded(text));
        } else if !text.is_empty() {
            self.set(field, quoted(text));
        }
    }

    /// Nothing, if it is empty.
    pub fn list(&mut self, field: &str, values: &[String]) {
        let line = values.join(", ");
        if field.len() + line.len() + 3 > WIDTH {
            self.set(field, format_args!("[\n  {},\n]", values.join(",\n  ")));
        } else if !values.is_empty() {
            self.set(field, format_args!("[{line}]"));
        }
    }

    /// `tags` may be given more than once, and add up.
    pub fn words(&mut self, field: &str, words: &[impl AsRef<str>]) {
        let words: Vec<_> = words.iter().map(|it| quoted(it.as_ref())).collect();
        if field != "tags" || words.is_empty() {
            return self.list(field, &words);
        }
        let (words, at) = match self.1 {
            Some(at) => (format!(", {}", words.join(", ")), at),
            None => {
                self.set(field, "[]");
                (words.join(", "), self.0.len() - "]\n".len())
            }
        };
        self.0.insert_str(at, &words);
        self.1 = Some(at + words.len());
    }

    /// Nothing, if it is empty.
    pub fn table(&mut self, field: &str, pairs: &[(&str, impl Display)]) {
        let pairs: Vec<_> = pairs.iter().map(|(key, value)| format!("{key} = {value}")).collect();
        if !pairs.is_empty() {
            self.set(field, format_args!("{{ {} }}", pairs.join(", ")));
        }
    }
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", escaped(text).replace('"', "\\\"").replace('\n', "\\n"))
}

/// Every character as it is, and each line on a line.
pub fn verbatim(text: &str) -> String {
    match text.contains("'''") || text.contains(|it: char| it.is_control() && it != '\n') {
        true => format!("\"\"\"\n{}\"\"\"", escaped(text).replace('"', "\\\"")),
        false => format!("'''\n{text}'''"),
    }
}

fn escaped(text: &str) -> String {
    text.chars().fold(String::with_capacity(text.len()), |mut all, letter| {
        match letter {
            '\\' => all += "\\\\",
            '\t' => all += "\\t",
            _ if letter.is_control() && letter != '\n' => {
                all += &format!("\\u{:04x}", letter as u32)
            }
            _ => all.push(letter),
        }
        all
    })
}

pub fn key(words: &str) -> String {
    if words.bytes().all(|it| it.is_ascii_alphabetic()) { words.into() } else { quoted(words) }
}

pub fn comment(text: &str) -> String {
    printable(text).lines().map(|line| format!("# {line}").trim_end().to_string() + "\n").collect()
}

fn folded(text: &str) -> String {
    // Doubled backslashes would bend a picture.
    if text.contains('\\') && !text.contains("'''") {
        return format!("'''\n{text}'''");
    }
    let escaped = text.replace('\\', "\\\\").replace("\"\"", "\"\\\"");
    let fold = |line: &str| {
        let (mut folded, mut column) = (String::new(), 0);
        for word in line.split_inclusive(' ') {
            // A fold swallows the spaces after it.
            if column > 0 && column + word.len() > WIDTH && word != " " {
                folded += "\\\n";
                column = 0;
            }
            folded += word;
            column += word.len();
        }
        folded
    };
    let lines: Vec<_> =
        escaped.lines().map(|line| if is_art(line) { line.into() } else { fold(line) }).collect();
    format!("\"\"\"\n{}\"\"\"", lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_reads_back_as_it_was() {
        let pieces = ["\"", "'", "\\", " ", "\n", "é", "#", "a long run of quite ordinary words "];
        let mut dice = fastrand::Rng::with_seed(8);
        for _ in 0..3000 {
            let text: String = (0..dice.usize(..30)).filter_map(|_| dice.choice(pieces)).collect();
            let (text, mut entry) = (format!("x{}", text.trim_end()), Entry::new("a", "b"));
            entry.text("c", &text);
            let odd = text.replace('é', dice.choice(["\t", "\x1b", " "]).unwrap());
            entry.set("d", verbatim(&odd));
            let read: toml::Table = entry.0.parse().expect(&entry.0);
            assert_eq!(read["a"]["b"]["c"].as_str(), Some(&*text));
            assert_eq!(read["a"]["b"]["d"].as_str(), Some(&*odd));
        }
    }
}
