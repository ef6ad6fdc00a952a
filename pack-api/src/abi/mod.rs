//! The boundary between a pack and the host. Pack authors never need it.
//!
//! Only integers and borrowed slices cross, and neither side keeps what the other allocated. Both
//! tables grow only at the end. A panic never crosses: each side catches its own.

#![allow(unsafe_code, missing_docs, non_local_definitions, non_camel_case_types)]

mod bridge;
pub mod description;
pub mod due;
pub mod export;
pub(crate) mod host_table;
pub mod rows;

use abi_stable::{
    StableAbi, declare_root_module_statics,
    library::RootModule,
    package_version_strings,
    sabi_types::VersionStrings,
    std_types::{RSlice, RStr},
};

use crate::{Outcome, Stop, Text};

pub use bridge::{describe, invoke, linked_types, with_world};
pub use host_table::{Host, HostTable_Ref};

/// The minor version of this API. A host refuses a pack whose own is higher, since that pack may
/// need functions which the host's table lacks.
pub const API_MINOR: u32 = match u32::from_str_radix(env!("CARGO_PKG_VERSION_MINOR"), 10) {
    Ok(minor) => minor,
    Err(_) => panic!("cargo gives a number"),
};

/// What a library exports.
#[repr(C)]
#[derive(StableAbi)]
#[sabi(kind(Prefix(prefix_ref = PackModule_Ref)))]
#[sabi(missing_field(option))]
pub struct PackModule {
    pub api_minor: u32,
    /// False for `panic = "abort"`, with which any panic would end the world host.
    pub unwinds: bool,
    /// Runs the pack's registration, once, and returns its [`description::Description`] as
    /// postcard. Any thread. The bytes live as long as the library.
    pub describe: extern "C" fn(logger: Logger) -> Reply,
    /// Runs a callback, named by its place in the description, and returns a [`Status`]. The
    /// result or message is given to `finish` first. On the world's thread, except for jobs.
    /// `context` and `input` live until it returns. The host may call it again from inside.
    #[sabi(last_prefix_field)]
    pub invoke: unsafe extern "C" fn(
        host: HostTable_Ref,
        context: Context,
        callback: u32,
        input: RSlice<'_, u8>,
    ) -> Status,
}

impl RootModule for PackModule_Ref {
    declare_root_module_statics! {PackModule_Ref}
    const BASE_NAME: &'static str = "mudhost_pack";
    const NAME: &'static str = "mudhost_pack";
    const VERSION_STRINGS: VersionStrings = package_version_strings!();
}

/// The host's side of one running callback.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy)]
pub struct Context(*mut ());

#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status(u32);

impl Status {
    pub const OK: Self = Self(0);
    /// No such row, or a cancelled event.
    pub const NONE: Self = Self(1);
    /// The bytes are an encoded `Text`.
    pub const REFUSED: Self = Self(2);
    /// The bytes are a message.
    pub const FAULT: Self = Self(3);
}

/// A status with bytes. Those from a host function live until the next one is called.
#[repr(C)]
#[derive(StableAbi)]
pub struct Reply {
    status: Status,
    bytes: *const u8,
    len: usize,
}

pub const LOG_LEVELS: [tracing::Level; 5] = {
    use tracing::Level;
    [Level::ERROR, Level::WARN, Level::INFO, Level::DEBUG, Level::TRACE]
};

#[repr(C)]
#[derive(StableAbi, Clone, Copy)]
pub struct Logger {
    /// How many of [`LOG_LEVELS`] are wanted.
    pub levels: u32,
    /// Any thread, at any time. The strings live until it returns.
    pub write: extern "C" fn(level: u32, pack: RStr<'_>, message: RStr<'_>),
}

/// `Ok(false)` is [`Status::NONE`].
pub type Found = Outcome<bool>;

/// The status for an outcome. A refusal's or fault's message replaces `bytes`.
#[inline]
fn flatten(outcome: Found, bytes: &mut Vec<u8>) -> Status {
    #[cold]
    fn stopped(stop: Stop, bytes: &mut Vec<u8>) -> Status {
        let (status, message) = match &stop {
            Stop::Refusal(text) => (Status::REFUSED, text.as_encoded()),
            Stop::Fault(message) => (Status::FAULT, message.as_str()),
        };
        *bytes = message.into();
        status
    }
    match outcome {
        Ok(true) => Status::OK,
        Ok(false) => Status::NONE,
        Err(stop) => stopped(stop, bytes),
    }
}

/// The reverse of [`flatten`].
#[inline]
fn unflatten(status: Status, bytes: &[u8]) -> Found {
    #[cold]
    fn stop(status: Status, bytes: &[u8]) -> Stop {
        let message = String::from_utf8_lossy(bytes).into_owned();
        match status {
            Status::REFUSED => Stop::Refusal(Text::from_encoded(message)),
            _ => Stop::Fault(message),
        }
    }
    match status {
        Status::OK => Ok(true),
        Status::NONE => Ok(false),
        _ => Err(stop(status, bytes)),
    }
}

impl Reply {
    #[inline]
    fn new(status: Status, bytes: &[u8]) -> Self {
        Self { status, bytes: bytes.as_ptr(), len: bytes.len() }
    }

    /// # Safety
    /// The bytes must live, unchanged, for `'a`.
    #[inline]
    unsafe fn read<'a>(self) -> Outcome<Option<&'a [u8]>> {
        // SAFETY: `new` made the pair from a slice, and the caller vouches that it still lives.
        let bytes = unsafe { std::slice::from_raw_parts(self.bytes, self.len) };
        Ok(unflatten(self.status, bytes)?.then_some(bytes))
    }
}
