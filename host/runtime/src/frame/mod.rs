//! One running callback, as the host functions that its pack calls see it.

mod attempts;
mod callbacks;
mod functions;
mod preview;
mod query;
mod records;
mod requests;
mod results;
mod staff;
mod trees;
mod waiting;

use std::borrow::Cow;

use mudhost_link::{Binding, CallbackId, LiveType, Registry};
use mudhost_pack_api::{
    Entity, Outcome, Stop,
    abi::{
        Found,
        description::{Kind, TypeDeclaration},
    },
};
use mudhost_world::Selection;

use self::attempts::Attempt;
use super::{Changed, Game, dry_run::DryRun};

pub const MAX_ROW_BYTES: usize = 1 << 20;

/// Whose code is running.
pub struct Caller<'a> {
    pub pack: &'a str,
    /// Names its dice.
    pub key: &'a str,
    pub types: &'a [TypeDeclaration],
    pub bindings: &'a [Option<Binding>],
    /// `None` for a test's own code.
    pub callback: Option<CallbackId>,
}

pub struct Frame<'a> {
    game: &'a mut Game,
    registry: &'a Registry,
    caller: Caller<'a>,
    /// Entities whose `EntityCreated` waits for the callback's end.
    created: Vec<Entity>,
    attempts: Vec<Attempt>,
    /// Each open preview, with what `created` held at its start.
    previews: Vec<(DryRun, Vec<Entity>)>,
    /// The entities of the last query's batch.
    batch: Vec<Selection>,
    /// What writing that batch back has changed. Observers wait until all its components are in.
    written_back: Vec<Changed>,
    /// The functions of `World::cached`, outermost first.
    running: Vec<results::Running>,
}

impl<'a> Frame<'a> {
    pub(crate) fn new(game: &'a mut Game, registry: &'a Registry, caller: Caller<'a>) -> Self {
        let (created, attempts, previews, batch, written_back, running) = Default::default();
        Self { game, registry, caller, created, attempts, previews, batch, written_back, running }
    }

    /// For an interpreter, which works on the game directly.
    pub fn game_and_registry(&mut self) -> (&mut Game, &'a Registry) {
        (self.game, self.registry)
    }

    pub fn callback(&self) -> Option<CallbackId> {
        self.caller.callback
    }

    pub(crate) fn into_created(mut self) -> Vec<Entity> {
        // A panic leaves them open.
        self.abandon_results(0);
        while !self.previews.is_empty() {
            let _ = self.close_preview();
        }
        self.created
    }

    /// A type to read. `None` if its pack is absent. Its kind is the one that the pack expects,
    /// since binding checked that.
    #[inline]
    fn readable(&self, ty: u32) -> Option<(&'a LiveType, &'a Binding)> {
        self.binding(ty).map(|binding| (&self.registry.types[binding.ty], binding))
    }

    #[inline]
    fn binding(&self, ty: u32) -> Option<&'a Binding> {
        self.caller.bindings.get(ty as usize)?.as_ref()
    }

    fn writable(&self, ty: u32) -> Outcome<(&'a LiveType, &'a Binding)> {
        self.removable(ty)?.ok_or_else(|| {
            let name = self.caller.types.get(ty as usize).map(|ty| ty.full_name());
            Stop::Fault(format!("the pack that owns {} is not running", name.unwrap_or_default()))
        })
    }

    /// A type to write, where there is nothing to do if its pack is absent.
    fn removable(&self, ty: u32) -> Outcome<Option<(&'a LiveType, &'a Binding)>> {
        match self.readable(ty) {
            Some((ty, _))
                if ty.name.starts_with("host:") && !matches!(ty.kind, Kind::Relation { .. }) =>
            {
                Err(Stop::Fault(format!("only the host writes {}", ty.name)))
            }
            found => Ok(found),
        }
    }
}

/// A row from a pack, in the stored shape and known to be valid.
#[inline]
pub fn checked_row<'a, 'b>(
    ty: &LiveType,
    binding: &Binding,
    row: &'a [u8],
    existing: impl FnOnce() -> Option<&'b [u8]>,
) -> Outcome<Cow<'a, [u8]>> {
    let invalid =
        |problem: &dyn std::fmt::Display| Stop::Fault(format!("invalid {}: {problem}", ty.name));
    if row.len() > MAX_ROW_BYTES {
        return Err(invalid(&format_args!(
            "it is larger than the limit of {} MiB",
            MAX_ROW_BYTES >> 20
        )));
    }
    let row = binding.to_store(row, existing).map_err(|error| invalid(&error))?;
    ty.validator.check(&row).map_err(|error| invalid(&error))?;
    Ok(row)
}

/// Replies with a stored row, if there is one.
#[inline]
fn reply_row(binding: &Binding, row: Option<&[u8]>, out: &mut Vec<u8>) -> Found {
    Ok(row.map(|row| binding.to_pack(row, out)).transpose()?.is_some())
}

fn fault(message: impl Into<String>) -> Found {
    Err(Stop::Fault(message.into()))
}
