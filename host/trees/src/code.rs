//! Trees as the runtime sees them.

use std::sync::Arc;

use mudhost_link::DataCallback;
use mudhost_pack_api::{Stop, abi::Found};
use mudhost_platform::containment;
use mudhost_runtime::{DelayedCall, Frame, Game, LoadedRegistry, PackCode};
use mudhost_schema::Encoding;

use crate::{Trees, run::run, types};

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
            sort: "tree",
            declaration: &tree.declaration,
            trigger: tree.trigger.as_ref(),
        })
    }
}

impl PackCode for Trees {
    fn invoke(&self, frame: &mut Frame, index: u32, input: &[u8], result: &mut Vec<u8>) -> Found {
        let (game, registry) = frame.game_and_registry();
        containment::contain(|| run(game, registry, self, &self[index as usize], input, result))
            .unwrap_or_else(|message| Err(Stop::Fault(message)))
    }

    fn run_delayed(&self, game: &mut Game, DelayedCall { callee: name, shape, row }: &DelayedCall) {
        // The tree may have been edited since, so its parameters are matched by name.
        let call = self.named(name).filter(|(_, tree)| tree.trigger.is_none()).and_then(
            |(index, tree)| {
                let (values, mut input) = (shape.decode(row).ok()?, Vec::new());
                for (parameter, schema) in &tree.parameters {
                    let given = shape
                        .position(parameter)
                        .filter(|&at| types::fits(&shape.fields[at].schema, schema))?;
                    Encoding::Postcard
                        .write(
                            schema,
                            &types::convert(values[given].clone(), schema).ok()?,
                            &mut input,
                        )
                        .ok()?;
                }
                Some((game.registry.data_callback(index), input))
            },
        );
        match call {
        Some((id, input)) => _ = game.run(id, &input, &mut Vec::new()),
        None => game.notify_admins(&format!(
            "a delayed call of the tree `{name}` was dropped: the tree is gone, or has new params"
        )),
    }
    }
}
