use mudhost_testkit::Build;

use crate::{
    server::{Server, wait_for},
    shell::{Shell, assert_says},
};

#[test]
fn a_name_that_cannot_work_is_explained_and_leaves_nothing() {
    let (_dir, game) = Shell::in_new_game();
    Build::of("stdlib").install(&game.dir);
    game.write("packs/libbare_one.so", "");
    for (name, answer) in [
        ("My_Pack", "try `my-pack`"),
        ("../up", "starting with a letter"),
        ("''", "starting with a letter"),
        ("host", "mudhost uses that name"),
        ("match", "Rust keeps that word"),
        ("test", "Rust keeps that word"),
        ("serde-json", "depends on a crate of that name"),
        ("shop-types", "holds the types of the pack"),
        ("hello", "packs/hello already exists"),
        ("bare-one --data", "packs/libbare_one.so already exists"),
        ("help", "a command of the host"),
        ("n", "a command of stdlib"),
    ] {
        assert_says(&game.fails(&format!("mudhost new {name}")), answer);
    }
    game.write("Cargo.toml", "[workspace");
    assert_says(&game.fails("mudhost new fine"), "cannot read Cargo.toml");
    game.ok("rm Cargo.toml");
    assert_says(&game.fails("mudhost new fine"), "mudhost init DIR");
}

#[test]
fn a_new_crate_joins_the_workspace_as_the_owner_laid_it_out() {
    let (_dir, game) = Shell::in_new_game();
    game.edit("Cargo.toml", "members = [", "# Mine.\nmembers = [");
    let before = game.read("Cargo.toml");
    game.ok("mudhost new two-words");
    assert_eq!(game.read("Cargo.toml").replace("    \"packs/two-words\",\n", ""), before);
    assert_says(&game.ok("cargo tree --locked --offline --depth 0"), "two-words v0.1.0");
}

#[test]
fn a_data_pack_goes_live_without_a_build() {
    let (_dir, game) = Shell::in_empty_folder();
    Build::of("stdlib").install(&game.dir);
    let server = Server::start(&game, "mudhost run");
    game.ok("mudhost new signs --data");
    wait_for("the pack", || {
        server.status().packs.iter().any(|pack| pack.name == "signs" && pack.state == "active")
    });
    assert_says(&game.ok("mudhost check"), "signs 0.1.0 (data only), 1 entity");
}

#[test]
fn a_data_pack_needs_no_stock_pack() {
    let (_dir, game) = Shell::in_empty_folder();
    game.ok("mudhost new signs --data");
    assert_says(&game.ok("mudhost check"), "signs 0.1.0 (data only), 0 entities");
}
