--!strict
-- A fish on the bank: its weight, its price, and the records.

local waters = require("./waters")

-- There is one for each species, under its key.
local Record = pack.document("Record", {
	species = "entity",
	angler = "entity",
	ounces = "whole number",
}, { yields = true })

local function weight_text(world: World, ounces: number): string
	return world:message("weight", { pounds = ounces // 16, ounces = ounces % 16 })
end

local function records_text(world: World): string
	local rows = {}
	for _, key in world:document_keys(Record) do
		local record = assert(world:document(Record, key))
		if world:exists(record.species) then
			local angler = if world:exists(record.angler)
				then world:call("name_of", { entity = record.angler })
				else world:message("records-nobody")
			table.insert(rows, world:message("records-row", {
				fish = world:call("name_of", { entity = record.species }),
				weight = weight_text(world, record.ounces),
				angler = angler,
			}))
		end
	end
	return table.concat({ world:message("records", { count = #rows }), table.unpack(rows) }, "\n  ")
end

local catches = {}

function catches.land(world: World, angler: Entity, species: Entity, ounces: number)
	local fish = world:call("spawn", { template = species, at = world:call("room_of", { entity = angler }) })
	local pounds = ounces / 16
	local value = math.ceil(pounds * assert(world:get(species, waters.Species)).price)
	world:set(fish, "Item", { weight = pounds, value = value })
	local text = world:message("landed", { weight = weight_text(world, ounces) })
	world:call("act", { text = text, actor = angler, item = fish })
	local can_carry = pcall(function()
		return world:call("can_carry", { entity = angler, item = fish })
	end)
	if can_carry then
		world:call("deliver", { item = fish, to = angler })
	else
		world:tell(angler, world:message("landed-hands-full"))
	end

	local key = world:key(species) or tostring(species)
	local record = world:document(Record, key)
	if not record or ounces > record.ounces then
		world:set_document(Record, key, { species = species, angler = angler, ounces = ounces })
		world:call("act", { text = style("bold", world:message("record-set")), actor = angler })
	end
end

pack.command("records", { yields = true }, function(world, call)
	world:tell(call.actor, records_text(world))
end)

pack.on("LookedAt", { priority = "low" }, function(world, look: LookedAt)
	local item = world:get(look.thing, "Item")
	if world:has_tag(look.thing, "fishing-records") then
		table.insert(look.extra, records_text(world))
	elseif item and world:has(look.thing, waters.Species) then
		local weight = weight_text(world, math.round(item.weight * 16))
		table.insert(look.extra, world:message("weighs", { weight = weight }))
	end
end)

pack.node("buy_catch", { buyer = "entity", seller = "entity", item = "entity" }, {
	yields = true,
	doc = "Pays the seller what a catch is worth, and destroys it. Fails for anything else.",
}, function(world, sale)
	local item = world:get(sale.item, "Item") or refuse()
	if item.value == 0 or not world:has(sale.item, waters.Species) then
		refuse()
	end
	local price = world:message("stdlib:coins", { count = item.value })
	local text = world:message("sold", { price = price })
	world:call("act", { text = text, actor = sale.buyer, target = sale.seller, item = sale.item })
	world:call("pay", { to = sale.seller, coins = item.value })
	world:destroy(sale.item)
end)

return catches
