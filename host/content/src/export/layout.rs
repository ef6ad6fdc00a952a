//! Gives a rewritten file the layout that its author gave it.
//!
//! `toml_edit` gathers dotted keys that start alike, so merely reading a file and writing it again
//! can move lines. Here each line goes back to where it was, and if no edit has changed it, to how
//! it was written.

use std::{collections::HashMap, ops::Range};

use toml_edit::{DocumentMut, Key};
use toml_parser::{Source, lexer::TokenKind};

/// A `[header]` or a `key = value`, with the comments and blank lines above it.
struct Statement<'t> {
    id: Id,
    text: &'t str,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Id {
    /// With how many headers of that name came before, as they do in a list of tables.
    header: (Vec<String>, usize),
    /// Empty for the header itself.
    key: Vec<String>,
}

/// `edited` is what has been made of `original`.
pub fn restore(original: &str, edited: &str) -> String {
    let original = format!("{original}{}", if original.ends_with('\n') { "" } else { "\n" });
    let unedited = original.parse::<DocumentMut>().map(|it| it.to_string()).unwrap_or_default();
    let unedited: HashMap<_, _> =
        split(&unedited).0.into_iter().map(|it| (it.id, it.text)).collect();
    let written = split(&original).0.into_iter().enumerate();
    let written: HashMap<_, _> = written.map(|(place, it)| (it.id, (place, it.text))).collect();
    let ((statements, rest), mut restored) = (split(edited), String::new());
    for table in statements.chunk_by(|a, b| a.id.header == b.id.header) {
        // A new line stays after the one that it follows.
        let mut place = 0;
        let placed = |Statement { id, text }: &Statement<'_>| match written.get(id) {
            Some(&(old_place, old_text)) => {
                place = old_place;
                (place, if unedited.get(id) == Some(text) { old_text } else { text }.to_string())
            }
            None => (place, text.to_string()),
        };
        let mut lines: Vec<_> = table.iter().map(placed).collect();
        lines.sort_by_key(|line| line.0);
        restored.extend(lines.into_iter().map(|line| line.1));
    }
    restored + rest
}

/// Also returns what follows the last statement.
fn split(text: &str) -> (Vec<Statement<'_>>, &str) {
    let (mut statements, mut header, mut headers) = (vec![], Default::default(), HashMap::new());
    let (mut start, mut depth, mut is_header) = (0, 0, None);
    let (mut key, mut is_in_key) = (None::<Range<usize>>, true);
    for token in Source::new(text).lex() {
        let span = token.span().start()..token.span().end();
        match token.kind() {
            TokenKind::Whitespace | TokenKind::Comment | TokenKind::Eof => {}
            TokenKind::Newline if depth > 0 || is_header.is_none() => {}
            TokenKind::Newline => {
                let keys = Key::parse(&text[key.take().unwrap_or_default()]).unwrap_or_default();
                let mut path: Vec<_> = keys.iter().map(|it| it.get().to_string()).collect();
                if is_header.take() == Some(true) {
                    let count = headers.entry(path.clone()).and_modify(|it| *it += 1).or_insert(0);
                    header = (std::mem::take(&mut path), *count);
                }
                let id = Id { header: Clone::clone(&header), key: path };
                statements.push(Statement { id, text: &text[start..span.end] });
                (start, is_in_key) = (span.end, true);
            }
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                is_header.get_or_insert(true);
                depth += 1;
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => depth -= 1,
            TokenKind::Equals => is_in_key = false,
            _ if is_in_key => {
                is_header.get_or_insert(false);
                key.get_or_insert(span.clone()).end = span.end;
            }
            _ => {}
        }
    }
    (statements, &text[start..])
}
