//! The host's half of a call into a pack.

use std::{
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{Mutex, PoisonError, atomic::AtomicPtr},
};

use abi_stable::std_types::RSlice;

use super::{
    Context, Found, Host, Logger, PackModule_Ref, Reply,
    description::{Description, TypeDeclaration},
    flatten,
    host_table::{self, HostHandle},
    unflatten,
};
use crate::{Outcome, Stop, World, kinds::TypeInfo, logging::describe_panic};

/// What a [`Context`] points at.
struct Visit<'a> {
    host: &'a mut dyn Host,
    /// Replies are copied here, so that no pack ever holds a pointer into the world.
    buffer: &'a mut Vec<u8>,
    host_panic: Option<String>,
}

/// Runs a pack's registration.
pub fn describe(module: PackModule_Ref, logger: Logger) -> Result<Description, String> {
    // SAFETY: a description lives as long as its library, and libraries are never unloaded.
    let bytes = unsafe { module.describe()(logger).read() };
    let bytes = bytes.map_err(|stop| format!("its registration {stop}"))?;
    postcard::from_bytes(bytes.unwrap_or_default())
        .map_err(|error| format!("its description cannot be read ({error}); rebuild it"))
}

/// Runs one callback, and leaves its result in `result`.
pub fn invoke(
    module: PackModule_Ref,
    host: &mut dyn Host,
    callback: u32,
    input: &[u8],
    result: &mut Vec<u8>,
) -> Found {
    // Most replies fit, so that it need not grow in steps.
    result.reserve(512);
    let mut visit = Visit { host, buffer: result, host_panic: None };
    let context = Context((&raw mut visit).cast());
    // SAFETY: `visit` outlives the call, and nothing but `context` reaches it meanwhile.
    let status = unsafe { module.invoke()(host_table::table(), context, callback, input.into()) };
    // The host may have stopped half-way, so the callback fails even if the pack went on.
    visit.host_panic.map_or_else(|| unflatten(status, result), |message| Err(Stop::Fault(message)))
}

/// Gives code in the host's own program a [`World`], as a pack's callback would get.
pub fn with_world<T>(
    host: &mut dyn Host,
    work: impl FnOnce(&mut World) -> Outcome<T>,
) -> Outcome<T> {
    let mut buffer = Vec::new();
    let visit = Box::into_raw(Box::new(Visit { host, buffer: &mut buffer, host_panic: None }));
    let context = Context(visit.cast());
    // SAFETY: the visit is freed below only if the handle is still here, to be dropped with it.
    let mut world = World::new(unsafe { HostHandle::new(host_table::table(), context) });
    let outcome = catch_unwind(AssertUnwindSafe(|| work(&mut world)));
    // Safe code can nest two of these calls and `mem::swap` their worlds.
    if !world.handle().is_for(context) {
        KEPT.lock().unwrap_or_else(PoisonError::into_inner).push(AtomicPtr::new(visit.cast()));
        // SAFETY: no call is using the visit. It is never freed, and from here on borrows nothing.
        let visit = unsafe { &mut *visit };
        (visit.host, visit.buffer) = (Box::leak(Box::new(Swapped)), Box::leak(Box::default()));
        panic!("{SWAPPED}");
    }
    // SAFETY: it came from `Box::into_raw`, and its one handle is not used again.
    drop(unsafe { Box::from_raw(visit) });
    outcome.unwrap_or_else(|payload| {
        payload.downcast().map_or_else(|panic| resume_unwind(panic), |stop| Err(*stop))
    })
}

/// The visits that a swapped `World` may still use. Listed here, they are no leak to valgrind.
static KEPT: Mutex<Vec<AtomicPtr<()>>> = Mutex::new(Vec::new());

const SWAPPED: &str = "a `World` was swapped with that of another game";

/// The host of a [`World`] that has outlived its call.
struct Swapped;

impl Host for Swapped {
    fn lacks(&self, _: &str) -> String {
        SWAPPED.into()
    }
}

/// The named types in this program, numbered as [`with_world`] will refer to them.
pub fn linked_types() -> Vec<TypeDeclaration> {
    TypeInfo::number_all()
}

/// # Safety
/// `context` must come from a call of [`invoke`] or [`with_world`] that is the innermost one on this thread.
#[inline]
pub(super) unsafe fn serve(
    context: Context,
    function: impl FnOnce(&mut dyn Host, &mut Vec<u8>) -> Found,
) -> Reply {
    // SAFETY: by the caller's promise the visit is alive, and no other reference to it is.
    let visit = unsafe { &mut *context.0.cast::<Visit>() };
    visit.buffer.clear();
    let outcome = catch_unwind(AssertUnwindSafe(|| function(visit.host, visit.buffer)))
        .unwrap_or_else(|payload| {
            let message = format!("the host {}", describe_panic(&*payload));
            Err(Stop::Fault(visit.host_panic.insert(message).clone()))
        });
    let status = flatten(outcome, visit.buffer);
    visit.host.count_call(visit.buffer.len());
    Reply::new(status, visit.buffer)
}

/// # Safety
/// As for [`serve`].
pub(super) unsafe extern "C" fn finish(context: Context, bytes: RSlice<'_, u8>) {
    // SAFETY: the caller's promise is the one that `serve` needs.
    unsafe {
        serve(context, |_, out| {
            out.extend_from_slice(&bytes);
            Ok(true)
        });
    }
}
