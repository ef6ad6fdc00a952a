--!strict
-- The {{name}} pack. Change it, save it, and type `{{name}}` again.

-- State lives in components, which the host saves and keeps through every swap.
local Counter = pack.component("Counter", { uses = 0 })

pack.command("{{name}}", { help = "Greets you, and counts how often." }, function(world, call)
	local counter = world:get(call.actor, Counter)
	local uses = if counter then counter.uses + 1 else 1
	world:set(call.actor, Counter, { uses = uses })
	world:tell(call.actor, `Hello from {{name}}. Uses: {uses}.`)
end)
