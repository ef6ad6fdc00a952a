//! Enums in expressions. One is compared and shown by its variant's name, and `$self.Mood.angry.at`
//! reaches into it.

use heck::ToSnakeCase;
use mudhost_model::variant_named;
use mudhost_schema::{Record, Schema, Value};

use super::expression::{Expression, Typed};

/// A component or a variant as a designer sees it: one that only wraps a value is that value.
pub fn unwrapped(fields: Expression, record: &Record) -> Typed {
    match &record.fields[..] {
        [only] if record.is_tuple() => (Expression::Field(fields.into(), 0), only.schema.clone()),
        _ => (fields, Schema::Struct(record.clone())),
    }
}

/// The fields of one variant. Its node fails if the value is another.
pub fn inside(
    value: Expression,
    variants: &[Record],
    [ty, name]: [&str; 2],
) -> Result<Typed, String> {
    let index = variant_named(variants, name, ty)?;
    Ok(unwrapped(Expression::InVariant(value.into(), index as u32), &variants[index]))
}

pub fn name_of(value: Expression, variants: &[Record]) -> Expression {
    let names = variants.iter().map(|variant| variant.name.to_snake_case());
    Expression::VariantName(value.into(), names.collect())
}

/// Readies an enum or a UUID to be compared with text. Text that it could never equal is a mistake.
pub fn against_text(value: &mut Typed, (text, schema): &mut Typed) -> Result<(), String> {
    let written = match text {
        _ if *schema != Schema::String => return Ok(()),
        Expression::Constant(Value::String(written)) => Some(written),
        _ => None,
    };
    match (&value.1, written) {
        (Schema::Enum { name, variants }, written) => {
            if let Some(written) = written {
                *written = variants[variant_named(variants, written, name)?].name.to_snake_case();
            }
            let whole = std::mem::replace(&mut value.0, Expression::Constant(Value::Bool(false)));
            *value = (name_of(whole, variants), Schema::String);
        }
        (Schema::Uuid, Some(written)) => {
            let uuid = Value::uuid(written).ok_or(format!("`{written}` is no UUID"))?;
            *text = Expression::Constant(uuid);
        }
        _ => {}
    }
    Ok(())
}
