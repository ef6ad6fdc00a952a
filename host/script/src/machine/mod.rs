//! The interpreter: one for each thread, in which nothing lasts from one run to the next.
//!
//! Its globals are frozen, and a callback's file runs again for each call, so every local and
//! upvalue is new.

mod convert;
mod errors;
mod globals;
mod meter;
mod testing;

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    sync::{Arc, Weak},
};

use mlua::{Function, Lua, MultiValue, Table, Value, chunk::ChunkMode};
use scoped_tls_hkt::scoped_thread_local;
use serde::{Deserialize, Serialize};

use crate::{
    Plain,
    failure::{Answer, Failure},
    program::{Mistake, Program},
};
use convert::Converter;
pub use errors::Place;
pub use meter::{Limits, MAX_STEPS};
use meter::{Meter, State};
pub use testing::add_test_globals;

/// Garbage is collected between runs, once there is this much, or as much as is in use.
const GARBAGE_BYTES: usize = 1 << 20;

/// Whoever answers a running script.
pub trait Outside {
    fn request(&mut self, name: &'static str, arguments: Vec<Plain>, site: &Site) -> Answer;

    /// A `pcall` has begun.
    fn begin_attempt(&mut self) {}

    fn end_attempt(&mut self, _is_kept: bool) {}
}

/// Where a request comes from.
pub struct Site<'l> {
    lua: &'l Lua,
    /// How many the run has taken.
    pub steps: u64,
}

impl Site<'_> {
    pub fn place(&self) -> Place {
        errors::place(self.lua).unwrap_or_default()
    }
}

scoped_thread_local!(static mut OUTSIDE: for<'a> &'a mut (dyn Outside + 'a));

/// A function in a program.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub file: u32,
    /// Which of the file's calls of `pack` gives it, from 1. With 0 it is the file itself.
    pub number: u32,
}

pub enum Start<'a> {
    /// Runs a file, and passes on its calls of `pack`.
    Describe { file: usize },
    /// Calls a function with `world` and these.
    Call { entry: Entry, arguments: &'a [Plain], output: Output },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Nothing,
    Returned,
    /// The first argument, as the function has left it.
    Argument,
}

pub struct Ended {
    pub output: Plain,
    /// There is an output too if it is only suspended.
    pub failure: Option<(Failure, Option<Place>)>,
    pub steps: u64,
}

/// A program's bytecode, and its files' functions by number and by path.
type Loaded = (Weak<[Vec<u8>]>, Table);

struct Machine {
    lua: Lua,
    world: Table,
    /// The metatable of a [`Plain::Whole`].
    whole: Table,
    xpcall: Function,
    on_error: Function,
    /// From the prelude.
    load: Function,
    end_loading: Function,
    /// By the address of a program's bytecode.
    loaded: RefCell<HashMap<usize, Loaded>>,
    /// The globals that the file which is being loaded names, and that there are not.
    unknown: RefCell<Option<Vec<String>>>,
    /// What was in use after the last collection.
    live_bytes: Cell<usize>,
}

thread_local! {
    static MACHINE: Machine = globals::new_machine().expect("the prelude is sound");
}

/// Loads a program, to find the globals that it names and that there are not.
pub fn check(program: &Program) -> Result<(), Mistake> {
    MACHINE.with(|machine| {
        let checked = machine.chunks(program).map(drop);
        machine.collect_if_idle();
        checked
    })
}

pub fn run(program: &Program, start: Start, limits: Limits, outside: &mut dyn Outside) -> Ended {
    MACHINE.with(|machine| {
        let chunks = match machine.chunks(program) {
            Ok(chunks) => chunks,
            Err(mistake) => {
                let failure = Some((Failure::Fault(mistake.to_string()), None));
                return Ended { output: Plain::Nil, failure, steps: 0 };
            }
        };
        let meter = Meter::begin(&machine.lua, limits);
        let output = OUTSIDE.set(outside, || machine.start(program, &chunks, start));
        let State { failure, place, steps, is_loading, .. } = meter.end();
        if is_loading {
            let _ = machine.end_loading.call::<()>(());
        }
        machine.collect_if_idle();
        Ended { output: output.unwrap_or_default(), failure: failure.map(|it| (it, place)), steps }
    })
}

impl Machine {
    /// `None` after a failure, which the meter has.
    fn start(&self, program: &Program, chunks: &Table, start: Start) -> Option<Plain> {
        let load = |file: usize, number: u32| {
            meter::with(|it| it.is_loading = true);
            let path = &program.source.files.get(file)?.path;
            let arguments = self.guard(self.lua.pack_multi((chunks, path.as_str(), number)))?;
            let found = self.protected(Value::Function(self.load.clone()), arguments).ok()?;
            meter::with(|it| it.is_loading = false);
            found.into_iter().next()
        };
        let (entry, arguments, output) = match start {
            Start::Describe { file } => {
                meter::with(|it| it.is_describing = true);
                return load(file, 0).map(|_| Plain::Nil);
            }
            Start::Call { entry, arguments, output } => (entry, arguments, output),
        };
        let function = match entry.number {
            0 => self.guard(chunks.raw_get(entry.file + 1))?,
            number => load(entry.file as usize, number)?,
        };
        let (mut converter, mut given) = (Converter::new(self), MultiValue::with_capacity(6));
        given.push_back(Value::Table(self.world.clone()));
        for argument in arguments {
            given.push_back(self.guard(converter.value(argument))?);
        }
        let first = given.get(1).filter(|_| output == Output::Argument).cloned();
        let value = match self.protected(function, given) {
            Ok(mut results) if output == Output::Returned => results.pop_front(),
            Err(_) if !meter::with(|it| matches!(it.failure, Some(Failure::Suspended))) => None,
            _ => first,
        };
        let plain = Converter::new(self).plain(&value?);
        plain.map_err(|why| meter::with(|it| it.failure = Some(Failure::Fault(why)))).ok()
    }

    /// After an error, the meter has the failure, and this what the script gave to `error`.
    fn protected(&self, function: Value, mut arguments: MultiValue) -> Result<MultiValue, Value> {
        arguments.push_front(Value::Function(self.on_error.clone()));
        arguments.push_front(function);
        let mut results: MultiValue = self.guard(self.xpcall.call(arguments)).ok_or(Value::Nil)?;
        if results.pop_front() == Some(Value::Boolean(true)) {
            return Ok(results);
        }
        // Only a lack of memory keeps the handler from running.
        meter::with(|it| _ = it.failure.get_or_insert(it.limits.out_of_memory()));
        Err(results.pop_front().unwrap_or(Value::Nil))
    }

    fn guard<T>(&self, result: mlua::Result<T>) -> Option<T> {
        result.map_err(|error| errors::note(&error)).ok()
    }

    fn chunks(&self, program: &Program) -> Result<Table, Mistake> {
        let address = Arc::as_ptr(&program.bytecode).addr();
        if let Some((_, chunks)) = self.loaded.borrow().get(&address) {
            return Ok(chunks.clone());
        }
        // Whether it is loaded already must make no difference to a run around this one.
        let limit = self.lua.set_memory_limit(0).unwrap_or(0);
        let chunks = self.load_chunks(program);
        let _ = self.lua.set_memory_limit(limit);
        let kept = (Arc::downgrade(&program.bytecode), chunks?);
        Ok(self.loaded.borrow_mut().entry(address).insert_entry(kept).get().1.clone())
    }

    fn load_chunks(&self, program: &Program) -> Result<Table, Mistake> {
        let chunks = self.lua.create_table().expect("there is no limit on memory");
        for (file, bytecode) in program.source.files.iter().zip(&*program.bytecode) {
            // Luau looks up the globals that a file reads as it loads it.
            self.unknown.replace(Some(Vec::new()));
            let chunk = self.lua.load(bytecode).set_name(format!("={}", file.path));
            let loaded = chunk.set_mode(ChunkMode::Binary).into_function().and_then(|function| {
                chunks.raw_push(&function)?;
                chunks.raw_set(file.path.as_str(), function)
            });
            let unknown = self.unknown.take().unwrap_or_default().into_iter();
            let unknown = unknown.map(|it| Mistake::at_name(file, &it, self.undefined(&it)));
            if let Some(first) = unknown.min_by_key(|it| it.line) {
                return Err(first);
            }
            loaded.map_err(|error| Mistake::at_name(file, "", error.to_string()))?;
        }
        Ok(chunks)
    }

    /// The collector stands still during a run. So a weak table shows nothing, and the limit on
    /// memory also bounds the work of joining strings, which Luau does not interrupt.
    fn collect_if_idle(&self) {
        let live = self.live_bytes.get();
        if meter::with(|it| it.is_running)
            || self.lua.used_memory() < live + live.max(GARBAGE_BYTES)
        {
            return;
        }
        self.loaded.borrow_mut().retain(|_, (program, _)| program.strong_count() > 0);
        let _ = self.lua.gc_collect();
        self.lua.gc_stop();
        self.live_bytes.set(self.lua.used_memory());
    }
}
