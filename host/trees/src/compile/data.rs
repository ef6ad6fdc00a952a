//! Compiles the nodes that read and write components, maps, resources and links.

use mudhost_link::LiveType;
use mudhost_model::{Node, Toml, variant_named};
use mudhost_pack_api::abi::description::Kind;
use mudhost_schema::{Record, Schema};

use super::{Compiled, Compiler, nodes::Ports};
use crate::{
    Action, Edit,
    expression::{self, Expression, Operator},
    types,
};

fn is_there(value: Expression) -> Action {
    Action::Check(Expression::Operation(Operator::Has, vec![value]))
}

impl Compiler<'_> {
    pub(super) fn on_data(&mut self, ports: &Ports) -> Compiled<Action> {
        match ports.node {
            "read_entry" | "map_keys" => self.on_map(ports),
            "read_resource" | "write_resource" => self.on_resource(ports),
            "read" | "write" | "remove_entry" => self.on_component(ports),
            name if name.ends_with("_component") => self.on_component(ports),
            _ => self.on_relation(ports),
        }
    }

    /// The type that a port names.
    fn named_type(
        &self,
        ports: &Ports,
        port: &str,
        is_sort: fn(&LiveType) -> bool,
    ) -> Compiled<usize> {
        let (name, line) = ports.name(port)?;
        let ty = self.registry.find_type(self.pack, name, &format!("a {port}"), is_sort);
        ty.map_err(|problem| (line, problem)).inspect(|&ty| self.note_type(ty))
    }

    fn fill_result(
        &mut self,
        value: Expression,
        schema: &Schema,
        ports: &Ports,
    ) -> Compiled<Action> {
        Ok(match ports.optional("result") {
            Some(result) => Action::Set(self.output(result, schema, "result")?, value),
            None => is_there(value),
        })
    }

    fn read_field(&mut self, of: Expression, record: &Record, ports: &Ports) -> Compiled<Action> {
        let field = ports.field(record)?;
        ports.required("result")?;
        self.fill_result(Expression::Field(of.into(), field), &record.fields[field].schema, ports)
    }

    fn field_edit(&mut self, record: &Record, ports: &Ports) -> Compiled<Edit> {
        let (field, is_removal) = (ports.field(record)?, ports.node == "remove_entry");
        let key = if is_removal { Some(ports.required("key")?) } else { ports.optional("key") };
        Ok(match (key, &record.fields[field].schema) {
            (None, schema) => {
                Edit::Write(field, self.input(ports.required("value")?, schema, "value")?)
            }
            (Some(key), Schema::Map(keys, values)) => {
                let value =
                    (!is_removal).then(|| self.input(ports.required("value")?, values, "value"));
                Edit::Entry(field, self.input(key, keys, "key")?, value.transpose()?)
            }
            (Some(key), _) => {
                let name = &record.fields[field].name;
                return Err((
                    key.line,
                    format!("`{}.{name}` is no map, so it has no keys", record.name),
                ));
            }
        })
    }

    fn on_map(&mut self, ports: &Ports) -> Compiled<Action> {
        let (map, schema) = expression::present(self.any(ports.required("map")?, "map")?);
        let Schema::Map(keys, values) = schema else {
            return Err((ports.line, format!("`map` takes a map, not {}", types::name(&schema))));
        };
        if ports.node == "map_keys" {
            return self.fill_result(Expression::Keys(map.into()), &Schema::List(keys), ports);
        }
        let key = self.input(ports.required("key")?, &keys, "key")?;
        self.fill_result(Expression::Entry([map, key].into()), &values, ports)
    }

    fn on_resource(&mut self, ports: &Ports) -> Compiled<Action> {
        let ty = self.named_type(ports, "resource", |ty| ty.kind == Kind::Resource)?;
        let record = &self.registry.types[ty].record;
        match ports.node {
            "read_resource" => self.read_field(Expression::Resource(ty), record, ports),
            _ => Ok(Action::Resource { ty, edit: self.field_edit(record, ports)? }),
        }
    }

    fn on_relation(&mut self, ports: &Ports) -> Compiled<Action> {
        let entity = self.input(ports.required("entity")?, &Schema::Entity, "entity")?;
        let ty =
            self.named_type(ports, "relation", |ty| matches!(ty.kind, Kind::Relation { .. }))?;
        if ports.node.ends_with("_of") {
            let all = Expression::Linked(entity.into(), ty, ports.node == "sources_of");
            return match ports.node {
                "target_of" => {
                    self.fill_result(Expression::Field(all.into(), 0), &Schema::Entity, ports)
                }
                _ => self.fill_result(all, &Schema::List(Schema::Entity.into()), ports),
            };
        }
        let ends = [entity, self.input(ports.required("to")?, &Schema::Entity, "to")?];
        let record = &self.registry.types[ty].record;
        Ok(match ports.node {
            "is_linked" => is_there(Expression::Link(ends.into(), ty)),
            "read_link" => self.read_field(Expression::Link(ends.into(), ty), record, ports)?,
            "unlink" => Action::Link { ends, ty, fields: None },
            _ => {
                let nothing = Node { line: ports.line, value: Toml::Table(vec![]) };
                let known: Vec<_> = record.fields.iter().map(|it| it.name.as_str()).collect();
                let given =
                    Ports::new(&record.name, ports.optional("with").unwrap_or(&nothing), &known)?;
                Action::Link { ends, ty, fields: Some(self.fields(record, &given)?) }
            }
        })
    }

    /// A value for each field of a record, from its port or else its default.
    pub(super) fn fields(&mut self, record: &Record, ports: &Ports) -> Compiled<Vec<Expression>> {
        let values = record.fields.iter().map(|field| {
            match (ports.optional(&field.name), field.default_value()) {
                (None, Some(default)) => Ok(Expression::Constant(default)),
                _ => self.input(ports.required(&field.name)?, &field.schema, &field.name),
            }
        });
        values.collect()
    }

    /// A variant of an enum, whose fields may be expressions and keys.
    pub(super) fn variant(
        &mut self,
        variants: &[Record],
        name: &str,
        written: &Node,
        port: &str,
    ) -> Compiled<Expression> {
        let index = variant_named(variants, name, port).map_err(|it| (written.line, it))?;
        let record = &variants[index];
        let fields = match &record.fields[..] {
            [only] if record.is_tuple() => vec![self.input(written, &only.schema, name)?],
            fields if record.is_tuple() && fields.len() == written.items().len() => {
                let pairs = written.items().iter().zip(fields);
                pairs
                    .map(|(item, it)| self.input(item, &it.schema, name))
                    .collect::<Compiled<_>>()?
            }
            fields => {
                let known: Vec<_> = fields.iter().map(|it| it.name.as_str()).collect();
                self.fields(record, &Ports::new(name, written, &known)?)?
            }
        };
        Ok(Expression::Variant(index as u32, fields))
    }

    fn on_component(&mut self, ports: &Ports) -> Compiled<Action> {
        let entity = self.input(ports.required("entity")?, &Schema::Entity, "entity")?;
        let (name, line) = ports.name("component")?;
        let ty =
            self.registry.find_component(self.pack, name).map_err(|problem| (line, problem))?;
        self.note_type(ty);
        let record = &self.registry.types[ty].record;
        let edit = match ports.node {
            "has_component" => {
                return Ok(is_there(Expression::Component(entity.into(), ty)));
            }
            "read" => {
                return self.read_field(Expression::Component(entity.into(), ty), record, ports);
            }
            _ if self.registry.types[ty].owner() == "host" => {
                return Err((line, format!("only the host writes `{name}`")));
            }
            "write" | "remove_entry" => self.field_edit(record, ports)?,
            "add_component" if let Some(value) = ports.optional("value") => {
                let whole = record.as_enum().ok_or_else(|| {
                    (value.line, format!("`value` is for an enum, and `{name}` is none"))
                })?;
                Edit::Add(Some(self.input(value, whole, "value")?))
            }
            "add_component" => match record.fields.iter().find(|field| field.default.is_none()) {
                Some(_) if record.as_enum().is_some() => {
                    return Err((line, format!("`{name}` has no default; give it a `value`")));
                }
                Some(field) => {
                    return Err((
                        line,
                        format!("`{name}.{}` has no default; add a template instead", field.name),
                    ));
                }
                None => Edit::Add(None),
            },
            _ => Edit::Remove,
        };
        Ok(Action::Component { entity, ty, edit })
    }
}
