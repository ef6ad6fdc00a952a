//! Runs the nodes that change components, resources, links and the event.

use std::cmp::Ordering;

use mudhost_pack_api::Entity;
use mudhost_schema::{Field, Value};

use super::Run;
use crate::{Edit, Halt, evaluate::entity, expression::Expression};

/// As a pack would order the keys of a map.
fn order(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::String(a), Value::String(b)) => a.cmp(b),
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        (Value::Entity(a), Value::Entity(b)) => a.cmp(b),
        _ => Ordering::Equal,
    }
}

impl Run<'_> {
    fn edited(&self, mut fields: Vec<Value>, edit: &Edit) -> Result<Vec<Value>, Halt> {
        match edit {
            Edit::Write(field, value) => fields[*field] = self.value(value)?,
            Edit::Entry(field, key, value) if let Value::Map(entries) = &mut fields[*field] => {
                let key = self.value(key)?;
                entries.retain(|(other, _)| *other != key);
                if let Some(value) = value {
                    let at = entries.partition_point(|(other, _)| order(other, &key).is_le());
                    entries.insert(at, (key, self.value(value)?));
                }
            }
            _ => {}
        }
        Ok(fields)
    }

    pub(super) fn edit(&mut self, entity: Entity, ty: usize, edit: &Edit) -> Result<(), Halt> {
        let ty = &self.registry.types[ty];
        let fields = match (edit, self.game.read(ty, entity)?) {
            (Edit::Remove, None) | (Edit::Add(_), Some(_)) => return Ok(()),
            (Edit::Remove, _) => None,
            (Edit::Add(value), None) if self.game.world.is_alive(entity) => Some(match value {
                Some(value) => vec![self.value(value)?],
                None => ty.record.fields.iter().map(Field::default_or_zero).collect(),
            }),
            (_, fields) => Some(self.edited(fields.ok_or(Halt::Fail)?, edit)?),
        };
        self.game.write(ty, entity, fields.as_deref())
    }

    pub(super) fn edit_resource(&mut self, ty: usize, edit: &Edit) -> Result<(), Halt> {
        let ty = &self.registry.types[ty];
        let fields = self.edited(self.game.read_resource(ty)?, edit)?;
        self.game.write_resource(ty, &fields)
    }

    pub(super) fn link(
        &mut self,
        [source, target]: &[Expression; 2],
        ty: usize,
        fields: Option<&[Expression]>,
    ) -> Result<(), Halt> {
        let ends = [entity(&self.value(source)?), entity(&self.value(target)?)];
        let fields = fields.map(|fields| self.values(fields)).transpose()?;
        self.game.write_link(&self.registry.types[ty], ends, fields.as_deref())
    }

    pub(super) fn alter(&mut self, field: usize, value: Value) -> Result<(), Halt> {
        let event = self.tree.trigger.as_ref().ok_or(Halt::Fail)?.event;
        let change = [&self.variables[field], &value];
        self.game.check_alteration(&self.registry.types[event], field, change)?;
        self.fill(field, value);
        Ok(())
    }
}
