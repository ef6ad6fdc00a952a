//! A run's own variables, and those that are kept on things.

use mudhost_diku_types::CharacterImported;
use mudhost_pack_api::prelude::*;

use super::{Done, Run, problem};
use crate::{
    data::{DgVariables, Variable},
    language::words::inert,
    things::is_character,
};

/// Of one run, or on one thing.
const MOST_VARIABLES: usize = 1000;

fn newest(all: &[Variable], name: &str, context: Option<i64>) -> Option<usize> {
    let is_seen = |it: &Variable| context.is_none_or(|own| [0, own].contains(&it.context));
    all.iter().rposition(|it| it.name.eq_ignore_ascii_case(name) && is_seen(it))
}

/// False if there are too many.
pub(super) fn set(all: &mut Vec<Variable>, name: &str, value: String, context: i64) -> bool {
    match newest(all, name, Some(context)) {
        Some(at) => all[at].value = value,
        None if all.len() >= MOST_VARIABLES => return false,
        None => all.push(Variable { name: name.to_ascii_lowercase(), value, context }),
    }
    true
}

pub fn kept_on(world: &World, entity: Entity) -> Vec<Variable> {
    world.get::<DgVariables>(entity).unwrap_or_default().all
}

pub fn bring_along(world: &mut World, imported: &mut Event<CharacterImported>) -> Outcome {
    let variable = |(name, context, value)| Variable { name, value, context };
    let all = imported.variables.iter().cloned().map(variable).collect();
    world.insert(imported.player, DgVariables { all })
}

fn too_many() -> Done {
    problem(format!("there may be only {MOST_VARIABLES} variables"))
}

impl Run<'_> {
    /// Its own, or else the holder's.
    pub fn find_variable(&self, name: &str) -> Option<Variable> {
        let locals = &self.progress.locals;
        newest(locals, name, None).map(|at| locals[at].clone()).or_else(|| {
            let mut kept = kept_on(self.world, self.holder);
            newest(&kept, name, Some(self.progress.context)).map(|at| kept.swap_remove(at))
        })
    }

    /// That of this script's context, or else of any.
    pub fn variable_of(&self, entity: Entity, name: &str) -> Option<String> {
        let mut kept = kept_on(self.world, entity);
        let find = |name: &str| {
            newest(&kept, name, Some(self.progress.context)).or_else(|| newest(&kept, name, None))
        };
        let at = self.zones_variable(&kept, name).and_then(|it| find(&it)).or_else(|| find(name));
        at.map(|at| self.tamed(entity, kept.swap_remove(at).value))
    }

    pub(super) fn set_local(&mut self, name: &str, value: String) -> Done {
        if name.is_empty() || name.contains('.') {
            return problem(format!("`{name}` cannot be the name of a variable"));
        }
        let Self { progress, .. } = self;
        // A run sees its own variables in every context, so each name is there once.
        if let Some(at) = newest(&progress.locals, name, None) {
            progress.locals.remove(at);
        }
        if set(&mut progress.locals, name, value, progress.context) { Ok(()) } else { too_many() }
    }

    pub fn keep_on(&mut self, entity: Entity, name: &str, value: String, context: i64) -> Done {
        let mut all = kept_on(self.world, entity);
        // The owner's scripts may read it, and must not run it.
        let value = if self.is_builders() { value.replace('%', &inert("%")) } else { value };
        let name = self.name_on(entity, name, &all)?;
        if !set(&mut all, &name, value, context) {
            return too_many();
        }
        Ok(self.world.insert(entity, DgVariables { all })?)
    }

    fn remove_from(&mut self, entity: Entity, name: &str, context: Option<i64>) -> Done<bool> {
        let mut all = kept_on(self.world, entity);
        let Some(at) = newest(&all, name, context) else { return Ok(false) };
        all.remove(at);
        self.world.insert(entity, DgVariables { all })?;
        Ok(true)
    }

    pub(super) fn unset(&mut self, name: &str) -> Done {
        let context = Some(self.progress.context);
        if !self.remove_from(self.holder, name, context)?
            && !self.remove_from(self.holder, name, None)?
        {
            self.progress.locals.retain(|it| !it.name.eq_ignore_ascii_case(name));
        }
        Ok(())
    }

    pub(super) fn make_global(&mut self, name: &str) -> Done {
        let Some(at) = newest(&self.progress.locals, name, None) else {
            return problem(format!("there is no variable `{name}`"));
        };
        let Variable { value, .. } = self.progress.locals.remove(at);
        self.keep_on(self.holder, name, value, self.progress.context)
    }

    pub(super) fn copy_to(&mut self, name: &str, other: Entity) -> Done {
        let Some(Variable { value, context, .. }) = self.find_variable(name) else {
            return problem(format!("there is no variable `{name}`"));
        };
        self.keep_on(other, name, value, if is_character(self.world, other) { 0 } else { context })
    }

    pub(super) fn delete_from(&mut self, name: &str, other: Entity) -> Done {
        let name = self.name_on(other, name, &kept_on(self.world, other))?;
        self.remove_from(other, &name, Some(self.progress.context)).map(drop)
    }
}
