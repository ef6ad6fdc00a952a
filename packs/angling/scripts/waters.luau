--!strict
-- Where fish live, which of them bites, and how they come back.

local Water = pack.component("Water", {
	species = { type = "list of entity", doc = "Templates that have a `Species`." },
	stock = { type = "whole number", default = 12, min = 1, doc = "Bites until it is fished out." },
}, { yields = true, doc = "A room, or a thing in one, that can be fished." })

local Species = pack.component("Species", {
	takes = { type = "list of entity", doc = "The templates or kinds of its bait." },
	chance = { type = "whole number", default = 10, min = 1, doc = "How common it is." },
	likes = { choices = { "any", "night", "rain" }, default = "any", doc = "When it is commoner." },
	least = { type = "whole number", default = 4, min = 1, doc = "In ounces." },
	most = { type = "whole number", default = 16, min = 1, doc = "In ounces." },
	price = { default = 1, min = 0, doc = "In coins for a pound." },
}, { yields = true, doc = "On the template of something that can be caught." })

-- It is apart from `Water`, so that play never changes what a data file says.
local Fished = pack.component("Fished", {
	count = { type = "whole number", default = 0, min = 0 },
}, { yields = true, incidental = true, doc = "How many fish a water is short of." })

local function count_fished(world: World, water: Entity): number
	local fished = world:get(water, Fished)
	return if fished then fished.count else 0
end

local Restock = pack.timer("Restock", { water = "entity" }, { yields = true }, function(world, due)
	local count = count_fished(world, due.water)
	if count > 1 then
		world:set(due.water, Fished, { count = count - 1 })
	else
		world:remove(due.water, Fished)
	end
end)

-- Each fish has a timer, and there is no system, so a full water costs nothing.
pack.on_change(Fished, function(world, change)
	local old = if change.old then change.old.count else 0
	if change.new and change.new.count > old then
		world:after(world:settings().restock_seconds, Restock, { water = change.entity })
	end
end)

local function conditions(world: World, water: Entity): { [string]: boolean }
	if not world:has_pack("climate") then
		return {}
	end
	-- It fails under a sky that has no weather.
	local has_sky, sky = pcall(function()
		return world:call("sky_over", { place = water })
	end)
	return if has_sky then { night = sky.is_night, rain = world:has_tag(sky.weather, "wet") } else {}
end

local waters = { Species = Species }

function waters.in_room(world: World, room: Entity): Entity?
	if world:has(room, Water) then
		return room
	end
	for _, thing in world:sources(room, "Position") do
		if world:has(thing, Water) then
			return thing
		end
	end
	return nil
end

-- The species of a water that would take this bait.
function waters.tempted(world: World, water: Entity, bait: Entity): { Entity }
	local tempted = {}
	for _, template in assert(world:get(water, Water)).species do
		local species = world:get(template, Species)
		if not species then
			continue
		end
		for _, kind in species.takes do
			if world:is_a(bait, kind) then
				table.insert(tempted, template)
				break
			end
		end
	end
	return tempted
end

-- Takes a fish out of the water's stock, and gives its template and its weight in ounces.
function waters.draw(world: World, water: Entity, bait: Entity): (Entity?, number)
	local count = count_fished(world, water)
	if count >= assert(world:get(water, Water)).stock then
		return nil, 0
	end
	local now = conditions(world, water)
	local total, drawn, ounces = 0, nil, 0
	for _, template in waters.tempted(world, water, bait) do
		local species = assert(world:get(template, Species))
		local chance = species.chance * (if now[species.likes] then 4 else 1)
		total += chance
		if math.random(total) <= chance then
			-- The cube makes a big one rare.
			drawn, ounces = template, math.round(math.lerp(species.least, species.most, math.random() ^ 3))
		end
	end
	if drawn then
		world:set(water, Fished, { count = count + 1 })
	end
	return drawn, ounces
end

return waters
