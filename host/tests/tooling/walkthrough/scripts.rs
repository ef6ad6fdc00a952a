//! Follows the tutorial for scripts, with no Rust on the `PATH`.

use mudhost_testkit::Build;

use super::{page, reader::Reader};
use crate::{
    server::{Server, wait_for},
    shell::Shell,
};

#[test]
fn the_script_tutorial_needs_no_rust() {
    let (_dir, mut shell) = Shell::in_empty_folder();
    Build::of("stdlib").install(&shell.dir);
    shell.hide_rust();
    let mut reader = Reader::new(shell);
    reader.server = Some(Server::start(&reader.shell, "mudhost run"));
    follow(&mut reader);
}

/// One connection lasts through the page.
pub fn follow(reader: &mut Reader) {
    assert!(!reader.shell.run("command -v cargo || command -v rustc").0);
    let mut player = server(reader).connect();
    let blocks = page::blocks("docs/script-tutorial.md");
    // Changes that follow each other are saved at once.
    for step in blocks.chunk_by(|one, next| one.language == "diff" && next.language == "diff") {
        let page::Block { language, text, file, .. } = &step[0];
        match language.as_str() {
            "lua" => save(reader, file, text),
            "diff" => {
                let edited = step.iter().fold(reader.shell.read(file), |text, diff| {
                    let [old, new] = page::sides(&diff.text);
                    assert_eq!(text.matches(&old).count(), 1, "{file} must hold this once:\n{old}");
                    text.replace(&old, &new)
                });
                save(reader, file, &edited);
            }
            "mud" => {
                // What stands before the first typed line comes by itself.
                let (news, typed) = text.split_at(text.find("> ").unwrap());
                if !news.is_empty() {
                    player.read_until(|output| output.contains(news));
                }
                for (line, expected) in page::exchanges(typed, "> ") {
                    player.send(line);
                    player.read_until(|output| page::shows(output, &expected));
                }
            }
            _ => reader.follow(step),
        }
    }
}

fn server(reader: &Reader) -> &Server {
    reader.server.as_ref().expect("a game is running")
}

/// A reader is slower than the game, so this waits until it has taken or refused a script.
fn save(reader: &Reader, file: &str, text: &str) {
    let verdict = || {
        let pack = server(reader).status().packs.into_iter().find(|pack| pack.name == "tea");
        pack.map(|pack| (pack.build, pack.error))
    };
    let before = verdict();
    reader.shell.write("unsaved", text);
    std::fs::rename(reader.shell.dir.join("unsaved"), reader.shell.dir.join(file)).unwrap();
    wait_for("the game to read the script", || !file.contains("/scripts/") || verdict() != before);
}
