//! The input is a record's shape, as `shapes` spells it, and then a row's bytes.

use mudhost_schema::{Encoding, Field, Projection, Record, Rule, Schema, Validator, Value};

use crate::{limits::within, shapes};

/// Values that take no bytes have an allowance of their own.
const SPARE_MEMORY: usize = 16 << 20;

pub fn check(mut input: &[u8]) {
    let length = input.len();
    let record = shapes::record(&mut input, 0);
    // At worst each byte of the row is an item as large as the whole shape.
    let memory = SPARE_MEMORY + 256 * (length - input.len()) * input.len();
    within(memory, || check_row(&record, input));
    if let Some(size @ 1..) = record.fixed_size() {
        let (validator, rows) = (Validator::new(&record), &input[..input.len().min(size * 4)]);
        let passes = |row| validator.check(row).is_ok();
        assert_eq!(validator.all_pass(rows), rows.chunks(size).all(passes), "a batch and its rows");
    }
}

fn check_row(record: &Record, bytes: &[u8]) {
    let validator = Validator::new(record);
    // Few inputs end just where their value does.
    let mut rest = bytes;
    let _ = record.encoding().read(&Schema::Struct(record.clone()), &mut rest);
    if !rest.is_empty() {
        assert!(record.decode(bytes).is_err(), "bytes are left over");
    }
    let row = &bytes[..bytes.len() - rest.len()];
    let Ok(values) = record.decode(row) else {
        // With a variable size and nothing to check, a row is not read until it is needed.
        if record.fixed_size().is_some() || has_a_rule(record) {
            assert!(validator.check(row).is_err(), "it passes, and cannot be read");
        }
        assert!(record.fixed_size().is_none_or(|size| bytes.len() < size));
        return;
    };
    let verdict = validator.check(row);
    assert_eq!(verdict.is_ok(), obeys(record, &values), "{verdict:?} for {values:?}");

    let written = record.encode(&values).unwrap();
    assert!(written.len() <= row.len());
    assert_eq!(record.encode(&record.decode(&written).unwrap()).unwrap(), written);
    assert_eq!(validator.check(&written), verdict);
    // Unlike a NaN, a valid value equals itself.
    if verdict.is_ok() {
        assert_eq!(record.decode(&written).unwrap(), values);
        check_projections(record, row, &values);
    }
}

fn has_a_rule(record: &Record) -> bool {
    record.fields.iter().any(|field| !field.rules.is_empty())
}

/// The rules as `Data` documents them, without the validator's shortcuts.
fn obeys(record: &Record, values: &[Value]) -> bool {
    fn inside(value: &Value) -> &Value {
        if let Value::Option(Some(inner)) = value { inside(inner) } else { value }
    }
    let number = |value| match *inside(value) {
        Value::Int(whole) => Some(whole as f64),
        Value::Float(number) => Some(number),
        _ => None,
    };
    let length = |value| match inside(value) {
        Value::String(text) => Some(text.chars().count() as u64),
        Value::List(items) => Some(items.len() as u64),
        Value::Map(entries) => Some(entries.len() as u64),
        _ => None,
    };
    let holds = |rule: &Rule, value| match rule {
        Rule::Min(min) => number(value).is_none_or(|it| it >= *min),
        Rule::Max(max) => number(value).is_none_or(|it| it <= *max),
        Rule::AtMost(other) => {
            let most = record.position(other).and_then(|at| number(&values[at]));
            number(value).zip(most).is_none_or(|(it, most)| it <= most)
        }
        Rule::MinLen(min) => length(value).is_none_or(|it| it >= *min),
        Rule::MaxLen(max) => length(value).is_none_or(|it| it <= *max),
        Rule::Secret | Rule::Follows(_) => true,
    };
    record.fields.iter().zip(values).all(|(field, value)| {
        is_sound(&field.schema, value) && field.rules.iter().all(|rule| holds(rule, value))
    })
}

fn is_sound(schema: &Schema, value: &Value) -> bool {
    match (schema, value) {
        (_, Value::Float(number)) => number.is_finite(),
        (Schema::Option(inner), Value::Option(value)) => value.iter().all(|it| is_sound(inner, it)),
        (Schema::List(item), Value::List(all)) => all.iter().all(|it| is_sound(item, it)),
        (Schema::Tuple(items), Value::List(all)) => {
            items.iter().zip(all).all(|(item, it)| is_sound(item, it))
        }
        (Schema::Map(keys, values), Value::Map(all)) => {
            all.iter().all(|(key, value)| is_sound(keys, key) && is_sound(values, value))
        }
        (Schema::Struct(record), Value::List(all)) => obeys(record, all),
        (Schema::Enum { variants, .. }, Value::Variant(index, all)) => {
            obeys(&variants[*index as usize], all)
        }
        _ => true,
    }
}

/// To a shape in another order, with a field less and a field more, and back.
fn check_projections(record: &Record, row: &[u8], values: &[Value]) {
    // A string takes a record from the fixed layout to postcard.
    for schema in [Schema::String, Schema::Entity] {
        let (added, mut default) = (Value::zero(&schema), Vec::new());
        Encoding::Postcard.write(&schema, &added, &mut default).unwrap();
        let field = Field { name: "new".into(), schema, default: Some(default), rules: vec![] };
        let fields = record.fields.iter().skip(1).rev().cloned().chain([field]).collect();
        let other = Record { name: "Other".into(), fields };

        let (mut there, mut back) = (Vec::new(), Vec::new());
        Projection::new(record, &other).unwrap().apply(row, None, &mut there).unwrap();
        let expected = values.iter().skip(1).rev().chain([&added]);
        assert!(other.decode(&there).unwrap().iter().eq(expected));
        Projection::new(&other, record).unwrap().apply(&there, Some(row), &mut back).unwrap();
        assert_eq!(record.decode(&back).unwrap(), values);
    }
}
