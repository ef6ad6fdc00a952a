//! What a query reads of each entity, and how a batch of rows is decoded and written back.

use super::{World, ignore};
use crate::{
    Component, Outcome,
    abi::{description::Term, rows},
    data::{decode, encode},
    pack::index,
};

/// What a query reads of each entity: `&C`, `&mut C`, an `Option` of either, or a tuple of up
/// to six of those.
pub trait Fetch {
    /// What the closure is given.
    type Item<'a>;
    #[doc(hidden)]
    type Batch;
    #[doc(hidden)]
    fn terms(terms: &mut Vec<Term>);
    #[doc(hidden)]
    fn read(bytes: &mut &[u8], count: usize) -> Self::Batch;
    #[doc(hidden)]
    fn item(batch: &mut Self::Batch, index: usize) -> Self::Item<'_>;
    #[doc(hidden)]
    #[track_caller]
    fn write(_batch: &Self::Batch, _world: &World) -> Outcome {
        Ok(())
    }
}

/// A [`Fetch`] with no `&mut` in it.
#[diagnostic::on_unimplemented(message = "this query changes components; use `query_mut`")]
pub trait ReadOnly: Fetch {
    /// What an iterator gives: the same without its `&`s.
    type Owned;
    #[doc(hidden)]
    fn pop(batch: &mut Self::Batch) -> Self::Owned;
}

impl<C: Component> ReadOnly for &C {
    type Owned = C;

    fn pop(batch: &mut Vec<C>) -> C {
        batch.pop().expect("a row for each match")
    }
}

impl<C: Component> ReadOnly for Option<&C> {
    type Owned = Option<C>;

    fn pop(batch: &mut Vec<Option<C>>) -> Option<C> {
        batch.pop().flatten()
    }
}

macro_rules! fetch {
    ($ty:ty, $item:ty, $row:ty, $optional:literal, $read:ident, $borrow:expr $(, $write:ident)?) => {
        impl<C: Component> Fetch for $ty {
            type Item<'a> = $item;
            type Batch = Vec<$row>;

            fn terms(terms: &mut Vec<Term>) {
                terms.push(Term::Fetch { ty: index::<C>(), optional: $optional });
            }

            fn read(bytes: &mut &[u8], count: usize) -> Self::Batch {
                $read(bytes, count)
            }

            #[inline]
            fn item(batch: &mut Self::Batch, index: usize) -> Self::Item<'_> {
                $borrow(&mut batch[index])
            }

            $(fn write(batch: &Self::Batch, world: &World) -> Outcome {
                let (rows, framed) = $write(batch);
                world.host.write_back(index::<C>(), rows[..].into(), framed, ignore).map(drop)
            })?
        }
    };
}

fetch!(&C, &'a C, C, false, read_all, std::convert::identity);
fetch!(&mut C, &'a mut C, C, false, read_all, std::convert::identity, write_all);
fetch!(Option<&C>, Option<&'a C>, Option<C>, true, read_some, Option::as_ref);
fetch!(Option<&mut C>, Option<&'a mut C>, Option<C>, true, read_some, Option::as_mut, write_some);

fn read_all<C: Component>(bytes: &mut &[u8], count: usize) -> Vec<C> {
    match C::FIXED_SIZE {
        Some(0) => (0..count).map(|_| decode(&[])).collect(),
        Some(size) => rows::take(bytes, size * count).chunks_exact(size).map(decode).collect(),
        None => read_some(bytes, count).into_iter().flatten().collect(),
    }
}

fn read_some<C: Component>(bytes: &mut &[u8], count: usize) -> Vec<Option<C>> {
    (0..count).map(|_| rows::take_framed(bytes).map(decode)).collect()
}

fn write_all<C: Component>(batch: &[C]) -> (Vec<u8>, bool) {
    let Some(size @ 1..) = C::FIXED_SIZE else { return write_framed(batch.iter().map(Some)) };
    let mut out = vec![0; size * batch.len()];
    out.chunks_exact_mut(size).zip(batch).for_each(|(mut row, value)| value.write_fixed(&mut row));
    (out, false)
}

fn write_some<C: Component>(batch: &[Option<C>]) -> (Vec<u8>, bool) {
    write_framed(batch.iter().map(Option::as_ref))
}

fn write_framed<'a, C: Component>(batch: impl Iterator<Item = Option<&'a C>>) -> (Vec<u8>, bool) {
    let mut out = Vec::new();
    for value in batch {
        match value {
            Some(value) => rows::put_framed(&mut out, |out| encode(value, out)),
            None => rows::put_missing(&mut out),
        }
    }
    (out, true)
}

macro_rules! tuples {
    ($($part:ident)*) => {
        #[allow(non_snake_case, clippy::unused_unit)]
        impl<$($part: ReadOnly),*> ReadOnly for ($($part,)*) {
            type Owned = ($($part::Owned,)*);

            fn pop(($($part,)*): &mut Self::Batch) -> Self::Owned {
                ($($part::pop($part),)*)
            }
        }

        #[allow(non_snake_case, unused_variables, clippy::unused_unit)]
        impl<$($part: Fetch),*> Fetch for ($($part,)*) {
            type Item<'a> = ($($part::Item<'a>,)*);
            type Batch = ($($part::Batch,)*);

            fn terms(terms: &mut Vec<Term>) {
                $($part::terms(terms);)*
            }

            fn read(bytes: &mut &[u8], count: usize) -> Self::Batch {
                ($($part::read(bytes, count),)*)
            }

            #[inline]
            fn item(($($part,)*): &mut Self::Batch, index: usize) -> Self::Item<'_> {
                ($($part::item($part, index),)*)
            }

            fn write(($($part,)*): &Self::Batch, world: &World) -> Outcome {
                $($part::write($part, world)?;)*
                Ok(())
            }
        }
        tuples!(@shorter $($part)*);
    };
    (@shorter) => {};
    (@shorter $first:ident $($rest:ident)*) => { tuples!($($rest)*); };
}

tuples!(A B C D E F);
