//! The requests that read and write entities and their data.

use mudhost_link::{LiveType, Sort};
use mudhost_schema::Value;

use super::{
    Run,
    arguments::{Arguments, Read},
};
use crate::{Plain, values::fields_to_plain};

fn plain(ty: &LiveType, values: Option<Vec<Value>>) -> Plain {
    values.map(|values| fields_to_plain(&ty.record, values)).into()
}

fn check_writable(ty: &LiveType) -> Read<()> {
    if ty.owner() == "host" {
        Err(format!("only the host writes {}", ty.name).into())
    } else {
        Ok(())
    }
}

impl Run<'_, '_> {
    /// `None` if the request is of another sort.
    pub(super) fn read_or_write(&mut self, given: &mut Arguments) -> Read<Option<Plain>> {
        Ok(Some(match given.request {
            "get" => {
                let (entity, (_, ty)) = (self.entity(given)?, self.ty(given, Sort::Component)?);
                plain(ty, self.game.read(ty, entity)?)
            }
            "set" => {
                let (entity, (_, ty)) = (self.living(given)?, self.ty(given, Sort::Component)?);
                let old = check_writable(ty).and(Ok(self.game.read(ty, entity)?))?;
                let values = self.lookup().fields(&ty.record, given.next(), old.as_deref())?;
                self.game.write(ty, entity, Some(&values))?.into()
            }
            "has" | "remove" => {
                let (entity, (_, ty)) = (self.entity(given)?, self.ty(given, Sort::Component)?);
                let has = self.game.read(ty, entity)?.is_some();
                if has && given.request == "remove" {
                    check_writable(ty)?;
                    self.game.write(ty, entity, None)?;
                }
                has.into()
            }
            "exists" => match given
                .take("an entity", |it| matches!(it, Plain::Entity(_) | Plain::Nil).then_some(it))?
            {
                Plain::Entity(entity) => self.game.world.is_alive(*entity).into(),
                _ => false.into(),
            },
            "find" => self.lookup().entity(given.string()?).into(),
            "key" => self.game.own_key(self.entity(given)?).into(),
            "spawn" if given.has_more() => {
                let template = self.living(given)?;
                self.game.create(self.who.key, template)?.into()
            }
            "spawn" => (*self.created.push_mut(self.game.spawn(self.who.key)?)).into(),
            "destroy" => {
                let entity = self.entity(given)?;
                // Nothing is announced as destroyed before it has been as created.
                if self.created.contains(&entity) {
                    self.game.announce_created(vec![entity]);
                }
                self.game.destroy(entity)?.into()
            }
            "players" => Plain::list(self.game.world.entities_with(self.game.stores.in_play)),
            "query" => {
                let mut types = vec![self.ty(given, Sort::Component)?.1];
                while given.has_more() {
                    types.push(self.ty(given, Sort::Component)?.1);
                }
                Plain::list(self.game.having(&types)?)
            }
            "has_tag" => self.game.has_tag(self.entity(given)?, given.string()?).into(),
            "tag" | "untag" => {
                let is_added = given.request == "tag";
                let entity = if is_added { self.living(given) } else { self.entity(given) }?;
                self.game.set_tag(entity, given.string()?, is_added)?.into()
            }
            "is_a" => self.game.is_a(self.entity(given)?, self.entity(given)?).into(),
            "made_of" => self.game.is_made_of(self.entity(given)?, self.entity(given)?).into(),
            "add_template" | "remove_template" => {
                let (heir, template) = (self.living(given)?, self.living(given)?);
                self.game.set_template(heir, template, given.request == "add_template")?.into()
            }
            "is_cooling_down" => {
                self.game.is_cooling_down(self.entity(given)?, given.string()?).into()
            }
            "start_cooldown" => {
                let entity = self.living(given)?;
                self.game.start_cooldown(entity, given.string()?, given.micros()?)?.into()
            }
            "link" | "unlink" | "get_link" => self.link(given)?,
            "target" | "targets" | "sources" => {
                let (entity, (_, ty)) = (self.entity(given)?, self.ty(given, Sort::Relation)?);
                let linked = self.game.linked(ty, entity, given.request == "sources")?;
                if given.request == "target" {
                    linked.first().copied().into()
                } else {
                    Plain::list(linked)
                }
            }
            "resource" | "set_resource" => {
                let (_, ty) = self.ty(given, Sort::Resource)?;
                let old = self.game.read_resource(ty)?;
                if given.request == "resource" {
                    return Ok(Some(plain(ty, Some(old))));
                }
                let values = self.lookup().fields(&ty.record, given.next(), Some(&old))?;
                self.game.write_resource(ty, &values)?.into()
            }
            "document" | "set_document" | "remove_document" | "document_keys" => {
                self.document(given)?
            }
            _ => return Ok(None),
        }))
    }

    fn link(&mut self, given: &mut Arguments) -> Read<Plain> {
        let end = if given.request == "link" { Self::living } else { Self::entity };
        let (source, (_, ty), target) =
            (end(self, given)?, self.ty(given, Sort::Relation)?, end(self, given)?);
        let old = self.game.read_link(ty, [source, target])?;
        Ok(match given.request {
            "get_link" => plain(ty, old),
            "unlink" if old.is_none() => false.into(),
            "unlink" => self.game.write_link(ty, [source, target], None).map(|()| true)?.into(),
            _ => {
                let values = self.lookup().fields(&ty.record, given.next(), old.as_deref())?;
                self.game.write_link(ty, [source, target], Some(&values))?.into()
            }
        })
    }

    fn document(&mut self, given: &mut Arguments) -> Read<Plain> {
        let (index, ty) = self.ty(given, Sort::Document)?;
        let is_listing = given.request == "document_keys";
        let key = if is_listing && !given.has_more() { "" } else { given.string()? };
        if is_listing {
            self.as_library(given, index, |_, _| Ok(true))?;
            let keys = self.game.keys(ty.store, key);
            return Ok(Plain::list(keys));
        }
        let row = self.as_library(given, index, |host, out| host.record(0, key.into(), out))?;
        let old = row.and_then(|row| ty.record.decode(&row).ok());
        Ok(match given.request {
            "document" => plain(ty, old),
            "remove_document" => {
                self.as_library(given, index, |host, out| host.remove_record(0, key.into(), out))?;
                old.is_some().into()
            }
            _ => {
                let row = self.lookup().row(&ty.record, given.next(), old.as_deref())?;
                self.as_library(given, index, |host, out| {
                    host.put_record(0, key.into(), row[..].into(), out)
                })?;
                Plain::Nil
            }
        })
    }
}
