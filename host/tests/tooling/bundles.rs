//! `mudhost pack`.

use mudhost_testkit::{Build, Source};
use tempfile::TempDir;

use crate::{
    server::Server,
    shell::{Shell, assert_says},
};

const SIGNS: &str = "packs/signs/data/signs.toml";

/// An author's game with `hello.mudpack` and `signs.mudpack`, which needs stdlib, and an
/// owner's empty game in which `$FROM` is the author's.
fn author_and_owner() -> ([TempDir; 2], Shell, Shell) {
    let ((one, author), (other, mut owner)) = (Shell::in_empty_folder(), Shell::in_empty_folder());
    ["hello", "stdlib"].iter().for_each(|name| Build::of(name).install(&author.dir));
    author.ok("mudhost new signs --data");
    author.write("packs/signs/assets/art/sign.txt", "art");
    author.ok("for name in hello signs; do mudhost pack bundle $name -o $name.mudpack; done");
    owner.ok("mkdir packs manifests");
    owner.env.insert("FROM", author.dir.display().to_string());
    ([one, other], author, owner)
}

#[test]
fn add_goes_live_and_remove_undoes_it() {
    let (_dirs, _, owner) = author_and_owner();
    let _server = Server::start(&owner, "mudhost run");
    let before = owner.files();
    for _ in 0..2 {
        assert_says(&owner.ok("mudhost pack add $FROM/hello.mudpack"), ": live");
        assert_says(&owner.ok("mudhost ctl hello"), "Hello from the hello pack.");
        owner.ok("mudhost pack remove hello");
        assert_says(&owner.fails("mudhost ctl hello"), "There is no command");
        assert_eq!(owner.files(), before);
    }
}

#[test]
fn dependencies_hold_in_both_directions() {
    let (_dirs, author, owner) = author_and_owner();
    assert_says(&owner.fails("mudhost pack add $FROM/signs.mudpack"), "it needs stdlib ^1");
    author.ok("mudhost pack bundle stdlib -o stdlib.mudpack");
    owner.ok("mudhost pack add $FROM/stdlib.mudpack; mudhost pack add $FROM/signs.mudpack");
    assert_eq!(owner.read("packs/signs/assets/art/sign.txt"), "art");
    assert_says(&owner.fails("mudhost pack remove stdlib"), "remove them first: signs");

    owner.ok("mudhost new more --data; echo 'signs = \"^0.1\"' >>manifests/more.toml");
    author.edit("manifests/signs.toml", "0.1.0", "2.0.0");
    author.ok("mudhost pack bundle signs");
    assert_says(
        &owner.fails("mudhost pack add $FROM/signs-2.0.0.mudpack"),
        "more needs signs ^0.1",
    );
}

#[test]
fn nobodys_own_work_is_overwritten_or_deleted() {
    let (_dirs, author, owner) = author_and_owner();
    assert_says(&author.fails("mudhost pack add signs.mudpack"), "move this away: packs/signs");
    assert_says(&author.fails("mudhost pack remove signs"), "did not come from a bundle");

    Build::of("stdlib").install(&owner.dir);
    owner.ok("mudhost pack add $FROM/signs.mudpack");
    owner.edit(SIGNS, "a new sign", "my sign");
    assert_says(&owner.fails("mudhost pack add $FROM/signs.mudpack"), SIGNS);
    assert_says(&owner.ok("mudhost pack remove signs"), &format!("Kept {SIGNS}"));
    assert_eq!(owner.ok("find packs/signs -type f").trim(), SIGNS);
}

#[test]
fn a_damaged_or_overreaching_bundle_writes_nothing() {
    let (_dirs, author, owner) = author_and_owner();
    let listed = |path: &str| {
        let sum = blake3::hash(b"");
        format!(
            "mkdir -p $(dirname {path}); : >{path}; echo '\"{path}\" = \"{sum}\"' >>bundle.toml"
        )
    };
    for (change, answer) in [
        ("echo >>packs/libhello.so", "fails its checksum"),
        ("rm manifests/hello.toml", "fails its checksum"),
        (": >packs/libother.so", "does not list"),
        ("rm bundle.toml", "is not a bundle"),
        ("sed -i 's/^platform.*/platform = \"z80\"/' bundle.toml", "for the platform \"z80\""),
        ("sed -i 's/^format.*/format = 3/' bundle.toml", "newer format"),
        ("sed -i 's/^name.*/name = \"..\"/' bundle.toml", "cannot name a pack"),
        ("ln -s .. packs/hello", "a link"),
        (&listed("mudhost.toml"), "outside the places of hello"),
        (&listed("manifests/other.toml"), "outside the places of hello"),
        (&listed("packs/hello-2/data/a.toml"), "outside the places of hello"),
        (&listed("packs/hello/Cargo.toml"), "outside the places of hello"),
    ] {
        author.ok(&format!(
            "rm -rf open; mkdir open; cd open; tar xf ../hello.mudpack; {change}
             tar c * | gzip -1 >../changed.mudpack"
        ));
        assert_says(&owner.fails("mudhost pack add $FROM/changed.mudpack"), answer);
    }
    assert_says(
        &owner.fails("mudhost pack add $FROM/manifests/hello.toml"),
        "another kind of file",
    );
}

/// A pack whose `hello` counts in a resource with a field of this type.
fn counter(ty: &str) -> Build {
    let code = r#"
        use mudhost_pack_api::prelude::*;
        #[derive(Resource, Serialize, Deserialize, Default)]
        struct Count { n: TYPE }
        fn register(pack: &mut Pack) {
            pack.resource::<Count>();
            pack.command("hello", |world, call| {
                let n = world.resource::<Count>().n + TYPE::from(1u8);
                world.tell(call.actor, n.to_string());
                world.set_resource(Count { n })
            });
        }
        export_pack!(register);"#;
    Source::new("tally", &code.replace("TYPE", ty)).build()
}

#[test]
fn the_worlds_data_outlasts_a_refused_update_and_a_removal() {
    let (_dirs, author, owner) = author_and_owner();
    for ty in ["u32", "f32"] {
        counter(ty).install(&author.dir);
        author.ok(&format!("mudhost pack bundle tally -o {ty}.mudpack"));
    }
    let _server = Server::start(&owner, "mudhost run");
    owner.ok("mudhost pack add $FROM/u32.mudpack");
    assert_eq!(owner.ok("mudhost ctl hello"), "1\n");
    assert_says(&owner.fails("mudhost pack add $FROM/f32.mudpack"), "the running game refused it");
    assert_eq!(owner.ok("mudhost ctl hello"), "2\n");
    owner.ok("mudhost pack remove tally; mudhost pack add $FROM/u32.mudpack");
    assert_eq!(owner.ok("mudhost ctl hello"), "3\n");
}

#[test]
fn the_graph_shows_order_dependencies_and_overrides() {
    let (_dir, game) = Shell::in_empty_folder();
    [Build::of("hello"), counter("u32")].iter().for_each(|build| build.install(&game.dir));
    game.ok("mudhost new early --data");
    let needs = "[dependencies]\ntally = '^1'\nmoon = { optional = true }";
    game.edit("manifests/early.toml", "[dependencies]", needs);
    let graph = game.ok("mudhost pack graph | sed 's/ [0-9.]* (.*entit.*//'");
    let expected = "1. hello\n2. tally\n     overrides `hello` of hello\n\
                    3. early\n     needs moon * (optional, absent)\n     needs tally ^1\n";
    assert_eq!(graph, expected);
}
