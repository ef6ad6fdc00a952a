//! These types are saved with the world and cross the ABI as postcard, so their enums grow only
//! at the end and their structs do not change.

use serde::{Deserialize, Serialize};

/// The full shape of a value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Schema {
    Bool,
    Int(Int),
    F32,
    F64,
    Entity,
    String,
    /// Styled text.
    Text,
    Duration,
    Option(Box<Schema>),
    List(Box<Schema>),
    Map(Box<Schema>, Box<Schema>),
    Tuple(Vec<Schema>),
    Struct(Record),
    Enum {
        name: String,
        variants: Vec<Record>,
    },
    /// Since 1.1.
    Uuid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Int {
    pub signed: bool,
    /// 1, 2, 4 or 8.
    pub bytes: u8,
}

impl Int {
    pub fn range(self) -> std::ops::RangeInclusive<i128> {
        let bits = u32::from(self.bytes) * 8;
        if self.signed { -(1 << (bits - 1))..=(1 << (bits - 1)) - 1 } else { 0..=(1 << bits) - 1 }
    }
}

/// A struct, or one variant of an enum. Unnamed fields are called `0`, `1` and so on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub name: String,
    pub fields: Vec<Field>,
}

impl Record {
    /// An enum that stands alone, as a component does. It is stored as `struct Mood(Mood)` would be.
    pub fn of_enum(schema: Schema, default: Option<Vec<u8>>) -> Self {
        let name = schema.to_string();
        Self { name, fields: vec![Field { name: "0".into(), schema, default, rules: vec![] }] }
    }

    /// The reverse of [`Record::of_enum`].
    pub fn as_enum(&self) -> Option<&Schema> {
        match &self.fields[..] {
            [Field { schema: schema @ Schema::Enum { name, .. }, .. }]
                if self.is_tuple() && *name == self.name =>
            {
                Some(schema)
            }
            _ => None,
        }
    }

    pub fn position(&self, field: &str) -> Option<usize> {
        self.fields.iter().position(|candidate| candidate.name == field)
    }

    /// The size of every value, where all fields have a fixed one.
    pub fn fixed_size(&self) -> Option<usize> {
        self.fields.iter().map(|field| field.schema.fixed_size()).sum()
    }

    /// Whether the fields are unnamed, as in `struct Gold(u32)`.
    pub fn is_tuple(&self) -> bool {
        self.fields.first().is_some_and(|field| field.name == "0")
    }

    /// Whether values of the two have the same bytes and the same field names. The names of
    /// types, defaults and rules do not count.
    pub fn same_shape(&self, other: &Self) -> bool {
        self.matches(other, usize::eq)
    }

    fn matches(&self, other: &Self, counts: VariantCounts) -> bool {
        all_pairs(&self.fields, &other.fields, |a, b| {
            a.name == b.name && a.schema.matches(&b.schema, counts)
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    pub schema: Schema,
    /// As postcard.
    pub default: Option<Vec<u8>>,
    pub rules: Vec<Rule>,
}

/// What a field's value must satisfy. On an `Option`, a rule is about the value inside.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Rule {
    Min(f64),
    Max(f64),
    /// No greater than another field of the same struct.
    AtMost(String),
    /// In characters or items.
    MinLen(u64),
    MaxLen(u64),
    /// A setting whose value is never shown or saved.
    Secret,
    /// Data that gives another field of the same struct, and not this, gives this the same.
    Follows(String),
}

impl Schema {
    /// The size of every value, for numbers, flags, entities and structs of those.
    pub fn fixed_size(&self) -> Option<usize> {
        match self {
            Self::Bool => Some(1),
            Self::Int(int) => Some(int.bytes.into()),
            Self::F32 => Some(4),
            Self::F64 | Self::Entity => Some(8),
            Self::Struct(record) => record.fixed_size(),
            _ => None,
        }
    }

    /// See [`Record::same_shape`].
    pub fn same_shape(&self, other: &Self) -> bool {
        self.matches(other, usize::eq)
    }

    /// Whether the two differ at most in how many variants their enums end with. A value that both
    /// can hold then has the same bytes in each.
    pub fn same_but_for_last_variants(&self, other: &Self) -> bool {
        self.matches(other, |_, _| true)
    }

    /// Whether every value of this is one of `other`, with the same bytes.
    pub fn is_within(&self, other: &Self) -> bool {
        self.matches(other, usize::le)
    }

    fn matches(&self, other: &Self, counts: VariantCounts) -> bool {
        let same = |a: &Self, b: &Self| a.matches(b, counts);
        match (self, other) {
            (Self::Option(a), Self::Option(b)) | (Self::List(a), Self::List(b)) => same(a, b),
            (Self::Map(a, x), Self::Map(b, y)) => same(a, b) && same(x, y),
            (Self::Tuple(a), Self::Tuple(b)) => all_pairs(a, b, same),
            (Self::Struct(a), Self::Struct(b)) => a.matches(b, counts),
            (Self::Enum { variants: a, .. }, Self::Enum { variants: b, .. }) => {
                counts(&a.len(), &b.len())
                    && a.iter().zip(b).all(|(a, b)| a.name == b.name && a.matches(b, counts))
            }
            _ => self == other,
        }
    }

    /// Whether a value of it can name an entity.
    pub fn has_entities(&self) -> bool {
        *self == Self::Entity || self.parts().into_iter().any(Self::has_entities)
    }

    /// The schemas directly inside this one.
    pub(crate) fn parts(&self) -> Vec<&Schema> {
        match self {
            Self::Option(inner) | Self::List(inner) => vec![inner],
            Self::Map(key, value) => vec![key, value],
            Self::Tuple(items) => items.iter().collect(),
            _ => self.records().iter().flat_map(|r| &r.fields).map(|f| &f.schema).collect(),
        }
    }

    pub(crate) fn records(&self) -> &[Record] {
        match self {
            Self::Struct(record) => std::slice::from_ref(record),
            Self::Enum { variants, .. } => variants,
            _ => &[],
        }
    }
}

/// Whether two enums with these numbers of variants can match.
type VariantCounts = fn(&usize, &usize) -> bool;

fn all_pairs<T>(a: &[T], b: &[T], same: impl Fn(&T, &T) -> bool) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
}
