//! The steps between a type's versions. Each step forward gives the fields of the version that it leaves.

use mudhost_pack_api::abi::description::{Claim, Purpose};
use mudhost_schema::{Record, Schema};

use super::{
    Describer, fields,
    options::{Given, Read, version},
};

pub struct Step {
    /// Its place among the callbacks.
    callback: usize,
    ty: String,
    from: u32,
    /// `None` for a step back.
    fields: Option<Record>,
}

impl Describer<'_> {
    pub(super) fn migration(&mut self, sort: &str, given: &mut Given) -> Read {
        let (ty, from) = (given.name()?, given.next("the version that it leaves", version)?);
        let fields = (sort == "migrate").then(|| fields::record(ty, given.table()?, &mut vec![]));
        let callback = self.described.description.callbacks.len();
        self.migrations.push(Step { callback, ty: ty.into(), from, fields: fields.transpose()? });
        // The shapes are known once every file has run.
        self.add("", Purpose::Load);
        given.function()
    }

    pub(super) fn finish_migrations(&mut self) -> Read {
        for step @ Step { callback, ty, from, fields } in &self.migrations {
            let to = if fields.is_some() { from + 1 } else { from - 1 };
            let shapes = self.shape(step, *from).and_then(|old| Ok((old, self.shape(step, to)?)));
            let declaration = &mut self.described.description.callbacks[*callback];
            let (old, new) = shapes.map_err(|why| format!("{}: {why}", declaration.place))?;
            declaration.name = format!("{ty} {from} to {to}");
            declaration.purpose = Purpose::Migration { ty: ty.clone(), from: *from, to, old, new };
        }
        Ok(())
    }

    fn shape(&self, step: &Step, version: u32) -> Read<Schema> {
        let (description, name) = (&self.described.description, &step.ty);
        let current = description.types.iter().find(|it| it.pack == self.pack && it.name == *name);
        let mut steps = self.migrations.iter().filter(|it| it.ty == *name && it.from == version);
        let is_retired = description.claims.contains(&Claim::Retires { name: name.clone() });
        Ok(Schema::Struct(match (steps.find_map(|it| it.fields.clone()), current) {
            (_, Some(current)) if current.version == version => current.record.clone(),
            (Some(fields), _) => fields,
            (None, None) if is_retired => Record { name: name.clone(), fields: vec![] },
            (None, None) => return Err(format!("the pack has no type `{name}`, and retires none")),
            (None, Some(current)) if version > current.version => {
                return Err(format!(
                    "`{name}` is at version {}; give it `{{ version = {version} }}`",
                    current.version
                ));
            }
            (None, Some(_)) => {
                return Err(format!(
                    "the fields of version {version} of `{name}` are unknown; give them in \
                     `pack.migrate(\"{name}\", {version}, ...)`"
                ));
            }
        }))
    }
}
