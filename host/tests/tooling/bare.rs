//! A game from `init --bare`.

use mudhost_testkit::Build;
use tempfile::TempDir;

use crate::{
    import::AREA,
    shell::{Shell, assert_says},
    stock::{UPGRADE, clone_of},
};

const STDLIB_DATA: &str = "packs/stdlib/data";

fn bare_game() -> (TempDir, Shell) {
    let (dir, game) = Shell::in_empty_folder();
    game.ok("mudhost init . --bare --no-build");
    (dir, game)
}

pub fn install(game: &Shell, pack: &str) {
    game.write(&mudhost_model::library_path(pack), Build::of(pack).library());
}

fn has_heronsford(game: &Shell) -> bool {
    game.run("grep -rqi heronsford packs/*/data README.md mudhost.toml").0
}

#[test]
fn it_has_one_room_to_which_new_and_imported_packs_are_joined() {
    let (_dir, game) = bare_game();
    assert_eq!(game.ok("ls manifests"), "home.toml\nstdlib.toml\n");
    assert!(!has_heronsford(&game) && !game.has("packs/stdlib/tests"));
    install(&game, "stdlib");
    game.ok("mudhost new signs --data");
    assert_says(&game.read("packs/signs/data/signs.toml"), "Position = \"home:start\"");
    assert_says(
        &game.ok("mudhost check --set game.language=de"),
        "home 1.0.0 (data only), 1 entity",
    );

    let printed = game.ok(&format!("mudhost import circle '{AREA}' --name mill --no-build"));
    assert_says(&printed, "type `mill` in home:start");
    assert_says(&printed, "without classic-rpg, dg-scripts, diku. `mudhost build`");
    ["classic-rpg", "diku", "dg-scripts"].iter().for_each(|pack| install(&game, pack));
    let checked = game.ok("mudhost check");
    assert!(checked.contains("mill 1.0.0") && !checked.contains("may both alter"), "{checked}");
    assert!(!has_heronsford(&game));

    game.ok("sed -i /starting_room/d mudhost.toml; mudhost new lost --data");
    let printed = game.ok(&format!("mudhost import circle '{AREA}' --name far"));
    assert_says(&printed, "Nothing leads there");
    assert!(!game.has("packs/far/data/gateway.toml"));
}

#[test]
fn an_upgrade_of_a_clone_renews_stdlib_and_keeps_it_bare() {
    let (_dir, older) = bare_game();
    older.ok(&format!(
        "mkdir old; tar xzf .mudhost/stock.tar.gz -C old
         echo '# old' | tee -a {{old/,}}{STDLIB_DATA}/slots.toml
         (cd old; tar czf ../.mudhost/stock.tar.gz $(find . -type f -printf '%P\\n')); rm -r old
         echo '# Mine.' >>packs/home/data/rooms.toml"
    ));
    older.commit();
    let (_dir, game) = clone_of(&older);
    game.ok("mudhost build no-such-pack || true");
    assert_says(&game.ok(UPGRADE), "slots.toml: updated\nThe stock files are");
    assert_eq!(
        game.ok("git diff --name-only -- ':!Cargo.lock'; git ls-files -o --exclude-standard"),
        format!(".mudhost/stock.tar.gz\n{STDLIB_DATA}/slots.toml\n")
    );
    game.ok("mudhost new mine");
    assert_says(&game.ok("cargo tree --offline --locked --depth 0"), "mine v0.1.0");
}

#[test]
fn a_stock_pack_is_added_with_what_it_needs() {
    let (_dir, game) = bare_game();
    let carried = game.read("Cargo.lock");
    game.ok("cargo tree --offline; mudhost new gods --data");
    assert_says(&game.fails(&format!("{UPGRADE} --add bnak")), "it has angling, auction, bank,");
    assert_says(&game.fails(&format!("{UPGRADE} --add gods")), "have its name: packs/gods");

    // It builds on the types of classic-rpg, but runs without it.
    assert_says(&game.ok(&format!("{UPGRADE} --add minds --add bank")), "classic-rpg: disabled");
    assert!(!game.read("manifests/bank.toml").contains("disabled") && !has_heronsford(&game));
    assert_says(&game.ok("cargo tree --offline --depth 0"), "bank v");
    for line in game.read("Cargo.lock").lines().filter(|line| line.starts_with("checksum")) {
        assert_says(&carried, line);
    }
    let added = game.files();
    game.ok(UPGRADE);
    assert_eq!(game.files(), added);

    game.ok(&format!("{UPGRADE} --add starter"));
    assert!(game.has("packs/marvels") && game.has(&format!("{STDLIB_DATA}/village.toml")));
}

#[test]
fn an_unpacked_archive_makes_one_and_adds_to_it_without_cargo() {
    let (_dir, shell) = Shell::in_empty_folder();
    shell.ok("mudhost init archive --no-build; cp $(command -v mudhost) archive/
         for pack in stdlib bank gods; do echo $pack >archive/packs/lib$pack.so; done");
    assert_says(&shell.ok("PATH= archive/mudhost init game --bare"), "./mudhost run");
    assert_eq!(shell.ok("cat game/packs/*.so"), "stdlib\n");
    shell.ok("PATH= archive/mudhost -C game upgrade --add bank; game/mudhost --version");
    assert_eq!(shell.ok("cat game/packs/*.so"), "bank\nstdlib\n");
}
