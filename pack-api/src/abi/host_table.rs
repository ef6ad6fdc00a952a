//! What a pack can ask of the host. One list gives the table, the trait that the engine
//! implements, and the pack's safe handle.

use abi_stable::{
    StableAbi,
    prefix_type::WithMetadata,
    std_types::{RSlice, RStr},
};

use super::{Context, Found, Reply, bridge};
use crate::{Outcome, Stop};

macro_rules! host_functions {
    ($($(#[doc = $doc:literal])* fn $name:ident($($arg:ident: $ty:ty),*);)*) => {
        /// Each is called on the thread of a running callback, with that callback's context.
        /// Arguments live until it returns. `ty` is a place in the pack's list of types, an
        /// entity is its bits, and a row is in the pack's own shape of its type.
        #[repr(C)]
        #[derive(StableAbi)]
        #[sabi(kind(Prefix(prefix_ref = HostTable_Ref)))]
        // No pack finds one missing, since a host refuses a pack of a newer minor version.
        #[sabi(missing_field(panic))]
        pub struct HostTable {
            /// Hands over the running callback's result or message.
            #[sabi(last_prefix_field)]
            pub finish: unsafe extern "C" fn(context: Context, bytes: RSlice<'_, u8>),
            $(
                $(#[doc = $doc])*
                pub $name: unsafe extern "C" fn(context: Context, $($arg: $ty),*) -> Reply,
            )*
        }

        /// The engine's side. Each method appends its reply to `out`. The defaults are for jobs,
        /// which have no world.
        #[allow(unused_variables)]
        pub trait Host {
            /// Comes before every function but `write_back`. No pack says which of a batch's
            /// components is the last that it writes, so this is how the host learns it.
            fn finish_write_back(&mut self) {}

            /// Comes after every function, with the size of its reply.
            fn count_call(&mut self, reply_bytes: usize) {}

            /// Why a function that this host lacks cannot be used.
            fn lacks(&self, function: &str) -> String {
                format!("a job cannot use `{function}`")
            }

            $($(#[doc = $doc])* fn $name(&mut self, $($arg: $ty,)* out: &mut Vec<u8>) -> Found {
                Err(Stop::Fault(self.lacks(stringify!($name))))
            })*
        }

        pub(super) fn table() -> HostTable_Ref {
            $(unsafe extern "C" fn $name(context: Context, $($arg: $ty),*) -> Reply {
                let function = |host: &mut dyn Host, out: &mut Vec<u8>| {
                    if stringify!($name) != "write_back" {
                        host.finish_write_back();
                    }
                    host.$name($($arg,)* out)
                };
                // SAFETY: a pack passes the context of its running callback: see `HostHandle`.
                unsafe { bridge::serve(context, function) }
            })*
            const TABLE: &WithMetadata<HostTable> =
                &WithMetadata::new(HostTable { finish: bridge::finish, $($name),* });
            HostTable_Ref(TABLE.static_as_prefix())
        }

        impl HostHandle {
            $(
                /// `read` must be done with the reply before it calls the host again.
                #[inline]
                #[track_caller]
                pub(crate) fn $name<T>(
                    &self,
                    $($arg: $ty,)*
                    read: impl FnOnce(&[u8]) -> T,
                ) -> Outcome<Option<T>> {
                    // SAFETY: the context is that of a callback still running on this thread, as
                    // `new` requires. The reply lives until the next call, and `read`, which only
                    // decodes, has no handle to make one with.
                    match unsafe { self.table.$name()(self.context, $($arg),*).read() } {
                        Err(Stop::Fault(message)) => Err(Stop::fault_here(message)),
                        reply => Ok(reply?.map(read)),
                    }
                }
            )*
        }
    };
}

host_functions! {
    /// Replies with a new entity.
    fn spawn();
    fn spawn_from(template: u64);
    fn destroy(entity: u64);
    /// Replies with 16 big-endian bytes; none if the entity does not exist.
    fn uuid(entity: u64);
    fn find_uuid(uuid: RSlice<'_, u8>);
    /// A key without a colon is the calling pack's own.
    fn find_key(key: RStr<'_>);

    fn get(ty: u32, entity: u64);
    fn has(ty: u32, entity: u64);
    fn set(ty: u32, entity: u64, row: RSlice<'_, u8>);
    fn remove(ty: u32, entity: u64);
    fn has_tag(entity: u64, tag: RStr<'_>);
    fn set_tag(entity: u64, tag: RStr<'_>, present: bool);

    /// Takes a `QueryRequest` and replies with the next batch, as `rows` describes.
    fn query(request: RSlice<'_, u8>, start: u32);
    /// Writes a row for each entity of the last batch. `framed` says how they are laid out.
    fn write_back(ty: u32, rows: RSlice<'_, u8>, framed: bool);

    fn link(ty: u32, source: u64, target: u64, row: RSlice<'_, u8>);
    fn unlink(ty: u32, source: u64, target: u64);
    fn link_row(ty: u32, source: u64, target: u64);
    /// Replies with the entity's targets, or with its sources if `inward`.
    fn linked(ty: u32, entity: u64, inward: bool);

    /// Documents, and under the empty key resources and settings.
    fn record(ty: u32, key: RStr<'_>);
    fn put_record(ty: u32, key: RStr<'_>, row: RSlice<'_, u8>);
    fn remove_record(ty: u32, key: RStr<'_>);
    /// Replies with framed keys.
    fn record_keys(ty: u32, prefix: RStr<'_>);

    /// Replies with the event as the handlers left it; none if they cancelled it.
    fn emit(ty: u32, row: RSlice<'_, u8>);
    fn queue(ty: u32, row: RSlice<'_, u8>);
    fn subscribe(handler: RStr<'_>, subscribed: bool);
    /// Replies with the timer's due time and serial.
    fn set_timer(ty: u32, micros: u64, row: RSlice<'_, u8>);
    fn cancel_timer(ty: u32, due: u64, serial: u64);
    /// Replies with the job's id.
    fn start_job(ty: u32, row: RSlice<'_, u8>);
    fn call(ty: u32, row: RSlice<'_, u8>);
    /// Runs the command that the running one replaced; none if there is none.
    fn call_replaced(args: RStr<'_>);

    /// `how` is an `Inheritance`.
    fn set_base(entity: u64, how: u8, base: u64, present: bool);
    fn has_base(entity: u64, base: u64, as_material: bool);
    fn revert(ty: u32, entity: u64);

    /// For no time at all, it detaches. An empty `field` means any.
    fn attach(handler: RStr<'_>, holder: u64, field: RStr<'_>, once: bool, micros: u64);
    fn handles(ty: u32, entity: u64);
    fn hold_system(name: RStr<'_>, micros: u64);
    /// Replies with the microseconds left.
    fn cooldown(entity: u64, name: RStr<'_>);
    fn start_cooldown(entity: u64, name: RStr<'_>, micros: u64);
    fn send(ty: u32, sender: u64, recipient: u64, row: RSlice<'_, u8>);

    /// Replies with the current world, and unless `world` is 0 makes that one current.
    fn scope(world: u64);
    /// The main world for an entity that is in no other.
    fn world_of(entity: u64);
    /// Replies with a copy of `model`, or for 0 with an empty world.
    fn make_world(model: u64);
    fn pause_world(world: u64, paused: bool);
    fn move_to_world(entity: u64, world: u64);

    /// `text` and `prompt` are encoded `Text`.
    fn tell(entity: u64, text: RStr<'_>);
    fn ask(ty: u32, player: u64, prompt: RStr<'_>, row: RSlice<'_, u8>);
    fn signal(ty: u32, player: u64, row: RSlice<'_, u8>);

    /// Replies with the tick, then game time and Unix time in microseconds.
    fn clock();
    /// Replies with 8 random bytes.
    fn random();
    fn has_pack(name: RStr<'_>);
    /// Opens a savepoint, which `end_attempt` closes.
    fn begin_attempt();
    fn end_attempt(keep: bool);
    fn perform(actor: u64, line: RStr<'_>);
    /// Takes a `ConsoleRequest`, and replies with entities.
    fn console(actor: u64, request: RSlice<'_, u8>);
    fn begin_preview(steps: u32);
    /// None if the preview was cut short.
    fn end_preview();
    /// Takes the systems' names, the entities and the time that passes.
    fn preview_tick(request: RSlice<'_, u8>);
    /// Replies with a list of `Text`.
    fn preview_told(player: u64);

    /// Since 1.1. Replies with a job's request until its outcome has been handled.
    fn job_request(ty: u32, id: u64);
    /// Since 1.1. As `end_attempt`, and reports `fault` unless it is empty. None if it was undone.
    fn end_isolated(keep: bool, fault: RStr<'_>);
    /// Since 1.1. Takes a `Request`. Later functions are its variants, as abi_stable allows only 64 fields.
    fn request(request: RSlice<'_, u8>);
}

/// A pack's way to the host during one callback. It is neither `Send` nor `Clone`.
pub(crate) struct HostHandle {
    table: HostTable_Ref,
    context: Context,
}

impl HostHandle {
    /// # Safety
    /// The handle must be dropped before the callback that was given `context` returns, and must
    /// not be used while a callback nested in that one runs.
    pub(super) unsafe fn new(table: HostTable_Ref, context: Context) -> Self {
        Self { table, context }
    }

    pub(super) fn is_for(&self, context: Context) -> bool {
        self.context.0 == context.0
    }
}
