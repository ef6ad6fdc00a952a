//! Schemas that a pack could declare, spelled with a letter for each type.

use mudhost_schema::{Encoding, Field, Int, Record, Rule, Schema, Value};

use crate::input::byte;

const DEEPEST: usize = 5;
const MOST_PARTS: usize = 6;

/// Fields up to a `)`. Each is its type, and then its rules.
pub fn record(input: &mut &[u8], depth: usize) -> Record {
    let mut fields = Vec::new();
    while has_more(input, fields.len()) {
        let (name, schema) = (fields.len().to_string(), schema(input, depth + 1));
        let mut default = Vec::new();
        Encoding::Postcard.write(&schema, &Value::zero(&schema), &mut default).unwrap();
        let mut rules = rules(input);
        // The derive allows a length only on strings and collections.
        if matches!(schema, Schema::Struct(_)) {
            rules.retain(|rule| !matches!(rule, Rule::MinLen(_) | Rule::MaxLen(_)));
        }
        fields.push(Field { name, schema, default: Some(default), rules });
    }
    Record { name: "R".into(), fields }
}

fn has_more(input: &mut &[u8], count: usize) -> bool {
    if input.first() == Some(&b')') {
        byte(input);
        return false;
    }
    count < MOST_PARTS && !input.is_empty()
}

fn schema(input: &mut &[u8], depth: usize) -> Schema {
    let int = |signed, bytes| Schema::Int(Int { signed, bytes });
    let inner = |input: &mut &[u8]| schema(input, depth + 1);
    match byte(input) {
        digit @ (b'1' | b'2' | b'4' | b'8') => int(false, digit - b'0'),
        b'c' => int(true, 1),
        b'h' => int(true, 2),
        b'i' => int(true, 4),
        b'l' => int(true, 8),
        b'f' => Schema::F32,
        b'd' => Schema::F64,
        b'e' => Schema::Entity,
        b's' => Schema::String,
        b't' => Schema::Text,
        b'D' => Schema::Duration,
        b'U' => Schema::Uuid,
        _ if depth > DEEPEST => Schema::Bool,
        b'?' => Schema::Option(inner(input).into()),
        b'[' => Schema::List(inner(input).into()),
        b'{' => Schema::Map(inner(input).into(), inner(input).into()),
        b'(' => {
            Schema::Tuple(record(input, depth).fields.into_iter().map(|it| it.schema).collect())
        }
        b'S' => Schema::Struct(record(input, depth)),
        b'E' => {
            let mut variants = vec![record(input, depth)];
            while has_more(input, variants.len()) {
                variants.push(record(input, depth));
            }
            Schema::Enum { name: "E".into(), variants }
        }
        _ => Schema::Bool,
    }
}

/// Each is a sign and a digit. Data files can put a rule on a type that it means nothing for.
fn rules(input: &mut &[u8]) -> Vec<Rule> {
    let mut rules = Vec::new();
    while let [sign @ (b'>' | b'<' | b'@' | b'+' | b'-' | b'!'), digit, rest @ ..] = *input {
        let number = digit.wrapping_sub(b'0');
        rules.push(match sign {
            b'>' => Rule::Min((number as i8).into()),
            b'<' => Rule::Max((number as i8).into()),
            b'@' => Rule::AtMost((number % MOST_PARTS as u8).to_string()),
            b'+' => Rule::MinLen(number.into()),
            b'-' => Rule::MaxLen(number.into()),
            _ => Rule::Secret,
        });
        *input = rest;
    }
    rules
}
