use std::fmt;

use crate::{Field, Record, Rule, Schema, Value, value::int_from_le};

/// A value that breaks a rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Invalid {
    /// The path to the field, such as `stats.strength`; empty for the value as a whole.
    pub field: String,
    pub problem: String,
}

impl Invalid {
    fn new(problem: impl ToString) -> Self {
        Self { field: String::new(), problem: problem.to_string() }
    }

    fn inside(mut self, parent: &str) -> Self {
        let dot = if self.field.is_empty() { "" } else { "." };
        self.field = format!("{parent}{dot}{}", self.field);
        self
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.field.as_str() {
            "" => f.write_str(&self.problem),
            field => write!(f, "field `{field}` {}", self.problem),
        }
    }
}

impl std::error::Error for Invalid {}

/// Checks stored bytes against a record's rules. Every float must also be finite.
#[derive(Clone, Debug)]
pub struct Validator {
    record: Record,
    plan: Plan,
}

#[derive(Clone, Debug)]
enum Plan {
    NothingToCheck,
    /// Batches write many such rows, so they are checked without being decoded.
    Fixed {
        size: usize,
        bounds: Vec<Bounds>,
    },
    Decode,
}

#[derive(Clone, Debug)]
struct Bounds {
    number: Number,
    min: f64,
    max: f64,
    at_most: Vec<Number>,
}

#[derive(Clone, Debug)]
struct Number {
    offset: usize,
    schema: Schema,
}

impl Number {
    #[inline]
    fn read(&self, row: &[u8]) -> f64 {
        let bytes = &row[self.offset..];
        match self.schema {
            Schema::F32 => bytes.first_chunk().map_or(f64::NAN, |b| f32::from_le_bytes(*b).into()),
            Schema::F64 => bytes.first_chunk().map_or(f64::NAN, |b| f64::from_le_bytes(*b)),
            Schema::Int(int) => int_from_le(int, &bytes[..int.bytes.into()]) as f64,
            _ => f64::NAN,
        }
    }
}

impl Validator {
    pub fn new(record: &Record) -> Self {
        let plan = if let Some(size) = record.fixed_size() {
            let mut bounds = Vec::new();
            collect_bounds(record, 0, &mut bounds);
            Plan::Fixed { size, bounds }
        } else if can_be_invalid(&Schema::Struct(record.clone())) {
            Plan::Decode
        } else {
            Plan::NothingToCheck
        };
        Self { record: record.clone(), plan }
    }

    #[inline]
    pub fn check(&self, bytes: &[u8]) -> Result<(), Invalid> {
        let passes = match &self.plan {
            Plan::NothingToCheck => true,
            Plan::Fixed { size, bounds } => {
                bytes.len() == *size && bounds.iter().all(|bounds| bounds.hold(bytes))
            }
            Plan::Decode => false,
        };
        if passes { Ok(()) } else { self.check_decoded(bytes) }
    }

    /// Whether rows of a fixed size, end to end, are all valid. It goes a field at a time, so that
    /// each loop is of one kind of number.
    pub fn all_pass(&self, rows: &[u8]) -> bool {
        let Plan::Fixed { size: size @ 1.., bounds } = &self.plan else { return false };
        let are_words_finite =
            !bounds.is_empty() && size.is_multiple_of(4) && has_no_infinity(rows);
        let each = || rows.chunks_exact(*size);
        let float = |row: &[u8], number: &Number| {
            row[number.offset..].first_chunk().map_or(f32::NAN, |it| f32::from_le_bytes(*it))
        };
        let all_hold = |bounds @ Bounds { number, min, max, at_most }: &Bounds| match &at_most[..] {
            [] if are_words_finite && number.offset.is_multiple_of(4) && bounds.is_open() => true,
            [] if number.schema == Schema::F32 => {
                each().all(|row| (*min..=*max).contains(&float(row, number).into()))
            }
            [other] if number.schema == Schema::F32 && other.schema == Schema::F32 => {
                each().all(|row| {
                    let value = float(row, number);
                    (*min..=*max).contains(&value.into()) && value <= float(row, other)
                })
            }
            _ => each().all(|row| bounds.hold(row)),
        };
        rows.len().is_multiple_of(*size) && bounds.iter().all(all_hold)
    }

    fn check_decoded(&self, bytes: &[u8]) -> Result<(), Invalid> {
        check_record(&self.record, &self.record.decode(bytes).map_err(Invalid::new)?)
    }
}

/// Whether no aligned float of either size can be infinite or NaN. It takes every word for one, which
/// is vectorised, so a false answer proves nothing.
fn has_no_infinity(bytes: &[u8]) -> bool {
    const EXPONENT: u32 = f32::INFINITY.to_bits();
    // One more than a full exponent carries into the sign.
    let carries = |word: &[u8; 4]| (u32::from_le_bytes(*word) & EXPONENT) + (1 << 23);
    bytes.as_chunks().0.iter().map(carries).fold(0, |all, word| all | word) >> 31 == 0
}

impl Bounds {
    /// Whether it asks only that a float be finite.
    fn is_open(&self) -> bool {
        matches!(self.number.schema, Schema::F32 | Schema::F64)
            && (self.min, self.max) == (f64::MIN, f64::MAX)
    }

    #[inline]
    fn hold(&self, row: &[u8]) -> bool {
        let number = self.number.read(row);
        (self.min..=self.max).contains(&number)
            && self.at_most.iter().all(|other| number <= other.read(row))
    }
}

fn collect_bounds(record: &Record, start: usize, all: &mut Vec<Bounds>) {
    let number = |index: usize| {
        let before = record.fields[..index].iter().filter_map(|field| field.schema.fixed_size());
        Number {
            offset: start + before.sum::<usize>(),
            schema: record.fields[index].schema.clone(),
        }
    };
    // Rules say nothing of a flag or an entity.
    let is_number = |index: &usize| {
        matches!(record.fields[*index].schema, Schema::Int(_) | Schema::F32 | Schema::F64)
    };
    for (index, field) in record.fields.iter().enumerate() {
        if let Schema::Struct(inner) = &field.schema {
            collect_bounds(inner, number(index).offset, all);
        } else if is_number(&index) && (!field.rules.is_empty() || can_be_invalid(&field.schema)) {
            let mut bounds =
                Bounds { number: number(index), min: f64::MIN, max: f64::MAX, at_most: vec![] };
            for rule in &field.rules {
                match rule {
                    Rule::Min(min) => bounds.min = bounds.min.max(*min),
                    Rule::Max(max) => bounds.max = bounds.max.min(*max),
                    Rule::AtMost(other) => {
                        bounds.at_most.extend(record.position(other).filter(is_number).map(number))
                    }
                    Rule::MinLen(_) | Rule::MaxLen(_) | Rule::Secret | Rule::Follows(_) => {}
                }
            }
            all.push(bounds);
        }
    }
}

fn can_be_invalid(schema: &Schema) -> bool {
    matches!(schema, Schema::F32 | Schema::F64)
        || schema.records().iter().flat_map(|r| &r.fields).any(|field| !field.rules.is_empty())
        || schema.parts().into_iter().any(can_be_invalid)
}

fn check_record(record: &Record, values: &[Value]) -> Result<(), Invalid> {
    record.fields.iter().zip(values).try_for_each(|(field, value)| {
        check_value(&field.schema, value)
            .and_then(|()| check_rules(field, value, |name| Some(&values[record.position(name)?])))
            .map_err(|it| if record.as_enum().is_some() { it } else { it.inside(&field.name) })
    })
}

fn check_value(schema: &Schema, value: &Value) -> Result<(), Invalid> {
    let item = |index: usize, schema, value| {
        check_value(schema, value).map_err(|invalid| invalid.inside(&index.to_string()))
    };
    match (schema, value) {
        (_, Value::Float(number)) if !number.is_finite() => {
            Err(Invalid::new(format!("must be a finite number, not {number}")))
        }
        (Schema::Option(inner), Value::Option(Some(value))) => check_value(inner, value),
        (Schema::List(inner), Value::List(values)) => {
            values.iter().enumerate().try_for_each(|(index, value)| item(index, inner, value))
        }
        (Schema::Tuple(schemas), Value::List(values)) => (schemas.iter().zip(values).enumerate())
            .try_for_each(|(index, (schema, value))| item(index, schema, value)),
        (Schema::Map(keys, values), Value::Map(entries)) => {
            entries.iter().enumerate().try_for_each(|(index, (key, value))| {
                item(index, keys, key).and_then(|()| item(index, values, value))
            })
        }
        (Schema::Struct(record), Value::List(values)) => check_record(record, values),
        (Schema::Enum { variants, .. }, Value::Variant(index, values)) => {
            check_record(&variants[*index as usize], values)
        }
        _ => Ok(()),
    }
}

fn check_rules<'a>(
    field: &Field,
    value: &Value,
    sibling: impl Fn(&str) -> Option<&'a Value>,
) -> Result<(), Invalid> {
    // An f32 is shown at its own precision: 0.1, not 0.10000000149.
    let show = |number: f64| match field.schema {
        Schema::F32 => (number as f32).to_string(),
        _ => number.to_string(),
    };
    for rule in &field.rules {
        let problem = match (rule, value.number(), length(value)) {
            (Rule::Min(min), Some(number), _) if number < *min => {
                format!("must be at least {}, not {}", show(*min), show(number))
            }
            (Rule::Max(max), Some(number), _) if number > *max => {
                format!("must be at most {}, not {}", show(*max), show(number))
            }
            (Rule::AtMost(other), Some(number), _) => {
                match sibling(other).and_then(Value::number) {
                    Some(max) if number > max => {
                        format!("must be at most `{other}` ({}), not {}", show(max), show(number))
                    }
                    _ => continue,
                }
            }
            (Rule::MinLen(1), _, Some(0)) => "must not be empty".into(),
            (Rule::MinLen(min), _, Some(len)) if len < *min => {
                format!("must have a length of at least {min}, not {len}")
            }
            (Rule::MaxLen(max), _, Some(len)) if len > *max => {
                format!("must have a length of at most {max}, not {len}")
            }
            _ => continue,
        };
        let secret = field.rules.contains(&Rule::Secret);
        let without_value = problem.split_once(", not ").filter(|_| secret);
        return Err(Invalid::new(without_value.map_or(problem.as_str(), |(rule, _)| rule)));
    }
    Ok(())
}

fn length(value: &Value) -> Option<u64> {
    match value {
        Value::String(text) => Some(text.chars().count() as u64),
        Value::List(items) => Some(items.len() as u64),
        Value::Map(entries) => Some(entries.len() as u64),
        Value::Option(inner) => length(inner.as_deref()?),
        _ => None,
    }
}
