//! The input's first line is what a player has typed. The rest is a DG script.

// A pack is only a dynamic library, so its source is the one way to this.
#[path = "../../../packs/dg-scripts/src/language/mod.rs"]
#[allow(dead_code)]
mod language;

use language::{
    LONGEST_VALUE, Owner, Scope,
    expression::{are_equal, evaluate},
    lines::{Line, Script},
    substitution::substitute,
    words::{as_typed, has_any, inert, number},
};

use crate::{input::stretched_text, limits::within};

/// Three such stretches are nearly the longest source.
const STRETCH: usize = 20_000;

/// Every variable is the player's words, and every field gives its argument or those.
struct Typed {
    words: String,
    asked: usize,
}

impl Scope for Typed {
    fn variable(&mut self, _: &str) -> String {
        self.asked += 1;
        self.words.clone()
    }

    fn field(&mut self, _: Owner, _: &str, argument: &str) -> String {
        assert!(argument.len() <= LONGEST_VALUE);
        if argument.is_empty() { self.variable("") } else { argument.into() }
    }
}

pub fn check(input: &[u8]) {
    let text = stretched_text(input, STRETCH);
    let (typed, source) = text.split_once('\n').unwrap_or((&text, ""));
    let typed = &typed[..typed.floor_char_boundary(LONGEST_VALUE / 3)];
    check_typed(typed);
    let script = within(200 * source.len() + 4096, || Script::read(source));
    check_blocks(&script);
    let mut scope = Typed { words: inert(typed), asked: 0 };
    for line in &script.lines {
        check_line(*line, &mut scope);
    }
    assert!(scope.asked <= source.len(), "a value was read as variables");
    check_arithmetic(source);
}

fn check_typed(typed: &str) {
    let mut scope = Typed { words: inert(typed), asked: 0 };
    let filled = substitute("%arg%", &mut scope);
    assert_eq!(as_typed(&filled), as_typed(typed));
    evaluate(&filled, &mut scope);
    assert_eq!(scope.asked, 1, "a player's words named a variable");
}

fn check_blocks(script: &Script) {
    for (at, &line) in script.lines.iter().enumerate() {
        let Some(partner) = script.partner(at) else { continue };
        assert_eq!(script.partner(partner), Some(at));
        match (line, script.lines[partner]) {
            (Line::If(_), Line::End) | (Line::While(_) | Line::Switch(_), Line::Done) => {
                assert!(at < partner)
            }
            (Line::End | Line::Done, _) => assert!(partner < at),
            pair => panic!("{pair:?} are no block"),
        }
        // Looking for a block's end passes over the blocks inside it.
        let end = match line {
            Line::If(_) => script.beside_ifs(at).find(|it| it.1 == Line::End),
            Line::While(_) | Line::Switch(_) => {
                script.beside_loops(at).find(|it| it.1 == Line::Done)
            }
            _ => continue,
        };
        assert_eq!(end.map(|it| it.0), Some(partner));
    }
}

fn check_line(line: Line, scope: &mut Typed) {
    let value = match line {
        Line::If(text) | Line::ElseIf(text) | Line::While(text) | Line::Switch(text) => {
            evaluate(text, scope)
        }
        Line::Case(text) => return assert!(are_equal(text, text)),
        Line::Statement(text) => {
            has_any(&scope.words, text);
            substitute(text, scope)
        }
        _ => return,
    };
    assert!(value.len() <= LONGEST_VALUE);
}

/// The script's first numbers, with each bracket written out.
fn check_arithmetic(source: &str) {
    let digits = source.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty());
    let mut numbers = digits.map(number).take(20);
    let Some(mut expected) = numbers.next() else { return };
    let mut text = expected.to_string();
    for next in numbers {
        let operator;
        (operator, expected) = match next % 4 {
            0 => ('/', expected.checked_div(next).unwrap_or(0)),
            1 => ('+', expected.saturating_add(next)),
            2 => ('-', expected.saturating_sub(next).max(-i64::MAX)),
            _ => ('*', expected.saturating_mul(next).max(-i64::MAX)),
        };
        text = format!("({text} {operator} {next})");
    }
    let value = evaluate(&text, &mut Typed { words: String::new(), asked: 0 });
    assert_eq!(number(&value), expected, "{text}");
}
