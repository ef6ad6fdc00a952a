//! Queries. Rows arrive in batches and are decoded into the pack's own memory before any closure
//! sees them.

use std::{borrow::Borrow, marker::PhantomData};

use super::{World, ignore, sure};
use crate::{
    Bundle, Component, Entity, Outcome,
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
pub trait ReadOnly: Fetch {}

impl<C: Component> ReadOnly for &C {}
impl<C: Component> ReadOnly for Option<&C> {}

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
        impl<$($part: ReadOnly),*> ReadOnly for ($($part,)*) {}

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

/// The entities of the current world that have some components, in entity order. Its cost follows the rarest of the
/// required components and tags, not the size of the world.
#[must_use = "a query does nothing until it is run"]
pub struct Query<W, F> {
    world: W,
    filters: Vec<Term>,
    fetch: PhantomData<F>,
}

impl World {
    /// A query that only reads.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Component, Serialize, Deserialize)] struct Purse(u64);
    /// # #[derive(Component, Serialize, Deserialize)] struct Debt(u64);
    /// # fn f(world: &World) {
    /// let mut wealth = 0;
    /// world.query::<(&Purse, Option<&Debt>)>().without_tag("npc").for_each(|_, (purse, debt)| {
    ///     wealth += purse.0.saturating_sub(debt.map_or(0, |debt| debt.0));
    /// });
    /// # }
    /// ```
    ///
    /// It cannot be made to write:
    ///
    /// ```compile_fail,E0277
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Component, Serialize, Deserialize)] struct Purse(u64);
    /// # fn f(world: &World) {
    /// world.query::<&mut Purse>().for_each(|_, purse| purse.0 = 0);
    /// # }
    /// ```
    pub fn query<F: ReadOnly>(&self) -> Query<&World, F> {
        Query { world: self, filters: Vec::new(), fetch: PhantomData }
    }

    /// A query that may change what it fetches as `&mut`.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Component, Serialize, Deserialize)] struct Fuel(u32);
    /// # fn f(world: &mut World) -> Outcome {
    /// world.query_mut::<&mut Fuel>().with_tag("lit").for_each(|torch, fuel, later| {
    ///     fuel.0 = fuel.0.saturating_sub(1);
    ///     if fuel.0 == 0 {
    ///         later.run(move |world| world.destroy(torch));
    ///     }
    /// })
    /// # }
    /// ```
    pub fn query_mut<F: Fetch>(&mut self) -> Query<&mut World, F> {
        Query { world: self, filters: Vec::new(), fetch: PhantomData }
    }
}

impl<W: Borrow<World>, F: Fetch> Query<W, F> {
    /// Only entities that have this component as well.
    pub fn with<C: Component>(self) -> Self {
        self.filter(Term::With { ty: index::<C>() })
    }

    /// Only entities that lack this component.
    pub fn without<C: Component>(self) -> Self {
        self.filter(Term::Without { ty: index::<C>() })
    }

    /// Only entities that have this tag.
    pub fn with_tag(self, tag: &str) -> Self {
        self.filter(Term::WithTag(tag.into()))
    }

    /// Only entities that lack this tag.
    pub fn without_tag(self, tag: &str) -> Self {
        self.filter(Term::WithoutTag(tag.into()))
    }

    /// Only entities for which [`World::is_a`] holds.
    pub fn is_a(self, kind: Entity) -> Self {
        self.filter(Term::IsA(kind))
    }

    /// Only entities for which [`World::is_made_of`] holds.
    pub fn made_of(self, material: Entity) -> Self {
        self.filter(Term::MadeOf(material))
    }

    /// Entities of every world, and not only of the current one.
    pub fn in_every_world(self) -> Self {
        self.filter(Term::EveryWorld)
    }

    /// The matches as a list, for code that needs the whole [`World`] at each one.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Component, Serialize, Deserialize)] struct Guard;
    /// # #[derive(Component, Serialize, Deserialize)] struct Asleep;
    /// # fn f(world: &mut World) -> Outcome {
    /// for guard in world.query::<()>().with::<Guard>().without::<Asleep>().entities() {
    ///     world.tag(guard, "alert")?;
    /// }
    /// # Ok(()) }
    /// ```
    #[track_caller]
    pub fn entities(self) -> Vec<Entity> {
        let mut all = Vec::new();
        sure(self.visit(|entity, _| all.push(entity), false));
        all
    }

    fn filter(mut self, term: Term) -> Self {
        self.filters.push(term);
        self
    }

    #[track_caller]
    fn visit(&self, mut visit: impl FnMut(Entity, F::Item<'_>), write: bool) -> Outcome {
        let world = self.world.borrow();
        let mut terms = self.filters.clone();
        F::terms(&mut terms);
        let request = postcard::to_stdvec(&terms)?;
        let read = |mut bytes: &[u8]| {
            let (next, matches) = (rows::take_u32(&mut bytes), rows::Matches::take(&mut bytes));
            (next, F::read(&mut bytes, matches.count()), matches)
        };
        let mut start = 0;
        while start != rows::END
            && let Some((next, mut batch, matches)) =
                world.host.query(request[..].into(), start, read)?
        {
            matches.for_each(|index, entity| visit(entity, F::item(&mut batch, index)));
            if write {
                F::write(&batch, world)?;
            }
            start = next;
        }
        Ok(())
    }
}

impl<F: ReadOnly> Query<&World, F> {
    /// Visits every match.
    #[track_caller]
    pub fn for_each(self, visit: impl FnMut(Entity, F::Item<'_>)) {
        sure(self.visit(visit, false));
    }
}

impl<F: Fetch> Query<&mut World, F> {
    /// Visits every match, saves what changed, and then runs what was put off until [`Later`].
    /// Observers see all of an entity's changes made. A value that breaks its type's rules is a fault.
    #[track_caller]
    pub fn for_each<'a>(
        self,
        mut visit: impl FnMut(Entity, F::Item<'_>, &mut Later<'a>),
    ) -> Outcome {
        let mut later = Later(Vec::new());
        self.visit(|entity, item| visit(entity, item, &mut later), true)?;
        later.0.into_iter().try_for_each(|action| action(self.world))
    }
}

type Action<'a> = Box<dyn FnOnce(&mut World) -> Outcome + 'a>;

/// What to do once a query has ended and the world is free again, in order.
pub struct Later<'a>(Vec<Action<'a>>);

impl<'a> Later<'a> {
    /// Puts off anything.
    pub fn run(&mut self, action: impl FnOnce(&mut World) -> Outcome + 'a) {
        self.0.push(Box::new(action));
    }

    /// Puts off [`World::insert`].
    pub fn insert(&mut self, entity: Entity, components: impl Bundle + 'a) {
        self.run(move |world| world.insert(entity, components));
    }

    /// Puts off [`World::remove`].
    pub fn remove<C: Component>(&mut self, entity: Entity) {
        self.run(move |world| {
            world.remove::<C>(entity);
            Ok(())
        });
    }
}
