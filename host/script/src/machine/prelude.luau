--!strict
-- Makes the globals of scripts. What Luau has is wrapped where it could show an address, or could
-- work for long without an interrupt.

type Any = { [any]: any }
type Host = {
	pack: { [string]: (...any) -> () },
	none: any,
	log: (string) -> (),
	random: (...number) -> number,
	pcall: (...any) -> ...any,
	keys: (Any) -> { any },
	charge: (number) -> (),
	resolve: (string, string) -> string,
	style: (string, string) -> string,
}
local host: Host = ...

local function show(value: any): string
	local sort = type(value)
	if sort ~= "table" and sort ~= "function" then
		return tostring(value)
	end
	local meta = getmetatable(value)
	local own = type(meta) == "table" and rawget(meta, "__tostring")
	return if own then show(own(value)) else sort
end

-- Tables

local function ordered_pairs(t: Any): ...any
	if type(t) ~= "table" then
		error(`a loop needs a table, not {type(t)}`)
	end
	local keys, at = host.keys(t), 0
	return function(): ...any
		while true do
			at += 1
			local key = keys[at]
			if key == nil then
				return nil
			end
			local value = rawget(t, key)
			if value ~= nil then
				return key, value
			end
		end
	end
end

local function ordered_next(t: Any, last: any): ...any
	local keys = host.keys(t)
	local at = if last == nil then 0 else table.find(keys, last) or error("invalid key to `next`")
	local key = keys[at + 1]
	return key, if key == nil then nil else rawget(t, key)
end

-- Whether Luau's own order is that of a list.
local function is_list(t: Any): boolean
	local count = 0
	for key in t do
		count += 1
		if key ~= count then
			return false
		end
	end
	return true
end

local function iterate(source: any, state: any, first: any): ...any
	if source == ordered_next and first == nil then
		return ordered_pairs(state)
	elseif type(source) ~= "table" then
		return source, state, first
	end
	local meta = getmetatable(source)
	local own = type(meta) == "table" and rawget(meta, "__iter")
	if own then
		return iterate(own(source))
	end
	return if meta == nil and is_list(source) then source else ordered_pairs(source)
end

local function ascending(a: any, b: any): boolean
	return a < b
end

local tables: Any = table.clone(table)
tables.foreach, tables.foreachi = nil, nil

function tables.sort(t: { any }, less: ((any, any) -> boolean)?)
	table.sort(t, less or ascending)
end

function tables.move(from: { any }, first: number, last: number, at: number, to: { any }?): { any }
	host.charge((last - first) // 4)
	return table.move(from, first, last, at, to)
end

-- Strings

local strings: Any = table.clone(string)
strings.pack, strings.packsize, strings.unpack = nil, nil, nil

-- One step of a search may compare each byte of the one with each of the other.
for _, name in { "find", "match", "gmatch", "gsub", "split" } do
	local search = strings[name]
	strings[name] = function(text: any, pattern: any, ...: any): ...any
		if type(text) == "string" and type(pattern) == "string" and #text * #pattern > 8e6 then
			host.charge(math.huge)
		end
		return search(text, pattern, ...)
	end
end

function strings.format(format: string, ...: any): string
	local given: Any = table.pack(...)
	for at = 1, given.n do
		local sort = type(given[at])
		if sort == "table" or sort == "function" or sort == "userdata" then
			given[at] = show(given[at])
		end
	end
	return (string.format :: any)(format, table.unpack(given, 1, given.n))
end

local string_meta: Any = getmetatable("" :: any)
string_meta.__index = table.freeze(strings)
table.freeze(string_meta)

local maths: Any = table.clone(math)
maths.random, maths.randomseed = host.random, nil

-- Loading. No other script runs meanwhile, so one set of these will do.

local chunks: Any? = nil
local modules: Any = {}
local main, current = "", ""
local count, wanted = 0, 0
local found: any = nil
local IN_CIRCLE = {}

local function end_loading()
	chunks, modules, found = nil, {}, nil
end

-- Runs a file, and returns the function in one of its calls of `pack`. With 0 the host hears them all.
local function load(all: Any, path: string, number: number): any
	chunks, main, current, count, wanted = all, path, path, 0, number
	modules[path] = IN_CIRCLE
	all[path]()
	local result = found
	end_loading()
	return result or false
end

local function require(name: string): any
	local all = chunks or error("`require` belongs at the top of a file, outside its callbacks")
	local stem = host.resolve(current, name)
	local path = if all[stem .. ".luau"] then stem .. ".luau" else stem .. "/init.luau"
	if not all[path] then
		error(`there is no script {stem}.luau`)
	elseif modules[path] == IN_CIRCLE then
		error(`{path} and {current} require each other`)
	elseif not modules[path] then
		local outer = current
		modules[path], current = IN_CIRCLE, path
		modules[path], current = { all[path]() }, outer
	end
	return modules[path][1]
end

local pack: Any = {}
for name, describe in host.pack do
	pack[name] = function(...: any): any
		if not chunks then
			error(`\`pack.{name}\` belongs at the top of one of a pack's scripts, outside its callbacks`)
		elseif current == main then
			count += 1
			if wanted == 0 then
				describe(...)
			elseif count == wanted then
				found = select(-1, ...)
			end
		end
		return (...)
	end
end
setmetatable(pack, table.freeze({
	__index = function(_, name: any)
		error(`\`pack\` has no \`{name}\``)
	end,
}))

local globals = {
	assert = assert,
	error = error,
	getmetatable = getmetatable,
	ipairs = ipairs,
	rawequal = rawequal,
	rawget = rawget,
	rawlen = rawlen,
	rawset = rawset,
	select = select,
	setmetatable = setmetatable,
	tonumber = tonumber,
	type = type,
	typeof = typeof,
	unpack = unpack,
	bit32 = table.freeze(table.clone(bit32)),
	utf8 = table.freeze(table.clone(utf8)),
	math = table.freeze(maths),
	string = strings,
	table = table.freeze(tables),
	tostring = show,
	pairs = ordered_pairs,
	next = ordered_next,
	__iterate = iterate,
	pcall = host.pcall,
	require = require,
	pack = table.freeze(pack),
	none = host.none,
	style = host.style,
	print = function(...: any)
		local words: Any = table.pack(...)
		for at = 1, words.n do
			words[at] = show(words[at])
		end
		host.log(table.concat(words, " "))
	end,
}
return globals, load, end_loading
