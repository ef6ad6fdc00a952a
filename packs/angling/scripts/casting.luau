--!strict
-- `fish`: from the cast to the bite.

local lines = require("./lines")
local waters = require("./waters")

pack.settings({
	wait_seconds = { default = 12, min = 1, doc = "The longest wait for a bite." },
	strike_seconds = { default = 4, min = 1, doc = "How long a bite lasts." },
	restock_seconds = { default = 300, min = 1, doc = "How long a fish takes to be replaced." },
})

local function carried_with_tag(world: World, angler: Entity, tag: string): Entity?
	for _, item in world:sources(angler, "Position") do
		if world:has_tag(item, tag) then
			return item
		end
	end
	return nil
end

local function await_bite(world: World, angler: Entity, line: Entity)
	local settings = world:settings()
	-- Up to two nibbles come first, to tempt the angler to strike too soon.
	for nibbles_left = math.random(0, 2), 0, -1 do
		wait(settings.wait_seconds / 3 * (1 + math.random()) / 2)
		if not lines.check(world, angler, line) then
			return
		elseif nibbles_left > 0 then
			world:tell(angler, world:message("nibble", { which = math.random(3) }))
		end
	end

	local state = lines.read(world, line)
	local species, ounces = waters.draw(world, state.water, state.bait)
	if not species then
		lines.reel_in(world, angler, "fished-out")
		return
	end
	world:set(line, lines.Line, { stage = "biting", species = species, ounces = ounces })
	world:tell(angler, style("bold yellow", world:message("bite")))

	wait(settings.strike_seconds)
	if lines.read(world, line).stage == "biting" and lines.check(world, angler, line) then
		world:destroy(state.bait)
		lines.reel_in(world, angler, "too-late")
	end
end

local function fish(world: World, call: Call)
	local angler = call.actor
	if lines.of(world, angler) then
		refuse(world:message("cast-already"))
	end
	local room = world:target(angler, "Position")
	local water = room and waters.in_room(world, room) or refuse(world:message("cast-no-water"))
	local rod = carried_with_tag(world, angler, "fishing-rod") or refuse(world:message("cast-no-rod"))
	local bait = call.bait or carried_with_tag(world, angler, "bait") or refuse(world:message("cast-no-bait"))
	if #waters.tempted(world, water, bait) == 0 then
		local why = { text = world:message("cast-wrong-bait"), actor = angler, item = bait }
		refuse(world:call("phrase", { act = why }))
	end
	world:call("act", { text = world:message("cast"), actor = angler, item = bait })
	await_bite(world, angler, lines.cast(world, angler, water, rod, bait))
end

pack.command("fish", { yields = true }, fish)
pack.command("fish [with] <bait>", {
	args = { bait = { type = "carried_item", complete = "inventory.items" } },
}, fish)
