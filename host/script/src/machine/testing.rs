//! The globals that only a test has.

use mlua::{Table, Value, chunk::Compiler};

use super::{MACHINE, Machine, errors::PRELUDE, globals::request_function};
use crate::api;

/// Gives them to this thread's interpreter for good, so the thread must run no game.
pub fn add_test_globals() {
    MACHINE.with(add).expect("the tests' prelude is sound");
}

fn add(Machine { lua, world, .. }: &Machine) -> mlua::Result<()> {
    let (host, requests) = (lua.create_table()?, lua.create_table()?);
    for &name in api::TEST_REQUESTS {
        requests.set(name, request_function(lua, name)?)?;
    }
    host.set("requests", requests)?;
    host.set("world", world)?;
    let bytecode = Compiler::new().compile(include_str!("testing.luau"))?;
    let added: Table = lua.load(bytecode).set_name(format!("={PRELUDE}")).call(host)?;
    let globals = lua.globals();
    globals.set_readonly(false);
    added.for_each(|name: Value, value: Value| globals.raw_set(name, value))?;
    globals.set_readonly(true);
    Ok(())
}
