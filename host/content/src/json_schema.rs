//! A JSON Schema of data files, so that editors can complete and check them.

use mudhost_link::{LiveType, Registry};
use mudhost_model::data::{
    AUTHORITY, CLOSED, ZONE,
    intent::{REMOVED, RENAMED_FROM},
};
use mudhost_pack_api::abi::description::Kind;
use mudhost_schema::{Record, Rule, Schema};
use mudhost_trees::{self as trees, NodeEntry};
use serde_json::{Map, Value as Json, json};

/// Draft 7, which TOML editors support best. It allows a little more than the host does.
pub fn json_schema(registry: &Registry) -> Json {
    let names = json!({ "type": ["string", "array"], "items": { "type": "string" } });
    let text = json!({ "type": "string" });
    let mut entry: Map<_, _> = ["templates", "is_a", "made_of", "tags", "systems", RENAMED_FROM]
        .map(|key| (key.into(), names.clone()))
        .into_iter()
        .collect();
    entry.extend(["world", ZONE, AUTHORITY].map(|key| (key.into(), text.clone())));
    entry.extend(["paused", CLOSED].map(|key| (key.into(), json!({ "type": "boolean" }))));
    for ty in &registry.types {
        let schema = match ty.kind {
            Kind::Component if ty.owner() != "host" => record(&ty.record, Some(ty)),
            Kind::Relation { .. } => link(ty),
            _ => continue,
        };
        entry.extend([(ty.short_name().into(), schema.clone()), (ty.name.clone(), schema)]);
    }
    let mut nodes = Map::from_iter([("refusal".into(), text.clone())]);
    for entry in trees::catalogue(registry) {
        nodes.extend([
            (format!("{}:{}", entry.pack, entry.name), node(&entry)),
            (entry.name.clone(), node(&entry)),
        ]);
    }
    let events =
        registry.types.iter().filter(|ty| matches!(ty.kind, Kind::Event { .. })).flat_map(|ty| {
            let fields = ty
                .entity_fields()
                .map(|field| format!("{}.{}", ty.short_name(), ty.record.fields[field].name));
            fields.chain([ty.short_name().into()])
        });
    let tree = json!({
        "on": { "type": "string", "examples": events.collect::<Vec<_>>() },
        "for": text, "for_component": text, "for_tag": text, "doc": text, "before": names, "after": names,
        RENAMED_FROM: names, ZONE: text, AUTHORITY: text,
        "priority": { "enum": ["highest", "high", "normal", "low", "lowest"] },
        "params": { "type": "object", "additionalProperties": text },
        "do": reference("nodes"),
    });
    let table_of = |schema: Json| json!({ "type": "object", "additionalProperties": schema });
    let mut root = closed(json!({
        "entity": table_of(reference("entry")),
        "template": table_of(reference("entry")),
        "world": table_of(reference("entry")),
        "component": table_of(json!({ "type": "object" })),
        "tree": table_of(closed(tree)),
        REMOVED: names,
    }));
    root["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    root["title"] = "A mudhost data file".into();
    root["definitions"] = json!({
        "entry": closed(entry.into()),
        "node": { "anyOf": [text, closed(nodes.into())] },
        "nodes": { "anyOf": [reference("node"), { "type": "array", "items": reference("nodes") }] },
    });
    root
}

fn reference(name: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn closed(properties: Json) -> Json {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn node(entry: &NodeEntry) -> Json {
    let port = |it: &trees::PortEntry| match it.ty.as_str() {
        "nodes" => reference("nodes"),
        ty => json!({ "description": format!("{} ({ty})", it.doc) }),
    };
    let ports: Map<_, _> =
        entry.inputs.iter().chain(&entry.outputs).map(|it| (it.name.clone(), port(it))).collect();
    let shorthand = match entry.inputs.first() {
        Some(first) if first.name == "do" => reference("nodes"),
        _ => json!({ "not": { "type": "object" } }),
    };
    json!({ "description": entry.doc, "anyOf": [closed(ports.into()), shorthand] })
}

fn link(ty: &LiveType) -> Json {
    let mut table = closed(properties(&ty.record, Some(ty)));
    table["properties"]["target"] = json!({ "type": "string" });
    let one = json!({ "anyOf": [{ "type": "string" }, table] });
    json!({ "description": ty.doc(""), "anyOf": [one, { "type": "array", "items": one }] })
}

fn properties(shape: &Record, docs: Option<&LiveType>) -> Json {
    let described = shape.fields.iter().map(|field| {
        let mut schema = value(&field.schema);
        for rule in &field.rules {
            match rule {
                Rule::Min(min) => schema["minimum"] = (*min).into(),
                Rule::Max(max) => schema["maximum"] = (*max).into(),
                _ => {}
            }
        }
        docs.into_iter().for_each(|ty| schema["description"] = ty.doc(&field.name).into());
        (field.name.clone(), schema)
    });
    described.collect::<Map<_, _>>().into()
}

/// No field is required, since a template may give it.
fn record(shape: &Record, docs: Option<&LiveType>) -> Json {
    let mut schema = match &shape.fields[..] {
        [only] if shape.as_enum().is_some() && only.default.is_some() => {
            json!({ "anyOf": [value(&only.schema), { "const": true }] })
        }
        [only] if shape.is_tuple() => value(&only.schema),
        _ if shape.is_tuple() => json!({ "type": "array" }),
        _ => json!({ "anyOf": [closed(properties(shape, docs)), { "const": true }] }),
    };
    docs.into_iter().for_each(|ty| schema["description"] = ty.doc("").into());
    schema
}

fn value(schema: &Schema) -> Json {
    match schema {
        Schema::Bool => json!({ "type": "boolean" }),
        Schema::Int(int) => {
            json!({ "type": "integer", "minimum": *int.range().start() as f64, "maximum": *int.range().end() as f64 })
        }
        Schema::F32 | Schema::F64 | Schema::Duration => json!({ "type": "number" }),
        Schema::Entity => json!({ "type": "string" }),
        // `required` says nothing of a string, or below of a list.
        Schema::String | Schema::Text => {
            json!({ "type": ["string", "object"], "required": ["_message"] })
        }
        Schema::Uuid => json!({ "type": "string", "format": "uuid" }),
        Schema::Option(inner) => value(inner),
        Schema::List(item) if **item == Schema::String => {
            json!({ "type": ["array", "object"], "items": value(item), "required": ["_words"] })
        }
        Schema::List(item) => json!({ "type": "array", "items": value(item) }),
        Schema::Map(_, item) => json!({ "type": "object", "additionalProperties": value(item) }),
        Schema::Tuple(items) => {
            json!({ "type": "array", "items": items.iter().map(value).collect::<Vec<_>>() })
        }
        Schema::Struct(shape) => record(shape, None),
        Schema::Enum { variants, .. } => {
            // Other spellings of a variant are allowed too, so neither form is closed.
            let name = |it: &Record| heck::ToSnakeCase::to_snake_case(&*it.name);
            let with_fields = variants.iter().filter(|it| !it.fields.is_empty());
            let properties: Map<_, _> =
                with_fields.map(|it| (name(it), record(it, None))).collect();
            json!({
                "type": ["string", "object"], "examples": variants.iter().map(name).collect::<Json>(),
                "properties": properties, "maxProperties": 1,
            })
        }
    }
}
