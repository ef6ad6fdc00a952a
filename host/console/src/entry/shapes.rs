//! `@entry types`: what a pack's entries can say, described so that a form can be made of it.

use heck::ToSnakeCase;
use mudhost_link::LiveType;
use mudhost_model::nodes;
use mudhost_pack_api::{
    Entity,
    abi::description::{Allowed, Expected, Kind, Mark},
};
use mudhost_runtime::Game;
use mudhost_schema::{Field, Record, Rule, Schema};
use serde_json::{Value as Json, json};

use crate::{
    Answer, Reply,
    values::{node_of, type_label},
};

pub fn types(game: &Game, viewer: Entity, pack: &str) -> Answer {
    let (registry, is_admin) = (&game.registry, game.rank(viewer).is_admin());
    let pack = registry.running(pack)?;
    let usable = registry.types.iter().filter(|ty| {
        matches!(ty.kind, Kind::Component | Kind::Relation { .. })
            && ty.owner() != "host"
            && pack.reaches(ty.owner())
            && (is_admin || !ty.is_private())
    });
    let (names, types): (Vec<_>, Vec<_>) =
        usable.map(|ty| (&*ty.name, describe(game, ty, is_admin))).unzip();
    let mut tags: Vec<_> =
        game.world.tag_stores().map(|store| &game.world.name(store)["tag:".len()..]).collect();
    tags.sort_unstable();
    let value = json!({ "types": types, "tags": tags, "admin": is_admin });
    Ok(Reply { text: names.join("\n"), value })
}

fn describe(game: &Game, ty: &LiveType, is_admin: bool) -> Json {
    let mut declared = ty.record.clone();
    declared.fields.truncate(ty.declared_fields);
    let is_reserved = ty.marks.contains(&Mark::Reserved);
    // Health is incidental too, but has values to choose.
    let is_bookkeeping = ty.is_incidental()
        && (is_reserved || ty.kind != Kind::Component || declared.fields.is_empty());
    let is_offered = !is_bookkeeping && (is_admin || !is_reserved);
    let link = matches!(ty.kind, Kind::Relation { .. })
        .then(|| json!({ "exclusive": ty.is_exclusive(), "has": expected(ty, "target") }));
    json!({
        "name": ty.name, "label": type_label(&game.registry, ty), "doc": ty.doc(""),
        "link": link, "offered": is_offered,
        "shape": record(game, &declared, Some(ty)),
    })
}

/// The components that the entities in a field should have.
fn expected<'t>(ty: &'t LiveType, field: &str) -> Vec<&'t String> {
    let component = |it: &'t Expected| if let Expected::Has(name) = it { Some(name) } else { None };
    ty.expected(field).filter_map(component).collect()
}

/// Only a type's own fields have docs.
fn record(game: &Game, record: &Record, ty: Option<&LiveType>) -> Json {
    match &record.fields[..] {
        [only] if record.is_tuple() => shape(game, &only.schema),
        fields if record.is_tuple() => tuple(game, fields.iter().map(|it| &it.schema)),
        fields => {
            let fields: Json = fields.iter().map(|it| field(game, it, ty)).collect();
            json!({ "kind": "record", "fields": fields })
        }
    }
}

fn tuple<'s>(game: &Game, items: impl Iterator<Item = &'s Schema>) -> Json {
    json!({ "kind": "tuple", "items": items.map(|it| shape(game, it)).collect::<Json>() })
}

fn field(game: &Game, field: &Field, ty: Option<&LiveType>) -> Json {
    let default = field.default_value().and_then(|it| node_of(game, &field.schema, &it));
    let mut about = json!({
        "name": field.name, "shape": shape(game, &field.schema),
        "required": field.default.is_none(), "default": default.as_ref().map(nodes::to_json),
        "doc": ty.map_or("", |ty| ty.doc(&field.name)),
        "has": ty.map_or(vec![], |ty| expected(ty, &field.name)),
    });
    let code = Expected::FromBuilders(Allowed::Code);
    if ty.is_some_and(|ty| ty.expected(&field.name).any(|it| *it == code)) {
        about["code"] = true.into();
    }
    for rule in &field.rules {
        match rule {
            Rule::Min(min) => about["min"] = (*min).into(),
            Rule::Max(max) => about["max"] = (*max).into(),
            Rule::MaxLen(most) => about["max_len"] = (*most).into(),
            Rule::Follows(other) => about["follows"] = other.as_str().into(),
            _ => {}
        }
    }
    about
}

/// An optional value has the shape of what is inside, since data just leaves it out.
fn shape(game: &Game, schema: &Schema) -> Json {
    let plain = |kind: &str| json!({ "kind": kind });
    match schema {
        Schema::Bool => plain("flag"),
        Schema::Int(_) => plain("whole number"),
        Schema::F32 | Schema::F64 => plain("number"),
        Schema::Duration => plain("seconds"),
        Schema::String | Schema::Text | Schema::Uuid => plain("text"),
        Schema::Entity => plain("entity"),
        Schema::Option(inner) => shape(game, inner),
        Schema::List(item) => json!({ "kind": "list", "item": shape(game, item) }),
        Schema::Map(key, item) => {
            json!({ "kind": "map", "key": shape(game, key), "item": shape(game, item) })
        }
        Schema::Tuple(items) => tuple(game, items.iter()),
        Schema::Struct(fields) => record(game, fields, None),
        Schema::Enum { variants, .. } => {
            let choice = |it: &Record| {
                let shape = (!it.fields.is_empty()).then(|| record(game, it, None));
                json!({ "name": it.name.to_snake_case(), "shape": shape })
            };
            json!({ "kind": "choice", "choices": variants.iter().map(choice).collect::<Json>() })
        }
    }
}
