//! Some fields of many entities, in one call of the host.

use std::marker::PhantomData;

use mudhost_schema::Schema;
use serde::Deserialize;

use super::{World, sure};
use crate::{
    Component, Data, Entity,
    abi::{description::Request, rows},
    pack::index,
};

/// What a field is read as: its own type, or `&str` for a `String`.
pub trait FieldType {
    /// The same, borrowed from a [`Fields`].
    type Value<'a>: Deserialize<'a>;
    #[doc(hidden)]
    fn stored_as() -> Schema;
}

impl<T: Data> FieldType for T {
    type Value<'a> = T;

    fn stored_as() -> Schema {
        T::schema()
    }
}

impl FieldType for &str {
    type Value<'a> = &'a str;

    fn stored_as() -> Schema {
        Schema::String
    }
}

/// A tuple of one to four [`FieldType`]s.
pub trait FieldTypes {
    /// An array with a name for each.
    type Names<'n>: IntoIterator<Item = &'n str>;
    /// A tuple with a value for each.
    type Values<'a>: Deserialize<'a>;
    #[doc(hidden)]
    fn schemas() -> Vec<Schema>;
}

macro_rules! tuple {
    ($count:literal: $($part:ident)*) => {
        impl<$($part: FieldType),*> FieldTypes for ($($part,)*) {
            type Names<'n> = [&'n str; $count];
            type Values<'a> = ($($part::Value<'a>,)*);

            fn schemas() -> Vec<Schema> {
                vec![$($part::stored_as()),*]
            }
        }
    };
}

tuple!(1: A);
tuple!(2: A B);
tuple!(3: A B C);
tuple!(4: A B C D);

/// What [`World::fields`] has read. It does not borrow the world.
pub struct Fields<F> {
    rows: Vec<u8>,
    types: PhantomData<F>,
}

impl<F: FieldTypes> Fields<F> {
    /// An item for each entity that was asked about, in order. It is `None` for one that lacks the
    /// component.
    pub fn iter(&self) -> impl Iterator<Item = Option<F::Values<'_>>> {
        let (mut rest, read) = (&self.rows[..], |row| {
            postcard::from_bytes(row).expect("the host has checked the types")
        });
        std::iter::from_fn(move || {
            (!rest.is_empty()).then(|| rows::take_framed(&mut rest).map(read))
        })
    }
}

impl World {
    /// Reads some fields of a component for many entities at once. It is quicker than [`World::get`]
    /// for each, as the other fields are passed over and text is borrowed. It is a fault if the
    /// component has no such field, or one of another type.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// #[derive(Component, Serialize, Deserialize)]
    /// struct Book { title: String, text: String, pages: u32 }
    ///
    /// # fn f(world: &World, reader: Entity, shelf: &[Entity]) {
    /// let books = world.fields::<Book, (&str, u32)>(["title", "pages"], shelf);
    /// for (title, pages) in books.iter().flatten() {
    ///     world.tell(reader, format!("{title}, {pages} pages"));
    /// }
    /// # }
    /// ```
    #[track_caller]
    pub fn fields<C: Component, F: FieldTypes>(
        &self,
        names: F::Names<'_>,
        entities: &[Entity],
    ) -> Fields<F> {
        let fields = names.into_iter().zip(F::schemas()).collect();
        let request = Request::Fields { ty: index::<C>(), fields, entities: entities.into() };
        let rows = sure(self.request(request, <[u8]>::to_vec)).unwrap_or_default();
        Fields { rows, types: PhantomData }
    }
}
