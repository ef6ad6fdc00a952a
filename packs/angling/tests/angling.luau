--!strict

-- Ann stands on the jetty with a rod and ten worms. Only trout of this weight live there.
local function angler(game: Game, ounces: number): Entity
	game:world(function(world)
		world:set("jetty", "Water", { species = { "trout" }, stock = 3 })
		world:set("trout", "Species", { least = ounces, most = ounces })
	end)
	local ann = game:join("Ann")
	for _, line in { "south", "down", "get rod", "get all from tub" } do
		game:run(ann, line)
	end
	return ann
end

-- Casts, and gives all that Ann reads until a fish bites or she gives up.
local function cast(game: Game, ann: Entity, line: string?): string
	local text = game:run(ann, line or "fish")
	for _ = 1, 13 do
		game:pass(1)
		text ..= game:read(ann)
		if text:find("goes under") or text:find("Nothing is biting") then
			return text
		end
	end
	error(`nothing came of the cast: {text}`)
end

local function count(game: Game, ann: Entity, template: string): number
	return game:world(function(world)
		return #world:call("belongings", { entity = ann, item = template })
	end)
end

local function is_pulling(text: string): boolean
	return (text:find("It runs") or text:find("It dives") or text:find("It leaps")) ~= nil
end

test("a fish is caught, weighed, sold and eaten", function(game: Game)
	local ann = angler(game, 20)
	expect_in(cast(game, ann), "You cast a line, baited with a worm.")
	game:check([[
		Ann> reel
		You land a trout of 1 lb 4 oz.
		You have set a record!
		Ann> give trout to nan
		You give a trout to Nan Gudgeon.
		Nan Gudgeon pays you 4 coins for the trout.
		Ann> give rod to nan
		Nan Gudgeon has no use for the fishing rod now.
	]])
	expect_in(game:run(ann, "inventory"), "You have 4 coins.")

	cast(game, ann)
	expect(game:run(ann, "reel"), "You land a trout of 1 lb 4 oz.")
	expect_in(game:run(ann, "look trout"), "It weighs 1 lb 4 oz.")
	expect(game:run(ann, "eat trout"), "You eat a trout, raw.")
	expect_in(game:run(ann, "look slate"), "a trout of 1 lb 4 oz, by Ann")
	expect(count(game, ann, "trout"), 0)
	expect(count(game, ann, "worm"), 8)
end)

test("a cast needs water, a rod and the right bait", function(game: Game)
	game:join("Bob")
	game:check([[
		Bob> records
		Nobody has caught anything yet.
		Bob> reel
		You have no line in the water.
		Bob> fish
		There is nowhere to fish here.
	]])
	local ann = angler(game, 20)
	expect(game:run(ann, "fish with lantern"), "Nothing here would bite on a brass lantern.")
	game:run(ann, "drop all.worm")
	expect_in(game:run(ann, "fish"), "You need bait")
	game:run(ann, "drop rod")
	expect_in(game:run(ann, "fish"), "You need a fishing rod")
end)

test("a strike must be in time", function(game: Game)
	local ann = angler(game, 20)
	game:run(ann, "fish")
	expect_in(game:run(ann, "fish"), "Your line is in the water.")
	expect(game:run(ann, "reel"), "You reel in. The bait is untouched.")
	game:pass(20)
	expect(game:read(ann), "")

	cast(game, ann)
	game:pass(5)
	expect(game:read(ann), "The float bobs up again. Your bait is gone.")
	expect(game:run(ann, "reel"), "You have no line in the water.")
	expect(count(game, ann, "worm"), 9)
end)

test("a heavy fish is played, through a restart and other commands", function(game: Game)
	local ann = angler(game, 96)
	cast(game, ann)
	expect_in(game:run(ann, "reel"), "Your rod bends double!")
	expect_in(game:run(ann, "say Help!"), 'You say, "Help!"')
	game:pass(20)
	local text = game:run(ann, "reel")
	for _ = 1, 3 do
		expect(game:prompt(ann), "Reel, or slack? ")
		game:restart()
		text = game:run(ann, if is_pulling(text) then "slack" else "REEL in")
	end
	expect_in(text, "You land a trout of 6 lb 0 oz.")

	cast(game, ann)
	expect_in(game:run(ann, if is_pulling(game:run(ann, "reel")) then "reel" else "slack"), "pulling.")
	expect(count(game, ann, "trout"), 1)
	expect(count(game, ann, "worm"), 8)
end)

test("an angler who leaves off loses nothing", function(game: Game)
	local ann = angler(game, 96)
	game:run(ann, "fish")
	expect_in(game:run(ann, "up"), "You reel in your line as you go.")
	game:run(ann, "down")

	cast(game, ann)
	game:run(ann, "drop rod")
	game:pass(5)
	expect_in(game:read(ann), "you give up the cast")
	game:run(ann, "get rod")

	cast(game, ann)
	game:run(ann, "reel")
	game:run(ann, "quit")
	game:pass(20)
	expect(count(game, ann, "worm"), 10)
	expect(count(game, ann, "rod"), 1)
	expect(#game:world(function(world)
		return world:query("Line")
	end), 0)
end)

test("a client sees the float, and a lost link leaves no line in the water", function(game: Game)
	local ann = angler(game, 20)
	cast(game, ann)
	expect(game:view(ann, "fishing.float").name, "It has gone under!")
	game:drop_link(ann)
	game:pass(20)
	expect(game:world(function(world)
		return world:query("Line")
	end), {})
end)

test("a water is fished out, and fills again", function(game: Game)
	local ann = angler(game, 20)
	for _ = 1, 3 do
		cast(game, ann)
		game:run(ann, "reel")
	end
	expect_in(cast(game, ann), "This water needs a rest.")
	expect(count(game, ann, "worm"), 7)
	game:pass(300)
	expect(game:world(function(world)
		return world:has("jetty", "Fished")
	end), false)
	expect_in(cast(game, ann), "goes under")
end)

test("a small fish is bait, and a catch that is too much to carry is put down", function(game: Game)
	local ann = angler(game, 20)
	game:world(function(world)
		world:set("jetty", "Water", { species = { "pike", "trout" } })
		world:set("pike", "Species", { least = 30, most = 30 })
		world:set(ann, "Inventory", { capacity = 5 })
		world:call("spawn", { template = "minnow", at = ann })
	end)
	cast(game, ann, "fish with minnow")
	expect_in(game:run(ann, "reel"), "You land a pike of 1 lb 14 oz.\nYou can't carry it")
	expect_in(game:run(ann, "look"), "A pike is here.")
	expect(count(game, ann, "minnow"), 0)
end)
