//! Styled text as bytes for a terminal: filtered, wrapped and coloured.

use std::ops::Range;

use mudhost_text::{Style, Text, is_printable};
use unicode_width::UnicodeWidthChar;

pub const DEFAULT_WIDTH: usize = 80;
/// Leaves room for an indent and the widest letter.
const MIN_WIDTH: usize = 10;

/// What one client can show.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    pub width: usize,
    pub color: bool,
    /// Transliterate, for a client without UTF-8.
    pub ascii: bool,
}

impl Screen {
    /// Appends `text` without a final line break. The bytes are UTF-8, so none is telnet's `ff`.
    pub fn render(&self, text: &Text, out: &mut Vec<u8>) {
        let page = Page::new(text, self);
        out.reserve(page.words.len() + page.words.len() / 8 + 16);
        let width = self.width.max(MIN_WIDTH);
        let mut start = 0;
        for line in page.words.split('\n') {
            if start > 0 {
                out.extend(b"\r\n");
            }
            // No letter is wider than its bytes, so a short line needs no measuring.
            if line.len() <= width || fitting(line, width) == line.len() {
                page.paint(start..start + line.len(), out);
            } else {
                page.wrap(start..start + line.len(), width, out);
            }
            start += line.len() + 1;
        }
    }
}

/// Printable words, with the styles kept beside them so that wrapping cannot cut one.
struct Page {
    words: String,
    styles: Vec<(Range<usize>, Style)>,
}

impl Page {
    fn new(text: &Text, screen: &Screen) -> Self {
        let mut words = String::with_capacity(text.as_encoded().len());
        let mut styles = Vec::new();
        for (style, span) in text.spans() {
            let start = words.len();
            push_printable(&mut words, span, screen.ascii);
            if screen.color && style != Style::PLAIN {
                styles.push((start..words.len(), style));
            }
        }
        Self { words, styles }
    }

    fn wrap(&self, line: Range<usize>, width: usize, out: &mut Vec<u8>) {
        let whole = &self.words[line.clone()];
        let mut rest = whole.trim_start_matches(' ');
        let indent = (whole.len() - rest.len()).min(width / 2);
        while !rest.is_empty() {
            let fit = fitting(rest, width - indent);
            let row = match rest.as_bytes().get(fit) {
                None => rest,
                Some(b' ') => rest[..fit].trim_end_matches(' '),
                Some(_) => rest[..rest[..fit].rfind(' ').unwrap_or(fit)].trim_end_matches(' '),
            };
            let start = line.end - rest.len();
            out.resize(out.len() + indent, b' ');
            self.paint(start..start + row.len(), out);
            rest = rest[row.len()..].trim_start_matches(' ');
            if !rest.is_empty() {
                out.extend(b"\r\n");
            }
        }
    }

    /// Writes one row, closing every style that it opens.
    fn paint(&self, row: Range<usize>, out: &mut Vec<u8>) {
        let bytes = self.words.as_bytes();
        let first = self.styles.partition_point(|(span, _)| span.end <= row.start);
        let mut at = row.start;
        for (span, style) in &self.styles[first..] {
            if span.start >= row.end || at == row.end {
                break;
            }
            let (start, end) = (span.start.max(at), span.end.min(row.end));
            out.extend(&bytes[at..start]);
            open_style(*style, out);
            out.extend(&bytes[start..end]);
            out.extend(b"\x1b[0m");
            at = end;
        }
        out.extend(&bytes[at..row.end]);
    }
}

/// `Text` filters what is put into it, but a pack can hand over any bytes as one.
fn push_printable(words: &mut String, span: &str, ascii: bool) {
    // Unlike `all`, a fold has no early exit, so it is vectorised.
    if span.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~' | b'\n')) {
        return words.push_str(span);
    }
    for letter in span.chars().filter(|&letter| letter == '\n' || is_printable(letter)) {
        if ascii && !letter.is_ascii() {
            let spelling = deunicode::deunicode_char(letter).unwrap_or("?");
            words.extend(spelling.chars().filter(|&letter| is_printable(letter)));
        } else {
            words.push(letter);
        }
    }
}

/// How many bytes of `words` fit in `columns`. An accent stays with its letter.
fn fitting(words: &str, columns: usize) -> usize {
    if words.as_bytes()[..words.len().min(columns + 1)].is_ascii() {
        return words.len().min(columns);
    }
    let mut used = 0;
    let mut letters = words.char_indices();
    let over = letters.find(|(_, letter)| {
        used += letter.width().unwrap_or(0);
        used > columns
    });
    over.map_or(words.len(), |(at, _)| at)
}

fn open_style(style: Style, out: &mut Vec<u8>) {
    out.extend(b"\x1b[");
    if style.bold {
        out.extend(b"1;");
    }
    if style.underline {
        out.extend(b"4;");
    }
    if let Some(color) = style.color {
        out.extend([b'3', b'0' + color.index(), b';']);
    }
    out.pop_if(|last| *last == b';');
    out.push(b'm');
}

#[cfg(test)]
mod tests {
    use mudhost_text::Color;
    use proptest::prelude::*;

    use super::*;

    const NARROW: Screen = Screen { width: 12, color: true, ascii: false };

    fn shown(screen: Screen, text: impl Into<Text>) -> String {
        let mut out = Vec::new();
        screen.render(&text.into(), &mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn lines_wrap_at_spaces_and_keep_their_indent() {
        for (text, expected) in [
            ("\na  b \n\nc", "\r\na  b \r\n\r\nc"),
            ("twelve wides next", "twelve wides\r\nnext"),
            ("  one two three four", "  one two\r\n  three four"),
            ("a unbreakableword", "a\r\nunbreakablew\r\nord"),
            ("日本語日本語日本", "日本語日本語\r\n日本"),
            ("abcdefghijke\u{301}x", "abcdefghijke\u{301}\r\nx"),
        ] {
            assert_eq!(shown(NARROW, text), expected);
        }
    }

    #[test]
    fn a_style_is_closed_on_each_row() {
        let text = Text::from("a ").styled(Style::from(Color::Red).bold(), "very angry troll");
        let expected = "a \x1b[1;31mvery angry\x1b[0m\r\n\x1b[1;31mtroll\x1b[0m";
        assert_eq!(shown(NARROW, &text), expected);
        assert_eq!(shown(Screen { color: false, ..NARROW }, text), "a very angry\r\ntroll");
    }

    #[test]
    fn forged_text_loses_its_controls() {
        let forged = Text::from_encoded("a\x1b[2J\r\u{9b}\u{202e}\x07b".into());
        assert_eq!(shown(NARROW, forged), "a[2Jb");
    }

    #[test]
    fn ascii_is_measured_after_it_is_spelled_out() {
        assert_eq!(shown(Screen { ascii: true, ..NARROW }, "Æsir’s café…"), "AEsir's\r\ncafe...");
    }

    proptest! {
        #![proptest_config(crate::tests::seeded())]

        #[test]
        fn wrapping_keeps_every_letter_inside_the_width(
            spans in prop::collection::vec((any::<bool>(), "[a-c é日\u{301}\n]{0,40}"), 0..6),
            width in MIN_WIDTH..30,
        ) {
            let text = spans.iter().fold(Text::new(), |text, (red, words)| match red {
                true => text.styled(Color::Red, words),
                false => text.plain(words),
            });
            let mut letters = String::new();
            for row in shown(Screen { width, ..NARROW }, &text).split("\r\n") {
                prop_assert_eq!(row.matches("\x1b[31m").count(), row.matches("\x1b[0m").count());
                let row = row.replace("\x1b[31m", "").replace("\x1b[0m", "");
                prop_assert!(row.chars().filter_map(char::width).sum::<usize>() <= width);
                letters += &row.replace(' ', "");
            }
            prop_assert_eq!(letters, text.to_string().replace([' ', '\n'], ""));
        }
    }
}
