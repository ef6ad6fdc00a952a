//! Trees as the runtime sees them.

use std::sync::Arc;

use mudhost_link::DataCallback;
use mudhost_link::{CallbackId, Registry};
use mudhost_pack_api::{Stop, abi::Found};
use mudhost_platform::containment;
use mudhost_runtime::{DelayedCall, Frame, LoadedRegistry, PackCode};
use mudhost_schema::Encoding;

use crate::{
    Trees,
    run::{resume, run},
    types,
};

impl Trees {
    /// Those that are running.
    pub fn of(registry: &LoadedRegistry) -> Arc<Self> {
        registry.interpreter().unwrap_or_default()
    }

    /// For the linker. They must be the first that it is given, and `interpreter` their place.
    pub fn callbacks(&self, interpreter: usize) -> impl Iterator<Item = DataCallback<'_>> {
        self.iter().zip(0..).map(move |(tree, index)| DataCallback {
            pack: tree.pack,
            interpreter,
            index,
            sort: tree.sort(),
            declaration: &tree.declaration,
            trigger: tree.trigger.as_ref(),
            authority: tree.authority.as_deref(),
        })
    }
}

impl PackCode for Trees {
    fn invoke(&self, frame: &mut Frame, index: u32, input: &[u8], result: &mut Vec<u8>) -> Found {
        let (game, registry) = frame.game_and_registry();
        containment::contain(|| run(game, registry, self, index as usize, input, result))
            .unwrap_or_else(|message| Err(Stop::Fault(message)))
    }

    fn resume(&self, frame: &mut Frame, index: u32, input: &[u8]) -> Found {
        let (game, registry) = frame.game_and_registry();
        containment::contain(|| resume(game, registry, self, index as usize, input))
            .map_err(Stop::Fault)?
    }

    fn bind_delayed(
        &self,
        registry: &Registry,
        DelayedCall { callee, shape, row }: &DelayedCall,
    ) -> Option<(CallbackId, Option<Vec<u8>>)> {
        let (index, tree) = self.named(callee)?;
        // The tree may have been edited since, so its parameters are matched by name.
        let input = || {
            let (values, mut input) = (shape.decode(row).ok()?, Vec::new());
            for (parameter, schema) in &tree.parameters {
                let fits = |&at: &usize| types::fits(&shape.fields[at].schema, schema);
                let given = values[shape.position(parameter).filter(fits)?].clone();
                let value = types::convert(given, schema).ok()?;
                Encoding::Postcard.write(schema, &value, &mut input).ok()?;
            }
            Some(input)
        };
        Some((registry.data_callback(index), input().filter(|_| tree.trigger.is_none())))
    }
}
