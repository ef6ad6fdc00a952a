//! Between the interpreter's values and plain ones.

use mlua::{LightUserData, Table, Value};
use mudhost_pack_api::Entity;

use super::Machine;
use crate::Plain;

const MAX_DEPTH: usize = 64;
/// Of one call's arguments, where 64 bytes of a string are one item.
const MAX_ITEMS: u64 = 100_000;
/// The bits of `none`. No entity has them.
const ABSENT: u64 = u64::MAX;

/// An entity is its bits, so equal ones are the same key of a table, and cost no memory.
fn pointer(bits: u64) -> Value {
    Value::LightUserData(LightUserData(std::ptr::without_provenance_mut(bits as usize)))
}

pub fn from_pointer(pointer: LightUserData) -> Plain {
    match pointer.0.addr() as u64 {
        ABSENT => Plain::Absent,
        bits => Plain::Entity(Entity::from_bits(bits)),
    }
}

pub struct Converter<'m> {
    machine: &'m Machine,
    pub items: u64,
    depth: usize,
}

impl<'m> Converter<'m> {
    pub fn new(machine: &'m Machine) -> Self {
        Self { machine, items: 0, depth: 0 }
    }

    pub fn value(&mut self, plain: &Plain) -> mlua::Result<Value> {
        let lua = &self.machine.lua;
        self.items += 1;
        Ok(match plain {
            Plain::Nil | Plain::Function => Value::Nil,
            Plain::Absent => pointer(ABSENT),
            Plain::Bool(flag) => Value::Boolean(*flag),
            Plain::Number(number) => Value::Number(*number),
            Plain::String(text) => Value::String(lua.create_string(text)?),
            Plain::Entity(entity) => pointer(entity.to_bits()),
            Plain::List(items) => {
                let items: mlua::Result<Vec<_>> = items.iter().map(|it| self.value(it)).collect();
                Value::Table(lua.create_sequence_from(items?)?)
            }
            Plain::Table(entries) | Plain::Whole(entries) => {
                let table = lua.create_table_with_capacity(0, entries.len())?;
                for (key, value) in entries {
                    table.raw_set(self.value(key)?, self.value(value)?)?;
                }
                if let Plain::Whole(_) = plain {
                    table.set_metatable(Some(self.machine.whole.clone()))?;
                }
                Value::Table(table)
            }
        })
    }

    pub fn plain(&mut self, value: &Value) -> Result<Plain, String> {
        self.items += 1 + value.as_string().map_or(0, |it| it.as_bytes().len() as u64 / 64);
        if self.items > MAX_ITEMS {
            return Err(format!("a value for the host can have {MAX_ITEMS} items"));
        }
        Ok(match value {
            Value::Nil => Plain::Nil,
            Value::Boolean(flag) => Plain::Bool(*flag),
            Value::Integer(number) => Plain::Number(*number as f64),
            Value::Number(number) => Plain::Number(*number),
            Value::LightUserData(pointer) => from_pointer(*pointer),
            Value::String(text) => match text.to_str() {
                Ok(text) => Plain::String(text.to_string()),
                Err(_) => {
                    return Err("a string is not UTF-8; `sub` and patterns count bytes, and \
                        `utf8.offset` finds where a character starts"
                        .into());
                }
            },
            Value::Table(table) => self.table(table)?,
            Value::Function(_) => Plain::Function,
            other => return Err(format!("the host cannot take a {}", other.type_name())),
        })
    }

    /// The keys of a table in their order, each with its plain form.
    pub fn keys(&mut self, table: &Table) -> Result<Vec<(Plain, Value)>, String> {
        self.entries(table, |_, key, _| Ok(key))
    }

    fn entries<T>(
        &mut self,
        table: &Table,
        mut take: impl FnMut(&mut Self, Value, Value) -> Result<T, String>,
    ) -> Result<Vec<(Plain, T)>, String> {
        let mut entries = Vec::new();
        let mut add = |key: Value, value| {
            if matches!(key, Value::Table(_) | Value::Function(_)) {
                let sort = key.type_name();
                return Err(format!("a {sort} cannot be a key here, as it has no fixed order"));
            }
            entries.push((self.plain(&key)?, take(self, key, value)?));
            Ok(())
        };
        let visited =
            table.for_each(|key, value| add(key, value).map_err(mlua::Error::RuntimeError));
        visited.map_err(|error| match error {
            mlua::Error::RuntimeError(why) => why,
            other => other.to_string(),
        })?;
        entries.sort_by(|a, b| a.0.order(&b.0));
        Ok(entries)
    }

    fn table(&mut self, table: &Table) -> Result<Plain, String> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!(
                "tables are nested more than {MAX_DEPTH} deep, or one holds itself"
            ));
        }
        let entries = self.entries(table, |this, _, value| this.plain(&value))?;
        self.depth -= 1;
        Ok(if table.metatable().is_some_and(|it| it == self.machine.whole) {
            Plain::Whole(entries)
        } else if entries.iter().zip(1..).all(|((key, _), at)| *key == Plain::Number(at.into())) {
            Plain::List(entries.into_iter().map(|(_, value)| value).collect())
        } else {
            Plain::Table(entries)
        })
    }
}
