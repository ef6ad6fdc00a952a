//! `@examine`.

use mudhost_content::{
    BASES,
    entries::{self, EntryId},
};
use mudhost_link::LiveType;
use mudhost_model::{Node, Toml, nodes};
use mudhost_pack_api::{Bases, Entity, InPlay, Uuid, abi::description::Kind};
use mudhost_runtime::{Game, field_bit};
use mudhost_trees::Trees;
use serde_json::{Value as Json, json};

use super::{
    Answer, ConsoleContext, Reply,
    names::{named, sort_of},
    poke::row_node,
    values::{node_of, type_label},
};

const MAX_EXAMINED: usize = 20;
const MAX_SOURCES_SHOWN: usize = 20;

/// One line of an entity, with the template that it comes from.
pub struct Fact {
    path: String,
    value: Option<Node>,
    from: Option<String>,
}

impl Fact {
    pub fn as_json(&self) -> Json {
        json!({ "path": self.path, "value": self.value.as_ref().map(nodes::to_json), "from": self.from })
    }
}

pub fn examine(context: &mut ConsoleContext, args: &str) -> Answer {
    let entities = named(context.game, context.actor, if args.is_empty() { "it" } else { args })?;
    let shown = entities
        .iter()
        .take(MAX_EXAMINED)
        .map(|&entity| describe(context.game, context.actor, entity));
    let (mut texts, values): (Vec<_>, Vec<_>) = shown.unzip();
    let more = entities.len() - texts.len();
    texts.extend((more > 0).then(|| format!("And {more} more.")));
    Ok(Reply { text: texts.join("\n\n"), value: values.into() })
}

fn describe(game: &Game, viewer: Entity, entity: Entity) -> (String, Json) {
    let (id, sort) = (EntryId::of(game, entity), sort_of(game, entity));
    let file = id.as_ref().and_then(|id| entries::filed(game, id)).map(|(path, _)| path);
    let is_edited = id.as_ref().is_some_and(|id| entries::edit(game, id).is_some());
    let (world, uuid) = (game.world_of(entity), game.world.uuid(entity).map(Uuid::from_u128));
    let mut about = vec![format!("{sort} {entity}")];
    about.extend(
        (sort == "character" && game.get_host::<InPlay>(entity).is_none())
            .then(|| "offline".into()),
    );
    about.extend(
        (world != game.main && world != entity).then(|| format!("in {}", game.handle_of(world))),
    );
    let zone = game.zone_key(entity).and_then(|key| game.stated_zone(&key).map(String::from));
    about.extend(zone.iter().map(|zone| format!("of the zone {zone}")));
    about.extend(file.iter().map(|path| format!("from {path}")));
    about.extend(is_edited.then(|| "edited and not exported".into()));
    let (facts, inward, trees) = (
        facts(game, viewer, entity),
        inward(game, viewer, entity),
        Trees::of(&game.registry).borne_by(game, entity),
    );
    let mut lines = vec![format!("{}: {}", game.label(entity), about.join(", "))];
    lines.extend(facts.iter().map(|Fact { path, value, from }| {
        let from = from.as_ref().map(|from| format!("  (from {from})")).unwrap_or_default();
        format!("  {path} = {}{from}", value.as_ref().map_or("nothing".into(), nodes::to_text))
    }));
    lines.extend(inward.iter().map(|(name, sources, more)| {
        let more = if *more > 0 { format!(" and {more} more") } else { String::new() };
        format!("  The {name} of: {}{more}", sources.join(", "))
    }));
    lines.extend((!trees.is_empty()).then(|| format!("  Trees: {}", trees.join(", "))));
    let value = json!({
        "handle": game.handle_of(entity), "label": game.label(entity), "sort": sort,
        "uuid": uuid, "file": file, "edited": is_edited, "trees": trees, "zone": zone,
        "values": facts.iter().map(Fact::as_json).collect::<Json>(),
    });
    (lines.join("\n"), value)
}

pub fn facts(game: &Game, viewer: Entity, entity: Entity) -> Vec<Fact> {
    let own = |path: &str, value| Fact { path: path.into(), value: Some(value), from: None };
    let (mut facts, lineage) = (Vec::new(), game.lineage(entity));
    let Bases { templates, kinds, materials, .. } = game.get_host(entity).unwrap_or_default();
    for (name, list) in BASES.into_iter().zip([templates, kinds, materials]) {
        let handles = list.iter().map(|&base| nodes::text(game.handle_of(base))).collect();
        facts.extend((!list.is_empty()).then(|| own(name, nodes::new(Toml::List(handles)))));
    }
    for store in game.world.tag_stores().filter(|&store| game.world.get(store, entity).is_some()) {
        let giver = lineage.iter().rfind(|&&base| game.world.get(store, base).is_some());
        let tag = nodes::text(&game.world.name(store)["tag:".len()..]);
        facts.push(Fact { from: giver.map(|&it| game.handle_of(it)), ..own("tag", tag) });
    }
    let shown_above = [game.stores.bases, game.stores.template];
    for ty in game.registry.stored_types().filter(|ty| !shown_above.contains(&ty.store)) {
        let (name, before) = (type_label(&game.registry, ty), facts.len());
        match ty.kind {
            Kind::Component if ty.store == game.stores.key && game.own_key(entity).is_some() => {}
            Kind::Component => {
                let row = game.row(ty.store, entity);
                facts.extend(fields(game, entity, &lineage, ty, name, row))
            }
            Kind::Resource if game.is_world(entity) => {
                let row = game.world.record(ty.store, &game.resource_key(entity));
                facts.extend(fields(game, entity, &[], ty, name, row))
            }
            Kind::Relation { .. } => {
                facts.extend(game.world.targets(ty.store, entity).map(|target| {
                    let mut link =
                        row_node(game, ty, game.world.link_row(ty.store, entity, target));
                    let path: &[&str] = if link.entries().is_empty() { &[] } else { &["target"] };
                    nodes::put(&mut link, path, Some(nodes::text(game.handle_of(target))));
                    own(name, link)
                }))
            }
            _ => {}
        }
        if facts.len() > before && !game.may_see(viewer, ty, Some(entity)) {
            facts.truncate(before);
        }
    }
    facts
}

/// Of a component, or of a world's resource.
fn fields(
    game: &Game,
    entity: Entity,
    lineage: &[Entity],
    ty: &LiveType,
    name: &str,
    row: Option<&[u8]>,
) -> Vec<Fact> {
    let Some(values) = row.and_then(|row| ty.record.decode(row).ok()) else {
        return vec![];
    };
    let inherited = lineage.first().and_then(|_| game.inherited_row(ty, entity));
    let inherited = inherited.and_then(|row| ty.record.decode(&row).ok());
    let says = |it: Entity, index| game.mask(ty.store, it) & field_bit(index) != 0;
    // A field that nobody says has its default, in the base that brought the component.
    let bringer = lineage.iter().rfind(|&&base| game.world.get(ty.store, base).is_some());
    let handle = |base: Option<&Entity>| base.map(|&base| game.handle_of(base));
    if ty.declared_fields == 0 {
        return vec![Fact {
            path: name.into(),
            value: Some(nodes::table(vec![])),
            from: handle(bringer),
        }];
    }
    let fact = |(index, field): (usize, &mudhost_schema::Field)| {
        let is_inherited =
            !says(entity, index) && inherited.as_ref().is_some_and(|it| it[index] == values[index]);
        let sayer = lineage.iter().find(|&&base| says(base, index)).or(bringer);
        let is_whole = ty.record.is_tuple() && values.len() == 1;
        Fact {
            path: if is_whole { name.into() } else { format!("{name}.{}", field.name) },
            value: node_of(game, &field.schema, &values[index]),
            from: handle(sayer.filter(|_| is_inherited)),
        }
    };
    ty.record.fields.iter().take(ty.declared_fields).enumerate().map(fact).collect()
}

/// For each relation, the first things that link to the entity, and how many more do.
fn inward(game: &Game, viewer: Entity, entity: Entity) -> Vec<(&str, Vec<String>, usize)> {
    let relations =
        game.registry.stored_types().filter(|ty| matches!(ty.kind, Kind::Relation { .. }));
    let of_one = |ty| {
        let ty: &LiveType = ty;
        let mut sources = game.world.sources(ty.store, entity);
        let first: Vec<_> =
            sources.by_ref().take(MAX_SOURCES_SHOWN).map(|it| game.label(it)).collect();
        (!first.is_empty() && game.may_see(viewer, ty, Some(entity)))
            .then(|| (type_label(&game.registry, ty), first, sources.count()))
    };
    relations.filter_map(of_one).collect()
}
