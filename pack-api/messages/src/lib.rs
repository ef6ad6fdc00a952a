//! Reads a Fluent file as a list of patterns, each under a key: `id`, `id.attribute` or `-term`.

mod uses;

use std::collections::BTreeSet;

use fluent_syntax::{
    ast::{self, Entry},
    parser::{self, ParserError},
};

pub use uses::{Uses, is_mark, uses};

pub type Pattern<'s> = ast::Pattern<&'s str>;

/// Of braces and parentheses. The parser recurses at each, with no bound of its own.
const MOST_DEPTH: usize = 64;

#[derive(Clone, Debug)]
pub struct Wording<'s> {
    pub key: String,
    pub pattern: Pattern<'s>,
    pub line: usize,
    /// Each `$variable` and `{mark}` that starts a line of its comment. It is given these, whether
    /// or not it uses them, for the languages that do.
    pub declared: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    pub line: usize,
    pub text: String,
}

/// A message with a mistake is left out, and the rest are read.
pub fn parse(text: &str) -> (Vec<Wording<'_>>, Vec<Mistake>) {
    if let Some(line) = too_deep(text) {
        let text = format!("brackets are nested over {MOST_DEPTH} deep, so the file is not read");
        return (vec![], vec![Mistake { line, text }]);
    }
    let breaks: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    let line_at = |offset| 1 + breaks.partition_point(|&end| end < offset);
    let line_of = |name: &str| line_at(name.as_ptr().addr() - text.as_ptr().addr());
    let (resource, errors) = parser::parse(text).map_or_else(|it| it, |it| (it, vec![]));
    let mut wordings = Vec::new();
    for entry in resource.body {
        let (id, sign, value, attributes, comment) = match entry {
            Entry::Message(it) => (it.id.name, "", it.value, it.attributes, it.comment),
            Entry::Term(it) => (it.id.name, "-", Some(it.value), it.attributes, None),
            _ => continue,
        };
        let declared = comment.iter().flat_map(|it| &it.content).filter_map(|it| declared(it));
        let (key, line, declared) = (format!("{sign}{id}"), line_of(id), declared.collect());
        wordings.extend(value.map(|pattern| Wording { key, pattern, line, declared }));
        wordings.extend(attributes.into_iter().map(|it| Wording {
            key: format!("{sign}{id}.{}", it.id.name),
            pattern: it.value,
            line: line_of(it.id.name),
            declared: BTreeSet::new(),
        }));
    }
    let mistakes = errors.iter().map(|error| {
        // A brace that is never closed is noticed only in the next message.
        let entry = error.slice.clone().unwrap_or(error.pos.clone());
        let at = error.pos.start.min(entry.end.saturating_sub(1)).max(entry.start);
        Mistake { line: line_at(at), text: explain(error, text.get(entry).unwrap_or_default()) }
    });
    (wordings, mistakes.collect())
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '_')
}

fn declared(comment: &str) -> Option<String> {
    let comment = comment.trim_start();
    let name = comment.strip_prefix(['$', '{'])?.split(|it| !is_in_name(it)).next()?;
    Some(if comment.starts_with('$') { format!("${name}") } else { format!("{{{name}}}") })
}

/// The line on which that happens. It errs on the high side, as it does not parse.
fn too_deep(text: &str) -> Option<usize> {
    let (mut braces, mut parentheses) = (0_usize, 0_usize);
    let at = text.lines().position(|line| {
        let after_name = line.trim_start_matches(is_in_name);
        if after_name.len() < line.len() && after_name.trim_start().starts_with('=') {
            (braces, parentheses) = (0, 0);
        }
        let quoted = line.find('"').unwrap_or(0)..line.rfind('"').unwrap_or(0);
        !line.starts_with('#')
            && line.bytes().enumerate().any(|(at, byte)| {
                match byte {
                    b'{' => braces += 1,
                    b'(' => parentheses += 1,
                    _ if quoted.contains(&at) => {}
                    b'}' => braces = braces.saturating_sub(1),
                    b')' => parentheses = parentheses.saturating_sub(1),
                    _ => {}
                }
                braces + parentheses > MOST_DEPTH
            })
    });
    at.map(|index| index + 1)
}

/// The parser's own words seldom name the cause.
fn explain(error: &ParserError, entry: &str) -> String {
    let before_text = entry.split('=').next().unwrap_or_default();
    let cause = if entry.starts_with("```") {
        "remove the ``` lines, which are Markdown"
    } else if entry.lines().any(|line| line.starts_with('\t')) || before_text.contains('\t') {
        "use spaces, as Fluent takes no tabs"
    } else if before_text.contains(['\u{a0}', '\u{202f}', '\u{200b}']) {
        "the line has a no-break or zero-width space, so type its spaces again"
    } else if entry.contains("{the ") || entry.contains("'s}") {
        "in a catalogue, a mark is written `{the-item}` or `{actor.s}`"
    } else if entry.trim_start().starts_with(['[', '*']) {
        "a line cannot start with `[` or `*`; put `{\"\"}` before it"
    } else if !entry.lines().next().is_some_and(|line| line.contains('=')) || entry.starts_with(' ')
    {
        "write `id = text` at the start of a line, and indent the lines that follow it"
    } else if entry.matches('{').count() != entry.matches('}').count() {
        "its braces do not pair up; a brace by itself is written `{\"{\"}`"
    } else {
        return error.to_string();
    };
    cause.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_value_and_attribute_has_a_key_and_a_line() {
        let (wordings, mistakes) = parse("# $n - how many\n# {item}\na = A\n  .b = B\n-c = C\n");
        let found: Vec<_> =
            wordings.iter().map(|it| (&*it.key, it.line, it.declared.len())).collect();
        assert_eq!((found, mistakes), (vec![("a", 3, 2), ("a.b", 4, 0), ("-c", 5, 0)], vec![]));
    }

    #[test]
    fn a_mistake_names_its_line_and_cause_and_spares_the_rest() {
        for (wrong, cause) in [
            ("b = { $x", "braces"),
            ("b: text", "id = text"),
            ("b\u{a0}= x", "no-break"),
            ("\tmore", "tabs"),
            ("b = {the item}", "{the-item}"),
            ("```", "Markdown"),
        ] {
            let text = format!("a = A\n{wrong}\nz = Z\n");
            let (wordings, mistakes) = parse(&text);
            assert_eq!((wordings.len(), mistakes[0].line), (2, 2), "{wrong}");
            assert!(mistakes[0].text.contains(cause), "{wrong}: {mistakes:?}");
        }
    }

    #[test]
    fn deep_nesting_is_refused_before_it_is_parsed() {
        let nested = |depth| format!("a = {}1{}", "{".repeat(depth), "}".repeat(depth));
        assert_eq!(parse(&nested(MOST_DEPTH)).1, []);
        assert!(parse(&nested(1_000_000)).1[0].text.contains("brackets"));
    }
}
