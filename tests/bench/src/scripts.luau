--!strict
-- The pack that the part `scripts` measures.

pack.command("lull", function(world, call)
	world:tell(call.actor, "mark 0")
end)

-- The same as `ballast` does for its other event.
pack.on("ForLuau", function(world, event)
	local vigor, mass = world:get(event.target, "Vigor"), world:get(event.target, "Mass")
	world:set(event.target, "Vigor", { current = vigor.current + mass })
end)

local Dozed = pack.event("Dozed", { sleeper = "entity" })

pack.on(Dozed, function(world, event)
	local vigor = world:get(event.sleeper, "Vigor")
	world:tell(event.sleeper, "You doze off.")
	wait(math.random(100_000, 200_000))
	world:set(event.sleeper, "Vigor", vigor)
end)

pack.command("doze <count>", { args = { count = "whole number" } }, function(world, call)
	local sleepers = world:query("Vigor")
	for at = 1, call.count do
		world:emit(Dozed, { sleeper = sleepers[at] })
	end
end)

local function deeper(): number
	return 1 + deeper()
end

pack.command("runaway", function(world, call)
	local text = "a"
	local many = if call.args == "search" then table.create(1_000_000, 0) else {}
	while true do
		if call.args == "calls" then
			world:get(call.actor, "Account")
		elseif call.args == "recursion" then
			deeper()
		elseif call.args == "string" then
			text ..= text
		elseif call.args == "pattern" then
			text:rep(40):find(("a*"):rep(40) .. "b")
		elseif call.args == "search" then
			table.find(many, 1)
		end
	end
end)
