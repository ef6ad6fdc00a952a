//! Styled text as bytes for a terminal: filtered, wrapped and coloured.

use std::{io::Write, ops::Range};

use mudhost_language::Catalogue;
use mudhost_text::{Color, Link, Part, Style, Text, is_printable};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use unicode_linebreak::{BreakClass, break_property, linebreaks};
use unicode_width::UnicodeWidthChar;

use crate::{
    LegacyEncoding,
    rendered::render_once,
    settings::{Capabilities, Colors},
    spellings::Spellings,
};

pub const DEFAULT_WIDTH: u16 = 80;
/// Leaves room for an indent and the widest letter.
const MIN_WIDTH: usize = 10;
const CLOSE_STYLE: &[u8] = b"\x1b[0m";
const CLOSE_LINK: &[u8] = b"\x1b]8;;\x1b\\";

/// What one client can show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Screen {
    pub width: usize,
    pub color: Colors,
    /// Transliterate, for a client without UTF-8.
    pub ascii: bool,
    /// `None` is UTF-8. The letters that it lacks are transliterated.
    pub encoding: Option<LegacyEncoding>,
    /// Put a drawing's words in the place of its art.
    pub spoken: bool,
    /// It sends a line when a link of OSC 8 is clicked.
    pub links: bool,
}

impl From<Capabilities> for Screen {
    fn from(client: Capabilities) -> Self {
        Self {
            width: client.width.unwrap_or(DEFAULT_WIDTH).into(),
            color: client.color,
            ascii: client.ascii,
            encoding: client.encoding(),
            spoken: client.screen_reader,
            links: client.has_links,
        }
    }
}

impl Screen {
    /// Appends `text` without a final line break. Any byte that is telnet's `ff` is doubled.
    pub fn render(&self, text: &Text, out: &mut Vec<u8>) {
        render_once(*self, text, out, |out| self.render_with(&Spellings::default(), text, out));
    }

    /// As [`Self::render`], with the letters that it lacks spelled as the game's language has them.
    pub fn render_in(&self, catalogue: &Catalogue, text: &Text, out: &mut Vec<u8>) {
        if (self.ascii || self.encoding.is_some()) && !text.as_encoded().is_ascii() {
            self.render_with(&Spellings::of(catalogue), text, out);
        } else {
            self.render(text, out);
        }
    }

    fn render_with(&self, spellings: &Spellings, text: &Text, out: &mut Vec<u8>) {
        let layout = Layout::new(text, self, spellings);
        out.reserve(layout.words.len() + layout.words.len() / 2 + 16);
        let width = self.width.max(MIN_WIDTH);
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', layout.words.as_bytes()).chain([layout.words.len()]) {
            if start > 0 {
                out.extend(b"\r\n");
            }
            // No letter is wider than its bytes, so a short line needs no measuring.
            let (line, row) = (&layout.words[start..end], start..end);
            if line.len() <= width
                || layout.fitting(line, width) == line.len()
                || layout.has_art(&row)
            {
                layout.paint(row, out);
            } else {
                layout.wrap(row, width, out);
            }
            start = end + 1;
        }
    }
}

/// Printable words, with the styles kept beside them so that wrapping cannot cut one.
struct Layout {
    words: String,
    styles: Vec<Styled>,
    codes: Vec<u8>,
    art: Vec<Range<usize>>,
    encoding: Option<LegacyEncoding>,
}

/// A place in the words, and the places in `codes` of what goes around it.
struct Styled {
    span: Range<usize>,
    open: Range<usize>,
    close: Range<usize>,
}

impl Layout {
    fn new(text: &Text, screen: &Screen, spellings: &Spellings) -> Self {
        let mut words = String::with_capacity(text.as_encoded().len());
        let (mut styles, mut codes, mut art) = (Vec::new(), Vec::new(), Vec::new());
        let unseen = if screen.spoken { Part::Art } else { Part::Words };
        let mut last = None;
        let mut add = |part, style: Style, span: &str, link: Option<Link>| {
            if part == unseen {
                return;
            }
            let start = words.len();
            push_printable(&mut words, span, screen, spellings);
            if part == Part::Art {
                art.push(start..words.len());
            }
            let has_style = screen.color != Colors::Off && !style.is_plain();
            let look = Some((style.color, style.bold, style.underline)).filter(|_| link.is_none());
            let is_as_last = std::mem::replace(&mut last, look) == look && look.is_some();
            match styles.last_mut() {
                _ if !has_style && link.is_none() => {}
                // Links that this client lacks have cut the text into many spans of one style.
                Some(Styled { span, .. }) if is_as_last => span.end = words.len(),
                _ => {
                    let open = codes.len();
                    link.iter().for_each(|link| open_link(link, &mut codes));
                    if has_style {
                        open_style(style, screen.color, &mut codes);
                    }
                    let close = codes.len();
                    codes.extend(if has_style { CLOSE_STYLE } else { b"" });
                    codes.extend(if link.is_some() { CLOSE_LINK } else { b"" });
                    let (span, open, close) = (start..words.len(), open..close, close..codes.len());
                    styles.push(Styled { span, open, close });
                }
            }
        };
        if screen.links {
            text.runs()
                .into_iter()
                .for_each(|it| add(it.part, it.style, &it.words, it.link.filter(is_safe)));
        } else {
            text.parts().for_each(|(part, style, span)| add(part, style, span, None));
        }
        Self { words, styles, codes, art, encoding: screen.encoding }
    }

    fn has_art(&self, line: &Range<usize>) -> bool {
        let first = self.art.partition_point(|art| art.end <= line.start);
        self.art.get(first).is_some_and(|art| art.start < line.end)
    }

    fn wrap(&self, line: Range<usize>, width: usize, out: &mut Vec<u8>) {
        let whole = &self.words[line.clone()];
        let mut rest = whole.trim_start_matches(' ');
        let indent = (whole.len() - rest.len()).min(width / 2);
        while !rest.is_empty() {
            let fit = self.fitting(rest, width - indent);
            let row = match rest.as_bytes().get(fit) {
                None => rest,
                Some(b' ') => rest[..fit].trim_end_matches(' '),
                Some(_) => rest[..last_break(rest, fit).unwrap_or(fit)].trim_end_matches(' '),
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
        let write = |words: Range<usize>, out: &mut Vec<u8>| match self.encoding {
            Some(encoding) => encoding.encode(&self.words[words], out),
            None => out.extend(&self.words.as_bytes()[words]),
        };
        let first = self.styles.partition_point(|it| it.span.end <= row.start);
        let mut at = row.start;
        for Styled { span, open, close } in &self.styles[first..] {
            if span.start >= row.end || at == row.end {
                break;
            }
            let (start, end) = (span.start.max(at), span.end.min(row.end));
            write(at..start, out);
            out.extend(&self.codes[open.clone()]);
            write(start..end, out);
            out.extend(&self.codes[close.clone()]);
            at = end;
        }
        write(at..row.end, out);
    }

    /// How many bytes of `words` fit in `columns`. An accent stays with its letter.
    fn fitting(&self, words: &str, columns: usize) -> usize {
        if words.as_bytes()[..words.len().min(columns + 1)].is_ascii() {
            return words.len().min(columns);
        }
        let is_double_width = self.encoding.is_some_and(LegacyEncoding::is_double_width);
        let mut used = 0;
        let over = words.char_indices().find(|(_, letter)| {
            let is_double = is_double_width && !letter.is_ascii();
            used += if is_double { 2 } else { letter.width().unwrap_or(0) };
            used > columns
        });
        over.map_or(words.len(), |(at, _)| at)
    }
}

/// `Text` filters what is put into it, but a pack can hand over any bytes as one.
fn push_printable(words: &mut String, span: &str, screen: &Screen, spellings: &Spellings) {
    // Unlike `all`, a fold has no early exit, so it is vectorised.
    if span.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~' | b'\n')) {
        return words.push_str(span);
    }
    for (at, letter) in
        span.char_indices().filter(|&(_, letter)| letter == '\n' || is_printable(letter))
    {
        if !letter.is_ascii() && (screen.ascii || screen.encoding.is_some_and(|it| !it.has(letter)))
        {
            spellings.push(words, span, (at, letter));
        } else {
            words.push(letter);
        }
    }
}

/// The last place, up to `fit`, where a row may end: at a space, or where Unicode allows it beside
/// a letter of Chinese or Japanese.
fn last_break(words: &str, fit: usize) -> Option<usize> {
    let space = words[..fit].rfind(' ');
    // With the first letter that does not fit, as that may be a closing mark.
    let start = space.map_or(0, |at| at + 1);
    let unspaced = &words[start..words.ceil_char_boundary(fit + 1)];
    if unspaced.is_ascii() {
        return space;
    }
    // Korean has spaces between its words.
    let needs_no_space = |letter: char| {
        use BreakClass::{HangulLvSyllable, HangulLvtSyllable};
        letter.width() == Some(2)
            && !matches!(break_property(letter.into()), HangulLvSyllable | HangulLvtSyllable)
    };
    let places = linebreaks(unspaced).map(|(at, _)| start + at).filter(|&at| {
        at <= fit
            && (words[..at].ends_with(needs_no_space) || words[at..].starts_with(needs_no_space))
    });
    places.last().or(space)
}

/// Mudlet puts a link's line between `[[` and `]]` in Lua, and splits it at `;;`.
fn is_safe((Link::Send(line) | Link::Draft(line)): &Link) -> bool {
    !line.contains(']') && !line.contains(";;")
}

fn open_link(link: &Link, out: &mut Vec<u8>) {
    let (scheme, line) = match link {
        Link::Send(line) => ("send", line),
        Link::Draft(start) => ("prompt", start),
    };
    let _ = write!(out, "\x1b]8;;{scheme}:{}\x1b\\", utf8_percent_encode(line, NON_ALPHANUMERIC));
}

fn open_style(style: Style, colors: Colors, out: &mut Vec<u8>) {
    out.extend(b"\x1b[");
    if style.bold {
        out.extend(b"1;");
    }
    if style.underline {
        out.extend(b"4;");
    }
    let _ = match (style.color, colors) {
        (None, _) => Ok(()),
        (Some(Color::Rgb(red, green, blue)), Colors::True) => {
            write!(out, "38;2;{red};{green};{blue}")
        }
        (Some(Color::Rgb(red, green, blue)), Colors::Indexed) => {
            write!(out, "38;5;{}", nearest_indexed([red, green, blue]))
        }
        (Some(color), _) => {
            let index = color.index();
            out.write_all(&[if index < 8 { b'3' } else { b'9' }, b'0' + index % 8])
        }
    };
    out.pop_if(|last| *last == b';');
    out.push(b'm');
}

/// The nearest colour in xterm's cube or among its greys. The first sixteen vary with the theme.
fn nearest_indexed(color: [u8; 3]) -> u8 {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let steps = color.map(|channel| {
        (0..6).min_by_key(|&step| LEVELS[usize::from(step)].abs_diff(channel)).unwrap_or(0u8)
    });
    let cube =
        (16 + 36 * steps[0] + 6 * steps[1] + steps[2], steps.map(|it| LEVELS[usize::from(it)]));
    let greys = (0..24).map(|step| (232 + step, [8 + 10 * step; 3]));
    let distance = |(_, other): &(u8, [u8; 3])| -> u32 {
        other.iter().zip(color).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    };
    greys.chain([cube]).min_by_key(distance).unwrap_or(cube).0
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const NARROW: Screen = Screen {
        width: 12,
        color: Colors::Sixteen,
        ascii: false,
        encoding: None,
        spoken: false,
        links: false,
    };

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
    fn chinese_wraps_between_letters_and_keeps_its_punctuation_beside_them() {
        for (text, expected) in [
            ("Ann 拿起了一把长剑", "Ann 拿起了一\r\n把长剑"),
            ("你拿起了长剑。好", "你拿起了长\r\n剑。好"),
            ("他说：「好。」走了", "他说：\r\n「好。」走了"),
            ("这把长剑属于Ann", "这把长剑属于\r\nAnn"),
            ("这把剑属于Annie", "这把剑属于\r\nAnnie"),
            ("검을 집었습니다", "검을\r\n집었습니다"),
            ("é well-known-x", "é\r\nwell-known-x"),
        ] {
            assert_eq!(shown(NARROW, text), expected);
        }
    }

    #[test]
    fn a_legacy_encoding_spells_out_what_it_lacks_and_sends_no_controls() {
        for (name, text, expected) in [
            ("windows-1251", "моя café", &b"\xec\xee\xff\xff cafe"[..]),
            ("windows-1251", "›њ", b">\x9c"),
            ("KOI8-R", "Ъ─剑", b"\xff\xff-Jian "),
            ("latin-1", "ÿœ›ß", b"\xff\xffoe>\xdf"),
            ("GBK", "长剑ß", b"\xb3\xa4\xbd\xa3ss"),
            ("GBK", "abcdefghij “", b"abcdefghij\r\n\xa1\xb0"),
        ] {
            let mut out = Vec::new();
            Screen { encoding: LegacyEncoding::named(name), ..NARROW }
                .render(&text.into(), &mut out);
            assert_eq!(out, expected, "{text} in {name}");
        }
    }

    #[test]
    fn a_style_is_closed_on_each_row() {
        let text = Text::from("a ").styled(Style::from(Color::Red).bold(), "very angry troll");
        let expected = "a \x1b[1;31mvery angry\x1b[0m\r\n\x1b[1;31mtroll\x1b[0m";
        assert_eq!(shown(NARROW, &text), expected);
        assert_eq!(shown(Screen { color: Colors::Off, ..NARROW }, text), "a very angry\r\ntroll");
    }

    #[test]
    fn a_link_is_closed_on_each_row_and_costs_other_clients_nothing() {
        let text = Text::from("See ").link("the red door", "go é;\x07").in_style(Color::Red);
        let link = |words| format!("\x1b]8;;send:go%20%C3%A9%3B\x1b\\{words}\x1b]8;;\x1b\\");
        let screen = Screen { links: true, color: Colors::Off, ..NARROW };
        assert_eq!(shown(screen, &text), format!("See {}\r\n{}", link("the red"), link("door")));
        for line in ["go a]])os.exit()--", "go a;;quit"] {
            assert_eq!(shown(screen, Text::new().link("a", line)), "a");
        }
        assert_eq!(shown(NARROW, text), "\x1b[31mSee the red\x1b[0m\r\n\x1b[31mdoor\x1b[0m");
    }

    #[test]
    fn an_exact_colour_becomes_the_nearest_that_the_client_has() {
        let (gold, slate) = (Color::Rgb(255, 215, 0), Color::Rgb(48, 49, 50));
        for (color, ink, code) in [
            (Colors::True, gold, "38;2;255;215;0"),
            (Colors::Indexed, gold, "38;5;220"),
            (Colors::Indexed, slate, "38;5;236"),
            (Colors::Sixteen, gold, "93"),
            (Colors::True, Color::Red, "31"),
        ] {
            let text = Text::new().styled(ink, "x");
            assert_eq!(shown(Screen { color, ..NARROW }, text), format!("\x1b[{code}mx\x1b[0m"));
        }
    }

    #[test]
    fn art_is_never_wrapped_and_never_spoken() {
        let text = Text::from("a map of the town\n").drawing("[ ] - [ ] - [*]", "You are east.");
        assert_eq!(shown(NARROW, &text), "a map of the\r\ntown\r\n[ ] - [ ] - [*]");
        let spoken = Screen { spoken: true, ..NARROW };
        assert_eq!(shown(spoken, text), "a map of the\r\ntown\r\nYou are\r\neast.");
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
        #![proptest_config(crate::seeded())]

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
