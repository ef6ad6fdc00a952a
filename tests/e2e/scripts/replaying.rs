use std::fs;

use super::{MAIN, game, pass_a_minute, pond, verify, wait_for_mark};
use crate::rig::{Server, assert_has};

#[test]
fn scripts_are_traced_and_rehearsed_by_hand_and_at_the_gate() {
    let server = game(&pond("perch")).set("rehearsal.required", "true").started();
    let mut ann = server.create("Ann");
    ann.check("fish", "Cast.");
    let traced = server.ctl("@trace as Ann fish");
    ["pond's command fish", "Cast {", "tally"].iter().for_each(|it| assert_has(&traced, it));
    ann.hears("Cast.");
    let why = server.ctl("@why *Ann Catch");
    ["typed `fish`", "handler tally"].iter().for_each(|it| assert_has(&why, it));
    pass_a_minute(&server);
    ann.until("A perch bites.");

    let faulty = pond("eel").replace("wait(60)", "wait(60) error('snapped')");
    let rehearse = |script: &str, path: &str| {
        let other = game(script);
        server.run(&["rehearse", other.path(path).to_str().unwrap()])
    };
    assert_has(&rehearse(&pond("pike"), "packs/pond/scripts").succeeds(), "pike");
    assert_has(
        &rehearse(&faulty, "packs/pond").fails(),
        "snapped (packs/pond/scripts/main.luau:11)",
    );
    assert_has(&rehearse("local", MAIN).fails(), "packs/pond/scripts/main.luau:1: ");
    assert_has(&rehearse("", "manifests").fails(), "has no pack's scripts");

    server.write(MAIN, faulty);
    assert_has(&server.wait_for_error("pond", "failed its rehearsal"), "snapped");
    ann.check("mark", "perch");
    server.write(MAIN, pond("pike"));
    wait_for_mark(&mut ann, "pike");
    verify(&server);
}

#[test]
fn a_moment_has_its_scripts_as_files_and_drops_those_that_hold_a_private_value() {
    let rest = r#"pack.component("Diary", { words = "" }, { private = true })
        pack.command("write", {}, function(world, call)
            world:set(call.actor, "Diary", { words = call.args })
            world:tell(call.actor, world:message("written"))
        end)
        pack.command("muse", {}, function(world, call)
            local words = world:get(call.actor, "Diary").words
            world:tell(call.actor, "You muse.")
            if call.args == "aloud" then ask(call.actor, "Well?") else wait(60) end
            world:tell(call.actor, words)
        end)"#;
    let server = game(&(pond("perch") + rest));
    server.write("packs/pond/locales/en/pond.ftl", "written = Written.\n");
    let server = server.started();
    let mut ann = server.create("Ann");
    ann.check("write hunter-two", "Written.");
    ann.check("fish", "Cast.");
    ann.check("muse", "You muse.");
    ann.check("muse aloud", "You muse.");
    server.ctl("@tick pause");
    let tick = (server.status()["tick"].as_u64().unwrap() + 1).to_string();
    server.ctl("@tick step 2");
    server.write(MAIN, pond("pike") + rest);
    server.ctl("@reload pond");

    let write = |flags: &[&str]| {
        let copy = Server::new();
        let into = copy.path("then");
        let arguments = ["replay", "--tick", &tick, "--into", into.to_str().unwrap()];
        server.run(&[&arguments, flags].concat()).succeeds();
        for part in ["state", "packs", "manifests", "mudhost.toml"] {
            fs::rename(into.join(part), copy.path(part)).unwrap();
        }
        let files = walkdir::WalkDir::new(copy.path("")).into_iter().flatten();
        let mut contents = files.filter_map(|file| fs::read(file.path()).ok());
        (contents.any(|bytes| bytes.windows(10).any(|it| it == b"hunter-two")), copy)
    };
    assert!(write(&["--private"]).0);
    let (has_leaked, copy) = write(&[]);
    assert!(!has_leaked);
    assert_eq!(fs::read_to_string(copy.path(MAIN)).unwrap(), pond("perch") + rest);
    let copy = copy.started();
    let timers = copy.ctl("@timers");
    assert!(timers.contains("command fish") && !timers.contains("muse"), "{timers}");
    assert_eq!([copy.ctl("mark"), copy.ctl("write more")], ["perch", "Written."]);
    assert!(copy.pack("pond")["error"].is_null());
}
