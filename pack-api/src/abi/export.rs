//! The pack's half of a call from the host.

use std::sync::OnceLock;

pub use abi_stable;
use abi_stable::{prefix_type::PrefixTypeTrait, std_types::RSlice};

use super::{
    API_MINOR, Context, HostTable_Ref, Logger, PackModule, PackModule_Ref, Reply, Status,
    description::Claim, flatten, host_table::HostHandle,
};
use crate::{Pack, Stop, World, logging, pack::Callback};

/// What `export_pack!` knows.
#[derive(Clone, Copy)]
pub struct Source {
    pub name: &'static str,
    pub manifest: &'static [u8],
    /// The names and texts of the files in `locales/en/`.
    pub english: &'static [(&'static str, &'static str)],
    pub register: fn(&mut Pack),
}

struct Registered {
    status: Status,
    description: Vec<u8>,
    callbacks: Vec<Callback>,
}

// Each library has its own copy of these.
static SOURCE: OnceLock<Source> = OnceLock::new();
static REGISTERED: OnceLock<Registered> = OnceLock::new();

pub fn module(source: Source, unwinds: bool) -> PackModule_Ref {
    SOURCE.get_or_init(|| source);
    PackModule { api_minor: API_MINOR, unwinds, describe, invoke }.leak_into_prefix()
}

extern "C" fn describe(logger: Logger) -> Reply {
    let registered = REGISTERED.get_or_init(|| {
        let (mut description, mut callbacks) = (Vec::new(), Vec::new());
        let outcome = logging::catch(|| {
            let source = SOURCE.get().expect("`module` is the only way here");
            logging::install(source.name, logger);
            let mut pack = Pack::new(source.manifest);
            (source.register)(&mut pack);
            let english = source.english.iter();
            let claims = english
                .map(|&(file, text)| Claim::English { file: file.into(), text: text.into() });
            pack.description.claims.extend(claims);
            description = postcard::to_stdvec(&pack.description)?;
            callbacks = pack.callbacks;
            Ok(true)
        });
        Registered { status: flatten(outcome, &mut description), description, callbacks }
    });
    Reply::new(registered.status, &registered.description)
}

unsafe extern "C" fn invoke(
    host: HostTable_Ref,
    context: Context,
    callback: u32,
    input: RSlice<'_, u8>,
) -> Status {
    let mut result = Vec::new();
    let outcome = logging::catch(|| {
        let callback = REGISTERED.get().and_then(|pack| pack.callbacks.get(callback as usize));
        let callback = callback.ok_or_else(|| Stop::Fault("no such callback".into()))?;
        // SAFETY: the world is a local that callbacks only borrow. Whatever can run a nested
        // callback holds that borrow until it returns, and a borrow cannot be put in a static.
        let mut world = World::new(unsafe { HostHandle::new(host, context) });
        callback(&mut world, &input, &mut result)
    });
    let status = flatten(outcome, &mut result);
    // SAFETY: this callback is still running, and any nested in it have returned.
    unsafe { host.finish()(context, result.as_slice().into()) };
    status
}

#[doc(hidden)]
#[macro_export]
macro_rules! __export {
    ($name:expr, $manifest:expr, $english:expr, $register:path) => {
        const _: () = {
            // abi_stable's own attribute needs the crate as a direct dependency of the pack.
            use $crate::abi::export::abi_stable::library as __library;

            extern "C" fn __load() -> __library::RootModuleResult {
                __library::__call_root_module_loader(|| {
                    let source = $crate::abi::export::Source {
                        name: $name,
                        manifest: $manifest,
                        english: $english,
                        register: $register,
                    };
                    // Only the final crate's setting counts, so it is read here.
                    $crate::abi::export::module(source, cfg!(panic = "unwind"))
                })
            }

            #[unsafe(export_name = "_1as_0lib_1header_0root_bmodule_bloader")]
            // SAFETY: `__load` returns the module type that the header is made for.
            static __HEADER: __library::LibHeader = unsafe {
                __library::LibHeader::from_constructor::<$crate::abi::PackModule_Ref>(
                    __load,
                    __library::CheckTypeLayout::Yes,
                )
            };
        };
    };
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_exported_name_is_the_one_that_abi_stable_looks_for() {
        let exported =
            format!("export_name = \"{}\"", abi_stable::library::ROOT_MODULE_LOADER_NAME);
        assert!(include_str!("export.rs").contains(&exported), "{exported}");
    }
}
