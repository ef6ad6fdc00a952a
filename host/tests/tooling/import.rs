use crate::shell::{Shell, assert_says};

pub const AREA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/circle/tests/areas/tba");

#[test]
fn an_import_is_whole_or_leaves_nothing() {
    let (_dir, shell) = Shell::in_empty_folder();
    shell.ok(&format!("mkdir lib; cp -r '{AREA}' lib/world"));
    let import = "mudhost import circle lib --name mill";

    shell.edit("lib/world/mob/400.mob", "6d6+300", "lots");
    let before = shell.files();
    assert_says(&shell.fails(import), "lib/world/mob/400.mob:9: in #40000, expected level");
    assert_says(&shell.fails("mudhost import circle lib/world/mob --name mill"), "no `wld` folder");
    assert_says(&shell.fails("mudhost import circle lib --name ../mill"), "cannot name a new pack");
    assert_eq!(shell.files(), before);

    shell.edit("lib/world/mob/400.mob", "lots", "6d6+300");
    shell.ok("mkdir packs; touch manifests");
    shell.fails(import);
    assert_eq!(shell.ok("rm manifests; ls -A packs"), "");

    let printed = shell.ok(import);
    for line in ["5 rooms", "2 triggers", "cannot run without", "\"mill:room-40000\""] {
        assert_says(&printed, line);
    }
    assert!(shell.has("manifests/mill.toml") && shell.has("packs/mill/not-imported.txt"));
    let made = shell.files();
    assert_says(&shell.fails(import), "already exists");
    assert_eq!(shell.files(), made);
}
