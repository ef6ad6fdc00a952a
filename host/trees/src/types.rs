//! The types of ports and variables. They are schemas, with all numbers alike.

use std::time::Duration;

use mudhost_pack_api::Text;
use mudhost_schema::{Schema, Value};

use super::Halt;

pub use mudhost_model::type_names::{DECLARABLE, WHOLE, name, parse};

pub fn is_number(schema: &Schema) -> bool {
    matches!(schema, Schema::Int(_) | Schema::F32 | Schema::F64 | Schema::Duration)
}

pub fn is_text(schema: &Schema) -> bool {
    matches!(schema, Schema::String | Schema::Text | Schema::Uuid)
}

pub fn required(schema: &Schema) -> &Schema {
    if let Schema::Option(inner) = schema { required(inner) } else { schema }
}

/// Whether a value of one type can be given where another is wanted.
pub fn fits(given: &Schema, wanted: &Schema) -> bool {
    match (required(given), required(wanted)) {
        (Schema::List(given), Schema::List(wanted)) => fits(given, wanted),
        (a, b) => is_number(a) && is_number(b) || is_text(a) && is_text(b) || a.same_shape(b),
    }
}

pub fn number(value: &Value) -> f64 {
    value.number().unwrap_or(f64::NAN)
}

/// Makes a value that [`fits`] into exactly the type wanted. A missing one fails the node.
pub fn convert(value: Value, wanted: &Schema) -> Result<Value, Halt> {
    let out_of_range =
        |value: &Value| Halt::Fault(format!("{} is out of range for {wanted}", number(value)));
    Ok(match (value, wanted) {
        (Value::Option(None), Schema::Option(_)) => Value::Option(None),
        (Value::Option(inner), _) => convert(*inner.ok_or(Halt::Fail)?, wanted)?,
        (value, Schema::Option(inner)) => Value::Option(Some(convert(value, inner)?.into())),
        (value, Schema::Int(int)) => {
            let whole =
                if let Value::Int(whole) = value { whole } else { number(&value).round() as i128 };
            int.range()
                .contains(&whole)
                .then_some(Value::Int(whole))
                .ok_or_else(|| out_of_range(&value))?
        }
        (value, Schema::F32 | Schema::F64) => Value::Float(number(&value)),
        (value, Schema::Duration) => Value::Duration(
            Duration::try_from_secs_f64(number(&value)).map_err(|_| out_of_range(&value))?,
        ),
        (Value::String(text), Schema::Text) => {
            Value::String(Text::from(text).with_commands().as_encoded().into())
        }
        (Value::String(text), Schema::Uuid) => {
            Value::uuid(&text).ok_or_else(|| Halt::Fault("the text is no UUID".into()))?
        }
        (Value::List(items), Schema::List(item)) => {
            Value::List(items.into_iter().map(|it| convert(it, item)).collect::<Result<_, _>>()?)
        }
        (value, _) => value,
    })
}
