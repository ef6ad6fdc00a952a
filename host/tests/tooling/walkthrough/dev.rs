//! `mudhost dev`, in the game that the tutorial leaves.

use std::{fs, time::Instant};

use crate::{
    server::{Server, wait_for},
    shell::{Shell, assert_says},
};

const CODE: &str = "packs/candle/src/lib.rs";

pub fn check(game: &Shell) {
    println!("== mudhost dev");
    game.ok("echo swordfish | mudhost account create Root --role admin --password-stdin");
    let mut server = Server::start(game, "mudhost dev");
    wait_for("the first build", || server.log().contains("Built"));
    let log = server.log();
    let (opening, after) = log.split_once("is running").unwrap();
    assert!(!opening.contains("Finished") && !log.contains("Compiling"), "after a build:\n{log}");
    assert_says(after, "Built nothing new");
    assert_says(&game.fails("mudhost dev"), "already runs");
    let mut admin = server.connect();
    admin.send("connect Root swordfish");
    admin.read_until(|_| true);

    let mut reply = "has already lit it".to_string();
    for save in 1..=5 {
        let (new, start) = (format!("lit it, says save {save}"), Instant::now());
        game.edit(CODE, &reply, &new);
        admin.read_until(|heard| heard.contains("candle"));
        println!("From save to live: {:.2} s", start.elapsed().as_secs_f32());
        admin.send("kindle");
        admin.read_until(|heard| heard.contains(&new));
        reply = new;
    }

    game.edit(CODE, "fn burn(", "fn burnt(");
    admin.read_until(|heard| heard.contains(&format!("{CODE}:")));
    assert_says(&server.log(), "error[E0425]");
    admin.send("kindle");
    admin.read_until(|heard| heard.contains(&reply));
    game.edit(CODE, "fn burnt(", "fn burn(");
    admin.read_until(|heard| heard.contains("build again"));

    game.ok("mudhost new latecomer");
    wait_for("the new crate", || game.run("mudhost ctl latecomer").0);

    let world_host = server.status().world_pid.to_string();
    game.write("packs/latecomer/build.rs", ENDLESS_BUILD);
    interrupt_a_build(game, &mut server);
    assert!(!is_alive(&world_host));
    println!("Ctrl-C during the first build");
    // With every pack built, the game opens although this build never ends.
    interrupt_a_build(game, &mut Server::start(game, "mudhost dev"));
    game.ok("mv packs/liblatecomer.so aside");
    let mut unopened = Server::spawn(game, "mudhost dev");
    interrupt_a_build(game, &mut unopened);
    assert!(!unopened.log().contains("is running"));

    game.ok("rm packs/latecomer/build.rs; mv aside packs/liblatecomer.so");
    let _server = Server::start(game, "mudhost run");
    assert_says(&game.ok("mudhost build"), "candle: live");
    assert_says(&game.ok("mudhost ctl latecomer"), "Uses: 2.");
}

/// Notes its own process and cargo's, and then outlasts the test's patience.
const ENDLESS_BUILD: &str = r#"fn main() {
    let ids = format!("{} {}\n", std::process::id(), std::os::unix::process::parent_id());
    std::fs::write("../../building", ids).unwrap();
    std::thread::sleep(std::time::Duration::from_secs(600));
}"#;

fn interrupt_a_build(game: &Shell, server: &mut Server) {
    wait_for("the build", || game.has("building") && game.read("building").ends_with('\n'));
    assert!(server.interrupt());
    let ids = game.ok("cat building; rm building");
    wait_for("the build to end", || !ids.split_whitespace().any(is_alive));
}

fn is_alive(id: &str) -> bool {
    fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}
