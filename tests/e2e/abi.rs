//! The stock `hello` pack, built against edited copies of the pack API.

use std::{fs, path::Path};

use crate::rig::{
    Server, assert_has, checkout,
    crates::{self, edited},
    fixtures::Library,
};

const TABLE: &str = "src/abi/host_table.rs";
const TABLE_END: &str = "\n}\n\n/// A pack's way";

/// Each edit is a file of `pack-api/`, some of its text, and what replaces that.
fn hello_against(server: &Server, name: &str, edits: &[(&str, &str, &str)]) -> Library {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("edited-apis").join(name);
    let (api, copy) = (checkout().join("pack-api"), folder.join("api"));
    let sources = walkdir::WalkDir::new(api.join("src")).into_iter().flatten();
    let files = sources.filter(|it| it.file_type().is_file()).map(walkdir::DirEntry::into_path);
    for path in files.chain([api.join("Cargo.toml")]) {
        let file = path.strip_prefix(&api).unwrap();
        let edits = edits.iter().filter(|(edited, ..)| file == Path::new(edited));
        let text = fs::read_to_string(&path).unwrap();
        let text = edits.fold(text, |text, (_, old, new)| edited(&text, old, new));
        crates::write(&copy.join(file), &text);
    }
    // The copy inherits from a workspace like the real one, whose other crates it shares.
    let workspace = crates::read("Cargo.toml");
    let shared = workspace[workspace.find("[workspace.package]").unwrap()..]
        .replace("path = \"", &format!("path = \"{}/", checkout().display()));
    crates::write(&folder.join("Cargo.toml"), &format!("[workspace]\n{shared}"));
    crates::copy_hello(&folder, name, &copy);
    crates::build(server, &folder).succeeds();
    Library { name: "hello", bytes: fs::read(folder.join(format!("packs/lib{name}.so"))).unwrap() }
}

fn refusal(name: &str, edits: &[(&str, &str, &str)]) -> String {
    let server = Server::new().with_stock("hello");
    let library = hello_against(&server, name, edits);
    let server = server.started();
    let mut ann = server.create("Ann");
    server.deliver(&library);
    let reason = server.wait_for_error("hello", "");
    ann.check("hello", "Hello from the hello pack.");
    assert!(reason.len() < 300, "{reason}");
    assert_has(&reason, "rebuild it");
    reason
}

#[test]
fn a_changed_function_is_refused_by_name() {
    let edits = [
        (TABLE, "fn start_job(ty: u32", "fn start_job(ty: u64"),
        ("src/world/events.rs", "start_job(index::<J>()", "start_job(index::<J>().into()"),
    ];
    let reason = refusal("changed", &edits);
    assert_has(&reason, "incompatible ABI");
    assert_has(&reason, "`start_job` has u64 where the host has u32");
}

#[test]
fn a_function_inserted_in_the_middle_is_refused_by_name() {
    let reason = refusal("inserted", &[(TABLE, "fn clock();", "fn weather(); fn clock();")]);
    assert_has(&reason, "incompatible ABI");
    assert_has(&reason, "it has `weather` where the host has `clock`");
}

#[test]
fn a_newer_minor_version_is_refused() {
    let edits = [
        ("Cargo.toml", "\nversion.workspace = true", "\nversion = \"1.99.0\""),
        (TABLE, TABLE_END, "\nfn weather();\n}\n\n/// A pack's way"),
    ];
    let reason = refusal("newer", &edits);
    assert_has(&reason, "needs pack API 1.99.0");
    assert_has(&reason, "upgrade mudhost");
}

#[test]
fn an_older_api_with_a_shorter_table_loads_and_works() {
    let table = crates::read(&format!("pack-api/{TABLE}"));
    // The table's last functions become methods that `hello` never calls.
    let tail = &table[table.find("fn end_attempt(").unwrap()..table.find(TABLE_END).unwrap()];
    let reply = ", _: impl FnOnce(&[u8]) -> T) -> crate::Outcome<Option<T>> { unreachable!() }";
    let methods = (tail.lines().filter(|line| !line.trim().starts_with("///")).collect::<String>())
        .replace("fn ", "pub fn ")
        .replace('(', "<T>(&self, ")
        .replace(");", reply)
        .replace(", ,", ",");
    let methods = format!("}} #[allow(unused)] impl HostHandle {{ {methods}");
    let minor: u32 = env!("CARGO_PKG_VERSION_MINOR").parse().unwrap();
    let version = format!("\nversion = \"1.{}.0\"", minor - 1);
    let is_older =
        format!("\nconst _: () = assert!(API_MINOR < {minor});\n\n/// The minor version");
    let edits = [
        (TABLE, tail, methods.as_str()),
        ("Cargo.toml", "\nversion.workspace = true", &version),
        ("src/abi/mod.rs", "\n/// The minor version", &is_older),
    ];
    let server = Server::new().with_stock("hello");
    let library = hello_against(&server, "older", &edits);
    let server = server.started();
    let mut ann = server.create("Ann");
    server.deliver(&library);
    server.ctl("@reload");
    assert_eq!(server.pack("hello")["build"], library.hash());
    ann.check("hello", "Hello from the hello pack.");
}

#[test]
fn another_major_version_is_refused() {
    let edits = [("Cargo.toml", "\nversion.workspace = true", "\nversion = \"2.0.0\"")];
    assert_has(&refusal("major", &edits), "pack API 2.0.0; the host has major version 1");
}

#[test]
fn a_library_that_does_not_describe_its_tables_is_refused() {
    let edits = [("src/abi/export.rs", "CheckTypeLayout::Yes", "CheckTypeLayout::No")];
    assert_has(&refusal("undescribed", &edits), "does not describe its ABI");
}
