//! Colour codes. Each game chose its own mark to begin them, as in `@r`, `&r` or `{r`.

use std::collections::BTreeSet;

use crate::{Report, world::World};

/// Those that are looked for. An owner may name any other.
const USUAL_MARKS: [char; 6] = ['@', '&', '\t', '{', '^', '`'];
/// Enough for two exact colours.
const LONGEST_ESCAPE: usize = 48;
/// In ANSI's order.
const NAMES: [&str; 8] = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];
const LETTERS: [&str; 8] = ["dk", "r", "g", "y", "ba", "m", "c", "w"];

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Style {
    color: Option<Color>,
    bold: bool,
    underline: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Color {
    /// 0 to 7, and 8 more for the bright one.
    Named(usize),
    Exact([u8; 3]),
}

impl Style {
    /// As `Styled` has it between braces.
    pub fn words(self) -> String {
        let color = self.color.map(|it| match it {
            Color::Named(at @ ..8) => NAMES[at].to_string(),
            Color::Named(at) => format!("bright-{}", NAMES[at % 8]),
            Color::Exact([red, green, blue]) => format!("#{red:02x}{green:02x}{blue:02x}"),
        });
        let flags = [(self.bold, "bold"), (self.underline, "underline")];
        let flags = flags.into_iter().filter(|it| it.0).map(|it| it.1.to_string());
        Vec::from_iter(color.into_iter().chain(flags)).join(" ")
    }

    fn of(color: Color) -> Self {
        Self { color: Some(color), ..Self::default() }
    }
}

enum Code {
    Style(Style),
    Letter(char),
    /// Blinking, a background and the like.
    Lost,
}

/// The marks that one world uses, the commonest first.
#[derive(Clone, Copy, Default)]
pub struct Marks([Option<char>; USUAL_MARKS.len()]);

impl Marks {
    pub fn new(marks: impl IntoIterator<Item = char>) -> Self {
        let mut marks = marks.into_iter().fuse();
        Self(std::array::from_fn(|_| marks.next()))
    }

    /// Those that were `told`, or else those that more texts use for colour than in such as `R&D`.
    pub fn of(world: &World, told: Option<&str>, report: &mut Report) -> Self {
        let marks =
            told.map(|it| Self::new(it.replace("\\t", "\t").chars())).unwrap_or_else(|| {
                let votes = |mark| world.texts().map(|it| vote(it.2, mark)).sum::<i32>();
                let mut used: Vec<_> = USUAL_MARKS.map(|it| (-votes(it), it)).into();
                used.sort_unstable();
                // A few drawings can look like codes.
                Self::new(
                    used.iter().filter(|it| it.0 < 0 && it.0 * 20 <= used[0].0).map(|it| it.1),
                )
            });
        if told.is_none() && marks.all().next().is_some() {
            let shown: Vec<_> = marks.all().map(|it| format!("{it:?}")).collect();
            let shown = shown.join(" or ");
            report
                .assume(format!("Colour codes begin with {shown}. --color-marks overrules that."));
        }
        let has_lost = |text| marks.read(text, |_, _| {});
        let owners = world.texts().filter(|it| it.0 != "trigger" && has_lost(it.2));
        for (sort, number) in BTreeSet::from_iter(owners.map(|it| (it.0, it.1))) {
            let what = "codes for blinking, backgrounds and the like, which were left out";
            report.note(what, format!("{sort}-{number}"));
        }
        marks
    }

    pub fn all(self) -> impl Iterator<Item = char> {
        self.0.into_iter().flatten()
    }

    /// Gives each letter with its style. Says whether a code had no equivalent.
    pub fn read(self, text: &str, mut each: impl FnMut(char, Style)) -> bool {
        let (mut style, mut letters, mut has_lost) = (Style::default(), text.chars(), false);
        while let Some(letter) = letters.next() {
            let rest = letters.as_str();
            let code = match letter {
                '\x1b' => escape(rest, style),
                '\\' if rest.starts_with('c') => numbered(rest),
                _ if self.0.contains(&Some(letter)) => code(letter, rest, style),
                _ => None,
            };
            let (code, length) = code.unwrap_or((Code::Letter(letter), 0));
            letters = rest[length..].chars();
            match code {
                Code::Style(next) => style = next,
                Code::Letter(letter) => each(letter, style),
                Code::Lost => has_lost = true,
            }
        }
        has_lost
    }
}

/// 1 if a text plainly uses the mark for colour, and -1 if only inside a word.
pub fn vote(text: &str, mark: char) -> i32 {
    let (mut has_color, mut is_in_word) = (false, false);
    for (at, _) in text.match_indices(mark) {
        let (before, rest) = (&text[..at], &text[at + mark.len_utf8()..]);
        let is_joined = before.ends_with(char::is_alphanumeric);
        let is_plain_mark = matches!(mark, '@' | '&');
        match code(mark, rest, Style::default()) {
            Some((Code::Style(style), length)) if style == Style::default() => {
                let ends_word = !rest[length..].starts_with(char::is_lowercase);
                if has_color && mark != '\t' || ends_word && (has_color || is_plain_mark) {
                    return 1;
                }
            }
            Some((Code::Style(_), _)) if is_plain_mark && !is_joined => return 1,
            Some((Code::Style(_), _)) => has_color = true,
            Some((Code::Letter(_), _)) if mark == '@' && is_joined => return 1,
            _ => {}
        }
        is_in_word |= is_joined && rest.starts_with(char::is_alphabetic);
    }
    -i32::from(is_in_word)
}

/// What follows a mark, and its length.
fn code(mark: char, rest: &str, style: Style) -> Option<(Code, usize)> {
    let (letter, is_tba) = (rest.chars().next()?, matches!(mark, '@' | '\t'));
    let lower = letter.to_ascii_lowercase();
    let exact = |dark, bright| Style::of(Color::Exact(if letter == lower { dark } else { bright }));
    let code = match lower {
        _ if letter == mark => Code::Letter(mark),
        '*' if is_tba => Code::Letter('@'),
        '/' if mark == '{' => Code::Letter('\n'),
        '-' if mark == '{' => Code::Letter('~'),
        'n' => Code::Style(Style::default()),
        '0' if mark != '\t' => Code::Style(Style::default()),
        'x' if !is_tba && mark != '&' => Code::Style(Style::default()),
        '_' if is_tba => Code::Style(Style { underline: true, ..style }),
        'u' => Code::Style(Style { underline: true, ..style }),
        '+' if is_tba => Code::Style(Style { bold: true, ..style }),
        'o' => Code::Style(exact([175, 95, 0], [255, 135, 0])),
        'p' => Code::Style(exact([175, 0, 95], [255, 0, 135])),
        '[' if is_tba => {
            let end = rest.bytes().take(12).position(|it| it == b']')?;
            let code = match rest.as_bytes()[1..end] {
                [b'f' | b'F', red @ b'0'..=b'5', green @ b'0'..=b'5', blue @ b'0'..=b'5'] => {
                    Code::Style(Style::of(Color::Exact(
                        [red, green, blue].map(|it| (it - b'0') * 51),
                    )))
                }
                _ => Code::Lost,
            };
            return Some((code, end + 1));
        }
        _ => match LETTERS.iter().position(|it| it.contains(lower)) {
            Some(at) => {
                Code::Style(Style::of(Color::Named(at + if letter == lower { 0 } else { 8 })))
            }
            None if letter.is_ascii_digit() || "fv".contains(letter) => Code::Lost,
            None if is_tba && (letter.is_ascii_alphabetic() || "()-=".contains(letter)) => {
                Code::Lost
            }
            None => return None,
        },
    };
    Some((code, letter.len_utf8()))
}

/// Such as the `c01` of `\c01`.
fn numbered(rest: &str) -> Option<(Code, usize)> {
    let digits = rest.get(1..3).filter(|it| it.bytes().all(|it| it.is_ascii_digit()))?;
    let code = match digits.parse().ok()? {
        0 => Code::Style(Style::default()),
        at @ 1..=7 => Code::Style(Style::of(Color::Named(at))),
        at @ 8..=14 => Code::Style(Style::of(Color::Named(at + 1))),
        _ => Code::Lost,
    };
    Some((code, 3))
}

/// What follows a terminal's own escape.
fn escape(rest: &str, mut style: Style) -> Option<(Code, usize)> {
    let body = rest.strip_prefix('[')?;
    let end = body.bytes().take(LONGEST_ESCAPE).position(|it| it.is_ascii_alphabetic())?;
    let mut is_known = body[end..].starts_with('m');
    for number in body[..end].split(';') {
        match number.parse().unwrap_or(0) {
            0 => style = Style::default(),
            1 => style.bold = true,
            4 => style.underline = true,
            at @ 30..=37 => style.color = Some(Color::Named(at - 30)),
            at @ 90..=97 => style.color = Some(Color::Named(at - 82)),
            _ => is_known = false,
        }
    }
    Some((if is_known { Code::Style(style) } else { Code::Lost }, end + 2))
}
