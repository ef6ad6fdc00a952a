//! The types that a pack owns, with the callbacks that come with some.

use heck::ToUpperCamelCase;
use mudhost_model::type_names::{self, DECLARABLE};
use mudhost_pack_api::abi::description::{Claim, Kind, Mark, Purpose, TypeDeclaration};
use mudhost_schema::Schema;

use super::{
    Describer, fields,
    options::{Given, Options, Read, version},
};
use crate::Plain;

impl Describer<'_> {
    /// `sort` is the function of `pack` that was called.
    pub(super) fn own_type(&mut self, sort: &str, given: &mut Given) -> Read {
        let written = if sort == "settings" { "Settings" } else { given.name()? };
        // Trees and scripts spell a function's name in lower case.
        let is_function = matches!(sort, "func" | "node");
        let name = if is_function { written.to_upper_camel_case() } else { written.into() };
        if !name.starts_with(char::is_uppercase) || !name.chars().all(char::is_alphanumeric) {
            return Err(format!(
                "a type's name is written like `HitPoints`, and not like `{written}`"
            ));
        }
        let types = &self.described.description.types;
        if types.iter().any(|it| it.pack == self.pack && it.name == name) {
            return Err(format!("the pack has a type `{name}` already"));
        }
        let (ty, mut docs) = (types.len() as u32, Vec::new());
        let record = fields::record(&name, given.table()?, &mut docs)?;
        let options = given.read_options()?;
        let kind = kind(sort, &name, options)?;
        let version = options.get("version", "a whole number from 1 up", version)?.unwrap_or(1);
        docs.extend(options.text("doc")?.map(|doc| (String::new(), doc)));
        if matches!(sort, "resource" | "settings")
            && let Some(field) = record.fields.iter().find(|it| it.default.is_none())
        {
            return Err(format!("the field `{}` needs a default", field.name));
        }
        let marks: &[_] = match sort {
            "component" | "relation" => &[
                ("private", Mark::Private),
                ("incidental", Mark::Incidental),
                ("safe", Mark::Safe),
            ],
            "node" => &[("safe", Mark::Safe), ("reads_only", Mark::ReadsOnly)],
            "func" | "settings" | "signal" => &[],
            _ => &[("private", Mark::Private), ("incidental", Mark::Incidental)],
        };
        let claims = &mut self.described.description.claims;
        claims.push(Claim::Owns { ty });
        for &(key, mark) in marks.iter().chain(&[("yields", Mark::Yields)]) {
            claims.extend(options.flag(key)?.then_some(Claim::Marks { ty, mark }));
        }
        let purpose = match kind {
            Kind::Timer => Some(Purpose::Timer { ty }),
            Kind::Question => Some(Purpose::Question { ty }),
            Kind::Function { .. } => Some(Purpose::Function { ty }),
            _ => None,
        };
        if let Some(purpose) = purpose {
            given.function()?;
            self.add(&name, purpose);
        }
        let declaration =
            TypeDeclaration { pack: self.pack.into(), name, version, kind, record, docs };
        self.described.description.types.push(declaration);
        Ok(())
    }

    pub(super) fn retirement(&mut self, given: &mut Given) -> Read {
        self.described.description.claims.push(Claim::Retires { name: given.name()?.into() });
        Ok(())
    }
}

fn kind(sort: &str, name: &str, options: &mut Options) -> Read<Kind> {
    Ok(match sort {
        "component" => Kind::Component,
        "relation" => Kind::Relation {
            exclusive: options.flag("exclusive")?,
            acyclic: options.flag("acyclic")?,
            destroy_with_target: options.flag("destroy_with_target")?,
            containment: false,
        },
        "resource" => Kind::Resource,
        "document" => Kind::Document,
        "settings" => Kind::Settings,
        "event" => Kind::Event { cancellable: options.flag("cancellable")? },
        "signal" => Kind::Signal { gmcp: options.text("gmcp")? },
        "timer" => Kind::Timer,
        "question" => Kind::Question,
        _ => {
            Kind::Function { returns: returns(name, options.any("returns"))?, node: sort == "node" }
        }
    })
}

fn returns(name: &str, written: Option<&Plain>) -> Read<Schema> {
    match written {
        None => Ok(Schema::Tuple(vec![])),
        Some(Plain::String(ty)) => type_names::parse(ty)
            .ok_or_else(|| format!("`returns` must be a table of fields, or {DECLARABLE}")),
        Some(fields) => {
            fields::record(&format!("{name}Result"), fields, &mut vec![]).map(Schema::Struct)
        }
    }
}
