//! The input is a width and a client's capabilities, a byte each, and then spans with `|` between.
//! A span's first letter picks its style. All the spans are also tried as a forged `Text`, and as
//! a prompt.

use mudhost_terminal::{Capabilities, Colors, Prompt, Screen, spans};
use mudhost_text::{Color, Part, Style, Text};
use mudhost_wire::{Update, ViewCache, client::Span};
use unicode_width::UnicodeWidthChar;

use crate::{
    input::{byte, stretched_text},
    limits::within,
    screen::{assert_one_line, is_harmless, rows},
};

const NARROWEST: usize = 10;

pub fn check(mut input: &[u8]) {
    let (width, bits) = (byte(&mut input), byte(&mut input));
    let client = Capabilities {
        color: [Colors::Off, Colors::Sixteen, Colors::Indexed, Colors::True][usize::from(bits & 3)],
        width: Some(width.into()),
        height: 0,
        screen_reader: bits & 4 != 0,
        ascii: bits & 8 != 0,
        ..Capabilities::BROWSER
    };
    let source = stretched_text(input, 10_000);
    for text in [built(&source), Text::from_encoded(source.clone())] {
        check_terminal(&text, client);
        check_browser(&text, client);
    }
    check_prompt(&source);
}

fn cleaned(words: &str) -> String {
    words.replace(|letter| letter != '\n' && !is_harmless(letter), "")
}

/// Whatever the words hold, they come back in the style and the part that they were given.
fn built(source: &str) -> Text {
    let (mut text, mut expected) = (Text::new(), Vec::new());
    for span in source.split('|') {
        let mut letters = span.chars();
        let (first, words) = (letters.next().unwrap_or(' '), letters.as_str());
        let [red, green, blue] = words.as_bytes().first_chunk().copied().unwrap_or_default();
        let style = match first {
            'b' => Style::PLAIN.bold(),
            'r' => Style::from(Color::Red).underline(),
            'w' => Style::from(Color::BrightWhite).bold(),
            '#' | 'D' => Color::Rgb(red, green.wrapping_mul(2), blue.wrapping_mul(3)).into(),
            _ => Style::PLAIN,
        };
        let mut expect = |part, style, words: &str| {
            let words = cleaned(&words.replace('\t', " "));
            expected.extend(words.chars().map(|letter| (part, style, letter)));
        };
        if matches!(first, 'd' | 'D') {
            let (art, spoken) = words.split_once('/').unwrap_or((words, ""));
            text = text.drawing(Text::new().styled(style, art), spoken);
            expect(Part::Art, style, art);
            expect(Part::Words, Style::PLAIN, spoken);
        } else {
            text.append(&Text::new().styled(style, words));
            expect(Part::Prose, style, words);
        }
    }
    let letters = text
        .parts()
        .flat_map(|(part, style, words)| words.chars().map(move |it| (part, style, it)));
    assert!(letters.eq(expected), "{text:?}");
    text
}

/// The words that a client is owed.
fn meant(text: &Text, client: Capabilities) -> String {
    let unseen = if client.screen_reader { Part::Art } else { Part::Words };
    text.parts().filter(|it| it.0 != unseen).map(|it| cleaned(it.2)).collect()
}

fn check_terminal(text: &Text, client: Capabilities) {
    let (screen, mut out) = (Screen::from(client), Vec::new());
    // The first rendering makes the table of recent ones.
    screen.render(&Text::new(), &mut Vec::new());
    within(1024 + 256 * text.as_encoded().len(), || screen.render(text, &mut out));
    let (shown, meant) = (rows(&out), meant(text, client));

    let mut uncolored = Vec::new();
    Screen { color: Colors::Off, ..screen }.render(text, &mut uncolored);
    assert_eq!(shown.join("\r\n").as_bytes(), uncolored, "colours move the words");

    let width = screen.width.max(NARROWEST);
    let fits = |row: &str| row.chars().filter_map(char::width).sum::<usize>() <= width;
    if client.screen_reader || text.parts().all(|it| it.0 != Part::Art) {
        assert!(shown.iter().all(|row| fits(row)), "{shown:?}");
    }
    if client.ascii {
        assert!(out.is_ascii());
    }
    if !client.ascii || meant.is_ascii() {
        assert_eq!(shown.concat().replace(' ', ""), meant.replace([' ', '\n'], ""));
        // Only a line break or the edge of the window starts a row.
        if meant.split('\n').all(fits) {
            assert_eq!(shown.join("\n"), meant);
        }
    }
}

fn check_browser(text: &Text, client: Capabilities) {
    fn seen(spans: &[Span]) -> String {
        let words = |span: &Span| {
            assert!(span.alt.iter().all(|alt| *alt == cleaned(alt)));
            let is_plain = |it: char| it.is_ascii_alphanumeric() || matches!(it, '#' | '-');
            assert!(span.color.iter().all(|color| color.chars().all(is_plain)));
            span.text.clone() + &seen(&span.spans)
        };
        spans.iter().map(words).collect()
    }
    assert_eq!(seen(&spans(text, client)), meant(text, client));
}

/// The first line is a player's template, and the rest is the JSON of a view called `v`.
fn check_prompt(source: &str) {
    let (template, json) = source.split_once('\n').unwrap_or((source, ""));
    // A template is typed, and so no longer than a line.
    let template = &template[..template.floor_char_boundary(200)];
    let mut view_cache = ViewCache::default();
    view_cache.apply(&Update::Views(vec![("v".into(), Some(json.into()))]));
    let prompt = Prompt::parse(template);
    let shown = prompt.fill(&view_cache, &crate::ENGLISH);
    assert_one_line(shown.as_encoded());
    if prompt.views().next().is_none() {
        assert_eq!(shown, template.into());
    }
}
