use std::fmt::Write;

use crate::Color;

/// How a span looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Style {
    pub color: Option<Color>,
    pub bold: bool,
    pub underline: bool,
    /// The span is an author's backtick. As a style, that outlasts the filling in of a sentence.
    pub(crate) is_quote: bool,
}

impl Style {
    /// No colour and no emphasis.
    pub const PLAIN: Self = Self { color: None, bold: false, underline: false, is_quote: false };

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

    /// Whether it has no colour and no emphasis.
    pub fn is_plain(self) -> bool {
        Self { is_quote: false, ..self } == Self::PLAIN
    }

    pub(crate) fn encode(self, out: &mut String) {
        let _ = match self.color {
            Some(Color::Rgb(red, green, blue)) => write!(out, "#{red:02x}{green:02x}{blue:02x};"),
            Some(named) => {
                out.extend(['c', char::from_digit(named.index().into(), 16).unwrap_or('7'), ';']);
                Ok(())
            }
            None => Ok(()),
        };
        if self.bold {
            out.push_str("b;");
        }
        if self.underline {
            out.push_str("u;");
        }
        if self.is_quote {
            out.push_str("q;");
        }
    }

    /// Unknown attributes are skipped, so that text from a newer pack still shows.
    pub(crate) fn decode(attributes: &str) -> Self {
        attributes.split(';').fold(Self::PLAIN, |style, attribute| match attribute.as_bytes() {
            b"b" => style.bold(),
            b"u" => style.underline(),
            b"q" => Self { is_quote: true, ..style },
            [b'c', _] => match usize::from_str_radix(&attribute[1..], 16) {
                Ok(index) => style.color(Color::NAMED[index]),
                Err(_) => style,
            },
            [b'#', ..] => match u32::from_str_radix(&attribute[1..], 16).map(u32::to_be_bytes) {
                Ok([_, red, green, blue]) => style.color(Color::Rgb(red, green, blue)),
                Err(_) => style,
            },
            _ => style,
        })
    }
}

impl From<Color> for Style {
    fn from(color: Color) -> Self {
        Self::PLAIN.color(color)
    }
}
