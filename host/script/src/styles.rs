//! To a script, styled text is a string that holds the marks of its styles. So `..` joins it.

use mudhost_pack_api::{Color, Style, Text};

/// They start and end the mark of a style.
const MARKS: [char; 2] = ['\u{e}', '\u{f}'];

#[rustfmt::skip]
const COLORS: [(&str, Color); 16] = [
    ("black", Color::Black), ("bright_black", Color::BrightBlack),
    ("red", Color::Red), ("bright_red", Color::BrightRed),
    ("green", Color::Green), ("bright_green", Color::BrightGreen),
    ("yellow", Color::Yellow), ("bright_yellow", Color::BrightYellow),
    ("blue", Color::Blue), ("bright_blue", Color::BrightBlue),
    ("magenta", Color::Magenta), ("bright_magenta", Color::BrightMagenta),
    ("cyan", Color::Cyan), ("bright_cyan", Color::BrightCyan),
    ("white", Color::White), ("bright_white", Color::BrightWhite),
];

/// Any other control character is dropped, as it is from a library's text.
pub fn to_text(string: &str) -> Text {
    let mut encoded = String::with_capacity(string.len());
    for piece in string.split_inclusive(MARKS) {
        // A link's words can hide its line, so a builder's script must not make one.
        let kept = piece.split_once('=').filter(|_| piece.ends_with(MARKS[1]));
        encoded.push_str(Text::from(kept.map_or(piece, |it| it.0)).as_encoded());
        encoded.extend(piece.chars().last().filter(|it| MARKS.contains(it)));
    }
    Text::from_encoded(encoded)
}

pub fn without_styles(string: &str) -> String {
    if string.contains(MARKS) { to_text(string).to_string() } else { string.into() }
}

/// `names` is as in `bold red` or `#ff8800`.
pub fn styled(names: &str, string: &str) -> Result<String, String> {
    let style = names.split_whitespace().try_fold(Style::PLAIN, |style, name| {
        let exact = name.strip_prefix('#').filter(|it| it.len() == 6);
        let exact = exact.and_then(|it| u32::from_str_radix(it, 16).ok()).map(u32::to_be_bytes);
        Ok(match (name, exact, COLORS.iter().find(|it| it.0 == name)) {
            ("bold", ..) => style.bold(),
            ("underline", ..) => style.underline(),
            (_, Some([_, red, green, blue]), _) => style.color(Color::Rgb(red, green, blue)),
            (.., Some(&(_, color))) => style.color(color),
            _ => {
                let known = COLORS.iter().map(|it| it.0).chain(["bold", "underline"]);
                let hint = mudhost_model::spelling::hint(name, known);
                return Err(format!("there is no style `{name}`{hint}"));
            }
        })
    })?;
    Ok(to_text(string).in_style(style).as_encoded().into())
}
