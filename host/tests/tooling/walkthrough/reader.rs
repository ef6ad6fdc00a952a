//! Does what a page says.

use std::time::Instant;

use super::page::{self, Block};
use crate::{server::Server, shell::Shell};

pub struct Reader {
    pub shell: Shell,
    pub server: Option<Server>,
    /// Words that the page leaves for its reader to fill in.
    pub placeholders: Vec<(&'static str, String)>,
    /// Runs after each line of an `sh` block.
    pub between_lines: Box<dyn Fn(&str)>,
}

impl Reader {
    pub fn new(shell: Shell) -> Self {
        Self { shell, server: None, placeholders: vec![], between_lines: Box::new(|_| {}) }
    }

    /// One connection lasts through all the blocks.
    pub fn follow(&mut self, blocks: &[Block]) {
        let mut player = None;
        for Block { language, text, file, .. } in blocks {
            match language.as_str() {
                "sh" => text.lines().for_each(|line| self.shell_line(line)),
                "console" => {
                    for (line, expected) in page::exchanges(text, "$ ") {
                        // A page shows that a command fails by its last line.
                        let is_failure = expected.iter().any(|it| it.starts_with("error: "));
                        let line =
                            if is_failure { &format!("{line} && exit 1; true") } else { line };
                        let output = self.run(line, "");
                        assert!(page::shows(&output, &expected), "not {expected:?}:\n{output}");
                    }
                }
                "mud" => {
                    let server = self.server.as_ref().expect("the page has started a game");
                    let player = player.get_or_insert_with(|| server.connect());
                    for (line, expected) in page::exchanges(text, "> ") {
                        println!("> {line}");
                        player.send(line);
                        player.read_until(|output| page::shows(output, &expected));
                    }
                }
                "diff" => {
                    let [old, new] = page::sides(text);
                    self.shell.edit(file, &old, &new);
                }
                "rust" | "toml" => self.shell.write(file, text),
                other => panic!("what is a reader to do with a block of {other:?}?"),
            }
        }
    }

    fn shell_line(&mut self, line: &str) {
        if line == "mudhost run" {
            println!("$ {line}");
            self.server = Some(Server::start(&self.shell, line));
            return;
        }
        let output = self.run(line, "\necho; echo \"$PWD\"; echo \"$PATH\"");
        let mut state = output.lines().rev();
        self.shell.env.insert("PATH", state.next().unwrap().into());
        self.shell.dir = state.next().unwrap().into();
        (self.between_lines)(line);
    }

    pub fn run(&self, line: &str, then: &str) -> String {
        let fill = |line: String, (word, value): &(&str, String)| line.replace(word, value);
        let start = Instant::now();
        let output = self.shell.ok(&(self.placeholders.iter().fold(line.into(), fill) + then));
        println!("$ {line}    # {:.1} s", start.elapsed().as_secs_f32());
        output
    }
}
