//! Changes an entity directly, as play does.

use mudhost_content::BASES;
use mudhost_link::LiveType;
use mudhost_model::{Node, Reader, is_same_variant, nodes};
use mudhost_pack_api::{Bases, Entity};
use mudhost_runtime::{Game, field_bit};
use mudhost_schema::Value;

use super::{
    names::exactly,
    values::{is_enum_at, record_node},
};

/// An empty table for no row.
pub fn row_node(game: &Game, ty: &LiveType, row: Option<&[u8]>) -> Node {
    let values = row.and_then(|row| ty.record.decode(row).ok());
    values.and_then(|it| record_node(game, &ty.record, &it)).unwrap_or_else(|| nodes::table(vec![]))
}

/// With `by_field`, a table leaves alone the fields that it does not name.
pub fn put(node: &mut Node, path: &[&str], value: Option<Node>, by_field: bool) {
    let has_fields = nodes::at(Some(node), path).is_some_and(|it| !it.entries().is_empty());
    match value {
        Some(value)
            if by_field && has_fields && matches!(value.value, mudhost_model::Toml::Table(_)) =>
        {
            for (field, value) in value.entries() {
                nodes::put(node, &[path, &[field]].concat(), Some(value.clone()));
            }
        }
        value => nodes::put(node, path, value),
    }
}

/// Readies a type's value for a change at a path. Each enum on the way loses any other variant, and
/// spells this one as the path does.
pub fn choose_variants(value: &mut Node, ty: &LiveType, path: &[&str]) {
    for (depth, variant) in path.iter().enumerate().filter(|it| is_enum_at(ty, &path[..it.0])) {
        let Some(said) = nodes::at(Some(value), &path[..depth]) else { return };
        let same = said.entries().iter().filter(|it| is_same_variant(&it.0, variant));
        let same = same.map(|it| (variant.to_string(), it.1.clone())).collect();
        nodes::put(value, &path[..depth], Some(nodes::table(same)));
    }
}

pub fn component(
    game: &mut Game,
    entity: Entity,
    ty: &LiveType,
    home: &str,
    path: &[&str],
    value: Option<Node>,
) -> Result<(), String> {
    let row = game.row(ty.store, entity);
    if value.is_none() {
        check_has(game, entity, ty, row, path)?;
    }
    let field = path.first().and_then(|field| ty.record.position(field));
    let changed = match (&value, path.len(), game.inherited_row(ty, entity)) {
        (None, 0 | 1, Some(_)) if path.is_empty() || field.is_some() => {
            let disown = |game: &mut Game| game.disown(ty.store, entity, field.map(field_bit));
            game.reshape(entity, Some(ty.store), disown)
        }
        (None, 0, _) => game.set(ty, entity, None),
        _ => {
            let row = row_with(game, ty, home, row, path, value)?;
            game.set(ty, entity, Some(&row))
        }
    };
    game.observe(changed);
    Ok(())
}

pub fn resource(
    game: &mut Game,
    world: Entity,
    ty: &LiveType,
    home: &str,
    path: &[&str],
    value: Option<Node>,
) -> Result<(), String> {
    let key = game.resource_key(world);
    let row = game.world.record(ty.store, &key);
    if value.is_none() {
        check_has(game, world, ty, row, path)?;
    }
    if value.is_none() && path.is_empty() {
        game.world.remove_record(ty.store, &key);
    } else {
        let row = row_with(game, ty, home, row, path, value)?;
        game.world.put_record(ty.store, &key, &row);
    }
    Ok(())
}

fn check_has(
    game: &Game,
    holder: Entity,
    ty: &LiveType,
    row: Option<&[u8]>,
    path: &[&str],
) -> Result<(), String> {
    if row.is_some() && nodes::at(Some(&row_node(game, ty, row)), path).is_some() {
        return Ok(());
    }
    let path = [&[ty.short_name()], path].concat().join(".");
    Err(format!("`{}` has no `{path}`.", game.handle_of(holder)))
}

/// A row with another value at a path.
fn row_with(
    game: &Game,
    ty: &LiveType,
    home: &str,
    row: Option<&[u8]>,
    path: &[&str],
    value: Option<Node>,
) -> Result<Vec<u8>, String> {
    let old = row_node(game, ty, row);
    let mut new = old.clone();
    choose_variants(&mut new, ty, path);
    put(&mut new, path, value, path.is_empty() && !is_enum_at(ty, path));
    changed_row(game, ty, home, row.map(|row| (row, &old)), &new)
}

/// Fields that read as they did keep their values, with whatever TOML cannot say of them.
fn changed_row(
    game: &Game,
    ty: &LiveType,
    home: &str,
    old: Option<(&[u8], &Node)>,
    new: &Node,
) -> Result<Vec<u8>, String> {
    let mut before = old.and_then(|(row, _)| ty.record.decode(row).ok()).unwrap_or_default();
    // A destroyed entity that the row names already is no mistake of this change.
    let mut known = Vec::new();
    before.iter_mut().for_each(|value| value.for_each_entity(&mut |it| known.push(*it)));
    let find = |name: &str| {
        let known = known.iter().find(|it| it.to_string() == name);
        known.copied().map_or_else(|| exactly(game, home, name), Ok)
    };
    let mut values: Vec<Value> =
        read(&find, |reader| reader.record(&ty.record, new, ty.short_name()))?;
    for ((field, value), before) in ty.record.fields.iter().zip(&mut values).zip(before) {
        let was = old.and_then(|(_, node)| node.get(&field.name));
        if !ty.record.is_tuple() && nodes::same(was, new.get(&field.name)) {
            *value = before;
        }
    }
    let row = ty.record.encode(&values).map_err(|error| error.to_string())?;
    ty.validator.check(&row).map_err(|invalid| format!("`{}`: {invalid}", ty.short_name()))?;
    Ok(row)
}

pub fn read<T>(
    find: &dyn Fn(&str) -> Result<Entity, String>,
    work: impl FnOnce(&mut Reader) -> Option<T>,
) -> Result<T, String> {
    let mut reader = Reader::new(find);
    work(&mut reader).ok_or_else(|| {
        reader.mistakes.into_iter().map(|it| it.message).collect::<Vec<_>>().join("\n")
    })
}

/// Gives an entity these links of a relation, and no others.
pub fn links(
    game: &mut Game,
    entity: Entity,
    ty: &LiveType,
    home: &str,
    value: Option<Node>,
) -> Result<(), String> {
    let (mut wanted, mut changed) = (Vec::new(), Vec::new());
    if game.is_template(entity) {
        return Err("Links are not inherited, so a template has none.".into());
    }
    for link in value.iter().flat_map(Node::items) {
        let name = link.get("target").unwrap_or(link).as_str();
        let target =
            exactly(game, home, name.ok_or("A link is a name, or a table with a `target`.")?)?;
        let mut fields = nodes::table(link.entries().to_vec());
        nodes::put(&mut fields, &["target"], None);
        let row = changed_row(game, ty, home, None, &fields)?;
        changed.extend(game.link(ty, entity, target, &row)?);
        wanted.push(target);
    }
    let targets: Vec<_> = game.world.targets(ty.store, entity).collect();
    if wanted.iter().any(|target| !targets.contains(target)) {
        return Err(format!("`{}` takes one target.", ty.short_name()));
    }
    for target in targets.into_iter().filter(|target| !wanted.contains(target)) {
        changed.extend(game.unlink(ty, entity, target));
    }
    game.observe(changed);
    Ok(())
}

pub fn bases(
    game: &mut Game,
    entity: Entity,
    keyword: &str,
    home: &str,
    value: Option<Node>,
) -> Result<(), String> {
    let Bases { templates, kinds, materials, .. } = game.get_host(entity).unwrap_or_default();
    let (mut lists, list) =
        ([templates, kinds, materials], BASES.iter().position(|it| *it == keyword));
    let list = list.ok_or_else(|| match keyword {
        "tags" => "`@tag` changes the tags of this thing.".into(),
        _ => format!("`{keyword}` is said in an entry, so it takes `@set` and a thing with a key."),
    })?;
    let base =
        |name: &Node| exactly(game, home, name.as_str().ok_or("A template is given by name.")?);
    lists[list] = value.iter().flat_map(Node::items).map(base).collect::<Result<_, _>>()?;
    let [templates, kinds, materials] = lists;
    let changed = game.set_bases(entity, Bases::new(templates, kinds, materials))?;
    game.observe(changed);
    Ok(())
}
