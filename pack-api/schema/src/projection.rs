//! Moves values between two shapes of one type, by field name.

use std::fmt;

use crate::{Encoding, Field, Malformed, Record, Schema};

/// One way in which a record's top-level fields differ from an earlier record's.
#[derive(Clone, Debug, PartialEq)]
pub enum Difference {
    Added(Field),
    Removed(Field),
    Changed { old: Field, new: Field },
}

impl Difference {
    pub fn between(old: &Record, new: &Record) -> Vec<Self> {
        let kept = old.fields.iter().filter_map(|field| match new.position(&field.name) {
            None => Some(Self::Removed(field.clone())),
            Some(index) if new.fields[index].schema.same_shape(&field.schema) => None,
            Some(index) => {
                Some(Self::Changed { old: field.clone(), new: new.fields[index].clone() })
            }
        });
        let added = new.fields.iter().filter(|field| old.position(&field.name).is_none());
        kept.chain(added.cloned().map(Self::Added)).collect()
    }

    /// Whether old values can be read in the new shape with nothing lost or made up.
    pub fn is_harmless(&self) -> bool {
        matches!(self, Self::Added(field) if field.default.is_some())
    }

    /// Whether stored values can be carried over. One that has a variant which is gone is found
    /// only as it is converted.
    pub fn needs_no_migration(&self) -> bool {
        match self {
            Self::Changed { old, new } => old.schema.same_but_for_last_variants(&new.schema),
            other => other.is_harmless(),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Added(new) if new.default.is_some() => {
                write!(f, "+ {}: {}", new.name, new.schema)
            }
            Self::Added(new) => write!(
                f,
                "+ {}: {} (has no default; with #[data(default)] it needs no migration)",
                new.name, new.schema
            ),
            Self::Removed(old) => write!(f, "- {}: {}", old.name, old.schema),
            Self::Changed { old, new }
                if old.name == "0"
                    && matches!(old.schema, Schema::Enum { .. })
                    && old.schema.to_string() == new.schema.to_string() =>
            {
                write!(f, "~ the variants of {} have changed", old.schema)
            }
            Self::Changed { old, new } if old.schema.to_string() == new.schema.to_string() => {
                write!(f, "~ {}: {} has changed inside", old.name, old.schema)
            }
            Self::Changed { old, new } => {
                write!(f, "~ {}: {} is now {}", old.name, old.schema, new.schema)
            }
        }
    }
}

/// A prepared conversion from one shape to another.
#[derive(Clone, Debug)]
pub struct Projection {
    from: Layout,
    to: Layout,
    /// For each field of `to`.
    sources: Vec<Source>,
}

#[derive(Clone, Debug)]
struct Layout {
    encoding: Encoding,
    fields: Vec<Schema>,
}

#[derive(Clone, Debug)]
enum Source {
    Field(usize),
    /// A field that has lost variants.
    Narrowed(usize),
    Default(Vec<u8>),
}

impl Layout {
    fn of(record: &Record) -> Self {
        let fields = record.fields.iter().map(|field| field.schema.clone()).collect();
        Self { encoding: record.encoding(), fields }
    }

    fn split<'a>(&self, mut bytes: &'a [u8]) -> Result<Vec<&'a [u8]>, Malformed> {
        self.fields.iter().map(|schema| self.encoding.split(schema, &mut bytes)).collect()
    }
}

impl Projection {
    /// Fails with the fields that changed their type, or are new and have no default. Fields
    /// that `to` lacks are left out.
    pub fn new(from: &Record, to: &Record) -> Result<Self, Vec<Difference>> {
        let mut obstacles = Difference::between(from, to);
        obstacles.retain(|d| !d.needs_no_migration() && !matches!(d, Difference::Removed(_)));
        if !obstacles.is_empty() {
            return Err(obstacles);
        }
        let source = |field: &Field| {
            if let Some(index) = from.position(&field.name) {
                let fits = from.fields[index].schema.is_within(&field.schema);
                return Some(if fits { Source::Field(index) } else { Source::Narrowed(index) });
            }
            let mut bytes = Vec::new();
            to.encoding().write(&field.schema, &field.default_value()?, &mut bytes).ok()?;
            Some(Source::Default(bytes))
        };
        let sources = (to.fields.iter())
            .map(|field| source(field).ok_or_else(|| vec![Difference::Added(field.clone())]))
            .collect::<Result<_, _>>()?;
        Ok(Self { from: Layout::of(from), to: Layout::of(to), sources })
    }

    /// Whether it fails for values that have a variant which the target lacks.
    pub fn loses_variants(&self) -> bool {
        self.sources.iter().any(|source| matches!(source, Source::Narrowed(_)))
    }

    /// Appends the converted value to `out`. Fields that the source lacks come from `existing`,
    /// a value already in the target shape, or else from their defaults.
    pub fn apply(
        &self,
        bytes: &[u8],
        existing: Option<&[u8]>,
        out: &mut Vec<u8>,
    ) -> Result<(), Malformed> {
        let given = self.from.split(bytes)?;
        let existing = existing.map(|bytes| self.to.split(bytes)).transpose()?;
        for (position, source) in self.sources.iter().enumerate() {
            match (source, &existing) {
                (Source::Field(index), _) if self.from.encoding == self.to.encoding => {
                    out.extend_from_slice(given[*index]);
                }
                (Source::Field(index) | Source::Narrowed(index), _) => {
                    let schema = &self.to.fields[position];
                    let value = self.from.encoding.read(schema, &mut { given[*index] })?;
                    self.to.encoding.write(schema, &value, out)?;
                }
                (Source::Default(_), Some(existing)) => out.extend_from_slice(existing[position]),
                (Source::Default(default), None) => out.extend_from_slice(default),
            }
        }
        Ok(())
    }
}
