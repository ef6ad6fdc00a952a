--!strict
-- Makes the globals that only a test has.

type Request = (...any) -> any
type Host = { requests: { [string]: Request }, world: any }
local host: Host = ...
local requests = host.requests

local function in_world(run: any): ...any
	if type(run) ~= "function" then
		error("`game:world` needs a function, which is given `world`")
	end
	requests["begin world"]()
	local results = table.pack(run(host.world))
	requests["end world"]()
	return table.unpack(results, 1, results.n)
end

local game: { [string]: any } = {}
local methods: { [string]: Request } = { world = in_world }
for name, request in requests do
	local method = string.match(name, "^game:(.*)")
	if method then
		methods[method] = request
	end
end
for name, method in methods do
	game[name] = function(self: any, ...: any): ...any
		if self ~= game then
			error(`write \`game:{name}(...)\`, with a colon`)
		end
		return method(...)
	end
end
setmetatable(game, {
	__index = function(_, name: any)
		error(`\`game\` has no \`{name}\``)
	end,
})

local has_begun = false

local function test(name: any, run: any)
	if has_begun then
		error("`test` belongs at the top of a file, outside other tests")
	elseif type(name) ~= "string" or type(run) ~= "function" then
		error("`test` needs a name and a function")
	end
	-- The loader finds a function again by the call of `pack` that it was given to.
	(pack :: any).on_load(name, function()
		has_begun = true
		run(game)
	end)
end

return { test = test, expect = requests.expect, expect_in = requests.expect_in }
