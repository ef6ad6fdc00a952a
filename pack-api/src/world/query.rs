//! Queries. Rows arrive in batches and are decoded into the pack's own memory before any closure
//! sees them.

use std::{borrow::Borrow, collections::HashSet, marker::PhantomData};

use super::{Fetch, ReadOnly, World, sure};
use crate::{
    Bundle, Component, Entity, Outcome, Relation, Template, Text,
    abi::{
        description::Term,
        rows::{self, Matches},
    },
    pack::index,
};

/// The entities of the current world that have some components, in entity order. Its cost follows
/// the rarest of the required components and tags, not the size of the world.
#[must_use = "a query does nothing until it is run"]
pub struct Query<W, F> {
    world: W,
    filters: Vec<Term>,
    among: Option<Vec<Entity>>,
    fetch: PhantomData<F>,
}

impl World {
    /// A query that only reads. A `for` loop gets copies of what matched when it began, so the
    /// world is free inside it.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Component, Serialize, Deserialize)] struct Purse(u64);
    /// # #[derive(Component, Serialize, Deserialize)] struct Debt(u64);
    /// # fn f(world: &mut World) -> Outcome {
    /// for (debtor, (purse, debt)) in world.query::<(&Purse, &Debt)>().without_tag("npc") {
    ///     if debt.0 > purse.0 {
    ///         world.tell(debtor, "You are bankrupt.");
    ///         world.insert(debtor, Purse(0))?;
    ///     }
    /// }
    /// let wealth: u64 = world.query::<&Purse>().iter().map(|(_, purse)| purse.0).sum();
    /// # Ok(()) }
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
        Query { world: self, filters: Vec::new(), among: None, fetch: PhantomData }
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
    ///         later.destroy(torch);
    ///     }
    /// })
    /// # }
    /// ```
    pub fn query_mut<F: Fetch>(&mut self) -> Query<&mut World, F> {
        Query { world: self, filters: Vec::new(), among: None, fetch: PhantomData }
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

    /// Only these entities, in this order and each once, whichever world they are in. The cost
    /// follows their number. A query that may change things passes over templates.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Component, Serialize, Deserialize)] struct Hunger(u32);
    /// # fn f(world: &mut World) -> Outcome {
    /// let players = world.players();
    /// world.query_mut::<&mut Hunger>().among(players).for_each(|_, hunger, _| hunger.0 += 1)
    /// # }
    /// ```
    pub fn among(mut self, entities: impl IntoIterator<Item = impl Borrow<Entity>>) -> Self {
        let mut given: Vec<_> = entities.into_iter().map(|it| *it.borrow()).collect();
        // Those of a relation are in order, and so need no search for twins.
        if self.among.is_none() && given.is_sorted_by(|a, b| a < b) {
            self.among = Some(given);
            return self;
        }
        let mut seen = HashSet::new();
        given.retain(|&it| seen.insert(it));
        self.among.get_or_insert(given).retain(|it| seen.contains(it));
        self
    }

    /// Only the entities that link to `target`, as [`World::sources`] gives them.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Component, Serialize, Deserialize)] struct Weight(u32);
    /// # #[derive(Relation, Serialize, Deserialize)] struct Inside;
    /// # fn f(world: &World, bag: Entity) {
    /// let contents = world.query::<&Weight>().sources::<Inside>(bag);
    /// let load: u32 = contents.iter().map(|(_, weight)| weight.0).sum();
    /// # }
    /// ```
    #[track_caller]
    pub fn sources<R: Relation>(self, target: Entity) -> Self {
        let sources = self.world.borrow().sources::<R>(target);
        self.among(sources)
    }

    /// Only the entities that `source` links to, as [`World::targets`] gives them.
    #[track_caller]
    pub fn targets<R: Relation>(self, source: Entity) -> Self {
        let targets = self.world.borrow().targets::<R>(source);
        self.among(targets)
    }

    /// How many match.
    #[track_caller]
    pub fn count(self) -> usize {
        self.entities().len()
    }

    /// The matches, without what was fetched.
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
        let batches = &mut self.batches()?;
        while let Some((matches, mut batch)) = batches.next::<F>()? {
            matches.for_each(|index, entity| visit(entity, F::item(&mut batch, index)));
            if write {
                F::write(&batch, batches.world)?;
            }
        }
        Ok(())
    }

    fn batches(&self) -> Outcome<Batches<'_>> {
        let mut terms = self.filters.clone();
        F::terms(&mut terms);
        let encode = |terms: &[Term], size| postcard::to_extend(terms, Vec::with_capacity(size));
        let mut requests = Vec::new();
        match &self.among {
            None => requests.push(encode(&terms, 32)?),
            // Each request is sent once, and answered in one batch.
            Some(entities) => {
                for some in entities.rchunks(rows::BATCH) {
                    terms.push(Term::Among(some.into()));
                    requests.push(encode(&terms, 32 + 4 * some.len())?);
                    terms.pop();
                }
            }
        }
        Ok(Batches { world: self.world.borrow(), requests, start: 0 })
    }
}

struct Batches<'w> {
    world: &'w World,
    /// The next one last.
    requests: Vec<Vec<u8>>,
    start: u32,
}

impl Batches<'_> {
    #[track_caller]
    fn next<F: Fetch>(&mut self) -> Outcome<Option<(Matches, F::Batch)>> {
        let Some(request) = self.requests.last() else { return Ok(None) };
        let read = |mut bytes: &[u8]| {
            let (next, matches) = (rows::take_u32(&mut bytes), Matches::take(&mut bytes));
            (next, F::read(&mut bytes, matches.count()), matches)
        };
        let reply = self.world.host.query(request[..].into(), self.start, read)?;
        let Some((next, batch, matches)) = reply else { return Ok(None) };
        self.start = next;
        if next == rows::END {
            self.requests.pop();
            self.start = 0;
        }
        Ok(Some((matches, batch)))
    }
}

impl<F: ReadOnly> Query<&World, F> {
    /// Visits every match, and holds only a batch of them at a time. It can read the world and
    /// [`tell`](World::tell) players; to change anything, use a `for` loop.
    #[track_caller]
    pub fn for_each(self, visit: impl FnMut(Entity, F::Item<'_>)) {
        sure(self.visit(visit, false));
    }

    /// Copies of all that matches now, each with its entity. It does not borrow the world.
    #[track_caller]
    pub fn iter(&self) -> std::vec::IntoIter<(Entity, F::Owned)> {
        let (mut all, mut batches) = (Vec::new(), sure(self.batches()));
        while let Some((matches, batch)) = sure(batches.next::<F>()) {
            all.extend(owned::<F>(&matches, batch));
        }
        all.into_iter()
    }

    /// Short for `iter().collect()`.
    #[track_caller]
    pub fn collect<B: FromIterator<(Entity, F::Owned)>>(self) -> B {
        self.iter().collect()
    }

    /// The first match that passes a test.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Component, Serialize, Deserialize)] struct Lot { number: u32 }
    /// # fn f(world: &World) -> Outcome {
    /// let (item, lot) = world.query::<&Lot>().find(|_, lot| lot.number == 7).or_refuse("No such lot.")?;
    /// # Ok(()) }
    /// ```
    #[track_caller]
    pub fn find(
        self,
        mut test: impl FnMut(Entity, F::Item<'_>) -> bool,
    ) -> Option<(Entity, F::Owned)> {
        let mut batches = sure(self.batches());
        while let Some((matches, mut batch)) = sure(batches.next::<F>()) {
            let mut found = None;
            matches.for_each(|index, entity| {
                if found.is_none() && test(entity, F::item(&mut batch, index)) {
                    found = Some(index);
                }
            });
            if let Some(index) = found {
                return owned::<F>(&matches, batch).nth(index);
            }
        }
        None
    }

    /// What it fetches of one entity, if that matches.
    #[track_caller]
    pub fn get(self, entity: Entity) -> Option<F::Owned> {
        self.among([entity]).iter().next().map(|(_, item)| item)
    }
}

fn owned<F: ReadOnly>(
    matches: &Matches,
    mut batch: F::Batch,
) -> impl Iterator<Item = (Entity, F::Owned)> {
    let mut entities = Vec::with_capacity(matches.count());
    matches.for_each(|_, entity| entities.push(entity));
    let backwards: Vec<_> = entities.into_iter().rev().map(|it| (it, F::pop(&mut batch))).collect();
    backwards.into_iter().rev()
}

impl<F: ReadOnly> IntoIterator for Query<&World, F> {
    type Item = (Entity, F::Owned);
    type IntoIter = std::vec::IntoIter<Self::Item>;

    #[track_caller]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<F: ReadOnly> IntoIterator for &Query<&World, F> {
    type Item = (Entity, F::Owned);
    type IntoIter = std::vec::IntoIter<Self::Item>;

    #[track_caller]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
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
        // Writing a batch back would not reach a template's heirs.
        let query = if self.among.is_some() { self.without::<Template>() } else { self };
        let mut later = Later(Vec::new());
        query.visit(|entity, item| visit(entity, item, &mut later), true)?;
        later.0.into_iter().try_for_each(|action| action(query.world))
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

    /// Puts off [`World::tell`].
    pub fn tell(&mut self, entity: Entity, text: impl Into<Text>) {
        let text = text.into();
        self.run(move |world| {
            world.tell(entity, text);
            Ok(())
        });
    }

    /// Puts off [`World::destroy`].
    pub fn destroy(&mut self, entity: Entity) {
        self.run(move |world| world.destroy(entity));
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
