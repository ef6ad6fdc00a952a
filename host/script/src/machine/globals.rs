//! What a script finds in its globals. The prelude lists them, so Luau's own are absent unless it
//! names them.

use std::path::{Component, Path};

use mlua::{
    Function, LightUserData, Lua, LuaOptions, MultiValue, StdLib, Table, Value, VmState,
    chunk::Compiler,
};
use mudhost_model::spelling;
use mudhost_platform::containment;

use super::{
    MACHINE, Machine, OUTSIDE, Site,
    convert::{Converter, from_pointer},
    errors::{self, PRELUDE, raise},
    meter::{self, charge},
};
use crate::{Plain, api, failure::Failure, styles};

/// In steps. It is about what a request takes, measured in turns of an empty loop.
const REQUEST: u64 = 30;
const ITEM: u64 = 3;

pub fn new_machine() -> mlua::Result<Machine> {
    let libraries = StdLib::TABLE | StdLib::STRING | StdLib::UTF8 | StdLib::BIT | StdLib::MATH;
    let lua = Lua::new_with(libraries, LuaOptions::new())?;
    let (world, whole) = (lua.create_table()?, lua.create_table()?);
    for &name in api::WORLD {
        world.set(name, lua.create_function(move |lua, given| method(lua, name, given))?)?;
    }
    let no_method = lua.create_function(|lua, (_, name): (Value, String)| {
        let hint = spelling::hint(&name, api::WORLD.iter().copied());
        Err::<(), _>(raise(lua, format!("`world` has no `{name}`{hint}").into()))
    })?;
    world.set_metatable(Some(frozen(&lua, [("__index", no_method)])?))?;
    [&world, &whole].into_iter().for_each(|it| it.set_readonly(true));

    let show = lua.create_function(|_, pointer| {
        Ok(if let Plain::Entity(it) = from_pointer(pointer) {
            it.to_string()
        } else {
            "none".into()
        })
    })?;
    lua.set_type_metatable::<LightUserData>(Some(frozen(&lua, [("__tostring", show)])?));

    let xpcall = lua.globals().get("xpcall")?;
    let bytecode = Compiler::new().compile(include_str!("prelude.luau"))?;
    lua.globals().set_safeenv(true);
    let prelude = lua.load(bytecode).set_name(format!("={PRELUDE}"));
    let (globals, load, end_loading): (Table, _, _) = prelude.call(for_prelude(&lua)?)?;
    for &(global, name) in api::GLOBALS {
        globals.set(global, request_function(&lua, name)?)?;
    }
    let guards = [
        ("__index", lua.create_function(read_unknown)?),
        ("__newindex", lua.create_function(write_global)?),
    ];
    globals.set_metatable(Some(frozen(&lua, guards)?))?;
    globals.set_readonly(true);
    globals.set_safeenv(true);
    lua.set_globals(globals)?;

    lua.set_interrupt(|lua| charge(lua, 1).map(|_| VmState::Continue));
    lua.gc_stop();
    Ok(Machine {
        on_error: lua.create_function(errors::on_error)?,
        live_bytes: lua.used_memory().into(),
        loaded: Default::default(),
        unknown: Default::default(),
        lua,
        world,
        whole,
        xpcall,
        load,
        end_loading,
    })
}

fn frozen<const N: usize>(lua: &Lua, fields: [(&str, Function); N]) -> mlua::Result<Table> {
    lua.create_table_from(fields).inspect(|table| table.set_readonly(true))
}

fn for_prelude(lua: &Lua) -> mlua::Result<Table> {
    let (host, pack) = (lua.create_table()?, lua.create_table()?);
    for &name in api::PACK {
        pack.set(name, request_function(lua, name)?)?;
    }
    host.set("pack", pack)?;
    host.set("none", LightUserData(std::ptr::without_provenance_mut(usize::MAX)))?;
    host.set("log", request_function(lua, "print")?)?;
    host.set("random", request_function(lua, "random")?)?;
    host.set("pcall", lua.create_function(pcall)?)?;
    host.set("keys", lua.create_function(keys)?)?;
    host.set(
        "charge",
        lua.create_function(|lua, steps: f64| charge(lua, steps as u64).map(drop))?,
    )?;
    host.set(
        "resolve",
        lua.create_function(|_, (from, name): (String, String)| Ok(resolve(&from, &name)))?,
    )?;
    let style = |lua: &Lua, (names, text): (String, String)| {
        styles::styled(&names, &text).map_err(|why| raise(lua, why.into()))
    };
    host.set("style", lua.create_function(style)?)?;
    Ok(host)
}

pub(super) fn request_function(lua: &Lua, name: &'static str) -> mlua::Result<Function> {
    lua.create_function(move |lua, given| request(lua, name, given))
}

fn method(lua: &Lua, name: &'static str, mut given: MultiValue) -> mlua::Result<Value> {
    match given.pop_front() {
        Some(Value::Table(table)) if MACHINE.with(|it| it.world == table) => {
            request(lua, name, given)
        }
        _ => Err(raise(lua, format!("write `world:{name}(...)`, with a colon").into())),
    }
}

fn request(lua: &Lua, name: &'static str, given: MultiValue) -> mlua::Result<Value> {
    // A file runs again for each callback, and must do the same each time.
    match meter::with(|it| (it.is_loading, it.is_describing)) {
        (true, false) if name == "print" => return Ok(Value::Nil),
        (true, is_describing)
            if !is_describing || name != "print" && !api::PACK.contains(&name) =>
        {
            let shown = api::GLOBALS.iter().find(|it| it.1 == name).map_or(name, |it| it.0);
            return Err(raise(lua, format!("`{shown}` can be used only inside a callback").into()));
        }
        _ => {}
    }
    MACHINE.with(|machine| {
        let mut converter = Converter::new(machine);
        let arguments: Result<Vec<_>, _> = given.iter().map(|it| converter.plain(it)).collect();
        let site = Site { lua, steps: charge(lua, REQUEST + ITEM * converter.items)? };
        let arguments = arguments.map_err(|why| raise(lua, why.into()))?;
        let answer = containment::contain(|| OUTSIDE.with(|it| it.request(name, arguments, &site)));
        let answer = answer.unwrap_or_else(|why| Err(Failure::Fatal(why)));
        let mut converter = Converter::new(machine);
        let value = converter.value(&answer.map_err(|failure| raise(lua, failure))?)?;
        charge(lua, ITEM * converter.items).map(|_| value)
    })
}

/// It undoes what a function did before it failed, and catches no limit.
fn pcall(lua: &Lua, (function, given): (Value, MultiValue)) -> mlua::Result<MultiValue> {
    charge(lua, REQUEST)?;
    OUTSIDE.with(|it| it.begin_attempt());
    let error = match MACHINE.with(|it| it.protected(function, given)) {
        Ok(mut results) => {
            OUTSIDE.with(|it| it.end_attempt(true));
            results.push_front(Value::Boolean(true));
            return Ok(results);
        }
        Err(error) => error,
    };
    let caught =
        meter::with(|it| it.failure.take_if(|it| it.can_be_caught()).inspect(|_| it.place = None));
    let failure = caught.ok_or_else(|| mlua::Error::runtime(""))?;
    OUTSIDE.with(|it| it.end_attempt(false));
    match error {
        Value::Nil | Value::String(_) => lua.pack_multi((false, failure.message())),
        own => lua.pack_multi((false, own)),
    }
}

/// A table's keys, in their order.
fn keys(lua: &Lua, table: Table) -> mlua::Result<Table> {
    MACHINE.with(|machine| {
        let mut converter = Converter::new(machine);
        let keys = converter.keys(&table).map_err(|why| raise(lua, why.into()))?;
        charge(lua, REQUEST + ITEM * converter.items)?;
        lua.create_sequence_from(keys.into_iter().map(|(_, key)| key))
    })
}

/// The path, without its extension, that `require` means in a file.
fn resolve(from: &str, name: &str) -> String {
    let mut path = Path::new(from).with_file_name("");
    for part in Path::new(name.strip_suffix(".luau").unwrap_or(name)).components() {
        match part {
            Component::ParentDir => _ = path.pop(),
            Component::Normal(part) => path.push(part),
            _ => {}
        }
    }
    path.to_string_lossy().into()
}

fn read_unknown(lua: &Lua, (_, name): (Value, String)) -> mlua::Result<()> {
    MACHINE.with(|machine| match &mut *machine.unknown.borrow_mut() {
        Some(unknown) => {
            unknown.push(name);
            Ok(())
        }
        None => Err(raise(lua, machine.undefined(&name).into())),
    })
}

fn write_global(lua: &Lua, (_, name): (Value, String)) -> mlua::Result<()> {
    let why = format!(
        "`{name}` would be a global, and a script has none; write `local` before it, or keep what \
         must last in a component"
    );
    Err(raise(lua, why.into()))
}

impl Machine {
    pub(super) fn undefined(&self, name: &str) -> String {
        let instead = match name {
            "os" => "the time is `world:now()` or `world:unix_time()`",
            "coroutine" | "task" => "`wait` and `ask` suspend a script",
            "xpcall" => "use `pcall`",
            "_G" | "getfenv" | "setfenv" => "keep what must last in a component",
            "io" | "debug" | "load" | "loadstring" | "dofile" | "collectgarbage" | "gcinfo" => {
                "a script reaches only the game"
            }
            "world" => "it is a callback's first parameter",
            _ => {
                let globals = self.lua.globals();
                let mut known: Vec<String> =
                    globals.pairs::<_, Value>().flatten().map(|it| it.0).collect();
                known.sort();
                let hint = spelling::hint(name, known.iter().map(String::as_str));
                return format!("`{name}` is not defined{hint}");
            }
        };
        format!("there is no global `{name}`; {instead}")
    }
}
