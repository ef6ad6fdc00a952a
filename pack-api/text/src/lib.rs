//! Styled text: what packs say and the gateway renders for each client.
//!
//! There is no markup. A string put into a [`Text`] is a value, and loses its control
//! characters on the way in, so a player's words cannot style or steer anybody's terminal.

#![warn(missing_docs)]

mod choices;
mod color;
mod links;
mod style;
mod value;
mod words;

use std::{borrow::Cow, fmt};

use serde::{Deserialize, Serialize};

pub use color::Color;
pub use links::{Link, Run, mark_quotes};
pub use style::Style;
pub use value::{Fallback, MessageValue, ToMessageValue};
pub use words::{Words, fold, spelled_out};

// A style is stored in line, between two characters that no span can contain. One string costs
// one allocation and crosses the ABI as it is.
const STYLE_START: char = '\u{e}';
const STYLE_END: char = '\u{f}';

// In the place of a style, these mark the parts of a drawing.
const ART: &str = "art";
const WORDS: &str = "words";
const PROSE: &str = "prose";
/// At the start, this marks a sentence that is in English in a game that is not.
const ENGLISH: &str = "\u{e}en\u{f}";

/// What a span is for. See [`Text::drawing`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// Ordinary text, for everybody.
    Prose,
    /// A drawing, for the eye.
    Art,
    /// What a screen reader gets instead of the drawing before it.
    Words,
}

/// A run of styled spans. `\n` breaks a line; the gateway wraps the rest.
///
/// ```
/// use mudhost_text::{Color, Text};
///
/// let text = Text::new().styled(Color::Cyan, "Ann").plain(" says, \"\x1b[2Jhi\"");
/// assert_eq!(text.to_string(), "Ann says, \"[2Jhi\"");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Text(String);

impl Text {
    /// Text with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an unstyled span.
    pub fn plain(mut self, words: impl AsRef<str>) -> Self {
        self.push(Style::PLAIN, words);
        self
    }

    /// Adds a styled span.
    pub fn styled(mut self, style: impl Into<Style>, words: impl AsRef<str>) -> Self {
        self.push(style, words);
        self
    }

    /// Adds a span in place.
    pub fn push(&mut self, style: impl Into<Style>, words: impl AsRef<str>) {
        self.push_piece(style.into(), "", words.as_ref());
    }

    /// `link` is an attribute as `links` writes it, or empty.
    fn push_piece(&mut self, style: Style, link: &str, words: &str) {
        if style == Style::PLAIN && link.is_empty() {
            return push_printable(&mut self.0, words);
        }
        self.0.push(STYLE_START);
        style.encode(&mut self.0);
        self.0.push_str(link);
        self.0.push(STYLE_END);
        push_printable(&mut self.0, words);
        self.0.extend([STYLE_START, STYLE_END]);
    }

    /// This text with a style on every span that has none.
    ///
    /// ```
    /// use mudhost_text::{Color, Text};
    ///
    /// let text = Text::from("Hail, ").styled(Color::Cyan, "Ann").in_style(Color::Red);
    /// assert_eq!(text, Text::new().styled(Color::Red, "Hail, ").styled(Color::Cyan, "Ann"));
    /// ```
    pub fn in_style(&self, style: impl Into<Style>) -> Self {
        let (style, mut text) = (style.into(), Self::new());
        for (_, own, link, words) in self.pieces().filter(|(part, ..)| *part != Part::Words) {
            let style =
                if own.is_plain() { Style { is_quote: own.is_quote, ..style } } else { own };
            text.push_piece(style, link, words);
        }
        if self.is_fallback() { text.into_fallback() } else { text }
    }

    /// Adds all the spans of another text.
    pub fn append(&mut self, other: &Text) {
        self.0.push_str(&other.0);
    }

    /// Adds a map, a table or other art. Its lines are never wrapped, and a player who uses a
    /// screen reader gets `words` instead, which may be empty. It adds no line break of its own.
    ///
    /// ```
    /// use mudhost_text::Text;
    ///
    /// let text = Text::from("Health ").drawing("[###--]", "3 of 5");
    /// assert_eq!(text.to_string(), "Health [###--]");
    /// assert_eq!(text.spoken().to_string(), "Health 3 of 5");
    /// ```
    pub fn drawing(mut self, art: impl Into<Text>, words: impl Into<Text>) -> Self {
        // Copying span by span flattens a drawing that is inside another.
        for (mark, text) in
            [(ART, art.into()), (WORDS, words.into().spoken()), (PROSE, Self::new())]
        {
            self.0.push(STYLE_START);
            self.0.push_str(mark);
            self.0.push(STYLE_END);
            text.spans().for_each(|(style, words)| self.push(style, words));
        }
        self
    }

    /// This text with each drawing replaced by its words.
    pub fn spoken(&self) -> Self {
        let mut text = Self::new();
        for (_, style, link, words) in self.pieces().filter(|(part, ..)| *part != Part::Art) {
            text.push_piece(style, link, words);
        }
        text
    }

    /// Whether there is nothing to show.
    pub fn is_empty(&self) -> bool {
        self.parts().next().is_none()
    }

    /// The spans in order, with drawings as their art. None is empty.
    pub fn spans(&self) -> impl Iterator<Item = (Style, &str)> {
        self.parts()
            .filter_map(|(part, style, words)| (part != Part::Words).then_some((style, words)))
    }

    /// The spans in order, with each drawing's art and then its words. None is empty.
    #[doc(hidden)]
    pub fn parts(&self) -> impl Iterator<Item = (Part, Style, &str)> {
        self.pieces().map(|(part, style, _, words)| (part, style, words))
    }

    /// As [`Text::parts`], with each one's link before its words.
    fn pieces(&self) -> impl Iterator<Item = (Part, Style, &str, &str)> {
        let mut pieces = self.0.split(STYLE_START);
        let first = pieces.next().map(|words| (Part::Prose, Style::PLAIN, "", words));
        let mut part = Part::Prose;
        let rest = pieces.filter_map(move |piece| {
            let (attributes, words) = piece.split_once(STYLE_END)?;
            part = match attributes {
                ART => Part::Art,
                WORDS => Part::Words,
                PROSE => Part::Prose,
                _ => part,
            };
            Some((part, Style::decode(attributes), links::among(attributes), words))
        });
        first.into_iter().chain(rest).filter(|(.., words)| !words.is_empty())
    }

    /// The same to a reader, but no `{mark}` or `[verb]` in it is whole within one span. So it
    /// stays as it is inside a sentence whose marks are filled in later.
    #[doc(hidden)]
    pub fn without_marks(&self) -> Cow<'_, str> {
        if !self.0.contains(['{', '[']) {
            return Cow::Borrowed(&self.0);
        }
        let (mut out, mut style) = (String::new(), "");
        for (at, character) in self.0.char_indices() {
            out.push(character);
            match character {
                STYLE_START => style = self.0[at + 1..].split(STYLE_END).next().unwrap_or_default(),
                '{' | '[' => {
                    out.extend([STYLE_START].into_iter().chain(style.chars()).chain([STYLE_END]))
                }
                _ => {}
            }
        }
        out.into()
    }

    /// Whether it is a sentence with marks that the game's language lacks, and so is in English.
    pub fn is_fallback(&self) -> bool {
        self.0.starts_with(ENGLISH)
    }

    /// See [`Text::is_fallback`].
    #[doc(hidden)]
    pub fn into_fallback(self) -> Self {
        Self([ENGLISH, &self.0].concat())
    }

    /// The form that crosses the ABI.
    #[doc(hidden)]
    pub fn as_encoded(&self) -> &str {
        &self.0
    }

    /// The reverse of [`Text::as_encoded`].
    #[doc(hidden)]
    pub fn from_encoded(encoded: String) -> Self {
        Self(encoded)
    }
}

/// Whether a character may reach a terminal: no controls, and nothing that reverses the
/// direction of the text after it.
pub fn is_printable(character: char) -> bool {
    !character.is_control()
        && !matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn push_printable(out: &mut String, words: &str) {
    // Unlike `all`, a fold has no early exit, so it is vectorised.
    if words.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~' | b'\n')) {
        return out.push_str(words);
    }
    out.extend(words.chars().filter_map(|character| match character {
        '\n' => Some('\n'),
        '\t' => Some(' '),
        _ => is_printable(character).then_some(character),
    }));
}

/// The words without their styles.
impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spans().try_for_each(|(_, words)| f.write_str(words))
    }
}

impl From<&str> for Text {
    fn from(words: &str) -> Self {
        Self::new().plain(words)
    }
}

impl From<String> for Text {
    fn from(words: String) -> Self {
        Self::new().plain(words)
    }
}

impl From<&String> for Text {
    fn from(words: &String) -> Self {
        Self::new().plain(words)
    }
}

/// The words without their styles.
impl From<Text> for String {
    fn from(text: Text) -> Self {
        text.to_string()
    }
}

impl From<&Text> for Text {
    fn from(text: &Text) -> Self {
        text.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_come_back_as_they_were_pushed() {
        let loud = Style::from(Color::Red).bold().underline();
        let text = Text::from("a").styled(loud, "b").plain("c").styled(Color::Blue, "");
        let spans: Vec<_> = text.spans().collect();
        assert_eq!(spans, [(Style::PLAIN, "a"), (loud, "b"), (Style::PLAIN, "c")]);
    }

    #[test]
    fn words_cannot_forge_a_style_or_carry_controls() {
        let text = Text::from("\u{e}c1;\u{f}é\r\u{9b}\u{202e}\tx\n");
        assert_eq!(text.spans().collect::<Vec<_>>(), [(Style::PLAIN, "c1;é x\n")]);
    }

    #[test]
    fn every_colour_comes_back() {
        for color in Color::NAMED.into_iter().chain([Color::Rgb(0, 10, 255)]) {
            let text = Text::new().styled(color, "x");
            assert_eq!(text.spans().collect::<Vec<_>>(), [(color.into(), "x")]);
        }
    }

    #[test]
    fn a_drawing_inside_another_is_flattened() {
        let bar = Text::new().drawing(Text::new().styled(Color::Red, "##"), "two");
        let text = Text::from("a").drawing(bar.clone().plain("|"), bar).plain("b");
        let parts: Vec<_> = text.parts().map(|(part, _, words)| (part, words)).collect();
        let (prose, art) = (Part::Prose, Part::Art);
        assert_eq!(
            parts,
            [(prose, "a"), (art, "##"), (art, "|"), (Part::Words, "two"), (prose, "b")]
        );
    }

    #[test]
    fn marks_are_split_and_keep_their_style() {
        let text = Text::from("a {b} ").styled(Color::Red, "[c]");
        let split = Text::from_encoded(text.without_marks().into());
        let red = Style::from(Color::Red);
        let spans = [(Style::PLAIN, "a {"), (Style::PLAIN, "b} "), (red, "["), (red, "c]")];
        assert_eq!(split.spans().collect::<Vec<_>>(), spans);
    }

    #[test]
    fn unknown_attributes_are_skipped() {
        let text = Text::from_encoded("\u{e}blink;b;\u{f}x".into());
        assert_eq!(text.spans().collect::<Vec<_>>(), [(Style::PLAIN.bold(), "x")]);
    }
}
