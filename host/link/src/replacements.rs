//! Functions that a later pack has replaced.

use mudhost_pack_api::abi::description::Purpose;

use super::{CallbackId, LiveType, Problem, Registry};

impl LiveType {
    /// The callback that a call of this function runs, or with `above` the one which that callback
    /// replaced. A replacement that is paused is passed over, as it would be if its pack were unloaded.
    pub fn function_under(
        &self,
        above: Option<CallbackId>,
        is_paused: impl Fn(CallbackId) -> bool,
    ) -> Option<CallbackId> {
        let earlier =
            self.replacements.iter().copied().filter(|&id| above.is_none_or(|it| id < it));
        earlier.rev().find(|&id| !is_paused(id)).or(self.provider)
    }
}

impl Registry {
    /// Whether a callback is a function as its owner provides it.
    pub fn is_original_function(&self, id: CallbackId) -> bool {
        matches!(self.declaration(id).purpose, Purpose::Function { .. })
            && self.subject(id).is_some_and(|it| self.types[it.ty].provider == Some(id))
    }

    /// For a callback of the function at `ty`.
    pub(crate) fn is_replacement(&self, id: CallbackId, ty: usize) -> Result<bool, Problem> {
        let (pack, ty, declaration) =
            (self.owner(id).name(), &self.types[ty], self.declaration(id));
        if ty.owner() == pack && declaration.name == ty.name {
            let message = format!(
                "{}: `replace_function` is for another pack's function, and `{}` is this pack's own",
                declaration.place, ty.name
            );
            return Err(Problem::of(pack, message));
        }
        Ok(ty.owner() != pack)
    }

    /// A note for each function that is replaced, among those that a pack owns or replaces, or among all.
    pub fn replaced_functions(&self, pack: Option<&str>) -> Vec<String> {
        let note = |ty: &LiveType| {
            let by: Vec<_> =
                ty.replacements.iter().rev().map(|&id| self.owner(id).name()).collect();
            let is_concerned = pack.is_none_or(|pack| pack == ty.owner() || by.contains(&pack));
            let (last, earlier) = by.split_first().filter(|_| is_concerned)?;
            let earlier: String =
                earlier.iter().map(|it| format!(", which replaces {it}'s")).collect();
            Some(format!("a call of {} runs {last}'s function{earlier}", ty.name))
        };
        self.types.iter().filter_map(note).collect()
    }
}
