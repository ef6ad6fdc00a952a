--!strict

test("the command counts its uses", function(game)
	local ann = game:join("Ann")
	expect_in(game:run(ann, "{{name}}"), "Uses: 1.")
	expect_in(game:run(ann, "{{name}}"), "Uses: 2.")
end)
