//! Text that was laid out for 80 columns, made fit for any width.

use crate::colors::{Marks, Style};

/// A line this long was probably broken only because the next word did not fit.
const FULL_LINE: usize = 62;

pub fn printable(text: &str) -> String {
    text.replace('\t', "    ").chars().filter(|&it| it == '\n' || !it.is_control()).collect()
}

/// Cleans one world's texts.
#[derive(Clone, Copy)]
pub struct Prose {
    pub marks: Marks,
}

impl Prose {
    /// Without colour codes.
    pub fn plain(self, text: &str) -> String {
        let mut plain = String::with_capacity(text.len());
        self.marks.read(text, |letter, _| plain.push(letter));
        printable(&plain)
    }

    /// `clean` in the markup of `Styled`, with the colours of the `raw` text that it was made from.
    /// It is empty if there are none.
    pub fn styled(self, raw: &str, clean: &str) -> String {
        // Cleaning changes the spacing and a letter's case, and no more.
        let mut styles = Vec::new();
        self.marks.read(raw, |letter, style| {
            styles.extend((!letter.is_whitespace() && !letter.is_control()).then_some(style));
        });
        let letters = clean.chars().filter(|it| !it.is_whitespace()).count();
        if styles.iter().all(|&it| it == Style::default()) || letters != styles.len() {
            return String::new();
        }
        let (mut marked, mut styles, mut current) =
            (String::new(), styles.into_iter(), Style::default());
        for piece in clean.split_inclusive(|it: char| !it.is_whitespace()) {
            let letter = piece.trim_start();
            let style = styles.next().unwrap_or(current);
            if style != current && current != Style::default() {
                marked += "{}";
            }
            marked += &piece[..piece.len() - letter.len()];
            if std::mem::replace(&mut current, style) != style && style != Style::default() {
                marked.truncate(
                    marked
                        .strip_suffix("{}")
                        .filter(|it| !it.ends_with('{'))
                        .unwrap_or(&marked)
                        .len(),
                );
                marked += &format!("{{{}}}", style.words());
            }
            marked += if letter == "{" { "{{" } else { letter };
        }
        marked
    }

    /// As one line.
    pub fn line(self, text: &str) -> String {
        single_spaced(&self.plain(text))
    }

    /// In lower case, each once.
    pub fn keywords(self, text: &str) -> Vec<String> {
        let mut seen = std::collections::BTreeSet::new();
        let text = self.plain(text).to_lowercase();
        text.split_whitespace().filter(|&it| seen.insert(it)).map(String::from).collect()
    }

    /// Each paragraph on one line. Maps, signs, tables and verse keep their lines.
    pub fn text(self, text: &str) -> String {
        let plain = self.plain(text);
        let lines: Vec<_> = plain.lines().map(str::trim_end).collect();
        let mut flowed = Vec::<String>::new();
        for block in lines.split(|line| line.is_empty()).filter(|it| !it.is_empty()) {
            flowed.extend((!flowed.is_empty()).then(String::new));
            let has_art = block.iter().any(|line| is_art(line));
            let runs_on = |at: usize| {
                let (line, next) = (block[at], *block.get(at + 1).unwrap_or(&" "));
                let word = next.split(' ').next().unwrap_or_default();
                let length = line.chars().count();
                let is_cut = length + word.chars().count() >= FULL_LINE
                    || !has_art && length >= FULL_LINE / 2 && word.starts_with(char::is_lowercase);
                is_cut && !word.is_empty() && !is_art(line) && !is_art(next) && !is_bullet(word)
            };
            for (at, &line) in block.iter().enumerate() {
                match flowed.last_mut() {
                    Some(last) if at > 0 && runs_on(at - 1) => {
                        last.extend([" ", &single_spaced(line)]);
                    }
                    _ if has_art && !runs_on(at) => flowed.push(line.into()),
                    _ => flowed.push(single_spaced(line)),
                }
            }
        }
        flowed.join("\n")
    }
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn is_bullet(word: &str) -> bool {
    let number = word.strip_suffix([')', '.']).filter(|it| (1..=2).contains(&it.len()));
    word == "*" || number.is_some_and(|it| it.bytes().all(|it| it.is_ascii_digit()))
}

/// Whether a line's spacing is part of what it says.
pub fn is_art(line: &str) -> bool {
    let body = line.trim_start();
    let strokes = body.chars().filter(|&it| "|_/\\+=*#<>^~-[]".contains(it)).count();
    let letters = body.chars().filter(|it| it.is_alphanumeric()).count();
    // One slightly wide gap in a line of words is a typist's habit, or slip.
    let is_wordy = body.split_whitespace().count() >= 10;
    let mut gaps = body.match_indices("   ").filter(|it| !body[..it.0].ends_with(['.', '!', '?']));
    let has_columns = body.contains("    ") || gaps.nth(usize::from(is_wordy)).is_some();
    has_columns || line.len() - body.len() > 8 || strokes * 3 > letters || body.starts_with('|')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_become_styles() {
        for (marks, text, plain, styled) in [
            (
                "@",
                "@Rred@n  and @[f511]pink@g!",
                "red and pink!",
                "{bright-red}red{} and {#ff3333}pink{green}!",
            ),
            ("\t", "\tgmoss\tn @ R&D {", "moss @ R&D {", "{green}moss{} @ R&D {{"),
            ("@", "a@@b.org", "a@b.org", ""),
            ("", "\\c01hot\\c00 \x1b[1;31mcoal\x07", "hot coal", "{red}hot{} {red bold}coal"),
        ] {
            let prose = Prose { marks: Marks::new(marks.chars()) };
            assert_eq!([prose.line(text), prose.styled(text, plain)], [plain, styled]);
        }
    }

    #[test]
    fn prose_flows_and_art_stays() {
        let first = "The road runs on between two hedges, and nobody has cut either of";
        let map = "  +---+\n  | A |--\\\n  +---+\n   inn";
        assert_eq!(
            Prose { marks: Marks::default() }.text(&format!(
                "   {first}\nthem.  It rains.\n   A sign:\n\n{map}\n\nRoses,\nViolets.\n"
            )),
            format!("{first} them. It rains.\nA sign:\n\n{map}\n\nRoses,\nViolets.")
        );
    }
}
