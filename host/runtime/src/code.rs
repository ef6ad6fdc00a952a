//! The one way in which the runtime knows code that can run.

use std::{any::Any, ops::Deref, sync::Arc};

use mudhost_link::{CallbackId, Registry};
use mudhost_pack_api::{
    Stop,
    abi::{Found, Host},
};

use crate::{DelayedCall, Frame};

/// A pack's library, or an interpreter of what packs' data defines. It holds no state. `index` is
/// always the one that the callback has in the registry.
pub trait PackCode: Any + Send + Sync {
    /// Runs a callback. The runtime rolls back after an error.
    fn invoke(&self, frame: &mut Frame, index: u32, input: &[u8], result: &mut Vec<u8>) -> Found;

    /// Does a job's work, on a thread of its own.
    fn run_job(
        &self,
        _host: &mut dyn Host,
        _index: u32,
        _input: &[u8],
        _result: &mut Vec<u8>,
    ) -> Found {
        Err(Stop::Fault("this kind of code has no jobs".into()))
    }

    /// Goes on with a script that has waited. `input` is a [`Resumption`](crate::Resumption).
    fn resume(&self, _frame: &mut Frame, _index: u32, _input: &[u8]) -> Found {
        Err(Stop::Fault(
            "a script that was waiting has ended, as its pack has no scripts now".into(),
        ))
    }

    /// The callback of a call that was put off, if it is one of this code's. With it comes its input,
    /// unless it no longer takes those arguments. The call's `Option<Permit>` is added to that.
    fn bind_delayed(
        &self,
        _registry: &Registry,
        _call: &DelayedCall,
    ) -> Option<(CallbackId, Option<Vec<u8>>)> {
        None
    }
}

/// A registry with the code behind its callbacks.
#[derive(Default)]
pub struct LoadedRegistry {
    pub linked: Registry,
    /// For each of its packs.
    pub libraries: Vec<Option<Arc<dyn PackCode>>>,
    pub interpreters: Vec<Arc<dyn PackCode>>,
}

impl Deref for LoadedRegistry {
    type Target = Registry;

    #[inline]
    fn deref(&self) -> &Registry {
        &self.linked
    }
}

impl LoadedRegistry {
    #[inline]
    pub(crate) fn code(&self, id: CallbackId) -> &Arc<dyn PackCode> {
        let callback = &self.callbacks[id];
        match callback.interpreter {
            Some(interpreter) => &self.interpreters[interpreter],
            None => self.libraries[callback.pack].as_ref().expect("its pack has a library"),
        }
    }

    /// The interpreter of one type, once any pack has been loaded.
    pub fn interpreter<T: PackCode>(&self) -> Option<Arc<T>> {
        self.interpreters
            .iter()
            .find_map(|it| (it.clone() as Arc<dyn Any + Send + Sync>).downcast().ok())
    }
}
