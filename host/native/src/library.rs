//! Loads a pack's library. The only file that uses abi_stable's undocumented items.

#![allow(unsafe_code)]

use std::{
    mem::ManuallyDrop,
    path::{Path, PathBuf},
    sync::Arc,
};

use abi_stable::{
    StableAbi,
    abi_stability::abi_checking::{
        AbiInstability, AbiInstabilityErrors, CheckingGlobals,
        check_layout_compatibility_with_globals,
    },
    library::{AbiHeaderRef, ROOT_MODULE_LOADER_NAME_WITH_NUL},
    std_types::RStr,
    type_layout::{TLFieldOrFunction, TypeLayout},
};
use libloading::os::unix::{RTLD_LOCAL, RTLD_NOW};
use mudhost_link::Build;
use mudhost_pack_api::abi::{
    self, API_MINOR, Found, Host, LOG_LEVELS, Logger, PackModule_Ref,
    description::{Claim, Description},
};
use mudhost_platform::{self as platform, activity};
use mudhost_runtime::{Frame, PackCode};

const REBUILD: &str = "rebuild it against the mudhost-pack-api of this mudhost";

/// A loaded build. It is never closed, since closing a Rust library crashes later.
pub struct Library {
    pub build: Arc<Build>,
    module: PackModule_Ref,
    path: PathBuf,
}

impl Library {
    /// `path` must be a private copy, named by its hash: glibc knows a library by its path, and
    /// a write to a mapped file crashes the process. The error reads on from the file's name.
    pub fn open(path: &Path, hash: &str) -> Result<Self, String> {
        // SAFETY: packs are trusted code, and the caller has checked that the file is whole.
        let library =
            unsafe { libloading::os::unix::Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) };
        let library = ManuallyDrop::new(library.map_err(|error| {
            let cause =
                std::error::Error::source(&error).map_or(error.to_string(), |e| e.to_string());
            format!(
                "cannot be loaded: {}",
                cause.trim_start_matches(&format!("{}: ", path.display()))
            )
        })?);
        activity::locate(hash, path);
        // abi_stable's own loader keeps one module for each type, and would return the first
        // pack's for every later one.
        // SAFETY: abi_stable exports a header under this name, which `upgrade` then checks.
        let header =
            unsafe { library.get::<AbiHeaderRef>(ROOT_MODULE_LOADER_NAME_WITH_NUL.as_bytes()) };
        let header = *header.map_err(|_| "is a library but not a pack")?;
        let header =
            header.upgrade().map_err(|_| format!("has an incompatible ABI header; {REBUILD}"))?;
        let version = header.version_strings();
        let layout =
            header.layout().ok_or_else(|| format!("does not describe its ABI; {REBUILD}"))?;
        check_layout(layout).map_err(|difference| {
            format!("has an incompatible ABI (pack API {version}; {difference}); {REBUILD}")
        })?;
        // SAFETY: the layout was checked just above.
        let module = unsafe { header.init_root_module_with_unchecked_layout::<PackModule_Ref>() };
        let module = module
            .map_err(|_| format!("has an incompatible ABI (pack API {version}); {REBUILD}"))?;
        if module.api_minor() > API_MINOR {
            return Err(format!(
                "needs pack API {version}, and this mudhost has 1.{API_MINOR}; upgrade mudhost, or {REBUILD}"
            ));
        }
        if !module.unwinds() {
            return Err("was built with `panic = \"abort\"`, so any panic would stop the world; \
                        remove that from its cargo profile"
                .into());
        }
        let wanted = tracing::level_filters::LevelFilter::current();
        let levels = LOG_LEVELS.iter().filter(|&&level| level <= wanted).count() as u32;
        let mut description = abi::describe(module, Logger { levels, write: log })
            .map_err(|error| format!("failed to load: {error}"))?;
        forget_foreign_docs(&mut description);
        Ok(Self { build: Build::new(hash, description).into(), module, path: path.into() })
    }
}

impl PackCode for Library {
    fn invoke(&self, frame: &mut Frame, index: u32, input: &[u8], result: &mut Vec<u8>) -> Found {
        abi::invoke(self.module, frame, index, input, result)
    }

    fn run_job(
        &self,
        host: &mut dyn Host,
        index: u32,
        input: &[u8],
        result: &mut Vec<u8>,
    ) -> Found {
        abi::invoke(self.module, host, index, input, result)
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        platform::release_library(&self.path);
    }
}

/// Only an owner's are ever shown, and every library has those of all the types that it links.
fn forget_foreign_docs(description: &mut Description) {
    for (declaration, ty) in description.types.iter_mut().zip(0..) {
        if !description.claims.contains(&Claim::Owns { ty }) {
            declaration.docs = Vec::new();
        }
    }
}

/// The check lets only its second side be the longer, and either side's tables may be.
fn check_layout(theirs: &'static TypeLayout) -> Result<(), String> {
    let check = |a, b| check_layout_compatibility_with_globals(a, b, &CheckingGlobals::new());
    let ours = PackModule_Ref::LAYOUT;
    check(theirs, ours).or_else(|_| check(ours, theirs)).map_err(|errors| {
        tracing::debug!("{errors}");
        first_difference(&errors)
    })
}

/// abi_stable's own report runs to many kilobytes.
fn first_difference(errors: &AbiInstabilityErrors) -> String {
    // The types around a difference are listed too, and a longer table is none by itself.
    let all = errors.errors.iter().flat_map(|at| at.errs.iter().map(move |error| (at, error)));
    let first = all.min_by_key(|(_, error)| matches!(error, AbiInstability::FieldCountMismatch(_)));
    let Some((at, error)) = first else { return "its tables differ from the host's".into() };
    // A function's arguments follow it in the trace, as if they were fields.
    let (mut field, mut is_argument) = ("PackModule", false);
    for step in &at.stack_trace {
        match &step.expected {
            TLFieldOrFunction::Field(it) if !is_argument && it.name() != "0" => field = it.name(),
            _ => {}
        }
        is_argument = matches!(step.expected, TLFieldOrFunction::Function(_));
    }
    match error {
        AbiInstability::UnexpectedField(it) if !is_argument => {
            format!("it has `{}` where the host has `{}`", it.found.name(), it.expected.name())
        }
        AbiInstability::PackageVersion(it) => {
            format!("the host has major version {}", it.expected.parsed().map_or(1, |it| it.major))
        }
        AbiInstability::Name(it) => {
            format!("`{field}` has {} where the host has {}", it.found, it.expected)
        }
        _ => format!("`{field}` differs from the host's"),
    }
}

extern "C" fn log(level: u32, pack: RStr<'_>, message: RStr<'_>) {
    // A line break would let a player's words forge a line of the log.
    let message = message.replace(char::is_control, " ");
    let _ = std::panic::catch_unwind(|| match level {
        0 => tracing::error!(target: "pack", "[{pack}] {message}"),
        1 => tracing::warn!(target: "pack", "[{pack}] {message}"),
        2 => tracing::info!(target: "pack", "[{pack}] {message}"),
        3 => tracing::debug!(target: "pack", "[{pack}] {message}"),
        _ => tracing::trace!(target: "pack", "[{pack}] {message}"),
    });
}
