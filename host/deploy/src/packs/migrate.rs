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
const LOST_VARIANT: &str = "it has a variant that this build lacks";

pub struct Taken {
    conversion: Conversion,
    store: StoreId,
    keys: Vec<RowKey>,
    /// One for each key, framed.
    rows: Vec<u8>,
}

fn shape_key(ty: &str) -> Vec<u8> {
    format!("shaped {ty}").into()
}

/// The number of the input since which a type's rows have had their present form.
pub fn shaped_since(game: &Game, store: StoreId) -> u64 {
    game.load(game.stores.meta, &shape_key(game.world.name(store))).unwrap_or(0)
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
        if conversion.direction == Direction::Afresh && game.world.len(store) > 0 {
            let cause = "The build that is leaving stored a value of it as it left.";
            return Err(Problem::of(&conversion.pack, format!("{}\n{cause}", conversion.obstacle)));
        }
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
        if taken.conversion.changes_form() {
            let input = game.clock.input;
            game.save(game.stores.meta, &shape_key(&taken.conversion.ty), &input);
        }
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
    taken.rows = taken.projected(game, taken.conversion.finish.as_ref())?.unwrap_or(taken.rows);
    Ok(unframed(&taken.rows).next().unwrap_or_default().to_vec())
}

impl Taken {
    fn problem(&self, error: &str) -> Problem {
        let Conversion { pack, ty, direction, .. } = &self.conversion;
        let message = match direction {
            Direction::InPlace if error.ends_with(LOST_VARIANT) => {
                format!(
                    "a value of `{ty}` in the running game cannot be kept, {error}; change that value first"
                )
            }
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
            let projected = self.projected(game, projection.as_ref())?;
            let old = projected.unwrap_or_else(|| std::mem::take(&mut self.rows));
            self.rows.clear();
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
        if let Some(rows) = self.projected(game, self.conversion.finish.as_ref())? {
            self.rows = rows;
        }
        // A template may leave fields for its heirs to fill.
        let is_template =
            |key: &RowKey| matches!(key, RowKey::Entity(entity) if game.is_template(*entity));
        let rows = || self.keys.iter().zip(unframed(&self.rows));
        let mut invalid =
            rows().filter_map(|(key, row)| Some((key, ty.validator.check(row).err()?)));
        if let Some((key, invalid)) = invalid.find(|(key, _)| !is_template(key)) {
            return Err(self.at(game, key, &invalid.to_string()));
        }
        game.world.put_rows(self.store, rows()).map_err(|error| error.to_string())?;
        if ty.kind == Kind::Component {
            game.renumber_fields(ty, &self.conversion.old_fields);
        }
        Ok(())
    }

    /// `None` if the rows stay as they are.
    fn projected(
        &self,
        game: &Game,
        projection: Option<&Projection>,
    ) -> Result<Option<Vec<u8>>, String> {
        let Some(projection) = projection else { return Ok(None) };
        let mut framed = Vec::new();
        for (key, row) in self.keys.iter().zip(unframed(&self.rows)) {
            rows::put_framed(&mut framed, |out| projection.apply(row, None, out)).map_err(
                |error| {
                    if projection.loses_variants() {
                        self.at(game, key, LOST_VARIANT)
                    } else {
                        error.to_string()
                    }
                },
            )?;
        }
        Ok(Some(framed))
    }

    fn at(&self, game: &Game, key: &RowKey, problem: &str) -> String {
        match place(&self.conversion.kind, key) {
            RowPlace { entity: Some(entity), .. } => {
                format!("at {}: {problem}", game.describe(entity))
            }
            RowPlace { key: Some(key), .. } => format!("at key {key:?}: {problem}"),
            _ => problem.into(),
        }
    }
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
