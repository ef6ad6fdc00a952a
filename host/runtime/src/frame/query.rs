//! Batches of rows, laid out as the pack API's `rows` module describes.

use mudhost_link::Binding;
use mudhost_pack_api::{
    Entity, Outcome, Stop,
    abi::{
        Found,
        description::{QueryRequest, Term},
        rows,
    },
};
use mudhost_schema::Schema;
use mudhost_world::{Filter, PageView, Selection, StoreId};

use super::{Frame, checked_row};
use crate::Game;

struct Fetched<'a> {
    /// `None` for a type whose pack is absent.
    column: Option<(StoreId, &'a Binding)>,
    optional: bool,
}

impl Game {
    /// What a query of the current world for these columns finds.
    pub fn having(&self, with: Vec<StoreId>) -> Vec<Entity> {
        let mut filter = Filter { with, without: vec![] };
        self.confine(&mut filter, Some(self.current_world()));
        filter.with.extend(self.is_confined().then_some(self.stores.previewed));
        self.world.query(&filter, 0).flat_map(|page| page.entities()).collect()
    }
}

impl Frame<'_> {
    /// False when nothing can match.
    pub(super) fn read_batch(
        &mut self,
        request: &QueryRequest,
        start: u32,
        out: &mut Vec<u8>,
    ) -> Found {
        let mut batch = std::mem::take(&mut self.batch);
        batch.clear();
        let found = self.put_batch(request, start, &mut batch, out);
        self.batch = batch;
        found
    }

    fn put_batch(
        &self,
        request: &QueryRequest,
        start: u32,
        batch: &mut Vec<Selection>,
        out: &mut Vec<u8>,
    ) -> Found {
        let (mut filter, mut fetched) = (Filter::default(), Vec::new());
        let column = |ty: &u32| self.readable(*ty).map(|(ty, binding)| (ty.store, binding));
        let (mut world, mut kinships) = (Some(self.game.current_world()), Vec::new());
        let mut among = None;
        for term in request {
            let (store, required) = match term {
                Term::Fetch { ty, optional } => {
                    fetched.push(Fetched { column: column(ty), optional: *optional });
                    if *optional {
                        continue;
                    }
                    (column(ty).map(|(store, _)| store), true)
                }
                Term::With { ty } => (column(ty).map(|(store, _)| store), true),
                Term::Without { ty } => (column(ty).map(|(store, _)| store), false),
                Term::EveryWorld => (world.take().and(None), false),
                Term::Among(entities) => {
                    among = Some(entities);
                    continue;
                }
                Term::IsA(base) | Term::MadeOf(base) => {
                    let test =
                        if matches!(term, Term::IsA(_)) { Game::is_a } else { Game::is_made_of };
                    kinships.push(self.game.by_bases(move |entity| test(self.game, entity, *base)));
                    (Some(self.game.stores.bases), true)
                }
                Term::WithTag(tag) => (self.game.world.tag_store(tag), true),
                Term::WithoutTag(tag) => (self.game.world.tag_store(tag), false),
            };
            match (store, required) {
                (None, true) => return Ok(false),
                (_, true) => filter.with.extend(store),
                (_, false) => filter.without.extend(store),
            }
        }

        if among.is_none() {
            self.game.confine(&mut filter, world);
            filter.with.extend(self.game.is_confined().then_some(self.game.stores.previewed));
        }
        let given = among.map(|entities| self.game.world.query_among(&filter, entities));
        let all = among.is_none().then(|| self.game.world.query(&filter, start));
        let (mut pages, mut count, mut next) = (Vec::with_capacity(rows::BATCH / 64), 0, rows::END);
        for page in all.into_iter().flatten().chain(given.into_iter().flatten()) {
            let page = kinships.iter_mut().fold(page, |page, is_kin| page.retain(is_kin));
            pages.push(page);
            count += batch.push_mut(page.selection()).count();
            if count >= rows::BATCH && among.is_none() {
                next = page.next_start();
                break;
            }
        }
        out.extend(next.to_le_bytes());
        rows::put_framed(out, |out| {
            let runs = batch.iter().flat_map(|selection| selection.runs());
            runs.for_each(|run| out.extend_from_slice(run.map(u32::to_le_bytes).as_flattened()));
        });
        rows::put_framed(out, |out| pages.iter().for_each(|page| page.put_generations(out)));
        for term in fetched {
            pages.iter().try_for_each(|&page| term.put_rows(self.game, page, out))?;
        }
        Ok(true)
    }

    pub(super) fn read_fields(
        &self,
        ty: u32,
        fields: &[(&str, Schema)],
        entities: &[Entity],
        out: &mut Vec<u8>,
    ) -> Found {
        let Some((ty, _)) = self.readable(ty) else {
            entities.iter().for_each(|_| rows::put_missing(out));
            return Ok(true);
        };
        let place = |(name, schema): &(&str, Schema)| ty.record.position_as(name, schema);
        let places = fields.iter().map(place).collect::<Result<Vec<_>, _>>();
        let places = places.map_err(|why| Stop::Fault(format!("{} {why}", ty.name)))?;
        for &entity in entities {
            match self.game.row(ty.store, entity) {
                Some(row) => rows::put_framed(out, |out| ty.record.put_fields(row, &places, out))?,
                None => rows::put_missing(out),
            }
        }
        Ok(true)
    }

    /// The batch's entities, lazily.
    fn entities(&self) -> impl Iterator<Item = Entity> {
        self.batch.iter().flat_map(|&selection| self.game.world.view(selection).entities())
    }

    pub(super) fn write_batch(&mut self, ty: u32, mut bytes: &[u8], framed: bool) -> Outcome {
        let Some((ty, binding)) = self.removable(ty)? else { return Ok(()) };
        // Rows of numbers, in the stored shape, go in as they are.
        if let Some(width) = binding.width.filter(|_| !framed && binding.is_direct())
            && ty.validator.all_pass(bytes)
        {
            let rows = self.entities().zip(bytes.chunks_exact(width).map(Some));
            let changed = self.game.about_to_change(ty, rows);
            for &selection in &self.batch {
                let rows = rows::take(&mut bytes, selection.count() * width);
                if !self.game.world.replace_packed(ty.store, selection, rows) {
                    return Err(Stop::Fault(format!("its query did not fetch {}", ty.name)));
                }
            }
            self.written_back.extend(changed);
            return Ok(());
        }
        let may_be_shared = ty.record.fixed_size().is_none();
        let mut checked = Vec::new();
        for entity in self.entities() {
            let row = match binding.width.filter(|_| !framed) {
                Some(width) => Some(rows::take(&mut bytes, width)),
                None => rows::take_framed(&mut bytes),
            };
            let Some(row) = row else { continue };
            let row = checked_row(ty, binding, row, || self.game.row(ty.store, entity))?;
            // Writing back a shared row must not make it the entity's own copy.
            if !may_be_shared || self.game.row(ty.store, entity) != Some(&row) {
                checked.push((entity, row));
            }
        }
        let rows = checked.iter().map(|(entity, row)| (*entity, &**row));
        let changed =
            self.game.about_to_change(ty, rows.clone().map(|(entity, row)| (entity, Some(row))));
        self.game.world.set_many(ty.store, rows);
        self.written_back.extend(changed);
        Ok(())
    }
}

impl Fetched<'_> {
    fn put_rows(&self, game: &Game, page: PageView, out: &mut Vec<u8>) -> Outcome {
        let Some((store, binding)) = self.column else {
            (0..page.selection().count()).for_each(|_| rows::put_missing(out));
            return Ok(());
        };
        let framed = self.optional || binding.width.is_none();
        if !framed && binding.is_direct() {
            page.put_packed(store, out);
            return Ok(());
        }
        for (entity, row) in page.entities().zip(page.rows(store)) {
            // An empty row may be one that is shared with a template.
            match row
                .and_then(|row| if row.is_empty() { game.row(store, entity) } else { Some(row) })
            {
                None => rows::put_missing(out),
                Some(row) if framed => rows::put_framed(out, |out| binding.to_pack(row, out))?,
                Some(row) => binding.to_pack(row, out)?,
            }
        }
        Ok(())
    }
}
