//! Makes untrusted words fit to stand between quotation marks.

/// One line of at most `most` characters, with no markup, escapes or invisible characters, and no
/// double quotation mark that could end the speech and begin another's.
pub fn plain(text: &str, most: usize) -> String {
    let (mut kept, mut rest) = (String::new(), text.chars());
    while let Some(next) = rest.next() {
        match next {
            '\u{1b}' if rest.as_str().starts_with('[') => _ = rest.find(char::is_ascii_alphabetic),
            '<' if is_tag(rest.as_str()) => _ = rest.find(|&it| it == '>'),
            '"' | '“' | '”' | '„' | '‟' | '″' | '＂' => kept.push('\''),
            '_' | '\u{2800}' | '\u{3164}' => kept.push(' '),
            _ if next.is_whitespace() => kept.push(' '),
            '*' if is_product(&kept, rest.as_str()) => kept.push(next),
            _ if next.is_control() || is_invisible(next) || "*`#~|\\".contains(next) => {}
            _ => kept.push(next),
        }
    }
    cut(&kept.split_whitespace().collect::<Vec<_>>().join(" "), most)
}

/// Without its star, `2*3` would be 23.
fn is_product(before: &str, after: &str) -> bool {
    let is_digit = |it: char| it.is_ascii_digit();
    before.trim_end().ends_with(is_digit) && after.trim_start().starts_with(is_digit)
}

fn is_tag(after_bracket: &str) -> bool {
    after_bracket.starts_with(|it: char| it.is_ascii_alphabetic() || "/|!".contains(it))
        && after_bracket.chars().take(200).any(|it| it == '>')
}

/// Marks of direction, and others of no width. The two joiners stay, as some scripts need them.
fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}'
            | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fff9}'..='\u{fffb}'
            | '\u{e0000}'..='\u{e007f}'
    )
}

/// Cuts after a sentence or else a word, where that keeps half of what would fit.
pub fn cut(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() {
        return text.into();
    }
    let start: String = text.chars().take(most - "...".len()).collect();
    let is_late = |&end: &usize| end > start.len() / 2;
    match [". ", "! ", "? "].iter().filter_map(|it| start.rfind(it)).max().filter(is_late) {
        Some(end) => start[..=end].into(),
        None => format!("{}...", &start[..start.rfind(' ').filter(is_late).unwrap_or(start.len())]),
    }
}
