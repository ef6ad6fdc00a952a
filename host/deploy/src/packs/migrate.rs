//! Carries out the conversions that a swap's plan calls for.

use mudhost_link::{Conversion, Direction, Problem};
use mudhost_pack_api::abi::{
    description::{Kind, RowPlace},
    rows,
};
use mudhost_platform::activity::Slot;
use mudhost_runtime::Game;
use mudhost_schema::Projection;
use mudhost_world::{RowKey, StoreId};

/// Rows to a call, so that the hang limit is not a limit on the size of the world.
const ROWS_PER_CALL: usize = 1024;

pub struct Taken {
    conversion: Conversion,
    store: StoreId,
    keys: Vec<RowKey>,
    /// One for each key, framed.
    rows: Vec<u8>,
}

fn unframed(mut rows: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || (!rows.is_empty()).then(|| rows::take_framed(&mut rows))?)
}

/// Empties the stores whose shape changes. Ways back run here, while their build still does and
/// can read the world as it knows it.
pub fn take_rows(game: &mut Game, mut conversions: Vec<Conversion>) -> Result<Vec<Taken>, Problem> {
    conversions.sort_by_key(|conversion| conversion.direction);
    let mut all = Vec::new();
    for conversion in conversions {
        let Some(store) = game.world.store(&conversion.ty) else { continue };
        let keys = Vec::with_capacity(game.world.len(store));
        let mut taken = Taken { conversion, store, keys, rows: Vec::new() };
        game.world.for_each_row(store, |key, row| {
            let row = match key {
                RowKey::Entity(entity) if row.is_empty() => game.row(store, entity).unwrap_or(row),
                _ => row,
            };
            rows::put_framed(&mut taken.rows, |out| out.extend_from_slice(row));
            taken.keys.push(key);
        });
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
        let builder =
            game.registry.pack(&taken.conversion.pack).map(|pack| pack.revision.note("migrating"));
        game.activity.set(Slot::Attempt, builder.as_ref());
        taken.put(game).map_err(|error| taken.problem(&error))?;
        let (Conversion { pack, ty, direction, .. }, rows) = (taken.conversion, taken.keys.len());
        let verb = if direction == Direction::Retire { "retired" } else { "migrated" };
        counts.extend((rows > 0).then(|| (pack, format!("{rows} rows of {ty} {verb}"))));
    }
    Ok(counts)
}

/// Converts one row that is not in the world, as if it were at `key`.
pub fn convert_row(
    game: &mut Game,
    conversion: Conversion,
    key: RowKey,
    row: &[u8],
) -> Result<Vec<u8>, String> {
    let store = game.world.store(&conversion.ty).ok_or("its type has no store")?;
    let mut taken = Taken { conversion, store, keys: vec![key], rows: Vec::new() };
    rows::put_framed(&mut taken.rows, |out| out.extend_from_slice(row));
    // An old row that a migration cannot take says nothing against the build.
    let faults = game.faults.len();
    taken.run_steps(game).inspect_err(|_| game.faults.truncate(faults))?;
    project(taken.conversion.finish.as_ref(), &mut taken.rows)?;
    Ok(unframed(&taken.rows).next().unwrap_or_default().to_vec())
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
            let old = std::mem::take(&mut self.rows);
            let mut old = unframed(&old);
            for keys in self.keys.chunks(ROWS_PER_CALL) {
                input.clear();
                for (key, row) in keys.iter().zip(&mut old) {
                    input = postcard::to_extend(&place(&self.conversion.kind, key), input)
                        .map_err(|error| error.to_string())?;
                    rows::put_framed(&mut input, |out| out.extend_from_slice(row));
                }
                game.run(id, &input, &mut result).map_err(|stop| stop.to_string())?;
                if unframed(&result).count() != keys.len() {
                    return Err("it did not give a row for each that it took".into());
                }
                self.rows.extend_from_slice(&result);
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
        let rows = || self.keys.iter().zip(unframed(&self.rows));
        let mut invalid =
            rows().filter_map(|(key, row)| Some((key, ty.validator.check(row).err()?)));
        if let Some((key, invalid)) = invalid.find(|(key, _)| !is_template(key)) {
            return Err(match place(&ty.kind, key) {
                RowPlace { entity: Some(entity), .. } => {
                    format!("at {}: {invalid}", game.describe(entity))
                }
                RowPlace { key: Some(key), .. } => format!("at key {key:?}: {invalid}"),
                _ => invalid.to_string(),
            });
        }
        game.world.put_rows(self.store, rows()).map_err(|error| error.to_string())?;
        if ty.kind == Kind::Component {
            game.renumber_fields(ty, &self.conversion.old_fields);
        }
        Ok(())
    }
}

fn project(projection: Option<&Projection>, framed: &mut Vec<u8>) -> Result<(), String> {
    let Some(projection) = projection else { return Ok(()) };
    for row in unframed(&std::mem::take(framed)) {
        rows::put_framed(framed, |out| projection.apply(row, None, out))
            .map_err(|error| error.to_string())?;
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
