use crate::shell::{Shell, assert_says};

const GAME: &str = r#"
    mkdir -p manifests packs/inn/data packs/inn/assets
    echo 'game.registration = false' > mudhost.toml
    echo 'MUDHOST_GAME__NAME=Inn' > .env
    printf 'name = "inn"\nversion = "1.0.0"' > manifests/inn.toml
    echo '[entity.hall]' > packs/inn/data/a.toml
    echo 'By Ann.' > packs/inn/assets/credits.txt
"#;
const LOADED: &str = "inn 1.0.0 (data only), 1 entity";

#[test]
fn a_misnamed_file_is_an_error_that_gives_its_proper_name() {
    let (_dir, shell) = Shell::in_empty_folder();
    shell.ok(GAME);
    for (proper, wrong) in [
        ("mudhost.toml", "Mudhost.toml"),
        ("mudhost.toml", "mudhost.toml.txt"),
        ("mudhost.toml", "mudhost (1).toml"),
        (".env", ".env.txt"),
        ("manifests", "manifest"),
        ("packs", "Packs"),
        ("manifests/inn.toml", "manifests/inn.TOML"),
        ("manifests/inn.toml", "manifests/Inn.toml"),
        ("manifests/inn.toml", "manifests/inn.toml.txt"),
        ("manifests/inn.toml", "manifests/inn.toml.toml"),
        ("packs/inn", "packs/Inn"),
        ("packs/inn/data", "packs/inn/Data"),
        ("packs/inn/assets", "packs/inn/Assets"),
        ("packs/inn/data/a.toml", "packs/inn/data/a.toml.txt"),
        ("packs/inn/data/a.toml", "packs/inn/data/a.tml"),
    ] {
        shell.ok(&format!("mv '{proper}' '{wrong}'"));
        let said = shell.fails("mudhost check");
        assert_says(&said, &format!("{wrong} is not read under that name; rename it to {proper}"));
        assert!(!said.contains(".so") && said.matches("error:").count() == 1, "{said}");
        shell.ok(&format!("mv '{wrong}' '{proper}'"));
    }
    assert_says(&shell.ok("mudhost check"), LOADED);

    shell.ok("mv packs/inn/data/a.toml packs/inn; rmdir packs/inn/data");
    assert_says(&shell.fails("mudhost check"), "rename it to packs/inn/data/a.toml");
    shell.ok("touch packs/inn/Cargo.toml packs/inn.so");
    assert_says(&shell.fails("mudhost check"), "packs/inn.so is not read under that name");
}

#[test]
fn a_copy_or_a_forgotten_folder_is_named_and_stops_nothing() {
    let (_dir, shell) = Shell::in_empty_folder();
    shell.ok(GAME);
    let files = ["mudhost.toml", "manifests/inn.toml", "packs/inn/data/a.toml"];
    files.iter().for_each(|file| _ = shell.ok(&format!("cp {file} {file}.txt")));
    let said = shell.ok("cp -r packs/inn packs/mill; mudhost check");
    for file in files {
        assert_says(&said, &format!("{file}.txt is not read, and {file} is"));
    }
    assert_says(&said, "packs/mill is not read, as there is no manifests/mill.toml");
    assert_says(&said, LOADED);
}

#[test]
fn what_file_managers_leave_is_neither_loaded_nor_bundled() {
    let (_dir, shell) = Shell::in_empty_folder();
    shell.ok(GAME);
    shell.ok("for folder in manifests packs/inn/data packs/inn/assets; do (cd $folder
        mkdir __MACOSX; echo [ > __MACOSX/a.toml
        touch Thumbs.db desktop.ini .DS_Store a.png.bak a.toml:Zone.Identifier); done");
    assert_eq!(shell.ok("mudhost check"), format!("{LOADED}\nNo errors.\n"));
    assert_says(&shell.ok("mudhost pack bundle inn"), "3 files");
}
