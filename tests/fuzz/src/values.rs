//! The input is a record's shape, as `shapes` spells it. Then comes a row's bytes, or `=` and a Luau
//! expression.

use mudhost_schema::{Entity, Record, Schema, Validator, Value};
use mudhost_script::{
    Plain, evaluate,
    values::{Reader, to_plain},
};

use crate::shapes;

const READER: Reader = Reader(&|key| (key == "key").then_some(Entity::new(7, 0)));

pub fn check(mut input: &[u8]) {
    let mut record = shapes::record(&mut input, 0);
    record.fields.iter_mut().for_each(|field| field.rules.clear());
    name_fields(&mut record, true);
    let schema = &Schema::Struct(record.clone());
    let value = match input.strip_prefix(b"=") {
        Some(expression) => {
            let Ok(plain) = evaluate(&String::from_utf8_lossy(expression), Plain::Nil) else {
                return;
            };
            let Ok(value) = READER.value(schema, &plain, None) else { return };
            check_numbers(schema, &plain, &value);
            value
        }
        None => match record.encoding().read(schema, &mut input) {
            Ok(value) => value,
            Err(_) => return,
        },
    };
    let Value::List(fields) = &value else { unreachable!("a struct is a list") };
    let row = record.encode(fields).expect("whatever is accepted can be stored");
    if Validator::new(&record).check(&row).is_err() {
        return;
    }
    let Some(expected) = comparable(schema, value.clone()) else { return };
    let returned = match evaluate("it", to_plain(schema, value)) {
        Err(why) if why.contains("100000 items") => return,
        returned => returned.unwrap(),
    };
    let back = READER.value(schema, &returned, None).unwrap();
    assert_eq!(comparable(schema, back), Some(expected), "as {returned:?}");
}

/// `shapes` numbers all fields. Here every other level has names, and no field has a default.
fn name_fields(record: &mut Record, is_named: bool) {
    for field in &mut record.fields {
        field.name.insert_str(0, if is_named { "f" } else { "" });
        field.default = None;
        name_inside(&mut field.schema, !is_named);
    }
}

fn name_inside(schema: &mut Schema, is_named: bool) {
    match schema {
        Schema::Option(inner) | Schema::List(inner) => name_inside(inner, is_named),
        Schema::Map(key, value) => {
            [key, value].into_iter().for_each(|it| name_inside(it, is_named))
        }
        Schema::Tuple(items) => items.iter_mut().for_each(|it| name_inside(it, is_named)),
        Schema::Struct(record) => name_fields(record, is_named),
        Schema::Enum { variants, .. } => {
            for (number, variant) in variants.iter_mut().enumerate() {
                variant.name = format!("Sort{number}");
                name_fields(variant, number % 2 == 0);
            }
        }
        _ => {}
    }
}

/// A number that is accepted for a field of whole numbers is not changed.
fn check_numbers(schema: &Schema, plain: &Plain, value: &Value) {
    match (schema, plain, value) {
        (_, Plain::Number(given), Value::Int(whole)) => {
            assert_eq!(given.to_string().parse(), Ok(*whole))
        }
        (Schema::Option(inner), _, Value::Option(Some(value))) => {
            check_numbers(inner, plain, value)
        }
        (Schema::List(item), Plain::List(given), Value::List(values)) => {
            assert_eq!(given.len(), values.len());
            given.iter().zip(values).for_each(|(given, value)| check_numbers(item, given, value));
        }
        (Schema::Struct(record), _, Value::List(values)) => {
            for (field, value) in record.fields.iter().zip(values) {
                plain
                    .get(&field.name)
                    .into_iter()
                    .for_each(|it| check_numbers(&field.schema, it, value));
            }
        }
        _ => {}
    }
}

/// With maps in one order, and times as exact as a double. `None` for what no pack stores: a key
/// twice, a control character in text, or an entity beyond the last.
fn comparable(schema: &Schema, value: Value) -> Option<Value> {
    let each = |schemas: &mut dyn Iterator<Item = &Schema>, values: Vec<Value>| {
        values
            .into_iter()
            .zip(schemas)
            .map(|(value, schema)| comparable(schema, value))
            .collect::<Option<_>>()
    };
    let fields =
        |record: &Record, values| each(&mut record.fields.iter().map(|it| &it.schema), values);
    Some(match (schema, value) {
        (_, Value::Entity(entity)) if entity.to_bits() == u64::MAX => return None,
        (Schema::String, Value::String(text)) if text.contains(['\u{e}', '\u{f}']) => return None,
        (Schema::Text, Value::String(text))
            if mudhost_text::Text::from(&text).as_encoded() != text =>
        {
            return None;
        }
        (_, Value::Duration(time)) => Value::Float(time.as_secs_f64()),
        (Schema::Option(inner), Value::Option(Some(value))) => {
            Value::Option(Some(comparable(inner, *value)?.into()))
        }
        (Schema::List(item), Value::List(values)) => {
            Value::List(each(&mut std::iter::repeat(&**item), values)?)
        }
        (Schema::Tuple(items), Value::List(values)) => {
            Value::List(each(&mut items.iter(), values)?)
        }
        (Schema::Struct(record), Value::List(values)) => Value::List(fields(record, values)?),
        (Schema::Enum { variants, .. }, Value::Variant(at, values)) => {
            Value::Variant(at, fields(&variants[at as usize], values)?)
        }
        (Schema::Map(keys, values), Value::Map(entries)) => {
            let entry = |(key, value)| Some((comparable(keys, key)?, comparable(values, value)?));
            let mut entries: Vec<_> = entries.into_iter().map(entry).collect::<Option<_>>()?;
            entries.sort_by_cached_key(|(key, _)| format!("{key:?}"));
            return entries.windows(2).all(|it| it[0].0 != it[1].0).then_some(Value::Map(entries));
        }
        (_, value) => value,
    })
}
