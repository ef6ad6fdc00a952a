//! What a pack in Luau gets from stdlib.

use mudhost_testkit::Game;

const MAIN: &str = r#"
for word, ty in { one = "carried_item", near = "nearby_thing", whom = "someone", any = "any_player" } do
	pack.command(`{word} <it>`, { args = { it = ty } }, function(world, call)
		world:tell(call.actor, world:call("name_of", { entity = call.it }))
	end)
end

pack.command("many <them>", { args = { them = "carried_items" } }, function(world, call)
	world:tell(call.actor, world:call("list_names", { things = call.them }))
end)

pack.command("hawk <item> to <buyer> for <coins>", {
	args = { item = "carried_item", buyer = "someone", coins = { min = 1 } },
}, function(world, call)
	world:call("pay", { from = call.buyer, to = call.actor, coins = call.coins })
	world:call("teleport", { entity = call.item, to = call.buyer })
	local price = world:message("stdlib:coins", { count = call.coins })
	local text = world:message("hawked", { price = price })
	world:call("act", { text = text, actor = call.actor, target = call.buyer, item = call.item })
end)

pack.command("windfall", function(world, call)
	local lamp = world:call("find", { actor = call.actor, words = "lantern", scope = "carried", sort = "any" })[1]
	world:call("spawn", { template = "stdlib:lantern", at = call.actor })
	world:call("pay", { to = call.actor, coins = 7 })
	world:call("tell_room", { at = lamp, text = "Thud.", except = call.actor })
	world:call("walk", { entity = call.actor, exit = "north" })
end)
"#;

#[test]
fn a_script_has_the_typed_arguments_and_the_everyday_functions() {
    let pack = (super::pack("").script("main.luau", MAIN))
        .messages("en/p.ftl", "hawked = {actor} [sell] {the-item} to {target} for { $price }.");
    let mut game = Game::setup().pack("stdlib").build(&pack).start();
    let (_, bob) = (game.join("Ann"), game.join("Bob"));
    game.check(
        "
        Ann> one lamp
        a brass lantern
        Ann> one bucket
        You aren't carrying that.
        Ann> near bucket
        a wooden bucket
        Ann> whom bob
        Bob
        ",
    );
    assert!(game.run(bob, "whom well").contains("well"));
    assert_ne!(game.run(bob, "whom well"), "an old well");
    assert!(game.run(bob, "windfall").contains("The Patient Heron"));
    assert_eq!(game.run(bob, "many all"), "two brass lanterns");
    assert_eq!(game.run(bob, "any ann"), "Ann");
    game.run(bob, "south");
    game.check(
        "
        Ann> hawk lamp to bob for 5
        You sell the brass lantern to Bob for 5 coins.
        Bob| Ann sells the brass lantern to you for 5 coins.
        ",
    );
}
