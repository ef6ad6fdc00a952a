//! A script that is an entry in a pack's data, in the place of a tree's nodes. Its whole text is the
//! body of one function, which has `world`, `event` and `self`.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use mudhost_confined::{CheckedGame, Halt};
use mudhost_model::{SourceFile, spelling};
use mudhost_pack_api::Entity;
use mudhost_runtime::Resumption;
use mudhost_schema::{Record, Value};

use crate::{
    api, lexer,
    machine::{self, Entry, Output},
    program::{Mistake, Program, Source},
    run::{self, Call, Lookup, Run, Trial, Who},
    values::fields_to_plain,
};

const BODY: Entry = Entry { file: 0, number: 0 };

/// So that a change to one entry compiles no other.
static COMPILED: Mutex<BTreeMap<String, Weak<Program>>> = Mutex::new(BTreeMap::new());

pub struct Script(Arc<Program>);

impl Script {
    pub const MAX_BYTES: usize = 64 << 10;

    /// `text` starts on line `line` of the file at `path`.
    pub fn compile(path: &str, line: usize, text: &str) -> Result<Self, Mistake> {
        if text.len() > Self::MAX_BYTES {
            let message = format!("a script in data can have {} KiB", Self::MAX_BYTES >> 10);
            return Err(Mistake { path: path.into(), line, message });
        }
        let before = "\n".repeat(line.saturating_sub(1));
        let text = format!("local world, event, self = ...; {before}{text}");
        let hash = blake3::Hasher::new().update(path.as_bytes()).update(text.as_bytes()).finalize();
        let (hash, compiled) =
            (hash.to_hex().to_string(), || COMPILED.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(program) = compiled().get(&hash).and_then(Weak::upgrade) {
            return Ok(Self(program));
        }
        let source =
            Source { files: vec![SourceFile { path: path.into(), text }], versions: vec![] };
        let program = Arc::new(Program::compile(hash.clone(), source)?);
        machine::check(&program)?;
        check_methods(&program.source.files[0])?;
        let mut compiled = compiled();
        compiled.insert(hash, Arc::downgrade(&program));
        if compiled.len().is_power_of_two() {
            compiled.retain(|_, program| program.strong_count() > 0);
        }
        Ok(Self(program))
    }

    /// `event` has the fields of an event, or a subtree's parameters. Returns them as the script has
    /// left them, and whether it has cancelled the event. The caller rolls back after an error.
    pub fn run(
        &self,
        game: &mut CheckedGame,
        who: Who,
        (record, event): (&Record, &[Value]),
        (holder, can_cancel): (Option<Entity>, bool),
        trial: Option<&mut Trial>,
    ) -> Result<(Vec<Value>, bool), Halt> {
        let arguments = vec![fields_to_plain(record, event.into()), holder.into()];
        let (program, output) = (&*self.0, Output::Argument);
        let call = Call {
            program,
            entry: BODY,
            form: 0,
            arguments,
            output,
            cannot_wait: None,
            can_cancel,
        };
        let finished = Run::new(game, who, &call).on_trial(trial).finish()?;
        let altered = Lookup(game, who).fields(record, &finished.output, Some(event));
        Ok((altered.map_err(Halt::Fault)?, finished.is_cancelled))
    }

    /// `current` is the script that the entry has now.
    pub fn resume(
        current: Option<&Self>,
        game: &mut CheckedGame,
        who: Who,
        resumption: Resumption,
    ) -> Result<(), Halt> {
        run::resume(game, who, resumption, current.map(|it| (&*it.0, &[BODY][..])))
    }
}

/// Finds a misspelt method of `world`, which would otherwise wait for a player to meet it.
fn check_methods(file: &SourceFile) -> Result<(), Mistake> {
    for pair in lexer::names(&file.text).windows(2) {
        let (object, method) = (pair[0], pair[1].text);
        let rest = file.text[pair[1].offset + method.len()..].trim_start();
        let is_call = &file.text[object.offset..pair[1].offset] == "world:"
            && !object.is_member
            && rest.starts_with(['(', '{', '"', '\'']);
        if is_call && !api::WORLD.contains(&method) {
            let hint = spelling::hint(method, api::WORLD.iter().copied());
            let line = 1 + file.text[..object.offset].matches('\n').count();
            let message = format!("`world` has no method `{method}`{hint}");
            return Err(Mistake { path: file.path.clone(), line, message });
        }
    }
    Ok(())
}
