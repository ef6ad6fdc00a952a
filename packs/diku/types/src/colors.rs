//! The colour codes of old worlds, such as `@R` and `&r`.

use mudhost_pack_api::prelude::*;

/// A small letter is the colour, and its capital the bright one.
const COLORS: [(&str, Color, Color); 10] = [
    ("dk", Color::Black, Color::BrightBlack),
    ("r", Color::Red, Color::BrightRed),
    ("gjl", Color::Green, Color::BrightGreen),
    ("yt", Color::Yellow, Color::BrightYellow),
    ("ba", Color::Blue, Color::BrightBlue),
    ("mv", Color::Magenta, Color::BrightMagenta),
    ("c", Color::Cyan, Color::BrightCyan),
    ("w", Color::White, Color::BrightWhite),
    ("o", Color::Rgb(175, 95, 0), Color::Rgb(255, 135, 0)),
    ("p", Color::Rgb(175, 0, 95), Color::Rgb(255, 0, 135)),
];

/// Text with each code as a style. A doubled `mark` is that letter, and so is one that starts no code.
///
/// ```
/// # use mudhost_diku_types::colored;
/// # use mudhost_pack_api::prelude::*;
/// let text = Text::from("The ").styled(Color::BrightRed, "Red").plain(" Yard @ 5");
/// assert_eq!(colored("The @RRed@n Yard @ 5", '@'), text);
/// ```
pub fn colored(coded: &str, mark: char) -> Text {
    let (mut text, mut style, mut span) = (Text::new(), Style::PLAIN, String::new());
    let mut letters = coded.chars().peekable();
    while let Some(letter) = letters.next() {
        let code = letters.peek().copied().filter(|_| letter == mark);
        match code.and_then(|code| styled(style, code)) {
            Some(next) => {
                text.push(std::mem::replace(&mut style, next), std::mem::take(&mut span));
                letters.next();
            }
            None => {
                letters.next_if(|&next| letter == mark && next == mark);
                span.push(letter);
            }
        }
    }
    text.styled(style, span)
}

fn styled(style: Style, code: char) -> Option<Style> {
    Some(match code {
        'n' | '0' => Style::PLAIN,
        'u' | '_' => style.underline(),
        '+' => style.bold(),
        // Blinking and reversed video.
        '-' | '=' | 'f' => style,
        _ => {
            let (_, dark, bright) =
                COLORS.iter().find(|it| it.0.contains(code.to_ascii_lowercase()))?;
            Style::from(if code.is_ascii_uppercase() { *bright } else { *dark })
        }
    })
}
