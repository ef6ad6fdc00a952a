//! The expressions of `if`, `while`, `switch` and `eval`. Every value is text.

use std::cmp::Ordering;

use super::{
    Scope,
    substitution::substitute,
    words::{contains, flag, is_number, is_true, number},
};

/// The loosest first. A text is cut at the first place of the loosest that it has, so `9 - 2 - 3` is 10.
const OPERATORS: [&str; 14] =
    ["||", "&&", "==", "!=", "<=", ">=", "<", ">", "/=", "-", "+", "/", "*", "!"];

/// Of operators and brackets inside each other. What is deeper is empty.
const DEEPEST: usize = 100;

pub fn evaluate(text: &str, scope: &mut impl Scope) -> String {
    value(text, scope, 0)
}

fn value(text: &str, scope: &mut impl Scope, depth: usize) -> String {
    if depth > DEEPEST {
        return String::new();
    }
    let text = text.trim_start();
    if let Some((left, operator, right)) = split(text) {
        // Both sides always run, and either may have an effect.
        let (left, right) = (value(left, scope, depth + 1), value(right, scope, depth + 1));
        return apply(left.trim(), operator, right.trim());
    }
    match text.strip_prefix('(') {
        Some(_) => {
            let group = &text[1..group_length(text)];
            value(group.strip_suffix(')').unwrap_or(group), scope, depth + 1)
        }
        None => substitute(text, scope),
    }
}

fn split(text: &str) -> Option<(&str, &'static str, &str)> {
    let (mut at, mut best) = (0, None::<(usize, usize)>);
    while at < text.len() {
        let rest = &text[at..];
        let rank = OPERATORS.iter().position(|it| rest.starts_with(it));
        if let Some(rank) = rank.filter(|&rank| best.is_none_or(|best| rank < best.0)) {
            best = Some((rank, at));
        }
        at += group_length(rest);
    }
    best.map(|(rank, at)| (&text[..at], OPERATORS[rank], &text[at + OPERATORS[rank].len()..]))
}

/// The bytes of the brackets or quotes that a text starts with, or else of its first letter.
fn group_length(text: &str) -> usize {
    let (mut open, mut is_quoted, mut is_escaped) = (0, false, false);
    for (at, letter) in text.char_indices() {
        match letter {
            _ if is_escaped => is_escaped = false,
            '\\' if is_quoted => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            '(' if !is_quoted => open += 1,
            ')' if !is_quoted => open -= 1,
            _ => {}
        }
        if open <= 0 && !is_quoted {
            return at + letter.len_utf8();
        }
    }
    text.len()
}

pub fn are_equal(left: &str, right: &str) -> bool {
    compare(left.trim(), right.trim()).is_eq()
}

fn compare(left: &str, right: &str) -> Ordering {
    match is_number(left) && is_number(right) {
        true => number(left).cmp(&number(right)),
        false => left.to_lowercase().cmp(&right.to_lowercase()),
    }
}

fn apply(left: &str, operator: &str, right: &str) -> String {
    let (one, other) = (number(left), number(right));
    match operator {
        "||" => flag(is_true(left) || is_true(right)),
        "&&" => flag(is_true(left) && is_true(right)),
        "==" => flag(compare(left, right).is_eq()),
        "!=" => flag(compare(left, right).is_ne()),
        ">=" if is_number(left) && is_number(right) => flag(one >= other),
        // On words, tbaMUD takes the one for the other, and scripts were tested there.
        "<=" | ">=" => flag(compare(left, right).is_le()),
        "<" => flag(compare(left, right).is_lt()),
        ">" => flag(compare(left, right).is_gt()),
        "/=" => flag(contains(left, right)),
        "-" => one.saturating_sub(other).to_string(),
        "+" => one.saturating_add(other).to_string(),
        "/" => one.checked_div(other).unwrap_or(0).to_string(),
        "*" => one.saturating_mul(other).to_string(),
        _ => flag(if is_number(right) { other == 0 } else { right.is_empty() }),
    }
}
