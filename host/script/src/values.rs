//! Between a script's values and those of a schema. Nothing is rounded or dropped without an error.

use std::time::Duration;

use heck::ToSnakeCase;
use mudhost_model::{is_same_variant, spelling, type_names};
use mudhost_schema::{Entity, Field, Record, Schema, Value};

use crate::{Plain, styles};

/// From here on, two whole numbers can be the same double.
const INEXACT: i128 = 1 << 53;
/// The one key of a table that stands for such a number. No sum can be done with it, and it can be
/// written back.
const TOO_LARGE: &str = "too_large";

pub fn to_plain(schema: &Schema, value: Value) -> Plain {
    match (schema, value) {
        (_, Value::Bool(flag)) => flag.into(),
        (_, Value::Int(number)) if number.abs() < INEXACT => Plain::Number(number as f64),
        (_, Value::Int(number)) => Plain::table([(TOO_LARGE, number.to_string().into())]),
        // 0.1, and not 0.10000000149.
        (Schema::F32, Value::Float(number)) if number.fract() != 0.0 => {
            let short = (number as f32).to_string().parse().unwrap_or(number);
            Plain::Number(if short as f32 == number as f32 { short } else { number })
        }
        (_, Value::Float(number)) => number.into(),
        (_, Value::Entity(entity)) => entity.into(),
        (_, Value::String(text)) => text.into(),
        (_, Value::Duration(time)) => time.as_secs_f64().into(),
        (Schema::Option(inner), Value::Option(Some(value))) if can_be_nil(inner) => {
            Plain::list([item(inner, *value)])
        }
        (Schema::Option(inner), Value::Option(Some(value))) => to_plain(inner, *value),
        (Schema::List(inner), Value::List(items)) => {
            Plain::list(items.into_iter().map(|it| item(inner, it)))
        }
        (Schema::Tuple(schemas), Value::List(items)) if !items.is_empty() => {
            Plain::list(schemas.iter().zip(items).map(|(schema, it)| item(schema, it)))
        }
        (Schema::Map(keys, values), Value::Map(entries)) => {
            let entries = entries.into_iter().map(|(k, v)| (item(keys, k), item(values, v)));
            // Digits can be a key, where a table cannot.
            let key = |key: Plain| key.get(TOO_LARGE).cloned().unwrap_or(key);
            match can_be_key(keys) {
                true => Plain::Table(entries.map(|(k, v)| (key(k), v)).collect()),
                false => Plain::list(entries.map(|(key, value)| Plain::List(vec![key, value]))),
            }
        }
        (Schema::Struct(record), Value::List(values)) => fields_to_plain(record, values),
        (Schema::Enum { variants, .. }, Value::Variant(index, values)) => {
            let variant = &variants[index as usize];
            let name = variant.name.to_snake_case();
            match fields_to_plain(variant, values) {
                _ if variant.fields.is_empty() => name.into(),
                fields => Plain::table([(&name, fields)]),
            }
        }
        _ => Plain::Nil,
    }
}

/// For where `nil` would mean that there is no value at all.
fn item(schema: &Schema, value: Value) -> Plain {
    match to_plain(schema, value) {
        Plain::Nil => Plain::Absent,
        plain => plain,
    }
}

/// Inside an `Option`, such a value is a list of itself, or it could not be told from none.
fn can_be_nil(schema: &Schema) -> bool {
    match schema {
        Schema::Tuple(items) => items.is_empty(),
        Schema::Struct(record) => {
            matches!(&record.fields[..], [only] if record.is_tuple() && can_be_nil(&only.schema))
        }
        _ => matches!(schema, Schema::Option(_)),
    }
}

/// A struct of one unnamed field is that field.
pub fn fields_to_plain(record: &Record, mut values: Vec<Value>) -> Plain {
    match &record.fields[..] {
        [only] if record.is_tuple() => item(&only.schema, values.remove(0)),
        _ if record.is_tuple() => to_plain(&tuple_of(record), Value::List(values)),
        fields => {
            let named = fields.iter().zip(values);
            let named = named.map(|(it, value)| ((&*it.name).into(), to_plain(&it.schema, value)));
            let entries = named.filter(|(_, value)| *value != Plain::Nil).collect();
            let has_optional = fields.iter().any(|it| matches!(it.schema, Schema::Option(_)));
            if has_optional { Plain::Whole(entries) } else { Plain::Table(entries) }
        }
    }
}

fn tuple_of(record: &Record) -> Schema {
    Schema::Tuple(record.fields.iter().map(|it| it.schema.clone()).collect())
}

/// A map with other keys is a list of pairs, since no table has an order for them.
pub(crate) fn can_be_key(schema: &Schema) -> bool {
    match schema {
        Schema::Int(_)
        | Schema::Bool
        | Schema::Entity
        | Schema::String
        | Schema::Text
        | Schema::Uuid => true,
        Schema::Enum { variants, .. } => variants.iter().all(|it| it.fields.is_empty()),
        _ => false,
    }
}

/// A value that does not fit its schema.
#[derive(Debug)]
pub struct Mismatch {
    /// Innermost first.
    path: Vec<String>,
    problem: String,
}

impl Mismatch {
    fn new(problem: String) -> Self {
        Self { path: vec![], problem }
    }

    fn inside(mut self, name: impl ToString) -> Self {
        self.path.push(name.to_string());
        self
    }

    /// `name` is that of the whole value.
    pub fn of(self, name: &str) -> String {
        let Self { mut path, problem } = self.inside(name);
        path.reverse();
        format!("`{}` {problem}", path.join("."))
    }
}

type Read<T = Value> = Result<T, Mismatch>;

/// It holds how a key, which may stand wherever an entity does, is found.
pub struct Reader<'a>(pub &'a dyn Fn(&str) -> Option<Entity>);

impl Reader<'_> {
    /// A struct's fields that are left out keep what `old` has.
    pub fn value(&self, schema: &Schema, plain: &Plain, old: Option<&Value>) -> Read {
        let wrong =
            || Mismatch::new(format!("must be {}, not {}", wanted(schema), plain.describe()));
        Ok(match (schema, plain) {
            (Schema::Option(_), Plain::Nil | Plain::Absent) => Value::Option(None),
            (Schema::Option(inner), _) if can_be_nil(inner) => match plain {
                Plain::List(items) if let [only] = &items[..] => {
                    Value::Option(Some(self.value(inner, only, None)?.into()))
                }
                _ => return Err(Mismatch::new("must be nil, or a list of one value".into())),
            },
            (Schema::Option(inner), _) => {
                let old = if let Some(Value::Option(old)) = old { old.as_deref() } else { None };
                Value::Option(Some(self.value(inner, plain, old)?.into()))
            }
            (Schema::Bool, Plain::Bool(flag)) => Value::Bool(*flag),
            (Schema::Int(int), _) => {
                let (number, range) = (whole(plain)?.ok_or_else(wrong)?, int.range());
                if !range.contains(&number) {
                    let (least, most) = range.into_inner();
                    let problem = format!("must be from {least} to {most}, not {number}");
                    return Err(Mismatch::new(problem));
                }
                Value::Int(number)
            }
            (Schema::F32, Plain::Number(it)) if (*it as f32).is_finite() => {
                Value::Float((*it as f32).into())
            }
            (Schema::F64, Plain::Number(it)) if it.is_finite() => Value::Float(*it),
            (Schema::Duration, Plain::Number(seconds)) => match old {
                // A long one has more digits than a double.
                Some(old) if old.number() == Some(*seconds) => old.clone(),
                _ if *seconds == Duration::MAX.as_secs_f64() => Value::Duration(Duration::MAX),
                _ => Value::Duration(Duration::try_from_secs_f64(*seconds).map_err(|_| wrong())?),
            },
            (Schema::Entity, Plain::Entity(entity)) => Value::Entity(*entity),
            (Schema::Entity, Plain::String(key)) => {
                Value::Entity(self.0(key).ok_or_else(|| {
                    Mismatch::new(format!("is {}, and nothing has that key", plain.describe()))
                })?)
            }
            (Schema::String, Plain::String(text)) => Value::String(styles::without_styles(text)),
            (Schema::Text, Plain::String(text)) => {
                Value::String(styles::to_text(text).as_encoded().into())
            }
            (Schema::Uuid, Plain::String(text)) => Value::uuid(text).ok_or_else(wrong)?,
            (Schema::List(item), Plain::List(items)) => {
                self.items(std::iter::repeat(&**item), items)?
            }
            (Schema::Tuple(schemas), Plain::Nil | Plain::Absent) if schemas.is_empty() => {
                Value::List(vec![])
            }
            (Schema::Tuple(schemas), Plain::List(items)) if schemas.len() == items.len() => {
                self.items(schemas.iter(), items)?
            }
            (Schema::Map(keys, values), _) => self.map([keys, values], plain)?.ok_or_else(wrong)?,
            (Schema::Struct(record), _) => {
                let old = if let Some(Value::List(old)) = old { Some(&old[..]) } else { None };
                Value::List(self.fields(record, plain, old)?)
            }
            (Schema::Enum { variants, .. }, _) => {
                let (name, fields) = match plain.entries() {
                    Some([(name, fields)]) => (name, fields),
                    _ => (plain, &Plain::Nil),
                };
                let name = name.as_str().ok_or_else(wrong)?;
                let index = variants.iter().position(|it| is_same_variant(&it.name, name));
                let index = index.ok_or_else(wrong)?;
                let fields = self.fields(&variants[index], fields, None);
                Value::Variant(index as u32, fields.map_err(|it| it.inside(name))?)
            }
            _ => return Err(wrong()),
        })
    }

    pub fn fields(
        &self,
        record: &Record,
        plain: &Plain,
        old: Option<&[Value]>,
    ) -> Read<Vec<Value>> {
        let old_at = |at: usize| old.and_then(|old| old.get(at));
        let entries = match &record.fields[..] {
            [only] if record.is_tuple() => {
                let kept = (*plain == Plain::Nil).then(|| left_out(only, old_at(0))).flatten();
                let value = kept.map_or_else(|| self.value(&only.schema, plain, old_at(0)), Ok);
                return Ok(vec![value?]);
            }
            _ if record.is_tuple() => match self.value(&tuple_of(record), plain, None)? {
                Value::List(values) => return Ok(values),
                _ => None,
            },
            _ if *plain == Plain::Nil => Some(&[][..]),
            _ => plain.entries(),
        };
        let not_table = || format!("must be a table of named fields, not {}", plain.describe());
        let mut given = vec![None; record.fields.len()];
        for (key, value) in entries.ok_or_else(|| Mismatch::new(not_table()))? {
            let name = key.as_str().ok_or_else(|| Mismatch::new(not_table()))?;
            let Some(at) = record.position(name) else {
                let hint = spelling::hint(name, record.fields.iter().map(|it| it.name.as_str()));
                return Err(Mismatch::new(format!("has no field `{name}`{hint}")));
            };
            given[at] = Some(value);
        }
        let is_whole = matches!(plain, Plain::Whole(_));
        let read = |(at, field): (usize, &Field)| match given[at] {
            Some(value) => {
                self.value(&field.schema, value, old_at(at)).map_err(|it| it.inside(&field.name))
            }
            None if is_whole && matches!(field.schema, Schema::Option(_)) => {
                Ok(Value::Option(None))
            }
            None => left_out(field, old_at(at)).ok_or_else(|| {
                Mismatch::new(format!("needs `{}`, which is {}", field.name, wanted(&field.schema)))
            }),
        };
        record.fields.iter().enumerate().map(read).collect()
    }

    fn items<'s>(&self, schemas: impl Iterator<Item = &'s Schema>, items: &[Plain]) -> Read {
        let read =
            |((schema, item), at)| self.value(schema, item, None).map_err(|it| it.inside(at));
        schemas.zip(items).zip(1..).map(read).collect::<Read<_>>().map(Value::List)
    }

    /// `None` if it is no map.
    fn map(&self, [keys, values]: [&Schema; 2], plain: &Plain) -> Read<Option<Value>> {
        let entry = |key: &Plain, value: &Plain| {
            let name = || key.as_str().map_or_else(|| key.describe(), String::from);
            let digits = (matches!((keys, key), (Schema::Int(_), Plain::String(_))))
                .then(|| Plain::table([(TOO_LARGE, key.clone())]));
            let read = self
                .value(keys, digits.as_ref().unwrap_or(key), None)
                .and_then(|it| Ok((it, self.value(values, value, None)?)));
            read.map_err(|it| it.inside(name()))
        };
        let pair = |item: &Plain| match item {
            Plain::List(pair) if pair.len() == 2 => entry(&pair[0], &pair[1]),
            _ => Err(Mismatch::new("must be a list of pairs".into())),
        };
        let entries: Read<_> = match plain {
            Plain::List(items) if !can_be_key(keys) => items.iter().map(pair).collect(),
            Plain::List(items) => {
                items.iter().zip(1..).map(|(it, at)| entry(&Plain::Number(at.into()), it)).collect()
            }
            Plain::Table(entries) => entries.iter().map(|(key, value)| entry(key, value)).collect(),
            _ => return Ok(None),
        };
        entries.map(|entries| Some(Value::Map(entries)))
    }
}

pub(crate) fn left_out(field: &Field, old: Option<&Value>) -> Option<Value> {
    let can_be_empty = matches!(
        field.schema,
        Schema::Bool | Schema::Option(_) | Schema::List(_) | Schema::Map(..)
    ) || field.schema == Schema::Tuple(vec![]);
    (old.cloned().or_else(|| field.default_value()))
        .or_else(|| can_be_empty.then(|| Value::zero(&field.schema)))
}

/// `None` if it is no whole number.
fn whole(plain: &Plain) -> Read<Option<i128>> {
    match plain {
        Plain::Number(number) if number.fract() != 0.0 => Ok(None),
        Plain::Number(number) if number.abs() < INEXACT as f64 => Ok(Some(*number as i128)),
        Plain::Number(_) => Err(Mismatch::new(format!(
            "is {}, and a script's whole numbers are exact only below 2^53",
            plain.describe()
        ))),
        _ => Ok(plain.get(TOO_LARGE).and_then(|digits| digits.as_str()?.parse().ok())),
    }
}

fn wanted(schema: &Schema) -> String {
    match schema {
        Schema::Bool => "true or false".into(),
        Schema::Int(_) => "a whole number".into(),
        Schema::F32 | Schema::F64 => "a finite number".into(),
        Schema::Duration => "a number of seconds, from 0 up".into(),
        Schema::Entity => "an entity or a key".into(),
        Schema::String | Schema::Text => "a string".into(),
        Schema::Tuple(items) => format!("a list of {} items", items.len()),
        Schema::Struct(_) | Schema::Map(..) => "a table".into(),
        Schema::Enum { variants, .. } => {
            format!(
                "one of {}",
                Vec::from_iter(variants.iter().map(|it| it.name.to_snake_case())).join(", ")
            )
        }
        other => format!("a {}", type_names::name(other)),
    }
}
