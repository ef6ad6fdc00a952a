use std::fmt::Write;

/// One of the terminal's named colours, which players' own themes define.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Color {
    Black,
    Red,
    Green,
    Yellow,
    Blue,
    Magenta,
    Cyan,
    White,
}

impl Color {
    const ALL: [Self; 8] = [
        Self::Black,
        Self::Red,
        Self::Green,
        Self::Yellow,
        Self::Blue,
        Self::Magenta,
        Self::Cyan,
        Self::White,
    ];

    /// The colour's place in the ANSI palette, from 0 to 7.
    pub fn index(self) -> u8 {
        self as u8
    }
}

/// How a span looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Style {
    pub color: Option<Color>,
    pub bold: bool,
    pub underline: bool,
}

impl Style {
    /// No colour and no emphasis.
    pub const PLAIN: Self = Self { color: None, bold: false, underline: false };

    /// This style in a colour.
    pub const fn color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// This style in bold.
    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    /// This style underlined.
    pub const fn underline(self) -> Self {
        Self { underline: true, ..self }
    }

    pub(crate) fn encode(self, out: &mut String) {
        if let Some(color) = self.color {
            let _ = write!(out, "c{};", color.index());
        }
        if self.bold {
            out.push_str("b;");
        }
        if self.underline {
            out.push_str("u;");
        }
    }

    /// Unknown attributes are skipped, so that text from a newer pack still shows.
    pub(crate) fn decode(attributes: &str) -> Self {
        attributes.split(';').fold(Self::PLAIN, |style, attribute| match attribute.as_bytes() {
            b"b" => style.bold(),
            b"u" => style.underline(),
            [b'c', digit @ b'0'..=b'7'] => style.color(Color::ALL[usize::from(digit - b'0')]),
            _ => style,
        })
    }
}

impl From<Color> for Style {
    fn from(color: Color) -> Self {
        Self::PLAIN.color(color)
    }
}
