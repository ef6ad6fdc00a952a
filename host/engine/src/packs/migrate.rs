//! Carries out the conversions that a swap's plan calls for.

use mudhost_pack_api::abi::{
    description::{Kind, RowPlace},
    rows,
};
use mudhost_schema::Projection;
use mudhost_world::{Row, RowKey, StoreId};

use crate::{
    activity::Slot,
    game::Game,
    registry::{Conversion, Direction, Problem},
};

/// Rows to a call, so that the hang limit is not a limit on the size of the world.
const ROWS_PER_CALL: usize = 1024;

pub struct Taken {
    conversion: Conversion,
    store: StoreId,
    rows: Vec<Row>,
}

/// Empties the stores whose shape changes. Ways back run here, while their build still does and
/// can read the world as it knows it.
pub fn take_rows(game: &mut Game, mut conversions: Vec<Conversion>) -> Result<Vec<Taken>, Problem> {
    conversions.sort_by_key(|conversion| conversion.direction);
    let mut all = Vec::new();
    for conversion in conversions {
        let Some(store) = game.world.store(&conversion.ty) else { continue };
        let mut taken = Taken { rows: game.world.rows(store), conversion, store };
        for (key, row) in taken.rows.iter_mut().filter(|(_, row)| row.is_empty()) {
            if let RowKey::Entity(entity) = key {
                *row = game.row(store, *entity).unwrap_or_default().into();
            }
        }
        if taken.conversion.direction == Direction::Back {
            taken.run_steps(game).map_err(|error| taken.problem(&error))?;
        }
        all.push(taken);
    }
    all.iter().for_each(|taken| game.world.reset(taken.store, taken.conversion.layout));
    Ok(all)
}

/// Fills the stores again, under the new registry. Returns what was done, by pack.
pub fn put_rows(game: &mut Game, all: Vec<Taken>) -> Result<Vec<(String, String)>, Problem> {
    let mut counts = Vec::new();
    for mut taken in all {
        let builder = game
            .registry
            .pack(&taken.conversion.pack)
            .map(|pack| pack.revision.suspect("migrating").note());
        game.activity.set(Slot::Attempt, builder.as_ref());
        taken.put(game).map_err(|error| taken.problem(&error))?;
        let (Conversion { pack, ty, .. }, rows) = (taken.conversion, taken.rows.len());
        counts.extend((rows > 0).then(|| (pack, format!("{rows} rows of {ty} migrated"))));
    }
    Ok(counts)
}

impl Taken {
    fn problem(&self, error: &str) -> Problem {
        let Conversion { pack, ty, direction, .. } = &self.conversion;
        let message = match direction {
            Direction::InPlace => format!(
                "a value of `{ty}` in the running game breaks its new rules, {error}; loosen the rule, or change that value first"
            ),
            _ => format!("the migration of `{ty}` failed: {error}"),
        };
        Problem::of(pack, message)
    }

    fn run_steps(&mut self, game: &mut Game) -> Result<(), String> {
        let (mut input, mut result) = (Vec::new(), Vec::new());
        for (projection, index) in &self.conversion.steps {
            let id = game
                .registry
                .pack(&self.conversion.pack)
                .ok_or("its pack is not running")?
                .callback(*index);
            project(projection.as_ref(), &mut self.rows)?;
            for chunk in self.rows.chunks_mut(ROWS_PER_CALL) {
                input.clear();
                for (key, row) in chunk.iter() {
                    postcard::to_io(&place(&self.conversion.kind, key), &mut input)
                        .map_err(|error| error.to_string())?;
                    rows::put_framed(&mut input, |out| out.extend_from_slice(row));
                }
                game.run(id, &input, &mut result).map_err(|stop| stop.to_string())?;
                let mut converted = &result[..];
                for (_, row) in chunk {
                    row.clear();
                    row.extend_from_slice(rows::take_framed(&mut converted).unwrap_or_default());
                }
            }
        }
        Ok(())
    }

    fn put(&mut self, game: &mut Game) -> Result<(), String> {
        if self.conversion.direction != Direction::Back {
            self.run_steps(game)?;
        }
        let registry = game.registry.clone();
        let Some(ty) = registry.type_named(&self.conversion.ty) else { return Ok(()) };
        project(self.conversion.finish.as_ref(), &mut self.rows)?;
        // A template may leave fields for its heirs to fill.
        let is_template =
            |key: &RowKey| matches!(key, RowKey::Entity(entity) if game.is_template(*entity));
        for (key, row) in self.rows.iter().filter(|(key, _)| !is_template(key)) {
            ty.validator.check(row).map_err(|invalid| match place(&ty.kind, key) {
                RowPlace { entity: Some(entity), .. } => {
                    format!("at {}: {invalid}", game.describe(entity))
                }
                RowPlace { key: Some(key), .. } => format!("at key {key:?}: {invalid}"),
                _ => invalid.to_string(),
            })?;
        }
        game.world.put_rows(self.store, &self.rows).map_err(|error| error.to_string())?;
        if ty.kind == Kind::Component {
            game.renumber_fields(ty, &self.conversion.old_fields);
        }
        Ok(())
    }
}

fn project(projection: Option<&Projection>, rows: &mut [Row]) -> Result<(), String> {
    let Some(projection) = projection else { return Ok(()) };
    let mut converted = Vec::new();
    for (_, row) in rows {
        converted.clear();
        projection.apply(row, None, &mut converted).map_err(|error| error.to_string())?;
        std::mem::swap(row, &mut converted);
    }
    Ok(())
}

fn place<'k>(kind: &Kind, key: &'k RowKey) -> RowPlace<'k> {
    match key {
        RowKey::Entity(entity) => RowPlace { entity: Some(*entity), ..RowPlace::default() },
        RowKey::Link { source, target } => {
            RowPlace { entity: Some(*source), target: Some(*target), key: None }
        }
        RowKey::Key(key) if *kind == Kind::Document => {
            RowPlace { key: str::from_utf8(key).ok(), ..RowPlace::default() }
        }
        RowKey::Key(_) => RowPlace::default(),
    }
}
