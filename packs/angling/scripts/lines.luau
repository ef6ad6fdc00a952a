--!strict
-- A line in the water is an entity, and reeling in destroys it. A script that waits ends by itself
-- when it next uses that entity, so nothing has to find it and stop it.
--
-- The rod and the bait stay in the angler's hands, so there is never anything to give back.

local waters = require("./waters")

local Line = pack.component("Line", {
	water = "entity",
	rod = "entity",
	bait = "entity",
	stage = { choices = { "waiting", "biting", "hooked" }, default = "waiting" },
	species = "optional entity",
	ounces = 0,
	runs = { default = 0, doc = "How many more times a hooked fish must be played." },
}, { yields = true, incidental = true })

local HeldBy = pack.relation("HeldBy", {}, {
	exclusive = true,
	destroy_with_target = true,
	yields = true,
	incidental = true,
})

local WALK_OFF = "walk-off"

local lines = { Line = Line }

function lines.of(world: World, angler: Entity): Entity?
	return world:sources(angler, HeldBy)[1]
end

function lines.read(world: World, line: Entity): Line
	return (assert(world:get(line, Line)))
end

function lines.cast(world: World, angler: Entity, water: Entity, rod: Entity, bait: Entity): Entity
	local line = world:spawn()
	world:set(line, Line, { water = water, rod = rod, bait = bait })
	world:link(line, HeldBy, angler)
	world:attach(angler, WALK_OFF)
	return line
end

-- `why` is the message that the angler reads.
function lines.reel_in(world: World, angler: Entity, why: string?)
	local line = lines.of(world, angler)
	if not line then
		return
	end
	world:destroy(line)
	world:detach(angler, WALK_OFF)
	if why then
		world:tell(angler, world:message(why))
	end
end

-- Gives a line's fields, or reels it in if its angler can no longer fish with it. Call it after each wait.
function lines.check(world: World, angler: Entity, line: Entity): Line?
	local function is_held(item: Entity): boolean
		return world:exists(item) and world:target(item, "Position") == angler
	end

	local state, room = lines.read(world, line), world:target(angler, "Position")
	local species = state.species
	if not room or waters.in_room(world, room) ~= state.water then
		lines.reel_in(world, angler, "line-left")
	elseif not is_held(state.rod) or not is_held(state.bait) then
		lines.reel_in(world, angler, "line-dropped")
	elseif species and not (world:exists(species) and world:has(species, waters.Species)) then
		lines.reel_in(world, angler, "line-slack")
	else
		return state
	end
	return nil
end

-- It is attached to anglers alone, so nobody else's steps run a script.
pack.on("RoomLeave", { name = WALK_OFF, manual = true }, function(world, leaving)
	lines.reel_in(world, leaving.entity, "line-left")
end)

pack.on("PlayerDisconnected", function(world, gone)
	lines.reel_in(world, gone.player)
end)

pack.action("reel", "reel {ref}")

pack.view("fishing", {
	float = { fields = { name = "text", ref = "text", actions = "list of text" } },
}, function(world, player)
	local line = lines.of(world, player)
	if not line then
		return nil
	end
	local name = world:message("float", { stage = lines.read(world, line).stage })
	return { float = { name = name, ref = "in", actions = { "reel" } } }
end)

return lines
