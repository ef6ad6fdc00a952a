//! A script's values, apart from any interpreter.

use std::cmp::Ordering;

use mudhost_pack_api::Entity;
use serde::{Deserialize, Serialize};

/// Waiting scripts are saved with these, so it grows only at the end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Plain {
    #[default]
    Nil,
    /// `none`, for where a table cannot hold `nil`.
    Absent,
    Bool(bool),
    Number(f64),
    String(String),
    Entity(Entity),
    /// A table with the keys from 1 up, or with none.
    List(Vec<Plain>),
    Table(Vec<(Plain, Plain)>),
    /// A table that began with all of a struct's fields, so that one which it lacks is `nil`.
    Whole(Vec<(Plain, Plain)>),
    Function,
}

impl Plain {
    pub fn table<const N: usize>(fields: [(&str, Plain); N]) -> Self {
        Self::Table(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    pub fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    /// Of a table that is no list.
    pub fn entries(&self) -> Option<&[(Plain, Plain)]> {
        match self {
            Self::Table(entries) | Self::Whole(entries) => Some(entries),
            Self::List(items) if items.is_empty() => Some(&[]),
            _ => None,
        }
    }

    pub fn get(&self, name: &str) -> Option<&Plain> {
        self.entries()?.iter().find(|(key, _)| key.as_str() == Some(name)).map(|(_, value)| value)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// For a message that says what was given.
    pub fn describe(&self) -> String {
        match self {
            Self::Nil => "nil".into(),
            Self::Absent => "none".into(),
            Self::Bool(flag) => flag.to_string(),
            Self::Number(number) => format!("{number:?}").trim_end_matches(".0").into(),
            Self::String(text) if text.len() > 40 => "a long string".into(),
            Self::String(text) => format!("{text:?}"),
            Self::Entity(_) => "an entity".into(),
            Self::List(items) if !items.is_empty() => "a list".into(),
            Self::List(_) | Self::Table(_) | Self::Whole(_) => "a table".into(),
            Self::Function => "a function".into(),
        }
    }

    pub fn for_each_entity(&self, visit: &mut impl FnMut(Entity)) {
        match self {
            Self::Entity(entity) => visit(*entity),
            Self::List(items) => items.iter().for_each(|it| it.for_each_entity(visit)),
            Self::Table(entries) | Self::Whole(entries) => {
                entries.iter().flat_map(|(a, b)| [a, b]).for_each(|it| it.for_each_entity(visit))
            }
            _ => {}
        }
    }

    /// The order of a table's keys: numbers, strings, entities, and then flags.
    pub fn order(&self, other: &Self) -> Ordering {
        let sort = |key: &Self| match key {
            Self::Number(_) => 0,
            Self::String(_) => 1,
            Self::Entity(_) => 2,
            Self::Bool(flag) => 3 + u8::from(*flag),
            _ => 5,
        };
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a.total_cmp(b),
            (Self::String(a), Self::String(b)) => a.cmp(b),
            (Self::Entity(a), Self::Entity(b)) => a.cmp(b),
            _ => sort(self).cmp(&sort(other)),
        }
    }
}

macro_rules! from {
    ($($ty:ty => $make:expr,)*) => {$(
        impl From<$ty> for Plain {
            fn from(value: $ty) -> Self {
                $make(value)
            }
        }
    )*};
}

from! {
    () => |()| Self::Nil,
    bool => Self::Bool,
    f64 => Self::Number,
    String => Self::String,
    &str => |text| Self::String(String::from(text)),
    Entity => Self::Entity,
}

impl<T: Into<Plain>> From<Option<T>> for Plain {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}
