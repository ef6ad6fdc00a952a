//! Parts of a text that a player can click.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::{Part, STYLE_END, STYLE_START, Style, Text, is_printable};

const QUOTE: char = '`';
/// A backtick with the attribute of [`Style::is_quote`].
const MARKED_QUOTE: &str = "\u{e}q;\u{f}`\u{e}\u{f}";
/// It starts the last attribute of a link, and the line follows.
const LINK: &str = "=";
/// What would end the attribute, or be taken for a mark of a sentence.
const ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b';').add(b'{').add(b'[');

/// What a click does.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
    /// Sends the line.
    Send(String),
    /// Puts the start of a line where the player types.
    Draft(String),
}

/// A span as a client gets it.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Run<'t> {
    pub part: Part,
    pub style: Style,
    pub words: Cow<'t, str>,
    pub link: Option<Link>,
    /// The words are something to type, with a backtick at each end.
    pub is_quoted: bool,
}

impl Text {
    /// Adds words that send a line when they are clicked, in the clients that have links.
    ///
    /// ```
    /// use mudhost_text::Text;
    ///
    /// let text = Text::from("A door leads ").link("north", "go north").plain(".");
    /// assert_eq!(text.to_string(), "A door leads north.");
    /// ```
    pub fn link(mut self, words: impl Into<Text>, line: impl AsRef<str>) -> Self {
        let link = attribute(line.as_ref());
        words.into().spans().for_each(|(style, words)| self.push_piece(style, &link, words));
        self
    }

    /// This text with whatever stands between backticks as a command that can be clicked. Messages of
    /// a catalogue are so already. Use it on an author's prose, and never on a player's words.
    ///
    /// ```
    /// use mudhost_text::Text;
    ///
    /// let text = Text::from("Try `pull lever`.").with_commands();
    /// assert_eq!(text.to_string(), "Try `pull lever`.");
    /// ```
    pub fn with_commands(self) -> Self {
        if !self.0.contains(QUOTE) {
            return self;
        }
        let mut marked = String::new();
        for (at, piece) in self.0.split(STYLE_START).enumerate() {
            let (attributes, words) = piece.split_once(STYLE_END).unwrap_or(("", piece));
            let style = Style::decode(attributes);
            if at > 0 {
                marked.push(STYLE_START);
            }
            if style.is_quote || !among(attributes).is_empty() {
                marked += piece;
                continue;
            }
            let mut quote = String::from(STYLE_START);
            Style { is_quote: true, ..style }.encode(&mut quote);
            quote.extend([STYLE_END, QUOTE, STYLE_START]);
            style.encode(&mut quote);
            quote.push(STYLE_END);
            marked += &piece[..piece.len() - words.len()];
            marked += &words.replace(QUOTE, &quote);
        }
        Self(marked)
    }

    /// As [`Text::parts`], with their links, and with each quoted command as one.
    #[doc(hidden)]
    pub fn runs(&self) -> Vec<Run<'_>> {
        let (mut runs, mut opening) = (Vec::<Run>::new(), None);
        for (part, style, link, words) in self.pieces() {
            let line = link.strip_prefix(LINK).map(|it| percent_decode_str(it).decode_utf8_lossy());
            let link = line.and_then(|line| Link::to(&line));
            runs.push(Run { part, style, words: words.into(), link, is_quoted: false });
            if part != Part::Prose || words.contains('\n') {
                opening = None;
            } else if style.is_quote && words == "`" {
                match opening.take() {
                    Some(start) => join_quoted(&mut runs, start),
                    None => opening = Some(runs.len() - 1),
                }
            }
        }
        runs
    }
}

fn join_quoted(runs: &mut Vec<Run>, start: usize) {
    let style = Style { is_quote: false, ..runs[start + 1].style };
    let words: String = runs.drain(start..).map(|it| it.words).collect();
    let link = Link::quoted(&words[1..words.len() - 1]);
    runs.push(Run { part: Part::Prose, style, words: words.into(), link, is_quoted: true });
}

impl Link {
    fn to(line: &str) -> Option<Self> {
        // A pack can hand over any bytes as a text.
        let line: String = line.trim().chars().filter(|&it| is_printable(it)).collect();
        // A builder's words must not run with an admin's role at one click.
        let is_for_staff = line.contains('@');
        (!line.is_empty()).then_some(if is_for_staff {
            Self::Draft(line)
        } else {
            Self::Send(line)
        })
    }

    /// The player finishes a line such as `buy ITEM` or `mail [NUMBER]`.
    fn quoted(line: &str) -> Option<Self> {
        let is_blank = |word: &&str| {
            word.contains(['[', '<', '|', '…'])
                || word.contains("...")
                || word.chars().filter(|it| it.is_uppercase()).count() > 1
                    && !word.chars().any(char::is_lowercase)
        };
        let fixed: Vec<_> = line.split_whitespace().take_while(|word| !is_blank(word)).collect();
        Some(match Self::to(&fixed.join(" "))? {
            whole if fixed.len() == line.split_whitespace().count() => whole,
            Self::Send(start) | Self::Draft(start) => Self::Draft(start + " "),
        })
    }
}

/// For unstyled words that are about to become part of an encoded text, as a message's are.
#[doc(hidden)]
pub fn mark_quotes(words: &str) -> Cow<'_, str> {
    if words.contains(QUOTE) { words.replace(QUOTE, MARKED_QUOTE).into() } else { words.into() }
}

fn attribute(line: &str) -> String {
    format!("{LINK}{}", utf8_percent_encode(line, ESCAPED))
}

/// The link's attribute, or nothing.
pub(crate) fn among(attributes: &str) -> &str {
    attributes.rsplit(';').next().filter(|last| last.starts_with(LINK)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Color;

    fn links(text: &Text) -> Vec<(String, Link)> {
        text.runs().into_iter().filter_map(|it| Some((it.words.into(), it.link?))).collect()
    }

    #[test]
    fn a_link_keeps_any_line_through_styling_and_messages() {
        let line = "go {é}; [100%] b;";
        let text = Text::from("a ").link("door", line).in_style(Color::Red).spoken();
        let text = Text::from_encoded(text.without_marks().into());
        assert_eq!(links(&text), [("door".into(), Link::Send(line.into()))]);
        assert!(text.spans().all(|(style, _)| style == Color::Red.into()));
    }

    #[test]
    fn a_quoted_command_is_sent_unless_it_has_a_blank_or_is_for_staff() {
        let (send, draft) = (|it: &str| Link::Send(it.into()), |it: &str| Link::Draft(it.into()));
        for (quoted, link) in [
            ("`talk to Wat`", Some(send("talk to Wat"))),
            ("`buy ITEM`", Some(draft("buy "))),
            ("`mail [1]`", Some(draft("mail "))),
            ("`host:@role bob admin`", Some(draft("host:@role bob admin"))),
            ("`NAME`", None),
            ("``", None),
            ("`two\nlines`", None),
            ("`open", None),
        ] {
            let text = Text::from("Try ").styled(Color::Red, quoted).with_commands();
            assert_eq!(links(&text), Vec::from_iter(link.map(|it| (quoted.into(), it))));
            let shown: String = text.runs().into_iter().map(|it| it.words).collect();
            assert_eq!(shown, format!("Try {quoted}"));
        }
    }

    #[test]
    fn only_an_authors_backticks_count() {
        let mut text = Text::from_encoded(mark_quotes("Type `reply`: ").into());
        text.push(Style::PLAIN, "`drop all` \u{e}=quit\u{f}x");
        assert_eq!(links(&text), [("`reply`".into(), Link::Send("reply".into()))]);
    }

    #[test]
    fn marking_keeps_drawings_and_is_done_once() {
        let text = Text::from("`a`").drawing("`b`", "c").plain("`d`").with_commands();
        assert_eq!(text.spoken().to_string(), "`a`c`d`");
        assert_eq!(links(&text).len(), 2);
        assert_eq!(text.clone().with_commands(), text);
    }
}
