use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    time::Duration,
};

use mudhost_schema::{Entity, Int, Schema};
use mudhost_text::Text;
use serde::{Serialize, de::DeserializeOwned};
use uuid::Uuid;

/// A type that the host can describe, and so store, check, migrate and fill from data files.
///
/// Derive it, beside serde's two traits, for structs and enums used inside other types. The
/// derives of the kinds, such as [`Component`](crate::Component), include it.
///
/// A field can be a `bool`, an integer of up to 64 bits, a float, a `String`, [`Text`],
/// [`Entity`], `Duration`, [`Uuid`], another `Data` type, or an `Option`, `Vec`, `VecDeque`,
/// `BTreeSet`, `BTreeMap`, pair or triple of those. A struct of only flags, numbers and entities is
/// the quickest to query.
///
/// | `#[data(...)]` on a field | Meaning |
/// |---|---|
/// | `default`, `default = EXPR` | The value in data files that leave it out, and in rows saved before the field existed. Options and collections default to empty. |
/// | `min = N`, `max = N` | Bounds of a number. Floats must always be finite. |
/// | `at_most = "other"` | No greater than another field. |
/// | `follows = "other"` | An entry in a data file that gives the other field, and not this one, gives this the same. |
/// | `not_empty`, `min_len = N`, `max_len = N` | Bounds of a string's or collection's length. |
/// | `has = Room` | The entities or keys that data files, trees and the config put here should have that component. On an event, a tree `for` something without it can never run. The game warns of a breach, and `mudhost check` fails. |
/// | `asset` | Likewise, the text should be the path of a file in `assets/`. |
/// | `one_of("quest.stages.name", "done")` | Likewise, in a node: the text should be `done`, or the `name` of one of the `stages` in the component that the field `quest` `has`. |
/// | `builders(...)` | What builders and their trees may put here: `any`, `near`, `harmed`, `present`, `own`, `effect`, `place = Room` or `max = N`. On an event, `anywhere` lets a tree for this field run outside its zone. The manual's page on authority explains each. |
/// | `coins` | The number counts against a zone's budget of coins. |
/// | `secret` | A setting whose value never appears in a message. |
///
/// | `#[data(...)]` on a type | Meaning |
/// |---|---|
/// | `default` | Every field takes its default from the type's `Default`. |
/// | `version = N` | 1 unless given. Raise it for a change that needs [`Migrations`](crate::Migrations). |
/// | `name = "Old"` | The name that the host knows, so that the Rust type can be renamed freely. |
/// | `pack = "name"` | The owning pack. Unless given it is the package's name, and for a types crate, `NAME` from `NAME-types` or `mudhost-NAME-types`. |
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// #[derive(Data, Serialize, Deserialize)]
/// enum Bait { Worm, Fly { color: String } }
///
/// #[derive(Component, Serialize, Deserialize)]
/// struct Rod {
///     #[data(default = 10, min = 1, max = 100)]
///     strength: u32,
///     bait: Option<Bait>,
/// }
/// ```
///
/// What cannot be described does not compile:
///
/// ```compile_fail,E0277
/// # use mudhost_pack_api::prelude::*;
/// #[derive(Component, Serialize, Deserialize)]
/// struct Catch { weights: std::collections::HashMap<String, f32> }
/// ```
#[diagnostic::on_unimplemented(
    message = "the host cannot describe `{Self}`",
    note = "derive `Data` for a type of your own; use `BTreeMap` for `HashMap`, and `u32` or `u64` for `usize`"
)]
pub trait Data: Serialize + DeserializeOwned + 'static {
    #[doc(hidden)]
    const FIXED_SIZE: Option<usize> = None;

    #[doc(hidden)]
    fn schema() -> Schema;

    #[doc(hidden)]
    fn empty() -> Option<Self> {
        None
    }

    #[doc(hidden)]
    fn write_fixed(&self, _out: &mut &mut [u8]) {
        unreachable!("only types of a fixed size have a fixed layout")
    }

    #[doc(hidden)]
    fn read_fixed(_bytes: &mut &[u8]) -> Self {
        unreachable!("only types of a fixed size have a fixed layout")
    }
}

/// Appends a value's stored form.
#[inline]
pub fn encode<T: Data>(value: &T, out: &mut Vec<u8>) {
    if let Some(size) = T::FIXED_SIZE {
        let start = out.len();
        out.resize(start + size, 0);
        value.write_fixed(&mut &mut out[start..]);
    } else {
        postcard::to_io(value, out).expect("a Data type serialises");
    }
}

/// Reads a value that the host has checked against its schema.
#[inline]
pub fn decode<T: Data>(mut bytes: &[u8]) -> T {
    if T::FIXED_SIZE.is_some() {
        return T::read_fixed(&mut bytes);
    }
    postcard::from_bytes(bytes).unwrap_or_else(|error| {
        panic!("cannot read a {}: {error}", std::any::type_name::<T>());
    })
}

pub(crate) fn encoded<T: Data>(value: &T) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(T::FIXED_SIZE.unwrap_or(512));
    encode(value, &mut bytes);
    bytes
}

macro_rules! fixed {
    ($ty:ty, $size:expr, $schema:expr, $to_bytes:expr, $from_bytes:expr) => {
        impl Data for $ty {
            const FIXED_SIZE: Option<usize> = Some($size);

            fn schema() -> Schema {
                $schema
            }

            #[inline]
            fn write_fixed(&self, out: &mut &mut [u8]) {
                let (head, rest) = std::mem::take(out).split_first_chunk_mut().expect("room");
                (*head, *out) = ($to_bytes(*self), rest);
            }

            #[inline]
            fn read_fixed(bytes: &mut &[u8]) -> Self {
                let (head, rest) = bytes.split_first_chunk().expect("a whole row");
                *bytes = rest;
                $from_bytes(*head)
            }
        }
    };
}

macro_rules! numbers {
    ($($ty:ty => $schema:expr),*) => {$(
        fixed!($ty, size_of::<$ty>(), $schema, <$ty>::to_le_bytes, <$ty>::from_le_bytes);

        impl derive_support::Number for $ty {
            fn nearest(bound: f64) -> f64 {
                bound as $ty as f64
            }
        }
    )*};
    ($($ty:ty),*) => {
        numbers!($($ty => Schema::Int(Int { signed: <$ty>::MIN != 0, bytes: size_of::<$ty>() as u8 })),*);
    };
}

numbers!(u8, u16, u32, u64, i8, i16, i32, i64);
numbers!(f32 => Schema::F32, f64 => Schema::F64);
fixed!(bool, 1, Schema::Bool, |flag| [u8::from(flag)], |[byte]: [u8; 1]| byte != 0);
fixed!(Entity, 8, Schema::Entity, |entity: Entity| entity.to_bits().to_le_bytes(), |bytes| {
    Entity::from_bits(u64::from_le_bytes(bytes))
});

macro_rules! variable {
    ($([$($generics:tt)*] $ty:ty => $schema:expr $(, $empty:expr)?;)*) => {$(
        impl<$($generics)*> Data for $ty {
            fn schema() -> Schema {
                $schema
            }

            $(fn empty() -> Option<Self> {
                Some($empty)
            })?
        }
    )*};
}

variable! {
    [] String => Schema::String;
    [] Text => Schema::Text;
    [] Duration => Schema::Duration;
    [] Uuid => Schema::Uuid;
    [] () => Schema::Tuple(vec![]);
    [A: Data, B: Data] (A, B) => Schema::Tuple(vec![A::schema(), B::schema()]);
    [A: Data, B: Data, C: Data] (A, B, C) => Schema::Tuple(vec![A::schema(), B::schema(), C::schema()]);
    [T: Data] Option<T> => Schema::Option(T::schema().into()), None;
    [T: Data] Vec<T> => Schema::List(T::schema().into()), Vec::new();
    [T: Data] VecDeque<T> => Schema::List(T::schema().into()), VecDeque::new();
    [T: Data + Ord] BTreeSet<T> => Schema::List(T::schema().into()), BTreeSet::new();
    [K: Data + Ord, V: Data] BTreeMap<K, V> => Schema::Map(K::schema().into(), V::schema().into()), BTreeMap::new();
}

#[allow(missing_docs)]
pub mod derive_support {
    use mudhost_schema::{Field, Record, Rule};

    use super::*;

    pub const fn total_size(sizes: &[Option<usize>]) -> Option<usize> {
        match sizes {
            [] => Some(0),
            [Some(size), rest @ ..] => match total_size(rest) {
                Some(others) => Some(*size + others),
                None => None,
            },
            [None, ..] => None,
        }
    }

    pub fn field<T: Data>(name: &str, default: Option<T>, rules: Vec<Rule>) -> Field {
        let default = default.or_else(T::empty).and_then(|value| postcard::to_stdvec(&value).ok());
        Field { name: name.into(), schema: T::schema(), default, rules }
    }

    pub fn whole_enum<T: Data>(default: Option<T>) -> Schema {
        let Field { schema, default, .. } = field("", default, vec![]);
        Schema::Struct(Record::of_enum(schema, default))
    }

    #[diagnostic::on_unimplemented(message = "`min`, `max` and `at_most` are for numbers")]
    pub trait Number {
        /// A bound as the field can hold it, so that an `f32` of 0.1 passes `max = 0.1`.
        fn nearest(bound: f64) -> f64;
    }

    impl<T: Number> Number for Option<T> {
        fn nearest(bound: f64) -> f64 {
            T::nearest(bound)
        }
    }

    #[diagnostic::on_unimplemented(message = "only strings and collections have a length")]
    pub trait HasLength {}
    impl HasLength for String {}
    impl<T> HasLength for Vec<T> {}
    impl<T> HasLength for VecDeque<T> {}
    impl<T> HasLength for BTreeSet<T> {}
    impl<K, V> HasLength for BTreeMap<K, V> {}
    impl<T: HasLength> HasLength for Option<T> {}

    pub fn min<T: Number>(bound: f64) -> Rule {
        Rule::Min(T::nearest(bound))
    }

    pub fn max<T: Number>(bound: f64) -> Rule {
        Rule::Max(T::nearest(bound))
    }

    pub fn at_most<T: Number>(other: &str) -> Rule {
        Rule::AtMost(other.into())
    }

    pub fn min_len<T: HasLength>(bound: u64) -> Rule {
        Rule::MinLen(bound)
    }

    pub fn max_len<T: HasLength>(bound: u64) -> Rule {
        Rule::MaxLen(bound)
    }
}
