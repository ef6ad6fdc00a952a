--!strict
-- `reel`: from the strike to the bank.

local catches = require("./catches")
local lines = require("./lines")

-- A fish must be played once for each of these in its weight.
local OUNCES_PER_RUN = 32
local MOST_RUNS = 5

local function move_meant(world: World, typed: string): string?
	local word = typed:match("%S+")
	for _, move in { "reel", "slack" } do
		if word and world:means(word, `input-{move}`) then
			return move
		end
	end
	return nil
end

-- The line keeps count, so that a fight that is interrupted can go on.
local function play(world: World, angler: Entity, line: Entity)
	local state = lines.read(world, line)
	while state.runs > 0 do
		local is_running = math.random(2) == 1
		world:tell(angler, world:message(if is_running then "runs" else "rests", { which = math.random(3) }))
		local typed = ask(angler, world:message("fight-prompt"))
		local move = move_meant(world, typed)
		-- The answer may be meant for the game, such as `flee`, whatever has become of the line.
		if not move then
			if world:exists(line) then
				world:tell(angler, world:message("fight-paused"))
			end
			world:perform(angler, typed)
			return
		end
		if not lines.check(world, angler, line) then
			return
		elseif is_running ~= (move == "slack") then
			world:destroy(state.bait)
			lines.reel_in(world, angler, if is_running then "fight-snapped" else "fight-thrown")
			return
		end
		state.runs -= 1
		world:set(line, lines.Line, { runs = state.runs })
	end
	world:destroy(state.bait)
	lines.reel_in(world, angler)
	catches.land(world, angler, assert(state.species), state.ounces)
end

pack.command("reel", { yields = true }, function(world, call)
	local angler = call.actor
	local line = lines.of(world, angler) or refuse(world:message("reel-no-line"))
	local state = lines.check(world, angler, line)
	if not state then
		return
	elseif state.stage == "waiting" then
		lines.reel_in(world, angler, "too-soon")
		return
	elseif state.stage == "biting" then
		local runs = math.min(state.ounces // OUNCES_PER_RUN, MOST_RUNS)
		world:set(line, lines.Line, { stage = "hooked", runs = runs })
		if runs > 0 then
			world:call("act", { text = world:message("hooked"), actor = angler })
		end
	end
	play(world, angler, line)
end)
