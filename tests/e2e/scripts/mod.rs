//! A pack of scripts is a pack like any other.

mod moving;
mod replaying;
mod saving;

use crate::rig::{Player, Server, assert_has, wait_until};

const MANIFEST: &str = "manifests/pond.toml";
const MAIN: &str = "packs/pond/scripts/main.luau";

/// `fish` waits for a minute, so it goes on only when a test calls [`pass_a_minute`].
fn pond(mark: &str) -> String {
    format!(
        r#"pack.command("mark", {{}}, function(world, call) world:tell(call.actor, "{mark}") end)
pack.component("Catch", {{ count = 0 }})
pack.event("Cast", {{ angler = "entity" }})
pack.on("Cast", {{ name = "tally" }}, function(world, cast)
	local catch = world:get(cast.angler, "Catch") or {{ count = 0 }}
	world:set(cast.angler, "Catch", {{ count = catch.count + 1 }})
end)
pack.command("fish", {{}}, function(world, call)
	world:emit("Cast", {{ angler = call.actor }})
	world:tell(call.actor, "Cast.")
	wait(60)
	world:tell(call.actor, "A {mark} bites.")
end)
"#
    )
}

fn game(script: &str) -> Server {
    let server = Server::new().set("game.tick_rate", "1");
    server.write(MANIFEST, "name = 'pond'\nversion = '1.0.0'\n");
    server.write(MAIN, script);
    server
}

#[track_caller]
fn wait_for_mark(player: &mut Player, mark: &str) {
    wait_until(&format!("the build {mark}"), || player.ask("mark") == mark);
}

fn pass_a_minute(server: &Server) {
    server.ctl("@tick step 61");
}

#[track_caller]
fn verify(server: &Server) {
    assert_has(&server.run(&["replay", "--verify"]).succeeds(), "The same state and output");
}
