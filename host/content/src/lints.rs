//! Finds what loads, but cannot work as it is written: an exit to something that is no room, a
//! sound with no file, a tree that can never run.
//!
//! A running game only warns of these, so that no upgrade stops its data from loading. `mudhost
//! check` fails on them.

use mudhost_link::{Claim, Lint, LiveType, RunningPack, lints::of_name};
use mudhost_model::{data::Entry, spelling};
use mudhost_pack_api::{
    DataChecked, Entity,
    abi::description::{Expected, Kind, Mark},
};
use mudhost_runtime::Game;
use mudhost_schema::{Rule, Schema, Value};

use crate::{
    keys::{look_up, nearest_key},
    statements::{Part, Statement, Unresolved},
};

/// What the type's owner expects of the things that a statement names.
pub(crate) fn of_statement(
    game: &Game,
    key: &str,
    statement: &Statement,
    pack: &RunningPack,
) -> Vec<Claim> {
    let Some(ty) = statement.ty(&game.registry) else { return vec![] };
    let target =
        if let Part::Link(_, target) = statement.part { Some(Value::Entity(target)) } else { None };
    let fields = ty.record.fields.iter().map(|it| it.name.as_str()).zip(&statement.values);
    let said =
        fields.chain([("target", &target)]).filter_map(|(name, it)| Some((name, it.as_ref()?)));
    let of_fields = said.flat_map(|(field, value)| of_field(game, ty, field, value, pack.name()));
    let checked = (ty.marks.contains(&Mark::Checked))
        .then(|| Claim::Checked { key: key.into(), component: ty.name.clone() });
    of_fields.chain(checked).collect()
}

/// The warnings about one entry, each with its line.
pub fn of_entry(game: &mut Game, pack: &RunningPack, entry: &Entry) -> Vec<(usize, String)> {
    let find = |key: &str| look_up(game, pack, None, key).ok_or_else(String::new);
    let (statements, _) =
        Unresolved::read(&game.registry, pack, entry).resolve(&game.registry, find);
    let (key, mut found) = (pack.full_key(&entry.name), Vec::new());
    for statement in &statements {
        for claim in of_statement(game, &key, statement, pack) {
            found.extend(problems(game, &claim).into_iter().map(|it| (statement.line, it)));
        }
    }
    found
}

/// What a type's owner expects of a value in one of its fields. `pack` wrote the value.
fn of_field(game: &Game, ty: &LiveType, field: &str, value: &Value, pack: &str) -> Vec<Claim> {
    let mut named = Vec::new();
    let has_entities =
        ty.record.position(field).is_some_and(|at| ty.record.fields[at].schema.has_entities());
    match ty.expected(field).next() {
        // Text that stands beside entities, in a struct, is no key.
        Some(Expected::Has(_)) if has_entities => {
            value.clone().for_each_entity(&mut |it| named.extend(game.own_key(*it)))
        }
        Some(_) => names_in(game, value, &mut named),
        None => {}
    }
    named.iter().flat_map(|name| of_name(ty, field, name, pack)).collect()
}

fn names_in(game: &Game, value: &Value, names: &mut Vec<String>) {
    match value {
        Value::String(name) => names.push(name.clone()),
        Value::Option(Some(inner)) => names_in(game, inner, names),
        Value::List(items) => items.iter().for_each(|item| names_in(game, item, names)),
        other => other.clone().for_each_entity(&mut |it| names.extend(game.own_key(*it))),
    }
}

/// The warnings about the running packs' settings.
pub fn of_settings(game: &mut Game) -> Vec<String> {
    let mut lints = Vec::new();
    for ty in game.registry.types.iter().filter(|ty| ty.kind == Kind::Settings) {
        let values = ty.record.decode(&ty.configured).unwrap_or_default();
        for (field, value) in
            ty.record.fields.iter().zip(values).filter(|it| !it.0.rules.contains(&Rule::Secret))
        {
            for mut claim in of_field(game, ty, &field.name, &value, ty.owner()) {
                if let Claim::Has { field: shown, .. } = &mut claim {
                    *shown = format!("packs.{}.{}", ty.owner(), field.name);
                }
                lints.push(Lint { place: "the config".into(), claim });
            }
        }
    }
    findings(game, &lints).warnings
}

#[derive(Default)]
pub struct Findings {
    pub warnings: Vec<String>,
    /// Those that `mudhost check` does not fail on.
    pub notes: Vec<String>,
}

pub fn findings<'l>(game: &mut Game, lints: impl IntoIterator<Item = &'l Lint>) -> Findings {
    let mut all = Findings::default();
    for Lint { place, claim } in lints {
        // What an edit in the game says stands on no line.
        let placed = |it: String| format!("{place}: {it}").replace(".toml:0:", ".toml:");
        let Findings { warnings, notes } = of_claim(game, claim);
        all.warnings.extend(warnings.into_iter().map(placed));
        all.notes.extend(notes.into_iter().map(placed));
    }
    all
}

/// All that a builder is told of a claim.
pub fn problems(game: &mut Game, claim: &Claim) -> Vec<String> {
    let Findings { warnings, notes } = of_claim(game, claim);
    [warnings, notes].concat()
}

fn of_claim(game: &mut Game, claim: &Claim) -> Findings {
    match claim {
        Claim::Checked { key, component } if let Some(entity) = game.find(game.main, key) => {
            let asked = DataChecked::new(entity, component.clone(), vec![], vec![]);
            let answered = game.unwatched_dry_run(|game| game.emit(&asked));
            let found = |it: DataChecked| Findings { warnings: it.problems, notes: it.notes };
            answered.ok().flatten().map(found).unwrap_or_default()
        }
        _ => Findings { warnings: problem(game, claim).into_iter().collect(), notes: vec![] },
    }
}

fn problem(game: &Game, claim: &Claim) -> Option<String> {
    let living = |key| game.find(game.main, key);
    match claim {
        Claim::Wrong(problem) => Some(problem.clone()),
        Claim::Checked { .. } => None,
        Claim::Asset(path) => {
            let assets = game.assets.as_ref().filter(|assets| !assets.contains(path))?;
            let hint = spelling::hint(path, assets.iter().map(String::as_str));
            Some(format!("there is no asset `{path}`{hint}"))
        }
        Claim::Has { field, key, .. } if game.keyed_entity(key).is_none() => {
            let hint = spelling::suggest(nearest_key(game, "", key));
            Some(format!("`{field}` names `{key}`, and no data file has that key{hint}"))
        }
        Claim::Has { field, key, component } => {
            let ty = game.registry.type_named(component)?;
            let lacks = game.world.get(ty.store, living(key)?).is_none();
            lacks.then(|| format!("`{field}` names `{key}`, which is no `{}`", ty.short_name()))
        }
        Claim::OneOf { field, name, key, component, list, item } => {
            let names =
                listed(game, living(key)?, game.registry.type_named(component)?, list, item)?;
            let has = names.join("`, `");
            (!names.contains(name))
                .then(|| format!("`{field}` is `{name}`, and `{key}` has only `{has}`"))
        }
        Claim::Bears { event, key, component } => {
            let ty = game.registry.type_named(component)?;
            let name = ty.short_name();
            never_has(game, living(key)?, ty).then(|| {
                format!("this tree can never run: `{event}` is always a `{name}`, and `{key}` is not one")
            })
        }
    }
}

/// The text in one field of each item of a list in an entity's component.
fn listed(game: &Game, of: Entity, ty: &LiveType, list: &str, item: &str) -> Option<Vec<String>> {
    let (at, values) = (ty.record.position(list)?, ty.record.decode(game.row(ty.store, of)?).ok()?);
    let (Schema::List(items), Value::List(values)) = (&ty.record.fields[at].schema, &values[at])
    else {
        return None;
    };
    let Schema::Struct(record) = &**items else { return None };
    let name = |value: &Value| match value {
        Value::List(fields) => match fields.get(record.position(item)?)? {
            Value::String(name) => Some(name.clone()),
            _ => None,
        },
        _ => None,
    };
    values.iter().map(name).collect()
}

/// A template without the component may be one that play adds to things which have it, as a curse
/// to a room. It is not, if the things that are like it never have the component.
fn never_has(game: &Game, bearer: Entity, wanted: &LiveType) -> bool {
    let has = |entity: Entity| game.world.get(wanted.store, entity).is_some();
    let all_lack = |things: &mut dyn Iterator<Item = Entity>| {
        let mut things = things.filter(|&it| !game.is_template(it)).peekable();
        things.peek().is_some() && !things.any(has)
    };
    let mut own = (game.registry.types.iter()).filter(|ty| {
        ty.kind == Kind::Component
            && ty.owner() != "host"
            && game.world.get(ty.store, bearer).is_some()
    });
    if has(bearer) || !game.is_template(bearer) {
        return !has(bearer);
    }
    let heirs = game.heirs(bearer);
    !heirs.iter().any(|&it| has(it))
        && (all_lack(&mut heirs.into_iter())
            || own.any(|ty| all_lack(&mut game.world.entities_with(ty.store))))
}
