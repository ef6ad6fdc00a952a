//! `init` and `upgrade`.

use tempfile::TempDir;

use crate::{
    bare::install,
    shell::{Shell, assert_says},
};

const HELLO: &str = "packs/hello/src/lib.rs";
const API: &str = ".mudhost/pack-api/src/lib.rs";
const AS_1_0: &str = r#"sed -i 's/^version = .*/version = "1.0.0"/' .mudhost/Cargo.toml"#;
pub const UPGRADE: &str = "mudhost upgrade --no-build";

/// A game from an earlier mudhost, whose stock differed from this one's as `script` makes it.
fn older_game(script: &str) -> (TempDir, Shell) {
    let (dir, game) = Shell::in_new_game();
    game.ok(&format!(
        "rm .mudhost/{{stock.tar.gz,supplied*,.gitignore}} docs/.gitignore\n{script}\nfiles=$(find . -type f -printf '%P\\n')
         tar czf .mudhost/stock.tar.gz $files"
    ));
    (dir, game)
}

/// A script that takes a pack out of a game.
fn without(pack: &str) -> String {
    format!("rm -r packs/{pack} manifests/{pack}.toml; sed -i '/^ *\"packs.{pack}/d' Cargo.toml")
}

pub fn clone_of(game: &Shell) -> (TempDir, Shell) {
    let (dir, clone) = Shell::in_empty_folder();
    clone.ok(&format!("git clone -q {} .", game.dir.display()));
    (dir, clone)
}

#[test]
fn a_repository_tracks_only_the_game_and_a_clone_is_given_the_rest() {
    let (_dir, game) = Shell::in_new_game();
    game.ok("echo mine >docs/lore.md; cargo tree --offline");
    game.commit();
    assert_eq!(
        game.ok("git ls-files .mudhost docs"),
        ".mudhost/LICENSE-APACHE\n.mudhost/LICENSE-MIT\n.mudhost/stock.tar.gz\ndocs/lore.md\n"
    );
    let (_dir, clone) = clone_of(&game);
    // It fails before anything is compiled.
    let supply = "mudhost build no-such-pack || true";
    assert_says(&clone.ok(supply), "Wrote the API");
    clone.ok("cargo tree --offline --locked");
    clone.ok(&format!("diff -r -x .git . {}", game.dir.display()));
    assert_eq!(clone.ok("git status --porcelain"), "");
    assert!(!clone.ok(supply).contains("Wrote the API"));

    // An edit to what mudhost supplies becomes part of the game.
    clone.ok(&format!("echo '// Mine.' >>{API}; {UPGRADE}"));
    assert_eq!(
        clone.ok("git status --porcelain -uall"),
        format!(" M .mudhost/stock.tar.gz\n?? {API}\n")
    );
}

#[test]
fn a_game_of_1_0_stops_tracking_what_its_owner_has_not_edited() {
    let (_dir, game) = older_game(&format!("{AS_1_0}; echo '// old' >>{API}"));
    game.ok(&format!(
        "sed -i '1i // Mine.' {API}; echo '// Mine.' >.mudhost/pack-api/src/mine.rs
         echo Mine. >>docs/packs.md; rm docs/fuzzing.md"
    ));
    game.commit();
    let (_dir, friend) = clone_of(&game);
    assert!(!game.run("mudhost build no-such-pack").1.contains("Wrote the API"));
    assert_says(&game.ok(UPGRADE), "git: stopped tracking");
    game.commit();
    assert_eq!(
        game.ok("git ls-files .mudhost docs | grep -v LICENSE"),
        format!("{API}\n.mudhost/pack-api/src/mine.rs\n.mudhost/stock.tar.gz\ndocs/packs.md\n")
    );
    assert!(game.read(API).starts_with("// Mine.") && !game.read(API).contains("// old"));

    friend.ok("git pull -q --ff-only; mudhost build no-such-pack || true");
    friend.ok(&format!("diff -r -x .git . {}", game.dir.display()));
    assert!(!friend.has("docs/fuzzing.md") && friend.read("docs/packs.md").ends_with("Mine.\n"));
}

#[test]
fn a_pulled_upgrade_renews_the_supplied_files_that_are_unedited() {
    let (_dir, game) = Shell::in_new_game();
    game.ok(&format!(
        "echo old | tee {API} docs/gone.md docs/packs.md .mudhost/supplied-for
         tar czf .mudhost/supplied.tar.gz {API} docs/gone.md docs/packs.md
         echo mine >docs/packs.md; mudhost new mine"
    ));
    assert!(game.read(API).starts_with("//!") && !game.has("docs/gone.md"));
    assert_eq!(game.read("docs/packs.md"), "mine\n");
}

#[test]
fn init_overwrites_nothing() {
    let (_dir, shell) = Shell::in_empty_folder();
    shell.write("mine/notes", "");
    assert_says(&shell.fails("mudhost init mine"), "mine is not empty");
    assert_says(&shell.fails("mudhost init mine/notes"), "cannot make a game in mine/notes");
}

#[test]
fn init_without_cargo_says_so() {
    let (_dir, shell) = Shell::in_empty_folder();
    assert_says(&shell.fails("m=$(command -v mudhost); PATH= $m init game"), "rustup.rs");
}

#[test]
fn a_game_resolves_to_the_versions_in_the_hosts_lock_file() {
    let (_dir, game) = Shell::in_new_game();
    let carried = game.read("Cargo.lock");
    game.ok("cargo tree --offline");
    for line in game.read("Cargo.lock").lines().filter(|line| line.starts_with("checksum")) {
        assert_says(&carried, line);
    }
}

#[test]
fn upgrade_brings_the_new_stock_and_keeps_the_owners_work() {
    let (_dir, game) = older_game(&format!(
        "sed -i 's/Hello from/Howdy from/' {HELLO}
         echo old >docs/gone.md; echo old >docs/edited.md; rm docs/tutorial.md
         echo '// old' >>.mudhost/pack-api/src/lib.rs
         sed -i '/packs.stdlib.types\",$/d' Cargo.toml
         echo '# old' >>Cargo.lock"
    ));
    game.ok(&format!("mudhost new mine; sed -i '1i // Mine.' {HELLO}; echo mine >docs/edited.md"));
    game.write("state/world.db", "the world");
    let report = game.ok(UPGRADE);

    assert_says(&report, "docs/edited.md: gone from the stock, but kept");
    assert_says(&report, "Cargo.lock: merged");
    assert!(game.read(HELLO).starts_with("// Mine.") && game.read(HELLO).contains("Hello from"));
    assert!(game.has("docs/tutorial.md") && !game.has("docs/gone.md"));
    assert!(!game.read(".mudhost/pack-api/src/lib.rs").contains("// old"));
    assert_says(&game.read("Cargo.toml"), "\"packs/stdlib/types\",\n");
    assert_says(&game.ok("cargo tree --offline --depth 0"), "mine v0.1.0");
    assert_eq!(game.ok("ls state; cat state/*"), "world.db\nthe world");

    let upgraded = game.files();
    game.ok(UPGRADE);
    assert_eq!(game.files(), upgraded);
}

#[test]
fn upgrade_brings_the_packs_messages_and_leaves_the_owners() {
    let (_dir, fresh) = Shell::in_new_game();
    let reworded = "echo 'gone = Gone.' >>packs/stdlib/locales/en/start.ftl";
    for older in [&format!("{AS_1_0}; rm -r packs/*/locales"), reworded] {
        let (_dir, game) = older_game(older);
        game.write("locales/en/stdlib.ftl", "start-no-room = Mine.\n");
        assert_says(&game.ok(UPGRADE), "packs/stdlib/locales/en/start.ftl: ");
        game.ok(&format!("diff -r packs {}/packs", fresh.dir.display()));
        assert_eq!(game.ok("grep -r . locales"), "locales/en/stdlib.ftl:start-no-room = Mine.\n");
    }
}

#[test]
fn a_conflict_leaves_the_owners_file_and_waits_to_be_settled() {
    let (_dir, game) = older_game(&format!("sed -i 's/Hello from/Howdy from/' {HELLO}"));
    game.edit(HELLO, "Howdy", "Ahoy");
    let own = game.read(HELLO);
    let (ok, report) = game.run(UPGRADE);
    assert!(!ok);
    assert_says(&report, &format!("{HELLO}: CONFLICT"));
    assert_says(&report, "and run this again");
    let both = game.read(&format!("{HELLO}.conflict"));
    assert!(both.contains("Ahoy from") && both.contains("Hello from"));

    assert_says(&game.fails(UPGRADE), "is left from the last upgrade");
    assert_says(&game.ok(&format!("rm {HELLO}.conflict; {UPGRADE}")), "`mudhost build`");
    assert_eq!(game.read(HELLO), own);
}

#[test]
fn a_deleted_stock_pack_stays_deleted() {
    let (_dir, game) = older_game("rm -r packs/hello/tests");
    game.ok(&without("hello"));
    game.ok(UPGRADE);
    assert!(!game.has("packs/hello") && !game.read("Cargo.toml").contains("packs/hello"));

    game.ok(&format!("{UPGRADE} --add hello"));
    assert!(game.has(HELLO) && !game.read("manifests/hello.toml").contains("disabled"));
    assert_says(&game.read("Cargo.toml"), "packs/hello");
}

#[test]
fn a_new_stock_pack_keeps_out_of_the_owners_pack_of_its_name() {
    let (_dir, game) = older_game(&without("hello"));
    game.ok("mudhost new hello --data");
    assert_says(&game.ok(UPGRADE), "left out because yours has its name");
    assert_eq!(game.ok("ls packs/hello"), "data\n");
    assert!(!game.read("Cargo.toml").contains("packs/hello"));
}

#[test]
fn a_new_stock_pack_is_disabled_until_its_owner_turns_it_on() {
    const MANIFEST: &str = "manifests/hello.toml";
    let (_dir, game) = older_game(&without("hello"));
    game.ok("echo '# Mine.' >>mudhost.toml; cp .mudhost/stock.tar.gz old-stock");
    let config = game.read("mudhost.toml");
    let how = "disabled; delete the line `disabled = true` from manifests/hello.toml";
    assert_says(&game.ok(UPGRADE), &format!("hello: {how}"));
    assert_eq!(game.read("mudhost.toml"), config);
    assert_says(&game.read("Cargo.toml"), "packs/hello");
    let (_, checked) = game.run("rm mudhost.toml; MUDHOST_PACKS__DISABLED=gods mudhost check");
    assert_says(&checked, &format!("hello is {how}"));

    // As if it had been cut short after the manifest.
    let again = format!("cp old-stock .mudhost/stock.tar.gz; rm -r packs/hello; {UPGRADE}");
    assert_says(&game.ok(&again), how);
    game.ok(&format!("sed -i '/^disabled = true/d' {MANIFEST}"));
    for script in [&again, UPGRADE] {
        assert!(!game.ok(script).contains("disabled") && !game.read(MANIFEST).contains("disabled"));
        assert!(game.has(HELLO));
    }
}

#[test]
fn a_new_stock_pack_waits_for_a_deleted_one_that_it_needs() {
    let (_dir, game) = older_game(&without("gods"));
    game.ok("mv packs/classic-rpg away");
    assert_says(
        &game.ok(UPGRADE),
        "gods: a new stock pack, left out because it needs the stock's classic-rpg",
    );
    assert!(!game.has("packs/gods") && !game.read("Cargo.toml").contains("packs/gods"));
    assert_says(&game.ok(&format!("mv away packs/classic-rpg; {UPGRADE}")), "gods: disabled");
    assert_says(&game.read("Cargo.toml"), "packs/gods");
}

#[test]
fn a_stock_pack_of_scripts_comes_disabled_and_runs_in_a_game_that_has_deleted_heronsford() {
    let (_dir, game) = older_game(&without("angling"));
    game.ok("rm packs/stdlib/data/{village,items}.toml");
    let printed = game.ok(UPGRADE);
    assert_says(&printed, "angling: disabled");
    assert_says(&printed, "angling/data/heronsford.toml: left out");
    assert!(!game.read("Cargo.toml").contains("angling"));

    game.ok(&format!("{UPGRADE}; sed -i '/^disabled = true/d' manifests/angling.toml"));
    game.ok(
        "find manifests packs -mindepth 1 -maxdepth 1 | grep -Ev 'stdlib|angling' | xargs rm -r",
    );
    install(&game, "stdlib");
    assert_says(&game.ok("mudhost check"), "angling 1.0.0 (build ");
}

#[test]
fn the_tests_of_the_stock_pack_of_scripts_pass_in_a_new_game() {
    let (_dir, game) = Shell::in_new_game();
    install(&game, "stdlib");
    assert_says(&game.ok("mudhost test angling"), "a strike must be in time ... ok");
}

#[test]
fn upgrade_needs_a_game_that_is_not_newer() {
    let (_dir, empty) = Shell::in_empty_folder();
    assert_says(&empty.fails(UPGRADE), "a game that `mudhost init` made");
    let (_dir, game) =
        older_game("sed -i 's/^version = .*/version = \"99.0.0\"/' .mudhost/Cargo.toml");
    assert_says(&game.fails(UPGRADE), "install a newer one");
    assert_says(&game.fails("mudhost build"), "install a newer one");
}

#[test]
fn an_unpacked_archive_brings_its_binary_and_the_libraries_whose_code_is_unedited() {
    let (_dir, game) = older_game(&without("ping-pong"));
    game.ok("mudhost init new --no-build; cp $(command -v mudhost) new/
         for pack in $(ls new/packs | tr - _); do
             echo old >packs/lib$pack.so; echo new >new/packs/lib$pack.so
         done
         echo old >mudhost; chmod +x mudhost; rm packs/lib{gods,ping_pong}.so");
    game.edit(HELLO, "Hello from", "Ahoy from");
    assert_says(&game.ok("new/mudhost upgrade --no-build"), "packs/libhello.so: kept");
    assert_eq!(game.ok("cat packs/lib{hello,stdlib,ping_pong}.so"), "old\nnew\nnew\n");
    assert!(!game.has("packs/libgods.so"));
    assert_says(&game.ok("./mudhost --version"), "mudhost");
}
