//! Reads and writes stored bytes by their schema alone.

use std::{fmt, time::Duration};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{Entity, Field, Int, Record, Schema};

/// A value of any [`Schema`].
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Int(i128),
    Float(f64),
    Entity(Entity),
    /// Also styled text, as it is encoded, and a UUID, in lower case with hyphens.
    String(String),
    Duration(Duration),
    Option(Option<Box<Value>>),
    /// The items of a list or tuple, or the fields of a struct.
    List(Vec<Value>),
    Map(Vec<(Value, Value)>),
    Variant(u32, Vec<Value>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Fixed,
    Postcard,
}

/// Bytes or a value that do not fit their schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed;

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("its bytes do not match its fields; derive Serialize and Deserialize for it")
    }
}

impl std::error::Error for Malformed {}

/// Items of no size take no bytes, so the input's length does not bound their number. This does,
/// for all the collections in a value together.
const MAX_EMPTY_VALUES: usize = 1 << 16;

impl Record {
    /// Where a field is that is to be read as `schema`. The error follows the type's name.
    pub fn position_as(&self, name: &str, schema: &Schema) -> Result<usize, String> {
        match self.position(name).map(|at| (at, &self.fields[at].schema)) {
            Some((at, real)) if real.same_shape(schema) => Ok(at),
            Some((_, real)) => Err(format!("has `{name}` as `{real}`, not as `{schema}`")),
            None => {
                let names: Vec<_> = self.fields.iter().map(|it| it.name.as_str()).collect();
                Err(format!("has no field `{name}`; it has {}", names.join(", ")))
            }
        }
    }

    /// How a value of this record is stored when it stands alone.
    pub fn encoding(&self) -> Encoding {
        if self.fixed_size().is_some() { Encoding::Fixed } else { Encoding::Postcard }
    }

    pub fn decode(&self, mut bytes: &[u8]) -> Result<Vec<Value>, Malformed> {
        let values = self.encoding().read_fields(self, &mut bytes, &mut 0)?;
        if bytes.is_empty() { Ok(values) } else { Err(Malformed) }
    }

    /// Appends some of a row's fields as postcard, in the order of `places`. The others are not built.
    pub fn put_fields(
        &self,
        row: &[u8],
        places: &[usize],
        out: &mut Vec<u8>,
    ) -> Result<(), Malformed> {
        let encoding = self.encoding();
        let (mut rest, mut next) = (row, 0);
        for &place in places {
            if place < next {
                (rest, next) = (row, 0);
            }
            for field in &self.fields[next..place] {
                encoding.split(&field.schema, &mut rest)?;
            }
            let schema = &self.fields[place].schema;
            match encoding {
                Encoding::Postcard => out.extend_from_slice(encoding.split(schema, &mut rest)?),
                Encoding::Fixed => {
                    Encoding::Postcard.write(schema, &encoding.read(schema, &mut rest)?, out)?
                }
            }
            next = place + 1;
        }
        Ok(())
    }

    pub fn encode(&self, values: &[Value]) -> Result<Vec<u8>, Malformed> {
        let mut out = Vec::with_capacity(64);
        self.encoding().write_fields(self, values, &mut out)?;
        Ok(out)
    }
}

impl Field {
    pub fn default_or_zero(&self) -> Value {
        self.default_value().unwrap_or_else(|| Value::zero(&self.schema))
    }

    pub fn default_value(&self) -> Option<Value> {
        Encoding::Postcard.read(&self.schema, &mut self.default.as_deref()?).ok()
    }
}

impl Encoding {
    /// How a value of this schema is stored when it stands alone.
    pub fn of(schema: &Schema) -> Self {
        if schema.fixed_size().is_some() { Self::Fixed } else { Self::Postcard }
    }

    /// Takes one value off the front of `input`.
    pub fn read(self, schema: &Schema, input: &mut &[u8]) -> Result<Value, Malformed> {
        self.read_value(schema, input, &mut 0)
    }

    /// `empty` counts towards [`MAX_EMPTY_VALUES`].
    fn read_value(
        self,
        schema: &Schema,
        input: &mut &[u8],
        empty: &mut usize,
    ) -> Result<Value, Malformed> {
        Ok(match schema {
            // As a pack reads it. The validator does not look at flags.
            Schema::Bool if self == Self::Fixed => Value::Bool(take::<u8>(input)? != 0),
            Schema::Bool => Value::Bool(take(input)?),
            Schema::Int(int) => Value::Int(self.read_int(*int, input)?),
            Schema::F32 => Value::Float(take::<f32>(input)?.into()),
            Schema::F64 => Value::Float(take(input)?),
            Schema::Entity if self == Self::Fixed => {
                Value::Entity(Entity::from_bits(u64::from_le_bytes(take(input)?)))
            }
            Schema::Entity => Value::Entity(take(input)?),
            Schema::String | Schema::Text => Value::String(take(input)?),
            Schema::Duration => Value::Duration(take(input)?),
            Schema::Uuid => Value::String(take::<Uuid>(input)?.to_string()),
            Schema::Option(inner) => Value::Option(match take(input)? {
                true => Some(Box::new(self.read_value(inner, input, empty)?)),
                false => None,
            }),
            Schema::List(item) => Value::List(read_items(schema, input, empty, |input, empty| {
                self.read_value(item, input, empty)
            })?),
            Schema::Map(key, value) => {
                Value::Map(read_items(schema, input, empty, |input, empty| {
                    Ok((self.read_value(key, input, empty)?, self.read_value(value, input, empty)?))
                })?)
            }
            Schema::Tuple(items) => Value::List(
                items
                    .iter()
                    .map(|item| self.read_value(item, input, empty))
                    .collect::<Result<_, _>>()?,
            ),
            Schema::Struct(record) => Value::List(self.read_fields(record, input, empty)?),
            Schema::Enum { variants, .. } => {
                let index: u32 = take(input)?;
                let variant = variants.get(index as usize).ok_or(Malformed)?;
                Value::Variant(index, self.read_fields(variant, input, empty)?)
            }
        })
    }

    /// Takes one value's bytes off the front of `input`, without building it where that is easy.
    pub(crate) fn split<'a>(
        self,
        schema: &Schema,
        input: &mut &'a [u8],
    ) -> Result<&'a [u8], Malformed> {
        let whole = *input;
        match (self, schema) {
            (Self::Fixed, _) => {
                *input = whole.get(schema.fixed_size().ok_or(Malformed)?..).ok_or(Malformed)?;
            }
            (_, Schema::String | Schema::Text) => _ = take::<&[u8]>(input)?,
            (_, Schema::List(item)) if matches!(**item, Schema::String | Schema::Text) => {
                (0..take::<usize>(input)?).try_for_each(|_| take::<&[u8]>(input).map(drop))?
            }
            _ => _ = self.read(schema, input)?,
        }
        Ok(&whole[..whole.len() - input.len()])
    }

    pub fn write(self, schema: &Schema, value: &Value, out: &mut Vec<u8>) -> Result<(), Malformed> {
        match (schema, value) {
            (Schema::Bool, Value::Bool(flag)) => put(flag, out),
            (Schema::Int(int), Value::Int(number)) => self.write_int(*int, *number, out),
            (Schema::F32, Value::Float(number)) => put(&(*number as f32), out),
            (Schema::F64, Value::Float(number)) => put(number, out),
            (Schema::Entity, Value::Entity(entity)) if self == Self::Fixed => {
                put(&entity.to_bits().to_le_bytes(), out)
            }
            (Schema::Entity, Value::Entity(entity)) => put(entity, out),
            (Schema::String | Schema::Text, Value::String(text)) => put(text, out),
            (Schema::Duration, Value::Duration(duration)) => put(duration, out),
            (Schema::Uuid, Value::String(text)) => {
                put(&Uuid::try_parse(text).map_err(|_| Malformed)?, out)
            }
            (Schema::Option(inner), Value::Option(value)) => {
                put(&value.is_some(), out)?;
                value.iter().try_for_each(|value| self.write(inner, value, out))
            }
            (Schema::List(item), Value::List(values)) => {
                put(&values.len(), out)?;
                values.iter().try_for_each(|value| self.write(item, value, out))
            }
            (Schema::Map(key_schema, value_schema), Value::Map(entries)) => {
                put(&entries.len(), out)?;
                entries.iter().try_for_each(|(key, value)| {
                    self.write(key_schema, key, out)?;
                    self.write(value_schema, value, out)
                })
            }
            (Schema::Tuple(items), Value::List(values)) if items.len() == values.len() => {
                items.iter().zip(values).try_for_each(|(item, value)| self.write(item, value, out))
            }
            (Schema::Struct(record), Value::List(values)) => self.write_fields(record, values, out),
            (Schema::Enum { variants, .. }, Value::Variant(index, values)) => {
                put(index, out)?;
                self.write_fields(variants.get(*index as usize).ok_or(Malformed)?, values, out)
            }
            _ => Err(Malformed),
        }
    }

    fn read_fields(
        self,
        record: &Record,
        input: &mut &[u8],
        empty: &mut usize,
    ) -> Result<Vec<Value>, Malformed> {
        let mut values = Vec::with_capacity(record.fields.len());
        for field in &record.fields {
            values.push(self.read_value(&field.schema, input, empty)?);
        }
        Ok(values)
    }

    fn write_fields(
        self,
        record: &Record,
        values: &[Value],
        out: &mut Vec<u8>,
    ) -> Result<(), Malformed> {
        if record.fields.len() != values.len() {
            return Err(Malformed);
        }
        record
            .fields
            .iter()
            .zip(values)
            .try_for_each(|(f, value)| self.write(&f.schema, value, out))
    }

    fn read_int(self, int: Int, input: &mut &[u8]) -> Result<i128, Malformed> {
        // postcard keeps single bytes as they are, and makes varints of the rest.
        let number = if self == Self::Fixed || int.bytes == 1 {
            let (bytes, rest) = input.split_at_checked(int.bytes.into()).ok_or(Malformed)?;
            *input = rest;
            int_from_le(int, bytes)
        } else if int.signed {
            take::<i64>(input)?.into()
        } else {
            take::<u64>(input)?.into()
        };
        if int.range().contains(&number) { Ok(number) } else { Err(Malformed) }
    }

    fn write_int(self, int: Int, number: i128, out: &mut Vec<u8>) -> Result<(), Malformed> {
        if !int.range().contains(&number) {
            Err(Malformed)
        } else if self == Self::Fixed || int.bytes == 1 {
            out.extend_from_slice(&number.to_le_bytes()[..int.bytes.into()]);
            Ok(())
        } else if int.signed {
            put(&(number as i64), out)
        } else {
            put(&(number as u64), out)
        }
    }
}

pub(crate) fn int_from_le(int: Int, bytes: &[u8]) -> i128 {
    let negative = int.signed && bytes.last().is_some_and(|byte| byte & 0x80 != 0);
    let mut wide = [if negative { 0xff } else { 0 }; 16];
    wide[..bytes.len()].copy_from_slice(bytes);
    i128::from_le_bytes(wide)
}

fn take<'a, T: Deserialize<'a>>(input: &mut &'a [u8]) -> Result<T, Malformed> {
    let (value, rest) = postcard::take_from_bytes(input).map_err(|_| Malformed)?;
    *input = rest;
    Ok(value)
}

/// Reads a collection's length, and then its items.
fn read_items<T>(
    collection: &Schema,
    input: &mut &[u8],
    empty: &mut usize,
    read: impl Fn(&mut &[u8], &mut usize) -> Result<T, Malformed>,
) -> Result<Vec<T>, Malformed> {
    fn size(schema: &Schema) -> usize {
        schema.parts().into_iter().map(|part| 1 + size(part)).sum()
    }
    let (length, mut items): (usize, _) = (take(input)?, Vec::new());
    let before = input.len();
    for index in 0..length {
        items.push(read(input, empty)?);
        // If the first takes no bytes, none does.
        if index == 0 && input.len() == before {
            *empty = empty.saturating_add(length.saturating_mul(size(collection)));
            if *empty > MAX_EMPTY_VALUES {
                return Err(Malformed);
            }
        }
    }
    Ok(items)
}

fn put(value: &impl Serialize, out: &mut Vec<u8>) -> Result<(), Malformed> {
    postcard::to_io(value, out).map(drop).map_err(|_| Malformed)
}

impl Value {
    /// A UUID, from any of the ways to write one.
    pub fn uuid(text: &str) -> Option<Self> {
        Some(Self::String(Uuid::try_parse(text).ok()?.to_string()))
    }

    /// A duration is its seconds.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::Float(number) => Some(*number),
            Self::Duration(time) => Some(time.as_secs_f64()),
            Self::Option(inner) => inner.as_deref()?.number(),
            _ => None,
        }
    }

    /// The emptiest value of a schema.
    pub fn zero(schema: &Schema) -> Self {
        let fields = |record: &Record| record.fields.iter().map(Field::default_or_zero).collect();
        match schema {
            Schema::Bool => Self::Bool(false),
            Schema::Int(_) => Self::Int(0),
            Schema::F32 | Schema::F64 => Self::Float(0.0),
            Schema::Entity => Self::Entity(Entity::from_bits(0)),
            Schema::String | Schema::Text => Self::String(String::new()),
            Schema::Duration => Self::Duration(Duration::ZERO),
            Schema::Uuid => Self::String(Uuid::nil().to_string()),
            Schema::Option(_) => Self::Option(None),
            Schema::List(_) => Self::List(vec![]),
            Schema::Map(..) => Self::Map(vec![]),
            Schema::Tuple(items) => Self::List(items.iter().map(Self::zero).collect()),
            Schema::Struct(record) => Self::List(fields(record)),
            Schema::Enum { variants, .. } => {
                Self::Variant(0, variants.first().map_or(vec![], fields))
            }
        }
    }

    /// Visits every entity inside, however deep.
    pub fn for_each_entity(&mut self, visit: &mut impl FnMut(&mut Entity)) {
        match self {
            Self::Entity(entity) => visit(entity),
            Self::Option(Some(inner)) => inner.for_each_entity(visit),
            Self::List(items) | Self::Variant(_, items) => {
                items.iter_mut().for_each(|item| item.for_each_entity(visit))
            }
            Self::Map(entries) => entries
                .iter_mut()
                .flat_map(|(key, value)| [key, value])
                .for_each(|it| it.for_each_entity(visit)),
            _ => {}
        }
    }
}
