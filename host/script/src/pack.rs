//! A pack of scripts, as the runtime sees it.

use std::sync::Arc;

use mudhost_confined::CheckedGame;
use mudhost_link::Build;
use mudhost_pack_api::{Stop, abi::Found};
use mudhost_platform::containment;
use mudhost_runtime::{Frame, PackCode};

use crate::{
    Sources,
    callbacks::Invocation,
    describe::{Described, Function, describe},
    failure::into_stop,
    machine,
    program::{Program, Source},
    run::{self, Who},
};

pub struct ScriptPack {
    pub build: Arc<Build>,
    program: Program,
    /// For each callback.
    functions: Vec<Vec<Function>>,
}

impl ScriptPack {
    /// Compiles the scripts, and runs their registration. The error starts with a file and a line.
    pub fn open(Sources { pack, files }: Sources, hash: &str) -> Result<Self, String> {
        containment::contain(|| {
            let compiled = Program::compile(hash.into(), Source { files, versions: vec![] });
            let checked = compiled.and_then(|program| machine::check(&program).map(|()| program));
            let mut program = checked.map_err(|mistake| mistake.to_string())?;
            let Described { description, functions } = describe(&pack, &program)?;
            let owned = description.types.iter().filter(|ty| ty.pack == pack);
            program.source.versions = owned.map(|ty| (ty.full_name(), ty.version)).collect();
            let build = Build { has_scripts: true, ..Build::new(hash, description) };
            Ok(Self { build: build.into(), program, functions })
        })?
    }
}

fn contained(frame: &mut Frame, work: impl FnOnce(&mut CheckedGame, Who) -> Found) -> Found {
    let id = frame.callback().expect("a test's own code is no script");
    let (game, registry) = frame.game_and_registry();
    let (pack, key) = (registry.owner(id), &registry.callbacks[id].key);
    let who = Who { registry, pack, callback: Some(id), key };
    containment::contain(|| work(&mut CheckedGame::new(game, None), who)).map_err(Stop::Fault)?
}

impl PackCode for ScriptPack {
    fn invoke(&self, frame: &mut Frame, index: u32, input: &[u8], result: &mut Vec<u8>) -> Found {
        result.clear();
        contained(frame, |game, who| {
            let functions = &self.functions[index as usize];
            let purpose = &self.build.description.callbacks[index as usize].purpose;
            Invocation { game, who, program: &self.program, functions }.run(purpose, input, result)
        })
    }

    fn resume(&self, frame: &mut Frame, index: u32, input: &[u8]) -> Found {
        contained(frame, |game, who| {
            let entries: Vec<_> =
                self.functions[index as usize].iter().map(|it| it.entry).collect();
            let resumption: mudhost_runtime::Resumption = postcard::from_bytes(input)?;
            // It keeps its name, in case a later build has the callback again.
            let callee = resumption.callee.clone();
            let who = Who { key: &callee, ..who };
            run::resume(game, who, resumption, Some((&self.program, &entries)))
                .map_err(into_stop)?;
            Ok(true)
        })
    }
}
