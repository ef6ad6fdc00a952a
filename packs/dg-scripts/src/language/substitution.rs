//! Fills in `%variable%` and `%variable.field(argument).field%`.

use super::{LONGEST_VALUE, Owner, Scope};

/// Of brackets inside each other.
const DEEPEST: usize = 16;

pub fn substitute(text: &str, scope: &mut impl Scope) -> String {
    fill(text, scope, 0)
}

fn fill(mut text: &str, scope: &mut impl Scope, depth: usize) -> String {
    let mut filled = String::new();
    while let Some((before, rest)) = text.split_once('%').filter(|_| filled.len() < LONGEST_VALUE) {
        filled += before;
        text = match rest.strip_prefix('%') {
            Some(rest) => {
                filled.push('%');
                rest
            }
            None => {
                let (value, rest) = reference(rest, scope, depth);
                filled += &value;
                rest
            }
        };
    }
    filled += text;
    filled.truncate(filled.floor_char_boundary(LONGEST_VALUE));
    filled
}

/// The value of what follows a percent sign, and the text after it. One that is never closed runs to
/// the end of the line.
fn reference<'t>(text: &'t str, scope: &mut impl Scope, depth: usize) -> (String, &'t str) {
    let (name, mut rest) = text.split_at(text.find(['%', '.']).unwrap_or(text.len()));
    let mut value: Option<String> = None;
    while let Some(step) = rest.strip_prefix('.') {
        let (field, argument);
        (field, argument, rest) = field_and_argument(step);
        let argument = if depth < DEEPEST { fill(argument, scope, depth + 1) } else { "".into() };
        let field = field.to_ascii_lowercase();
        value = Some(match value.as_deref() {
            None if field.is_empty() => scope.variable(name),
            None => scope.field(Owner::Variable(name), &field, &argument),
            Some("") => String::new(),
            Some(value) => scope.field(Owner::Value(value), &field, &argument),
        });
    }
    (value.unwrap_or_else(|| scope.variable(name)), rest.strip_prefix('%').unwrap_or(rest))
}

/// The last part starts at the next dot or percent sign.
fn field_and_argument(text: &str) -> (&str, &str, &str) {
    let (field, rest) = text.split_at(text.find(['%', '.', '(']).unwrap_or(text.len()));
    if !rest.starts_with('(') {
        return (field, "", rest);
    }
    let mut open = 0;
    let closing = rest.find(|letter| {
        open += i32::from(letter == '(') - i32::from(letter == ')');
        open == 0
    });
    let (argument, rest) = rest.split_at(closing.unwrap_or(rest.len()));
    (field, &argument[1..], &rest[rest.find(['%', '.']).unwrap_or(rest.len())..])
}
