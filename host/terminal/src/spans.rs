//! Styled text as the spans of the WebSocket protocol.

use mudhost_text::{Color, Link, Part, Run, Style, Text, is_printable};
use mudhost_wire::client::Span;

use crate::settings::{Capabilities, Colors};

const NAMES: [&str; 8] = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

pub fn spans(text: &Text, shown: Capabilities) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    let mut previous = Part::Prose;
    for Run { part, style, words, link, is_quoted } in text.runs() {
        let mut span = Span { quoted: is_quoted, ..span(style, &words, shown.color) };
        match link {
            Some(Link::Send(line)) => span.link = Some(line),
            Some(Link::Draft(start)) => span.draft = Some(start),
            None => {}
        }
        match part {
            Part::Art if shown.screen_reader => {}
            Part::Prose => spans.push(span),
            Part::Words if shown.screen_reader => spans.push(span),
            Part::Art | Part::Words => {
                if previous == Part::Prose || (previous, part) == (Part::Words, Part::Art) {
                    spans.push(Span { alt: Some(String::new()), ..Span::default() });
                }
                if let Some(Span { alt: Some(alt), spans: art, .. }) = spans.last_mut() {
                    if part == Part::Art { art.push(span) } else { *alt += &span.text }
                }
            }
        }
        previous = part;
    }
    spans
}

fn span(style: Style, words: &str, colors: Colors) -> Span {
    let color = style.color.filter(|_| colors != Colors::Off).map(|color| match color {
        Color::Rgb(red, green, blue) if colors > Colors::Sixteen => {
            format!("#{red:02x}{green:02x}{blue:02x}")
        }
        color => match usize::from(color.index()) {
            index @ ..8 => NAMES[index].into(),
            index => format!("bright-{}", NAMES[index - 8]),
        },
    });
    // `Text` filters what is put into it, but a pack can hand over any bytes as one.
    let text = words.chars().filter(|&letter| letter == '\n' || is_printable(letter)).collect();
    Span { text, color, bold: style.bold, underline: style.underline, ..Span::default() }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn links_and_quoted_commands_are_spans_of_their_own() {
        let text = Text::from("`look` or `get ITEM`").with_commands().link("up", "go up");
        assert_eq!(
            json!(spans(&text, Capabilities::BROWSER)),
            json!([
                { "text": "`look`", "quoted": true, "link": "look" },
                { "text": " or " },
                { "text": "`get ITEM`", "quoted": true, "draft": "get " },
                { "text": "up", "link": "go up" },
            ])
        );
    }

    #[test]
    fn a_drawing_keeps_its_words_or_becomes_them() {
        let bar = Text::new().styled(Color::Rgb(1, 2, 3), "##").plain("-");
        let text = Text::new().styled(Color::Red, "hp").drawing(bar, "2 of 3").drawing("~", "");
        let art = json!([{ "text": "##", "color": "#010203" }, { "text": "-" }]);
        assert_eq!(
            json!(spans(&text, Capabilities::BROWSER)),
            json!([
                { "text": "hp", "color": "red" },
                { "text": "", "alt": "2 of 3", "spans": art },
                { "text": "", "alt": "", "spans": [{ "text": "~" }] },
            ])
        );
        let plain =
            Capabilities { screen_reader: true, color: Colors::Off, ..Capabilities::BROWSER };
        assert_eq!(json!(spans(&text, plain)), json!([{ "text": "hp" }, { "text": "2 of 3" }]));
    }
}
