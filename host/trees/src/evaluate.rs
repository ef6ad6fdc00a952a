//! Works out expressions that have been type-checked.

use std::cmp::Ordering;

use mudhost_confined::CheckedGame;
use mudhost_pack_api::{Entity, Text};
use mudhost_schema::{Schema, Value};

use super::{
    Halt,
    expression::{Expression, Operator},
    types::{convert, number},
};

const MAX_TEXT_BYTES: usize = 1 << 16;

pub fn entity(value: &Value) -> Entity {
    if let Value::Entity(entity) = value { *entity } else { Entity::from_bits(0) }
}

pub fn text(value: &Value) -> &str {
    if let Value::String(text) = value { text } else { "" }
}

fn entries(value: Value) -> Vec<(Value, Value)> {
    if let Value::Map(entries) = value { entries } else { vec![] }
}

/// About how many bytes it takes to copy.
fn size(value: &Value) -> usize {
    let inside = match value {
        Value::String(text) => text.len(),
        Value::Option(inner) => inner.as_deref().map_or(0, size),
        Value::List(items) | Value::Variant(_, items) => items.iter().map(size).sum(),
        Value::Map(entries) => entries.iter().map(|(key, value)| size(key) + size(value)).sum(),
        _ => 0,
    };
    inside + size_of::<u128>()
}

impl Expression {
    /// Something missing, such as a component, is a failure and not a fault.
    pub(crate) fn evaluate(&self, game: &CheckedGame, variables: &[Value]) -> Result<Value, Halt> {
        let value = match self {
            // A long sum is hundreds deep, and `work_out` takes much of an unoptimised stack.
            Self::Operation(operator, operands) => {
                operate(*operator, operands, |it| it.evaluate(game, variables))
            }
            _ => self.work_out(game, variables),
        };
        value.inspect(|value| game.count_data(size(value)))
    }

    fn work_out(&self, game: &CheckedGame, variables: &[Value]) -> Result<Value, Halt> {
        let (value, types) = (|inner: &Self| inner.evaluate(game, variables), &game.registry.types);
        Ok(match self {
            Self::Constant(constant) => constant.clone(),
            Self::Key(key) => {
                Value::Entity(game.find(game.current_world(), key).ok_or(Halt::Fail)?)
            }
            Self::Variable(variable) => variables[*variable].clone(),
            Self::Field(inner, index) => match value(inner)? {
                Value::List(mut fields) if *index < fields.len() => fields.swap_remove(*index),
                _ => return Err(Halt::Fail),
            },
            Self::Component(inner, ty) => {
                Value::List(game.read(&types[*ty], entity(&value(inner)?))?.ok_or(Halt::Fail)?)
            }
            Self::Resource(ty) => Value::List(game.read_resource(&types[*ty])?),
            Self::Linked(inner, ty, inward) => {
                let linked = game.linked(&types[*ty], entity(&value(inner)?), *inward)?;
                Value::List(linked.into_iter().map(Value::Entity).collect())
            }
            Self::Link(ends, ty) => {
                let ends = [entity(&value(&ends[0])?), entity(&value(&ends[1])?)];
                Value::List(game.read_link(&types[*ty], ends)?.ok_or(Halt::Fail)?)
            }
            Self::Entry(parts) => {
                let key = value(&parts[1])?;
                entries(value(&parts[0])?).into_iter().find(|it| it.0 == key).ok_or(Halt::Fail)?.1
            }
            Self::Keys(map) => {
                Value::List(entries(value(map)?).into_iter().map(|it| it.0).collect())
            }
            Self::Variant(index, fields) => {
                Value::Variant(*index, fields.iter().map(value).collect::<Result<_, _>>()?)
            }
            Self::InVariant(inner, wanted) => match value(inner)? {
                Value::Variant(index, fields) if index == *wanted => Value::List(fields),
                _ => return Err(Halt::Fail),
            },
            Self::VariantName(inner, names) => match value(inner)? {
                Value::Variant(index, _) => Value::String(names[index as usize].clone()),
                _ => return Err(Halt::Fail),
            },
            Self::Convert(inner, schema) => convert(value(inner)?, schema)?,
            Self::Plain(inner) => Value::String(
                Text::from_encoded(text(&convert(value(inner)?, &Schema::String)?).into())
                    .to_string(),
            ),
            Self::Operation(..) => self.evaluate(game, variables)?,
        })
    }
}

fn operate(
    operator: Operator,
    operands: &[Expression],
    value: impl Fn(&Expression) -> Result<Value, Halt>,
) -> Result<Value, Halt> {
    match (operator, operands) {
        (Operator::Has, [inner]) => match value(inner) {
            Err(halt @ (Halt::Fault(_) | Halt::Denied(_))) => Err(halt),
            found => Ok(Value::Bool(found.is_ok())),
        },
        (Operator::Join, parts) => join(parts.iter().map(value)),
        (Operator::And | Operator::Or, [a, b]) => match value(a)? {
            Value::Bool(settled) if settled == (operator == Operator::Or) => {
                Ok(Value::Bool(settled))
            }
            _ => value(b),
        },
        (_, [a, b]) => binary(operator, &value(a)?, &value(b)?),
        _ => unary(operator, value(&operands[0])?),
    }
}

fn unary(operator: Operator, operand: Value) -> Result<Value, Halt> {
    let exact = match (operator, operand) {
        (_, Value::Bool(flag)) => return Ok(Value::Bool(!flag)),
        (_, Value::List(items)) => items.len() as i128,
        (_, Value::Map(entries)) => entries.len() as i128,
        (_, Value::Int(exact)) => exact,
        (Operator::Floor, other) => number(&other).floor() as i128,
        (_, other) => number(&other).round() as i128,
    };
    whole(exact).ok_or_else(too_large)
}

fn join(parts: impl Iterator<Item = Result<Value, Halt>>) -> Result<Value, Halt> {
    let mut joined = String::new();
    for part in parts {
        match part? {
            Value::String(words) => joined += &words,
            Value::Bool(flag) => joined += if flag { "yes" } else { "no" },
            Value::Int(whole) => joined += &whole.to_string(),
            Value::Float(round) if round.fract() == 0.0 => joined += &round.to_string(),
            // Players have no use for more decimals than two.
            other => joined += &((number(&other) * 100.0).round() / 100.0).to_string(),
        }
        if joined.len() > MAX_TEXT_BYTES {
            return Err(Halt::Fault(format!("the text is longer than {MAX_TEXT_BYTES} bytes")));
        }
    }
    Ok(Value::String(joined))
}

fn binary(operator: Operator, a: &Value, b: &Value) -> Result<Value, Halt> {
    use Operator::*;
    let (x, y) = (number(a), number(b));
    // A float cannot tell large whole numbers apart.
    let order = match (a, b) {
        (Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
        _ => x.partial_cmp(&y),
    };
    let is = |test: fn(Ordering) -> bool| order.is_some_and(test);
    let result = match operator {
        Equal => return Ok(Value::Bool(a == b || is(Ordering::is_eq))),
        Unequal => return Ok(Value::Bool(a != b && !is(Ordering::is_eq))),
        Less => return Ok(Value::Bool(is(Ordering::is_lt))),
        AtMost => return Ok(Value::Bool(is(Ordering::is_le))),
        Greater => return Ok(Value::Bool(is(Ordering::is_gt))),
        AtLeast => return Ok(Value::Bool(is(Ordering::is_ge))),
        Divide | Remainder if y == 0.0 => return Err(Halt::Fault("it divides by zero".into())),
        _ if let (Value::Int(a), Value::Int(b), false) = (a, b, operator == Divide) => {
            match operator {
                Add => a.checked_add(*b),
                Subtract => a.checked_sub(*b),
                Multiply => a.checked_mul(*b),
                Remainder => a.checked_rem_euclid(*b),
                Min => Some(*a.min(b)),
                _ => Some(*a.max(b)),
            }
            .and_then(whole)
        }
        _ => Some(match operator {
            Add => x + y,
            Subtract => x - y,
            Multiply => x * y,
            Divide => x / y,
            Remainder => x.rem_euclid(y),
            Min => x.min(y),
            _ => x.max(y),
        })
        .filter(|result| result.is_finite())
        .map(Value::Float),
    };
    result.ok_or_else(too_large)
}

/// A result must fit the type that it was checked as, since ports of that type do not convert it.
fn whole(number: i128) -> Option<Value> {
    i64::try_from(number).is_ok().then_some(Value::Int(number))
}

fn too_large() -> Halt {
    Halt::Fault("a number has grown too large".into())
}
